//! Counting the P-positions of solved tiles by their numbers of rows and columns.

use super::batches::Batch;
use super::split::Split;
use super::strip::Strip;
use super::transpose::Tile;
use crate::kernel::{CacheLine, Cpu};

/// A word has two counts of 32 bits, and a top adds at most 64 to one. So many tiles cannot fill it.
const TILES_BETWEEN_SUMS: u32 = 1 << 17;

pub struct Counts {
    top_rows: usize,
    all_rows: usize,
    /// `[rows - 1][first row - 1]`.
    sums: Vec<Vec<u64>>,
    /// By first row, and spread over the words of a line: in their low halves the P-positions that have all
    /// rows, and in their high halves those that have all but the last.
    tallest: Vec<CacheLine>,
    tiles: u32,
    /// The bottoms of the strip that have all rows, all but the last, and fewer.
    full: CacheLine,
    one_short: CacheLine,
    shorter: CacheLine,
    /// For each of those last, its number of rows.
    rows: [u8; CacheLine::BITS as usize],
}

impl Counts {
    pub fn new(split: &Split) -> Self {
        let all_rows = split.top.len() + 1 + split.bottom.len();
        let cols = split.top[0] as usize;
        Self {
            top_rows: split.top.len(),
            all_rows,
            sums: vec![vec![0; cols]; all_rows],
            tallest: vec![CacheLine::default(); cols + 1],
            tiles: 0,
            full: CacheLine::default(),
            one_short: CacheLine::default(),
            shorter: CacheLine::default(),
            rows: [0; _],
        }
    }

    pub fn begin(&mut self, strip: &Strip) {
        self.one_short = Default::default();
        self.shorter = Default::default();
        for run in strip.runs.iter().filter(|run| run.is_fresh) {
            let rows = self.top_rows + 1 + run.first_bottom.partition_point(|&length| length > 0);
            let is_one_short = rows + 1 == self.all_rows && strip.pivot > 0;
            let bottoms = if is_one_short { &mut self.one_short } else { &mut self.shorter };
            bottoms.0[usize::from(run.start) / 64] |= 1 << (run.start % 64);
            self.rows[usize::from(run.start)] = rows as u8;
        }
        self.full =
            CacheLine(std::array::from_fn(|word| !(self.one_short.0[word] | self.shorter.0[word])));
    }

    /// `found` has a line for each top of `batch`, and these `lanes` count.
    #[inline(always)]
    pub fn add<C: Cpu>(&mut self, cpu: C, pivot: u32, batch: &Batch, lanes: &[u8], found: &Tile) {
        let full = cpu.load(&self.full);
        let one_short = cpu.load(&self.one_short);
        let shorter = cpu.load(&self.shorter);
        let tallest = &mut self.tallest[..];
        let mut with_shorter = [0u8; 256];
        let mut listed = 0;
        let first_rows = &batch.first_rows[..];
        for lane in lanes.iter().map(|&lane| usize::from(lane)) {
            let found = cpu.load(&found[lane]);
            let count = &mut tallest[usize::from(first_rows[lane])];
            let high = cpu.shift_words(cpu.count_ones(cpu.and(found, one_short)), 32);
            *count = cpu.store(
                cpu.add(cpu.load(count), cpu.or(high, cpu.count_ones(cpu.and(found, full)))),
            );
            // This has no branch to mispredict.
            with_shorter[listed % 256] = lane as u8;
            listed += usize::from(!cpu.is_zero(cpu.and(found, shorter)));
        }
        for lane in with_shorter[..listed].iter().map(|&lane| usize::from(lane)) {
            let top = &batch.lengths[lane * self.top_rows..][..self.top_rows];
            cpu.store(cpu.and(cpu.load(&found[lane]), shorter)).for_each_bit(|bottom| {
                let rows = if pivot > 0 {
                    self.rows[bottom].into()
                } else {
                    top.partition_point(|&length| length > 0)
                };
                self.sums[rows - 1][usize::from(top[0]) - 1] += 1;
            });
        }
        self.tiles += 1;
        if self.tiles == TILES_BETWEEN_SUMS {
            self.sum_up();
        }
    }

    fn sum_up(&mut self) {
        for (col, count) in self.tallest[1..].iter_mut().enumerate() {
            for word in std::mem::take(count).0 {
                self.sums[self.all_rows - 1][col] += word & u64::from(u32::MAX);
                self.sums[self.all_rows - 2][col] += word >> 32;
            }
        }
        self.tiles = 0;
    }

    /// Row by row.
    pub fn finish(mut self) -> Vec<u64> {
        self.sum_up();
        self.sums.concat()
    }
}
