//! Arithmetic that is exact or says that it cannot be.
//!
//! Whole numbers and fractions are exact. An irrational root or logarithm is an interval that is
//! rounded outwards, so a comparison is either certain or an error.

use std::cmp::Ordering;

use MathError::{DivisionByZero, NotNatural, NotPositive, NotReal, NotWhole, Overflow, TooClose};
use Number::{Between, Fraction, Whole};
use num_integer::{Integer, Roots};
use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub, checked_pow};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum MathError {
    #[error("divides by zero")]
    DivisionByZero,
    #[error("overflows the 38 digits of exact arithmetic")]
    Overflow,
    #[error("takes a root of a negative number")]
    NotReal,
    #[error("takes the gcd of a number that is not whole")]
    NotWhole,
    #[error("takes the xor of a number that is negative or not whole")]
    NotNatural,
    #[error("takes the logarithm of a number that is not positive")]
    NotPositive,
    #[error(
        "needs more than 15 digits of an irrational number (rewrite it with whole powers to avoid that)"
    )]
    TooClose,
    #[error("is not a whole number (round it with floor to count by it)")]
    NotToCountBy,
    #[error("is too large to count by")]
    TooLargeToCountBy,
}

impl MathError {
    /// Whether there is no such number, as opposed to one that is hard to find.
    pub fn is_undefined(self) -> bool {
        !matches!(self, Overflow | TooClose)
    }
}

/// No part is ever `i128::MIN`, so negating is safe.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Whole(i128),
    Fraction(Ratio<i128>),
    Between(f64, f64),
}

#[derive(Clone, Copy, Debug)]
pub enum Function {
    Negate,
    Abs,
    Floor,
    Ceil,
    Sqrt,
    Log,
}

#[derive(Clone, Copy, Debug)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Min,
    Max,
    Gcd,
    Xor,
}

#[derive(Clone, Copy, Debug)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

fn whole(result: Option<i128>) -> Result<Number, MathError> {
    result.filter(|&x| x != i128::MIN).map(Whole).ok_or(Overflow)
}

fn exact(result: Option<Ratio<i128>>) -> Result<Number, MathError> {
    let ratio = result.filter(|ratio| *ratio.numer() != i128::MIN).ok_or(Overflow)?;
    Ok(if ratio.is_integer() { Whole(*ratio.numer()) } else { Fraction(ratio) })
}

/// From 64 bits, that takes one instruction.
#[inline]
fn nearest_float(whole: i128) -> f64 {
    #[cold]
    fn of_large(whole: i128) -> f64 {
        whole as f64
    }
    i64::try_from(whole).map_or_else(|_| of_large(whole), |small| small as f64)
}

/// Four steps outwards cover a conversion, a division, or libm's `pow` or `log`, each within one.
fn outwards(low: f64, high: f64) -> (f64, f64) {
    (0..4).fold((low, high), |(low, high), _| (low.next_down(), high.next_up()))
}

/// The range of a function that is monotonic in each argument.
fn corners(a: Number, b: Number, f: impl Fn(f64, f64) -> f64) -> Result<Number, MathError> {
    let a = a.bounds();
    let b = b.bounds();
    let values = [f(a.0, b.0), f(a.0, b.1), f(a.1, b.0), f(a.1, b.1)];
    if !values.iter().all(|value| value.is_finite()) {
        return Err(Overflow);
    }
    let extreme = |pick: fn(f64, f64) -> f64| values.into_iter().fold(values[0], pick);
    let (low, high) = outwards(extreme(f64::min), extreme(f64::max));
    Ok(Between(low, high))
}

impl Number {
    /// A decimal such as `12`, `.5` or `1.5e3`, exactly.
    pub fn parse(text: &str) -> Option<Self> {
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let exponent = i128::from(exponent.parse::<i32>().ok()?) - decimals as i128;
        let scale = Whole(10).power(Whole(exponent)).ok()?;
        Operator::Multiply.apply(Whole(digits.replace('.', "").parse().ok()?), scale).ok()
    }

    pub fn ratio(self) -> Option<Ratio<i128>> {
        match self {
            Whole(whole) => Some(Ratio::from_integer(whole)),
            Fraction(ratio) => Some(ratio),
            Between(..) => None,
        }
    }

