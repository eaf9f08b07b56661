//! The wavefront: outcomes and Grundy values of thin boards, 512 positions at a time with no branch on the data.
//!
//! Write a position as (p, q, r, *bottom*). A *line* is all p for one (q, r, bottom), and has at most one
//! P-position. Each row below the first casts a *shadow* on a line: the p that a bite in that row rules out.
//! The P-position is the least p ≥ q in no shadow, and it then joins them all. If p = q, the line's *family*, which
//! is all lines with that r and bottom, *ends*: a bite in the first row wins on all its later lines.
//!
//! If p is a Nim heap beside the board, then it may be less than q, and no family ends. The P-position of a line is
//! then its Grundy value. `plain.rs` is just that, and should be read first. The rest does the same faster:
//!
//! 1. A word holds 64 consecutive p, a *slab*. Its least free p is `!x & (x + 1)`. A line is *open* for the next
//!    slab if it has found none so far.
//! 2. The eight *lanes* of a vector are eight consecutive q, a *band*. At step τ, lane j has r = τ − j, so no
//!    lane can move to another (`band.rs`). The shadow of q goes on by one lane at each step, and the others stay.
//! 3. A *run* is the bottoms that differ only in the last row (`bottoms.rs`). The innermost loop goes through a
//!    part of one (`stretch.rs`). A run takes a *block* of steps while it is in the cache (`run.rs`).
//! 4. Most of a wide board's slabs have no P-position, and that can be told at a small share of the cost (`quiet.rs`).
//! 5. Only the shadow of q lasts from band to band, in the *edge* (`edge.rs`, `families.rs`). Bands follow each other through
//!    the blocks, on all threads (`pass.rs`). Runs of about the same width take all blocks together, as a *chunk*
//!    (`shadows.rs`), so that the next band can start on them early.
//! 6. For outcomes, a band takes all its slabs, and a slab is dropped once q has passed it. For Grundy values, one
//!    slab goes through all bands, and only the open lines are kept for the next (`sweep.rs`).
//!
//! It shares no marking, widening or ranking with the other engines, so that their agreement means something.

mod band;
mod bottoms;
mod cost;
mod edge;
mod families;
mod first_rows;
mod offer;
mod pass;
#[cfg(test)]
mod plain;
mod quiet;
mod run;
mod shadows;
mod show;
mod stretch;
mod sweep;
#[cfg(test)]
mod tests;
mod values;
mod watch;
mod window;

pub(crate) use offer::{KEYS, Wavefront};
pub(crate) use values::WavefrontValues;

use crate::game::Region;

/// The p in one slab.
const SLAB: u32 = 64;

/// What is solved.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    /// The greatest p, or `None` if p is a Nim heap.
    last_p: Option<u32>,
    /// The greatest q, r and rows of the bottom, of which there is at least one.
    limits: Vec<u32>,
}

impl Task {
    /// For the positions with no row longer than its limit.
    fn outcomes(limits: &[u32]) -> Self {
        Self { last_p: Some(limits[0]), ..Self::values(&limits[1..]) }
    }

    fn values(limits: &[u32]) -> Self {
        let mut limits = limits.to_vec();
        limits.resize(limits.len().max(3), 0);
        Self { last_p: None, limits }
    }

    /// Bands and slabs are counted down from the greatest p or q, so that none reaches past it.
    fn least_p(&self) -> i32 {
        self.last_p.map_or(0, |last| (last + 1) as i32 - (last + 1).next_multiple_of(SLAB) as i32)
    }

    /// The greatest r of a family that a slab has to know. The last q hands on those of the next r.
    fn last_r_in(&self, slab: usize) -> u32 {
        let past_slab = (self.least_p() + (SLAB as usize * (slab + 1)) as i32) as u32;
        if self.last_p.is_some() { past_slab.min(self.limits[1]) } else { self.limits[1] }
    }

    /// No Grundy value is as high as the number of cells.
    fn slabs(&self) -> usize {
        self.last_p.unwrap_or_else(|| self.limits.iter().sum()) as usize / SLAB as usize + 1
    }
}

/// The same region, turned to have no more rows than columns.
fn turned_wide(region: &Region) -> Region {
    let board = region.bounding_box();
    if board == board.wide() { region.clone() } else { region.transposed() }
}
