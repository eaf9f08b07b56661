//! Following a sweep, and stopping all its threads when one fails.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crossbeam_utils::Backoff;

/// Where long work says how far it is. `()` listens to nothing.
pub(crate) trait Progress: Sync {
    /// Starts a task of `total` units of work, which ends the one before.
    fn begin(&self, _task: String, _total: u64) {}
    fn advance(&self, _work: u64) {}
    fn end(&self) {}
    /// Something that the user should know, such as that a run resumes.
    fn note(&self, _text: String) {}
}

impl Progress for () {}

/// Why a thread of a sweep ended early.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SweepError {
    #[error("another thread failed")]
    Stopped,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The switch that ends a sweep early.
#[derive(Debug, Default)]
pub(super) struct Control {
    stop: AtomicBool,
}

impl Control {
    /// Makes every thread stop after the block that it is on.
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    pub fn check(&self) -> Result<(), SweepError> {
        if self.stop.load(Relaxed) { Err(SweepError::Stopped) } else { Ok(()) }
    }

    /// Polls until another thread has made something ready. Waits are rare and blocks can take
    /// microseconds, so this is cheaper than waking a condition variable after every block.
    pub fn wait_for<T>(&self, mut ready: impl FnMut() -> Option<T>) -> Result<T, SweepError> {
        let backoff = Backoff::new();
        loop {
            if let Some(value) = ready() {
                return Ok(value);
            }
            self.check()?;
            if backoff.is_completed() {
                std::thread::sleep(Duration::from_micros(20));
            } else {
                backoff.snooze();
            }
        }
    }
}

/// Locks `mutex`. A panic on another thread ends the run anyway, so poisoning tells nothing new.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
