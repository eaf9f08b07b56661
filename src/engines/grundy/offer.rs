//! The Grundy values of a board, as an engine: those of chosen positions, or how often each occurs.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;

use super::{Sweeper, ValuedBlock, seconds};
use crate::Error;
use crate::engines::{
    EachAsked, Engine, Form, GrundyCounts, Job, Key, Need, Offer, Price, Probe, Question, Selected,
    Settings, Tuning, Valuer, Values, ValuesOf, Wanted, Work,
};
use crate::game::{Below, Board};
use crate::runtime::{PerThread, Progress};

/// The most positions in a block.
const BLOCK: Key = Key::large_number("block", "positions");
pub(crate) const KEYS: &[Key] = &[BLOCK];

const SECONDS_TO_START: f64 = 1e-3;

static PROBE: Probe = Probe::new(|instruction_set| {
    let board = Board::new(11, 12).map_err(Error::request)?;
    let sweeper =
        Sweeper { threads: 1, instruction_set, block: None, progress: &Progress::default() };
    Probe::time(sweeper.estimate(board).0.seconds, || sweeper.solve(board, &|_| ()))
});

pub(crate) struct GrundyBlocks;

impl Engine<ValuesOf> for GrundyBlocks {
    fn rough_seconds(&self, _: &Settings, question: &Question<ValuesOf>) -> Option<f64> {
        (question.need.wanted == Wanted::GRUNDY)
            .then(|| rough_seconds(question.region.bounding_box()))
    }

    fn offer(
        &self,
        settings: &Settings,
        question: &Question<ValuesOf>,
    ) -> Result<Offer<Valuer>, Error> {
        let board = question.region.bounding_box().wide();
        Ok(offer(settings, question, 0.0, move |_, work| {
            let valuer: Valuer =
                Box::new(move |job, each| values_of(&begin(job, &work)?, board, each));
            Ok(valuer)
        }))
    }

    fn selected_by(&self, tuning: &Tuning) -> Selected {
        selected_by(tuning)
    }
}

impl Engine<GrundyCounts> for GrundyBlocks {
    fn rough_seconds(&self, _: &Settings, question: &Question<GrundyCounts>) -> Option<f64> {
        Some(rough_seconds(question.region.bounding_box()))
    }

    fn offer(
        &self,
        settings: &Settings,
        question: &Question<GrundyCounts>,
    ) -> Result<Offer<Vec<Vec<u64>>>, Error> {
        let board = question.region.bounding_box().wide();
        let by_cells = question.need.by_cells;
        let bytes = question.need.bytes(board, settings.threads.get());
        let most_cells = if by_cells { board.cells() } else { 0 };
        Ok(offer(settings, question, bytes, move |job, work| {
            count(&begin(job, &work)?, board, most_cells)
        }))
    }

    fn selected_by(&self, tuning: &Tuning) -> Selected {
        selected_by(tuning)
    }
}

fn selected_by(tuning: &Tuning) -> Selected {
    if tuning.number::<u64>(BLOCK).is_some() { Selected::UnlessTooLarge } else { Selected::No }
}

fn rough_seconds(board: Board) -> f64 {
    seconds(board, 1).value() + SECONDS_TO_START
}

/// For a sweep whose reply takes so many `bytes`.
fn offer<N: Need>(
    settings: &Settings,
    question: &Question<N>,
    bytes: f64,
    start: impl FnOnce(&Job, Work) -> Result<N::Reply, Error> + 'static,
) -> Offer<N::Reply> {
    let asked = question.region.bounding_box();
    let (estimate, is_possible) = sweeper(settings, &Progress::default()).estimate(asked.wide());
    let price = Price::new(settings, estimate, question.held_for_board(Form::Kept) + bytes);
    let task = format!("finding the Grundy values of {}", asked.wide());
    let work = Work::estimated(task, price.estimate).paced_by(&PROBE);
    let name = format!("{asked} with Grundy values");
    let mut offer = Offer::new(name, price, work.clone(), move |job| start(job, work));
    if asked.cells() > Values::MOST_CELLS {
        offer = offer.past(Error::TooManyCells(Values::MOST_CELLS));
    }
    offer.price.fits &= is_possible;
    offer.following(settings.tuning.only(KEYS))
}

fn sweeper<'a>(settings: &Settings, progress: &'a Progress) -> Sweeper<'a> {
    let threads = settings.threads.get();
    let instruction_set = settings.tuning.instruction_set();
    Sweeper { threads, instruction_set, block: settings.tuning.number(BLOCK), progress }
}

fn begin<'a>(job: &'a Job, work: &Work) -> Result<Sweeper<'a>, Error> {
    job.follows_only(&job.settings.tuning.only(KEYS), "Grundy values");
    job.leaves_others_idle(&work.task);
    work.begin(job)?;
    Ok(sweeper(job.settings, &job.progress))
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
    Ok(GrundyCounts::merged(by_thread.take_all()))
}
