//! Solving the stick game by search alone.
//!
//! Breaking a stick can raise a count, so a box of counts is not closed under moves. But no move
//! raises the total length of the sticks of length `j` or more, for any `j`, so bounding each of
//! those totals gives a closed region. Numbered with the longest sticks most significant, every
//! move goes to a lower number.

use super::{StickMove, Sticks, SticksError};
use crate::game::Outcome;

/// The numbering of a region.
#[derive(Debug)]
struct Region {
    /// `[j - 1][total]`: the ways to choose the sticks up to length `j` when the longer ones have
    /// that total length. It ends at the bound for `j`.
    ways: Vec<Vec<u64>>,
}

impl Region {
    /// `bounds[j - 1]` is the most that sticks of length `j` or more may total.
    fn new(bounds: &[u64]) -> Result<Self, SticksError> {
        // Even with one length, a longer game would print a table of no use to anyone.
        if bounds[0] > 10_000_000 {
            return Err(SticksError::TooMany);
        }
        let mut ways: Vec<Vec<u64>> = Vec::new();
        for (length, &bound) in (1..).zip(bounds) {
            let mut these = vec![0u64; bound as usize + 1];
            for total in (0..these.len()).rev() {
                let none_of_these = ways.last().map_or(1, |shorter| shorter[total]);
                these[total] =
                    none_of_these.saturating_add(*these.get(total + length).unwrap_or(&0));
            }
            if these[0] > SolvedSticks::MAX_POSITIONS {
                return Err(SticksError::TooMany);
            }
            ways.push(these);
        }
        Ok(Self { ways })
    }

    fn reachable_from(start: &Sticks) -> Result<Self, SticksError> {
        let lengths: Vec<_> = (1..).zip(start.counts()).map(|(j, &n)| j * u64::from(n)).collect();
        Self::new(&(0..lengths.len()).map(|j| lengths[j..].iter().sum()).collect::<Vec<_>>())
    }

    fn count(&self) -> u64 {
        self.ways[self.ways.len() - 1][0]
    }

    fn number(&self, sticks: &Sticks) -> Option<usize> {
        let mut number = 0;
        let mut total = 0;
        for (at, &count) in sticks.counts().iter().enumerate().rev().filter(|(_, n)| **n > 0) {
            let ways = self.ways.get(at)?;
            let before = total;
            total += (at + 1) * count as usize;
            number += ways.get(before)? - ways.get(total)?;
        }
        Some(number as usize)
    }

    fn positions(&self) -> impl Iterator<Item = Sticks> {
        let none = Sticks::new(&vec![0; self.ways.len()]).ok();
        std::iter::successors(none, |sticks| {
            let mut next = *sticks;
            let mut total = sticks.total_length() as usize;
            for (at, count) in next.counts_mut().iter_mut().enumerate() {
                if total + at + 1 < self.ways[at].len() {
                    *count += 1;
                    return Some(next);
                }
                total -= (at + 1) * std::mem::take(count) as usize;
            }
            None
        })
    }
}

/// The Grundy value of every position in a region that is closed under moves.
#[derive(Debug)]
pub struct SolvedSticks {
    region: Region,
    grundy: Vec<u8>,
}

impl SolvedSticks {
    /// The most positions in a search, which takes a byte for each.
    pub const MAX_POSITIONS: u64 = 1_000_000_000;

    /// Solves all that can arise from `start`, or from any position with no higher count.
    pub fn reachable_from(start: &Sticks) -> Result<Self, SticksError> {
        Region::reachable_from(start).map(Self::solve)
    }

    /// The same, telling `progress` of each thousand positions. An error from it ends the search.
    pub(crate) fn reachable_with<E>(
        start: &Sticks,
        progress: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<Result<Self, E>, SticksError> {
        Region::reachable_from(start).map(|region| Self::solve_with(region, progress))
    }

    /// The positions that [`Self::reachable_from`] would solve.
    pub(crate) fn size(start: &Sticks) -> Result<u64, SticksError> {
        Region::reachable_from(start).map(|region| region.count())
    }

    /// The smallest position, no longer in total than `bound`, that the invariant gets wrong.
    pub(super) fn first_mispredicted(bound: &Sticks) -> Result<Option<Sticks>, SticksError> {
        let solved = Self::solve(Region::new(&vec![bound.total_length(); bound.counts().len()])?);
        let positions = solved.region.positions();
        Ok(positions.filter(|sticks| solved.outcome(sticks) != Some(sticks.predicted())).min())
    }

    fn solve(region: Region) -> Self {
        let Ok(solved) = Self::solve_with(region, |_| Ok::<_, std::convert::Infallible>(()));
        solved
    }

    fn solve_with<E>(
        region: Region,
        mut progress: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut grundy: Vec<u8> = Vec::with_capacity(region.count() as usize);
        let moves: Vec<_> = StickMove::all(region.ways.len()).collect();
        for sticks in region.positions() {
            // There are at most 48 moves, so no value is higher.
            let numbers = moves.iter().filter_map(|&x| region.number(&sticks.after(x)?));
            let seen = numbers.fold(0u64, |seen, number| seen | 1 << grundy[number]);
            grundy.push(seen.trailing_ones() as u8);
            if grundy.len().is_multiple_of(1000) {
                progress(1000)?;
            }
        }
        Ok(Self { region, grundy })
    }

    /// `None` for a position that was not solved.
    pub fn grundy(&self, sticks: &Sticks) -> Option<u8> {
        self.region.number(sticks).map(|number| self.grundy[number])
    }

    /// `None` for a position that was not solved.
    pub fn outcome(&self, sticks: &Sticks) -> Option<Outcome> {
        self.grundy(sticks).map(|value| Outcome::p_if(value == 0))
    }

    /// Every move that leaves a P-position, or `None` for a position that was not solved.
    pub fn winning_moves(&self, sticks: &Sticks) -> Option<Vec<StickMove>> {
        self.grundy(sticks)?;
        let wins = sticks.moves().filter(|(_, left)| self.grundy(left) == Some(0));
        Some(wins.map(|(stick_move, _)| stick_move).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    fn by_recursion(sticks: Sticks, known: &mut HashMap<Sticks, u8>) -> u8 {
        if let Some(&value) = known.get(&sticks) {
            return value;
        }
        let seen: Vec<_> = sticks.moves().map(|(_, left)| by_recursion(left, known)).collect();
        let value = (0..).find(|value| !seen.contains(value)).unwrap();
        *known.entry(sticks).or_insert(value)
    }

    #[test]
    fn agrees_with_plain_recursion() {
        for counts in [&[7][..], &[0, 0], &[5, 5, 5, 5], &[0, 3, 0, 0, 1, 2], &[1; 8]] {
            let start = Sticks::new(counts).unwrap();
            let solved = SolvedSticks::reachable_from(&start).unwrap();
            let mut known = HashMap::new();
            for sticks in start.counts_up_to() {
                by_recursion(sticks, &mut known);
            }
            for (sticks, value) in known {
                assert_eq!(solved.grundy(&sticks), Some(value), "{sticks}");
            }
            assert_eq!(solved.grundy(&Sticks::new(&[99]).unwrap()), None);
        }
    }

    #[test]
    fn refuses_an_absurd_size() {
        for counts in [&[u32::MAX][..], &[1000; 4], &[100_000; 12]] {
            assert_eq!(
                SolvedSticks::size(&Sticks::new(counts).unwrap()),
                Err(SticksError::TooMany)
            );
        }
    }
}
