//! The AVX2 kernel: a line is two registers.
//!
//! Every `unsafe` block here calls register-only intrinsics of the features that
//! [`Avx2::detect`] checks, and `self` proves that the check passed.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{CacheLine, Cpu, FirstBytes, Lanes, even_pieces, lane_masks};

type Halves = [__m256i; 2];

static LANE_MASKS: [CacheLine; 256] = lane_masks(Avx2::LANE_WORDS);

#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    /// The words of `source` that `words` names. AVX2 permutes only within a register, and only
    /// halves of words.
    #[inline(always)]
    fn pick(self, [low, high]: Halves, words: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe {
            let doubled = _mm256_shuffle_epi32::<0b1010_0000>(_mm256_slli_epi64::<1>(words));
            let halves = _mm256_or_si256(doubled, _mm256_set1_epi64x(1 << 32));
            cast(_mm256_blendv_pd(
                cast(_mm256_permutevar8x32_epi32(low, halves)),
                cast(_mm256_permutevar8x32_epi32(high, halves)),
                cast(_mm256_slli_epi64::<61>(words)),
            ))
        }
    }

    /// Looks up each half of a byte in a table.
    #[inline(always)]
    fn half_count_ones(self, half: __m256i) -> __m256i {
        let table = cast([[0u8, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2]);
        // SAFETY: `self` proves the features.
        unsafe {
            let low_bits = _mm256_set1_epi8(15);
            let low = _mm256_shuffle_epi8(table, _mm256_and_si256(half, low_bits));
            let high = _mm256_shuffle_epi8(
                table,
                _mm256_and_si256(_mm256_srli_epi64::<4>(half), low_bits),
            );
            _mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256())
        }
    }

    #[inline(always)]
    fn half_exchange<const BITS: u32>(self, a: __m256i, b: __m256i) -> Halves {
        // SAFETY: `self` proves the features.
        unsafe {
            let by = _mm256_set1_epi64x(BITS.into());
            let a_down = _mm256_srlv_epi64(a, by);
            let b_up = _mm256_sllv_epi64(b, by);
            match BITS {
                128 => [
                    _mm256_permute2x128_si256::<0x20>(a, b),
                    _mm256_permute2x128_si256::<0x31>(a, b),
                ],
                64 => [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)],
                32 => [_mm256_blend_epi32::<0xAA>(a, b_up), _mm256_blend_epi32::<0xAA>(a_down, b)],
                16 => [_mm256_blend_epi16::<0xAA>(a, b_up), _mm256_blend_epi16::<0xAA>(a_down, b)],
                _ => {
                    let even = _mm256_set1_epi64x(even_pieces(BITS) as i64);
                    let differ = _mm256_and_si256(_mm256_xor_si256(a_down, b), even);
                    [
                        _mm256_xor_si256(a, _mm256_sllv_epi64(differ, by)),
                        _mm256_xor_si256(b, differ),
                    ]
                }
            }
        }
    }

    #[inline(always)]
    fn half_windows(self, source: Halves, offset: u32, from: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe {
            let from = _mm256_add_epi64(from, _mm256_set1_epi64x(offset.into()));
            let words = _mm256_srli_epi64::<6>(from);
            let shifts = _mm256_and_si256(from, _mm256_set1_epi64x(63));
            let low = self.pick(source, words);
            let high = self.pick(source, _mm256_add_epi64(words, _mm256_set1_epi64x(1)));
            let back = _mm256_sub_epi64(_mm256_set1_epi64x(64), shifts);
            _mm256_or_si256(_mm256_srlv_epi64(low, shifts), _mm256_sllv_epi64(high, back))
        }
    }
}

impl Cpu for Avx2 {
    type Vector = Halves;
    type Half = __m256i;
    /// The halves take turns. So only one is shifted to pass words on, and one blend puts comparisons in order.
    const LANE_WORDS: [usize; 8] = [7, 3, 6, 2, 5, 1, 4, 0];

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves the features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn load(self, line: &CacheLine) -> Halves {
        cast(*line)
    }

    #[inline(always)]
    fn store(self, vector: Halves) -> CacheLine {
        cast(vector)
    }

    #[inline(always)]
    fn or(self, a: Halves, b: Halves) -> Halves {
        // SAFETY: `self` proves the features.
        unsafe { [_mm256_or_si256(a[0], b[0]), _mm256_or_si256(a[1], b[1])] }
    }

    #[inline(always)]
    fn and(self, a: Halves, b: Halves) -> Halves {
        // SAFETY: `self` proves the features.
        unsafe { [_mm256_and_si256(a[0], b[0]), _mm256_and_si256(a[1], b[1])] }
    }

    #[inline(always)]
    fn without(self, a: Halves, b: Halves) -> Halves {
        // SAFETY: `self` proves the features.
        unsafe { [_mm256_andnot_si256(b[0], a[0]), _mm256_andnot_si256(b[1], a[1])] }
    }

