//! A position as a borrowed list of row lengths, for loops over millions of them.

use std::fmt;
use std::ops::Deref;

use itertools::Itertools;

use super::Board;

/// Row lengths that are no position, because one is longer than the row above it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("row {row} is longer than the row above it; list the rows from the poison row down")]
#[non_exhaustive]
pub struct RowsIncrease {
    /// The first row that is too long, counted from 1.
    pub row: usize,
}

/// The lengths of a position's rows, poison row first, with no empty ones. It is used like a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows<'a>(&'a [u32]);

impl<'a> Rows<'a> {
    /// `lengths` must not increase. Empty rows at the end are dropped.
    #[inline]
    pub(crate) fn new(lengths: &'a [u32]) -> Self {
        Self(&lengths[..lengths.iter().rposition(|&length| length > 0).map_or(0, |last| last + 1)])
    }

    /// The position with these row lengths. Empty rows at the end are ignored.
    pub fn checked(lengths: &'a [u32]) -> Result<Self, RowsIncrease> {
        match lengths.windows(2).position(|pair| pair[0] < pair[1]) {
            Some(above) => Err(RowsIncrease { row: above + 2 }),
            None => Ok(Self::new(lengths)),
        }
    }

    /// The length of the first row, or 0 for the empty board.
    #[inline]
    pub fn cols(self) -> u32 {
        self.0.first().copied().unwrap_or(0)
    }

    /// The number of cells, the poison included.
    #[inline]
    pub fn cells(self) -> u64 {
        self.0.iter().map(|&length| u64::from(length)).sum()
    }

    /// The side of the largest square inside it.
    pub fn durfee(self) -> u32 {
        (1..).zip(self.0).take_while(|&(side, &length)| length >= side).count() as u32
    }

    /// The number of cells that can be eaten alone. The poison counts if it is all that is left.
    pub fn corners(self) -> u32 {
        self.0.chunk_by(|a, b| a == b).count() as u32
    }

    /// Whether it is its own transpose.
    pub fn is_self_conjugate(self) -> bool {
        let height = |col: usize| self.partition_point(|&length| length as usize > col);
        self.len() == self.cols() as usize
            && (1..self.durfee() as usize).all(|at| self[at] as usize == height(at))
    }

    /// The lengths, with a run of four or more written like `7^4`.
    pub(crate) fn with_powers(self) -> String {
        let runs = self.0.chunk_by(|a, b| a == b).map(|run| match run.len() {
            ..4 => run.iter().join(" "),
            times => format!("{}^{times}", run[0]),
        });
        runs.format(" ").to_string()
    }

    /// Whether it is only a first row and a first column.
    #[inline]
    pub(crate) fn is_hook(self) -> bool {
        self.get(1).is_none_or(|&second| second == 1)
    }

    #[inline]
    pub(crate) fn fit_in(self, board: Board) -> bool {
        self.len() <= board.rows() as usize && self.cols() <= board.cols()
    }

    /// The heights of the columns, which are written over `buffer`.
    pub(crate) fn transposed(self, buffer: &mut Vec<u32>) -> Rows<'_> {
        buffer.clear();
        buffer.resize(self.cols() as usize, 0);
        // Each row's last cell gives a height, and no column is lower than the next. Neither loop has a
        // branch on the lengths.
        for (height, &length) in (1..).zip(self.0) {
            buffer[length as usize - 1] = height;
        }
        let mut highest = 0;
        for height in buffer.iter_mut().rev() {
            highest = highest.max(*height);
            *height = highest;
        }
        Rows(buffer)
    }

    /// Itself, or else its transpose and `true`, whichever `fits`.
    #[inline]
    pub(crate) fn turned_to(
        self,
        buffer: &'a mut Vec<u32>,
        fits: impl Fn(Rows) -> bool,
    ) -> Option<(Self, bool)> {
        if fits(self) {
            Some((self, false))
        } else {
            Some(self.transposed(buffer)).filter(|&x| fits(x)).zip(Some(true))
        }
    }

    /// Lengthens the rows of `hull` until this position fits under it.
    pub(crate) fn add_to_hull(self, hull: &mut Vec<u32>) {
        hull.resize(hull.len().max(self.len()), 0);
        for (longest, &length) in hull.iter_mut().zip(self.0) {
            *longest = length.max(*longest);
        }
    }

    /// Steps `lengths`, which has no empty rows, to the next position of `board` in lexicographic
    /// order. Returns false at the last. The time does not grow with the rows, on average.
    #[inline]
    pub(crate) fn advance(lengths: &mut Vec<u32>, board: Board) -> bool {
        if lengths.len() < board.rows() as usize {
            lengths.push(1);
            return true;
        }
        while let Some(last) = lengths.pop() {
            if last < lengths.last().copied().unwrap_or(board.cols()) {
                lengths.push(last + 1);
                return true;
            }
        }
        false
    }
}

impl Deref for Rows<'_> {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        self.0
    }
}

/// The lengths with spaces between them, or `0` for the empty board.
impl fmt::Display for Rows<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, rest)) = self.split_first() else { return f.write_str("0") };
        write!(f, "{first}")?;
        rest.iter().try_for_each(|length| write!(f, " {length}"))
    }
}
