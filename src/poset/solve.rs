//! What a sweep is asked, and what that costs.
//!
//! The positions of Grundy value g are those that are P once all of lower value are ruled out. So values
//! take one sweep each.

use bytesize::ByteSize;
use itertools::Itertools;
use rayon::ThreadPool;

use super::boxes::Boxes;
use super::diagram::{Diagram, MOST_POSITIONS, Unnumbered};
use super::findings::Findings;
use super::order::{Element, Order, point_of};
use super::plan::Plan;
use super::sweep::sweep;
use super::{Elements, Point, Poset};
use crate::Error;
use crate::engines::Settings;
use crate::game::Outcome;
use crate::runtime::{Progress, lock};

/// Making so large a diagram takes under a second, which is how soon an order should be refused.
const MOST_DIAGRAM_BYTES: f64 = 125e6;
/// What every process is allowed has this much to spare, so a small order is priced however low the limit is.
const LEAST_DIAGRAM_BYTES: f64 = 2e6;
const SECONDS_PER_POSITION: f64 = 6e-9;
/// With fewer positions, an order is better off with a thread of its own.
const POSITIONS_TO_SHARE: u64 = 1 << 24;
/// For the answer about one box, or about one move.
const BYTES_PER_ANSWER: f64 = 160.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Goal {
    pub grundy: bool,
    /// The facts of the box up to each point, and not only of the whole.
    pub inside: bool,
    pub list: bool,
    /// Whether their number may be left out.
    pub without_p_positions: bool,
}

/// What is known of an order, or of a box inside one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PosetFacts {
    pub elements: u64,
    pub positions: Option<u64>,
    pub p_positions: Option<u64>,
    pub outcome: Outcome,
    pub moves: Vec<Point>,
    pub grundy: Option<u16>,
}

/// An order that is ready to be swept, if there are so many `bytes`.
pub(crate) struct Game {
    pub(super) plan: Plan,
    pub(super) goal: Goal,
    /// Only for the boxes inside a grid.
    pub(super) boxes: Option<Boxes>,
    threads: usize,
    pub bytes: f64,
}

/// Numbers the positions of `poset`, which has this `order`.
fn diagram(settings: &Settings, poset: &Poset, order: &Order) -> Result<Diagram, Error> {
    let room = settings.reserve(poset, order.bytes()).unwrap_or(0.0);
    let allowed = room.clamp(LEAST_DIAGRAM_BYTES, MOST_DIAGRAM_BYTES);
    let [available, most] =
        [settings.memory, MOST_DIAGRAM_BYTES as u64].map(|bytes| ByteSize(bytes).display().si());
    let explain = |cause| match cause {
        Unnumbered::TooManyNodes if allowed < MOST_DIAGRAM_BYTES => format!(
            "{poset} needs more than the {available} of memory that is available, which ran out \
             before its positions were counted; allow more memory"
        ),
        Unnumbered::TooManyNodes => format!(
            "{poset} is too intricate: the table that numbers its positions would pass its limit of \
             {most}, whatever memory is available"
        ),
        Unnumbered::TooManyPositions => {
            format!("{poset} has more than {MOST_POSITIONS:e} positions, which is the limit")
        }
    };
    Diagram::new(order, allowed as u64).map_err(|cause| Error::PastLimit(explain(cause)))
}

impl Game {
    /// This recurses once for each element, so it belongs on a thread of a pool, whose stack is known.
    pub fn new(
        settings: &Settings,
        poset: &Poset,
        elements: &Elements,
        goal: Goal,
    ) -> Result<Self, Error> {
        let boxes = match (goal.inside, elements) {
            (false, _) => None,
            (true, Elements::Grid(grid)) => Some(grid.boxes()),
            (true, _) => return Err(Error::request(format!("{poset} has no boxes inside it"))),
        };
        let order = Order::new(&elements.above());
        let diagram = diagram(settings, poset, &order)?;
        let plan = Plan::new(order, diagram);
        let threads = settings.threads.get();
        let kept = if goal.grundy || goal.list { plan.bytes_of_all() } else { 0.0 };
        let answers = BYTES_PER_ANSWER * plan.order.elements().len() as f64;
        let bytes = plan.bytes(threads) + kept + answers;
        Ok(Self { plan, goal, boxes, threads, bytes })
    }

    /// With the empty position.
    pub fn positions(&self) -> u64 {
        self.plan.positions() + 1
    }

