//! Head bites by lists: each head keeps its P-positions until its last reader has them.
//!
//! A head bite that keeps `c` columns clips the tail to `c`. So for `c` = 0, 1, …: widen the
//! block to `c`, as far as its own width, and clear the bits listed for each head that such a bite
//! leaves.

use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};

use rayon::prelude::*;

use super::HeadBites;
use super::list::{List, PAGE_BITS};
use super::spill::{Spill, SpilledList};
use crate::sieve::block::{Blocks, Layout, Scratch, bits};
use crate::sieve::control::{Control, SweepError, lock};
use crate::sieve::heads::{HeadId, Heads};
use crate::sieve::kernel::{Cpu, Line};

/// Where the positions lie that one head bite leaves.
#[derive(Clone, Debug)]
pub struct Source {
    pub head: HeadId,
    /// The width to which the bite clips the tail.
    pub width: u32,
    /// A part of that head's block if the bite takes rows out of the head, else all of it.
    pub bits: Range<u32>,
}

/// Calls `visit` for every bite in the rows of `head`, narrowest first.
pub fn sources(heads: &Heads, layout: &Layout, head: &[u32], mut visit: impl FnMut(Source)) {
    let (tail_rows, width) = heads.cut.block(head);
    let mut left = head.to_vec();
    for kept in 0..head.first().copied().unwrap_or(0) {
        let width = width.min(kept);
        let len = layout.tier(tail_rows).ends[width as usize];
        left.copy_from_slice(head);
        for row in (0..head.len()).rev().filter(|&row| head[row] > kept) {
            left[row] = kept;
            let (head, fallen) = left.split_at(heads.cut.head_rows(&left));
            let start = layout.bit(fallen.len() + tail_rows, fallen.iter().copied());
            visit(Source { head: heads.id(head), width, bits: start..start + len });
        }
    }
}

/// How many lists strike together. It bounds what a thread holds of lists read back from disk.
const BATCH: usize = 32;

#[derive(Clone)]
enum Kept {
    InMemory(Arc<List>),
    OnDisk(Arc<SpilledList>),
}

#[derive(Default)]
struct Slot {
    /// The bites that are yet to fetch the list.
    readers: u32,
    list: Option<Kept>,
}

pub struct Lists<'a> {
    heads: &'a Heads,
    blocks: &'a Blocks,
    control: &'a Control,
    spill: Option<Spill>,
    slots: Vec<Mutex<Slot>>,
}

impl<'a> Lists<'a> {
    /// `reads` tells the heads that will be opened.
    pub fn new(
        heads: &'a Heads,
        blocks: &'a Blocks,
        control: &'a Control,
        spill: Option<Spill>,
        reads: impl Fn(&[u32]) -> bool + Sync,
    ) -> Self {
        let slots: Vec<Mutex<Slot>> = (0..heads.count()).map(|_| Mutex::default()).collect();
        (0..heads.count() as HeadId).into_par_iter().for_each_init(Vec::new, |head, id| {
            heads.get(id, head);
            if reads(head) {
                let count = |source: Source| lock(&slots[source.head as usize]).readers += 1;
                sources(heads, &blocks.layout, head, count);
            }
        });
        Self { heads, blocks, control, spill, slots }
    }

    fn slot(&self, head: HeadId) -> MutexGuard<'_, Slot> {
        lock(&self.slots[head as usize])
    }

    /// Counts off `readers`, and drops the list after the last.
    fn release(&self, slot: &mut Slot, readers: u32) {
        slot.readers -= readers;
        if slot.readers == 0
            && let (Some(Kept::InMemory(list)), Some(spill)) = (slot.list.take(), &self.spill)
        {
            spill.release(&list);
        }
    }

    fn fetch(&self, source: &Source) -> Result<Arc<List>, SweepError> {
        let kept = self.control.wait_for(|| {
            let mut slot = self.slot(source.head);
            slot.list.clone().inspect(|_| self.release(&mut slot, 1))
        })?;
        Ok(match kept {
            Kept::InMemory(list) => list,
            Kept::OnDisk(list) => Arc::new(list.read(&source.bits)?),
        })
    }
}

impl HeadBites for Lists<'_> {
    type Held = Vec<Source>;

    fn open<C: Cpu>(
        &self,
        cpu: C,
        head: &[u32],
        bites: &mut Vec<Source>,
        scratch: &mut Scratch,
    ) -> Result<bool, SweepError> {
        let (rows, width) = self.heads.cut.block(head);
        let tier = self.blocks.layout.tier(rows);
        let open = scratch.open.lines(tier.lines(width));
        bites.clear();
        sources(self.heads, &self.blocks.layout, head, |source| bites.push(source));
        open[0] = Line([1, 0, 0, 0, 0, 0, 0, 0]);
        let (mut bites, mut lists) = (&bites[..], Vec::new());
        for clip in 0..=width {
            let now;
            (now, bites) = bites.split_at(bites.partition_point(|source| source.width == clip));
            for batch in now.chunks(BATCH) {
                lists.clear();
                for source in batch {
                    lists.push(self.fetch(source)?);
                }
                cpu.enter(
                    #[inline(always)]
                    || {
                        // Page by page, so that all lists strike a page while it is in the first
                        // cache. A list that starts inside a page runs into one more.
                        for page in 0..=tier.ends[clip as usize].div_ceil(PAGE_BITS) {
                            for (list, source) in lists.iter().zip(batch) {
                                list.strike_page(cpu, &source.bits, page, open);
                            }
                        }
                    },
                );
            }
            if clip == 0 && !bits::get(open, 0) {
                bites.iter().for_each(|source| self.release(&mut self.slot(source.head), 1));
                return Ok(false);
            }
            if clip < width {
                cpu.enter(
                    #[inline(always)]
                    || self.blocks.widen(cpu, rows, clip, open),
                );
            }
        }
        Ok(true)
    }

    fn reopen(&self, head: &[u32], _: &mut Vec<Source>) -> Result<bool, SweepError> {
        Ok(self.slot(self.heads.id(head)).readers > 0)
    }

    fn close<C: Cpu>(
        &self,
        cpu: C,
        head: &[u32],
        _: &mut Vec<Source>,
        found: &[u32],
    ) -> io::Result<()> {
        let list = cpu.enter(|| List::new(found));
        let kept = match &self.spill {
            Some(spill) if !spill.admit(&list) => Kept::OnDisk(Arc::new(spill.write(list)?)),
            _ => Kept::InMemory(Arc::new(list)),
        };
        let mut slot = self.slot(self.heads.id(head));
        slot.list = Some(kept);
        self.release(&mut slot, 0);
        Ok(())
    }
}
