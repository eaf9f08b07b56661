//! The three-row table as an engine: for boards of two or three rows, third rows, and sheets.

use super::extent::Extent;
use super::{SIDE, Table};
use crate::Error;
use crate::engines::{
    Engine, Estimate, Form, Frame, Need, Offer, Price, Probe, Question, Reach, Reply, Standing,
    Stream, View, Way, Work, on_threads,
};
use crate::game::{Board, Region};
use crate::runtime::Progress;
use crate::solver::{Job, Solver, Tuning};

/// From here on two rows are quicker in the table, whose work grows with the columns, than in the
/// sieve, whose work grows with their square.
const LONG_FOR_TWO_ROWS: u32 = 5000;
/// To take a P-position out of its tile, for a sink that wants them all.
const SECONDS_TO_SHOW: f64 = 6e-9;
const PROBED_ROWS: u32 = 5000;
/// In the engine, in its reply and in a table.
const BYTES_PER_FATE: f64 = 220.0;

static PROBE: Probe = Probe::new(|instruction_set| {
    let solve =
        || Table::new(1, instruction_set, &Progress::default()).fates(PROBED_ROWS).map(drop);
    Probe::time(Extent::of_fates(PROBED_ROWS).estimate(1).seconds, solve)
});

pub(crate) struct ThreeRows;

/// Whether it is for the P-positions of this board. A store is filled by the sieve alone.
pub(crate) fn serves(solver: &Solver, board: Board) -> bool {
    let wide = board.wide();
    let is_thin = wide.rows() == 3 || wide.rows() == 2 && wide.cols() >= LONG_FOR_TWO_ROWS;
    is_thin && solver.store.is_none() && !solver.tuning.forces_sieve()
}

/// What the table is filled for.
#[derive(Clone, Copy)]
enum Task {
    PPositions(Extent),
    Fates {
        last_r: u32,
    },
    #[cfg(feature = "figures")]
    Sheet {
        r: u32,
        last_q: u32,
    },
}

impl Task {
    fn of(solver: &Solver, question: &Question) -> Option<Self> {
        let board = question.region.bounding_box();
        match question.need {
            Need::ThirdRows { last_r } => Some(Self::Fates { last_r: last_r.unwrap_or(0) }),
            Need::Families { last_q: None, grundy: 0 } if board.rows() == 1 => {
                Some(Self::Fates { last_r: board.cols() })
            }
            #[cfg(feature = "figures")]
            Need::Sheet { r, last_q } => Some(Self::Sheet { r, last_q }),
            _ => question
                .board_to_stream()
                .filter(|&board| serves(solver, board))
                .map(|_| Self::PPositions(extent_of(&question.region))),
        }
    }

    fn estimate(self, threads: usize) -> Estimate {
        match self {
            Self::PPositions(extent) => extent.estimate(threads),
            Self::Fates { last_r } => Extent::of_fates(last_r)
                .estimate(threads)
                .with_more_bytes(BYTES_PER_FATE * f64::from(last_r)),
            #[cfg(feature = "figures")]
            Self::Sheet { r, last_q } => Extent::of_sheet(r, last_q).estimate(threads),
        }
    }
}

/// For a region that lies in a thin board, either way round.
fn extent_of(region: &Region) -> Extent {
    let board = region.bounding_box();
    if board == board.wide() {
        Extent::of_region(region)
    } else {
        Extent::of_region(&region.transposed())
    }
}

impl Engine for ThreeRows {
    fn rough_seconds(&self, solver: &Solver, question: &Question) -> Option<f64> {
        Some(Task::of(solver, question)?.estimate(1).seconds.value())
    }

    fn offer<'a>(&self, solver: &Solver, question: &Question<'a>) -> Result<Offer<'a>, Error> {
        if matches!(question.need, Need::ThirdRows { last_r: None }) {
            return Err(Error::request("say how long the third row may be"));
        }
        let task = Task::of(solver, question).expect("it has said that it can answer");
        let estimate = task.estimate(solver.threads.get());
        let offer = match task {
            Task::PPositions(extent) => offer_stream(solver, question, extent, estimate),
            Task::Fates { last_r } => {
                offer_table(solver, question, last_r, estimate, move |table| {
                    let fates = (0..).zip(table.fates(last_r)?);
                    Ok(Reply::Fates(fates.map(|(r, fate)| (vec![r], fate)).collect()))
                })
            }
            #[cfg(feature = "figures")]
            Task::Sheet { r, last_q } => offer_table(solver, question, r, estimate, move |table| {
                table.sheet(r, last_q).map(Reply::Numbers)
            }),
        };
        Ok(offer.following(followed(solver)))
    }
}

fn offer_stream<'a>(
    solver: &Solver,
    question: &Question,
    extent: Extent,
    estimate: Estimate,
) -> Offer<'a> {
    let asked = question.region.bounding_box();
    let held = question.held_for_board(Form::Stream);
    let shows_all = match question.need {
        Need::LookUps(_, reach) => reach != Reach::Known,
        _ => question.seconds_each > 0.0,
    };
    let shown = if shows_all { extent.cells() + extent.periodic_cells() } else { 0.0 };
    let estimate =
        estimate.with_more_seconds(shown * SECONDS_TO_SHOW / solver.threads.get() as f64);
    let price = Price::new(solver, estimate.with_sinks(solver, question), held);
    let work = Work::estimated(format!("solving {}", asked.wide()), price.estimate)
        .by(on_threads("by the three-row table", solver.threads.get()))
        .paced_by(&PROBE);
    let frame = Frame::new(View::whole(asked.wide(), asked), &question.region);
    let stage = work.clone();
    let stream = Stream::reply(frame.clone(), 0, move |job, sinks| {
        begin(job, &work)?.show(extent, &frame, sinks)?;
        Ok(Way::named("three-row"))
    });
    Offer::new(asked, price, stage, |_| Ok(stream)).streaming(question)
}

fn offer_table<'a>(
    solver: &Solver,
    question: &Question,
    last_r: u32,
    estimate: Estimate,
    read: impl FnOnce(Table) -> Result<Reply<'a>, Error> + 'a,
) -> Offer<'a> {
    let name = format!("the three-row table up to r = {last_r}");
    let price = Price::new(solver, estimate, question.held(Form::Kept, 0.0));
    let task = format!("filling {name}");
    let work = Work::estimated(task, price.estimate).paced_by(&PROBE);
    Offer::new(name, price, work.clone(), move |job| read(begin(job, &work)?))
        .with_standing(Standing::Preferred)
}

fn followed(solver: &Solver) -> Tuning {
    let Tuning { instruction_set, tile, .. } = solver.tuning;
    let tile = tile.filter(|&side| (1..=SIDE as u32).contains(&side));
    Tuning { instruction_set, tile, ..Tuning::default() }
}

fn begin<'a>(job: &'a Job, work: &Work) -> Result<Table<'a>, Error> {
    let tuning = followed(job.solver);
    job.follows_only(tuning, "the three-row table");
    job.leaves_others_idle(&work.task);
    work.begin(job)?;
    let table = Table::new(job.threads(), tuning.instruction_set(), &job.progress);
    Ok(tuning.tile.map_or(table, |side| table.with_side(side)))
}
