//! Refusing a job before anything is started, and suggesting one that would run.

use std::path::PathBuf;

use bytesize::ByteSize;

use super::Solver;
use crate::Error;
use crate::engines::Estimate;
use crate::game::Board;
use crate::runtime::{Magnitude, disk};

/// A suggestion leaves this much spare, since the memory that is available changes from run to run.
const SUGGESTED_SHARE: f64 = 0.97;

/// The bytes that a job holds besides its engine. They are a function of the board, so that a
/// smaller board can be priced for the same job.
pub(crate) type Needs<'a> = &'a dyn Fn(Board) -> Magnitude;

pub(crate) fn no_needs(_: Board) -> Magnitude {
    Magnitude::ZERO
}

/// What some work takes, or at least would take if it does not fit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Price {
    pub estimate: Estimate,
    pub fits: bool,
}

impl Price {
    /// This work, and after it the other.
    pub fn then(self, other: Self) -> Self {
        let (a, b) = (self.estimate, other.estimate);
        let estimate = Estimate {
            seconds: a.seconds + b.seconds,
            memory_bytes: a.memory_bytes.max(b.memory_bytes),
        };
        Self { estimate, fits: self.fits && other.fits }
    }
}

impl Solver {
    /// The price of an estimate that is raised by `bytes`.
    pub(crate) fn price_with(&self, mut estimate: Estimate, bytes: Magnitude) -> Price {
        estimate.memory_bytes = estimate.memory_bytes + bytes;
        Price { estimate, fits: estimate.memory_bytes.value() <= self.memory as f64 }
    }

    /// Refuses work that holds `bytes`, if that is too much.
    pub(crate) fn reserve(&self, job: impl ToString, bytes: Magnitude) -> Result<(), Error> {
        let price = self.price_with(Estimate::new(Magnitude::ZERO, bytes), Magnitude::ZERO);
        if price.fits { Ok(()) } else { Err(self.too_large(job, price)) }
    }

    /// Refuses the work on `asked` if it does not fit. The advice comes from asking the same
    /// `price` about smaller boards and about the disk, so whatever is advised is admitted.
    pub(crate) fn admit(
        &self,
        job: impl ToString,
        asked: Board,
        price: &dyn Fn(&Self, Board) -> Result<Price, Error>,
    ) -> Result<(), Error> {
        let own = price(self, asked)?;
        if own.fits {
            return Ok(());
        }
        let fits = |solver: &Self, board| price(solver, board).is_ok_and(|price| price.fits);
        let mut error = self.too_large(job, own);
        if let Error::TooLarge { largest, fits_with_store, fits_with_scratch, .. } = &mut error {
            let tighter = self.with_spare_memory();
            *largest = largest_like(asked, |board| fits(&tighter, board));
            let with_scratch = tighter.clone().scratch(PathBuf::new());
            *fits_with_scratch = self.scratch.as_deref().is_none_or(disk::is_in_memory)
                && fits(&with_scratch, asked);
            // No folder has the empty name, so this is a store with nothing in it.
            let with_store = Self { store: Some(PathBuf::new()), ..tighter };
            *fits_with_store = self.store.is_none() && fits(&with_store, asked);
        }
        Err(error)
    }

    /// The solver that a suggestion has to fit.
    pub(super) fn with_spare_memory(&self) -> Self {
        Self { memory: (self.memory as f64 * SUGGESTED_SHARE) as u64, ..self.clone() }
    }

    pub(crate) fn too_large(&self, job: impl ToString, price: Price) -> Error {
        let needed = price.estimate.memory_bytes;
        let needed = match needed.value() {
            bytes @ ..1e15 => ByteSize(bytes as u64).display().si().to_string(),
            _ => format!("{needed} bytes"),
        };
        let job = match self.processes.get() {
            1 => job.to_string(),
            processes => format!("{}, on each of {processes} ranks,", job.to_string()),
        };
        let mut folders = [&self.scratch, &self.store].into_iter().flatten();
        let job = match folders.find(|folder| disk::is_in_memory(folder)) {
            Some(folder) => format!("{job}, with {} in memory and on no disk,", folder.display()),
            None => job,
        };
        Error::TooLarge {
            job,
            needed,
            available: self.memory,
            largest: None,
            most_cells: None,
            fits_with_store: false,
            fits_with_scratch: false,
        }
    }
}

/// The largest smaller board that `fits`: with the same short side if `board` is thin, else with
/// the same proportions.
fn largest_like(board: Board, fits: impl Fn(Board) -> bool) -> Option<Board> {
    let (short, long) = (u64::from(board.wide().rows()), u64::from(board.wide().cols()));
    let turned = |wide: Board| if board == board.wide() { wide } else { wide.transposed() };
    let sized = |short: u64, long: u64| Board::new(short as u32, long as u32).ok().map(turned);
    let thin = long >= 4 * short && sized(short, 4 * short).is_some_and(&fits);
    let scaled = |to| sized(if thin { short } else { (short * to + long / 2) / long }.max(1), to);
    let (mut low, mut high) = (0, long);
    while low + 1 < high {
        let middle = low.midpoint(high);
        *if scaled(middle).is_some_and(&fits) { &mut low } else { &mut high } = middle;
    }
    scaled(low)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_the_last_board_of_the_same_shape_that_fits() {
        let largest = |board: &str| largest_like(board.parse().unwrap(), |x| x.cells() <= 410);
        for (asked, suggested) in
            [("1001x1003", "20x20"), ("100000x4", "102x4"), ("100x200", "14x28")]
        {
            assert_eq!(largest(asked), suggested.parse().ok());
        }
        assert_eq!(largest_like("5x5".parse().unwrap(), |_| false), None);
    }
}
