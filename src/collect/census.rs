//! Counting positions by any of their values.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::variables::{Quantity, Variable, holds_for};
use crate::engines::{Frame, SolvedBlock, Statistic};
use crate::expr::{CaseError, Claim};
use crate::game::{Board, Facts, Outcome};

const MOST_SMALL: i64 = 4095;

#[derive(Clone, Debug)]
pub(crate) struct Grouping {
    pub by: Vec<Quantity>,
    /// What a position has to satisfy to be counted.
    pub among: Option<Claim<Variable>>,
    /// Whether the empty board is left out, as it is from a count by shape.
    pub skips_empty: bool,
}

#[derive(Default)]
pub(crate) struct Groups {
    /// By the values: the positions, and the P-positions.
    counts: FxHashMap<Box<[i64]>, [u64; 2]>,
    /// In place of that, for a single value up to `MOST_SMALL`. Most counts are by such a value.
    small: Vec<[u64; 2]>,
    /// With the cells and the rows of its position. The smallest is kept, so that the message does
    /// not depend on threads.
    pub error: Option<((u64, Vec<u32>), CaseError)>,
    values: Vec<i64>,
}

impl Grouping {
    /// Those that the groups depend on.
    fn variables(&self) -> Vec<Variable> {
        self.by.iter().flat_map(Quantity::variables).unique().collect()
    }

    /// Whether one of the values is just this.
    pub fn is_by(&self, variable: Variable) -> bool {
        self.by.contains(&Quantity::Variable(variable))
    }

    /// Puts the position's values in `values`. Returns whether it is counted.
    #[inline]
    fn find_values(&self, facts: Facts, values: &mut Vec<i64>) -> Result<bool, CaseError> {
        if !self.among.as_ref().map_or(Ok(true), |among| holds_for(among, facts))? {
            return Ok(false);
        }
        values.clear();
        for quantity in &self.by {
            values.push(quantity.whole(&facts)?);
        }
        Ok(true)
    }

    pub fn uses(&self, variable: Variable) -> bool {
        self.variables().contains(&variable)
            || self.among.as_ref().is_some_and(|x| x.uses(variable))
    }

    /// About how many groups there are among so many `positions` of at most `cells` cells.
    pub fn groups(&self, board: Board, cells: u64, positions: f64) -> f64 {
        let short = f64::from(board.wide().rows());
        let cells = cells.min(board.cells()) as f64;
        let range = |variable: &Variable| match variable {
            Variable::Outcome | Variable::SelfConjugate => 2.0,
            Variable::WinningMoves | Variable::Durfee | Variable::Corners => {
                short.min(2.0 * cells.sqrt()) + 1.0
            }
            Variable::Rows | Variable::Col(_) => f64::from(board.rows()) + 1.0,
            Variable::Cols | Variable::Row(_) => f64::from(board.cols()) + 1.0,
            Variable::Cells | Variable::Grundy | Variable::Remoteness => cells + 1.0,
        };
        // The values bound each other, much as the rows of a staircase do.
        let variables = self.variables();
        let combinations =
            variables.iter().zip(1..).map(|(x, k)| (range(x) / f64::from(k)).max(1.0));
        // An expression mostly takes far fewer values than its variables do.
        let guessed =
            |quantity: &Quantity| quantity.variable().map_or(cells * cells, |x| range(&x));
        combinations.product::<f64>().min(self.by.iter().map(guessed).product()).min(positions)
    }
}

impl Groups {
    /// For each combination of values that occurs, in no order: the positions, and the P-positions.
    pub fn into_counts(self) -> impl Iterator<Item = (Box<[i64]>, [u64; 2])> {
        let small = (0..).zip(self.small).filter(|(_, counts)| counts[0] > 0);
        small.map(|(value, counts)| ([value].into(), counts)).chain(self.counts)
    }

    /// Adds to the group that has its `values`.
    #[inline]
    fn add(&mut self, more: [u64; 2]) {
        let counts = match self.values[..] {
            [value @ 0..=MOST_SMALL] => {
                let value = value as usize;
                if value >= self.small.len() {
                    self.small.resize(value + 1, [0; 2]);
                }
                &mut self.small[value]
            }
            _ => match self.counts.get_mut(&self.values[..]) {
                Some(counts) => counts,
                None => self.counts.entry(self.values[..].into()).or_default(),
            },
        };
        counts[0] += more[0];
        counts[1] += more[1];
    }

    fn offer(&mut self, error: Option<((u64, Vec<u32>), CaseError)>) {
        self.error = self.error.take().into_iter().chain(error).min_by(|a, b| a.0.cmp(&b.0));
    }
}

impl Statistic for Grouping {
    type Total = Groups;

    fn empty(&self) -> Groups {
        Groups::default()
    }

    #[inline]
    fn add(&self, groups: &mut Groups, facts: Facts) {
        if self.skips_empty && facts.unturned.is_empty() {
            return;
        }
        match self.find_values(facts, &mut groups.values) {
            Ok(true) => {}
            Ok(false) => return,
            Err(error) => {
                let size = (facts.unturned.cells(), facts.rows(&mut Vec::new()).to_vec());
                return groups.offer(Some((size, error)));
            }
        }
        groups.add([1, u64::from(facts.outcome == Outcome::P)]);
    }

    fn add_block(&self, groups: &mut Groups, frame: &Frame, block: &SolvedBlock) {
        frame.for_each_unturned(block, |facts| self.add(groups, facts));
    }

    fn merge(&self, groups: &mut Groups, mut other: Groups) {
        groups.offer(other.error.take());
        for (values, more) in other.into_counts() {
            groups.values = values.into();
            groups.add(more);
        }
    }
}
