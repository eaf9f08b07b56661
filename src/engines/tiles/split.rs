//! A region's rows as a top, a pivot and a bottom, and how many there are of each.

/// The most rows in a top, and in a bottom.
pub const MOST_ROWS: usize = 10;

/// Counts stop at `u64::MAX`.
#[derive(Clone, Debug)]
pub struct Split {
    /// The greatest length of each row of a top.
    pub top: Vec<u32>,
    pub longest_pivot: u32,
    /// The greatest length of each row of a bottom.
    pub bottom: Vec<u32>,
    /// Tops with a row shorter than this were solved by the split before.
    pub base: u32,
    /// Pivots from this length on are left to the next split.
    pub end: u32,
    /// `[rows][length]`: the first so many rows of a top, where the last of them is at least so long.
    starts: Vec<Vec<u64>>,
    /// `[row][length]`: the rows of a bottom from this one on, where it is shorter than this.
    ends: Vec<Vec<u64>>,
}

impl Split {
    /// `limits` fall, and leave from 1 to [`MOST_ROWS`] rows on each side of the pivot.
    pub fn new(limits: &[u32], top_rows: usize) -> Self {
        let top = &limits[..top_rows];
        let pivot = limits[top_rows];
        let bottom = &limits[top_rows + 1..];
        let lengths = limits[0] as usize + 2;
        let mut starts = vec![vec![1u64; lengths]];
        for (row, &limit) in top.iter().enumerate() {
            let mut counts = vec![0u64; lengths];
            for length in (0..=limit as usize).rev() {
                counts[length] = counts[length + 1].saturating_add(starts[row][length]);
            }
            starts.push(counts);
        }
        let mut ends = vec![vec![1u64; lengths]];
        for &limit in bottom.iter().rev() {
            let mut counts = vec![0u64; lengths];
            for length in 1..lengths {
                let more = if length - 1 <= limit as usize { ends[0][length] } else { 0 };
                counts[length] = counts[length - 1].saturating_add(more);
            }
            ends.insert(0, counts);
        }
        Self {
            top: top.into(),
            longest_pivot: pivot,
            bottom: bottom.into(),
            base: 0,
            end: pivot + 1,
            starts,
            ends,
        }
    }

    pub fn between(&self, base: u32, end: u32) -> Self {
        Self { base, end, ..self.clone() }
    }

    /// How many ways there are to choose the first `rows` rows, with none shorter than `length`.
    #[inline]
    pub fn starts(&self, rows: usize, length: u32) -> u64 {
        self.starts[rows][length as usize]
    }

    /// How many ways there are to choose the bottom's rows from `row` on, all shorter than `length`.
    #[inline]
    pub fn ends(&self, row: usize, length: u32) -> u64 {
        self.ends[row][length as usize]
    }

    /// The tops that go with this length of the pivot.
    pub fn tops(&self, pivot: u32) -> u64 {
        self.starts(self.top.len(), pivot.max(self.base))
    }

    pub fn bottoms(&self, pivot: u32) -> u64 {
        self.ends(0, pivot.min(self.longest_pivot) + 1)
    }

    /// About how many stretches of bottoms there are that differ only in their last row.
    pub fn runs(&self, pivot: u32) -> f64 {
        let rows = self.bottom.len() as f64;
        let last = self.bottom[self.bottom.len() - 1].min(pivot);
        self.bottoms(pivot) as f64 * rows / (f64::from(last) + rows)
    }

    /// The number of some first rows. Those whose last row is longer come first.
    #[inline]
    pub fn number_of_start(&self, rows: &[u16]) -> u64 {
        (1..).zip(rows).map(|(count, &length)| self.starts(count, u32::from(length) + 1)).sum()
    }

    /// The copies that widen a shadow, which has a place for each choice of the bottom's rows from `row`
    /// on, to rows of `length`. Each new place takes from the one that is cut back by a column.
    pub fn widening(&self, row: usize, length: u32) -> impl Iterator<Item = Transfer> {
        let full_rows =
            (row..self.bottom.len()).take_while(move |&full| self.bottom[full] >= length);
        full_rows.scan((0, 0), move |(from, to), full| {
            *from += self.ends(full, length - 1) as usize;
            *to += self.ends(full, length) as usize;
            Some(Transfer { from: *from, to: *to, count: self.ends(full + 1, length) as usize })
        })
    }
}

/// So many places in a row are copied.
#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    pub from: usize,
    pub to: usize,
    pub count: usize,
}

/// How many different lengths some rows have, besides 0.
#[inline]
pub fn steps(lengths: impl IntoIterator<Item = u32>) -> usize {
    let mut above = 0;
    lengths
        .into_iter()
        .filter(|&length| std::mem::replace(&mut above, length) != length && length > 0)
        .count()
}
