//! Lists of positions.

use std::ops::Range;
use std::sync::Arc;

use super::beyond::{Beyond, Sequence, Staircases, Zone};
use super::with::LineFacts;
use super::{Cell, Column, LineBatch, Row, Schema, Which, With};
use crate::Error;
use crate::check::hypothesis::{Hypothesis, Judged};
use crate::collect::narrowing::Narrowed;
use crate::collect::values::BatchValues;
use crate::collect::variables::{Variable, position_claim_with};
use crate::collect::walk::{Order, Purpose, Walk};
use crate::engines::{Job, Symmetry};
use crate::expr::{CaseError, Claim, Span, Value};
use crate::game::{Batch, Bite, Facts, Outcome, Region, Rows};
use crate::solver::Solver;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Writing a line takes about this long for each column.
const SECONDS_PER_CELL: f64 = 4e-9;

/// A position in a list.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ListedPosition<'a> {
    /// Its rows.
    pub rows: Rows<'a>,
    /// Who wins.
    pub outcome: Outcome,
    /// Its winning moves, if `moves` was asked for.
    pub moves: &'a [Bite],
    facts: Facts<'a>,
    height: usize,
    with: &'a With,
}

impl ListedPosition<'_> {
    /// Its Grundy value, if it is P or that was asked for.
    pub fn grundy(&self) -> Option<u32> {
        self.facts.grundy.map(u32::from).or((self.outcome == Outcome::P).then_some(0))
    }

    /// The length of perfect play from it, if that was asked for.
    pub fn remoteness(&self) -> Option<u32> {
        self.facts.remoteness.map(u32::from)
    }
}

impl LineFacts for ListedPosition<'_> {
    fn value(&self, variable: Variable) -> Value<'static> {
        variable.known(&self.facts)
    }

    fn moves(&self) -> Cell {
        Cell::Moves(self.moves.into())
    }

    fn as_case(&self) -> String {
        self.facts.as_case()
    }
}

impl Row for ListedPosition<'_> {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        let end = cells.len() + self.height;
        cells.extend(self.rows.iter().map(|&length| Cell::from(length)));
        cells.resize_with(end, || Cell::Whole(0));
        cells.push(self.outcome.into());
        self.with.add_cells(self, cells);
    }
}

/// The positions of a board or a region, in lexicographic order.
///
/// ```
/// use chomp_sieve::Solver;
/// use chomp_sieve::game::Board;
/// use chomp_sieve::tables::{Listing, Which, With};
///
/// let solver = Solver::new();
/// let mut found = Vec::new();
/// Listing::new(&solver, Board::new(2, 4)?, Which::P, Some("cells > 3"), &With::default())?
///     .for_each(|position| Ok(found.push(position.rows.to_vec())))?;
/// assert_eq!(found, [[3, 2], [4, 3]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Listing<'a> {
    solver: &'a Solver,
    region: Region,
    which: Which,
    narrowed: Narrowed,
    choice: Option<Choice>,
    with: With,
    count: Option<f64>,
}

/// What the positions of a listing have in common.
#[derive(Clone, Debug)]
pub(super) enum Choice {
    Matching(Claim<Variable>),
    Refuting(Box<Hypothesis<Variable>>),
}

impl Choice {
    /// What holds for each position that matters.
    fn filter(&self) -> Option<&Claim<Variable>> {
        match self {
            Self::Matching(filter) => Some(filter),
            Self::Refuting(hypothesis) => hypothesis.filter(),
        }
    }

    fn variables(&self) -> Vec<Variable> {
        match self {
            Self::Matching(filter) => filter.variables().collect(),
            Self::Refuting(hypothesis) => hypothesis.variables().collect(),
        }
    }

    /// Whether it speaks only of the rows of a wide board, and of the last among them. It is then about
    /// positions with that many rows, as `row_2 = row_3` on 3x9 is about those of three.
    fn fixes_rows_of(&self, region: &Region) -> bool {
        let Some(board) = region.board().filter(|&board| board == board.wide()) else {
            return false;
        };
        let is_row = |variable: &Variable| match variable {
            Variable::Row(at) => *at < board.rows(),
            other => *other == Variable::Cols,
        };
        let variables = self.variables();
        variables.iter().all(is_row) && variables.contains(&Variable::Row(board.rows() - 1))
    }
}

/// The positions that a listing would have with a larger region.
#[derive(Debug)]
struct LargerPositions {
    region: Region,
    staircases: Staircases,
    choice: Option<Choice>,
}

