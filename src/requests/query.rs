//! Answers for single positions and sums, or for each of their moves.

use std::ops::Range;

use super::{Conclusion, Heading, Output, Request};
use crate::game::{Board, Staircase, Sum};
use crate::tables::{self, Move, QueriedPosition, With, Within};
use crate::{Error, Solver};

/// Positions and sums, in the order asked. They are kept apart, since there can be millions of positions.
#[derive(Debug, Default)]
pub struct Asked {
    pub positions: Vec<Staircase>,
    sums: Vec<Sum>,
    /// For each sum, how many positions come before it.
    places: Vec<usize>,
}

impl Asked {
    /// Adds a position or a sum, as it is written. Fails with what is wrong with it.
    pub fn add_written(&mut self, text: &str) -> Result<(), String> {
        if Sum::is_written(text) {
            self.sums.push(text.parse::<Sum>().map_err(|error| error.to_string())?);
            self.places.push(self.positions.len());
        } else {
            self.positions.push(text.parse::<Staircase>().map_err(|error| error.to_string())?);
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.positions.is_empty() && self.sums.is_empty()
    }

    /// Adds a list that can be long, without copying it.
    pub fn add_positions(&mut self, more: Vec<Staircase>) {
        let earlier = std::mem::replace(&mut self.positions, more);
        self.positions.splice(..0, earlier);
    }

    /// Each stretch of positions, with the sums that follow it.
    fn stretches(&self) -> Vec<(Range<usize>, Range<usize>)> {
        let mut stretches = Vec::new();
        let mut position = 0;
        let mut sum = 0;
        for same in self.places.chunk_by(|a, b| a == b) {
            stretches.push((position..same[0], sum..sum + same.len()));
            position = same[0];
            sum += same.len();
        }
        stretches.push((position..self.positions.len(), sum..sum));
        stretches
    }
}

#[derive(Debug)]
pub struct Query {
    pub asked: Asked,
    /// Whether the Grundy value is the first column to add.
    pub grundy: bool,
    /// A board to solve first, in which all of them must fit.
    pub within: Option<Board>,
    pub each_move: bool,
}

impl Query {
    /// Begins its table, unless its options do not go together. Returns the values that its rows need.
    pub(crate) fn begin(&self, solver: &Solver, output: &mut dyn Output) -> Result<With, Error> {
        let steps = output.steps().with_grundy_if(self.grundy);
        let with = With::for_steps(
            &steps.early_columns(),
            &steps.names(),
            &["position", "move", "leaves"],
        )?;
        let has_sums = !self.asked.sums.is_empty();
        if self.within.is_some() && (self.each_move || has_sums || solver.source().is_finite()) {
            let within = output.option("within", "BOARD");
            return Err(Error::request(format!(
                "{within} is not for sums, each move or saved tables; leave it out"
            )));
        }
        let schema = if self.each_move { Move::schema } else { QueriedPosition::schema };
        output.begin(Heading::new(schema(&with).with_values_hidden()).taking(steps))?;
        Ok(with)
    }

    fn write_moves(
        &self,
        solver: &Solver,
        with: &With,
        output: &mut dyn Output,
    ) -> Result<(), Error> {
        let asked = &self.asked;
        for (positions, sums) in asked.stretches() {
            tables::each_move(solver, &asked.positions[positions], with, |row| output.write(&row))?;
            if !sums.is_empty() {
                tables::each_move_in_sums(solver, &asked.sums[sums], with, |row| {
                    output.write(&row)
                })?;
            }
        }
        Ok(())
    }

    fn write_answers(
        &self,
        solver: &Solver,
        with: &With,
        output: &mut dyn Output,
    ) -> Result<(), Error> {
        let asked = &self.asked;
        let of_sums = match asked.sums.is_empty() {
            true => Vec::new(),
            false => tables::query_sums(solver, &asked.sums, with)?,
        };
        let mut of_positions = tables::query(solver, &asked.positions, with)?;
        for (positions, sums) in asked.stretches() {
            of_positions.by_ref().take(positions.len()).try_for_each(|row| write(output, row))?;
            of_sums[sums].iter().try_for_each(|row| output.write(row))?;
        }
        Ok(())
    }
}

fn write(output: &mut dyn Output, row: QueriedPosition) -> Result<(), Error> {
    output.answered(row.position, &row.answer.winning_moves);
    output.write(&row)
}

impl Request for Query {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let with = &self.begin(solver, output)?;
        if let Some(board) = self.within {
            let within = Within::new(solver, board, with)?;
            self.asked.positions.iter().try_for_each(|x| write(output, within.query(x)?))?;
        } else if self.each_move {
            self.write_moves(solver, with, output)?;
        } else {
            self.write_answers(solver, with, output)?;
        }
        Ok(Conclusion::of_reading(solver))
    }
}
