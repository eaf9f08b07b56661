//! One function for each table of the `chomp` command.
//!
//! Each takes a [`Solver`](crate::Solver) and gives typed rows. A table that can outgrow the memory
//! is handed to a function row by row instead, and an error from that function ends the job.
//! Every row type is a [`Row`] with a [`Schema`], so [`report`](crate::report) can write it out.
//!
//! ```
//! use chomp_sieve::{Solver, tables};
//!
//! let rectangles = tables::rectangles(&Solver::new(), &["6x13".parse()?])?;
//! let last = rectangles.last().unwrap();
//! assert_eq!((last.positions, last.p_positions, last.winning_moves), (27132, 895, 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bar_values;
mod bars;
mod beyond;
mod breaks;
mod cases;
mod cell;
mod census;
mod check;
mod claim;
mod column;
mod column_list;
#[cfg(feature = "mpi")]
pub(crate) mod divisible;
mod each_move;
mod estimate;
mod families;
mod line_batch;
mod poset;
mod positions;
mod query;
mod schema;
mod steps;
mod sticks;
mod store;
mod strategy;
mod sums;
mod which;
mod with;

pub use bar_values::{BarValues, rectangles_with};
#[cfg(feature = "cli")]
pub(crate) use bars::each_opening;
pub use bars::{
    CountedOpening, GridLine, GrundyValue, OpeningGrid, grundy, opening_lines, openings, rectangles,
};
#[cfg(feature = "cli")]
pub(crate) use beyond::{Growth, Series};
pub use breaks::{BreaksCheck, breaks};
pub(crate) use breaks::{admit_breaks, break_rows};
pub use cases::{Counterexample, Over};
pub use cell::Cell;
pub use census::{Census, Count};
pub use check::{Verdict, check};
#[cfg(feature = "cli")]
pub(crate) use claim::Certainty;
pub use claim::OwnClaim;
pub use column::Content;
pub(crate) use column::Description;
pub use each_move::{Move, MoveInSum, each_move, each_move_in_sums};
pub use estimate::{BoardEstimate, estimate, estimate_grundy, estimate_region};
#[cfg(feature = "cli")]
pub(crate) use families::OfValue;
pub use families::{
    Family, SavedFamilies, ThirdRow, families, families_of_value, saved_families, three_row,
    three_row_of_value,
};
pub use line_batch::{Column, LineBatch};
#[cfg(feature = "cli")]
pub(crate) use poset::PosetTable;
pub use poset::{PosetLines, PosetPosition, SolvedPoset, poset, poset_p_positions};
pub use positions::{ListedPosition, Listing};
pub use query::{QueriedPosition, Within, query};
pub(crate) use schema::Filter;
pub use schema::{Row, Schema};
pub(crate) use steps::Indexing;
pub use steps::{Line, Selection, Steps};
pub(crate) use sticks::StickBox;
pub use sticks::{QueriedSticks, query_sticks, stick_strategy, sticks};
pub use store::{Aspect, Finding, Verification, VerifiedStore, solve, verify, verify_boards};
pub use strategy::{Strategy, StrategyMove};
pub use sums::{QueriedSum, query_sums};
pub use which::Which;
pub use with::With;

pub use crate::check::catalogue::Kind;
pub use crate::engines::Fate;
pub use crate::expr::Computed;
pub use crate::game::opening::Opening;
pub use crate::puzzles::breaks::BarBreaks;
pub use crate::puzzles::sticks::invariant::{InvariantCheck, StickPosition};
pub use crate::puzzles::sticks::strategy::{MoveRecord, corrected_strategy, strategy_findings};
pub use crate::survey::Rectangle;
