//! The positions below one position: numbering them, and finding who can move to whom.
//!
//! This shares nothing with the sieve, so it can check a store.

use super::{Bite, Board};

/// All staircases that fit inside one, in lexicographic order.
#[derive(Debug)]
pub(crate) struct Below {
    limits: Vec<u32>,
    /// `[row][length]`: the ways to fill the rows from `row` on, that row shorter than `length`.
    shorter: Vec<Vec<u64>>,
}

impl Below {
    /// How many staircases fit inside the rows `limits`: rounded, and infinite past `f64`.
    pub fn estimate(limits: &[u32]) -> f64 {
        let mut at_most = vec![1.0];
        for &limit in limits.iter().rev() {
            at_most.resize(limit as usize + 1, at_most[at_most.len() - 1]);
            for length in 1..at_most.len() {
                at_most[length] += at_most[length - 1];
            }
        }
        at_most[at_most.len() - 1]
    }

    /// The count must fit in `u64`.
    pub fn new(limits: Vec<u32>) -> Self {
        let mut shorter: Vec<Vec<u64>> = Vec::new();
        for &limit in limits.iter().rev() {
            let mut counts = vec![0];
            for length in 0..=limit as usize {
                let rest = shorter.last().map_or(1, |next| next[(length + 1).min(next.len() - 1)]);
                counts.push(counts[length] + rest);
            }
            shorter.push(counts);
        }
        shorter.reverse();
        Self { limits, shorter }
    }

    pub fn of_board(board: Board) -> Self {
        Self::new(vec![board.cols(); board.rows() as usize])
    }

    pub fn count(&self) -> u64 {
        self.shorter.first().map_or(1, |counts| counts[counts.len() - 1])
    }

    pub fn rank(&self, rows: &[u32]) -> u64 {
        rows.iter().zip(&self.shorter).map(|(&length, counts)| counts[length as usize]).sum()
    }

    /// The rows of the staircase of this rank, without the empty ones.
    pub fn unrank(&self, mut rank: u64) -> Vec<u32> {
        let lengths = self.shorter.iter().map(|counts| {
            let length = counts.partition_point(|&count| count <= rank) - 1;
            rank -= counts[length];
            length as u32
        });
        lengths.take_while(|&length| length > 0).collect()
    }

    /// Calls `visit` with each bite that leaves `rows`, and the rank, if below `end`, of each
    /// staircase that it is made in. Such a *parent* is `rows` with more cells in one of its
    /// notches.
    pub fn for_each_parent<E>(
        &self,
        rows: &[u32],
        end: u64,
        mut visit: impl FnMut(Bite, u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let length_of = |row: usize| rows.get(row).copied().unwrap_or(0);
        let own_rank = self.rank(rows);
        let mut raised = Vec::<u32>::new();
        for top in 0..self.limits.len().min(rows.len() + 1) {
            let floor = length_of(top);
            let above = top.checked_sub(1).map_or(u32::MAX, length_of);
            let mut rank = own_rank;
            let mut length = floor;
            raised.clear();
            // Rows from `top` on have the lengths `raised`, and the next is tried after `length`.
            while rank < end {
                let row = top + raised.len();
                let in_notch = row < self.limits.len() && length_of(row) == floor;
                if in_notch && length < self.limits[row].min(*raised.last().unwrap_or(&above)) {
                    let counts = &self.shorter[row][length as usize..];
                    rank += counts[1] - counts[0];
                    raised.push(length + 1);
                    length = floor;
                    if rank < end {
                        visit(Bite { row: top as u32 + 1, col: floor + 1 }, rank)?;
                    }
                } else {
                    let Some(longer) = raised.pop() else { break };
                    if in_notch {
                        let counts = &self.shorter[row];
                        rank -= counts[length as usize] - counts[floor as usize];
                    }
                    length = longer;
                }
            }
        }
        Ok(())
    }

    /// Calls `visit` with each bite in `rows`, column by column, and the rank of what it leaves.
    pub fn for_each_child(&self, rows: &[u32], mut visit: impl FnMut(Bite, u64)) {
        let own_rank = self.rank(rows);
        let mut longer = rows.len();
        for kept in 0..rows.first().map_or(0, |&first| first as usize) {
            longer = rows[..longer].partition_point(|&length| length as usize > kept);
            let mut rank = own_rank;
            for (row, (&length, counts)) in
                rows[..longer].iter().zip(&self.shorter).enumerate().rev()
            {
                rank -= counts[length as usize] - counts[kept];
                visit(Bite { row: row as u32 + 1, col: kept as u32 + 1 }, rank);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::Staircase;

    proptest! {
        #![proptest_config(crate::testing::seeded(40))]

        #[test]
        fn agrees_with_trying_every_bite(mut limits in prop::collection::vec(1u32..8, 0..6)) {
            limits.sort_by(|a, b| b.cmp(a));
            let below = Below::new(limits.clone());
            prop_assert_eq!(below.count() as f64, Below::estimate(&limits));
            let mut parents = vec![vec![]; below.count() as usize];
            for rank in 0..below.count() {
                let position = Staircase::from_rows(&below.unrank(rank)).unwrap();
                prop_assert_eq!(below.rank(&position.rows()), rank);
                let mut children = vec![];
                below.for_each_child(&position.rows(), |bite, child| children.push((bite, child)));
                children.sort_unstable();
                let left = |bite| (bite, below.rank(&position.after(bite).unwrap().rows()));
                prop_assert_eq!(&children, &position.bites().map(left).collect::<Vec<_>>());
                for (bite, child) in children {
                    parents[child as usize].push((rank, bite));
                }
            }
            for ((rank, expected), end) in (0..).zip(parents).zip([u64::MAX, 40].iter().cycle()) {
                let mut found = vec![];
                let keep = |bite, parent| {
                    found.push((parent, bite));
                    Ok::<_, ()>(())
                };
                below.for_each_parent(&below.unrank(rank), *end, keep).unwrap();
                found.sort_unstable();
                prop_assert_eq!(&found[..], &expected[..expected.partition_point(|x| x.0 < *end)]);
            }
        }
    }
}
