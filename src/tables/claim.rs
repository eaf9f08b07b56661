//! Testing a statement of the user's own.

use std::sync::Arc;

use itertools::Itertools;

use super::beyond::bar_value;
use super::check::distinct;
use super::positions::Choice;
use super::{
    BarValues, CountedOpening, Counterexample, Family, Kind, Listing, Over, Rectangle, Row, Schema,
    ThirdRow, Verdict, Which, With, saved_families,
};
use crate::Error;
use crate::check::hypothesis::{Hypothesis, Judgement};
use crate::check::positions::tally_positions;
use crate::check::tally::{Case, Tally};
use crate::check::testing::Tested;
use crate::collect::variables::{Variable, position_claim};
use crate::engines::region::within_limits;
use crate::engines::{Job, Symmetry};
use crate::expr::{Claim, Scope, Span, Value};
use crate::game::{Board, Detail, Facts, Region};
use crate::solver::Solver;
use crate::source::{BarsAsked, BarsFor, not_followed, not_in_tables};

/// What a claim about rectangles can use besides the columns of their table.
const BAR_VALUES: [Variable; 6] = [
    Variable::Grundy,
    Variable::Remoteness,
    Variable::Cells,
    Variable::Durfee,
    Variable::Corners,
    Variable::SelfConjugate,
];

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
    /// Further values of the positions that it lists.
    with: With,
}

#[derive(Clone, Debug)]
enum About {
    /// The lines of a table, which may have further values.
    Lines(Box<Schema>, With, Hypothesis<Option<usize>>),
    Positions(Which, Hypothesis<Variable>),
}

/// What a claim about a table comes to.
enum Judged {
    Line(Counterexample<'static>),
    /// Saved tables do not have the lines of this bar.
    OpeningsLacking(Board),
}

/// Whether a case is known to be a counterexample.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Certainty {
    Sure,
    Suspected,
}

