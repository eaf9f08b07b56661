//! Picking out what is wanted of the P-positions. Mostly that is so little that a vector need not be taken apart.

use std::ops::Range;

use super::band::{BLOCK, Band, LANES};
use super::bottoms::Bottoms;
use super::{SLAB, Task};
use crate::Error;
use crate::engines::{FewRows, few_rows};
use crate::kernel::{CacheLine, Cpu, only_lane};

/// So many positions are shown at a time.
const SHOWN_AT_A_TIME: usize = 4000;
/// The ones in each place of so many vectors can be counted in a byte.
const COUNTED_AT_A_TIME: usize = 255;

/// The P-positions that have to be shown. Some others may be too.
#[derive(Default)]
pub struct Watch {
    /// Those with at most so many different row lengths.
    most_steps: Option<usize>,
    /// And those of these lines, which are sorted.
    lines: Vec<Line>,
}

/// Where a line is solved. There can be tens of millions, and no row is longer than 16 bits allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    band: u16,
    block: u16,
    head: usize,
    /// See [`step_in_block`].
    step: u8,
    last_row: u16,
    lane: u8,
}

/// What tells a step from the others of its block.
#[inline(always)]
fn step_in_block(step: u32) -> u8 {
    (step % BLOCK) as u8
}

impl Watch {
    pub const ALL: Self = Self::few_steps(usize::MAX);

    pub const fn few_steps(most: usize) -> Self {
        Self { most_steps: Some(most), lines: Vec::new() }
    }

    pub fn and_few_steps(self, most: usize) -> Self {
        Self { most_steps: Some(most), ..self }
    }

    /// `each` visits the lines, as their rows from q on. Those outside the task are passed over.
    pub fn lines(task: &Task, each: impl FnOnce(&mut dyn FnMut(&[u32]))) -> Self {
        let bottoms = Bottoms::new(&task.limits[2..]);
        let mut lines = Vec::new();
        each(&mut |given| {
            let rows = &few_rows(given)[..task.limits.len()];
            if rows.iter().zip(&task.limits).all(|(length, limit)| length <= limit)
                && let [q, r, ref upper @ .., last_row] = *rows
            {
                let band = task.band(task.band_of(q));
                let lane = (q as i32 - band.first_q) as u32;
                lines.push(Line {
                    band: band.number as u16,
                    block: band.block_of(r + lane) as u16,
                    head: bottoms.head(upper, 0),
                    step: step_in_block(r + lane),
                    last_row: last_row as u16,
                    lane: lane as u8,
                });
            }
        });
        lines.sort_unstable();
        lines.dedup();
        Self { most_steps: None, lines }
    }
}

/// Gets some P-positions, each as p and then the rows of its line.
pub type Show<'a> = &'a (dyn Fn(&[FewRows]) -> Result<(), Error> + Sync);

pub struct Audience<'a> {
    pub watch: Watch,
    pub show: Show<'a>,
    /// Whether all P-positions are to be counted by p.
    pub counts: bool,
}

/// A stretch of a run, at one step.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub upper: &'a [u32],
    pub step: u32,
    /// The last row of its first line.
    pub first: usize,
}

/// One runner's link to the audience.
pub struct Lookout<'a> {
    audience: &'a Audience<'a>,
    band: Band,
    steps: Range<u32>,
    least_p: i32,
    /// The most different lengths in a line that is wanted in this slab.
    most_steps: Option<usize>,
    /// Whether this run may have such a line.
    has_few_steps: bool,
    /// The watched lines of this block, and of this run.
    in_block: &'a [Line],
    in_run: &'a [Line],
    found: Vec<FewRows>,
    /// Each has the P-positions of a run, in this slab.
    uncounted: Vec<CacheLine>,
    /// By p.
    pub counts: Vec<u64>,
}

/// The different lengths among rows that are not empty.
#[inline(always)]
fn steps_in(rows: &[u32]) -> usize {
    rows.windows(2).filter(|two| two[0] != two[1]).count() + usize::from(rows.last() > Some(&0))
}

impl<'a> Lookout<'a> {
    pub fn new(audience: &'a Audience<'a>, task: &Task) -> Self {
        Self {
            audience,
            band: task.band(0),
            steps: 0..0,
            least_p: 0,
            most_steps: None,
            has_few_steps: false,
            in_block: &[],
            in_run: &[],
            found: Vec::new(),
            uncounted: Vec::new(),
            counts: vec![0; if audience.counts { SLAB as usize * task.slabs() } else { 0 }],
        }
    }

    /// `has_q` tells whether p can be q in this slab.
    pub fn begin_slab(&mut self, band: Band, block: usize, least_p: i32, has_q: bool) {
        self.band = band;
        self.steps = band.steps_in(block);
        self.least_p = least_p;
        let Watch { most_steps, lines } = &self.audience.watch;
        self.most_steps = most_steps.map(|steps| steps.saturating_sub(usize::from(!has_q)));
        let own = (band.number as u16, block as u16);
        self.in_block = with_key(lines, own, |line| (line.band, line.block));
    }

    /// Returns whether any of its lines may be wanted.
    #[inline(always)]
    pub fn begin_run(&mut self, upper: &[u32], head: usize) -> bool {
        self.in_run = with_key(self.in_block, head, |line| line.head);
        // In most blocks, every lane has q above r, and r above the bottom.
        let is_q_above = self.steps.end as i32 <= self.band.first_q;
        let is_r_above = self.steps.start >= upper.first().unwrap_or(&0) + LANES;
        let fewest = steps_in(upper) + usize::from(is_q_above) + usize::from(is_r_above);
        self.has_few_steps = Some(fewest) <= self.most_steps;
        self.has_few_steps || !self.in_run.is_empty()
    }

