//! The least that has to be solved for some positions.

use crate::game::{Region, Rows, Staircase};

/// The smallest staircase that has all of `positions` below it, each turned to have no more rows than
/// columns, up to as many cells as they have. `None` if all are empty.
pub(crate) fn hull<'a>(positions: impl IntoIterator<Item = &'a Staircase>) -> Option<Region> {
    let mut hull = Vec::new();
    let mut columns = Vec::new();
    let mut cells = 0;
    for position in positions {
        let rows = position.rows();
        let mut rows = Rows::new(&rows);
        if rows.len() > rows.cols() as usize {
            rows = rows.transposed(&mut columns);
        }
        rows.add_to_hull(&mut hull);
        cells = rows.cells().max(cells);
    }
    let name = format!("a position of {} rows and {} columns", hull.len(), hull.first()?);
    Some(Region::under(&hull, cells, name))
}
