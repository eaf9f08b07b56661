//! Positions as people write them: `5,3,2`, `5 3 2`, `[5, 3, 2]`, `5;3;2`, `7^3 1^12` or `5x9`.

use std::str::FromStr;

use super::{Board, RowsIncrease, Staircase, Sum, whole_number};

/// Why a text is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotationError {
    /// There is no number at all.
    #[error("no row lengths; write them poison row first, such as 5,3,2")]
    Empty,
    /// A part is neither a whole number nor of the form `7^3`.
    #[error("{0:?} is not a row length; write whole numbers, such as 5,3,2 or 7^3 1^12")]
    NotALength(String),
    /// Nothing stands between two separators.
    #[error("a row length is missing between two separators; write 0 for an empty row")]
    Gap,
    /// The text could be one position or several things.
    #[error("the separators are mixed; use one of comma, semicolon and space between all rows")]
    MixedSeparators,
    /// It has a `+`, or is a heap.
    #[error("this is a sum, and one position is needed here; `query` takes sums as arguments")]
    Sum,
    /// A row is longer than the one above it.
    #[error(transparent)]
    RowsIncrease(#[from] RowsIncrease),
    /// The position has more than [`Staircase::MAX_WRITTEN_CELLS`] cells.
    #[error("the position is too large; the limit is {} cells", Staircase::MAX_WRITTEN_CELLS)]
    TooLarge,
}

impl Staircase {
    /// The most cells in a position that is read from text.
    pub const MAX_WRITTEN_CELLS: u64 = 10_000_000;
}

impl FromStr for Staircase {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let is_separator = |c: char| c == ',' || c == ';' || c.is_whitespace();
        let mut text = text.trim_start().trim_end_matches(is_separator);
        for (open, close) in [('(', ')'), ('[', ']'), ('{', '}')] {
            if let Some(inner) = text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)) {
                text = inner.trim_start().trim_end_matches(is_separator);
            }
        }
        if text.is_empty() {
            return Err(NotationError::Empty);
        }
        if Sum::is_written(text) && text.parse::<Sum>().is_ok() {
            return Err(NotationError::Sum);
        }
        let runs = match text.parse::<Board>() {
            Ok(bar) if text.contains(Board::TIMES) => vec![(bar.cols().into(), bar.rows().into())],
            _ => runs(text)?,
        };
        let mut rows = Vec::new();
        let mut size = 0u64;
        for (length, times) in runs {
            size = size.saturating_add(length.max(1).saturating_mul(times));
            if size > Self::MAX_WRITTEN_CELLS {
                return Err(NotationError::TooLarge);
            }
            rows.resize(rows.len() + times as usize, length as u32);
        }
        Ok(Self::from_rows(&rows)?)
    }
}

/// Each length, and how many rows have it.
fn runs(text: &str) -> Result<Vec<(u64, u64)>, NotationError> {
    let text = text.split('^').map(str::trim).collect::<Vec<_>>().join("^");
    let terms: Vec<_> = match [',', ';'].into_iter().find(|&separator| text.contains(separator)) {
        Some(separator) => text.split(separator).map(str::trim).collect(),
        None => text.split_whitespace().collect(),
    };
    let run = |term: &str| {
        if term.is_empty() {
            return Err(NotationError::Gap);
        }
        let inner_separator = |c: char| c == ';' || c.is_whitespace();
        if term.contains(inner_separator) && !term.contains(char::is_alphabetic) {
            return Err(NotationError::MixedSeparators);
        }
        let (length, times) = term.split_once('^').unwrap_or((term, "1"));
        let run = whole_number(length).zip(whole_number(times));
        run.ok_or_else(|| NotationError::NotALength(term.chars().take(40).collect()))
    };
    terms.into_iter().map(run).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, NotationError> {
        text.parse().map(|position: Staircase| position.to_string())
    }

    #[test]
    fn reads_positions_as_people_write_them() {
        let forms = "5,3,2|5 3 2|[5, 3, 2]|(5,3,2,0)|5;3;2|5\t3\t2\t|5,3,2,,|{5 3 2};;|5.0,3.0,2.0";
        for text in forms.split('|') {
            assert_eq!(read(text).as_deref(), Ok("5 3 2"), "{text}");
        }
        for (text, rows) in
            [("7^2 1 ^ 3", "7 7 1 1 1"), ("2x3", "3 3"), ("7", "7"), ("7.0", "7"), ("0", "0")]
        {
            assert_eq!(read(text).as_deref(), Ok(rows));
        }
    }

    #[test]
    fn refuses_what_is_ambiguous_or_huge() {
        let not_a_length = |text: &str| NotationError::NotALength(text.into());
        for (text, error) in [
            ("[]", NotationError::Empty),
            ("5,,2", NotationError::Gap),
            ("5 3,2", NotationError::MixedSeparators),
            ("5,3;2,1", NotationError::MixedSeparators),
            ("2,001", not_a_length("001")),
            ("1.000", not_a_length("1.000")),
            ("5,-3", not_a_length("-3")),
            ("(5,3", not_a_length("(5")),
            ("2,3,5", RowsIncrease { row: 2 }.into()),
            ("0^99999999999999999999999", NotationError::TooLarge),
            ("100000x100000", NotationError::TooLarge),
        ] {
            assert_eq!(read(text), Err(error), "{text}");
        }
    }
}
