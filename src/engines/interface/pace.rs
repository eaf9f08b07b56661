//! How fast this machine is, against the one that the models of time were fitted on.
//!
//! A small board of the same kind is solved and timed. The result scales estimates and nothing
//! else, so a plan never depends on how busy the machine happened to be.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::time::Instant;

use crate::Error;
use crate::engines::Settings;
use crate::game::Magnitude;
use crate::kernel::InstructionSet;

/// Several at once show how much the cores slow each other down.
const MOST_AT_ONCE: usize = 8;

/// An engine's small board.
#[derive(Debug)]
pub(crate) struct Probe {
    /// The time that it takes on one thread, divided by the time that the model gives.
    run: fn(InstructionSet) -> Result<f64, Error>,
    paces: [OnceLock<f64>; InstructionSet::ALL.len()],
}

impl Probe {
    /// What one probe can leave in the process.
    pub const BYTES: u64 = 40_000_000;

    pub const fn new(run: fn(InstructionSet) -> Result<f64, Error>) -> Self {
        Self { run, paces: [const { OnceLock::new() }; _] }
    }

    /// The time of `work`, divided by its `model`.
    pub fn time(model: Magnitude, work: impl FnOnce() -> Result<(), Error>) -> Result<f64, Error> {
        let start = Instant::now();
        work()?;
        Ok(start.elapsed().as_secs_f64() / model.value())
    }

    /// What to multiply a modelled time by. The first call takes under 0.1 s.
    pub fn pace(&self, settings: &Settings) -> f64 {
        let instruction_set = settings.tuning.instruction_set();
        *self.paces[instruction_set as usize].get_or_init(|| {
            let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
            let room = (settings.memory / Self::BYTES) as usize;
            let at_once = settings.threads.get().min(cores).min(room).clamp(1, MOST_AT_ONCE);
            let mut paces: Vec<_> = std::thread::scope(|scope| {
                let run = || (self.run)(instruction_set);
                let start = |_| std::thread::Builder::new().spawn_scoped(scope, run).ok();
                let threads: Vec<_> = (0..at_once).filter_map(start).collect();
                threads.into_iter().filter_map(|thread| thread.join().ok()?.ok()).collect()
            });
            paces.sort_by(f64::total_cmp);
            // If the system refuses the threads, the model's own figure is the best there is.
            paces.get(paces.len().saturating_sub(1) / 2).copied().unwrap_or(1.0)
        })
    }
}
