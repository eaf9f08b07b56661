//! Marking by lists: each head keeps its P-positions until its last reader has them.
//!
//! A bite in a head is of one of four kinds, by what it leaves of the tail:
//!
//! 1. Nothing. Then it leaves one position, whatever the tail. If that is P, the whole block is N.
//!    This is so of two blocks in three, if heads have columns.
//! 2. Its first `c` columns. For `c` = 1, 2, …: widen the block to `c`, and clear the bits that are
//!    listed for each head that such a bite leaves.
//! 3. All of it. That is the last step of kind 2.
//! 4. Its first `r` rows. That is kind 2 with rows for columns, and heightening for widening. It is
//!    done apart, and its last step strikes the block.

use std::ops::Range;

use smallvec::SmallVec;

use super::HeadBites;
use super::list::{HoldsList, List};
use crate::Error;
use crate::engines::sieve::block::{Blocks, Layout, Scratch};
use crate::engines::{Head, HeadBite, HeadId, Heads};
use crate::kernel::{CacheLine, Cpu};

/// How many lists strike together. It bounds what a thread holds of lists read back from disk.
const BATCH: usize = 32;
/// All of them strike so many bits of the block in turn, while those are in the first cache.
const STRETCH: u32 = 1 << 17;
const DECISIONS: usize = 1 << 12;

/// The part of a list that one head bite strikes with.
pub struct Strike {
    pub head: HeadId,
    pub bits: Range<u32>,
    /// The shape to which the bite cuts the tail.
    rows: usize,
    width: u32,
}

impl Strike {
    #[inline]
    pub(in crate::engines::sieve) fn new(layout: &Layout, bite: HeadBite) -> Self {
        let HeadBite { leaves, fallen, rows, width } = bite;
        let start = layout.bit(fallen.len() + rows, fallen.iter().copied());
        let bits = start..start + layout.tier(rows).ends[width as usize];
        Self { head: leaves, bits, rows, width }
    }
}

/// Where lists wait between the head that makes them and the heads that read them.
pub trait ListKeeper: Sync {
    /// A list that has at least the strike's bits, or `None` if its block has no P-position.
    fn fetch(&self, strike: &Strike) -> Result<Option<impl HoldsList>, Error>;
    /// Whether a head that is yet to be solved may read this one.
    fn is_wanted(&self, head: Head) -> bool;
    /// Every head comes here once.
    fn put(&self, head: Head, list: Option<List>) -> Result<(), Error>;
    /// Whether a bite of kind 1 wins from this head's block, if that has been found out already.
    fn is_all_n(&self, _: Head) -> Option<bool> {
        None
    }
}

pub struct Lists<'a, K> {
    pub heads: &'a Heads,
    pub blocks: &'a Blocks,
    pub keeper: &'a K,
}

#[derive(Default)]
pub struct Workspace {
    strikes: Vec<Strike>,
    codes: Vec<u8>,
    /// Recent look-ups, each a head, a bit, and whether that is P. Neighbouring heads share most of
    /// theirs, and so would all threads.
    decisions: Vec<Option<(HeadId, u32, bool)>>,
}

