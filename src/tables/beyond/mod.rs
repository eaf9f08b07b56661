//! The lines that a table lacks, and that a larger board would add or change.
//!
//! They are endless, so they are given as *zones*. A zone has a span for each of a few coordinates,
//! such as `rows = 3` and `cols ≥ 89`, and stands for all lines whose coordinates lie in those.

mod keyed;
#[cfg(feature = "cli")]
mod orders;
mod staircases;

pub(super) use keyed::{MoreSticks, bar_value};
#[cfg(feature = "cli")]
pub(crate) use orders::{Growth, Series};
pub(super) use staircases::{LargerFamilies, Staircases};

use std::fmt::Debug;
use std::ops::Range;

use crate::expr::{Span, Value};
use crate::game::Board;

pub(super) type Zone = Vec<Span>;

/// What a b-file makes of a table.
pub(super) struct Sequence<'a> {
    /// The column that it holds.
    pub term: &'a str,
    /// Whether a column decides its terms or their order.
    pub uses: &'a dyn Fn(&str) -> bool,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub is_sorted: bool,
    /// Whether a column gives each term its index, so that no line is counted.
    pub has_index: bool,
}

pub(super) trait Beyond: Debug + Send + Sync {
    /// Zones that hold all the lines that matter to `sequence`.
    fn zones(&self, sequence: &Sequence) -> Vec<Zone>;

    /// The columns by which the table is sorted. They are the first coordinates of a zone.
    fn order(&self) -> Range<usize>;

    /// What all lines of the zone have in a column.
    fn value(&self, zone: &[Span], column: &str) -> Value<'static>;

    /// Tightens the zone by what its coordinates say of each other. False if it holds no line.
    fn narrow(&self, _zone: &mut [Span]) -> bool {
        true
    }

    /// The coordinates along which a zone is halved to learn more.
    fn halved(&self) -> Range<usize> {
        0..self.order().len()
    }

    /// Whether a line of the table rules out any other with the same [halved](Self::halved)
    /// coordinates.
    fn is_one_line_each(&self) -> bool {
        false
    }

    /// For a table of bars, the board around them all.
    fn frame(&self) -> Option<Board> {
        None
    }

    /// Whether lines of the table itself can change, and not only their places.
    fn changes_lines(&self) -> bool {
        false
    }
}

/// For a table that has just the lines that were asked for.
#[derive(Debug)]
pub(super) struct Nothing;

impl Beyond for Nothing {
    fn zones(&self, _: &Sequence) -> Vec<Zone> {
        Vec::new()
    }

    fn order(&self) -> Range<usize> {
        0..0
    }

    fn value(&self, _: &[Span], _: &str) -> Value<'static> {
        Value::Unknown
    }
}
