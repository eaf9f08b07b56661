//! P-positions as the sieve finds them and a store keeps them.

use crate::engines::Head;
use crate::game::{Batch, Ranking};

/// P-positions that have one head.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SolvedBlock<'a> {
    pub head: Head<'a>,
    pub tails: Tails<'a>,
}

impl SolvedBlock<'_> {
    /// Its positions, in lexicographic order.
    pub fn batches(&self) -> impl Iterator<Item = Batch> {
        let Tails { ranking, rows, ranks, base } = self.tails;
        let above = self.head.rows.len();
        let mut least = Vec::new();
        self.head.whole_rows(rows, &mut least);
        ranks.chunks(Batch::room_for(least.len())).map(move |ranks| {
            let mut ranks = Vec::from_iter(ranks.iter().map(|&rank| u64::from(rank - base)));
            Batch::unranked(&least, above..above + rows, ranking, &mut ranks)
        })
    }

    /// The rows of the first position and of the last. There must be one.
    pub fn ends(&self) -> [Vec<u32>; 2] {
        let Tails { ranking, rows, ranks, base } = self.tails;
        [ranks[0], ranks[ranks.len() - 1]].map(|rank| {
            let mut lengths = Vec::new();
            self.head.whole_rows(rows, &mut lengths);
            let tail = &mut lengths[self.head.rows.len()..][..rows];
            ranking.unrank(u64::from(rank - base), tail);
            tail.iter_mut().for_each(|length| *length += self.head.columns.len() as u32);
            lengths
        })
    }

    /// Whether a position that has this head is one of the block's.
    pub fn has_tail_of(&self, rows: &[u32]) -> bool {
        let tail = rows.iter().skip(self.head.rows.len()).take(self.tails.rows);
        self.tails.contains(tail.map(|length| length - self.head.columns.len() as u32))
    }
}

/// The last rows of some P-positions that agree in all else. Their lengths do not count the head's
/// columns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tails<'a> {
    pub ranking: &'a Ranking,
    /// The rows of a tail, empty ones included.
    pub rows: usize,
    /// Rising. Each is `base` plus a tail's rank.
    pub ranks: &'a [u32],
    pub base: u32,
}

impl<'a> Tails<'a> {
    /// Whether `lengths`, then empty rows, is one of the tails.
    pub fn contains(&self, lengths: impl IntoIterator<Item = u32>) -> bool {
        let rank = u64::from(self.base) + self.ranking.rank(self.rows, lengths);
        u32::try_from(rank).is_ok_and(|rank| self.ranks.binary_search(&rank).is_ok())
    }

    /// Each first row that occurs, with what follows it.
    pub fn split(self) -> impl Iterator<Item = (u32, Tails<'a>)> {
        let Self { ranking, rows, mut ranks, base } = self;
        std::iter::from_fn(move || {
            let first = ranking.first_row(rows, u64::from(ranks.first()? - base));
            let end = ranking.count(rows, first);
            let these = ranks;
            let count = ranks.partition_point(|&rank| u64::from(rank - base) < end);
            ranks = &ranks[count..];
            let base = base + ranking.first_with(rows, first) as u32;
            Some((first, Self { ranking, rows: rows - 1, ranks: &these[..count], base }))
        })
    }
}
