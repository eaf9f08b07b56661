//! The tables of positions: lists, counts, single answers and strategies.

use super::{Conclusion, Heading, Limits, Output, Request, Weight, Where};
use crate::game::{Board, Staircase};
use crate::report::Format;
use crate::tables::{self, Listing, QueriedPosition, Strategy, Which, With, Within};
use crate::{Error, Solver};

#[derive(Debug, clap::Args)]
pub struct Positions {
    /// ROWSxCOLS
    pub board: Option<Board>,
    #[command(flatten)]
    pub limits: Limits,
    /// Further columns, such as grundy, remoteness or moves
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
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
        let heading = Heading::new(listing.schema()).resumable_if(!self.limits.are_given());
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
    /// What to count by: area, shape, or values such as cells, grundy, remoteness, winning_moves
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', default_value = "area")]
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
        output.begin(
            Heading::new(census.schema())
                .filtered(&self.filter)
                .resumable_if(census.is_resumable()),
        )?;
        let counts = census.counts(solver)?;
        let conclusion = match is_sequence && tables::Census::counts_in(&output.columns()) {
            true => output.write_all(census.with_zeros(counts)?)?,
            false => output.write_all(counts)?,
        };
        Ok(conclusion.with(Weight::Note, census.incompleteness()))
    }
}

#[derive(Debug)]
pub struct Query {
    pub positions: Vec<Staircase>,
    pub with: With,
    /// A board to solve first, in which all of them must fit.
    pub within: Option<Board>,
}

impl Query {
    pub(crate) fn heading(&self) -> Heading<'static> {
        Heading::new(QueriedPosition::schema(&self.with)).resumable_if(self.with == With::default())
    }
}

impl Request for Query {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        output.begin(self.heading())?;
        let mut write = |row: QueriedPosition| {
            output.answered(row.position, &row.answer.winning_moves);
            output.write(&row)
        };
        if let Some(board) = self.within {
            let within = Within::new(solver, board, &self.with)?;
            self.positions.iter().try_for_each(|position| write(within.query(position)?))?;
        } else {
            tables::query(solver, &self.positions, &self.with)?.try_for_each(write)?;
        }
        Ok(Conclusion::default())
    }
}

impl Request for Strategy {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        output.begin(Heading::new(self.schema()))?;
        self.for_each(solver, |row| output.write(&row))?;
        Ok(Conclusion::default())
    }
}
