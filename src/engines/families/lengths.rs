//! Sets of first rows, and the search for the least that is free.

use super::children::Strips;

/// A set of first rows.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Lengths {
    /// So many words before the first are left out.
    skipped: usize,
    words: Vec<u64>,
}

impl Lengths {
    /// An empty set that will have no member below `least`.
    pub fn at_least(least: u32) -> Self {
        Self { skipped: least as usize / 64, words: Vec::new() }
    }

    pub fn insert(&mut self, length: u32) {
        let word = length as usize / 64 - self.skipped;
        self.words.resize(self.words.len().max(word + 1), 0);
        self.words[word] |= 1 << (length % 64);
    }

    pub fn bytes(&self) -> u64 {
        48 + 8 * self.words.capacity() as u64
    }

    fn word(&self, at: usize) -> u64 {
        self.words.get(at.wrapping_sub(self.skipped)).copied().unwrap_or(0)
    }

    /// The members from `least` on, each less `least`.
    pub fn from(&self, least: u32) -> Self {
        let shifted =
            |at| (u128::from(self.word(at + 1)) << 64 | u128::from(self.word(at))) >> (least % 64);
        let mut words: Vec<_> = (least as usize / 64..self.skipped + self.words.len())
            .map(|at| shifted(at) as u64)
            .collect();
        words.pop_if(|last| *last == 0);
        Self { skipped: 0, words }
    }

    /// The first length from `least` on that is no member.
    pub fn first_gap(&self, least: u32) -> u32 {
        self.first_outside(self, least, |_| true)
    }

    /// The first length from `least` on that is in neither set, and that `accepts` does.
    #[inline]
    pub fn first_outside(&self, other: &Self, least: u32, accepts: impl Fn(u32) -> bool) -> u32 {
        let mut at = least as usize / 64;
        let mut free = !(self.word(at) | other.word(at)) & u64::MAX << (least % 64);
        loop {
            while free != 0 {
                let length = 64 * at as u32 + free.trailing_zeros();
                if accepts(length) {
                    return length;
                }
                free &= free - 1;
            }
            at += 1;
            free = !(self.word(at) | other.word(at));
        }
    }
}

pub trait Children {
    /// The least first row from `q` on that is not `used`, and that neither a child nor one of the `lesser`
    /// families has with this `q`. It is asked for one `q` after another.
    fn least_free(&mut self, q: u32, used: &Lengths, lesser: &Strips) -> u32;
}
