//! What a task takes.

use super::band::{BLOCK, LANES};
use super::bottoms::Bottoms;
use super::edge::{GROUP, slots_in_row};
use super::pass::{chunks, vectors_in_runner};
use super::shadows::Layout;
use super::{SLAB, Task};
use crate::engines::Estimate;
use crate::game::Magnitude;
use crate::runtime::relay;

const SECONDS_PER_VECTOR: f64 = 1.5e-9;
/// To find a vector quiet takes this share of the time to solve it.
const SHARE_IF_QUIET: f64 = 0.15;
/// Of a line's n slabs, about so many times √n are not quiet.
const LOUD_FOR_OUTCOMES: f64 = 1.05;
const LOUD_FOR_VALUES: f64 = 1.9;
const SECONDS_PER_UPPER_SHADOW: f64 = 0.5e-9;
/// For each step of a run, in each slab.
const SECONDS_PER_RUN: f64 = 3.5e-8;
const SECONDS_PER_LEG: f64 = 1e-8;
const SECONDS_PER_BYTE: f64 = 6e-10;
const SECONDS_TO_START: f64 = 5e-4;
/// A line's P-position is about so far above q, and its Grundy value so high, for each cell that counts.
const RISE_PER_CELL: f64 = 0.75;
/// With one chunk, the last block of each band waits for that of the band before. So only longer bands keep more
/// threads busy.
const ROWS_PER_SPEEDUP: f64 = 150.0;
/// For Grundy values, to keep the open lines of a leg, on average over the legs with and without lines.
const BYTES_PER_LEG: f64 = 10.0;
/// In an edge: a shadow, and its share of its group's summary.
const BYTES_PER_FAMILY: f64 = 8.0 + 9.0 / GROUP as f64;
const HUGE_PAGE: f64 = 2_097_152.0;

/// Numbers of vectors, each of which is one slot at one step.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub met: f64,
    pub solved: f64,
}

impl Effort {
    /// So many could be solved in the same time.
    pub fn vectors(self) -> f64 {
        self.solved + SHARE_IF_QUIET * (self.met - self.solved)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// See [`Effort::vectors`].
    pub vectors: f64,
    pub lines: f64,
    /// On one thread.
    pub seconds: f64,
    /// What all threads share at the peak, and what each runner has.
    shared_bytes: f64,
    runner_bytes: f64,
    /// The work over the critical path, which no number of threads can beat.
    most_speedup: f64,
}

/// Sums over all r up to some length.
#[derive(Clone, Copy, Default)]
struct Sums {
    slots: f64,
    runs: f64,
    /// Of the slots, each times the cells of r and its bottom.
    cells: f64,
}

impl Cost {
    pub fn of(task: &Task) -> Self {
        let bottoms = &Bottoms::new(&task.limits[2..]);
        let upper = bottoms.upper_rows() as f64;
        let mut sums = vec![Sums::default()];
        for r in 0..=task.limits[1] {
            let slots = slots_in_row(bottoms, r) as f64;
            let bottom: u32 = task.limits[2..].iter().map(|&limit| limit.min(r)).sum();
            let length = bottoms.run_length(r.min(bottoms.width()) / (upper as u32 + 1)) as f64;
            let last = sums[r as usize];
            sums.push(Sums {
                slots: last.slots + slots,
                runs: last.runs + (slots / (length + 1.0)).max(1.0),
                cells: last.cells + slots * (f64::from(r) + f64::from(bottom) / 2.0),
            });
        }

        let mut cost = Self::default();
        let mut runs = 0.0;
        let mut legs = 0.0;
        for band in (0..task.bands()).map(|number| task.band(number)) {
            let all = sums[band.last_r as usize + 1];
            // The last lanes go on after the first has ended.
            let slots =
                all.slots + f64::from(LANES - 1) * slots_in_row(bottoms, band.last_r) as f64;
            let cells = all.cells / all.slots;
            let in_slabs = |cells: f64| RISE_PER_CELL * cells / f64::from(SLAB) + 1.0;
            let (slabs, solved) = match task.last_p {
                Some(_) => {
                    let slabs = (task.slabs() - task.first_slab(band)) as f64;
                    let each = BYTES_PER_FAMILY * slabs + 1.0 / f64::from(GROUP);
                    cost.shared_bytes = cost.shared_bytes.max(all.slots * each);
                    legs += 1.0;
                    (slabs, slabs.min(in_slabs(cells)).min(LOUD_FOR_OUTCOMES * slabs.sqrt()))
                }
                None => {
                    let q = f64::from(band.first_q) + f64::from(LANES);
                    let most: f64 = task.limits.iter().map(|&limit| q.min(limit.into())).sum();
                    cost.shared_bytes += slots;
                    legs += in_slabs(most);
                    let slabs = in_slabs(most);
                    (slabs, in_slabs(q + cells).min(LOUD_FOR_VALUES * slabs.sqrt()))
                }
            };
            cost.vectors += Effort { met: slots * slabs, solved: slots * solved }.vectors();
            cost.lines += all.slots * f64::from(LANES);
            runs += all.runs * slots / all.slots * slabs;
        }

        let bands = task.bands() as f64;
        let legs_in_pass = (task.blocks() * chunks(bottoms)) as f64;
        let slots = sums[sums.len() - 1].slots;
        cost.shared_bytes += match task.last_p {
            // The tables of each edge may end in huge pages that are partly empty.
            Some(_) if 8.0 * slots > HUGE_PAGE => HUGE_PAGE * task.slabs() as f64,
            Some(_) => 0.0,
            None => BYTES_PER_FAMILY * slots + BYTES_PER_LEG * bands * legs_in_pass,
        };
        let chunk = Layout::new(bottoms, task.band(task.bands() - 1)).slots_in_chunk();
        let open = f64::from(BLOCK + 1) * chunk as f64;
        cost.runner_bytes = 64.0 * vectors_in_runner(task, bottoms) as f64 + 3.0 * open + HUGE_PAGE;
        cost.seconds = SECONDS_TO_START
            + cost.vectors * (SECONDS_PER_VECTOR + upper * SECONDS_PER_UPPER_SHADOW)
            + runs * SECONDS_PER_RUN
            + legs * legs_in_pass * SECONDS_PER_LEG
            + (cost.shared_bytes + cost.runner_bytes) * SECONDS_PER_BYTE;
        cost.most_speedup = match chunks(bottoms) {
            1 => 1.5 + f64::from(task.limits[1]) / ROWS_PER_SPEEDUP,
            // The last band alone has about this share of the work.
            chunks => 1.5 + chunks as f64 / (upper + 4.0),
        };
        cost
    }

    /// With so many more seconds on one thread, for what is done with the positions.
    pub fn estimate(&self, threads: usize, more_seconds: f64) -> Estimate {
        let threads = self.threads(threads);
        let bytes =
            1.1 * self.shared_bytes + relay::runners_for(threads) as f64 * self.runner_bytes;
        Estimate::new(
            Magnitude::of((self.seconds + more_seconds) / self.most_speedup.min(threads as f64)),
            Magnitude::of(bytes),
        )
    }

    /// Those that are of use.
    pub fn threads(&self, threads: usize) -> usize {
        threads.min((1.5 * self.most_speedup).ceil() as usize)
    }
}
