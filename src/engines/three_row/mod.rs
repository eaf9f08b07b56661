//! Three-row Chomp, as a table and not a cube, in quadratic time and linear memory.
//!
//! For each (q, r) at most one p makes (p, q, r) a P-position. The table has a *column* for each q and a
//! *row* for each r, and each of those has a set of *free* lengths. Plainly:
//!
//! ```text
//! for q in 0, 1, 2, …:
//!     column q has all lengths from q on, but 0
//!     row q has all lengths that the diagonal has
//!     for each r ≤ q whose row has not ended:
//!         p = the least length that column q and row r both have
//!         take p from both, and also from the diagonal if r = q
//!         if p = q, the row ends: every longer position can be bitten to (q, q, r)
//! ```
//!
//! The rest does the same faster:
//!
//! 1. A row's free lengths are the diagonal's up to some point, and all from some later point. Between them
//!    it has few, which are kept in *windows* of 64 bits. Two are enough as far as is known, and a row
//!    takes more if it needs them (`band.rs`).
//! 2. Sixteen rows are a *band*, and share the places of their windows. Sixteen columns are a *strip*
//!    (`strip.rs`). A band by a strip is a *tile*, which is solved a window at a time with no branch
//!    (`tile.rs`).
//! 3. Strips follow each other through the bands, on all threads (`table.rs`).
//! 4. A row that is proved periodic leaves the table. A new column starts without the lengths that those
//!    rows would take (`periods.rs`).
//! 5. Lengths past the board never matter to shorter ones, so tiles that have only those are left out.

mod band;
mod diagonal;
mod extent;
mod offer;
mod periods;
mod show;
mod strip;
mod table;
#[cfg(test)]
mod tests;
mod tile;

pub(crate) use offer::{KEYS, ThreeRows};
pub(crate) use table::Table;

/// The rows in a band, and the columns in a strip.
const SIDE: usize = 16;

/// A word for each row of a band, or for each column of a strip.
type Words = [u64; SIDE];

/// The bits of a word below this one, which may be past its end.
#[inline(always)]
fn bits_below(end: u32) -> u64 {
    !u64::MAX.unbounded_shl(end)
}

/// The 64 bits from `shift` on, of two words in a row.
#[inline(always)]
fn across(low: u64, high: u64, shift: u32) -> u64 {
    low >> shift | high << 1 << (63 - shift)
}
