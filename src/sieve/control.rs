//! Following and stopping a sweep from another thread.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crossbeam_utils::{Backoff, CachePadded};

/// The progress of a run, and the switch that ends it early.
#[derive(Debug, Default)]
pub(crate) struct Control {
    stop: AtomicBool,
    done: CachePadded<AtomicU64>,
}

/// The sweep was told to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

impl Control {
    /// Makes every thread stop after the block that it is on.
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    pub fn check(&self) -> Result<(), Stopped> {
        if self.stop.load(Relaxed) { Err(Stopped) } else { Ok(()) }
    }

    /// The positions solved so far.
    pub fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }

    pub fn advance(&self, positions: u64) {
        self.done.fetch_add(positions, Relaxed);
    }

    /// Polls until another thread has made something ready. Waits are rare and blocks can take
    /// microseconds, so this is cheaper than waking a condition variable after every block.
    pub(super) fn wait_for<T>(&self, mut ready: impl FnMut() -> Option<T>) -> Result<T, Stopped> {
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
