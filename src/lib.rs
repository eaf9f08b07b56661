//! Exhaustive analysis of the game Chomp.
//!
//! - [`game`]: boards, positions and bites, and a solver written straight from the rules.
//! - [`analysis`]: the fast solver, for openings, P-positions and single positions.
//! - [`sticks`]: the stick game.

pub mod analysis;
mod breaks;
mod claims;
#[doc(hidden)]
pub mod cli;
mod cluster;
pub mod game;
mod grundy;
mod machine;
mod report;
mod sieve;
pub mod sticks;
mod store;
#[cfg(test)]
mod testing;
mod three_row;
