//! Going from each P-position to all that can move to it.

use crate::engines::{Batch, EachBatch, Frame, Sink};
use crate::game::{Below, Board, Facts};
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

impl<'a> Parents<'a> {
    /// A sink that calls `visit` with the rank of a position once for each of its winning moves.
    pub fn sink<F: Fn(u64) + Sync>(self, frame: &Frame, visit: F) -> impl Sink + use<'a, F> {
        let Self { numbering, transposes, end, progress } = self;
        EachBatch::new(frame, move |positions: Batch| {
            let mut visits = 0;
            let mut going_on = Ok(());
            let mut columns = Vec::new();
            positions(&mut |facts| {
                if going_on.is_ok() {
                    let rows = Facts { transposed: transposes, ..facts }.rows(&mut columns);
                    going_on = numbering.for_each_parent(&rows, end, |_, parent| {
                        visit(parent);
                        visits += 1;
                        match visits {
                            ..BETWEEN_COUNTS => Ok(()),
                            _ => progress.advance(std::mem::take(&mut visits)),
                        }
                    });
                }
            });
            going_on?;
            progress.advance(visits)
        })
    }
}
