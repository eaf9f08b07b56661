//! Options that several requests have.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::Output;
use crate::game::{Board, Region, RegionError, Staircase, whole_number};
use crate::report::read_tables;
use crate::{Error, Solver};

pub(super) const MOST_THREADS_OR_RANKS: usize = 4096;

pub(crate) fn count(text: &str) -> Result<NonZeroUsize, String> {
    let count: Option<NonZeroUsize> = text.trim().parse().ok();
    let count = count.filter(|count| count.get() <= MOST_THREADS_OR_RANKS);
    count.ok_or(format!("give a number from 1 to {MOST_THREADS_OR_RANKS}"))
}

/// Reads the length of a row.
pub(super) fn length() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(..=i64::from(Board::MAX_SIDE))
}

#[derive(Debug, clap::Args)]
pub(crate) struct FromFiles {
    /// Read this table that chomp wrote, and solve nothing; it can be repeated
    #[arg(long, value_name = "FILE")]
    from: Vec<PathBuf>,
}

impl FromFiles {
    pub fn solver(&self, solver: &Solver) -> Result<Solver, Error> {
        if self.from.is_empty() {
            return Ok(solver.clone());
        }
        Ok(solver.clone().reading(read_tables(solver, &self.from)?))
    }
}

#[derive(Debug, clap::Args)]
pub struct Limits {
    /// Only the positions with at most this many cells
    #[arg(long, value_name = "N", value_parser = cells, allow_negative_numbers = true)]
    pub cells: Option<u64>,
    /// Only the positions that fit under this staircase, such as "60 60 1^58"
    #[arg(long, value_name = "POSITION")]
    pub below: Option<Staircase>,
}

fn cells(text: &str) -> Result<u64, RegionError> {
    let cells = whole_number(text.trim()).ok_or(RegionError::Cells)?;
    Region::new(None, None, Some(cells)).map(|_| cells)
}

impl Limits {
    pub(super) fn are_given(&self) -> bool {
        self.cells.is_some() || self.below.is_some()
    }

    pub(super) fn region(
        &self,
        board: Option<Board>,
        output: &dyn Output,
    ) -> Result<Region, Error> {
        Region::new(board, self.below.as_ref(), self.cells).map_err(|error| match error {
            RegionError::Unbounded => {
                let cells = output.option("cells", "N");
                let below = output.option("below", "POSITION");
                Error::request(format!("name a BOARD such as 8x10, or give {cells} or {below}"))
            }
            other => Error::request(other),
        })
    }

    /// One for each of `boards`, or one alone if there is no board.
    pub(super) fn regions(
        &self,
        boards: &[Board],
        output: &dyn Output,
    ) -> Result<Vec<Region>, Error> {
        if boards.is_empty() {
            return Ok(vec![self.region(None, output)?]);
        }
        boards.iter().map(|&board| self.region(Some(board), output)).collect()
    }
}
