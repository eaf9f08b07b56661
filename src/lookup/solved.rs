//! A solved board, which answers for any position in it.

use super::coverage::Coverage;
use super::demand::Demand;
use super::kept::{Keep, Kept};
use super::reader::{Known, Outcomes, Reader};

use crate::engines::hooks::Hooks;
use crate::engines::region::Wanted;
use crate::engines::{Collector, SweepRanking};
use crate::game::{Bite, Board, Outcome, Region, Rows, Staircase, Union};
use crate::runtime::Magnitude;
use crate::solver::{Hull, Job, Route, Solver, View};
use crate::store::StoredBoard;
use crate::{Error, StoreError};

pub(super) const SECONDS_PER_LOOKUP: f64 = 4e-8;
/// Finding, checking and decoding the chunk of a store that holds one rank.
pub(super) const SECONDS_PER_STORE_LOOKUP: f64 = 1.5e-5;

/// All there is to know about playing one position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// Who wins.
    pub outcome: Outcome,
    /// Every bite that leaves a P-position, in order of row and then column.
    pub winning_moves: Vec<Bite>,
}

/// A board or a region that is solved once and then answers any number of look-ups, from any threads.
///
/// It holds the P-positions in memory, at about two bytes each. With a store that they do not
/// fit from, it reads the store as it goes, which is the only way that a look-up can fail.
///
/// ```
/// use chomp_sieve::game::{Bite, Outcome};
/// use chomp_sieve::{Solved, Solver};
///
/// let solved = Solved::board(&Solver::new(), "5x9".parse()?)?;
/// assert_eq!(solved.outcome(&"5,3,2".parse()?)?, Some(Outcome::P));
/// let answer = solved.answer(&"5x9".parse()?)?.unwrap();
/// assert_eq!(answer.winning_moves, [Bite { row: 3, col: 6 }]);
/// assert_eq!(solved.outcome(&"10,10".parse()?)?, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Solved(Known);

impl Solved {
    /// Solves every position that fits in `board`, either way round.
    pub fn board(solver: &Solver, board: Board) -> Result<Self, Error> {
        Self::of_board(&Job::new(solver), board, Demand::ENDLESS)
    }

    /// Solves at least the positions of `region`, either way round. `with_grundy` keeps their Grundy
    /// values too, at two bytes for every position.
    pub fn region(solver: &Solver, region: &Region, with_grundy: bool) -> Result<Self, Error> {
        Self::of_region(
            &Job::new(solver),
            region,
            Wanted { grundy: with_grundy, remoteness: false },
        )
    }

    /// Each board that the solver's store has finished, but for those that lie in another.
    pub fn stored(solver: &Solver) -> Result<Vec<(Board, Self)>, Error> {
        let (job, mut finished) = (&Job::new(solver), Vec::new());
        let folder = job.store_folder()?;
        for board in job.stored_boards()? {
            finished.extend(job.find_stored(board)?.map(|_| board.wide()));
        }
        if finished.is_empty() {
            return Err(StoreError::Missing(folder.into()).into());
        }
        // The boards share the memory.
        let boards = Union::new(&finished);
        let solver = solver.clone().memory(solver.memory / boards.boards().len() as u64);
        boards.boards().iter().map(|&board| Ok((board, Self::board(&solver, board)?))).collect()
    }

    /// What [`Self::board`] holds.
    pub(crate) fn bytes(solver: &Solver, board: Board) -> Magnitude {
        Demand::ENDLESS.bytes(solver, board)
    }

    pub(crate) fn of_region(job: &Job, region: &Region, wanted: Wanted) -> Result<Self, Error> {
        if wanted.count() == 0
            && job.prefers_sieve(region, 0.0, &|board| Self::bytes(job, board))?
        {
            return Self::of_board(job, region.bounding_box(), Demand::ENDLESS);
        }
        let plan = job.admit_region(region, wanted, &|_| Magnitude::ZERO)?;
        job.expect_region(&plan);
        Ok(Self(Known::Region(job.solve_region(&plan)?)))
    }

    /// Solves at least the positions that can arise from `start`. For a thin position, such as a
    /// hook, that is far less than its bounding box.
    pub fn below(solver: &Solver, start: &Staircase) -> Result<Self, Error> {
        Self::of_start(&Job::new(solver), start, Demand::ENDLESS)
    }

