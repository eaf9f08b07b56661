//! Finding the index of a sequence, for an OEIS b-file.

use itertools::Itertools;

/// The terms of one column, with the key columns of their lines.
#[derive(Default)]
pub(super) struct Sequence {
    pub keys: Vec<Vec<u64>>,
    pub terms: Vec<u64>,
}

impl Sequence {
    /// The first index: that of the leftmost key that counts up by one, or of the last key if
    /// there is one line. `None` if no key does, as when lines run over both rows and columns.
    pub fn first_index(&self) -> Option<u64> {
        let Some(first) = self.keys.first() else { return Some(1) };
        let counts_up =
            |&key: &usize| self.keys.iter().tuple_windows().all(|(a, b)| a[key] + 1 == b[key]);
        let leftmost = if self.keys.len() == 1 { first.len() - 1 } else { 0 };
        (leftmost..first.len()).find(counts_up).map(|key| first[key])
    }
}
