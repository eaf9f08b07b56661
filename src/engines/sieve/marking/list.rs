//! One block's P-positions at about ten bits each.
//!
//! A list is a walk over the bytes of the block. Each *code* is a byte. It says how many bytes to go
//! on, up to 30, and which bit there is P. Eight other codes only go on, by 31, 62, … 248 bytes. The
//! place of the walk is noted before each *group* of codes, so that reading can begin there.

use std::ops::Range;

use crate::engines::sieve::block::bits;
use crate::kernel::{CacheLine, Cpu, byte_at};

const GROUP: usize = 64;
const SKIP: u32 = 31;
const FIRST_SKIP: u32 = 8 * SKIP;
const LONGEST_SKIP: u32 = 8 * SKIP;

/// By code: how far it goes on, and the bits that it spares there.
static CODES: ([usize; 256], [u8; 256]) = {
    let mut codes = ([0; 256], [0xff; 256]);
    let mut code = 0;
    while code < 256 {
        if code < FIRST_SKIP as usize {
            codes.0[code] = code / 8;
            codes.1[code] = !(1 << (code % 8));
        } else {
            codes.0[code] = (code + 1 - FIRST_SKIP as usize) * SKIP as usize;
        }
        code += 1;
    }
    codes
};

/// The one or two codes that reach so many bits from the start of the current byte.
static ENCODED: [[u8; 2]; 8 * LONGEST_SKIP as usize] = {
    let mut pairs = [[0; 2]; _];
    let mut gap = 0;
    while gap < 8 * LONGEST_SKIP {
        let skips = gap / FIRST_SKIP;
        let code = (gap % FIRST_SKIP) as u8;
        pairs[gap as usize] =
            if skips == 0 { [code, 0] } else { [(FIRST_SKIP - 1 + skips) as u8, code] };
        gap += 1;
    }
    pairs
};

#[derive(Debug)]
pub struct List {
    /// The byte that the walk has reached before each group, and then after the last.
    pub places: Box<[u32]>,
    pub codes: Box<[u8]>,
}

/// A list whose codes may lie in a buffer with others.
#[derive(Clone, Copy)]
pub struct ListView<'a> {
    pub places: &'a [u32],
    pub codes: &'a [u8],
}

/// What keeps a list in memory while it is read.
pub trait HoldsList {
    fn view(&self) -> ListView<'_>;
}

impl HoldsList for ListView<'_> {
    fn view(&self) -> ListView<'_> {
        *self
    }
}

impl List {
    /// `bits` must rise. `buffer` is only worked in.
    pub fn new(bits: &[u32], buffer: &mut Vec<u8>) -> Self {
        let most = 2 * bits.len() + (bits.last().unwrap_or(&0) / 8 / LONGEST_SKIP) as usize;
        buffer.resize(buffer.len().max(most), 0);
        let bytes = &mut buffer[..];
        let mut len = 0;
        let mut place = 0;
        for &bit in bits {
            let mut gap = (bit - std::mem::replace(&mut place, bit / 8 * 8)) as usize;
            while gap >= ENCODED.len() {
                bytes[len] = u8::MAX;
                len += 1;
                gap -= ENCODED.len();
            }
            // A second code that is not needed is written over, which is quicker than a branch.
            bytes[len..len + 2].copy_from_slice(&ENCODED[gap]);
            len += 1 + usize::from(gap >= FIRST_SKIP as usize);
        }
        let codes = &buffer[..len];
        let mut places = vec![0; len.div_ceil(GROUP) + 1];
        for (group, codes) in codes.chunks(GROUP).enumerate() {
            // The same as looking the steps up, but the compiler can use vectors for it.
            let step = |&code: &u8| {
                u16::from(code / 8) + u16::from(code.saturating_sub(FIRST_SKIP as u8)) * SKIP as u16
            };
            places[group + 1] =
                places[group] + u32::from(codes.iter().map(step).fold(0, u16::wrapping_add));
        }
        Self { places: places.into(), codes: codes.into() }
    }

    pub fn view(&self) -> ListView<'_> {
        ListView { places: &self.places, codes: &self.codes }
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&*self.places) + self.codes.len()) as u64
    }

    /// Of a list with these `places` and `len` codes: the places and the codes of the groups that can
    /// hold some of `bits`. They make a list of their own.
    #[inline]
    pub fn excerpt<'a>(
        places: &'a [u32],
        len: usize,
        bits: &Range<u32>,
    ) -> (&'a [u32], Range<usize>) {
        let groups = places.len() - 1;
        let end = bits.end.div_ceil(8);
        let from = if bits.start == 0 {
            0
        } else {
            places[1..].partition_point(|&after| after < bits.start / 8)
        };
        let to = if places[groups] < end {
            groups
        } else {
            places.partition_point(|&before| before < end).max(from)
        };
        (&places[from..=to], len.min(from * GROUP)..len.min(to * GROUP))
    }
}

