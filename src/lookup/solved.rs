//! A solved board, which answers for any position in it.

use super::hull::hull;
use super::kept::{InMemory, Keep, Kept};
use crate::engines::{
    Answer, EachAsked, Form, Load, Need, Offer, Question, Reach, Reader, Reply, Solution, Wanted,
};
use crate::game::{Board, Outcome, Region, Rows, Staircase, Union};
use crate::solver::{Job, Solver};
use crate::store::{Store, StoredBoard};
use crate::{Error, StoreError};

/// In memory.
pub(super) const SECONDS_PER_LOOKUP: f64 = 4e-8;

/// The look-ups that are to come, which decide what is worth keeping.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    pub(super) lookups: f64,
    pub(super) reach: Reach,
}

impl Demand {
    pub const ENDLESS: Self = Self { lookups: f64::INFINITY, reach: Reach::Region };
    pub(super) const ENDLESS_PLAY: Self = Self { reach: Reach::Play, ..Self::ENDLESS };

    /// The bytes for the ranks that will be looked up, if that is less than for all P-positions.
    fn bytes_for_known(self, solver: &Solver, board: Board) -> Option<f64> {
        Some(9.0 * self.lookups)
            .filter(|&bytes| self.reach == Reach::Known && bytes < Kept::bytes(solver, board))
    }

    pub fn question(self, solver: &Solver, region: impl Into<Region>) -> Question<'_> {
        Question::new(region, Need::LookUps(self.lookups, self.reach)).holding(
            move |Load { board, form, .. }| {
                if form == Form::Kept {
                    return 0.0;
                }
                let kept = self
                    .bytes_for_known(solver, board)
                    .unwrap_or_else(|| Kept::bytes(solver, board));
                kept + 16.0 * board.about_cells()
            },
        )
    }

    /// Starts an offer for its question. `positions` are those that are known.
    pub fn solve(
        self,
        job: &Job,
        offer: Offer,
        positions: Option<&EachAsked>,
    ) -> Result<Solved, Error> {
        let stream = match offer.start(job)? {
            Reply::Solution(solution) => return Ok(Solved(solution)),
            reply => reply.into_stream(),
        };
        let positions = positions
            .filter(|_| self.bytes_for_known(job.solver, stream.frame.view.asked()).is_some());
        let kept = Keep::collector(&stream.frame, stream.head_columns, positions, job.threads());
        stream.run(job, &[&kept])?;
        Ok(Solved(Box::new(InMemory::new(kept))))
    }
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
pub struct Solved(Box<dyn Solution>);

impl Solved {
    /// Solves every position that fits in `board`, either way round.
    pub fn board(solver: &Solver, board: Board) -> Result<Self, Error> {
        Self::of(solver, board.into(), Demand::ENDLESS, Wanted::OUTCOMES)
    }

    /// Solves at least the positions of `region`, either way round. `with_grundy` keeps their Grundy
    /// values too, at two bytes for every position.
    pub fn region(solver: &Solver, region: &Region, with_grundy: bool) -> Result<Self, Error> {
        Self::of(
            solver,
            region.clone(),
            Demand::ENDLESS,
            Wanted { grundy: with_grundy, remoteness: false },
        )
    }

    /// Each board that the solver's store has finished, but for those that lie in another.
    pub fn stored(solver: &Solver) -> Result<Vec<(Board, Self)>, Error> {
        let folder = Store::folder_of(solver)?;
        let mut finished = Vec::new();
        for board in Store::boards_of(solver)? {
            finished.extend(StoredBoard::find(solver, board)?.map(|_| board.wide()));
        }
        if finished.is_empty() {
            return Err(StoreError::Missing(folder.into()).into());
        }
        // The boards share the memory.
        let boards = Union::new(&finished);
        let solver = solver.clone().memory(solver.memory / boards.boards().len() as u64);
        boards.boards().iter().map(|&board| Ok((board, Self::board(&solver, board)?))).collect()
    }

    /// Solves at least the positions that can arise from `start`. For a thin position, such as a
    /// hook, that is far less than its bounding box.
    pub fn below(solver: &Solver, start: &Staircase) -> Result<Self, Error> {
        Self::of_start(solver, start, Demand::ENDLESS_PLAY)
    }

    /// Like [`Self::below`], for the few look-ups of a single game. A large stored board is not
    /// loaded.
    pub fn for_one_game(solver: &Solver, start: &Staircase) -> Result<Self, Error> {
        Self::of_start(
            solver,
            start,
            Demand { lookups: start.cells() as f64, ..Demand::ENDLESS_PLAY },
        )
    }

    fn of_start(solver: &Solver, start: &Staircase, demand: Demand) -> Result<Self, Error> {
        let hull = hull([start]).ok_or_else(|| Error::request("the position is empty"))?;
        Self::of(solver, hull, demand, Wanted::OUTCOMES)
    }

    pub(crate) fn of(
        solver: &Solver,
        region: Region,
        demand: Demand,
        wanted: Wanted,
    ) -> Result<Self, Error> {
        let job = &Job::new(solver);
        let offer = job.admit(&demand.question(solver, region).wanting(wanted))?;
        demand.solve(job, offer, None)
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
        self.reader().grundy(Rows::new(&position.rows()))
    }

    /// For many look-ups on one thread, from plain row lengths.
    pub fn reader(&self) -> Reader<'_> {
        Reader::new(&*self.0)
    }
}