impl<K: ListKeeper> Lists<'_, K> {
    /// Whether a bite of kind 1 wins.
    pub fn is_all_n(
        &self,
        head: Head,
        Workspace { decisions, .. }: &mut Workspace,
    ) -> Result<bool, Error> {
        decisions.resize(DECISIONS, None);
        let mut is_p = |strike: Strike| {
            let id = strike.head;
            let bit = strike.bits.start;
            let hash =
                (id ^ bit.rotate_left(11)).wrapping_mul(0x9e37_79b9) >> (32 - DECISIONS.ilog2());
            let known = &mut decisions[hash as usize];
            match *known {
                Some((head, at, is_p)) if (head, at) == (id, bit) => Ok(is_p),
                _ => {
                    let is_p = self.keeper.fetch(&strike)?.is_some_and(|x| x.view().contains(bit));
                    Ok(known.insert((id, bit, is_p)).2)
                }
            }
        };
        let mut wins = Ok(false);
        self.heads.all_deciding_bites(head, |bite| {
            wins = is_p(Strike::new(&self.blocks.layout, bite));
            matches!(wins, Ok(false))
        });
        wins
    }

    /// Clears in `open` the bits that are listed for `strikes`, which all have one shape.
    fn strike<C: Cpu>(
        &self,
        cpu: C,
        strikes: &[Strike],
        open: &mut [CacheLine],
    ) -> Result<(), Error> {
        let mut lists = SmallVec::<[_; BATCH]>::new();
        for (at, strike) in strikes.iter().enumerate() {
            lists.extend(self.keeper.fetch(strike)?.map(|list| (list, &strike.bits)));
            if lists.len() == BATCH || at + 1 == strikes.len() {
                let mut excerpts: SmallVec<[_; BATCH]> = SmallVec::new();
                for (list, bits) in &lists {
                    let excerpt = list.view().excerpt(bits);
                    excerpt.codes.chunks(64).take(8).for_each(|line| cpu.prefetch(line.as_ptr()));
                    excerpts.push((excerpt, *bits));
                }
                cpu.enter(
                    #[inline(always)]
                    || {
                        for stretch in 1..=(strike.bits.len() as u32).div_ceil(STRETCH) + 1 {
                            for (excerpt, bits) in &mut excerpts {
                                excerpt.strike(cpu, bits, stretch * STRETCH, open);
                            }
                        }
                    },
                );
                drop(excerpts);
                lists.clear();
            }
        }
        Ok(())
    }

    /// Applies the bites of kind 4, which come with the fewest rows first.
    fn strike_by_rows<C: Cpu>(
        &self,
        cpu: C,
        (rows, width): (usize, u32),
        mut strikes: &[Strike],
        scratch: &mut Scratch,
    ) -> Result<(), Error> {
        let lines = |rows| self.blocks.layout.tier(rows).lines(width);
        let room = scratch.shadows.lines((1..rows).map(|rows| lines(rows) + 1).sum());
        let (mut lower, mut rest) = room.split_at_mut(lines(1) + 1);
        lower.fill(CacheLine([u64::MAX; 8]));
        for kept in 1..rows {
            self.strike(cpu, take_while(&mut strikes, |strike| strike.rows == kept), lower)?;
            if kept + 1 < rows {
                let (higher, more) = rest.split_at_mut(lines(kept + 1) + 1);
                self.blocks.heightening.apply::<C, false>(
                    cpu,
                    kept + 1,
                    lower,
                    &mut higher[..lines(kept + 1)],
                );
                lower = higher;
                rest = more;
            }
        }
        self.blocks.heightening.apply::<C, true>(cpu, rows, lower, scratch.open.lines(lines(rows)));
        Ok(())
    }
}

/// Splits off the first strikes for which `is_next` holds.
fn take_while<'a>(strikes: &mut &'a [Strike], is_next: impl Fn(&Strike) -> bool) -> &'a [Strike] {
    let (taken, rest) = strikes.split_at(strikes.iter().take_while(|&x| is_next(x)).count());
    *strikes = rest;
    taken
}

impl<K: ListKeeper> HeadBites for Lists<'_, K> {
    type Held = Workspace;

    fn open<C: Cpu>(
        &self,
        cpu: C,
        head: Head,
        workspace: &mut Workspace,
        scratch: &mut Scratch,
    ) -> Result<bool, Error> {
        if self.keeper.is_all_n(head).map_or_else(|| self.is_all_n(head, workspace), Ok)? {
            return Ok(false);
        }
        let (rows, width) = self.heads.cut.block(head);
        let layout = &self.blocks.layout;
        let strikes = &mut workspace.strikes;
        strikes.clear();
        self.heads.for_each_marking_bite(head, |bite| strikes.push(Strike::new(layout, bite)));
        // Those of kind 4 lie between the others of the rows and the others of the columns.
        let first = strikes.iter().position(|strike| strike.rows < rows).unwrap_or(strikes.len());
        let of_kind_4 = strikes[first..].iter().take_while(|strike| strike.rows < rows).count();
        strikes[first..].rotate_left(of_kind_4);
        let (mut by_width, by_rows) = strikes.split_at(strikes.len() - of_kind_4);

        let open = scratch.open.lines(layout.tier(rows).lines(width));
        open[0] = CacheLine([1, 0, 0, 0, 0, 0, 0, 0]);
        for clip in 0..=width {
            self.strike(cpu, take_while(&mut by_width, |strike| strike.width == clip), open)?;
            if clip < width {
                cpu.enter(
                    #[inline(always)]
                    || self.blocks.widen(cpu, rows, clip, open),
                );
            }
        }
        if !by_rows.is_empty() {
            self.strike_by_rows(cpu, (rows, width), by_rows, scratch)?;
        }
        Ok(true)
    }

    fn reopen(&self, head: Head, _: &mut Workspace) -> Result<bool, Error> {
        Ok(self.keeper.is_wanted(head))
    }

    fn close<C: Cpu>(
        &self,
        _: C,
        head: Head,
        workspace: &mut Workspace,
        found: &[u32],
    ) -> Result<(), Error> {
        self.keeper.put(head, (!found.is_empty()).then(|| List::new(found, &mut workspace.codes)))
    }
}