    #[inline(always)]
    fn is_zero(self, [low, high]: Halves) -> bool {
        // SAFETY: `self` proves the features.
        unsafe {
            let any = _mm256_or_si256(low, high);
            _mm256_testz_si256(any, any) == 1
        }
    }

    #[inline(always)]
    fn first_bytes(self, vector: Halves) -> FirstBytes {
        // SAFETY: `self` proves the features.
        let (low, high) = unsafe {
            let zero = _mm256_setzero_si256();
            (
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(vector[0], zero)) as u32,
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(vector[1], zero)) as u32,
            )
        };
        FirstBytes::gather(&cast(vector), !(u64::from(low) | u64::from(high) << 32))
    }

    #[inline(always)]
    fn spread(self, [low, high]: Halves, bit: u32) -> Halves {
        // SAFETY: `self` proves the features.
        unsafe {
            let bit = _mm256_set1_epi32(bit as i32);
            let in_high = _mm256_cmpgt_epi32(bit, _mm256_set1_epi32(255));
            let half = _mm256_blendv_epi8(low, high, in_high);
            let part = _mm256_permutevar8x32_epi32(half, _mm256_srli_epi32::<5>(bit));
            let to_top = _mm256_andnot_si256(bit, _mm256_set1_epi32(31));
            [_mm256_srai_epi32::<31>(_mm256_sllv_epi32(part, to_top)); 2]
        }
    }

    #[inline(always)]
    fn prefetch<T>(self, data: *const T) {
        // SAFETY: every x86-64 processor can prefetch, and doing so reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(data.cast()) }
    }

    #[inline(always)]
    fn prefetch_far<T>(self, data: *const T) {
        // SAFETY: every x86-64 processor can prefetch, and doing so reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(data.cast()) }
    }

    #[inline(always)]
    fn half_or(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_or_si256(a, b) }
    }

    #[inline(always)]
    fn half_without(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_andnot_si256(b, a) }
    }

    #[inline(always)]
    fn count_ones(self, [low, high]: Halves) -> Halves {
        [self.half_count_ones(low), self.half_count_ones(high)]
    }

    #[inline(always)]
    fn add(self, a: Halves, b: Halves) -> Halves {
        // SAFETY: `self` proves the features.
        unsafe { [_mm256_add_epi64(a[0], b[0]), _mm256_add_epi64(a[1], b[1])] }
    }

    #[inline(always)]
    fn lowest_zeros(self, [low, high]: Halves, lanes: Lanes) -> Halves {
        let minus_ones = self.load(&LANE_MASKS[usize::from(lanes)]);
        // SAFETY: `self` proves the features.
        unsafe {
            [
                _mm256_andnot_si256(low, _mm256_sub_epi64(low, minus_ones[0])),
                _mm256_andnot_si256(high, _mm256_sub_epi64(high, minus_ones[1])),
            ]
        }
    }

    #[inline(always)]
    fn equal_lanes(self, a: Halves, b: Halves) -> Lanes {
        // SAFETY: `self` proves the features.
        unsafe {
            let low = _mm256_cmpeq_epi64(a[0], b[0]);
            let high = _mm256_cmpeq_epi64(a[1], b[1]);
            _mm256_movemask_ps(cast(_mm256_blend_epi32::<0xAA>(low, high))) as Lanes
        }
    }

    #[inline(always)]
    fn last_lane(self, [low, _]: Halves) -> u64 {
        // SAFETY: `self` proves the features.
        unsafe { _mm_cvtsi128_si64(_mm256_castsi256_si128(low)) as u64 }
    }

    #[inline(always)]
    fn pass_on(self, [low, high]: Halves, word: u64) -> Halves {
        // SAFETY: `self` proves the features.
        unsafe {
            let new = _mm256_castsi128_si256(_mm_cvtsi64_si128(word as i64));
            [high, _mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x21>(low, new), low)]
        }
    }

    #[inline(always)]
    fn exchange<const BITS: u32>(self, a: Halves, b: Halves) -> [Halves; 2] {
        if BITS == 256 {
            return [[a[0], b[0]], [a[1], b[1]]];
        }
        let low = self.half_exchange::<BITS>(a[0], b[0]);
        let high = self.half_exchange::<BITS>(a[1], b[1]);
        [[low[0], high[0]], [low[1], high[1]]]
    }

    #[inline(always)]
    fn shift_words(self, [low, high]: Halves, bits: u32) -> Halves {
        // SAFETY: `self` proves the features.
        unsafe {
            let bits = _mm256_set1_epi64x(bits.into());
            [_mm256_sllv_epi64(low, bits), _mm256_sllv_epi64(high, bits)]
        }
    }

    #[inline(always)]
    fn windows(self, source: &[u64; 8], offset: u32, from: &CacheLine) -> Halves {
        let source = cast(*source);
        let from = self.load(from);
        [self.half_windows(source, offset, from[0]), self.half_windows(source, offset, from[1])]
    }
}
