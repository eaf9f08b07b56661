//! Sorting more ranks than memory holds, in runs on an unnamed temporary file.

use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Mutex;

use itertools::Itertools;

use crate::Error;
use crate::engines::{Batch, EachBatch, Frame, Job, Settings, Sink};
use crate::game::Facts;
use crate::runtime::disk::{self, SharedFile};
use crate::runtime::lock;

/// The ranks that are sorted in memory at a time.
const RUN_LEN: usize = 1 << 21;
/// A thread hands over this many at a time.
const BATCH: usize = 1 << 14;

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

    /// A sink that adds the `rank` of each position that has one.
    pub fn sink<F>(&self, frame: &Frame, rank: F) -> impl Sink + use<'_, F>
    where
        F: Fn(Facts, &mut Vec<u32>) -> Option<u64> + Sync,
    {
        EachBatch::new(frame, move |positions: Batch| {
            let mut ranks = Vec::new();
            let mut buffer = Vec::new();
            let mut added = Ok(());
            positions(&mut |facts| {
                ranks.extend(rank(facts, &mut buffer));
                if ranks.len() == BATCH && added.is_ok() {
                    added = self.add(&std::mem::take(&mut ranks));
                }
            });
            added?;
            Ok(self.add(&ranks)?)
        })
    }

    fn add(&self, ranks: &[u64]) -> io::Result<()> {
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

    /// All the ranks, rising.
    pub fn ranks(&self) -> impl Iterator<Item = io::Result<u64>> + Send {
        let Self { file, runs, last } = self;
        let on_disk = file.iter().cartesian_product(runs).map(|(file, run)| {
            let mut reader = BufReader::new(positioned_io::Cursor::new_pos(file, 8 * run.start));
            itertools::Either::Left(run.clone().map(move |_| {
                let mut bytes = [0; 8];
                reader.read_exact(&mut bytes).map(|()| u64::from_ne_bytes(bytes))
            }))
        });
        let runs = on_disk.chain([itertools::Either::Right(last.iter().copied().map(Ok))]);
        // An error sorts first.
        runs.kmerge_by(|a, b| a.as_ref().ok() < b.as_ref().ok())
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
        assert_eq!(sorter.finish().ranks().map(Result::unwrap).collect::<Vec<_>>(), ranks);
    }
}
