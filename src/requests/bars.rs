//! The tables with lines for each rectangle.

use super::{Conclusion, Heading, Output, Request, Where};
use crate::game::Board;
use crate::report::Format;
use crate::tables::{self, BarValues, CountedOpening, GrundyValue, OpeningGrid, With};
use crate::{Error, Solver};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Openings {
    /// ROWSxCOLS; several give their union
    #[arg(required_unless_present = "from", value_name = "BOARD")]
    pub boards: Vec<Board>,
    #[command(flatten)]
    pub filter: Where,
    /// Lay the moves out as a matrix of rows by columns
    #[arg(long)]
    pub grid: bool,
}

impl Request for Openings {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let Self { boards, filter, grid } = self;
        if grid {
            let grid = OpeningGrid::new(solver, &boards, filter.text())?;
            let prefix =
                if output.format().is_some_and(Format::is_for_print) { "" } else { "cols_" };
            output.begin(Heading::new(grid.schema(prefix)))?;
            return output.write_all(grid.lines()?);
        }
        output.begin(
            Heading::new(CountedOpening::schema().of_bars(solver, &boards)).filtered(&filter),
        )?;
        tables::opening_lines(solver, &boards, filter.text(), |line| output.write(line))?;
        Ok(Conclusion::default())
    }
}

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Rectangles {
    /// ROWSxCOLS; several give their union
    #[arg(required_unless_present = "from", value_name = "BOARD")]
    pub boards: Vec<Board>,
    /// Further columns, such as moves, grundy or "cols/rows as ratio"
    #[arg(long, value_name = "EXPR,…", allow_hyphen_values = true)]
    pub with: Vec<String>,
    #[command(flatten)]
    pub filter: Where,
}

impl Request for Rectangles {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let with = With::new(&self.with)?;
        let schema = BarValues::schema(&with).of_bars(solver, &self.boards);
        output.begin(Heading::new(schema).filtered(&self.filter))?;
        output.write_all(tables::rectangles_with(solver, &self.boards, &with)?)
    }
}

#[derive(Debug, clap::Args)]
pub struct Grundy {
    /// ROWSxCOLS; several give their union
    #[arg(required = true, value_name = "BOARD")]
    pub boards: Vec<Board>,
    #[command(flatten)]
    pub filter: Where,
}

impl Request for Grundy {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let schema = GrundyValue::schema().of_bars(solver, &self.boards);
        output.begin(Heading::new(schema).filtered(&self.filter))?;
        output.write_all(tables::grundy(solver, &self.boards)?)
    }
}
