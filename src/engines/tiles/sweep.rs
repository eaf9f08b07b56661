//! Solving all tiles, on all threads.
//!
//! A *pass* takes a few strips through all batches, one *leg* of them at a time. Passes start in order, and
//! each follows the one before it. That is the only order that the tiles of a split need, so there is no
//! halt between one pivot and the next.

use std::path::Path;
use std::sync::Mutex;

use itertools::Itertools;
use rayon::prelude::*;

use super::batches::{Batch, Batches, LANES};
use super::cellar::Cellar;
use super::desk::{Desk, Shadows, Track, Visit};
use super::floor::{self, Floor, Starts};
use super::pages::Pages;
use super::passes::{self, Pass};
use super::plan::Plan;
use super::show::{Presenter, most_steps};
use super::split::Split;
use super::strip::{EMPTY, Strip, strips};
use super::tile::{self, Lanes, Tops, by_bottom};
use crate::Error;
use crate::engines::{Frame, Sink};
use crate::runtime::kernel::{Cpu, OnCpu};
use crate::runtime::{Buffer, Control, Progress, lock, thread_pool};

/// So many lines of the top's shadows stay in the second cache, beside all else that passes through it.
const NEAR_LINES: u64 = 6000;

/// Shows `sinks` the P-positions of the plan's region. Pages that do not fit wait in `folder`.
pub fn sweep(
    plan: &Plan,
    frame: &Frame,
    folder: Option<&Path>,
    progress: &Progress,
    sinks: &[&dyn Sink],
) -> Result<(), Error> {
    thread_pool(plan.threads)?.install(|| {
        let deal = |split| Batches::new(split, most_steps(frame, sinks), progress);
        let batches = plan.splits.par_iter().map(deal).collect::<Result<Vec<_>, _>>()?;
        let dealt = || plan.splits.iter().zip(&batches);
        progress.count_to(dealt().map(|(split, batches)| passes::tiles(split, batches)).sum());
        // Only the pages that are used take any memory.
        let lines = LANES
            * dealt()
                .map(|(split, batches)| passes::most_pages(plan, split, batches))
                .sum::<usize>();
        let mut memory = Buffer::new(lines)?;
        let pages =
            Pages::new(memory.lines(lines).as_chunks_mut().0, plan.pages_in_memory.zip(folder))?;
        plan.instruction_set.run(Sweep {
            plan,
            batches: &batches,
            pages: &pages,
            frame,
            progress,
            sinks,
        })
    })
}

#[derive(Clone, Copy)]
struct Sweep<'s, 'a> {
    plan: &'a Plan,
    /// For each split.
    batches: &'a [Batches],
    pages: &'s Pages<'a>,
    frame: &'a Frame,
    progress: &'a Progress,
    sinks: &'a [&'a dyn Sink],
}

impl OnCpu for Sweep<'_, '_> {
    type Output = Result<(), Error>;

    fn run<C: Cpu>(self, cpu: C) -> Result<(), Error> {
        let mut cellar = None;
        for (split, batches) in self.plan.splits.iter().zip(self.batches) {
            let stage = Stage {
                sweep: self,
                split,
                batches,
                legs: batches
                    .all
                    .chunks(self.plan.batches_in_leg)
                    .map(Leg::new)
                    .map(Mutex::new)
                    .collect(),
                starts: Starts::new(split),
                floor: Floor::new(strips(split, split.end)),
                cellar,
                control: Control::default(),
            };
            let passes = passes::passes(self.plan, split);
            stage.control.on_all_threads(|| stage.work(cpu, &passes))?;
            cellar = (split.end <= split.pivot).then(|| stage.into_cellar(cpu));
        }
        Ok(())
    }
}

/// Some batches in a row, which one pass has at a time.
struct Leg<'a> {
    next_pass: usize,
    shadows: Vec<Shadows<'a>>,
}

impl Leg<'_> {
    fn new(batches: &[Batch]) -> Self {
        Self { next_pass: 0, shadows: batches.iter().map(|_| Shadows::default()).collect() }
    }
}

/// The part of a sweep that has one split.
struct Stage<'s, 'a> {
    sweep: Sweep<'s, 'a>,
    split: &'a Split,
    batches: &'a Batches,
    legs: Vec<Mutex<Leg<'a>>>,
    starts: Starts,
    floor: Floor<'a>,
    cellar: Option<Cellar<'a>>,
    control: Control,
}

