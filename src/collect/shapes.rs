//! Counting positions and P-positions by their *shape*: their numbers of rows and columns.

use std::sync::OnceLock;

use crate::engines::{Cut, Frame, Head, Interest, SolvedBlock, Statistic, Tails, View};
use crate::game::{Batch, Board, Facts, Rows};

/// Tails up to this rank have their empty rows looked up; about what the first cache holds.
const TABLE_RANKS: u64 = 1 << 15;

type Histogram = [u64; Cut::MOST_TAIL_ROWS as usize + 1];

/// A number for each rectangle of a board.
#[derive(Clone, Debug)]
pub(crate) struct ByShape {
    board: Board,
    counts: Vec<u64>,
}

impl ByShape {
    fn index(board: Board, rows: u32, cols: u32) -> usize {
        (rows as usize - 1) * board.cols() as usize + cols as usize - 1
    }

    pub fn get(&self, bar: Board) -> u64 {
        self.counts[Self::index(self.board, bar.rows(), bar.cols())]
    }

    /// For each rectangle, the sum over those inside it.
    pub fn cumulative(mut self) -> Self {
        let cols = self.board.cols() as usize;
        for start in (0..self.counts.len()).step_by(cols) {
            let mut in_row = 0;
            for at in start..start + cols {
                in_row += self.counts[at];
                self.counts[at] = in_row + at.checked_sub(cols).map_or(0, |up| self.counts[up]);
            }
        }
        self
    }
}

/// Counts the P-positions with exactly each number of rows and columns.
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Shapes {
    view: View,
    #[cfg_attr(feature = "mpi", serde(skip))]
    empty_rows: OnceLock<Vec<Vec<u8>>>,
}

/// `[rows][rank]`: how many of a tail's rows are empty.
fn empty_rows(view: View) -> Vec<Vec<u8>> {
    let len = view.swept.positions().map_or(TABLE_RANKS, |all| all.min(TABLE_RANKS)) as usize;
    let mut empty_rows = vec![vec![0]];
    for rows in 1..=view.swept.rows().min(Cut::MOST_TAIL_ROWS) as usize {
        let mut table = vec![rows as u8];
        let fewer = &empty_rows[rows - 1];
        let mut first = 0;
        let mut sub_block = 1;
        while table.len() < len {
            first += 1;
            sub_block = sub_block * (first + rows - 1) / first;
            table.extend_from_slice(&fewer[..sub_block.min(len - table.len())]);
        }
        empty_rows.push(table);
    }
    empty_rows
}

impl Shapes {
    pub fn new(view: View) -> Self {
        Self { view, empty_rows: OnceLock::new() }
    }

    /// The total, turned as the board was asked.
    pub fn by_shape(&self, counts: &[u64]) -> ByShape {
        let View { inner, transposed, .. } = self.view;
        let count = |bar: Board| {
            let is_mirrored = bar.rows() > self.view.swept.rows() && self.view.is_mirrored();
            if is_mirrored && bar == inner {
                // Only the hook.
                return 1;
            }
            let bar = if transposed || is_mirrored { bar.transposed() } else { bar };
            counts[ByShape::index(inner, bar.rows(), bar.cols())]
        };
        let board = self.view.asked();
        ByShape { board, counts: board.rectangles().map(count).collect() }
    }

    fn add_tails(&self, counts: &mut [u64], rows_above: usize, cols: u32, tails: Tails) {
        let inner = self.view.inner;
        let mut count = |empty: usize, more| {
            let rows = (rows_above + tails.rows - empty) as u32;
            if more > 0 && rows <= inner.rows() && cols <= inner.cols() {
                counts[ByShape::index(inner, rows, cols)] += more;
            }
        };
        let mut by_empty_rows = [0; _];
        self.tally(tails, &mut by_empty_rows);
        by_empty_rows[..=tails.rows]
            .iter()
            .enumerate()
            .for_each(|(empty, &more)| count(empty, more));
    }

    fn tally(&self, tails: Tails, by_empty_rows: &mut Histogram) {
        let table = &self.empty_rows.get_or_init(|| empty_rows(self.view))[tails.rows];
        let base = tails.base;
        let mut rest = tails.ranks;
        while let [rank, later @ ..] = rest
            && let Some(&empty) = table.get((rank - base) as usize)
        {
            by_empty_rows[usize::from(empty)] += 1;
            rest = later;
        }
        match tails.rows {
            0 | 1 => by_empty_rows[0] += rest.len() as u64,
            2 => {
                // The lower row is empty at the triangular ranks: where 8 rank + 1 is a square.
                let is_triangular = |&&rank: &&u32| {
                    let square = 8.0 * f64::from(rank - base) + 1.0;
                    f64::from(square.sqrt() as i32).powi(2) == square
                };
                let one_empty = rest.iter().filter(is_triangular).count() as u64;
                by_empty_rows[1] += one_empty;
                by_empty_rows[0] += rest.len() as u64 - one_empty;
            }
            _ => {
                Tails { ranks: rest, ..tails }.split().for_each(|x| self.tally(x.1, by_empty_rows))
            }
        }
    }
}

impl Statistic for Shapes {
    type Total = Vec<u64>;

    fn empty(&self) -> Vec<u64> {
        vec![0; self.view.inner.cells() as usize]
    }

    fn add(&self, counts: &mut Vec<u64>, batch: &Batch) {
        batch.for_each(|Facts { unturned: rows, .. }| {
            counts[ByShape::index(self.view.inner, rows.len() as u32, rows.cols())] += 1;
        });
    }

    fn add_block(&self, counts: &mut Vec<u64>, _: &Frame, block: &SolvedBlock) {
        let Head { columns, rows } = block.head;
        let inner = self.view.inner;
        if !self.view.touches(block) {
            return;
        }
        let Some(&height) = columns.first() else {
            return match rows.first() {
                Some(&cols) => self.add_tails(counts, Rows::new(rows).len(), cols, block.tails),
                None => block
                    .tails
                    .split()
                    .for_each(|(cols, rest)| self.add_tails(counts, 1, cols, rest)),
            };
        };
        let mut count = |first_row: u32, tails: Tails| {
            let cols = Rows::new(columns).len() as u32 + first_row;
            if cols <= inner.cols() {
                counts[ByShape::index(inner, height, cols)] += tails.ranks.len() as u64;
            }
        };
        match rows.first() {
            None if block.tails.rows > 0 => {
                block.tails.split().for_each(|(first, rest)| count(first, rest))
            }
            first => count(first.copied().unwrap_or(0), block.tails),
        }
    }

    fn interest(&self) -> Interest {
        Interest::CountsByShape
    }

    fn merge(&self, counts: &mut Vec<u64>, other: Vec<u64>) {
        self.add_counts(counts, &other);
    }

    fn add_counts(&self, counts: &mut Vec<u64>, other: &[u64]) {
        counts.iter_mut().zip(other).for_each(|(count, more)| *count += more);
    }
}

/// The positions with exactly the rows and columns of `bar`: a hook around any smaller position.
pub(crate) fn positions_with_shape(bar: Board) -> u64 {
    Board::new(bar.rows() - 1, bar.cols() - 1).map_or(Some(1), Board::positions).unwrap_or(u64::MAX)
}
