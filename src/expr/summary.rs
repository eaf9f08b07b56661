//! The sum, the least, the greatest or the mean of a formula over many cases.
//!
//! The result never depends on the order of the cases, nor on how they were shared among threads.

use num_integer::Integer;
use num_rational::Ratio;

use super::compile::Compiler;
use super::number::{MathError, Number, Operator};
use super::syntax::{Kind, Syntax, hint};
use super::{CaseError, ClaimError, Computed, Formula, Scope, Value, parse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    Sum,
    Min,
    Max,
    Mean,
}

const METHODS: [(&str, Method); 4] =
    [("sum", Method::Sum), ("min", Method::Min), ("max", Method::Max), ("mean", Method::Mean)];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Summary<V> {
    method: Method,
    /// Its text is that of the whole summary.
    pub formula: Formula<V>,
}

/// What a summary has made of the cases so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Total {
    /// The cases that have a value.
    cases: u64,
    has_unknown: bool,
    extreme: Option<Computed>,
    /// The sums of the whole values above 0, and of the sizes of those below. They stop at the maximum.
    wholes: [u128; 2],
    others: Option<Box<Others>>,
}

/// The sum of the values that are not whole.
#[derive(Clone, Debug)]
struct Others {
    /// `None` once a value is irrational, or the common denominator is too large.
    exact: Option<Mixed>,
    about: Fixed,
    /// How far `about` can be from the truth.
    error: Fixed,
}

/// A whole part, and a numerator over the least common denominator of all that was added.
#[derive(Clone, Copy, Debug)]
struct Mixed {
    whole: i128,
    numerator: u128,
    denominator: u64,
}

impl Mixed {
    /// Below 2⁶³, a whole part times a number of cases cannot overflow.
    fn of(ratio: Ratio<i128>, times: u64) -> Option<Self> {
        let (whole, rest) = ratio.numer().div_mod_floor(ratio.denom());
        let denominator = u64::try_from(*ratio.denom()).ok()?;
        let whole = i128::from(i64::try_from(whole).ok()?) * i128::from(times);
        Some(Self { whole, numerator: rest as u128 * u128::from(times), denominator })
    }

    fn plus(self, other: Self) -> Option<Self> {
        let shared = self.denominator.gcd(&other.denominator);
        let denominator = (self.denominator / shared).checked_mul(other.denominator)?;
        let scaled = |part: Self| part.numerator * u128::from(denominator / part.denominator);
        let numerator = scaled(self) + scaled(other);
        Some(Self { whole: self.whole + other.whole, numerator, denominator })
    }

    fn number(self) -> Result<Number, MathError> {
        let numerator = i128::try_from(self.numerator).map_err(|_| MathError::Overflow)?;
        let denominator = Number::Whole(self.denominator.into());
        let rest = Operator::Divide.apply(Number::Whole(numerator), denominator)?;
        Operator::Add.apply(Number::Whole(self.whole), rest)
    }
}

/// A sum in digits of base 2⁶⁰, from 2⁶⁰ down to 2⁻¹²⁰. Unlike one in floats, it is the same in any order.
#[derive(Clone, Copy, Debug, Default)]
struct Fixed([i128; 4]);

impl Fixed {
    const BASE: f64 = (1u64 << 60) as f64;
    const LAST_DIGIT: f64 = 1.0 / (Self::BASE * Self::BASE);

    fn of(number: f64, times: u64) -> Self {
        let mut rest = number / Self::BASE;
        Self([(); 4].map(|()| {
            let digit = rest as i64;
            rest = (rest - digit as f64) * Self::BASE;
            i128::from(digit) * i128::from(times)
        }))
    }

    fn add(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(digit, more)| *digit += more);
    }

    fn about(self) -> f64 {
        Self::BASE * self.0.iter().rfold(0.0, |less, &digit| digit as f64 + less / Self::BASE)
    }
}

