//! Telling what a condition comes to for many cases at once, where that is safe.

use super::compile::{Condition, Term};
use super::number::{Number, Operator};
use super::value::Value;

/// A sum of products of two factors is far from overflowing, if each is a variable or at most this.
const MOST_PLAIN: i128 = 1 << 40;

impl<V: Copy> Condition<V> {
    /// Whether it has this `truth`, and no fault, in every case with values within these.
    pub fn is_surely<'a>(&self, truth: bool, value: &impl Fn(V) -> Value<'a>) -> bool {
        let is_part_surely = |part: &Self| part.is_surely(truth, value);
        match (self, truth) {
            (Self::Not(inner), _) => inner.is_surely(!truth, value),
            // One such part settles the whole, even if another has a fault.
            (Self::And(parts) | Self::Chain(parts), false) | (Self::Or(parts), true) => {
                parts.iter().any(is_part_surely)
            }
            (Self::And(parts) | Self::Chain(parts) | Self::Or(parts), _) => {
                parts.iter().all(is_part_surely)
            }
            (Self::Compare(a, _, b), _) if !a.is_plain() || !b.is_plain() => false,
            _ => self.test(value) == Ok(truth.into()),
        }
    }
}

impl<V: Copy> Term<V> {
    /// Whether it can have no fault.
    fn is_plain(&self) -> bool {
        use Operator::{Add, Max, Min, Multiply, Subtract};
        match self {
            Self::Constant(Number::Whole(whole)) => whole.abs() <= MOST_PLAIN,
            Self::Variable(_) => true,
            Self::BlankIfUndefined(inner, _) => inner.is_plain(),
            Self::Binary(left, Add | Subtract | Min | Max, right) => {
                left.is_plain() && right.is_plain()
            }
            Self::Binary(left, Multiply, right) => {
                let is_simple = |term: &Self| matches!(term, Self::Constant(_) | Self::Variable(_));
                [left, right].iter().all(|factor| is_simple(factor) && factor.is_plain())
            }
            _ => false,
        }
    }
}
