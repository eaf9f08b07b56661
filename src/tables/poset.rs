//! The tables of Chomp on other orders.

use std::collections::hash_map::Entry;

use itertools::Itertools;
use rayon::ThreadPool;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cell, Row, Schema};
use crate::Error;
use crate::engines::{Job, Work, on_threads};
use crate::game::Outcome;
use crate::poset::{Elements, Game, Goal, Method, Point, Poset, PosetFacts};
use crate::runtime::thread_pool;
use crate::solver::Solver;

/// So many small orders are solved for each thread before their lines are written.
const SIDE_BY_SIDE_PER_THREAD: usize = 32;
/// Before a sweep of so many seconds, the user hears if a search would do.
const LONG_SWEEP: f64 = 5.0;
const WITHOUT_COUNT: &str = "PosetLines::without_p_positions";

/// Which lines and columns a table of orders has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PosetLines(Goal);

impl PosetLines {
    /// A line for each order, without its Grundy value.
    pub fn new() -> Self {
        Self::default()
    }

    /// With the Grundy value. A value of g takes g + 1 times as long as the outcome.
    pub fn with_grundy(self) -> Self {
        Self(Goal { grundy: true, ..self.0 })
    }

    /// The number of P-positions may be left out. An order that falls apart is then solved far sooner.
    pub fn without_p_positions(self) -> Self {
        Self(Goal { without_p_positions: true, ..self.0 })
    }

    /// With a line for each box inside a box, or for each divisor of a number. No line comes twice.
    pub fn inside(self) -> Self {
        Self(Goal { inside: true, ..self.0 })
    }

    /// The columns of the table.
    pub fn schema(self) -> Schema {
        let counts = ["poset", "elements", "positions", "p_positions"];
        let columns = counts.into_iter().chain(["outcome", "winning_moves", "moves"]);
        let columns = columns.chain(self.0.grundy.then_some("grundy"));
        let why_unknown = Some("a search has answered, since it counts nothing");
        Schema { why_unknown, ..Schema::new(columns, 0).complete() }
    }
}

/// Who wins on an order, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolvedPoset {
    /// Its name.
    pub poset: String,
    /// The number of its elements, with the poison.
    pub elements: u64,
    /// The number of its positions, with the empty one, unless they could not be counted.
    pub positions: Option<u64>,
    /// How many of those are P, unless a search has answered. The poison alone is P, and the empty
    /// position is not.
    pub p_positions: Option<u64>,
    /// Who wins from the whole order.
    pub outcome: Outcome,
    /// The name of each element that wins as the first move.
    pub moves: Vec<String>,
    /// The Grundy value, if that was asked for.
    pub grundy: Option<u16>,
}

/// A P-position of an order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PosetPosition {
    /// The name of the order.
    pub poset: String,
    /// The names of its maximal elements.
    pub position: Vec<String>,
}

/// Calls `visit` with the lines of each of `posets`, in order. None is solved if one is known not to
/// fit. Boxes with the same sides, and numbers with the same exponents, are solved once.
pub fn poset(
    solver: &Solver,
    posets: &[Poset],
    lines: PosetLines,
    mut visit: impl FnMut(SolvedPoset) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut table = PosetTable::new(solver, lines)?;
    table.admit(posets, WITHOUT_COUNT)?;
    table.solve(posets, &mut |_, line| visit(line))
}

/// Calls `visit` with each P-position of each of `posets`. Their order is the same on every run.
pub fn poset_p_positions(
    solver: &Solver,
    posets: &[Poset],
    mut visit: impl FnMut(PosetPosition) -> Result<(), Error>,
) -> Result<(), Error> {
    let table = PosetTable::listing(solver)?;
    table.admit(posets, WITHOUT_COUNT)?;
    table.list(posets, &mut |_, position| visit(position))
}

/// It gets each line with the order that the line is about.
type Visit<'a, T> = &'a mut dyn FnMut(&Poset, T) -> Result<(), Error>;

