//! The three-row table as an engine: for boards of two or three rows, third rows, and sheets.

use super::{Table, estimate, estimate_fates, last_r};
use crate::Error;
use crate::engines::{
    Engine, Estimate, Form, Frame, Need, Offer, Price, Probe, Question, Reply, Standing, Stream,
    View, Way, Work, on_threads,
};
use crate::game::Board;
use crate::runtime::Progress;
use crate::solver::{Job, Solver, Tuning};

/// From here on two rows are quicker in the table, whose work grows with the columns, than in the
/// sieve, whose work grows with their square.
const LONG_FOR_TWO_ROWS: u32 = 5000;

static PROBE: Probe = Probe::new(|instruction_set| {
    let table = Table { threads: 1, instruction_set, tile: None, progress: &Progress::default() };
    Probe::time(estimate(2500, 2500, 1).seconds, || table.for_each_row(2500, 2500, &|_, _| Ok(())))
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
    PPositions(Board),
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
            Need::Families { last_q: None } if board.rows() == 1 => {
                Some(Self::Fates { last_r: board.cols() })
            }
            #[cfg(feature = "figures")]
            Need::Sheet { r, last_q } => Some(Self::Sheet { r, last_q }),
            _ => question
                .board_to_stream()
                .filter(|&board| serves(solver, board))
                .map(Self::PPositions),
        }
    }

    fn estimate(self, threads: usize) -> Estimate {
        match self {
            Self::PPositions(board) => estimate(last_r(board.wide()), board.wide().cols(), threads),
            Self::Fates { last_r } => estimate_fates(last_r, threads),
            #[cfg(feature = "figures")]
            Self::Sheet { r, last_q } => estimate(r, last_q, threads),
        }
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
        Ok(match task {
            Task::PPositions(board) => offer_stream(solver, question, board, estimate),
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
        })
    }
}

fn offer_stream<'a>(
    solver: &Solver,
    question: &Question,
    asked: Board,
    estimate: Estimate,
) -> Offer<'a> {
    let held = question.held_for_board(Form::Stream) + 16.0 * asked.about_cells();
    let price = Price::new(solver, estimate.with_sinks(solver, question), held);
    let work = Work {
        task: format!("solving {}", asked.wide()),
        method: on_threads("by the three-row table", solver.threads.get()),
        estimate: price.estimate,
        probe: Some(&PROBE),
    };
    let frame = Frame::new(View::whole(asked.wide(), asked), &question.region);
    let stage = work.clone();
    let stream = Stream::reply(frame.clone(), 0, move |job, sinks| {
        begin(job, &work)?.show(&frame, sinks)?;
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
    let work = Work { task, method: String::new(), estimate: price.estimate, probe: Some(&PROBE) };
    Offer::new(name, price, work.clone(), move |job| read(begin(job, &work)?))
        .with_standing(Standing::Preferred)
}

fn begin<'a>(job: &'a Job, work: &Work) -> Result<Table<'a>, Error> {
    let tuning = job.solver.tuning;
    let followed =
        Tuning { instruction_set: tuning.instruction_set, tile: tuning.tile, ..Tuning::default() };
    job.follows_only(followed, "the three-row table");
    job.leaves_others_idle(&work.task);
    work.begin(job)?;
    let instruction_set = tuning.instruction_set();
    Ok(Table {
        threads: job.threads(),
        instruction_set,
        tile: tuning.tile,
        progress: &job.progress,
    })
}
