//! The two ways of applying the bites in a head to its block, before the block is sieved.

mod list;
mod lists;
mod local_lists;
mod shadows;
mod spill;

pub(crate) use list::List;
#[cfg(feature = "mpi")]
pub(crate) use list::{HoldsList, ListView};
pub(super) use lists::Lists;
#[cfg(feature = "mpi")]
pub(crate) use lists::{ListKeeper, Strike};
pub(super) use local_lists::LocalLists;
pub(super) use shadows::Shadows;
pub(super) use spill::Spill;

use super::block::Scratch;
use crate::Error;
use crate::engines::Head;
use crate::kernel::Cpu;

/// How P-positions reach the heads that can move to them.
///
/// For each head a thread calls [`Self::open`] or [`Self::reopen`], and then [`Self::close`].
/// Heads start in level order, so whatever they wait for is already being worked on.
pub(super) trait HeadBites: Sync {
    /// What a thread keeps from `open` to `close`.
    type Held: Default + Send;

    /// Fills `scratch.open` with the positions that no head bite wins from. Returns false, and
    /// may leave it unfilled, when there are none.
    fn open<C: Cpu>(
        &self,
        cpu: C,
        head: Head,
        held: &mut Self::Held,
        scratch: &mut Scratch,
    ) -> Result<bool, Error>;

    /// Starts a head that an earlier run solved. Returns whether its P-positions are needed.
    fn reopen(&self, head: Head, held: &mut Self::Held) -> Result<bool, Error>;

    /// Hands on the block's P-positions, given as bits in rising order.
    fn close<C: Cpu>(
        &self,
        cpu: C,
        head: Head,
        held: &mut Self::Held,
        found: &[u32],
    ) -> Result<(), Error>;
}