/// A table of orders, which can be given a few at a time.
pub(crate) struct PosetTable<'a> {
    job: Job<'a>,
    goal: Goal,
    pool: ThreadPool,
    /// The facts of each grid so far.
    by_shape: FxHashMap<Vec<usize>, Vec<PosetFacts>>,
    /// The boxes and the divisors inside others that have had their lines.
    shown: FxHashSet<String>,
}

impl<'a> PosetTable<'a> {
    pub fn new(solver: &'a Solver, lines: PosetLines) -> Result<Self, Error> {
        let job = solver.job();
        job.ignores_store();
        job.follows_only(&lines.0.followed(&job.settings.tuning), "these orders");
        Ok(Self {
            pool: thread_pool(job.threads())?,
            job,
            goal: lines.0,
            by_shape: FxHashMap::default(),
            shown: FxHashSet::default(),
        })
    }

    /// Its lines are P-positions.
    pub fn listing(solver: &'a Solver) -> Result<Self, Error> {
        Self::new(solver, PosetLines(Goal { list: true, ..Goal::default() }))
    }

    /// Prices all that has to be solved, and begins the work. `without_count` tells the user how to do without the
    /// number of P-positions.
    pub fn admit(&self, posets: &[Poset], without_count: &str) -> Result<(), Error> {
        let job = &self.job;
        let task = match posets {
            [] => return Ok(()),
            [poset] => format!("solving {poset}"),
            _ => format!("solving {} orders", posets.len()),
        };
        let mut shapes = FxHashSet::default();
        let mut units = 0u64;
        let mut seconds = 0.0;
        let mut bytes = 0.0;
        let mut advice = None;
        self.pool.install(|| {
            for poset in posets {
                job.progress.check()?;
                let elements = poset.elements().map_err(|error| error.of(poset))?;
                let is_repeat = matches!(&elements, Elements::Grid(x) if !shapes.insert(x.shape()));
                if is_repeat && !self.goal.list {
                    continue;
                }
                let method = Method::choose(job.settings, poset, &elements, self.goal)?;
                let Some(game) = &method.sweep else { continue };
                let is_long = game.seconds() > LONG_SWEEP && !self.goal.without_p_positions;
                if is_long && advice.is_none() && method.searched(&job.progress)?.is_some() {
                    advice = Some(format!(
                        "plan: {poset} takes long only because its P-positions are counted; with {without_count} the rest comes at once"
                    ));
                }
                units = units.saturating_add(game.work());
                seconds += game.seconds();
                bytes = game.bytes.max(bytes);
            }
            Ok::<_, Error>(())
        })?;
        // A search has no price.
        if units > 0 {
            Work::new(task, seconds, bytes)
                .by(on_threads("by chains", job.threads()))
                .begin(job)?;
            job.progress.count_to(units);
        }
        advice.into_iter().for_each(|advice| job.progress.note(advice));
        Ok(())
    }

    /// For orders that have been admitted.
    #[cfg(feature = "cli")]
    pub fn write(
        &mut self,
        posets: &[Poset],
        visit: &mut dyn FnMut(&Poset, &dyn Row) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match self.goal.list {
            true => self.list(posets, &mut |poset, position| visit(poset, &position)),
            false => self.solve(posets, &mut |poset, line| visit(poset, &line)),
        }
    }

    fn solve(&mut self, posets: &[Poset], visit: Visit<SolvedPoset>) -> Result<(), Error> {
        for some in posets.chunks(SIDE_BY_SIDE_PER_THREAD * self.job.threads()) {
            for (poset, line) in some.iter().zip(self.side_by_side(some)) {
                match line {
                    Some(line) => visit(poset, line)?,
                    None => self.solve_alone(poset, visit)?,
                }
            }
        }
        Ok(())
    }

