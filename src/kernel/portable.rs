//! The kernel for any processor: a line is four vectors of 128 bits, which every x86-64 and 64-bit
//! Arm processor has. Elsewhere the crate `wide` makes do with plain words.

use bytemuck::cast;
use wide::{CmpEq, i8x16, i32x4, u64x2};

use super::{CacheLine, Cpu, FirstBytes, Lanes, even_pieces, lane_masks};

static LANE_MASKS: [CacheLine; 256] = lane_masks(Portable::LANE_WORDS);

type Quarters = [u64x2; 4];

#[derive(Clone, Copy)]
pub(super) struct Portable;

#[inline(always)]
fn quarters(quarter: impl Fn(usize) -> u64x2) -> Quarters {
    [quarter(0), quarter(1), quarter(2), quarter(3)]
}

impl Cpu for Portable {
    type Vector = Quarters;
    type Half = [u64x2; 2];

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn load(self, line: &CacheLine) -> Quarters {
        cast(*line)
    }

    #[inline(always)]
    fn store(self, vector: Quarters) -> CacheLine {
        cast(vector)
    }

    #[inline(always)]
    fn or(self, a: Quarters, b: Quarters) -> Quarters {
        quarters(|k| a[k] | b[k])
    }

    #[inline(always)]
    fn and(self, a: Quarters, b: Quarters) -> Quarters {
        quarters(|k| a[k] & b[k])
    }

    #[inline(always)]
    fn without(self, a: Quarters, b: Quarters) -> Quarters {
        quarters(|k| a[k] & (b[k] ^ cast::<_, u64x2>([u64::MAX; 2])))
    }

    #[inline(always)]
    fn is_zero(self, [a, b, c, d]: Quarters) -> bool {
        cast::<_, u128>(a | b | c | d) == 0
    }

    #[inline(always)]
    fn first_bytes(self, vector: Quarters) -> FirstBytes {
        let line = self.store(vector);
        let zeros = |k: usize| {
            // The bytes of a word count from its low end, on processors of either byte order.
            let bytes: i8x16 = cast([line.0[2 * k].to_le(), line.0[2 * k + 1].to_le()]);
            u64::from(bytes.cmp_eq(i8x16::ZERO).move_mask() as u16) << (16 * k)
        };
        FirstBytes::gather(&line, !(zeros(0) | zeros(1) | zeros(2) | zeros(3)))
    }

    #[inline(always)]
    fn spread(self, vector: Quarters, bit: u32) -> Quarters {
        let word = self.store(vector).0[bit as usize / 64 % 8];
        [cast([(word >> (bit % 64) & 1).wrapping_neg(); 2]); 4]
    }

    #[inline(always)]
    fn prefetch<T>(self, _: *const T) {}

    #[inline(always)]
    fn half_or(self, a: Self::Half, b: Self::Half) -> Self::Half {
        [a[0] | b[0], a[1] | b[1]]
    }

    #[inline(always)]
    fn half_without(self, a: Self::Half, b: Self::Half) -> Self::Half {
        [a[0] ^ (a[0] & b[0]), a[1] ^ (a[1] & b[1])]
    }

    #[inline(always)]
    fn count_ones(self, vector: Quarters) -> Quarters {
        cast(self.store(vector).0.map(|word| u64::from(word.count_ones())))
    }

    #[inline(always)]
    fn add(self, a: Quarters, b: Quarters) -> Quarters {
        quarters(|k| a[k] + b[k])
    }

    #[inline(always)]
    fn lowest_zeros(self, vector: Quarters, lanes: Lanes) -> Quarters {
        let minus_ones = self.load(&LANE_MASKS[usize::from(lanes)]);
        self.without(quarters(|k| vector[k] - minus_ones[k]), vector)
    }

    #[inline(always)]
    fn last_lane(self, vector: Quarters) -> u64 {
        vector[0].to_array()[0]
    }

    #[inline(always)]
    fn equal_lanes(self, a: Quarters, b: Quarters) -> Lanes {
        let vector = quarters(|k| a[k] ^ b[k]);
        // Not every processor compares whole words, so the two halves of each are joined first.
        let zeros = |a: u64x2, b: u64x2| {
            let [a, b]: [[i32; 4]; 2] = cast([a, b]);
            let joined =
                i32x4::from([a[0], a[2], b[0], b[2]]) | i32x4::from([a[1], a[3], b[1], b[3]]);
            joined.cmp_eq(i32x4::ZERO).move_mask() as u8
        };
        zeros(vector[0], vector[1]) | zeros(vector[2], vector[3]) << 4
    }

    #[inline(always)]
    fn pass_on(self, vector: Quarters, word: u64) -> Quarters {
        let next = |k: usize| vector.get(k + 1).map_or(word, |next| next.to_array()[0]);
        quarters(|k| u64x2::from([vector[k].to_array()[1], next(k)]))
    }

    #[inline(always)]
    fn exchange<const BITS: u32>(self, a: Quarters, b: Quarters) -> [Quarters; 2] {
        let pair =
            |x: u64x2, y: u64x2, word: usize| u64x2::from([x.to_array()[word], y.to_array()[word]]);
        match BITS {
            256 => [[a[0], a[1], b[0], b[1]], [a[2], a[3], b[2], b[3]]],
            128 => [[a[0], b[0], a[2], b[2]], [a[1], b[1], a[3], b[3]]],
            64 => [quarters(|k| pair(a[k], b[k], 0)), quarters(|k| pair(a[k], b[k], 1))],
            _ => {
                let differ =
                    quarters(|k| ((a[k] >> BITS) ^ b[k]) & u64x2::from([even_pieces(BITS); 2]));
                [quarters(|k| a[k] ^ (differ[k] << BITS)), quarters(|k| b[k] ^ differ[k])]
            }
        }
    }

    #[inline(always)]
    fn shift_words(self, vector: Quarters, bits: u32) -> Quarters {
        quarters(|k| vector[k] << bits)
    }

    #[inline(always)]
    fn windows(self, source: &[u64; 8], offset: u32, from: &CacheLine) -> Quarters {
        let window = |k: usize| {
            let bit = from.0[k] as usize + offset as usize;
            let low = source[bit / 64 % 8];
            let high = source[(bit / 64 + 1) % 8];
            low >> (bit % 64) | high << 1 << (63 - bit % 64)
        };
        quarters(|k| cast([window(2 * k), window(2 * k + 1)]))
    }
}
