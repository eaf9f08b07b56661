//! Grouping positions by any of their values, with counts and summaries for each group.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::histogram::Combination;
use super::values::BatchValues;
use super::variables::{Quantity, Variable};
use crate::Error;
use crate::engines::Statistic;
use crate::expr::{CaseError, Claim, Columns, Evaluation, Summary, Total, Truths};
use crate::game::{Batch, Board, Outcome};

const MOST_SMALL: usize = 4095;

#[derive(Clone, Debug)]
pub(crate) struct Grouping {
    pub by: Vec<Quantity>,
    /// What a position has to satisfy to be counted.
    pub among: Option<Claim<Variable>>,
    /// If only those with one outcome are.
    pub outcome: Option<Outcome>,
    /// Whether the empty board is left out, as it is from a count by shape.
    pub skips_empty: bool,
    pub summaries: Vec<Summary<Variable>>,
    /// For each thread.
    pub most_groups: usize,
}

#[derive(Default)]
pub(crate) struct Groups {
    /// The number of each group, by its values.
    numbers: FxHashMap<Box<[i64]>, usize>,
    /// The same again for a single value up to `MOST_SMALL`. Most counts are by such a value.
    small: Vec<Option<usize>>,
    /// By number: the P-positions and the N-positions.
    counts: Vec<[u64; 2]>,
    /// By number, and then by summary.
    totals: Vec<Total>,
    /// With the cells and the rows of its position. The smallest is kept, so that the message does
    /// not depend on threads.
    pub fault: Option<((u64, Vec<u32>), CaseError)>,
}

impl Groups {
    /// For each combination of values that occurs, in order: its counts by outcome, and its totals.
    pub fn sorted(&mut self) -> impl Iterator<Item = (Box<[i64]>, [u64; 2], &[Total])> {
        let each = self.totals.len() / self.counts.len().max(1);
        let groups = std::mem::take(&mut self.numbers).into_iter().sorted_unstable();
        let Self { counts, totals, .. } = &*self;
        groups.map(move |(values, at)| (values, counts[at], &totals[at * each..][..each]))
    }

    fn offer(&mut self, fault: Option<((u64, Vec<u32>), CaseError)>) {
        self.fault = self.fault.take().into_iter().chain(fault).min_by(|a, b| a.0.cmp(&b.0));
    }
}

impl Grouping {
    /// Each once.
    pub fn variables(&self) -> Vec<Variable> {
        let by = self.by.iter().flat_map(Quantity::variables);
        let among = self.among.iter().flat_map(Claim::variables);
        let summed = self.summaries.iter().flat_map(|summary| summary.formula.variables());
        by.chain(among).chain(summed).unique().collect()
    }

    /// Whether one of the values is just this.
    pub fn is_by(&self, variable: Variable) -> bool {
        self.by.contains(&Quantity::Variable(variable))
    }

    /// Whether it only counts all positions by these values, in this order.
    pub fn is_just_by(&self, variables: &[Variable]) -> bool {
        let is_plain = self.among.is_none() && self.outcome.is_none() && self.summaries.is_empty();
        is_plain && self.by.iter().map(Quantity::variable).eq(variables.iter().copied().map(Some))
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
        let variables = self.by.iter().flat_map(Quantity::variables).unique();
        let combinations = variables.zip(1..).map(|(x, k)| (range(&x) / f64::from(k)).max(1.0));
        // An expression mostly takes far fewer values than its variables do. If not, the run is stopped.
        let guessed = |quantity: &Quantity| quantity.variable().map_or(cells, |x| range(&x));
        combinations.product::<f64>().min(self.by.iter().map(guessed).product()).min(positions)
    }

    /// The groups of positions that have been counted by these `variables`. Any other is 0 for them all.
    pub fn regroup(
        &self,
        variables: &[Variable],
        combinations: impl Iterator<Item = Combination>,
    ) -> Result<Groups, Error> {
        let mut groups = Groups::default();
        for (values, counts) in combinations {
            for outcome in [Outcome::P, Outcome::N] {
                let number = |variable| match variables.iter().position(|&x| x == variable) {
                    _ if variable == Variable::Outcome => outcome as u32,
                    at => at.map_or(0, |at| values[at]),
                };
                let times = counts[outcome as usize];
                let is_skipped = self.skips_empty && number(Variable::Rows) == 0;
                if times > 0 && self.outcome.is_none_or(|x| x == outcome) && !is_skipped {
                    self.add_exactly(&mut groups, number, outcome, times, &String::new)?;
                }
            }
            self.check(&groups)?;
        }
        Ok(groups)
    }

