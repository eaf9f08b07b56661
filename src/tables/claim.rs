//! Testing a statement of the user's own.

use std::sync::Arc;

use itertools::Itertools;

use super::beyond::bar_value;
use super::check::distinct;
use super::positions::Choice;
use super::{
    BarValues, Cell, CountedOpening, Family, Kind, ListedPosition, Listing, Row, Schema, ThirdRow,
    Verdict, Which, With,
};
use crate::check::positions::tally_positions;
use crate::check::question::{Judgement, Question};
use crate::check::tally::{Case, Tally};
use crate::check::testing::Tested;
use crate::collect::variables::{Variable, position_claim, spelt};
use crate::expr::{Claim, Scope, Span, Value};
use crate::game::{Board, Facts, Region};
use crate::runtime::PerThread;
use crate::solver::{Detail, Job, Solver, Turned, not_in_tables, within_limits};
use crate::{Error, SavedTables};

/// To work out a position's rows, and a short claim about them.
const SECONDS_PER_P_POSITION: f64 = 7e-8;
/// What a claim about rectangles can use besides the columns of their table.
const BAR_VALUES: [Variable; 6] = [
    Variable::Grundy,
    Variable::Remoteness,
    Variable::Cells,
    Variable::Durfee,
    Variable::Corners,
    Variable::SelfConjugate,
];

/// What a claim is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Over {
    /// Each [`Rectangle`](super::Rectangle).
    Rectangles,
    /// Each [`Opening`](super::Opening).
    Openings,
    /// Each P-position.
    PPositions,
    /// Each position. The empty board is one, unless the claim uses a value that it lacks.
    Positions,
    /// Each [`ThirdRow`], up to the long side of the board.
    ThreeRow,
    /// Each [`Family`] whose lower rows are in the region.
    Families,
}

impl std::str::FromStr for Over {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(match &spelt(text)[..] {
            "rectangles" => Self::Rectangles,
            "openings" => Self::Openings,
            "p_positions" => Self::PPositions,
            "positions" => Self::Positions,
            "three_row" => Self::ThreeRow,
            "families" => Self::Families,
            _ => {
                return Err(Error::request(
                    "a claim is over rectangles, openings, p-positions, positions, three-row or families",
                ));
            }
        })
    }
}

/// A case in which a claim fails.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Counterexample<'a> {
    /// To a claim about rectangles.
    Rectangle(BarValues),
    /// To a claim about openings.
    Opening(CountedOpening),
    /// To a claim about positions.
    Position(ListedPosition<'a>),
    /// To a claim about third rows.
    ThirdRow(ThirdRow),
    /// To a claim about families.
    Family(Family),
}

impl Row for Counterexample<'_> {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        match self {
            Self::Rectangle(row) => row.add_cells(cells),
            Self::Opening(row) => row.add_cells(cells),
            Self::Position(row) => row.add_cells(cells),
            Self::ThirdRow(row) => row.add_cells(cells),
            Self::Family(row) => row.add_cells(cells),
        }
    }
}

impl Case for Counterexample<'_> {
    fn size(&self) -> (u64, Vec<u32>) {
        match self {
            Self::Rectangle(row) => row.bar.size(),
            Self::Opening(row) => row.opening.size(),
            Self::Position(row) => (row.rows.cells(), row.rows.to_vec()),
            Self::ThirdRow(row) => (row.r.into(), Vec::new()),
            Self::Family(row) => (row.lower.cells(), row.lower.rows()),
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Rectangle(row) => row.bar.name(),
            Self::Opening(row) => row.opening.name(),
            Self::Position(row) => row.rows.to_string(),
            Self::ThirdRow(row) => format!("r = {}", row.r),
            Self::Family(row) => row.lower.to_string(),
        }
    }
}

