//! Single positions: their outcomes and winning moves, strategies, and checking a store by them.

pub(crate) mod hull;
mod in_memory;
pub(crate) mod look_ups;
pub(crate) mod query;
pub(crate) mod spot_check;
pub(crate) mod strategy;
pub(crate) mod verify;
