//! The tiles as an engine: for the P-positions of a board, or of what lies below a staircase.

use itertools::Itertools;

use super::batches::MOST_TOPS;
use super::plan::{Plan, all_splits, quickest_chain};
use super::split::{MOST_ROWS, Split};
use super::sweep::sweep;
use crate::Error;
use crate::engines::{
    Engine, Form, Frame, Need, Offer, Price, Probe, Question, Reach, Standing, Stream, View, Way,
    Work, on_threads,
};
use crate::game::{Below, Board};
use crate::runtime::{Progress, machine};
use crate::solver::{Solver, Tuning};

/// What it does at best, on one thread.
const LEAST_SECONDS_PER_POSITION: f64 = 6e-11;
const LEAST_SECONDS: f64 = 4e-3;
/// To take a P-position out of its tile, for a sink that wants them all.
const SECONDS_TO_SHOW: f64 = 1e-8;
/// Below this many P-positions for each look-up, the sieve's blocks are the leaner way to keep them.
const P_POSITIONS_PER_LOOKUP: f64 = 10.0;
/// A plan that is much leaner is better if it is nearly as fast. Lists can take a tenth of the memory.
const HANDICAP_PER_BYTE: f64 = 2.6e-9;
/// On a whole board of more rows, lists are far quicker than their model says, and tiles gain nothing:
/// 12x38, 12x46 and 13x40 took the same time both ways, and seven to ten times the memory by tiles.
const MOST_ROWS_THAT_GAIN: u32 = 11;
/// A plan that spills leaves this share of the memory spare.
const SPARE_SHARE: f64 = 0.03;

// The small board stays in the caches, so it has a factor that was measured against larger ones.
static PROBE: Probe = Probe::new(|instruction_set| {
    let board = Board::new(8, 30).map_err(Error::request)?;
    let plan = Plan::new(vec![Split::new(&[30; 8], 4)], 1, instruction_set);
    let solve = || sweep(&plan, &View::whole(board, board).into(), None, &Progress::default(), &[]);
    // The first touch of memory can take longer than the work, so the quicker of two runs counts.
    let time = || Probe::time(plan.estimate().seconds, solve);
    Ok(4.2 * time()?.min(time()?))
});

pub(crate) struct Tiles;

/// The greatest length of each row, with the region turned wide, if tiles can answer.
fn limits(solver: &Solver, question: &Question) -> Option<Vec<u32>> {
    let board = question.board_to_stream()?;
    let tuning = &solver.tuning;
    let suits = match question.need {
        Need::LookUps(count, reach) => {
            reach == Reach::Known && count * P_POSITIONS_PER_LOOKUP < board.about_p_positions()
        }
        _ => question.head_columns.is_none(),
    };
    // Stores and clusters work with the sieve's blocks.
    let is_free = solver.store.is_none()
        && solver.processes.get() == 1
        && (tuning.forces_tiles() || !tuning.forces_sieve());
    let least_rows = if tuning.forces_tiles() { 3 } else { 4 };
    let is_in_range = (least_rows..=2 * MOST_ROWS as u32 + 1).contains(&board.wide().rows())
        && board.wide().cols() < u16::MAX.into();
    if !(suits && is_free && is_in_range) || board.positions().is_none() {
        return None;
    }
    let mut limits = if board == board.wide() {
        question.region.limits()
    } else {
        question.region.transposed().limits()
    };
    limits.resize(board.wide().rows() as usize, 0);
    Some(limits)
}

impl Engine for Tiles {
    fn rough_seconds(&self, solver: &Solver, question: &Question) -> Option<f64> {
        let limits = limits(solver, question)?;
        let seconds = LEAST_SECONDS + Below::estimate(&limits) * LEAST_SECONDS_PER_POSITION;
        Some(if solver.tuning.forces_tiles() { 0.0 } else { seconds })
    }

