//! The sieve: all P-positions of a board, block by block, on all threads.
//!
//! Read `plain.rs` first, which is the same idea in its simplest form. Here [`plan`] chooses how a
//! board is cut into blocks, [`sweep`] solves them level by level, and each sink sees the
//! results go by. `src/README.md` defines the terms.

mod block;
mod critical_path;
mod marking;
mod offer;
#[cfg(test)]
mod plain;
mod plan;
mod run;
mod sweep;
mod tuning;

use critical_path::critical_path;
pub(crate) use marking::List;
#[cfg(feature = "mpi")]
pub(crate) use marking::{HoldsList, ListKeeper, ListView, Strike};
pub(crate) use offer::{Planned, Sieve};
pub(crate) use plan::Plan;
use plan::Planner;
#[cfg(feature = "mpi")]
pub(crate) use run::Crew;
pub(crate) use run::run;
pub(crate) use sweep::Archive;
use sweep::sweep;
#[cfg(feature = "mpi")]
pub(crate) use sweep::{Sweep, Tables};
use tuning::Forced;
pub(crate) use tuning::{KEYS, Marking, is_forced, orient};

#[cfg(test)]
mod tests;
