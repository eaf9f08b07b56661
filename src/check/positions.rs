//! Testing a user's claim on each P-position of some regions, or on each position.

use itertools::Itertools;

use super::hypothesis::Hypothesis;
use super::tally::Tally;
use crate::Error;
use crate::collect::narrowing::Narrowed;
use crate::collect::variables::Variable;
use crate::collect::walk::{Order, Purpose, Walk};
use crate::engines::{Job, Positions, Statistic};
use crate::game::{Facts, Region};

/// To work out a position's rows, and a short claim about them.
const SECONDS_PER_CASE: f64 = 5e-8;

/// A hypothesis about the positions of one region.
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Judge {
    hypothesis: Hypothesis<Variable>,
    /// Regions whose positions have been judged already.
    earlier: Vec<Region>,
}

impl Statistic for Judge {
    type Total = Tally;

    fn empty(&self) -> Tally {
        Tally::default()
    }

    #[inline]
    fn add(&self, tally: &mut Tally, facts: Facts) {
        if !self.earlier.iter().any(|region| facts.is_in(region)) {
            tally.judge(&facts, self.hypothesis.judge_position(facts));
        }
    }

    fn merge(&self, tally: &mut Tally, other: Tally) {
        tally.merge(other);
    }
}

pub(crate) fn tally_positions(
    job: &Job,
    regions: &[Region],
    need: Positions,
    hypothesis: &Hypothesis<Variable>,
) -> Result<Tally, Error> {
    let purpose = Purpose { order: Order::Any, seconds_each: SECONDS_PER_CASE, held: &|_| 0.0 };
    let narrowed =
        regions.iter().map(|x| Narrowed::new(x, need, hypothesis.filter())).collect_vec();
    let walks: Vec<_> =
        narrowed.iter().map(|x| Walk::admit(job, &x.region, x.need, purpose)).try_collect()?;
    let mut total = Tally::default();
    for (at, walk) in walks.into_iter().enumerate() {
        let judge = Judge { hypothesis: hypothesis.clone(), earlier: regions[..at].into() };
        total.merge(walk.sum(job, judge)?);
    }
    total.finish()
}