impl ListView<'_> {
    #[inline]
    pub fn excerpt(self, bits: &Range<u32>) -> Self {
        let (places, codes) = List::excerpt(self.places, self.codes.len(), bits);
        Self { places, codes: &self.codes[codes] }
    }

    #[inline]
    pub fn contains(self, bit: u32) -> bool {
        let from = self.places[1..].partition_point(|&after| after < bit / 8);
        let mut place = self.places[from] as usize;
        let byte = bit as usize / 8;
        for &code in self.codes.get(from * GROUP..).unwrap_or_default() {
            place += CODES.0[usize::from(code)];
            if place >= byte && (place > byte || CODES.1[usize::from(code)] == !(1 << (bit % 8))) {
                return place == byte;
            }
        }
        false
    }

    /// Clears in `open` the listed bits of `range`, counting `range.start` as bit 0. It goes only
    /// through the groups that begin below bit `until` of `open`, and takes those off its front.
    #[inline(always)]
    pub fn strike<C: Cpu>(
        &mut self,
        cpu: C,
        range: &Range<u32>,
        until: u32,
        open: &mut [CacheLine],
    ) {
        let first = range.start / 8;
        let last = range.start.saturating_add(until) / 8;
        while let [before, after, ..] = *self.places
            && before < last
        {
            let (group, rest) = self.codes.split_at(GROUP.min(self.codes.len()));
            let is_inside =
                range.start.is_multiple_of(8) && first <= before && after < range.end / 8;
            if let Some(group) = group.first_chunk::<GROUP>().filter(|_| is_inside) {
                cpu.prefetch(group.as_ptr().wrapping_add(8 * GROUP));
                let bytes = bits::bytes_mut(open);
                let mut place = (before - first) as usize;
                for eight in group.as_chunks::<8>().0 {
                    for &code in eight {
                        place += CODES.0[usize::from(code)];
                        bytes[byte_at(place)] &= CODES.1[usize::from(code)];
                    }
                }
            } else {
                let mut place = before;
                for &code in group {
                    place += CODES.0[usize::from(code)] as u32;
                    let bit = (8 * place + u32::from(code % 8)).wrapping_sub(range.start);
                    let is_struck =
                        (bit < range.end - range.start) & (u32::from(code) < FIRST_SKIP);
                    bits::clear_if(open, bit, is_struck);
                }
            }
            self.places = &self.places[1..];
            self.codes = rest;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::kernel::{InstructionSet, OnCpu};

    struct Strike<'a>(ListView<'a>, &'a Range<u32>);

    impl OnCpu for Strike<'_> {
        type Output = Result<Vec<CacheLine>, crate::Error>;

        fn run<C: Cpu>(mut self, cpu: C) -> Self::Output {
            let mut open = vec![CacheLine([u64::MAX; 8]); self.1.len() / 512 + 2];
            [1000, u32::MAX].iter().for_each(|&until| self.0.strike(cpu, self.1, until, &mut open));
            Ok(open)
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(150))]

        #[test]
        fn an_excerpt_strikes_and_holds_exactly_its_bits(
            gaps in prop::collection::vec(prop_oneof![9 => 1u32..12, 5 => 1u32..300, 1 => 1u32..5000], 1..400),
            start in prop_oneof![Just(0u32), (0u32..900).prop_map(|x| 8 * x), 0u32..9000],
            len in 1u32..40_000,
        ) {
            let all: Vec<_> = gaps.iter().scan(0, |bit, gap| Some(std::mem::replace(bit, *bit + gap))).collect();
            let list = List::new(&all, &mut Vec::new());
            let range = &(start..start + len);
            let excerpt = list.view().excerpt(range);
            let open = InstructionSet::fastest().run(Strike(excerpt, range)).unwrap();
            for bit in 0..len + 512 {
                let is_listed = bit < len && all.binary_search(&(start + bit)).is_ok();
                prop_assert_eq!(bits::get(&open, bit), !is_listed);
                prop_assert!(bit >= len || excerpt.contains(start + bit) == is_listed);
            }
        }
    }
}
