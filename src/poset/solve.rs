//! What a sweep is asked, and what that costs.
//!
//! The positions of Grundy value g are those that are P once all of lower value are ruled out. So values
//! take one sweep each.

use itertools::Itertools;

use super::diagram::{Diagram, MOST_POSITIONS, Unnumbered};
use super::findings::Findings;
use super::grid::Steps;
use super::order::{Element, Order, point_of};
use super::plan::Plan;
use super::sweep::sweep;
use super::{Elements, Point, Poset};
use crate::Error;
use crate::game::Outcome;
use crate::runtime::{Magnitude, Progress, lock};
use crate::solver::{Job, Solver};

/// Making so large a diagram takes under a second, which is how soon an order should be refused.
const MOST_DIAGRAM_BYTES: f64 = 125e6;
const SECONDS_PER_POSITION: f64 = 6e-9;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Goal {
    pub grundy: bool,
    /// The facts of the box up to each point, and not only of the whole.
    pub inside: bool,
    pub list: bool,
}

/// What is known of an order, or of a box inside one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PosetFacts {
    pub elements: u64,
    pub positions: u64,
    pub p_positions: u64,
    pub outcome: Outcome,
    pub moves: Vec<Point>,
    pub grundy: Option<u16>,
}

/// An order that fits in the memory.
pub(crate) struct Game {
    pub(super) plan: Plan,
    pub(super) goal: Goal,
    /// Only for the boxes inside a grid.
    pub(super) steps: Vec<Steps>,
    pub bytes: f64,
}

impl Game {
    pub fn new(
        solver: &Solver,
        poset: &Poset,
        elements: &Elements,
        goal: Goal,
    ) -> Result<Self, Error> {
        let steps = match (goal.inside, elements) {
            (false, _) => Vec::new(),
            (true, Elements::Grid(grid)) => grid.steps(),
            (true, _) => return Err(Error::request(format!("{poset} has no boxes inside it"))),
        };
        let order = Order::new(&elements.above());
        let room = solver.reserve(poset, order.bytes())?;
        let diagram = Diagram::new(&order, room.min(MOST_DIAGRAM_BYTES) as u64);
        let diagram = diagram.map_err(|cause| match cause {
            Unnumbered::TooManyNodes(_) if room < MOST_DIAGRAM_BYTES => {
                let most = Magnitude::of(solver.memory as f64 - room + MOST_DIAGRAM_BYTES);
                solver.too_large(format!("numbering the positions of {poset}"), most)
            }
            Unnumbered::TooManyNodes(counted) => Error::PastLimit(format!(
                "{poset} has too many positions: there are at least {counted}, and counting them all takes more than the limit of {} MB",
                MOST_DIAGRAM_BYTES / 1e6
            )),
            Unnumbered::TooManyPositions => Error::PastLimit(format!(
                "{poset} has more than {MOST_POSITIONS:e} positions, which is the limit"
            )),
        })?;
        let mut game = Self { plan: Plan::new(order, diagram), goal, steps, bytes: 0.0 };
        let kept = if goal.grundy || goal.list { game.plan.bytes_of_all() } else { 0.0 };
        let asked: usize = game.starts().map(|start| 1 + game.elements_of(&start).count()).sum();
        game.bytes = game.plan.bytes(solver.threads.get()) + kept + 64.0 * asked as f64;
        solver.reserve(poset, game.bytes)?;
        Ok(game)
    }

    /// A guess, since the Grundy value is not known.
    fn sweeps(&self) -> u64 {
        if self.goal.grundy { 1 + self.plan.order.elements().len() as u64 / 2 } else { 1 }
    }

    /// What it adds to the progress of a job.
    pub fn work(&self) -> u64 {
        self.plan.positions() * self.sweeps()
    }

    pub fn seconds(&self, threads: usize) -> f64 {
        self.plan.longest_share(threads) * self.sweeps() as f64 * SECONDS_PER_POSITION
    }

    /// The positions whose facts are wanted. Those inside a grid come in the order of their corners.
    pub(super) fn starts(&self) -> Box<dyn Iterator<Item = Vec<u16>> + '_> {
        let order = &self.plan.order;
        if !self.goal.inside {
            return Box::new([order.whole()].into_iter());
        }
        let poison = vec![0; order.whole().len()];
        Box::new([poison].into_iter().chain(order.elements().map(|corner| order.up_to(corner))))
    }

    pub(super) fn elements_of(&self, heights: &[u16]) -> impl Iterator<Item = Element> {
        self.plan.order.elements().filter(|&element| self.plan.order.has(heights, element))
    }

    /// Runs on the threads of the current pool.
    pub fn facts(&self, progress: &Progress) -> Result<Vec<PosetFacts>, Error> {
        let Plan { order, diagram, .. } = &self.plan;
        let mut findings = Findings::new(self);
        let mut asked = Vec::new();
        for start in self.starts() {
            progress.check()?;
            let after = |element| {
                let mut left = start.clone();
                order.take(&mut left, element);
                (element, findings.ask(&left))
            };
            let moves = self.elements_of(&start).map(after).collect_vec();
            asked.push((findings.ask(&start), moves, diagram.positions_within(order, &start)));
        }
        sweep(&self.plan, progress, &findings)?;
        while self.goal.grundy && asked.iter().any(|x| findings.values[x.0].get().is_none()) {
            findings.value += 1;
            sweep(&self.plan, progress, &findings)?;
        }
        let is_p = |question: usize| findings.values[question].get() == Some(&0);
        let facts =
            asked.iter().zip(findings.p_counts()).map(|((start, moves, count), p_count)| {
                PosetFacts {
                    elements: 1 + moves.len() as u64,
                    // With the empty position.
                    positions: count + 1,
                    p_positions: p_count,
                    outcome: Outcome::p_if(is_p(*start)),
                    moves: moves.iter().filter(|x| is_p(x.1)).map(|x| point_of(x.0)).collect(),
                    grundy: findings.values[*start].get().copied().filter(|_| self.goal.grundy),
                }
            });
        Ok(facts.collect())
    }

    /// Visits each P-position as its maximal elements.
    pub fn each_p_position(
        &self,
        job: &Job,
        mut visit: impl FnMut(&[Point]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (findings, order) = (Findings::new(self), &self.plan.order);
        job.in_pool(|| sweep(&self.plan, &job.progress, &findings))?;
        for (block, bits) in findings.found.iter().enumerate() {
            self.plan.each_set(block, &lock(bits), |tops| {
                let is_covered =
                    |at: usize| tops[at + 1..].iter().any(|&x| order.is_at_most(tops[at], x));
                let maximal = (0..tops.len()).filter(|&at| !is_covered(at));
                let points = maximal.map(|at| point_of(tops[at])).pad_using(1, |_| 0).collect_vec();
                visit(&points).and_then(|()| job.progress.check())
            })?;
        }
        Ok(())
    }
}
