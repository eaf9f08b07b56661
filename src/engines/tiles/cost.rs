//! What the tiles of one split take, for each length of the pivot.

use super::batches::LANES;
use super::floor::Starts;
use super::pages::PAGE_BYTES;
use super::split::Split;
use super::strip::{STRIP, bottom_pages};

// Times on one thread, from profiles of boards with 6 to 12 rows and 10¹¹ positions.
const SECONDS_PER_TILE: f64 = 2.4e-6;
const SECONDS_PER_TILE_AND_BOTTOM_ROW: f64 = 3.3e-7;
const SECONDS_PER_RUN_AND_BOTTOM_ROW: f64 = 3e-9;
/// A line is one top in one strip.
const SECONDS_PER_LINE: f64 = 7e-9;
const SECONDS_PER_LINE_AND_TOP_ROW: f64 = 2.4e-9;
/// For a row as long as the one below it, whose shadow is copied or comes from the floor.
const SECONDS_PER_FLAT_ROW: f64 = 1.1e-8;
/// Dealing the tops of a split is for one thread alone.
const SECONDS_TO_DEAL_A_ROW: f64 = 2.2e-8;

/// Besides those that the tops fill, there are at most about so many batches for each level of tops.
const SPARE_BATCHES_PER_LEVEL: f64 = 0.85;

/// The work and the memory for one length of the pivot.
pub struct Cost {
    pub tiles: f64,
    /// On one thread.
    pub seconds: f64,
    /// Of the pivot's shadow, once it is widened for the next.
    pub pages: f64,
    /// Of the floor and of the bottom's shadows, which stay in memory.
    pub resident_pages: f64,
}

impl Cost {
    pub fn bytes(&self, pages_in_memory: f64) -> f64 {
        let handles = 32.0 * (self.pages + self.resident_pages);
        (self.pages.min(pages_in_memory) + self.resident_pages) * PAGE_BYTES as f64 + handles
    }
}

fn batches(split: &Split, pivot: u32) -> f64 {
    let levels =
        1.0 + split.top.iter().map(|limit| f64::from(limit - pivot.max(split.base))).sum::<f64>();
    levels.max(split.tops(pivot) as f64 / LANES as f64 + SPARE_BATCHES_PER_LEVEL * levels)
}

/// For each pivot below the split's end.
pub fn costs(split: &Split, starts: &Starts) -> impl Iterator<Item = Cost> {
    let above = split.top.len() as f64;
    let below = split.bottom.len() as f64;
    let strips = |pivot: u32| (split.bottoms(pivot) as f64 / STRIP as f64).ceil();
    (0..split.end).map(move |pivot| {
        let tops = split.tops(pivot) as f64;
        let batches = batches(split, pivot);
        let tiles = batches * strips(pivot);
        let lines = tops * strips(pivot);
        // The floor gives up a start only once the next pivot has been through.
        let starts = starts.counts[pivot.saturating_sub(1).max(split.base) as usize] as f64;
        let flat_rows = above * (starts / tops).min(1.0);
        let seconds = tiles * (SECONDS_PER_TILE + below * SECONDS_PER_TILE_AND_BOTTOM_ROW)
            + batches * split.runs(pivot) * below * SECONDS_PER_RUN_AND_BOTTOM_ROW
            + lines
                * (SECONDS_PER_LINE
                    + above * SECONDS_PER_LINE_AND_TOP_ROW
                    + flat_rows * SECONDS_PER_FLAT_ROW);
        let floor_pages = if pivot < split.base {
            0.0
        } else {
            (starts / LANES as f64).ceil() * strips(pivot + 1)
        };
        let resident_pages = floor_pages + batches * bottom_pages(split, pivot) as f64;
        Cost { tiles, seconds, pages: batches * strips(pivot + 1), resident_pages }
    })
}

pub fn seconds_to_deal(split: &Split) -> f64 {
    split.tops(0) as f64 * split.top.len() as f64 * SECONDS_TO_DEAL_A_ROW
}

/// About how many slots the top's shadows take.
pub fn slots(split: &Split) -> f64 {
    let rows = split.top.len();
    split.starts(rows - 1, split.base) as f64 + (rows * LANES) as f64
}

/// Of the tables of its batches.
pub fn table_bytes(split: &Split) -> f64 {
    let rows = split.top.len() as f64;
    batches(split, 0) * LANES as f64 * (8.0 + 6.0 * rows) + 8.0 * rows * slots(split)
}
