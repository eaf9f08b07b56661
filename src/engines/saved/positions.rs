//! The positions that saved tables tell of: bars, and what their openings leave.

use std::sync::Arc;

use itertools::Itertools;

use super::{KnownBar, SavedTables};
use crate::Error;
use crate::engines::{EachAsked, LookUp, Solution, Wanted};
use crate::game::{Bite, Board, Outcome, Rows};

#[derive(Clone, Debug)]
pub(super) struct SavedPositions(pub Arc<SavedTables>);

fn lacking(what: &str, rows: Rows) -> Error {
    Error::request(format!(
        "the files do not have the {what} of {:.60}, and nothing is solved when tables are read; they \
         tell only of their bars, and of what the openings of those leave",
        rows.with_powers()
    ))
}

impl SavedPositions {
    /// What is known of the bar around a position.
    fn around(&self, rows: Rows) -> Option<KnownBar> {
        Board::new(rows.len() as u32, rows.cols()).ok().map(|bar| self.0.bar(bar))
    }

    /// Whether it is what a saved opening leaves of the bar around it.
    fn is_left_by_opening(&self, rows: Rows) -> bool {
        let Some((long, _)) = rows.chunk_by(|a, b| a == b).collect_tuple() else { return false };
        let bite = Bite { row: long.len() as u32 + 1, col: rows[long.len()] + 1 };
        self.around(rows).and_then(|known| known.moves).is_some_and(|moves| moves.contains(&bite))
    }

    /// The one value that is `wanted`, for each of some positions.
    pub fn values(&self, each: &EachAsked, wanted: Wanted) -> Result<Vec<u32>, Error> {
        let mut values = Vec::new();
        each(&mut |rows| {
            let bar = self.around(rows).filter(|_| rows.corners() == 1);
            let (what, value) = match wanted.grundy {
                true if self.is_left_by_opening(rows) => ("Grundy value", Some(0)),
                true => ("Grundy value", bar.and_then(|bar| bar.grundy)),
                false => ("remoteness", bar.and_then(|bar| bar.remoteness)),
            };
            values.push(value.map(|value| value as u32).ok_or_else(|| lacking(what, rows)));
        });
        values.into_iter().collect()
    }
}

impl Solution for SavedPositions {
    fn look_up(&self) -> Box<dyn LookUp + '_> {
        Box::new(self.clone())
    }
}

impl LookUp for SavedPositions {
    fn holds(&self, _: Rows) -> bool {
        true
    }

    fn outcome(&mut self, rows: Rows) -> Result<Outcome, Error> {
        Ok(Outcome::p_if(self.winning_moves(rows)?.is_empty()))
    }

    /// Only a count shows that a bar's saved moves are all.
    fn winning_moves(&mut self, rows: Rows) -> Result<Vec<Bite>, Error> {
        if self.is_left_by_opening(rows) {
            return Ok(Vec::new());
        }
        let bar =
            self.around(rows).filter(|bar| rows.corners() == 1 && bar.winning_moves.is_some());
        bar.and_then(|bar| bar.moves).ok_or_else(|| lacking("winning moves", rows))
    }
}
