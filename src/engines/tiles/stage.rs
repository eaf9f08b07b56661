//! Solving the tiles of one split, on all threads.
//!
//! A *pass* takes a few strips through all batches, one *leg* of them at a time. Each pass follows the one
//! before it. That is the only order that the tiles of a split need, so there is no halt between one pivot
//! and the next.

use std::sync::Mutex;

use itertools::Itertools;

use super::batches::{Batch, Batches, LANES};
use super::cellar::Cellar;
use super::desk::{Desk, Shadows, Visit};
use super::floor::{self, Floor, Starts};
use super::pages::Pages;
use super::passes::{self, Pass};
use super::plan::Plan;
use super::show::Presenter;
use super::split::Split;
use super::strip::{EMPTY, Strip, strips};
use super::tile::{self, Lanes, Tops, by_bottom};
use crate::Error;
use crate::engines::{Frame, Sink};
use crate::kernel::Cpu;
use crate::runtime::relay::{self, Course};
use crate::runtime::{Buffer, Progress, lock};

/// So many lines of the top's shadows stay in the second cache, beside all else that passes through it.
const NEAR_LINES: u64 = 6000;

/// What all stages share.
#[derive(Clone, Copy)]
pub struct Sweep<'s, 'a> {
    pub plan: &'a Plan,
    /// For each split.
    pub batches: &'a [Batches],
    pub pages: &'s Pages<'a>,
    pub frame: &'a Frame,
    pub progress: &'a Progress,
    pub sinks: &'a [&'a dyn Sink],
}

/// The part of a sweep that has one split.
pub struct Stage<'s, 'a, C> {
    cpu: C,
    sweep: Sweep<'s, 'a>,
    split: &'a Split,
    batches: &'a Batches,
    passes: Vec<Pass>,
    /// For each batch of each leg.
    legs: Vec<Mutex<Vec<Shadows<'a>>>>,
    starts: Starts,
    floor: Floor<'a>,
    cellar: Option<Cellar<'a>>,
}

/// What a pass takes along.
pub struct Runner<'s, 'a> {
    strips: Vec<Strip>,
    presenters: Vec<Presenter<'a>>,
    /// For each strip, the shadows of the top's rows.
    slots: Buffer,
    desk: Desk<'s, 'a>,
}

impl<'s, 'a, C: Cpu> Course for Stage<'s, 'a, C> {
    type Runner = Runner<'s, 'a>;

    fn passes(&self) -> usize {
        self.passes.len()
    }

    fn legs(&self) -> usize {
        self.legs.len()
    }

    fn begin(&self, runner: &mut Self::Runner, pass: usize) {
        let pass = &self.passes[pass];
        runner.strips.resize_with(pass.strips.len(), Strip::default);
        for (strip, presenter, number) in
            itertools::izip!(&mut runner.strips, &mut runner.presenters, pass.strips.clone())
        {
            strip.plan(self.split, pass.pivot, number);
            presenter.begin(strip);
        }
    }

    fn take_leg(&self, runner: &mut Self::Runner, pass: usize, leg: usize) -> Result<(), Error> {
        let Sweep { plan, pages, progress, .. } = self.sweep;
        let pass = &self.passes[pass];
        let starts = self.starts.counts[pass.pivot as usize];
        if leg == 0 && pass.pivot >= self.split.base {
            runner.strips.iter().try_for_each(|strip| self.floor.open(strip, starts, pages))?;
        }
        let batches = &self.batches.all[leg * plan.batches_in_leg..];
        let mut shadows = lock(&self.legs[leg]);
        let live = batches.iter().zip(&mut *shadows).filter(|(x, _)| x.last_pivot() >= pass.pivot);
        let presenter = &runner.presenters[0];
        let begin = |(batch, shadows)| self.begin_visit(pass, batch, shadows, presenter);
        let mut visits: Vec<_> = live.map(begin).try_collect()?;
        self.solve_visits(runner, &mut visits)?;
        progress.advance((runner.strips.len() * visits.len()) as u64)?;
        visits.into_iter().for_each(|visit| self.end_visit(pass, visit));
        if leg + 1 == self.legs.len() {
            for strip in &runner.strips {
                self.floor.trim(strip, starts, pages);
                if let Some(cellar) = self.cellar_for(pass.pivot) {
                    cellar.release(strip, pages);
                }
            }
        }
        Ok(())
    }
}

impl<'s, 'a, C: Cpu> Stage<'s, 'a, C> {
    pub fn new(
        cpu: C,
        sweep: Sweep<'s, 'a>,
        split: &'a Split,
        batches: &'a Batches,
        cellar: Option<Cellar<'a>>,
    ) -> Self {
        let leg =
            |batches: &[Batch]| Mutex::new(batches.iter().map(|_| Shadows::default()).collect());
        Self {
            cpu,
            sweep,
            split,
            batches,
            passes: passes::passes(sweep.plan, split),
            legs: batches.all.chunks(sweep.plan.batches_in_leg).map(leg).collect(),
            starts: Starts::new(split),
            floor: Floor::new(strips(split, split.end)),
            cellar,
        }
    }

