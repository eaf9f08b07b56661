//! Testing a user's claim on each P-position of some regions, or on each position.

use itertools::Itertools;

use super::question::Question;
use super::tally::Tally;
use crate::Error;
use crate::collect::variables::Variable;
use crate::collect::walk::{Ask, Purpose, Summary, Walk};
use crate::game::{Facts, Region};
use crate::runtime::Magnitude;
use crate::solver::Job;

/// A question about the positions of one region.
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Judge {
    question: Question<Variable>,
    /// Regions whose positions have been judged already.
    earlier: Vec<Region>,
}

impl Summary for Judge {
    type Total = Tally;
    const SECONDS: f64 = 3e-8;

    fn empty(&self) -> Tally {
        Tally::default()
    }

    #[inline]
    fn add(&self, tally: &mut Tally, facts: Facts) {
        if !self.earlier.iter().any(|region| facts.is_in(region)) {
            tally.judge(&facts, self.question.judge_position(facts));
        }
    }

    fn merge(&self, tally: &mut Tally, other: Tally) {
        tally.merge(other);
    }
}

pub(crate) fn tally_positions(
    job: &Job,
    regions: &[Region],
    only_p: bool,
    question: &Question<Variable>,
) -> Result<Tally, Error> {
    let ask = Ask::new(only_p, false, |variable| question.uses(variable));
    let seconds_each = Judge::SECONDS / job.threads.get() as f64;
    let purpose = Purpose { in_order: false, seconds_each, held: &|_, _| Magnitude::ZERO };
    let walks: Vec<_> = regions.iter().map(|x| Walk::expect(job, x, ask, purpose)).try_collect()?;
    let mut total = Tally::default();
    for (at, walk) in walks.iter().enumerate() {
        total.merge(
            walk.sum(job, Judge { question: question.clone(), earlier: regions[..at].into() })?,
        );
    }
    total.finish()
}
