//! Finding the index of a sequence, for an OEIS b-file.

use crate::tables::Cell;

/// The terms of one column, and what the key columns of their lines do.
#[derive(Default)]
pub(super) struct Sequence {
    /// For each key, its first value if it has counted up by one ever since.
    starts: Vec<Option<i128>>,
    pub terms: Vec<i128>,
}

impl Sequence {
    pub fn push(&mut self, keys: &[Cell], term: i128) {
        let before = self.terms.len() as i128;
        if before == 0 {
            self.starts = keys.iter().map(Cell::integer).collect();
        }
        for (start, key) in self.starts.iter_mut().zip(keys) {
            *start = start.filter(|start| Some(start + before) == key.integer());
        }
        self.terms.push(term);
    }

    /// The first index: that of the leftmost key that counts up by one, or of the last key if
    /// there is one line. `None` if no key does, as when lines run over both rows and columns.
    pub fn first_index(&self) -> Option<i128> {
        let mut starts = self.starts.iter().flatten().copied();
        match self.terms.len() {
            0 => Some(1),
            1 => starts.next_back(),
            _ => starts.next(),
        }
    }
}
