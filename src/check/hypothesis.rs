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
    /// The statement cannot fail here, but a value that would tell whether this is a case is not known.
    PerhapsCase,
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
            (_, claim) if claim.may_be_true() => Judgement::PerhapsCase,
            _ => Judgement::Outside,
        })
    }

    /// The same for anything with values within these, which is not known to be a case at all.
    pub fn judge_unseen<'a>(&self, value: &impl Fn(V) -> Value<'a>) -> Judgement {
        match self.judge(value, String::new) {
            Ok(Judgement::Tested { holds: true, .. }) => Judgement::PerhapsCase,
            Ok(Judgement::Tested { holds: false, .. }) | Err(_) => Judgement::Undecided,
            Ok(Judgement::Inapplicable) => Judgement::Outside,
            Ok(other) => other,
        }
    }

    /// Whether anything with values within these may be a counterexample.
    pub fn may_fail<'a>(&self, value: &impl Fn(V) -> Value<'a>) -> bool {
        self.judge_unseen(value) == Judgement::Undecided
    }

    pub fn filter(&self) -> Option<&Claim<V>> {
        self.filter.as_ref()
    }

    /// Perhaps with repeats.
    pub fn variables(&self) -> impl Iterator<Item = V> {
        self.claim.variables().chain(self.filter.iter().flat_map(Claim::variables))
    }

    pub fn uses(&self, variable: V) -> bool {
        self.variables().any(|used| used == variable)
    }
}

impl Hypothesis<Variable> {
    #[inline]
    pub fn judge_position(&self, facts: Facts) -> Result<Judgement, CaseError> {
        self.judge(&|variable| variable.value(&facts), || facts.as_case())
    }
}
