//! Strategies, which prove who wins.

use super::{Cell, Row, Schema};
use crate::engines::Job;
use crate::game::{Bite, Board, Region, Rows, Staircase};
use crate::solver::Solver;
use crate::{Error, lookup};

/// A complete winning strategy: a move for each position that the winner can meet.
///
/// ```
/// use chomp_sieve::tables::Strategy;
///
/// let mut openings = Vec::new();
/// Strategy::of_bar("8x10".parse()?).with_all_openings().for_each(&Default::default(), |row| {
///     Ok(openings.extend(row.openings.map(|_| row.bite.to_string())))
/// })?;
/// assert_eq!(openings, ["r4c9", "r5c6"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Strategy {
    start: Region,
    /// Whether it has to be the first player's.
    is_of_bar: bool,
    all_openings: bool,
}

/// What a strategy does in one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StrategyMove<'a> {
    /// The position.
    pub position: Rows<'a>,
    /// The move to make there.
    pub bite: Bite,
    /// If all openings were asked for, and this is one of them: how many there are.
    pub openings: Option<u32>,
    all_openings: bool,
}

impl Strategy {
    /// For the first player on `bar`.
    pub fn of_bar(bar: Board) -> Self {
        Self { start: bar.into(), is_of_bar: true, all_openings: false }
    }

    /// For whoever wins from `position`. If it is P, that is the second player.
    pub fn of_position(position: &Staircase) -> Result<Self, Error> {
        let start = Region::new(None, Some(position), None).map_err(Error::request)?;
        Ok(Self { start, is_of_bar: false, all_openings: false })
    }

    /// With a strategy after each winning first move, and one for the opponent after every other.
    /// That proves exactly which first moves win.
    pub fn with_all_openings(self) -> Self {
        Self { all_openings: true, ..self }
    }

    /// Its columns.
    pub fn schema(&self) -> Schema {
        let columns = ["position", "move_row", "move_col", "openings"];
        Schema::new(columns.into_iter().take(3 + usize::from(self.all_openings)), 0)
    }

    /// Calls `visit` with each position that play can lead to, in lexicographic order.
    pub fn for_each(
        &self,
        solver: &Solver,
        mut visit: impl FnMut(StrategyMove) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let all_openings = self.all_openings;
        if self.is_of_bar && !all_openings && self.start.cells() == 1 {
            return Err(Error::request(
                "the first player loses 1x1, so has no strategy; try a larger bar",
            ));
        }
        let job = &Job::new(solver.to_solve()?);
        lookup::strategy::strategy(job, &self.start, all_openings, &mut |position, bite, count| {
            visit(StrategyMove { position, bite, openings: count.map(|x| x as u32), all_openings })
        })
    }
}

impl Row for StrategyMove<'_> {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.push(Cell::Position(self.position.to_vec()));
        cells.extend([self.bite.row, self.bite.col].map(Cell::from));
        cells.extend(self.all_openings.then(|| self.openings.into()));
    }
}
