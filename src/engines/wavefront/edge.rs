//! What one band leaves to the next: something for each family, by r and by the slot of its bottom.
//!
//! Bands on other threads work in the same rows at once, but never in the same slots. The relay orders them.

use std::sync::atomic::{AtomicU8, AtomicU64};

use super::band::LANES;
use super::bottoms::Bottoms;
use crate::Error;
use crate::runtime::{Atomic, SharedBuffer};

/// A *group* is the families with one bottom and so many consecutive r. A byte has a bit for each.
pub const GROUP: u32 = 8;

/// Where each row of a table starts, and where the last ends.
pub struct Starts {
    by_r: Vec<usize>,
    by_group: Vec<usize>,
}

/// It is all zeros at first, and a row takes memory only once it is used.
pub struct Table<'a, T> {
    starts: &'a [usize],
    slots: SharedBuffer<T>,
}

/// That of one slab.
pub struct Edge<'a> {
    /// By r: the shadows of q.
    pub shadows: Table<'a, AtomicU64>,
    /// By group: some of its families, and some p that all of those have in their shadows. Shadows only grow, so
    /// this stays true.
    pub members: Table<'a, AtomicU8>,
    pub common: Table<'a, AtomicU64>,
}

/// A lane hands on as many slots as the first lane has.
pub fn slots_in_row(bottoms: &Bottoms, r: u32) -> usize {
    bottoms.slots(0, r) + LANES as usize
}

impl Starts {
    /// For the rows up to `last_r`.
    pub fn new(bottoms: &Bottoms, last_r: u32) -> Self {
        let starts = |each: u32| {
            let mut starts = vec![0];
            for least_r in (0..=last_r).step_by(each as usize) {
                let slots = slots_in_row(bottoms, last_r.min(least_r + each - 1));
                starts.push(starts[starts.len() - 1] + slots);
            }
            starts
        };
        Self { by_r: starts(1), by_group: starts(GROUP) }
    }

    pub fn table_by_group<T: Atomic>(&self, last_r: u32) -> Result<Table<'_, T>, Error> {
        Table::new(&self.by_group, last_r / GROUP)
    }

    pub fn edge(&self, last_r: u32) -> Result<Edge<'_>, Error> {
        Ok(Edge {
            shadows: Table::new(&self.by_r, last_r)?,
            members: self.table_by_group(last_r)?,
            common: self.table_by_group(last_r)?,
        })
    }
}

impl<'a, T: Atomic> Table<'a, T> {
    fn new(starts: &'a [usize], last_row: u32) -> Result<Self, Error> {
        let starts = &starts[..last_row as usize + 2];
        Ok(Self { starts, slots: SharedBuffer::new(starts[starts.len() - 1])? })
    }

    /// A row from this slot on. It is empty if the table has no such row or slot.
    #[inline(always)]
    pub fn row(&self, row: u32, slot: usize) -> &[T] {
        match self.starts.get(row as usize..) {
            Some(&[start, end, ..]) => &self.slots[end.min(start + slot)..end],
            _ => &[],
        }
    }
}