    /// Like [`Self::below`], for the few look-ups of a single game. A large stored board is not
    /// loaded.
    pub fn for_one_game(solver: &Solver, start: &Staircase) -> Result<Self, Error> {
        Self::of_start(
            &Job::new(solver),
            start,
            Demand { lookups: start.cells() as f64, ..Demand::ENDLESS },
        )
    }

    pub(super) fn of_start(job: &Job, start: &Staircase, demand: Demand) -> Result<Self, Error> {
        let hull = Hull::of([start]).ok_or_else(|| Error::request("the position is empty"))?;
        Self::of_hull(job, &hull, &demand.route(job, &hull)?, demand)
    }

    pub(super) fn of_hull(
        job: &Job,
        hull: &Hull,
        route: &Route,
        demand: Demand,
    ) -> Result<Self, Error> {
        let (lower, last_q) = hull.family();
        Ok(Self(match route {
            Route::BoundingBox => return Self::of_board(job, hull.board, demand),
            Route::Region(plan) => Known::Region(job.solve_region(plan)?),
            Route::Hooks => {
                job.ignores_tuning("hooks");
                Known::Hooks(Hooks(hull.board))
            }
            Route::Families => {
                Known::Families(job.families(lower, last_q, (demand.held)(hull.board))?)
            }
        }))
    }

    pub(super) fn of_board(job: &Job, board: Board, demand: Demand) -> Result<Self, Error> {
        let in_memory = |board| demand.bytes_in_memory(job, board);
        if job.store.is_some() && job.find_stored(board)?.is_none() {
            job.open(board, &|board| demand.bytes_on_disk(board))?.run(&[])?;
        } else if job.store.is_some() {
            job.ignores_tuning("reading a store");
        }
        if let Some((stored, view)) = job.find_stored(board)? {
            let loading = job.price(board, &in_memory)?;
            let looking_up = demand.lookups * SECONDS_PER_STORE_LOOKUP / job.threads.get() as f64;
            if !loading.fits || looking_up < loading.estimate.seconds.value() {
                return Ok(Self::of_stored(stored, view));
            }
        }
        let source = job.open(board, &in_memory)?;
        let coverage = Coverage::of(source.view, source.head_columns());
        let positions = demand.positions.filter(|_| demand.bytes_for_wanted(job, board).is_some());
        let ranking = SweepRanking::new(source.view.swept, source.head_columns());
        let keep = Keep { ranking, among: positions.map(|positions| coverage.wanted(positions)) };
        let kept = Collector::new(keep, job.threads.get());
        source.run(&[&kept])?;
        Ok(Self::of_kept(kept.take_total(), coverage))
    }

    pub(super) fn of_kept(kept: Kept, coverage: Coverage) -> Self {
        Self(Known::Board(coverage, Outcomes::Kept(kept.sorted())))
    }

    pub(super) fn of_stored(stored: StoredBoard, view: View) -> Self {
        Self(Known::Board(Coverage::of(view, stored.head_columns()), Outcomes::Stored(stored)))
    }

    /// Who wins `position`, or `None` if it was not solved.
    pub fn outcome(&self, position: &Staircase) -> Result<Option<Outcome>, Error> {
        self.reader().outcome(Rows::new(&position.rows()))
    }

    /// Who wins `position` and how, or `None` if it was not solved. It takes a look-up for each
    /// cell.
    pub fn answer(&self, position: &Staircase) -> Result<Option<Answer>, Error> {
        self.reader().answer(Rows::new(&position.rows()))
    }

    /// The Grundy value of `position`, or `None` if it is empty or its value was not kept.
    pub fn grundy(&self, position: &Staircase) -> Option<u32> {
        self.values(Rows::new(&position.rows()))[0]
    }

    /// The Grundy value and the remoteness, as far as they were kept.
    pub(crate) fn values(&self, rows: Rows) -> [Option<u32>; 2] {
        let (Known::Region(solved), mut columns) = (&self.0, Vec::new()) else { return [None; 2] };
        let facts = rows
            .turned_to(&mut columns, |x| solved.region.holds(x, false))
            .map(|x| solved.facts(x.0));
        facts.map_or([None; 2], |facts| [facts.grundy, facts.remoteness].map(|x| x.map(u32::from)))
    }

    /// For many look-ups on one thread, from plain row lengths.
    pub fn reader(&self) -> Reader<'_> {
        Reader::new(&self.0)
    }
}
