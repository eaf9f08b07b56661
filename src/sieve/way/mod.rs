//! The two ways of applying the bites in a head's rows to its block, before the block is sieved.

mod list;
mod lists;
mod shadows;

pub(super) use lists::{Lists, Source, sources};
pub(super) use shadows::Shadows;

use super::block::Scratch;
use super::control::Stopped;
use super::kernel::Cpu;

/// How P-positions reach the heads that can move to them.
///
/// For each head a thread calls [`Self::open`] and then [`Self::close`]. Heads start in level
/// order, so whatever `open` waits for is already being worked on.
pub(super) trait HeadBites: Sync {
    /// What a thread keeps from `open` to `close`.
    type Held: Default;

    /// Fills `scratch.open` with the positions that no head bite wins from. Returns false, and
    /// may leave it unfilled, when there are none.
    fn open<C: Cpu>(
        &self,
        cpu: C,
        head: &[u32],
        held: &mut Self::Held,
        scratch: &mut Scratch,
    ) -> Result<bool, Stopped>;

    /// Hands on the block's P-positions, given as bits in rising order.
    fn close<C: Cpu>(&self, cpu: C, head: &[u32], held: &mut Self::Held, found: &[u32]);
}
