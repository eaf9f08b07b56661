//! The order in which the strips of a split are taken.

use std::ops::Range;

use super::batches::Batches;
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
