//! A sample of a board, and its check against the rules.
//!
//! The sample is made of *lines*: all positions that share their *rest*, the rows below the first.
//! Every move from a line leads into the line of a smaller rest, or stays in the line. So it is
//! enough to keep the P-positions of those lines, and on a thin board, where P-positions are rare, a
//! line is as cheap to check as one position.
//!
//! This sees only lists of rows, and makes its own moves. It shares nothing with the sieve.

use std::collections::HashSet;

use rayon::prelude::*;

use crate::Error;
use crate::game::{Below, Board, Outcome, Rows, Staircase};
use crate::lookup::verify::{Correctness, SEED, Scope};
use crate::runtime::Progress;

/// So many P-positions are expected in the sample.
const P_POSITIONS: f64 = 500.0;
/// The bits of the filter for each line that is kept.
const FILTER_BITS: usize = 16;

/// Shortens the search in a long, rising list of lines, by where each of some equal stretches of lines starts.
struct Index {
    shift: u32,
    starts: Vec<usize>,
}

impl Index {
    const ENTRIES_PER_STRETCH: usize = 16;

    /// For lines below `end`.
    fn new(lines: impl ExactSizeIterator<Item = u64>, end: u64) -> Self {
        let count = lines.len();
        let shift = (end / (count / Self::ENTRIES_PER_STRETCH + 1) as u64).max(1).ilog2();
        let mut starts = Vec::new();
        for (at, line) in lines.enumerate() {
            starts.resize((line >> shift) as usize + 1, at);
        }
        starts.resize((end >> shift) as usize + 2, count);
        Self { shift, starts }
    }

    /// The part of the list where `line` would be.
    #[inline]
    fn near<'a, T>(&self, line: u64, list: &'a [T]) -> &'a [T] {
        let stretch = (line >> self.shift) as usize;
        &list[self.starts[stretch]..self.starts[stretch + 1]]
    }
}

/// Which P-positions the check needs.
pub struct Sample {
    board: Board,
    /// Numbers the rests.
    pub rests: Below,
    /// The lines to check.
    lines: Vec<u64>,
    /// Rising: those, and all that they can move to.
    pub kept: Vec<u64>,
    /// Rules out most other lines with one look at the memory.
    filter: Vec<u64>,
    index: Index,
}

/// What was shown as P.
#[derive(Default)]
pub(crate) struct Seen {
    /// In the lines that are kept: the rest, and the first row.
    pub in_lines: Vec<(u64, u32)>,
    /// Those with at most two lengths of row, which is what a bite in a rectangle leaves: the bounding
    /// box of each, and whether it fills that.
    pub two_steps: Vec<(Board, bool)>,
}

/// The number of lines to check, and of moves from them.
pub fn size(board: Board) -> (f64, f64) {
    let rests = Board::new(board.rows() - 1, board.cols()).map_or(1.0, Board::about_positions);
    let lines = (P_POSITIONS * rests / board.about_p_positions()).min(rests);
    let lines = lines.ceil();
    (lines, (lines * board.cells() as f64 / 2.0).min(2.0 * rests))
}

/// Whether some row other than the first and the last has a length of its own.
pub fn has_three_steps(rows: Rows) -> bool {
    rows.iter().any(|&length| length != rows[0] && length != rows[rows.len() - 1])
}

impl Sample {
    pub fn draw(board: Board, progress: &Progress) -> Result<Self, Error> {
        let rests = Below::new(vec![board.cols(); board.rows() as usize - 1]);
        let mut random = fastrand::Rng::with_seed(SEED);
        let count = size(board).0 as u64;
        let mut lines: Vec<_> = match count >= rests.count() {
            true => (0..rests.count()).collect(),
            false => (0..count).map(|_| random.u64(..rests.count())).collect(),
        };
        lines.sort_unstable();
        lines.dedup();
        progress.count_to(lines.len() as u64);
        let mut kept = lines.clone();
        let mut tidy = 1 << 16;
        for &line in &lines {
            rests.for_each_child(&rests.unrank(line), |_, child| kept.push(child));
            if kept.len() > 2 * tidy || Some(&line) == lines.last() {
                kept.par_sort_unstable();
                kept.dedup();
                tidy = tidy.max(kept.len());
            }
            progress.advance(1)?;
        }
        let mut filter = vec![0; (kept.len() * FILTER_BITS).div_ceil(64)];
        for &line in &kept {
            let (word, bits) = Self::hash(line, filter.len());
            filter[word] |= bits;
        }
        let index = Index::new(kept.iter().copied(), rests.count());
        Ok(Self { board, rests, lines, kept, filter, index })
    }

