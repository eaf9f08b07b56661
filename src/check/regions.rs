//! The theorems about positions, in regions that are not whole boards.
//!
//! Each P-position is compared with the few others that a theorem speaks of, by looking them up.

use itertools::Itertools;

use super::catalogue::Test;
use super::evidence::has_long_first_row;
use super::tally::Tally;
use crate::collect::narrowing::Narrowed;
use crate::collect::walk::{Order, Purpose, Walk};
use crate::engines::{Job, Load, Positions, Reader, Solution, Statistic, Symmetry};
use crate::game::{Batch, Facts, Outcome, Region, Rows};
use crate::lookup::look_ups;
use crate::{Error, choice};

const SECONDS_PER_P_POSITION: f64 = 3e-7;

struct Inspector {
    tests: Vec<Test>,
    solution: Box<dyn Solution>,
    region: Region,
    /// Regions whose positions have been tested already.
    earlier: Vec<Region>,
}

struct Findings {
    /// One for each test.
    tallies: Vec<Tally>,
    /// A store that cannot be read is no counterexample.
    failure: Option<Error>,
}

impl Inspector {
    fn is_new(&self, facts: Facts) -> bool {
        !self.earlier.iter().any(|region| facts.is_in(region))
    }

    fn is_p(&self, rows: &[u32]) -> Result<bool, Error> {
        Ok(Reader::new(&*self.solution).outcome(Rows::new(rows))? == Some(Outcome::P))
    }

    /// `None` if the test is not about this P-position.
    fn holds(&self, test: Test, facts: Facts) -> Result<Option<bool>, Error> {
        let own = facts.unturned;
        Ok(match test {
            // Whichever way round the region was solved, one of the two is the other position.
            Test::Transposes if self.region.holds(own, !facts.transposed) => {
                Some(self.is_p(&own)? && self.is_p(&own.transposed(&mut Vec::new()))?)
            }
            Test::LastRow => {
                let mut rows = facts.rows(&mut Vec::new()).to_vec();
                let last = rows.len() - 1;
                let mut has_rival = false;
                while rows[last] > 0 && !has_rival {
                    rows[last] -= 1;
                    has_rival = self.is_p(&rows)?;
                }
                Some(!has_rival)
            }
            Test::FirstRow => Some(!has_long_first_row(facts)),
            _ => None,
        })
    }

    /// Tests every position of two rows, or every hook.
    fn tally_thin(&self, job: &Job, test: Test) -> Result<Tally, Error> {
        let (sizes, shortest): (_, fn(u32) -> Vec<u32>) = match test {
            Test::Hooks => (0..self.region.bounding_box().rows(), |arm| vec![1; arm as usize + 1]),
            Test::TwoRows => (1..self.region.limit(1) + 1, |second| vec![second; 2]),
            _ => return Ok(Tally::default()),
        };
        let mut tally = Tally::default();
        let mut reader = Reader::new(&*self.solution);
        for size in sizes {
            let mut rows = shortest(size);
            while self.region.holds(Rows::new(&rows), false) {
                let facts = Facts::of_p_position(Rows::new(&rows), false);
                if self.is_new(facts) {
                    let is_p = reader.outcome(facts.unturned)? == Some(Outcome::P);
                    tally.record(&facts, is_p == (rows[0] == size + 1));
                }
                rows[0] += 1;
            }
            job.progress.check()?;
        }
        Ok(tally)
    }
}

impl Statistic for Inspector {
    type Total = Findings;

    fn empty(&self) -> Findings {
        Findings { tallies: vec![Tally::default(); self.tests.len()], failure: None }
    }

    fn add(&self, findings: &mut Findings, batch: &Batch) {
        batch.for_each(|facts| {
            if !self.is_new(facts) {
                return;
            }
            for (&test, tally) in self.tests.iter().zip(&mut findings.tallies) {
                match self.holds(test, facts) {
                    Ok(Some(holds)) => tally.record(&facts, holds),
                    Ok(None) => {}
                    Err(error) => findings.failure = Some(error),
                }
            }
        });
    }

    fn merge(&self, findings: &mut Findings, other: Findings) {
        findings.tallies.iter_mut().zip(other.tallies).for_each(|(tally, more)| tally.merge(more));
        findings.failure = findings.failure.take().or(other.failure);
    }
}

/// A tally for each of `tests`, which are about positions.
pub(super) fn tally_in_regions(
    job: &Job,
    regions: &[Region],
    tests: &[Test],
) -> Result<Vec<Tally>, Error> {
    let mut tallies = vec![Tally::default(); tests.len()];
    for (at, region) in regions.iter().enumerate().filter(|_| !tests.is_empty()) {
        // The region is solved once to be looked up in, and again to be gone through.
        let need = Positions::ANY_LOOK_UPS.with_symmetry(Symmetry::Tested);
        let held = |load: Load| {
            let question = look_ups::question(job.settings, load.region.clone(), need);
            choice::best(job.settings, &question).map_or(0.0, |offer| offer.bytes())
        };
        let purpose =
            Purpose { order: Order::Any, seconds_each: SECONDS_PER_P_POSITION, held: &held };
        let whole = Narrowed::new(region, Positions::P.with_symmetry(Symmetry::Tested), None);
        let walk = Walk::admit(job, &whole, purpose)?;
        let inspector = Inspector {
            tests: tests.into(),
            solution: look_ups::solve(job, region.clone(), need)?,
            region: region.clone(),
            earlier: regions[..at].into(),
        };
        let mut found: Vec<_> =
            tests.iter().map(|&test| inspector.tally_thin(job, test)).try_collect()?;
        if tests.iter().any(|test| !matches!(test, Test::TwoRows | Test::Hooks)) {
            let findings = walk.sum(job, inspector)?;
            if let Some(error) = findings.failure {
                return Err(error);
            }
            found.iter_mut().zip(findings.tallies).for_each(|(tally, more)| tally.merge(more));
        }
        tallies.iter_mut().zip(found).for_each(|(tally, more)| tally.merge(more));
    }
    Ok(tallies)
}
