//! Going on with one more row in the top.
//!
//! As the pivot grows there are fewer tops, and in the end too few to fill the batches. So from some length
//! on, the *base*, the pivot joins the top, and the next row becomes the pivot. The tops that have a row
//! as short as the base then rest on the *cellar*: the shadows that the split before has left.

use std::sync::{PoisonError, RwLock};

use rayon::prelude::*;

use super::batches::{Batch, LANES};
use super::floor::{Resting, Starts};
use super::pages::{Page, Pages};
use super::split::Split;
use super::strip::{STRIP, Strip};
use super::transpose::{self, Tile};
use crate::kernel::{CacheLine, Cpu};

pub struct Cellar<'a> {
    /// The split before, and its starts.
    split: &'a Split,
    starts: Starts,
    /// For each of its tops, by number: the line with its pivot's shadow.
    lines: Vec<u32>,
    /// For each of its strips: the pages of the floor, and then one for each batch.
    strips: Vec<RwLock<Vec<&'a mut Tile>>>,
}

impl<'a> Cellar<'a> {
    /// From the `floor` of each strip, and the pivot's shadow in each batch that has any left.
    pub fn new<C: Cpu>(
        cpu: C,
        split: &'a Split,
        starts: Starts,
        mut floor: Vec<Vec<&'a mut Tile>>,
        batches: Vec<(&Batch, Vec<Page<'a>>)>,
    ) -> Self {
        let rows = split.top.len();
        let floor_pages = floor[0].len();
        let mut lines = vec![0; split.tops(split.end) as usize];
        for (page, (batch, of_pivot)) in (floor_pages..).zip(batches) {
            for (lane, top) in
                batch.lengths.chunks_exact(rows).enumerate().skip(batch.first_lane(rows, split.end))
            {
                lines[split.number_of_start(top) as usize] = (page * LANES + lane) as u32;
            }
            floor
                .iter_mut()
                .zip(of_pivot)
                .for_each(|(pages, page)| pages.push(Pages::into_floor(page)));
        }
        floor.par_iter_mut().flat_map(|pages| &mut pages[floor_pages..]).for_each(|page| {
            transpose::far_back(cpu, page, |_| ());
            transpose::near(cpu, page, &(0..LANES), |_| ());
        });
        Self { split, starts, lines, strips: floor.into_iter().map(RwLock::new).collect() }
    }

    /// The line with the shadow of the row below these.
    #[inline]
    pub fn line(&self, start: &[u16]) -> usize {
        match start.len() == self.split.top.len() {
            true => self.lines[self.split.number_of_start(start) as usize] as usize,
            false => self.starts.number(self.split, start),
        }
    }

    /// The number that the split before gave to a pivot with an empty bottom, as one of its own bottoms.
    fn first_with(&self, pivot: u32) -> usize {
        self.split.ends(0, pivot) as usize
    }

    /// Puts in `slots` the shadows for a strip of the new split, and fetches the `next` ones.
    #[inline(always)]
    pub fn load<C: Cpu>(
        &self,
        cpu: C,
        strip: &Strip,
        resting: &[Resting],
        next: &[Resting],
        slots: &mut [CacheLine],
    ) {
        let first = self.first_with(strip.pivot) + strip.number * STRIP;
        let [low, high] = [first, first + strip.len - 1].map(|bottom| {
            self.strips[bottom / STRIP].read().unwrap_or_else(PoisonError::into_inner)
        });
        let in_high = cpu.load(&CacheLine::with_bits(0..first % STRIP));
        for &Resting { start, slot } in resting {
            let page = start / LANES;
            let lane = start % LANES;
            let both = cpu.select(in_high, cpu.load(&high[page][lane]), cpu.load(&low[page][lane]));
            slots[slot] = cpu.store(cpu.rotated(&cpu.store(both), (first % STRIP) as u32));
        }
        for &Resting { start, .. } in next {
            cpu.prefetch_far(&low[start / LANES][start % LANES]);
            cpu.prefetch_far(&high[start / LANES][start % LANES]);
        }
    }

    /// Gives back what only this strip and earlier ones need.
    pub fn release(&self, strip: &Strip, pages: &Pages<'a>) {
        let first = self.first_with(strip.pivot) + strip.number * STRIP;
        for own in &self.strips[first / STRIP..(first + strip.len) / STRIP] {
            pages.give_back_resident(own.write().unwrap_or_else(PoisonError::into_inner).drain(..));
        }
    }
}
