//! What an engine gives once it is started.

use std::time::{Duration, Instant};

use serde_json::{Map, Value};

use super::{Frame, Kept, Sink};
use crate::Error;
use crate::engines::Job;
use crate::game::{Board, Rows};

/// The reply to a question about positions. Either form serves any usage.
pub(crate) enum Found {
    Stream(Stream),
    Kept(Kept),
}

impl Found {
    /// For a question about P-positions.
    pub fn into_stream(self) -> Stream {
        match self {
            Self::Stream(stream) => stream,
            Self::Kept(kept) => Stream::new(kept.frame(), 0, move |job, sinks| {
                sinks.iter().try_for_each(|&sink| kept.show(job, None, sink))?;
                Ok(Way::named("kept"))
            }),
        }
    }
}

type Show = Box<dyn FnOnce(&Job, &[&dyn Sink]) -> Result<Way, Error>>;

/// P-positions that are ready to go by.
pub(crate) struct Stream {
    /// What sinks need to make sense of them.
    pub frame: Frame,
    /// The columns in the heads of its blocks. A store that is yet to be filled may choose others.
    pub head_columns: usize,
    show: Show,
}

/// How P-positions were come by.
#[derive(Clone, Debug)]
pub(crate) struct Way {
    pub name: String,
    /// The columns in the heads of its blocks.
    pub head_columns: usize,
    /// What else the engine wants a manifest to record.
    pub details: Map<String, Value>,
}

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub swept: Board,
    pub way: Way,
    pub time: Duration,
}

impl Way {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), head_columns: 0, details: Map::new() }
    }

    pub fn with(mut self, key: &str, detail: impl Into<Value>) -> Self {
        self.details.insert(key.into(), detail.into());
        self
    }
}

impl Stream {
    pub fn new(
        frame: Frame,
        head_columns: usize,
        show: impl FnOnce(&Job, &[&dyn Sink]) -> Result<Way, Error> + 'static,
    ) -> Self {
        Self { frame, head_columns, show: Box::new(show) }
    }

    /// Solves the positions, and shows `sinks` each that is P.
    pub fn run(self, job: &Job, sinks: &[&dyn Sink]) -> Result<Run, Error> {
        let start = Instant::now();
        let way = (self.show)(job, sinks)?;
        Ok(Run { swept: self.frame.view.swept, way, time: start.elapsed() })
    }
}

/// A function that visits each position that is asked about.
pub(crate) type EachAsked<'a> = dyn Fn(&mut dyn FnMut(Rows)) + 'a;

/// It gives the value of each position that it is asked about, in their order.
pub(crate) type Valuer = Box<dyn FnOnce(&Job, &EachAsked) -> Result<Vec<u32>, Error>>;
