//! The tables of Chomp on other orders.

use std::collections::hash_map::Entry;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cell, Row, Schema};
use crate::Error;
use crate::engines::{Work, on_threads};
use crate::game::Outcome;
use crate::poset::{Elements, Game, Goal, Point, Poset, PosetFacts};
use crate::runtime::thread_pool;
use crate::solver::{Job, Solver};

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

    /// With a line for each box inside a box, or for each divisor of a number. No line comes twice.
    pub fn inside(self) -> Self {
        Self(Goal { inside: true, ..self.0 })
    }

    /// The columns of the table.
    pub fn schema(self) -> Schema {
        const TEXT: &[(&str, &[&str])] =
            &[("poset", &[]), ("outcome", Outcome::LETTERS), ("moves", &[])];
        let counts = ["poset", "elements", "positions", "p_positions"];
        let columns = counts.into_iter().chain(["outcome", "winning_moves", "moves"]);
        Schema { text: TEXT, ..Schema::new(columns.chain(self.0.grundy.then_some("grundy")), 0) }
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
    /// The number of its positions, with the empty one.
    pub positions: u64,
    /// How many of those are P. The poison alone is, and the empty position is not.
    pub p_positions: u64,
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

/// Calls `visit` with the lines of each of `posets`, in order. None is solved unless all fit. Boxes
/// with the same sides, and numbers with the same exponents, are solved once.
pub fn poset(
    solver: &Solver,
    posets: &[Poset],
    lines: PosetLines,
    mut visit: impl FnMut(SolvedPoset) -> Result<(), Error>,
) -> Result<(), Error> {
    let (job, goal) = (Job::new(solver), lines.0);
    admit(&job, posets, goal)?;
    let pool = thread_pool(job.threads())?;
    let (mut by_shape, mut shown) = (FxHashMap::default(), FxHashSet::default());
    for poset in posets {
        job.progress.check()?;
        let elements = poset.elements().map_err(|error| error.of(poset))?;
        let solve = || {
            let game = Game::new(solver, poset, &elements, goal)?;
            pool.install(|| game.facts(&job.progress))
        };
        let Elements::Grid(grid) = &elements else {
            visit(line(poset, &elements, &solve()?[0]))?;
            continue;
        };
        let facts = match by_shape.entry(grid.shape()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(solve()?),
        };
        if !goal.inside {
            visit(line(poset, &elements, &facts[0]))?;
            continue;
        }
        for corner in (0..facts.len()).sorted_by_cached_key(|&x| sort_key(&elements.name(x))) {
            let line = line(&grid.up_to(corner), &elements, &facts[corner]);
            if shown.insert(line.poset.clone()) {
                visit(line)?;
            }
        }
    }
    Ok(())
}

/// Calls `visit` with each P-position of each of `posets`. Their order is the same on every run.
pub fn poset_p_positions(
    solver: &Solver,
    posets: &[Poset],
    mut visit: impl FnMut(PosetPosition) -> Result<(), Error>,
) -> Result<(), Error> {
    let (job, goal) = (Job::new(solver), Goal { list: true, ..Goal::default() });
    admit(&job, posets, goal)?;
    for poset in posets {
        let elements = poset.elements().map_err(|error| error.of(poset))?;
        Game::new(solver, poset, &elements, goal)?.each_p_position(&job, |points| {
            visit(PosetPosition { poset: poset.to_string(), position: names(&elements, points) })
        })?;
    }
    Ok(())
}

/// Prices all that has to be solved, and begins the work.
fn admit(job: &Job, posets: &[Poset], goal: Goal) -> Result<(), Error> {
    job.ignores_store();
    job.ignores_tuning("other orders");
    let (mut shapes, mut units, mut seconds, mut bytes) = (FxHashSet::default(), 0u64, 0.0, 0.0);
    for poset in posets {
        job.progress.check()?;
        let elements = poset.elements().map_err(|error| error.of(poset))?;
        if matches!(&elements, Elements::Grid(grid) if !goal.list && !shapes.insert(grid.shape())) {
            continue;
        }
        let game = Game::new(job.solver, poset, &elements, goal)?;
        units = units.saturating_add(game.work());
        seconds += game.seconds(job.threads());
        bytes = game.bytes.max(bytes);
    }
    let task = match posets {
        [poset] => format!("solving {poset}"),
        _ => format!("solving {} orders", posets.len()),
    };
    let method = on_threads("by chains", job.threads());
    Work { method, ..Work::new(task, seconds, bytes) }.begin(job)?;
    job.progress.count_to(units);
    Ok(())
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
        cells.extend([self.elements, self.positions, self.p_positions].map(Cell::Whole));
        cells.extend([self.outcome.into(), Cell::Whole(self.moves.len() as u64)]);
        cells.push(Cell::Names(self.moves.clone()));
        cells.extend(self.grundy.map(|value| Cell::Whole(value.into())));
    }
}

impl PosetPosition {
    /// The columns of a list of P-positions.
    pub fn schema() -> Schema {
        Schema {
            text: &[("poset", &[]), ("position", &[])],
            ..Schema::new(["poset", "position"], 0)
        }
    }
}

impl Row for PosetPosition {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.extend([Cell::text(&self.poset), Cell::Names(self.position.clone())]);
    }
}
