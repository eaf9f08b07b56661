//! Solving a band by a strip.
//!
//! A cell takes the least length that it can. So all cells can first try the lowest window, then those
//! that are left can try the next, and so on.

use super::band::{Band, History, Window, Windows};
use super::diagonal::Diagonal;
use super::show::{Found, Watch};
use super::strip::Strip;
use super::{SIDE, Words, bits_below};

/// What is the same for all tiles.
pub struct Setting<'a> {
    pub diagonal: Diagonal,
    /// Only the lengths below this one are taken.
    pub end: u32,
    /// The lengths in a window, at most 64.
    pub width: u32,
    pub watch: &'a Watch,
    /// A band keeps a history once its windows are so near to q.
    pub history_from: Option<u32>,
}

/// The cells that have yet to take a length.
#[derive(Default)]
pub struct Pending {
    /// All ones for each. It is written by the first window.
    cells: [Words; SIDE],
    count: u32,
}

pub struct Tile<'a> {
    pub setting: &'a Setting<'a>,
    pub band: &'a mut Band,
    pub strip: &'a mut Strip,
    pub pending: &'a mut Pending,
    pub found: &'a mut Found,
}

impl Tile<'_> {
    /// `least_shared` is the strip's.
    #[inline(always)]
    pub fn solve(mut self, least_shared: u32) {
        let Setting { ref diagonal, end, width, history_from, .. } = *self.setting;
        let first_q = self.strip.first_q;
        let live = self.band.live_words();
        let low = self.band.low.min(least_shared).max(first_q);
        if history_from.is_some_and(|near| low - first_q < near) {
            let new = || Box::new(History { first_q, excesses: Default::default() });
            self.band.history.get_or_insert_with(new);
        }
        self.pending.count = self.cells();
        let mut first = self.band.next_free(low);
        let mut windows = Windows::new();
        let mut top = first;
        let mut is_first = true;
        while first < end && (first < self.band.top || self.pending.count > 0) {
            let lengths = width.min(end - first);
            let inside = bits_below(width.min(end - first));
            let mut rows = self.band.free_from(first, diagonal);
            (0..SIDE).for_each(|row| rows[row] &= live[row] & inside);
            if self.pending.count > 0 {
                self.try_window(first, &mut rows, std::mem::take(&mut is_first));
            }
            let all_have = (0..SIDE).fold(inside, |all, row| all & (rows[row] | !live[row]));
            let last_lacking = 64 - (inside & !all_have).leading_zeros();
            if last_lacking > 0 {
                top = first + last_lacking;
            }
            let window = Window::new(first, rows);
            if !window.is_empty() {
                windows.push(window);
            }
            let after = first + lengths;
            first = self.band.next_free(after);
            if first > after {
                top = first;
            }
        }
        windows.retain(|window| window.first < top);
        self.band.low = low;
        self.band.windows = windows;
        self.band.top = top;
    }

    /// Whether the band's rows begin in this tile, which then has only the cells with r ≤ q.
    #[inline(always)]
    fn is_on_diagonal(&self) -> bool {
        self.band.first_r == self.strip.first_q
    }

    #[inline(always)]
    fn cells(&self) -> u32 {
        let rows = self.band.live.count_ones();
        let columns = self.strip.columns as u32;
        match self.is_on_diagonal() {
            true => (0..rows).map(|row| columns - row).sum(),
            false => rows * columns,
        }
    }

    /// Lets each pending cell take a length of the window from `first` on, if it can.
    #[inline(always)]
    fn try_window(&mut self, first: u32, rows: &mut Words, is_first: bool) {
        let before = self.strip.window(first);
        let mut columns = before;
        let may_end = first < self.strip.first_q + self.strip.columns as u32;
        let is_watched =
            self.band.history.is_some() || self.setting.watch.covers(self.band.first_r, first);
        if may_end || is_watched || self.is_on_diagonal() {
            if is_first {
                self.pending.cells = [[u64::MAX; SIDE]; SIDE];
            }
            self.take_one_by_one(first, rows, &mut columns);
        } else {
            match is_first {
                true => take_quickly::<true>(rows, &mut columns, &mut self.pending.cells),
                false => take_quickly::<false>(rows, &mut columns, &mut self.pending.cells),
            }
            let taken: Words = std::array::from_fn(|column| before[column] ^ columns[column]);
            self.pending.count -= taken.iter().map(|word| word.count_ones()).sum::<u32>();
            self.found.count(first, &taken);
        }
        self.strip.take(first, &std::array::from_fn(|column| before[column] ^ columns[column]));
    }

    /// Like [`take_quickly`], for cells that begin or end a row, or whose positions are wanted.
    fn take_one_by_one(&mut self, first: u32, rows: &mut Words, columns: &mut Words) {
        let first_r = self.band.first_r;
        let first_q = self.strip.first_q;
        for (row, r) in (0..SIDE).zip(first_r..) {
            let first_column = r.saturating_sub(first_q) as usize;
            for column in first_column..self.strip.columns {
                let both = rows[row] & columns[column] & self.pending.cells[row][column];
                if both == 0 {
                    continue;
                }
                let bit = both & both.wrapping_neg();
                let p = first + bit.trailing_zeros();
                let q = first_q + column as u32;
                rows[row] ^= bit;
                columns[column] ^= bit;
                self.pending.cells[row][column] = 0;
                self.pending.count -= 1;
                self.found.positions.push([p, q, r]);
                if let Some(history) = &mut self.band.history {
                    let excesses = &mut history.excesses[row];
                    let at = (q - history.first_q.max(r)) as usize;
                    excesses.resize(excesses.len().max(at + 1), 0);
                    excesses[at] = p - q;
                }
                if q == r {
                    self.setting.diagonal.take(p);
                    rows[row + 1..].iter_mut().for_each(|later| *later &= !bit);
                }
                if p == q {
                    self.band.live &= !(1 << row);
                    self.pending.cells[row][column..].fill(0);
                    self.pending.count -= (self.strip.columns - column - 1) as u32;
                }
            }
        }
    }
}

/// Each pending cell takes the least length that its row and its column both have.
#[inline(always)]
fn take_quickly<const ALL_PENDING: bool>(
    rows: &mut Words,
    columns: &mut Words,
    pending: &mut [Words; SIDE],
) {
    // One row's cells wait for each other, so several rows go at once.
    const AT_ONCE: usize = 4;
    let groups = rows.as_chunks_mut::<AT_ONCE>().0.iter_mut();
    for (own, pending) in groups.zip(pending.as_chunks_mut::<AT_ONCE>().0) {
        let mut rows = *own;
        for at in 0..SIDE {
            let mut column = columns[at];
            for (row, pending) in rows.iter_mut().zip(pending.iter_mut()) {
                let was_pending = if ALL_PENDING { u64::MAX } else { pending[at] };
                let both = *row & was_pending & column;
                let bit = both & both.wrapping_neg();
                *row ^= bit;
                column ^= bit;
                pending[at] = std::hint::select_unpredictable(both == 0, was_pending, 0);
            }
            columns[at] = column;
        }
        *own = rows;
    }
}
