//! Some rows of the table, with their free lengths.
//!
//! ```text
//!  lengths →          low                                     top
//!  as on the diagonal  | window | none free | window | none |  all free
//! ```
//!
//! Nothing is assumed of how many windows there are. They are cut anew for each tile, each from the least
//! free length that the one before leaves, until they hold all that is free below the top.

use smallvec::SmallVec;

use super::diagonal::Diagonal;
use super::{SIDE, Words, bits_below};

#[derive(Clone, Copy)]
pub struct Window {
    pub first: u32,
    /// The lengths that some row has.
    any: u64,
    pub free: Words,
}

pub type Windows = SmallVec<[Window; 2]>;

pub struct Band {
    pub first_r: u32,
    /// A bit for each row that has neither ended nor been proved periodic.
    pub live: u16,
    pub low: u32,
    /// Rising, and apart.
    pub windows: Windows,
    pub top: u32,
    pub history: Option<Box<History>>,
}

/// The values of p − q in rows whose periods may be about to begin.
pub struct History {
    pub first_q: u32,
    pub excesses: [Vec<u32>; SIDE],
}

impl Window {
    #[inline(always)]
    pub fn new(first: u32, free: Words) -> Self {
        Self { first, any: free.iter().fold(0, |any, word| any | word), free }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.any == 0
    }
}

impl Band {
    /// Rows that have taken nothing yet.
    pub fn new(first_r: u32, rows: u32, diagonal: &Diagonal) -> Self {
        let live = bits_below(rows) as u16;
        let top = diagonal.top();
        Self { first_r, live, low: top, windows: Windows::new(), top, history: None }
    }

    /// All ones for each live row.
    #[inline(always)]
    pub fn live_words(&self) -> Words {
        std::array::from_fn(|row| if self.live >> row & 1 == 1 { u64::MAX } else { 0 })
    }

    /// No row has a free length from `least` up to this one.
    #[inline(always)]
    pub fn next_free(&self, least: u32) -> u32 {
        if least < self.low {
            return least;
        }
        for window in &self.windows {
            let later = window.any & !bits_below(least.saturating_sub(window.first));
            if later != 0 {
                return window.first + later.trailing_zeros();
            }
        }
        self.top.max(least)
    }

    /// Each row's free lengths from `first` on, if it is live.
    #[inline(always)]
    pub fn free_from(&self, first: u32, diagonal: &Diagonal) -> Words {
        let mut shared = !bits_below(self.top.saturating_sub(first));
        if first < self.low {
            shared |= diagonal.window(first) & bits_below(self.low - first);
        }
        let mut free = [shared; SIDE];
        for window in self.windows.iter().filter(|window| window.first.abs_diff(first) < 64) {
            let up = window.first.saturating_sub(first);
            let down = first.saturating_sub(window.first);
            for (free, own) in free.iter_mut().zip(&window.free) {
                *free |= own << up >> down;
            }
        }
        free
    }

    /// The free lengths of one row from `least`, which is not below `low`, up to the top.
    pub fn free_of_row(&self, row: usize, least: u32) -> Vec<u32> {
        let of_window = |window: &Window| {
            let first = window.first;
            let free = window.free[row];
            (0..64).filter(move |bit| free >> bit & 1 == 1).map(move |bit| first + bit)
        };
        let lengths = self.windows.iter().flat_map(of_window);
        lengths.filter(|length| (least..self.top).contains(length)).collect()
    }
}
