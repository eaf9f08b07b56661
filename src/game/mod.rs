//! The rules of Chomp: boards, positions, bites, and a solver written straight from them.
//!
//! The poison is at row 1, column 1. A position is its row lengths, poison row first. Whoever
//! eats the poison loses, so the lone poison is a P-position and the empty board is N.

mod batch;
mod below;
mod bite;
mod board;
mod facts;
pub(crate) mod magnitude;
mod notation;
pub(crate) mod opening;
mod ranking;
mod reference;
mod region;
mod region_ranking;
mod rows;
mod staircase;
mod sum;
mod union;
mod unranker;
mod whole_number;

pub(crate) use batch::{Batch, Known, Turn};
pub(crate) use below::Below;
pub use bite::Bite;
pub use board::{Board, BoardError};
pub(crate) use facts::Facts;
pub(crate) use magnitude::Magnitude;
pub use notation::NotationError;
pub(crate) use opening::{Detail, KnownBar, Opening};
pub(crate) use ranking::Ranking;
pub use reference::{Reference, TooLargeForReference};
#[cfg(test)]
pub(crate) use region::testing::regions;
pub use region::{Region, RegionError};
pub(crate) use region_ranking::RegionRanking;
pub use rows::{Rows, RowsIncrease};
pub use staircase::Staircase;
pub use sum::{Part, Play, Sum, SumError, SumMove};
pub(crate) use union::Union;
pub(crate) use whole_number::{MOST_DIGITS, whole_number, write_digits};

use std::fmt;

/// Who wins a position with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The previous player wins: every move from here loses.
    P,
    /// The next player wins: some move leads to a P-position.
    N,
}

impl Outcome {
    pub(crate) const LETTERS: &[&str] = &["P", "N"];

    pub(crate) fn letter(self) -> &'static str {
        Self::LETTERS[self as usize]
    }

    pub(crate) fn p_if(is_p: bool) -> Self {
        if is_p { Self::P } else { Self::N }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.letter())
    }
}
