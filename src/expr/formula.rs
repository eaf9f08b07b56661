//! An expression whose value is a number, for a column of a table.

use std::cmp::Ordering;
use std::fmt;

use itertools::Itertools;
use num_rational::Ratio;

use super::compile::{Compiler, Term};
use super::evaluate::NoNumber;
use super::number::{MathError, Number};
use super::{CaseError, ClaimError, Scope, Value, parse};

/// An irrational number is written with no more digits than are certain, and with at least so many.
const LEAST_DIGITS: usize = 6;
const MOST_DIGITS: usize = 15;
/// Numbers that differ by this share keep their order, however they are rounded.
const CLEARLY_APART: f64 = 1e-4;

#[derive(Clone, Debug)]
pub(crate) struct Formula<V> {
    pub(super) text: String,
    pub(super) term: Term<V>,
    pub(super) variables: Vec<V>,
}

/// The value of an expression, which is kept exactly if it is rational. It is written as a decimal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Computed(pub(super) Number);

/// No bound is ever NaN.
impl Eq for Computed {}

impl<V: Copy + PartialEq> Formula<V> {
    pub fn parse(text: &str, scope: &impl Scope<Variable = V>) -> Result<Self, ClaimError> {
        let mut compiler = Compiler { scope, variables: Vec::new() };
        let term = parse(text, scope, |syntax| compiler.term(syntax, 0));
        let term = term.map_err(ClaimError::in_one_line)?;
        Ok(Self { text: text.into(), term, variables: compiler.variables })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Each once.
    pub fn variables(&self) -> impl Iterator<Item = V> {
        let is_first = |&(at, variable): &(usize, &V)| !self.variables[..at].contains(variable);
        self.variables.iter().enumerate().filter(is_first).map(|(_, &variable)| variable)
    }

    /// Its value in a case with these values. It is inapplicable where it is undefined, as 1/0 is.
    pub fn value<'a>(
        &self,
        value: &impl Fn(V) -> Value<'a>,
        case: impl FnOnce() -> String,
    ) -> Result<Value<'static>, CaseError> {
        self.as_written(self.term.evaluate(value), case)
    }

    pub(super) fn as_written(
        &self,
        number: Result<Number, NoNumber>,
        case: impl FnOnce() -> String,
    ) -> Result<Value<'static>, CaseError> {
        match number {
            Ok(Number::Whole(whole)) => Ok(Value::Whole(whole)),
            Ok(number) if decimal(number).is_some() => Ok(Value::Computed(Computed(number))),
            Ok(_) => Err(self.fault(MathError::TooClose, case())),
            Err(NoNumber::Fault(fault)) if !fault.is_undefined() => Err(self.fault(fault, case())),
            Err(NoNumber::Unknown) => Ok(Value::Unknown),
            Err(NoNumber::Inapplicable | NoNumber::Fault(_)) => Ok(Value::Inapplicable),
        }
    }

    /// Its value, which has to be a whole number.
    #[inline]
    pub fn whole<'a>(
        &self,
        value: &impl Fn(V) -> Value<'a>,
        case: impl FnOnce() -> String,
    ) -> Result<i64, CaseError> {
        if let Some(small) = self.term.small(value) {
            return Ok(small);
        }
        let whole = match self.term.evaluate(value) {
            Ok(Number::Whole(whole)) => {
                i64::try_from(whole).map_err(|_| MathError::TooLargeToCountBy)
            }
            Err(NoNumber::Fault(fault)) => Err(fault),
            _ => Err(MathError::NotToCountBy),
        };
        whole.map_err(|fault| self.fault(fault, case()))
    }

    fn fault(&self, fault: MathError, case: String) -> CaseError {
        CaseError { claim: self.text.clone(), fault, case }
    }
}

/// Two are the same if they are written alike.
impl<V> PartialEq for Formula<V> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl<V> Eq for Formula<V> {}

/// The float that it is written as, if enough of its digits are certain.
fn decimal(number: Number) -> Option<f64> {
    let Number::Between(low, high) = number else { return Some(number.about()) };
    let rounded = |digits: usize| [low, high].map(|end| format!("{end:.*e}", digits - 1));
    let mut ends = (LEAST_DIGITS..=MOST_DIGITS).rev().map(rounded);
    ends.find(|ends| ends.iter().all_equal())?[0].parse().ok()
}

impl Computed {
    pub(crate) fn whole(number: i128) -> Self {
        Self(Number::Whole(number))
    }

    /// A number as a table has it, such as `-2` or `3.3e601`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let about: f64 = text.parse().ok()?;
        let near = Number::Between(about.next_down(), about.next_up());
        Some(Self(Number::parse(text).unwrap_or(near)))
    }

    /// Whole numbers and fractions are compared exactly. An irrational number counts as the decimal that
    /// is written for it.
    #[inline]
    pub(crate) fn order(self, other: Self) -> Ordering {
        if let (Number::Whole(a), Number::Whole(b)) = (self.0, other.0) {
            return a.cmp(&b);
        }
        let [a, b] = [self, other].map(|number| number.0.about());
        if (a - b).abs() > CLEARLY_APART * a.abs().max(b.abs()) {
            return a.total_cmp(&b);
        }
        let [(a, a_about), (b, b_about)] = [self, other].map(Self::as_written);
        a.cmp(&b).then(a_about.total_cmp(&b_about))
    }

    /// The decimal also orders those that are too large or too small for a fraction.
    fn as_written(self) -> (Ratio<i128>, f64) {
        let about = decimal(self.0).unwrap_or(self.0.about());
        let nearest = || {
            let extreme = if about.abs() < 1.0 { 0 } else { i128::MAX };
            let size = Number::parse(&format!("{:e}", about.abs())).and_then(Number::ratio);
            size.unwrap_or(extreme.into()) * about.signum() as i128
        };
        (self.0.ratio().unwrap_or_else(nearest), about)
    }

    pub(crate) fn as_whole(&self) -> Option<i128> {
        if let Number::Whole(whole) = self.0 { Some(whole) } else { None }
    }
}

impl fmt::Display for Computed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0, decimal(self.0).unwrap_or(f64::NAN)) {
            (Number::Whole(whole), _) => whole.fmt(f),
            // Zeros at the end of a large number would pass for digits.
            (_, decimal) if (1e-6..1e6).contains(&decimal.abs()) => decimal.fmt(f),
            (_, decimal) => write!(f, "{decimal:e}"),
        }
    }
}
