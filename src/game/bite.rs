//! A move of Chomp.

use std::fmt;

/// The move that eats every cell with row ≥ `row` and column ≥ `col`, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub struct Bite {
    /// The first row that loses cells.
    pub row: u32,
    /// The first column that loses cells.
    pub col: u32,
}

impl Bite {
    /// Takes what it eats from these row lengths, which have its cell.
    pub(crate) fn eat(self, lengths: &mut [u32]) {
        for length in &mut lengths[self.row as usize - 1..] {
            *length = (self.col - 1).min(*length);
        }
    }

    pub(crate) const POISON: Self = Self { row: 1, col: 1 };

    /// The same bite with rows and columns exchanged.
    pub fn transposed(self) -> Self {
        Self { row: self.col, col: self.row }
    }
}

impl fmt::Display for Bite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row, self.col)
    }
}
