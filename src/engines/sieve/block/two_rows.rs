//! Sieving the two-row blocks that are too wide for a leaf, where thin boards spend their time.
//!
//! Each length of the upper row has one sub-block, a row of bits for the lengths of the lower,
//! and only its lowest open bit is P. That strikes the same bit in all later rows. If the two
//! lengths are equal it strikes every higher bit too, which is all that widening does here.

use super::found::Found;
use super::layout::{Place, Tier};

/// Sieves the rows past the leaf. `shadow` comes from the leaf, and has a bit for each length. With
/// `LEAVES_P`, only the P-positions stay open.
#[inline(always)]
pub fn sieve<const LEAVES_P: bool>(
    tier: &Tier,
    width: u32,
    block: &mut [u64],
    shadow: &mut [u64],
    at: Place,
    found: &mut Found,
) {
    let starts = &tier.starts[..=width as usize];
    let (bits, ranks) = found.spare(starts.len());
    let mut rows = Rows::<LEAVES_P> { block, at, bits, ranks, count: 0 };
    let mut upper = tier.leaf_width as usize + 1;
    shadow[0] |= (shadow[0] & 1 << upper).wrapping_neg();
    while upper < starts.len() {
        let top = upper / 64;
        if upper.is_multiple_of(64) {
            shadow[top] = (shadow[top - 1] >> 63).wrapping_neg();
        }
        // These rows all take the same number of words.
        let band = &starts[upper..starts.len().min(64 * (top + 1))];
        match top {
            0 => rows.short::<1>(upper, band, shadow),
            1 => rows.short::<2>(upper, band, shadow),
            2 => rows.short::<3>(upper, band, shadow),
            _ => rows.long(upper, band, &mut shadow[..=top]),
        }
        upper += band.len();
    }
    let count = rows.count;
    found.keep(count);
}

struct Rows<'a, const LEAVES_P: bool> {
    block: &'a mut [u64],
    at: Place,
    bits: &'a mut [u32],
    ranks: &'a mut [u32],
    count: usize,
}

impl<const LEAVES_P: bool> Rows<'_, LEAVES_P> {
    /// Keeps the shadow in registers, and takes no branch on whether a row has a P-position.
    #[inline(always)]
    fn short<const WORDS: usize>(&mut self, upper: usize, band: &[Place], shadow: &mut [u64]) {
        let mut struck: [u64; WORDS] = std::array::from_fn(|word| shadow[word]);
        let mut diagonal = 1u64 << (upper % 64);
        let (rows, _) = self.block[band[0].bit as usize / 64..].as_chunks_mut::<WORDS>();
        for (row, &start) in rows.iter_mut().zip(band) {
            let mut searching = u64::MAX;
            let mut lower = 0;
            let mut lowest = 0;
            for word in 0..WORDS {
                let open = row[word] & !struck[word];
                lowest = open & open.wrapping_neg() & searching;
                struck[word] |= lowest;
                if LEAVES_P {
                    row[word] = lowest;
                }
                lower += open.trailing_zeros() & searching as u32;
                searching &= u64::from(open != 0).wrapping_sub(1);
            }
            struck[WORDS - 1] |= (lowest & diagonal).wrapping_neg();
            diagonal <<= 1;
            (self.bits[self.count], self.ranks[self.count]) = place(self.at + start, lower);
            self.count += usize::from(searching == 0);
        }
        shadow[..WORDS].copy_from_slice(&struck);
    }

    #[inline(always)]
    fn long(&mut self, upper: usize, band: &[Place], shadow: &mut [u64]) {
        for (upper, &start) in (upper..).zip(band) {
            // Zipping in chunks of the block instead sends each row through the stack.
            let row = &mut self.block[start.bit as usize / 64..][..shadow.len()];
            let word = row.iter().zip(&*shadow).position(|(row, struck)| row & !struck != 0);
            let open = word.map(|word| (word, row[word] & !shadow[word]));
            if LEAVES_P {
                row.fill(0);
            }
            let Some((word, open)) = open else { continue };
            let lower = 64 * word as u32 + open.trailing_zeros();
            let bit = 1u64 << (lower % 64);
            shadow[word] |= if lower as usize == upper { bit.wrapping_neg() } else { bit };
            if LEAVES_P {
                row[word] = bit;
            }
            (self.bits[self.count], self.ranks[self.count]) = place(self.at + start, lower);
            self.count += 1;
        }
    }
}

/// The bit and the rank of a lower row's length in the row at `start`.
#[inline(always)]
fn place(start: Place, lower: u32) -> (u32, u32) {
    (start.bit + lower, start.rank + lower)
}
