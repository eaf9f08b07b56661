//! Boxes, and the divisors of a number, which are a box with an axis for each prime.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::boxes::{Axis, Boxes};
use super::{Kind, Point, Poset, PosetError};

/// Boxes whose sides differ only in their order have their points numbered alike.
pub(crate) struct Grid {
    sides: Vec<usize>,
    strides: Vec<usize>,
    primes: Option<Vec<u128>>,
}

/// The exponent of each prime in a `number` from 1 to 2⁶⁴.
fn factorize(number: u128) -> BTreeMap<u128, usize> {
    // Without its twos, even 2⁶⁴ fits in a word.
    let twos = number.trailing_zeros();
    let odd = machine_factor::factorize((number >> twos) as u64);
    let powers = odd.factors.into_iter().zip(odd.powers).take(odd.len);
    let mut factors =
        BTreeMap::from_iter(powers.map(|(prime, power)| (prime.into(), power.into())));
    factors.insert(2, twos as usize);
    factors.retain(|&prime, &mut exponent| prime > 1 && exponent > 0);
    factors
}

impl Grid {
    pub(super) fn of_box(sides: &[u32]) -> Result<Self, PosetError> {
        Self::new(sides.iter().map(|&side| side as usize).collect(), None)
    }

    pub(super) fn of_divisors(number: u128) -> Result<Self, PosetError> {
        let factors = factorize(number);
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

#[cfg(test)]
mod tests {
    use super::*;

    fn is_prime(number: u128) -> bool {
        let number = number as u64;
        (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
    }

    #[test]
    fn factorizes_small_numbers_and_products_of_primes() {
        let primes =
            Vec::from_iter((2..70_000).chain(4_294_967_000..1 << 32).filter(|&x| is_prime(x)));
        let mut random = fastrand::Rng::with_seed(1974);
        for number in 1..20_000 {
            let factors = factorize(number);
            assert!(factors.keys().all(|&factor| is_prime(factor)), "{number}");
            let powers = factors.iter().map(|(prime, &exponent)| prime.pow(exponent as u32));
            assert_eq!(powers.product::<u128>(), number);
        }
        for _ in 0..2000 {
            let mut expected = BTreeMap::new();
            let mut number = 1;
            for _ in 0..random.usize(1..20) {
                let ends = [&primes[..20], &primes, &primes[primes.len() - 20..]];
                let among = ends[random.usize(..3)];
                let prime = *random.choice(among).unwrap();
                let exponent = random.usize(1..=2);
                if prime.pow(exponent as u32) <= (1 << 64) / number {
                    number *= prime.pow(exponent as u32);
                    *expected.entry(prime).or_default() += exponent;
                }
            }
            assert_eq!(factorize(number), expected, "{number}");
        }
        assert_eq!(factorize(1 << 64), [(2, 64)].into());
    }
}
