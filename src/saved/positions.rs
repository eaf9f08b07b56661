//! The positions that saved tables tell of: bars, and what their openings leave.

use itertools::Itertools;

use super::SavedTables;
use crate::Error;
use crate::game::{Bite, Board, KnownBar, Rows};

fn lacking(what: &str, rows: Rows) -> Error {
    Error::request(format!(
        "the files do not have the {what} of {:.60}, and nothing is solved when tables are read; they \
         tell only of their bars, and of what the openings of those leave",
        rows.with_powers()
    ))
}

impl SavedTables {
    /// What is known of the bar around a position.
    fn around(&self, rows: Rows) -> Option<KnownBar> {
        Board::new(rows.len() as u32, rows.cols()).ok().map(|bar| self.bar(bar))
    }

    /// The same, if the position is that bar.
    fn as_bar(&self, rows: Rows) -> Option<KnownBar> {
        self.around(rows).filter(|_| rows.corners() == 1)
    }

    /// Whether it is what a saved opening leaves of the bar around it.
    fn is_left_by_opening(&self, rows: Rows) -> bool {
        let Some((long, _)) = rows.chunk_by(|a, b| a == b).collect_tuple() else { return false };
        let bite = Bite { row: long.len() as u32 + 1, col: rows[long.len()] + 1 };
        self.around(rows).and_then(|known| known.moves).is_some_and(|moves| moves.contains(&bite))
    }

    pub(crate) fn grundy(&self, rows: Rows) -> Result<u16, Error> {
        if self.is_left_by_opening(rows) {
            return Ok(0);
        }
        let value = self.as_bar(rows).and_then(|bar| bar.grundy);
        value.map(|value| value as u16).ok_or_else(|| lacking("Grundy value", rows))
    }

    pub(crate) fn remoteness(&self, rows: Rows) -> Result<u16, Error> {
        let value = self.as_bar(rows).and_then(|bar| bar.remoteness);
        value.map(|value| value as u16).ok_or_else(|| lacking("remoteness", rows))
    }

    /// Sorted. Only a count shows that a bar's saved moves are all.
    pub(crate) fn winning_moves(&self, rows: Rows) -> Result<Vec<Bite>, Error> {
        if self.is_left_by_opening(rows) {
            return Ok(Vec::new());
        }
        let bar = self.as_bar(rows).filter(|bar| bar.winning_moves.is_some());
        bar.and_then(|bar| bar.moves).ok_or_else(|| lacking("winning moves", rows))
    }
}