    pub fn about(self) -> f64 {
        match self {
            Whole(whole) => whole as f64,
            Fraction(ratio) => nearest_float(*ratio.numer()) / nearest_float(*ratio.denom()),
            Between(low, high) => low.midpoint(high),
        }
    }

    fn bounds(self) -> (f64, f64) {
        let near = match self {
            Whole(whole) if whole.abs() < 1 << 53 => return (whole as f64, whole as f64),
            Whole(whole) => whole as f64,
            Fraction(ratio) => *ratio.numer() as f64 / *ratio.denom() as f64,
            Between(low, high) => return (low, high),
        };
        outwards(near, near)
    }

    #[inline]
    fn compare(self, other: Self) -> Result<Ordering, MathError> {
        if let (Whole(a), Whole(b)) = (self, other) {
            return Ok(a.cmp(&b));
        }
        match (self.ratio().zip(other.ratio()), self.bounds(), other.bounds()) {
            (Some((a, b)), ..) => Ok(a.cmp(&b)),
            (None, a, b) if a.1 < b.0 => Ok(Ordering::Less),
            (None, a, b) if a.0 > b.1 => Ok(Ordering::Greater),
            _ => Err(TooClose),
        }
    }

    pub fn negated(self) -> Result<Self, MathError> {
        Ok(match self {
            Whole(whole) => Whole(-whole),
            Fraction(ratio) => Fraction(-ratio),
            Between(low, high) => Between(-high, -low),
        })
    }

    pub fn abs(self) -> Result<Self, MathError> {
        match self {
            Between(low, high) if low <= 0.0 && 0.0 <= high => Ok(Between(0.0, high.max(-low))),
            _ if self.compare(Whole(0))?.is_lt() => self.negated(),
            _ => Ok(self),
        }
    }

    pub fn floor(self) -> Result<Self, MathError> {
        match self {
            Whole(_) => Ok(self),
            Fraction(ratio) => Ok(Whole(ratio.numer().div_euclid(*ratio.denom()))),
            Between(low, high) if low.floor() == high.floor() => Ok(Whole(low.floor() as i128)),
            Between(..) => Err(TooClose),
        }
    }

    pub fn ceil(self) -> Result<Self, MathError> {
        self.negated()?.floor()?.negated()
    }

    pub fn sqrt(self) -> Result<Self, MathError> {
        self.power(Fraction(Ratio::new_raw(1, 2)))
    }

    /// The natural logarithm.
    pub fn log(self) -> Result<Self, MathError> {
        match self {
            Whole(1) => Ok(Whole(0)),
            _ if self.compare(Whole(0))?.is_le() => Err(NotPositive),
            _ => corners(self, Whole(0), |x, _| libm::log(x)),
        }
    }

    fn power(self, exponent: Self) -> Result<Self, MathError> {
        if exponent.compare(Whole(0)) == Ok(Ordering::Less) {
            return Operator::Divide.apply(Whole(1), self.power(exponent.negated()?)?);
        }
        match (self, exponent) {
            (_, Whole(0)) | (Whole(1), _) => Ok(Whole(1)),
            (Whole(0), _) => exponent.compare(Whole(0)).map(|_| self),
            (Whole(-1), Whole(times)) => Ok(Whole(1 - 2 * (times % 2))),
            (Between(..), Whole(times)) => {
                let base = if times % 2 == 0 { self.abs()? } else { self };
                let times = u32::try_from(times).map_err(|_| Overflow)?;
                corners(base, Whole(times.into()), libm::pow)
            }
            (_, Whole(times)) => {
                let (base, times) =
                    self.ratio().zip(usize::try_from(times).ok()).ok_or(Overflow)?;
                let parts =
                    checked_pow(*base.numer(), times).zip(checked_pow(*base.denom(), times));
                exact(parts.map(|(numer, denom)| Ratio::new_raw(numer, denom)))
            }
            _ if self.compare(Whole(0))?.is_lt() => Err(NotReal),
            _ => match self.ratio().zip(exponent.ratio()).and_then(|(x, e)| Some((root(x, e)?, e)))
            {
                Some((root, exponent)) => exact(Some(root))?.power(Whole(*exponent.numer())),
                None => corners(self, exponent, libm::pow),
            },
        }
    }
}

