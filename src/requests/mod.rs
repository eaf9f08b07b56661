//! What can be asked for as one table, and how each is answered.
//!
//! The command fills in these requests from its flags, and the Python package from its keywords. They
//! are public only for that package, and are no part of the library's interface.

mod bars;
mod check;
mod estimate;
mod families;
mod parts;
mod poset;
mod positions;
mod puzzles;
mod query;
mod verify;

pub use bars::{Grundy, Openings, Rectangles};
pub use check::Check;
pub use estimate::Estimate;
pub use families::{Families, ThreeRow};
pub use parts::Limits;
pub(crate) use parts::{FromFiles, count};
pub use poset::{PosetArgument, Posets};
pub use positions::{Census, Positions};
pub use puzzles::{Breaks, QuerySticks, Sticks};
pub use query::{Asked, Query};
pub use verify::Verify;

use crate::game::{Bite, Staircase};
use crate::report::Format;
use crate::tables::{Listing, Row, Schema, Steps};
use crate::{Error, Solver, StoreError};

/// A table that is asked for.
pub trait Request {
    /// Begins the table in `output`, and writes its rows.
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error>;
}

/// Where a request's table goes.
pub trait Output {
    /// This comes once, before any work, so that a table that cannot be written is refused early.
    fn begin(&mut self, heading: Heading) -> Result<(), Error>;

    /// Adds a row.
    fn write(&mut self, row: &dyn Row) -> Result<(), Error>;

    /// Adds all rows of a list of positions, and tells how many they were.
    fn write_listing(&mut self, listing: &Listing) -> Result<u64, Error>;

    /// Hears of a row that is no line of the table, but may be one for all that is known.
    fn suspect(&mut self, row: &dyn Row);

    /// Sends what has been written so far, for a reader who waits for it.
    fn flush(&mut self) -> Result<(), Error> {
        Ok(())
    }

    /// The format that it is written in, if any.
    fn format(&self) -> Option<Format>;

    /// What the user wants done to the table.
    fn steps(&self) -> &Steps;

    /// An option as the user would type it, for a message: `--up-to 5` or `up_to=5`.
    fn option(&self, name: &str, value: &str) -> String;

    /// Hears of a position that was answered, which it may like to draw.
    fn answered(&mut self, _position: &Staircase, _winning_moves: &[Bite]) {}
}

impl dyn Output + '_ {
    fn write_all(&mut self, rows: impl IntoIterator<Item: Row>) -> Result<Conclusion, Error> {
        rows.into_iter().try_for_each(|row| self.write(&row))?;
        Ok(Conclusion::default())
    }
}

/// What is known of a table before its rows.
pub struct Heading {
    /// Its columns.
    pub schema: Schema,
    /// The steps that its lines are yet to take, if those are not just the user's.
    pub steps: Option<Steps>,
    /// About how many lines it has before that, or 0 if that is not known.
    pub lines: f64,
    /// Whether the job has to go on for its verdict even if nobody reads the table.
    pub has_verdict: bool,
}

impl Heading {
    fn new(schema: Schema) -> Self {
        Self { schema, steps: None, lines: 0.0, has_verdict: false }
    }

    fn taking(self, steps: Steps) -> Self {
        Self { steps: Some(steps), ..self }
    }

    fn with_verdict(self) -> Self {
        Self { has_verdict: true, ..self }
    }
}

/// What there is to say once a table is written.
#[derive(Debug, Default)]
pub struct Conclusion {
    /// Sentences, in order.
    pub remarks: Vec<(Weight, String)>,
    /// The first damage that was found in a store.
    pub damage: Option<StoreError>,
}

/// How much a remark matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    /// The table shows as much.
    Aside,
    /// It is worth telling.
    Note,
    /// Something that should hold does not, or is not known to.
    Objection,
}

impl Conclusion {
    /// Says so, if the answers come from saved tables.
    fn of_reading(solver: &Solver) -> Self {
        Self::default().with(Weight::Note, solver.source().provenance())
    }

    fn with(mut self, weight: Weight, remarks: impl IntoIterator<Item = String>) -> Self {
        self.remarks.extend(remarks.into_iter().map(|remark| (weight, remark)));
        self
    }
}
