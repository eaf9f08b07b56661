//! Looking positions up in whatever an engine has left.

use super::Answer;
use super::coverage::Coverage;
use super::kept::Kept;
use crate::Error;
use crate::engines::families::Families;
use crate::engines::hooks::Hooks;
use crate::engines::region::SolvedRegion;
use crate::game::{Outcome, Rows};
use crate::store::{Cursor, StoredBoard};

#[derive(Debug)]
pub(super) enum Known {
    Board(Coverage, Outcomes),
    Region(SolvedRegion),
    Families(Families),
    Hooks(Hooks),
}

#[derive(Debug)]
pub(super) enum Outcomes {
    Kept(Kept),
    Stored(StoredBoard),
}

/// One thread's access to a [`Solved`](crate::Solved).
pub struct Reader<'a> {
    source: Source<'a>,
    columns: Vec<u32>,
}

enum Source<'a> {
    Board(&'a Coverage, Ranks<'a>),
    Region(&'a SolvedRegion),
    Families(&'a Families),
    Hooks(&'a Hooks),
}

enum Ranks<'a> {
    Kept(&'a Kept),
    Stored(Box<Cursor<'a>>),
}

impl Ranks<'_> {
    #[inline]
    fn is_p(&mut self, rank: u64) -> Result<bool, Error> {
        match self {
            Self::Kept(kept) => Ok(kept.contains(rank)),
            Self::Stored(cursor) => {
                let mut found = false;
                cursor.for_each_in(rank..rank + 1, |_| found = true)?;
                Ok(found)
            }
        }
    }
}

impl Source<'_> {
    #[inline]
    fn turned<'a>(&self, rows: Rows<'a>, buffer: &'a mut Vec<u32>) -> Option<(Rows<'a>, bool)> {
        match self {
            Self::Board(coverage, _) => coverage.turned(rows, buffer),
            Self::Region(solved) => rows.turned_to(buffer, |x| solved.region.holds(x, false)),
            Self::Families(families) => rows.turned_to(buffer, |x| families.holds(x)),
            Self::Hooks(hooks) => rows.turned_to(buffer, |x| hooks.holds(x)),
        }
    }

    #[inline]
    fn outcome(&mut self, rows: Rows) -> Result<Outcome, Error> {
        Ok(match self {
            Self::Board(coverage, ranks) => Outcome::p_if(ranks.is_p(coverage.number(rows))?),
            Self::Region(solved) => solved.facts(rows).outcome,
            Self::Families(families) => families.outcome(rows),
            Self::Hooks(_) => Hooks::outcome(rows),
        })
    }
}

impl<'a> Reader<'a> {
    pub(super) fn new(known: &'a Known) -> Self {
        let source = match known {
            Known::Board(coverage, Outcomes::Kept(kept)) => {
                Source::Board(coverage, Ranks::Kept(kept))
            }
            Known::Board(coverage, Outcomes::Stored(stored)) => {
                Source::Board(coverage, Ranks::Stored(Box::new(stored.cursor())))
            }
            Known::Region(solved) => Source::Region(solved),
            Known::Families(families) => Source::Families(families),
            Known::Hooks(hooks) => Source::Hooks(hooks),
        };
        Self { source, columns: Vec::new() }
    }

    /// Who wins, or `None` if the position was not solved.
    pub fn outcome(&mut self, rows: Rows) -> Result<Option<Outcome>, Error> {
        let turned = self.source.turned(rows, &mut self.columns);
        turned.map(|(rows, _)| self.source.outcome(rows)).transpose()
    }

    /// Who wins and how. It tries every bite, even of a P-position, so that a wrong store can be found out.
    pub fn answer(&mut self, rows: Rows) -> Result<Option<Answer>, Error> {
        let Some((rows, transposed)) = self.source.turned(rows, &mut self.columns) else {
            return Ok(None);
        };
        let outcome = self.source.outcome(rows)?;
        let mut winning_moves = match &mut self.source {
            Source::Region(solved) => solved.winning_moves(rows),
            Source::Families(families) => families.winning_moves(rows),
            Source::Hooks(_) => Hooks::winning_moves(rows),
            Source::Board(coverage, ranks) => {
                let (mut moves, mut failure) = (Vec::new(), None);
                coverage.for_each_child(rows, |bite, rank| match ranks.is_p(rank) {
                    Ok(is_p) => moves.extend(is_p.then_some(bite)),
                    Err(error) => failure = Some(error),
                });
                failure.map_or(Ok(moves), Err)?
            }
        };
        if transposed {
            winning_moves.iter_mut().for_each(|bite| *bite = bite.transposed());
        }
        winning_moves.sort_unstable();
        Ok(Some(Answer { outcome, winning_moves }))
    }
}
