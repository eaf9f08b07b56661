//! Exhaustive analysis of the game Chomp. The `chomp` command is a thin client of this library.
//!
//! Two players take turns to eat a cell of a chocolate bar, with all that lies below it and to its
//! right. Whoever eats the poisoned top-left cell loses. A *position* is the list of its row
//! lengths, such as `5,3,2`. It is *P* if the player to move loses, and *N* otherwise. A *board*
//! such as `6x13` stands for every position that fits in 6 rows and 13 columns.
//!
//! ```
//! use chomp_sieve::game::{Bite, Board};
//! use chomp_sieve::{Solver, tables};
//!
//! let bar = Board::new(5, 9)?;
//! let openings = tables::openings(&Solver::new(), &[bar])?;
//! assert_eq!(openings.last().map(|x| (x.bar, x.bite)), Some((bar, Bite { row: 3, col: 6 })));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every job takes a [`Solver`], which holds the threads, the memory and the store that it may use.
//! A job that would not fit is refused with [`Error::TooLarge`] before it starts.
//!
//! | To | Use |
//! |---|---|
//! | get any table of the command, as typed rows | [`tables`] |
//! | solve once, and then look up any number of positions | [`Solved`] |
//! | sum or search over billions of P-positions, on all threads | [`fold_p_positions`] |
//! | follow a long job, or stop it | [`Solver::on_event`], [`Cancel`] |
//! | write tables and figures, or read a file of positions | [`report`] |
//! | work with boards, positions and moves | [`game`], [`sticks`] |
//! | play on boxes, divisors, subsets, graphs or any finite order | [`poset`] |
//!
//! The folder `examples/` has three short programs, and `docs/method.md` explains the sieve.
//!
//! # Features
//!
//! `cli` is the command, and `figures` is PDF, SVG and PNG with their font. Both are on by default, so a
//! program that needs neither sets `default-features = false`. `mpi` lets the command use a
//! cluster.

mod check;
mod choice;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "mpi")]
mod cluster;
mod collect;
mod engines;
mod error;
mod expr;
pub mod game;
mod kernel;
mod lookup;
pub mod poset;
mod puzzles;
pub mod report;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod requests;
mod runtime;
mod saved;
mod shorthands;
mod solver;
mod source;
mod store;
mod survey;
pub mod tables;
#[cfg(test)]
mod testing;

pub use engines::{Answer, Reader, TuningError};
pub use error::{Error, SequenceError, StoreError};
pub use game::magnitude::Magnitude;
pub use puzzles::sticks;
pub use runtime::{Cancel, Event, Stage, Status};
pub use saved::SavedTables;
pub use solver::{Solved, Solver, fold_p_positions};