    /// Adds so many positions that have the same `number` for each variable.
    fn add_exactly(
        &self,
        groups: &mut Groups,
        number: impl Fn(Variable) -> u32,
        outcome: Outcome,
        times: u64,
        case: &impl Fn() -> String,
    ) -> Result<(), CaseError> {
        let value = |variable: Variable| variable.showing(number(variable).into());
        if self.among.as_ref().map_or(Ok(Truths::TRUE), |x| x.test(&value, case))? != Truths::TRUE {
            return Ok(());
        }
        let whole = |quantity: &Quantity| match quantity {
            Quantity::Variable(variable) => Ok(number(*variable).into()),
            Quantity::Formula(formula) => formula.whole(&value, case),
        };
        let values: smallvec::SmallVec<[i64; 4]> = self.by.iter().map(whole).try_collect()?;
        let group = self.find(groups, &values);
        groups.counts[group][outcome as usize] += times;
        for (summary, total) in self.totals(groups, group) {
            summary.add(total, summary.formula.value(&value, case)?, times);
        }
        Ok(())
    }

    /// The number of the group with these values, which may be new.
    #[inline]
    fn find(&self, groups: &mut Groups, values: &[i64]) -> usize {
        if let &[value] = values
            && let Some(&Some(group)) = groups.small.get(value as usize)
        {
            return group;
        }
        groups.numbers.get(values).copied().unwrap_or_else(|| self.add_group(groups, values))
    }

    #[cold]
    fn add_group(&self, groups: &mut Groups, values: &[i64]) -> usize {
        let group = groups.counts.len();
        groups.numbers.insert(values.into(), group);
        groups.counts.push([0; 2]);
        groups.totals.extend(self.summaries.iter().map(|_| Total::default()));
        if let &[value] = values
            && let Ok(value @ ..=MOST_SMALL) = usize::try_from(value)
        {
            groups.small.resize(groups.small.len().max(value + 1), None);
            groups.small[value] = Some(group);
        }
        group
    }

    #[inline]
    fn totals<'a>(
        &self,
        groups: &'a mut Groups,
        group: usize,
    ) -> impl Iterator<Item = (&Summary<Variable>, &'a mut Total)> {
        self.summaries.iter().zip(&mut groups.totals[group * self.summaries.len()..])
    }
}

impl Statistic for Grouping {
    type Total = Groups;

    fn empty(&self) -> Groups {
        Groups::default()
    }

    fn add(&self, groups: &mut Groups, batch: &Batch) {
        let values = BatchValues::new(batch, self.variables());
        let mut is_counted = batch.is_chosen.clone();
        if let Some(outcome) = self.outcome {
            Batch::narrow(&mut is_counted, &batch.known, |known| known.outcome == outcome);
        }
        if self.skips_empty {
            Batch::narrow(&mut is_counted, &batch.held_row(0), |&length| length > 0);
        }
        let mut evaluation = Evaluation::new(&values);
        let is_among = self.among.as_ref().map(|among| evaluation.test(among));
        let wholes = |quantity: &Quantity| match quantity {
            Quantity::Variable(x) => values.numbers(*x).iter().map(|&x| x.into()).collect(),
            Quantity::Formula(formula) => evaluation.wholes(formula),
        };
        let by: Vec<Vec<i64>> = self.by.iter().map(wholes).collect();
        let summed = self.summaries.iter().map(|x| evaluation.values(&x.formula)).collect_vec();
        let mut own = vec![0; by.len()];
        for at in (0..batch.len()).filter(|&at| is_counted[at]) {
            let outcome = batch.known[at].outcome;
            if evaluation.is_unsure[at] {
                let number = |variable| values.numbers(variable)[at];
                if let Err(fault) =
                    self.add_exactly(groups, number, outcome, 1, &|| values.case(at))
                {
                    groups.offer(Some((batch.facts(at, &mut Vec::new()).size(), fault)));
                }
            } else if is_among.as_ref().is_none_or(|is_among| is_among[at]) {
                own.iter_mut().zip(&by).for_each(|(own, all)| *own = all[at]);
                let group = self.find(groups, &own);
                groups.counts[group][outcome as usize] += 1;
                for ((summary, total), summed) in self.totals(groups, group).zip(&summed) {
                    summary.add(total, summed.value(at), 1);
                }
            }
        }
    }

    fn check(&self, groups: &Groups) -> Result<(), Error> {
        if groups.counts.len() > self.most_groups { Err(Error::too_many_groups()) } else { Ok(()) }
    }

    fn merge(&self, groups: &mut Groups, mut other: Groups) {
        groups.offer(other.fault.take());
        for (values, from) in std::mem::take(&mut other.numbers) {
            let group = self.find(groups, &values);
            let counts = groups.counts[group].iter_mut().zip(other.counts[from]);
            counts.for_each(|(count, more)| *count += more);
            let more = self.totals(&mut other, from).map(|(_, total)| std::mem::take(total));
            for ((summary, total), more) in self.totals(groups, group).zip(more) {
                summary.merge(total, more);
            }
        }
    }
}
