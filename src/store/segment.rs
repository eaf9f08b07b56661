//! One board's folder: the positions whose first row is longer than those of a narrower board.
//!
//! Every part's header describes the whole segment, so any one good part tells what the others
//! must hold: format, rows, columns, the narrower board's columns, the part's number, from format 2
//! on the columns in a head, each row's least length in a head, and the level after each part's last.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::folder::names_in;
use super::part::{Pages, Part, Seal};
use super::{FORMAT, Store, StoreError};
use crate::engines::{Cut, Head, Heads, SweepRanking};
use crate::game::{Board, Ranking};

const FINISHED: &str = "finished";
/// A part ends with the first level that brings it to this many positions, about a second's work.
const PART_POSITIONS: u64 = 1 << 32;
const LEAST_PARTS: u64 = 8;

#[derive(Debug)]
pub(crate) struct Segment {
    pub(super) folder: PathBuf,
    /// A board that was begun in an older format is finished in it.
    format: u32,
    pub cut: Cut,
    pub(super) ranking: SweepRanking,
    /// The columns of the board that this one widens, or 0.
    pub narrower_cols: u32,
    level_ends: Vec<u32>,
    /// Which parts are on disk and not known to be damaged.
    pub(super) present: Vec<bool>,
    pages: Vec<OnceLock<Pages>>,
    seals: Vec<OnceLock<Seal>>,
}

impl Segment {
    /// The segment of `board`, or `None` if none of it has been solved. With `repair`, damaged and
    /// lost parts count as unsolved.
    pub fn load(store: &Store, board: Board, repair: bool) -> Result<Option<Self>, StoreError> {
        let folder = store.folder.join(board.to_string());
        let names = names_in(&folder)?;
        let finished = names.iter().any(|name| name == FINISHED);
        let mut fault = finished.then(|| StoreError::Damaged {
            path: folder.join(part_name(0)),
            fault: "is missing",
            board: Some(board),
        });
        for name in names.iter().filter(|name| name.starts_with("part-") && !name.contains('.')) {
            let read = Part::open(&folder.join(name), board).and_then(|part| {
                let segment = Self::described(folder.clone(), board, &part.description()?);
                segment.ok_or_else(|| part.damaged("belongs to another board or format"))
            });
            match read {
                Ok(mut segment) => {
                    for (part, present) in segment.present.iter_mut().enumerate() {
                        *present = names.binary_search(&part_name(part)).is_ok();
                    }
                    if let Some(lost) = segment.missing().next().filter(|_| finished && !repair) {
                        segment.open(lost)?;
                    }
                    return Ok(Some(segment));
                }
                Err(error @ StoreError::Damaged { .. }) => fault = Some(error),
                Err(error) => return Err(error),
            }
        }
        fault.filter(|_| !repair).map_or(Ok(None), Err)
    }

    /// A segment with nothing solved yet. No block of `cut` may straddle `narrower_cols`.
    pub fn new(store: &Store, cut: Cut, narrower_cols: u32) -> Result<Self, StoreError> {
        store.mark_as_current()?;
        let folder = store.folder.join(cut.board().to_string());
        let mut segment = Self::with_levels(folder, FORMAT, cut, narrower_cols, Vec::new());
        let levels = segment.positions_by(|head| segment.cut.level(head) as usize);
        let enough = (levels.iter().sum::<u64>() / LEAST_PARTS).clamp(1, PART_POSITIONS);
        let mut gathered = 0;
        for (end, positions) in (1..).zip(&levels) {
            gathered += positions;
            if gathered >= enough || end as usize == levels.len() {
                segment.level_ends.push(end);
                gathered = 0;
            }
        }
        Ok(Self::with_levels(
            segment.folder,
            FORMAT,
            segment.cut,
            narrower_cols,
            segment.level_ends,
        ))
    }

    fn with_levels(
        folder: PathBuf,
        format: u32,
        cut: Cut,
        narrower_cols: u32,
        level_ends: Vec<u32>,
    ) -> Self {
        let ranking = SweepRanking::new(cut.board(), cut.columns());
        let present = vec![false; level_ends.len()];
        let (pages, seals) = level_ends.iter().map(|_| (OnceLock::new(), OnceLock::new())).unzip();
        Self { folder, format, cut, ranking, narrower_cols, level_ends, present, pages, seals }
    }

    pub(super) fn described(folder: PathBuf, board: Board, words: &[u32]) -> Option<Self> {
        let (&[format, rows, cols, narrower_cols, _], rest) = words.split_first_chunk()?;
        let (&columns, rest) = if format == 1 { (&0, rest) } else { rest.split_first()? };
        let (least, level_ends) = rest.split_at_checked(rows as usize)?;
        let mut cut = Cut::from_least(board, columns, least.to_vec())?;
        if narrower_cols > 0 {
            cut = (columns < narrower_cols && narrower_cols < cols)
                .then(|| cut.split_after(narrower_cols))?;
        }
        let valid = (1..=FORMAT).contains(&format)
            && [rows, cols] == [board.rows(), board.cols()]
            && cut.least() == least
            && level_ends.is_sorted()
            && level_ends.last().map(|&end| u64::from(end)) == Some(cut.levels());
        valid.then(|| Self::with_levels(folder, format, cut, narrower_cols, level_ends.to_vec()))
    }

