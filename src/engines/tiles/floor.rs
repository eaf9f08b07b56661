//! The *floor*: the shadows of those rows of a top that are no longer than the pivot.
//!
//! A bite there cuts the pivot too, so its shadow comes from the pivot before. The floor has a line for
//! each strip and each *start*, which is the rows above the bitten one.

use std::ops::Range;
use std::sync::Mutex;

use super::batches::LANES;
use super::pages::Pages;
use super::split::{Split, Transfer};
use super::strip::{STRIP, Strip};
use super::tile::Tops;
use super::transpose::Tile;
use crate::Error;
use crate::kernel::{CacheLine, Cpu};
use crate::runtime::lock;

/// A row that rests on the floor.
pub struct Resting {
    pub start: usize,
    pub slot: usize,
}

/// Numbers the starts. Those that drop out first, as the pivot grows, come last.
pub struct Starts {
    /// `[length][rows]`: the number of the first start with so many rows, of which the last is so long.
    first: Vec<Vec<usize>>,
    /// By pivot: how many go with it.
    pub counts: Vec<usize>,
}

impl Starts {
    pub fn new(split: &Split) -> Self {
        // The start with no row has the number 0.
        let mut first = Vec::new();
        let mut counts = Vec::new();
        let mut count = 1usize;
        for length in (0..=split.top[0]).rev() {
            let mut by_rows = vec![0];
            for rows in 1..split.top.len() {
                by_rows.push(count);
                let with_length = split.starts(rows, length) - split.starts(rows, length + 1);
                count = count.saturating_add(with_length as usize);
            }
            first.push(by_rows);
            counts.push(count);
        }
        first.reverse();
        counts.reverse();
        Self { first, counts }
    }

    /// The number of the start that these rows are.
    #[inline]
    pub fn number(&self, split: &Split, rows: &[u16]) -> usize {
        let Some((&last, above)) = rows.split_last() else { return 0 };
        self.first[usize::from(last)][rows.len()] + split.number_of_start(above) as usize
    }
}

/// The rows that are as short as the last, in some lanes. `line` tells where the shadow below a start is.
pub fn resting(tops: &Tops, lanes: Range<usize>, line: impl Fn(&[u16]) -> usize) -> Vec<Resting> {
    let Tops { batch, rows, .. } = tops;
    let mut resting = Vec::with_capacity(2 * lanes.len());
    for lane in lanes {
        let top = &batch.lengths[lane * rows..][..*rows];
        let slots = &batch.slots[lane * rows..][..*rows];
        for row in (0..*rows).rev().take_while(|&row| top[row] == top[rows - 1]) {
            resting.push(Resting { start: line(&top[..row]), slot: slots[row] as usize });
        }
    }
    resting
}

/// For each strip, the pages with its lines.
pub struct Floor<'a>(Vec<Mutex<Vec<&'a mut Tile>>>);

impl<'a> Floor<'a> {
    pub fn new(strips: usize) -> Self {
        Self((0..strips).map(|_| Mutex::default()).collect())
    }

    /// Gives room for so many starts to a strip and to those that it widens into, if they have none yet.
    pub fn open(&self, strip: &Strip, starts: usize, pages: &Pages<'a>) -> Result<(), Error> {
        for number in strip.bequests.iter().map(|bequest| bequest.to / STRIP).chain([strip.number])
        {
            let own = &mut *lock(&self.0[number]);
            if own.is_empty() {
                pages.add_resident(own, starts.div_ceil(LANES))?;
            }
        }
        Ok(())
    }

    /// Keeps only so many of a strip's starts.
    pub fn trim(&self, strip: &Strip, starts: usize, pages: &Pages<'a>) {
        let own = &mut *lock(&self.0[strip.number]);
        pages.give_back_resident(own.drain(starts.div_ceil(LANES).min(own.len())..));
    }

    /// Each strip's pages, with only so many starts.
    pub fn into_pages(self, starts: usize, pages: &Pages<'a>) -> Vec<Vec<&'a mut Tile>> {
        let trimmed = |own: Mutex<Vec<_>>| {
            let mut own = std::mem::take(&mut *lock(&own));
            pages.give_back_resident(own.drain(starts.div_ceil(LANES)..));
            own
        };
        self.0.into_iter().map(trimmed).collect()
    }

    /// Puts in `slots` the shadows that the pivot before has left, and fetches the `next` ones.
    #[inline(always)]
    pub fn load<C: Cpu>(
        &self,
        cpu: C,
        strip: &Strip,
        resting: &[Resting],
        next: &[Resting],
        slots: &mut [CacheLine],
    ) {
        let own = lock(&self.0[strip.number]);
        for &Resting { start, slot } in resting {
            slots[slot] = if strip.pivot == 0 {
                CacheLine::default()
            } else {
                own[start / LANES][start % LANES]
            };
        }
        for &Resting { start, .. } in next {
            cpu.prefetch_far(&own[start / LANES][start % LANES]);
        }
    }

    /// Leaves the shadows in `slots` to the next pivot, and widens them for it.
    #[inline(always)]
    pub fn save<C: Cpu>(&self, cpu: C, strip: &Strip, resting: &[Resting], slots: &[CacheLine]) {
        // The rest of a strip that is not full is widened into, by it and by earlier ones.
        let own = Transfer { from: 0, to: strip.number * STRIP, count: strip.len };
        for &Transfer { from, to, count } in itertools::chain([&own], &strip.bequests) {
            let mask = cpu.load(&CacheLine::with_bits(to % STRIP..to % STRIP + count));
            let offset = ((STRIP + from - to % STRIP) % STRIP) as u32;
            let mut heir = lock(&self.0[to / STRIP]);
            for &Resting { start, slot } in resting {
                let moved = cpu.rotated(&slots[slot], offset);
                let line = &mut heir[start / LANES][start % LANES];
                *line = cpu.store(cpu.select(mask, moved, cpu.load(line)));
            }
        }
    }
}
