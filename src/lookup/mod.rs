//! Single positions: their outcomes and winning moves, strategies, and checking a store by them.

mod hull;
mod kept;
pub(crate) mod query;
mod solved;
pub(crate) mod spot_check;
pub(crate) mod strategy;
pub(crate) mod verify;

pub(crate) use solved::Demand;
pub use solved::Solved;
