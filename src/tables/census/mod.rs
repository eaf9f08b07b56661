//! Counts of positions, by any of their values.

mod counting;
mod other_counts;

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use self::other_counts::OtherCounts;
use super::beyond::Beyond;
use super::column_list::{Item, add_once, check_distinct, headed, items};
use super::steps::group_name;
use super::{Cell, Filter, Row, Schema, Steps, With};
use crate::Error;
use crate::collect::census::Grouping;
use crate::collect::variables::{Quantity, Variable, position_claim_with, position_summary, spelt};
use crate::collect::walk::all_positions_with;
use crate::engines::Positions;
use crate::expr::{Summary, Total, Value};
use crate::game::{Outcome, Region};

/// The most lines of a table that has one for every combination of values.
const MOST_WITH_ZEROS: f64 = 1e8;
/// A filter that lets a value pass this is taken to put no bound on it.
const MOST_ZEROS: u32 = 1_000_000;

/// The positions that agree in the values that they are counted by.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// Those values. An outcome is 0 for P and 1 for N.
    pub values: Vec<i64>,
    /// The positions.
    pub positions: u64,
    /// How many of them are P.
    pub p_positions: u64,
    /// The place of the outcome among the values.
    outcome_at: Option<u32>,
    shows_p_positions: bool,
    /// The value of each summary that was asked for.
    pub summaries: Box<[Cell]>,
}

impl Row for Count {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        for (at, &value) in (0..).zip(&self.values) {
            cells.push(match self.outcome_at == Some(at) {
                true => Outcome::p_if(value == 0).into(),
                false => Cell::showing(Value::Whole(value.into())),
            });
        }
        cells.push(self.positions.into());
        cells.extend(self.shows_p_positions.then(|| self.p_positions.into()));
        cells.extend_from_slice(&self.summaries);
    }
}

/// The positions of a board or a region, counted by some of their values.
///
/// ```
/// use chomp_sieve::Solver;
/// use chomp_sieve::game::Region;
/// use chomp_sieve::tables::Census;
///
/// let census = Census::new(Region::new(None, None, Some(5))?, &["cells"], None)?;
/// let last = census.counts(&Solver::new())?.pop().unwrap();
/// assert_eq!((last.values[0], last.positions, last.p_positions), (5, 7, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Census {
    region: Region,
    grouping: Grouping,
    headings: Vec<String>,
    /// Those of the summaries.
    summaries: Vec<String>,
    is_by_shape: bool,
    /// Otherwise it stands for a list of positions that is grouped, and has one count.
    is_census: bool,
    outcome_at: Option<u32>,
    /// For each value, how far the filter of a b-file asks for its zeros.
    zeros_up_to: Vec<u32>,
}

impl Census {
    /// `by` has names of a position's values, as in a claim, or expressions in those whose values are
    /// whole, such as `row_1 mod 7`. `area` stands for `cells`, `shape` for
    /// the rows and columns, and `area-grundy` for `cells` and `grundy`. Only the positions that
    /// satisfy the claim `among` are counted.
    pub fn new(
        region: impl Into<Region>,
        by: &[impl AsRef<str>],
        among: Option<&str>,
    ) -> Result<Self, Error> {
        let by = by.iter().map(|item| item.as_ref().into()).collect();
        Self::of_steps(region, &Steps { by, among: among.map(Into::into), ..Steps::default() })
    }

