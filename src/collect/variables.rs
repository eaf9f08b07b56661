//! The values of a position that a claim, a filter or a column can ask for.

use std::fmt;

use crate::Error;
use crate::engines::Wanted;
use crate::expr::{Claim, ClaimError, Formula, Scope, Summary, Value, hint};
use crate::game::{Facts, Outcome, Region};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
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
        self.showing(self.of(facts))
    }

    /// The value for which [`Self::of`] gives this number.
    #[inline]
    pub fn showing(self, number: u64) -> Value<'static> {
        match self {
            Self::Outcome => Value::Text(Outcome::LETTERS[number as usize]),
            _ => Value::Whole(number.into()),
        }
    }

    /// No position of `region` has more.
    pub fn greatest(self, region: &Region) -> u64 {
        match self {
            Self::Cells | Self::Grundy | Self::Remoteness => region.cells(),
            Self::Cols => region.limit(0).into(),
            Self::Row(at) => region.limit(at).into(),
            Self::Rows | Self::Col(_) => self.transposed().greatest(&region.transposed()),
            Self::Outcome | Self::SelfConjugate => 1,
            // At most one bite in each row or column wins.
            Self::WinningMoves | Self::Durfee | Self::Corners => {
                region.bounding_box().wide().rows().into()
            }
        }
    }

    /// What it is for the transposed position.
    pub fn transposed(self) -> Self {
        match self {
            Self::Rows => Self::Cols,
            Self::Cols => Self::Rows,
            Self::Row(at) => Self::Col(at),
            Self::Col(at) => Self::Row(at),
            other => other,
        }
    }

    /// Whether it is the sum of what is [added by each row](Self::added_by_row).
    pub fn is_sum_over_rows(self) -> bool {
        use Variable::{Cells, Col, Cols, Corners, Durfee, Row, Rows};
        matches!(self, Rows | Cols | Cells | Row(_) | Col(_) | Durfee | Corners)
    }

    /// For a row that is not empty. It has a new length if it is the first, or shorter than the one above.
    pub fn added_by_row(self, row: u32, length: u32, is_new_length: bool) -> u32 {
        match self {
            Self::Rows => 1,
            Self::Cells => length,
            Self::Cols if row == 0 => length,
            Self::Row(at) if row == at => length,
            Self::Col(at) => (length > at).into(),
            Self::Durfee => (length > row).into(),
            Self::Corners => is_new_length.into(),
            _ => 0,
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

pub(crate) fn position_formula(
    text: &str,
    defined: &[Definition],
) -> Result<Formula<Variable>, ClaimError> {
    Formula::parse(text, &PositionScope(defined))
}

pub(crate) fn position_summary(
    text: &str,
    defined: &[Definition],
) -> Result<Summary<Variable>, ClaimError> {
    Summary::parse(text, &PositionScope(defined))
}

/// A formula after its name.
pub(crate) type Definition<'a> = (&'a str, &'a Formula<Variable>);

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
