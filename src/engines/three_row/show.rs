//! Who gets the table's positions. Most sinks want so few that a tile need not be taken apart.

use std::sync::Mutex;

use itertools::Itertools;
use rayon::prelude::*;

use super::extent::Extent;
use super::periods::PeriodicRow;
use super::table::Table;
use super::{SIDE, Words};
use crate::Error;
use crate::engines::{ANY_LENGTH, Fate, Frame, Sink};
use crate::runtime::{Progress, lock};

/// So many positions of a periodic row are shown at a time.
const IN_BATCH: usize = 4096;
/// A band first keeps a history when its windows are so near to q.
const USUAL_HISTORY: u32 = 128;

/// The positions that have to be shown, besides the first and the last of each row.
pub enum Watch {
    All,
    /// Those with one of these first rows or third rows, which rise.
    Some {
        first_rows: Vec<u32>,
        third_rows: Vec<u32>,
    },
}

impl Watch {
    fn third_rows(third_rows: Vec<u32>) -> Self {
        Self::Some { first_rows: Vec::new(), third_rows }
    }

    fn has_only_third_rows(&self) -> bool {
        matches!(self, Self::Some { first_rows, .. } if first_rows.is_empty())
    }

    /// Whether it may want a position in the band from `first_r` on and the window from `first_p` on.
    #[inline(always)]
    pub fn covers(&self, first_r: u32, first_p: u32) -> bool {
        let Self::Some { first_rows, third_rows } = self else { return true };
        let has = |values: &[u32], first: u32, count: u32| {
            let next = values.get(values.partition_point(|&value| value < first));
            next.is_some_and(|&next| next - first < count)
        };
        has(third_rows, first_r, SIDE as u32) || has(first_rows, first_p, u64::BITS)
    }

    fn for_sinks(frame: &Frame, sinks: &[&dyn Sink]) -> Self {
        // A position of two rows has at most two steps, like the first and the last of any other row.
        let mut first_rows = Vec::new();
        let mut third_rows = vec![0];
        for sink in sinks.iter().filter(|&&sink| !frame.gives_counts_to(sink)) {
            match sink.bitten_from() {
                Some(positions) if positions.iter().any(|&[p, ..]| p == ANY_LENGTH) => {
                    return Self::All;
                }
                // A bite keeps the first row, or keeps the third, or makes the first two equal.
                Some(positions) => {
                    first_rows.extend(positions.iter().map(|[p, ..]| p));
                    third_rows.extend(positions.iter().map(|[_, _, r, ..]| r));
                }
                None if sink.interest().most_steps() <= 2 => (),
                None => return Self::All,
            }
        }
        let rising = |values: Vec<u32>| values.into_iter().sorted_unstable().dedup().collect();
        Self::Some { first_rows: rising(first_rows), third_rows: rising(third_rows) }
    }
}

/// What one runner has found. Each position is either listed or counted.
#[derive(Default)]
pub struct Found {
    pub positions: Vec<[u32; 3]>,
    /// By first row, or empty if nobody counts.
    pub counts: Vec<u32>,
}

impl Found {
    /// Counts the lengths that each column has taken in the window from `first` on.
    #[inline(always)]
    pub fn count(&mut self, first: u32, taken: &Words) {
        let Some(counts) =
            self.counts.get_mut(first as usize..).and_then(|x| x.first_chunk_mut::<64>())
        else {
            return;
        };
        // Byte k of `sums[bit]` counts bit 8k + `bit` of the words.
        let in_each_byte = u64::MAX / 0xff;
        let sums: [u64; 8] =
            std::array::from_fn(|bit| taken.iter().map(|word| word >> bit & in_each_byte).sum());
        for (byte, counts) in counts.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            for (count, sum) in counts.iter_mut().zip(sums) {
                *count += (sum >> (8 * byte)) as u32 & 0xff;
            }
        }
    }
}

type ShowPositions<'a> = dyn Fn(&[[u32; 3]]) -> Result<(), Error> + Sync + 'a;
type ShowCounts<'a> = dyn Fn(&[u32]) + Sync + 'a;

pub struct Audience<'a> {
    pub watch: Watch,
    positions: &'a ShowPositions<'a>,
    /// For the positions that are not shown, by first row.
    counts: Option<&'a ShowCounts<'a>>,
}

impl Audience<'_> {
    pub fn found(&self, extent: Extent) -> Found {
        // A window can reach past the board.
        let lengths = self.counts.map_or(0, |_| extent.last_p as usize + 65);
        Found { positions: Vec::new(), counts: vec![0; lengths] }
    }

    pub fn show(&self, positions: &[[u32; 3]]) -> Result<(), Error> {
        if positions.is_empty() { Ok(()) } else { (self.positions)(positions) }
    }

    pub fn show_counts(&self, counts: &[u32]) {
        if let Some(show) = self.counts {
            show(counts);
        }
    }

    /// About how many positions of periodic rows are shown.
    pub fn periodic_cells(&self, extent: Extent) -> f64 {
        if matches!(self.watch, Watch::All) { extent.periodic_cells() } else { 0.0 }
    }

    /// Shows what these rows take after they have left the table.
    pub fn show_periodic(
        &self,
        rows: &[PeriodicRow],
        extent: Extent,
        progress: &Progress,
    ) -> Result<(), Error> {
        let is_inside = |&[p, q, _]: &[u32; 3]| p <= extent.last_p && q <= extent.last_q;
        let is_whole = |row: &PeriodicRow| match &self.watch {
            Watch::All => true,
            Watch::Some { third_rows, .. } => third_rows.binary_search(&row.r).is_ok(),
        };
        rows.par_iter().try_for_each(|row| {
            let position = |q: u32| [q + row.excess(q), q, row.r];
            if let (false, Watch::Some { first_rows, .. }) = (is_whole(row), &self.watch) {
                let with_first_row = |&p: &u32| row.second_row(p).map(position);
                let wanted = first_rows.iter().filter_map(with_first_row).filter(is_inside);
                return progress.check().and(self.show(&wanted.collect_vec()));
            }
            let last_q = extent.last_q.min(extent.last_p.saturating_sub(row.least_excess()));
            let mut batch = Vec::new();
            for first_q in (row.first_q..=last_q).step_by(IN_BATCH) {
                batch.clear();
                let excesses = row.excesses_from(first_q);
                let columns = (first_q..=last_q).take(IN_BATCH);
                batch.extend(
                    columns.zip(excesses).map(|(q, x)| [q + x, q, row.r]).filter(is_inside),
                );
                self.show(&batch)?;
                progress.advance(batch.len() as u64)?;
            }
            Ok(())
        })?;
        if self.counts.is_some() {
            self.show_counts(&count_periodic(
                rows.iter().filter(|row| !is_whole(row)),
                extent.last_p,
            ));
        }
        Ok(())
    }
}

