//! What an engine gives once it is started.

use std::time::{Duration, Instant};

use super::{Frame, Sink, Solution, Walkable};
use crate::Error;
use crate::engines::Fate;
use crate::engines::saved::KnownBars;
use crate::game::Board;
use crate::solver::Job;

/// The [need](super::Need) decides which kinds can come.
pub(crate) enum Reply<'a> {
    /// For positions and for look-ups.
    Stream(Stream<'a>),
    /// For positions.
    Walkable(Box<dyn Walkable>),
    /// For look-ups.
    Solution(Box<dyn Solution>),
    /// For the values of positions, and for a sheet.
    Numbers(Vec<u32>),
    /// `[cells][value]`. If they are not by cells, all count as of 0 cells.
    Counts(Vec<Vec<u64>>),
    /// Each with its lower rows, in lexicographic order.
    Fates(Vec<(Vec<u32>, Fate)>),
    Bars(KnownBars<'a>),
}

const MISMATCH: &str = "an engine replies in the form that the need calls for";

impl<'a> Reply<'a> {
    /// For the P-positions of a whole board.
    pub fn into_stream(self) -> Stream<'a> {
        if let Self::Stream(stream) = self { stream } else { unreachable!("{MISMATCH}") }
    }

    pub fn into_numbers(self) -> Vec<u32> {
        if let Self::Numbers(numbers) = self { numbers } else { unreachable!("{MISMATCH}") }
    }

    pub fn into_counts(self) -> Vec<Vec<u64>> {
        if let Self::Counts(counts) = self { counts } else { unreachable!("{MISMATCH}") }
    }

    pub fn into_fates(self) -> Vec<(Vec<u32>, Fate)> {
        if let Self::Fates(fates) = self { fates } else { unreachable!("{MISMATCH}") }
    }

    pub fn into_bars(self) -> KnownBars<'a> {
        if let Self::Bars(bars) = self { bars } else { unreachable!("{MISMATCH}") }
    }
}

type Show<'a> = Box<dyn FnOnce(&Job, &[&dyn Sink]) -> Result<Way, Error> + 'a>;

/// P-positions that are ready to go by.
pub(crate) struct Stream<'a> {
    /// What sinks need to make sense of them.
    pub frame: Frame,
    /// The columns in the heads of its blocks. A store that is yet to be filled may choose others.
    pub head_columns: usize,
    show: Show<'a>,
}

/// How P-positions were come by, for a manifest.
#[derive(Clone, Debug)]
pub(crate) struct Way {
    pub name: String,
    /// The columns in the heads of its blocks, and the least length of each row in a head.
    pub head_columns: usize,
    pub least_head_lengths: Option<Vec<u32>>,
    /// The rows in the tops of its tiles, in turn.
    pub top_rows: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub swept: Board,
    pub way: Way,
    pub time: Duration,
}

impl Way {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), head_columns: 0, least_head_lengths: None, top_rows: Vec::new() }
    }
}

impl<'a> Stream<'a> {
    pub fn reply(
        frame: Frame,
        head_columns: usize,
        show: impl FnOnce(&Job, &[&dyn Sink]) -> Result<Way, Error> + 'a,
    ) -> Reply<'a> {
        Reply::Stream(Self { frame, head_columns, show: Box::new(show) })
    }

    /// Shows `sinks` every P-position.
    pub fn run(self, job: &Job, sinks: &[&dyn Sink]) -> Result<Run, Error> {
        let start = Instant::now();
        let way = (self.show)(job, sinks)?;
        Ok(Run { swept: self.frame.view.swept, way, time: start.elapsed() })
    }
}
