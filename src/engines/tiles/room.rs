//! Room for the shadows of a batch's bottom rows, which has to grow with the pivot.

use crate::Error;
use crate::runtime::Buffer;
use crate::runtime::kernel::CacheLine;

/// Less than this is not worth a mapping of its own, of which a process may have only so many.
const LEAST_MAPPED_LINES: usize = 512;

pub enum Room {
    /// This is quicker, but what is outgrown is not all used again.
    OnHeap(Vec<CacheLine>),
    /// This goes back to the system when it is outgrown, for a plan with no memory to spare.
    Mapped(Buffer, usize),
}

impl Default for Room {
    fn default() -> Self {
        Self::OnHeap(Vec::new())
    }
}

impl Room {
    /// Its lines are zero.
    pub fn new(lines: usize, is_tight: bool) -> Result<Self, Error> {
        Ok(match is_tight && lines >= LEAST_MAPPED_LINES {
            true => Self::Mapped(Buffer::new(lines)?, lines),
            false => Self::OnHeap(vec![CacheLine::default(); lines]),
        })
    }

    #[inline]
    pub fn lines(&mut self) -> &mut [CacheLine] {
        match self {
            Self::OnHeap(lines) => lines,
            Self::Mapped(buffer, lines) => buffer.lines(*lines),
        }
    }
}
