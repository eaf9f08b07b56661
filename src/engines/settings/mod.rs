//! What work may use, and who follows it. Each call of the library makes a [`Job`] of that.

mod job;
mod memory;
mod tuning;

pub(crate) use job::Job;
pub use tuning::TuningError;
pub(crate) use tuning::{CRITICAL_PATH, Key, SYMMETRY, Tuning};

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::runtime::{Cancel, Listener, disk, machine};

#[derive(Clone)]
pub(crate) struct Settings {
    pub threads: NonZeroUsize,
    pub memory: u64,
    pub store: Option<Folder>,
    pub scratch: Option<Folder>,
    /// The processes to plan for. With several and no crew, work is only estimated.
    pub processes: NonZeroUsize,
    #[cfg(feature = "mpi")]
    pub crew: Option<std::sync::Arc<dyn super::sieve::Crew>>,
    pub tuning: Tuning,
    pub listener: Option<Listener>,
    pub cancel: Cancel,
}

/// Where work can keep files.
#[derive(Clone, Debug)]
pub(crate) enum Folder {
    At(PathBuf),
    /// An empty one on a disk, for pricing work that is never started.
    Supposed,
}

impl Folder {
    pub fn path(&self) -> Option<&Path> {
        if let Self::At(path) = self { Some(path) } else { None }
    }

    pub fn is_in_memory(&self) -> bool {
        self.path().is_some_and(disk::is_in_memory)
    }
}

impl Settings {
    /// Every core, all the memory that is available, and no folder.
    pub fn new() -> Self {
        Self {
            threads: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            memory: machine::available_memory().min(machine::address_space()),
            store: None,
            scratch: None,
            processes: NonZeroUsize::MIN,
            #[cfg(feature = "mpi")]
            crew: None,
            tuning: Tuning::default(),
            listener: None,
            cancel: Cancel::new(),
        }
    }

    pub fn with_memory(&self, memory: u64) -> Self {
        Self { memory, ..self.clone() }
    }

    pub fn with_store(&self, store: Option<Folder>) -> Self {
        Self { store, ..self.clone() }
    }

    pub fn store_path(&self) -> Option<&Path> {
        self.store.as_ref()?.path()
    }

    pub fn scratch_path(&self) -> Option<&Path> {
        self.scratch.as_ref()?.path()
    }
}
