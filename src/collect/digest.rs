//! A digest of a set of P-positions that no order, plan, orientation or format changes.
//!
//! It is the sum mod 2²⁵⁶ of SHA-256 over the positions' texts, each turned to have fewer rows,
//! or else to come first. People compare it across releases, so it must never change.

use std::fmt;

use sha2::{Digest as _, Sha256};

use crate::engines::{Frame, SolvedBlock, Statistic};
use crate::game::{Batch, MOST_DIGITS, Rows, Turn, write_digits};

pub(crate) const SECONDS_PER_HASH: f64 = 1.5e-7;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Digest {
    high: u128,
    low: u128,
}

impl Digest {
    fn add(&mut self, other: Self) {
        let (low, carry) = self.low.overflowing_add(other.low);
        let high = self.high.wrapping_add(other.high).wrapping_add(carry.into());
        *self = Self { high, low };
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}{:032x}", self.high, self.low)
    }
}

#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Digester;

/// Working space for hashing.
#[derive(Default)]
struct Hasher {
    columns: Vec<u32>,
    text: Vec<u8>,
    /// For each position of the last batch, if it counted.
    hashes: Vec<Option<Digest>>,
}

impl Hasher {
    fn hash(&mut self, rows: Rows) -> Digest {
        let turned =
            (rows.cols() as usize <= rows.len()).then(|| rows.transposed(&mut self.columns));
        let rows = turned.filter(|x| (x.len(), &**x) < (rows.len(), &*rows)).unwrap_or(rows);
        self.text.resize(self.text.len().max(MOST_DIGITS * rows.len()), 0);
        let text = &mut self.text[..];
        let mut end = 0;
        for &length in &*rows {
            end += write_digits(&mut text[end..], length.into(), b' ');
        }
        let hash: [u8; 32] = Sha256::digest(&text[..end.saturating_sub(1)]).into();
        let [high, low] = bytemuck::cast::<_, [[u8; 16]; 2]>(hash).map(u128::from_be_bytes);
        Digest { high, low }
    }

    /// Mirror images have the texts of the batch before them.
    fn add(&mut self, sum: &mut Digest, batch: &Batch) {
        if batch.turn != Turn::Mirrored {
            self.hashes.clear();
        }
        self.hashes.resize(batch.len(), None);
        let mut lengths = Vec::new();
        for at in batch.chosen() {
            let hash = self.hashes[at]
                .unwrap_or_else(|| self.hash(batch.facts(at, &mut lengths).unturned));
            self.hashes[at] = Some(hash);
            sum.add(hash);
        }
    }
}

impl Statistic for Digester {
    type Total = Digest;

    fn empty(&self) -> Digest {
        Digest::default()
    }

    fn merge(&self, sum: &mut Digest, other: Digest) {
        sum.add(other);
    }

    fn add(&self, sum: &mut Digest, batch: &Batch) {
        Hasher::default().add(sum, batch);
    }

    fn add_block(&self, sum: &mut Digest, frame: &Frame, block: &SolvedBlock) {
        let mut hasher = Hasher::default();
        frame.for_each_batch(block, |batch| hasher.add(sum, batch));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_the_plain_text_of_lengths_of_every_size() {
        let mut hasher = Hasher::default();
        for long in (4..1100).chain([u32::MAX]) {
            let Digest { high, low } = hasher.hash(Rows::new(&[long, long - 1, 2]));
            let plain = Sha256::digest(format!("{long} {} 2", long - 1));
            assert_eq!([high.to_be_bytes(), low.to_be_bytes()].concat(), &plain[..]);
        }
    }
}
