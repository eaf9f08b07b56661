//! The search, for orders that fall apart. It uses three rules:
//!
//! 1. A position's Grundy value is the nim-sum of those of its connected parts.
//! 2. A part with a least element has the value of the rest, plus 1.
//! 3. Any other part has the least value that no move leads to. Such values are remembered.

use std::time::Instant;

use rustc_hash::FxHashMap;

use super::Point;
use super::parts::Relation;
use super::set::Set;
use crate::Error;

/// It looks up from its work after so many moves, if its sets have one word.
const MOVES_BETWEEN_REPORTS: usize = 1 << 12;
/// A table has 8 places for 7 entries, and is held beside one of twice its size while it grows.
const PLACES_PER_ENTRY: f64 = 3.0 * 8.0 / 7.0;

pub(super) struct Answer {
    pub grundy: u16,
    pub moves: Vec<Point>,
}

/// Why a search has no answer.
pub(super) enum Stop {
    /// The memory has no room for more than so many parts.
    Full(usize),
    Late,
    Failed(Error),
}

pub(super) struct Limits<'a> {
    pub bytes: f64,
    pub deadline: Option<Instant>,
    /// It hears now and then how many parts are solved.
    pub report: &'a dyn Fn(usize) -> Result<(), Error>,
}

/// A search, whatever the size of its sets.
pub(super) trait Search: Send {
    /// Whether it is sure to need more than `bytes`. This recurses as a diagram does.
    fn is_hopeless(&self, bytes: f64) -> bool;

    fn answer(&mut self, limits: &Limits) -> Result<Answer, Stop>;
}

/// `covers` lists some points above each point, and at least those directly above.
pub(super) fn search(covers: &[Vec<Point>]) -> Box<dyn Search> {
    match covers.len().div_ceil(64) {
        1 => Box::new(SearchIn::<1>::new(covers)),
        2 => Box::new(SearchIn::<2>::new(covers)),
        3..=4 => Box::new(SearchIn::<4>::new(covers)),
        5..=16 => Box::new(SearchIn::<16>::new(covers)),
        _ => Box::new(SearchIn::<{ super::Poset::MOST_ELEMENTS / 64 }>::new(covers)),
    }
}

struct SearchIn<const WORDS: usize> {
    relation: Relation<WORDS>,
    values: FxHashMap<Set<WORDS>, u16>,
    /// For each least element that has been set aside: the other parts, and the nim-sum so far.
    set_aside: Vec<(Set<WORDS>, u16)>,
    moves_tried: usize,
}

/// A part whose moves are being tried.
struct Unsolved<const WORDS: usize> {
    part: Set<WORDS>,
    untried: Set<WORDS>,
    /// The values that its moves lead to. Each is less than its number of elements.
    values: Set<WORDS>,
}

impl<const WORDS: usize> Unsolved<WORDS> {
    fn new(part: Set<WORDS>) -> Self {
        Self { part, untried: part, values: Set::EMPTY }
    }
}

impl<const WORDS: usize> SearchIn<WORDS> {
    fn new(covers: &[Vec<Point>]) -> Self {
        Self {
            relation: Relation::new(covers),
            values: FxHashMap::default(),
            set_aside: Vec::new(),
            moves_tried: 0,
        }
    }

    /// How many parts a table can have within `bytes` and still grow.
    fn room(&self, bytes: f64) -> f64 {
        // The relation has two sets for each point. The two stacks have four, and double as they grow.
        let sets = 10 * self.relation.above.len() * size_of::<(Set<WORDS>, u16)>();
        let place = size_of::<(Set<WORDS>, u16)>() + 1;
        (bytes - sets as f64) / (PLACES_PER_ENTRY * place as f64)
    }

    /// The value of a position by the first two rules, or else a part of it that has to be solved first.
    fn known_value(&mut self, position: Set<WORDS>) -> Result<u16, Set<WORDS>> {
        self.set_aside.clear();
        let mut rest = position;
        let mut sum = 0;
        loop {
            let Some(first) = rest.first() else {
                let Some((others, sum_before)) = self.set_aside.pop() else { return Ok(sum) };
                rest = others;
                sum = sum_before ^ (sum + 1);
                continue;
            };
            let part = self.relation.part_with(first, rest);
            rest = rest - part;
            if self.relation.is_least_in(first, part) {
                self.set_aside.push((rest, sum));
                rest = part;
                rest.remove(first);
                sum = 0;
            } else {
                sum ^= *self.values.get(&part).ok_or(part)?;
            }
        }
    }

    /// The parts wait on the heap, since they can be thousands deep.
    fn solve(&mut self, part: Set<WORDS>, limits: &Limits) -> Result<(), Stop> {
        let mut waiting = vec![Unsolved::new(part)];
        while let Some(top) = waiting.last_mut() {
            self.count_move(limits)?;
            let Some(point) = top.untried.first() else {
                let least_missing = (0..).take_while(|&value| top.values.has(value)).count();
                self.remember(top.part, least_missing as u16, limits)?;
                waiting.pop();
                continue;
            };
            match self.known_value(top.part - self.relation.above[point]) {
                Ok(value) => {
                    top.values.insert(value.into());
                    top.untried.remove(point);
                }
                Err(part) => waiting.push(Unsolved::new(part)),
            }
        }
        Ok(())
    }

    fn value(&mut self, position: Set<WORDS>, limits: &Limits) -> Result<u16, Stop> {
        loop {
            self.count_move(limits)?;
            match self.known_value(position) {
                Ok(value) => return Ok(value),
                Err(part) => self.solve(part, limits)?,
            }
        }
    }

    fn remember(&mut self, part: Set<WORDS>, value: u16, limits: &Limits) -> Result<(), Stop> {
        let parts = self.values.len();
        if parts == self.values.capacity() {
            let has_room = parts as f64 <= self.room(limits.bytes);
            if !has_room || self.values.try_reserve(1).is_err() {
                return Err(Stop::Full(parts));
            }
        }
        self.values.insert(part, value);
        Ok(())
    }

    fn count_move(&mut self, limits: &Limits) -> Result<(), Stop> {
        self.moves_tried += 1;
        // A move takes longer with more points, and with more words for each.
        let between_reports = match limits.deadline {
            Some(_) => 64 / WORDS,
            None => MOVES_BETWEEN_REPORTS / (WORDS * WORDS),
        };
        if !self.moves_tried.is_multiple_of(between_reports) {
            return Ok(());
        }
        if limits.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return Err(Stop::Late);
        }
        (limits.report)(self.values.len()).map_err(Stop::Failed)
    }
}

impl<const WORDS: usize> Search for SearchIn<WORDS> {
    fn is_hopeless(&self, bytes: f64) -> bool {
        self.relation.least_parts(bytes) > 2.0 * self.room(bytes)
    }

    fn answer(&mut self, limits: &Limits) -> Result<Answer, Stop> {
        let whole = self.relation.whole;
        let grundy = self.value(whole, limits)?;
        let mut moves = Vec::new();
        for point in whole.points() {
            if self.value(whole - self.relation.above[point], limits)? == 0 {
                moves.push(point);
            }
        }
        Ok(Answer { grundy, moves })
    }
}
