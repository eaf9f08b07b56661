//! Taking one run through a block of steps, in one slab.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use bytemuck::Zeroable;

use super::Task;
use super::band::{BLOCK, Band, LANES, Lanes, Step, first_lanes, word_of};
use super::bottoms::Bottoms;
use super::edge::{Edge, note_reach, reach_from, start_of};
use super::stretch::{Ends, STRETCH, Stretch};
use super::watch::{Lookout, Place};
use crate::runtime::kernel::{CacheLine, Cpu};

/// What enters a lane where the edge has no row.
static NO_SHADOWS: [AtomicU64; STRETCH] = [const { AtomicU64::new(0) }; _];
static NONE_ENDED: [AtomicU8; STRETCH] = [const { AtomicU8::new(0) }; _];

/// Working space.
pub struct Desk {
    found: [CacheLine; STRETCH],
    /// For what leaves a lane that has no line.
    spare_shadows: [AtomicU64; STRETCH],
    spare_ends: [AtomicU8; STRETCH],
    passing: [Lanes; STRETCH],
}

impl Desk {
    pub fn new() -> Box<Self> {
        let found = [CacheLine::default(); _];
        Box::new(Self {
            found,
            spare_shadows: Zeroable::zeroed(),
            spare_ends: Zeroable::zeroed(),
            passing: [0; _],
        })
    }
}

/// What is different in a band's first slab of outcomes.
pub struct FirstSlab<'a> {
    pub too_short: CacheLine,
    pub p_is_q: CacheLine,
    /// By slot.
    pub have_ended: &'a mut [Lanes],
    pub edge: &'a Edge<'a, AtomicU8>,
}

/// One slab of one band, during one block.
pub struct Slab<'a, const UPPER: usize> {
    pub task: &'a Task,
    pub bottoms: &'a Bottoms,
    pub band: Band,
    pub block: Range<u32>,
    /// One for each of those.
    pub steps: &'a [Step],
    pub edge: &'a Edge<'a, AtomicU64>,
    pub first: Option<FirstSlab<'a>>,
    /// Whether no slab has come before it, so that all lines are open.
    pub opens_lines: bool,
    /// By slot. The head of each run has the reach of its shadows of q. Before that they mean nothing.
    pub q_shadows: &'a mut [CacheLine],
    pub r_shadows: &'a mut [CacheLine],
    /// For each upper row: by step of the block, and then by the slot of the rows below it.
    pub upper_shadows: [&'a mut [CacheLine]; UPPER],
    pub desk: &'a mut Desk,
}

/// A run, as far as one block needs it.
struct Run<const UPPER: usize> {
    upper: [u32; UPPER],
    head: usize,
    /// For each upper row, the head among the slots for the rows below it.
    heads_below: [usize; UPPER],
    /// No lane has a line in it before r is this long.
    width: u32,
    steps: Range<u32>,
    /// At the last of those. Only the run of a bottom with one row grows from step to step.
    length: usize,
}

