//! A set of positions that no move leaves.

use std::fmt;

use itertools::Itertools;

use super::{Board, Rows, Staircase, Union};

/// The positions that fit in a board, fit under a staircase, have at most so many cells, or do
/// several of these. No move leads out of a region, so it can be solved by itself.
///
/// ```
/// use chomp_sieve::game::Region;
///
/// let region = Region::new(Some("3x50".parse()?), None, Some(10))?;
/// assert!(region.contains(&"5,3,2".parse()?));
/// assert!(!region.contains(&"5,3,3".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub struct Region {
    /// The largest rectangles under the staircase, the widest first. There is at least one.
    steps: Vec<Board>,
    /// No more than the staircase has.
    cells: u64,
    /// As it was asked for.
    name: String,
}

/// Why some limits make no region.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RegionError {
    /// There is no limit at all.
    #[error("name a board, a number of cells, or a position to stay below")]
    Unbounded,
    /// The staircase has no cell.
    #[error("nothing is below the empty board; name a position such as 5,3,2")]
    Empty,
    /// The number of cells is 0, or above [`Staircase::MAX_WRITTEN_CELLS`].
    #[error("the number of cells must be from 1 to {}", Staircase::MAX_WRITTEN_CELLS)]
    Cells,
}

impl Region {
    /// The positions that keep to all the limits that are given.
    pub fn new(
        board: Option<Board>,
        below: Option<&Staircase>,
        cells: Option<u64>,
    ) -> Result<Self, RegionError> {
        let is_sound = |cells: &u64| (1..=Staircase::MAX_WRITTEN_CELLS).contains(cells);
        let square = |cells| {
            let side = Some(cells).filter(is_sound).ok_or(RegionError::Cells)? as u32;
            Board::new(side, side).map_err(|_| RegionError::Cells)
        };
        let frame = board.into_iter().chain(cells.map(square).transpose()?).reduce(Board::within);
        let rows = below.map(Staircase::rows);
        let mut name = Vec::new();
        let steps = match &rows {
            Some(rows) if rows.is_empty() => return Err(RegionError::Empty),
            Some(rows) => steps_of(rows).map(|step| step.within(frame.unwrap_or(step))).collect(),
            None => vec![frame.ok_or(RegionError::Unbounded)?],
        };
        name.extend(board.map(|board| format!("in {board}")));
        name.extend(rows.map(|rows| format!("below {}", Rows::new(&rows).with_powers())));
        name.extend(cells.map(|cells| format!("of at most {cells} cells")));
        Ok(match board {
            Some(board) if name.len() == 1 => board.into(),
            _ => Self::of_steps(&steps, cells, format!("the positions {}", name.join(" "))),
        })
    }

    /// The positions of at most `cells` cells under `rows`, which is not empty.
    pub(crate) fn under(rows: &[u32], cells: u64, name: String) -> Self {
        Self::of_steps(&steps_of(rows).collect_vec(), Some(cells), name)
    }

    fn of_steps(steps: &[Board], cells: Option<u64>, name: String) -> Self {
        let union = Union::new(steps);
        Self {
            steps: union.boards().into(),
            cells: union.bars().min(cells.unwrap_or(u64::MAX)),
            name,
        }
    }

    /// Whether `position` is one of its positions.
    pub fn contains(&self, position: &Staircase) -> bool {
        self.holds(Rows::new(&position.rows()), false)
    }

    /// Whether it has this position or its transpose, which has the same outcome.
    #[inline]
    pub fn holds_either_way(&self, rows: Rows) -> bool {
        self.holds(rows, false) || self.holds(rows, true)
    }

    /// Whether it has `rows`, or with `transposed` their transpose.
    #[inline]
    pub(crate) fn holds(&self, rows: Rows, transposed: bool) -> bool {
        let is_eaten = |row: u32, col: u32| {
            let (row, col) = if transposed { (col, row) } else { (row, col) };
            rows.get(row as usize).is_none_or(|&length| length <= col)
        };
        self.eaten_cells().all(|(row, col)| is_eaten(row, col))
            && (self.board().is_some() || rows.cells() <= self.cells)
    }

    /// The row and column, from 0, of each first cell outside its staircase.
    #[inline]
    pub(super) fn eaten_cells(&self) -> impl Iterator<Item = (u32, u32)> {
        let rows = std::iter::once(0).chain(self.steps.iter().map(|step| step.rows()));
        rows.zip(self.steps.iter().map(|step| step.cols()).chain([0]))
    }

    /// Whether a position under its staircase can have too many cells for it.
    pub(crate) fn is_limited_by_cells(&self) -> bool {
        self.cells < Union::new(&self.steps).bars()
    }

    /// The smallest board that holds it.
    pub fn bounding_box(&self) -> Board {
        self.steps.iter().copied().reduce(Board::around).expect("a region has a step")
    }

