//! One *pass* for each band through some slabs. Each of its *legs* takes one chunk through one block.

use std::ops::Range;
use std::sync::atomic::AtomicU8;
use std::sync::{Mutex, PoisonError, RwLock};

use super::band::Band;
use super::bottoms::Bottoms;
use super::cost::Effort;
use super::edge::{Edge, Table};
use super::run::{Desk, FirstSlab, Slab};
use super::shadows::{CHUNK, Layout};
use super::watch::{Audience, Lookout};
use super::window::Window;
use super::{SLAB, Task};
use crate::Error;
use crate::kernel::{CacheLine, Cpu, Lanes};
use crate::runtime::relay::Course;
use crate::runtime::{Buffer, Progress, lock};

/// The open lines of one band, leg by leg.
pub type OpenLines = Mutex<Vec<Vec<Lanes>>>;

pub struct Passes<'a, C> {
    pub cpu: C,
    pub task: &'a Task,
    pub bottoms: &'a Bottoms,
    pub bands: Range<usize>,
    pub slabs: Range<usize>,
    /// One for each of those, until it is dropped.
    pub edges: Vec<RwLock<Option<Edge<'a>>>>,
    /// For outcomes: by group, the families that have ended.
    pub ends: Option<Table<'a, AtomicU8>>,
    /// For Grundy values: one for each band.
    pub open: &'a [OpenLines],
    pub progress: &'a Progress,
}

pub struct Runner<'a> {
    /// For one slab after another.
    shadows: Buffer,
    open: Vec<Lanes>,
    desk: Box<Desk>,
    pub lookout: Lookout<'a>,
}

/// The most vectors that a runner has.
pub fn vectors_in_runner(task: &Task, bottoms: &Bottoms) -> usize {
    let slabs = |band| if task.last_p.is_some() { task.slabs() - task.first_slab(band) } else { 1 };
    let bands = (0..task.bands()).map(|number| task.band(number));
    bands.map(|band| slabs(band) * Layout::new(bottoms, band).size()).max().unwrap_or(0)
}

pub fn chunks(bottoms: &Bottoms) -> usize {
    if bottoms.upper_rows() == 0 { 1 } else { (bottoms.width() / CHUNK) as usize + 1 }
}

impl<'a> Runner<'a> {
    pub fn new(task: &Task, bottoms: &Bottoms, audience: &'a Audience<'a>) -> Result<Self, Error> {
        Ok(Self {
            shadows: Buffer::new(vectors_in_runner(task, bottoms))?,
            open: Vec::new(),
            desk: Desk::new(),
            lookout: Lookout::new(audience, task),
        })
    }
}

struct Leg {
    band: Band,
    block: usize,
    /// The first rows of its bottoms.
    widths: Range<u32>,
}

impl<'a, C: Cpu> Course for Passes<'a, C> {
    type Runner = Runner<'a>;

    fn passes(&self) -> usize {
        self.bands.len()
    }

    fn legs(&self) -> usize {
        chunks(self.bottoms) * self.task.blocks()
    }

    fn begin(&self, _: &mut Runner, _: usize) {}

    fn take_leg(&self, runner: &mut Runner<'a>, pass: usize, number: usize) -> Result<(), Error> {
        let band = self.task.band(self.bands.start + pass);
        if let Some(leg) = self.leg(band, number) {
            match self.open.get(band.number) {
                Some(all) => {
                    let all = &mut *lock(all);
                    let blocks = band.blocks();
                    let at = (leg.widths.start / CHUNK) as usize * blocks.len() + leg.block
                        - blocks.start;
                    all.resize(all.len().max(at + 1), Vec::new());
                    self.solve(runner, &leg, &mut all[at])?;
                    all[at].shrink_to_fit();
                }
                None => {
                    let mut open = std::mem::take(&mut runner.open);
                    self.solve(runner, &leg, &mut open)?;
                    runner.open = open;
                }
            }
        }
        // All bands before this one have finished too.
        if number + 1 == self.legs() && self.ends.is_some() {
            let slab = self.task.first_slab(band);
            if self.task.first_slab(self.task.band(band.number + 1)) > slab {
                *self.edges[slab].write().unwrap_or_else(PoisonError::into_inner) = None;
            }
        }
        Ok(())
    }
}

