//! The staircases of many ranks at once, one row at a time, with look-ups in place of searches.

use std::sync::OnceLock;

use super::Ranking;
use crate::kernel::vectorised;

const MOST_ENDINGS: u64 = 1 << 15;
const MOST_ROWS_IN_AN_ENDING: usize = 8;
/// A board with more rows is so narrow that a search is short.
const MOST_ROWS_GUESSED: usize = 64;

/// Up to this length, to count off the ranks of each length is quicker than to look them up.
const MOST_COUNTED: usize = 31;
/// While that is done, the length takes so many bits below the rank.
const LENGTH_BITS: u32 = 5;
const LENGTHS_AT_A_TIME: usize = 4;

#[derive(Debug)]
pub(super) struct Unranker {
    /// All staircases of `ending_rows` rows, by rank. It is empty for one row, whose length is its rank.
    endings: Vec<[u8; MOST_ROWS_IN_AN_ENDING]>,
    ending_rows: usize,
    /// By the number of rows.
    guesses: Vec<OnceLock<Guesses>>,
}

/// The least first row for each *bucket*, which is the ranks that agree in their leading bits.
#[derive(Debug)]
struct Guesses {
    /// Of a float's bits, those that do not count.
    dropped_bits: u32,
    lengths: Vec<u32>,
}

impl Guesses {
    /// `firsts` has the first rank for each length, and then their end.
    fn new(firsts: &[u64], rows: usize) -> Self {
        // Enough that few buckets have more than two lengths.
        let kept_bits = ((firsts.len() / rows + 1).ilog2() + 2).min(10);
        let mut guesses =
            Self { dropped_bits: f64::MANTISSA_DIGITS - 1 - kept_bits, lengths: Vec::new() };
        for (length, &end) in (0..).zip(&firsts[1..]) {
            guesses.lengths.resize(guesses.bucket(end - 1) + 1, length);
        }
        guesses
    }

    #[inline]
    fn bucket(&self, rank: u64) -> usize {
        // A signed number becomes a float in one instruction.
        let float = (rank / 2 + 1).min(i64::MAX as u64) as i64 as f64;
        ((float.to_bits() - 1f64.to_bits()) >> self.dropped_bits) as usize
    }
}

impl Unranker {
    /// For staircases of at most so many rows and columns.
    pub fn new(ranking: &Ranking, most_rows: usize, cols: u32) -> Self {
        let guesses = vec![(); 1 + most_rows.min(MOST_ROWS_GUESSED)];
        let guesses = guesses.into_iter().map(|()| OnceLock::new()).collect();
        // Two rows are too many once a length is past a byte.
        let is_few = |rows: &usize| ranking.count(*rows, cols) <= MOST_ENDINGS;
        let Some(rows) = (2..=most_rows.min(MOST_ROWS_IN_AN_ENDING)).take_while(is_few).last()
        else {
            return Self { endings: Vec::new(), ending_rows: 1, guesses };
        };
        let mut ending = vec![0; rows];
        let next = |_| {
            let packed =
                std::array::from_fn(|row| ending.get(row).map_or(0, |&length| length as u8));
            Ranking::advance(&mut ending, cols);
            packed
        };
        let endings = (0..ranking.count(rows, cols)).map(next).collect();
        Self { endings, ending_rows: rows, guesses }
    }

    /// See [`Ranking::add_unranked`].
    pub fn add(&self, ranking: &Ranking, ranks: &mut [u64], lengths: &mut [u32]) {
        vectorised(
            #[inline(always)]
            || self.add_rows(ranking, ranks, lengths),
        );
    }

    #[inline(always)]
    fn add_rows(&self, ranking: &Ranking, ranks: &mut [u64], lengths: &mut [u32]) {
        let count = ranks.len();
        let mut is_shared = true;
        let mut rest = lengths;
        for rows in (1..=rest.len() / count).rev() {
            if rows > 1 && rows == self.ending_rows {
                return self.add_endings(ranks.iter().map(|&rank| rank as usize), rest);
            }
            let firsts = ranking.firsts(rows);
            let first = ranking.first_row(rows, ranks[0]);
            is_shared &= ranks[count - 1] < firsts[first as usize + 1];
            let narrow = firsts[(firsts.len() - 1).min(MOST_COUNTED)].min(1 << (31 - LENGTH_BITS));
            if !is_shared && ranks.iter().fold(true, |are_all, &rank| are_all & (rank < narrow)) {
                return self.add_by_counting_off(ranking, ranks, rest);
            }
            let (row, below) = rest.split_at_mut(count);
            rest = below;
            if is_shared {
                row.iter_mut().for_each(|length| *length += first);
                ranks.iter_mut().for_each(|rank| *rank -= firsts[first as usize]);
            } else if rows == 1 {
                row.iter_mut().zip(&*ranks).for_each(|(length, &rank)| *length += rank as u32);
            } else {
                self.add_first_rows(ranking, rows, ranks, row);
            }
        }
    }

