//! The order in which the strips of a split are taken, and the pages that this needs.

use std::ops::Range;

use super::batches::{Batches, LANES};
use super::floor::Starts;
use super::plan::Plan;
use super::split::Split;
use super::strip::{bottom_pages, strips};

/// Some neighbouring strips of one pivot, which go through all batches together.
pub struct Pass {
    pub pivot: u32,
    pub strips: Range<usize>,
    /// In each batch.
    pub bottom_pages: usize,
}

pub fn passes(plan: &Plan, split: &Split) -> Vec<Pass> {
    let mut passes = Vec::new();
    for pivot in 0..split.end {
        // A short pass would only wait for the one before it, so they are all about as long.
        let count = strips(split, pivot);
        let bottom_pages = bottom_pages(split, pivot);
        let shares = count.div_ceil(plan.strips_in_pass);
        for share in 0..shares {
            let strips = count * share / shares..count * (share + 1) / shares;
            passes.push(Pass { pivot, strips, bottom_pages });
        }
    }
    passes
}

/// By pivot: the batches with a top that goes with it.
fn live_batches(split: &Split, batches: &Batches) -> Vec<usize> {
    let mut live = vec![0; split.end as usize];
    batches.all.iter().for_each(|batch| live[batch.last_pivot().min(split.end - 1) as usize] += 1);
    (1..live.len()).rev().for_each(|pivot| live[pivot - 1] += live[pivot]);
    live
}

pub fn tiles(split: &Split, batches: &Batches) -> u64 {
    (0..)
        .zip(live_batches(split, batches))
        .map(|(pivot, live)| (live * strips(split, pivot)) as u64)
        .sum()
}

/// A bound on the split's own pages that are in memory at once.
pub fn most_pages(plan: &Plan, split: &Split, batches: &Batches) -> usize {
    let starts = Starts::new(split);
    let while_unfinished = |(pivot, live): (u32, usize)| {
        // The passes that are under way with one of this pivot are at most one for each runner.
        let (mut newest, mut later_passes) = (pivot, 0);
        while later_passes + 1 < plan.runners() && newest + 1 < split.end {
            newest += 1;
            later_passes += strips(split, newest).div_ceil(plan.strips_in_pass);
        }
        let strips = strips(split, newest + 1);
        let of_pivot = (live * strips).min(plan.pages_in_memory.unwrap_or(usize::MAX));
        of_pivot
            + live * bottom_pages(split, newest)
            + starts.counts[pivot.saturating_sub(1).max(split.base) as usize].div_ceil(LANES)
                * strips
    };
    (0..).zip(live_batches(split, batches)).map(while_unfinished).max().unwrap_or(0)
}
