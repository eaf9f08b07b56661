//! Taking one run through a block of steps, in one slab.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, AtomicU64};

use bytemuck::Zeroable;

use super::Task;
use super::band::{BLOCK, Band, LANES, Step, first_lanes};
use super::bottoms::Bottoms;
use super::cost::Effort;
use super::edge::{Edge, Table};
use super::shadows::{Layout, Shadows};
use super::stretch::{Ends, STRETCH, Stretch};
use super::watch::{Lookout, Place};
use super::window::{Families, Window};
use crate::kernel::{CacheLine, Cpu, Lanes};

/// What enters the first lane where it has no family.
static NO_SHADOWS: [AtomicU64; STRETCH] = [const { AtomicU64::new(0) }; _];

/// Working space.
pub struct Desk {
    /// By slot of a stretch.
    pub q_shadows: [CacheLine; STRETCH],
    found: [CacheLine; STRETCH],
    /// For what leaves the last lane where it has no family.
    spare_shadows: [AtomicU64; STRETCH],
    /// By slot of a run.
    pub ended: Vec<Families>,
    pub with_open_line: Vec<Families>,
}

impl Desk {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            q_shadows: Zeroable::zeroed(),
            found: Zeroable::zeroed(),
            spare_shadows: Zeroable::zeroed(),
            ended: Vec::new(),
            with_open_line: Vec::new(),
        })
    }
}

/// What is different in a band's first slab of outcomes.
pub struct FirstSlab<'a> {
    pub p_is_q: CacheLine,
    /// By group: the families that have ended.
    pub ends: &'a Table<'a, AtomicU8>,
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
    pub window: Window,
    pub edge: &'a Edge<'a>,
    pub first: Option<FirstSlab<'a>>,
    /// In each lane, the p that are less than q.
    pub too_short: CacheLine,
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
pub struct Run<const UPPER: usize> {
    pub upper: [u32; UPPER],
    /// In a row of the edge, and in the chunk.
    pub head: usize,
    pub own_head: usize,
    /// For each upper row, the head among the slots for the rows below it.
    heads_below: [usize; UPPER],
    /// No lane has a line in it before r is this long.
    pub width: u32,
    /// The last r that the edge has when the block begins. Each later family inherits all that this one has then.
    pub newest: u32,
    pub steps: Range<u32>,
    /// At the last of those. Only the run of a bottom with one row grows from step to step.
    pub length: usize,
}