/// A statement of the user's own, in the language of `docs/claims.md`, and where it is tested.
///
/// ```
/// use chomp_sieve::Solver;
/// use chomp_sieve::game::Board;
/// use chomp_sieve::tables::{Over, OwnClaim};
///
/// let within = [Board::new(9, 9)?.into()];
/// let claim = OwnClaim::new(&within, Over::PPositions, "row_1 = row_2 + 1", Some("rows = 2"))?;
/// let verdict = claim.test(&Solver::new())?;
/// assert_eq!((verdict.checked, verdict.counterexamples), (8, 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct OwnClaim {
    statement: String,
    filter: Option<String>,
    regions: Vec<Region>,
    over: Over,
    about: About,
    up_to: Option<u32>,
}

#[derive(Clone, Debug)]
enum About {
    /// The lines of a table, which may have further values.
    Lines(Box<Schema>, With, Question<Option<usize>>),
    Positions(Which, Question<Variable>),
}

/// What a claim about a table comes to.
enum Line {
    Known(Counterexample<'static>),
    /// Saved tables do not have the lines of this bar.
    OpeningsLacking(Board),
}

type Visit<'a> = &'a mut dyn FnMut(Counterexample) -> Result<(), Error>;
type VisitLine<'a> = &'a mut dyn FnMut(Line) -> Result<(), Error>;

impl OwnClaim {
    /// The statement that `claim` holds for each case in any of `regions` that satisfies `filter`.
    /// With saved tables there can be no region, for all that they hold.
    pub fn new(
        regions: &[Region],
        over: Over,
        claim: &str,
        filter: Option<&str>,
    ) -> Result<Self, Error> {
        let regions = distinct(regions);
        let of_lines =
            |schema: &Schema| Question::parse(claim, filter, |text| Claim::parse(text, schema));
        let lines = |schema, with| {
            of_lines(&schema).map(|question| About::Lines(Box::new(schema), with, question))
        };
        let positions = |which| {
            Question::parse(claim, filter, position_claim).map(|x| About::Positions(which, x))
        };
        let about = match over {
            Over::Rectangles => {
                let all = BarValues::schema(&With::of(BAR_VALUES));
                let question = of_lines(&all)?;
                let with = With::of(
                    BAR_VALUES
                        .into_iter()
                        .filter(|x| question.uses(all.find(&x.to_string()).flatten())),
                );
                lines(BarValues::schema(&with), with)
            }
            Over::Openings => lines(CountedOpening::schema(), With::default()),
            Over::ThreeRow => lines(ThirdRow::schema(true), With::default()),
            Over::Families => lines(
                Family::schema(
                    regions
                        .first()
                        .ok_or_else(|| not_in_tables("families"))
                        .and_then(|_| only(&regions, "families are tested"))?,
                )?,
                With::default(),
            ),
            Over::PPositions => positions(Which::P),
            Over::Positions => positions(Which::All),
        }?;
        let statement = std::iter::once(claim).chain(filter).join(" where ");
        let tidy = |text: &str| text.split_whitespace().join(" ");
        let filter = filter.map(tidy);
        Ok(Self { statement: tidy(&statement), filter, regions, over, about, up_to: None })
    }

    /// For a claim about families: follows each until its second row is this long, as
    /// [`families`](super::families) does.
    pub fn up_to(self, up_to: Option<u32>) -> Result<Self, Error> {
        if up_to.is_some() && self.over != Over::Families {
            return Err(Error::request("only families are followed up to a length"));
        }
        Ok(Self { up_to, ..self })
    }

    fn verdict(&self, tested: Tested) -> Verdict {
        let verdict = Verdict::new("claim", Kind::Claim, &self.statement, tested);
        Verdict { among: self.filter.clone(), ..verdict }
    }

    fn region_names(&self) -> Vec<String> {
        self.regions.iter().map(Region::to_string).collect()
    }

    fn boards(&self) -> Vec<Board> {
        self.regions.iter().flat_map(Region::bars).collect()
    }

    fn last_r(&self) -> Option<u32> {
        self.boards().iter().map(|bar| bar.wide().cols()).max()
    }

