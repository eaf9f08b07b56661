//! Boxes, and the divisors of a number, which are a box with an axis for each prime.

use itertools::Itertools;

use super::boxes::{Axis, Boxes};
use super::{Kind, Point, Poset, PosetError};

/// Boxes whose sides differ only in their order have their points numbered alike.
pub(crate) struct Grid {
    sides: Vec<usize>,
    strides: Vec<usize>,
    primes: Option<Vec<u128>>,
}

impl Grid {
    pub(super) fn of_box(sides: &[u32]) -> Result<Self, PosetError> {
        Self::new(sides.iter().map(|&side| side as usize).collect(), None)
    }

    pub(super) fn of_divisors(number: u128) -> Result<Self, PosetError> {
        let factors = num_prime::nt_funcs::factorize128(number);
        let sides = factors.values().map(|exponent| exponent + 1).collect();
        Self::new(sides, Some(factors.into_keys().collect()))
    }

    /// The longest side makes the chains. The others then go from the shortest to the longest, which
    /// keeps the diagram small.
    fn new(sides: Vec<usize>, primes: Option<Vec<u128>>) -> Result<Self, PosetError> {
        let mut axes = (0..sides.len()).sorted_by_key(|&axis| sides[axis]).collect_vec();
        axes.rotate_right(sides.len().min(1));
        let mut strides = vec![0; sides.len()];
        let mut points = 1usize;
        for axis in axes {
            strides[axis] = points;
            points = points.saturating_mul(sides[axis]);
        }
        if points > Poset::MOST_ELEMENTS {
            return Err(PosetError::TooManyElements);
        }
        Ok(Self { sides, strides, primes })
    }

    /// It is the same for two grids if they are the same order.
    pub fn shape(&self) -> Vec<usize> {
        self.long_axes().map(|axis| self.sides[axis]).sorted().collect()
    }

    fn long_axes(&self) -> impl Iterator<Item = usize> {
        (0..self.sides.len()).filter(|&axis| self.sides[axis] > 1)
    }

    fn points(&self) -> std::ops::Range<Point> {
        0..self.sides.iter().product()
    }

    /// It counts from 0.
    fn coordinate(&self, point: Point, axis: usize) -> usize {
        point / self.strides[axis] % self.sides[axis]
    }

    pub(super) fn above(&self) -> Vec<Vec<Point>> {
        let above = |point| {
            let axes = self.long_axes().filter(|&x| self.coordinate(point, x) + 1 < self.sides[x]);
            axes.map(|axis| point + self.strides[axis]).collect()
        };
        self.points().map(above).collect()
    }

    pub(super) fn boxes(&self) -> Boxes {
        let axes = self
            .long_axes()
            .map(|axis| Axis { side: self.sides[axis], stride: self.strides[axis] });
        Boxes::new(axes.collect())
    }

    /// The box, or the divisors, of all that is at or below `point`.
    pub fn up_to(&self, point: Point) -> Poset {
        let coordinates = (0..self.sides.len()).map(|axis| self.coordinate(point, axis) as u32);
        Poset(match &self.primes {
            None => Kind::Box(coordinates.map(|coordinate| coordinate + 1).collect()),
            Some(primes) => {
                Kind::Divisors(primes.iter().zip(coordinates).map(|(p, x)| p.pow(x)).product())
            }
        })
    }

    pub(super) fn name(&self, point: Point) -> String {
        match self.up_to(point).0 {
            Kind::Box(sides) => sides.iter().join(":"),
            Kind::Divisors(number) => number.to_string(),
            _ => unreachable!("a part of a grid is a grid"),
        }
    }
}
