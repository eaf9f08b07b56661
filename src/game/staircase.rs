//! A position, packed as its outline.
//!
//! The outline runs from the foot of the first column to the end of the first row, with a 0 for
//! each step along and a 1 for each step up:
//!
//! ```text
//!     X # # # #      5 3 2
//!     # # #
//!     # #            0 0 1 0 1 0 0 1
//! ```
//!
//! A cell pairs the 0 of its column with the later 1 of its row. Biting there sorts that stretch,
//! ones first. Transposing reverses and complements the outline.

use std::fmt;

use bitvec::order::Lsb0;
use bitvec::slice::BitSlice;
use bitvec::view::BitView;
use smallvec::SmallVec;

use super::{Bite, Board, Rows, RowsIncrease};

/// A position of Chomp: rows that never get longer going down.
///
/// ```
/// use chomp_sieve::game::{Bite, Staircase};
///
/// let position = Staircase::from_rows(&[5, 3, 2])?;
/// assert_eq!(position.after(Bite { row: 2, col: 2 }).unwrap().rows(), [5, 1, 1]);
/// assert_eq!(position.transposed().to_string(), "3 3 2 1 1");
/// # Ok::<(), chomp_sieve::game::RowsIncrease>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Staircase {
    /// The bits of the outline, which starts with a 0 and ends at the last 1. Outlines of up to two
    /// words take no allocation, since a file can hold millions.
    words: SmallVec<[usize; 2]>,
}

impl Rows<'_> {
    /// The same position, as a value of its own.
    pub fn to_staircase(self) -> Staircase {
        Staircase::of(self)
    }
}

impl Staircase {
    /// The position with these row lengths, poison row first. Empty rows at the end are ignored.
    pub fn from_rows(rows: &[u32]) -> Result<Self, RowsIncrease> {
        Rows::checked(rows).map(Self::of)
    }

    fn of(rows: Rows) -> Self {
        let steps_up = rows.iter().rev().enumerate();
        Self::with_steps_up(steps_up.map(|(below, &length)| below + length as usize))
    }

    /// The smallest board that holds it, or `None` for the empty position.
    pub(crate) fn bounding_box(&self) -> Option<Board> {
        let rows: u32 = self.words.iter().map(|word| word.count_ones()).sum();
        Board::new(rows, self.outline().len() as u32 - rows).ok()
    }

    /// The position whose outline has its ones at these rising places.
    fn with_steps_up(steps: impl Iterator<Item = usize>) -> Self {
        let mut words = SmallVec::new();
        for step in steps {
            words.resize(step / usize::BITS as usize + 1, 0);
            words.view_bits_mut::<Lsb0>().set(step, true);
        }
        Self { words }
    }

    fn outline(&self) -> &BitSlice {
        let unused = self.words.last().map_or(0, |word| word.leading_zeros() as usize);
        let bits = self.words.view_bits();
        &bits[..bits.len() - unused]
    }

    /// The memory that it takes.
    pub(crate) fn bytes(&self) -> u64 {
        let allocated = if self.words.spilled() { 16 + 8 * self.words.capacity() } else { 0 };
        (size_of::<Self>() + allocated) as u64
    }

    /// The lengths of the rows that are not empty, poison row first.
    pub fn rows(&self) -> Vec<u32> {
        let steps_up = self.outline().iter_ones().enumerate();
        let mut rows: Vec<_> = steps_up.map(|(below, step)| (step - below) as u32).collect();
        rows.reverse();
        rows
    }

    /// The number of cells, the poison included.
    pub fn cells(&self) -> u64 {
        self.rows().into_iter().map(u64::from).sum()
    }

    /// The position with rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        let outline = self.outline();
        Self::with_steps_up(outline.iter_zeros().rev().map(|step| outline.len() - 1 - step))
    }

    /// Every legal bite, in order of row and then column. The first eats the poison.
    pub fn bites(&self) -> impl Iterator<Item = Bite> + use<> {
        let rows = (1..).zip(self.rows());
        rows.flat_map(|(row, length)| (1..=length).map(move |col| Bite { row, col }))
    }

    /// Each bite but the poison, in that order, with what it leaves.
    pub(crate) fn options(&self) -> impl Iterator<Item = (Bite, Self)> {
        self.bites().skip(1).filter_map(|bite| Some((bite, self.after(bite)?)))
    }

    /// What `bite` leaves, or `None` if it names no cell of this position.
    pub fn after(&self, bite: Bite) -> Option<Self> {
        let first = self.outline().iter_zeros().nth(bite.col.checked_sub(1)? as usize)?;
        let last = self.outline().iter_ones().nth_back(bite.row.checked_sub(1)? as usize)?;
        if last < first {
            return None;
        }
        let mut outline = self.outline().to_bitvec();
        let stretch = &mut outline[first..=last];
        let ups = stretch.count_ones();
        stretch[..ups].fill(true);
        stretch[ups..].fill(false);
        Some(Self::with_steps_up(outline[outline.leading_ones()..].iter_ones()))
    }
}

impl fmt::Display for Staircase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Rows::new(&self.rows()).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn any_rows() -> impl Strategy<Value = Vec<u32>> {
        prop::collection::vec(1u32..150, 0..90).prop_map(|mut rows| {
            rows.sort_by(|a, b| b.cmp(a));
            rows
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn a_bite_clips_the_rows(rows in any_rows(), row in 1u32..90, col in 1u32..150) {
            let position = Staircase::from_rows(&rows).unwrap();
            prop_assert_eq!(position.rows(), &rows[..]);
            let is_cell = rows.get(row as usize - 1).is_some_and(|&length| length >= col);
            let clip = |(at, &length): (u32, &u32)| if at < row { length } else { length.min(col - 1) };
            let clipped: Vec<_> = (1..).zip(&rows).map(clip).collect();
            let expected = is_cell.then(|| Staircase::from_rows(&clipped).unwrap());
            prop_assert_eq!(position.after(Bite { row, col }), expected);
        }

        #[test]
        fn transposing_counts_the_columns(rows in any_rows()) {
            let height = |col| rows.iter().filter(|&&length| length >= col).count() as u32;
            let columns: Vec<_> = (1..=rows.first().copied().unwrap_or(0)).map(height).collect();
            let mut heights = vec![7];
            Rows::new(&rows).transposed(&mut heights);
            prop_assert_eq!(&heights, &columns);
            prop_assert_eq!(Staircase::from_rows(&rows).unwrap().transposed().rows(), columns);
        }
    }

    #[test]
    fn eating_the_poison_leaves_the_empty_board() {
        let left = Staircase::from_rows(&[3, 1]).unwrap().after(Bite { row: 1, col: 1 });
        assert_eq!(left, Staircase::from_rows(&[0, 0]).ok());
        assert_eq!(left.unwrap().to_string(), "0");
    }

    #[test]
    fn refuses_rows_that_increase() {
        assert_eq!(Staircase::from_rows(&[5, 0, 2]), Err(RowsIncrease { row: 3 }));
    }
}