    pub fn is_small(&self) -> bool {
        self.plan.positions() < POSITIONS_TO_SHARE
    }

    /// A guess, since the Grundy value is not known.
    fn sweeps(&self) -> u64 {
        if self.goal.grundy { 1 + self.plan.order.elements().len() as u64 / 2 } else { 1 }
    }

    /// What it adds to the progress of a job.
    pub fn work(&self) -> u64 {
        self.plan.positions() * self.sweeps()
    }

    pub fn seconds(&self) -> f64 {
        self.plan.longest_share(self.threads) * self.sweeps() as f64 * SECONDS_PER_POSITION
    }

    /// Those of the whole order, or of each box inside it in the order of their corners. Runs on the
    /// threads of the current pool.
    pub fn facts(&self, progress: &Progress) -> Result<Vec<PosetFacts>, Error> {
        match &self.boxes {
            Some(boxes) => self.facts_inside(boxes, progress),
            None => Ok(vec![self.facts_of_whole(progress)?]),
        }
    }

    /// Sweeps once, and for Grundy values until each of the questions `starts` has its answer.
    fn find(
        &self,
        findings: &mut Findings,
        starts: &[usize],
        progress: &Progress,
    ) -> Result<(), Error> {
        sweep(&self.plan, self.threads, progress, findings)?;
        while self.goal.grundy && starts.iter().any(|&start| findings.value(start).is_none()) {
            findings.value += 1;
            sweep(&self.plan, self.threads, progress, findings)?;
        }
        Ok(())
    }

    fn facts_of_whole(&self, progress: &Progress) -> Result<PosetFacts, Error> {
        let order = &self.plan.order;
        let mut findings = Findings::new(self);
        let whole = findings.ask(&order.whole());
        let ask_after = |element: Element| findings.ask(order.left_by(element));
        let after_moves = order.elements().map(ask_after).collect_vec();
        self.find(&mut findings, &[whole], progress)?;
        let is_p = |question: usize| findings.value(question) == Some(0);
        let winning = order.elements().zip(after_moves).filter(|&(_, question)| is_p(question));
        Ok(PosetFacts {
            elements: 1 + order.elements().len() as u64,
            positions: Some(self.positions()),
            p_positions: Some(findings.p_positions()),
            outcome: Outcome::p_if(is_p(whole)),
            moves: winning.map(|(element, _)| point_of(element)).collect(),
            grundy: findings.value(whole).filter(|_| self.goal.grundy),
        })
    }

    fn facts_inside(&self, boxes: &Boxes, progress: &Progress) -> Result<Vec<PosetFacts>, Error> {
        let Plan { order, diagram, .. } = &self.plan;
        let poison = vec![0; order.whole().len()];
        let starts = [poison].into_iter().chain(order.elements().map(|corner| order.up_to(corner)));
        let mut findings = Findings::new(self);
        let mut questions = Vec::new();
        let mut positions = Vec::new();
        for start in starts {
            progress.check()?;
            questions.push(findings.ask(&start));
            positions.push(diagram.positions_within(order, &start) + 1);
        }
        self.find(&mut findings, &questions, progress)?;
        let found = findings.of_boxes(boxes);
        let facts = found.moves.into_iter().enumerate().map(|(corner, moves)| {
            let value = findings.value(questions[corner]);
            PosetFacts {
                elements: boxes.size(corner) as u64,
                positions: Some(positions[corner]),
                p_positions: Some(found.p_positions[corner]),
                outcome: Outcome::p_if(value == Some(0)),
                moves,
                grundy: value.filter(|_| self.goal.grundy),
            }
        });
        Ok(facts.collect())
    }

    /// Visits each P-position as its maximal elements.
    pub fn each_p_position(
        &self,
        pool: &ThreadPool,
        progress: &Progress,
        mut visit: impl FnMut(&[Point]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let findings = Findings::new(self);
        let order = &self.plan.order;
        pool.install(|| sweep(&self.plan, self.threads, progress, &findings))?;
        for (block, bits) in findings.found.iter().enumerate() {
            self.plan.each_set(block, &lock(bits), |tops| {
                let is_covered =
                    |at: usize| tops[at + 1..].iter().any(|&x| order.is_at_most(tops[at], x));
                let maximal = (0..tops.len()).filter(|&at| !is_covered(at));
                let points = maximal.map(|at| point_of(tops[at])).pad_using(1, |_| 0).collect_vec();
                visit(&points).and_then(|()| progress.check())
            })?;
        }
        Ok(())
    }
}