impl LargerPositions {
    fn new(region: &Region, which: Which, choice: Option<&Choice>) -> Self {
        let staircases = Staircases::new(which);
        let mut larger = Self { region: region.clone(), staircases, choice: choice.cloned() };
        let is_fixed = choice.is_some_and(|choice| choice.fixes_rows_of(region));
        larger.staircases.may_be_taller =
            !is_fixed && larger.narrow(&mut Staircases::taller_than(region));
        larger
    }
}

impl Beyond for LargerPositions {
    fn zones(&self, _: &Sequence) -> Vec<Zone> {
        self.staircases.outside(&self.region)
    }

    fn order(&self) -> Range<usize> {
        0..self.region.bounding_box().rows() as usize
    }

    fn value(&self, zone: &[Span], column: &str) -> Value<'static> {
        Variable::find(column).map_or(Value::Unknown, |x| self.staircases.value(zone, x))
    }

    fn narrow(&self, zone: &mut [Span]) -> bool {
        if !self.staircases.narrow(zone) {
            return false;
        }
        let value = |variable| self.staircases.value(zone, variable);
        match &self.choice {
            Some(Choice::Matching(filter)) => filter.may_be_true(&value),
            Some(Choice::Refuting(hypothesis)) => hypothesis.may_fail(&value),
            None => true,
        }
    }

    fn halved(&self) -> Range<usize> {
        usize::from(self.is_one_line_each())..self.order().end
    }

    /// Of the positions that differ only in the first row, at most one is P.
    fn is_one_line_each(&self) -> bool {
        self.staircases.which == Which::P && !self.staircases.may_be_taller
    }
}

impl<'a> Listing<'a> {
    /// Fails if the job would be refused. `filter` is a claim that the positions have to satisfy. It can
    /// use the headings of expressions in `with`.
    pub fn new(
        solver: &'a Solver,
        region: impl Into<Region>,
        which: Which,
        filter: Option<&str>,
        with: &With,
    ) -> Result<Self, Error> {
        let defined = Vec::from_iter(with.formulas());
        let choice = filter
            .map(|text| position_claim_with(text, &defined))
            .transpose()?
            .map(Choice::Matching);
        Self::choosing(solver, region.into(), which, choice, with)
    }

    pub(super) fn choosing(
        solver: &'a Solver,
        region: Region,
        which: Which,
        choice: Option<Choice>,
        with: &With,
    ) -> Result<Self, Error> {
        let chosen_by = choice.as_ref().map(Choice::variables).unwrap_or_default();
        let uses = |variable| with.uses(variable) || chosen_by.contains(&variable);
        let mut need = which.need(uses);
        if with.has_moves() {
            need = need.listing_moves();
        }
        if matches!(choice, Some(Choice::Refuting(_))) {
            need = need.with_symmetry(Symmetry::Tested);
        }
        let narrowed = Narrowed::new(&region, need, choice.as_ref().and_then(Choice::filter));
        let mut listing =
            Self { solver, region, which, narrowed, choice, with: With::default(), count: None };
        // A board that is refused can have more rows than there is room to name.
        let count = listing.walk(&Job::silent(solver.to_solve()?))?.count();
        listing.count = count;
        listing.with = with.besides(listing.schema().columns());
        Ok(listing)
    }

    fn walk(&self, job: &Job) -> Result<Walk, Error> {
        let seconds_each = SECONDS_PER_CELL * f64::from(self.region.bounding_box().rows() + 4);
        let purpose = Purpose { order: Order::Lexicographic, seconds_each, held: &|_| 0.0 };
        Walk::admit(job, &self.narrowed, purpose)
    }

    /// `row_1`, `row_2` and so on for each row of the region, `outcome`, and any further values.
    pub fn schema(&self) -> Schema {
        let rows = (1..=self.region.bounding_box().rows()).map(|row| format!("row_{row}"));
        let own = Vec::from_iter(rows.chain(["outcome".into()]));
        let larger = LargerPositions::new(&self.region, self.which, self.choice.as_ref());
        Schema { beyond: Some(Arc::new(larger)), ..self.with.after(&own, 0) }
    }

    /// About how many lines it has, if that can be told beforehand.
    pub fn lines(&self) -> Option<f64> {
        self.count.filter(|_| self.choice.is_none())
    }

    /// Solves the region, and calls `visit` with each position.
    pub fn for_each(
        &self,
        mut visit: impl FnMut(ListedPosition) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.for_each_counting(&mut visit).map(drop)
    }

