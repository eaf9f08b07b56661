//! The heads of a cut: their numbers, their order, and where their bites lead.

use std::ops::Range;

use smallvec::SmallVec;

use super::numbering::ByColumns;
use super::{Cut, Head};
use crate::game::Ranking;

/// A head's number, in lexicographic order of its columns and then its rows.
pub(crate) type HeadId = u32;

type Lengths = SmallVec<[u32; 32]>;

/// Where the positions lie that one bite in a head leaves. The bite cuts each tail down to `rows`
/// rows and `width` columns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HeadBite<'a> {
    pub leaves: HeadId,
    /// The rows that the bite takes out of the head. They start the tails in that head's block.
    pub fallen: &'a [u32],
    pub rows: usize,
    pub width: u32,
}

/// The numbering of all heads of a cut.
#[derive(Debug)]
pub(crate) struct Heads {
    pub cut: Cut,
    /// `[rows left - 1][length]`: among the heads that agree above a row, how many end there or have
    /// that row shorter than `length`.
    before: Vec<Vec<u64>>,
    /// By height: the same for the first row, where its least length is not the usual one.
    before_first: Vec<Option<Vec<u64>>>,
    by_columns: ByColumns,
}

/// Heads in the order in which they are solved.
pub(crate) struct LevelOrder {
    /// Level by level, and by number within a level.
    pub heads: Vec<HeadId>,
    /// How many each level has.
    pub sizes: Vec<u32>,
}

impl Heads {
    pub fn new(cut: Cut) -> Self {
        let mut before = Vec::<Vec<u64>>::new();
        let mut before_first = vec![None];
        for (height, &least) in (1..).zip(cut.least().iter().rev()) {
            let table = |least: u32| {
                let mut counts = vec![u64::from(least > 0); least as usize + 1];
                for length in least as usize..=cut.width() as usize {
                    counts.push(counts[length] + before.last().map_or(1, |next| next[length + 1]));
                }
                counts
            };
            before_first.push(cut.least_at(height).next().filter(|&x| x < least).map(table));
            before.push(table(least));
        }
        let with_height = |height: u32| {
            let usual = before[..height as usize].last();
            let table = before_first[height as usize].as_ref().or(usual);
            table.map_or(1, |table| table[cut.width() as usize + 1])
        };
        let by_columns = ByColumns::new(cut.columns(), cut.board().rows(), with_height);
        Self { cut, before, before_first, by_columns }
    }

    pub fn count(&self) -> u64 {
        self.by_columns.count
    }

    /// For each row of a head of this height, its table.
    #[inline]
    fn tables(&self, height: usize) -> impl Iterator<Item = &Vec<u64>> {
        let mut first = self.before_first[height].as_ref();
        self.before[..height].iter().rev().map(move |usual| first.take().unwrap_or(usual))
    }

    #[inline]
    pub fn id(&self, head: Head) -> HeadId {
        let terms = self.tables(self.cut.height(head.columns)).zip(head.rows);
        let of_rows: u64 = terms.map(|(before, &length)| before[length as usize]).sum();
        (self.by_columns.first(head.columns) + of_rows) as HeadId
    }

