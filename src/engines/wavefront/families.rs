//! Taking the families of a stretch from the edge into the lanes, and back.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::band::LANES;
use super::edge::GROUP;
use super::run::{Run, Slab, widened};
use super::window::Families;
use crate::kernel::{Cpu, only_lane};

impl<C: Cpu, const UPPER: usize> Slab<'_, C, UPPER> {
    #[inline(always)]
    fn load_lane(&mut self, run: &Run<UPPER>, lane: u32, r: u32, stretch: &Range<usize>) {
        let word = self.cpu.word_of(lane);
        let row = self.edge.shadows.row(r, run.head + stretch.start);
        for (shadows, saved) in self.desk.q_shadows[..stretch.len()].iter_mut().zip(row) {
            shadows.0[word] = saved.load(Relaxed);
        }
    }

    #[inline(always)]
    fn save_lane(&self, run: &Run<UPPER>, lane: u32, r: u32, stretch: &Range<usize>) {
        let word = self.cpu.word_of(lane);
        let row = self.edge.shadows.row(r, run.head + stretch.start);
        for (shadows, saved) in self.desk.q_shadows[..stretch.len()].iter().zip(row) {
            saved.store(shadows.0[word], Relaxed);
        }
    }

    /// Those that are part of the way through the lanes when the block begins.
    #[inline(never)]
    pub fn load_families(&mut self, run: &Run<UPPER>, stretch: &Range<usize>) {
        // The processor cannot foresee so many short rows.
        for r in run.steps.start.saturating_sub(LANES - 1)..run.steps.end {
            let row = self.edge.shadows.row(r, run.head + stretch.start);
            row.iter()
                .take(stretch.len())
                .step_by(8)
                .for_each(|shadow| self.cpu.prefetch_far(shadow));
        }
        for (lane, r) in (0..LANES - 1).zip((run.width..run.steps.start).rev()) {
            self.load_lane(run, lane, r, stretch);
        }
    }

    /// Those that are part of the way when it ends, and all that have ended.
    #[inline(never)]
    pub fn save_families(&self, run: &Run<UPPER>, stretch: &Range<usize>) {
        let with_line = self.step(run.steps.end - 1).lanes;
        for (lane, r) in (0..LANES - 1).zip((run.width..run.steps.end).rev()) {
            if with_line & only_lane(lane) != 0 {
                self.save_lane(run, lane, r, stretch);
            }
        }
        let Some(first) = &self.first else { return };
        for (group, place) in self.window.groups() {
            let row = first.ends.row(group, run.head + stretch.start);
            for (ended, saved) in self.desk.ended[stretch.clone()].iter().zip(row) {
                saved.store(saved.load(Relaxed) | (ended >> place) as u8, Relaxed);
            }
        }
    }

    /// Adds the ends that the edge has for these slots to the desk's.
    #[inline(always)]
    pub fn load_ends(&mut self, run: &Run<UPPER>, slots: &Range<usize>) {
        let Some(first) = &self.first else { return };
        for (group, place) in self.window.groups() {
            let row = first.ends.row(group, run.head + slots.start);
            for (ended, saved) in self.desk.ended[slots.clone()].iter_mut().zip(row) {
                *ended |= Families::from(saved.load(Relaxed)) << place;
            }
        }
    }

    /// The families of a lane with r = q come from the edge, and not from the lane before it.
    #[inline(never)]
    pub fn begin_families(&mut self, run: &Run<UPPER>, lane: u32, r: u32, stretch: &Range<usize>) {
        self.load_lane(run, lane - 1, r, stretch);
        self.load_ends(run, stretch);
    }

    /// A lane with r = q puts in the edge what the families of r + 1 begin with. That is so for all of a `part`,
    /// of which only the `stretch` has been solved.
    #[inline(never)]
    pub fn hand_on_families(
        &self,
        run: &Run<UPPER>,
        (lane, r): (u32, u32),
        part: &Range<usize>,
        stretch: &Range<usize>,
    ) {
        self.save_lane(run, lane, r, stretch);
        let length = self.length(&run.upper, r);
        let part = part.start..part.end.min(length);
        let source = &self.edge.shadows.row(r, run.head)[..length];
        let own = self.window.only(r);
        let hand_on = |upper: &[u32], wider: usize| {
            let head = self.bottoms.head(upper, 0);
            let shadows = self.edge.shadows.row(r + 1, head);
            for at in widened(&part, length, wider) {
                shadows[at].store(source[at.min(length - 1)].load(Relaxed), Relaxed);
            }
            let Some(first) = &self.first else { return };
            let ends = first.ends.row((r + 1) / GROUP, head);
            for at in widened(&part, length, wider) {
                let has_ended = u8::from(self.desk.ended[at.min(length - 1)] & own != 0);
                ends[at].store(ends[at].load(Relaxed) | has_ended << ((r + 1) % GROUP), Relaxed);
            }
        };
        hand_on(&run.upper, self.bottoms.run_length(run.upper.last().copied().unwrap_or(r + 1)));
        self.bottoms.for_each_wider(run.upper, 0, r, hand_on);
    }
}
