//! Solving line by line, as an engine: for regions, and for any value of their positions.

use super::{Plan, Size, SolvedRegion};
use crate::Error;
use crate::engines::{
    Engine, Estimate, Form, Found, Interest, Job, Kept, LookUp, Moves, Need, Offer, Positions,
    Price, Probe, Question, SYMMETRY, Settings, Sink, Solution, Symmetry, Tuning, Usage, Valuer,
    Values, ValuesOf, Wanted, Work, on_threads, values_of,
};
use crate::game::{Bite, Board, Magnitude, Outcome, Region, Rows, Staircase};
use crate::runtime::{Progress, thread_pool};

/// About how many positions of a region there are for each P-position.
pub(crate) const POSITIONS_PER_P_POSITION: f64 = 20.0;
const SECONDS_TO_START: f64 = 1e-4;

pub(crate) static PROBE: Probe = Probe::new(|_| {
    let cells = Region::new(None, None, Some(55)).map_err(Error::request)?;
    let plan = Plan::new(&cells, Wanted::OUTCOMES, Symmetry::Assumed, Probe::BYTES);
    let solve = || SolvedRegion::solve(&plan, &Progress::default()).map(drop);
    let pool = thread_pool(1)?;
    Probe::time(plan.estimate(1).seconds, || pool.install(solve))
});

/// Refuses at once what could not even be counted at once.
pub(crate) fn within_limits(region: &Region) -> Result<(), Error> {
    let bars = (0..64).filter_map(|row| Board::new(row + 1, region.limit(row)).ok());
    let past = |what| Err(Error::PastLimit(format!("{region}: {what}; ask for less")));
    if bars.map(Board::positions).any(|positions| positions.is_none()) {
        past("that is more than 2^64 positions".into())
    } else if region.cells() > Staircase::MAX_WRITTEN_CELLS {
        past(format!("the limit is {} cells", Staircase::MAX_WRITTEN_CELLS))
    } else {
        Ok(())
    }
}

pub(crate) struct LineByLine;

impl Engine<Positions> for LineByLine {
    fn rough_seconds(&self, _: &Settings, question: &Question) -> Option<f64> {
        Some(rough_seconds(&question.region, question.need.wanted))
    }

    fn offer(&self, settings: &Settings, question: &Question) -> Result<Offer, Error> {
        let region = question.region.clone();
        offer(settings, question, question.need, |solved, going_through| {
            Found::Kept(Kept { region, solution: Box::new(KeptLines { solved, going_through }) })
        })
    }
}

impl Engine<ValuesOf> for LineByLine {
    fn rough_seconds(&self, _: &Settings, question: &Question<ValuesOf>) -> Option<f64> {
        Some(rough_seconds(&question.region, question.need.wanted))
    }

    fn offer(
        &self,
        settings: &Settings,
        question: &Question<ValuesOf>,
    ) -> Result<Offer<Valuer>, Error> {
        let ValuesOf { wanted, symmetry } = question.need;
        let look_ups = Positions::ANY_LOOK_UPS.wanting(wanted).with_symmetry(symmetry);
        offer(settings, question, look_ups, |solved, _| -> Valuer {
            let kept = KeptLines { solved, going_through: None };
            Box::new(move |_, each| Ok(values_of(&kept, each)))
        })
    }
}

fn rough_seconds(region: &Region, wanted: Wanted) -> f64 {
    if within_limits(region).is_err() {
        return f64::INFINITY;
    }
    let size = Size::at_most(&region.limits(), region.cells());
    size.seconds_for_lines() + size.seconds_for_values(wanted) + SECONDS_TO_START
}

/// For solving the question's region as `positions` says. `reply` also gets the work of going through them.
fn offer<N: Need>(
    settings: &Settings,
    question: &Question<N>,
    positions: Positions,
    reply: impl FnOnce(SolvedRegion, Option<Work>) -> N::Reply + 'static,
) -> Result<Offer<N::Reply>, Error> {
    let region = &question.region;
    within_limits(region)?;
    let may_mirror = settings.tuning.is_yes(SYMMETRY) != Some(false);
    let symmetry = if may_mirror { positions.symmetry } else { Symmetry::Tested };
    let plan = Plan::new(region, positions.wanted, symmetry, settings.memory);
    let threads = settings.threads.get();
    let count = plan.size.positions;
    let price = Price::new(settings, plan.estimate(threads), question.held(Form::Kept, count));
    let stages = Stages::new(&plan, positions, price.estimate, threads);
    let all_stages = stages.all();
    let name =
        region.board().map_or_else(|| format!("solving {region}"), |board| board.to_string());
    let followed = Tuning::default().with_yes(SYMMETRY, plan.mirrored);
    let own = followed.clone();
    let start = move |job: &Job| {
        job.follows_only(&own, "a region that is solved without its bounding box");
        Ok(reply(stages.solve(job, &plan)?, stages.going_through))
    };
    let mut offer = Offer::new(name, price, all_stages[0].clone(), start).following(followed);
    offer.stages = all_stages;
    offer.positions = count;
    if positions.has_values() && region.cells() > Values::MOST_CELLS {
        offer = offer.past(Error::TooManyCells(Values::MOST_CELLS));
    }
    Ok(offer)
}

