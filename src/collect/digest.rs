//! A digest of a set of P-positions that no order, plan, orientation or format changes.
//!
//! It is the sum mod 2²⁵⁶ of SHA-256 over the positions' texts, each turned to have fewer rows,
//! or else to come first. People compare it across releases, so it must never change.

use std::cell::RefCell;
use std::fmt;

use sha2::{Digest as _, Sha256};

use crate::engines::{Frame, SolvedBlock, Statistic};
use crate::game::{Facts, Rows};

pub(crate) const SECONDS_PER_HASH: f64 = 1.5e-7;
const MOST_BYTES_PER_ROW: usize = "4294967295 ".len();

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
}

impl Hasher {
    fn hash(&mut self, rows: Rows) -> Digest {
        let turned =
            (rows.cols() as usize <= rows.len()).then(|| rows.transposed(&mut self.columns));
        let rows = turned.filter(|x| (x.len(), &**x) < (rows.len(), &*rows)).unwrap_or(rows);
        self.text.resize(self.text.len().max(MOST_BYTES_PER_ROW * rows.len()), 0);
        let mut end = 0;
        for &length in &*rows {
            end += spell(length, &mut self.text[end..]);
        }
        let hash: [u8; 32] = Sha256::digest(&self.text[..end.saturating_sub(1)]).into();
        let [high, low] = bytemuck::cast::<_, [[u8; 16]; 2]>(hash).map(u128::from_be_bytes);
        Digest { high, low }
    }
}

/// Writes a length and a space, and gives their number of bytes. Most lengths have one digit or two, in
/// no pattern, so those are written without a branch.
#[inline]
fn spell(length: u32, text: &mut [u8]) -> usize {
    if length < 100 {
        let tens = b'0' + (length / 10) as u8;
        let ones = b'0' + (length % 10) as u8;
        let skipped = usize::from(length < 10);
        let bytes = u32::from_le_bytes([tens, ones, b' ', 0]) >> (8 * skipped);
        text[..4].copy_from_slice(&bytes.to_le_bytes());
        return 3 - skipped;
    }
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(length).as_bytes();
    text[..digits.len()].copy_from_slice(digits);
    text[digits.len()] = b' ';
    digits.len() + 1
}

thread_local! {
    static HASHER: RefCell<Hasher> = RefCell::default();
}

impl Statistic for Digester {
    type Total = Digest;

    fn empty(&self) -> Digest {
        Digest::default()
    }

    fn merge(&self, sum: &mut Digest, other: Digest) {
        sum.add(other);
    }

    fn add(&self, sum: &mut Digest, facts: Facts) {
        sum.add(HASHER.with_borrow_mut(|hasher| hasher.hash(facts.unturned)));
    }

    fn add_block(&self, sum: &mut Digest, frame: &Frame, block: &SolvedBlock) {
        let mut hasher = Hasher::default();
        let mut last = Digest::default();
        frame.for_each_unturned(block, |facts| {
            // A mirror image has the text of the position before it.
            if facts.transposed == frame.view.transposed {
                last = hasher.hash(facts.unturned);
            }
            sum.add(last);
        });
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
