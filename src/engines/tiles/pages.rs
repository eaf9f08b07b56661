//! Room for shadows, in pages of one tile. A page that is given back is the next to be used, since the
//! first touch of memory is slow. What does not fit waits in a file.

use std::path::Path;
use std::slice::IterMut;
use std::sync::Mutex;

use positioned_io::ReadAt;

use super::batches::LANES;
use super::transpose::Tile;
use crate::Error;
use crate::runtime::disk::{self, SharedFile};
use crate::runtime::{Buffer, lock};

pub const PAGE_BYTES: usize = size_of::<Tile>();

/// Memory is mapped a block at a time, so that a sweep asks the system for little more than it uses. A block
/// has at least so many pages, and a sixteenth of all before it.
const LEAST_IN_BLOCK: usize = 512;
/// These reach past any address space.
const MOST_BLOCKS: usize = 512;

/// What keeps the memory of the pages.
pub struct Blocks([Option<Buffer>; MOST_BLOCKS]);

impl Default for Blocks {
    fn default() -> Self {
        Self([const { None }; _])
    }
}

/// A new page holds anything.
pub enum Page<'a> {
    InMemory(&'a mut Tile),
    /// With its offset.
    OnDisk(u64),
}

pub struct Pages<'a> {
    stock: Mutex<Stock<'a>>,
    file: Option<SharedFile>,
}

struct Stock<'a> {
    /// Those that have yet to be mapped, and the pages of all the others.
    blocks: IterMut<'a, Option<Buffer>>,
    mapped: usize,
    untouched: IterMut<'a, Tile>,
    in_memory: Vec<&'a mut Tile>,
    /// How many more of those in memory may go to the pivot's shadow.
    allowance: usize,
    on_disk: Vec<u64>,
    file_len: u64,
}

impl<'a> Stock<'a> {
    fn take_in_memory(&mut self) -> Result<&'a mut Tile, Error> {
        loop {
            if let Some(tile) = self.in_memory.pop().or_else(|| self.untouched.next()) {
                return Ok(tile);
            }
            let pages = (self.mapped / 16 + 1).next_multiple_of(LEAST_IN_BLOCK);
            let block = self.blocks.next().expect("no memory is so large");
            let block = block.insert(Buffer::new(pages * LANES)?);
            self.untouched = block.lines(pages * LANES).as_chunks_mut().0.iter_mut();
            self.mapped += pages;
        }
    }
}

impl<'a> Pages<'a> {
    /// With a `spill`, only so many pages of the pivot's shadow stay in memory, and the others go to that
    /// folder.
    pub fn new(blocks: &'a mut Blocks, spill: Option<(usize, &Path)>) -> Result<Self, Error> {
        let file = spill.map(|(_, folder)| tempfile::tempfile_in(folder).and_then(disk::share));
        let stock = Stock {
            blocks: blocks.0.iter_mut(),
            mapped: 0,
            untouched: IterMut::default(),
            in_memory: Vec::new(),
            allowance: spill.map_or(usize::MAX / 2, |(pages, _)| pages),
            on_disk: Vec::new(),
            file_len: 0,
        };
        Ok(Self { stock: Mutex::new(stock), file: file.transpose().map_err(failure)? })
    }

    /// Adds to `pages` until there are so many. They stay in memory, whatever the plan.
    pub fn add_resident(&self, pages: &mut Vec<&'a mut Tile>, count: usize) -> Result<(), Error> {
        while pages.len() < count {
            pages.push(lock(&self.stock).take_in_memory()?);
        }
        Ok(())
    }

    pub fn give_back_resident(&self, pages: impl Iterator<Item = &'a mut Tile>) {
        lock(&self.stock).in_memory.extend(pages);
    }

    pub fn take(&self) -> Result<Page<'a>, Error> {
        let stock = &mut *lock(&self.stock);
        if stock.allowance > 0 {
            stock.allowance -= 1;
            return stock.take_in_memory().map(Page::InMemory);
        }
        Ok(Page::OnDisk(stock.on_disk.pop().unwrap_or_else(|| {
            stock.file_len += PAGE_BYTES as u64;
            stock.file_len - PAGE_BYTES as u64
        })))
    }

    /// Makes a page of the pivot's shadow one of the floor's. Only for a plan that does not spill.
    pub fn into_floor(page: Page<'a>) -> &'a mut Tile {
        match page {
            Page::InMemory(tile) => tile,
            Page::OnDisk(_) => unreachable!("a plan that spills has one split"),
        }
    }

    pub fn give_back(&self, pages: Vec<Page<'a>>) {
        let stock = &mut *lock(&self.stock);
        for page in pages.into_iter().rev() {
            match page {
                Page::InMemory(tile) => {
                    stock.in_memory.push(tile);
                    stock.allowance += 1;
                }
                Page::OnDisk(offset) => stock.on_disk.push(offset),
            }
        }
    }

    /// A disk is far quicker if it is asked for many pages at once.
    pub fn will_read(&self, pages: &[Page]) {
        for page in pages {
            if let (Page::OnDisk(offset), Some(file)) = (page, &self.file) {
                disk::will_read(file, *offset, PAGE_BYTES);
            }
        }
    }

    /// Lets `change` work on a page, by way of `buffer` if it is on disk. If it `is_new`, what it holds
    /// does not matter.
    #[inline]
    pub fn change(
        &self,
        page: &mut Page,
        is_new: bool,
        buffer: &mut Tile,
        change: impl FnOnce(&mut Tile),
    ) -> Result<(), Error> {
        match (page, &self.file) {
            (Page::InMemory(tile), _) => change(tile),
            (Page::OnDisk(offset), file) => {
                let file = file.as_ref().expect("there is a file for pages on disk");
                if !is_new {
                    file.read_exact_at(*offset, bytemuck::cast_slice_mut(buffer))
                        .map_err(failure)?;
                }
                change(buffer);
                disk::write_at(file, *offset, bytemuck::cast_slice(buffer)).map_err(failure)?;
            }
        }
        Ok(())
    }
}

fn failure(error: std::io::Error) -> Error {
    Error::system(format!(
        "cannot keep the tiles' shadows on disk: {error}; name a scratch folder with room"
    ))
}
