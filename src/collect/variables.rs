//! The values of a position that a claim, a filter or a column can ask for.

use std::fmt;

use crate::Error;
use crate::engines::Wanted;
use crate::expr::{CaseError, Claim, ClaimError, Formula, Scope, Truths, Value, hint};
use crate::game::{Facts, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variable {
    Rows,
    Cols,
    Cells,
    /// Counted from 0, and of length 0 past the position's end.
    Row(u32),
    Col(u32),
    WinningMoves,
    Outcome,
    Grundy,
    Remoteness,
    Durfee,
    Corners,
    SelfConjugate,
}

/// A column of a table of positions, or something to count them by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    Variable(Variable),
    Formula(Formula<Variable>),
}

impl Quantity {
    /// If it is just that.
    pub fn variable(&self) -> Option<Variable> {
        if let Self::Variable(variable) = self { Some(*variable) } else { None }
    }

    pub fn variables(&self) -> Vec<Variable> {
        match self {
            Self::Variable(variable) => vec![*variable],
            Self::Formula(formula) => formula.variables().collect(),
        }
    }

    /// An outcome is 0 for P and 1 for N.
    #[inline]
    pub fn whole(&self, facts: &Facts) -> Result<i64, CaseError> {
        match self {
            Self::Variable(variable) => Ok(variable.of(facts) as i64),
            Self::Formula(formula) => formula.whole(&|x| x.value(facts), || facts.as_case()),
        }
    }
}

const NAMED: [(&str, Variable); 10] = [
    ("rows", Variable::Rows),
    ("cols", Variable::Cols),
    ("cells", Variable::Cells),
    ("winning_moves", Variable::WinningMoves),
    ("outcome", Variable::Outcome),
    ("grundy", Variable::Grundy),
    ("remoteness", Variable::Remoteness),
    ("durfee", Variable::Durfee),
    ("corners", Variable::Corners),
    ("self_conjugate", Variable::SelfConjugate),
];

/// A name as the tables spell it, from what the user typed.
pub(crate) fn spelt(name: &str) -> String {
    name.trim().to_lowercase().replace(['-', ' '], "_")
}

impl Variable {
    pub fn find(name: &str) -> Option<Self> {
        PositionScope(&[]).find(name)
    }

    /// `others` are the further names that the caller takes, for the message.
    pub fn named(name: &str, others: &[&str]) -> Result<Self, Error> {
        Self::find(&spelt(name)).ok_or_else(|| {
            let named = NAMED.iter().map(|named| named.0).chain(["row_1", "col_1"]);
            let names = Vec::from_iter(named.chain(others.iter().copied()));
            Error::request(format!(
                "a position has no value {:?}; {}",
                format!("{name:.60}"),
                hint(name, &names)
            ))
        })
    }

    #[inline]
    pub fn value(self, facts: &Facts) -> Value<'static> {
        match self {
            Self::Outcome => Value::Text(facts.outcome.letter()),
            _ => Value::Whole(self.of(facts).into()),
        }
    }

    /// The same where a Grundy value or a remoteness may be lacking.
    pub fn known(self, facts: &Facts) -> Value<'static> {
        match self {
            Self::Grundy | Self::Remoteness if facts.unturned.is_empty() => Value::Inapplicable,
            Self::Grundy if facts.grundy.is_none() && facts.outcome == Outcome::N => Value::Unknown,
            Self::Remoteness if facts.remoteness.is_none() => Value::Unknown,
            _ => self.value(facts),
        }
    }

    /// An outcome is 0 for P and 1 for N.
    #[inline]
    pub fn of(self, facts: &Facts) -> u64 {
        match self {
            Self::Rows => facts.col(0).into(),
            Self::Cols => facts.row(0).into(),
            Self::Cells => facts.unturned.cells(),
            Self::Row(at) => facts.row(at).into(),
            Self::Col(at) => facts.col(at).into(),
            Self::WinningMoves => facts.winning_moves.into(),
            Self::Outcome => facts.outcome as u64,
            // Among P-positions alone it is not worked out.
            Self::Grundy => facts.grundy.unwrap_or(0).into(),
            Self::Remoteness => facts.remoteness.unwrap_or(0).into(),
            Self::Durfee => facts.unturned.durfee().into(),
            Self::Corners => facts.unturned.corners().into(),
            Self::SelfConjugate => facts.unturned.is_self_conjugate().into(),
        }
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(at) => write!(f, "row_{}", at + 1),
            Self::Col(at) => write!(f, "col_{}", at + 1),
            _ => NAMED.iter().filter(|named| named.1 == *self).try_for_each(|x| f.write_str(x.0)),
        }
    }
}

/// The values that have to be solved for, if `uses` tells which variables are asked about.
pub(crate) fn wanted(uses: impl Fn(Variable) -> bool) -> Wanted {
    Wanted { grundy: uses(Variable::Grundy), remoteness: uses(Variable::Remoteness) }
}

/// The claim `text` about a position.
pub(crate) fn position_claim(text: &str) -> Result<Claim<Variable>, ClaimError> {
    position_claim_with(text, &[])
}

/// The same, where some formulas have names of their own.
pub(crate) fn position_claim_with(
    text: &str,
    defined: &[Definition],
) -> Result<Claim<Variable>, ClaimError> {
    Claim::parse(text, &PositionScope(defined))
}

pub(crate) fn position_formula(text: &str) -> Result<Formula<Variable>, ClaimError> {
    Formula::parse(text, &PositionScope(&[]))
}

type Definition<'a> = (&'a str, &'a Formula<Variable>);

struct PositionScope<'a>(&'a [Definition<'a>]);

impl Scope for PositionScope<'_> {
    type Variable = Variable;

    fn find(&self, name: &str) -> Option<Variable> {
        let numbered = |prefix| name.strip_prefix(prefix)?.parse::<u32>().ok()?.checked_sub(1);
        let named = NAMED.iter().find(|named| named.0 == name).map(|named| named.1);
        named.or(numbered("row_").map(Variable::Row)).or(numbered("col_").map(Variable::Col))
    }

    fn words(&self, variable: Variable) -> Option<&'static [&'static str]> {
        (variable == Variable::Outcome).then_some(Outcome::LETTERS)
    }

    fn definition(&self, name: &str) -> Option<&Formula<Variable>> {
        self.0.iter().find(|(heading, _)| heading.to_lowercase() == name).map(|defined| defined.1)
    }

    fn names(&self) -> Vec<String> {
        let numbered = (1..=40).flat_map(|k| [format!("row_{k}"), format!("col_{k}")]);
        NAMED.iter().map(|named| named.0.into()).chain(numbered).collect()
    }
}

#[inline]
pub(crate) fn holds_for(claim: &Claim<Variable>, facts: Facts) -> Result<bool, CaseError> {
    Ok(claim.test(&|variable| variable.value(&facts), || facts.as_case())? == Truths::TRUE)
}

/// A claim goes to another process as its text.
#[cfg(feature = "mpi")]
impl serde::Serialize for Claim<Variable> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.text().serialize(serializer)
    }
}

#[cfg(feature = "mpi")]
impl<'a> serde::Deserialize<'a> for Claim<Variable> {
    fn deserialize<D: serde::Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        let claim = position_claim(&String::deserialize(deserializer)?);
        claim.map(Claim::observing).map_err(serde::de::Error::custom)
    }
}
