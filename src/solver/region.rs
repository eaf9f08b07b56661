//! Pricing, admitting and running the engines for regions and for families.

use super::choice::several;
use super::pace::Probe;
use super::tuning::Tuning;
use super::{Job, Needs, Price, Solver, Work};
use crate::Error;
use crate::engines::Estimate;
use crate::engines::families::{self, Families};
use crate::engines::grundy::MOST_CELLS;
use crate::engines::region::{Plan, SolvedRegion, Wanted};
use crate::game::{Board, Region, Staircase};
use crate::runtime::Magnitude;

/// Beyond this, finding the number of cells that would fit takes a noticeable time.
const MOST_CELLS_TO_SUGGEST: u64 = 5000;

/// The bytes that a job holds besides the region engine.
pub(crate) type RegionNeeds<'a> = &'a dyn Fn(&Plan) -> Magnitude;

/// Refuses at once what could not even be counted at once.
pub(crate) fn within_limits(region: &Region) -> Result<(), Error> {
    let bars = (0..64).filter_map(|row| Board::new(row + 1, region.limit(row)).ok());
    let past = |what| Err(Error::PastLimit(format!("{region}: {what}; ask for less")));
    if bars.map(Board::positions).any(|positions| positions.is_none()) {
        past("that is more than 2^64 positions".into())
    } else if region.cells() > Staircase::MAX_WRITTEN_CELLS {
        past(format!("the limit is {} cells", Staircase::MAX_WRITTEN_CELLS))
    } else {
        Ok(())
    }
}

impl Solver {
    pub(crate) fn plan_region(&self, region: &Region, wanted: Wanted) -> Result<Plan, Error> {
        within_limits(region)?;
        let may_mirror = self.may_mirror && self.tuning.symmetry != Some(false);
        Ok(Plan::new(region, wanted, may_mirror, self.memory))
    }

    pub(crate) fn price_region(&self, plan: &Plan, bytes: Magnitude) -> Price {
        self.price_with(plan.estimate(self.threads.get()), bytes)
    }

    /// Whether the P-positions of `region` are better taken from its bounding box. `seconds` and
    /// `needs` are what the job then takes besides the sweep.
    pub(crate) fn prefers_sieve(
        &self,
        region: &Region,
        seconds: f64,
        needs: Needs,
    ) -> Result<bool, Error> {
        if region.board().is_some() {
            return Ok(true);
        }
        let own = self.price_region(&self.plan_region(region, Wanted::default())?, Magnitude::ZERO);
        let sweep = self.price(region.bounding_box(), needs)?;
        let is_quicker = sweep.estimate.seconds + Magnitude::of(seconds) < own.estimate.seconds;
        // A second opinion on a small region must not cost all of its bounding box.
        let is_in_reach = sweep.estimate.seconds < own.estimate.seconds * 10.0 + Magnitude::of(0.2);
        Ok(match (sweep.fits, own.fits) {
            (true, true) => is_quicker || self.tuning.forces_sieve() && is_in_reach,
            (fits, _) => fits,
        })
    }

    /// The plan for `region`, or its refusal.
    pub(crate) fn admit_region(
        &self,
        region: &Region,
        wanted: Wanted,
        needs: RegionNeeds,
    ) -> Result<Plan, Error> {
        let price = |solver: &Self, region: &Region| {
            solver
                .plan_region(region, wanted)
                .map(|plan| (solver.price_region(&plan, needs(&plan)), plan))
        };
        let (own, plan) = price(self, region)?;
        if own.fits && wanted.count() > 0 && region.cells() > MOST_CELLS {
            return Err(Error::TooManyCells(MOST_CELLS));
        } else if own.fits {
            return Ok(plan);
        } else if let Some(board) = region.board() {
            self.admit(board, board, &|solver, board| Ok(price(solver, &board.into())?.0))?;
        }
        let mut error = self.too_large(format!("solving {region}"), own);
        if let Error::TooLarge { most_cells, .. } = &mut error
            && region.cells() <= MOST_CELLS_TO_SUGGEST
        {
            let (tighter, all) = (self.with_spare_memory(), Vec::from_iter(1..region.cells()));
            let fits =
                |&cells: &u64| price(&tighter, &region.with_cells(cells)).is_ok_and(|x| x.0.fits);
            *most_cells = all[..all.partition_point(fits)].last().copied();
        }
        Err(error)
    }

