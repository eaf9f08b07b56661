//! A user's claim with its filter, and what the two make of one case.

use std::collections::hash_map::Entry;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::collect::values::BatchValues;
use crate::collect::variables::Variable;
use crate::expr::{CaseError, Claim, ClaimError, Columns, Evaluation, Truths, Value};
use crate::game::Batch;

const COMPARED_AT_A_TIME: usize = 32;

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

/// What a hypothesis makes of a batch of positions.
pub(crate) struct Judged {
    /// Among the positions that were judged: those that are cases, and those in which it fails.
    pub is_case: Vec<bool>,
    pub fails: Vec<bool>,
    /// The extremes of any quantity that it bounds.
    pub observed: Option<(f64, f64)>,
    /// The places of those for which it is neither true nor false, in order.
    pub others: Vec<(usize, Result<Judgement, CaseError>)>,
}

impl Hypothesis<Variable> {
    /// For the positions that `are_asked` about.
    pub fn judge_batch(&self, batch: &Batch, are_asked: &[bool]) -> Judged {
        let values = BatchValues::new(batch, self.variables());
        let mut evaluation = Evaluation::new(&values);
        let mut is_case = are_asked.to_vec();
        if let Some(filter) = &self.filter {
            Batch::narrow(&mut is_case, &evaluation.test(filter), |&matches| matches);
        }
        let mut holds = evaluation.test(&self.claim);
        let (mut observed, error) = evaluation.observe(&self.claim).unwrap_or_default();
        if error > 0.0 {
            // The values that may be the extremes are worked out exactly.
            let mut is_sure = is_case.clone();
            Batch::narrow(&mut is_sure, &evaluation.is_unsure, |is_unsure| !is_unsure);
            let (least, most) = extremes(&observed, &is_sure).unwrap_or_default();
            for (&value, is_unsure) in observed.iter().zip(&mut evaluation.is_unsure) {
                *is_unsure |= value <= least + 2.0 * error || value >= most - 2.0 * error;
            }
        }
        let mut others = Vec::new();
        if evaluation.is_unsure.contains(&true) {
            // Neighbours often agree in all that the claim speaks of.
            let variables = self.variables().unique().collect_vec();
            let mut known = FxHashMap::<SmallVec<[u32; 4]>, Judgement>::default();
            for at in (0..batch.len()).filter(|&at| are_asked[at] && evaluation.is_unsure[at]) {
                let judged =
                    match known.entry(variables.iter().map(|&x| values.numbers(x)[at]).collect()) {
                        Entry::Occupied(same) => Ok(*same.get()),
                        Entry::Vacant(new) => {
                            self.judge(&values.of(at), || values.case(at)).map(|x| *new.insert(x))
                        }
                    };
                is_case[at] = matches!(judged, Ok(Judgement::Tested { .. }));
                match judged {
                    Ok(Judgement::Tested { holds: own, observed: value }) => {
                        holds[at] = own;
                        if let Some(place) = observed.get_mut(at) {
                            *place = value.unwrap_or(f64::NAN);
                        }
                    }
                    Ok(Judgement::Outside) => {}
                    other => others.push((at, other)),
                }
            }
        }
        let fails = is_case.iter().zip(holds).map(|(is_case, holds)| is_case & !holds).collect();
        Judged { observed: extremes(&observed, &is_case), is_case, fails, others }
    }
}

/// Of the values that count and are not NaN.
fn extremes(values: &[f64], counts: &[bool]) -> Option<(f64, f64)> {
    let mut least = f64::INFINITY;
    let mut most = f64::NEG_INFINITY;
    // The extremes seldom change, and that can be told of many values at once.
    for (values, counts) in values.chunks(COMPARED_AT_A_TIME).zip(counts.chunks(COMPARED_AT_A_TIME))
    {
        let is_outside = |is_any, &value: &f64| is_any | (value < least) | (value > most);
        if values.iter().fold(false, is_outside) {
            for (&value, &counts) in values.iter().zip(counts) {
                least = if counts & (value < least) { value } else { least };
                most = if counts & (value > most) { value } else { most };
            }
        }
    }
    // Adding 0 turns -0 into 0.
    (least <= most).then_some((least + 0.0, most + 0.0))
}
