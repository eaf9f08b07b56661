//! The *slots* of the bottoms: run by run in lexicographic order. A run's first slot is its *head*.
//!
//! A run is named by its *upper* rows, which are all of the bottom's but the last. Narrower bottoms come first, so
//! a bottom has the same slot for every r.

#[derive(Debug)]
pub struct Bottoms {
    /// Of each upper row.
    limits: Vec<u32>,
    last_limit: u32,
    /// `[row][length]`: the slots for the rows from an upper row on, with that one shorter than `length`.
    shorter: Vec<Vec<usize>>,
}

impl Bottoms {
    pub fn new(limits: &[u32]) -> Self {
        let (&last_limit, limits) = limits.split_last().expect("a bottom has a row");
        let shorter = vec![vec![0]; limits.len()];
        let mut bottoms = Self { limits: limits.into(), last_limit, shorter };
        for row in (0..limits.len()).rev() {
            for length in 0..=limits[row] {
                let more = bottoms.shorter[row][length as usize] + bottoms.slots(row + 1, length);
                bottoms.shorter[row].push(more);
            }
        }
        bottoms
    }

    pub fn upper_rows(&self) -> usize {
        self.limits.len()
    }

    /// For the rows from `row` on, if none is longer than `width`.
    #[inline]
    pub fn slots(&self, row: usize, width: u32) -> usize {
        match self.shorter.get(row) {
            Some(shorter) => shorter[width.min(self.limits[row]) as usize + 1],
            None => self.run_length(width),
        }
    }

    /// If the row above the last has this length.
    #[inline(always)]
    pub fn run_length(&self, above: u32) -> usize {
        above.min(self.last_limit) as usize + 1
    }

    /// The head of a run, among the slots for the rows from `row` on.
    #[inline(always)]
    pub fn head(&self, upper: &[u32], row: usize) -> usize {
        (row..upper.len()).map(|row| self.shorter[row][upper[row] as usize]).sum()
    }

    /// Goes on to the next run, if there is one.
    #[inline(always)]
    pub fn advance(&self, upper: &mut [u32]) -> bool {
        for row in (0..upper.len()).rev() {
            if upper[row] < self.limits[row] && (row == 0 || upper[row] < upper[row - 1]) {
                upper[row] += 1;
                return true;
            }
            upper[row] = 0;
        }
        false
    }

    /// The longest that the bottom's first row can be.
    pub fn width(&self) -> u32 {
        self.limits.first().copied().unwrap_or(self.last_limit)
    }

    /// *Widening*: if the row above `row` has this `length` and then grows by one, new runs come in. Calls `visit`
    /// with the upper rows and the length of each that a bite of that new cell cuts back to `upper`.
    #[inline(always)]
    pub fn for_each_wider<const UPPER: usize>(
        &self,
        mut upper: [u32; UPPER],
        row: usize,
        length: u32,
        mut visit: impl FnMut(&[u32], usize),
    ) {
        for longer in row..UPPER {
            if upper[longer] != length || length == self.limits[longer] {
                return;
            }
            upper[longer] += 1;
            visit(&upper, self.run_length(upper[UPPER - 1]));
        }
    }
}