    pub fn solve(&self) -> Result<(), Error> {
        let Sweep { plan, pages, frame, sinks, .. } = self.sweep;
        let lines = self.batches.slot_count.next_power_of_two() * plan.strips_in_pass;
        let presenter = |_| Presenter::new(self.split, frame, sinks);
        let runner = |_| {
            Ok::<_, Error>(Runner {
                strips: Vec::new(),
                presenters: (0..plan.strips_in_pass).map(presenter).collect(),
                slots: Buffer::new(lines)?,
                desk: Desk::new(pages, self.split.bottom.len()),
            })
        };
        let mut runners: Vec<_> = (0..plan.runners()).map(runner).try_collect()?;
        relay::run(self, &mut runners)?;
        runners.into_iter().flat_map(|runner| runner.presenters).for_each(Presenter::finish);
        Ok(())
    }

    /// A strip goes through all batches of the leg before the next does, while its slots are in a cache.
    fn solve_visits(
        &self,
        runner: &mut Runner<'s, 'a>,
        visits: &mut [Visit<'_, 'a>],
    ) -> Result<(), Error> {
        let cpu = self.cpu;
        let Runner { strips, presenters, slots, desk } = runner;
        let lines = self.batches.slot_count.next_power_of_two();
        let slots = slots.lines(lines * presenters.len());
        let pivot = strips[0].pivot;
        let is_far = |&rows: &usize| {
            self.split.starts(rows, pivot.max(self.split.base)) * strips.len() as u64 > NEAR_LINES
        };
        let far_rows = (0..self.batches.rows).filter(is_far).count();
        let mut stretches = Vec::new();
        let mut tiles = itertools::iproduct!(0..strips.len(), 0..visits.len()).peekable();
        while let Some((track, at)) = tiles.next() {
            let (next_track, next_at) = tiles.peek().copied().unwrap_or((track, at));
            let ahead = visits[next_at].ahead(
                &strips[next_track],
                &slots[next_track * lines..],
                far_rows,
                &mut stretches,
            );
            let strip = &strips[track];
            let slots = &mut slots[track * lines..][..lines];
            let resting = &visits[at].resting;
            let next = &visits[next_at].resting;
            tile::copy_shadows(cpu, visits[at].tops.batch, slots);
            if !resting.is_empty() {
                cpu.enter(
                    #[inline(always)]
                    || match self.cellar_for(pivot) {
                        Some(cellar) => cellar.load(cpu, strip, resting, next, slots),
                        None => self.floor.load(cpu, strip, resting, next, slots),
                    },
                );
            }
            desk.solve(cpu, &mut visits[at], strip, slots, &mut presenters[track], ahead)?;
            let to_save = visits[at].for_floor.as_ref().unwrap_or(&visits[at].resting);
            if !to_save.is_empty() && pivot >= self.split.base {
                cpu.enter(
                    #[inline(always)]
                    || self.floor.save(cpu, strip, to_save, slots),
                );
            }
        }
        Ok(())
    }

    fn cellar_for(&self, pivot: u32) -> Option<&Cellar<'a>> {
        self.cellar.as_ref().filter(|_| pivot <= self.split.base)
    }

    fn begin_visit<'b>(
        &self,
        pass: &Pass,
        batch: &'b Batch,
        shadows: &'b mut Shadows<'a>,
        presenter: &Presenter,
    ) -> Result<Visit<'b, 'a>, Error> {
        let split = self.split;
        let rows = self.batches.rows;
        let pivot = pass.pivot;
        self.sweep.pages.add_resident(&mut shadows.of_bottom, pass.bottom_pages)?;
        if pivot == 0 {
            by_bottom(shadows.of_bottom[0])[EMPTY] = Lanes::default();
        }
        self.sweep.pages.will_read(shadows.of_pivot.get(pass.strips.clone()).unwrap_or_default());
        // The tops that can stand on this pivot. The first of them end in the shortest row that they can.
        let first_fitting = batch.first_lane(rows, pivot);
        let first_raised = batch.first_lane(rows, pivot.max(split.base) + 1);
        let tops = Tops { batch, rows, lanes: first_fitting..batch.first_rows.len() };
        let lanes = first_fitting..first_raised;
        let on_floor =
            || floor::resting(&tops, lanes.clone(), |start| self.starts.number(split, start));
        let (resting, for_floor) = match self.cellar_for(pivot) {
            Some(cellar) => (
                floor::resting(&tops, lanes.clone(), |start| cellar.line(start)),
                (pivot == split.base).then(on_floor),
            ),
            None => (on_floor(), None),
        };
        let first_above = if pivot == 0 { LANES } else { batch.first_lane(rows, pivot + 1) };
        Ok(Visit {
            wanted: presenter.wanted(&tops, first_above),
            tops,
            resting,
            for_floor,
            shadows,
        })
    }

    fn end_visit(&self, pass: &Pass, visit: Visit<'_, 'a>) {
        if pass.strips.end < strips(self.split, pass.pivot) {
            return;
        }
        let has_ended = visit.tops.batch.last_pivot() == pass.pivot;
        if has_ended || pass.pivot + 1 == self.split.end {
            self.sweep.pages.give_back_resident(visit.shadows.of_bottom.drain(..));
        }
        if has_ended {
            self.sweep.pages.give_back(std::mem::take(visit.shadows).of_pivot);
        }
    }

    pub fn into_cellar(self) -> Cellar<'a> {
        let floor =
            self.floor.into_pages(self.starts.counts[self.split.end as usize], self.sweep.pages);
        let shadows = self.legs.iter().flat_map(|leg| std::mem::take(&mut *lock(leg)));
        let left = self.batches.all.iter().zip(shadows.map(|shadows| shadows.of_pivot));
        Cellar::new(
            self.cpu,
            self.split,
            self.starts,
            floor,
            left.filter(|(_, pages)| !pages.is_empty()).collect(),
        )
    }
}
