//! Lists that wait on disk, for a run whose live lists exceed its memory.
//!
//! They go as they are into unnamed files, which the system removes when the last list in one is
//! dropped or the process ends. Decoding them from the store for each of their readers would take
//! several times as long as the sieve.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use positioned_io::ReadAt;

use super::list::List;
use crate::Error;
use crate::runtime::disk::{self, SharedFile};
use crate::runtime::lock;

/// Lists smaller than this are not worth a system call, and stay in memory.
const LEAST_BYTES: u64 = 256;

pub struct Spill {
    folder: PathBuf,
    /// The bytes that lists in memory may take.
    room: u64,
    taken: AtomicU64,
    /// The file being filled, its length, and the bytes written to all files.
    current: Mutex<(Option<Arc<SharedFile>>, u64, u64)>,
}

/// The bytes that a list takes in memory, until this is dropped.
pub struct Room<'a>(&'a Spill, u64);

impl Drop for Room<'_> {
    fn drop(&mut self) {
        self.0.taken.fetch_sub(self.1, Relaxed);
    }
}

/// A list whose codes are in a file.
pub struct SpilledList {
    places: Box<[u32]>,
    len: usize,
    file: Arc<SharedFile>,
    start: u64,
}

impl Spill {
    pub fn new(folder: &Path, room: u64) -> Self {
        Self { folder: folder.into(), room, taken: 0.into(), current: Mutex::default() }
    }

    pub fn room_for(&self, list: &List) -> Option<Room<'_>> {
        let bytes = list.bytes();
        let fits =
            |taken| (taken + bytes <= self.room || bytes < LEAST_BYTES).then_some(taken + bytes);
        self.taken.fetch_update(Relaxed, Relaxed, fits).ok().map(|_| Room(self, bytes))
    }

    pub fn write(&self, list: List) -> Result<SpilledList, Error> {
        let explain = |error: io::Error| {
            let folder = self.folder.display();
            Error::system(format!("cannot keep lists in {folder}: {error}"))
        };
        let (current, len, total) = &mut *lock(&self.current);
        // Files grow with the run, so that few are ever open.
        let file = match current.take().filter(|_| *len < (*total / 32).max(1 << 26)) {
            Some(file) => file,
            None => {
                *len = 0;
                Arc::new(
                    tempfile::tempfile_in(&self.folder).and_then(disk::share).map_err(explain)?,
                )
            }
        };
        let start = *len;
        let bytes = &*list.codes;
        disk::write_at(&file, start, bytes).map_err(explain)?;
        *current = Some(file.clone());
        *len = start + bytes.len() as u64;
        *total += bytes.len() as u64;
        Ok(SpilledList { len: bytes.len(), places: list.places, file, start })
    }
}

impl SpilledList {
    /// The part of the list that can hold some of `bits`.
    pub fn read(&self, bits: &Range<u32>) -> Result<List, Error> {
        let (places, wanted) = List::excerpt(&self.places, self.len, bits);
        let mut codes = vec![0; wanted.len()].into_boxed_slice();
        self.file.read_exact_at(self.start + wanted.start as u64, &mut codes)?;
        Ok(List { places: places.into(), codes })
    }
}