impl<'a, C: Cpu> Passes<'a, C> {
    /// `None` if it has no line.
    fn leg(&self, band: Band, number: usize) -> Option<Leg> {
        let blocks = self.task.blocks();
        let block = number % blocks;
        let steps = band.steps_in(block);
        if steps.is_empty() {
            return None;
        }
        let least = (number / blocks) as u32 * CHUNK;
        let widest = band.last_r.min(self.bottoms.width());
        let widths = least..(least + CHUNK).min(steps.end).min(widest + 1);
        (!widths.is_empty()).then_some(Leg { band, block, widths })
    }

    fn solve(&self, runner: &mut Runner, leg: &Leg, open: &mut Vec<Lanes>) -> Result<(), Error> {
        let effort = match self.bottoms.upper_rows() {
            0 => self.solve_slabs::<0>(runner, leg, open),
            1 => self.solve_slabs::<1>(runner, leg, open),
            2 => self.solve_slabs::<2>(runner, leg, open),
            _ => self.solve_slabs::<3>(runner, leg, open),
        };
        self.progress.advance(effort?.vectors() as u64)
    }

    fn solve_slabs<const UPPER: usize>(
        &self,
        runner: &mut Runner,
        Leg { band, block, widths }: &Leg,
        open: &mut Vec<Lanes>,
    ) -> Result<Effort, Error> {
        let Self { cpu, task, bottoms, .. } = *self;
        let Runner { shadows, desk, lookout, .. } = runner;
        let steps = Vec::from_iter(band.steps_in(*block).map(|step| task.step(*band, step)));
        let first = if self.ends.is_some() { task.first_slab(*band) } else { self.slabs.start };
        let layout = Layout::new(bottoms, *band);
        let size = layout.size();
        let starts = |step| std::array::from_fn(|row| layout.upper_start(row, step));
        let upper_starts = &Vec::from_iter(band.steps_in(*block).map(starts));
        let shadows = shadows.lines((self.slabs.end - first) * size).chunks_exact_mut(size);
        let mut effort = Effort::default();
        for (number, shadows) in (first..).zip(shadows) {
            let edge = self.edges[number - self.slabs.start]
                .read()
                .unwrap_or_else(PoisonError::into_inner);
            let ends = self.ends.as_ref().filter(|_| number == first);
            let [too_short, p_is_q] = match ends {
                Some(_) => task.short_and_equal(cpu, *band),
                None => [CacheLine::default(); 2],
            };
            let first_slab = ends.map(|ends| FirstSlab { p_is_q, ends });
            let least_p = task.least_p() + (SLAB as usize * number) as i32;
            lookout.begin_slab(*band, *block, least_p, first_slab.is_some());
            let mut slab = Slab::<C, UPPER> {
                cpu,
                layout,
                task,
                bottoms,
                band: *band,
                block: band.steps_in(*block),
                steps: &steps,
                edge: edge.as_ref().expect("a slab is dropped after its last band"),
                opens_lines: first_slab.is_some() || number == 0,
                first: first_slab,
                too_short,
                window: Window::of(&band.steps_in(*block)),
                shadows: layout.divide(shadows),
                upper_starts,
                has_next_slab: number + 1 < task.slabs(),
                desk,
            };
            cpu.enter(
                #[inline(always)]
                || {
                    let mut upper =
                        std::array::from_fn(|row| if row == 0 { widths.start } else { 0 });
                    let mut taken = 0;
                    loop {
                        slab.solve(upper, open, &mut taken, lookout, &mut effort);
                        lookout.end_run()?;
                        if !bottoms.advance(&mut upper) || upper.first() >= Some(&widths.end) {
                            return Ok::<_, Error>(());
                        }
                    }
                },
            )?;
            lookout.end_slab();
        }
        Ok(effort)
    }
}
