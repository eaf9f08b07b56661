//! Head bites by lists: each head keeps its P-positions until its last reader has them.
//!
//! A head bite that keeps `c` columns clips the tail to `c`. So for `c` = 0, 1, …: widen the
//! block to `c`, as far as its own width, and clear the bits listed for each head that such a bite
//! leaves.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::HeadBites;
use super::list::{List, PAGE_BITS};
use super::spill::{Room, Spill, SpilledList};
use crate::sieve::Shelf;
use crate::sieve::block::{Blocks, Scratch, bits};
use crate::sieve::control::{Control, SweepError};
use crate::sieve::heads::{HeadId, Heads};
use crate::sieve::kernel::{Cpu, Line};

/// How many lists strike together. It bounds what a thread holds of lists read back from disk.
const BATCH: usize = 32;

/// The part of a list that one head bite strikes with.
pub struct Source {
    head: HeadId,
    width: u32,
    bits: Range<u32>,
}

/// A list in memory, and the room that it holds there if there is a limit.
type Held<'a> = Arc<(List, Option<Room<'a>>)>;

#[derive(Clone)]
enum Kept<'a> {
    InMemory(Held<'a>),
    OnDisk(Arc<SpilledList>),
}

pub struct Lists<'a> {
    heads: &'a Heads,
    blocks: &'a Blocks,
    control: &'a Control,
    spill: Option<&'a Spill>,
    shelf: Shelf<Kept<'a>>,
}

impl<'a> Lists<'a> {
    /// `reads` tells the heads that will be opened.
    pub fn new(
        heads: &'a Heads,
        blocks: &'a Blocks,
        control: &'a Control,
        spill: Option<&'a Spill>,
        reads: impl Fn(&[u32]) -> bool + Sync,
    ) -> Self {
        Self { heads, blocks, control, spill, shelf: Shelf::new(heads, reads) }
    }

    fn fetch(&self, source: &Source) -> Result<Held<'a>, SweepError> {
        Ok(match self.shelf.fetch(source.head, self.control)? {
            Kept::InMemory(list) => list,
            Kept::OnDisk(list) => Arc::new((list.read(&source.bits)?, None)),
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
        self.heads.for_each_bite(head, |bite| {
            let start =
                self.blocks.layout.bit(bite.fallen.len() + rows, bite.fallen.iter().copied());
            let bits = start..start + tier.ends[bite.width as usize];
            bites.push(Source { head: bite.leaves, width: bite.width, bits });
        });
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
                                list.0.strike_page(cpu, &source.bits, page, open);
                            }
                        }
                    },
                );
            }
            if clip == 0 && !bits::get(open, 0) {
                bites.iter().for_each(|source| self.shelf.skip(source.head));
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
        Ok(self.shelf.is_wanted(self.heads.id(head)))
    }

    fn close<C: Cpu>(
        &self,
        cpu: C,
        head: &[u32],
        _: &mut Vec<Source>,
        found: &[u32],
    ) -> io::Result<()> {
        let list = cpu.enter(|| List::new(found));
        let kept = match self.spill.map(|spill| (spill, spill.room_for(&list))) {
            Some((spill, None)) => Kept::OnDisk(Arc::new(spill.write(list)?)),
            limited => Kept::InMemory(Arc::new((list, limited.and_then(|(_, room)| room)))),
        };
        self.shelf.put(self.heads.id(head), kept);
        Ok(())
    }
}
