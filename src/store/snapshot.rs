//! A stored board as its writer sees it, for other processes to read it by.
//!
//! They do not list its folders themselves: a shared file system can show each a different state.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use super::{Segment, StoredBoard};
use crate::Error;
use crate::game::{Board, Ranking};

/// Each segment's folder, its description, and which parts it has.
#[derive(Debug, Serialize, Deserialize)]
struct Snapshot(Vec<(OsString, Vec<u32>, Vec<bool>)>);

impl Snapshot {
    fn of(stored: &StoredBoard) -> Result<Self, Error> {
        let snapshot = |segment: &Segment| {
            let folder = std::path::absolute(&segment.folder)?;
            Ok((folder.into(), segment.description(0), segment.present.clone()))
        };
        stored.segments.iter().map(snapshot).collect::<Result<_, Error>>().map(Self)
    }

    fn open(&self) -> Option<StoredBoard> {
        let segment = |(folder, words, present): &(OsString, Vec<u32>, Vec<bool>)| {
            let board = Board::new(*words.get(1)?, *words.get(2)?).ok()?;
            let mut segment = Segment::described(folder.into(), board, words)?;
            segment.present.clone_from(present);
            Some(segment)
        };
        let segments: Vec<_> = self.0.iter().map(segment).collect::<Option<_>>()?;
        Some(StoredBoard { ranking: Ranking::new(segments.last()?.cut.board()), segments })
    }
}

impl StoredBoard {
    pub(super) fn to_snapshot(&self) -> Result<Vec<u8>, Error> {
        postcard::to_stdvec(&Snapshot::of(self)?).map_err(Error::system)
    }

    /// `None` unless these are the bytes of a snapshot. No file is read until a block is asked for.
    pub fn of_snapshot(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes::<Snapshot>(bytes).ok()?.open()
    }

    pub(super) fn see_folders(&self) -> Result<(), Error> {
        match self.segments.iter().find(|segment| !segment.folder.is_dir()) {
            Some(segment) => Err(Error::system(format!(
                "cannot see {}; a store needs a file system that all ranks share",
                segment.folder.display()
            ))),
            None => Ok(()),
        }
    }
}
