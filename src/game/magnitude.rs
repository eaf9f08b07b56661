//! Estimated quantities of any size: 1001x1003 has about 10⁶⁰¹ positions, which no `f64` holds.

use std::f64::consts::LN_10;
use std::fmt;
use std::ops::{Add, Mul};

use super::Board;

/// An estimate of any size, which prints with two digits. It is kept as its natural logarithm.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Magnitude(f64);

impl Magnitude {
    pub(crate) const ZERO: Self = Self(f64::NEG_INFINITY);

    pub(crate) fn cells(board: Board) -> Self {
        Self::of(board.cells() as f64)
    }

    pub(crate) fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    pub(crate) fn of(value: f64) -> Self {
        Self(value.ln())
    }

    /// C(rows + cols, rows).
    pub(crate) fn positions(board: Board) -> Self {
        let ln_factorial = |n: f64| libm::lgamma(n + 1.0);
        let rows = f64::from(board.rows());
        let cols = f64::from(board.cols());
        match board.positions() {
            Some(exact) => Self::of(exact as f64),
            None => Self(ln_factorial(rows + cols) - ln_factorial(rows) - ln_factorial(cols)),
        }
    }

    /// The P-positions of a board, within about a fifth.
    pub(crate) fn p_positions(board: Board) -> Self {
        let wide = board.wide();
        if wide.rows() <= 2 {
            return Self::of(f64::from(wide.cols()).powi(wide.rows() as i32 - 1));
        }
        let aspect = f64::from(wide.rows()) / f64::from(wide.cols());
        Self::positions(board) * (board.cells() as f64 * (0.3 + 0.45 * aspect.powf(1.5))).recip()
    }

    /// Infinite if too large.
    pub fn value(self) -> f64 {
        self.0.exp()
    }
}

/// Any larger number is as good as this for pricing work.
const HUGE: f64 = 1e290;

impl Board {
    pub(crate) fn about_positions(self) -> f64 {
        Magnitude::positions(self).value().min(HUGE)
    }

    pub(crate) fn about_p_positions(self) -> f64 {
        Magnitude::p_positions(self).value().min(HUGE)
    }

    pub(crate) fn about_cells(self) -> f64 {
        self.cells() as f64
    }
}

impl Mul<f64> for Magnitude {
    type Output = Self;

    #[expect(clippy::suspicious_arithmetic_impl, reason = "logarithms add")]
    fn mul(self, factor: f64) -> Self {
        Self(self.0 + factor.ln())
    }
}

impl Add for Magnitude {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let large = self.0.max(other.0);
        let small = self.0.min(other.0);
        Self(if small == f64::NEG_INFINITY { large } else { large + (small - large).exp().ln_1p() })
    }
}

/// Two significant digits, with an exponent from 10¹⁵ on.
impl fmt::Display for Magnitude {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let log = self.0 / LN_10;
        let (digits, exponent) = match 10f64.powf(log - log.floor() + 1.0).round() {
            100.0 => (10.0, log.floor() + 1.0),
            digits => (digits, log.floor()),
        };
        if exponent >= 15.0 {
            write!(f, "{:.1}e{exponent}", digits / 10.0)
        } else {
            let decimals = (1.0 - exponent).max(0.0) as usize;
            write!(f, "{:.decimals$}", digits * 10f64.powf(exponent - 1.0))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_two_digits_at_any_size() {
        for (value, text) in [
            (0.01234, "0.012"),
            (2.46, "2.5"),
            (99.7, "100"),
            (274e6, "270000000"),
            (9.99e14, "1.0e15"),
        ] {
            assert_eq!(Magnitude::of(value).to_string(), text);
        }
        // Python's math.comb(2004, 1001) has 602 digits and starts 3.27.
        assert_eq!(Magnitude::positions("1001x1003".parse().unwrap()).to_string(), "3.3e601");
        assert_eq!((Magnitude::of(3.0) + Magnitude::of(2.0) * 4.0).to_string(), "11");
    }
}
