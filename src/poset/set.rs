//! A set of an order's points, as bits.

use std::ops::{BitAnd, BitOr, Sub};

use super::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Set<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Set<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    pub fn has(&self, point: Point) -> bool {
        self.0[point / 64] >> (point % 64) & 1 == 1
    }

    pub fn insert(&mut self, point: Point) {
        self.0[point / 64] |= 1 << (point % 64);
    }

    pub fn remove(&mut self, point: Point) {
        self.0[point / 64] &= !(1 << (point % 64));
    }

    /// The one with the lowest number. Nothing else of the set is below it in the order.
    pub fn first(&self) -> Option<Point> {
        let at = self.0.iter().position(|&word| word != 0)?;
        Some(64 * at + self.0[at].trailing_zeros() as usize)
    }

    pub fn pop_first(&mut self) -> Option<Point> {
        let first = self.first()?;
        self.remove(first);
        Some(first)
    }

    pub fn points(mut self) -> impl Iterator<Item = Point> {
        std::iter::from_fn(move || self.pop_first())
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }
}

impl<const WORDS: usize> FromIterator<Point> for Set<WORDS> {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut set = Self::EMPTY;
        points.into_iter().for_each(|point| set.insert(point));
        set
    }
}

impl<const WORDS: usize> BitOr for Set<WORDS> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }
}

impl<const WORDS: usize> BitAnd for Set<WORDS> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl<const WORDS: usize> Sub for Set<WORDS> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & !other.0[at]))
    }
}
