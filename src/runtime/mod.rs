//! What every engine runs on: cores and memory, threads and progress.

mod buffer;
pub(crate) mod disk;
mod in_order;
mod instruction_set;
#[cfg(feature = "cli")]
mod launch;
pub(crate) mod machine;
mod progress;
pub(crate) mod relay;
mod threads;

pub(crate) use buffer::{Atomic, Buffer, SharedBuffer};
pub(crate) use in_order::in_order;
#[cfg(feature = "cli")]
pub(crate) use launch::Launch;
pub use progress::{Cancel, Event, Stage, Status};
pub(crate) use progress::{Listener, Progress, Resumption};
pub(crate) use threads::{Control, PerThread, lock, thread_pool};