impl<const UPPER: usize> Slab<'_, UPPER> {
    #[inline(always)]
    fn run(&self, upper: [u32; UPPER]) -> Run<UPPER> {
        let width = upper.first().copied().unwrap_or(0);
        Run {
            upper,
            head: self.bottoms.head(&upper, 0),
            heads_below: std::array::from_fn(|row| self.bottoms.head(&upper, row + 1)),
            width,
            steps: self.block.start.max(width)..self.block.end,
            length: self.length(&upper, self.block.end - 1),
        }
    }

    #[inline(always)]
    fn length(&self, upper: &[u32; UPPER], r: u32) -> usize {
        self.bottoms.run_length(upper.last().copied().unwrap_or(r.min(self.band.last_r)))
    }

    #[inline(always)]
    fn step(&self, step: u32) -> Step {
        self.steps[(step - self.block.start) as usize]
    }

    /// Where the shadows of an upper row start for a step.
    #[inline(always)]
    fn upper_start(&self, row: usize, step: u32) -> usize {
        (step - self.block.start) as usize * (self.upper_shadows[row].len() / BLOCK as usize)
    }

    /// `open` has the open lines of one run after another, and this one's are from `taken` on. Returns the number
    /// of vectors that were solved.
    #[inline(always)]
    pub fn solve<C: Cpu>(
        &mut self,
        cpu: C,
        upper: [u32; UPPER],
        open: &mut Vec<Lanes>,
        taken: &mut usize,
        lookout: &mut Lookout,
    ) -> usize {
        let run = &self.run(upper);
        let count = run.steps.len() * run.length;
        if open.len() < *taken + count {
            open.resize(*taken + count, 0);
        }
        let open = &mut open[*taken..][..count];
        *taken += count;
        if self.opens_lines {
            self.open_lines(run, open);
        }
        let start = self.find_start(run, open);
        let is_watched = lookout.begin_run(&upper, run.head);
        let too_short = self.first.as_ref().map_or(CacheLine::default(), |first| first.too_short);

        let mut last_shadows = [too_short; BLOCK as usize];
        let mut part = 0..start + STRETCH;
        while part.start < run.length {
            for (at, step) in run.steps.clone().enumerate() {
                let part = part.start..part.end.min(self.length(&upper, step));
                let stretch = part.start.max(start)..part.end;
                if part.start == 0 {
                    self.clear_first_shadows(run, step);
                }
                if !stretch.is_empty() {
                    let open = &mut open[at * run.length..][stretch.clone()];
                    let last_shadow = &mut last_shadows[at % BLOCK as usize];
                    self.solve_stretch(cpu, run, step, &stretch, open, last_shadow, is_watched);
                    if is_watched {
                        let place = Place { upper: &upper, step, first: stretch.start };
                        lookout.see(cpu, place, &self.desk.found[..stretch.len()]);
                    }
                }
                self.widen(run, step, &part);
            }
            part = part.end..part.end + STRETCH;
        }
        if start < run.length {
            lookout.count(cpu, &last_shadows[..run.steps.len()], &too_short);
        }
        run.steps.len() * run.length.saturating_sub(start)
    }

    #[inline(always)]
    fn open_lines(&self, run: &Run<UPPER>, open: &mut [Lanes]) {
        for (at, step) in run.steps.clone().enumerate() {
            let open = &mut open[at * run.length..][..run.length];
            let with_room_for = |width: u32| first_lanes((step + 1).saturating_sub(width));
            open.fill(self.step(step).lanes & with_room_for(run.width));
            if UPPER == 0 {
                let widest = open.iter_mut().zip(0..).skip(step.saturating_sub(LANES) as usize);
                widest.for_each(|(lanes, width)| *lanes &= with_room_for(width));
            }
        }
    }

    /// Where the first line is open, or the first shadow of q has anything.
    #[inline(always)]
    fn find_start(&mut self, run: &Run<UPPER>, open: &[Lanes]) -> usize {
        let is_new = run.steps.start == run.width;
        let before = start_of(if is_new { 0 } else { self.q_shadows[run.head].0[0] });
        let mut start = if self.opens_lines { 0 } else { before.min(run.length) };
        for (at, step) in run.steps.clone().enumerate().rev() {
            if start == 0 {
                break;
            }
            let (whole, rest) = open[at * run.length..][..start].as_chunks::<8>();
            match whole.iter().position(|lanes| *lanes != [0; 8]) {
                Some(chunk) => start = 8 * chunk,
                None => start -= rest.iter().skip_while(|&&lanes| lanes == 0).count(),
            }
            let beginning = self.step(step).diagonal.map(|(_, r)| r);
            for r in std::iter::once(step).chain(beginning.filter(|&r| r >= run.width)) {
                if let Some(row) = self.edge.get(r) {
                    start = start.min(start_of(row[run.head].load(Relaxed)));
                }
            }
        }
        let q_shadows = &mut self.q_shadows[run.head..];
        q_shadows[0].0[0] = if start < run.length { reach_from(start) } else { 0 };
        q_shadows[1 + start..1 + before.min(run.length)].fill(CacheLine::default());
        start
    }

    /// An empty row casts no shadow.
    #[inline(always)]
    fn clear_first_shadows(&mut self, run: &Run<UPPER>, step: u32) {
        if run.width == 0 && step < LANES {
            self.r_shadows[1].0[word_of(step)] = 0;
        }
        for row in (0..UPPER).filter(|&row| run.upper[row] == 0) {
            let start = self.upper_start(row, step);
            self.upper_shadows[row][start + 1] = CacheLine::default();
        }
    }

    #[inline(always)]
    #[expect(clippy::too_many_arguments)]
    fn solve_stretch<C: Cpu>(
        &mut self,
        cpu: C,
        run: &Run<UPPER>,
        step: u32,
        stretch: &Range<usize>,
        open: &mut [Lanes],
        last_shadow: &mut CacheLine,
        is_watched: bool,
    ) {
        let diagonal = self.step(step).diagonal.filter(|&(_, r)| r >= run.width);
        let slot = run.head + 1 + stretch.start;
        if let Some((lane @ 1.., r)) = diagonal {
            self.begin_families(lane, r, slot..slot + stretch.len());
        }

        let last_r = step.checked_sub(LANES - 1).filter(|&r| r >= run.width);
        let leaving = last_r.map(|r| self.edge.row(r));
        let starts: [usize; UPPER] = std::array::from_fn(|row| self.upper_start(row, step));
        let mut below = starts.into_iter().zip(run.heads_below).map(|(start, head)| start + head);
        let Desk { found, spare_shadows, spare_ends, passing } = &mut *self.desk;
        let lines = Stretch {
            open,
            q_shadows: &mut self.q_shadows[slot..],
            entering: self.edge.get(step).map_or(&NO_SHADOWS, |row| &row[slot..]),
            leaving: leaving.map_or(spare_shadows, |row| &row[slot..]),
            r_shadows: &mut self.r_shadows[slot..],
            upper_shadows: (self.upper_shadows.each_mut())
                .map(|shadows| &mut shadows[below.next().unwrap_or(0) + 1 + stretch.start..]),
        };
        let ends = self.first.as_mut().map(|first| Ends {
            p_is_q: &first.p_is_q,
            passing,
            have_ended: &mut first.have_ended[slot..],
            entering: first.edge.get(step).map_or(&NONE_ENDED, |row| &row[slot..]),
            leaving: last_r.map_or(spare_ends, |r| &first.edge.row(r)[slot..]),
        });
        // Each of these becomes a loop of its own.
        let shadow = cpu.load(last_shadow);
        *last_shadow = cpu.store(match (ends, is_watched) {
            (None, false) => lines.solve(cpu, shadow, None, None),
            (None, true) => lines.solve(cpu, shadow, None, Some(found)),
            (Some(ends), false) => lines.solve(cpu, shadow, Some(ends), None),
            (Some(ends), true) => lines.solve(cpu, shadow, Some(ends), Some(found)),
        });

        if let Some(row) = leaving {
            note_reach(row, run.head, stretch.clone());
        }
        if let Some((lane, r)) = diagonal.filter(|&(_, r)| r < self.task.limits[1]) {
            self.hand_on_families(run, lane, r, stretch);
        }
    }

    /// The families of a lane with r = q come from the edge, and not from the lane before it.
    #[inline(never)]
    fn begin_families(&mut self, lane: u32, r: u32, slots: Range<usize>) {
        let word = word_of(lane - 1);
        let shadows = self.edge.get(r);
        for slot in slots.clone() {
            self.q_shadows[slot].0[word] = shadows.map_or(0, |row| row[slot].load(Relaxed));
        }
        if let Some(FirstSlab { have_ended, edge, .. }) = &mut self.first {
            let ended = edge.get(r);
            for slot in slots {
                let has_ended = ended.map_or(0, |row| row[slot].load(Relaxed));
                have_ended[slot] = have_ended[slot] & !(1 << word) | has_ended << word;
            }
        }
    }

    /// A lane with r = q puts in the edge what the families of r + 1 begin with.
    #[inline(never)]
    fn hand_on_families(&self, run: &Run<UPPER>, lane: u32, r: u32, stretch: &Range<usize>) {
        let word = word_of(lane);
        let length = self.length(&run.upper, r);
        let stretch = stretch.start..stretch.end.min(length);
        let shadows = self.edge.row(r + 1);
        let ends = self.first.as_ref().map(|x| (&*x.have_ended, x.edge.row(r + 1)));
        let hand_on = |head: usize, wider: usize| {
            let written = widened(&stretch, length, wider);
            for at in written.clone() {
                let source = run.head + 1 + at.min(length - 1);
                shadows[head + 1 + at].store(self.q_shadows[source].0[word], Relaxed);
                if let Some((have_ended, row)) = ends {
                    row[head + 1 + at].store(have_ended[source] >> word & 1, Relaxed);
                }
            }
            note_reach(shadows, head, written);
        };
        hand_on(run.head, self.bottoms.run_length(run.upper.last().copied().unwrap_or(r + 1)));
        self.bottoms.for_each_wider(run.upper, 0, r, hand_on);
    }

    /// Copies the shadows of r and of the upper rows to where those rows will be one longer.
    #[inline(always)]
    fn widen(&mut self, run: &Run<UPPER>, step: u32, part: &Range<usize>) {
        let bottoms = self.bottoms;
        if UPPER == 0 {
            for lane in
                (0..LANES.min(step + 1)).filter(|_| part.end + LANES as usize > step as usize)
            {
                let r = (step - lane) as usize;
                if part.contains(&r) {
                    self.r_shadows[r + 2].0[word_of(lane)] = self.r_shadows[r + 1].0[word_of(lane)];
                }
            }
            return;
        }
        if step - run.width < LANES {
            let word = word_of(step - run.width);
            bottoms.for_each_wider(run.upper, 0, run.width, |head, wider| {
                for at in widened(part, run.length, wider) {
                    let source = self.r_shadows[run.head + 1 + at.min(run.length - 1)].0[word];
                    self.r_shadows[head + 1 + at].0[word] = source;
                }
            });
        }
        for row in 0..UPPER {
            let start = self.upper_start(row, step);
            let shadows = &mut self.upper_shadows[row][start + 1..];
            if row == UPPER - 1 && part.end == run.length {
                shadows[run.length] = shadows[run.length - 1];
            }
            bottoms.for_each_wider(run.upper, row + 1, run.upper[row], |head, wider| {
                for at in widened(part, run.length, wider) {
                    shadows[head + at] = shadows[run.heads_below[row] + at.min(run.length - 1)];
                }
            });
        }
    }
}

/// The places of a `wider` run that are cut back to a `part` of one with this `length`.
#[inline(always)]
fn widened(part: &Range<usize>, length: usize, wider: usize) -> Range<usize> {
    part.start..if part.end == length && !part.is_empty() { wider } else { part.end }
}
