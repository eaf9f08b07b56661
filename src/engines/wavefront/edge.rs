//! What one band leaves to the next: something for each family, by r and by the slot of its bottom.
//!
//! Bands on other threads work in the same rows at once, but never in the same slots. The relay orders them.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::band::LANES;
use super::bottoms::Bottoms;
use crate::Error;
use crate::runtime::{Atomic, SharedBuffer};

/// It is all zeros at first, and a row takes memory only once it is used.
pub struct Edge<'a, T> {
    /// Where each row starts, and where the last ends.
    starts: &'a [usize],
    slots: SharedBuffer<T>,
}

/// A lane hands on as many slots as the first lane has.
pub fn slots_in_row(bottoms: &Bottoms, r: u32) -> usize {
    bottoms.slots(0, r) + LANES as usize
}

/// For the rows up to `last_r`.
pub fn row_starts(bottoms: &Bottoms, last_r: u32) -> Vec<usize> {
    let mut starts = vec![0];
    for r in 0..=last_r {
        starts.push(starts[r as usize] + slots_in_row(bottoms, r));
    }
    starts
}

impl<'a, T: Atomic> Edge<'a, T> {
    /// It has the rows up to `last_r`, or as many as there are `starts` for.
    pub fn new(starts: &'a [usize], last_r: u32) -> Result<Self, Error> {
        let starts = &starts[..starts.len().min(last_r as usize + 2)];
        Ok(Self { starts, slots: SharedBuffer::new(starts[starts.len() - 1])? })
    }

    /// `None` for an r that no family has yet.
    #[inline(always)]
    pub fn get(&self, r: u32) -> Option<&[T]> {
        (r as usize + 1 < self.starts.len()).then(|| self.row(r))
    }

    #[inline(always)]
    pub fn row(&self, r: u32) -> &[T] {
        &self.slots[self.starts[r as usize]..self.starts[r as usize + 1]]
    }
}

/// A run's *reach* tells from where on its shadows may have anything. It is higher the sooner that is, and 0
/// if they have nothing.
#[inline(always)]
pub fn reach_from(start: usize) -> u64 {
    !(start as u64)
}

/// It is past any run's end for a reach of 0.
#[inline(always)]
pub fn start_of(reach: u64) -> usize {
    !reach as usize
}

/// Brings the reach in the `head` of a run up to date, after a part of that run has been written.
#[inline(always)]
pub fn note_reach(row: &[AtomicU64], head: usize, written: Range<usize>) {
    let known = start_of(row[head].load(Relaxed));
    let mut sooner = written.start..written.end.min(known);
    if let Some(start) = sooner.find(|&at| row[head + 1 + at].load(Relaxed) != 0) {
        row[head].store(reach_from(start), Relaxed);
    }
}
