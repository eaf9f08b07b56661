//! The tables of what becomes of P-positions as their first two rows grow.

use super::parts::length;
use super::{Conclusion, Heading, Output, Request};
use crate::game::{Board, Region, Staircase};
use crate::tables::{self, Family, OfValue, SavedFamilies, ThirdRow};
use crate::{Error, Solver};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct ThreeRow {
    /// The longest third row
    #[arg(long, value_name = "R", value_parser = length(), required_unless_present = "from")]
    pub up_to: Option<u32>,
    /// The positions of this Grundy value, in place of the P-positions
    #[arg(long, value_name = "G", default_value_t = 0, hide_default_value = true)]
    pub grundy: u32,
}

impl Request for ThreeRow {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let value = OfValue(self.grundy);
        let schema = ThirdRow::schema_of(output.steps().choice().is_some(), value);
        let schema = schema.of_third_rows(solver, self.up_to);
        output.begin(Heading::new(schema))?;
        let rows = tables::three_row_of_value(solver, self.up_to, self.grundy)?;
        output.write_all(rows.into_iter().map(|row| value.line(row)))
    }
}

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Families {
    /// The rows from the third on fit in this: 2x8 gives the four-row families up to 8, 8
    #[arg(required_unless_present_any = ["below", "from"])]
    pub board: Option<Board>,
    /// The rows from the third on fit under this staircase
    #[arg(long, value_name = "POSITION")]
    pub below: Option<Staircase>,
    /// Give up on a family when its second row is this long [default: 100000]
    #[arg(long, value_name = "Q", value_parser = length())]
    pub up_to: Option<u32>,
    /// The positions of this Grundy value, in place of the P-positions
    #[arg(long, value_name = "G", default_value_t = 0, hide_default_value = true)]
    pub grundy: u32,
}

impl Request for Families {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        if solver.source().is_finite() && (self.up_to.is_some() || self.grundy > 0) {
            let [up_to, grundy] = ["up-to", "grundy"].map(|name| output.option(name, ""));
            return Err(Error::request(format!(
                "saved families are read as they are; leave out {up_to} and {grundy}"
            )));
        }
        if solver.source().is_finite() && self.board.is_none() && self.below.is_none() {
            let SavedFamilies { schema, families } = tables::saved_families(solver)?;
            output.begin(Heading::new(schema))?;
            output.write_all(families)?;
            return Ok(Conclusion::of_reading(solver));
        }
        let lower = Region::new(self.board, self.below.as_ref(), None).map_err(Error::request)?;
        let value = OfValue(self.grundy);
        let schema = Family::schema_of(&lower, value, false)?;
        output.begin(Heading::new(schema))?;
        let families = tables::families_of_value(solver, lower, self.up_to, self.grundy)?;
        output.write_all(families.into_iter().map(|family| value.line(family)))?;
        Ok(Conclusion::of_reading(solver))
    }
}
