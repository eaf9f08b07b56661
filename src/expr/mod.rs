//! The language of claims, filters and invariants. `docs/claims.md` is its manual.

mod columns;
mod compile;
mod evaluate;
mod foresee;
mod formula;
mod number;
mod summary;
mod syntax;
mod value;

pub(crate) use columns::{Columns, Evaluation};
pub use formula::Computed;
pub(crate) use formula::Formula;
pub(crate) use summary::{Summary, Total};
pub(crate) use syntax::hint;
pub(crate) use value::{Span, Truths, Value};

use std::fmt;

use self::compile::{Compiler, Condition, Term};
use self::number::MathError;
use self::syntax::{Mistake, Syntax};
use crate::Error;

const MOST_CHARACTERS: usize = 4000;
const MOST_NESTING: usize = 100;

/// A statement about variables of the type `V`, ready to be tested.
#[derive(Clone, Debug)]
pub(crate) struct Claim<V> {
    text: String,
    condition: Condition<V>,
    variables: Vec<V>,
    /// What it bounds, if that is to be observed.
    quantity: Option<Term<V>>,
}

/// The variables that a claim may use.
pub(crate) trait Scope {
    type Variable: Copy + PartialEq;
    /// `name` is in lower case.
    fn find(&self, name: &str) -> Option<Self::Variable>;
    /// Names to suggest for a typo.
    fn names(&self) -> Vec<String>;
    /// `None` for a number. For text, the words that it can be, or none if it can be anything.
    fn words(&self, _variable: Self::Variable) -> Option<&'static [&'static str]> {
        None
    }
    /// What a name stands for, if the user has defined it.
    fn definition(&self, _name: &str) -> Option<&Formula<Self::Variable>> {
        None
    }
}

/// The columns of a table, by number.
impl<S: AsRef<str>> Scope for Vec<S> {
    type Variable = usize;

    fn find(&self, name: &str) -> Option<usize> {
        self.iter().position(|column| column.as_ref().to_lowercase() == name)
    }

    fn names(&self) -> Vec<String> {
        self.iter().map(|column| column.as_ref().into()).collect()
    }
}

/// A text that is no claim, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) struct ClaimError {
    message: String,
    /// The text, and the byte under which the caret goes.
    place: Option<(String, usize)>,
}

impl ClaimError {
    /// With the text in place of the caret under it.
    fn in_one_line(self) -> Self {
        let Some((text, _)) = &self.place else { return self };
        Self { message: format!("in `{text:.60}`: {}", self.message), place: None }
    }
}

impl fmt::Display for ClaimError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        let Some((text, at)) = &self.place else { return Ok(()) };
        let line = text.replace(char::is_control, " ");
        write!(f, "\n  {line}\n  {}^", " ".repeat(text[..*at].chars().count()))
    }
}

/// A case in which a claim cannot be worked out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
#[error("`{claim}` {fault} at {case}")]
pub(crate) struct CaseError {
    claim: String,
    fault: MathError,
    case: String,
}

impl From<ClaimError> for Error {
    fn from(error: ClaimError) -> Self {
        Self::request(error)
    }
}

impl From<CaseError> for Error {
    fn from(error: CaseError) -> Self {
        Self::Claim(error.to_string())
    }
}

/// Reads `text` within the limits, and lets `compile` make something of it.
fn parse<T>(
    text: &str,
    scope: &impl Scope,
    compile: impl FnOnce(&Syntax) -> Result<T, Mistake>,
) -> Result<T, ClaimError> {
    let refuse = |message| Err(ClaimError { message, place: None });
    if text.chars().count() > MOST_CHARACTERS {
        return refuse(format!("the expression is over {MOST_CHARACTERS} characters long"));
    }
    let depths = text.chars().scan(0usize, |depth, c| {
        *depth = (*depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        Some(*depth)
    });
    if depths.max() > Some(MOST_NESTING) {
        return refuse(format!("the expression is nested over {MOST_NESTING} deep"));
    }
    let placed = |(at, message)| ClaimError { message, place: Some((text.into(), at)) };
    compile(&syntax::parse(text, &scope.names()).map_err(placed)?).map_err(placed)
}

/// The names in an expression, in lower case. A text that is no expression has none.
pub(crate) fn names_in(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    let listed = parse(text, &Vec::<&str>::new(), |syntax| {
        syntax.add_names(&mut names);
        Ok(())
    });
    listed.map_or(Vec::new(), |()| names)
}

impl<V: Copy + PartialEq> Claim<V> {
    pub fn parse(text: &str, scope: &impl Scope<Variable = V>) -> Result<Self, ClaimError> {
        let mut compiler = Compiler { scope, variables: Vec::new() };
        let condition = parse(text, scope, |syntax| compiler.condition(syntax, 0))?;
        Ok(Self { text: text.into(), condition, variables: compiler.variables, quantity: None })
    }

    /// The same claim, which can [observe](Self::observe) the quantity that it bounds.
    pub fn observing(self) -> Self {
        Self { quantity: self.condition.quantity(), ..self }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Perhaps with repeats.
    pub fn variables(&self) -> impl Iterator<Item = V> {
        self.variables.iter().copied()
    }

    pub fn uses(&self, variable: V) -> bool {
        self.variables.contains(&variable)
    }

    /// Its truth in a case with these values. `case` names that in an error.
    #[inline]
    pub fn test<'a>(
        &self,
        value: &impl Fn(V) -> Value<'a>,
        case: impl FnOnce() -> String,
    ) -> Result<Truths, CaseError> {
        let name = |fault| CaseError { claim: self.text.clone(), fault, case: case() };
        self.condition.test(value).map_err(name)
    }

    /// Whether it may be true of anything with values within these.
    pub fn may_be_true<'a>(&self, value: &impl Fn(V) -> Value<'a>) -> bool {
        self.condition.test(value).map_or(true, Truths::may_be_true)
    }

    /// Whether it has this `truth`, and no fault, for everything with values within these.
    pub fn is_surely<'a>(&self, truth: bool, value: &impl Fn(V) -> Value<'a>) -> bool {
        self.condition.is_surely(truth, value)
    }

    /// The quantity that it bounds, in a case that its conclusion speaks of.
    #[inline]
    pub fn observe<'a>(&self, value: &impl Fn(V) -> Value<'a>) -> Option<f64> {
        self.quantity.as_ref().filter(|_| self.condition.meets_premises(value))?.about(value)
    }
}

#[cfg(test)]
mod tests;
