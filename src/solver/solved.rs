//! A solved board, which answers for any position in it.

use super::Solver;
use crate::engines::{Answer, Job, Positions, Reach, Reader, Solution, Usage, Wanted};
use crate::game::{Board, Outcome, Region, Rows, Staircase, Union};
use crate::lookup::hull::hull;
use crate::lookup::look_ups;
use crate::store::{Store, StoredBoard};
use crate::{Error, StoreError};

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
        Self::of(solver, board.into(), Positions::ANY_LOOK_UPS)
    }

    /// Solves at least the positions of `region`, either way round. `with_grundy` keeps their Grundy
    /// values too, at two bytes for every position.
    pub fn region(solver: &Solver, region: &Region, with_grundy: bool) -> Result<Self, Error> {
        let wanted = Wanted { grundy: with_grundy, remoteness: false };
        Self::of(solver, region.clone(), Positions::ANY_LOOK_UPS.wanting(wanted))
    }

    /// Each board that the solver's store has finished, but for those that lie in another.
    pub fn stored(solver: &Solver) -> Result<Vec<(Board, Self)>, Error> {
        let settings = solver.settings();
        let folder = Store::folder_of(settings)?;
        let mut finished = Vec::new();
        for board in Store::boards_of(settings)? {
            finished.extend(StoredBoard::find(settings, board)?.map(|_| board.wide()));
        }
        if finished.is_empty() {
            return Err(StoreError::Missing(folder.into()).into());
        }
        // The boards share the memory.
        let boards = Union::new(&finished);
        let solver = solver.clone().memory(settings.memory / boards.boards().len() as u64);
        boards.boards().iter().map(|&board| Ok((board, Self::board(&solver, board)?))).collect()
    }

    /// Solves at least the positions that can arise from `start`. For a thin position, such as a
    /// hook, that is far less than its bounding box.
    pub fn below(solver: &Solver, start: &Staircase) -> Result<Self, Error> {
        Self::of_start(solver, start, Positions::ANY_PLAY)
    }

    /// Like [`Self::below`], for the few look-ups of a single game. A large stored board is not
    /// loaded.
    pub fn for_one_game(solver: &Solver, start: &Staircase) -> Result<Self, Error> {
        let usage = Usage::LookUps(start.cells() as f64, Reach::Play);
        Self::of_start(solver, start, Positions::used(usage))
    }

    fn of_start(solver: &Solver, start: &Staircase, need: Positions) -> Result<Self, Error> {
        let hull = hull([start]).ok_or_else(|| Error::request("the position is empty"))?;
        Self::of(solver, hull, need)
    }

    pub(crate) fn of(solver: &Solver, region: Region, need: Positions) -> Result<Self, Error> {
        look_ups::solve(&Job::new(solver.to_solve()?), region, need).map(Self)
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
