//! Sums of positions and heaps of Nim.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::{Bite, NotationError, Staircase, whole_number};

/// Some games side by side, such as `4,3,1 + 5,2 + *3`. A move is made in one of the parts, no poison can be
/// taken, and whoever cannot move loses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sum(Vec<Part>);

/// One of the games in a [`Sum`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// A position of Chomp, which is not empty.
    Position(Staircase),
    /// A heap of Nim, written `*3`. A move makes it smaller.
    Heap(u32),
}

/// A move in a [`Sum`]. It is written with its part first, counted from 1, as in `2:r1c5` or `3:*1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SumMove {
    /// The place of the part, from 0.
    pub part: usize,
    /// What is done there.
    pub play: Play,
}

/// A move in one [`Part`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    /// In a position.
    Bite(Bite),
    /// A heap is cut down to this size.
    Heap(u32),
}

/// Why a text is not a sum.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SumError {
    /// Nothing, or the empty board, stands in this place, counted from 1.
    #[error(
        "part {0} of the sum is empty; write a position or a heap on each side of +, such as 4,3,1 + *3"
    )]
    EmptyPart(usize),
    /// What follows a star is no whole number, or is above [`Sum::MAX_HEAP`].
    #[error("{0:?} is no heap; write a star and a whole number up to {max}, such as *3", max = Sum::MAX_HEAP)]
    Heap(String),
    /// The part in this place, counted from 1, is no position.
    #[error("part {0} of the sum: {1}")]
    Position(usize, NotationError),
    /// There are over [`Sum::MAX_PARTS`].
    #[error("a sum can have at most {} parts", Sum::MAX_PARTS)]
    TooManyParts,
}

/// The texts between the plus signs, of which that in `5E+00` is none.
fn written_parts(text: &str) -> impl Iterator<Item = &str> {
    let mut before = [' '; 2];
    text.split(move |c: char| {
        let is_in_number = before[0].is_ascii_digit() && before[1].eq_ignore_ascii_case(&'e');
        before = [before[1], c];
        c == '⊕' || c == '+' && !is_in_number
    })
}

impl Sum {
    /// The largest heap.
    pub const MAX_HEAP: u32 = 1_000_000_000;
    /// The most parts.
    pub const MAX_PARTS: usize = 1000;

    /// Whether `text` is meant as a sum, and not as a single position.
    pub fn is_written(text: &str) -> bool {
        text.trim_start().starts_with('*') || written_parts(text).nth(1).is_some()
    }

    /// Its parts, in the order written.
    pub fn parts(&self) -> &[Part] {
        &self.0
    }

    /// What a move leaves, or `None` if it cannot be made.
    pub fn after(&self, SumMove { part, play }: SumMove) -> Option<Self> {
        let left = match (self.0.get(part)?, play) {
            (Part::Position(position), Play::Bite(bite)) if bite != Bite::POISON => {
                Part::Position(position.after(bite)?)
            }
            (Part::Heap(size), Play::Heap(smaller)) if smaller < *size => Part::Heap(smaller),
            _ => return None,
        };
        let mut parts = self.0.clone();
        parts[part] = left;
        Some(Self(parts))
    }
}

impl Part {
    fn parse(text: &str, number: usize) -> Result<Self, SumError> {
        let text = text.trim();
        if let Some(size) = text.strip_prefix('*') {
            let size = whole_number(size.trim()).filter(|&size| size <= Sum::MAX_HEAP.into());
            let refusal = || SumError::Heap(text.chars().take(40).collect());
            return size.map(|size| Self::Heap(size as u32)).ok_or_else(refusal);
        }
        match text.parse::<Staircase>() {
            Ok(position) if position.cells() > 0 => Ok(Self::Position(position)),
            Ok(_) | Err(NotationError::Empty) => Err(SumError::EmptyPart(number)),
            Err(error) => Err(SumError::Position(number, error)),
        }
    }
}

impl FromStr for Sum {
    type Err = SumError;

    fn from_str(text: &str) -> Result<Self, SumError> {
        if written_parts(text).nth(Self::MAX_PARTS).is_some() {
            return Err(SumError::TooManyParts);
        }
        let mut parts = Vec::new();
        let mut cells = 0;
        for (number, text) in (1..).zip(written_parts(text)) {
            let part = Part::parse(text, number)?;
            if let Part::Position(position) = &part {
                cells += position.cells();
            }
            if cells > Staircase::MAX_WRITTEN_CELLS {
                return Err(SumError::Position(number, NotationError::TooLarge));
            }
            parts.push(part);
        }
        Ok(Self(parts))
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Position(position) => position.fmt(f),
            Self::Heap(size) => write!(f, "*{size}"),
        }
    }
}

impl fmt::Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().format(" + ").fmt(f)
    }
}

impl fmt::Display for SumMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.play {
            Play::Bite(bite) => write!(f, "{}:{bite}", self.part + 1),
            Play::Heap(size) => write!(f, "{}:*{size}", self.part + 1),
        }
    }
}
