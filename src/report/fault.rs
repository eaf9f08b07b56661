//! Why a file was not read.

use std::io;

use crate::game::NotationError;

/// What is wrong with one line.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The line can be read in several ways, which naming the columns of the rows would settle.
    #[error("{0}")]
    Columns(String),
    /// The line is no position.
    #[error(transparent)]
    Notation(#[from] NotationError),
    /// The file is not laid out as a list or a table of the kind that is needed.
    #[error("{0}")]
    Layout(String),
    /// The line is not text in UTF-8.
    #[error("this line is not in UTF-8; save the file in that encoding (in Excel, as CSV UTF-8)")]
    Encoding,
    /// The positions so far take more memory than was allowed.
    #[error("the positions so far fill the memory that is allowed")]
    Memory,
}

impl Fault {
    pub(super) fn columns(text: impl ToString) -> Self {
        Self::Columns(text.to_string())
    }

    pub(super) fn layout(text: impl ToString) -> Self {
        Self::Layout(text.to_string())
    }
}

/// Why a file of positions was not read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PositionFileError {
    /// The system could not read it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is too long.
    #[error("the file is over the limit of 256 MiB; split it")]
    TooLong,
    /// The line with this number, from 1, has a fault.
    #[error("line {0}: {1}")]
    Line(usize, Fault),
}
