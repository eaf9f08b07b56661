//! Testing statements: the catalogue of theorems and conjectures, and users' own claims.

mod bands;
pub(crate) mod catalogue;
pub(crate) mod evidence;
pub(crate) mod hypothesis;
pub(crate) mod positions;
mod regions;
pub(crate) mod saved;
pub(crate) mod tally;
pub(crate) mod testing;
