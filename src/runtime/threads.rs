//! Running a sweep on all threads, and stopping them all when one fails.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crossbeam_utils::{Backoff, CachePadded};

use crate::Error;

/// One sweep's queue of jobs, and the switch that ends it early.
#[derive(Debug, Default)]
pub(crate) struct Control {
    stop: AtomicBool,
    next_job: CachePadded<AtomicUsize>,
}

impl Control {
    /// Runs `work` once on each thread of the current pool.
    pub fn on_all_threads<T: Send>(
        &self,
        work: impl Fn() -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        /// However a thread fails, the others must not wait for its job.
        struct StopUnlessFinished<'a>(Option<&'a AtomicBool>);
        impl Drop for StopUnlessFinished<'_> {
            fn drop(&mut self) {
                if let Some(stop) = self.0 {
                    stop.store(true, Relaxed);
                }
            }
        }
        let results = rayon::broadcast(|_| {
            let mut guard = StopUnlessFinished(Some(&self.stop));
            let result = work();
            if result.is_ok() {
                guard.0 = None;
            }
            result
        });
        // Threads that another's error has stopped count as cancelled, so that error comes first.
        let (cancelled, others): (Vec<_>, Vec<_>) =
            results.into_iter().partition(|result| matches!(result, Err(Error::Cancelled)));
        others.into_iter().chain(cancelled).collect()
    }

    /// The next of `jobs`. They start in order, so a job may wait for any before it.
    pub fn next<'a, T>(&self, jobs: &'a [T]) -> Result<Option<&'a T>, Error> {
        self.check().map(|()| jobs.get(self.next_job.fetch_add(1, Relaxed)))
    }

    pub fn check(&self) -> Result<(), Error> {
        if self.stop.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Polls until another thread has made something ready. Waits are rare and blocks can take
    /// microseconds, so this is cheaper than waking a condition variable after every block.
    #[inline]
    pub fn wait_for<T>(&self, mut ready: impl FnMut() -> Option<T>) -> Result<T, Error> {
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

pub(crate) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    let built = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    built.map_err(|error| {
        Error::system(format!("cannot start {threads} threads: {error}; try fewer"))
    })
}

/// A value for each thread of a pool, made when that thread first needs it.
pub(crate) struct PerThread<T>(Vec<CachePadded<Mutex<Option<T>>>>);

impl<T> PerThread<T> {
    pub fn new(threads: usize) -> Self {
        Self((0..threads).map(|_| CachePadded::default()).collect())
    }

    #[inline]
    pub fn with<R>(&self, new: impl FnOnce() -> T, work: impl FnOnce(&mut T) -> R) -> R {
        let slot = self.0.get(rayon::current_thread_index().unwrap_or(0)).unwrap_or(&self.0[0]);
        work(lock(slot).get_or_insert_with(new))
    }

    pub fn take_all(&self) -> impl Iterator<Item = T> {
        self.0.iter().filter_map(|slot| lock(slot).take())
    }
}

/// Locks `mutex`. A panic on another thread ends the run anyway, so poisoning tells nothing new.
#[inline]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
