//! The AVX-512 kernel: a line is one register.
//!
//! Every `unsafe` block here calls register-only intrinsics of the features that
//! [`Avx512::detect`] checks, and `self` proves that the check passed.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{CacheLine, Cpu, FirstBytes, Lanes, even_pieces};

const PLACES: [u8; 64] = {
    let mut places = [0; 64];
    let mut place = 0;
    while place < 64 {
        places[place] = place as u8;
        place += 1;
    }
    places
};

/// Where each byte of the two results of an exchange comes from. Those of `b` count from 64.
const fn exchanged_bytes(bits: u32) -> [[u8; 64]; 2] {
    let mut from = [PLACES; 2];
    let mut place = 0;
    let bytes = (bits / 8) as usize;
    while place < 64 {
        if place & bytes == 0 {
            from[1][place] = (place + bytes) as u8;
        } else {
            from[0][place] = (64 + place - bytes) as u8;
            from[1][place] = (64 + place) as u8;
        }
        place += 1;
    }
    from
}

#[derive(Clone, Copy)]
pub(super) struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq")
            && super::avx2::Avx2::detect().is_some();
        present.then_some(Self(()))
    }
}

impl Cpu for Avx512 {
    type Vector = __m512i;
    type Half = __m256i;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(
            enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,avx512vpopcntdq,avx2,bmi1,bmi2,popcnt"
        )]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves the features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn load(self, line: &CacheLine) -> __m512i {
        cast(*line)
    }

    #[inline(always)]
    fn store(self, vector: __m512i) -> CacheLine {
        cast(vector)
    }

    #[inline(always)]
    fn or(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_or_si512(a, b) }
    }

    #[inline(always)]
    fn and(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_and_si512(a, b) }
    }

    #[inline(always)]
    fn without(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_andnot_si512(b, a) }
    }

    #[inline(always)]
    fn is_zero(self, vector: __m512i) -> bool {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_test_epi64_mask(vector, vector) == 0 }
    }

    #[inline(always)]
    fn first_bytes(self, vector: __m512i) -> FirstBytes {
        let places = cast(PLACES);
        // SAFETY: `self` proves the features.
        unsafe {
            let live = _mm512_test_epi8_mask(vector, vector);
            FirstBytes {
                values: cast::<_, [u64; 8]>(_mm512_mask_compress_epi8(self.zero(), live, vector))
                    [0],
                places: cast::<_, [u64; 8]>(_mm512_mask_compress_epi8(places, live, places))[0],
                more: live.count_ones() > 8,
            }
        }
    }

    #[inline(always)]
    fn spread(self, vector: __m512i, bit: u32) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe {
            let bit = _mm512_set1_epi32(bit as i32);
            let part = _mm512_permutexvar_epi32(_mm512_srli_epi32::<5>(bit), vector);
            let to_top = _mm512_andnot_si512(bit, _mm512_set1_epi32(31));
            _mm512_srai_epi32::<31>(_mm512_sllv_epi32(part, to_top))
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
    fn count_ones(self, vector: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_popcnt_epi64(vector) }
    }

    #[inline(always)]
    fn add(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_add_epi64(a, b) }
    }

    #[inline(always)]
    fn lowest_zeros(self, vector: __m512i, lanes: Lanes) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe {
            _mm512_andnot_si512(vector, _mm512_maskz_add_epi64(lanes, vector, _mm512_set1_epi64(1)))
        }
    }

    #[inline(always)]
    fn equal_lanes(self, a: __m512i, b: __m512i) -> Lanes {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_cmpeq_epi64_mask(a, b) }
    }

    #[inline(always)]
    fn last_lane(self, vector: __m512i) -> u64 {
        // SAFETY: `self` proves the features.
        unsafe { _mm_cvtsi128_si64(_mm512_castsi512_si128(vector)) as u64 }
    }

    #[inline(always)]
    fn pass_on(self, vector: __m512i, word: u64) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_alignr_epi64::<1>(_mm512_set1_epi64(word as i64), vector) }
    }

    #[inline(always)]
    fn exchange<const BITS: u32>(self, a: __m512i, b: __m512i) -> [__m512i; 2] {
        /// The truth table of "the second where the first is set, else the third".
        const SELECT: i32 = 0xCA;
        // SAFETY: `self` proves the features.
        unsafe {
            if BITS >= 8 {
                let [first, second]: [__m512i; 2] = cast(const { exchanged_bytes(BITS) });
                return [
                    _mm512_permutex2var_epi8(a, first, b),
                    _mm512_permutex2var_epi8(a, second, b),
                ];
            }
            let even = _mm512_set1_epi64(even_pieces(BITS) as i64);
            let by = _mm512_set1_epi64(BITS.into());
            [
                _mm512_ternarylogic_epi64::<SELECT>(even, a, _mm512_sllv_epi64(b, by)),
                _mm512_ternarylogic_epi64::<SELECT>(even, _mm512_srlv_epi64(a, by), b),
            ]
        }
    }

    #[inline(always)]
    fn shift_words(self, vector: __m512i, bits: u32) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe { _mm512_sllv_epi64(vector, _mm512_set1_epi64(bits.into())) }
    }

    #[inline(always)]
    fn windows(self, source: &[u64; 8], offset: u32, from: &CacheLine) -> __m512i {
        let source = cast(*source);
        // SAFETY: `self` proves the features.
        unsafe {
            let from = _mm512_add_epi64(self.load(from), _mm512_set1_epi64(offset.into()));
            let words = _mm512_srli_epi64::<6>(from);
            let shifts = _mm512_and_si512(from, _mm512_set1_epi64(63));
            let low = _mm512_permutexvar_epi64(words, source);
            let high = _mm512_permutexvar_epi64(words, _mm512_alignr_epi64::<1>(source, source));
            let back = _mm512_sub_epi64(_mm512_set1_epi64(64), shifts);
            _mm512_or_si512(_mm512_srlv_epi64(low, shifts), _mm512_sllv_epi64(high, back))
        }
    }
}
