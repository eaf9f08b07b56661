//! Testing a user's claim on each P-position of some regions, or on each position.

use itertools::Itertools;

use super::hypothesis::{Hypothesis, Judged};
use super::tally::Tally;
use crate::Error;
use crate::collect::narrowing::Narrowed;
use crate::collect::variables::Variable;
use crate::collect::walk::{Order, Purpose, Walk};
use crate::engines::{Job, Positions, Statistic};
use crate::game::{Batch, Region};

/// To work out a position's rows, and a short claim about them.
const SECONDS_PER_CASE: f64 = 1.5e-8;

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

    fn add(&self, tally: &mut Tally, batch: &Batch) {
        let mut is_new = batch.is_chosen.clone();
        for region in &self.earlier {
            Batch::narrow(&mut is_new, &batch.chosen_within(region), |is_within| !is_within);
        }
        let Judged { is_case, fails, observed, others } =
            self.hypothesis.judge_batch(batch, &is_new);
        let mut lengths = Vec::new();
        tally.checked += is_case.iter().map(|&is_case| u64::from(is_case)).sum::<u64>();
        observed.into_iter().for_each(|extremes| tally.widen(extremes));
        if fails.contains(&true) {
            for (at, (fails, cells)) in fails.into_iter().zip(batch.cells()).enumerate() {
                if u64::from(cells) <= tally.fewest_cells() && fails {
                    tally.refute(&batch.facts(at, &mut lengths));
                } else {
                    tally.counterexamples += u64::from(fails);
                }
            }
        }
        for (at, judged) in others {
            tally.judge(&batch.facts(at, &mut lengths), judged);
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
    let walks: Vec<_> = narrowed.iter().map(|x| Walk::admit(job, x, purpose)).try_collect()?;
    let mut total = Tally::default();
    for (at, walk) in walks.into_iter().enumerate() {
        let judge = Judge { hypothesis: hypothesis.clone(), earlier: regions[..at].into() };
        total.merge(walk.sum(job, judge)?);
    }
    total.finish()
}