    /// Tests it on every case.
    pub fn test(&self, solver: &Solver) -> Result<Verdict, Error> {
        self.is_answerable(solver)?;
        let About::Positions(which, question) = &self.about else {
            return self.list_counterexamples(solver, |_| Ok(()));
        };
        let solver = &solver.assuming_nothing().watching_for(SECONDS_PER_P_POSITION);
        let tally =
            tally_positions(&Job::new(solver), &self.regions, *which == Which::P, question)?;
        Ok(self.verdict(Tested { tally, range: self.region_names() }))
    }

    /// The columns of a table of its counterexamples. Fails if the listing would be refused.
    pub fn counterexample_schema(&self, solver: &Solver) -> Result<Schema, Error> {
        self.is_answerable(solver)?;
        match &self.about {
            About::Lines(schema, _, question) => {
                self.regions.iter().filter(|x| x.board().is_none()).try_for_each(within_limits)?;
                let schema = Schema::clone(schema);
                let schema = match self.over {
                    Over::ThreeRow => schema.of_third_rows(solver, self.last_r()),
                    Over::Families => schema,
                    _ => schema.of_bars(solver, &self.boards()),
                };
                Ok(Schema { refuting: Some(question.clone()), ..schema })
            }
            About::Positions(which, question) => {
                Ok(self.listing(&solver.assuming_nothing(), *which, question)?.schema())
            }
        }
    }

    /// Calls `visit` with every counterexample, in order. For positions it takes one region.
    pub fn list_counterexamples(
        &self,
        solver: &Solver,
        mut visit: impl FnMut(Counterexample) -> Result<(), Error>,
    ) -> Result<Verdict, Error> {
        self.is_answerable(solver)?;
        self.list(&solver.assuming_nothing(), &mut visit)
    }

    fn is_answerable(&self, solver: &Solver) -> Result<(), Error> {
        match (self.over, solver.saved.is_some()) {
            (Over::PPositions | Over::Positions, true) => Err(not_in_tables("positions")),
            (Over::Families, true) => Err(not_in_tables("families")),
            _ => Ok(()),
        }
    }

    fn list(&self, solver: &Solver, visit: Visit) -> Result<Verdict, Error> {
        let tested = match &self.about {
            About::Lines(schema, with, question) => {
                self.list_lines(solver, schema, with, question, visit)?
            }
            About::Positions(which, question) => {
                self.list_positions(solver, *which, question, visit)?
            }
        };
        Ok(self.verdict(tested))
    }

    fn list_positions(
        &self,
        solver: &Solver,
        which: Which,
        question: &Question<Variable>,
        visit: Visit,
    ) -> Result<Tested, Error> {
        // A position that is not kept is asked about just once.
        let passed = PerThread::<u64>::new(solver.threads.get());
        let refutes = |facts: Facts| {
            let judgement = question.judge_position(facts)?;
            if let Judgement::Tested { holds: true, .. } = judgement {
                passed.with(|| 0, |count| *count += 1);
            }
            Ok(judgement.is_counterexample())
        };
        let mut tally = Tally::default();
        self.listing(solver, which, question)?.for_each_kept(&refutes, &mut |position| {
            tally.record(&Facts::of_p_position(position.rows, false), false);
            visit(Counterexample::Position(position))
        })?;
        tally.checked += passed.take_all().sum::<u64>();
        Ok(Tested { tally, range: self.region_names() })
    }

    fn list_lines(
        &self,
        solver: &Solver,
        schema: &Schema,
        with: &With,
        question: &Question<Option<usize>>,
        visit: Visit,
    ) -> Result<Tested, Error> {
        let mut tally = Tally::default();
        let mut range = self.each_line(solver, with, &mut |line| {
            match line {
                Line::Known(case) => {
                    let cells = Row::cells(&case);
                    let line = schema.values(&cells, |column| question.uses(column));
                    let judged = question.judge(&|column| line.get(column), || case.name());
                    let is_refuted = judged.as_ref().is_ok_and(|x| x.is_counterexample());
                    tally.judge(&case, judged);
                    if is_refuted {
                        visit(case)?;
                    }
                }
                Line::OpeningsLacking(bar) => {
                    let sides = [bar.rows(), bar.cols()].map(Span::exactly);
                    let value = |column: Option<usize>| {
                        column.map_or(Value::Whole(0), |at| bar_value(&sides, &schema.columns[at]))
                    };
                    if question.may_fail(&value) {
                        tally.leave_undecided(&bar);
                    }
                }
            }
            Ok(())
        })?;
        if let (lines @ 1.., Some(last)) = (tally.inapplicable, range.last_mut()) {
            if tally.counterexamples == 0 {
                *last += &format!(" but for {lines} to which the claim does not apply");
            }
            Job::new(solver).progress.note(format!(
                "a value that the claim speaks of is empty in {lines} of the lines, since it does \
                 not apply to them; those are no cases"
            ));
        }
        Ok(Tested { tally: tally.finish()?, range })
    }

