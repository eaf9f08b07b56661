//! The columns of a table, and how an expression sees one of its lines.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::beyond::{Beyond, Nothing};
use super::column::Description;
use super::{Cell, Content};
use crate::Error;
use crate::check::hypothesis::Hypothesis;
use crate::collect::variables::spelt;
use crate::expr::{Claim, Computed, Formula, Scope, Span, Truths, Value, hint};
use crate::game::Board;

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

impl Row for Vec<Cell> {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.extend_from_slice(self);
    }
}

/// The columns of a table.
#[derive(Clone, Debug)]
pub struct Schema {
    pub(crate) columns: Vec<String>,
    /// How many of them a row fills in. The others have been added to it.
    pub(super) own: usize,
    /// How many of those a [`With`](super::With) has added.
    pub(super) further_values: usize,
    /// How many of the last columns are written only if they are asked for.
    pub(crate) hidden: usize,
    /// The columns of whole numbers that can index a sequence. With none, a b-file numbers the lines
    /// from 1.
    pub(crate) keys: Range<usize>,
    /// The columns that have other words than their [`Description`] says.
    pub(super) words: &'static [(&'static str, &'static [&'static str])],
    /// Other names that a filter can use for a column. One whose column is lacking stands for 0.
    pub(super) aliases: &'static [(&'static str, &'static str)],
    /// Further columns that its source fills in if they are named, for a message.
    pub(super) offers: &'static [&'static str],
    /// What someone who has only a b-file of the table must know.
    pub(crate) caveat: Option<String>,
    /// Why a row can lack a value, if that is not because it was read from saved tables.
    pub(super) why_unknown: Option<&'static str>,
    /// What is known of a cell that shows more or less than has been proved.
    pub(super) unproved: fn(&[Cell], usize) -> Option<Value<'_>>,
    /// The headings of the columns that hold expressions. They are the user's own text.
    pub(crate) computed: Vec<String>,
    /// Those of them that were added to the rows, each after its expression.
    pub(super) formulas: Vec<(String, String)>,
    /// For a grid, what all columns but the first hold.
    pub(super) entries: Option<Content>,
    /// The lines that a larger board would add or change. Without this, no line is known to stay, and
    /// there is no b-file.
    pub(super) beyond: Option<Arc<dyn Beyond>>,
    /// The claim that its lines are the counterexamples to.
    pub(super) refuting: Option<Hypothesis<Option<usize>>>,
}

impl Schema {
    pub(crate) fn new(columns: impl IntoIterator<Item: Into<String>>, keys: usize) -> Self {
        let columns: Vec<String> = columns.into_iter().map(Into::into).collect();
        Self {
            own: columns.len(),
            further_values: 0,
            formulas: Vec::new(),
            entries: None,
            columns,
            hidden: 0,
            keys: 0..keys,
            words: &[],
            aliases: &[],
            offers: &[],
            caveat: None,
            why_unknown: None,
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

    /// `rows`, and then each number of columns after `prefix`.
    pub(super) fn of_grid(cols: u32, prefix: &str, entries: Content) -> Self {
        let headings = (1..=cols).map(|cols| format!("{prefix}{cols}"));
        let columns = itertools::chain(["rows".to_owned()], headings);
        Self { entries: Some(entries), ..Self::new(columns, 1).complete() }
    }

    /// The cells of a grid, and a heading and a cell of text for each column.
    pub(super) fn grid_bytes(frame: Board) -> f64 {
        64.0 * frame.about_cells() + 250.0 * f64::from(frame.cols())
    }

    /// On paper, the columns of a grid are headed by their numbers alone.
    pub(crate) fn heading_in_print<'a>(&self, column: &'a str) -> &'a str {
        column.strip_prefix("cols_").filter(|_| self.entries.is_some()).unwrap_or(column)
    }

    /// For a table whose last column is the Grundy value if it `has` that, until a step asks for it.
    #[cfg(feature = "cli")]
    pub(crate) fn with_grundy_hidden(self, has: bool) -> Self {
        Self { hidden: has.into(), offers: &["grundy"], ..self }
    }

