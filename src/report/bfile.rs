//! Finding the index of a sequence, for an OEIS b-file.
//!
//! The index is the leftmost key that rises by 1 from the first line to the second. So further lines
//! never change it. They can only show that the table is no sequence.

use std::ops::Range;

use itertools::Itertools;

use crate::tables::Line;

/// The terms of one column, and what the key columns of their lines do.
pub(super) struct Sequence {
    columns: Range<usize>,
    /// The keys that may be the index.
    candidates: Vec<Key>,
    /// Those that have counted up by one through all lines, also those that give no term.
    counting: Vec<Key>,
    lines: i128,
    pub terms: Vec<i128>,
}

#[derive(Clone)]
struct Key {
    column: usize,
    first: i128,
    /// Whether the filter would let a second line have 1 more.
    may_rise: bool,
}

impl Sequence {
    /// For the keys in these `columns`.
    pub fn new(columns: Range<usize>) -> Self {
        Self { columns, candidates: Vec::new(), counting: Vec::new(), lines: 0, terms: Vec::new() }
    }

    /// For each line of the table, in turn.
    pub fn see(&mut self, line: Line) {
        let number_in = |column: usize| line.all[column].integer();
        if self.lines == 0 {
            let key = |column| {
                Some(Key { column, first: number_in(column)?, may_rise: line.may_rise_in(column) })
            };
            self.counting = self.columns.clone().filter_map(key).collect();
        } else {
            self.counting.retain(|key| number_in(key.column) == Some(key.first + self.lines));
            self.counting.truncate(1);
        }
        self.lines += 1;
    }

    /// That of the line that was seen last.
    pub fn push(&mut self, term: i128) {
        self.candidates.clone_from(&self.counting);
        self.terms.push(term);
    }

    /// `None` if no key counts up by one, as when lines run over both rows and columns, or if one line
    /// does not show which would.
    pub fn first_index(&self) -> Option<i128> {
        let rising = self.candidates.iter().filter(|key| key.may_rise).map(|key| key.first);
        match rising.dedup().collect_vec()[..] {
            _ if self.terms.is_empty() => Some(1),
            _ if self.counting.is_empty() => None,
            [] => self.candidates.last().map(|key| key.first),
            [first] => Some(first),
            _ => None,
        }
    }
}
