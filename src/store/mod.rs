//! P-positions on disk: resuming, widening and looking up. `docs/store.md` defines the format.
//!
//! ```text
//!     FORMAT                 the version
//!     lock                   held by the one writer
//!     10x42/part-0000 …      a board, a few levels to a file
//!     10x42/finished         tells a lost part from one not yet solved
//!     10x45/part-0000 …      only the columns that 10x42 lacks
//! ```

mod chunk;
mod completing;
mod finding;
mod folder;
mod offer;
mod part;
mod reader;
mod segment;
#[cfg(feature = "mpi")]
mod snapshot;
mod writer;

pub(crate) use completing::solve_into_store;
pub(crate) use folder::Store;
pub(crate) use offer::{OnDisk, SECONDS_PER_LOOKUP, Stored};
use reader::Cursor;
pub(crate) use reader::StoredBoard;
pub(crate) use segment::Segment;
pub(crate) use writer::fill;

use crate::error::StoreError;

/// The version that this release writes, and the newest that it reads.
const FORMAT: u32 = 2;
