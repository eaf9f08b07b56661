//! Choosing the splits of a sweep by tiles, and what it then takes.

use itertools::Itertools;

use super::batches::MOST_TOPS;
use super::cost::{self, Cost, costs};
use super::floor::Starts;
use super::pages::PAGE_BYTES;
use super::split::{MOST_ROWS, Split};
use crate::engines::Estimate;
use crate::game::Magnitude;
use crate::kernel::InstructionSet;
use crate::runtime::relay;

const SECONDS_TO_START: f64 = 5e-3;
/// This is what a virtual machine can take. It also steers the choice to the leaner of two plans.
const SECONDS_TO_TOUCH_A_BYTE: f64 = 2.5e-9;
/// A page is read and written. This is a guess at what a machine's memory can do for all its cores.
const LEAST_SECONDS_PER_TILE: f64 = 6e-7;
/// For a page that waits in a file: if the system keeps it in memory that nothing else uses, and if not.
const SECONDS_PER_CACHED_TILE: f64 = 3e-6;
const SECONDS_PER_TILE_ON_DISK: f64 = 4e-5;
/// Memory is touched in huge pages.
const HUGE_PAGE_BYTES: f64 = 2.1e6;
/// So many bases are tried for each split.
const BASES: u32 = 16;

#[derive(Clone, Debug)]
pub struct Plan {
    /// Each has one more row in its top than the one before, whose end is its base.
    pub splits: Vec<Split>,
    pub threads: usize,
    pub instruction_set: InstructionSet,
    /// The strips of a pass share what they read of a leg's batches.
    pub strips_in_pass: usize,
    pub batches_in_leg: usize,
    /// If not all fit: how many pages of the pivot's shadow stay in memory. There is then one split.
    pub pages_in_memory: Option<usize>,
    /// How many more the system can keep in its cache of files.
    pub cached_pages: f64,
}

/// Every split of rows with these limits, by the rows in its top.
pub fn all_splits(limits: &[u32]) -> Vec<Split> {
    let rows = limits.len();
    let tops = (rows - 1).saturating_sub(MOST_ROWS).max(1)..=(rows - 2).min(MOST_ROWS);
    tops.map(|top| Split::new(limits, top)).collect()
}

/// The quickest way to go through all positions with some of `splits` in turn.
pub fn quickest_chain(splits: &[Split]) -> Option<Vec<Split>> {
    /// The time for all that is left from some base on, and the end of the split that has that base.
    type Onwards = Option<(f64, u32)>;
    let bases = (0..BASES).map(|step| splits[0].longest_pivot * step / BASES).dedup().collect_vec();
    let mut best: Vec<Vec<Onwards>> = vec![vec![None; bases.len()]; splits.len() + 1];
    for (at, split) in splits.iter().enumerate().rev() {
        let starts = Starts::new(split);
        let mut split = split.clone();
        for (step, &base) in bases.iter().enumerate() {
            split.base = base;
            if base > split.top[split.top.len() - 1] || split.tops(0) > MOST_TOPS {
                continue;
            }
            let mut seconds = 2.0 * cost::seconds_to_deal(&split)
                + cost::table_bytes(&split) * SECONDS_TO_TOUCH_A_BYTE;
            for (end, cost) in (1..).zip(costs(&split, &starts)) {
                seconds += cost.seconds;
                let rest = match bases.binary_search(&end) {
                    _ if end > split.longest_pivot => Some(0.0),
                    Ok(later) if later > step => best[at + 1][later].map(|(rest, _)| rest),
                    _ => None,
                };
                if let Some(rest) = rest
                    && best[at][step].is_none_or(|(least, _)| seconds + rest < least)
                {
                    best[at][step] = Some((seconds + rest, end));
                }
            }
        }
    }
    let firsts = (0..splits.len()).filter_map(|at| Some((best[at][0]?.0, at)));
    let (_, first) = firsts.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let mut chain = Vec::new();
    let mut base = 0;
    for (split, best) in splits.iter().zip(best).skip(first) {
        let (_, end) = best[bases.binary_search(&base).ok()?]?;
        chain.push(split.between(base, end));
        if end > split.longest_pivot {
            break;
        }
        base = end;
    }
    Some(chain)
}

