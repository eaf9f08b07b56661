//! What a sweep shows to those who watch it.

use super::control::Stopped;
use crate::game::Ranking;

/// The P-positions among all positions that start with one head.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SolvedBlock<'a> {
    pub head: &'a [u32],
    /// The rows below the head, empty ones included.
    pub tail_rows: usize,
    /// No row of a tail is longer than this.
    pub width: u32,
    /// The ranks of the P-positions' tails, rising.
    pub ranks: &'a [u32],
    pub ranking: &'a Ranking,
}

impl SolvedBlock<'_> {
    /// Whether the head, then `tail`, then empty rows, is a P-position.
    pub fn is_p(&self, tail: impl IntoIterator<Item = u32>) -> bool {
        self.ranks.binary_search(&(self.ranking.rank(self.tail_rows, tail) as u32)).is_ok()
    }

    pub fn positions(&self) -> u64 {
        self.ranking.count(self.tail_rows, self.width)
    }
}

/// Something that sees each block once, on any thread and in no fixed order.
pub(crate) trait Watcher: Sync {
    /// An error ends the sweep. The watcher keeps the reason.
    fn watch(&self, block: &SolvedBlock) -> Result<(), Stopped>;
}