    /// The same, and tells how many cases passed the claim that it lists the counterexamples to.
    pub(super) fn for_each_counting(
        &self,
        visit: &mut dyn FnMut(ListedPosition) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        let height = self.region.bounding_box().rows() as usize;
        let mut lengths = Vec::new();
        self.go_through(|batch| (batch, Ok(())), &mut |batch: Batch| {
            for at in batch.chosen() {
                let facts @ Facts { unturned: rows, outcome, .. } = batch.facts(at, &mut lengths);
                let moves = batch.moves.get(at).map_or(&[][..], |moves| moves);
                let row = ListedPosition { rows, outcome, moves, facts, height, with: &self.with };
                self.with.check(&row)?;
                visit(row)?;
            }
            Ok(())
        })
    }

    /// Solves the region, and gives `take` in order what is made of each batch of lines, on any thread.
    /// Returns the number of lines.
    #[doc(hidden)]
    pub fn for_each_batch<T: Send>(
        &self,
        make: impl Fn(LineBatch) -> T + Sync,
        mut take: impl FnMut(T) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        let make_lines = |batch: Batch| {
            let chosen = Vec::from_iter(batch.chosen());
            let row = |row| match batch.row(row) {
                lengths if chosen.len() == lengths.len() => Column::Whole(lengths.into()),
                lengths => Column::Whole(chosen.iter().map(|&at| lengths[at]).collect()),
            };
            let outcomes =
                Column::Outcomes(chosen.iter().map(|&at| batch.known[at].outcome).collect());
            let columns =
                (0..self.region.bounding_box().rows()).map(row).chain([outcomes]).collect();
            let mut lines = LineBatch { lines: chosen.len(), columns };
            let added = self.with.add_columns(&batch, &mut lines);
            ((lines.lines, make(lines)), added)
        };
        let mut count = 0;
        self.go_through(make_lines, &mut |(lines, made)| {
            count += lines as u64;
            take(made)
        })?;
        Ok(count)
    }

    /// The same, one row at a time.
    #[doc(hidden)]
    pub fn for_each_row(
        &self,
        visit: &mut dyn FnMut(&dyn Row) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        self.for_each_batch(|lines| lines, |lines| lines.rows().try_for_each(|row| visit(&row)))
    }

    /// `make` gets batches in which the listed positions count. Any fault is reported in its turn, after all
    /// that was made before it. Returns the number of cases that passed a claim.
    fn go_through<T: Send>(
        &self,
        make: impl Fn(Batch) -> (T, Result<(), Error>) + Sync,
        take: &mut dyn FnMut(T) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        let job = &Job::new(self.solver.to_solve()?);
        // A position that passes is not kept, and so is seen just once.
        let passed = AtomicU64::new(0);
        let make_chosen = |mut batch: Batch| {
            let (is_chosen, fault) = self.choose(&batch, &passed);
            batch.is_chosen = is_chosen;
            let end = fault.as_ref().map_or(batch.len(), |(at, _)| *at);
            batch.is_chosen[end..].fill(false);
            let (made, ending) = make(batch);
            (made, ending.and(fault.map_or(Ok(()), |(_, fault)| Err(fault.into()))))
        };
        let keep = |batch: &Batch| self.choose(batch, &passed).0;
        self.walk(job)?
            .list(job, &keep, &make_chosen, &mut |(made, ending)| take(made).and(ending))?;
        Ok(passed.into_inner())
    }

    /// Whether each position is listed, or has a fault. Also the first of those faults.
    fn choose(&self, batch: &Batch, passed: &AtomicU64) -> (Vec<bool>, Option<(usize, CaseError)>) {
        let mut is_chosen = batch.is_chosen.clone();
        if self.which == Which::N {
            Batch::narrow(&mut is_chosen, &batch.known, |known| known.outcome == Outcome::N);
        }
        match &self.choice {
            Some(Choice::Matching(filter)) if !self.narrowed.is_exact => {
                BatchValues::new(batch, filter.variables()).matching(filter, is_chosen)
            }
            Some(Choice::Refuting(hypothesis)) => {
                let Judged { is_case, mut fails, others, .. } =
                    hypothesis.judge_batch(batch, &is_chosen);
                let passes =
                    is_case.iter().zip(&fails).filter(|&(is_case, fails)| is_case & !fails);
                passed.fetch_add(passes.count() as u64, Relaxed);
                others.iter().for_each(|(at, judged)| fails[*at] = judged.is_err());
                (fails, others.into_iter().find_map(|(at, judged)| Some((at, judged.err()?))))
            }
            _ => (is_chosen, None),
        }
    }
}
