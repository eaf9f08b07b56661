//! Working out an expression for many cases at once, one operation at a time.
//!
//! A number is a fraction whose two parts are whole floats, small enough that their arithmetic is exact. Where
//! there are roots or logarithms, it is an [interval](intervals).
//! A case that needs more, or that may have a fault, is marked as *unsure*. The caller gives that case to
//! the exact evaluator, so the result is always the same as if it had given it all of them.

mod intervals;

use itertools::izip;
use num_integer::Integer;
use num_rational::Ratio;

use super::compile::{Condition, Term};
use super::number::{Function, Number, Operator, Relation};
use super::{Claim, Computed, Formula, Value};
use crate::kernel::vectorised;

/// Whole floats up to here can still be added exactly.
const MOST_EXACT: f64 = (1u64 << 52) as f64;

/// The values of some cases, variable by variable.
pub(crate) trait Columns<V> {
    fn cases(&self) -> usize;

    fn numbers(&self, variable: V) -> &[u32];

    /// The number that stands for a word, in a variable of text.
    fn code(&self, word: &str) -> u32;
}

/// A whole number for each case.
#[derive(Clone)]
struct Wholes {
    each: Vec<f64>,
    /// None is further from 0.
    most: f64,
}

impl Wholes {
    fn of(numbers: &[u32]) -> Self {
        let mut each = vec![0.0; numbers.len()];
        let bits = vectorised(
            #[inline(always)]
            || {
                each.iter_mut().zip(numbers).for_each(|(float, &number)| *float = number.into());
                numbers.iter().fold(0, |bits, number| bits | number)
            },
        );
        Self { each, most: bits.into() }
    }

    fn same(number: i128, cases: usize) -> Option<Self> {
        let most = (number as f64).abs();
        (most <= MOST_EXACT).then(|| Self { each: vec![number as f64; cases], most })
    }

    #[inline]
    fn with(mut self, other: &Self, most: f64, combine: impl Fn(f64, f64) -> f64) -> Option<Self> {
        if most > MOST_EXACT {
            return None;
        }
        vectorised(
            #[inline(always)]
            || self.each.iter_mut().zip(&other.each).for_each(|(a, &b)| *a = combine(*a, b)),
        );
        Some(Self { most, ..self })
    }

    /// A factor that is lacking is 1.
    fn times(self, factor: Option<&Self>) -> Option<Self> {
        let Some(factor) = factor else { return Some(self) };
        let most = self.most * factor.most;
        self.with(factor, most, |a, b| a * b)
    }
}

/// A number for each case.
#[derive(Clone)]
pub(crate) struct Fractions {
    numerators: Wholes,
    /// Each is positive. `None` if all are 1.
    denominators: Option<Wholes>,
}

impl From<Wholes> for Fractions {
    fn from(numerators: Wholes) -> Self {
        Self { numerators, denominators: None }
    }
}

impl Fractions {
    #[inline]
    pub fn value(&self, case: usize) -> Value<'static> {
        let numerator = self.numerators.each[case] as i64;
        let Some(denominators) = &self.denominators else { return Value::Whole(numerator.into()) };
        match Ratio::new(numerator, denominators.each[case] as i64).into_raw() {
            (whole, 1) => Value::Whole(whole.into()),
            (numerator, denominator) => {
                let ratio = Ratio::new_raw(numerator.into(), denominator.into());
                Value::Computed(Computed(Number::Fraction(ratio)))
            }
        }
    }

    /// The nearest floats.
    fn about(self) -> Vec<f64> {
        let mut about = self.numerators.each;
        let denominators = self.denominators.iter().flat_map(|all| &all.each);
        about.iter_mut().zip(denominators).for_each(|(number, denominator)| *number /= denominator);
        about
    }

    fn map(mut self, function: impl Fn(f64) -> f64) -> Self {
        self.numerators.each.iter_mut().for_each(|number| *number = function(*number));
        self
    }

    fn times(self, other: &Self) -> Option<Self> {
        Some(Self {
            numerators: self.numerators.times(Some(&other.numerators))?,
            denominators: match self.denominators {
                Some(own) => Some(own.times(other.denominators.as_ref())?),
                None => other.denominators.clone(),
            },
        })
    }

    /// Itself over a denominator that is common to both, and the other's numerators over that.
    fn aligned(self, other: Self) -> Option<(Self, Wholes)> {
        let others = other.numerators.times(self.denominators.as_ref())?;
        let Some(factor) = other.denominators else { return Some((self, others)) };
        let one = Self { numerators: factor.clone(), denominators: Some(factor) };
        Some((self.times(&one)?, others))
    }

    fn floor(self) -> Option<Self> {
        let Some(denominators) = &self.denominators else { return Some(self) };
        let most = self.numerators.most;
        self.numerators.with(denominators, most, floor_of_quotient).map(Self::from)
    }
}

