//! Questions about solved boards: openings, counts, single positions, claims and checks.
//!
//! ```
//! use chomp_sieve::analysis::Solver;
//! use chomp_sieve::game::{Bite, Board};
//!
//! let bar = Board::new(5, 9)?;
//! let openings = Solver::new().openings(bar)?;
//! assert_eq!(openings.last().map(|x| (x.bar, x.bite)), Some((bar, Bite { row: 3, col: 6 })));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod admission;
pub(crate) mod catalogue;
pub(crate) mod census;
pub(crate) mod deputies;
pub(crate) mod digest;
mod error;
mod grundy;
pub(crate) mod listing;
mod openings;
mod oracle;
mod query;
mod solver;
mod sorter;
mod stored;
mod strategy;
pub(crate) mod survey;
pub(crate) mod tally;
mod target;
mod theorems;
mod three_rows;
pub(crate) mod variables;
pub(crate) mod verify;
mod view;

pub use crate::store::StoreError;
pub use error::Error;
pub use openings::Opening;
pub use oracle::Answer;
pub(crate) use oracle::Oracle;
pub use solver::Solver;
pub(crate) use solver::{Method, Run};
