//! How a command ends, other than well, and which flag would help.

use std::io;

use crate::{Error, SequenceError, StoreError};

#[derive(Debug)]
pub(super) enum Failure {
    /// A claim or a verification failed, or could not be decided.
    Refuted(String),
    Usage(String),
    /// An expression cannot be worked out in some case.
    Case(String),
    /// The job does not fit in the memory that is allowed.
    Memory(String),
    /// A job past a limit, an I/O error or a damaged store.
    Machine(String),
    PipeClosed,
}

pub(super) type Done = Result<(), Failure>;

impl Failure {
    pub fn usage(message: impl ToString) -> Self {
        Self::Usage(message.to_string())
    }

    /// The exit status, and the line to print.
    pub fn report(self) -> (u8, Option<String>) {
        match self {
            Self::Refuted(message) => (1, Some(message)),
            Self::Usage(message) | Self::Case(message) => (2, Some(format!("error: {message}"))),
            Self::Memory(message) | Self::Machine(message) => {
                (3, Some(format!("error: {message}")))
            }
            Self::PipeClosed => (0, None),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::PipeClosed,
            io::ErrorKind::OutOfMemory => {
                Self::Machine("out of memory; give a lower --memory or fewer --threads".into())
            }
            _ => Self::Machine(error.to_string()),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let cause = error.to_string();
        match error {
            Error::TooLarge { fits_with_store, fits_with_scratch, .. } => {
                let remedy = match (fits_with_store, fits_with_scratch) {
                    (true, true) => "work on disk with --store DIR or --scratch DIR",
                    (true, false) => "work on disk with --store DIR",
                    (false, true) => "work on disk with --scratch DIR",
                    (false, false) => "raise --memory",
                };
                Self::Memory(format!("{cause}, or {remedy}"))
            }
            Error::Request(_) | Error::Sequence(SequenceError::NotWhole(_)) => Self::Usage(cause),
            Error::Claim(_) => Self::Case(cause),
            Error::WouldReplace(_) => {
                Self::Usage(cause + "; name another folder with --out, or replace it with --force")
            }
            Error::Sequence(SequenceError::Unsettled) => Self::Usage(
                cause
                    + "; bound the sequence with --where (for a census, --among), such as \"rows <= 3\" \
                    or \"cells <= 20\" or, for divisors, \"number <= 50\", sort it by what grows with the board, or write CSV",
            ),
            Error::Sequence(SequenceError::Changing) => Self::Usage(cause + "; write CSV"),
            Error::Sequence(SequenceError::NoColumn) => {
                Self::Usage(cause + "; choose it with --column and --where")
            }
            Error::Sequence(SequenceError::NoIndex(_)) => {
                Self::Usage(cause + "; choose lines with --where, or number them with --offset")
            }
            Error::Sequence(SequenceError::EmptyCells(name)) => {
                Self::Usage(format!("{cause}; leave them out with --where \"{name} >= 0\""))
            }
            Error::Store(StoreError::Missing(_)) => {
                Self::Machine(cause + "; make one with `chomp solve BOARD --store DIR`")
            }
            Error::Store(StoreError::Damaged { board, .. }) => {
                let board = board.map_or("BOARD".into(), |board| board.to_string());
                Self::Machine(format!("{cause}; `chomp solve {board} --store DIR` repairs it"))
            }
            Error::Io(error) => error.into(),
            Error::Store(_) | Error::TooManyCells(_) | Error::PastLimit(_) | Error::Cancelled => {
                Self::Machine(cause)
            }
        }
    }
}