    /// With those hidden that a [`With`](super::With) has added, until a step asks for them.
    #[cfg(feature = "cli")]
    pub(crate) fn with_values_hidden(self) -> Self {
        let offers =
            &["grundy", "remoteness", "moves", "cells", "rows", "cols", "durfee", "corners"];
        Self { hidden: self.further_values, offers, ..self }
    }

    /// Adds a hidden column for the values of an expression, and gives its number.
    pub(super) fn add_column(&mut self, heading: String, text: &str) -> usize {
        self.formulas.push((text.into(), heading.clone()));
        self.computed.push(heading.clone());
        self.columns.push(heading);
        self.hidden += 1;
        self.columns.len() - 1
    }

    /// Whether a column holds the values of this expression.
    pub(super) fn is_filled_as(&self, column: usize, text: &str) -> bool {
        self.formulas.contains(&(text.into(), self.columns[column].clone()))
    }

    /// Whether a column is one that saved tables can have.
    pub(super) fn is_from_source(&self, column: usize) -> bool {
        !self.computed.contains(&self.columns[column]) && self.find_column("lines").is_err()
    }

    /// The number of the column that the user calls so.
    pub(crate) fn find_column(&self, name: &str) -> Result<usize, Error> {
        let columns = &self.columns;
        let found =
            columns.iter().position(|column| spelt(column) == spelt(name.trim_matches('"')));
        found.ok_or_else(|| {
            Error::request(format!("there is no column {name:?}; {}", hint(name, &self.names())))
        })
    }

    /// What the lines of a zone beyond the table have in a column.
    pub(super) fn value_beyond(&self, zone: &[Span], column: usize) -> Value<'static> {
        let beyond = self.beyond.as_ref().filter(|_| column < self.own);
        beyond.map_or(Value::Unknown, |beyond| beyond.value(zone, &self.columns[column]))
    }

    /// Whether a line with values within these may be in the table, and be chosen by `filter`.
    pub(super) fn may_have(
        &self,
        filter: Option<&Filter>,
        in_column: impl Fn(usize) -> Value<'static>,
    ) -> bool {
        let value = |column: Option<usize>| column.map_or(Value::Whole(0), &in_column);
        filter.is_none_or(|filter| filter.may_match(&value))
            && self.refuting.iter().all(|hypothesis| hypothesis.may_fail(&value))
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
            self.entries.filter(|_| column != "rows").unwrap_or(Content::of(column))
        }
    }

    /// A line's numbers, for a message.
    pub(super) fn name_of(&self, cells: &[Cell]) -> String {
        let numbers = self.columns().iter().zip(cells).filter(|x| matches!(x.1, Cell::Whole(_)));
        numbers.map(|(name, cell)| format!("{name} = {cell}")).join(", ")
    }

    pub(super) fn value_of(
        &self,
        formula: &Formula<Option<usize>>,
        cells: &[Cell],
    ) -> Result<Value<'static>, Error> {
        let line = self.values(cells, |column| formula.variables().contains(&column));
        formula.value(&|column| line.get(column), || self.name_of(cells)).map_err(Error::request)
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
            Cell::Unknown => Value::Unknown,
            Cell::Number(text) => Computed::parse(text).map_or(Value::Unknown, Value::Computed),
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
        let others = self.aliases.iter().map(|alias| alias.0).chain(self.offers.iter().copied());
        self.columns.iter().cloned().chain(others.map(String::from)).unique().collect()
    }

    fn words(&self, column: Option<usize>) -> Option<&'static [&'static str]> {
        let name = &self.columns[column?];
        let own = self.words.iter().find(|words| words.0 == name).map(|words| words.1);
        let is_text =
            matches!(self.content(name), Content::Outcome | Content::Text | Content::List);
        is_text.then(|| own.unwrap_or(Description::of(name).words))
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