impl Others {
    /// `None` if the number is too large.
    #[inline]
    fn of(number: Number, times: u64, may_be_exact: bool) -> Option<Self> {
        let about = number.about();
        let width = if let Number::Between(low, high) = number { high - low } else { 0.0 };
        // This covers the rounding of a fraction, and that when the digits are put together.
        let error = width / 2.0 + 4.0 * (f64::EPSILON * about.abs() + Fixed::LAST_DIGIT);
        (about.abs() + error < Fixed::BASE * Fixed::BASE).then(|| Self {
            exact: number
                .ratio()
                .filter(|_| may_be_exact)
                .and_then(|ratio| Mixed::of(ratio, times)),
            about: Fixed::of(about, times),
            error: Fixed::of(error, times),
        })
    }

    fn number(&self) -> Number {
        let exact = self.exact.and_then(|exact| exact.number().ok());
        let about = self.about.about();
        let error = self.error.about();
        exact.unwrap_or(Number::Between((about - error).next_down(), (about + error).next_up()))
    }
}

impl Total {
    pub const MOST_BYTES: usize = size_of::<Self>() + size_of::<Others>();

    #[inline]
    fn add_whole(&mut self, whole: i128, times: u64) {
        let sum = &mut self.wholes[usize::from(whole < 0)];
        *sum = sum.saturating_add(whole.unsigned_abs().saturating_mul(times.into()));
    }

    fn add_others(&mut self, more: Others) {
        let Some(others) = &mut self.others else { return self.others = Some(more.into()) };
        others.exact = others.exact.zip(more.exact).and_then(|(a, b)| a.plus(b));
        others.about.add(more.about);
        others.error.add(more.error);
    }

    fn sum(&self) -> Result<Number, MathError> {
        let [above, below] = self.wholes.map(|x| i128::try_from(x).or(Err(MathError::Overflow)));
        let whole = Number::Whole(above? - below?);
        self.others.iter().try_fold(whole, |sum, others| Operator::Add.apply(sum, others.number()))
    }
}

impl<V: Copy + PartialEq> Summary<V> {
    pub fn parse(text: &str, scope: &impl Scope<Variable = V>) -> Result<Self, ClaimError> {
        let mut compiler = Compiler { scope, variables: Vec::new() };
        let compile = |syntax: &Syntax| {
            let Kind::Call(name, arguments) = &syntax.kind else {
                return Err((0, "a summary is sum(x), min(x), max(x) or mean(x)".into()));
            };
            let names = METHODS.map(|method| method.0);
            match (METHODS.iter().find(|method| method.0 == name), &arguments[..]) {
                (Some(&(_, method)), [argument]) => Ok((method, compiler.term(argument, 0)?)),
                (Some(_), _) => Err((0, format!("as a summary, `{name}` takes one argument"))),
                (None, _) => Err((0, format!("unknown summary `{name}`; {}", hint(name, &names)))),
            }
        };
        let (method, term) = parse(text, scope, compile).map_err(ClaimError::in_one_line)?;
        let formula = Formula { text: text.into(), term, variables: compiler.variables };
        Ok(Self { method, formula })
    }

    /// Adds so many cases with this value of the formula. Those to which it does not apply are passed over.
    #[inline]
    pub fn add(&self, total: &mut Total, value: Value, times: u64) {
        let number = match value {
            Value::Whole(whole) => Number::Whole(whole),
            Value::Computed(Computed(number)) => number,
            Value::Inapplicable => return,
            _ => return total.has_unknown = true,
        };
        total.cases += times;
        match (self.method, number) {
            (Method::Min | Method::Max, _) => self.offer(total, Computed(number)),
            (_, Number::Whole(whole)) => total.add_whole(whole, times),
            _ => match Others::of(
                number,
                times,
                total.others.as_ref().is_none_or(|x| x.exact.is_some()),
            ) {
                Some(others) => total.add_others(others),
                None => total.wholes = [u128::MAX; 2],
            },
        }
    }

