//! A digest of a set of P-positions that no order, plan, orientation or format changes.
//!
//! It is the sum mod 2²⁵⁶ of SHA-256 over the positions' texts, each turned to have fewer rows,
//! or else to come first. People compare it across releases, so it must never change.

use std::cell::RefCell;
use std::fmt;

use sha2::{Digest as _, Sha256};

use crate::engines::Statistic;
use crate::game::{Facts, Rows};

pub(crate) const SECONDS_PER_HASH: f64 = 2e-7;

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
        self.text.clear();
        for &length in &*rows {
            self.text.extend(itoa::Buffer::new().format(length).bytes());
            self.text.push(b' ');
        }
        let hash: [u8; 32] = Sha256::digest(self.text.trim_ascii_end()).into();
        let [high, low] = bytemuck::cast::<_, [[u8; 16]; 2]>(hash).map(u128::from_be_bytes);
        Digest { high, low }
    }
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
}