/// The root of `base` that the denominator of `exponent` calls for, if it is rational.
fn root(base: Ratio<i128>, exponent: Ratio<i128>) -> Option<Ratio<i128>> {
    let degree = u32::try_from(*exponent.denom()).ok()?;
    let root = |x: &i128| Some(x.nth_root(degree)).filter(|r| r.checked_pow(degree) == Some(*x));
    Some(Ratio::new_raw(root(base.numer())?, root(base.denom())?))
}

impl Function {
    pub fn apply(self, number: Number) -> Result<Number, MathError> {
        match self {
            Self::Negate => number.negated(),
            Self::Abs => number.abs(),
            Self::Floor => number.floor(),
            Self::Ceil => number.ceil(),
            Self::Sqrt => number.sqrt(),
            Self::Log => number.log(),
        }
    }
}

impl Operator {
    #[inline]
    pub fn apply(self, a: Number, b: Number) -> Result<Number, MathError> {
        match (self, a, b) {
            (Self::Add, Whole(a), Whole(b)) => whole(a.checked_add(b)),
            (Self::Subtract, Whole(a), Whole(b)) => whole(a.checked_sub(b)),
            (Self::Multiply, Whole(a), Whole(b)) => whole(a.checked_mul(b)),
            (Self::Divide | Self::Modulo, _, Whole(0)) => Err(DivisionByZero),
            (Self::Modulo, Whole(a), Whole(b)) => Ok(Whole(a.rem_euclid(b))),
            (Self::Gcd, Whole(a), Whole(b)) => Ok(Whole(a.gcd(&b))),
            (Self::Xor, Whole(a @ 0..), Whole(b @ 0..)) => Ok(Whole(a ^ b)),
            (Self::Multiply, Whole(0), _) | (Self::Multiply, _, Whole(0)) => Ok(Whole(0)),
            _ => self.apply_to_any(a, b),
        }
    }

    fn apply_to_any(self, a: Number, b: Number) -> Result<Number, MathError> {
        type Exact = fn(&Ratio<i128>, &Ratio<i128>) -> Option<Ratio<i128>>;
        let either = |exactly: Exact, nearly: fn(f64, f64) -> f64| match a.ratio().zip(b.ratio()) {
            Some((a, b)) => exact(exactly(&a, &b)),
            None => corners(a, b, nearly),
        };
        match self {
            Self::Add => either(Ratio::checked_add, |a, b| a + b),
            Self::Subtract => either(Ratio::checked_sub, |a, b| a - b),
            Self::Multiply => either(Ratio::checked_mul, |a, b| a * b),
            Self::Divide => {
                // An interval that holds zero is an error here.
                b.compare(Whole(0))?;
                if matches!(a, Whole(0)) { Ok(a) } else { either(Ratio::checked_div, |a, b| a / b) }
            }
            Self::Modulo => {
                let times = Self::Divide.apply(a, b.abs()?)?.floor()?;
                Self::Subtract.apply(a, Self::Multiply.apply(times, b.abs()?)?)
            }
            Self::Power => a.power(b),
            Self::Min => a
                .compare(b)
                .map(|x| if x.is_le() { a } else { b })
                .or_else(|_| corners(a, b, f64::min)),
            Self::Max => a
                .compare(b)
                .map(|x| if x.is_ge() { a } else { b })
                .or_else(|_| corners(a, b, f64::max)),
            Self::Gcd => Err(NotWhole),
            Self::Xor => Err(NotNatural),
        }
    }
}

impl Relation {
    #[inline]
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    #[inline]
    pub fn holds(self, a: Number, b: Number) -> Result<bool, MathError> {
        a.compare(b).map(|order| self.accepts(order)).or_else(|_| self.holds_where_they_touch(a, b))
    }

    /// Intervals that share only an end rule out one of the three orders.
    fn holds_where_they_touch(self, a: Number, b: Number) -> Result<bool, MathError> {
        let a = a.bounds();
        let b = b.bounds();
        match self {
            Self::AtMost | Self::Greater if a.1 <= b.0 => Ok(self.accepts(Ordering::Less)),
            Self::AtLeast | Self::Less if a.0 >= b.1 => Ok(self.accepts(Ordering::Greater)),
            _ => Err(TooClose),
        }
    }
}
