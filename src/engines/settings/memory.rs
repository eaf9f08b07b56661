//! Holding work to the memory that a solver may use.

use std::num::NonZeroUsize;

use bytesize::ByteSize;

use super::{Folder, Settings};
use crate::Error;
use crate::game::Magnitude;
use crate::runtime::machine::IDLE_BYTES;

impl Settings {
    /// What is left once work holds `bytes`, or the refusal of that work.
    pub(crate) fn reserve(&self, work: impl ToString, bytes: f64) -> Result<f64, Error> {
        match self.memory as f64 - IDLE_BYTES - bytes {
            left @ 0.0.. => Ok(left),
            _ => Err(self.too_large(work, Magnitude::of(IDLE_BYTES + bytes))),
        }
    }

    /// For one of several jobs that run side by side, with a thread each.
    pub(crate) fn share_of_one_thread(&self) -> Self {
        let each = (self.memory as f64 - IDLE_BYTES) / self.threads.get() as f64;
        Self { threads: NonZeroUsize::MIN, ..self.with_memory((IDLE_BYTES + each) as u64) }
    }

    fn folders(&self) -> impl Iterator<Item = &Folder> {
        [&self.scratch, &self.store].into_iter().flatten()
    }

    /// Whether what does not fit in memory can wait somewhere. A folder that is itself in memory is no help.
    pub(crate) fn has_disk(&self) -> bool {
        self.folders().any(|folder| !folder.is_in_memory())
    }

    /// The refusal of work for which the whole process needs so many bytes.
    pub(crate) fn too_large(&self, work: impl ToString, needed: Magnitude) -> Error {
        let needed = match needed.value() {
            bytes @ ..1e15 => ByteSize(bytes as u64).display().si().to_string(),
            _ => format!("{needed} bytes"),
        };
        let mut job = work.to_string();
        if self.processes.get() > 1 {
            job += &format!(", on each of {} ranks,", self.processes);
        }
        if let Some(folder) =
            self.folders().find(|folder| folder.is_in_memory()).and_then(Folder::path)
        {
            job += &format!(", with {} in memory and on no disk,", folder.display());
        }
        Error::TooLarge {
            job,
            needed,
            available: self.memory,
            largest: None,
            most_cells: None,
            fits_with_store: false,
            fits_with_scratch: false,
        }
    }
}