    /// The head of this number, which is written over `buffer`.
    pub fn get<'a>(&self, id: HeadId, buffer: &'a mut Vec<u32>) -> Head<'a> {
        let mut rest = self.by_columns.split(id.into(), buffer);
        for before in self.tables(self.cut.height(buffer)) {
            let Some(length) = before.partition_point(|&count| count <= rest).checked_sub(1) else {
                break;
            };
            rest -= before[length];
            buffer.push(length as u32);
        }
        let (columns, rows) = buffer.split_at(self.cut.columns());
        Head { columns, rows }
    }

    /// Calls `visit` with every head, in the order of their numbers.
    pub fn for_each(&self, mut visit: impl FnMut(Head)) {
        let mut columns = vec![0; self.cut.columns()];
        let mut rows = vec![];
        let mut least = vec![];
        loop {
            least.clear();
            least.extend(self.cut.least_at(self.cut.height(&columns)).chain([u32::MAX]));
            'rows: loop {
                if least[rows.len()] > 0 {
                    visit(Head { columns: &columns, rows: &rows });
                }
                let mut next = least[rows.len()];
                while next > rows.last().copied().unwrap_or(self.cut.width()) {
                    let Some(length) = rows.pop() else { break 'rows };
                    next = length + 1;
                }
                rows.push(next);
            }
            if !Ranking::advance(&mut columns, self.cut.board().rows()) {
                return;
            }
        }
    }

    /// What is left when a head has these columns and rows, and its tail so many rows and columns.
    #[inline]
    fn bite<'a>(
        &self,
        columns: &'a [u32],
        left: &'a [u32],
        rows: usize,
        width: u32,
    ) -> HeadBite<'a> {
        let head = self.cut.head(columns, left);
        HeadBite { leaves: self.id(head), fallen: &left[head.rows.len()..], rows, width }
    }

    /// Visits the bites in the rows of `head`, right of its columns, that leave a row with one of
    /// the lengths `kept`. The narrowest come first. It stops when `visit` gives false, and tells
    /// whether it came to the end.
    #[inline]
    pub fn all_row_bites(
        &self,
        head: Head,
        kept: Range<u32>,
        mut visit: impl FnMut(HeadBite) -> bool,
    ) -> bool {
        let (rows, width) = self.cut.block(head);
        let mut left = Lengths::from_slice(head.rows);
        (kept.start..kept.end.min(head.rows.first().copied().unwrap_or(0))).all(|kept| {
            left.copy_from_slice(head.rows);
            (0..left.len()).rev().filter(|&row| head.rows[row] > kept).all(|row| {
                left[row] = kept;
                visit(self.bite(head.columns, &left, rows, width.min(kept)))
            })
        })
    }

    /// Likewise for the bites in its columns that leave a column with one of the heights `kept`. The
    /// lowest come first.
    #[inline]
    pub fn all_column_bites(
        &self,
        head: Head,
        kept: Range<u32>,
        mut visit: impl FnMut(HeadBite) -> bool,
    ) -> bool {
        let (rows, width) = self.cut.block(head);
        let mut left = Lengths::from_slice(head.columns);
        (kept.start..kept.end.min(head.columns.first().copied().unwrap_or(0))).all(|kept| {
            left.copy_from_slice(head.columns);
            let head_rows = &head.rows[..head.rows.len().min(kept as usize)];
            let rows = rows.min(kept as usize - head_rows.len());
            (0..left.len()).rev().filter(|&col| head.columns[col] > kept).all(|col| {
                left[col] = kept;
                visit(self.bite(&left, head_rows, rows, width))
            })
        })
    }

    /// Likewise for the bites that eat the whole tail, and so leave one position whatever it is.
    #[inline]
    pub fn all_deciding_bites(&self, head: Head, mut visit: impl FnMut(HeadBite) -> bool) -> bool {
        self.all_column_bites(head, 0..head.rows.len() as u32 + 1, &mut visit)
            && self.all_row_bites(head, 0..1, visit)
    }

    /// Visits all other bites: those in the rows, and then those in the columns.
    #[inline]
    pub fn for_each_marking_bite(&self, head: Head, mut visit: impl FnMut(HeadBite)) {
        let mut visit = |bite: HeadBite| {
            visit(bite);
            true
        };
        self.all_row_bites(head, 1..u32::MAX, &mut visit);
        self.all_column_bites(head, head.rows.len() as u32 + 1..u32::MAX, visit);
    }

    pub fn in_level_order(&self) -> LevelOrder {
        let mut levels = Vec::with_capacity(self.count() as usize);
        let mut sizes = vec![0; self.cut.levels() as usize];
        self.for_each(|head| levels.push(self.cut.level(head) as u32));
        levels.iter().for_each(|&level| sizes[level as usize] += 1);
        let start = |end: &mut u32, size: &u32| Some(std::mem::replace(end, *end + size));
        let mut starts: Vec<_> = sizes.iter().scan(0, start).collect();
        let mut heads = vec![0; levels.len()];
        for (id, level) in (0..).zip(levels) {
            heads[starts[level as usize] as usize] = id;
            starts[level as usize] += 1;
        }
        LevelOrder { heads, sizes }
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::engines::SweepRanking;
    use crate::game::{Board, Rows};

    fn cuts(board: Board) -> Vec<Cut> {
        let by_size = iproduct!(0..4, [1, 5, 40, 300])
            .map(|(columns, size)| Cut::by_size(board, columns, size));
        let mut cuts: Vec<_> =
            (0..5).map(|depth| Cut::at_depth(board, depth)).chain(by_size).collect();
        if board.rows() > 1 && board.cols() > 5 {
            cuts.extend(cuts.clone().into_iter().map(|cut| cut.split_after(5)));
        }
        cuts
    }

    #[test]
    fn bites_lower_the_level_and_the_last_reader_is_the_highest_with_a_bite_into_the_block() {
        for cut in ["7x8", "3x30", "12x3"].iter().flat_map(|board| cuts(board.parse().unwrap())) {
            let heads = Heads::new(cut);
            let mut last = Vec::new();
            let mut claimed = Vec::new();
            heads.for_each(|head| {
                let level = heads.cut.level(head);
                last.push(level);
                claimed.push(heads.cut.last_reader(head));
                let mut reads = |bite: HeadBite| {
                    assert!(heads.cut.level(heads.get(bite.leaves, &mut vec![])) < level);
                    last[bite.leaves as usize] = level.max(last[bite.leaves as usize]);
                    true
                };
                heads.all_deciding_bites(head, &mut reads);
                heads.for_each_marking_bite(head, |bite| {
                    reads(bite);
                });
            });
            assert_eq!(claimed, last, "{:?}", heads.cut);
        }
    }

    #[test]
    fn the_blocks_tile_the_sweep_ranks_in_the_order_of_their_heads() {
        for (rows, cols) in [(1, 1), (1, 9), (6, 7), (3, 40), (70, 2)] {
            let board = Board::new(rows, cols).unwrap();
            let ranking = Ranking::new(board);
            for heads in cuts(board).into_iter().map(Heads::new) {
                let sweep_ranking = SweepRanking::new(board, heads.cut.columns());
                let mut id = 0;
                let mut rank = 0;
                let mut buffer = Vec::new();
                heads.for_each(|head| {
                    assert_eq!((heads.id(head), heads.get(id, &mut buffer)), (id, head));
                    let (tail_rows, width) = heads.cut.block(head);
                    head.whole_rows(tail_rows, &mut buffer);
                    assert_eq!(sweep_ranking.of_position(&ranking, Rows::new(&buffer)), rank);
                    assert_eq!(sweep_ranking.of_head(&ranking, head), rank);
                    id += 1;
                    rank += ranking.count(tail_rows, width);
                });
                assert_eq!((u64::from(id), Some(rank)), (heads.count(), board.positions()));
            }
        }
    }
}
