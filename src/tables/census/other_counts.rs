//! The counts that a larger region would change, and the zeros that a table does not list.

use std::ops::Range;

use super::Census;
use crate::collect::variables::{Quantity, Variable};
use crate::expr::{Span, Value};
use crate::game::Outcome;
use crate::tables::Which;
use crate::tables::beyond::{Beyond, Sequence, Staircases, Zone};

/// A zone has a span for each value that is counted by, and one for the counts. Unless those are 0, it
/// goes on with a span that is 1 if only P-positions matter, and with the zone of the positions that are counted.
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

    /// The lines that count some of `positions`.
    fn counting(&self, which: Which, positions: Zone) -> Zone {
        let mut zone = vec![Span::at_least(0u32); self.order().len() + 1];
        zone.push(Span::exactly(which == Which::P));
        zone.extend(positions);
        zone
    }

    /// A larger region has a line for each further number of cells, whether or not it counts any.
    fn zeros_with_more_cells(&self, at: usize) -> Zone {
        let mut zone = vec![Span::at_least(0u32); self.order().len()];
        zone[at] = Span::at_least(self.0.region.cells() + 1);
        zone.push(Span::exactly(0u32));
        zone
    }
}

impl Beyond for OtherCounts {
    fn zones(&self, sequence: &Sequence) -> Vec<Zone> {
        let Census { region, grouping, zeros_up_to, .. } = &self.0;
        let is_of_p = sequence.term == "p_positions" && !(sequence.uses)("positions");
        let which =
            if is_of_p || grouping.outcome == Some(Outcome::P) { Which::P } else { Which::All };
        let outside = Staircases::new(which).outside(region).into_iter();
        let mut zones: Vec<_> = outside.map(|positions| self.counting(which, positions)).collect();
        for (at, quantity) in grouping.by.iter().enumerate() {
            if self.0.is_open_ended(at) {
                // No value of a position is above its number of cells.
                zones.push(self.zeros_past(at, zeros_up_to[at].max(region.cells() as u32)));
            } else if quantity.variable() == Some(Variable::Cells) {
                zones.push(self.zeros_with_more_cells(at));
            }
        }
        zones
    }

    fn narrow(&self, zone: &mut [Span]) -> bool {
        let grouping = &self.0.grouping;
        let (values, rest) = zone.split_at_mut(grouping.by.len());
        let [_, only_p, positions @ ..] = rest else { return true };
        let staircases = Staircases::new(if only_p.least == 1 { Which::P } else { Which::All });
        let variables = grouping.by.iter().map(Quantity::variable);
        for (variable, span) in variables.clone().zip(&*values) {
            if let Some(variable) = variable {
                Staircases::restrict(positions, variable, *span);
            }
        }
        if !staircases.narrow(positions) {
            return false;
        }
        for (variable, span) in variables.clone().zip(&mut *values) {
            match variable.map(|variable| staircases.value(positions, variable)) {
                Some(Value::Whole(number)) => *span = span.within(Span::exactly(number as u64)),
                Some(Value::Within(possible)) => *span = span.within(possible),
                _ => {}
            }
        }
        let value = |variable| match variables.clone().position(|x| x == Some(variable)) {
            Some(at) if variable != Variable::Outcome => values[at].into(),
            _ => staircases.value(positions, variable),
        };
        values.iter().all(|span| !span.is_empty())
            && grouping.among.iter().all(|among| among.may_be_true(&value))
    }

    fn order(&self) -> Range<usize> {
        0..self.0.headings.len()
    }

    fn value(&self, zone: &[Span], column: &str) -> Value<'static> {
        let counts = zone[self.order().len()];
        match self.0.headings.iter().position(|heading| heading == column) {
            Some(_) if column == "outcome" => Value::Unknown,
            // An expression can be negative, which no span can say.
            Some(at) if self.0.grouping.by[at].variable().is_none() && counts.most > 0 => {
                Value::Unknown
            }
            Some(at) => zone[at].into(),
            None if self.0.summaries.iter().any(|heading| heading == column) => Value::Unknown,
            None => counts.into(),
        }
    }

    fn changes_lines(&self) -> bool {
        true
    }
}
