//! Head bites by lists: each head keeps its P-positions until its last reader has them.
//!
//! A head bite that keeps `c` columns clips the tail to `c`. So for `c` = 0, 1, …: widen the
//! block to `c`, as far as its own width, and clear the bits listed for each head that such a bite
//! leaves.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::HeadBites;
use super::list::{List, PAGE_BITS};
use crate::sieve::block::{Blocks, Layout, Scratch, bits};
use crate::sieve::control::{Control, Stopped, lock};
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

#[derive(Default)]
struct Slot {
    /// The bites that are yet to fetch the list.
    readers: u32,
    list: Option<Arc<List>>,
}

impl Slot {
    fn release(&mut self) {
        self.readers -= 1;
        if self.readers == 0 {
            self.list = None;
        }
    }
}

pub struct Lists<'a> {
    heads: &'a Heads,
    blocks: &'a Blocks,
    control: &'a Control,
    slots: Vec<Mutex<Slot>>,
}

impl<'a> Lists<'a> {
    pub fn new(heads: &'a Heads, blocks: &'a Blocks, control: &'a Control) -> Self {
        let slots: Vec<Mutex<Slot>> = (0..heads.count()).map(|_| Mutex::default()).collect();
        (0..heads.count() as HeadId).into_par_iter().for_each_init(Vec::new, |head, id| {
            if control.check().is_ok() {
                heads.get(id, head);
                let count = |source: Source| lock(&slots[source.head as usize]).readers += 1;
                sources(heads, &blocks.layout, head, count);
            }
        });
        Self { heads, blocks, control, slots }
    }

    fn fetch(&self, source: &Source) -> Result<Arc<List>, Stopped> {
        self.control.wait_for(|| {
            let mut slot = lock(&self.slots[source.head as usize]);
            let list = slot.list.clone()?;
            slot.release();
            Some(list)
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
    ) -> Result<bool, Stopped> {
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
            lists.clear();
            for source in now {
                lists.push(self.fetch(source)?);
            }
            cpu.enter(
                #[inline(always)]
                || {
                    // Page by page, so that all lists strike a page while it is in the first cache.
                    // A list that starts inside a page runs into one more.
                    for page in 0..=tier.ends[clip as usize].div_ceil(PAGE_BITS) {
                        for (list, source) in lists.iter().zip(now) {
                            list.strike_page(cpu, &source.bits, page, open);
                        }
                    }
                    if clip < width {
                        self.blocks.widen(cpu, rows, clip, open);
                    }
                },
            );
            if clip == 0 && !bits::get(open, 0) {
                bites.iter().for_each(|source| lock(&self.slots[source.head as usize]).release());
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn close<C: Cpu>(&self, cpu: C, head: &[u32], _: &mut Vec<Source>, found: &[u32]) {
        let list = Arc::new(cpu.enter(|| List::new(found)));
        let mut slot = lock(&self.slots[self.heads.id(head) as usize]);
        slot.list = (slot.readers > 0).then_some(list);
    }
}
