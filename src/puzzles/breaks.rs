//! Breaking a bar into single squares, one piece along one line at a time.

use crate::game::Board;

/// Every cut is tried on bars with sides up to here. The cuts grow faster than the bars do.
pub(crate) const SEARCHED_SIDE: u32 = 300;

/// The fewest and the most breaks that take a bar apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BarBreaks {
    /// The bar.
    pub bar: Board,
    /// The fewest breaks.
    pub fewest: u64,
    /// The most breaks.
    pub most: u64,
    /// Whether every cut was tried. If not, the numbers come from counting pieces.
    pub is_searched: bool,
}

impl BarBreaks {
    /// There is one piece at first and one for each cell in the end, and each break adds one.
    fn by_counting_pieces(bar: Board) -> Self {
        Self { bar, fewest: bar.cells() - 1, most: bar.cells() - 1, is_searched: false }
    }

    pub(crate) fn agrees_with_counting(&self) -> bool {
        Self { is_searched: false, ..*self } == Self::by_counting_pieces(self.bar)
    }
}

/// The results of trying every cut on the smaller bars of a board.
#[derive(Debug)]
pub(crate) struct Breaks {
    /// By short side and then long side, from 1.
    fewest: Vec<Vec<u32>>,
    most: Vec<Vec<u32>>,
}

impl Breaks {
    pub fn search(board: Board) -> Self {
        let [rows, cols] =
            [board.wide().rows(), board.wide().cols()].map(|side| side.min(SEARCHED_SIDE) as usize);
        Self { fewest: best_breaks(rows, cols, u32::min), most: best_breaks(rows, cols, u32::max) }
    }

    pub fn of(&self, bar: Board) -> BarBreaks {
        let row = bar.wide().rows() as usize - 1;
        let col = bar.wide().cols() as usize - 1;
        let found = |table: &[Vec<u32>]| table.get(row)?.get(col).map(|&breaks| u64::from(breaks));
        match found(&self.fewest).zip(found(&self.most)) {
            Some((fewest, most)) => BarBreaks { bar, fewest, most, is_searched: true },
            None => BarBreaks::by_counting_pieces(bar),
        }
    }
}

fn best_breaks(
    all_rows: usize,
    cols: usize,
    better: impl Fn(u32, u32) -> u32 + Copy,
) -> Vec<Vec<u32>> {
    let mut table: Vec<Vec<u32>> = Vec::new();
    for rows in 1..=all_rows {
        let mut across = vec![None; cols];
        for top in 1..=rows / 2 {
            let pieces = table[top - 1].iter().zip(&table[rows - top - 1]);
            for (best, (top, bottom)) in across.iter_mut().zip(pieces) {
                *best = Some(best.map_or(top + bottom, |best| better(best, top + bottom)));
            }
        }
        let mut line: Vec<u32> = Vec::with_capacity(across.len());
        for across in across {
            let pieces = line[..line.len().div_ceil(2)].iter().zip(line.iter().rev());
            let down = pieces.map(|(left, right)| left + right).reduce(better);
            // A single square has no cut.
            line.push(down.into_iter().chain(across).reduce(better).map_or(0, |rest| rest + 1));
        }
        table.push(line);
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_finds_one_break_fewer_than_cells_as_far_as_it_goes() {
        for board in ["7x12", "12x7", "1x1", "310x2"].map(|text| text.parse::<Board>().unwrap()) {
            let breaks = Breaks::search(board);
            for bar in board.rectangles() {
                let BarBreaks { fewest, most, is_searched, .. } = breaks.of(bar);
                assert_eq!([fewest, most], [bar.cells() - 1; 2]);
                assert_eq!(is_searched, bar.rows() <= SEARCHED_SIDE);
            }
        }
    }
}