    /// The same with the `by`, `among` and `summary` of `steps`, and those of its added columns that they use.
    /// A [`Selection`](super::Selection) can take [the other steps](Steps::after_grouping).
    pub fn of_steps(region: impl Into<Region>, steps: &Steps) -> Result<Self, Error> {
        let region = region.into();
        let with = With::new(&steps.early_columns())?;
        let defined = &Vec::from_iter(with.formulas());
        let mut summaries = Vec::new();
        for item in items(&steps.summary).iter().map(|item| Item::of(item)) {
            let summary = position_summary(item.text, defined)?;
            add_once(&mut summaries, (item.new_heading()?, summary))?;
        }
        let items = items(&steps.by);
        let is_by_shape = items.iter().any(|item| spelt(item) == "shape");
        let column = |variable: Variable| {
            let prefix = match variable {
                Variable::Rows | Variable::Cols if is_by_shape => "exact_",
                _ => "",
            };
            (format!("{prefix}{variable}"), Quantity::Variable(variable))
        };
        let mut columns = Vec::new();
        for item in &items {
            let more = match &spelt(item)[..] {
                "area" => vec![column(Variable::Cells)],
                "area_grundy" => vec![column(Variable::Cells), column(Variable::Grundy)],
                "shape" => vec![column(Variable::Rows), column(Variable::Cols)],
                _ => {
                    let headed = headed(item, &["area", "shape"], defined)?;
                    vec![headed.1.variable().map_or(headed, column)]
                }
            };
            more.into_iter().try_for_each(|new| add_once(&mut columns, new))?;
        }
        if columns.is_empty() && summaries.is_empty() {
            return Err(Error::request("name a value to count by, such as cells"));
        }
        let (headings, by): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
        let (summed, summaries): (Vec<_>, Vec<_>) = summaries.into_iter().unzip();
        let outcome_at = by.iter().position(|x| x.variable() == Some(Variable::Outcome));
        let among = steps.among.as_ref().map(|text| position_claim_with(text, defined));
        let grouping = Grouping {
            by,
            among: among.transpose()?,
            outcome: None,
            skips_empty: is_by_shape,
            summaries,
            most_groups: usize::MAX,
        };
        let census = Self {
            region,
            grouping,
            zeros_up_to: vec![0; headings.len()],
            headings,
            summaries: summed,
            is_by_shape,
            is_census: true,
            outcome_at: outcome_at.map(|at| at as u32),
        };
        check_distinct(&census.columns()).map(|()| census)
    }

    /// The groups that `steps` make of a list of positions.
    #[cfg(feature = "cli")]
    pub(crate) fn of_listing(
        region: Region,
        which: super::Which,
        steps: &Steps,
    ) -> Result<Self, Error> {
        let mut census = Self { is_census: false, ..Self::of_steps(region, steps)? };
        census.grouping.outcome = which.outcome();
        check_distinct(&census.columns()).map(|()| census)
    }

    fn columns(&self) -> Vec<String> {
        let counts = if self.is_census { &["positions", "p_positions"][..] } else { &["lines"] };
        let counts = counts.iter().map(|&name| name.into());
        itertools::chain!(self.headings.clone(), counts, self.summaries.clone()).collect()
    }

    /// For a b-file of the lines that `filter` chooses. [`Self::with_zeros`] then has every value
    /// that the filter names, even one that no position has.
    pub fn chosen_by(mut self, filter: Option<&str>) -> Result<Self, Error> {
        let Some(filter) = filter else { return Ok(self) };
        let schema = self.schema();
        let filter = Filter::new(filter, &schema)?;
        let beyond = OtherCounts(self.clone());
        for at in (0..self.headings.len()).filter(|&at| beyond.0.is_open_ended(at)) {
            let may_match_past = |&value: &u32| {
                let zone = beyond.zeros_past(at, value);
                let in_column = |column: usize| beyond.value(&zone, &schema.columns[column]);
                filter.may_match(&|column| column.map_or(Value::Whole(0), in_column))
            };
            if !may_match_past(&MOST_ZEROS) {
                self.zeros_up_to[at] = (0..MOST_ZEROS).take_while(may_match_past).count() as u32;
            }
        }
        Ok(self)
    }

    /// Whether the region leaves open how large the value at this place can be.
    fn is_open_ended(&self, at: usize) -> bool {
        !matches!(
            self.grouping.by[at].variable(),
            Some(Variable::Cells | Variable::Outcome | Variable::SelfConjugate)
        )
    }

    /// The values that a table with zeros has at this place, if those that occur are within these.
    fn range(&self, at: usize, least: i64, most: i64) -> RangeInclusive<i64> {
        let first = i64::from(self.need().has_values() || self.is_by_shape);
        let most = most.max(self.zeros_up_to[at].into());
        match self.grouping.by[at].variable() {
            Some(Variable::Cells) => first..=self.region.cells() as i64,
            Some(Variable::Outcome | Variable::SelfConjugate) => 0..=1,
            Some(Variable::Rows | Variable::Cols) => first..=most,
            _ => least.min(0)..=most,
        }
    }

    /// The values, then `positions` and `p_positions`, and then any summaries.
    pub fn schema(&self) -> Schema {
        let among =
            self.grouping.among.as_ref().map(|claim| claim.text().split_whitespace().join(" "));
        let among = among.map(|text| format!("Only the positions where {text} are counted."));
        let computed =
            self.headings.iter().zip(&self.grouping.by).filter(|x| x.1.variable().is_none());
        Schema {
            caveat: self.caveat().into_iter().chain(among).reduce(|a, b| a + " " + &b),
            beyond: Some(Arc::new(OtherCounts(self.clone()))),
            computed: computed
                .map(|(heading, _)| heading)
                .chain(&self.summaries)
                .cloned()
                .collect(),
            ..Schema::new(self.columns(), self.headings.len())
        }
    }