/// For whole numbers, of which `b` is positive. Rounding can only take the quotient up to the next one.
#[inline]
fn floor_of_quotient(a: f64, b: f64) -> f64 {
    let quotient = (a / b) as i64 as f64;
    if quotient * b > a { quotient - 1.0 } else { quotient }
}

/// Some expressions, as they are worked out for the same cases.
pub(crate) struct Evaluation<'a, V> {
    columns: &'a dyn Columns<V>,
    /// For each case, whether what has been returned for it is of no use.
    pub is_unsure: Vec<bool>,
}

impl<'a, V: Copy> Evaluation<'a, V> {
    pub fn new(columns: &'a dyn Columns<V>) -> Self {
        Self { columns, is_unsure: vec![false; columns.cases()] }
    }

    /// Whether the claim is true in each case.
    pub fn test(&mut self, claim: &Claim<V>) -> Vec<bool> {
        self.condition(&claim.condition).unwrap_or_else(|| self.give_up(false))
    }

    pub fn values(&mut self, formula: &Formula<V>) -> Fractions {
        let values = self.term(&formula.term);
        values.unwrap_or_else(|| Wholes { each: self.give_up(0.0), most: 0.0 }.into())
    }

    /// A case is unsure if its value is not whole.
    pub fn wholes(&mut self, formula: &Formula<V>) -> Vec<i64> {
        let Fractions { numerators, denominators } = self.values(formula);
        let mut wholes = Vec::from_iter(numerators.each.iter().map(|&x| x as i64));
        let denominators = denominators.iter().flat_map(|all| &all.each);
        for (whole, &denominator, is_unsure) in
            izip!(&mut wholes, denominators, &mut self.is_unsure)
        {
            *is_unsure |= *whole % denominator as i64 != 0;
            *whole /= denominator as i64;
        }
        wholes
    }

    /// [`Claim::observe`] for each case, with NaN for none, and how far off any of those may be.
    pub fn observe(&mut self, claim: &Claim<V>) -> Option<(Vec<f64>, f64)> {
        let observed = self.observed(&claim.condition, claim.quantity.as_ref()?);
        Some(observed.unwrap_or_else(|| (self.give_up(f64::NAN), 0.0)))
    }

    fn give_up<T: Clone>(&mut self, filler: T) -> Vec<T> {
        self.is_unsure.fill(true);
        vec![filler; self.columns.cases()]
    }

    fn observed(
        &mut self,
        mut condition: &Condition<V>,
        quantity: &Term<V>,
    ) -> Option<(Vec<f64>, f64)> {
        let (mut observed, error) = if quantity.is_rational() {
            (self.term(quantity)?.about(), 0.0)
        } else {
            let each = self.intervals(quantity)?.each;
            let widest = each.iter().map(|[low, high]| high - low).fold(0.0, f64::max);
            (each.into_iter().map(|[low, _]| low).collect(), widest)
        };
        while let Condition::Or(parts) = condition {
            let (conclusion, denied_premises) = parts.split_last()?;
            for denied in denied_premises {
                for (value, is_denied) in observed.iter_mut().zip(self.condition(denied)?) {
                    *value = if is_denied { f64::NAN } else { *value };
                }
            }
            condition = conclusion;
        }
        Some((observed, error))
    }

    fn condition(&mut self, condition: &Condition<V>) -> Option<Vec<bool>> {
        Some(match condition {
            Condition::Compare(a, relation, b) if !a.is_rational() || !b.is_rational() => {
                self.compare_intervals(a, *relation, b)?
            }
            Condition::Compare(a, relation, b) => {
                let (a, b) = self.term(a)?.aligned(self.term(b)?)?;
                compare(&a.numerators.each, *relation, &b.each)
            }
            Condition::SameText(..) => return None,
            Condition::IsText(variable, word) => {
                let code = self.columns.code(word);
                self.columns.numbers(*variable).iter().map(|&number| number == code).collect()
            }
            Condition::Not(inner) => self.condition(inner)?.into_iter().map(|x| !x).collect(),
            Condition::Chain(parts) | Condition::And(parts) => self.join(parts, |a, b| a & b)?,
            Condition::Or(parts) => self.join(parts, |a, b| a | b)?,
        })
    }

    fn join(
        &mut self,
        parts: &[Condition<V>],
        combine: impl Fn(bool, bool) -> bool,
    ) -> Option<Vec<bool>> {
        let mut whole = self.condition(parts.first()?)?;
        for part in &parts[1..] {
            whole.iter_mut().zip(self.condition(part)?).for_each(|(a, b)| *a = combine(*a, b));
        }
        Some(whole)
    }

