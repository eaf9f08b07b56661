//! Which process solves a head and keeps its list.
//!
//! Each level's heads are cut, in lexicographic order, into a stretch of equal work for each
//! process. Most bites leave the start of a head alone, so they stay on their process.

use std::ops::Range;

use crate::engines::sieve::Tables;
use crate::engines::{Head, HeadId};

/// What one head bite costs, in positions.
const POSITIONS_PER_BITE: u64 = 1500;
/// A bite that leaves the block its width marks from a whole list. So many cost as much as a block.
const WIDE_BITES_PER_BLOCK: u64 = 33;
/// How much quicker it is to read a block from the store than to solve it.
const RECALL_SPEEDUP: u64 = 4;

/// The least work of a head, which is that of one whose block is all N.
pub const LEAST_WORK: u64 = POSITIONS_PER_BITE;

/// Every process works out the same division, a level at a time.
#[derive(Default)]
pub struct Division {
    /// `[level][process]`: the first head that belongs to a later process.
    ends: Vec<Vec<HeadId>>,
}

pub fn work(tables: &Tables, head: Head, is_stored: bool) -> u64 {
    let positions = tables.positions(head);
    if is_stored {
        return LEAST_WORK + positions / RECALL_SPEEDUP;
    }
    let bites: u64 = head.rows.iter().chain(head.columns).copied().map(u64::from).sum();
    let wide_bites = tables.heads.cut.wide_bites(head);
    LEAST_WORK
        + positions
        + positions * wide_bites / WIDE_BITES_PER_BLOCK
        + POSITIONS_PER_BITE * bites
}

impl Division {
    /// Divides the next level, whose `heads` take this `work`. Returns those of `process`.
    pub fn add_level(
        &mut self,
        heads: &[HeadId],
        work: &[u64],
        process: usize,
        processes: usize,
    ) -> Range<usize> {
        let total: u128 = work.iter().copied().map(u128::from).sum();
        let mut ends = Vec::new();
        let mut before = 0;
        for (&id, work) in heads.iter().zip(work.iter().copied().map(u128::from)) {
            ends.resize(((before + work / 2) * processes as u128 / total) as usize, id);
            before += work;
        }
        let owned_before =
            |process| heads.partition_point(|id| ends.partition_point(|end| end <= id) < process);
        let own = owned_before(process)..owned_before(process + 1);
        self.ends.push(ends);
        own
    }

    pub fn owner(&self, tables: &Tables, id: HeadId, buffer: &mut Vec<u32>) -> usize {
        let level = tables.heads.cut.level(tables.heads.get(id, buffer));
        self.ends[level as usize].partition_point(|&end| end <= id)
    }
}
