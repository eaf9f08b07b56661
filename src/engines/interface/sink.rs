//! What receives the positions that an engine shows.

use super::{Frame, SolvedBlock};
use crate::Error;
use crate::game::Batch;
use crate::runtime::PerThread;

/// A position of a thin board, with empty rows after its own.
pub(crate) type FewRows = [u32; 7];
/// As a first row, it stands for all that are at least as long as the second.
pub(crate) const ANY_LENGTH: u32 = u32::MAX;

/// Rows past the last place are dropped.
#[inline]
pub(crate) fn few_rows(rows: &[u32]) -> FewRows {
    std::array::from_fn(|at| rows.get(at).copied().unwrap_or(0))
}

/// What a sink looks at. An engine may always show it all the positions instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interest {
    Positions,
    /// Those with at most so many different row lengths. A bite in a bar leaves two.
    FewSteps(usize),
    /// How many there are with each number of cells, from 0.
    CountsByCells,
    /// How many there are with each number of rows and of columns, from 1, row by row.
    CountsByShape,
}

impl Interest {
    /// The most different row lengths in a position that has to be shown, if no counts are.
    pub fn most_steps(self) -> usize {
        if let Self::FewSteps(steps) = self { steps } else { usize::MAX }
    }
}

/// Something that sees each position once, on any thread and in no fixed order. An error from it
/// ends the run.
pub(crate) trait Sink: Sync {
    fn take(&self, batch: &Batch) -> Result<(), Error>;

    /// The fast path for the sieve, which shows each head's block even if it is empty, and for a
    /// store.
    fn take_block(&self, block: &SolvedBlock) -> Result<(), Error>;

    fn interest(&self) -> Interest {
        Interest::Positions
    }

    /// The fast path for a sink whose interest is in counts: those of some positions.
    fn take_counts(&self, _counts: &[u64]) {}

    /// The fast path for a thin board, if the sink wants only these positions, what one bite leaves of them, and
    /// those with at most two different row lengths. A first row may be of [`ANY_LENGTH`].
    fn bitten_from(&self) -> Option<&[FewRows]> {
        None
    }

    /// Itself, if its work is of a kind that several processes could divide among them.
    #[cfg(feature = "mpi")]
    fn as_any(&self) -> Option<&dyn std::any::Any> {
        None
    }
}

/// Something that is summed over positions, in any order and any grouping.
///
/// To add one, implement this in a file of `collect/`, and run a [`Collector`] of it.
pub(crate) trait Statistic: Sync + 'static {
    type Total: Send;

    fn empty(&self) -> Self::Total;
    fn add(&self, total: &mut Self::Total, batch: &Batch);
    fn merge(&self, total: &mut Self::Total, other: Self::Total);

    fn interest(&self) -> Interest {
        Interest::Positions
    }

    /// The block is not empty.
    #[inline]
    fn add_block(&self, total: &mut Self::Total, frame: &Frame, block: &SolvedBlock) {
        frame.for_each_batch(block, |batch| self.add(total, batch));
    }

    /// An error ends the run.
    fn check(&self, _total: &Self::Total) -> Result<(), Error> {
        Ok(())
    }

    /// See [`Sink::take_counts`].
    fn add_counts(&self, _total: &mut Self::Total, _counts: &[u64]) {}

    /// See [`Sink::bitten_from`].
    fn bitten_from(&self) -> Option<&[FewRows]> {
        None
    }
}

/// The sink that works out a statistic.
pub(crate) struct Collector<S: Statistic> {
    pub statistic: S,
    pub frame: Frame,
    totals: PerThread<S::Total>,
}

impl<S: Statistic> Collector<S> {
    pub fn new(statistic: S, frame: &Frame, threads: usize) -> Self {
        Self { statistic, frame: frame.clone(), totals: PerThread::new(threads) }
    }

    #[inline]
    pub fn with_total(&self, work: impl FnOnce(&S, &mut S::Total)) {
        self.totals.with(|| self.statistic.empty(), |total| work(&self.statistic, total));
    }

    fn add_checked(&self, add: impl FnOnce(&mut S::Total)) -> Result<(), Error> {
        let add_and_check = |total: &mut S::Total| {
            add(total);
            self.statistic.check(total)
        };
        self.totals.with(|| self.statistic.empty(), add_and_check)
    }

    /// The sum over all positions so far, after which it starts anew.
    pub fn take_total(&self) -> S::Total {
        let mut totals = self.totals.take_all();
        let mut total = totals.next().unwrap_or_else(|| self.statistic.empty());
        totals.for_each(|other| self.statistic.merge(&mut total, other));
        total
    }
}

impl<S: Statistic> Sink for Collector<S> {
    fn take(&self, batch: &Batch) -> Result<(), Error> {
        self.add_checked(|total| self.statistic.add(total, batch))
    }

    fn take_block(&self, block: &SolvedBlock) -> Result<(), Error> {
        if block.tails.ranks.is_empty() {
            return Ok(());
        }
        self.add_checked(|total| self.statistic.add_block(total, &self.frame, block))
    }

    fn interest(&self) -> Interest {
        self.statistic.interest()
    }

    fn take_counts(&self, counts: &[u64]) {
        self.with_total(|statistic, total| statistic.add_counts(total, counts));
    }

    fn bitten_from(&self) -> Option<&[FewRows]> {
        self.statistic.bitten_from()
    }

    #[cfg(feature = "mpi")]
    fn as_any(&self) -> Option<&dyn std::any::Any> {
        Some(self)
    }
}

/// A sink that calls a function with each batch of the positions in a frame.
pub(crate) struct EachBatch<F>(Frame, F);

impl<F: Fn(&Batch) -> Result<(), Error> + Sync> EachBatch<F> {
    pub fn new(frame: &Frame, take: F) -> Self {
        Self(frame.clone(), take)
    }
}

impl<F: Fn(&Batch) -> Result<(), Error> + Sync> Sink for EachBatch<F> {
    fn take(&self, batch: &Batch) -> Result<(), Error> {
        self.1(batch)
    }

    fn take_block(&self, block: &SolvedBlock) -> Result<(), Error> {
        let mut taken = Ok(());
        self.0.for_each_batch(block, |batch| {
            if taken.is_ok() {
                taken = self.1(batch);
            }
        });
        taken
    }
}

/// A sink for the sieve's own use, such as writing a store, which has no use for loose positions.
pub(crate) struct EachBlock<F: Fn(&SolvedBlock) -> Result<(), Error> + Sync>(pub F);

impl<F: Fn(&SolvedBlock) -> Result<(), Error> + Sync> Sink for EachBlock<F> {
    fn take(&self, _: &Batch) -> Result<(), Error> {
        Err(Error::system("this needs the blocks of the sieve"))
    }

    fn take_block(&self, block: &SolvedBlock) -> Result<(), Error> {
        self.0(block)
    }
}
