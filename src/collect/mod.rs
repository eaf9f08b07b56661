//! What is gathered from the positions that an engine shows: openings, counts, the digest, and lists.

pub(crate) mod census;
pub(crate) mod digest;
pub(crate) mod histogram;
mod listing;
pub(crate) mod narrowing;
pub(crate) mod openings;
pub(crate) mod parents;
pub(crate) mod shapes;
mod sorter;
pub(crate) mod values;
pub(crate) mod variables;
pub(crate) mod walk;
