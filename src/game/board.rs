//! A board: the box that holds every position of a run.

use std::fmt;
use std::str::FromStr;

use super::whole_number;

/// A rectangle with at least one row and one column, standing for all that fits inside it.
///
/// ```
/// use chomp_sieve::game::Board;
///
/// let board: Board = "5 x 9".parse()?;
/// assert_eq!((board.rows(), board.cols(), board.positions()), (5, 9, Some(2002)));
/// # Ok::<(), chomp_sieve::game::BoardError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    rows: u32,
    cols: u32,
}

/// Why a size is not a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// The text is not of the form `ROWSxCOLS`.
    #[error("write a board as ROWSxCOLS in whole numbers, such as 10x42, or 16 for 16x16")]
    Malformed,
    /// Nothing stands on one side of the `x`.
    #[error("a side is missing; write ROWSxCOLS, such as 5x9")]
    MissingSide,
    /// A side is zero or negative.
    #[error("a board needs at least 1 row and 1 column; write, say, 5x9")]
    NotPositive,
    /// A side is above [`Board::MAX_SIDE`].
    #[error("a side is too large; the limit is {}", Board::MAX_SIDE)]
    SideTooLarge,
}

impl Board {
    /// The longest side that a board can have.
    pub const MAX_SIDE: u32 = 1_000_000_000;

    /// 1x1.
    pub(crate) const POISON: Self = Self { rows: 1, cols: 1 };

    /// What can stand between the two sides.
    pub(crate) const TIMES: [char; 4] = ['x', 'X', '×', '*'];

    /// The board with that many rows and columns.
    pub fn new(rows: u32, cols: u32) -> Result<Self, BoardError> {
        if rows.min(cols) == 0 {
            Err(BoardError::NotPositive)
        } else if rows.max(cols) > Self::MAX_SIDE {
            Err(BoardError::SideTooLarge)
        } else {
            Ok(Self { rows, cols })
        }
    }

    /// The number of rows.
    pub fn rows(self) -> u32 {
        self.rows
    }

    /// The number of columns.
    pub fn cols(self) -> u32 {
        self.cols
    }

    /// The number of cells.
    pub fn cells(self) -> u64 {
        u64::from(self.rows) * u64::from(self.cols)
    }

    /// The board with rows and columns exchanged.
    pub fn transposed(self) -> Self {
        Self { rows: self.cols, cols: self.rows }
    }

    /// Whether `other` fits inside this board without being turned.
    pub fn contains(self, other: Self) -> bool {
        other.rows <= self.rows && other.cols <= self.cols
    }

    /// C(rows + cols, rows), the positions that fit, the empty one included; `None` past `u64`.
    pub fn positions(self) -> Option<u64> {
        let wide = self.wide();
        (1..=u128::from(wide.rows)).try_fold(1u64, |count, k| {
            u64::try_from(u128::from(count) * (u128::from(wide.cols) + k) / k).ok()
        })
    }

    /// The part of this board that fits in `other`.
    pub(crate) fn within(self, other: Self) -> Self {
        Self { rows: self.rows.min(other.rows), cols: self.cols.min(other.cols) }
    }

    /// The smallest board that holds both.
    pub(crate) fn around(self, other: Self) -> Self {
        Self { rows: self.rows.max(other.rows), cols: self.cols.max(other.cols) }
    }

    /// This board, turned if need be so that it has no more rows than columns.
    pub(crate) fn wide(self) -> Self {
        self.min(self.transposed())
    }

    /// Every rectangle inside the board, in order of rows and then columns.
    pub(crate) fn rectangles(self) -> impl Iterator<Item = Self> {
        (1..=self.rows).flat_map(move |rows| (1..=self.cols).map(move |cols| Self { rows, cols }))
    }
}

impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let (rows, cols) = text.split_once(Self::TIMES).unwrap_or((text, text));
        Self::new(parse_side(rows)?, parse_side(cols)?)
    }
}

fn parse_side(text: &str) -> Result<u32, BoardError> {
    use std::num::IntErrorKind::{Empty, NegOverflow, PosOverflow};
    match text.trim().parse::<i32>() {
        Ok(side) => u32::try_from(side).map_err(|_| BoardError::NotPositive),
        Err(error) => Err(match error.kind() {
            Empty => BoardError::MissingSide,
            PosOverflow => BoardError::SideTooLarge,
            NegOverflow => BoardError::NotPositive,
            _ => match whole_number(text.trim()) {
                Some(side) => return u32::try_from(side).map_err(|_| BoardError::SideTooLarge),
                None => BoardError::Malformed,
            },
        }),
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_boards_as_people_type_them() {
        for text in ["10x42", "10X42", "10×42", "10*42", " 10 x 42 ", "010x+42", "10.0x42.0"] {
            assert_eq!(text.parse(), Board::new(10, 42), "{text}");
        }
        assert_eq!("16".parse(), Board::new(16, 16));
    }

    #[test]
    fn names_what_is_wrong() {
        for (text, error) in [
            ("0x5", BoardError::NotPositive),
            ("-3x4", BoardError::NotPositive),
            ("5x", BoardError::MissingSide),
            ("", BoardError::MissingSide),
            ("2x3x4", BoardError::Malformed),
            ("2.5x3", BoardError::Malformed),
            ("3x1000000001", BoardError::SideTooLarge),
            ("99999999999999999999999x2", BoardError::SideTooLarge),
        ] {
            assert_eq!(text.parse::<Board>(), Err(error), "{text}");
        }
    }

    #[test]
    fn counts_positions_until_they_overflow() {
        let positions = |text: &str| text.parse::<Board>().unwrap().positions();
        assert_eq!(positions("1x1"), Some(2));
        assert_eq!(positions("20x20"), Some(137_846_528_820));
        assert_eq!(positions("33x33"), Some(7_219_428_434_016_265_740));
        assert_eq!(positions("34x34"), None);
        assert_eq!(positions("1000000000"), None);
    }
}