impl Plan {
    pub fn new(splits: Vec<Split>, threads: usize, instruction_set: InstructionSet) -> Self {
        // Each thread needs a leg of its own, and a pivot can have as few as a hundred batches.
        let batches_in_leg = (64 / threads).clamp(4, 32);
        Self {
            splits,
            threads,
            instruction_set,
            strips_in_pass: 4,
            batches_in_leg,
            pages_in_memory: None,
            cached_pages: 0.0,
        }
    }

    /// How many passes are under way at once.
    pub fn runners(&self) -> usize {
        relay::runners_for(self.threads)
    }

    /// The same plan of one split, with so many fewer `bytes` in memory, on a machine that has
    /// `unused_memory` besides.
    pub fn spilling(self, bytes: f64, unused_memory: f64) -> Self {
        let costs = &self.costs()[0];
        let most = |pages: f64| costs.iter().map(|cost| cost.bytes(pages)).fold(0.0, f64::max);
        let pages = (most(f64::INFINITY) - bytes - most(0.0)) / PAGE_BYTES as f64;
        // Linux writes changed pages out once they fill a tenth of that.
        let cached_pages = 0.1 * unused_memory / PAGE_BYTES as f64;
        Self { pages_in_memory: Some(pages as usize), cached_pages, ..self }
    }

    /// By split, and then by pivot.
    fn costs(&self) -> Vec<Vec<Cost>> {
        self.splits.iter().map(|split| costs(split, &Starts::new(split)).collect()).collect()
    }

    /// A page that is given back stays in memory, so pages and tracks each count at their own peak.
    fn bytes(&self, costs: &[Vec<Cost>], in_memory: f64) -> f64 {
        let mut paged = 0.0f64;
        let mut unpaged = 0.0f64;
        let mut cellar = None::<(&Split, f64)>;
        for (split, costs) in self.splits.iter().zip(costs) {
            let track = 64.0 * (cost::slots(split) + 2.0 * f64::from(split.top[0])) + 1e5;
            // A track also touches the rest of its last huge page.
            let track = track + HUGE_PAGE_BYTES.min(2.0 * track);
            let tracks =
                self.runners() as f64 * (self.strips_in_pass as f64 * track + HUGE_PAGE_BYTES);
            unpaged = unpaged.max(tracks);
            let mut pages = 0.0;
            for (pivot, cost) in (0..).zip(costs) {
                let share = |before: &Split| {
                    1.0 - before.ends(0, pivot) as f64 / before.bottoms(split.base) as f64
                };
                let left = cellar
                    .filter(|_| pivot <= split.base)
                    .map_or(0.0, |(before, bytes)| bytes * share(before));
                pages = cost.bytes(in_memory);
                paged = paged.max(pages + left);
            }
            cellar = Some((split, pages));
        }
        paged + unpaged + self.splits.iter().map(cost::table_bytes).sum::<f64>() + HUGE_PAGE_BYTES
    }

    pub fn estimate(&self) -> Estimate {
        let costs = self.costs();
        let in_memory = self.pages_in_memory.map_or(f64::INFINITY, |pages| pages as f64);
        let bytes = self.bytes(&costs, in_memory);
        let total = |of: &dyn Fn(&Cost) -> f64| costs.iter().flatten().map(of).sum::<f64>();
        let slowness = match self.instruction_set {
            InstructionSet::Avx512 => 1.0,
            InstructionSet::Avx2 => 1.25,
            InstructionSet::Portable => 2.2,
        };
        let working = slowness * total(&|cost| cost.seconds) + bytes * SECONDS_TO_TOUCH_A_BYTE;
        let sweeping =
            (working / self.threads as f64).max(total(&|cost| cost.tiles) * LEAST_SECONDS_PER_TILE);
        let past = |pages: f64| total(&|cost| cost.tiles * (1.0 - pages / cost.pages).max(0.0));
        let spilling = past(in_memory) * SECONDS_PER_CACHED_TILE
            + past(in_memory + self.cached_pages) * SECONDS_PER_TILE_ON_DISK;
        let dealing = self.splits.iter().map(cost::seconds_to_deal).fold(0.0, f64::max);
        let seconds = SECONDS_TO_START + dealing + sweeping + spilling;
        Estimate::new(Magnitude::of(seconds), Magnitude::of(bytes))
    }
}
