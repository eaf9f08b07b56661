//! The counts that a larger region would change, and the zeros that a table does not list.

use std::ops::Range;

use super::Census;
use crate::collect::variables::{Quantity, Variable};
use crate::expr::{Span, Value};
use crate::tables::Which;
use crate::tables::beyond::{Beyond, Staircases, Zone};

/// A zone has a span for each value that is counted by, and one for the counts.
#[derive(Debug)]
pub(super) struct OtherCounts(pub Census);

impl OtherCounts {
    /// The lines with no position, whose value at this place is above `most`.
    pub fn zeros_past(&self, at: usize, most: u32) -> Zone {
        let span = |place| {
            let range = self.0.range(place, 0, 0);
            match self.0.is_open_ended(place) {
                true => Span::at_least(*range.start() as u64),
                false => Span::new(*range.start() as u64, *range.end() as u64),
            }
        };
        let mut zone: Zone = self.order().map(span).collect();
        zone[at] = Span::at_least(u64::from(most) + 1);
        zone.push(Span::exactly(0u32));
        zone
    }

    /// The lines that count some of `positions`, unless none of those is counted.
    fn counting(&self, staircases: Staircases, mut positions: Zone) -> Option<Zone> {
        let grouping = &self.0.grouping;
        let exists = staircases.narrow(&mut positions);
        let value = |variable| staircases.value(&positions, variable);
        let span = |quantity: &Quantity| match quantity.variable().map_or(Value::Unknown, value) {
            Value::Whole(number) => Span::exactly(number as u64),
            Value::Within(span) => span,
            _ => Span::at_least(0u32),
        };
        let is_counted = exists && grouping.among.iter().all(|among| among.may_be_true(&value));
        is_counted.then(|| grouping.by.iter().map(span).chain([Span::at_least(0u32)]).collect())
    }
}

impl Beyond for OtherCounts {
    fn zones(&self, uses: &dyn Fn(&str) -> bool) -> Vec<Zone> {
        let Census { region, grouping, zeros_up_to, .. } = &self.0;
        let which = if uses("p_positions") && !uses("positions") { Which::P } else { Which::All };
        let mut staircases = Staircases::around(region, which);
        // A count by cells is read as one of all partitions, however many rows they have.
        staircases.may_be_taller |= grouping.is_by(Variable::Cells);
        let outside = staircases.outside(region).into_iter();
        let changed = outside.filter_map(|positions| self.counting(staircases, positions));
        // No value of a position is above its number of cells.
        let last_listed = |at: usize| zeros_up_to[at].max(region.cells() as u32);
        let open_ended = self.order().filter(|&at| self.0.is_open_ended(at));
        changed.chain(open_ended.map(|at| self.zeros_past(at, last_listed(at)))).collect()
    }

    fn order(&self) -> Range<usize> {
        0..self.0.headings.len()
    }

    fn value(&self, zone: &[Span], column: &str) -> Value<'static> {
        let counts = zone[zone.len() - 1];
        match self.0.headings.iter().position(|heading| heading == column) {
            Some(_) if column == "outcome" => Value::Unknown,
            // An expression can be negative, which no span can say.
            Some(at) if self.0.grouping.by[at].variable().is_none() && counts.most > 0 => {
                Value::Unknown
            }
            Some(at) => zone[at].into(),
            None => counts.into(),
        }
    }

    fn changes_lines(&self) -> bool {
        true
    }
}
