//! The work on one tile, from its shadows to its sinks.

use bytemuck::Zeroable;

use super::batches::LANES;
use super::floor::Resting;
use super::pages::{Page, Pages};
use super::show::{Presenter, Wanted};
use super::strip::{STRIP, Strip};
use super::tile::{self, Ahead, Tops, by_bottom};
use super::transpose::Tile;
use crate::Error;
use crate::kernel::{CacheLine, Cpu};

/// What one pass leaves to the next in a batch.
#[derive(Default)]
pub struct Shadows<'a> {
    /// By strip.
    pub of_pivot: Vec<Page<'a>>,
    /// Each page has as many places as a strip has bottoms.
    pub of_bottom: Vec<&'a mut Tile>,
}

/// A batch that a pass has come to.
pub struct Visit<'b, 'a> {
    pub tops: Tops<'b>,
    pub wanted: Vec<Wanted>,
    pub resting: Vec<Resting>,
    /// The same rows with their lines in the floor, if they rest on the cellar for the last time.
    pub for_floor: Option<Vec<Resting>>,
    pub shadows: &'b mut Shadows<'a>,
}

impl<'b> Visit<'b, '_> {
    pub fn ahead<'c>(
        &self,
        strip: &Strip,
        slots: &[CacheLine],
        far_rows: usize,
        of_bottom: &'c mut Vec<*const CacheLine>,
    ) -> Ahead<'c>
    where
        'b: 'c,
    {
        let of_pivot = match self.shadows.of_pivot.get(strip.number) {
            Some(Page::InMemory(tile)) => tile.as_ptr(),
            _ => slots.as_ptr(),
        };
        of_bottom.clear();
        let line = |&first: &u32| {
            let first = first as usize;
            std::ptr::from_ref(&self.shadows.of_bottom[first / LANES][first % LANES])
        };
        of_bottom.extend(strip.stretches.iter().map(line));
        Ahead { batch: self.tops.batch, slots: slots.as_ptr(), far_rows, of_pivot, of_bottom }
    }
}

pub struct Desk<'s, 'a> {
    pages: &'s Pages<'a>,
    bottom_rows: usize,
    tile: Box<Tile>,
    /// For a page on its way from and to the disk.
    buffer: Box<Tile>,
    /// A copy of a page that others are widened from.
    legacy: Box<Tile>,
}

impl<'s, 'a> Desk<'s, 'a> {
    pub fn new(pages: &'s Pages<'a>, bottom_rows: usize) -> Self {
        let [tile, buffer, legacy] = [(); _].map(|()| Box::new(Tile::zeroed()));
        Self { pages, bottom_rows, tile, buffer, legacy }
    }

    pub fn solve<C: Cpu>(
        &mut self,
        cpu: C,
        visit: &mut Visit<'_, 'a>,
        strip: &Strip,
        slots: &mut [CacheLine],
        presenter: &mut Presenter,
        ahead: Ahead,
    ) -> Result<(), Error> {
        let Visit { tops, wanted, shadows, .. } = visit;
        tile::gather(cpu, tops, slots, &mut self.tile);
        if strip.pivot == 0 && tops.batch.first_rows[0] == 0 {
            // The empty board is N, though no bite wins there.
            self.tile[0].0[0] = 1;
        }
        tile::to_bottoms(cpu, tops, &mut self.tile, ahead);
        self.solve_bottoms(cpu, strip, shadows, tops.batch.last_pivot() > strip.pivot)?;
        tile::to_tops(cpu, tops, &mut self.tile, ahead);
        let mut live = [0; LANES];
        let live = tile::scatter(cpu, tops, slots, &self.tile, &mut live);
        presenter.show(cpu, strip, tops.batch, wanted, live, &self.tile)
    }

    /// If the batch `goes_on` with the next pivot, the pivot's shadow is widened for that.
    fn solve_bottoms<C: Cpu>(
        &mut self,
        cpu: C,
        strip: &Strip,
        shadows: &mut Shadows<'a>,
        goes_on: bool,
    ) -> Result<(), Error> {
        let Shadows { of_pivot, of_bottom } = shadows;
        let is_first = strip.pivot == 0;
        if is_first {
            of_pivot.push(self.pages.take()?);
        }
        let bequeaths = goes_on && !strip.bequests.is_empty();
        self.pages.change(&mut of_pivot[strip.number], is_first, &mut self.buffer, |page| {
            if is_first {
                page[0] = CacheLine::default();
            }
            tile::solve_bottoms(cpu, self.bottom_rows, strip, &mut self.tile, page, of_bottom);
            if bequeaths {
                self.legacy.copy_from_slice(page);
            }
        })?;
        if bequeaths { self.widen_pivot(strip, of_pivot) } else { Ok(()) }
    }

    /// Copies from the strip's part of the pivot's shadow to the bottoms that the next pivot adds.
    fn widen_pivot(&mut self, strip: &Strip, pages: &mut Vec<Page<'a>>) -> Result<(), Error> {
        let own = by_bottom(&mut self.legacy[..]);
        for bequests in strip.bequests.chunk_by(|a, b| a.to / STRIP == b.to / STRIP) {
            let heir = bequests[0].to / STRIP;
            while pages.len() <= heir {
                let mut page = self.pages.take()?;
                self.pages.change(&mut page, true, &mut self.buffer, |_| ())?;
                pages.push(page);
            }
            self.pages.change(&mut pages[heir], false, &mut self.buffer, |page| {
                for bequest in bequests {
                    by_bottom(page)[bequest.to % STRIP..][..bequest.count]
                        .copy_from_slice(&own[bequest.from..][..bequest.count]);
                }
            })?;
        }
        Ok(())
    }
}
