//! Taking one run through a block of steps, in one slab.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use bytemuck::Zeroable;

use super::Task;
use super::band::{BLOCK, Band, LANES, Step, first_lanes};
use super::bottoms::Bottoms;
use super::edge::{Edge, note_reach, reach_from, start_of};
use super::shadows::{Layout, Shadows};
use super::stretch::{Ends, STRETCH, Stretch};
use super::watch::{Lookout, Place};
use crate::kernel::{CacheLine, Cpu, Lanes, only_lane};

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
    /// By slot in the chunk.
    pub have_ended: &'a mut [Lanes],
    pub edge: &'a Edge<'a, AtomicU8>,
}

/// One slab of one band, during one block.
pub struct Slab<'a, C, const UPPER: usize> {
    pub cpu: C,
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
    pub has_next_slab: bool,
    pub layout: Layout<'a>,
    pub shadows: Shadows<'a, UPPER>,
    /// For each step of the block, where the shadows of each upper row start.
    pub upper_starts: &'a [[usize; UPPER]],
    pub desk: &'a mut Desk,
}

/// A run, as far as one block needs it.
struct Run<const UPPER: usize> {
    upper: [u32; UPPER],
    /// In a row of the edge, and in the chunk.
    head: usize,
    own_head: usize,
    /// For each upper row, the head among the slots for the rows below it.
    heads_below: [usize; UPPER],
    /// No lane has a line in it before r is this long.
    width: u32,
    steps: Range<u32>,
    /// At the last of those. Only the run of a bottom with one row grows from step to step.
    length: usize,
}