    #[inline]
    fn offer(&self, total: &mut Total, number: Computed) {
        let is_better = |extreme: Computed| match self.method {
            Method::Min => number.order(extreme).is_lt(),
            _ => number.order(extreme).is_gt(),
        };
        if total.extreme.is_none_or(is_better) {
            total.extreme = Some(number);
        }
    }

    pub fn merge(&self, total: &mut Total, other: Total) {
        total.cases += other.cases;
        total.has_unknown |= other.has_unknown;
        for (sum, more) in total.wholes.iter_mut().zip(other.wholes) {
            *sum = sum.saturating_add(more);
        }
        if let Some(extreme) = other.extreme {
            self.offer(total, extreme);
        }
        if let Some(others) = other.others {
            total.add_others(*others);
        }
    }

    /// The sum of no case is 0, and the other summaries do not apply to none.
    pub fn value(
        &self,
        total: &Total,
        group: impl FnOnce() -> String,
    ) -> Result<Value<'static>, CaseError> {
        let cases = Number::Whole(total.cases.into());
        let number = match (self.method, total.extreme) {
            _ if total.has_unknown => return Ok(Value::Unknown),
            (Method::Sum, _) => total.sum(),
            _ if total.cases == 0 => return Ok(Value::Inapplicable),
            (_, Some(Computed(extreme))) => Ok(extreme),
            (_, None) => total.sum().and_then(|sum| Operator::Divide.apply(sum, cases)),
        };
        self.formula.as_written(number.map_err(Into::into), group)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summed(text: &str, values: impl IntoIterator<Item = i128>) -> Result<String, CaseError> {
        let summary = Summary::parse(text, &vec!["x"]).unwrap();
        let mut totals = [Total::default(), Total::default()];
        for (at, x) in values.into_iter().enumerate() {
            let value = summary.formula.value(&|_| Value::Whole(x), String::new)?;
            summary.add(&mut totals[at % 2], value, 1);
        }
        let [mut total, other] = totals;
        summary.merge(&mut total, other);
        Ok(match summary.value(&total, String::new)? {
            Value::Whole(whole) => whole.to_string(),
            Value::Computed(number) => number.to_string(),
            other => format!("{other:?}"),
        })
    }

    #[test]
    fn fractions_are_exact_while_they_can_be() {
        assert_eq!(summed("sum(x/3)", -5..=6).unwrap(), "2");
        assert_eq!(summed("sum(1/(x*(x+1)))", 1..=19).unwrap(), "0.95");
        assert_eq!(summed("mean(1/x)", 0..=2).unwrap(), "0.75");
        assert_eq!(summed("min(1/x)", -3..=3).unwrap(), "-1");
        assert_eq!(summed("max(sqrt(x))", 0..=4).unwrap(), "2");
    }

    #[test]
    fn other_sums_have_only_digits_that_are_right_in_any_order() {
        // The harmonic number of 1000 is 7.48547086055034491…
        for (text, truth) in [
            ("sum(1/x)", 7.485_470_860_550_345),
            ("sum(-1e-20/x)", -7.485_470_860_550_345e-20),
            ("mean(sqrt(2) * x)", 500.5 * 2f64.sqrt()),
        ] {
            let found = summed(text, 1..=1000).unwrap();
            assert_eq!(found, summed(text, (1..=1000).rev()).unwrap());
            assert!((found.parse::<f64>().unwrap() / truth - 1.0).abs() < 1e-12, "{found}");
        }
    }

    #[test]
    fn no_case_and_too_many_digits() {
        assert_eq!(summed("sum(x)", []).unwrap(), "0");
        assert_eq!(summed("mean(1/x)", [0]).unwrap(), "Inapplicable");
        assert!(summed("sum(x)", [i128::MAX, 1]).unwrap_err().to_string().contains("overflows"));
    }
}
