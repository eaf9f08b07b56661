//! The winning first moves of a bar, and all else that can be known of it.

use super::{Bite, Board};

/// A winning first move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub struct Opening {
    /// The rectangle.
    pub bar: Board,
    /// The move.
    pub bite: Bite,
}

impl Opening {
    pub(crate) const COLUMNS: [&str; 6] =
        ["rows", "cols", "move_row", "move_col", "bite_rows", "bite_cols"];

    /// In the order of the columns.
    pub(crate) fn values(&self) -> [u64; 6] {
        let Self { bar, bite } = self;
        let (bite_rows, bite_cols) = self.eaten();
        [bar.rows(), bar.cols(), bite.row, bite.col, bite_rows, bite_cols].map(u64::from)
    }

    /// The numbers of rows and columns that the move eats.
    pub fn eaten(self) -> (u32, u32) {
        (self.bar.rows() + 1 - self.bite.row, self.bar.cols() + 1 - self.bite.col)
    }
}

/// What is known of one bar.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct KnownBar {
    pub bar: Board,
    /// Sorted. They are known to be all of them only if `winning_moves` is known.
    pub moves: Option<Vec<Bite>>,
    pub winning_moves: Option<u64>,
    pub p_positions: Option<u64>,
    pub grundy: Option<u64>,
    pub remoteness: Option<u64>,
}

/// What has to be known of a bar's openings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    NumberOrGrundy,
    Number,
    Moves,
    /// The moves, and a number that shows that they are all.
    CountedMoves,
}

impl KnownBar {
    pub fn new(bar: Board) -> Self {
        Self {
            bar,
            moves: None,
            winning_moves: None,
            p_positions: None,
            grundy: None,
            remoteness: None,
        }
    }

    pub fn has(&self, detail: Detail) -> bool {
        match detail {
            Detail::NumberOrGrundy => self.winning_moves.or(self.grundy).is_some(),
            Detail::Number => self.winning_moves.is_some(),
            Detail::Moves | Detail::CountedMoves => self.moves.is_some(),
        }
    }

    /// None, if only their number is known.
    pub fn openings(&self) -> impl Iterator<Item = Opening> {
        self.moves.iter().flatten().map(|&bite| Opening { bar: self.bar, bite })
    }
}
