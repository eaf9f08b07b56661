//! Filling the table of p, in tiles of (q, r).
//!
//! Each r and each q has a bit set of the values of p that are still free, and p is the lowest bit
//! that both have. A thread takes a *band* of 64 values of r through all q, one *strip* of 64 at a
//! time, so its sets stay in cache. The next band follows a strip behind, which is the wavefront.

use std::sync::Mutex;

use crate::Error;
use crate::engines::Estimate;
use crate::runtime::kernel::{CacheLine, Cpu, OnCpu, words_mut};
use crate::runtime::{Control, InstructionSet, Magnitude, Progress, lock, thread_pool};

const TILE: u32 = 64;
const FREE: CacheLine = CacheLine([u64::MAX; 8]);

pub(crate) struct Table<'a> {
    pub threads: usize,
    pub instruction_set: InstructionSet,
    /// The side of a tile, if not the usual one.
    pub tile: Option<u32>,
    pub progress: &'a Progress,
}

type VisitRow<'a> = dyn Fn(u32, &[u32]) -> Result<(), Error> + Sync + 'a;

/// What the table up to these lengths of the third and second rows takes.
pub(crate) fn estimate(last_r: u32, last_q: u32, threads: usize) -> Estimate {
    let (r, q) = (f64::from(last_r) + 1.0, f64::from(last_q) + 1.0);
    let threads = (threads as f64).min(r / f64::from(TILE)).max(1.0);
    let cells = r * (q - r / 2.0);
    let scanned = r * r * q.min(1.4 * r);
    // A single band frees each strip as it leaves it.
    let strips = if r > f64::from(TILE) { (cells + 1600.0 * q) / 8.0 } else { q };
    let bytes = strips + threads * r.min(f64::from(TILE)) * (4.0 * q + (q + r) / 8.0);
    Estimate::new(
        Magnitude::of(0.001 + 3e-8 * q + (8e-9 * cells + 9e-14 * scanned) / threads),
        Magnitude::of(1.1 * bytes + 3e5 * threads),
    )
}

impl Table<'_> {
    /// Calls `visit`, on any thread, with each r and its values of p from q = r on. A row stops
    /// at `last_q`, or earlier where p = q.
    pub fn for_each_row(&self, last_r: u32, last_q: u32, visit: &VisitRow) -> Result<(), Error> {
        let side = self.tile.map_or(TILE, |side| side.clamp(1, 2 * TILE));
        let bands: Vec<u32> = (0..=last_r / side).collect();
        let strips = (0..=last_q / side).map(|_| Mutex::default()).collect();
        let diagonal = Mutex::new(vec![FREE; line_of(last_q + last_r + 1) + 1]);
        let (progress, control) = (self.progress, Control::default());
        let table =
            Filling { side, last_r, last_q, bands, strips, diagonal, control, progress, visit };
        let tiles = table
            .bands
            .iter()
            .flat_map(|&band| (band..=last_q / side).map(move |x| weight(band, x)));
        progress.count_to(tiles.sum());
        thread_pool(self.threads.min(table.bands.len()))?
            .install(|| self.instruction_set.run(&table))
    }
}

/// A tile's share of the work: scans are long until q passes the first p of the row.
fn weight(band: u32, strip: u32) -> u64 {
    200 + u64::from((band * 17 / 10).saturating_sub(strip)) * 2
}

fn line_of(p: u32) -> usize {
    (p / CacheLine::BITS) as usize
}

fn take(set: &mut [CacheLine], bit: u32) {
    words_mut(set)[bit as usize / 64] &= !(1 << (bit % 64));
}

/// The sets of a strip's values of q, one after another. Each starts at the line that holds its q.
#[derive(Default)]
struct Strip {
    next_band: u32,
    sets: Vec<CacheLine>,
}

/// One r.
#[derive(Default)]
struct Row {
    free: Vec<CacheLine>,
    /// No line before this one has a free value from q on.
    low_water: usize,
    values: Vec<u32>,
    has_ended: bool,
}

