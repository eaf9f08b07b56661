//! Single bits of a block.
//!
//! They are reached through bytes: neighbouring P-positions often share a word, and updates of
//! one word wait for each other.

use crate::kernel::{CacheLine, byte_at};

/// Looking a mask up marks about a quarter faster than shifting a byte.
static MASKS: [[u8; 8]; 2] = [
    [0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80],
    [0xfe, 0xfd, 0xfb, 0xf7, 0xef, 0xdf, 0xbf, 0x7f],
];

#[inline(always)]
pub fn bytes_mut(lines: &mut [CacheLine]) -> &mut [u8] {
    bytemuck::cast_slice_mut(lines)
}

#[inline(always)]
pub fn set(lines: &mut [CacheLine], bit: u32) {
    bytes_mut(lines)[byte_at(bit as usize / 8)] |= MASKS[0][bit as usize % 8];
}

#[inline(always)]
pub fn clear(lines: &mut [CacheLine], bit: u32) {
    bytes_mut(lines)[byte_at(bit as usize / 8)] &= MASKS[1][bit as usize % 8];
}

/// Takes no branch. `bit` can be anything unless it is to be cleared.
#[inline(always)]
pub fn clear_if(lines: &mut [CacheLine], bit: u32, is_cleared: bool) {
    let (bit, mask) =
        std::hint::select_unpredictable(is_cleared, (bit, MASKS[1][bit as usize % 8]), (0, 0xff));
    bytes_mut(lines)[byte_at(bit as usize / 8)] &= mask;
}

#[inline(always)]
pub fn get(lines: &[CacheLine], bit: u32) -> bool {
    lines[(bit / CacheLine::BITS) as usize].0[bit as usize / 64 % 8] >> (bit % 64) & 1 == 1
}
