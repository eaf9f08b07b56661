//! Solving a region, at a cost that follows its own size and not that of its bounding box.
//!
//! A position's *body* is its rows from the second on, and a *line* is all the positions with one
//! body. A line has at most one P-position, so its outcomes are one small number. A *level* is the
//! lines whose bodies have one number of cells. A bite stays on its line or goes to a lower level,
//! so the lines of a level are solved side by side.

mod bodies;
mod levels;
mod line;
mod offer;
mod outcomes;
mod plan;
mod values;

pub(crate) use offer::{LineByLine, POSITIONS_PER_P_POSITION, PROBE, within_limits};
pub(crate) use plan::{Plan, Size};

use self::bodies::Bodies;
use self::levels::{Effort, each_line};
use self::line::Line;
use self::outcomes::FirstRows;
use self::values::Values;
use crate::Error;
use crate::engines::{Moves, Sink};
use crate::game::{Batch, Bite, Facts, Outcome, Region, Rows};
use crate::runtime::Progress;

/// Counts the positions of a region by their cells, without solving them.
pub(crate) struct Counter(Region);

impl Counter {
    pub fn new(region: &Region) -> Result<Self, Error> {
        within_limits(region)?;
        let own = region.clone();
        let turned = region.transposed();
        Ok(Self(if Bodies::entries(&turned) < Bodies::entries(&own) { turned } else { own }))
    }

    pub fn bytes(&self) -> f64 {
        8.0 * Bodies::entries(&self.0)
    }

    /// The number with each number of cells, from 0.
    pub fn by_cells(&self) -> Vec<u64> {
        Bodies::new(&self.0).exact().positions_by_cells()
    }
}

/// Its methods take and give positions as they were solved, which is `transposed` or not.
#[derive(Debug)]
pub(crate) struct SolvedRegion {
    pub region: Region,
    pub transposed: bool,
    bodies: Bodies,
    first_rows: FirstRows,
    grundy: Option<Values>,
    remoteness: Option<Values>,
}

impl SolvedRegion {
    /// Finds the outcomes, on the threads of the current pool.
    pub fn solve(plan: &Plan, progress: &Progress) -> Result<Self, Error> {
        let bodies = Bodies::new(&plan.region).exact();
        let first_rows = FirstRows::solve(&bodies, plan.mirrored, progress)?;
        let region = plan.region.clone();
        let transposed = plan.transposed;
        Ok(Self { region, transposed, bodies, first_rows, grundy: None, remoteness: None })
    }

    pub fn add_grundy(&mut self, progress: &Progress) -> Result<(), Error> {
        let values = Values::grundy(&self.bodies, self.region.cells() as usize, progress);
        values.map(|values| self.grundy = Some(values))
    }

    pub fn add_remoteness(&mut self, progress: &Progress) -> Result<(), Error> {
        let values = Values::remoteness(&self.bodies, &self.first_rows, progress);
        values.map(|values| self.remoteness = Some(values))
    }

    #[inline]
    fn facts_on_line<'a>(&self, rows: Rows<'a>, number: u64, level: usize) -> Facts<'a> {
        let first_row = rows[0];
        let top = rows.get(1).copied().unwrap_or(0);
        let value = |x: &Values| x.get(&self.bodies, number, level, top, first_row);
        Facts {
            grundy: self.grundy.as_ref().map(value),
            remoteness: self.remoteness.as_ref().map(value),
            ..Facts::new(
                rows,
                self.transposed,
                Outcome::p_if(self.first_rows.get(number) == first_row),
            )
        }
    }

    /// All but the number of winning moves.
    pub fn facts<'a>(&self, rows: Rows<'a>) -> Facts<'a> {
        let Some(body) = rows.get(1..) else {
            return Facts::new(rows, self.transposed, Outcome::N);
        };
        let (number, level) = self.bodies.number(body);
        self.facts_on_line(rows, number, level)
    }

    /// The number of P-positions with each number of cells, from 0. It needs no body's rows, and so
    /// is far quicker than a fold.
    pub fn p_positions_by_cells(&self, progress: &Progress) -> Result<Vec<u64>, Error> {
        let mut counts = vec![0; self.region.cells() as usize + 1];
        progress.count_to(self.bodies.starts[self.bodies.levels()]);
        for (level, ends) in self.bodies.starts.windows(2).enumerate() {
            for start in (ends[0]..ends[1]).step_by(1 << 20) {
                let end = ends[1].min(start + (1 << 20));
                // The lines with no P-position are counted under the level, and taken out again.
                let own = counts[level];
                (start..end).for_each(|x| counts[level + self.first_rows.get(x) as usize] += 1);
                counts[level] = own;
                progress.advance(end - start)?;
            }
        }
        Ok(counts)
    }

    /// In no order.
    pub fn winning_moves(&self, rows: Rows) -> Vec<Bite> {
        let mut line = Line::new(&self.bodies);
        let mut moves = Vec::new();
        if let Some((first_row, body)) = rows.split_first() {
            line.go_to_body(body);
            self.first_rows.winning_bites(&mut line, |bite, least, most| {
                moves.extend((least..=most).contains(first_row).then_some(bite))
            });
        }
        moves
    }

    /// Shows `sink` each position, on the threads of the current pool. With no `moves` to be known,
    /// it shows only the P-positions. The empty board is left out if there are values, as it has none.
    pub fn show(
        &self,
        moves: Option<Moves>,
        progress: &Progress,
        sink: &dyn Sink,
    ) -> Result<(), Error> {
        let effort = if moves.is_none() { Effort::Bites } else { Effort::Positions };
        if moves.is_some() && self.grundy.is_none() && self.remoteness.is_none() {
            sink.take(&Batch::of_one(self.facts(Rows::new(&[]))))?;
        }
        let room = Batch::room_for(self.region.bounding_box().rows() as usize);
        let start = || (Vec::new(), Batch::with_room(room));
        let spaces = each_line(&self.bodies, effort, progress, start, |(counts, batch), line| {
            let mut show = |facts: Facts| {
                batch.push(facts);
                if batch.is_full() {
                    sink.take(batch)?;
                    batch.clear();
                }
                Ok(())
            };
            match moves {
                Some(moves) => self.show_line(line, moves, counts, show)?,
                None => self.p_position(line).map_or(Ok(()), &mut show)?,
            }
            progress.check()
        })?;
        spaces.iter().try_for_each(|(_, batch)| sink.take(batch))
    }

    #[inline]
    fn p_position<'a>(&self, line: &'a mut Line) -> Option<Facts<'a>> {
        let Line { number, level, .. } = *line;
        let first_row = self.first_rows.get(number);
        (first_row > 0).then(|| self.facts_on_line(line.position(first_row), number, level))
    }

    /// `counts` is working space.
    #[inline]
    fn show_line(
        &self,
        line: &mut Line,
        moves: Moves,
        counts: &mut Vec<u8>,
        mut show: impl FnMut(Facts) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Line { number, level, .. } = *line;
        let (shortest, longest) = line.first_rows().into_inner();
        counts.clear();
        counts.resize((longest + 1 - shortest) as usize, 0);
        if moves != Moves::Ignored {
            self.first_rows.winning_bites(line, |_, least, most| {
                (least.max(shortest)..=most.min(longest))
                    .for_each(|x| counts[(x - shortest) as usize] += 1)
            });
        }
        for (first_row, &winning_moves) in (shortest..).zip(&*counts) {
            let facts = self.facts_on_line(line.position(first_row), number, level);
            show(Facts { winning_moves, ..facts })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
