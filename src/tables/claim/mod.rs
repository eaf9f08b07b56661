//! Testing a statement of the user's own.

mod lines;

use itertools::Itertools;

use super::check::distinct;
use super::positions::Choice;
use super::{
    BarValues, CountedOpening, Counterexample, Family, Kind, Listing, Over, Schema, ThirdRow,
    Verdict, Which, With, saved_families,
};
use crate::Error;
use crate::check::hypothesis::Hypothesis;
use crate::check::positions::tally_positions;
use crate::check::tally::Tally;
use crate::check::testing::Tested;
use crate::collect::variables::{Variable, position_claim};
use crate::engines::region::within_limits;
use crate::engines::{Job, Symmetry};
use crate::expr::{Claim, Scope};
use crate::game::{Board, Facts, Region};
use crate::solver::Solver;
use crate::source::{not_followed, not_in_tables};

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

/// Whether a case is known to be a counterexample.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Certainty {
    Sure,
    Suspected,
}

type Visit<'a> = &'a mut dyn FnMut(Counterexample, Certainty) -> Result<(), Error>;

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