/// By first row. A periodic row takes each length once, from its first q plus its greatest excess on.
fn count_periodic<'a>(rows: impl Iterator<Item = &'a PeriodicRow>, last_p: u32) -> Vec<u32> {
    let mut counts = vec![0; last_p as usize + 1];
    let mut starts = vec![0; last_p as usize + 1];
    for row in rows {
        let steady = row.first_q + row.most_excess();
        for p in row.first_q + row.least_excess()..steady.min(last_p + 1) {
            counts[p as usize] += u32::from(row.second_row(p).is_some());
        }
        starts.get_mut(steady as usize).into_iter().for_each(|start| *start += 1);
    }
    let mut steady_rows = 0;
    for (count, starts) in counts.iter_mut().zip(starts) {
        steady_rows += starts;
        *count += steady_rows;
    }
    counts
}

impl Table<'_> {
    /// Shows `sinks` the P-positions of a board of three rows, or of two, which are those with r = 0.
    pub(super) fn show(
        self,
        extent: Extent,
        frame: &Frame,
        sinks: &[&dyn Sink],
    ) -> Result<(), Error> {
        let positions = &|positions: &[[u32; 3]]| {
            let has_two_steps = |&[p, q, r]: &[u32; 3]| p == q || q == r || r == 0;
            sinks.iter().try_for_each(|&sink| match sink.interest().most_steps() {
                ..=2 => frame.show_all(
                    &positions.iter().copied().filter(has_two_steps).collect_vec(),
                    3,
                    &[sink],
                ),
                _ => frame.show_all(positions, 3, &[sink]),
            })
        };
        let counting = sinks.iter().filter(|&&sink| frame.gives_counts_to(sink)).collect_vec();
        let counts = |by_first_row: &[u32]| {
            let cols = extent.last_p as usize;
            let mut by_shape = vec![0; 2 * cols];
            by_shape.extend(by_first_row[1..=cols].iter().map(|&count| u64::from(count)));
            counting.iter().for_each(|sink| sink.take_counts(&by_shape));
        };
        let watch = Watch::for_sinks(frame, sinks);
        let counts = (!counting.is_empty() && watch.has_only_third_rows()).then_some(&counts as _);
        let watch = if counts.is_none() && !counting.is_empty() { Watch::All } else { watch };
        self.fill(extent, &Audience { watch, positions, counts }, None).map(drop)
    }

    /// For each q from `r` to `last_q`, the p that makes (p, q, r) P, for as long as there is one.
    #[cfg(any(test, feature = "figures"))]
    pub(super) fn sheet(self, r: u32, last_q: u32) -> Result<Vec<u32>, Error> {
        let found = Mutex::new(Vec::new());
        let positions = &|positions: &[[u32; 3]]| {
            lock(&found).extend(positions.iter().filter(|x| x[2] == r).map(|&[p, q, _]| (q, p)));
            Ok(())
        };
        let audience = Audience { watch: Watch::third_rows(vec![r]), positions, counts: None };
        self.fill(Extent::of_sheet(r, last_q), &audience, None)?;
        Ok(lock(&found).drain(..).sorted_unstable().map(|(_, p)| p).collect())
    }

    /// The fate of each r up to `last_r`.
    pub fn fates(self, last_r: u32) -> Result<Vec<Fate>, Error> {
        self.fates_from(last_r, USUAL_HISTORY)
    }

    /// If some period starts before its row's history does, all is done again with longer histories.
    pub(super) fn fates_from(self, last_r: u32, history_from: u32) -> Result<Vec<Fate>, Error> {
        let fates = Mutex::new(vec![Fate::Unsettled; last_r as usize + 1]);
        let positions = &|positions: &[[u32; 3]]| {
            for &[_, last_q, r] in positions.iter().filter(|[p, q, _]| p == q) {
                lock(&fates)[r as usize] = Fate::Finite { last_q };
            }
            Ok(())
        };
        let audience = Audience { watch: Watch::third_rows(Vec::new()), positions, counts: None };
        let periodic = self.fill(Extent::of_fates(last_r), &audience, Some(history_from))?;
        let mut fates = std::mem::take(&mut *lock(&fates));
        for (place, fate) in fates.iter_mut().filter(|fate| **fate == Fate::Unsettled).zip(periodic)
        {
            match fate {
                Some(fate) => *place = fate,
                None => return self.fates_from(last_r, history_from.saturating_mul(8).max(1)),
            }
        }
        Ok(fates)
    }
}