struct Stages {
    outcomes: Work,
    grundy: Option<Work>,
    remoteness: Option<Work>,
    going_through: Option<Work>,
}

impl Stages {
    fn new(plan: &Plan, positions: Positions, whole: Estimate, threads: usize) -> Self {
        let stage = |task: &str, seconds: f64| {
            let seconds = Magnitude::of(seconds / plan.busy_threads(threads));
            Work::estimated(format!("{task} {}", plan.region), Estimate { seconds, ..whole })
                .by(on_threads("line by line", threads))
                .paced_by(&PROBE)
        };
        let size = plan.size;
        let each = positions.seconds_each;
        let going_through = match positions.usage {
            Usage::PPositions => {
                Some(1e-8 * size.lines + each * size.positions / POSITIONS_PER_P_POSITION)
            }
            Usage::All(Moves::Counted) => {
                Some(2.0 * size.seconds_for_lines() + each * size.positions)
            }
            Usage::All(_) => Some(1e-8 * size.lines + each * size.positions),
            Usage::LookUps(..) => None,
        };
        let values = |task, wanted| stage(task, size.seconds_for_values(wanted));
        Self {
            outcomes: stage("solving", plan.seconds_for_outcomes()),
            grundy: plan
                .wanted
                .grundy
                .then(|| values("finding the Grundy values of", Wanted::GRUNDY)),
            remoteness: plan
                .wanted
                .remoteness
                .then(|| values("finding the remoteness of", Wanted::REMOTENESS)),
            going_through: going_through.map(|seconds| stage("going through", seconds)),
        }
    }

    fn all(&self) -> Vec<Work> {
        let later = [&self.grundy, &self.remoteness, &self.going_through].into_iter().flatten();
        std::iter::once(&self.outcomes).chain(later).cloned().collect()
    }

    fn solve(&self, job: &Job, plan: &Plan) -> Result<SolvedRegion, Error> {
        job.leaves_others_idle(&self.outcomes.task);
        job.in_pool(|| {
            self.outcomes.begin(job)?;
            let mut solved = SolvedRegion::solve(plan, &job.progress)?;
            if let Some(work) = &self.grundy {
                work.begin(job)?;
                solved.add_grundy(&job.progress)?;
            }
            if let Some(work) = &self.remoteness {
                work.begin(job)?;
                solved.add_remoteness(&job.progress)?;
            }
            Ok(solved)
        })
    }
}

impl LookUp for &SolvedRegion {
    fn holds(&self, rows: Rows) -> bool {
        self.region.holds(rows, false)
    }

    fn outcome(&mut self, rows: Rows) -> Result<Outcome, Error> {
        Ok(self.facts(rows).outcome)
    }

    fn winning_moves(&mut self, rows: Rows) -> Result<Vec<Bite>, Error> {
        Ok(SolvedRegion::winning_moves(self, rows))
    }

    fn values(&self, rows: Rows) -> Values {
        let facts = self.facts(rows);
        Values { grundy: facts.grundy, remoteness: facts.remoteness }
    }
}

#[derive(Debug)]
struct KeptLines {
    solved: SolvedRegion,
    /// If that was planned for.
    going_through: Option<Work>,
}

impl KeptLines {
    fn show(&self, job: &Job, moves: Option<Moves>, sink: &dyn Sink) -> Result<(), Error> {
        if let Some(work) = &self.going_through {
            work.begin(job)?;
        }
        if moves.is_none() && sink.interest() == Interest::CountsByCells {
            sink.take_counts(&self.solved.p_positions_by_cells(&job.progress)?);
            return Ok(());
        }
        job.in_pool(|| self.solved.show(moves, &job.progress, sink))
    }
}

impl Solution for KeptLines {
    fn look_up(&self) -> Box<dyn LookUp + '_> {
        Box::new(&self.solved)
    }

    fn show_quickly(
        &self,
        job: &Job,
        moves: Option<Moves>,
        sink: &dyn Sink,
    ) -> Option<Result<(), Error>> {
        Some(self.show(job, moves, sink))
    }
}