    pub fn checked_rests(&self) -> impl Iterator<Item = Vec<u32>> {
        self.lines.iter().map(|&line| self.rests.unrank(line))
    }

    /// A word of the filter, and three bits in it.
    #[inline]
    fn hash(line: u64, words: usize) -> (usize, u64) {
        let mixed = (line ^ line >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let bit = |at: u32| 1 << ((mixed >> at) % 64);
        (((u128::from(mixed) * words as u128) >> 64) as usize, bit(12) | bit(18) | bit(24))
    }

    /// The number of `rest` without what lies beyond so many columns.
    pub fn cut_off(&self, rest: &[u32], columns: usize) -> u64 {
        self.rests.rank(&Vec::from_iter(rest.iter().map(|&length| length.min(columns as u32))))
    }

    /// Takes a first look at a P-position. Returns its line and its first row, for [`Self::keep`].
    #[inline]
    pub fn see(&self, rows: Rows, seen: &mut Seen) -> (u64, u32) {
        if !has_three_steps(rows)
            && let Ok(bar) = Board::new(rows.len() as u32, rows.cols())
        {
            seen.two_steps.push((bar, rows.cells() == bar.cells()));
        }
        (self.rests.rank(rows.get(1..).unwrap_or_default()), rows.cols())
    }

    /// Keeps those that are needed. Many at once can wait for the memory together.
    pub fn keep(&self, mut positions: Vec<(u64, u32)>, seen: &mut Seen) {
        let passes = |&(line, _): &(u64, u32)| {
            let (word, bits) = Self::hash(line, self.filter.len());
            self.filter[word] & bits == bits
        };
        let mut passed = Vec::from_iter(positions.iter().map(passes)).into_iter();
        positions.retain(|&(line, _)| {
            passed.next() == Some(true)
                && self.index.near(line, &self.kept).binary_search(&line).is_ok()
        });
        seen.in_lines.extend(positions);
    }

    pub fn check(&self, mut seen: Seen, progress: &Progress) -> Result<Correctness, Error> {
        seen.in_lines.par_sort_unstable();
        progress.count_to(self.lines.len() as u64);
        let index = Index::new(seen.in_lines.iter().map(|x| x.0), self.rests.count());
        let check = |&line: &u64| {
            progress.advance(1).map(|()| self.check_line(line, &seen.in_lines, &index))
        };
        let lines = self.lines.par_iter().map(check).collect::<Result<Vec<_>, _>>()?;
        let checked = lines.iter().map(|x| x.0).sum();
        let p_positions = lines.iter().map(|x| x.1).sum();
        let wrong =
            lines.into_iter().filter_map(|x| x.2).chain(self.wrong_rectangle(&seen.two_steps));
        let wrong = wrong.min_by_key(|(position, _)| (position.cells(), position.rows()));
        Ok(Correctness { scope: Scope::Lines { p_positions }, checked, wrong })
    }

    /// The positions of a line, its P-positions, and the first that breaks the rule.
    fn check_line(
        &self,
        line: u64,
        seen: &[(u64, u32)],
        index: &Index,
    ) -> (u64, u64, Option<(Staircase, Outcome)>) {
        let first_rows = |line: u64| {
            let seen = index.near(line, seen);
            seen[seen.partition_point(|x| x.0 < line)..]
                .iter()
                .take_while(move |x| x.0 == line)
                .map(|x| x.1)
        };
        let rest = self.rests.unrank(line);
        let own = Vec::from_iter(first_rows(line));
        // The first rows with which a lower bite wins, and the least from which one in the first does.
        let mut lower_wins = vec![false; self.board.cols() as usize + 1];
        let mut first_wins = own.first().map_or(u32::MAX, |x| x + 1);
        self.rests.for_each_child(&rest, |bite, child| {
            for first in first_rows(child) {
                lower_wins[first as usize] = true;
                if bite.row == 1 && first == bite.col - 1 {
                    first_wins = 0;
                }
            }
        });
        let mut members = rest.first().copied().unwrap_or(0)..=self.board.cols();
        let checked = members.clone().count() as u64;
        // The empty board is N with no move.
        let is_n = |first| first == 0 || first >= first_wins || lower_wins[first as usize];
        let wrong = members.find(|first| own.contains(first) == is_n(*first));
        let position = |first| Rows::new(&[&[first], &rest[..]].concat()).to_staircase();
        (checked, own.len() as u64, wrong.map(|x| (position(x), Outcome::p_if(own.contains(&x)))))
    }

    /// The first rectangle that breaks the rule.
    fn wrong_rectangle(&self, two_steps: &[(Board, bool)]) -> Option<(Staircase, Outcome)> {
        let mut p_bars = HashSet::new();
        let mut can_win = HashSet::new();
        for &(bar, is_whole) in two_steps {
            if !is_whole {
                can_win.insert((bar.rows(), bar.cols()));
            } else {
                p_bars.insert(bar);
                can_win.extend((bar.rows() + 1..=self.board.rows()).map(|rows| (rows, bar.cols())));
                can_win.extend((bar.cols() + 1..=self.board.cols()).map(|cols| (bar.rows(), cols)));
            }
        }
        let bar = self
            .board
            .rectangles()
            .find(|bar| p_bars.contains(bar) == can_win.contains(&(bar.rows(), bar.cols())))?;
        Some((
            Rows::new(&vec![bar.cols(); bar.rows() as usize]).to_staircase(),
            Outcome::p_if(p_bars.contains(&bar)),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Reference;

    /// Checks a sweep that shows the true P-positions, but the opposite of those that `is_spoilt`
    /// holds for.
    fn checked(board: &str, is_spoilt: impl Fn(u64, Rows) -> bool) -> Correctness {
        let board = board.parse().unwrap();
        let progress = &Progress::default();
        let p_ranks = Reference::solve(board).unwrap().p_ranks();
        let all = Below::of_board(board);
        let sample = Sample::draw(board, progress).unwrap();
        let mut seen = Seen::default();
        for (rank, lengths) in (0..all.count()).map(|rank| (rank, all.unrank(rank))) {
            let rows = Rows::new(&lengths);
            if p_ranks.binary_search(&rank).is_ok() != is_spoilt(rank, rows) {
                sample.keep(vec![sample.see(rows, &mut seen)], &mut seen);
            }
        }
        sample.check(seen, progress).unwrap()
    }

    #[test]
    fn a_true_sweep_passes_with_hundreds_of_p_positions_in_its_sample() {
        for board in ["10x11", "4x60"] {
            let found = checked(board, |_, _| false);
            assert!(
                found.wrong.is_none()
                    && matches!(found.scope, Scope::Lines { p_positions: 300..900 })
            );
        }
    }

    #[test]
    fn any_one_wrong_position_is_found_in_a_board_that_the_sample_covers() {
        for spoilt in 0..126 {
            let all = Below::of_board("4x5".parse().unwrap());
            assert_eq!(
                checked("4x5", |rank, _| rank == spoilt).wrong.unwrap().0.rows(),
                all.unrank(spoilt)
            );
        }
    }

    #[test]
    fn a_larger_spoilt_sweep_fails_by_its_rectangles_or_by_its_sample() {
        let wrong = checked("10x11", |_, rows| *rows == [11, 10]).wrong.unwrap();
        assert!(wrong.0.rows().len() == 2 && wrong.1 == Outcome::N);
        assert!(
            checked("10x11", |rank, rows| rank % 5000 == 0 && has_three_steps(rows))
                .wrong
                .is_some()
        );
    }
}
