//! Numbering the staircases of a box in lexicographic order.
//!
//! The rank of a staircase depends on its number of rows (empty ones count) but not on the width
//! of the box, so a narrower box is a prefix of a wider one.

use std::sync::OnceLock;

use super::Board;
use super::unranker::Unranker;

/// The binomials that rank every staircase of a board, or of fewer rows.
#[derive(Debug)]
pub(crate) struct Ranking {
    /// `[rows][length]`: the staircases of that many rows whose first is shorter than `length`.
    shorter: Vec<Vec<u64>>,
    unranker: OnceLock<Unranker>,
    by_columns: OnceLock<Vec<Vec<u64>>>,
}

impl Ranking {
    /// # Panics
    /// If the board's positions overflow `u64`.
    pub fn new(board: Board) -> Self {
        assert!(board.positions().is_some(), "{board} has too many positions to rank");
        let mut shorter = vec![vec![1; board.cols() as usize + 2]];
        for rows in 1..=board.rows() as usize {
            let mut counts = vec![0];
            for length in 0..=board.cols() as usize {
                counts.push(counts[length] + shorter[rows - 1][length + 1]);
            }
            shorter.push(counts);
        }
        Self { shorter, unranker: OnceLock::new(), by_columns: OnceLock::new() }
    }

    /// Adds to `lengths` the staircases of some rising `ranks`, which are used up. It has first the first
    /// row of each, then the second, and so on.
    pub fn add_unranked(&self, ranks: &mut [u64], lengths: &mut [u32]) {
        let rows = self.shorter.len() - 1;
        let cols = self.shorter[0].len() as u32 - 2;
        self.unranker.get_or_init(|| Unranker::new(self, rows, cols)).add(self, ranks, lengths);
    }

    /// `[col][height]`: what such a column adds to the rank of a staircase with all the board's rows.
    pub(super) fn by_columns(&self) -> &[Vec<u64>] {
        let terms = |col: usize| {
            let of_cells =
                self.shorter[1..].iter().rev().map(|firsts| firsts[col + 1] - firsts[col]);
            let sums = of_cells.scan(0, |sum, more| {
                *sum += more;
                Some(*sum)
            });
            std::iter::once(0).chain(sums).collect()
        };
        self.by_columns.get_or_init(|| (0..self.shorter[0].len() - 2).map(terms).collect())
    }

    /// [`Self::first_with`] for each length, and then the number of all.
    pub(super) fn firsts(&self, rows: usize) -> &[u64] {
        &self.shorter[rows]
    }

    /// The rank of the first staircase of `rows` rows whose first row is `length` long.
    #[inline]
    pub fn first_with(&self, rows: usize, length: u32) -> u64 {
        self.shorter[rows][length as usize]
    }

    /// The number of staircases of `rows` rows, none longer than `width`.
    #[inline]
    pub fn count(&self, rows: usize, width: u32) -> u64 {
        self.first_with(rows, width + 1)
    }

    /// The rank among staircases of `rows` rows of the one that is `lengths`, then empty rows.
    #[inline]
    pub fn rank(&self, rows: usize, lengths: impl IntoIterator<Item = u32>) -> u64 {
        let terms = lengths.into_iter().enumerate();
        terms.map(|(above, length)| self.first_with(rows - above, length)).sum()
    }

    /// The first row of the staircase of `rows` rows that has this rank.
    #[inline]
    pub fn first_row(&self, rows: usize, rank: u64) -> u32 {
        (self.shorter[rows].partition_point(|&first| first <= rank) - 1) as u32
    }

    /// Fills `lengths` with the staircase of that many rows that has this rank.
    pub fn unrank(&self, mut rank: u64, lengths: &mut [u32]) {
        for (rows, length) in (1..=lengths.len()).rev().zip(lengths) {
            *length = self.first_row(rows, rank);
            rank -= self.first_with(rows, *length);
        }
    }

    /// Steps to the staircase of the next rank, or returns false at the last one within `width`.
    pub fn advance(lengths: &mut [u32], width: u32) -> bool {
        let limit = |row: usize| if row == 0 { width } else { lengths[row - 1] };
        let Some(row) = (0..lengths.len()).rfind(|&row| lengths[row] < limit(row)) else {
            return false;
        };
        lengths[row] += 1;
        lengths[row + 1..].fill(0);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_up_in_lexicographic_order() {
        for (rows, cols) in [(1, 1), (1, 9), (4, 7), (70, 2), (2, 140)] {
            let board = Board::new(rows, cols).unwrap();
            let ranking = Ranking::new(board);
            let mut lengths = vec![0; rows as usize];
            let mut unranked = lengths.clone();
            for rank in 0..board.positions().unwrap() {
                assert_eq!(ranking.rank(lengths.len(), lengths.iter().copied()), rank);
                ranking.unrank(rank, &mut unranked);
                assert_eq!(unranked, lengths);
                let more = Ranking::advance(&mut lengths, cols);
                assert_eq!(more, rank + 1 < ranking.count(rows as usize, cols));
                assert!(!more || unranked < lengths);
            }
            assert_eq!(lengths, vec![cols; rows as usize]);
        }
    }
}
