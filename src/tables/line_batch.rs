//! Some lines of a long table, column by column, so that no cell has to be made for each number.

use std::borrow::Cow;

use super::{Cell, Row};
use crate::game::Outcome;

/// It is public only for the Python package.
#[doc(hidden)]
#[derive(Debug)]
pub struct LineBatch {
    pub lines: usize,
    /// Each has at least so many values.
    pub columns: Vec<Column>,
}

#[doc(hidden)]
#[derive(Debug)]
pub enum Column {
    Whole(Vec<u32>),
    Outcomes(Vec<Outcome>),
    Cells(Vec<Cell>),
}

impl Column {
    pub fn cell(&self, line: usize) -> Cow<'_, Cell> {
        match self {
            Self::Whole(numbers) => Cow::Owned(numbers[line].into()),
            Self::Outcomes(outcomes) => Cow::Owned(outcomes[line].into()),
            Self::Cells(cells) => Cow::Borrowed(&cells[line]),
        }
    }
}

impl LineBatch {
    pub fn rows(&self) -> impl Iterator<Item = impl Row> {
        (0..self.lines).map(|line| LineOf(self, line))
    }
}

struct LineOf<'a>(&'a LineBatch, usize);

impl Row for LineOf<'_> {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.extend(self.0.columns.iter().map(|column| column.cell(self.1).into_owned()));
    }
}
