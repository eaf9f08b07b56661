//! The Grundy values of a board, as an engine: those of chosen positions, or how often each occurs.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;

use super::{MOST_CELLS, Sweeper, ValuedBlock, seconds};
use crate::Error;
use crate::engines::{
    EachAsked, Engine, Form, Need, Offer, Price, Probe, Question, Reply, Wanted, Work,
};
use crate::game::{Below, Board};
use crate::runtime::{PerThread, Progress};
use crate::solver::{Forced, Job, Solver, Tuning};

const SECONDS_TO_START: f64 = 1e-3;

static PROBE: Probe = Probe::new(|instruction_set| {
    let board = Board::new(11, 12).map_err(Error::request)?;
    let sweeper =
        Sweeper { threads: 1, instruction_set, block: None, progress: &Progress::default() };
    Probe::time(sweeper.estimate(board).0.seconds, || sweeper.solve(board, &|_| ()))
});

pub(crate) struct GrundyBlocks;

impl Engine for GrundyBlocks {
    fn rough_seconds(&self, _: &Solver, question: &Question) -> Option<f64> {
        let is_able = match question.need {
            Need::ValuesOf(_) => question.wanted == Wanted::GRUNDY,
            Need::GrundyCounts { .. } => true,
            _ => false,
        };
        is_able.then(|| seconds(question.region.bounding_box(), 1).value() + SECONDS_TO_START)
    }

    fn offer<'a>(&self, solver: &Solver, question: &Question<'a>) -> Result<Offer<'a>, Error> {
        let asked = question.region.bounding_box();
        let need = question.need.clone();
        let (estimate, is_possible) = sweeper(solver, &Progress::default()).estimate(asked.wide());
        // A value is less than the number of cells, which leaves half of the table.
        let counts = match need {
            Need::GrundyCounts { by_cells: true } => {
                asked.about_cells() * (asked.about_cells() / 2.0 + 8.0)
            }
            Need::GrundyCounts { by_cells: false } => asked.about_cells(),
            _ => 0.0,
        };
        let held = question.held_for_board(Form::Kept)
            + counts * (8.0 * solver.threads.get() as f64 + 40.0);
        let price = Price::new(solver, estimate, held);
        let task = format!("finding the Grundy values of {}", asked.wide());
        let work = Work::estimated(task, price.estimate).paced_by(&PROBE);
        let mut offer =
            Offer::new(format!("{asked} with Grundy values"), price, work.clone(), move |job| {
                let sweeper = begin(job, &work)?;
                match need {
                    Need::ValuesOf(each) => {
                        values_of(&sweeper, asked.wide(), &*each).map(Reply::Numbers)
                    }
                    Need::GrundyCounts { by_cells: true } => {
                        count(&sweeper, asked.wide(), asked.cells()).map(Reply::Counts)
                    }
                    _ => count(&sweeper, asked.wide(), 0).map(Reply::Counts),
                }
            });
        if asked.cells() > MOST_CELLS {
            offer = offer.past(Error::TooManyCells(MOST_CELLS));
        }
        offer.price.fits &= is_possible;
        Ok(offer.following(followed(solver)))
    }
}

fn sweeper<'a>(solver: &Solver, progress: &'a Progress) -> Sweeper<'a> {
    let threads = solver.threads.get();
    let instruction_set = solver.tuning.instruction_set();
    Sweeper { threads, instruction_set, block: solver.tuning.forced.block, progress }
}

fn followed(solver: &Solver) -> Tuning {
    let Tuning { instruction_set, forced: Forced { block, .. }, .. } = solver.tuning;
    let forced = Forced { block, ..Forced::default() };
    Tuning { instruction_set, forced, ..Tuning::default() }
}

fn begin<'a>(job: &'a Job, work: &Work) -> Result<Sweeper<'a>, Error> {
    job.follows_only(followed(job.solver), "Grundy values");
    job.leaves_others_idle(&work.task);
    work.begin(job)?;
    Ok(sweeper(job.solver, &job.progress))
}

fn values_of(sweeper: &Sweeper, board: Board, each: &EachAsked) -> Result<Vec<u32>, Error> {
    let numbering = Below::of_board(board);
    let mut ranks = Vec::new();
    let mut columns = Vec::new();
    each(&mut |rows| {
        let turned = rows.turned_to(&mut columns, |rows| rows.fit_in(board));
        ranks.extend(turned.map(|(rows, _)| numbering.rank(&rows)));
    });
    let wanted = ranks.iter().copied().sorted_unstable().dedup().collect_vec();
    let values = wanted.iter().map(|_| AtomicU16::new(0)).collect_vec();
    let place = |rank: u64| wanted.partition_point(|&other| other < rank);
    sweeper.solve(board, &|block: &ValuedBlock| {
        for at in place(block.first_rank)..place(block.first_rank + block.values.len() as u64) {
            values[at].store(block.values[(wanted[at] - block.first_rank) as usize], Relaxed);
        }
    })?;
    Ok(ranks.iter().map(|&rank| values[place(rank)].load(Relaxed).into()).collect())
}

/// `[cells][value]`, where more cells than `most_cells` count as that many.
fn count(sweeper: &Sweeper, board: Board, most_cells: u64) -> Result<Vec<Vec<u64>>, Error> {
    let values = |cells| if cells == most_cells { board.cells() } else { cells };
    let empty = || (0..=most_cells).map(|cells| vec![0; values(cells) as usize]).collect();
    let by_thread = PerThread::<Vec<Vec<u64>>>::new(sweeper.threads);
    sweeper.solve(board, &|block: &ValuedBlock| {
        by_thread.with(empty, |counts| {
            for (&value, &tail) in block.values.iter().zip(block.tail_cells) {
                let cells = most_cells.min((block.head_cells + tail).into());
                counts[cells as usize][usize::from(value)] += 1;
            }
        });
    })?;
    let add = |mut all: Vec<Vec<u64>>, more: Vec<Vec<u64>>| {
        all.iter_mut().flatten().zip(more.iter().flatten()).for_each(|(all, more)| *all += more);
        all
    };
    Ok(by_thread.take_all().reduce(add).unwrap_or_default())
}
