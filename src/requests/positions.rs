//! The tables of positions: lists, counts and strategies.

use super::{Conclusion, Heading, Limits, Output, Request, Weight, Where};
use crate::game::Board;
use crate::report::Format;
use crate::tables::{self, Listing, Strategy, Which, With};
use crate::{Error, Solver};

#[derive(Debug, clap::Args)]
pub struct Positions {
    /// ROWSxCOLS
    pub board: Option<Board>,
    #[command(flatten)]
    pub limits: Limits,
    /// Further columns, such as grundy, moves or "row_2/row_1 as ratio"
    #[arg(long, value_name = "EXPR,…", allow_hyphen_values = true)]
    pub with: Vec<String>,
    /// Which positions: P, N or all
    #[arg(long, default_value = "P")]
    pub outcome: Which,
    #[command(flatten)]
    pub filter: Where,
}

impl Request for Positions {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let region = self.limits.region(self.board, output)?;
        let listing = Listing::new(
            solver,
            region,
            self.outcome,
            self.filter.text(),
            &With::new(&self.with)?,
        )?;
        let heading = Heading::new(listing.schema());
        output.begin(Heading { lines: listing.lines().unwrap_or(0.0), ..heading })?;
        let mut is_empty = true;
        listing.for_each(|position| {
            is_empty = false;
            output.write(&position)
        })?;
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
    /// What to count by: area, shape, values such as cells or grundy, or expressions such as "row_1 mod 7"
    #[arg(long, value_name = "EXPR,…", allow_hyphen_values = true, default_value = "area")]
    pub by: Vec<String>,
    /// Count only the positions for which this holds
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub among: Option<String>,
    #[command(flatten)]
    pub filter: Where,
}

impl Request for Census {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let region = self.limits.region(self.board, output)?;
        let mut census = tables::Census::new(region, &self.by, self.among.as_deref())?;
        let is_sequence = output.format() == Some(Format::Bfile);
        if is_sequence {
            census = census.chosen_by(self.filter.text())?;
        }
        output.begin(Heading::new(census.schema()).filtered(&self.filter))?;
        let counts = census.counts(solver)?;
        let conclusion = match is_sequence && tables::Census::counts_in(&output.columns()) {
            true => output.write_all(census.with_zeros(counts)?)?,
            false => output.write_all(counts)?,
        };
        Ok(conclusion.with(Weight::Note, census.incompleteness()))
    }
}

impl Request for Strategy {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        output.begin(Heading::new(self.schema()))?;
        self.for_each(solver, |row| output.write(&row))?;
        Ok(Conclusion::default())
    }
}
