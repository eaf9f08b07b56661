//! The families of one bottom that a block meets: those of its own steps' r, and of one group before them.

use std::ops::Range;

use super::band::{BLOCK, LANES};
use super::edge::GROUP;
use crate::kernel::Lanes;

/// A bit for each r of a window.
pub type Families = u32;

/// The most groups in a window.
pub const GROUPS: usize = (BLOCK / GROUP) as usize + 1;

/// A block starts where a group does.
#[derive(Clone, Copy)]
pub struct Window {
    /// It is negative for a band's first block.
    least_r: i32,
    last_step: u32,
}

/// How the lanes stand in a window, at one step.
#[derive(Clone, Copy)]
pub struct Shift(u32);

impl Window {
    pub fn of(block: &Range<u32>) -> Self {
        Self { least_r: block.start as i32 - GROUP as i32, last_step: block.end - 1 }
    }

    /// It is empty if the window lacks that r.
    #[inline(always)]
    pub fn only(self, r: u32) -> Families {
        Families::unbounded_shl(1, (r as i32 - self.least_r) as u32)
    }

    #[inline(always)]
    pub fn at(self, step: u32) -> Shift {
        Shift((step as i32 - self.least_r) as u32 - (LANES - 1))
    }

    /// Each with the place of its byte in [`Families`]. No other band works on these in the meantime.
    #[inline(always)]
    pub fn groups(self) -> impl Iterator<Item = (u32, u32)> {
        let place = move |group: u32| ((group * GROUP) as i32 - self.least_r) as u32;
        let groups = self.least_r.max(0) as u32 / GROUP..self.last_step / GROUP + 1;
        groups.map(move |group| (group, place(group)))
    }
}

impl Shift {
    #[inline(always)]
    pub fn families(self, lanes: Lanes) -> Families {
        Families::from(lanes) << self.0
    }

    #[inline(always)]
    pub fn lanes(self, families: Families) -> Lanes {
        (families >> self.0) as Lanes
    }
}
