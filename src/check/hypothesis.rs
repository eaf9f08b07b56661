//! A user's claim with its filter, and what the two make of one case.

use crate::collect::variables::Variable;
use crate::expr::{CaseError, Claim, ClaimError, Truths, Value};
use crate::game::Facts;

/// What a statement makes of one case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Judgement {
    /// The statement is not about this case.
    Outside,
    /// It speaks of a value that does not apply here.
    Inapplicable,
    /// The case may be a counterexample, but a value that would tell is not known.
    Undecided,
    /// With the value of any quantity that the statement bounds.
    Tested { holds: bool, observed: Option<f64> },
}

impl Judgement {
    pub fn is_counterexample(self) -> bool {
        matches!(self, Self::Tested { holds: false, .. })
    }
}

impl From<bool> for Judgement {
    fn from(holds: bool) -> Self {
        Self::Tested { holds, observed: None }
    }
}

/// A user's claim, and the cases that it is about.
#[derive(Clone, Debug)]
#[cfg_attr(
    feature = "mpi",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "Claim<V>: serde::Serialize + serde::de::DeserializeOwned")
)]
pub(crate) struct Hypothesis<V> {
    claim: Claim<V>,
    filter: Option<Claim<V>>,
}

impl<V: Copy + PartialEq> Hypothesis<V> {
    pub fn parse(
        claim: &str,
        filter: Option<&str>,
        parse: impl Fn(&str) -> Result<Claim<V>, ClaimError>,
    ) -> Result<Self, ClaimError> {
        Ok(Self { claim: parse(claim)?.observing(), filter: filter.map(parse).transpose()? })
    }

    /// `case` names the case in an error.
    #[inline]
    pub fn judge<'a>(
        &self,
        value: &impl Fn(V) -> Value<'a>,
        case: impl Fn() -> String,
    ) -> Result<Judgement, CaseError> {
        let chosen = match &self.filter {
            Some(filter) => filter.test(value, &case)?,
            None => Truths::TRUE,
        };
        if !chosen.may_be_true() {
            return Ok(Judgement::Outside);
        }
        Ok(match (chosen, self.claim.test(value, &case)?) {
            (Truths::TRUE, claim @ (Truths::TRUE | Truths::FALSE)) => Judgement::Tested {
                holds: claim == Truths::TRUE,
                observed: self.claim.observe(value),
            },
            (Truths::TRUE, Truths::INAPPLICABLE) => Judgement::Inapplicable,
            (_, claim) if claim.may_be_false() => Judgement::Undecided,
            // It cannot fail, but nor is it known to be a case.
            _ => Judgement::Outside,
        })
    }

    /// Whether anything with values within these may be a counterexample.
    pub fn may_fail<'a>(&self, value: &impl Fn(V) -> Value<'a>) -> bool {
        let judged = self.judge(value, String::new);
        judged.map_or(true, |judged| judged == Judgement::Undecided || judged.is_counterexample())
    }

    pub fn uses(&self, variable: V) -> bool {
        self.claim.uses(variable)
            || self.filter.as_ref().is_some_and(|filter| filter.uses(variable))
    }
}

impl Hypothesis<Variable> {
    #[inline]
    pub fn judge_position(&self, facts: Facts) -> Result<Judgement, CaseError> {
        self.judge(&|variable| variable.value(&facts), || facts.as_case())
    }
}
