//! What lies beyond a table of other orders: further numbers, and larger boxes.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::{Beyond, Sequence, Zone};
use crate::expr::{Span, Value};
use crate::poset::Poset;
use crate::tables::{Cell, Row, Schema};

const NUMBER: &str = "number";

/// How one argument of a table of orders can grow.
#[derive(Clone, Debug)]
pub(crate) enum Growth {
    /// It is one order, or a list of them.
    Fixed,
    /// It is a range for Schuh's game.
    Numbers(RangeInclusive<u128>),
    /// It stands for each box inside the box with these sides.
    Sides(Vec<u32>),
}

/// The arguments of a table of orders, and where each line stands among them.
///
/// A line's *place* is the number of its argument from 1, and then the sides of its box. A zone has a
/// span for each of those, and one for the number in Schuh's game.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    growths: Vec<Growth>,
    has_one_line_each: bool,
    /// Whether a filter chooses the lines, which are then a sequence of their own.
    is_chosen: bool,
    /// The most that a box has, but at least 1.
    sides: usize,
    /// The first of the hidden columns that hold the place.
    first_column: usize,
}

impl Series {
    pub fn new(growths: Vec<Growth>, has_one_line_each: bool, is_chosen: bool) -> Self {
        let sides =
            |growth: &Growth| if let Growth::Sides(sides) = growth { sides.len() } else { 1 };
        let sides = growths.iter().map(sides).max().unwrap_or(1);
        Self { growths, has_one_line_each, is_chosen, sides, first_column: 0 }
    }

    fn can_grow(&self) -> bool {
        self.growths.iter().any(|growth| !matches!(growth, Growth::Fixed))
    }

    /// The `plain` schema with hidden columns for the place and the number.
    pub fn schema(&self, mut plain: Schema) -> Schema {
        if !self.can_grow() {
            return plain;
        }
        let series = Self { first_column: plain.columns.len(), ..self.clone() };
        plain.columns.push("argument".into());
        plain.columns.extend((1..=self.sides).map(|side| format!("side_{side}")));
        plain.columns.push(NUMBER.into());
        plain.hidden += self.sides + 2;
        plain.own = plain.columns.len();
        let are_ranges = self.growths.iter().all(|growth| matches!(growth, Growth::Numbers(_)));
        if are_ranges && self.has_one_line_each && !self.is_chosen {
            plain.keys = plain.columns.len() - 1..plain.columns.len();
        }
        Schema { beyond: Some(Arc::new(series)), ..plain }
    }

    /// A `row` about `poset` as a line of that schema. `argument` counts from 0.
    pub fn line<'a>(&'a self, row: &'a dyn Row, argument: usize, poset: &'a Poset) -> impl Row {
        PlacedLine { series: self, row, argument, poset }
    }

    /// After all lines of the argument with this number, from 1.
    fn numbers_after(&self, argument: usize, numbers: Span) -> Zone {
        let mut zone = vec![Span::at_least(1u32); self.sides + 2];
        zone[0] = Span::exactly(argument as u64);
        zone[self.sides + 1] = numbers;
        zone
    }

    fn zones_of(&self, argument: usize, growth: &Growth) -> Vec<Zone> {
        match growth {
            Growth::Fixed => Vec::new(),
            Growth::Numbers(numbers) => {
                let goes_on = matches!(
                    self.growths.get(argument),
                    Some(Growth::Numbers(next)) if *next.start() == numbers.end() + 1
                );
                let least = if self.has_one_line_each { numbers.end() + 1 } else { 1 };
                let later = self.numbers_after(argument, Span::at_least(capped(least)));
                Vec::from_iter((!goes_on).then_some(later))
            }
            Growth::Sides(sides) => {
                let with_longer = |(axis, &side): (usize, &u32)| {
                    let mut zone = self.numbers_after(argument, Span::exactly(0u32));
                    zone[1 + sides.len()..=self.sides].fill(Span::exactly(0u32));
                    zone[1 + axis] = Span::at_least(u64::from(side) + 1);
                    zone
                };
                sides.iter().enumerate().map(with_longer).collect()
            }
        }
    }
}

/// No span reaches further.
fn capped(number: u128) -> u64 {
    number.min(Span::END.into()) as u64
}

impl Beyond for Series {
    fn zones(&self, sequence: &Sequence) -> Vec<Zone> {
        let later = (1..).zip(&self.growths).flat_map(|(at, growth)| self.zones_of(at, growth));
        // Lines that are chosen or sorted are numbered as they come, so smaller numbers would shift them.
        let earlier = match self.growths.first() {
            Some(Growth::Numbers(numbers)) if self.is_chosen || sequence.is_sorted => {
                let smaller = Span::new(1u32, capped(numbers.start() - 1));
                (!smaller.is_empty()).then(|| self.numbers_after(0, smaller))
            }
            _ => None,
        };
        later.chain(earlier).collect()
    }

    fn order(&self) -> Range<usize> {
        self.first_column..self.first_column + 1 + self.sides
    }

    fn value(&self, zone: &[Span], column: &str) -> Value<'static> {
        let numbers = zone[self.sides + 1];
        match column.strip_prefix("side_").and_then(|side| side.parse::<usize>().ok()) {
            Some(side) => zone[side].into(),
            None if column == "argument" => zone[0].into(),
            None if column == NUMBER && (1..Span::END).contains(&numbers.least) => numbers.into(),
            None if column == "elements" && numbers.least > 1 => Span::at_least(2u32).into(),
            None => Value::Unknown,
        }
    }
}

struct PlacedLine<'a> {
    series: &'a Series,
    row: &'a dyn Row,
    argument: usize,
    poset: &'a Poset,
}

impl Row for PlacedLine<'_> {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        self.row.add_cells(cells);
        if !self.series.can_grow() {
            return;
        }
        cells.push(Cell::Whole(self.argument as u64 + 1));
        let is_in_box = matches!(self.series.growths[self.argument], Growth::Sides(_));
        let sides = self.poset.sides().filter(|_| is_in_box).unwrap_or_default();
        cells.extend((0..self.series.sides).map(|axis| Cell::from(*sides.get(axis).unwrap_or(&0))));
        let number = self.poset.number().map(|number| Value::Whole(number as i128));
        cells.push(number.map_or(Cell::Empty, Cell::showing));
    }
}
