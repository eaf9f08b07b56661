//! What all tables share: columns, cells, and choosing rows by an expression.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::beyond::{Beyond, Nothing};
use crate::Error;
use crate::check::hypothesis::Hypothesis;
use crate::expr::{Claim, Computed, Scope, Truths, Value};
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
    pub(super) fn computed(&self) -> Option<Computed> {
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

/// What a column holds, for a program that gives each column a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// Whole numbers. Only an estimate can be too large to be exact.
    Whole,
    /// Numbers that need not be whole.
    Real,
    /// The values of an expression, which may or may not all be whole.
    Computed,
    /// `P` or `N`.
    Outcome,
    /// Words.
    Text,
    /// Positions, moves or numbers, several to a cell.
    List,
}

impl Content {
    /// A name means the same in every table.
    pub fn of(column: &str) -> Self {
        match column {
            "seconds" | "observed_min" | "observed_max" => Self::Real,
            "outcome" | "predicted" => Self::Outcome,
            "name"
            | "poset"
            | "kind"
            | "statement"
            | "boards"
            | "verdict"
            | "first_counterexample"
            | "check"
            | "detail"
            | "evidence"
            | "move"
            | "published" => Self::Text,
            "position" | "leaves" | "moves" | "pattern" | "lower" | "counterexample" => Self::List,
            grid if grid.trim_start_matches("cols_").parse::<u32>().is_ok() => Self::List,
            _ => Self::Whole,
        }
    }
}

/// A line of a table.
pub trait Row {
    /// Appends a cell for each column of the table's [`Schema`].
    fn add_cells(&self, cells: &mut Vec<Cell>);

    /// Those cells, as a list of their own.
    fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.add_cells(&mut cells);
        cells
    }
}

/// The columns of a table.
#[derive(Clone, Debug)]
pub struct Schema {
    pub(crate) columns: Vec<String>,
    /// How many of the last columns are only there to choose and sort lines by, and are not written.
    pub(crate) hidden: usize,
    /// The columns of whole numbers that can index a sequence. With none, a b-file numbers the lines
    /// from 1.
    pub(crate) keys: Range<usize>,
    /// The columns of text that a filter can use, each with its words if it has only a few.
    pub(super) text: &'static [(&'static str, &'static [&'static str])],
    /// Other names that a filter can use for a column. One whose column is lacking stands for 0.
    pub(super) aliases: &'static [(&'static str, &'static str)],
    /// What someone who has only a b-file of the table must know.
    pub(crate) caveat: Option<String>,
    /// What is known of a cell that shows more or less than has been proved.
    pub(super) unproved: fn(&[Cell], usize) -> Option<Value<'_>>,
    /// The headings of the columns that hold expressions. They are the user's own text.
    pub(crate) computed: Vec<String>,
    /// The lines that a larger board would add or change. Without this, no line is known to stay, and
    /// there is no b-file.
    pub(super) beyond: Option<Arc<dyn Beyond>>,
    /// The claim that its lines are the counterexamples to.
    pub(super) refuting: Option<Hypothesis<Option<usize>>>,
}

impl Schema {
    pub(crate) fn new(columns: impl IntoIterator<Item: Into<String>>, keys: usize) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        Self {
            columns,
            hidden: 0,
            keys: 0..keys,
            text: &[],
            aliases: &[],
            caveat: None,
            unproved: |_, _| None,
            computed: Vec::new(),
            beyond: None,
            refuting: None,
        }
    }

    /// For a table that has just the lines that were asked for, which nothing changes.
    pub(crate) fn complete(self) -> Self {
        Self { beyond: Some(Arc::new(Nothing)), ..self }
    }

    /// The headings, in order.
    pub fn columns(&self) -> &[String] {
        &self.columns[..self.columns.len() - self.hidden]
    }

    /// What the column with this heading holds.
    pub fn content(&self, column: &str) -> Content {
        if self.computed.iter().any(|x| x == column) {
            Content::Computed
        } else {
            Content::of(column)
        }
    }

    /// A line's numbers, for a message.
    pub(super) fn name_of(&self, cells: &[Cell]) -> String {
        let numbers = self.columns().iter().zip(cells).filter(|x| matches!(x.1, Cell::Whole(_)));
        numbers.map(|(name, cell)| format!("{name} = {cell}")).join(", ")
    }

    /// The values of a line, as far as an expression `uses` them.
    pub(super) fn values<'a>(
        &'a self,
        cells: &'a [Cell],
        uses: impl Fn(Option<usize>) -> bool,
    ) -> LineValues<'a> {
        let lists = cells.iter().enumerate().filter(|&(at, cell)| cell.is_list() && uses(Some(at)));
        let lists = lists.map(|(at, cell)| (at, cell.to_string())).collect();
        LineValues { schema: self, cells, lists }
    }
}

/// One line, as an expression sees it.
pub(super) struct LineValues<'a> {
    schema: &'a Schema,
    cells: &'a [Cell],
    /// The cells that hold lists, as text.
    lists: Vec<(usize, String)>,
}

impl LineValues<'_> {
    pub fn get(&self, column: Option<usize>) -> Value<'_> {
        let Some(at) = column else { return Value::Whole(0) };
        if let Some(value) = (self.schema.unproved)(self.cells, at) {
            return value;
        }
        match &self.cells[at] {
            Cell::Whole(number) => Value::Whole((*number).into()),
            Cell::Text(text) => Value::Text(text),
            Cell::Empty => Value::Inapplicable,
            Cell::Unknown | Cell::Number(_) => Value::Unknown,
            Cell::Computed(number) => Value::Computed(*number),
            Cell::Position(_)
            | Cell::Sum(_)
            | Cell::Move(_)
            | Cell::Moves(_)
            | Cell::Names(_)
            | Cell::Numbers(_) => {
                let list = self.lists.iter().find(|list| list.0 == at);
                list.map_or(Value::Unknown, |list| Value::Text(&list.1))
            }
        }
    }
}

/// A variable is the number of a column, or `None` for the constant 0.
impl Scope for Schema {
    type Variable = Option<usize>;

    fn find(&self, name: &str) -> Option<Option<usize>> {
        let alias = self.aliases.iter().find(|alias| alias.0 == name);
        alias.map(|alias| self.columns.find(alias.1)).or_else(|| self.columns.find(name).map(Some))
    }

    fn names(&self) -> Vec<String> {
        self.columns
            .iter()
            .cloned()
            .chain(self.aliases.iter().map(|alias| alias.0.into()))
            .collect()
    }

    fn words(&self, column: Option<usize>) -> Option<&'static [&'static str]> {
        let name = &self.columns[column?];
        self.text.iter().find(|text| text.0 == name).map(|text| text.1)
    }
}

/// An expression that chooses lines of a table.
#[derive(Clone, Debug)]
pub(crate) struct Filter(Claim<Option<usize>>);

impl Filter {
    pub fn new(text: &str, schema: &Schema) -> Result<Self, Error> {
        Ok(Self(Claim::parse(text, schema)?))
    }

    pub fn uses(&self, column: usize) -> bool {
        self.0.uses(Some(column))
    }

    pub fn test(&self, schema: &Schema, cells: &[Cell]) -> Result<Truths, Error> {
        let line = schema.values(cells, |column| self.0.uses(column));
        Ok(self.0.test(&|column| line.get(column), || schema.name_of(cells))?)
    }

    /// Whether any line with values within these may be chosen.
    pub fn may_match<'a>(&self, value: &impl Fn(Option<usize>) -> Value<'a>) -> bool {
        self.0.may_be_true(value)
    }
}
