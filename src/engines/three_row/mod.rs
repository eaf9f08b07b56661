//! Three-row Chomp, as a table and not a cube.
//!
//! For each (q, r) at most one p makes (p, q, r) a P-position. It is the least p ≥ q that is not
//! used by an earlier q with this r, by a smaller r with this q, or by some (p, a, a) with a < r.
//! If that p is q, no later q has one: every longer position can be bitten to (q, q, r).

mod offer;
mod periods;
mod table;

pub(crate) use offer::{ThreeRows, serves};
pub(crate) use periods::estimate_fates;
pub(crate) use table::Table;
use table::estimate;

use crate::Error;
use crate::engines::{Frame, Sink};
use crate::game::{Board, Facts, Rows};

/// The longest third row in a board of two or three rows.
fn last_r(board: Board) -> u32 {
    if board.rows() == 3 { board.cols() } else { 0 }
}

impl Table<'_> {
    /// Shows `sinks` the P-positions of a board of three rows, or of two. Those of two rows are the
    /// table's first line, r = 0.
    fn show(&self, frame: &Frame, sinks: &[&dyn Sink]) -> Result<(), Error> {
        let board = frame.view.swept;
        self.for_each_row(last_r(board), board.cols(), &|r, first_rows| {
            sinks.iter().try_for_each(|sink| {
                // Of two steps are only (p, r, r) and, at the end of the row, (q, q, r).
                let has_only_ends = sink.interest().most_steps() <= 2 && r > 0;
                let step =
                    if has_only_ends { first_rows.len().saturating_sub(1).max(1) } else { 1 };
                sink.take(&mut |visit: &mut dyn FnMut(Facts)| {
                    for (at, &p) in first_rows.iter().enumerate().step_by(step) {
                        frame.show(Rows::new(&[p, r + at as u32, r]), &mut Vec::new(), &mut *visit);
                    }
                })
            })
        })
    }

    /// For each q from `r` to `last_q`, the p that makes (p, q, r) P, for as long as there is one.
    #[cfg(feature = "figures")]
    fn sheet(&self, r: u32, last_q: u32) -> Result<Vec<u32>, Error> {
        let sheet = std::sync::OnceLock::new();
        self.for_each_row(r, last_q, &|third, row| {
            if third == r {
                sheet.get_or_init(|| row.to_vec());
            }
            Ok(())
        })?;
        Ok(sheet.into_inner().unwrap_or_default())
    }
}

#[cfg(test)]
mod tests;