    /// The lines of the graphs that are too small to occupy all threads, which each get one.
    fn side_by_side(&self, posets: &[Poset]) -> Vec<Option<SolvedPoset>> {
        if posets.len() == 1 || !posets.iter().all(Poset::is_given) {
            return vec![None; posets.len()];
        }
        let share = self.job.settings.share_of_one_thread();
        // Whatever goes wrong here is met again, in its turn, when that order is solved alone.
        let solve = |poset: &Poset| {
            let elements = poset.elements().ok()?;
            let method = Method::choose(&share, poset, &elements, self.goal).ok();
            let method = method.filter(|x| x.sweep.as_ref().is_some_and(Game::is_small))?;
            let facts = method.facts(&self.job.progress).ok()?;
            Some(line(poset, &elements, &facts[0]))
        };
        self.pool.install(|| posets.par_iter().with_max_len(1).map(solve).collect())
    }

    fn solve_alone(&mut self, poset: &Poset, visit: Visit<SolvedPoset>) -> Result<(), Error> {
        let job = &self.job;
        job.progress.check()?;
        let elements = poset.elements().map_err(|error| error.of(poset))?;
        let solve =
            || Method::choose(job.settings, poset, &elements, self.goal)?.facts(&job.progress);
        let Elements::Grid(grid) = &elements else {
            let facts = self.pool.install(solve)?;
            return visit(poset, line(poset, &elements, &facts[0]));
        };
        let facts = match self.by_shape.entry(grid.shape()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.pool.install(solve)?),
        };
        if !self.goal.inside {
            return visit(poset, line(poset, &elements, &facts[0]));
        }
        for corner in (0..facts.len()).sorted_by_cached_key(|&x| sort_key(&elements.name(x))) {
            let inner = grid.up_to(corner);
            let line = line(&inner, &elements, &facts[corner]);
            if self.shown.insert(line.poset.clone()) {
                visit(&inner, line)?;
            }
        }
        Ok(())
    }

    fn list(&self, posets: &[Poset], visit: Visit<PosetPosition>) -> Result<(), Error> {
        let job = &self.job;
        for poset in posets {
            let elements = poset.elements().map_err(|error| error.of(poset))?;
            let game =
                self.pool.install(|| Game::new(job.settings, poset, &elements, self.goal))?;
            game.each_p_position(&self.pool, &job.progress, |points| {
                let position = names(&elements, points);
                visit(poset, PosetPosition { poset: poset.to_string(), position })
            })?;
        }
        Ok(())
    }
}

fn line(poset: &Poset, elements: &Elements, facts: &PosetFacts) -> SolvedPoset {
    SolvedPoset {
        poset: poset.to_string(),
        elements: facts.elements,
        positions: facts.positions,
        p_positions: facts.p_positions,
        outcome: facts.outcome,
        moves: names(elements, &facts.moves),
        grundy: facts.grundy,
    }
}

fn names(elements: &Elements, points: &[Point]) -> Vec<String> {
    points.iter().map(|&point| elements.name(point)).sorted_by_cached_key(|x| sort_key(x)).collect()
}

/// Names with fewer parts come first, and numbers go by their value.
fn sort_key(name: &str) -> impl Ord + use<> {
    let parts = name.split(':').map(|part| part.parse::<u128>().map_err(|_| part.to_owned()));
    (parts.clone().count(), parts.collect_vec())
}

impl Row for SolvedPoset {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.push(Cell::text(&self.poset));
        cells.push(Cell::Whole(self.elements));
        cells.extend(
            [self.positions, self.p_positions].map(|x| x.map_or(Cell::Unknown, Cell::Whole)),
        );
        cells.extend([self.outcome.into(), Cell::Whole(self.moves.len() as u64)]);
        cells.push(Cell::Names(self.moves.clone()));
        cells.extend(self.grundy.map(|value| Cell::Whole(value.into())));
    }
}

impl PosetPosition {
    /// The columns of a list of P-positions.
    pub fn schema() -> Schema {
        Schema::new(["poset", "position"], 0).complete()
    }
}

impl Row for PosetPosition {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.extend([Cell::text(&self.poset), Cell::Names(self.position.clone())]);
    }
}
