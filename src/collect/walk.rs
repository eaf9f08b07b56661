//! Going through the positions of a region, whichever engine solves it.

use itertools::Itertools;
use rayon::prelude::*;

use super::areas::Areas;
use super::listing::{self, AllPositions, Extent, Keep};
use super::sorter::Sorter;
use super::variables::{Variable, wanted};
use crate::Error;
use crate::engines::region::{Plan, Wanted};
use crate::engines::{Collector, SolvedBlock, Statistic};
use crate::game::{Bite, Board, Facts, Region, RegionRanking};
use crate::runtime::Magnitude;
use crate::solver::{Job, Solver, View, Work};

/// About how many positions of a region there are for each P-position.
const POSITIONS_PER_P_POSITION: f64 = 20.0;
/// A thread hands this many ranks to the sorter at a time.
const BATCH: usize = 1 << 12;

/// Something that is summed over positions, in any order and any grouping.
pub(crate) trait Summary: Sync + 'static {
    type Total: Send;
    /// The time for each position.
    const SECONDS: f64;

    fn empty(&self) -> Self::Total;

    fn add(&self, total: &mut Self::Total, facts: Facts);

    fn merge(&self, total: &mut Self::Total, other: Self::Total);
}

/// Several summaries from one walk.
impl<S: Summary> Summary for Vec<S> {
    type Total = Vec<S::Total>;
    const SECONDS: f64 = S::SECONDS;

    fn empty(&self) -> Self::Total {
        self.iter().map(S::empty).collect()
    }

    fn add(&self, totals: &mut Self::Total, facts: Facts) {
        self.iter().zip(totals).for_each(|(summary, total)| summary.add(total, facts));
    }

    fn merge(&self, totals: &mut Self::Total, others: Self::Total) {
        itertools::izip!(self, totals, others)
            .for_each(|(summary, total, other)| summary.merge(total, other));
    }
}

/// A summary of those P-positions of a sweep that are in a region.
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct OfSweep<S>(View, Option<Region>, S);

impl<S: Summary> Statistic for OfSweep<S> {
    type Total = S::Total;

    fn empty(&self) -> S::Total {
        self.2.empty()
    }

    fn add(&self, total: &mut S::Total, block: &SolvedBlock) {
        let Self(view, region, summary) = self;
        view.for_each_unturned(block, |rows| {
            if region.as_ref().is_none_or(|region| region.holds(rows, view.transposed)) {
                summary.add(total, Facts::of_p_position(rows, view.transposed));
            }
        });
    }

    fn merge(&self, total: &mut S::Total, other: S::Total) {
        self.2.merge(total, other);
    }
}

/// Which positions are gone through, and what is to be known of each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ask {
    only_p: bool,
    counts_moves: bool,
    lists_moves: bool,
    wanted: Wanted,
    /// The empty board has no Grundy value or remoteness.
    pub skips_empty: bool,
}

impl Ask {
    pub const P_POSITIONS: Self = Self {
        only_p: true,
        counts_moves: false,
        lists_moves: false,
        wanted: Wanted { grundy: false, remoteness: false },
        skips_empty: true,
    };

    /// For the variables that `uses` accepts. A P-position has no winning move and the Grundy value
    /// 0, so among those alone neither is worked out.
    pub fn new(only_p: bool, lists_moves: bool, uses: impl Fn(Variable) -> bool) -> Self {
        let all = wanted(&uses);
        Self {
            only_p,
            counts_moves: !only_p && uses(Variable::WinningMoves),
            lists_moves: !only_p && lists_moves,
            wanted: Wanted { grundy: all.grundy && !only_p, ..all },
            skips_empty: all.count() > 0,
        }
    }

    fn extent(self) -> Extent {
        Extent::of(self.only_p, self.counts_moves)
    }
}

type VisitWithMoves<'a> = &'a mut dyn FnMut(Facts, &[Bite]) -> Result<(), Error>;

/// What is done with the positions.
#[derive(Clone, Copy)]
pub(crate) struct Purpose<'a> {
    /// Whether they have to come in lexicographic order.
    pub in_order: bool,
    /// The time for each, with all threads at work.
    pub seconds_each: f64,
    /// What is held, for a bounding box and for so many positions in the region.
    pub held: &'a dyn Fn(Board, f64) -> Magnitude,
}

