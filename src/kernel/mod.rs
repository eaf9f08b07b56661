//! The few operations on 512-bit lines that the engines need, once per instruction set.
//!
//! The algorithms are generic over [`Cpu`] and hold no `unsafe`. A value of a `Cpu` type exists
//! only if this processor has its instructions, and no operation reads or writes through a pointer
//! or an unchecked index, so no call can misbehave.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;

use std::fmt;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

/// One cache line of a block. Bit `i` is bit `i % 64` of word `i / 64`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct CacheLine(pub [u64; 8]);

impl CacheLine {
    pub const BITS: u32 = 512;

    #[inline(always)]
    pub fn for_each_bit(self, mut visit: impl FnMut(usize)) {
        let mut words = (0..8).fold(0u32, |live, word| live | u32::from(self.0[word] != 0) << word);
        let mut line = self;
        // One loop has one end to mispredict, where a loop for each word would have eight.
        while words != 0 {
            let at = words.trailing_zeros() as usize % 8;
            let word = &mut line.0[at];
            visit(64 * at + word.trailing_zeros() as usize);
            *word &= *word - 1;
            words ^= u32::from(*word == 0) << at;
        }
    }

    /// The line in which just these bits are set.
    #[inline]
    pub fn with_bits(bits: Range<usize>) -> Self {
        let below =
            |end: usize, word: usize| !u64::MAX.unbounded_shl(end.saturating_sub(64 * word) as u32);
        Self(std::array::from_fn(|word| below(bits.end, word) & !below(bits.start, word)))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct HalfLine(pub [u64; 4]);

/// A set of the eight *lanes* of a vector, each of which is one word. Lane 0 has the highest bit.
pub(crate) type Lanes = u8;

#[inline(always)]
pub(crate) const fn only_lane(lane: u32) -> Lanes {
    0x80 >> lane
}

/// For each set of lanes, all ones in their `words`.
const fn lane_masks(words: [usize; 8]) -> [CacheLine; 256] {
    let mut masks = [CacheLine([0; 8]); _];
    let mut at = 0;
    while at < 256 * 8 {
        let lanes = at / 8;
        let lane = at % 8;
        if lanes as Lanes & only_lane(lane as u32) != 0 {
            masks[lanes].0[words[lane]] = u64::MAX;
        }
        at += 1;
    }
    masks
}

/// For each bit, the line that has only it.
pub(crate) static SINGLE_BITS: [CacheLine; CacheLine::BITS as usize] = {
    let mut masks = [CacheLine([0; 8]); _];
    let mut bit = 0;
    while bit < CacheLine::BITS as usize {
        masks[bit].0[bit / 64] = 1 << (bit % 64);
        bit += 1;
    }
    masks
};

#[inline(always)]
pub(crate) fn words_mut(lines: &mut [CacheLine]) -> &mut [u64] {
    bytemuck::cast_slice_mut(lines)
}

/// Where the byte with the bits from 8 × `place` on lies, on processors of either byte order.
#[inline(always)]
pub(crate) fn byte_at(place: usize) -> usize {
    place ^ if cfg!(target_endian = "big") { 7 } else { 0 }
}

/// The bits of a word's even pieces of so many `bits`, which are fewer than 64.
const fn even_pieces(bits: u32) -> u64 {
    u64::MAX / ((1 << (bits % 64)) + 1)
}

/// The first eight bytes of a line that are not zero, packed from the low end of two words.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FirstBytes {
    /// The bytes, and zeros when there are fewer than eight.
    pub values: u64,
    /// The place of each in the line.
    pub places: u64,
    /// Whether the line has others.
    pub more: bool,
}

impl FirstBytes {
    /// Gathers from `line` the bytes whose bits are set in `live`.
    #[inline(always)]
    fn gather(line: &CacheLine, mut live: u64) -> Self {
        let mut values = 0;
        let mut places = 0;
        let count = live.count_ones();
        for shift in (0..64).step_by(8) {
            let place = live.trailing_zeros() % 64;
            let value = bytemuck::bytes_of(line)[byte_at(place as usize)];
            values |= u64::from(value) << shift;
            places |= u64::from(place) << shift;
            live &= live.wrapping_sub(1);
        }
        // Past the last, the loop has read byte 0 again.
        let values = values & !u64::MAX.checked_shl(8 * count).unwrap_or(0);
        Self { values, places, more: live != 0 }
    }
}

/// Proof that the processor has an instruction set, and its operations on a line in registers.
pub(crate) trait Cpu: Copy + Sync {
    type Vector: Copy;
    /// A [`HalfLine`] in registers.
    type Half: Pod;
    /// The word of each lane.
    const LANE_WORDS: [usize; 8] = [7, 6, 5, 4, 3, 2, 1, 0];