    /// `found` has a vector for each line of the stretch.
    #[inline(always)]
    pub fn see<C: Cpu>(&mut self, cpu: C, place: Place, found: &mut [CacheLine]) {
        if self.most_steps >= Some(place.upper.len() + 3) {
            for (at, vector) in found.iter().enumerate() {
                let mut lanes = !cpu.equal_lanes(cpu.load(vector), cpu.zero());
                while lanes != 0 {
                    let lane = lanes.leading_zeros();
                    self.take(place, lane, at, vector.0[cpu.word_of(lane)]);
                    lanes ^= only_lane(lane);
                }
            }
        } else {
            self.see_some(cpu, place, found);
        }
    }

    fn see_some(&mut self, cpu: impl Cpu, place: Place, found: &mut [CacheLine]) {
        let last_rows = place.first as u32..(place.first + found.len()) as u32;
        // What is taken is cleared, so that it is shown once even if it is wanted twice.
        let mut take = |lookout: &mut Self, lane: u32, last_row: u32| {
            let at = (last_row as usize).wrapping_sub(place.first);
            let word = found.get_mut(at).map(|vector| &mut vector.0[cpu.word_of(lane)]);
            if let Some(p @ 1..) = word.map(std::mem::take) {
                lookout.take(place, lane, at, p);
            }
        };
        let place_of = |line: &Line| (line.step, u32::from(line.last_row));
        let step = step_in_block(place.step);
        let before = |last_row| self.in_run.partition_point(|x| place_of(x) < (step, last_row));
        for line in &self.in_run[before(last_rows.start)..before(last_rows.end)] {
            take(self, line.lane.into(), line.last_row.into());
        }
        let Some(most_steps) = self.most_steps.filter(|_| self.has_few_steps) else { return };
        for lane in 0..LANES.min(place.step + 1) {
            let rows = self.rows(place, lane);
            let above = &rows[1..place.upper.len() + 3];
            let longest = above[above.len() - 1];
            match most_steps.checked_sub(steps_in(above)) {
                None => {}
                // The last row has to be empty, or as long as the one above it.
                Some(0) if longest > 0 => {
                    [0, longest].into_iter().for_each(|row| take(self, lane, row))
                }
                Some(_) => last_rows.clone().for_each(|row| take(self, lane, row)),
            }
        }
    }

    /// With no p and no last row yet.
    #[inline(always)]
    fn rows(&self, place: Place, lane: u32) -> FewRows {
        std::array::from_fn(|row| match row {
            0 => 0,
            1 => (self.band.first_q + lane as i32) as u32,
            2 => place.step - lane,
            _ => place.upper.get(row - 3).copied().unwrap_or(0),
        })
    }

    #[inline(always)]
    fn take(&mut self, place: Place, lane: u32, at: usize, bit_of_p: u64) {
        let mut rows = self.rows(place, lane);
        rows[0] = (self.least_p + bit_of_p.trailing_zeros() as i32) as u32;
        rows[place.upper.len() + 3] = (place.first + at) as u32;
        self.found.push(rows);
    }

    /// At the end of a run, the shadow of the last row has each p that was found in it, and those that are
    /// `too_short`.
    #[inline(always)]
    pub fn count<C: Cpu>(&mut self, cpu: C, last_shadows: &[CacheLine], too_short: &CacheLine) {
        if !self.audience.counts {
            return;
        }
        if self.uncounted.len() + last_shadows.len() > COUNTED_AT_A_TIME {
            self.add_to_counts();
        }
        for shadow in last_shadows {
            self.uncounted.push(cpu.store(cpu.without(cpu.load(shadow), cpu.load(too_short))));
        }
    }

    #[inline(always)]
    fn add_to_counts(&mut self) {
        let in_each_byte = u64::MAX / 0xff;
        for bit in 0..8 {
            // Byte k of each word counts bit 8k + `bit`.
            let mut sums = [0; 8];
            for vector in &self.uncounted {
                sums.iter_mut()
                    .zip(vector.0)
                    .for_each(|(sum, word)| *sum += word >> bit & in_each_byte);
            }
            for byte in 0..8 {
                let count: u64 = sums.iter().map(|sum| sum >> (8 * byte) & 0xff).sum();
                if count > 0 {
                    self.counts[(self.least_p + 8 * byte + bit) as usize] += count;
                }
            }
        }
        self.uncounted.clear();
    }

    #[inline(always)]
    pub fn end_run(&mut self) -> Result<(), Error> {
        if self.found.len() < SHOWN_AT_A_TIME { Ok(()) } else { self.show() }
    }

    pub fn end_slab(&mut self) {
        if !self.uncounted.is_empty() {
            self.add_to_counts();
        }
    }

    pub fn show(&mut self) -> Result<(), Error> {
        let shown = (self.audience.show)(&self.found);
        self.found.clear();
        shown
    }
}

/// Those of the sorted `lines` whose `key` is this.
#[inline(always)]
fn with_key<K: Ord>(lines: &[Line], wanted: K, key: impl Fn(&Line) -> K) -> &[Line] {
    let from = &lines[lines.partition_point(|line| key(line) < wanted)..];
    &from[..from.partition_point(|line| key(line) == wanted)]
}
