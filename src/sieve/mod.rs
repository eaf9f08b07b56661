//! The sieve: all P-positions of a board, block by block, on all threads.
//!
//! [`plan`] chooses how a board is cut into blocks, [`sweep`] solves them level by level, and each
//! [`Watcher`] sees the results go by. `docs/method.md` explains the method.

mod block;
mod control;
mod critical_path;
mod heads;
pub(crate) mod kernel;
mod plan;
mod shelf;
mod sweep;
mod watch;
mod way;

pub(crate) use control::{Control, Progress, SweepError, lock, thread_pool};
pub(crate) use critical_path::critical_path;
pub(crate) use heads::{Cut, HeadId, Heads};
pub(crate) use kernel::InstructionSet;
pub(crate) use plan::{
    Estimate, Magnitude, Needs, Orientation, Plan, Planner, Sample, Tuning, Way,
};
pub(crate) use shelf::Shelf;
pub(crate) use sweep::{Archive, Sweep, Tables, sweep};
pub(crate) use watch::{Divisible, SolvedBlock, Tails, Watcher};
pub(crate) use way::{HoldsList, Keeper, List, ListView, Source};

#[cfg(test)]
mod tests;
