//! The P-positions of one block, in the order in which the sieve finds them.

use super::layout::Place;

/// A list of places, kept as two columns: the sieve reads the bits and sinks read the ranks.
#[derive(Debug, Default)]
pub struct Found {
    bits: Vec<u32>,
    ranks: Vec<u32>,
    len: usize,
}

impl Found {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn bits(&self) -> &[u32] {
        &self.bits[..self.len]
    }

    pub fn ranks(&self) -> &[u32] {
        &self.ranks[..self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// `count` spare bits and ranks after the list, of which [`Self::keep`] then takes some.
    #[inline(always)]
    pub fn spare(&mut self, count: usize) -> (&mut [u32], &mut [u32]) {
        let spare = self.len..self.len + count;
        if self.bits.len() < spare.end {
            self.grow(spare.end);
        }
        (&mut self.bits[spare.clone()], &mut self.ranks[spare])
    }

    #[inline(always)]
    pub fn keep(&mut self, count: usize) {
        self.len += count;
    }

    #[inline(always)]
    pub fn push(&mut self, place: Place) {
        let (bits, ranks) = self.spare(1);
        bits[0] = place.bit;
        ranks[0] = place.rank;
        self.keep(1);
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        self.bits.resize(len + len / 8, 0);
        self.ranks.resize(len + len / 8, 0);
    }
}
