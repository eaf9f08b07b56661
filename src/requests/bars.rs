//! The tables with lines for each rectangle.

use super::{Conclusion, Heading, Output, Request};
use crate::expr::names_in;
use crate::game::Board;
use crate::tables::{self, BarValues, CountedOpening, GrundyValue, OpeningGrid, Steps, With};
use crate::{Error, Solver};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Openings {
    /// ROWSxCOLS; several give their union
    #[arg(required_unless_present = "from", value_name = "BOARD")]
    pub boards: Vec<Board>,
}

impl Request for Openings {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let boards = &self.boards;
        let steps = output.steps().clone();
        let schema = CountedOpening::schema().of_bars(solver, boards);
        let is_value = |name: &String| schema.find_column(name).is_ok_and(|column| column >= 2);
        let has_other_values =
            steps.groups() || !steps.with.is_empty() || steps.columns.iter().any(is_value);
        if steps.grid && !has_other_values {
            let grid = OpeningGrid::new(solver, boards, steps.choice().as_deref())?;
            let later = Steps { grid: false, ..steps.after_choosing() };
            output.begin(Heading::new(grid.schema("cols_")).taking(later))?;
            return output.write_all(grid.lines()?);
        }
        output.begin(Heading::new(schema))?;
        let needs_count =
            steps.choice().is_some_and(|x| names_in(&x).contains(&"winning_moves".into()));
        tables::each_opening(solver, boards, needs_count, &mut |line| output.write(line))?;
        Ok(Conclusion::default())
    }
}

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Rectangles {
    /// ROWSxCOLS; several give their union
    #[arg(required_unless_present = "from", value_name = "BOARD")]
    pub boards: Vec<Board>,
}

impl Request for Rectangles {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let steps = output.steps();
        let with =
            With::for_steps(&steps.early_columns(), &steps.names(), &["positions", "p_positions"])?;
        let schema = BarValues::schema(&with).with_values_hidden();
        output.begin(Heading::new(schema.of_bars(solver, &self.boards)))?;
        output.write_all(tables::rectangles_with(solver, &self.boards, &with)?)
    }
}

#[derive(Debug, clap::Args)]
pub struct Grundy {
    /// ROWSxCOLS; several give their union
    #[arg(required = true, value_name = "BOARD")]
    pub boards: Vec<Board>,
}

impl Request for Grundy {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        output.begin(Heading::new(GrundyValue::schema().of_bars(solver, &self.boards)))?;
        output.write_all(tables::grundy(solver, &self.boards)?)
    }
}
