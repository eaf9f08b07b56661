//! Gathering, in one sweep, the evidence for the theorems about positions.

use std::sync::OnceLock;

use super::tally::Tally;
use crate::engines::{Frame, SolvedBlock, Statistic, View};
use crate::game::{Batch, Board, Facts, Ranking, Rows};

/// Thin positions are as the board was asked, and ranks are those of the board that was swept.
#[derive(Default)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Evidence {
    /// The two lengths of each P-position of two rows.
    pub two_rows: Vec<[u32; 2]>,
    /// The first row and the first column of each hook that is P.
    pub hooks: Vec<[u32; 2]>,
    /// Those not in an earlier board.
    pub p_positions: u64,
    /// Those of them whose first row is too long.
    pub long_first_rows: Tally,
    /// P-positions that differ from an earlier one only in the last row.
    same_but_last_row: Vec<u64>,
    /// Those whose last row is in or next to the head, so that a rival can be in another block.
    near_head: Vec<u64>,
    /// Over the largest square: each position's hash, less that of its transpose, summed. It is
    /// zero if the set is symmetric.
    pub imbalance: u128,
}

/// Gathers the evidence.
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Witness {
    view: View,
    /// Boards whose positions are not to be counted again, turned as this one was swept.
    earlier: Vec<Board>,
    /// This alone takes memory that grows with the board.
    tests_last_row: bool,
    #[cfg_attr(feature = "mpi", serde(skip))]
    ranking: OnceLock<Ranking>,
}

/// Finds, among positions in lexicographic order, those that share all rows but the last with an
/// earlier one. A missing last row counts as one of length 0.
#[derive(Default)]
pub(super) struct LastRows {
    previous: Vec<u32>,
    /// By number of rows: whether that start of `previous` has been completed to a P-position.
    completed: Vec<bool>,
}

impl LastRows {
    pub fn has_rival(&mut self, rows: &[u32]) -> bool {
        let shared = rows.iter().zip(&self.previous).take_while(|(a, b)| a == b).count();
        self.completed.truncate(shared + 1);
        self.completed.resize(rows.len() + 1, false);
        rows.clone_into(&mut self.previous);
        self.completed[rows.len()] = true;
        std::mem::replace(&mut self.completed[rows.len().saturating_sub(1)], true)
    }
}

/// Whether the first row is more than one longer than the others together.
#[inline]
pub(super) fn has_long_first_row(facts: Facts) -> bool {
    2 * u64::from(facts.row(0)) > facts.unturned.cells() + 1
}

/// A position's hash less that of its transpose. Its sides must be at most 64.
fn signed_hash(rows: &[u32]) -> u128 {
    let steps = rows.len() as u32 + rows[0];
    let ups = rows.iter().rev().zip(0..).map(|(length, below)| 1u128 << (length + below));
    let outline = ups.fold(0, |outline, up| outline | up);
    let transposed = !outline.reverse_bits() >> (128 - steps);
    let mix = |mut x: u128| {
        for _ in 0..3 {
            x = (x ^ x >> 67).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
        }
        x
    };
    mix(outline).wrapping_sub(mix(transposed))
}

impl Witness {
    pub fn new(view: View, earlier: &[Board], tests_last_row: bool) -> Self {
        let turn = |board: &Board| if view.transposed { board.transposed() } else { *board };
        Self {
            view,
            earlier: earlier.iter().map(turn).collect(),
            tests_last_row,
            ranking: OnceLock::new(),
        }
    }

    fn rank(&self, rows: Rows) -> u64 {
        let ranking = self.ranking.get_or_init(|| Ranking::new(self.view.swept));
        ranking.rank(self.view.swept.rows() as usize, rows.iter().copied())
    }

    /// All but the evidence about last rows.
    #[inline]
    fn add_position(&self, evidence: &mut Evidence, facts: Facts) {
        let rows = facts.unturned;
        if rows.len() <= 2 || rows[0] <= 2 || rows[1] == 1 {
            self.add_if_thin(evidence, rows);
        }
        if !self.earlier.iter().any(|&board| rows.fit_in(board)) {
            evidence.p_positions += 1;
            if has_long_first_row(facts) {
                evidence.long_first_rows.refute(&facts);
            }
        }
        if rows.cols().max(rows.len() as u32) <= self.view.inner.wide().rows() {
            evidence.imbalance = evidence.imbalance.wrapping_add(signed_hash(&rows));
        }
    }

