//! Choosing how to solve for single positions: by what is below them, by their families, or by
//! their bounding box.

use super::{Job, Needs, Solver};
use crate::Error;
use crate::engines::region::{Plan, Size, Wanted};
use crate::engines::{Estimate, families, grundy, three_row};
use crate::game::{Board, Region, Rows, Staircase};
use crate::runtime::Magnitude;

/// Making the tables for a sweep, however small.
const SECONDS_TO_START_A_SWEEP: f64 = 1e-3;
/// Starting the threads of any other engine.
const SECONDS_TO_START: f64 = 1e-4;
/// A store is worth filling if that takes no more than this much longer.
const SECONDS_FOR_A_STORE: f64 = 0.1;
/// Many positions with few cells have a hull far larger than they need, so its region is counted.
const MANY_POSITIONS: usize = 16;
const FEW_CELLS: u64 = 200;

/// The smallest position that has some others below it, each turned to have no more rows than
/// columns. Solving what is below it, up to as many cells as they have, answers for them all.
pub(crate) struct Hull {
    rows: Vec<u32>,
    cells: u64,
    pub board: Board,
    size: Size,
}

/// What is to be found for each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    Outcome,
    GrundyValue,
    Remoteness,
}

pub(crate) enum Route {
    Region(Plan),
    /// The families of the hull's lower rows, as far as its second row.
    Families,
    BoundingBox,
    Hooks,
}

impl Hull {
    /// `None` if all of `positions` are empty.
    pub fn of<'a>(positions: impl IntoIterator<Item = &'a Staircase>) -> Option<Self> {
        let (mut hull, mut columns, mut cells, mut count) = (Vec::new(), Vec::new(), 0, 0);
        for position in positions {
            let rows = position.rows();
            let mut rows = Rows::new(&rows);
            if rows.len() > rows.cols() as usize {
                rows = rows.transposed(&mut columns);
            }
            hull.resize(hull.len().max(rows.len()), 0);
            hull.iter_mut().zip(&*rows).for_each(|(most, &length)| *most = length.max(*most));
            (cells, count) = (rows.cells().max(cells), count + 1);
        }
        let board = Board::new(hull.len() as u32, *hull.first()?).ok()?;
        let size = match count >= MANY_POSITIONS && cells <= FEW_CELLS {
            true => Size::count(&Region::under(&hull, cells, String::new())),
            false => Size::at_most(&hull, cells),
        };
        Some(Self { rows: hull, cells, board, size })
    }

    fn region(&self) -> Region {
        let (rows, cols) = (self.board.rows(), self.board.cols());
        Region::under(
            &self.rows,
            self.cells,
            format!("a position of {rows} rows and {cols} columns"),
        )
    }

    fn needs_no_search(&self, quantity: Quantity) -> bool {
        quantity == Quantity::Outcome && Rows::new(&self.rows).is_hook()
    }

    /// Its rows from the third on, and its second row.
    pub fn family(&self) -> (&[u32], u32) {
        (self.rows.get(2..).unwrap_or_default(), self.rows.get(1).copied().unwrap_or(0))
    }
}

impl Solver {
    /// The time of each route on one thread, in the order of [`Route`]. It needs no plan, so it can
    /// be asked for each of a million positions.
    fn rough_seconds_by_route(&self, hull: &Hull, quantity: Quantity) -> [f64; 3] {
        let (Hull { board, size, .. }, (lower, last_q)) = (hull, hull.family());
        let (never, values) = (Magnitude::of(f64::INFINITY), size.seconds_for_values());
        let (values, families, bounding_box) = match quantity {
            Quantity::Remoteness => (values, never, never),
            Quantity::GrundyValue => (values, never, grundy::seconds(*board, 1)),
            Quantity::Outcome => {
                let sweep = match self.is_for_table(*board) {
                    true => three_row::estimate(three_row::last_r(*board), board.cols(), 1),
                    false => Estimate::rough(*board, 1),
                };
                (0.0, families::estimate(lower, last_q, 1).seconds, sweep.seconds)
            }
        };
        [
            size.seconds_for_lines() + values + SECONDS_TO_START,
            families.value() + SECONDS_TO_START,
            bounding_box.value() + SECONDS_TO_START_A_SWEEP,
        ]
    }

    /// The time of the quickest route, whether or not it fits.
    pub(crate) fn rough_seconds(&self, hull: &Hull, quantity: Quantity) -> f64 {
        if hull.needs_no_search(quantity) {
            return 0.0;
        }
        self.rough_seconds_by_route(hull, quantity).into_iter().fold(f64::INFINITY, f64::min)
    }
}

impl Job<'_> {
    /// The quickest route that fits, which is added to the job's plan. The job holds `held` anyway,
    /// and `needs` in all if the bounding box is solved.
    pub fn route(
        &self,
        hull: &Hull,
        quantity: Quantity,
        held: Magnitude,
        needs: Needs,
    ) -> Result<Route, Error> {
        if hull.needs_no_search(quantity) {
            return Ok(Route::Hooks);
        }
        let wanted = Wanted {
            grundy: quantity == Quantity::GrundyValue,
            remoteness: quantity == Quantity::Remoteness,
        };
        let by_region = || {
            let plan = self.admit_region(&hull.region(), wanted, &|_| held)?;
            self.expect_region(&plan);
            Ok(Route::Region(plan))
        };
        let by_families = || {
            let (lower, last_q) = hull.family();
            self.families_work(lower, last_q, held)
                .map(|work| self.plan(&work))
                .map(|()| Route::Families)
        };
        let by_box = || {
            match quantity {
                Quantity::Outcome => self.expect(hull.board, needs)?,
                _ => self.plan(&self.grundy_work(hull.board, needs)?),
            }
            Ok(Route::BoundingBox)
        };

        let mut seconds = self.rough_seconds_by_route(hull, quantity);
        if quantity == Quantity::Outcome && self.store.is_some() {
            let is_stored = self.find_stored(hull.board)?.is_some();
            seconds[2] = if is_stored { 0.0 } else { seconds[2] - SECONDS_FOR_A_STORE };
        }
        let routes: [&dyn Fn() -> Result<Route, Error>; _] = [&by_region, &by_families, &by_box];
        let serves = [true, quantity == Quantity::Outcome, quantity != Quantity::Remoteness];
        let mut order: Vec<_> = (0..routes.len()).filter(|&at| serves[at]).rev().collect();
        order.sort_by(|&a, &b| seconds[a].total_cmp(&seconds[b]));
        let mut refusal = None;
        for at in order {
            match routes[at]() {
                Err(
                    error @ (Error::TooLarge { .. } | Error::TooManyCells(_) | Error::PastLimit(_)),
                ) => refusal = refusal.or(Some(error)),
                route => return route,
            }
        }
        Err(refusal.expect("a region serves for every quantity"))
    }
}