struct Filling<'a> {
    side: u32,
    last_r: u32,
    last_q: u32,
    bands: Vec<u32>,
    strips: Vec<Mutex<Strip>>,
    /// The values not yet used by a position (p, a, a).
    diagonal: Mutex<Vec<CacheLine>>,
    control: Control,
    progress: &'a Progress,
    visit: &'a VisitRow<'a>,
}

impl OnCpu for &Filling<'_> {
    type Output = Result<(), Error>;

    fn run<C: Cpu>(self, cpu: C) -> Result<(), Error> {
        self.control.on_all_threads(|| self.work(cpu)).map(drop)
    }
}

impl Filling<'_> {
    fn work<C: Cpu>(&self, cpu: C) -> Result<(), Error> {
        let mut rows: Vec<Row> = Vec::new();
        while let Some(&band) = self.control.next(&self.bands)? {
            let first_r = band * self.side;
            rows.resize_with(self.side.min(self.last_r + 1 - first_r) as usize, Row::default);
            for (number, strip) in (0..).zip(&self.strips).skip(band as usize) {
                let in_turn = || strip.try_lock().ok().filter(|strip| strip.next_band == band);
                let mut strip = self.control.wait_for(in_turn)?;
                cpu.enter(
                    #[inline(always)]
                    || self.tile(cpu, first_r, &mut rows, number * self.side, &mut strip.sets),
                );
                strip.next_band += 1;
                // No later band reads these sets.
                if number == band || band as usize + 1 == self.bands.len() {
                    strip.sets = Vec::new();
                }
                self.progress.advance(weight(band, number))?;
            }
            (first_r..).zip(&rows).try_for_each(|(r, row)| (self.visit)(r, &row.values))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn tile<C: Cpu>(
        &self,
        cpu: C,
        first_r: u32,
        rows: &mut [Row],
        first_q: u32,
        sets: &mut Vec<CacheLine>,
    ) {
        // Only q + r values can be in use, so p is at most q + r + 1.
        let (origin, last_q) = (line_of(first_q), self.last_q.min(first_q + self.side - 1));
        let set_lines = line_of(last_q + last_q.min(self.last_r) + 1) + 1 - origin;
        let origin_bit = origin as u32 * CacheLine::BITS;
        if first_r == 0 {
            *sets = vec![FREE; set_lines * self.side as usize];
            for (q, set) in (first_q..).zip(sets.chunks_exact_mut(set_lines)) {
                let (words, below) = (words_mut(set), (q.max(1) - origin_bit) as usize);
                words[..below / 64].fill(0);
                words[below / 64] <<= below % 64;
            }
        }
        for (q, set) in (first_q..=last_q).zip(sets.chunks_exact_mut(set_lines)) {
            for (r, row) in (first_r..=q).zip(rows.iter_mut()) {
                if r == q {
                    row.free.clone_from(&lock(&self.diagonal));
                    row.values.clear();
                    (row.low_water, row.has_ended) = (0, false);
                } else if row.has_ended {
                    continue;
                }
                row.low_water = row.low_water.max(origin);
                while cpu.is_zero(cpu.load(&row.free[row.low_water])) {
                    row.low_water += 1;
                }
                let (mut line, mut both) = (row.low_water, cpu.zero());
                for (a, b) in row.free[line..].iter().zip(&set[line - origin..]) {
                    both = cpu.and(cpu.load(a), cpu.load(b));
                    if !cpu.is_zero(both) {
                        break;
                    }
                    line += 1;
                }
                let p = line as u32 * CacheLine::BITS + cpu.lowest_bit(both);
                take(&mut row.free, p);
                take(set, p - origin_bit);
                row.values.push(p);
                row.has_ended = p == q;
                if r == q {
                    take(&mut lock(&self.diagonal), p);
                }
            }
        }
    }
}
