//! The tables with a line for each rectangle, or for each of its openings.

use super::{Cell, Content, Filter, Row, Schema};
use crate::Error;
use crate::expr::Truths;
use crate::game::{Bite, Board, Detail, KnownBar, Opening, Union};
use crate::solver::Solver;
use crate::source::BarsAsked;
use crate::survey::Rectangle;

/// Every winning first move of every rectangle in any of `boards`, sorted.
pub fn openings(solver: &Solver, boards: &[Board]) -> Result<Vec<Opening>, Error> {
    let mut all = Vec::new();
    let asked =
        BarsAsked { held: &one_for_each_bar::<Opening>, ..BarsAsked::new(boards, Detail::Moves) };
    solver.each_bar(asked, |bar| {
        all.extend(bar.openings());
        Ok(())
    })?;
    Ok(all)
}

/// The bytes of so many.
fn one_for_each_bar<T>(board: Board) -> f64 {
    size_of::<T>() as f64 * board.about_cells()
}

impl Opening {
    /// The columns of a table of openings.
    pub fn schema() -> Schema {
        Schema::new(Self::COLUMNS, 2).complete()
    }
}

/// An opening, with the number of openings of its bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CountedOpening {
    /// The opening.
    pub opening: Opening,
    /// How many its bar has, itself included.
    pub winning_moves: u32,
}

impl CountedOpening {
    /// Each of the sorted `openings`.
    pub fn all(openings: &[Opening]) -> impl Iterator<Item = Self> {
        let bars = openings.chunk_by(|a, b| a.bar == b.bar);
        bars.flat_map(|bar| {
            bar.iter().map(|&opening| Self { opening, winning_moves: bar.len() as u32 })
        })
    }

    /// The columns of a table of openings, and then `winning_moves`.
    pub fn schema() -> Schema {
        Schema::new(itertools::chain(Opening::COLUMNS, ["winning_moves"]), 2).complete()
    }
}

/// An opening, and the number of its bar's openings unless saved tables lack that.
struct OpeningLine(Opening, Option<u64>);

impl OpeningLine {
    fn all(known: &KnownBar) -> impl Iterator<Item = Self> {
        known.openings().map(|opening| Self(opening, known.winning_moves))
    }
}

impl Row for OpeningLine {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        self.0.add_cells(cells);
        cells.push(self.1.map_or(Cell::Unknown, Cell::Whole));
    }
}

fn opening_filter(filter: Option<&str>) -> Result<Option<Filter>, Error> {
    filter.map(|text| Filter::new(text, &CountedOpening::schema())).transpose()
}

/// What has to be known of each bar's openings, for a filter to choose among them.
fn detail_for(filter: Option<&Filter>) -> Detail {
    let uses_count = filter.is_some_and(|filter| filter.uses(Opening::COLUMNS.len()));
    if uses_count { Detail::CountedMoves } else { Detail::Moves }
}

/// Calls `visit` with each line of the table of [`CountedOpening::schema`]. Saved tables may lack
/// the last column, and are then refused if the caller's `filter` needs it.
pub fn opening_lines(
    solver: &Solver,
    boards: &[Board],
    filter: Option<&str>,
    mut visit: impl FnMut(&dyn Row) -> Result<(), Error>,
) -> Result<(), Error> {
    let needs_count = detail_for(opening_filter(filter)?.as_ref()) == Detail::CountedMoves;
    each_opening(solver, boards, needs_count, &mut visit)
}

pub(crate) fn each_opening(
    solver: &Solver,
    boards: &[Board],
    needs_count: bool,
    visit: &mut dyn FnMut(&dyn Row) -> Result<(), Error>,
) -> Result<(), Error> {
    let asked =
        BarsAsked::new(boards, if needs_count { Detail::CountedMoves } else { Detail::Moves });
    let visit_lines = |known| OpeningLine::all(&known).try_for_each(|line| visit(&line));
    solver.each_bar(asked, visit_lines).map(drop)
}

impl Row for CountedOpening {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        self.opening.add_cells(cells);
        cells.push(self.winning_moves.into());
    }
}

impl Row for Opening {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.extend(self.values().map(Cell::Whole));
    }
}

