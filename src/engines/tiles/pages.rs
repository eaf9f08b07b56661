//! Room for shadows, in pages of one tile. A page that is given back is the next to be used, since the
//! first touch of memory is slow. What does not fit waits in a file.

use std::path::Path;
use std::sync::Mutex;

use positioned_io::ReadAt;

use super::transpose::Tile;
use crate::Error;
use crate::runtime::disk::{self, SharedFile};
use crate::runtime::lock;

pub const PAGE_BYTES: usize = size_of::<Tile>();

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
    untouched: std::slice::IterMut<'a, Tile>,
    in_memory: Vec<&'a mut Tile>,
    /// How many more of those in memory may go to the pivot's shadow.
    allowance: usize,
    on_disk: Vec<u64>,
    file_len: u64,
}

impl<'a> Stock<'a> {
    fn take_in_memory(&mut self) -> &'a mut Tile {
        self.in_memory
            .pop()
            .or_else(|| self.untouched.next())
            .expect("the plan has counted the pages")
    }
}

impl<'a> Pages<'a> {
    /// With a `spill`, only so many pages of the pivot's shadow stay in memory, and the others go to that
    /// folder.
    pub fn new(memory: &'a mut [Tile], spill: Option<(usize, &Path)>) -> Result<Self, Error> {
        let file = spill.map(|(_, folder)| tempfile::tempfile_in(folder).and_then(disk::share));
        let stock = Stock {
            untouched: memory.iter_mut(),
            in_memory: Vec::new(),
            allowance: spill.map_or(usize::MAX / 2, |(pages, _)| pages),
            on_disk: Vec::new(),
            file_len: 0,
        };
        Ok(Self { stock: Mutex::new(stock), file: file.transpose().map_err(failure)? })
    }

    /// A page that stays in memory, whatever the plan.
    pub fn take_resident(&self) -> &'a mut Tile {
        lock(&self.stock).take_in_memory()
    }

    pub fn give_back_resident(&self, pages: impl Iterator<Item = &'a mut Tile>) {
        lock(&self.stock).in_memory.extend(pages);
    }

    pub fn take(&self) -> Page<'a> {
        let stock = &mut *lock(&self.stock);
        if stock.allowance > 0 {
            stock.allowance -= 1;
            return Page::InMemory(stock.take_in_memory());
        }
        Page::OnDisk(stock.on_disk.pop().unwrap_or_else(|| {
            stock.file_len += PAGE_BYTES as u64;
            stock.file_len - PAGE_BYTES as u64
        }))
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
