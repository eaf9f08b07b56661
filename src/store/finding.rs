//! Which board of a solver's store answers a question.

use std::path::Path;

use super::{Segment, Store, StoredBoard};
use crate::engines::{Job, Settings, View, sieve};
use crate::game::Board;
use crate::{Error, StoreError};

impl Store {
    /// The solver's store, unless there is none or it has yet to be made.
    fn existing(settings: &Settings) -> Result<Option<Self>, Error> {
        match settings.store_path().map(Self::open) {
            None | Some(Err(StoreError::Missing(_))) => Ok(None),
            Some(store) => Ok(Some(store?)),
        }
    }

    /// The boards in the solver's store, finished or not, with the fewest positions first.
    pub fn boards_of(settings: &Settings) -> Result<Vec<Board>, Error> {
        Ok(Self::existing(settings)?.map(|store| store.boards()).transpose()?.unwrap_or_default())
    }

    /// For a job that is about nothing but the store.
    pub fn folder_of(settings: &Settings) -> Result<&Path, Error> {
        settings
            .store_path()
            .ok_or_else(|| Error::request("this needs a store, and none was named"))
    }

    /// Makes a new store now if `output` lies in it. Its folder would otherwise be missing for the
    /// output, or look like someone else's once the output is there.
    pub fn make_around(job: &Job, output: &Path) -> Result<(), Error> {
        if let Some(folder) = job.settings.store_path()
            && std::path::absolute(output)?.starts_with(std::path::absolute(folder)?)
            && matches!(Self::open(folder), Err(StoreError::Missing(_)))
        {
            Self::open_to_write(folder, false, &job.progress)?;
        }
        Ok(())
    }

    /// The way round that resumes or widens the largest stored board, or else the planner's.
    pub(super) fn orientation_for(
        &self,
        settings: &Settings,
        asked: Board,
    ) -> Result<Board, Error> {
        let builds_on = |stored: Board| {
            let turns = [asked, asked.transposed()];
            turns.into_iter().find(|turn| turn.rows() == stored.rows() && turn.contains(stored))
        };
        let recorded = self.boards()?.into_iter().rev().find_map(builds_on);
        Ok(recorded.unwrap_or_else(|| sieve::orient(&settings.tuning, asked)))
    }
}

impl StoredBoard {
    /// The smallest finished board in the solver's store that holds `asked` either way round.
    pub fn find(settings: &Settings, asked: Board) -> Result<Option<(Self, View)>, Error> {
        let Some(store) = Store::existing(settings)? else { return Ok(None) };
        for view in store.boards()?.into_iter().filter_map(|board| View::new(board, asked)) {
            if let Some(segment) =
                Segment::load(&store, view.swept, false)?.filter(Segment::is_complete)
            {
                return Ok(Some((Self::load(&store, segment)?, view)));
            }
        }
        Ok(None)
    }
}