impl<C: Cpu, const UPPER: usize> Slab<'_, C, UPPER> {
    #[inline(always)]
    fn run(&self, upper: [u32; UPPER]) -> Run<UPPER> {
        let width = upper.first().copied().unwrap_or(0);
        Run {
            upper,
            head: self.bottoms.head(&upper, 0),
            own_head: self.layout.head_in_chunk(&upper),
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

    #[inline(always)]
    fn upper_starts(&self, step: u32) -> [usize; UPPER] {
        self.upper_starts[(step - self.block.start) as usize]
    }

    /// `open` has the open lines of one run after another, and this one's are from `taken` on. Returns the number
    /// of vectors that were solved.
    #[inline(always)]
    pub fn solve(
        &mut self,
        upper: [u32; UPPER],
        open: &mut Vec<Lanes>,
        taken: &mut usize,
        lookout: &mut Lookout,
    ) -> usize {
        let cpu = self.cpu;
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
                    self.solve_stretch(run, step, &stretch, open, last_shadow, is_watched);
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
        let before = start_of(if is_new { 0 } else { self.shadows.q[run.own_head].0[0] });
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
        let q_shadows = &mut self.shadows.q[run.own_head..];
        q_shadows[0].0[0] = if start < run.length { reach_from(start) } else { 0 };
        q_shadows[1 + start..1 + before.min(run.length)].fill(CacheLine::default());
        start
    }

    /// An empty row casts no shadow.
    #[inline(always)]
    fn clear_first_shadows(&mut self, run: &Run<UPPER>, step: u32) {
        if run.width == 0 && step < LANES {
            self.shadows.r[1].0[self.cpu.word_of(step)] = 0;
        }
        for row in (0..UPPER).filter(|&row| run.upper[row] == 0) {
            let start = self.upper_starts(step)[row];
            self.shadows.upper[row][start + 1] = CacheLine::default();
        }
    }

    #[inline(always)]
    fn solve_stretch(
        &mut self,
        run: &Run<UPPER>,
        step: u32,
        stretch: &Range<usize>,
        open: &mut [Lanes],
        last_shadow: &mut CacheLine,
        is_watched: bool,
    ) {
        let cpu = self.cpu;
        let diagonal = self.step(step).diagonal.filter(|&(_, r)| r >= run.width);
        let slot = run.head + 1 + stretch.start;
        let own_slot = run.own_head + 1 + stretch.start;
        if let Some((lane @ 1.., r)) = diagonal {
            self.begin_families(run, lane, r, stretch);
        }

        let last_r = step.checked_sub(LANES - 1).filter(|&r| r >= run.width);
        let leaving = last_r.map(|r| self.edge.row(r));
        let starts = self.upper_starts(step);
        let mut below = starts.into_iter().zip(run.heads_below).map(|(start, head)| start + head);
        let Desk { found, spare_shadows, spare_ends, passing } = &mut *self.desk;
        let lines = Stretch {
            open,
            has_next_slab: self.has_next_slab,
            q_shadows: &mut self.shadows.q[own_slot..],
            entering: self.edge.get(step).map_or(&NO_SHADOWS, |row| &row[slot..]),
            leaving: leaving.map_or(spare_shadows, |row| &row[slot..]),
            r_shadows: &mut self.shadows.r[own_slot..],
            upper_shadows: (self.shadows.upper.each_mut())
                .map(|shadows| &mut shadows[below.next().unwrap_or(0) + 1 + stretch.start..]),
        };
        let ends = self.first.as_mut().map(|first| Ends {
            p_is_q: &first.p_is_q,
            passing,
            have_ended: &mut first.have_ended[own_slot..],
            entering: first.edge.get(step).map_or(&NONE_ENDED, |row| &row[slot..]),
            leaving: last_r.map_or(spare_ends, |r| &first.edge.row(r)[slot..]),
        });
        lines.solve(cpu, last_shadow, ends, is_watched.then_some(found));

        if let Some(row) = leaving {
            note_reach(row, run.head, stretch.clone());
        }
        if let Some((lane, r)) = diagonal.filter(|&(_, r)| r < self.task.limits[1]) {
            self.hand_on_families(run, lane, r, stretch);
        }
    }

    /// The families of a lane with r = q come from the edge, and not from the lane before it.
    #[inline(never)]
    fn begin_families(&mut self, run: &Run<UPPER>, lane: u32, r: u32, stretch: &Range<usize>) {
        let word = self.cpu.word_of(lane - 1);
        let in_edge = run.head + 1 + stretch.start..;
        let in_chunk = run.own_head + 1 + stretch.start..run.own_head + 1 + stretch.end;
        let entering = self.edge.get(r).map_or(&NO_SHADOWS[..], |row| &row[in_edge.clone()]);
        for (shadow, entering) in self.shadows.q[in_chunk.clone()].iter_mut().zip(entering) {
            shadow.0[word] = entering.load(Relaxed);
        }
        if let Some(FirstSlab { have_ended, edge, .. }) = &mut self.first {
            let before = only_lane(lane - 1);
            let entering = edge.get(r).map_or(&NONE_ENDED[..], |row| &row[in_edge]);
            for (ended, entering) in have_ended[in_chunk].iter_mut().zip(entering) {
                *ended = *ended & !before | (before * entering.load(Relaxed));
            }
        }
    }

    /// A lane with r = q puts in the edge what the families of r + 1 begin with.
    #[inline(never)]
    fn hand_on_families(&self, run: &Run<UPPER>, lane: u32, r: u32, stretch: &Range<usize>) {
        let word = self.cpu.word_of(lane);
        let length = self.length(&run.upper, r);
        let stretch = stretch.start..stretch.end.min(length);
        let shadows = self.edge.row(r + 1);
        let ends = self.first.as_ref().map(|x| (&*x.have_ended, x.edge.row(r + 1)));
        let hand_on = |upper: &[u32], wider: usize| {
            let head = self.bottoms.head(upper, 0);
            let written = widened(&stretch, length, wider);
            for at in written.clone() {
                let source = run.own_head + 1 + at.min(length - 1);
                shadows[head + 1 + at].store(self.shadows.q[source].0[word], Relaxed);
                if let Some((have_ended, row)) = ends {
                    row[head + 1 + at]
                        .store((have_ended[source] & only_lane(lane) != 0).into(), Relaxed);
                }
            }
            note_reach(shadows, head, written);
        };
        hand_on(&run.upper, self.bottoms.run_length(run.upper.last().copied().unwrap_or(r + 1)));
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
                    let word = self.cpu.word_of(lane);
                    self.shadows.r[r + 2].0[word] = self.shadows.r[r + 1].0[word];
                }
            }
            return;
        }
        if step - run.width < LANES {
            let word = self.cpu.word_of(step - run.width);
            bottoms.for_each_wider(run.upper, 0, run.width, |upper, wider| {
                let head = self.layout.head_in_chunk(upper);
                for at in widened(part, run.length, wider) {
                    let source = self.shadows.r[run.own_head + 1 + at.min(run.length - 1)].0[word];
                    self.shadows.r[head + 1 + at].0[word] = source;
                }
            });
        }
        for row in 0..UPPER {
            let start = self.upper_starts(step)[row];
            let shadows = &mut self.shadows.upper[row][start + 1..];
            if row == UPPER - 1 && part.end == run.length {
                shadows[run.length] = shadows[run.length - 1];
            }
            bottoms.for_each_wider(run.upper, row + 1, run.upper[row], |upper, wider| {
                let head = bottoms.head(upper, row + 1);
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
