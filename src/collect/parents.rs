//! Going from each P-position to all that can move to it.

use crate::Error;
use crate::game::{Batch, Below, Bite, Board, Facts, Turn};
use crate::runtime::Progress;

/// One P-position can have a quarter of the board as its parents, so they are counted as they come.
const BETWEEN_COUNTS: u64 = 1 << 16;

/// About how many winning moves a position of `board` has on average.
pub(crate) fn per_position(board: Board) -> f64 {
    (2.0 - 2.0 / f64::from(board.wide().rows())).max(1.0)
}

pub(crate) struct Parents<'a> {
    pub numbering: &'a Below,
    /// Whether it numbers the transposes of the positions as they were swept.
    pub transposes: bool,
    /// Ranks from here on are left out.
    pub end: u64,
    /// Counts the visits.
    pub progress: &'a Progress,
}

impl Parents<'_> {
    /// Calls `visit` with each bite that leaves one of the positions, and the rank of the one that it is made in.
    #[inline]
    pub fn for_each(
        &self,
        batch: &Batch,
        mut visit: impl FnMut(Bite, u64) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Self { numbering, transposes, end, progress } = *self;
        let mut visits = 0;
        let mut lengths = Vec::new();
        let mut columns = Vec::new();
        for at in batch.chosen() {
            let transposed = transposes != (batch.turn == Turn::Mirrored);
            let rows = Facts { transposed, ..batch.facts(at, &mut lengths) }.rows(&mut columns);
            numbering.for_each_parent(&rows, end, |bite, parent| {
                visits += 1;
                if visits == BETWEEN_COUNTS {
                    progress.advance(std::mem::take(&mut visits))?;
                }
                visit(bite, parent)
            })?;
        }
        progress.advance(visits)
    }
}
