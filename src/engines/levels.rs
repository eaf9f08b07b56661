//! The one loop over heads, which the sieve and the Grundy values share.
//!
//! Threads take heads from one queue, in order of level. There is no barrier between levels. A
//! head waits only for the heads that it can move to, and those were taken earlier, so the next
//! level starts while this one finishes and no two threads can wait for each other.

use super::{Head, HeadId, Heads};
use crate::Error;
use crate::runtime::{Control, Progress};

pub(crate) struct Levels<'a> {
    pub heads: &'a Heads,
    /// The heads to solve, in order of level.
    pub order: &'a [HeadId],
    pub control: &'a Control,
    pub progress: &'a Progress,
}

impl Levels<'_> {
    /// Calls `solve` once for each head, on the threads of the current pool. Each thread has a
    /// working space from `start`, and all are returned. `solve` gives the units of work that it
    /// did.
    pub fn run<Space: Send>(
        &self,
        start: impl Fn() -> Result<Space, Error> + Sync,
        solve: impl Fn(&mut Space, HeadId, Head) -> Result<u64, Error> + Sync,
    ) -> Result<Vec<Space>, Error> {
        self.control.on_all_threads(|| {
            let mut space = start()?;
            let mut buffer = Vec::new();
            while let Some(&id) = self.control.next(self.order)? {
                self.progress.advance(solve(&mut space, id, self.heads.get(id, &mut buffer))?)?;
            }
            Ok(space)
        })
    }
}
