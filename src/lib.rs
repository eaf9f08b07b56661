//! Exhaustive analysis of the game Chomp, and of two companion puzzles.
//!
//! - [`game`]: boards, positions and bites, and a solver written straight from the rules.
//! - [`analysis`]: the fast solver, for openings, P-positions and single positions.
//! - [`sticks`] and [`breaks`]: the stick game, and breaking a bar into squares.

pub mod analysis;
pub mod breaks;
mod claims;
#[doc(hidden)]
pub mod cli;
pub mod game;
mod grundy;
mod report;
mod sieve;
pub mod sticks;
mod store;
#[cfg(test)]
mod testing;
mod three_row;
