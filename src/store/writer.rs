//! Solving what a stored board lacks, and writing it as the levels finish.

use std::sync::{Mutex, mpsc};

use super::part::{EncodedBlock, PartWriter};
use super::{Segment, StoredBoard};
use crate::Error;
use crate::engines::sieve::Archive;
use crate::engines::{EachBlock, Head, Sink, SolvedBlock};
use crate::runtime::lock;

/// Writes the missing parts of `stored`, whose store must be open to write. `sweep` has to show
/// their blocks to the sink that it is given.
pub(crate) fn fill(
    stored: &StoredBoard,
    sweep: impl FnOnce(&dyn Sink) -> Result<(), Error>,
) -> Result<(), Error> {
    let segment = stored.widest();
    let positions = segment.positions_by(|head| segment.part_of(head));
    segment.begin()?;
    let (whole, to_finish) = mpsc::channel::<PartWriter>();
    let parts = positions.into_iter().map(|unsolved| Mutex::new((unsolved, None))).collect();
    let writer = Writer { segment, parts, whole };
    std::thread::scope(|scope| {
        // Waiting for the disk would hold up a thread of the sweep.
        let finish = || to_finish.into_iter().try_for_each(PartWriter::finish);
        let finisher = std::thread::Builder::new().spawn_scoped(scope, finish)?;
        let swept = sweep(&EachBlock(|block| writer.write(block)));
        drop(writer);
        finisher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        swept
    })?;
    Ok(segment.mark_finished()?)
}

struct Writer<'a> {
    segment: &'a Segment,
    /// The positions that each part is waiting for, and its file once it has begun.
    parts: Vec<Mutex<(u64, Option<PartWriter>)>>,
    whole: mpsc::Sender<PartWriter>,
}

impl Writer<'_> {
    fn write(&self, block: &SolvedBlock) -> Result<(), Error> {
        let number = self.segment.part_of(block.head);
        let (rows, width) = self.segment.cut.block(block.head);
        let first = self.segment.ranking.of_head(block.tails.ranking, block.head);
        let encoded = EncodedBlock::new(self.segment.seal(number), first, block.tails.ranks);
        let (unsolved, file) = &mut *lock(&self.parts[number]);
        let mut part = match file.take() {
            Some(part) => part,
            None => {
                PartWriter::create(self.segment.path(number), &self.segment.description(number))?
            }
        };
        // After an error this block stays unsolved, so the part can never be taken for whole.
        part.append(encoded)?;
        *unsolved -= block.tails.ranking.count(rows, width);
        if *unsolved == 0 {
            return self.whole.send(part).map_err(|_| Error::system("a part was not written"));
        }
        *file = Some(part);
        Ok(())
    }
}

impl Archive for StoredBoard {
    fn has(&self, head: Head) -> bool {
        let segment = self.widest();
        !segment.owns(head) || segment.present[segment.part_of(head)]
    }

    fn lacking(&self) -> u64 {
        self.widest().lacking()
    }

    fn recall(&self, head: Head, positions: u64, ranks: &mut Vec<u32>) -> Result<(), Error> {
        let start = self.widest().ranking.of_head(&self.ranking, head);
        Ok(self
            .cursor()
            .for_each_in(start..start + positions, |x| ranks.push((x - start) as u32))?)
    }

    fn folder(&self) -> Option<&std::path::Path> {
        Some(&self.widest().folder)
    }

    #[cfg(feature = "mpi")]
    fn snapshot(&self) -> Result<Vec<u8>, Error> {
        self.to_snapshot()
    }

    #[cfg(feature = "mpi")]
    fn check_in_sight(&self) -> Result<(), Error> {
        self.see_folders()
    }
}
