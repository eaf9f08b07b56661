//! Some columns of the table, with their free lengths.

use super::diagonal::Diagonal;
use super::periods::Periodic;
use super::{SIDE, Words, across, bits_below};

#[derive(Default)]
pub struct Strip {
    pub first_q: u32,
    pub columns: usize,
    /// From the length `first_q` on.
    free: Vec<Words>,
    /// No word before this one has a length that the diagonal has too.
    low_water: usize,
}

impl Strip {
    /// Starts the columns with the lengths below `end` that no periodic row takes.
    #[inline(always)]
    pub fn begin(&mut self, first_q: u32, columns: usize, end: u32, periodic: &Periodic) {
        self.first_q = first_q;
        self.columns = columns;
        self.low_water = 0;
        // A window that starts at the last length reaches into the next word.
        let words = (end - first_q) as usize / 64 + 2;
        self.free.clear();
        self.free.resize(words, std::array::from_fn(|at| if at < columns { u64::MAX } else { 0 }));
        for (column, q) in (first_q..).take(columns).enumerate() {
            let shift = column as u32;
            let mut carried = bits_below(q.max(1) - first_q);
            let excesses = periodic.short_excesses(q).iter().chain(&[0]);
            for (words, &excesses) in self.free.iter_mut().zip(excesses) {
                words[column] = !(excesses << shift | carried);
                carried = excesses.unbounded_shr(64 - shift);
            }
            for at in periodic.long_excesses(q).map(|excess| (excess + shift) as usize) {
                if let Some(words) = self.free.get_mut(at / 64) {
                    words[column] &= !(1 << (at % 64));
                }
            }
        }
    }

    /// The least length that the diagonal and some column both have. No row can take a shorter one from
    /// below its windows.
    #[inline(always)]
    pub fn least_shared(&mut self, diagonal: &Diagonal) -> u32 {
        while let Some(words) = self.free.get(self.low_water) {
            let first = self.first_q + 64 * self.low_water as u32;
            let shared = words.iter().fold(0, |any, word| any | word) & diagonal.window(first);
            if shared != 0 {
                return first + shared.trailing_zeros();
            }
            self.low_water += 1;
        }
        u32::MAX
    }

    /// Each column's free lengths from `first` on.
    #[inline(always)]
    pub fn window(&self, first: u32) -> Words {
        let at = first - self.first_q;
        let [low, high] = [0, 1].map(|next| &self.free[at as usize / 64 + next]);
        std::array::from_fn(|column| across(low[column], high[column], at % 64))
    }

    /// Takes from each column some lengths of the window that starts at `first`.
    #[inline(always)]
    pub fn take(&mut self, first: u32, taken: &Words) {
        let at = first - self.first_q;
        let [low, high] = self.free[at as usize / 64..].first_chunk_mut().expect("it was read");
        for column in 0..SIDE {
            low[column] &= !(taken[column] << (at % 64));
            high[column] &= !(taken[column] >> 1 >> (63 - at % 64));
        }
    }
}
