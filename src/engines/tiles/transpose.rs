//! Turning a tile from a line for each top into half a line for each bottom, and back.
//!
//! A bit's address is the number of its line and its place in that line. Each [`Cpu::exchange`] trades one
//! bit of the first for one of the second. Sixteen lines fit in the registers, so it takes two rounds.
//! Other memory is fetched meanwhile, since this needs none of its own.

use std::ops::Range;

use super::batches::LANES;
use crate::kernel::{CacheLine, Cpu};

/// A bit for each top of a batch and each bottom of a strip.
pub type Tile = [CacheLine; LANES];

/// So many lines are in the registers at a time, and a round has so many such groups.
pub const GROUP: usize = 16;

/// A loop that is sure to be unrolled, so that an array which it indexes stays in registers.
macro_rules! unroll {
    ($at:ident in [$($value:literal)*] $body:block) => {$({
        let $at: usize = $value;
        $body
    })*};
}

/// Exchanges pieces of `BITS` bits between all pairs of `lines` that are `APART`.
#[inline(always)]
fn exchange<C: Cpu, const BITS: u32, const APART: usize>(cpu: C, lines: &mut [C::Vector; GROUP]) {
    unroll!(pair in [0 1 2 3 4 5 6 7] {
        let low = pair / APART * 2 * APART + pair % APART;
        [lines[low], lines[low + APART]] = cpu.exchange::<BITS>(lines[low], lines[low + APART]);
    });
}

/// Lets `change` work on each of some `groups` of lines that are `STRIDE` apart.
#[inline(always)]
fn round<C: Cpu, const STRIDE: usize>(
    cpu: C,
    tile: &mut Tile,
    groups: Range<usize>,
    meanwhile: impl Fn(usize),
    change: impl Fn(&mut [C::Vector; GROUP]),
) {
    cpu.enter(
        #[inline(always)]
        || {
            for group in groups {
                meanwhile(group);
                let first = group % GROUP * GROUP / STRIDE;
                let mut lines = [cpu.zero(); GROUP];
                unroll!(at in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] {
                    lines[at] = cpu.load(&tile[first + at * STRIDE]);
                });
                change(&mut lines);
                unroll!(at in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] {
                    tile[first + at * STRIDE] = cpu.store(lines[at]);
                });
            }
        },
    );
}

/// The round among neighbouring tops, which is its own inverse. Lanes other than these may be left out.
#[inline(always)]
pub fn near<C: Cpu>(cpu: C, tile: &mut Tile, lanes: &Range<usize>, meanwhile: impl Fn(usize)) {
    let groups = lanes.start / GROUP..lanes.end.div_ceil(GROUP);
    round::<C, 1>(
        cpu,
        tile,
        groups,
        meanwhile,
        #[inline(always)]
        |lines| {
            exchange::<C, 2, 1>(cpu, lines);
            exchange::<C, 4, 2>(cpu, lines);
            exchange::<C, 8, 4>(cpu, lines);
            exchange::<C, 16, 8>(cpu, lines);
        },
    );
}

/// The round after [`near`]. Bit 0 of a bottom's number goes by way of the line's number to the top of the
/// place, so that a line ends up with two neighbouring bottoms.
#[inline(always)]
pub fn far<C: Cpu>(cpu: C, tile: &mut Tile, meanwhile: impl Fn(usize)) {
    round::<C, GROUP>(
        cpu,
        tile,
        0..GROUP,
        meanwhile,
        #[inline(always)]
        |lines| {
            exchange::<C, 1, 8>(cpu, lines);
            exchange::<C, 32, 1>(cpu, lines);
            exchange::<C, 64, 2>(cpu, lines);
            exchange::<C, 128, 4>(cpu, lines);
            exchange::<C, 256, 8>(cpu, lines);
        },
    );
}

/// Undoes [`far`].
#[inline(always)]
pub fn far_back<C: Cpu>(cpu: C, tile: &mut Tile, meanwhile: impl Fn(usize)) {
    round::<C, GROUP>(
        cpu,
        tile,
        0..GROUP,
        meanwhile,
        #[inline(always)]
        |lines| {
            exchange::<C, 256, 8>(cpu, lines);
            exchange::<C, 128, 4>(cpu, lines);
            exchange::<C, 64, 2>(cpu, lines);
            exchange::<C, 32, 1>(cpu, lines);
            exchange::<C, 1, 8>(cpu, lines);
        },
    );
}
