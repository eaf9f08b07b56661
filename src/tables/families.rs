//! The fate of each third row, and of each staircase of lower rows.

use std::sync::Arc;

use super::beyond::LargerFamilies;
use super::{Cell, Fate, Row, Schema};
use crate::Error;
use crate::engines::FamilyFates;
use crate::engines::families::USUAL_LAST_Q;
use crate::engines::region::within_limits;
use crate::expr::Value;
use crate::game::{Board, Region, Rows, Staircase};
use crate::solver::Solver;
use crate::source::AllFamilies;

const FATE_COLUMNS: [&str; 6] = ["kind", "period", "start_q", "pattern", "last_q", "evidence"];
/// Each value needs all the lesser ones, and reads them all at every step.
const MOST_GRUNDY: u32 = 1000;

const KIND: usize = 1;
const EVIDENCE: usize = 6;

/// Nothing is known of a fate that is not proved, but that it is not.
fn unproved(cells: &[Cell], column: usize) -> Option<Value<'_>> {
    let word = |at: usize| if let Cell::Text(word) = &cells[at] { &word[..] } else { "" };
    match column {
        _ if word(EVIDENCE) == "proved" => None,
        KIND => Some(Value::Provisional { shown: word(KIND), rivals: &["finite", "periodic"] }),
        EVIDENCE => Some(Value::Text(word(EVIDENCE))),
        _ => (KIND..EVIDENCE).contains(&column).then_some(Value::Unknown),
    }
}

/// The Grundy value that a table of fates is about. Unless it is 0, each line ends with it, so that the
/// table cannot pass for one of P-positions.
#[derive(Clone, Copy)]
pub(crate) struct OfValue(pub u32);

impl OfValue {
    fn column(self) -> Option<&'static str> {
        (self.0 > 0).then_some("grundy")
    }

    /// A third row or a family, as a line of that table.
    #[cfg(feature = "cli")]
    pub fn line(self, row: impl Row) -> impl Row {
        ValuedFate(row, self)
    }
}

#[cfg(feature = "cli")]
struct ValuedFate<R>(R, OfValue);

#[cfg(feature = "cli")]
impl<R: Row> Row for ValuedFate<R> {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        let Self(row, OfValue(grundy)) = self;
        let start = cells.len();
        row.add_cells(cells);
        if *grundy > 0 {
            cells.insert(start + EVIDENCE + 1, Cell::from(*grundy));
        }
    }
}

/// What becomes of the P-positions (p, q, r) with one r, as q grows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ThirdRow {
    /// The length of the third row.
    pub r: u32,
    /// Whether they run out, or with what period they go on.
    pub fate: Fate,
}

/// A row for each r from 0 to `last_r`. With saved tables that can be `None`, for all that they hold.
pub fn three_row(solver: &Solver, last_r: impl Into<Option<u32>>) -> Result<Vec<ThirdRow>, Error> {
    three_row_of_value(solver, last_r, 0)
}

/// The same for the positions of one Grundy value, which is 0 for the P-positions. For any other value, a
/// row is [`Fate::Unsettled`] if its second row reaches [`ThirdRow::LAST_Q`] first.
pub fn three_row_of_value(
    solver: &Solver,
    last_r: impl Into<Option<u32>>,
    grundy: u32,
) -> Result<Vec<ThirdRow>, Error> {
    let last_r = last_r.into();
    let third_rows = Board::new(1, last_r.unwrap_or(1).max(1)).map_err(Error::request)?;
    if grundy > 0 {
        let families = families_of_value(solver, third_rows, Some(ThirdRow::LAST_Q), grundy)?;
        let rows = (0..=last_r.unwrap_or(0)).zip(families);
        return Ok(rows.map(|(r, family)| ThirdRow { r, fate: family.fate }).collect());
    }
    let job = solver.job();
    job.ignores_store();
    let fates = solver.source().third_rows(&job, last_r)?;
    Ok(fates.into_iter().map(|(r, fate)| ThirdRow { r, fate }).collect())
}

impl ThirdRow {
    /// How far the second row is followed, for a Grundy value above 0.
    pub const LAST_Q: u32 = 1_000_000;

    /// The columns of the table. Lines that `are_chosen` by a filter are a sequence of their own,
    /// which a b-file numbers from 1 and not by r.
    pub fn schema(are_chosen: bool) -> Schema {
        Self::schema_of(are_chosen, OfValue(0))
    }

    pub(crate) fn schema_of(are_chosen: bool, value: OfValue) -> Schema {
        let columns = itertools::chain!(["r"], FATE_COLUMNS, value.column());
        Schema { unproved, ..Schema::new(columns, usize::from(!are_chosen)).complete() }
    }
}

impl Row for ThirdRow {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.push(self.r.into());
        cells.extend(fate_cells(&self.fate));
    }
}