    /// With the time that it takes on this machine.
    pub(crate) fn estimate_region(&self, plan: &Plan) -> Price {
        self.at_own_pace(self.price_region(plan, Magnitude::ZERO), Probe::Region)
    }

    pub(super) fn price_families(&self, limits: &[u32], last_q: u32, bytes: Magnitude) -> Price {
        self.price_with(families::estimate(limits, last_q, self.threads.get()), bytes)
    }
}

impl Job<'_> {
    /// Outcomes, Grundy values and remoteness, as far as they are wanted.
    fn region_stages(&self, plan: &Plan) -> [Option<Work>; 3] {
        let (threads, whole) = (self.threads.get(), plan.estimate(self.threads.get()));
        let stage = |task: &str, seconds: f64| Work {
            task: format!("{task} {}", plan.region),
            method: format!("line by line on {}", several(threads, "thread")),
            estimate: Estimate {
                seconds: Magnitude::of(seconds / plan.busy_threads(threads)),
                ..whole
            },
            probe: Probe::Region,
        };
        let values = |task| stage(task, plan.size.seconds_for_values());
        [
            Some(stage("solving", plan.seconds_for_outcomes())),
            plan.wanted.grundy.then(|| values("finding the Grundy values of")),
            plan.wanted.remoteness.then(|| values("finding the remoteness of")),
        ]
    }

    /// Adds an admitted region to the job's plan.
    pub fn expect_region(&self, plan: &Plan) {
        self.region_stages(plan).iter().flatten().for_each(|work| self.plan(work));
    }

    pub fn solve_region(&self, plan: &Plan) -> Result<SolvedRegion, Error> {
        let followed = Tuning { symmetry: Some(plan.mirrored), ..Tuning::default() };
        self.follows_only(followed, "a region that is solved without its bounding box");
        self.note_idle_processes(&format!("solving {}", plan.region));
        let ([outcomes, grundy, remoteness], progress) = (self.region_stages(plan), &self.progress);
        let begins = |work: &Option<Work>| {
            work.as_ref().map(|x| self.begin(x)).transpose().map(|x| x.is_some())
        };
        self.in_pool(|| {
            begins(&outcomes)?;
            let mut solved = SolvedRegion::solve(plan, progress)?;
            if begins(&grundy)? {
                solved.add_grundy(progress)?;
            }
            if begins(&remoteness)? {
                solved.add_remoteness(progress)?;
            }
            Ok(solved)
        })
    }

    /// The work of following the families of all lower rows under `limits`, or its refusal.
    pub fn families_work(
        &self,
        limits: &[u32],
        last_q: u32,
        bytes: Magnitude,
    ) -> Result<Work, Error> {
        let (price, task) =
            (self.price_families(limits, last_q, bytes), "following the families".to_owned());
        match price.fits {
            true => Ok(Work {
                task,
                method: String::new(),
                estimate: price.estimate,
                probe: Probe::Region,
            }),
            false => Err(self.too_large(task, price)),
        }
    }

    pub fn families(
        &self,
        limits: &[u32],
        last_q: u32,
        bytes: Magnitude,
    ) -> Result<Families, Error> {
        self.ignores_tuning("families");
        self.begin(&self.families_work(limits, last_q, bytes)?)?;
        let may_hold = |held: u64| {
            self.reserve(
                "following these families so far",
                bytes + Magnitude::of(1.1 * held as f64),
            )
        };
        self.in_pool(|| Families::follow(limits, last_q, &self.progress, &may_hold))
    }
}
