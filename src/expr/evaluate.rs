//! Working out conditions and terms, from values that may be unknown or may not apply.

use super::compile::{Condition, Term};
use super::number::{MathError, Number, Operator, Relation};
use super::value::{Truths, Value};

/// Why a term has no number.
#[derive(Clone, Copy)]
pub enum NoNumber {
    Inapplicable,
    Unknown,
    Fault(MathError),
}

impl From<MathError> for NoNumber {
    fn from(fault: MathError) -> Self {
        Self::Fault(fault)
    }
}

type Tested = Result<Truths, MathError>;

impl<V: Copy> Condition<V> {
    pub fn test<'a>(&self, value: &impl Fn(V) -> Value<'a>) -> Tested {
        match self {
            Self::SameText(a, b) => Ok(same_text(value(*a), value(*b))),
            Self::IsText(variable, word) => Ok(same_text(value(*variable), Value::Text(word))),
            Self::Compare(a, relation, b) => match a.small(value).zip(b.small(value)) {
                Some((a, b)) => Ok(relation.accepts(a.cmp(&b)).into()),
                None => compare(a.evaluate(value), *relation, b.evaluate(value)),
            },
            Self::Chain(links) | Self::And(links) => {
                join(links.iter().map(|link| link.test(value)), Truths::and, Truths::FALSE)
            }
            Self::Or(parts) => {
                join(parts.iter().map(|part| part.test(value)), Truths::or, Truths::TRUE)
            }
            Self::Not(inner) => Ok(!inner.test(value)?),
        }
    }

    /// Whether the case is one that the conclusion speaks of.
    #[inline]
    pub fn meets_premises<'a>(&self, value: &impl Fn(V) -> Value<'a>) -> bool {
        let Self::Or(parts) = self else { return true };
        parts.split_last().is_some_and(|(conclusion, denied_premises)| {
            denied_premises.iter().all(|denied| denied.test(value) == Ok(Truths::FALSE))
                && conclusion.meets_premises(value)
        })
    }
}

/// One `decisive` part settles the whole, wherever it stands and even if another part has a fault.
/// So `cols > 1 and rows/(cols - 1) > 2` is safe.
#[inline]
fn join(
    parts: impl Iterator<Item = Tested>,
    combine: impl Fn(Truths, Truths) -> Truths,
    decisive: Truths,
) -> Tested {
    let mut whole = Ok(!decisive);
    for part in parts {
        if part == Ok(decisive) {
            return part;
        }
        whole = whole.and_then(|so_far| Ok(combine(so_far, part?)));
    }
    whole
}

fn compare(a: Result<Number, NoNumber>, relation: Relation, b: Result<Number, NoNumber>) -> Tested {
    match (a, b) {
        (Ok(a), Ok(b)) => Ok(relation.holds(a, b)?.into()),
        (Err(NoNumber::Inapplicable), _) | (_, Err(NoNumber::Inapplicable)) => {
            Ok(Truths::INAPPLICABLE)
        }
        (Err(NoNumber::Fault(fault)), _) | (_, Err(NoNumber::Fault(fault))) => Err(fault),
        _ => Ok(Truths::UNKNOWN),
    }
}

#[inline]
fn same_text(a: Value, b: Value) -> Truths {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => a.eq_ignore_ascii_case(b).into(),
        (Value::Inapplicable, _) | (_, Value::Inapplicable) => Truths::INAPPLICABLE,
        (Value::Provisional { shown, rivals }, Value::Text(word))
            if !rivals.iter().any(|rival| rival.eq_ignore_ascii_case(word)) =>
        {
            shown.eq_ignore_ascii_case(word).into()
        }
        _ => Truths::UNKNOWN,
    }
}

impl<V: Copy> Term<V> {
    /// The value to about 15 digits, unless it has none.
    #[inline]
    pub fn about<'a>(&self, value: &impl Fn(V) -> Value<'a>) -> Option<f64> {
        match self.small(value) {
            Some(small) => Some(small as f64),
            None => self.evaluate(value).ok().map(Number::about),
        }
    }

    /// The value if it comes easily in 64 bits, which halves the time of a simple claim.
    #[inline(always)]
    pub fn small<'a>(&self, value: &impl Fn(V) -> Value<'a>) -> Option<i64> {
        match self {
            Self::Constant(Number::Whole(whole)) => i64::try_from(*whole).ok(),
            Self::Variable(variable) => match value(*variable) {
                Value::Whole(whole) => i64::try_from(whole).ok(),
                _ => None,
            },
            Self::Binary(left, operator, right) => {
                Self::small_binary(left, *operator, right, value)
            }
            _ => None,
        }
    }

    fn small_binary<'a>(
        left: &Self,
        operator: Operator,
        right: &Self,
        value: &impl Fn(V) -> Value<'a>,
    ) -> Option<i64> {
        let a = left.small(value)?;
        let b = right.small(value)?;
        match operator {
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::Multiply => a.checked_mul(b),
            Operator::Modulo => a.checked_rem_euclid(b),
            Operator::Min => Some(a.min(b)),
            Operator::Max => Some(a.max(b)),
            Operator::Xor => (a | b >= 0).then_some(a ^ b),
            Operator::Divide | Operator::Power | Operator::Gcd => None,
        }
    }

    pub fn evaluate<'a>(&self, value: &impl Fn(V) -> Value<'a>) -> Result<Number, NoNumber> {
        match self {
            Self::Constant(number) => Ok(*number),
            Self::Variable(variable) => match value(*variable) {
                Value::Whole(whole) => Ok(Number::Whole(whole)),
                Value::Computed(computed) => Ok(computed.0),
                Value::Within(span) => Ok(Number::Between(span.least as f64, span.most as f64)),
                Value::Inapplicable => Err(NoNumber::Inapplicable),
                _ => Err(NoNumber::Unknown),
            },
            Self::If(condition, branches) => match condition.test(value)? {
                Truths::TRUE => branches[0].evaluate(value),
                Truths::FALSE => branches[1].evaluate(value),
                Truths::INAPPLICABLE => Err(NoNumber::Inapplicable),
                _ => Err(NoNumber::Unknown),
            },
            Self::Unary(function, inner) => Ok(function.apply(inner.evaluate(value)?)?),
            Self::BlankIfUndefined(inner, variables) => match inner.evaluate(value) {
                Err(NoNumber::Fault(fault)) if fault.is_undefined() => {
                    // A fault of a span need not be one of the numbers in it.
                    let has_span = variables.iter().any(|&x| matches!(value(x), Value::Within(_)));
                    Err(if has_span { NoNumber::Unknown } else { NoNumber::Inapplicable })
                }
                other => other,
            },
            Self::Binary(left, operator, right) => {
                Ok(operator.apply(left.evaluate(value)?, right.evaluate(value)?)?)
            }
        }
    }
}