    /// Calls `work` with the instruction set enabled. Only code inlined into `work` gains from
    /// it, so the closure and all that it calls are marked `#[inline(always)]`.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    fn load(self, line: &CacheLine) -> Self::Vector;
    fn store(self, vector: Self::Vector) -> CacheLine;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a & !b`.
    fn without(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn is_zero(self, vector: Self::Vector) -> bool;
    /// The first eight bytes that are not zero.
    fn first_bytes(self, vector: Self::Vector) -> FirstBytes;
    /// All ones if `bit`, which is below 512, is set in `vector`, else all zeros.
    fn spread(self, vector: Self::Vector, bit: u32) -> Self::Vector;
    /// Hints that `data` is about to be read. Any address will do.
    fn prefetch<T>(self, data: *const T);
    /// Word `k` of the result is the 64 bits of `source` from bit `offset + from[k]` on, taken
    /// around the line's end.
    fn windows(self, source: &[u64; 8], offset: u32, from: &CacheLine) -> Self::Vector;
    /// Each word moved up by `bits`, which are fewer than 64.
    fn shift_words(self, vector: Self::Vector, bits: u32) -> Self::Vector;

    fn half_or(self, a: Self::Half, b: Self::Half) -> Self::Half;
    /// `a & !b`.
    fn half_without(self, a: Self::Half, b: Self::Half) -> Self::Half;
    /// The number of bits that are set in each word.
    fn count_ones(self, vector: Self::Vector) -> Self::Vector;
    /// Word by word.
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// In each of these lanes, the lowest bit that the vector lacks, if there is one.
    fn lowest_zeros(self, vector: Self::Vector, lanes: Lanes) -> Self::Vector;
    fn equal_lanes(self, a: Self::Vector, b: Self::Vector) -> Lanes;
    fn last_lane(self, vector: Self::Vector) -> u64;
    /// Each word moved to the next lane, with a new one in the first.
    fn pass_on(self, vector: Self::Vector, word: u64) -> Self::Vector;
    /// Cuts both into pieces of `BITS` bits, a power of two, and exchanges each odd piece of `a` with
    /// the even piece of `b` below it. That is one step of transposing a matrix of bits.
    fn exchange<const BITS: u32>(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];

    #[inline(always)]
    fn word_of(self, lane: u32) -> usize {
        Self::LANE_WORDS[lane as usize % 8]
    }

    /// Hints that `data` will be read in a while, so that it belongs in the second cache.
    #[inline(always)]
    fn prefetch_far<T>(self, data: *const T) {
        self.prefetch(data);
    }

    /// `inside` where `mask` is set, and `outside` elsewhere.
    #[inline(always)]
    fn select(
        self,
        mask: Self::Vector,
        inside: Self::Vector,
        outside: Self::Vector,
    ) -> Self::Vector {
        self.or(self.and(inside, mask), self.without(outside, mask))
    }

    /// `line`, turned round so that bit `offset` comes first.
    #[inline(always)]
    fn rotated(self, line: &CacheLine, offset: u32) -> Self::Vector {
        self.windows(&line.0, offset, &CacheLine([0, 64, 128, 192, 256, 320, 384, 448]))
    }

    /// The lowest bit of a vector that is not zero.
    #[inline(always)]
    fn lowest_bit(self, vector: Self::Vector) -> u32 {
        let FirstBytes { values, places, .. } = self.first_bytes(vector);
        8 * (places as u32 & 63) + values.trailing_zeros()
    }

    #[inline(always)]
    fn zero(self) -> Self::Vector {
        self.load(&CacheLine::default())
    }
}

/// Work that is generic over the instruction set.
pub(crate) trait OnCpu {
    type Output;
    fn run<C: Cpu>(self, cpu: C) -> Self::Output;
}

/// An instruction set that the engines can run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum InstructionSet {
    Avx512,
    Avx2,
    Portable,
}

impl InstructionSet {
    /// Fastest first.
    pub const ALL: [Self; 3] = [Self::Avx512, Self::Avx2, Self::Portable];

    /// Those that this processor has, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        struct Nothing;
        impl OnCpu for Nothing {
            type Output = ();
            fn run<C: Cpu>(self, _: C) {}
        }
        Self::ALL.into_iter().filter(|set| set.dispatch(Nothing).is_some())
    }

    pub fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    /// Runs `work` on this instruction set, or returns `None` if the processor lacks it.
    pub fn dispatch<W: OnCpu>(self, work: W) -> Option<W::Output> {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => avx512::Avx512::detect().map(|cpu| work.run(cpu)),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => avx2::Avx2::detect().map(|cpu| work.run(cpu)),
            #[cfg(not(target_arch = "x86_64"))]
            Self::Avx512 | Self::Avx2 => None,
            Self::Portable => Some(work.run(portable::Portable)),
        }
    }
}

/// Calls `work` with the widest vectors that the processor has, for plain loops that the compiler can turn into
/// vector instructions. As for [`Cpu::enter`], the closure is marked `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = avx2::Avx2::detect() {
        return cpu.enter(work);
    }
    work()
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Portable => "portable",
        })
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;

    fn bit(line: CacheLine, at: u64) -> bool {
        line.0[at as usize / 64 % 8] >> (at % 64) & 1 == 1
    }

    struct AgainstSingleBits;

    impl OnCpu for AgainstSingleBits {
        type Output = ();

        fn run<C: Cpu>(self, cpu: C) {
            let mut random = fastrand::Rng::with_seed(1);
            assert!(cpu.is_zero(cpu.zero()));
            for at in 0..CacheLine::BITS {
                let [a, b] = from_fn(|_| CacheLine(from_fn(|_| random.u64(..))));
                let from = CacheLine(from_fn(|k| (u64::from(at) + 67 * k as u64) % 512));
                let x = cpu.load(&a);
                let y = cpu.load(&b);
                let mut sparse = CacheLine::default();
                for set in (0..at % 13).map(|_| random.u32(..512)).chain([at]) {
                    sparse.0[set as usize / 64] |= 1 << (set % 64);
                }
                assert!(!cpu.is_zero(cpu.load(&sparse)));
                let lowest = (0..512).find(|&i| bit(sparse, i));
                assert_eq!(Some(cpu.lowest_bit(cpu.load(&sparse)).into()), lowest);
                let bytes = (0u8..).zip(sparse.0.iter().flat_map(|word| word.to_le_bytes()));
                let live: Vec<_> = bytes.filter(|&(_, value)| value != 0).collect();
                let first = cpu.first_bytes(cpu.load(&sparse));
                let got = first.places.to_le_bytes().into_iter().zip(first.values.to_le_bytes());
                let got: Vec<_> = got.filter(|&(_, value)| value != 0).collect();
                assert_eq!((&got[..], first.more), (&live[..live.len().min(8)], live.len() > 8));
                assert_eq!(
                    cpu.store(cpu.count_ones(x)).0,
                    a.0.map(|word| u64::from(word.count_ones()))
                );
                assert_eq!(
                    cpu.store(cpu.add(x, y)),
                    CacheLine(from_fn(|k| a.0[k].wrapping_add(b.0[k])))
                );
                let lanes = random.u8(..);
                let by_lane = |vector| C::LANE_WORDS.map(|word| cpu.store(vector).0[word]);
                let full = CacheLine(from_fn(|k| {
                    a.0[k] | !u64::MAX.unbounded_shl((at + 9 * k as u32) % 70)
                }));
                let full = cpu.load(&full);
                let lowest = from_fn(|lane| {
                    let is_chosen = lanes & only_lane(lane as u32) != 0;
                    u64::from(is_chosen).unbounded_shl(by_lane(full)[lane].trailing_ones())
                });
                assert_eq!(by_lane(cpu.lowest_zeros(full, lanes)), lowest);
                let unchanged = (0..8).filter(|&lane| sparse.0[cpu.word_of(lane)] == 0);
                let changed = CacheLine(from_fn(|k| a.0[k] ^ sparse.0[k]));
                assert_eq!(
                    cpu.equal_lanes(x, cpu.load(&changed)),
                    unchanged.map(only_lane).sum::<Lanes>()
                );
                assert_eq!(cpu.last_lane(x), by_lane(x)[7]);
                let passed = by_lane(cpu.pass_on(x, b.0[0]));
                assert_eq!(passed[0], b.0[0]);
                assert_eq!(passed[1..], by_lane(x)[..7]);
                for i in 0..512 {
                    let got = |vector| bit(cpu.store(vector), i);
                    assert_eq!(got(cpu.spread(x, at)), bit(a, at.into()));
                    assert_eq!(got(cpu.or(x, y)), bit(a, i) | bit(b, i));
                    assert_eq!(got(cpu.and(x, y)), bit(a, i) & bit(b, i));
                    assert_eq!(got(cpu.without(x, y)), bit(a, i) & !bit(b, i));
                    let window = bit(a, from.0[i as usize / 64] + 9 + i % 64);
                    assert_eq!(got(cpu.windows(&a.0, 9, &from)), window);
                    let by = u64::from(at % 64);
                    assert_eq!(got(cpu.shift_words(x, at % 64)), i % 64 >= by && bit(a, i - by));
                }
            }
        }
    }

    #[test]
    fn every_operation_is_right_at_every_offset() {
        for set in InstructionSet::available() {
            assert_eq!(set.dispatch(AgainstSingleBits), Some(()));
        }
    }
}
