//! Eight consecutive q, and which line each lane has at each step.
//!
//! ```text
//!              lane 0    lane 1     lane 2  …
//! step τ       q, r      q+1, r−1   q+2, r−2
//! step τ + 1   q, r+1    q+1, r     q+2, r−1
//! ```

use std::ops::Range;

use super::{SLAB, Task};
use crate::kernel::{CacheLine, Cpu, Lanes};

pub const LANES: u32 = 8;
/// The steps in a block.
pub const BLOCK: u32 = 16;

/// The first so many lanes.
#[inline(always)]
pub fn first_lanes(count: u32) -> Lanes {
    !Lanes::MAX.unbounded_shr(count)
}

#[derive(Clone, Copy, Debug)]
pub struct Band {
    pub number: usize,
    /// It is negative if the first band has lanes to spare.
    pub first_q: i32,
    pub last_r: u32,
}

/// What is the same for all runs at one step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step {
    /// The lanes that have a line, if its bottom is narrow enough.
    pub lanes: Lanes,
    /// The lane that has r = q, if any, and that r. A family begins there.
    pub diagonal: Option<(u32, u32)>,
}

impl Task {
    fn least_q(&self) -> i32 {
        let end = self.last_p.unwrap_or(self.limits[0]) + 1;
        end as i32 - end.next_multiple_of(LANES) as i32
    }

    pub fn bands(&self) -> usize {
        self.band_of(self.limits[0]) + 1
    }

    pub fn band_of(&self, q: u32) -> usize {
        (q as i32 - self.least_q()) as usize / LANES as usize
    }

    pub fn band(&self, number: usize) -> Band {
        let first_q = self.least_q() + (LANES as usize * number) as i32;
        let last_r = ((first_q + LANES as i32 - 1) as u32).min(self.limits[1]);
        Band { number, first_q, last_r }
    }

    /// The slab of all of a band's q.
    pub fn first_slab(&self, band: Band) -> usize {
        (band.first_q - self.least_p()) as usize / SLAB as usize
    }

    /// Through all bands.
    pub fn blocks(&self) -> usize {
        self.band(self.bands() - 1).blocks().end
    }

    pub fn step(&self, band: Band, step: u32) -> Step {
        // Lane j has q = first_q + j and r = step − j, so r ≤ q from half of this on.
        let past_q = step as i32 - band.first_q;
        // The empty board has no Grundy value.
        let least_q = i32::from(self.last_p.is_none());
        let with_r_in_limit = step as i32 - self.limits[1] as i32;
        let first = ((past_q + 1) / 2).max(with_r_in_limit).max(0);
        let end = (self.limits[0] as i32 + 1 - band.first_q).clamp(0, step as i32 + 1);
        let lanes = first_lanes(end as u32) & !first_lanes(first as u32);
        let is_diagonal = past_q == 2 * first && first < end.min(LANES as i32);
        Step {
            lanes: lanes & !first_lanes((least_q - band.first_q).max(0) as u32),
            diagonal: is_diagonal.then(|| (first as u32, step - first as u32)),
        }
    }

    /// In the band's first slab, for each lane: the p that are too short, and the one that would end a family.
    pub fn short_and_equal(&self, cpu: impl Cpu, band: Band) -> [CacheLine; 2] {
        let [mut too_short, mut equal] = [CacheLine::default(); 2];
        let least_p = self.least_p() + (SLAB as usize * self.first_slab(band)) as i32;
        for (lane, q) in (0..LANES).zip(band.first_q..) {
            too_short.0[cpu.word_of(lane)] = !u64::MAX.unbounded_shl((q.max(1) - least_p) as u32);
            // No P-position has two bits.
            equal.0[cpu.word_of(lane)] = if q > 0 { 1 << (q - least_p) } else { u64::MAX };
        }
        [too_short, equal]
    }
}

impl Band {
    pub fn steps(self) -> u32 {
        self.last_r + LANES
    }

    /// A band is eight steps behind the one before it. In each block it then needs only what that one has
    /// found by the end of the same block.
    fn lag(self) -> u32 {
        LANES * self.number as u32
    }

    pub fn block_of(self, step: u32) -> usize {
        ((step + self.lag()) / BLOCK) as usize
    }

    /// The least r whose families have had no line before this step.
    pub fn next_to_begin(self, step: u32) -> u32 {
        let on_diagonal = (step as i32 + self.first_q + 1) / 2;
        on_diagonal.max(self.first_q).max(0) as u32
    }

    /// Those in which it has a step.
    pub fn blocks(self) -> Range<usize> {
        self.block_of(0)..self.block_of(self.steps() - 1) + 1
    }

    pub fn steps_in(self, block: usize) -> Range<u32> {
        let end = (BLOCK * (block as u32 + 1)).saturating_sub(self.lag());
        end.saturating_sub(BLOCK)..end.min(self.steps())
    }
}
