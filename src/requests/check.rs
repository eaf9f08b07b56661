//! The tables of verdicts, and of counterexamples.

use itertools::Itertools;

use super::parts::length;
use super::{Conclusion, Heading, Limits, Output, Request, Weight};
use crate::game::{Board, Region};
use crate::tables::{self, Certainty, Kind, Over, OwnClaim, Verdict};
use crate::{Error, Solver};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Check {
    /// ROWSxCOLS; several give their union
    #[arg(value_name = "BOARD")]
    pub boards: Vec<Board>,
    #[command(flatten)]
    pub limits: Limits,
    /// Only these entries of the catalogue
    #[arg(long, value_name = "NAME", value_delimiter = ',', conflicts_with = "claim")]
    pub only: Vec<String>,
    /// A statement to test, such as "row_1 = row_2 + 1"
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub claim: Option<String>,
    /// What the claim is about: rectangles, openings, p-positions, positions, three-row or families
    #[arg(long, requires = "claim")]
    pub over: Option<Over>,
    /// Give up on a family when its second row is this long [default: 100000]
    #[arg(long, value_name = "Q", value_parser = length(), requires = "claim")]
    pub up_to: Option<u32>,
    /// Print every counterexample to the claim instead
    #[arg(long, requires = "claim")]
    pub list: bool,
}

impl Request for Check {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let Some(claim) = &self.claim else { return self.test_catalogue(solver, output) };
        let Some(over) = self.over else {
            let choices = output.option(
                "over",
                "rectangles, openings, p-positions, positions, three-row or families",
            );
            return Err(Error::request(format!("say what the claim is about with {choices}")));
        };
        let regions = self.regions(solver, output)?;
        let mut steps = output.steps().clone();
        let filter = steps.filter.take();
        let filter = filter.as_deref();
        let claim = match over == Over::Families && regions.is_empty() {
            true => OwnClaim::about_saved_families(solver, claim, filter)?,
            false => OwnClaim::new(&regions, over, claim, filter)?,
        };
        let mut claim = claim.up_to(self.up_to)?;
        let verdict = if self.list {
            claim.add_values_for(&steps)?;
            let heading = Heading::new(claim.counterexample_schema(solver)?);
            output.begin(heading.taking(steps).with_verdict())?;
            claim.list_suspects(solver, &mut |case, certainty| {
                if certainty == Certainty::Suspected {
                    output.suspect(&case);
                    return Ok(());
                }
                output.write(&case)
            })?
        } else {
            output.begin(Heading::new(Verdict::schema()).taking(steps).with_verdict())?;
            let verdict = claim.test(solver)?;
            output.write(&verdict)?;
            verdict
        };
        Ok(Conclusion::default().with(Weight::Objection, verdict.objection()))
    }
}

impl Check {
    /// None, for all that saved tables hold.
    fn regions(&self, solver: &Solver, output: &dyn Output) -> Result<Vec<Region>, Error> {
        if solver.source().is_finite() && self.boards.is_empty() && !self.limits.are_given() {
            return Ok(Vec::new());
        }
        self.limits.regions(&self.boards, output)
    }

    fn test_catalogue(
        &self,
        solver: &Solver,
        output: &mut dyn Output,
    ) -> Result<Conclusion, Error> {
        let regions = self.regions(solver, output)?;
        output.begin(Heading::new(Verdict::schema()).with_verdict())?;
        let mut conclusion = Conclusion::default();
        for verdict in
            tables::check(solver, &regions, &self.only.iter().map(String::as_str).collect_vec())?
        {
            output.write(&verdict)?;
            let is_refuted = verdict.counterexamples > 0;
            let weight = if !self.only.is_empty() || is_refuted && verdict.kind == Kind::Theorem {
                Weight::Objection
            } else if is_refuted {
                Weight::Aside
            } else if verdict.first_undecided.is_some() {
                Weight::Note
            } else {
                continue;
            };
            conclusion = conclusion.with(weight, verdict.objection());
        }
        Ok(conclusion)
    }
}
