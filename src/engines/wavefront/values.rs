//! The wavefront as an engine for Grundy values: of chosen positions, of all, or how often each occurs.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;

use super::cost::Cost;
use super::offer::{BYTES_TO_WATCH, SECONDS_TO_SHOW, begin, followed, limits, selected_by, work};
use super::sweep::Sweeper;
use super::watch::{Audience, Watch};
use super::{Task, turned_wide};
use crate::Error;
use crate::engines::valued::Valued;
use crate::engines::{
    EachAsked, Engine, FewRows, Form, Found, GrundyCounts, Job, Kept, Need, Offer, Positions,
    Price, Question, Selected, Settings, Tuning, Valuer, Values, ValuesOf, Wanted, Work,
};
use crate::game::{Below, Region};
use crate::runtime::PerThread;

pub(crate) struct WavefrontValues;

/// What is done with the values, besides finding them.
#[derive(Clone, Copy, Default)]
struct Use {
    sees_all: bool,
    bytes: f64,
}

fn rough_seconds(region: &Region) -> Option<f64> {
    // One of the rows is the Nim heap.
    limits(region, FewRows::default().len() - 1)
        .map(|limits| Cost::of(&Task::values(&limits)).seconds)
}

/// `start` gets the region turned wide, and what has to be begun.
fn offer<N: Need>(
    settings: &Settings,
    question: &Question<N>,
    used: Use,
    start: impl FnOnce(&Job, Region, Work, Cost) -> Result<N::Reply, Error> + 'static,
) -> Offer<N::Reply> {
    let wide = turned_wide(&question.region);
    let limits = wide.limits();
    let cost = Cost::of(&Task::values(&limits));
    let positions = Below::estimate(&limits);
    let seconds = if used.sees_all { SECONDS_TO_SHOW * positions } else { 0.0 };
    let bytes = used.bytes + question.held(Form::Kept, positions);
    let price = Price::new(settings, cost.estimate(settings.threads.get(), seconds), bytes);
    let name = wide.board().map_or(wide.to_string(), |board| board.to_string());
    let work =
        work(format!("finding the Grundy values of {name}"), &cost, settings, price.estimate);
    let name = format!("{} with Grundy values", question.region);
    let mut offer = Offer::new(name, price, work.clone(), move |job| start(job, wide, work, cost));
    offer.positions = positions;
    if limits.iter().copied().map(u64::from).sum::<u64>() > Values::MOST_CELLS {
        offer = offer.past(Error::TooManyCells(Values::MOST_CELLS));
    }
    offer.following(followed(settings))
}

impl Engine<ValuesOf> for WavefrontValues {
    fn rough_seconds(&self, _: &Settings, question: &Question<ValuesOf>) -> Option<f64> {
        (question.need.wanted == Wanted::GRUNDY).then(|| rough_seconds(&question.region))?
    }

    fn offer(
        &self,
        settings: &Settings,
        question: &Question<ValuesOf>,
    ) -> Result<Offer<Valuer>, Error> {
        // Each bar, or each move of a position, is watched.
        let used = Use { sees_all: false, bytes: BYTES_TO_WATCH * question.region.cells() as f64 };
        Ok(offer(settings, question, used, |_, wide, work, cost| {
            let valuer: Valuer =
                Box::new(move |job, each| values_of(begin(job, &work, &cost)?, &wide, each));
            Ok(valuer)
        }))
    }

    fn selected_by(&self, tuning: &Tuning) -> Selected {
        selected_by(tuning)
    }
}

impl Engine<GrundyCounts> for WavefrontValues {
    fn rough_seconds(&self, _: &Settings, question: &Question<GrundyCounts>) -> Option<f64> {
        rough_seconds(&question.region)
    }

    fn offer(
        &self,
        settings: &Settings,
        question: &Question<GrundyCounts>,
    ) -> Result<Offer<Vec<Vec<u64>>>, Error> {
        let by_cells = question.need.by_cells;
        let bytes = question.need.bytes(question.region.bounding_box(), settings.threads.get());
        Ok(offer(
            settings,
            question,
            Use { sees_all: by_cells, bytes },
            move |job, wide, work, cost| {
                let sweeper = begin(job, &work, &cost)?;
                if by_cells {
                    return count_by_cells(sweeper, &wide);
                }
                let audience =
                    Audience { watch: Watch::default(), show: &|_| Ok(()), counts: true };
                Ok(vec![sweeper.solve(&Task::values(&wide.limits()), &audience)?])
            },
        ))
    }

