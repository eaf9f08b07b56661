//! The tiles as an engine: for the P-positions of a board, or of what lies below a staircase.

use itertools::Itertools;

use super::batches::MOST_TOPS;
use super::plan::{Plan, all_splits, quickest_chain};
use super::split::{MOST_ROWS, Split};
use super::sweep::sweep;
use crate::Error;
use crate::engines::{
    Engine, Form, Found, Frame, Job, Key, Offer, Positions, Price, Probe, Question, Reach,
    SYMMETRY, Selected, Settings, Sink, Stream, Tuning, Usage, View, Way, Work, on_threads,
};
use crate::game::{Below, Board, Region};
use crate::runtime::{Progress, machine};

const WAY: Key = Key::words("way", &[NAME]);
/// The rows in every top.
const TOP: Key = Key::number("top", "rows");
pub(crate) const KEYS: &[Key] = &[WAY, TOP];
const NAME: &str = "tiles";

/// What it does at best, on one thread.
const LEAST_SECONDS_PER_POSITION: f64 = 6e-11;
const LEAST_SECONDS: f64 = 4e-3;
/// To take a P-position out of its tile, for a sink that wants them all.
const SECONDS_TO_SHOW: f64 = 1e-8;
/// With fewer P-positions for each look-up, the caller keeps them all, and needs blocks to do that in little room.
const P_POSITIONS_PER_LOOKUP: f64 = 10.0;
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

impl Engine<Positions> for Tiles {
    fn rough_seconds(&self, settings: &Settings, question: &Question) -> Option<f64> {
        let board = question.region.bounding_box();
        let needs_blocks = match question.need.usage {
            Usage::LookUps(count, Reach::Known) => {
                count * P_POSITIONS_PER_LOOKUP >= board.about_p_positions()
            }
            Usage::LookUps(..) => true,
            _ => question.need.head_columns.is_some(),
        };
        let is_in_range = (3..=2 * MOST_ROWS as u32 + 1).contains(&board.wide().rows())
            && board.wide().cols() < u16::MAX.into()
            && board.positions().is_some();
        let is_alone = settings.processes.get() == 1;
        let is_able = question.need.can_stream() && !needs_blocks && is_in_range && is_alone;
        let positions = || Below::estimate(&limits(&question.region));
        is_able.then(|| LEAST_SECONDS + positions() * LEAST_SECONDS_PER_POSITION)
    }

    fn offer(&self, settings: &Settings, question: &Question) -> Result<Offer, Error> {
        let region = &question.region;
        let asked = region.bounding_box();
        let limits = limits(region);

        // 1. Take the cheapest plan.
        let held = question.held_for_board(Form::Stream);
        let candidates = candidates(&limits, settings.tuning.number(TOP));
        let plans = candidates.into_iter().map(|splits| priced(settings, splits, held));
        let Some((plan, mut price)) = plans.min_by(|(_, a), (_, b)| a.rank(b)) else {
            return Err(Error::PastLimit(format!("{asked} has too many tops for tiles")));
        };

        // 2. Add the time of a caller who wants to see every P-position.
        let sweep_seconds = price.estimate.seconds;
        let seconds_each = question.need.seconds_each;
        if seconds_each > 0.0 {
            let shown =
                asked.about_p_positions() * Below::estimate(&limits) / asked.about_positions();
            let seconds = shown * (seconds_each + SECONDS_TO_SHOW) / plan.threads as f64;
            price.estimate = price.estimate.with_more_seconds(seconds);
        }

        // 3. Describe the work, and say how to start it.
        let name = region.board().map_or(region.to_string(), |board| board.wide().to_string());
        let mut work = Work::estimated(format!("solving {name}"), price.estimate)
            .by(on_threads("by tiles", plan.threads))
            .paced_by(&PROBE);
        if region.board().is_some() {
            work = work.of_storable_sweep(sweep_seconds);
        }
        let announced = work.clone();
        let followed = followed(settings, &plan);
        let frame = Frame::new(View::whole(asked.wide(), asked), region);
        let stream =
            Stream::new(frame.clone(), 0, move |job, sinks| run(job, &plan, &work, &frame, sinks));
        let offer = Offer::new(region, price, announced, |_| Ok(Found::Stream(stream)));
        // No P-position outside the region's limits is found, so none is passed over.
        Ok(offer.streaming_some(question, 0.0).following(followed))
    }

    fn selected_by(&self, tuning: &Tuning) -> Selected {
        let has_top = tuning.number::<usize>(TOP).is_some();
        let is_asked_for = tuning.word(WAY).map_or(has_top, |way| way == NAME);
        if is_asked_for { Selected::UnlessTooLarge } else { Selected::No }
    }
}

fn run(
    job: &Job,
    plan: &Plan,
    work: &Work,
    frame: &Frame,
    sinks: &[&dyn Sink],
) -> Result<Way, Error> {
    job.follows_only(&followed(job.settings, plan), "these tiles");
    work.begin(job)?;
    sweep(plan, frame, job.scratch_folder()?, &job.progress, sinks)?;
    let top_rows = plan.splits.iter().map(|split| split.top.len()).collect_vec();
    Ok(Way::named(NAME).with("top_rows", top_rows))
}

/// The greatest length of each row, with the region turned wide.
fn limits(region: &Region) -> Vec<u32> {
    let board = region.bounding_box();
    let mut limits =
        if board == board.wide() { region.limits() } else { region.transposed().limits() };
    limits.resize(board.wide().rows() as usize, 0);
    limits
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

fn priced(settings: &Settings, splits: Vec<Split>, held: f64) -> (Plan, Price) {
    let mut plan = Plan::new(splits, settings.threads.get(), settings.tuning.instruction_set());
    let price = Price::new(settings, plan.estimate(), held);
    if !price.fits && plan.splits.len() == 1 && settings.has_disk() {
        let excess =
            price.estimate.memory_bytes.value() - settings.memory as f64 * (1.0 - SPARE_SHARE);
        let unused_memory = machine::available_memory().saturating_sub(settings.memory);
        plan = plan.spilling(excess, unused_memory as f64);
    }
    let price = Price::new(settings, plan.estimate(), held);
    (plan, price)
}

fn followed(settings: &Settings, plan: &Plan) -> Tuning {
    let top = plan.splits.iter().exactly_one().ok().map(|split| split.top.len() as u64);
    let own = settings.tuning.only(&[]).with_word(WAY, Some(NAME));
    own.with_number(TOP, top).with_yes(SYMMETRY, false)
}
