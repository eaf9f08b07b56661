//! Telling where a slab has no P-position, without solving it.
//!
//! On a wide board, the P-positions lie near a few surfaces. Elsewhere the shadows rule out all p of a slab, and
//! so they do not change. A slot is *quiet* in a block if they do that for each of its open lines from the start.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use super::band::LANES;
use super::edge::GROUP;
use super::run::{Run, Slab};
use super::stretch::STRETCH;
use super::window::GROUPS;
use crate::kernel::{Cpu, Lanes};

/// Slots are passed over so many at a time. A new stretch costs about half as much as solving those.
const SPAN: usize = 8;

/// A group's [`Edge::members`](super::edge::Edge::members) and what they have in common, by slot of a run.
#[derive(Clone, Copy, Default)]
pub struct Summaries<'a> {
    group: u32,
    place: u32,
    members: &'a [AtomicU8],
    common: &'a [AtomicU64],
}

impl<'a, C: Cpu, const UPPER: usize> Slab<'a, C, UPPER> {
    /// Makes ready to find the stretches of a run.
    #[inline(always)]
    pub fn survey(&mut self, run: &Run<UPPER>, open: &[Lanes]) -> [Summaries<'a>; GROUPS] {
        let with_open_line = &mut self.desk.with_open_line;
        with_open_line.clear();
        with_open_line.resize(run.length, 0);
        for (step, open) in run.steps.clone().zip(open.chunks_exact(run.length)) {
            let shift = self.window.at(step);
            for (families, &lanes) in with_open_line.iter_mut().zip(open) {
                *families |= shift.families(lanes);
            }
        }
        // The byte from this place on is empty.
        let mut all = [Summaries { place: GROUPS as u32 * GROUP, ..Summaries::default() }; GROUPS];
        for (summaries, (group, place)) in all.iter_mut().zip(self.window.groups()) {
            let members = self.edge.members.row(group, run.head);
            let common = self.edge.common.row(group, run.head);
            *summaries = Summaries { group, place, members, common };
        }
        all
    }

    /// The first slots from `start` on that have to be solved. If none do, it is empty and at the run's end.
    #[inline(always)]
    pub fn next_stretch(
        &self,
        run: &Run<UPPER>,
        summaries: &[Summaries; GROUPS],
        mut start: usize,
    ) -> Range<usize> {
        while start < run.length && self.is_quiet(run, summaries, start) {
            start += 1;
        }
        let last_end = run.length.min(start + STRETCH);
        let mut end = start;
        while end < last_end {
            let span = end..last_end.min(end + SPAN);
            let mut loud = span.end;
            while loud > span.start && self.is_quiet(run, summaries, loud - 1) {
                loud -= 1;
            }
            if loud == span.start {
                break;
            }
            end = loud;
        }
        start..end
    }

    #[inline(always)]
    fn is_quiet(&self, run: &Run<UPPER>, summaries: &[Summaries; GROUPS], at: usize) -> bool {
        let with_open_line = self.desk.with_open_line[at];
        if with_open_line == 0 {
            return true;
        }
        // The edge has nothing yet for the slots that a run gains in this block.
        if UPPER == 0 && at > run.newest as usize {
            return false;
        }
        let ruled_out = self.ruled_out(run, at);
        for summaries in summaries {
            let wanted = (with_open_line >> summaries.place) as u8;
            if wanted == 0 {
                continue;
            }
            let is_covered = wanted & !summaries.members[at].load(Relaxed) == 0
                && summaries.common[at].load(Relaxed) | ruled_out == u64::MAX;
            if !is_covered && wanted & !self.summarise(run, summaries, at, ruled_out) != 0 {
                return false;
            }
        }
        true
    }

    /// Some p that no line of a slot can have in this block, whatever its shadow of q is.
    #[inline(always)]
    fn ruled_out(&self, run: &Run<UPPER>, at: usize) -> u64 {
        let cpu = self.cpu;
        // A run that grows gets these shadows only during the block.
        if UPPER == 0 && at + LANES as usize > self.block.start as usize {
            return 0;
        }
        let shadows =
            cpu.or(cpu.load(&self.shadows.r[run.own_head + at]), cpu.load(&self.too_short));
        cpu.store(shadows).0.iter().fold(u64::MAX, |in_all, lane| in_all & lane)
    }

    /// Makes the members of a group those whose shadows have all p but the `ruled_out`, and returns them.
    #[inline(never)]
    fn summarise(&self, run: &Run<UPPER>, summaries: &Summaries, at: usize, ruled_out: u64) -> u8 {
        let mut members = 0;
        let mut common = u64::MAX;
        for member in 0..GROUP {
            let r = run.newest.min(summaries.group * GROUP + member);
            let row = self.edge.shadows.row(r, run.head + at);
            self.cpu.prefetch(row.as_ptr().wrapping_add(2 * SPAN));
            let shadow = row.first().map_or(0, |shadow| shadow.load(Relaxed));
            let is_full = shadow | ruled_out == u64::MAX;
            members |= u8::from(is_full) << member;
            common &= if is_full { shadow } else { u64::MAX };
        }
        summaries.members[at].store(members, Relaxed);
        summaries.common[at].store(common, Relaxed);
        members
    }
}
