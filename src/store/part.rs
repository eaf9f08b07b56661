//! One part file: the P-positions of some levels, checksummed in pieces.
//!
//! ```text
//!     header    "CHOMPPOS", length u32, that many u32 that describe the board, CRC
//!     chunks    in any order, each within one head's block
//!     index     per chunk, by rank: first rank u64, offset u64, length u32, CRC of the chunk
//!     pages     per 64 index entries: first rank u64, CRC of those entries
//!     trailer   offset of the index u64, entries u64, CRC of the pages, CRC of the trailer
//! ```
//!
//! Numbers are little-endian and each CRC is a CRC-32 in a u32. From format 2 on, every later CRC
//! continues that of the header, so a piece of another part fails its check.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use positioned_io::ReadAt;

use super::{StoreError, chunk};
use crate::game::Board;
use crate::runtime::disk;

const MAGIC: &[u8; 8] = b"CHOMPPOS";
const ENTRY_BYTES: usize = 24;
const PAGE_ENTRIES: usize = 64;
const TRAILER_BYTES: u64 = 24;

/// What the checksums of one part start from.
#[derive(Clone, Copy, Debug)]
pub struct Seal(u32);

impl Seal {
    const NONE: Self = Self(0);

    pub fn of(description: &[u32]) -> Self {
        let is_format_one = description.first() == Some(&1);
        if is_format_one { Self::NONE } else { Self(Self::NONE.crc(&header(description))) }
    }

    fn crc(self, bytes: &[u8]) -> u32 {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(bytes);
        hasher.finalize()
    }
}

/// Without its CRC.
fn header(description: &[u32]) -> Vec<u8> {
    let words = std::iter::once(description.len() as u32).chain(description.iter().copied());
    MAGIC.iter().copied().chain(words.flat_map(u32::to_le_bytes)).collect()
}

/// Where a chunk is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub first_rank: u64,
    offset: u64,
    length: u32,
    crc: u32,
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// The chunks of one block, encoded before the part's lock is taken.
pub struct EncodedBlock {
    bytes: Vec<u8>,
    entries: Vec<Entry>,
}

impl EncodedBlock {
    pub fn new(seal: Seal, first_rank: u64, ranks: &[u32]) -> Self {
        let mut bytes = Vec::with_capacity(2 * ranks.len());
        let entries = ranks.chunks(chunk::MOST).map(|ranks| {
            let offset = bytes.len();
            chunk::encode(ranks, &mut bytes);
            Entry {
                first_rank: first_rank + u64::from(ranks[0]),
                offset: offset as u64,
                length: (bytes.len() - offset) as u32,
                crc: seal.crc(&bytes[offset..]),
            }
        });
        Self { entries: entries.collect(), bytes }
    }
}

/// A part being written, under another name until it is whole.
pub struct PartWriter {
    path: PathBuf,
    seal: Seal,
    file: BufWriter<File>,
    length: u64,
    index: Vec<Entry>,
}

impl PartWriter {
    pub fn create(path: PathBuf, description: &[u32]) -> Result<Self, StoreError> {
        let file = File::create(path.with_extension("partial")).map_err(StoreError::at(&path))?;
        let file = BufWriter::with_capacity(1 << 16, file);
        let mut header = header(description);
        header.extend(Seal::NONE.crc(&header).to_le_bytes());
        let mut writer =
            Self { path, seal: Seal::of(description), file, length: 0, index: Vec::new() };
        writer.write(&header).map(|()| writer)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), StoreError> {
        self.length += bytes.len() as u64;
        self.file.write_all(bytes).map_err(StoreError::at(&self.path))
    }

    pub fn append(&mut self, block: EncodedBlock) -> Result<(), StoreError> {
        let placed = |entry: Entry| Entry { offset: self.length + entry.offset, ..entry };
        self.index.extend(block.entries.into_iter().map(placed));
        self.write(&block.bytes)
    }

    /// Writes the index, waits for the disk, and gives the file its name.
    pub fn finish(mut self) -> Result<(), StoreError> {
        let mut index = std::mem::take(&mut self.index);
        let mut pages = Vec::new();
        let mut trailer = [self.length, index.len() as u64].map(u64::to_le_bytes).concat();
        index.sort_unstable();
        for entries in index.chunks(PAGE_ENTRIES) {
            let mut page = Vec::new();
            for entry in entries {
                page.extend([entry.first_rank, entry.offset].map(u64::to_le_bytes).as_flattened());
                page.extend([entry.length, entry.crc].map(u32::to_le_bytes).as_flattened());
            }
            pages.extend(entries[0].first_rank.to_le_bytes());
            pages.extend(self.seal.crc(&page).to_le_bytes());
            self.write(&page)?;
        }
        trailer.extend(self.seal.crc(&pages).to_le_bytes());
        trailer.extend(self.seal.crc(&trailer).to_le_bytes());
        self.write(&[pages, trailer].concat())?;
        let synced = self.file.flush().and_then(|()| disk::sync(self.file.get_ref()));
        synced
            .and_then(|_| fs::rename(self.path.with_extension("partial"), &self.path))
            .map_err(StoreError::at(&self.path))
    }
}

impl Drop for PartWriter {
    /// An unfinished part is of no use to the next run, and may be what filled the disk.
    fn drop(&mut self) {
        fs::remove_file(self.path.with_extension("partial")).ok();
    }
}