    /// For short rows and small ranks, of which a vector holds eight.
    #[inline(always)]
    fn add_by_counting_off(&self, ranking: &Ranking, ranks: &[u64], lengths: &mut [u32]) {
        let mut keys = Vec::from_iter(ranks.iter().map(|&rank| (rank as u32) << LENGTH_BITS));
        let mut rest = lengths;
        for rows in (1..=rest.len() / keys.len()).rev() {
            if rows > 1 && rows == self.ending_rows {
                let ranks = keys.iter().map(|&key| (key >> LENGTH_BITS) as usize);
                return self.add_endings(ranks, rest);
            }
            let greatest = keys.iter().fold(0, |greatest, &key| key.max(greatest)) >> LENGTH_BITS;
            let longest = ranking.first_row(rows, greatest.into()) as usize;
            let firsts = &ranking.firsts(rows)[..=longest];
            for shortest in (0..longest).step_by(LENGTHS_AT_A_TIME) {
                // A step takes the staircases of one length from the rank, and adds 1 to the length. If the rank
                // is too small for that, it wraps and the key stays. No later length has fewer staircases.
                let mut steps = [0; LENGTHS_AT_A_TIME];
                for (step, two) in steps.iter_mut().zip(firsts[shortest..].windows(2)) {
                    *step = (((two[1] - two[0]) as u32) << LENGTH_BITS) - 1;
                }
                for key in &mut keys {
                    *key = steps.iter().fold(*key, |key, &step| key.min(key.wrapping_sub(step)));
                }
            }
            let (row, below) = rest.split_at_mut(keys.len());
            rest = below;
            for (length, key) in row.iter_mut().zip(&mut keys) {
                let found = *key % (1 << LENGTH_BITS);
                *length += found;
                *key -= found;
            }
        }
    }

    #[inline(always)]
    fn add_endings(&self, ranks: impl Iterator<Item = usize>, lengths: &mut [u32]) {
        let endings = Vec::from_iter(ranks.map(|rank| u64::from_le_bytes(self.endings[rank])));
        for (shift, row) in (0..).step_by(8).zip(lengths.chunks_exact_mut(endings.len())) {
            for (length, ending) in row.iter_mut().zip(&endings) {
                *length += (ending >> shift) as u32 & 0xff;
            }
        }
    }

    /// Leaves the ranks of the rows below.
    fn add_first_rows(&self, ranking: &Ranking, rows: usize, ranks: &mut [u64], row: &mut [u32]) {
        let firsts = ranking.firsts(rows);
        let guesses = self.guesses.get(rows).map(|x| x.get_or_init(|| Guesses::new(firsts, rows)));
        for (length, rank) in row.iter_mut().zip(ranks) {
            let mut first =
                guesses.map_or(0, |guesses| guesses.lengths[guesses.bucket(*rank)] as usize);
            first += usize::from(*rank >= firsts[first + 1]);
            if *rank >= firsts[first + 1] {
                first = ranking.first_row(rows, *rank) as usize;
            }
            *length += first as u32;
            *rank -= firsts[first];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Board;

    #[test]
    fn gives_what_unranking_one_by_one_does() {
        let mut random = fastrand::Rng::with_seed(1974);
        let boards = [(1, 9), (3, 254), (3, 255), (3, 99999), (12, 12), (33, 34), (90, 3), (5, 60)];
        for (all_rows, cols) in boards {
            let ranking = Ranking::new(Board::new(all_rows, cols).unwrap());
            for (rows, spread) in itertools::iproduct!(0..=all_rows as usize, [3, 5000, u64::MAX]) {
                let last = ranking.count(rows, cols) - 1;
                let first = random.u64(..=last);
                let mut ranks = vec![first, first.saturating_add(spread).min(last)];
                let [least, most] = [ranks[0], ranks[1]];
                ranks.extend((0..30).map(|_| random.u64(least..=most)));
                ranks.sort_unstable();
                let mut lengths = vec![2; rows * ranks.len()];
                ranking.add_unranked(&mut ranks.clone(), &mut lengths);
                for (at, &rank) in ranks.iter().enumerate() {
                    let mut plain = vec![0; rows];
                    ranking.unrank(rank, &mut plain);
                    let found = lengths.iter().skip(at).step_by(ranks.len()).copied();
                    assert!(
                        found.eq(plain.iter().map(|length| length + 2)),
                        "{rows}x{cols} {rank}"
                    );
                }
            }
        }
    }
}
