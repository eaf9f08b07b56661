//! Numbering the positions of a region in lexicographic order.

use std::ops::RangeInclusive;

use super::{Region, Rows};

#[derive(Debug)]
pub(crate) struct RegionRanking {
    cells: u64,
    height: usize,
    /// For each row that can be longer than 1. A row of length 1 always adds 1 to the rank.
    rows: Vec<RowCounts>,
}

#[derive(Debug)]
struct RowCounts {
    limit: u32,
    /// The numbers of cells that can be left for this row and those below, as far as they differ.
    spare: RangeInclusive<u64>,
    /// `[spare][length]`: the ways to fill the rows from this one on, with this one shorter.
    shorter: Vec<u64>,
}

impl RowCounts {
    fn with(&self, spare: u64) -> &[u64] {
        let width = self.limit as usize + 2;
        &self.shorter[(spare.min(*self.spare.end()) - self.spare.start()) as usize * width..]
            [..width]
    }

    /// With no counts yet.
    fn all(region: &Region) -> Vec<Self> {
        let limits = region.limits();
        let cells = region.cells();
        let mut above = 0;
        let area = Rows::new(&limits).cells();
        let row = |&limit: &u32| {
            let most = cells.min(area - above);
            let spare = cells.saturating_sub(above).min(most)..=most;
            above += u64::from(limit);
            Self { limit, spare, shorter: Vec::new() }
        };
        limits.iter().take_while(|&&limit| limit > 1).map(row).collect()
    }
}

impl RegionRanking {
    pub fn bytes(region: &Region) -> f64 {
        let entries =
            |x: &RowCounts| (x.spare.end() - x.spare.start() + 1) as f64 * f64::from(x.limit + 2);
        8.0 * RowCounts::all(region).iter().map(entries).sum::<f64>()
    }

    /// The number of positions must fit in `u64`.
    pub fn new(region: &Region) -> Self {
        let mut rows = RowCounts::all(region);
        let height = region.bounding_box().rows() as usize;
        for row in (0..rows.len()).rev() {
            let rest = |spare: u64, length: u32| match rows.get(row + 1) {
                Some(next) => next.with(spare)[length.min(next.limit) as usize + 1],
                None => 1 + spare.min((height - row - 1) as u64),
            };
            let mut shorter = Vec::new();
            for spare in rows[row].spare.clone() {
                shorter.extend([0, 1]);
                for length in 1..=rows[row].limit {
                    let ways =
                        spare.checked_sub(length.into()).map_or(0, |left| rest(left, length));
                    shorter.push(ways.saturating_add(shorter[shorter.len() - 1]));
                }
            }
            rows[row].shorter = shorter;
        }
        Self { cells: region.cells(), height, rows }
    }

    /// The positions, with the empty board.
    pub fn count(&self) -> u64 {
        match self.rows.first() {
            Some(first) => first.with(self.cells)[first.limit as usize + 1],
            None => 1 + self.cells.min(self.height as u64),
        }
    }

    pub fn rank(&self, rows: Rows) -> u64 {
        let mut spare = self.cells;
        let mut rank = rows.len().saturating_sub(self.rows.len()) as u64;
        for (&length, counts) in rows.iter().zip(&self.rows) {
            rank += counts.with(spare)[length as usize];
            spare -= u64::from(length);
        }
        rank
    }

    /// The position of this rank, which is written over `lengths`.
    pub fn unrank<'a>(&self, mut rank: u64, lengths: &'a mut Vec<u32>) -> Rows<'a> {
        let mut spare = self.cells;
        let mut rows = self.rows.iter();
        lengths.clear();
        while rank > 0
            && let Some(counts) = rows.next()
        {
            let shorter = counts.with(spare);
            let length = shorter.partition_point(|&count| count <= rank) - 1;
            rank -= shorter[length];
            spare -= length as u64;
            lengths.push(length as u32);
        }
        lengths.resize(self.height.min(lengths.len() + rank as usize), 1);
        Rows::new(lengths)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]

        #[test]
        fn ranks_count_up_in_lexicographic_order((region, positions) in crate::game::regions()) {
            let ranking = RegionRanking::new(&region);
            prop_assert_eq!(ranking.count(), positions.len() as u64);
            for (rank, rows) in (0..).zip(positions.iter().map(|x| x.rows())) {
                prop_assert_eq!(ranking.rank(Rows::new(&rows)), rank);
                prop_assert_eq!(ranking.unrank(rank, &mut Vec::new()).to_vec(), rows);
            }
        }
    }
}
