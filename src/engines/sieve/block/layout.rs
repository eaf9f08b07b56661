//! Where each staircase of a block has its bit.
//!
//! `block(r, t)` has one bit for each staircase of `r` rows, none longer than `t`, in
//! lexicographic order. It splits on the first row, so a narrower block is a prefix of a wider:
//!
//! ```text
//!     block(r, t) = block(r, t-1) ++ block(r-1, t)
//!
//!     block(2, 2):   00 | 10 11 | 20 21 22
//! ```
//!
//! A block that fits in one line is a *leaf*, and in it a staircase's bit is its rank. Past the
//! widest leaf, each sub-block starts on a new line, or on a new word if it is a single row:
//!
//! ```text
//!     block(3, 14):  [ block(3, 12), 455 bits ][ block(2, 13), 105 ][ block(2, 14), 120 ]
//!                    0                         512                  1024
//! ```
//!
//! Padding bits are always zero.

use std::ops::Add;

use crate::engines::Cut;
use crate::game::Ranking;
use crate::kernel::CacheLine;

/// A staircase of a block, as its bit and as its rank, which does not count padding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub bit: u32,
    pub rank: u32,
}

impl Add for Place {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { bit: self.bit + other.bit, rank: self.rank + other.rank }
    }
}

/// The layout of the blocks of one number of rows.
#[derive(Debug)]
pub struct Tier {
    /// The widest block that is a leaf.
    pub leaf_width: u32,
    /// By first row: where that sub-block starts.
    pub starts: Vec<Place>,
    /// By width: the bit after the block's last staircase.
    pub ends: Vec<u32>,
}

impl Tier {
    /// The lines in the block of this width.
    #[inline(always)]
    pub fn lines(&self, width: u32) -> usize {
        self.ends[width as usize].div_ceil(CacheLine::BITS) as usize
    }

    /// The widest block laid out.
    pub fn width(&self) -> u32 {
        self.ends.len() as u32 - 1
    }
}

/// The layout of every block that a sweep meets.
#[derive(Debug)]
pub struct Layout {
    tiers: Vec<Tier>,
}

impl Layout {
    /// Lays out the widest block of each number of rows that `cut` has.
    ///
    /// # Panics
    /// If a block has more than 2³² bits.
    pub fn new(ranking: &Ranking, cut: &Cut) -> Self {
        let widths: Vec<_> = std::iter::once(cut.width()).chain(cut.block_widths()).collect();
        let narrow = |x: u64| u32::try_from(x).expect("the plan keeps blocks below 2^32 bits");
        let ends = vec![1; widths[0] as usize + 1];
        let mut tiers = vec![Tier { leaf_width: widths[0], starts: vec![], ends }];
        for (rows, &width) in widths.iter().enumerate().skip(1) {
            let mut tier = Tier { leaf_width: 0, starts: vec![], ends: vec![] };
            let mut end = 0u64;
            for first in 0..=width {
                if ranking.count(rows, first) <= CacheLine::BITS.into() {
                    tier.leaf_width = first;
                } else if rows > 1 {
                    end = end.next_multiple_of(if rows == 2 { 64 } else { CacheLine::BITS.into() });
                }
                let rank = narrow(ranking.first_with(rows, first));
                tier.starts.push(Place { bit: narrow(end), rank });
                end += u64::from(tiers[rows - 1].ends[first as usize]);
                tier.ends.push(narrow(end));
            }
            tiers.push(tier);
        }
        Self { tiers }
    }

    /// The most rows that a block has.
    pub fn rows(&self) -> usize {
        self.tiers.len() - 1
    }

    #[inline(always)]
    pub fn tier(&self, rows: usize) -> &Tier {
        &self.tiers[rows]
    }

    /// Turns rising ranks in a block of `rows` rows into their bits.
    pub fn ranks_to_bits(&self, rows: usize, ranks: &mut [u32]) {
        if rows > 0 {
            self.relocate(rows, Place::default(), ranks);
        }
    }

    fn relocate(&self, rows: usize, at: Place, mut ranks: &mut [u32]) {
        let Tier { leaf_width, starts, .. } = self.tier(rows);
        let unpadded = if rows == 1 { starts.len() } else { *leaf_width as usize + 1 };
        let mut sub_block = None;
        loop {
            let next = starts.get(sub_block.map_or(unpadded, |first| first + 1));
            let end = next.map_or(u32::MAX, |next| at.rank + next.rank);
            let these;
            (these, ranks) = ranks.split_at_mut(ranks.partition_point(|&rank| rank < end));
            match sub_block {
                None => these.iter_mut().for_each(|rank| *rank += at.bit - at.rank),
                Some(first) => self.relocate(rows - 1, at + starts[first], these),
            }
            let Some(&rank) = ranks.first() else { return };
            sub_block = Some(starts.partition_point(|start| at.rank + start.rank <= rank) - 1);
        }
    }

    /// The bit, in a block of `rows` rows, of the staircase that is `lengths`, then empty rows.
    pub fn bit(&self, rows: usize, lengths: impl IntoIterator<Item = u32>) -> u32 {
        let tiers = self.tiers[..=rows].iter().rev();
        tiers.zip(lengths).map(|(tier, length)| tier.starts[length as usize].bit).sum()
    }
}
