//! What a claim can be about, and its counterexamples.

use super::{BarValues, Cell, CountedOpening, Family, ListedPosition, Row, ThirdRow};
use crate::Error;
use crate::check::tally::Case;
use crate::collect::variables::spelt;

/// What a claim is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Over {
    /// Each [`Rectangle`](super::Rectangle).
    Rectangles,
    /// Each [`Opening`](super::Opening).
    Openings,
    /// Each P-position.
    PPositions,
    /// Each position. The empty board is one, unless the claim uses a value that it lacks.
    Positions,
    /// Each [`ThirdRow`], up to the long side of the board.
    ThreeRow,
    /// Each [`Family`] whose lower rows are in the region.
    Families,
}

impl std::str::FromStr for Over {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(match &spelt(text)[..] {
            "rectangles" => Self::Rectangles,
            "openings" => Self::Openings,
            "p_positions" => Self::PPositions,
            "positions" => Self::Positions,
            "three_row" => Self::ThreeRow,
            "families" => Self::Families,
            _ => {
                return Err(Error::request(
                    "a claim is over rectangles, openings, p-positions, positions, three-row or families",
                ));
            }
        })
    }
}

/// A case in which a claim fails.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Counterexample<'a> {
    /// To a claim about rectangles.
    Rectangle(BarValues),
    /// To a claim about openings.
    Opening(CountedOpening),
    /// To a claim about positions.
    Position(ListedPosition<'a>),
    /// To a claim about third rows.
    ThirdRow(ThirdRow),
    /// To a claim about families.
    Family(Family),
}

impl Row for Counterexample<'_> {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        match self {
            Self::Rectangle(row) => row.add_cells(cells),
            Self::Opening(row) => row.add_cells(cells),
            Self::Position(row) => row.add_cells(cells),
            Self::ThirdRow(row) => row.add_cells(cells),
            Self::Family(row) => row.add_cells(cells),
        }
    }
}

impl Case for Counterexample<'_> {
    fn size(&self) -> (u64, Vec<u32>) {
        match self {
            Self::Rectangle(row) => row.bar.size(),
            Self::Opening(row) => row.opening.size(),
            Self::Position(row) => (row.rows.cells(), row.rows.to_vec()),
            Self::ThirdRow(row) => (row.r.into(), Vec::new()),
            Self::Family(row) => (row.lower.cells(), row.lower.rows()),
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Rectangle(row) => row.bar.name(),
            Self::Opening(row) => row.opening.name(),
            Self::Position(row) => row.rows.to_string(),
            Self::ThirdRow(row) => format!("r = {}", row.r),
            Self::Family(row) => row.lower.to_string(),
        }
    }
}
