//! Shorthands for the commonest questions.

use std::ops::ControlFlow;

use crate::game::{Board, Rows, Staircase};
use crate::tables::{self, Opening};
use crate::{Answer, Error, Solver, fold_p_positions};

impl Solver {
    /// Every winning first move of every rectangle in `board`, sorted.
    pub fn openings(&self, board: Board) -> Result<Vec<Opening>, Error> {
        tables::openings(self, &[board])
    }

    /// The Grundy value of every rectangle in any of `boards`, sorted. The poison cannot be taken,
    /// so 1x1 has the value 0.
    pub fn grundy(&self, boards: &[Board]) -> Result<Vec<(Board, u32)>, Error> {
        Ok(tables::grundy(self, boards)?.iter().map(|row| (row.bar, row.grundy)).collect())
    }

    /// The outcome and the winning moves of each position, in the order given.
    pub fn query(&self, positions: &[Staircase]) -> Result<Vec<Answer>, Error> {
        Ok(tables::query(self, positions, &tables::With::default())?
            .map(|row| row.answer)
            .collect())
    }

    /// Calls `visit` with the non-empty rows of every P-position in `board`, from many threads and
    /// in no fixed order. [`fold_p_positions`](crate::fold_p_positions) gathers a result as well.
    pub fn for_each_p_position(
        &self,
        board: Board,
        visit: impl Fn(&[u32]) + Sync,
    ) -> Result<(), Error> {
        let add = |(): &mut (), rows: Rows| {
            visit(&rows);
            ControlFlow::Continue(())
        };
        fold_p_positions(self, board, || (), add, |(), ()| ())
    }
}