fn fate_cells(fate: &Fate) -> [Cell; 6] {
    use Cell::Empty;
    let evidence = Cell::from(if fate.is_established() { "proved" } else { "observed" });
    match fate {
        Fate::Finite { last_q } => {
            ["finite".into(), Empty, Empty, Empty, (*last_q).into(), evidence]
        }
        Fate::Barren => ["finite".into(), Empty, Empty, Empty, Empty, evidence],
        Fate::Unsettled => ["unsettled".into(), Empty, Empty, Empty, Empty, Empty],
        Fate::Periodic { period: 0, .. } => {
            ["periodic".into(), Empty, Empty, Empty, Empty, evidence]
        }
        Fate::Periodic { start_q, period, pattern, .. } => {
            let pattern =
                if pattern.is_empty() { Cell::Unknown } else { Cell::Numbers(pattern.clone()) };
            ["periodic".into(), (*period).into(), (*start_q).into(), pattern, Empty, evidence]
        }
    }
}

/// What becomes of the P-positions with the same rows from the third on, as the first two grow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Family {
    /// The rows from the third on.
    pub lower: Staircase,
    /// Whether they run out, or with what period they go on. No period is merely observed.
    pub fate: Fate,
    height: u32,
}

/// A row for each staircase of lower rows in `lower`, in lexicographic order. The second row is
/// followed up to `up_to` at most, which is by default [`Family::USUAL_UP_TO`].
///
/// ```
/// use chomp_sieve::game::Board;
/// use chomp_sieve::tables::{self, Fate};
///
/// let last = tables::families(&Default::default(), Board::new(2, 2)?, None)?.pop().unwrap();
/// assert!(last.lower.rows() == [2, 2] && matches!(last.fate, Fate::Finite { .. }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn families(
    solver: &Solver,
    lower: impl Into<Region>,
    up_to: Option<u32>,
) -> Result<Vec<Family>, Error> {
    families_of_value(solver, lower, up_to, 0)
}

/// The same for the positions of one Grundy value, which is 0 for the P-positions.
pub fn families_of_value(
    solver: &Solver,
    lower: impl Into<Region>,
    up_to: Option<u32>,
    grundy: u32,
) -> Result<Vec<Family>, Error> {
    if grundy > MOST_GRUNDY {
        return Err(Error::request(format!("give a Grundy value of at most {MOST_GRUNDY}")));
    }
    let region = lower.into();
    let job = solver.job();
    within_limits(&region)?;
    Board::new(1, up_to.unwrap_or(1).max(1)).map_err(Error::request)?;
    job.ignores_store();
    let fates = solver.source().families(&job, &region, FamilyFates { last_q: up_to, grundy })?;
    let inside = fates.into_iter().filter(|(rows, _)| region.holds(Rows::new(rows), false));
    Ok(inside.map(|(rows, fate)| Family::new(&rows, fate, &region)).collect())
}

/// See [`saved_families`].
#[derive(Debug)]
#[non_exhaustive]
pub struct SavedFamilies {
    /// The columns of their table.
    pub schema: Schema,
    /// In lexicographic order.
    pub families: Vec<Family>,
}

/// All the families that the solver's saved tables hold.
pub fn saved_families(solver: &Solver) -> Result<SavedFamilies, Error> {
    let AllFamilies { fates, region, has_gaps } = solver.source().all_families()?;
    let family = |(lower, fate): (Vec<u32>, Fate)| Family::new(&lower, fate, &region);
    Ok(SavedFamilies {
        schema: Family::schema_of(&region, OfValue(0), has_gaps)?,
        families: fates.into_iter().map(family).collect(),
    })
}

impl Family {
    fn new(lower: &[u32], fate: Fate, region: &Region) -> Self {
        Self {
            lower: Rows::new(lower).to_staircase(),
            fate: if fate.is_established() { fate } else { Fate::Unsettled },
            height: region.bounding_box().rows(),
        }
    }

    /// How far the second row is followed if nothing else is asked. One lower row is followed until
    /// it settles.
    pub const USUAL_UP_TO: u32 = USUAL_LAST_Q;

    /// The columns of the table for these lower rows. A filter can also use `row_3`, `row_4` and so
    /// on, and the number of `rows` with the first two.
    pub fn schema(lower: &Region) -> Result<Schema, Error> {
        Self::schema_of(lower, OfValue(0), false)
    }

    /// Saved tables can have gaps in the region.
    pub(crate) fn schema_of(
        lower: &Region,
        value: OfValue,
        has_gaps: bool,
    ) -> Result<Schema, Error> {
        within_limits(lower)?;
        let shown = itertools::chain!(["lower"], FATE_COLUMNS, value.column()).map(String::from);
        let mut columns = Vec::from_iter(shown);
        let first_row = columns.len();
        columns.extend((0..lower.bounding_box().rows()).map(|row| format!("row_{}", row + 3)));
        columns.push("rows".into());
        Ok(Schema {
            hidden: columns.len() - first_row,
            unproved,
            beyond: Some(Arc::new(LargerFamilies { region: lower.clone(), has_gaps, first_row })),
            ..Schema::new(columns, 0)
        })
    }
}

impl Row for Family {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        let rows = self.lower.rows();
        cells.push(Cell::Position(rows.clone()));
        cells.extend(fate_cells(&self.fate));
        let row = |at: usize| Cell::from(*rows.get(at).unwrap_or(&0));
        cells.extend((0..self.height as usize).map(row));
        cells.push(Cell::Whole(rows.len() as u64 + 2));
    }
}
