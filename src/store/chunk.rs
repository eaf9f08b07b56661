//! A chunk: up to 4096 rising numbers that start at 0, in the Elias–Fano code.
//!
//! ```text
//!     count: u16 | k: u8 | the low k bits of each number | bit (number >> k) + i set for the i-th
//! ```
//!
//! Both bit fields start on a byte and fill each byte from its lowest bit. A number costs about
//! two bits more than the logarithm of the mean gap, and no branch depends on it.

pub const MOST: usize = 4096;

/// Appends the chunk of `ranks`, each less the first.
pub fn encode(ranks: &[u32], bytes: &mut Vec<u8>) {
    let first = ranks[0];
    let count = ranks.len();
    let span = ranks[count - 1] - first;
    let k = (span / count as u32).checked_ilog2().unwrap_or(0) as usize;
    bytes.extend((count as u16).to_le_bytes());
    bytes.push(k as u8);
    let lows = bytes.len();
    let highs = lows + (count * k).div_ceil(8);
    let end = highs + ((span as usize >> k) + count).div_ceil(8);
    // Whole words are stored, so the last of each field runs over. What it spills is zeros.
    bytes.resize(end + 8, 0);
    let mut word = 0u64;
    let mut filled = 0;
    let mut at = lows;
    for &rank in ranks {
        word |= (u64::from(rank - first) & ((1 << k) - 1)) << filled;
        bytes[at..at + 8].copy_from_slice(&word.to_le_bytes());
        filled += k;
        word >>= filled & 56;
        at += filled / 8;
        filled %= 8;
    }
    let mut word = 0u64;
    let mut current = 0;
    for (index, &rank) in ranks.iter().enumerate() {
        let bit = ((rank - first) as usize >> k) + index;
        word = if bit / 64 == current { word } else { 0 } | 1 << (bit % 64);
        current = bit / 64;
        bytes[highs + 8 * current..][..8].copy_from_slice(&word.to_le_bytes());
    }
    bytes.truncate(end);
}

/// Appends the chunk's numbers, each plus `first`. `None` if the bytes are no chunk.
pub fn decode(bytes: &[u8], first: u32, ranks: &mut Vec<u32>) -> Option<()> {
    let (&[low, high, k], fields) = bytes.split_first_chunk()?;
    let count = usize::from(u16::from_le_bytes([low, high]));
    let k = usize::from(k);
    let highs = fields.get((count * k).div_ceil(8)..).filter(|_| k < 32)?;
    let start = ranks.len();
    let mut least = 0;
    for (word_index, word) in highs.chunks(8).enumerate() {
        let mut word = word_at(word);
        while word != 0 {
            let index = ranks.len() - start;
            let high = 64 * word_index + word.trailing_zeros() as usize - index;
            let low = word_at(fields.get(index * k / 8..)?) >> (index * k % 8) & ((1 << k) - 1);
            let number = (high as u64) << k | low;
            ranks.push(u32::try_from(number + u64::from(first)).ok().filter(|_| number >= least)?);
            word = word & (word - 1);
            least = number + 1;
        }
    }
    (ranks.len() - start == count && ranks.get(start) == Some(&first)).then_some(())
}

/// The first eight bytes, or fewer and then zeros.
#[inline]
fn word_at(bytes: &[u8]) -> u64 {
    match bytes.first_chunk() {
        Some(&word) => u64::from_le_bytes(word),
        None => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn writes_the_example_of_the_docs() {
        let mut bytes = Vec::new();
        encode(&[100, 105, 106, 119], &mut bytes);
        assert_eq!(bytes, [4, 0, 2, 0b11_10_01_00, 0b1000_1101]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn decodes_what_it_encodes(
            ranks in (7u32..=32).prop_flat_map(|bits| {
                prop::collection::btree_set(0..=u32::MAX >> (32 - bits), 1..100)
            }),
        ) {
            let ranks = Vec::from_iter(ranks);
            let mut bytes = vec![9];
            let mut back = vec![];
            encode(&ranks, &mut bytes);
            prop_assert_eq!(decode(&bytes[1..], ranks[0], &mut back), Some(()));
            prop_assert_eq!(back, ranks);
        }

        #[test]
        fn any_bytes_give_rising_numbers_or_nothing(bytes in prop::collection::vec(0u8..6, 0..9)) {
            let mut ranks = vec![];
            let decoded = decode(&bytes, 0, &mut ranks);
            prop_assert!(decoded.is_none() || ranks.is_sorted_by(|a, b| a < b));
        }
    }
}
