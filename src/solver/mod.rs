//! A [`Solver`] is only settings. Each call of the library makes a [`Job`] from it, which has that
//! call's progress and puts its questions to the engines.

mod job;
mod memory;
mod shorthands;
mod tuning;

pub(crate) use job::Job;
pub use tuning::TuningError;
pub(crate) use tuning::{Forced, Marking, Tuning};

use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use crate::SavedTables;
use crate::runtime::{Cancel, Event, Listener, machine};

/// The threads, memory and store that jobs may use, and who follows them. It is cheap to clone.
#[derive(Clone)]
pub struct Solver {
    pub(crate) threads: NonZeroUsize,
    pub(crate) memory: u64,
    pub(crate) store: Option<PathBuf>,
    pub(crate) scratch: Option<PathBuf>,
    pub(crate) saved: Option<Arc<SavedTables>>,
    /// The processes to plan for. A solver with several and no cluster only estimates.
    pub(crate) processes: NonZeroUsize,
    #[cfg(feature = "mpi")]
    pub(crate) cluster: Option<Arc<crate::cluster::Cluster>>,
    pub(crate) tuning: Tuning,
    listener: Option<Listener>,
    cancel: Cancel,
}

impl Solver {
    /// A solver with every core, all the memory that is available, and no store.
    pub fn new() -> Self {
        Self {
            threads: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            memory: machine::available_memory().min(machine::address_space()),
            store: None,
            processes: NonZeroUsize::MIN,
            #[cfg(feature = "mpi")]
            cluster: None,
            tuning: Tuning::default(),
            scratch: None,
            saved: None,
            listener: None,
            cancel: Cancel::new(),
        }
    }

    /// Uses at most this many threads.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads, ..self }
    }

    /// Plans for at most this many bytes, and refuses a job that is estimated to need more.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes.min(machine::address_space()), ..self }
    }

    /// The threads and the bytes that a job may use.
    pub fn allowance(&self) -> (NonZeroUsize, u64) {
        (self.threads, self.memory)
    }

    /// Reads boards from this folder, and keeps there those that it has to solve.
    ///
    /// ```
    /// use chomp_sieve::{Solver, game::Outcome};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let solver = Solver::new().store(folder.path());
    /// solver.openings("8x12".parse()?)?;
    /// // This position fits in 8x12, so it is looked up and not solved.
    /// assert_eq!(solver.query(&["5,3,2".parse()?])?[0].outcome, Outcome::P);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn store(self, folder: impl Into<PathBuf>) -> Self {
        Self { store: Some(folder.into()), ..self }
    }

    /// Lets what does not fit in memory wait in this folder, in unnamed files that go when the job
    /// ends. The folder is made if need be.
    pub fn scratch(self, folder: impl Into<PathBuf>) -> Self {
        Self { scratch: Some(folder.into()), ..self }
    }

    /// Answers from `tables`, and solves nothing. A job that they cannot answer fails. For the
    /// tables of openings and rectangles, an empty list of boards then stands for all that they hold.
    pub fn reading(self, tables: SavedTables) -> Self {
        Self { saved: Some(Arc::new(tables)), ..self }
    }

    /// This solver with one choice forced, such as `way=lists`, for a benchmark or a second
    /// opinion. `docs/method.md` lists the keys. A job warns of each setting that it cannot
    /// follow.
    pub fn tune(&self, setting: &str) -> Result<Self, TuningError> {
        Ok(Self { tuning: self.tuning.with(setting)?, ..self.clone() })
    }

    /// Tells `listener` each job's plan, progress and warnings. It is called on the threads that do
    /// the work, so it should return quickly.
    pub fn on_event(self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Ends any job within a second once `cancel` is thrown.
    pub fn cancelled_by(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut solver = f.debug_struct("Solver");
        solver.field("threads", &self.threads).field("memory", &self.memory);
        solver.field("store", &self.store).finish_non_exhaustive()
    }
}