    fn offer<'a>(&self, solver: &Solver, question: &Question<'a>) -> Result<Offer<'a>, Error> {
        let limits = limits(solver, question).expect("it has said that it can answer");
        let asked = question.region.bounding_box();
        let held = question.held_for_board(Form::Stream);
        let plans = candidates(&limits, solver.tuning.top)
            .into_iter()
            .map(|splits| priced(solver, splits, held));
        let Some((plan, mut price)) =
            plans.min_by(|(_, a), (_, b)| handicapped(solver, *a).rank(&handicapped(solver, *b)))
        else {
            return Err(Error::PastLimit(format!("{asked} has too many tops for tiles")));
        };
        let sweep_seconds = price.estimate.seconds;
        if question.seconds_each > 0.0 {
            let shown =
                asked.about_p_positions() * Below::estimate(&limits) / asked.about_positions();
            let seconds = shown * (question.seconds_each + SECONDS_TO_SHOW) / plan.threads as f64;
            price.estimate = price.estimate.with_more_seconds(seconds);
        }
        let board = question.region.board();
        let name = board.map_or(question.region.to_string(), |x| x.wide().to_string());
        let mut work = Work::estimated(format!("solving {name}"), price.estimate)
            .by(on_threads("by tiles", plan.threads))
            .paced_by(&PROBE);
        if board.is_some() {
            work = work.of_storable_sweep(sweep_seconds);
        }
        let frame = Frame::new(View::whole(asked.wide(), asked), &question.region);
        let stage = work.clone();
        let followed = followed(solver, &plan);
        let stream = Stream::reply(frame.clone(), 0, move |job, sinks| {
            job.follows_only(followed, "these tiles");
            work.begin(job)?;
            sweep(&plan, &frame, job.scratch_folder()?, &job.progress, sinks)?;
            Ok(Way {
                top_rows: plan.splits.iter().map(|split| split.top.len()).collect(),
                ..Way::named("tiles")
            })
        });
        let offer = Offer::new(&question.region, price, stage, |_| Ok(stream));
        let mut offer = offer.streaming(question).following(followed);
        if !matches!(question.need, Need::Positions(_)) {
            // No position outside the region's limits is passed over.
            offer.handicap = 0.0;
        }
        offer.handicap += handicap(solver, offer.bytes() - held);
        if question.region.board().is_some() && asked.wide().rows() > MOST_ROWS_THAT_GAIN {
            offer.handicap += price.estimate.seconds.value();
        }
        Ok(offer.with_standing(if solver.tuning.forces_tiles() {
            Standing::Preferred
        } else {
            Standing::Usual
        }))
    }
}

/// The splits of each plan that is worth a price. A `forced` top is used alone, if it can be made.
fn candidates(limits: &[u32], forced: Option<usize>) -> Vec<Vec<Split>> {
    let splits = all_splits(limits);
    let alone = || {
        splits.iter().filter(|split| split.tops(0) <= MOST_TOPS).map(|split| vec![split.clone()])
    };
    match alone().find(|only| Some(only[0].top.len()) == forced) {
        Some(only) => vec![only],
        None => alone().chain(quickest_chain(&splits)).collect(),
    }
}

/// What counts against holding so many bytes.
fn handicap(solver: &Solver, bytes: f64) -> f64 {
    bytes * HANDICAP_PER_BYTE / solver.threads.get().min(2) as f64
}

fn handicapped(solver: &Solver, price: Price) -> Price {
    let seconds = handicap(solver, price.estimate.own_bytes());
    Price { estimate: price.estimate.with_more_seconds(seconds), ..price }
}

fn priced(solver: &Solver, splits: Vec<Split>, held: f64) -> (Plan, Price) {
    let mut plan = Plan::new(splits, solver.threads.get(), solver.tuning.instruction_set());
    let price = Price::new(solver, plan.estimate(), held);
    if !price.fits && plan.splits.len() == 1 && solver.folder_on_disk().is_some() {
        let excess =
            price.estimate.memory_bytes.value() - solver.memory as f64 * (1.0 - SPARE_SHARE);
        let unused_memory = machine::available_memory().saturating_sub(solver.memory);
        plan = plan.spilling(excess, unused_memory as f64);
    }
    let price = Price::new(solver, plan.estimate(), held);
    (plan, price)
}

fn followed(solver: &Solver, plan: &Plan) -> Tuning {
    Tuning {
        instruction_set: solver.tuning.instruction_set,
        tiles: true,
        top: plan.splits.iter().exactly_one().ok().map(|split| split.top.len()),
        symmetry: Some(false),
        ..Tuning::default()
    }
}
