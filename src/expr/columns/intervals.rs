//! Terms with roots or logarithms, for many cases at once.
//!
//! Each number is an interval that is far wider than the exact evaluator's, and so holds that one. What
//! such intervals decide, the exact evaluator therefore decides in the same way.

use itertools::izip;

use super::{Evaluation, Fractions, MOST_EXACT, Wholes};
use crate::expr::compile::Term;
use crate::expr::number::{Function, Number, Operator, Relation};

/// After each operation an interval grows by this share. The exact evaluator's grows by about 10⁻¹⁵.
const SLACK: f64 = 1e-13;
/// A root may turn out to be rational, and the exact evaluator then goes on with fractions. They cannot
/// overflow while their parts have no more bits than this.
const MOST_BITS: f64 = 120.0;

#[derive(Clone)]
pub(super) struct Intervals {
    /// The two ends, for each case.
    pub each: Vec<[f64; 2]>,
    bits: f64,
}

#[inline]
fn outwards(low: f64, high: f64) -> [f64; 2] {
    let slack = SLACK * (low.abs() + high.abs()) + f64::MIN_POSITIVE;
    [low - slack, high + slack]
}

#[inline]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline]
fn product(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    let [w, x, y, z] = [a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]];
    [lesser(lesser(w, x), lesser(y, z)), greater(greater(w, x), greater(y, z))]
}

impl From<Fractions> for Intervals {
    fn from(exact: Fractions) -> Self {
        let most =
            exact.denominators.iter().fold(exact.numerators.most, |most, x| x.most.max(most));
        let each = exact.about().into_iter().map(|about| outwards(about, about)).collect();
        Self { each, bits: (most + 1.0).log2() }
    }
}

impl Intervals {
    #[inline]
    fn map(mut self, function: impl Fn([f64; 2]) -> [f64; 2]) -> Self {
        for ends in &mut self.each {
            let [low, high] = function(*ends);
            *ends = outwards(low, high);
        }
        self
    }

    #[inline]
    fn with(
        mut self,
        other: &Self,
        combine: impl Fn([f64; 2], [f64; 2]) -> [f64; 2],
    ) -> Option<Self> {
        for (ends, &others) in self.each.iter_mut().zip(&other.each) {
            let [low, high] = combine(*ends, others);
            *ends = outwards(low, high);
        }
        self.bits += other.bits + 1.0;
        (self.bits <= MOST_BITS).then_some(self)
    }
}

impl<V> Term<V> {
    /// Whether no root or logarithm goes into it, unless that is rounded first.
    pub(super) fn is_rational(&self) -> bool {
        match self {
            Self::Unary(Function::Sqrt | Function::Log, _) => false,
            Self::Unary(Function::Negate | Function::Abs, inner)
            | Self::BlankIfUndefined(inner, _) => inner.is_rational(),
            Self::Binary(a, _, b) => a.is_rational() && b.is_rational(),
            _ => true,
        }
    }
}

impl<V: Copy> Evaluation<'_, V> {
    pub(super) fn intervals(&mut self, term: &Term<V>) -> Option<Intervals> {
        if term.is_rational() {
            return self.term(term).map(Intervals::from);
        }
        match term {
            Term::BlankIfUndefined(inner, _) => self.intervals(inner),
            Term::Unary(function, inner) => {
                let mut inner = self.intervals(inner)?;
                if matches!(function, Function::Sqrt | Function::Log) {
                    self.give_up_on(&mut inner, |[low, _]| low <= 0.0);
                }
                Some(match function {
                    Function::Sqrt => inner.map(|ends| ends.map(f64::sqrt)),
                    Function::Log => inner.map(|ends| ends.map(libm::log)),
                    Function::Negate => inner.map(|[low, high]| [-high, -low]),
                    Function::Abs => inner.map(|[low, high]| {
                        [greater(greater(low, -high), 0.0), greater(high, -low)]
                    }),
                    Function::Floor | Function::Ceil => return None,
                })
            }
            Term::Binary(base, Operator::Power, exponent) => {
                let Term::Constant(Number::Whole(times @ 1..=8)) = **exponent else { return None };
                let base = self.intervals(base)?;
                (1..times).try_fold(base.clone(), |power, _| power.with(&base, product))
            }
            Term::Binary(a, operator, b) => {
                let a = self.intervals(a)?;
                let mut b = self.intervals(b)?;
                match operator {
                    Operator::Add => a.with(&b, |a, b| [a[0] + b[0], a[1] + b[1]]),
                    Operator::Subtract => a.with(&b, |a, b| [a[0] - b[1], a[1] - b[0]]),
                    Operator::Multiply => a.with(&b, product),
                    Operator::Min => a.with(&b, |a, b| [lesser(a[0], b[0]), lesser(a[1], b[1])]),
                    Operator::Max => a.with(&b, |a, b| [greater(a[0], b[0]), greater(a[1], b[1])]),
                    Operator::Divide => {
                        self.give_up_on(&mut b, |[low, high]| low <= SLACK && -SLACK <= high);
                        a.with(&b, |a, b| product(a, b.map(f64::recip)))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The cases with such an interval are unsure, and go on with 1 in its place.
    #[inline]
    fn give_up_on(&mut self, intervals: &mut Intervals, is_unfit: impl Fn([f64; 2]) -> bool) {
        for (ends, is_unsure) in intervals.each.iter_mut().zip(&mut self.is_unsure) {
            if is_unfit(*ends) {
                *is_unsure = true;
                *ends = [1.0; 2];
            }
        }
    }

    pub(super) fn compare_intervals(
        &mut self,
        a: &Term<V>,
        relation: Relation,
        b: &Term<V>,
    ) -> Option<Vec<bool>> {
        let a = self.intervals(a)?;
        let b = self.intervals(b)?;
        let compare = |(a, b, is_unsure): ([f64; 2], [f64; 2], &mut bool)| {
            *is_unsure |= !(a[1] < b[0] || b[1] < a[0]);
            relation.accepts(a[0].total_cmp(&b[0]))
        };
        Some(izip!(a.each, b.each, &mut self.is_unsure).map(compare).collect())
    }

    /// The floor of `sign` times a term.
    pub(super) fn floor_of_intervals(&mut self, term: &Term<V>, sign: f64) -> Option<Wholes> {
        let mut intervals = self.intervals(term)?;
        let floor = |end: f64| super::floor_of_quotient(sign * end, 1.0);
        self.give_up_on(&mut intervals, |[low, high]| {
            floor(low) != floor(high) || high.abs() >= MOST_EXACT
        });
        let each = Vec::from_iter(intervals.each.iter().map(|&[low, _]| floor(low)));
        Some(Wholes { most: each.iter().fold(0.0, |most, x| greater(most, x.abs())), each })
    }
}
