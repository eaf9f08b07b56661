//! Sorting more ranks than memory holds, in runs on an unnamed temporary file.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;

use positioned_io::ReadAt;

use crate::Error;
use crate::engines::{EachBatch, Frame, Job, Settings, Sink};
use crate::game::Batch;
use crate::runtime::disk::{self, SharedFile};
use crate::runtime::lock;

/// The ranks that are sorted in memory at a time.
const RUN_LEN: usize = 1 << 21;
/// So many of each run are read at a time.
const READ_LEN: usize = 1 << 10;

pub(super) struct Sorter {
    folder: PathBuf,
    run_len: usize,
    pending: Mutex<Vec<u64>>,
    /// The file, once there is one, and which of its numbers each run has.
    runs: Mutex<(Option<SharedFile>, Vec<Range<u64>>)>,
}

impl Sorter {
    /// What sorting so many ranks holds.
    pub fn bytes(ranks: f64, settings: &Settings) -> f64 {
        let runs = (8 * RUN_LEN * (settings.threads.get() + 2)) as f64;
        let file = if disk::is_in_memory(&Self::folder(settings)) { 8.0 * ranks } else { 0.0 };
        (24.0 * ranks).min(runs + file)
    }

    fn folder(settings: &Settings) -> PathBuf {
        settings.scratch_path().map_or_else(std::env::temp_dir, Into::into)
    }

    pub fn of(job: &Job) -> Result<Self, Error> {
        job.scratch_folder()?;
        Ok(Self::new(Self::folder(job.settings), RUN_LEN))
    }

    fn new(folder: PathBuf, run_len: usize) -> Self {
        Self { folder, run_len, pending: Mutex::default(), runs: Mutex::default() }
    }

    /// A sink that adds the `ranks` of each batch.
    pub fn sink<F>(&self, frame: &Frame, ranks: F) -> impl Sink + use<'_, F>
    where
        F: Fn(&Batch) -> Vec<u64> + Sync,
    {
        EachBatch::new(frame, move |batch: &Batch| Ok(self.add(&ranks(batch))?))
    }

    pub fn add(&self, ranks: &[u64]) -> io::Result<()> {
        let mut run = {
            let mut pending = lock(&self.pending);
            pending.extend_from_slice(ranks);
            if pending.len() < self.run_len {
                return Ok(());
            }
            std::mem::take(&mut *pending)
        };
        run.sort_unstable();
        let (file, runs) = &mut *lock(&self.runs);
        let start = runs.last().map_or(0, |run| run.end);
        runs.push(start..start + run.len() as u64);
        let opened = file
            .take()
            .map_or_else(|| tempfile::tempfile_in(&self.folder).and_then(disk::share), Ok);
        opened
            .and_then(|opened| {
                disk::write_at(file.insert(opened), 8 * start, bytemuck::cast_slice(&run))
            })
            .map_err(|error| {
                let folder = self.folder.display();
                io::Error::other(format!(
                    "cannot sort in {folder}: {error}; name a scratch folder with room"
                ))
            })
    }

    pub fn finish(&self) -> Sorted {
        let mut last = std::mem::take(&mut *lock(&self.pending));
        last.sort_unstable();
        let (file, runs) = std::mem::take(&mut *lock(&self.runs));
        Sorted { file, runs, last }
    }
}

pub(super) struct Sorted {
    file: Option<SharedFile>,
    runs: Vec<Range<u64>>,
    /// The run that stayed in memory.
    last: Vec<u64>,
}

impl Sorted {
    pub fn count(&self) -> u64 {
        self.runs.last().map_or(0, |run| run.end) + self.last.len() as u64
    }

    pub fn ranks(&self) -> Rising<'_> {
        let cursor = |run: &Range<u64>| Cursor { unread: run.clone(), read: Vec::new() };
        let cursors = self.runs.iter().map(cursor).collect();
        Rising { file: self.file.as_ref(), cursors, last: &self.last, merged: VecDeque::new() }
    }
}

/// The ranks that are yet to be taken.
pub(super) struct Rising<'a> {
    file: Option<&'a SharedFile>,
    cursors: Vec<Cursor>,
    last: &'a [u64],
    merged: VecDeque<u64>,
}

impl Rising<'_> {
    /// The next ranks that are below `end`, but at `most` so many.
    pub fn take_next(&mut self, most: usize, end: u64) -> Result<Vec<u64>, Error> {
        while self.merged.len() < most && self.merged.back().is_none_or(|&rank| rank < end) {
            let more = self.merge_more()?;
            if more.is_empty() {
                break;
            }
            self.merged.extend(more);
        }
        let count = self.merged.partition_point(|&rank| rank < end).min(most);
        Ok(self.merged.drain(..count).collect())
    }

    /// All ranks up to a bound, below which no run has any that are yet to be read.
    fn merge_more(&mut self) -> io::Result<Vec<u64>> {
        let mut bound = self.last.get(READ_LEN).copied().unwrap_or(u64::MAX);
        for (cursor, file) in self.cursors.iter_mut().zip(self.file.into_iter().cycle()) {
            bound = bound.min(cursor.read_on(file)?);
        }
        let up_to_bound = |ranks: &[u64]| ranks.partition_point(|&rank| rank <= bound);
        let mut ranks = self.last.split_off(..up_to_bound(self.last)).unwrap_or_default().to_vec();
        for Cursor { read, .. } in &mut self.cursors {
            ranks.extend(read.drain(..up_to_bound(read)));
        }
        // This sort merges stretches that are in order already.
        ranks.sort();
        Ok(ranks)
    }
}

/// A place in one run of the file.
struct Cursor {
    unread: Range<u64>,
    read: Vec<u64>,
}

impl Cursor {
    /// Returns a rank that all the unread ones are above.
    fn read_on(&mut self, file: &SharedFile) -> io::Result<u64> {
        let Self { unread, read } = self;
        let kept = read.len();
        if kept < READ_LEN / 2 && !unread.is_empty() {
            let more = (unread.end - unread.start).min(READ_LEN as u64);
            read.resize(kept + more as usize, 0);
            file.read_exact_at(8 * unread.start, bytemuck::cast_slice_mut(&mut read[kept..]))?;
            unread.start += more;
        }
        Ok(read.last().copied().filter(|_| !unread.is_empty()).unwrap_or(u64::MAX))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merges_its_runs() {
        let mut random = fastrand::Rng::with_seed(1);
        let folder = tempfile::tempdir().unwrap();
        let mut ranks: Vec<_> = (0..10_000).map(|_| random.u64(..)).collect();
        let sorter = Sorter::new(folder.path().into(), 1500);
        ranks.chunks(77).for_each(|some| sorter.add(some).unwrap());
        assert_eq!(lock(&sorter.runs).1.len(), 6);
        ranks.sort_unstable();
        let sorted = sorter.finish();
        let mut rising = sorted.ranks();
        assert_eq!(rising.take_next(5, u64::MAX).unwrap(), ranks[..5]);
        assert_eq!(rising.take_next(usize::MAX, ranks[7000]).unwrap(), ranks[5..7000]);
        assert_eq!(rising.take_next(usize::MAX, u64::MAX).unwrap(), ranks[7000..]);
    }
}
