//! What the library's users hold: the settings for their jobs, with the source of their results.

mod fold;
mod solved;

pub use fold::fold_p_positions;
pub use solved::Solved;

use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use crate::engines::{Folder, Job, Settings, TuningError};
use crate::game::KnownBar;
use crate::runtime::{Cancel, Event, machine};
use crate::saved::SavedTables;
use crate::source::{BarsAsked, Solving, Source};
use crate::{Error, choice};

/// The threads, memory and store that jobs may use, and who follows them. It is cheap to clone.
#[derive(Clone)]
pub struct Solver {
    settings: Settings,
    source: Arc<dyn Source>,
}

impl Solver {
    /// A solver with every core, all the memory that is available, and no store.
    pub fn new() -> Self {
        Self { settings: Settings::new(), source: Arc::new(Solving) }
    }

    /// Uses at most this many threads.
    pub fn threads(mut self, threads: NonZeroUsize) -> Self {
        self.settings.threads = threads;
        self
    }

    /// Plans for at most this many bytes, and refuses a job that is estimated to need more.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.settings.memory = bytes.min(machine::address_space());
        self
    }

    /// The threads and the bytes that a job may use.
    pub fn allowance(&self) -> (NonZeroUsize, u64) {
        (self.settings.threads, self.settings.memory)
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
    pub fn store(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.store = Some(Folder::At(folder.into()));
        self
    }

    /// Lets what does not fit in memory wait in this folder, in unnamed files that go when the job
    /// ends. The folder is made if need be.
    pub fn scratch(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.scratch = Some(Folder::At(folder.into()));
        self
    }

    /// Answers from `tables`, and solves nothing. A job that they cannot answer fails. For the
    /// tables of openings and rectangles, an empty list of boards then stands for all that they hold.
    pub fn reading(self, tables: SavedTables) -> Self {
        Self { source: Arc::new(tables), ..self }
    }

    /// This solver with one choice forced, such as `way=lists`, for a benchmark or a second
    /// opinion. `docs/method.md` lists the keys. A job warns of each setting that it cannot
    /// follow.
    pub fn tune(&self, setting: &str) -> Result<Self, TuningError> {
        let mut tuned = self.clone();
        tuned.settings.tuning = self.settings.tuning.reading(setting, &choice::keys())?;
        Ok(tuned)
    }

    /// Tells `listener` each job's plan, progress and warnings. It is called on the threads that do
    /// the work, so it should return quickly.
    pub fn on_event(mut self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        self.settings.listener = Some(Arc::new(listener));
        self
    }

    /// Ends any job within a second once `cancel` is thrown.
    pub fn cancelled_by(mut self, cancel: &Cancel) -> Self {
        self.settings.cancel = cancel.clone();
        self
    }

    /// Shares its sweeps with the other processes of a cluster.
    #[cfg(feature = "mpi")]
    pub(crate) fn leading(mut self, cluster: Arc<crate::cluster::Cluster>) -> Self {
        self.settings.processes = cluster.processes;
        self.settings.crew = Some(cluster);
        self
    }

    pub(crate) fn source(&self) -> &Arc<dyn Source> {
        &self.source
    }

    /// [`Source::each_bar`], as a job of its own.
    pub(crate) fn each_bar(
        &self,
        asked: BarsAsked,
        mut visit: impl FnMut(KnownBar) -> Result<(), Error>,
    ) -> Result<Vec<String>, Error> {
        self.source.each_bar(&self.job(), asked, &mut visit)
    }

    /// For work that solves no Chomp by itself. What does needs [`Self::to_solve`].
    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// A job for such work, or for the source.
    pub(crate) fn job(&self) -> Job<'_> {
        Job::new(&self.settings)
    }

    /// The settings for work that no source can do, such as going through all positions.
    pub(crate) fn to_solve(&self) -> Result<&Settings, Error> {
        self.source.may_solve("positions")?;
        Ok(&self.settings)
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
        solver.field("threads", &self.settings.threads);
        solver.field("memory", &self.settings.memory);
        solver.field("store", &self.settings.store_path());
        solver.finish_non_exhaustive()
    }
}