type Visit<'a> = &'a mut dyn FnMut(Counterexample, Certainty) -> Result<(), Error>;
type VisitLine<'a> = &'a mut dyn FnMut(Judged) -> Result<(), Error>;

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
        let of_families = || Family::schema(only(&regions, "families are tested")?);
        Self::about(&regions, over, claim, filter, &of_families)
    }

    /// The same for all the families that the solver's saved tables hold. Their longest lower rows decide
    /// which of `row_3`, `row_4` and so on the claim can use.
    pub fn about_saved_families(
        solver: &Solver,
        claim: &str,
        filter: Option<&str>,
    ) -> Result<Self, Error> {
        Self::about(&[], Over::Families, claim, filter, &|| Ok(saved_families(solver)?.schema))
    }

    fn about(
        regions: &[Region],
        over: Over,
        claim: &str,
        filter: Option<&str>,
        of_families: &dyn Fn() -> Result<Schema, Error>,
    ) -> Result<Self, Error> {
        if matches!(over, Over::PPositions | Over::Positions) && regions.is_empty() {
            return Err(not_in_tables("positions"));
        }
        let of_lines =
            |schema: &Schema| Hypothesis::parse(claim, filter, |text| Claim::parse(text, schema));
        let lines = |schema, with| {
            of_lines(&schema).map(|hypothesis| About::Lines(Box::new(schema), with, hypothesis))
        };
        let positions = |which| {
            Hypothesis::parse(claim, filter, position_claim).map(|x| About::Positions(which, x))
        };
        let about = match over {
            Over::Rectangles => {
                let all = BarValues::schema(&With::of(BAR_VALUES));
                let hypothesis = of_lines(&all)?;
                let with = With::of(
                    BAR_VALUES
                        .into_iter()
                        .filter(|x| hypothesis.uses(all.find(&x.to_string()).flatten())),
                );
                lines(BarValues::schema(&with), with)
            }
            Over::Openings => lines(CountedOpening::schema(), With::default()),
            Over::ThreeRow => lines(ThirdRow::schema(true), With::default()),
            Over::Families => lines(of_families()?, With::default()),
            Over::PPositions => positions(Which::P),
            Over::Positions => positions(Which::All),
        }?;
        let statement = std::iter::once(claim).chain(filter).join(" where ");
        let tidy = |text: &str| text.split_whitespace().join(" ");
        let filter = filter.map(tidy);
        Ok(Self {
            statement: tidy(&statement),
            filter,
            regions: regions.into(),
            over,
            about,
            up_to: None,
            with: With::default(),
        })
    }

    /// For a claim about families: follows each until its second row is this long, as
    /// [`families`](super::families) does.
    pub fn up_to(self, up_to: Option<u32>) -> Result<Self, Error> {
        if up_to.is_some() && self.over != Over::Families {
            return Err(Error::request("only families are followed up to a length"));
        } else if up_to.is_some() && self.regions.is_empty() {
            return Err(not_followed());
        }
        Ok(Self { up_to, ..self })
    }

    /// Gives its counterexamples, as hidden columns, the values of a position that `steps` use.
    #[cfg(feature = "cli")]
    pub(crate) fn add_values_for(&mut self, steps: &super::Steps) -> Result<(), Error> {
        let values = With::for_steps(&[], &steps.names(), &[])?;
        match &mut self.about {
            About::Positions(..) => self.with = values,
            About::Lines(schema, with, _) if self.over == Over::Rectangles => {
                *with = with.and(values)?;
                let more = BarValues::schema(with);
                let hidden = more.columns.len() - schema.columns.len();
                **schema = Schema { hidden, ..more };
            }
            About::Lines(..) => {}
        }
        Ok(())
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
        let About::Positions(which, hypothesis) = &self.about else {
            return self.list_counterexamples(solver, |_| Ok(()));
        };
        let need = which.need(|variable| hypothesis.uses(variable)).with_symmetry(Symmetry::Tested);
        let tally =
            tally_positions(&Job::new(solver.to_solve()?), &self.regions, need, hypothesis)?;
        Ok(self.verdict(Tested { tally, range: self.region_names() }))
    }

    /// The columns of a table of its counterexamples. Fails if the listing would be refused.
    pub fn counterexample_schema(&self, solver: &Solver) -> Result<Schema, Error> {
        match &self.about {
            About::Lines(schema, _, hypothesis) => {
                self.regions.iter().filter(|x| x.board().is_none()).try_for_each(within_limits)?;
                let schema = Schema::clone(schema);
                let schema = match self.over {
                    Over::ThreeRow => schema.of_third_rows(solver, self.last_r()),
                    Over::Families => schema,
                    _ => schema.of_bars(solver, &self.boards()),
                };
                Ok(Schema { refuting: Some(hypothesis.clone()), ..schema })
            }
            About::Positions(which, hypothesis) => {
                let schema = self.listing(solver, *which, hypothesis)?.schema();
                Ok(Schema { hidden: schema.further_values, ..schema })
            }
        }
    }

    /// Calls `visit` with every counterexample, in order. For positions it takes one region.
    pub fn list_counterexamples(
        &self,
        solver: &Solver,
        mut visit: impl FnMut(Counterexample) -> Result<(), Error>,
    ) -> Result<Verdict, Error> {
        self.list_suspects(solver, &mut |case, certainty| match certainty {
            Certainty::Sure => visit(case),
            Certainty::Suspected => Ok(()),
        })
    }

    /// The same with the cases that may be counterexamples, for all that is known.
    pub(crate) fn list_suspects(&self, solver: &Solver, visit: Visit) -> Result<Verdict, Error> {
        let tested = match &self.about {
            About::Lines(schema, with, hypothesis) => {
                self.list_lines(solver, schema, with, hypothesis, visit)?
            }
            About::Positions(which, hypothesis) => {
                self.list_positions(solver, *which, hypothesis, visit)?
            }
        };
        Ok(self.verdict(tested))
    }

    fn list_positions(
        &self,
        solver: &Solver,
        which: Which,
        hypothesis: &Hypothesis<Variable>,
        visit: Visit,
    ) -> Result<Tested, Error> {
        let mut tally = Tally::default();
        let passed =
            self.listing(solver, which, hypothesis)?.for_each_counting(&mut |position| {
                tally.record(&Facts::of_p_position(position.rows, false), false);
                visit(Counterexample::Position(position), Certainty::Sure)
            })?;
        tally.checked += passed;
        Ok(Tested { tally, range: self.region_names() })
    }

    fn list_lines(
        &self,
        solver: &Solver,
        schema: &Schema,
        with: &With,
        hypothesis: &Hypothesis<Option<usize>>,
        visit: Visit,
    ) -> Result<Tested, Error> {
        let mut tally = Tally::default();
        let mut range = self.each_line(solver, with, &mut |line| {
            match line {
                Judged::Line(case) => {
                    let cells = Row::cells(&case);
                    let line = schema.values(&cells, |column| hypothesis.uses(column));
                    let judged = hypothesis.judge(&|column| line.get(column), || case.name());
                    tally.judge(&case, judged.clone());
                    match judged {
                        Ok(Judgement::Undecided) => visit(case, Certainty::Suspected)?,
                        Ok(judged) if judged.is_counterexample() => visit(case, Certainty::Sure)?,
                        _ => {}
                    }
                }
                Judged::OpeningsLacking(bar) => {
                    let sides = [bar.rows(), bar.cols()].map(Span::exactly);
                    let value = |column: Option<usize>| {
                        column.map_or(Value::Whole(0), |at| bar_value(&sides, &schema.columns[at]))
                    };
                    tally.judge(&bar, Ok(hypothesis.judge_unseen(&value)));
                }
            }
            Ok(())
        })?;
        if let (lines @ 1.., Some(last)) = (tally.inapplicable, range.last_mut()) {
            if tally.counterexamples == 0 {
                *last += &format!(" but for {lines} to which the claim does not apply");
            }
            solver.job().progress.note(format!(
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
        match self.over {
            Over::ThreeRow => {
                let rows = super::three_row(solver, self.last_r())?;
                let last_r = rows.last().map_or(0, |row| row.r);
                let things = format!("third rows up to {last_r}");
                let has_gaps = rows.len() <= last_r as usize;
                let range = if has_gaps {
                    solver.source().name_range(rows.len(), &things)
                } else {
                    format!("the {things}")
                };
                rows.into_iter()
                    .try_for_each(|row| visit(Judged::Line(Counterexample::ThirdRow(row))))?;
                Ok(vec![range])
            }
            Over::Families => {
                let families = match self.regions.first() {
                    Some(region) => super::families(solver, region.clone(), self.up_to)?,
                    None => saved_families(solver)?.families,
                };
                let within =
                    self.regions.iter().map(|x| format!(" with lower rows in {x}")).join("");
                let range =
                    solver.source().name_range(families.len(), &format!("families{within}"));
                families
                    .into_iter()
                    .try_for_each(|row| visit(Judged::Line(Counterexample::Family(row))))?;
                Ok(vec![range])
            }
            _ => self.each_bar(solver, with, visit),
        }
    }

    fn each_bar(
        &self,
        solver: &Solver,
        with: &With,
        visit: VisitLine,
    ) -> Result<Vec<String>, Error> {
        let boards = self.boards();
        let counts = self.over == Over::Rectangles;
        let detail = if counts { with.detail() } else { Detail::Moves };
        let asked = BarsAsked {
            counts,
            wanted: with.wanted(),
            purpose: BarsFor::Verdict,
            ..BarsAsked::new(&boards, detail)
        };
        let with = Arc::new(with.besides(&Rectangle::COLUMNS));
        let range = solver.each_bar(asked, |known| {
            if counts {
                visit(Judged::Line(Counterexample::Rectangle(BarValues::of(known, &with))))
            } else if known.moves.is_none() {
                visit(Judged::OpeningsLacking(known.bar))
            } else {
                let openings = known.openings().collect_vec();
                CountedOpening::all(&openings)
                    .try_for_each(|x| visit(Judged::Line(Counterexample::Opening(x))))
            }
        })?;
        Ok(if range.is_empty() { self.region_names() } else { range })
    }

    fn listing<'a>(
        &self,
        solver: &'a Solver,
        which: Which,
        hypothesis: &Hypothesis<Variable>,
    ) -> Result<Listing<'a>, Error> {
        let region = only(&self.regions, "positions are listed")?.clone();
        Listing::choosing(
            solver,
            region,
            which,
            Some(Choice::Refuting(Box::new(hypothesis.clone()))),
            &self.with,
        )
    }
}

fn only<'a>(regions: &'a [Region], task: &str) -> Result<&'a Region, Error> {
    regions
        .iter()
        .exactly_one()
        .map_err(|_| Error::request(format!("{task} for one board at a time; name only one")))
}
