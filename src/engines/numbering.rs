//! Numbering in the order of a sweep: by the heights of the fixed columns, and then by rows.

use super::{Cut, Head};
use crate::game::{Board, Ranking, Rows};

/// Numbers things that are listed for one set of column heights after another, in lexicographic
/// order of those. How many a set has may depend only on its last height.
#[derive(Debug)]
pub(super) struct ByColumns {
    /// `[column][height]`: with the columns before it fixed, the things whose column is lower.
    before: Vec<Vec<u64>>,
    pub count: u64,
}

impl ByColumns {
    pub fn new(columns: usize, rows: u32, with_height: impl Fn(u32) -> u64) -> Self {
        let mut before: Vec<Vec<u64>> = Vec::new();
        for _ in 0..columns {
            let mut counts = vec![0];
            for height in 0..=rows {
                let next = before.last().map(|next| next[height as usize + 1]);
                counts.push(counts[height as usize] + next.unwrap_or_else(|| with_height(height)));
            }
            before.push(counts);
        }
        before.reverse();
        let count = before.first().map_or_else(|| with_height(rows), |x| x[rows as usize + 1]);
        Self { before, count }
    }

    /// The number of the first thing with these columns.
    #[inline]
    pub fn first(&self, columns: &[u32]) -> u64 {
        self.before.iter().zip(columns).map(|(before, &height)| before[height as usize]).sum()
    }

    /// Writes the columns of a number over `columns`, and returns its place among theirs.
    #[inline]
    pub fn split(&self, mut number: u64, columns: &mut Vec<u32>) -> u64 {
        columns.clear();
        for before in &self.before {
            let height = before.partition_point(|&count| count <= number) - 1;
            number -= before[height];
            columns.push(height as u32);
        }
        number
    }
}

/// Gives each position of a board its *sweep rank*, so that a block is a stretch of them. With no
/// fixed columns that is its rank.
#[derive(Debug)]
pub(crate) struct SweepRanking {
    rows: usize,
    columns: u32,
    by_columns: ByColumns,
}

impl SweepRanking {
    pub fn new(board: Board, columns: usize) -> Self {
        let width = board.cols() - columns as u32;
        let positions = |height| Board::new(height, width).ok().and_then(Board::positions);
        let by_columns = ByColumns::new(columns, board.rows(), |x| positions(x).unwrap_or(1));
        Self { rows: board.rows() as usize, columns: columns as u32, by_columns }
    }

    pub fn count(&self) -> u64 {
        self.by_columns.count
    }

    fn height(&self, columns: &[u32]) -> usize {
        columns.last().map_or(self.rows, |&height| height as usize)
    }

    /// That of the first position with these columns.
    pub fn first_with(&self, columns: &[u32]) -> u64 {
        self.by_columns.first(columns)
    }

    /// That of the head with an empty tail.
    #[inline]
    pub fn of_head(&self, ranking: &Ranking, Head { columns, rows }: Head) -> u64 {
        self.first_with(columns) + ranking.rank(self.height(columns), rows.iter().copied())
    }

    #[inline]
    pub fn of_position(&self, ranking: &Ranking, rows: Rows) -> u64 {
        let mut heights = [0; Cut::MOST_COLUMNS as usize];
        let mut height = rows.len();
        for col in 0..self.columns {
            // Counting has no branch to mispredict, and so is quicker than searching.
            height = rows.iter().map(|&length| u32::from(length > col)).sum::<u32>() as usize;
            heights[col as usize] = height as u32;
        }
        let columns = &heights[..self.columns as usize];
        let lengths = rows[..height].iter().map(|length| length - self.columns);
        self.first_with(columns) + ranking.rank(self.height(columns), lengths)
    }

    /// Writes a position's columns over `columns`. Returns its height, and the rank of its rows.
    pub fn split(&self, sweep_rank: u64, columns: &mut Vec<u32>) -> (usize, u64) {
        let rank = self.by_columns.split(sweep_rank, columns);
        (self.height(columns), rank)
    }
}
