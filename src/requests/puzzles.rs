//! The tables of the stick game, and of breaking a bar.

use super::{Conclusion, Heading, Output, Request, Weight};
use crate::game::Board;
use crate::puzzles::sticks::invariant::default_up_to;
use crate::puzzles::sticks::{self};
use crate::tables::{self, BarBreaks, MoveRecord, QueriedSticks, StickPosition};
use crate::{Error, Solver};

fn conclusion(summary: String, refutation: Option<String>) -> Conclusion {
    Conclusion::default().with(Weight::Objection, refutation).with(Weight::Note, [summary])
}

#[derive(Debug, clap::Args)]
pub struct Sticks {
    /// The highest count of each length [default: 12, less for longer sticks]
    #[arg(long, value_name = "COUNT")]
    pub up_to: Option<u64>,
    /// The longest stick
    #[arg(long, value_name = "L", default_value_t = 4)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=sticks::Sticks::MAX_LENGTH as i64))]
    pub max_length: u8,
    /// Predict P where this holds, instead of r = s
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub invariant: Option<String>,
    /// Check the published strategy, move by move
    #[arg(long, conflicts_with = "invariant")]
    pub strategy: bool,
}

impl Request for Sticks {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let answered = match self.strategy {
            true => self.check_strategy(solver, output),
            false => self.check_invariant(solver, output),
        };
        answered.map_err(|error| match error {
            Error::PastLimit(cause) => {
                let smaller =
                    output.option("up-to", &default_up_to(self.max_length.into()).to_string());
                Error::PastLimit(format!("{cause}; try {smaller}"))
            }
            other => other,
        })
    }
}

impl Sticks {
    fn check_invariant(
        &self,
        solver: &Solver,
        output: &mut dyn Output,
    ) -> Result<Conclusion, Error> {
        let max_length = usize::from(self.max_length);
        let up_to = self.up_to;
        let heading = Heading::new(StickPosition::schema_up_to(max_length, up_to));
        let lines = up_to.map_or(0.0, |most| (most as f64 + 1.0).powi(max_length as i32));
        output.begin(Heading { lines, ..heading }.with_verdict())?;
        let check = tables::sticks(solver, max_length, up_to, self.invariant.as_deref(), |row| {
            output.write(&row)
        })?;
        Ok(conclusion(check.summary, check.refutation))
    }

    fn check_strategy(
        &self,
        solver: &Solver,
        output: &mut dyn Output,
    ) -> Result<Conclusion, Error> {
        if self.max_length != 4 {
            let option = output.option("max-length", "");
            return Err(Error::request(format!(
                "the published strategy is for lengths 1 to 4; leave out {option}"
            )));
        }
        output.begin(Heading::new(MoveRecord::schema()))?;
        let records = tables::stick_strategy(solver, self.up_to)?;
        let notes = [tables::strategy_findings(&records), tables::corrected_strategy()];
        Ok(output.write_all(records)?.with(Weight::Note, notes))
    }
}

#[derive(Debug)]
pub struct QuerySticks {
    pub sticks: sticks::Sticks,
    pub grundy: bool,
}

impl Request for QuerySticks {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let steps = output.steps().with_grundy_if(self.grundy);
        let grundy = steps.names().contains(&"grundy".into());
        let schema = QueriedSticks::schema(grundy).with_grundy_hidden(grundy);
        output.begin(Heading::new(schema).taking(steps))?;
        let row = tables::query_sticks(solver, self.sticks, grundy)?;
        output.write(&row)?;
        Ok(conclusion(row.summary(), None))
    }
}

#[derive(Debug, clap::Args)]
pub struct Breaks {
    /// ROWSxCOLS; several give their union
    #[arg(required = true, value_name = "BOARD")]
    pub boards: Vec<Board>,
}

impl Request for Breaks {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let heading = Heading::new(BarBreaks::schema().of_bars(solver, &self.boards));
        let lines = self.boards.iter().map(|board| board.about_cells()).fold(0.0, f64::max);
        output.begin(Heading { lines, ..heading }.with_verdict())?;
        let check = tables::breaks(solver, &self.boards, |row| output.write(&row))?;
        Ok(conclusion(check.summary, check.refutation))
    }
}
