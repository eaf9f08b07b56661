//! Why a question was not answered.

use std::io;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use crate::game::Board;

/// Why a job gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The job does not fit in memory. Nothing was started.
    #[error(
        "{job} needs about {needed} of memory and {} is available; {}",
        ByteSize(*available).display().si(), smaller(*largest, *most_cells)
    )]
    #[non_exhaustive]
    TooLarge {
        /// The board or position.
        job: String,
        /// The estimate, with its unit, since it can exceed every number type.
        needed: String,
        /// The bytes that were allowed.
        available: u64,
        /// The largest board of the same shape for which the same job fits.
        largest: Option<Board>,
        /// For a region: the most cells with which the same job fits.
        most_cells: Option<u64>,
        /// Whether the job fits once it has a store to work in.
        fits_with_store: bool,
        /// Whether it fits once it has a scratch folder.
        fits_with_scratch: bool,
    },
    /// Grundy values and remoteness are kept in 16 bits, which limits a board or position to this many cells.
    #[error("Grundy values and remoteness are limited to {0} cells; ask for less")]
    TooManyCells(u64),
    /// The job is past another stated limit, which no amount of memory lifts.
    #[error("{0}")]
    PastLimit(String),
    /// What was asked makes no sense, as with an unknown name or a malformed expression.
    #[error("{0}")]
    Request(String),
    /// A claim cannot be worked out in some case, which the text names.
    #[error("{0}")]
    Claim(String),
    /// The main tables would replace a file that they must not. The text says which, and why.
    #[error("{0}")]
    WouldReplace(String),
    /// A table cannot be written as an OEIS b-file.
    #[error(transparent)]
    Sequence(#[from] SequenceError),
    /// A [`Cancel`](crate::Cancel) ended the job. A store keeps the levels that were finished.
    #[error("the job was cancelled")]
    Cancelled,
    /// The store cannot be used.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The system refused threads, memory or a file.
    #[error(transparent)]
    Io(io::Error),
}

impl Error {
    pub(crate) fn request(message: impl ToString) -> Self {
        Self::Request(message.to_string())
    }

    pub(crate) fn too_many_groups() -> Self {
        Self::PastLimit("the groups are too many for the memory; group by fewer values".into())
    }

    pub(crate) fn system(message: impl ToString) -> Self {
        Self::Io(io::Error::other(message.to_string()))
    }
}

fn smaller(largest: Option<Board>, most_cells: Option<u64>) -> String {
    match (largest, most_cells) {
        (Some(board), _) => format!("the largest board of that shape that fits is {board}"),
        (_, Some(cells)) => format!("it fits with at most {cells} cells"),
        _ => "ask for less".into(),
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error.downcast().map_or_else(Self::Io, Self::Store)
    }
}

/// Why the lines of a table are no sequence of whole numbers.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SequenceError {
    /// No column was chosen.
    #[error("a b-file holds one sequence")]
    NoColumn,
    /// The chosen column, which has this name, lacks some values.
    #[error("`{0}` has empty cells")]
    EmptyCells(String),
    /// The chosen column, which has this name, holds text or fractions.
    #[error("a b-file holds whole numbers, and `{0}` does not")]
    NotWhole(String),
    /// None of these columns can number the terms.
    #[error("these lines are not one sequence: none of {0} counts up by one")]
    NoIndex(String),
    /// The table is of a kind in which no line is known to stay.
    #[error("every line of this table can change with the board or the range, so it has no b-file")]
    Changing,
    /// Not even the first term is certain.
    #[error(
        "a larger board or a value that is not yet known could change the first term, so there is \
         no b-file to write"
    )]
    Unsettled,
}

/// Why a store cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// The folder is missing or empty, where a store was to be read.
    #[error("{} holds no store", .0.display())]
    Missing(PathBuf),
    /// The folder holds other things, and is left alone.
    #[error("{} holds other files and is not a store; name an empty or new folder", .0.display())]
    Foreign(PathBuf),
    /// A later release wrote the store.
    #[error("{} says format {format}, which is newer than this release; upgrade chomp-sieve", path.display())]
    #[non_exhaustive]
    Newer {
        /// The file that gives the version.
        path: PathBuf,
        /// The version.
        format: u32,
    },
    /// Another process is writing to the store.
    #[error("another run is writing to {}; wait for it, or use another folder", .0.display())]
    Busy(PathBuf),
    /// A file is missing, truncated or changed.
    #[error("the store is damaged: {} {fault}", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        fault: &'static str,
        /// The board that it belongs to.
        board: Option<Board>,
    },
    /// A file could not be read or written.
    #[error("cannot use {}: {source}; all that is stored so far is kept", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
}

impl StoreError {
    /// The file and its fault, for a list of several.
    pub(crate) fn cause(&self) -> String {
        match self {
            Self::Damaged { path, fault, .. } => format!("{} {fault}", path.display()),
            other => other.to_string(),
        }
    }

    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io { path: path.into(), source }
    }
}

/// For programs whose own functions return [`io::Result`].
impl From<StoreError> for io::Error {
    fn from(error: StoreError) -> Self {
        Self::other(error)
    }
}