/// A region that has been admitted.
pub(crate) struct Walk<'a> {
    region: &'a Region,
    ask: Ask,
    /// `None` if the sieve solves its bounding box.
    plan: Option<Plan>,
    /// Going through the positions once they are solved.
    work: Work,
    purpose: Purpose<'a>,
}

impl<'a> Walk<'a> {
    /// Admits the work, and adds it to the job's plan.
    pub fn expect(
        job: &Job,
        region: &'a Region,
        ask: Ask,
        purpose: Purpose<'a>,
    ) -> Result<Self, Error> {
        let (board, extent) = (region.bounding_box(), ask.extent());
        let needs = |board| sieve_needs(job, ask, purpose, board);
        let after_sweep = extent.count(board).value() * purpose.seconds_each.min(2e-8);
        if ask.wanted.count() == 0
            && !ask.lists_moves
            && job.prefers_sieve(region, after_sweep, &needs)?
        {
            job.expect(board, &needs)?;
            let work = extent.work(
                job,
                if purpose.in_order { board } else { board.wide() },
                purpose.seconds_each,
            );
            if purpose.in_order || !ask.only_p {
                job.plan(&work);
            }
            return Ok(Self { region, ask, plan: None, work, purpose });
        }
        let count = |plan: &Plan| {
            plan.size.positions / if ask.only_p { POSITIONS_PER_P_POSITION } else { 1.0 }
        };
        let needs = |plan: &Plan| {
            let asked =
                if plan.transposed { plan.region.transposed() } else { plan.region.clone() };
            let sorting = Sorter::bytes(Magnitude::of(plan.size.positions), job)
                + Magnitude::of(
                    RegionRanking::bytes(&asked) + 300.0 * f64::from(asked.bounding_box().rows()),
                );
            (purpose.held)(asked.bounding_box(), plan.size.positions)
                + if purpose.in_order { sorting } else { Magnitude::ZERO }
        };
        let plan = job.admit_region(region, ask.wanted, &needs)?;
        let lines = if ask.counts_moves {
            2.0 * plan.size.seconds_for_lines()
        } else {
            1e-8 * plan.size.lines
        };
        let seconds = lines / job.threads.get() as f64 + count(&plan) * purpose.seconds_each;
        let bytes = job.price_region(&plan, needs(&plan)).estimate.memory_bytes;
        let work = Work::new(format!("going through {region}"), seconds, bytes);
        job.expect_region(&plan);
        job.plan(&work);
        Ok(Self { region, ask, plan: Some(plan), work, purpose })
    }

    /// About how many positions it goes through, if that can be told.
    pub fn count(&self) -> Option<f64> {
        let of_board = self.region.board().map(|board| self.ask.extent().count(board).value());
        of_board.or(self.plan.as_ref().filter(|_| !self.ask.only_p).map(|plan| plan.size.positions))
    }

