//! The winning first moves of every rectangle.
//!
//! A bite in a rectangle leaves a shape of at most two steps, so each P-position of such a shape
//! gives openings. Only a head that is itself such a shape can start one.

use std::iter::repeat_n;

use crate::engines::{Frame, Head, Interest, SolvedBlock, Statistic, Tails, View};
use crate::game::{Batch, Bite, Board, Facts, Opening, Rows};

/// `long_rows` rows of one length, and then `short_rows` of another.
#[derive(Clone, Copy, Default)]
struct Steps {
    long: u32,
    long_rows: u32,
    short: u32,
    short_rows: u32,
}

impl Steps {
    /// With one more row, unless that makes a third step.
    fn then(self, length: u32) -> Option<Self> {
        if length == 0 {
            Some(self)
        } else if self.long_rows == 0 || length == self.long {
            Some(Self { long: length, long_rows: self.long_rows + 1, ..self })
        } else if self.short_rows == 0 || length == self.short {
            Some(Self { short: length, short_rows: self.short_rows + 1, ..self })
        } else {
            None
        }
    }
}

/// The openings, in no order.
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Openings(pub View);

impl Steps {
    fn of(lengths: impl IntoIterator<Item = u32>) -> Option<Self> {
        lengths.into_iter().try_fold(Self::default(), Self::then)
    }

    fn lengths(self) -> impl Iterator<Item = u32> {
        repeat_n(self.long, self.long_rows as usize)
            .chain(repeat_n(self.short, self.short_rows as usize))
    }
}

/// Calls `visit` with each of the tails that makes at most two steps after `steps`.
fn walk(steps: Steps, tails: Tails, visit: &mut impl FnMut(Steps)) {
    if steps.short_rows > 0 || tails.rows == 0 {
        for more in (0..=tails.rows).filter(|&more| tails.contains(repeat_n(steps.short, more))) {
            visit(Steps { short_rows: steps.short_rows + more as u32, ..steps });
        }
    } else {
        for (first, rest) in tails.split() {
            match steps.then(first) {
                Some(longer) if first > 0 => walk(longer, rest, visit),
                _ => visit(steps),
            }
        }
    }
}

impl Openings {
    #[inline]
    fn add_position(&self, found: &mut Vec<Opening>, facts: Facts) {
        if let Some(steps) = Steps::of(facts.unturned.iter().copied()) {
            self.record(found, steps);
        }
    }

    fn record(
        &self,
        found: &mut Vec<Opening>,
        Steps { long, long_rows, short, short_rows }: Steps,
    ) {
        let View { inner, transposed, .. } = self.0;
        let mut add = |rows, cols, row, col| {
            if let Some(bar) = Board::new(rows, cols).ok().filter(|&bar| inner.contains(bar)) {
                let bite = Bite { row, col };
                let turned = Opening { bar: bar.transposed(), bite: bite.transposed() };
                found.push(if transposed { turned } else { Opening { bar, bite } });
            }
        };
        if short_rows > 0 {
            add(long_rows + short_rows, long, long_rows + 1, short + 1);
        } else {
            // A rectangle is what eating whole rows, or whole columns, leaves.
            (long_rows + 1..=inner.rows()).for_each(|rows| add(rows, long, long_rows + 1, 1));
            (long + 1..=inner.cols()).for_each(|cols| add(long_rows, cols, 1, long + 1));
        }
    }
}

impl Statistic for Openings {
    type Total = Vec<Opening>;

    fn interest(&self) -> Interest {
        Interest::FewSteps(2)
    }

    fn empty(&self) -> Vec<Opening> {
        Vec::new()
    }

    fn add(&self, found: &mut Vec<Opening>, batch: &Batch) {
        batch.for_each(|facts| self.add_position(found, facts));
    }

    fn add_block(&self, found: &mut Vec<Opening>, frame: &Frame, block: &SolvedBlock) {
        let Head { columns, rows } = block.head;
        let steps =
            Steps::of(columns.iter().copied()).and_then(|_| Steps::of(rows.iter().copied()));
        let Some(steps) = steps.filter(|_| self.0.touches(block)) else { return };
        walk(steps, block.tails, &mut |steps| {
            let lengths = Vec::from_iter(steps.lengths());
            let empty_rows = columns.last().map_or(0, |&height| height as usize - lengths.len());
            let mut whole = Vec::new();
            Head { columns, rows: &lengths }.whole_rows(empty_rows, &mut whole);
            frame.show(Rows::new(&whole), &mut Vec::new(), |facts| self.add_position(found, facts));
        });
    }

    fn merge(&self, found: &mut Vec<Opening>, mut other: Vec<Opening>) {
        // What is copied is held twice meanwhile.
        if other.len() > found.len() {
            std::mem::swap(found, &mut other);
        }
        found.extend(other);
    }
}
