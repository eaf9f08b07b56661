//! Where one slab of one band keeps its shadows.

use super::band::{BLOCK, Band};
use super::bottoms::Bottoms;
use super::edge::slots_in_row;
use crate::kernel::CacheLine;

/// A *chunk* is the runs with so many consecutive widths. It goes through all steps before the next one begins.
pub const CHUNK: u32 = 8;

/// Each number counts vectors.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    bottoms: &'a Bottoms,
    band: Band,
}

pub struct Shadows<'a, const UPPER: usize> {
    /// By slot in the chunk.
    pub r: &'a mut [CacheLine],
    /// For each upper row: by step, and then by the slot of the rows below it.
    pub upper: [&'a mut [CacheLine]; UPPER],
}

impl<'a> Layout<'a> {
    pub fn new(bottoms: &'a Bottoms, band: Band) -> Self {
        Self { bottoms, band }
    }

    /// For the rows from `row` on. Widening may write one cell past the band's last r.
    #[inline(always)]
    fn slots(self, row: usize) -> usize {
        self.bottoms.slots(row, self.band.last_r + 1)
    }

    /// A chunk has room for one more width, into which its last is widened.
    pub fn slots_in_chunk(self) -> usize {
        match self.bottoms.upper_rows() {
            0 => slots_in_row(self.bottoms, self.band.last_r + 1),
            _ => (CHUNK + 1) as usize * self.slots(1),
        }
    }

    #[inline(always)]
    pub fn head_in_chunk(self, upper: &[u32]) -> usize {
        let Some(width) = upper.first() else { return 0 };
        (width % (CHUNK + 1)) as usize * self.slots(1) + self.bottoms.head(upper, 1)
    }

    /// Where the shadows of an upper row start for a step.
    pub fn upper_start(self, row: usize, step: u32) -> usize {
        if row > 0 {
            return (step % BLOCK) as usize * (self.slots(row + 1) + 1);
        }
        // Only these last from chunk to chunk. They grow with the step, until the bottom is as wide as it can be.
        let widest = self.bottoms.width();
        let past_widest = step.saturating_sub(widest) as usize * self.bottoms.slots(1, widest);
        self.bottoms.slots(0, step) + past_widest + step as usize
    }

    fn upper_size(self, row: usize) -> usize {
        match row {
            0 => self.upper_start(row, self.band.steps()),
            _ => BLOCK as usize * self.upper_start(row, 1),
        }
    }

    pub fn size(self) -> usize {
        let upper: usize = (0..self.bottoms.upper_rows()).map(|row| self.upper_size(row)).sum();
        self.slots_in_chunk() + upper
    }

    /// `vectors` has the layout's size.
    pub fn divide<const UPPER: usize>(self, mut vectors: &mut [CacheLine]) -> Shadows<'_, UPPER> {
        let mut take = |count| vectors.split_off_mut(..count).unwrap_or_default();
        Shadows {
            r: take(self.slots_in_chunk()),
            upper: std::array::from_fn(|row| take(self.upper_size(row))),
        }
    }
}
