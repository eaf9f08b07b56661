//! The staircases of rising ranks. Neighbours share their first rows, so only the others are worked out.

use smallvec::{SmallVec, smallvec};

use super::Ranking;

const MOST_ENDINGS: u64 = 1 << 15;
const MOST_ROWS_IN_AN_ENDING: usize = 8;

/// All staircases of a few rows, by rank. The last rows of a position are looked up here, since they
/// change too often for a search.
#[derive(Debug)]
pub(super) struct Endings {
    rows: usize,
    /// Empty for one row, whose length is its rank.
    lengths: Vec<[u8; MOST_ROWS_IN_AN_ENDING]>,
}

impl Endings {
    /// For staircases of at most so many rows and columns.
    pub fn new(ranking: &Ranking, most_rows: usize, cols: u32) -> Self {
        // Two rows are too many once a length is past a byte.
        let is_few = |rows: &usize| ranking.count(*rows, cols) <= MOST_ENDINGS;
        let Some(rows) = (2..=most_rows.min(MOST_ROWS_IN_AN_ENDING)).take_while(is_few).last()
        else {
            return Self { rows: 1, lengths: Vec::new() };
        };
        let mut ending = vec![0; rows];
        let next = |_| {
            let packed =
                std::array::from_fn(|row| ending.get(row).map_or(0, |&length| length as u8));
            Ranking::advance(&mut ending, cols);
            packed
        };
        Self { rows, lengths: (0..ranking.count(rows, cols)).map(next).collect() }
    }
}

/// The ranks that agree with the last one, down to some row.
#[derive(Clone, Copy, Default)]
struct Stretch {
    start: u64,
    end: u64,
}

pub(crate) struct Unranker<'a> {
    ranking: &'a Ranking,
    endings: &'a Endings,
    /// It is added to every length.
    indent: u32,
    /// One for all ranks, and then one for each row above the ending.
    stretches: SmallVec<[Stretch; 16]>,
}

impl<'a> Unranker<'a> {
    /// For staircases of so many `rows`.
    pub fn new(ranking: &'a Ranking, rows: usize, indent: u32) -> Self {
        let endings = ranking.endings();
        let mut stretches: SmallVec<[Stretch; 16]> = smallvec![Stretch { start: 0, end: u64::MAX }];
        stretches.resize(1 + rows.saturating_sub(endings.rows), Stretch::default());
        Self { ranking, endings, indent, stretches }
    }

    /// `lengths` has a place for each row, and is as the last call left it. No rank is below the last.
    #[inline]
    pub fn unrank(&mut self, rank: u64, lengths: &mut [u32]) {
        let stretches = &mut self.stretches[..];
        let above = stretches.len() - 1;
        let mut same = above;
        while stretches[same].end <= rank {
            same -= 1;
        }
        for row in same..above {
            let rows = lengths.len() - row;
            let start = stretches[row].start;
            let length = self.ranking.first_row(rows, rank - start);
            lengths[row] = self.indent + length;
            stretches[row + 1] = Stretch {
                start: start + self.ranking.first_with(rows, length),
                end: start + self.ranking.count(rows, length),
            };
        }
        let rest = rank - stretches[above].start;
        match &mut lengths[above..] {
            [last] => *last = self.indent + rest as u32,
            last if last.len() == self.endings.rows => {
                for (length, &ending) in last.iter_mut().zip(&self.endings.lengths[rest as usize]) {
                    *length = self.indent + u32::from(ending);
                }
            }
            few => {
                self.ranking.unrank(rest, few);
                few.iter_mut().for_each(|length| *length += self.indent);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Board;

    #[test]
    fn gives_what_unranking_afresh_does() {
        let mut random = fastrand::Rng::with_seed(1974);
        for (all_rows, cols) in [(1, 9), (3, 254), (3, 255), (3, 256), (12, 12), (40, 3), (5, 60)] {
            let ranking = Ranking::new(Board::new(all_rows, cols).unwrap());
            for rows in 0..=all_rows as usize {
                let mut unranker = Unranker::new(&ranking, rows, 2);
                let mut lengths = vec![0; rows];
                let mut plain = vec![0; rows];
                let count = ranking.count(rows, cols);
                let mut rank = 0;
                while rank < count {
                    unranker.unrank(rank, &mut lengths);
                    ranking.unrank(rank, &mut plain);
                    assert!(plain.iter().map(|length| length + 2).eq(lengths.iter().copied()));
                    let most = if random.bool() { 3 } else { count / 200 + 1 };
                    rank += random.u64(..=most);
                }
            }
        }
    }
}
