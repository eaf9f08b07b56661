//! Heightening: from `block(r-1, t)` to `block(r, t)`, where each staircase takes the bit of itself
//! without its last row.
//!
//! In lexicographic order that repeats each bit, once for each length that the new row can have:
//!
//! ```text
//!     block(1, 2):   0    1       2
//!     block(2, 2):   00   10 11   20 21 22
//! ```
//!
//! So every bit moves up, and a later one at least as far as an earlier. Within a word such a move is
//! six shifts, by 32, 16, … 1 bits, of which each bit takes some. That needs no instruction that a
//! processor could lack.

use super::bits;
use super::layout::Layout;
use crate::game::Ranking;
use crate::kernel::{CacheLine, Cpu};

const SHIFTS: [u32; 6] = [32, 16, 8, 4, 2, 1];

/// How one line is filled from some bits of the lower block.
#[derive(Clone, Debug, Default)]
struct Pattern {
    /// The bit that each word starts with.
    from: CacheLine,
    /// For each shift, the bits that take it.
    moved: [CacheLine; SHIFTS.len()],
}

#[derive(Clone, Copy, Debug)]
struct Step {
    /// The first bit of the lower block that the line needs.
    at: u32,
    pattern: u32,
}

/// How to heighten every block of a sweep.
#[derive(Debug, Default)]
pub struct Heightening {
    patterns: Vec<Pattern>,
    /// By the rows of the higher block, from 2: a step for each line of the widest.
    steps: Vec<Vec<Step>>,
}

impl Heightening {
    pub fn new(layout: &Layout) -> Self {
        let mut all = Self::default();
        for rows in 2..=layout.rows() {
            let tier = layout.tier(rows);
            let below = layout.tier(rows - 1);
            // Past a leaf, a block of more rows is made of whole blocks of fewer.
            let mut steps = all.bit_by_bit(
                layout,
                rows,
                if rows == 2 { tier.width() } else { tier.leaf_width },
            );
            for first in (tier.leaf_width + 1..=tier.width()).filter(|_| rows > 2) {
                let sub_block = &all.steps[rows - 3][..below.lines(first)];
                let start = below.starts[first as usize].bit;
                steps.extend(sub_block.iter().map(|step| Step { at: start + step.at, ..*step }));
            }
            all.steps.push(steps);
        }
        all
    }

    /// The steps for `block(rows, width)`, each with a new pattern.
    fn bit_by_bit(&mut self, layout: &Layout, rows: usize, width: u32) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut lengths = vec![0; rows];
        loop {
            let to = layout.bit(rows, lengths.iter().copied());
            let source = layout.bit(rows - 1, lengths[..rows - 1].iter().copied());
            if to.is_multiple_of(CacheLine::BITS) {
                steps.push(Step { at: source, pattern: self.patterns.len() as u32 });
                self.patterns.push(Pattern::default());
            }
            let Step { at, pattern } = steps[steps.len() - 1];
            let bit = to % CacheLine::BITS;
            let Pattern { from, moved } = &mut self.patterns[pattern as usize];
            let from = &mut from.0[bit as usize / 64];
            if bit.is_multiple_of(64) {
                *from = (source - at).into();
            }
            let distance = bit % 64 - (source - at - *from as u32);
            for (moved, shift) in moved.chunks_mut(1).zip(SHIFTS).filter(|x| distance & x.1 != 0) {
                // Where it is before the shorter shifts.
                bits::set(moved, bit - distance % shift);
            }
            if !Ranking::advance(&mut lengths, width) {
                return steps;
            }
        }
    }

    /// Heightens `lower` to a block of `rows` rows. With `STRIKE` the bits that it lacks are cleared
    /// in `block`. Without, it is written over `block`, whose padding may then be anything. `lower`
    /// has a spare line at its end.
    pub fn apply<C: Cpu, const STRIKE: bool>(
        &self,
        cpu: C,
        rows: usize,
        lower: &[CacheLine],
        block: &mut [CacheLine],
    ) {
        let lower: &[u64] = bytemuck::cast_slice(lower);
        cpu.enter(
            #[inline(always)]
            || {
                for (line, &Step { at, pattern }) in block.iter_mut().zip(&self.steps[rows - 2]) {
                    let Pattern { from, moved } = &self.patterns[pattern as usize];
                    let source = lower[at as usize / 64..].first_chunk().expect("a line is spare");
                    let mut higher = cpu.windows(source, at % 64, from);
                    for step in 0..SHIFTS.len() {
                        let moved = cpu.load(&moved[step]);
                        let shifted = cpu.shift_words(higher, SHIFTS[step]);
                        higher = cpu.or(cpu.without(higher, moved), cpu.and(shifted, moved));
                    }
                    *line =
                        cpu.store(if STRIKE { cpu.and(cpu.load(line), higher) } else { higher });
                }
            },
        );
    }
}
