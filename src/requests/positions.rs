//! The tables of positions: lists, counts and strategies.

use super::{Conclusion, Heading, Limits, Output, Request, Weight};
use crate::game::Board;
use crate::report::Format;
use crate::tables::{self, Listing, Steps, Strategy, Which, With};
use crate::{Error, Solver};

#[derive(Debug, clap::Args)]
pub struct Positions {
    /// ROWSxCOLS
    pub board: Option<Board>,
    #[command(flatten)]
    pub limits: Limits,
    /// Which positions: P, N or all
    #[arg(long, default_value = "P")]
    pub outcome: Which,
}

impl Request for Positions {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let region = self.limits.region(self.board, output)?;
        let steps = output.steps().clone();
        // A census needs no order, and is far quicker. It cannot group by fractions or lists.
        if steps.groups()
            && let Ok(census) = tables::Census::of_listing(region.clone(), self.outcome, &steps)
            && census.try_small_positions(solver).is_ok()
        {
            return write_census(census, &steps, solver, output);
        }
        let later = steps.after_choosing();
        // The filter can use the columns that are added for the groups.
        let with = With::for_steps(&steps.early_columns(), &later.names(), &[])?;
        let listing = Listing::new(solver, region, self.outcome, steps.choice().as_deref(), &with)?;
        let heading = Heading::new(listing.schema().with_values_hidden()).taking(later);
        output.begin(Heading { lines: listing.lines().unwrap_or(0.0), ..heading })?;
        let is_empty = output.write_listing(&listing)? == 0;
        let others = output.option("outcome", "N");
        let hint =
            format!("no P-position is listed; to look among the others, add {others} or all");
        Ok(Conclusion::default()
            .with(Weight::Note, (is_empty && self.outcome == Which::P).then_some(hint)))
    }
}

#[derive(Debug, clap::Args)]
pub struct Census {
    /// ROWSxCOLS
    pub board: Option<Board>,
    #[command(flatten)]
    pub limits: Limits,
}

impl Request for Census {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let region = self.limits.region(self.board, output)?;
        let mut steps = output.steps().clone();
        if steps.by.is_empty() && steps.summary.is_empty() {
            steps.by.push("area".into());
        }
        write_census(tables::Census::of_steps(region, &steps)?, &steps, solver, output)
    }
}

fn write_census(
    mut census: tables::Census,
    steps: &Steps,
    solver: &Solver,
    output: &mut dyn Output,
) -> Result<Conclusion, Error> {
    let later = steps.after_grouping();
    let is_sequence = output.format() == Some(Format::Bfile);
    if is_sequence && later.with.is_empty() {
        census = census.chosen_by(later.filter.as_deref())?;
    }
    output.begin(Heading::new(census.schema()).taking(later))?;
    let counts = census.counts(solver)?;
    let conclusion = match is_sequence && tables::Census::counts_in(&steps.columns) {
        true => output.write_all(census.with_zeros(counts)?)?,
        false => output.write_all(counts)?,
    };
    Ok(conclusion.with(Weight::Note, census.incompleteness()))
}

impl Request for Strategy {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        output.begin(Heading::new(self.schema()))?;
        self.for_each(solver, |row| output.write(&row))?;
        Ok(Conclusion::default())
    }
}
