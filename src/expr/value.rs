//! What is known of a variable, and what is then known of a condition.

use std::ops::Not;

use super::Computed;

/// What is known of one variable in one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value<'a> {
    Whole(i128),
    Computed(Computed),
    /// Some whole number in this span.
    Within(Span),
    Text(&'a str),
    /// This word is shown for now, and the truth is one of the `rivals`.
    Provisional {
        shown: &'a str,
        rivals: &'static [&'static str],
    },
    /// There is no such thing in this case, as a finite family has no period.
    Inapplicable,
    Unknown,
}

/// The whole numbers from `least` to `most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub least: u64,
    pub most: u64,
}

impl Span {
    /// It stands for no end, being far past any board that can be solved.
    pub const END: u64 = 1 << 52;

    pub fn new(least: impl Into<u64>, most: impl Into<u64>) -> Self {
        Self { least: least.into(), most: most.into() }
    }

    pub fn exactly(number: impl Into<u64> + Copy) -> Self {
        Self::new(number, number)
    }

    pub fn at_least(least: impl Into<u64>) -> Self {
        Self::new(least, Self::END)
    }

    pub fn is_empty(self) -> bool {
        self.least > self.most
    }

    pub fn within(self, other: Self) -> Self {
        Self::new(self.least.max(other.least), self.most.min(other.most))
    }

    pub fn plus(self, other: Self) -> Self {
        self.combine(other, u64::saturating_add)
    }

    pub fn times(self, other: Self) -> Self {
        self.combine(other, u64::saturating_mul)
    }

    fn combine(self, other: Self, rising: fn(u64, u64) -> u64) -> Self {
        let least = rising(self.least, other.least);
        let most = rising(self.most, other.most);
        Self::new(least.min(Self::END), most.min(Self::END))
    }

    pub fn halves(self) -> [Self; 2] {
        let middle = self.least.midpoint(self.most);
        [Self::new(self.least, middle), Self::new(middle + 1, self.most)]
    }
}

impl From<Span> for Value<'_> {
    fn from(span: Span) -> Self {
        if span.least == span.most { Self::Whole(span.least.into()) } else { Self::Within(span) }
    }
}

/// In this order, `and` takes the lesser of two and `or` the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Truth {
    False,
    /// The condition speaks of a value that does not apply.
    Inapplicable,
    True,
}

/// The truths that a condition can have, given what is known. They are one if all is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Truths {
    pub least: Truth,
    pub most: Truth,
}

impl Truths {
    pub const FALSE: Self = Self { least: Truth::False, most: Truth::False };
    pub const INAPPLICABLE: Self = Self { least: Truth::Inapplicable, most: Truth::Inapplicable };
    pub const TRUE: Self = Self { least: Truth::True, most: Truth::True };
    pub const UNKNOWN: Self = Self { least: Truth::False, most: Truth::True };

    pub fn and(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.min(other.most) }
    }

    pub fn or(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.max(other.most) }
    }

    pub fn may_be_true(self) -> bool {
        self.most == Truth::True
    }

    pub fn may_be_false(self) -> bool {
        self.least == Truth::False
    }
}

impl From<bool> for Truths {
    #[inline]
    fn from(is_true: bool) -> Self {
        if is_true { Self::TRUE } else { Self::FALSE }
    }
}

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::False => Self::True,
            Self::Inapplicable => Self::Inapplicable,
            Self::True => Self::False,
        }
    }
}

impl Not for Truths {
    type Output = Self;

    fn not(self) -> Self {
        Self { least: !self.most, most: !self.least }
    }
}
