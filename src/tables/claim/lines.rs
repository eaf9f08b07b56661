//! Testing a claim on the lines of a table: of bars, openings, third rows or families.

use std::sync::Arc;

use itertools::Itertools;

use super::{Certainty, OwnClaim, Visit};
use crate::Error;
use crate::check::hypothesis::{Hypothesis, Judgement};
use crate::check::tally::{Case, Tally};
use crate::check::testing::Tested;
use crate::engines::region::within_limits;
use crate::expr::{Span, Value};
use crate::game::{Board, Detail};
use crate::solver::Solver;
use crate::source::{BarsAsked, BarsFor};
use crate::tables::beyond::bar_value;
use crate::tables::{
    self, BarValues, CountedOpening, Counterexample, Over, Rectangle, Row, Schema, With,
    saved_families,
};

/// What a claim about a table comes to.
enum Judged {
    Line(Counterexample<'static>),
    /// Saved tables do not have the lines of this bar.
    OpeningsLacking(Board),
}

type VisitLine<'a> = &'a mut dyn FnMut(Judged) -> Result<(), Error>;

impl OwnClaim {
    pub(super) fn list_lines(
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
                let rows = tables::three_row(solver, self.last_r())?;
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
                    Some(region) => tables::families(solver, region.clone(), self.up_to)?,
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
}
