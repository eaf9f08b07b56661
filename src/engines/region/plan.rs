//! Which way round a region is solved, and what that takes.

use super::bodies::Bodies;
use super::outcomes::FirstRows;
use crate::engines::{Estimate, Symmetry, Wanted};
use crate::game::{Below, Magnitude, Region, Rows};

// Measured on regions of 60 to 110 cells, on hooks with two long rows, and for values on boards of 2 to 13 rows.
const SECONDS_PER_LINE: f64 = 4e-8;
const SECONDS_PER_CHILD: f64 = 1.2e-9;
const SECONDS_PER_VALUE: f64 = 2e-8;
const SECONDS_PER_MOVE: f64 = 2e-9;
const LINES_FOR_A_THREAD: f64 = 4.0;
/// Pricing stays within a twentieth of a second.
const MOST_ENTRIES_TO_COUNT: f64 = 1.2e7;

/// How large a region is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub lines: f64,
    pub positions: f64,
    /// The mean number of cells in a body.
    pub body_cells: f64,
    /// Whether it was counted. If not, these are upper bounds.
    pub is_exact: bool,
}

impl Size {
    /// From the limits of the rows alone, in a time that follows their cells.
    pub fn at_most(limits: &[u32], cells: u64) -> Self {
        // There are fewer than exp(π √(2n/3)) / √n partitions of up to n cells.
        let partitions = (2.565 * (cells as f64).sqrt()).exp() / (cells as f64).sqrt();
        let [lines, positions] =
            [&limits[1..], limits].map(|x| Below::estimate(x).min(partitions).min(1e300));
        let body_cells = (Rows::new(&limits[1..]).cells() / 2).min(cells) as f64;
        Self { lines, positions, body_cells, is_exact: false }
    }

    pub fn count(region: &Region) -> Self {
        let bodies = Bodies::new(region);
        let mut positions = 1.0;
        let mut cells = 0.0;
        for level in 0..bodies.levels() {
            for (top, before, through) in bodies.tops(level) {
                positions += (through - before) * bodies.first_rows(level, top).count() as f64;
                cells += (through - before) * level as f64;
            }
        }
        let lines = bodies.starts[bodies.levels()];
        Self { lines, positions, body_cells: cells / lines, is_exact: true }
    }

    /// Of finding all the children of each line, on one thread.
    pub fn seconds_for_lines(&self) -> f64 {
        self.lines * (SECONDS_PER_LINE + SECONDS_PER_CHILD * self.body_cells)
    }

    /// On one thread.
    pub fn seconds_for_values(&self, wanted: Wanted) -> f64 {
        let for_lines = 2.0 * self.seconds_for_lines();
        let grundy = self.positions * (SECONDS_PER_VALUE + SECONDS_PER_MOVE * self.body_cells);
        let remoteness = self.positions * SECONDS_PER_MOVE;
        f64::from(wanted.grundy) * (for_lines + grundy)
            + f64::from(wanted.remoteness) * (for_lines + remoteness)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// As it is solved: the one asked for, or its transpose if that has fewer lines.
    pub region: Region,
    pub transposed: bool,
    pub mirrored: bool,
    pub wanted: Wanted,
    pub size: Size,
    /// The counts in the numbering of its bodies.
    pub entries: f64,
}

impl Plan {
    /// Making the plan takes a small share of `memory` at most.
    pub fn new(region: &Region, wanted: Wanted, symmetry: Symmetry, memory: u64) -> Self {
        let turned = region.transposed();
        let is_symmetric = turned == *region;
        let plan = |region: Region, transposed| {
            let entries = Bodies::entries(&region);
            let size = match entries <= MOST_ENTRIES_TO_COUNT.min(memory as f64 / 32.0) {
                true => Size::count(&region),
                false => Size::at_most(&region.limits(), region.cells()),
            };
            Self {
                region,
                transposed,
                mirrored: symmetry == Symmetry::Assumed && is_symmetric,
                wanted,
                size,
                entries,
            }
        };
        let own = plan(region.clone(), false);
        let own_size = own.size.lines + own.entries;
        // Counting its lines takes memory for each entry, so that is done only if it can be the smaller.
        let may_be_smaller = !is_symmetric && Bodies::entries(&turned) < own_size;
        let turned = may_be_smaller.then(|| plan(turned, true));
        turned.filter(|x| x.size.lines + x.entries < own_size).unwrap_or(own)
    }

    /// The seconds on one thread for the outcomes.
    pub fn seconds_for_outcomes(&self) -> f64 {
        self.size.seconds_for_lines() * if self.mirrored { 0.6 } else { 1.0 }
    }

    /// Only the lines of one level are solved side by side, and a thin region has few on each.
    pub fn busy_threads(&self, threads: usize) -> f64 {
        let levels = (self.region.cells() - u64::from(self.region.limit(0))).max(1) as f64;
        (self.size.lines / levels / LINES_FOR_A_THREAD).clamp(1.0, threads as f64)
    }

    pub fn estimate(&self, threads: usize) -> Estimate {
        let size = self.size;
        let kinds = f64::from(self.wanted.count());
        let busy = self.busy_threads(threads);
        let threads = threads as f64;
        let work = self.seconds_for_outcomes() + size.seconds_for_values(self.wanted);
        let first_rows = size.lines * FirstRows::bytes_each(self.region.limit(0));
        // A line's sums take at most half as much as the counts do.
        let cells = self.region.cells() as f64;
        let tables = self.entries * 8.0 * (1.0 + kinds)
            + threads * (1e5 + 40.0 * cells + 2.0 * self.entries);
        Estimate::new(
            Magnitude::of(0.001 + 4e-9 * self.entries + work / busy),
            Magnitude::of(first_rows + 2.0 * kinds * size.positions + tables),
        )
    }
}
