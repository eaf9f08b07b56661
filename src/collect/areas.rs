//! Counting positions and P-positions by their number of cells.

use crate::engines::{Interest, Statistic};
use crate::game::{Board, Facts};

/// Counts the positions with each number of cells, from 0 to this.
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Areas(pub u64);

impl Statistic for Areas {
    type Total = Vec<u64>;

    fn interest(&self) -> Interest {
        Interest::CountsByCells
    }

    fn empty(&self) -> Vec<u64> {
        vec![0; self.0 as usize + 1]
    }

    #[inline]
    fn add(&self, counts: &mut Vec<u64>, facts: Facts) {
        counts[facts.unturned.cells() as usize] += 1;
    }

    fn merge(&self, counts: &mut Vec<u64>, other: Vec<u64>) {
        self.add_counts(counts, &other);
    }

    fn add_counts(&self, counts: &mut Vec<u64>, other: &[u64]) {
        counts.iter_mut().zip(other).for_each(|(count, more)| *count += more);
    }
}

/// The positions with each number of cells: the coefficients of the Gaussian binomial, the product
/// over k of (1 − q^(cols+k)) / (1 − q^k). Partial results may wrap, but the final ones fit.
pub(crate) fn positions_by_area(board: Board, most_cells: u64) -> Vec<u64> {
    let mut counts = vec![0u64; most_cells as usize + 1];
    counts[0] = 1;
    for k in 1..=board.wide().rows() as usize {
        let high = board.wide().cols() as usize + k;
        for area in (high..counts.len()).rev() {
            counts[area] = counts[area].wrapping_sub(counts[area - high]);
        }
        for area in k..counts.len() {
            counts[area] = counts[area].wrapping_add(counts[area - k]);
        }
    }
    counts
}
