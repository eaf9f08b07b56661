//! Several boards at once.

use std::fmt;

use itertools::Itertools;

use super::Board;

/// Boards, none inside another, that stand for all rectangles and positions in any of them.
#[derive(Clone, Debug)]
pub(crate) struct Union(Vec<Board>);

impl Union {
    pub fn new(boards: &[Board]) -> Self {
        let mut kept: Vec<Board> = Vec::new();
        for board in itertools::sorted(boards).rev() {
            if kept.last().is_none_or(|taller| taller.cols() < board.cols()) {
                kept.push(*board);
            }
        }
        kept.reverse();
        Self(kept)
    }

    /// With the fewest rows, and so the most columns, first.
    pub fn boards(&self) -> &[Board] {
        &self.0
    }

    pub fn contains(&self, bar: Board) -> bool {
        let tall_enough = self.0.partition_point(|board| board.rows() < bar.rows());
        self.0.get(tall_enough).is_some_and(|board| board.contains(bar))
    }

    /// The rectangles of the board with this number that no earlier one holds, in order.
    pub fn rectangles_from(&self, at: usize) -> impl Iterator<Item = Board> + use<> {
        let done = at.checked_sub(1).map_or(0, |before| self.0[before].rows());
        self.0[at].rectangles().filter(move |bar| bar.rows() > done)
    }

    /// Each rectangle once and in order, with the number of a board that holds it.
    pub fn rectangles(&self) -> impl Iterator<Item = (usize, Board)> + use<> {
        let union = self.clone();
        (0..self.0.len()).flat_map(move |at| union.rectangles_from(at).map(move |bar| (at, bar)))
    }

    /// The number of rectangles.
    pub fn bars(&self) -> u64 {
        let above = std::iter::once(0).chain(self.0.iter().map(|board| board.rows()));
        self.0
            .iter()
            .zip(above)
            .map(|(x, above)| u64::from(x.rows() - above) * u64::from(x.cols()))
            .sum()
    }
}

/// Such as `6x30 and 12x12`.
impl fmt::Display for Union {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().format(" and ").fmt(f)
    }
}
