//! A solved region, in which positions are looked up.

use std::fmt::Debug;

use super::{EachAsked, Moves, Sink};
use crate::Error;
use crate::engines::Job;
use crate::game::{Bite, Outcome, Rows};

pub(crate) trait Solution: Debug + Send + Sync {
    /// One thread's access to it.
    fn look_up(&self) -> Box<dyn LookUp + '_>;

    /// The fast path of [`Kept::show`](super::Kept::show), if it has one.
    fn show_quickly(&self, _: &Job, _: Option<Moves>, _: &dyn Sink) -> Option<Result<(), Error>> {
        None
    }
}

/// It is asked only about positions that it holds as they stand.
pub(crate) trait LookUp: Send {
    fn holds(&self, rows: Rows) -> bool;
    fn outcome(&mut self, rows: Rows) -> Result<Outcome, Error>;
    /// In no order.
    fn winning_moves(&mut self, rows: Rows) -> Result<Vec<Bite>, Error>;

    fn values(&self, _rows: Rows) -> Values {
        Values::default()
    }
}

/// Each is `None` unless it was wanted, and for the empty board.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Values {
    pub grundy: Option<u16>,
    pub remoteness: Option<u16>,
}

impl Values {
    /// A value is below the number of cells, which itself can stand for the empty board.
    pub const MOST_CELLS: u64 = u16::MAX as u64;
}

/// The one value that `solution` has of each position that is asked about.
pub(crate) fn values_of(solution: &dyn Solution, each: &EachAsked) -> Vec<u32> {
    let mut reader = Reader::new(solution);
    let mut found = Vec::new();
    each(&mut |rows| {
        let Values { grundy, remoteness } = reader.values(rows);
        found.extend(grundy.or(remoteness).map(u32::from));
    });
    found
}

/// All there is to know about playing one position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// Who wins.
    pub outcome: Outcome,
    /// Every bite that leaves a P-position, in order of row and then column.
    pub winning_moves: Vec<Bite>,
}

/// One thread's access to a [`Solved`](crate::Solved).
pub struct Reader<'a> {
    look_up: Box<dyn LookUp + 'a>,
    columns: Vec<u32>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(solution: &'a dyn Solution) -> Self {
        Self { look_up: solution.look_up(), columns: Vec::new() }
    }

    /// Who wins, or `None` if the position was not solved.
    pub fn outcome(&mut self, rows: Rows) -> Result<Option<Outcome>, Error> {
        let turned = rows.turned_to(&mut self.columns, |rows| self.look_up.holds(rows));
        turned.map(|(rows, _)| self.look_up.outcome(rows)).transpose()
    }

    /// Who wins and how. It tries every bite, even of a P-position, so that a wrong store can be found out.
    pub fn answer(&mut self, rows: Rows) -> Result<Option<Answer>, Error> {
        let turned = rows.turned_to(&mut self.columns, |rows| self.look_up.holds(rows));
        let Some((rows, is_transposed)) = turned else { return Ok(None) };
        let outcome = self.look_up.outcome(rows)?;
        let mut winning_moves = self.look_up.winning_moves(rows)?;
        if is_transposed {
            winning_moves.iter_mut().for_each(|bite| *bite = bite.transposed());
        }
        winning_moves.sort_unstable();
        Ok(Some(Answer { outcome, winning_moves }))
    }

    /// The Grundy value, or `None` if the position is empty or its value was not kept.
    pub fn grundy(&mut self, rows: Rows) -> Option<u32> {
        self.values(rows).grundy.map(u32::from)
    }

    pub(crate) fn values(&mut self, rows: Rows) -> Values {
        let turned = rows.turned_to(&mut self.columns, |rows| self.look_up.holds(rows));
        turned.map(|(rows, _)| self.look_up.values(rows)).unwrap_or_default()
    }
}