    /// A sentence, if the counts are by cells and could be taken for those of all positions.
    pub fn incompleteness(&self) -> Option<String> {
        let board = self.region.board()?;
        let is_by_cells = self.grouping.is_by(Variable::Cells);
        let side = board.wide().rows();
        is_by_cells.then(|| {
            format!("{board} holds every position of up to {side} cells, and only some larger ones")
        })
    }

    fn caveat(&self) -> Option<String> {
        let region = &self.region;
        let is_by_cells = self.grouping.is_by(Variable::Cells);
        let Some(board) = region.board() else {
            let has_all =
                region.only_step().is_some_and(|x| u64::from(x.wide().rows()) == region.cells());
            return (!(has_all && is_by_cells)).then(|| format!("Counted among {region}."));
        };
        let side = u64::from(board.wide().rows());
        let within = format!("Counted within the board {board}");
        let all = format!(
            "{within}, which holds every position of up to {side} cells and only some larger ones."
        );
        match self.variables().unwrap_or_default()[..] {
            // By the bound on the first row of a P-position, and so on its first column.
            [Variable::Cells] => {
                Some(format!("{all} It holds every P-position of up to {} cells.", 2 * side))
            }
            _ if is_by_cells => Some(all),
            _ => (!self.is_by_shape).then(|| within + "."),
        }
    }

    /// Whether one of these columns holds counts, whose b-file needs [`Self::with_zeros`].
    pub fn counts_in(columns: &[impl AsRef<str>]) -> bool {
        let is_count = |name: String| ["positions", "p_positions", "lines"].contains(&&name[..]);
        columns.iter().any(|column| is_count(spelt(column.as_ref())))
    }

    /// Whether a store can resume it, which is so if it needs only the P-positions of a board.
    pub fn is_resumable(&self) -> bool {
        let by = self.variables().unwrap_or_default();
        let is_plain =
            by == [Variable::Cells] || self.is_by_shape && by == [Variable::Rows, Variable::Cols];
        self.region.board().is_some() && self.grouping.is_just_by(&by) && is_plain
    }

    fn need(&self) -> Positions {
        let all = all_positions_with(|variable| self.grouping.variables().contains(&variable));
        if self.grouping.outcome == Some(Outcome::P) { all.only_p() } else { all }
    }

    /// What it counts by, if there is no expression among that.
    fn variables(&self) -> Option<Vec<Variable>> {
        self.grouping.by.iter().map(Quantity::variable).collect()
    }

    /// `counts` are by outcome. A summary with no total is that of no position.
    fn count(&self, values: Vec<i64>, counts: [u64; 2], totals: &[Total]) -> Result<Count, Error> {
        let name = || {
            let cells = values.iter().map(|&value| Cell::showing(Value::Whole(value.into())));
            group_name(&self.headings, &cells.collect_vec())
        };
        let summarise = |(at, summary): (usize, &Summary<Variable>)| {
            let value = summary.value(totals.get(at).unwrap_or(&Total::default()), name);
            value.map(Cell::showing).map_err(Error::request)
        };
        Ok(Count {
            summaries: self.grouping.summaries.iter().enumerate().map(summarise).try_collect()?,
            values,
            positions: counts[0] + counts[1],
            p_positions: counts[Outcome::P as usize],
            outcome_at: self.outcome_at,
            shows_p_positions: self.is_census,
        })
    }

    /// The sorted `counts`, and a zero for each combination of values that lies between them and
    /// does not occur. A sequence needs those.
    pub fn with_zeros(&self, counts: Vec<Count>) -> Result<impl Iterator<Item = Count>, Error> {
        let range = |at: usize| {
            let values = counts.iter().map(|count| count.values[at]);
            let (least, most) = values.minmax().into_option().unwrap_or_default();
            self.range(at, least, most)
        };
        let ranges = (0..self.headings.len()).map(range).collect_vec();
        if ranges.iter().map(|x| *x.end() as f64 + 1.0 - *x.start() as f64).product::<f64>()
            > MOST_WITH_ZEROS
        {
            return Err(Error::PastLimit(
                "these values have too many combinations; count by fewer".into(),
            ));
        }
        let mut rest = counts.into_iter().peekable();
        let zero = self.count(Vec::new(), [0; 2], &[])?;
        let line = move |values| {
            rest.next_if(|x| x.values == values).unwrap_or_else(|| Count { values, ..zero.clone() })
        };
        Ok(ranges.into_iter().multi_cartesian_product().map(line))
    }
}
