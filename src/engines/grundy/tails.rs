//! What each tail of a block can move to, worked out once for all heads.

use crate::engines::Cut;
use crate::game::Ranking;

/// The tails of one number of rows, by rank.
#[derive(Default)]
pub struct Tails {
    pub cells: Vec<u32>,
    /// The tail with its longest rows one shorter, whose set it takes when a block widens.
    pub narrower: Vec<u32>,
    /// Bites in the last row leave the ranks just before, and are not listed.
    pub last_row: Vec<u32>,
    /// Where each tail's `children` end.
    pub ends: Vec<u32>,
    /// A block of several rows has at most 2¹⁶ positions.
    pub children: Vec<u16>,
}

impl Tails {
    /// By number of rows, for every block of `cut`.
    pub fn for_cut(cut: &Cut, ranking: &Ranking) -> Vec<Self> {
        let tiers =
            (1..).zip(cut.block_widths()).map(|(rows, width)| Self::new(ranking, rows, width));
        std::iter::once(Self::default()).chain(tiers).collect()
    }

    fn new(ranking: &Ranking, rows: usize, width: u32) -> Self {
        let mut tails = Self::default();
        let mut lengths = vec![0u32; rows];
        for rank in 0..ranking.count(rows, width) {
            let clipped = lengths.iter().map(|&length| length.min(lengths[0].saturating_sub(1)));
            tails.narrower.push(ranking.rank(rows, clipped) as u32);
            tails.cells.push(lengths.iter().sum());
            tails.last_row.push(lengths[rows - 1]);
            for kept in (0..lengths[0]).take_while(|_| rows > 1) {
                let mut child = rank;
                for (row, &length) in lengths.iter().enumerate().rev().filter(|x| *x.1 > kept) {
                    child -= ranking.first_with(rows - row, length)
                        - ranking.first_with(rows - row, kept);
                    tails.children.extend((row + 1 < rows).then_some(child as u16));
                }
            }
            tails.ends.push(tails.children.len() as u32);
            Ranking::advance(&mut lengths, width);
        }
        tails
    }
}