/// What leads to the pages of a part's index.
#[derive(Debug)]
pub struct Pages {
    index_offset: u64,
    entries: u64,
    /// The first rank and the CRC of each page.
    pages: Vec<(u64, u32)>,
}

impl Pages {
    pub fn count(&self) -> usize {
        self.pages.len()
    }

    /// The last page that starts at or before `rank`, or else the first.
    pub fn find(&self, rank: u64) -> usize {
        self.pages.partition_point(|page| page.0 <= rank).saturating_sub(1)
    }
}

/// An open part. Nothing is returned from it that has not passed a checksum.
#[derive(Debug)]
pub struct Part {
    path: PathBuf,
    board: Board,
    seal: Seal,
    file: disk::SharedFile,
    length: u64,
}

impl Part {
    /// For reading its description alone.
    pub fn open(path: &Path, board: Board) -> Result<Self, StoreError> {
        let file = File::open(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                StoreError::Damaged { path: path.into(), fault: "is missing", board: Some(board) }
            }
            _ => StoreError::at(path)(error),
        })?;
        let length = file.metadata().map_err(StoreError::at(path))?.len();
        let file = disk::share(file).map_err(StoreError::at(path))?;
        Ok(Self { path: path.into(), board, seal: Seal::NONE, file, length })
    }

    /// For reading the rest.
    pub fn with_seal(self, seal: Seal) -> Self {
        Self { seal, ..self }
    }

    pub fn has_magic(path: &Path) -> bool {
        let mut start = [0; MAGIC.len()];
        File::open(path).and_then(|file| disk::share(file)?.read_exact_at(0, &mut start)).is_ok()
            && start == *MAGIC
    }

    pub fn damaged(&self, fault: &'static str) -> StoreError {
        StoreError::Damaged { path: self.path.clone(), fault, board: Some(self.board) }
    }

    fn read(&self, offset: u64, length: u64) -> Result<Vec<u8>, StoreError> {
        if offset.checked_add(length).is_none_or(|end| end > self.length) {
            return Err(self.damaged("is truncated or altered"));
        }
        let mut bytes = vec![0; length as usize];
        self.file.read_exact_at(offset, &mut bytes).map_err(StoreError::at(&self.path))?;
        Ok(bytes)
    }

    fn checked(&self, offset: u64, length: u64, expected: u32) -> Result<Vec<u8>, StoreError> {
        let bytes = self.read(offset, length)?;
        if self.seal.crc(&bytes) == expected {
            Ok(bytes)
        } else {
            Err(self.damaged("fails a checksum"))
        }
    }

    /// Bytes that their CRC follows.
    fn sealed(&self, offset: u64, length: u64) -> Result<Vec<u8>, StoreError> {
        self.checked(offset, length, number(&self.read(offset + length, 4)?) as u32)
    }

    pub fn description(&self) -> Result<Vec<u32>, StoreError> {
        let words = number(&self.read(8, 4)?).min(1 << 22);
        let header = self.sealed(0, 12 + 4 * words)?;
        let words = header[12..].chunks(4).map(|word| number(word) as u32).collect();
        header.starts_with(MAGIC).then_some(words).ok_or_else(|| self.damaged("is not a part"))
    }

    pub fn pages(&self) -> Result<Pages, StoreError> {
        let end = self.length.saturating_sub(TRAILER_BYTES);
        let trailer = self.sealed(end, TRAILER_BYTES - 4).map_err(|error| match error {
            StoreError::Damaged { .. } => self.damaged("is truncated or altered"),
            other => other,
        })?;
        let index_offset = number(&trailer[..8]);
        let entries = number(&trailer[8..16]);
        let start = index_offset.saturating_add(entries.saturating_mul(ENTRY_BYTES as u64));
        let length = 12 * entries.div_ceil(PAGE_ENTRIES as u64);
        // A part that was copied onto its own end has a good trailer too.
        if start.checked_add(length) != Some(end) {
            return Err(self.damaged("is truncated or altered"));
        }
        let pages = self.checked(start, length, number(&trailer[16..]) as u32)?;
        let pages = pages.chunks(12).map(|page| (number(&page[..8]), number(&page[8..]) as u32));
        Ok(Pages { index_offset, entries, pages: pages.collect() })
    }

    pub fn page(&self, pages: &Pages, page: usize) -> Result<Vec<Entry>, StoreError> {
        let before = (page * PAGE_ENTRIES) as u64;
        let entries = (pages.entries - before).min(PAGE_ENTRIES as u64);
        let offset = pages.index_offset + before * ENTRY_BYTES as u64;
        let bytes = self.checked(offset, entries * ENTRY_BYTES as u64, pages.pages[page].1)?;
        let entry = |bytes: &[u8]| Entry {
            first_rank: number(&bytes[..8]),
            offset: number(&bytes[8..16]),
            length: number(&bytes[16..20]) as u32,
            crc: number(&bytes[20..]) as u32,
        };
        Ok(bytes.chunks(ENTRY_BYTES).map(entry).collect())
    }

    /// Appends the chunk's ranks, counted from `origin`.
    pub fn chunk(&self, entry: Entry, origin: u64, ranks: &mut Vec<u32>) -> Result<(), StoreError> {
        let bytes = self.checked(entry.offset, entry.length.into(), entry.crc)?;
        let first = entry.first_rank.checked_sub(origin).and_then(|x| u32::try_from(x).ok());
        let decoded = first.and_then(|first| chunk::decode(&bytes, first, ranks));
        decoded.ok_or_else(|| self.damaged("holds a malformed chunk"))
    }
}
