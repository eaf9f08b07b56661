//! One value in a table: how it is written, and how two are ordered.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::{self, Display};

use itertools::Itertools;

use crate::expr::{Computed, Value};
use crate::game::{Bite, Board, Outcome, Rows, Sum};

/// One value in a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cell {
    /// A count or a size.
    Whole(u64),
    /// A number that is negative, fractional or huge, as it is written.
    Number(String),
    /// The value of an expression, if it is negative, fractional or huge.
    Computed(Computed),
    /// Words, or a list with spaces between its items.
    Text(Cow<'static, str>),
    /// A position, as its row lengths.
    Position(Vec<u32>),
    /// A sum of positions and heaps.
    Sum(Sum),
    /// One move of Chomp.
    Move(Bite),
    /// Moves of Chomp.
    Moves(Vec<Bite>),
    /// Whole numbers in a row, such as a period's pattern.
    Numbers(Vec<u32>),
    /// Elements of an order. One with a space in its name is written between quotation marks.
    Names(Vec<String>),
    /// No value, since none applies or none has been found.
    Empty,
    /// A value that the [saved tables](crate::SavedTables) do not have. It is written as empty.
    Unknown,
}

/// As it stands in a CSV file.
impl Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(number) => number.fmt(f),
            Self::Number(number) => f.write_str(number),
            Self::Computed(number) => number.fmt(f),
            Self::Sum(sum) => sum.fmt(f),
            Self::Move(bite) => bite.fmt(f),
            Self::Text(text) => f.write_str(text),
            Self::Position(rows) => Rows::new(rows).fmt(f),
            Self::Moves(moves) => moves.iter().format(" ").fmt(f),
            Self::Numbers(numbers) => numbers.iter().format(" ").fmt(f),
            Self::Names(names) => names.iter().map(|name| as_one_word(name)).format(" ").fmt(f),
            Self::Empty | Self::Unknown => Ok(()),
        }
    }
}

fn as_one_word(name: &str) -> Cow<'_, str> {
    if name.is_empty() || name.contains(char::is_whitespace) {
        format!("\"{}\"", name.replace('"', "\"\"")).into()
    } else {
        name.into()
    }
}

impl Cell {
    pub(crate) fn text(value: impl Display) -> Self {
        Self::Text(value.to_string().into())
    }

    pub(crate) fn list(items: impl IntoIterator<Item: Display>) -> Self {
        Self::Text(items.into_iter().join(" ").into())
    }

    pub(super) fn showing(value: Value<'static>) -> Self {
        match value {
            Value::Whole(whole) => {
                u64::try_from(whole).map_or(Self::Computed(Computed::whole(whole)), Self::Whole)
            }
            Value::Computed(number) => Self::Computed(number),
            Value::Text(word) => word.into(),
            Value::Inapplicable => Self::Empty,
            Value::Within(_) | Value::Provisional { .. } | Value::Unknown => Self::Unknown,
        }
    }

    pub(crate) fn sides(bar: Board) -> [Self; 2] {
        [bar.rows().into(), bar.cols().into()]
    }

    pub(crate) fn is_text(&self) -> bool {
        !matches!(
            self,
            Self::Whole(_) | Self::Number(_) | Self::Computed(_) | Self::Empty | Self::Unknown
        )
    }

    pub(super) fn is_list(&self) -> bool {
        self.is_text() && !matches!(self, Self::Text(_))
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Number(text) | Self::Text(Cow::Owned(text)) => 16 + text.len(),
                Self::Position(numbers) | Self::Numbers(numbers) => 16 + 4 * numbers.len(),
                Self::Moves(moves) => 16 + 8 * moves.len(),
                Self::Names(names) => names.iter().map(|name| 40 + name.len()).sum(),
                Self::Sum(sum) => 16 + 64 * sum.parts().len(),
                _ => 0,
            }
    }

    /// The whole number that it holds, of either sign.
    pub(crate) fn integer(&self) -> Option<i128> {
        match self {
            Self::Whole(number) => Some((*number).into()),
            Self::Computed(number) => number.as_whole(),
            _ => None,
        }
    }

    /// The number that it holds, unless that is only an estimate.
    fn computed(&self) -> Option<Computed> {
        match self {
            Self::Whole(number) => Some(Computed::whole((*number).into())),
            Self::Computed(number) => Some(*number),
            _ => None,
        }
    }

    pub(crate) fn whole(&self) -> u64 {
        if let Self::Whole(number) = self { *number } else { 0 }
    }
}

impl From<u64> for Cell {
    fn from(number: u64) -> Self {
        Self::Whole(number)
    }
}

impl From<u32> for Cell {
    fn from(number: u32) -> Self {
        Self::Whole(number.into())
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl From<&'static str> for Cell {
    fn from(word: &'static str) -> Self {
        Self::Text(word.into())
    }
}

impl From<Outcome> for Cell {
    fn from(outcome: Outcome) -> Self {
        outcome.letter().into()
    }
}

impl Cell {
    /// The order of `--sort`, in which a cell with no value comes last, whichever way the others go.
    pub(super) fn order(&self, other: &Self, falls: bool) -> Ordering {
        let lack = |cell: &Self| match cell {
            Self::Empty => 1,
            Self::Unknown => 2,
            _ => 0,
        };
        match (lack(self), lack(other)) {
            (0, 0) if falls => other.order_of_values(self),
            (0, 0) => self.order_of_values(other),
            (a, b) => a.cmp(&b),
        }
    }

    fn order_of_values(&self, other: &Self) -> Ordering {
        use Cell::{Move, Moves, Number, Numbers, Position, Text, Whole};
        // An estimate can be past the range of a float, and its exponent then decides.
        let size = |cell: &Cell| {
            let text = cell.to_string();
            let (digits, power) = text.split_once('e').unwrap_or((&text, "0"));
            [&text[..], power, digits].map(|x| x.parse().unwrap_or(0.0))
        };
        match (self, other) {
            (Whole(a), Whole(b)) => a.cmp(b),
            _ if let Some((a, b)) = self.computed().zip(other.computed()) => a.order(b),
            (Whole(_) | Number(_), Whole(_) | Number(_)) => {
                size(self).partial_cmp(&size(other)).unwrap_or(Ordering::Equal)
            }
            (Position(a), Position(b)) | (Numbers(a), Numbers(b)) => a.cmp(b),
            (Move(a), Move(b)) => a.cmp(b),
            (Moves(a), Moves(b)) => a.cmp(b),
            (Text(a), Text(b)) => a.cmp(b),
            _ => self.to_string().cmp(&other.to_string()),
        }
    }
}
