//! One call of the library: its settings, and that call's own progress.

use std::path::Path;

use super::{Settings, Tuning};
use crate::Error;
use crate::runtime::{Event, Progress, thread_pool};

pub(crate) struct Job<'a> {
    pub settings: &'a Settings,
    pub progress: Progress,
}

impl<'a> Job<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self {
            settings,
            progress: Progress::new(settings.listener.clone(), settings.cancel.clone()),
        }
    }

    /// For finding out early whether a job would be refused, without announcing it twice.
    pub fn silent(settings: &'a Settings) -> Self {
        Self { settings, progress: Progress::default() }
    }

    pub fn threads(&self) -> usize {
        self.settings.threads.get()
    }

    /// Runs `work` where rayon's loops use this job's threads.
    pub fn in_pool<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        thread_pool(self.threads())?.install(work)
    }

    /// The scratch folder, if there is one. It is tried now, and not first after hours of work.
    pub fn scratch_folder(&self) -> Result<Option<&Path>, Error> {
        let Some(folder) = self.settings.scratch_path() else { return Ok(None) };
        let tried = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        let explain =
            |error| Error::system(format!("cannot work in {}: {error}", folder.display()));
        tried.map(|_| Some(folder)).map_err(explain)
    }

    /// Warns of every forced choice, for a `task` that no engine does.
    pub fn ignores_tuning(&self, task: &str) {
        self.follows_only(&Tuning::default(), task);
    }

    /// Someone who asks for a second opinion has to learn if it is the first one again.
    pub fn follows_only(&self, followed: &Tuning, task: &str) {
        let ignored = self.settings.tuning.besides(followed);
        if !ignored.is_empty() {
            let ignored = ignored.join(",");
            self.progress
                .warn(format!("the tuning {ignored} does not apply to {task}, and is ignored"));
        }
    }

    /// For a task that a cluster cannot share.
    pub fn leaves_others_idle(&self, task: &str) {
        if self.settings.processes.get() > 1 {
            self.progress.note(format!("{task} is for rank 0 alone; the other ranks wait"));
        }
    }

    /// For work that has no use for P-positions.
    pub fn ignores_store(&self) {
        if self.settings.store.is_some() {
            self.progress.note("a store holds only P-positions, so it is not used here".into());
        }
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        self.progress.tell(Event::Ended);
    }
}
