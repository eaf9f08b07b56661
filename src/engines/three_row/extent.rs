//! How much of the table is wanted, and what that takes.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2};

use super::SIDE;
use crate::engines::Estimate;
use crate::game::{Magnitude, Region};
use crate::runtime::relay;

const SECONDS_PER_CELL: f64 = 2.6e-9;
const SECONDS_PER_COLUMN: f64 = 1e-6;

/// The longest first, second and third rows that are wanted.
#[derive(Clone, Copy)]
pub struct Extent {
    pub last_p: u32,
    pub last_q: u32,
    pub last_r: u32,
}

impl Extent {
    /// Longer than any row gets before it ends or repeats.
    const ENDLESS: u32 = u32::MAX - 128;

    /// For a region of at most three rows.
    pub fn of_region(region: &Region) -> Self {
        let limit = |row| region.limits().get(row).copied().unwrap_or(0);
        Self { last_p: limit(0), last_q: limit(1), last_r: limit(2) }
    }

    pub fn of_sheet(r: u32, last_q: u32) -> Self {
        Self { last_p: Self::ENDLESS, last_q, last_r: r }
    }

    pub fn of_fates(last_r: u32) -> Self {
        Self::of_sheet(last_r, Self::ENDLESS)
    }

    /// About how many columns are solved before every row has left the table.
    fn columns(self) -> f64 {
        f64::from(self.last_q).min(SQRT_2 * f64::from(self.last_r)) + 1.0
    }

    /// About how many rows are in the table at this q. By Friedman and Landsberg's slopes, the least length
    /// that a row takes is (1 + √2) r − q / √2.
    fn rows_at(self, q: f64) -> f64 {
        let lowest = q * FRAC_1_SQRT_2;
        let on_board = (f64::from(self.last_p) + lowest) / (1.0 + SQRT_2);
        (q.min(self.last_r.into()).min(on_board) - lowest).max(0.0) + SIDE as f64
    }

    pub fn cells(self) -> f64 {
        const SAMPLES: u32 = 64;
        let apart = self.columns() / f64::from(SAMPLES);
        (0..SAMPLES).map(|at| apart * self.rows_at(apart * (f64::from(at) + 0.5))).sum()
    }

    /// About how many positions the periodic rows have. They are √2 − 1 of all rows, and a row's period starts
    /// at q = √2 r, with p = 2r.
    pub fn periodic_cells(self) -> f64 {
        let p = f64::from(self.last_p);
        let q = f64::from(self.last_q);
        let rows = f64::from(self.last_r).min(p / 2.0).min(q / SQRT_2);
        (1.0 + (SQRT_2 - 1.0) * rows) * (q - rows * FRAC_1_SQRT_2).min(p - rows)
    }

    /// Without what is done with the positions.
    pub fn estimate(self, threads: usize) -> Estimate {
        let columns = self.columns();
        // A longer third row has no P-position whose first row is on the board.
        let on_board = (2.0 - SQRT_2) * f64::from(self.last_p);
        let rows = f64::from(self.last_r.min(self.last_q)).min(on_board);
        let seconds =
            SECONDS_PER_COLUMN * columns + SECONDS_PER_CELL * self.cells() / threads as f64;
        let of_strip = SIDE as f64 / 8.0 * rows.min(columns) * 2.0 + 2e5;
        let bytes = 50.0 * rows.min(columns) + relay::runners_for(threads) as f64 * of_strip;
        Estimate::new(Magnitude::of(0.001 + seconds), Magnitude::of(bytes))
    }
}
