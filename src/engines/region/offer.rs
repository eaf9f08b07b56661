//! Solving line by line, as an engine: for regions, and for any value of their positions.

use super::{Plan, Size, SolvedRegion};
use crate::Error;
use crate::engines::grundy::MOST_CELLS;
use crate::engines::{
    EachAsked, Engine, Estimate, Form, Frame, Interest, LookUp, Moves, Need, Offer, Price, Probe,
    Question, Reader, Reply, Sink, Solution, Symmetry, Values, View, Walkable, Wanted, Work,
    on_threads,
};
use crate::game::{Bite, Board, Outcome, Region, Rows, Staircase};
use crate::runtime::{Magnitude, Progress, thread_pool};
use crate::solver::{Job, Solver, Tuning};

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

impl Engine for LineByLine {
    fn rough_seconds(&self, _: &Solver, question: &Question) -> Option<f64> {
        let Question { region, need, wanted, .. } = question;
        // Whole boards have engines of their own, as far as those go.
        let is_able = match need {
            Need::ValuesOf(_) => *wanted != Wanted::GRUNDY || !region.is_named_as_board(),
            Need::PPositions | Need::Positions(_) | Need::LookUps(..) => {
                region.board().is_none()
                    || question.board_to_stream().is_none()
                    || question.is_for_play()
            }
            _ => false,
        };
        let seconds = |size: Size| {
            size.seconds_for_lines() + f64::from(wanted.count()) * size.seconds_for_values()
        };
        is_able.then(|| match within_limits(region) {
            Ok(()) => seconds(Size::at_most(&region.limits(), region.cells())) + SECONDS_TO_START,
            Err(_) => f64::INFINITY,
        })
    }

    fn offer<'a>(&self, solver: &Solver, question: &Question<'a>) -> Result<Offer<'a>, Error> {
        let Question { region, need, wanted, .. } = question;
        within_limits(region)?;
        let symmetry = if solver.tuning.symmetry == Some(false) {
            Symmetry::Tested
        } else {
            question.symmetry
        };
        let plan = Plan::new(region, *wanted, symmetry, solver.memory);
        let threads = solver.threads.get();
        let positions = plan.size.positions;
        let price =
            Price::new(solver, plan.estimate(threads), question.held(Form::Kept, positions));
        let stages = Stages::new(&plan, question, price.estimate, threads);
        let name =
            region.board().map_or_else(|| format!("solving {region}"), |board| board.to_string());
        let all_stages = stages.all();
        let need = need.clone();
        let asked = region.bounding_box();
        let followed = Tuning { symmetry: Some(plan.mirrored), ..Tuning::default() };
        let start = move |job: &Job| {
            job.follows_only(followed, "a region that is solved without its bounding box");
            let solved = stages.solve(job, &plan)?;
            Ok(match (need, stages.going_through) {
                (Need::ValuesOf(each), _) => Reply::Numbers(values_of(&solved, &*each)),
                (Need::Positions(moves), Some(work)) => {
                    Reply::Walkable(Box::new(Walk { solved, asked, moves: Some(moves), work }))
                }
                (_, Some(work)) => {
                    Reply::Walkable(Box::new(Walk { solved, asked, moves: None, work }))
                }
                (_, None) => Reply::Solution(Box::new(solved)),
            })
        };
        let mut offer = Offer::new(name, price, all_stages[0].clone(), start).following(followed);
        offer.stages = all_stages;
        offer.positions = positions;
        if wanted.count() > 0 && region.cells() > MOST_CELLS {
            offer = offer.past(Error::TooManyCells(MOST_CELLS));
        }
        Ok(offer)
    }
}

fn values_of(solved: &SolvedRegion, each: &EachAsked) -> Vec<u32> {
    let mut reader = Reader::new(solved);
    let mut found = Vec::new();
    each(&mut |rows| {
        let Values { grundy, remoteness } = reader.values(rows);
        found.extend(grundy.or(remoteness).map(u32::from));
    });
    found
}

struct Stages {
    outcomes: Work,
    grundy: Option<Work>,
    remoteness: Option<Work>,
    going_through: Option<Work>,
}

impl Stages {
    fn new(plan: &Plan, question: &Question, whole: Estimate, threads: usize) -> Self {
        let stage = |task: &str, seconds: f64| Work {
            resumption: Default::default(),
            task: format!("{task} {}", plan.region),
            method: on_threads("line by line", threads),
            estimate: Estimate {
                seconds: Magnitude::of(seconds / plan.busy_threads(threads)),
                ..whole
            },
            probe: Some(&PROBE),
        };
        let size = plan.size;
        let each = question.seconds_each;
        let going_through = match question.need {
            Need::PPositions => {
                Some(1e-8 * size.lines + each * size.positions / POSITIONS_PER_P_POSITION)
            }
            Need::Positions(Moves::Counted) => {
                Some(2.0 * size.seconds_for_lines() + each * size.positions)
            }
            Need::Positions(_) => Some(1e-8 * size.lines + each * size.positions),
            _ => None,
        };
        let values = |task| stage(task, size.seconds_for_values());
        Self {
            outcomes: stage("solving", plan.seconds_for_outcomes()),
            grundy: plan.wanted.grundy.then(|| values("finding the Grundy values of")),
            remoteness: plan.wanted.remoteness.then(|| values("finding the remoteness of")),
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

impl Solution for SolvedRegion {
    fn look_up(&self) -> Box<dyn LookUp + '_> {
        Box::new(self)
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

/// A solved region, and what is to be shown of it.
#[derive(Debug)]
struct Walk {
    solved: SolvedRegion,
    asked: Board,
    /// `None` for the P-positions alone.
    moves: Option<Moves>,
    work: Work,
}

impl Solution for Walk {
    fn look_up(&self) -> Box<dyn LookUp + '_> {
        self.solved.look_up()
    }
}

impl Walkable for Walk {
    fn frame(&self) -> Frame {
        View::whole(self.asked, self.asked).into()
    }

    fn show(&self, job: &Job, sink: &dyn Sink) -> Result<(), Error> {
        self.work.begin(job)?;
        if self.moves.is_none() && sink.interest() == Interest::CountsByCells {
            sink.take_counts(&self.solved.p_positions_by_cells(&job.progress)?);
            return Ok(());
        }
        job.in_pool(|| self.solved.show(self.moves, &job.progress, sink))
    }
}
