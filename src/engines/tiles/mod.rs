//! Tiles: a second method, which pays for every position but for 512 at a time, with no branch on the data.
//!
//! A row's *shadow* at a position says whether some bite in that row wins. It is the shadow at what biting
//! the row's last cell leaves, or else whether that is P. A position is P if it has no shadow. `plain.rs`
//! is just that, and should be read first. The rest does the same faster:
//!
//! 1. The rows are split into a *top*, one *pivot* row, and a *bottom* (`split.rs`). For each length of the
//!    pivot in turn, the positions are a matrix of tops by bottoms.
//! 2. A *batch* is up to 256 tops that cannot move to each other (`batches.rs`). A *strip* is 512 bottoms in
//!    lexicographic order (`strip.rs`). A *tile* is a batch by a strip, at one bit a position.
//! 3. The top's shadows are whole vectors when a vector is one top, and the others when it is one bottom.
//!    So a tile is transposed on the way, and back (`tile.rs`, `transpose.rs`).
//! 4. A shadow is overwritten as soon as nothing will read it. All that lasts from one pivot to the next is
//!    the pivot's own shadow (`pages.rs`) and the *floor* (`floor.rs`).
//! 5. Strips follow each other through the batches, on all threads (`stage.rs`).
//! 6. When too few tops are left to fill the batches, the pivot joins the top (`cellar.rs`).
//!
//! It shares no marking, widening or ranking with the sieve, so that their agreement means something.

mod batches;
mod cellar;
mod cost;
mod counts;
mod desk;
mod floor;
mod offer;
mod pages;
mod passes;
#[cfg(test)]
mod plain;
mod plan;
mod show;
mod split;
mod stage;
mod strip;
mod sweep;
#[cfg(test)]
mod tests;
mod tile;
mod transpose;

pub(crate) use offer::{KEYS, Tiles};