impl<'a> Stage<'_, 'a> {
    fn work<C: Cpu>(&self, cpu: C, passes: &[Pass]) -> Result<(), Error> {
        let (Sweep { plan, frame, sinks, .. }, slots) =
            (self.sweep, self.batches.slots.next_power_of_two());
        let lines = slots * plan.strips_in_pass;
        let mut memory = Buffer::new(lines)?;
        let track = |slots| Track { slots, presenter: Presenter::new(self.split, frame, sinks) };
        let mut tracks = memory.lines(lines).chunks_exact_mut(slots).map(track).collect_vec();
        let mut strips = tracks.iter().map(|_| Strip::default()).collect_vec();
        let mut desk = Desk::new(self.sweep.pages, self.split.bottom.len());
        while let Some(pass) = self.control.next(passes)? {
            for (strip, track, number) in
                itertools::izip!(&mut strips, &mut tracks, pass.strips.clone())
            {
                strip.plan(self.split, pass.pivot, number);
                track.presenter.begin(strip);
            }
            self.pass(cpu, pass, &strips[..pass.strips.len()], &mut tracks, &mut desk)?;
        }
        tracks.into_iter().for_each(|track| track.presenter.finish());
        Ok(())
    }

    fn pass<C: Cpu>(
        &self,
        cpu: C,
        pass: &Pass,
        strips: &[Strip],
        tracks: &mut [Track],
        desk: &mut Desk<'_, 'a>,
    ) -> Result<(), Error> {
        let Sweep { plan, pages, progress, .. } = self.sweep;
        let (starts, has_floor) =
            (self.starts.counts[pass.pivot as usize], pass.pivot >= self.split.base);
        let is_live = |batch: &Batch| batch.last_pivot() >= pass.pivot;
        let legs = self.batches.all.chunks(plan.batches_in_leg).zip(&self.legs);
        for (number, (batches, leg)) in
            legs.filter(|(batches, _)| batches.iter().any(is_live)).enumerate()
        {
            let in_turn = || leg.try_lock().ok().filter(|leg| leg.next_pass == pass.number);
            let mut leg = self.control.wait_for(in_turn)?;
            if number == 0 && has_floor {
                strips.iter().for_each(|strip| self.floor.open(strip, starts, pages));
            }
            let live = batches.iter().zip(&mut leg.shadows).filter(|(batch, _)| is_live(batch));
            let begin =
                |(batch, shadows)| self.begin_visit(pass, batch, shadows, &tracks[0].presenter);
            let mut visits = live.map(begin).collect_vec();
            self.leg(cpu, strips, &mut visits, tracks, desk)?;
            progress.advance((strips.len() * visits.len()) as u64)?;
            visits.into_iter().for_each(|visit| self.end_visit(pass, visit));
            leg.next_pass += 1;
        }
        for strip in strips {
            self.floor.trim(strip, starts, pages);
            self.cellar_for(pass.pivot).inspect(|cellar| cellar.release(strip, pages));
        }
        Ok(())
    }

    /// A strip goes through all batches of the leg before the next does, while its slots are in a cache.
    fn leg<C: Cpu>(
        &self,
        cpu: C,
        strips: &[Strip],
        visits: &mut [Visit<'_, 'a>],
        tracks: &mut [Track],
        desk: &mut Desk<'_, 'a>,
    ) -> Result<(), Error> {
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
                tracks[next_track].slots,
                far_rows,
                &mut stretches,
            );
            let (strip, track) = (&strips[track], &mut tracks[track]);
            let (resting, next) = (&visits[at].resting, &visits[next_at].resting);
            tile::copy_shadows(cpu, visits[at].tops.batch, track.slots);
            if !resting.is_empty() {
                cpu.enter(
                    #[inline(always)]
                    || match self.cellar_for(pivot) {
                        Some(cellar) => cellar.load(cpu, strip, resting, next, track.slots),
                        None => self.floor.load(cpu, strip, resting, next, track.slots),
                    },
                );
            }
            desk.solve(cpu, &mut visits[at], strip, track, ahead)?;
            let to_save = visits[at].for_floor.as_ref().unwrap_or(&visits[at].resting);
            if !to_save.is_empty() && pivot >= self.split.base {
                cpu.enter(
                    #[inline(always)]
                    || self.floor.save(cpu, strip, to_save, track.slots),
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
    ) -> Visit<'b, 'a> {
        let (split, rows, pivot) = (self.split, self.batches.rows, pass.pivot);
        if shadows.of_bottom.is_empty() {
            let page = self.sweep.pages.take_resident();
            by_bottom(page)[EMPTY] = Lanes::default();
            shadows.of_bottom.push(page);
        }
        shadows.of_bottom.resize_with(pass.bottom_pages, || self.sweep.pages.take_resident());
        self.sweep.pages.will_read(shadows.of_pivot.get(pass.strips.clone()).unwrap_or_default());
        let tops =
            Tops { batch, rows, lanes: batch.first_lane(rows, pivot)..batch.first_rows.len() };
        let lanes = tops.lanes.start..batch.first_lane(rows, pivot.max(split.base) + 1);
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
        Visit { wanted: presenter.wanted(&tops, first_above), tops, resting, for_floor, shadows }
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

    fn into_cellar<C: Cpu>(self, cpu: C) -> Cellar<'a> {
        let floor =
            self.floor.into_pages(self.starts.counts[self.split.end as usize], self.sweep.pages);
        let shadows = self.legs.iter().flat_map(|leg| std::mem::take(&mut lock(leg).shadows));
        let left = self.batches.all.iter().zip(shadows.map(|shadows| shadows.of_pivot));
        Cellar::new(
            cpu,
            self.split,
            self.starts,
            floor,
            left.filter(|(_, pages)| !pages.is_empty()).collect(),
        )
    }
}
