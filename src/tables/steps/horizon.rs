//! How far the lines of a table are *settled*: no larger board, and no value that is not yet known,
//! could put another line before them or change them. A b-file holds only those.
//!
//! Each *doubt* is a line with an unknown value, or a [zone](crate::tables::beyond) of lines that the table
//! lacks. The doubts wait in a heap, by the earliest place that each could take in the table's order.
//! A line is settled if no doubt comes before it. A zone that does is halved, until the filter rules
//! its parts out, they come after the line, or one of them is a single line.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::sync::Arc;

use crate::SequenceError;
use crate::expr::{Span, Value};
use crate::tables::beyond::{Beyond, Sequence, Zone};
use crate::tables::{Cell, Filter, Schema};

/// Halving stops after so many spans, and so many more for each line. What is left stays in doubt.
const SPANS_AT_FIRST: usize = 2_000_000;
const SPANS_PER_LINE: usize = 500;

/// A place in the table's order.
type Place = Vec<i128>;

#[derive(Debug)]
pub(super) struct Horizon {
    schema: Schema,
    beyond: Arc<dyn Beyond>,
    filter: Option<Filter>,
    /// The column that the b-file holds.
    term: usize,
    /// The user's, and then the table's own.
    order: Vec<SortKey>,
    /// The columns that decide the terms and their order.
    used: Vec<usize>,
    /// A line's doubt has no zone.
    doubts: BinaryHeap<Reverse<(Place, Option<Zone>)>>,
    /// The halved coordinates of the lines, where one line rules out others.
    taken: HashSet<Vec<u64>>,
    spans_left: usize,
}

/// How a b-file finds the index of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Indexing {
    ByColumn,
    ByCounting,
}

impl Horizon {
    /// `term` is the column that the b-file holds.
    pub fn new(
        schema: Schema,
        filter: Option<Filter>,
        sorted_by: &[SortKey],
        term: usize,
        indexing: Indexing,
    ) -> Result<Self, SequenceError> {
        let beyond = schema.beyond.clone().ok_or(SequenceError::Changing)?;
        let order = sorted_by.iter().copied().chain(beyond.order().map(SortKey::rising)).collect();
        let used: Vec<_> = sorted_by.iter().map(|key| key.column).chain([term]).collect();
        let uses = |name: &str| {
            let column = schema.columns.iter().position(|column| column == name);
            // An added column may be made of any other.
            let mut columns = column.into_iter().chain(schema.own..schema.columns.len());
            columns.any(|at| used.contains(&at) || filter.iter().any(|x| x.uses(at)))
        };
        let zones = beyond.zones(&Sequence {
            term: &schema.columns[term],
            uses: &uses,
            is_sorted: !sorted_by.is_empty(),
            has_index: indexing == Indexing::ByColumn,
        });
        let mut horizon = Self {
            schema,
            beyond,
            filter,
            term,
            order,
            used,
            doubts: BinaryHeap::new(),
            taken: HashSet::new(),
            spans_left: SPANS_AT_FIRST,
        };
        zones.into_iter().for_each(|zone| horizon.add_zone(zone));
        Ok(horizon)
    }

    /// Takes note of a line that the filter has kept, perhaps only because it may match.
    pub fn see(&mut self, cells: &[Cell], surely_matches: bool, is_sorted_later: bool) {
        let line = self.schema.values(cells, |_| false);
        let is_unknown = |&at: &usize| {
            !cells[at].is_list()
                && matches!(line.get(Some(at)), Value::Unknown | Value::Provisional { .. })
        };
        if !surely_matches || self.used.iter().any(is_unknown) {
            let place = self.earliest(|at| line.get(Some(at)));
            self.doubts.push(Reverse((place, None)));
        }
        if self.beyond.is_one_line_each() && is_sorted_later {
            self.taken.insert(cells[self.beyond.halved()].iter().map(Cell::whole).collect());
        }
        self.spans_left += SPANS_PER_LINE;
    }

    /// Lines must be asked about in their final order.
    pub fn is_settled(&mut self, cells: &[Cell]) -> bool {
        let place = |key: &SortKey| match cells[key.column].integer() {
            Some(number) if key.falls => -number,
            Some(number) => number,
            _ => i128::MAX,
        };
        let place: Place = self.order.iter().map(place).collect();
        while let Some(Reverse((earliest, zone))) = self.doubts.peek()
            && *earliest <= place
        {
            let Some(halves) = zone.as_ref().and_then(|zone| self.resolve(zone)) else {
                return false;
            };
            self.doubts.pop();
            halves.into_iter().for_each(|half| self.add_zone(half));
        }
        true
    }

    /// Whether any line may be chosen that has this `number` in a column.
    pub fn may_have(&self, column: usize, number: i128) -> bool {
        let in_column = |at| if at == column { Value::Whole(number) } else { Value::Unknown };
        self.schema.may_have(self.filter.as_ref(), in_column)
    }

    /// The smaller zones that take the place of `zone`, or `None` if it has to stay in doubt.
    fn resolve(&self, zone: &[Span]) -> Option<Vec<Zone>> {
        let halved = self.beyond.halved();
        let first_column = self.beyond.order().start;
        // The coordinate that counts most for the order is halved first.
        let mut coordinates =
            self.order.iter().filter_map(|key| key.column.checked_sub(first_column));
        let Some(at) =
            coordinates.find(|&at| halved.contains(&at) && zone[at].least < zone[at].most)
        else {
            let coordinates: Vec<_> = zone[halved].iter().map(|span| span.least).collect();
            return self.taken.contains(&coordinates).then(Vec::new);
        };
        let half = |span| {
            let mut half = zone.to_vec();
            half[at] = span;
            half
        };
        (self.spans_left > 0).then(|| zone[at].halves().map(half).into())
    }

    fn add_zone(&mut self, mut zone: Zone) {
        self.spans_left = self.spans_left.saturating_sub(zone.len());
        if !self.beyond.narrow(&mut zone) {
            return;
        }
        let in_column = |at: usize| self.schema.value_beyond(&zone, at);
        if !self.schema.may_have(self.filter.as_ref(), in_column) {
            return;
        }
        let mut place = self.earliest(in_column);
        // A new line among those with the same term only makes their run longer.
        if let Some(at) = self.order.iter().position(|key| key.column == self.term)
            && !self.beyond.changes_lines()
        {
            place[at + 1..].fill(i128::MAX);
        }
        self.doubts.push(Reverse((place, Some(zone))));
    }

    /// The first place that a line with these values could take.
    fn earliest<'a>(&self, value: impl Fn(usize) -> Value<'a>) -> Place {
        let earliest = |key: &SortKey| match (value(key.column), key.falls) {
            (Value::Whole(number), false) => number,
            (Value::Whole(number), true) => -number,
            (Value::Within(span), false) => span.least.into(),
            (Value::Within(span), true) => -i128::from(span.most),
            _ => i128::MIN,
        };
        self.order.iter().map(earliest).collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SortKey {
    pub column: usize,
    pub falls: bool,
}

impl SortKey {
    pub fn rising(column: usize) -> Self {
        Self { column, falls: false }
    }
}