    pub(super) fn description(&self, part: usize) -> Vec<u32> {
        let board = self.cut.board();
        let columns = self.cut.columns() as u32;
        let start =
            [self.format, board.rows(), board.cols(), self.narrower_cols, part as u32, columns];
        [&start[..if self.format == 1 { 5 } else { 6 }], self.cut.least(), &self.level_ends]
            .concat()
    }

    pub(super) fn seal(&self, part: usize) -> Seal {
        *self.seals[part].get_or_init(|| Seal::of(&self.description(part)))
    }

    /// The board that this one widens.
    pub fn narrower(&self) -> Option<Board> {
        Board::new(self.cut.board().rows(), self.narrower_cols).ok()
    }

    pub(super) fn owns(&self, head: Head) -> bool {
        let is_longer = |first: &u32| head.columns.len() as u32 + first > self.narrower_cols;
        self.narrower_cols == 0 || head.rows.first().is_some_and(is_longer)
    }

    pub(super) fn part_of(&self, head: Head) -> usize {
        let level = self.cut.level(head);
        self.level_ends.partition_point(|&end| u64::from(end) <= level)
    }

    /// The positions of the segment, summed by what `group` gives for their heads.
    pub(super) fn positions_by(&self, group: impl Fn(Head) -> usize) -> Vec<u64> {
        let ranking = Ranking::new(self.cut.board());
        let mut sums = Vec::new();
        Heads::new(self.cut.clone()).for_each(|head| {
            if self.owns(head) {
                let group = group(head);
                let (rows, width) = self.cut.block(head);
                sums.resize(sums.len().max(group + 1), 0);
                sums[group] += ranking.count(rows, width);
            }
        });
        sums
    }

    /// The positions in the missing parts.
    pub fn lacking(&self) -> u64 {
        let positions = self.positions_by(|head| self.part_of(head));
        self.missing().map(|part| positions[part]).sum()
    }

    pub fn parts(&self) -> usize {
        self.present.len()
    }

    pub fn missing(&self) -> impl Iterator<Item = usize> {
        (0..self.parts()).filter(|&part| !self.present[part])
    }

    pub fn is_complete(&self) -> bool {
        self.missing().next().is_none()
    }

    pub(super) fn path(&self, part: usize) -> PathBuf {
        self.folder.join(part_name(part))
    }

    /// The size of a part, as a measure of the work in it; 0 if it is not there.
    pub(super) fn bytes(&self, part: usize) -> u64 {
        fs::metadata(self.path(part)).map_or(0, |file| file.len())
    }

    pub(super) fn open(&self, number: usize) -> Result<(Part, &Pages), StoreError> {
        let part = Part::open(&self.path(number), self.cut.board())?;
        if let Some(pages) = self.pages[number].get() {
            return Ok((part.with_seal(self.seal(number)), pages));
        }
        if part.description()? != self.description(number) {
            return Err(part.damaged("belongs elsewhere"));
        }
        let part = part.with_seal(self.seal(number));
        let pages = part.pages()?;
        Ok((part, self.pages[number].get_or_init(|| pages)))
    }

    /// Counts a part as unsolved.
    pub(super) fn forget(&mut self, part: usize) {
        self.present[part] = false;
        self.pages[part] = OnceLock::new();
    }

    /// Makes the folder, and clears it of what is about to be solved again, so that an interrupted
    /// repair resumes like any other run.
    pub(super) fn begin(&self) -> Result<(), StoreError> {
        fs::create_dir_all(&self.folder).map_err(StoreError::at(&self.folder))?;
        let good: Vec<_> = (0..self.parts()).filter(|&x| self.present[x]).map(part_name).collect();
        for name in names_in(&self.folder)? {
            if name == FINISHED || name.starts_with("part-") && !good.contains(&name) {
                fs::remove_file(self.folder.join(name)).map_err(StoreError::at(&self.folder))?;
            }
        }
        Ok(())
    }

    pub fn mark_finished(&self) -> Result<(), StoreError> {
        let mark = || -> io::Result<_> {
            // The parts' names must reach the disk first. Only Unix can open a folder for that.
            #[cfg(unix)]
            crate::runtime::disk::sync(&File::open(&self.folder)?)?;
            File::create(self.folder.join(FINISHED))
        };
        mark().map(drop).map_err(StoreError::at(&self.folder))
    }
}

fn part_name(part: usize) -> String {
    format!("part-{part:04}")
}