    fn term(&mut self, term: &Term<V>) -> Option<Fractions> {
        let cases = self.columns.cases();
        match term {
            Term::Constant(Number::Whole(whole)) => Wholes::same(*whole, cases).map(Into::into),
            Term::Constant(number) => {
                let ratio = number.ratio()?;
                Some(Fractions {
                    numerators: Wholes::same(*ratio.numer(), cases)?,
                    denominators: Some(Wholes::same(*ratio.denom(), cases)?),
                })
            }
            Term::Variable(variable) => Some(Wholes::of(self.columns.numbers(*variable)).into()),
            Term::BlankIfUndefined(inner, _) => self.term(inner),
            Term::Unary(function, inner) => match function {
                Function::Negate => Some(self.term(inner)?.map(|x| -x)),
                Function::Abs => Some(self.term(inner)?.map(f64::abs)),
                Function::Floor if !inner.is_rational() => {
                    Some(self.floor_of_intervals(inner, 1.0)?.into())
                }
                Function::Ceil if !inner.is_rational() => {
                    Some(Fractions::from(self.floor_of_intervals(inner, -1.0)?).map(|x| -x))
                }
                Function::Floor => self.term(inner)?.floor(),
                Function::Ceil => Some(self.term(inner)?.map(|x| -x).floor()?.map(|x| -x)),
                Function::Sqrt | Function::Log => None,
            },
            Term::Binary(base, Operator::Power, exponent) => {
                let Term::Constant(Number::Whole(times @ 1..=52)) = **exponent else { return None };
                let base = self.term(base)?;
                (1..times).try_fold(base.clone(), |power, _| power.times(&base))
            }
            Term::Binary(a, operator, b) => {
                let a = self.term(a)?;
                let b = self.term(b)?;
                self.apply(*operator, a, b)
            }
            Term::If(condition, branches) => {
                let is_first = self.condition(condition)?;
                let (mut a, b) = self.term(&branches[0])?.aligned(self.term(&branches[1])?)?;
                for (a, b, is_first) in izip!(&mut a.numerators.each, b.each, is_first) {
                    *a = if is_first { *a } else { b };
                }
                a.numerators.most = a.numerators.most.max(b.most);
                Some(a)
            }
        }
    }

    fn apply(&mut self, operator: Operator, a: Fractions, mut b: Fractions) -> Option<Fractions> {
        match operator {
            Operator::Multiply => return a.times(&b),
            Operator::Divide | Operator::Modulo => self.rule_out(&mut b.numerators, |x| x == 0.0),
            _ => {}
        }
        let (Fractions { numerators: mut a, denominators }, mut b) = a.aligned(b)?;
        let sum = a.most + b.most;
        let greater = a.most.max(b.most);
        let numerators = match operator {
            Operator::Add => a.with(&b, sum, |a, b| a + b),
            Operator::Subtract => a.with(&b, sum, |a, b| a - b),
            Operator::Min => a.with(&b, greater, |a, b| if a < b { a } else { b }),
            Operator::Max => a.with(&b, greater, |a, b| if a > b { a } else { b }),
            Operator::Modulo => {
                a.with(&b, b.most, |a, b| a - floor_of_quotient(a, b.abs()) * b.abs())
            }
            Operator::Divide => {
                let most = a.most;
                let numerators = a.with(&b, most, |a, b| if b < 0.0 { -a } else { a })?;
                let denominators = Some(Fractions::from(b).map(f64::abs).numerators);
                return Some(Fractions { numerators, denominators });
            }
            Operator::Gcd if denominators.is_none() => {
                a.with(&b, greater, |a, b| (a as i64).gcd(&(b as i64)) as f64)
            }
            Operator::Xor if denominators.is_none() => {
                self.rule_out(&mut a, |x| x < 0.0);
                self.rule_out(&mut b, |x| x < 0.0);
                a.with(&b, sum, |a, b| (a as i64 ^ b as i64) as f64)
            }
            _ => None,
        }?;
        Some(Fractions { numerators, denominators })
    }

    /// The cases with such a number are unsure, and go on with 1 in its place.
    fn rule_out(&mut self, numbers: &mut Wholes, is_unfit: impl Fn(f64) -> bool) {
        for (number, is_unsure) in numbers.each.iter_mut().zip(&mut self.is_unsure) {
            *is_unsure |= is_unfit(*number);
            *number = if is_unfit(*number) { 1.0 } else { *number };
        }
        numbers.most = numbers.most.max(1.0);
    }
}

fn compare(a: &[f64], relation: Relation, b: &[f64]) -> Vec<bool> {
    let pairs = a.iter().zip(b);
    match relation {
        Relation::Equal => pairs.map(|(a, b)| a == b).collect(),
        Relation::Unequal => pairs.map(|(a, b)| a != b).collect(),
        Relation::Less => pairs.map(|(a, b)| a < b).collect(),
        Relation::AtMost => pairs.map(|(a, b)| a <= b).collect(),
        Relation::Greater => pairs.map(|(a, b)| a > b).collect(),
        Relation::AtLeast => pairs.map(|(a, b)| a >= b).collect(),
    }
}

#[cfg(test)]
mod tests;
