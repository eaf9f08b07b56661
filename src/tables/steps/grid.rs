//! One value of a table of bars, as a matrix with a line for each number of rows.

use itertools::Itertools;

use super::Line;
use crate::tables::{Cell, Content, Schema};
use crate::{Error, Solver};

#[derive(Debug)]
pub(super) struct Grid {
    /// The column that it shows.
    column: usize,
    /// Whether a bar can have several values there, as it has with several openings.
    has_lists: bool,
    content: Content,
    cols: usize,
    /// Each starts with its number of rows.
    lines: Vec<Vec<Cell>>,
}

impl Grid {
    /// `chosen` are the columns that may be the one to show.
    pub fn new(schema: &Schema, chosen: &[usize], solver: &Solver) -> Result<Self, Error> {
        let frame = schema.beyond.as_ref().and_then(|beyond| beyond.frame()).ok_or_else(|| {
            Error::request("a grid is for a table of bars, which starts with `rows` and `cols`")
        })?;
        let values = chosen.iter().copied().filter(|&at| at >= 2).collect_vec();
        let [column] = values[..] else {
            let others = values.iter().map(|&at| &schema.columns[at]).join(", ");
            let choices = if values.is_empty() { "besides rows and cols" } else { "out of " };
            return Err(Error::request(format!(
                "a grid shows one value of each bar; choose one column {choices}{others}"
            )));
        };
        solver.settings().reserve("the grid", Schema::grid_bytes(frame))?;
        let name = &schema.columns[column];
        let has_lists = schema.find_column("move_row").is_ok() && name != "winning_moves";
        let content = if has_lists { Content::List } else { schema.content(name) };
        Ok(Self { column, has_lists, content, cols: frame.cols() as usize, lines: Vec::new() })
    }

    pub fn column(&self) -> usize {
        self.column
    }

    pub fn schema(&self) -> Schema {
        Schema { beyond: None, ..Schema::of_grid(self.cols as u32, "cols_", self.content) }
    }

    /// The bars come in order.
    pub fn add(&mut self, line: Line) {
        let rows = &line.all[0];
        if self.lines.last().is_none_or(|last| last[0] != *rows) {
            self.lines.push([vec![rows.clone()], vec![Cell::Empty; self.cols]].concat());
        }
        let last = self.lines.len() - 1;
        let entry = &mut self.lines[last][line.all[1].whole() as usize];
        *entry = match (std::mem::replace(entry, Cell::Empty), &line.all[self.column]) {
            (_, cell) if !self.has_lists => cell.clone(),
            (Cell::Empty, &Cell::Whole(new)) if let Ok(new) = new.try_into() => {
                Cell::Numbers(vec![new])
            }
            (Cell::Numbers(old), &Cell::Whole(new)) if let Ok(new) = new.try_into() => {
                Cell::Numbers([old, vec![new]].concat())
            }
            (old, new) => Cell::text(format!("{old} {new}").trim()),
        };
    }

    pub fn lines(self) -> impl Iterator<Item = Result<Vec<Cell>, Error>> {
        self.lines.into_iter().map(Ok)
    }
}