    fn selected_by(&self, tuning: &Tuning) -> Selected {
        selected_by(tuning)
    }
}

impl Engine<Positions> for WavefrontValues {
    fn rough_seconds(&self, _: &Settings, question: &Question) -> Option<f64> {
        let is_able = question.need.wanted == Wanted::GRUNDY && Valued::can_serve(question.need);
        is_able.then(|| rough_seconds(&question.region))?
    }

    fn offer(&self, settings: &Settings, question: &Question) -> Result<Offer, Error> {
        let region = question.region.clone();
        let used = Use { sees_all: true, bytes: Valued::bytes(&turned_wide(&region).limits()) };
        Ok(offer(settings, question, used, |job, wide, work, cost| {
            let values = all_values(begin(job, &work, &cost)?, &wide.limits())?;
            let solution = Box::new(Valued::new(&region, Wanted::GRUNDY, values));
            Ok(Found::Kept(Kept { region, solution }))
        }))
    }

    fn selected_by(&self, tuning: &Tuning) -> Selected {
        selected_by(tuning)
    }
}

fn values_of(sweeper: Sweeper, wide: &Region, each: &EachAsked) -> Result<Vec<u32>, Error> {
    let limits = wide.limits();
    let task = &Task::values(&limits);
    let numbering = Below::new(limits);
    let mut ranks = Vec::new();
    let mut columns = Vec::new();
    let watch = Watch::lines(task, |visit| {
        each(&mut |rows| {
            if let Some((rows, _)) = rows.turned_to(&mut columns, |rows| wide.holds(rows, false)) {
                ranks.push(numbering.rank(&rows));
                visit(&rows);
            }
        });
    });
    let wanted = ranks.iter().copied().sorted_unstable().dedup().collect_vec();
    let values: Vec<AtomicU16> = bytemuck::zeroed_vec(wanted.len());
    let value_of = |rank: u64| &values[wanted.partition_point(|&other| other < rank)];
    let show = &|positions: &[FewRows]| {
        for [value, rows @ ..] in positions {
            value_of(numbering.rank(rows)).store(*value as u16, Relaxed);
        }
        Ok(())
    };
    sweeper.solve(task, &Audience { watch, show, counts: false })?;
    Ok(ranks.into_iter().map(|rank| value_of(rank).load(Relaxed).into()).collect())
}

/// By rank.
fn all_values(sweeper: Sweeper, limits: &[u32]) -> Result<Vec<u16>, Error> {
    let numbering = Below::new(limits.into());
    let values: Vec<AtomicU16> = bytemuck::zeroed_vec(numbering.count() as usize);
    let show = &|positions: &[FewRows]| {
        for [value, rows @ ..] in positions {
            values[numbering.rank(rows) as usize].store(*value as u16, Relaxed);
        }
        Ok(())
    };
    sweeper.solve(&Task::values(limits), &Audience { watch: Watch::ALL, show, counts: false })?;
    Ok(values.into_iter().map(AtomicU16::into_inner).collect())
}

/// `[cells][value]`.
fn count_by_cells(sweeper: Sweeper, wide: &Region) -> Result<Vec<Vec<u64>>, Error> {
    let empty = || (0..=wide.cells() as usize).map(|cells| vec![0; cells]).collect();
    let by_thread = PerThread::<Vec<Vec<u64>>>::new(sweeper.threads);
    let show = &|positions: &[FewRows]| {
        by_thread.with(empty, |counts| {
            for [value, rows @ ..] in positions {
                counts[rows.iter().sum::<u32>() as usize][*value as usize] += 1;
            }
        });
        Ok(())
    };
    sweeper.solve(
        &Task::values(&wide.limits()),
        &Audience { watch: Watch::ALL, show, counts: false },
    )?;
    Ok(GrundyCounts::merged(by_thread.take_all()))
}
