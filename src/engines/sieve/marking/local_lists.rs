//! The lists of a sweep in one process: in memory, or on disk once their room is full.

use std::sync::Arc;

use super::list::{HoldsList, List, ListView};
use super::lists::{ListKeeper, Strike};
use super::spill::{Room, Spill, SpilledList};
use crate::Error;
use crate::engines::{Head, Levels, Results};

/// A list in memory, and the room that it holds there if there is a limit.
struct Held<'a> {
    list: List,
    _room: Option<Room<'a>>,
}

impl HoldsList for Arc<Held<'_>> {
    fn view(&self) -> ListView<'_> {
        self.list.view()
    }
}

#[derive(Clone)]
enum Kept<'a> {
    InMemory(Arc<Held<'a>>),
    OnDisk(Arc<SpilledList>),
}

pub struct LocalLists<'a> {
    levels: &'a Levels<'a>,
    spill: Option<&'a Spill>,
    results: Results<'a, Kept<'a>>,
    /// By level: whether it has a head to solve.
    unsolved: Vec<bool>,
}

impl<'a> LocalLists<'a> {
    /// `sizes` has the number of heads in each level.
    pub fn new(
        levels: &'a Levels,
        sizes: &[u32],
        spill: Option<&'a Spill>,
        unsolved: Vec<bool>,
    ) -> Self {
        Self { levels, spill, results: Results::new(levels.heads, sizes), unsolved }
    }
}

impl ListKeeper for LocalLists<'_> {
    #[inline]
    fn fetch(&self, strike: &Strike) -> Result<Option<impl HoldsList>, Error> {
        Ok(match self.results.fetch(strike.head, self.levels.control)? {
            None => None,
            Some(Kept::InMemory(held)) => Some(held),
            Some(Kept::OnDisk(list)) => {
                Some(Arc::new(Held { list: list.read(&strike.bits)?, _room: None }))
            }
        })
    }

    fn is_wanted(&self, head: Head) -> bool {
        self.levels.heads.cut.is_read_from(head, &self.unsolved)
    }

    fn put(&self, head: Head, list: Option<List>) -> Result<(), Error> {
        let keep = |list| match self.spill.map(|spill| (spill, spill.room_for(&list))) {
            Some((spill, None)) => spill.write(list).map(|list| Kept::OnDisk(Arc::new(list))),
            limited => {
                Ok(Kept::InMemory(Arc::new(Held { list, _room: limited.and_then(|x| x.1) })))
            }
        };
        self.results.put(head, list.map(keep).transpose()?);
        Ok(())
    }
}