    /// The board, if it is all of one.
    #[inline]
    pub fn board(&self) -> Option<Board> {
        self.only_step().filter(|step| step.cells() == self.cells)
    }

    pub(crate) fn is_named_as_board(&self) -> bool {
        self.board().is_some_and(|board| *self == board.into())
    }

    /// The board, if only that and the number of cells limit it.
    pub(crate) fn only_step(&self) -> Option<Board> {
        self.steps.iter().copied().exactly_one().ok()
    }

    /// The most cells that one of its positions has.
    pub fn cells(&self) -> u64 {
        self.cells
    }

    /// The same region with fewer cells, but at least one.
    pub(crate) fn with_cells(&self, cells: u64) -> Self {
        let square = Board::new(cells as u32, cells as u32).expect("there is a cell");
        let steps = self.steps.iter().map(|step| step.within(square)).collect_vec();
        Self::of_steps(&steps, Some(cells), self.name.clone())
    }

    /// The same region with one row, counted from 0, no longer than this. It keeps the poison.
    pub(crate) fn with_row_at_most(&self, row: u32, length: u32) -> Self {
        let length = if row == 0 { length.max(1) } else { length };
        let parts = |step: &Board| {
            let above = Board::new(step.rows().min(row), step.cols());
            let narrow = Board::new(step.rows(), step.cols().min(length));
            above.into_iter().chain(narrow)
        };
        let steps = self.steps.iter().flat_map(parts).collect_vec();
        Self::of_steps(&steps, Some(self.cells), self.name.clone())
    }

    /// With a name that fits, if it is less than the `whole` from which it was made.
    pub(crate) fn as_part_of(&self, whole: &Self) -> Self {
        match self.board() {
            _ if self == whole => whole.clone(),
            Some(board) => board.into(),
            None => Self { name: format!("the chosen part of {whole}"), ..self.clone() },
        }
    }

    pub(crate) fn transposed(&self) -> Self {
        let steps = self.steps.iter().rev().map(|step| step.transposed()).collect();
        Self { steps, ..self.clone() }
    }

    /// The greatest length of a row, counted from 0.
    pub(crate) fn limit(&self, row: u32) -> u32 {
        let step = self.steps.get(self.steps.partition_point(|step| step.rows() <= row));
        step.map_or(0, |step| (self.cells / (u64::from(row) + 1)).min(step.cols().into()) as u32)
    }

    /// The greatest length of each row that is not always empty.
    pub(crate) fn limits(&self) -> Vec<u32> {
        (0..self.bounding_box().rows()).map(|row| self.limit(row)).collect()
    }

    /// The largest bars in it.
    pub(crate) fn bars(&self) -> Vec<Board> {
        self.board().map_or_else(|| steps_of(&self.limits()).collect(), |board| vec![board])
    }
}

fn steps_of(rows: &[u32]) -> impl Iterator<Item = Board> {
    let last_rows = (0..rows.len()).filter(|&row| rows.get(row + 1) != Some(&rows[row]));
    last_rows.filter_map(|row| Board::new(row as u32 + 1, rows[row]).ok())
}

impl From<Board> for Region {
    fn from(board: Board) -> Self {
        Self { steps: vec![board], cells: board.cells(), name: board.to_string() }
    }
}

/// A board's name, or words such as `the positions of at most 30 cells`.
impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

#[cfg(test)]
pub(crate) mod testing {
    use proptest::prelude::*;

    use super::*;
    use crate::game::Below;

    /// Regions of every kind inside 7x9, each with its positions in lexicographic order.
    pub fn regions() -> impl Strategy<Value = (Region, Vec<Staircase>)> {
        let rows = prop_oneof![
            prop::collection::vec(1u32..10, 1..8),
            (1usize..8, 1u32..8).prop_map(|(rows, cols)| vec![cols; rows]),
            (1usize..8).prop_map(|side| vec![side as u32; side]),
        ];
        (rows, 1u64..40).prop_map(|(mut rows, cells)| {
            rows.sort_by(|a, b| b.cmp(a));
            let region = Region::new(None, Staircase::from_rows(&rows).ok().as_ref(), Some(cells));
            let below = Below::new(rows);
            let all = (0..below.count()).map(|x| Staircase::from_rows(&below.unrank(x)).unwrap());
            (region.unwrap(), all.filter(|x| x.cells() <= cells).collect())
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(40))]

        #[test]
        fn holds_its_positions_and_no_others((region, positions) in regions()) {
            let all = Below::new(vec![9; 7]);
            let all = (0..all.count()).map(|x| Staircase::from_rows(&all.unrank(x)).unwrap());
            let held = all.filter(|x| region.contains(x)).collect_vec();
            prop_assert_eq!(&held, &positions);
            for rows in held.iter().map(|x| x.transposed().rows()) {
                prop_assert!(region.holds(Rows::new(&rows), true));
                prop_assert!(region.transposed().holds(Rows::new(&rows), false));
            }
        }
    }
}