impl<C: Cpu, const UPPER: usize> Slab<'_, C, UPPER> {
    #[inline(always)]
    fn run(&self, upper: [u32; UPPER]) -> Run<UPPER> {
        let width = upper.first().copied().unwrap_or(0);
        let mut heads_below = [0; UPPER];
        for (row, head) in heads_below.iter_mut().enumerate() {
            *head = self.bottoms.head(&upper, row + 1);
        }
        Run {
            upper,
            head: self.bottoms.head(&upper, 0),
            own_head: self.layout.head_in_chunk(&upper),
            heads_below,
            width,
            newest: self.band.next_to_begin(self.block.start).max(width),
            steps: self.block.start.max(width)..self.block.end,
            length: self.length(&upper, self.block.end - 1),
        }
    }

    #[inline(always)]
    pub fn length(&self, upper: &[u32; UPPER], r: u32) -> usize {
        self.bottoms.run_length(upper.last().copied().unwrap_or(r.min(self.band.last_r)))
    }

    #[inline(always)]
    pub fn step(&self, step: u32) -> Step {
        self.steps[(step - self.block.start) as usize]
    }

    /// Where a run's shadows of an upper row start for a step.
    #[inline(always)]
    fn upper_start(&self, run: &Run<UPPER>, row: usize, step: u32) -> usize {
        self.upper_starts[(step - self.block.start) as usize][row] + run.heads_below[row]
    }

    /// `open` has the open lines of one run after another, and this one's are from `taken` on.
    #[inline(always)]
    pub fn solve(
        &mut self,
        upper: [u32; UPPER],
        open: &mut Vec<Lanes>,
        taken: &mut usize,
        lookout: &mut Lookout,
        effort: &mut Effort,
    ) {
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
        self.clear_first_shadows(run);
        let summaries = &self.survey(run, open);
        let is_watched = lookout.begin_run(&upper, run.head);

        // Each *part* is some quiet slots, and then a stretch.
        let mut last_shadows = [self.too_short; BLOCK as usize];
        let mut solved = 0;
        let mut start = 0;
        while start < run.length {
            let stretch = self.next_stretch(run, summaries, start);
            if !stretch.is_empty() {
                self.load_families(run, &stretch);
            }
            for (at, step) in run.steps.clone().enumerate() {
                let end = stretch.end.min(self.length(&upper, step));
                let part = start..end;
                let stretch = stretch.start..end;
                let diagonal = self.step(step).diagonal.filter(|&(_, r)| r >= run.width);
                if !stretch.is_empty() {
                    if let Some((lane @ 1.., r)) = diagonal {
                        self.begin_families(run, lane, r, &stretch);
                    }
                    let open = &mut open[at * run.length..][stretch.clone()];
                    let last_shadow = &mut last_shadows[at % BLOCK as usize];
                    self.solve_stretch(run, step, &stretch, open, last_shadow, is_watched);
                    if is_watched {
                        let place = Place { upper: &upper, step, first: stretch.start };
                        lookout.see(self.cpu, place, &mut self.desk.found[..stretch.len()]);
                    }
                }
                if let Some(diagonal) = diagonal.filter(|&(_, r)| r < self.task.limits[1]) {
                    self.hand_on_families(run, diagonal, &part, &stretch);
                }
                self.widen(run, step, &part);
            }
            if !stretch.is_empty() {
                self.save_families(run, &stretch);
            }
            solved += stretch.len();
            start = stretch.end;
        }
        if solved > 0 {
            lookout.count(self.cpu, &last_shadows[..run.steps.len()], &self.too_short);
        }
        effort.met += count as f64;
        effort.solved += (run.steps.len() * solved) as f64;
    }

    /// All but those of the families that have ended.
    #[inline(always)]
    fn open_lines(&mut self, run: &Run<UPPER>, open: &mut [Lanes]) {
        self.desk.ended.clear();
        self.desk.ended.resize(run.length, 0);
        self.load_ends(run, &(0..run.length));
        let newest = self.window.only(run.newest);
        for ended in &mut self.desk.ended {
            // This sets all higher bits too.
            *ended |= (*ended & newest).wrapping_neg();
        }
        for (step, open) in run.steps.clone().zip(open.chunks_exact_mut(run.length)) {
            let with_room_for = |width: u32| first_lanes((step + 1).saturating_sub(width));
            let with_line = self.step(step).lanes & with_room_for(run.width);
            let shift = self.window.at(step);
            for (lanes, &ended) in open.iter_mut().zip(&self.desk.ended) {
                *lanes = with_line & !shift.lanes(ended);
            }
            if UPPER == 0 {
                let widest = open.iter_mut().zip(0..).skip(step.saturating_sub(LANES) as usize);
                widest.for_each(|(lanes, width)| *lanes &= with_room_for(width));
            }
        }
    }

    /// An empty row casts no shadow.
    #[inline(always)]
    fn clear_first_shadows(&mut self, run: &Run<UPPER>) {
        if run.steps.start == 0 {
            self.shadows.r[0] = CacheLine::default();
        }
        for row in (0..UPPER).filter(|&row| run.upper[row] == 0) {
            for step in run.steps.clone() {
                let start = self.upper_start(run, row, step);
                self.shadows.upper[row][start] = CacheLine::default();
            }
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
        let slot = run.head + stretch.start;
        let entering = self.edge.shadows.row(step, slot);
        let last_r = step.checked_sub(LANES - 1).filter(|&r| r >= run.width);
        let mut starts = [0; UPPER];
        for (row, start) in starts.iter_mut().enumerate() {
            *start = self.upper_start(run, row, step) + stretch.start;
        }
        let next = if step + 1 < run.steps.end { step + 1 } else { run.steps.start };
        let next_upper = self.shadows.upper.first().map_or(std::ptr::null(), |shadows| {
            shadows.as_ptr().wrapping_add(self.upper_start(run, 0, next) + stretch.start)
        });
        let next_row = self.edge.shadows.row(step + 1, slot);
        next_row.iter().take(stretch.len()).step_by(8).for_each(|x| self.cpu.prefetch(x));
        let Desk { q_shadows, found, spare_shadows, ended, .. } = &mut *self.desk;
        let mut upper_shadows = self.shadows.upper.each_mut().map(|shadows| &mut **shadows);
        for (shadows, start) in upper_shadows.iter_mut().zip(starts) {
            *shadows = &mut std::mem::take(shadows)[start..];
        }
        let lines = Stretch {
            open,
            has_next_slab: self.has_next_slab,
            q_shadows,
            entering: if entering.is_empty() { &NO_SHADOWS } else { entering },
            leaving: last_r.map_or(spare_shadows, |r| self.edge.shadows.row(r, slot)),
            r_shadows: &mut self.shadows.r[run.own_head + stretch.start..],
            upper_shadows,
            next_upper,
        };
        let ends = self.first.as_ref().map(|first| Ends {
            p_is_q: &first.p_is_q,
            ended: &mut ended[stretch.start..],
            shift: self.window.at(step),
        });
        lines.solve(self.cpu, last_shadow, ends, is_watched.then_some(found));
    }

    /// Copies the shadows of r and of the upper rows to where those rows will be one longer.
    #[inline(always)]
    fn widen(&mut self, run: &Run<UPPER>, step: u32, part: &Range<usize>) {
        let bottoms = self.bottoms;
        if UPPER == 0 {
            let is_near_end = part.end + LANES as usize > step as usize;
            for lane in (0..LANES.min(step + 1)).filter(|_| is_near_end) {
                let r = (step - lane) as usize;
                if part.contains(&r) {
                    let word = self.cpu.word_of(lane);
                    self.shadows.r[r + 1].0[word] = self.shadows.r[r].0[word];
                }
            }
            return;
        }
        if step - run.width < LANES {
            let word = self.cpu.word_of(step - run.width);
            bottoms.for_each_wider(run.upper, 0, run.width, |upper, wider| {
                let head = self.layout.head_in_chunk(upper);
                for at in widened(part, run.length, wider) {
                    let source = self.shadows.r[run.own_head + at.min(run.length - 1)].0[word];
                    self.shadows.r[head + at].0[word] = source;
                }
            });
        }
        for row in 0..UPPER {
            let start = self.upper_starts[(step - self.block.start) as usize][row];
            let shadows = &mut self.shadows.upper[row][start..];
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
pub fn widened(part: &Range<usize>, length: usize, wider: usize) -> Range<usize> {
    part.start..if part.end == length && !part.is_empty() { wider } else { part.end }
}