/// The counts of every rectangle in any of `boards`, sorted.
pub fn rectangles(solver: &Solver, boards: &[Board]) -> Result<Vec<Rectangle>, Error> {
    let mut all = Vec::new();
    let held = &one_for_each_bar::<Rectangle>;
    let asked = BarsAsked { counts: true, held, ..BarsAsked::new(boards, Detail::Number) };
    solver.each_bar(asked, |known| {
        let bar = known.bar;
        let winning_moves = known.winning_moves.unwrap_or(0) as u32;
        let lacking = || Error::request(format!("the files do not have the P-positions of {bar}"));
        let (positions, p_positions) =
            bar.positions().zip(known.p_positions).ok_or_else(lacking)?;
        all.push(Rectangle { bar, positions, p_positions, winning_moves });
        Ok(())
    })?;
    Ok(all)
}

impl Rectangle {
    /// The columns of a table of rectangles.
    pub fn schema() -> Schema {
        Schema::new(Self::COLUMNS, 2).complete()
    }
}

impl Row for Rectangle {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.extend(self.values().map(Cell::Whole));
    }
}

/// The openings as a matrix, with a line for each number of rows.
#[derive(Debug)]
pub struct OpeningGrid<'a> {
    solver: &'a Solver,
    boards: Vec<Board>,
    cols: u32,
    filter: Option<Filter>,
}

/// The openings of the rectangles with one number of rows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GridLine {
    /// The number of rows.
    pub rows: u32,
    /// By number of columns, from 1. `None` for a rectangle that is in none of the boards.
    pub openings: Vec<Option<Vec<Bite>>>,
}

impl<'a> OpeningGrid<'a> {
    fn asked(&self) -> BarsAsked<'_> {
        let asked = BarsAsked::new(&self.boards, detail_for(self.filter.as_ref()));
        BarsAsked { held: &Schema::grid_bytes, ..asked }
    }

    /// Fails if the job would be refused. `filter` chooses openings by their table's columns.
    pub fn new(solver: &'a Solver, boards: &[Board], filter: Option<&str>) -> Result<Self, Error> {
        let mut grid =
            Self { solver, boards: boards.into(), cols: 0, filter: opening_filter(filter)? };
        if let Some(frame) = solver.source().frame(solver.settings(), grid.asked())? {
            solver.settings().reserve("the grid", Schema::grid_bytes(frame))?;
            grid.cols = frame.cols();
        }
        Ok(grid)
    }

    /// `rows`, and then each number of columns after `prefix`.
    pub fn schema(&self, prefix: &str) -> Schema {
        Schema::of_grid(self.cols, prefix, Content::List)
    }

    /// Solves the boards.
    pub fn lines(&self) -> Result<Vec<GridLine>, Error> {
        let schema = CountedOpening::schema();
        let mut lines = Vec::<GridLine>::new();
        self.solver.each_bar(self.asked(), |known| {
            let rows = known.bar.rows();
            let mut bites = Vec::new();
            for line in OpeningLine::all(&known) {
                let chosen = match &self.filter {
                    Some(filter) => filter.test(&schema, &line.cells())?,
                    None => Truths::TRUE,
                };
                if chosen.may_be_true() {
                    bites.push(line.0.bite);
                }
            }
            let line = lines.pop_if(|line| line.rows == rows);
            let mut line =
                line.unwrap_or_else(|| GridLine { rows, openings: vec![None; self.cols as usize] });
            line.openings[known.bar.cols() as usize - 1] = Some(bites);
            lines.push(line);
            Ok(())
        })?;
        Ok(lines)
    }
}

impl Row for GridLine {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.push(self.rows.into());
        cells.extend(
            self.openings.iter().map(|bites| bites.clone().map_or(Cell::Empty, Cell::Moves)),
        );
    }
}

/// A rectangle's Grundy value, in the game where the poison cannot be taken. That of 1x1 is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GrundyValue {
    /// The rectangle.
    pub bar: Board,
    /// Its value.
    pub grundy: u32,
}

/// The Grundy value of every rectangle in any of `boards`, sorted.
pub fn grundy(solver: &Solver, boards: &[Board]) -> Result<Vec<GrundyValue>, Error> {
    let values = solver.source().grundy_values(&solver.job(), boards)?;
    let bars = Union::new(boards).rectangles().zip(values);
    Ok(bars.map(|((_, bar), grundy)| GrundyValue { bar, grundy }).collect())
}

impl GrundyValue {
    /// The columns of a table of Grundy values.
    pub fn schema() -> Schema {
        Schema::new(["rows", "cols", "grundy"], 2).complete()
    }
}

impl Row for GrundyValue {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.extend([self.bar.rows(), self.bar.cols(), self.grundy].map(Cell::from));
    }
}
