//! The lengths that no P-position (p, a, a) has taken so far.
//!
//! One strip takes lengths while later ones read. But a band reads only below its windows, and its windows
//! reach down to the least length that an earlier strip could take. So what it reads is final.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::across;

pub struct Diagonal {
    taken: Vec<AtomicU64>,
    top: AtomicU32,
}

impl Diagonal {
    pub fn new(last_r: u32) -> Self {
        // Only 2r lengths can be in use, so (p, r, r) has p ≤ 2r + 1.
        let words = (2 * last_r as usize + 1) / 64 + 1;
        Self { taken: (0..words).map(|_| AtomicU64::new(0)).collect(), top: AtomicU32::new(0) }
    }

    /// The free lengths from this one on, a bit for each.
    #[inline(always)]
    pub fn window(&self, first: u32) -> u64 {
        let word = |at: usize| self.taken.get(at).map_or(0, |word| word.load(Relaxed));
        let at = first as usize / 64;
        !across(word(at), word(at + 1), first % 64)
    }

    /// All lengths from this one on are free.
    pub fn top(&self) -> u32 {
        self.top.load(Relaxed)
    }

    pub fn take(&self, length: u32) {
        self.taken[length as usize / 64].fetch_or(1 << (length % 64), Relaxed);
        self.top.fetch_max(length + 1, Relaxed);
    }
}