    /// Goes through the table that the claim is about. Returns its range, in that table's words.
    fn each_line(
        &self,
        solver: &Solver,
        with: &With,
        visit: VisitLine,
    ) -> Result<Vec<String>, Error> {
        self.regions.iter().filter(|x| x.board().is_none()).try_for_each(within_limits)?;
        let mut visit_case = |case| visit(Line::Known(case));
        match (self.over, &solver.saved) {
            (Over::ThreeRow, saved) => {
                let rows = super::three_row(solver, self.last_r())?;
                let last_r = rows.last().map_or(0, |row| row.r);
                let range = match saved {
                    Some(saved) if rows.len() <= last_r as usize => {
                        saved.share(rows.len(), &format!("third rows up to {last_r}"))
                    }
                    _ => format!("the third rows up to {last_r}"),
                };
                rows.into_iter().map(Counterexample::ThirdRow).try_for_each(visit_case)?;
                Ok(vec![range])
            }
            (Over::Families, _) => {
                let families = super::families(solver, self.regions[0].clone(), self.up_to)?;
                families.into_iter().map(Counterexample::Family).try_for_each(visit_case)?;
                Ok(vec![format!("the families with lower rows in {}", self.regions[0])])
            }
            (_, Some(saved)) => self.each_saved_bar(saved, with, visit),
            (Over::Openings, None) => {
                for opening in CountedOpening::all(&super::openings(solver, &self.boards())?) {
                    visit_case(Counterexample::Opening(opening))?;
                }
                Ok(self.region_names())
            }
            (_, None) => {
                let bars = super::rectangles_with(solver, &self.boards(), with)?;
                bars.into_iter().map(Counterexample::Rectangle).try_for_each(visit_case)?;
                Ok(self.region_names())
            }
        }
    }

    fn each_saved_bar(
        &self,
        saved: &SavedTables,
        with: &With,
        visit: VisitLine,
    ) -> Result<Vec<String>, Error> {
        saved.require_bars()?;
        let detail = if self.over == Over::Openings { Detail::Moves } else { with.detail() };
        let cases = saved.cases(&self.boards(), Turned::EitherWay, detail)?;
        let with = Arc::new(with.clone());
        for known in cases.bars {
            if self.over == Over::Rectangles {
                visit(Line::Known(Counterexample::Rectangle(BarValues::of(known, &with))))?;
            } else if known.moves.is_none() {
                visit(Line::OpeningsLacking(known.bar))?;
            } else {
                for opening in CountedOpening::all(&known.openings().collect_vec()) {
                    visit(Line::Known(Counterexample::Opening(opening)))?;
                }
            }
        }
        Ok(cases.range)
    }

    fn listing<'a>(
        &self,
        solver: &'a Solver,
        which: Which,
        question: &Question<Variable>,
    ) -> Result<Listing<'a>, Error> {
        let region = only(&self.regions, "positions are listed")?.clone();
        Listing::choosing(
            solver,
            region,
            which,
            Some(Choice::Refuting(Box::new(question.clone()))),
            &With::default(),
        )
    }
}

fn only<'a>(regions: &'a [Region], task: &str) -> Result<&'a Region, Error> {
    regions
        .iter()
        .exactly_one()
        .map_err(|_| Error::request(format!("{task} for one board at a time; name only one")))
}