    fn add_if_thin(&self, evidence: &mut Evidence, rows: Rows) {
        let height = rows.len() as u32;
        let width = rows.cols();
        let turned = self.view.transposed;
        if rows.is_hook() {
            evidence.hooks.push(if turned { [height, width] } else { [width, height] });
        }
        if turned && width == 2 {
            evidence.two_rows.push([height, rows.partition_point(|&length| length == 2) as u32]);
        } else if !turned && height == 2 {
            evidence.two_rows.push([width, rows[1]]);
        }
    }
}

impl Evidence {
    /// The P-positions that differ from an earlier one only in the last row, as they were swept.
    pub fn last_row_rivals(&mut self, swept: Board) -> Vec<Vec<u32>> {
        let ranking = Ranking::new(swept);
        let mut lengths = vec![0; swept.rows() as usize];
        let mut rows_at = |rank| {
            ranking.unrank(rank, &mut lengths);
            Rows::new(&lengths).to_vec()
        };
        let mut last_rows = LastRows::default();
        self.near_head.sort_unstable();
        let across_blocks =
            self.near_head.iter().filter(|&&rank| last_rows.has_rival(&rows_at(rank)));
        self.same_but_last_row.extend(across_blocks);
        self.same_but_last_row.iter().map(|&rank| rows_at(rank)).collect()
    }
}

impl Statistic for Witness {
    type Total = Evidence;

    fn empty(&self) -> Evidence {
        Evidence::default()
    }

    /// The three-row table takes it for granted that no two positions differ only in the third row.
    fn add(&self, evidence: &mut Evidence, batch: &Batch) {
        batch.for_each(|facts| {
            self.add_position(evidence, facts);
            if self.tests_last_row && facts.unturned.len() < self.view.swept.rows() as usize {
                evidence.near_head.push(self.rank(facts.unturned));
            }
        });
    }

    fn add_block(&self, evidence: &mut Evidence, frame: &Frame, block: &SolvedBlock) {
        let all_rows = self.view.swept.rows() as usize;
        let mut last_rows = LastRows::default();
        frame.for_each(block, |facts @ Facts { unturned: rows, .. }| {
            self.add_position(evidence, facts);
            if self.tests_last_row && block.head.columns.is_empty() {
                if rows.len() <= block.head.rows.len() + 1 && rows.len() < all_rows {
                    evidence.near_head.push(self.rank(rows));
                }
                if last_rows.has_rival(&rows) {
                    evidence.same_but_last_row.push(self.rank(rows));
                }
            }
        });
    }

    fn merge(&self, evidence: &mut Evidence, other: Evidence) {
        evidence.two_rows.extend(other.two_rows);
        evidence.hooks.extend(other.hooks);
        evidence.p_positions += other.p_positions;
        evidence.long_first_rows.merge(other.long_first_rows);
        evidence.same_but_last_row.extend(other.same_but_last_row);
        evidence.near_head.extend(other.near_head);
        evidence.imbalance = evidence.imbalance.wrapping_add(other.imbalance);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_rivals_for_the_last_row() {
        let mut last_rows = LastRows::default();
        let sorted = [
            &[3, 1, 1][..],
            &[3, 2],
            &[3, 2, 1],
            &[4, 2, 1, 1],
            &[4, 2, 2],
            &[4, 3],
            &[4, 3, 3, 1],
            &[4, 4],
        ];
        let rivals = sorted.map(|rows| last_rows.has_rival(rows));
        assert_eq!(rivals, [false, false, true, false, false, false, false, true]);
    }

    #[test]
    fn hashes_cancel_only_with_the_transpose() {
        assert_eq!(signed_hash(&[5, 3, 2]).wrapping_add(signed_hash(&[3, 3, 2, 1, 1])), 0);
        assert_ne!(signed_hash(&[5, 3, 2]).wrapping_add(signed_hash(&[3, 3, 1, 1, 1])), 0);
        assert_eq!(signed_hash(&[3, 1, 1]), 0);
    }
}
