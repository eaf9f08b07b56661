//! A stage of a job: what it is called, and what it takes.

use super::Probe;
use crate::Error;
use crate::engines::{Estimate, Job};
use crate::game::Magnitude;
use crate::runtime::{Resumption, Stage};

/// Timing the machine would add more than a hundredth to work that is shorter than this.
const WORTH_PACING: f64 = 4.0;

/// A stage of a job, as the models price it.
#[derive(Clone, Debug)]
pub(crate) struct Work {
    pub task: String,
    pub method: String,
    pub estimate: Estimate,
    /// What times this machine at such work.
    pub probe: Option<&'static Probe>,
    pub resumption: Resumption,
}

impl Work {
    /// Work outside the engines, in a process that holds `bytes` meanwhile.
    pub fn new(task: String, seconds: f64, bytes: f64) -> Self {
        let estimate = Estimate::new(Magnitude::of(seconds), Magnitude::of(bytes));
        Self::estimated(task, estimate)
    }

    pub fn estimated(task: String, estimate: Estimate) -> Self {
        let resumption = Resumption::StartsOver;
        Self { task, method: String::new(), estimate, probe: None, resumption }
    }

    /// The same work, done in this way.
    pub fn by(self, method: String) -> Self {
        Self { method, ..self }
    }

    pub fn paced_by(self, probe: &'static Probe) -> Self {
        Self { probe: Some(probe), ..self }
    }

    /// For a sweep of a whole board, which takes so many `seconds` without what its sinks do. A store
    /// would save only those.
    pub fn of_storable_sweep(self, seconds: Magnitude) -> Self {
        let is_mostly_sweep = seconds * 2.0 >= self.estimate.seconds;
        let resumption = if is_mostly_sweep { Resumption::NeedsStore } else { self.resumption };
        Self { resumption, ..self }
    }

    /// Announces it as work that will [begin](Self::begin) later.
    pub fn announce(&self, job: &Job) {
        job.progress.plan(self.stage(job));
    }

    pub fn begin(&self, job: &Job) -> Result<(), Error> {
        job.progress.begin(self.stage(job));
        job.progress.check()
    }

    fn stage(&self, job: &Job) -> Stage {
        let mut seconds = self.estimate.seconds.value();
        if let Some(probe) = self.probe
            && seconds > WORTH_PACING
            && job.progress.has_listener()
        {
            seconds *= probe.pace(job.settings);
        }
        let memory_bytes = self.estimate.memory_bytes.value() as u64;
        let Self { task, method, resumption, .. } = self.clone();
        Stage { task, method, seconds, memory_bytes, resumption }
    }
}

/// Such as `by lists on 2 threads`.
pub(crate) fn on_threads(method: impl std::fmt::Display, threads: usize) -> String {
    format!("{method} on {threads} thread{}", if threads == 1 { "" } else { "s" })
}