    /// Tells which of the positions that the engine has are to be gone through.
    fn taker(&self) -> impl Fn(&Facts) -> bool + Sync + use<'a> {
        let (skips_empty, region) = (self.ask.skips_empty, self.region);
        let has_no_others = self.plan.is_some() || region.board().is_some();
        move |facts| {
            !(skips_empty && facts.unturned.is_empty()) && (has_no_others || facts.is_in(region))
        }
    }

    /// Adds up `summary` over the positions, on all threads.
    pub fn sum<S: Summary>(&self, job: &Job, summary: S) -> Result<S::Total, Error> {
        let (Ask { only_p, counts_moves, .. }, board) = (self.ask, self.region.bounding_box());
        if only_p && self.plan.is_none() {
            let source =
                job.open(board, &|board| sieve_needs(job, self.ask, self.purpose, board))?;
            let region = self.region.board().is_none().then(|| self.region.clone());
            let collector =
                Collector::new(OfSweep(source.view, region, summary), job.threads.get());
            return source.run(&[&collector]).map(|_| collector.take_total());
        }
        let takes = self.taker();
        let add = |total: &mut S::Total, facts: Facts| {
            if takes(&facts) {
                summary.add(total, facts);
            }
            Ok(())
        };
        let totals = if let Some(plan) = &self.plan {
            let solved = job.solve_region(plan)?;
            job.begin(&self.work)?;
            job.in_pool(|| {
                solved.fold(only_p, counts_moves, &job.progress, &|| summary.empty(), &add)
            })?
        } else {
            // A sum does not depend on the order, so a tall board is gone through wide.
            let all = AllPositions::new(job, board.wide(), self.ask.extent(), &self.work)?;
            let totals = all.stretches().par_bridge().try_fold(
                || summary.empty(),
                |mut total, stretch| {
                    stretch?
                        .for_each(job, board != board.wide(), |facts| add(&mut total, facts))
                        .map(|()| total)
                },
            );
            job.in_pool(|| totals.collect::<Result<Vec<_>, Error>>())?
        };
        Ok(totals.into_iter().fold(summary.empty(), |mut total, other| {
            summary.merge(&mut total, other);
            total
        }))
    }

    /// The number of P-positions with each number of cells, from 0.
    pub fn p_positions_by_cells(&self, job: &Job) -> Result<Vec<u64>, Error> {
        let Some(plan) = &self.plan else { return self.sum(job, Areas(self.region.cells())) };
        let solved = job.solve_region(plan)?;
        job.begin(&self.work)?;
        solved.p_positions_by_cells(&job.progress)
    }

    /// Calls `visit` in lexicographic order with positions and, if they were asked for, their
    /// winning moves. Those that `keep`, which runs on all threads, rejects may be left out.
    pub fn list(&self, job: &Job, keep: Keep, visit: VisitWithMoves) -> Result<(), Error> {
        let (board, region, takes) = (self.region.bounding_box(), self.region, self.taker());
        let keep = |facts: Facts| takes(&facts) && keep(facts);
        let Some(plan) = &self.plan else {
            let mut visit = |facts: Facts| if takes(&facts) { visit(facts, &[]) } else { Ok(()) };
            if self.ask.only_p {
                return listing::p_positions(job, board, &self.work, &keep, &mut visit);
            }
            let all = AllPositions::new(job, board, self.ask.extent(), &self.work)?;
            return all
                .stretches()
                .try_for_each(|stretch| stretch?.for_each(job, false, &mut visit));
        };

        let (sorter, solved, ranking) =
            (Sorter::of(job)?, job.solve_region(plan)?, RegionRanking::new(region));
        let add = |(ranks, columns): &mut (Vec<u64>, Vec<u32>), facts: Facts| {
            if keep(facts) {
                ranks.push(ranking.rank(facts.rows(columns)));
            }
            if ranks.len() == BATCH {
                sorter.add(&ranks.drain(..).collect_vec())?;
            }
            Ok(())
        };
        job.begin(&self.work)?;
        let (Ask { only_p, counts_moves, lists_moves, .. }, uncounted) =
            (self.ask, &job.progress.uncounted());
        let left_over =
            job.in_pool(|| solved.fold(only_p, counts_moves, uncounted, &Default::default, &add))?;
        left_over.iter().try_for_each(|(ranks, _)| sorter.add(ranks))?;
        let (sorted, mut lengths, mut columns) = (sorter.finish(), Vec::new(), Vec::new());
        job.progress.count_to(sorted.count());
        sorted.ranks().try_for_each(|rank| {
            let rows = ranking.unrank(rank?, &mut lengths);
            let turned = if plan.transposed { rows.transposed(&mut columns) } else { rows };
            let moves =
                if counts_moves || lists_moves { solved.winning_moves(turned) } else { Vec::new() };
            let moves = moves
                .into_iter()
                .map(|x| if plan.transposed { x.transposed() } else { x })
                .sorted()
                .collect_vec();
            let facts = Facts {
                unturned: rows,
                transposed: false,
                winning_moves: moves.len() as u8,
                ..solved.facts(turned)
            };
            visit(facts, &moves)?;
            job.progress.advance(1)
        })
    }
}

/// What is held while the sieve solves `board`, and after.
fn sieve_needs(solver: &Solver, ask: Ask, purpose: Purpose, board: Board) -> Magnitude {
    let own = match (purpose.in_order, ask.only_p) {
        (true, _) => ask.extent().bytes(solver, board),
        (false, false) => ask.extent().bytes(solver, board.wide()),
        (false, true) => Magnitude::ZERO,
    };
    own + (purpose.held)(board, Magnitude::positions(board).value())
}
