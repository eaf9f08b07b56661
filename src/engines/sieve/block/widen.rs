//! Widening: from `block(r, t)` to `block(r, t+1)`, where each new staircase takes the bit of
//! itself clipped to `t`.
//!
//! That only appends copies of suffixes: the last sub-block, then the last sub-block of that copy,
//! and so on. Whole lines are copied until a leaf is reached, whose bits move by a table.

use super::layout::Layout;
use super::{Blocks, bits};
use crate::game::Ranking;
use crate::kernel::{CacheLine, Cpu, words_mut};

/// Moves, into each word of a line, one run of the leaf's bits.
#[derive(Clone, Copy, Debug, Default)]
struct Round {
    from: CacheLine,
    mask: CacheLine,
}

/// How to widen one leaf: for each line of the wider block, the rounds that fill in its new bits.
#[derive(Debug)]
pub struct LeafWidening(Vec<Vec<Round>>);

impl LeafWidening {
    pub fn new(layout: &Layout, rows: usize, width: u32) -> Self {
        let mut lines = vec![Vec::<Round>::new(); layout.tier(rows).lines(width + 1)];
        let mut lengths = vec![0; rows];
        lengths[0] = width + 1;
        loop {
            let to = layout.bit(rows, lengths.iter().copied());
            let source = layout.bit(rows, lengths.iter().map(|&length| length.min(width)));
            let from = u64::from((source + CacheLine::BITS - to % 64) % CacheLine::BITS);
            let rounds = &mut lines[(to / CacheLine::BITS) as usize];
            let word = to as usize / 64 % 8;
            let takes = |round: &Round| round.mask.0[word] == 0 || round.from.0[word] == from;
            let round = rounds.iter().position(takes).unwrap_or_else(|| {
                rounds.push(Round::default());
                rounds.len() - 1
            });
            rounds[round].from.0[word] = from;
            rounds[round].mask.0[word] |= 1 << (to % 64);
            if !Ranking::advance(&mut lengths, width + 1) {
                return Self(lines);
            }
        }
    }

    /// Writes the widened `leaf` over the start of `block`.
    #[inline(always)]
    pub fn apply<C: Cpu>(&self, cpu: C, leaf: C::Vector, block: &mut [CacheLine]) {
        let mut filled = leaf;
        let leaf = cpu.store(leaf);
        for (line, rounds) in block[..self.0.len()].iter_mut().zip(&self.0) {
            for round in rounds {
                let run = cpu.and(cpu.windows(&leaf.0, 0, &round.from), cpu.load(&round.mask));
                filled = cpu.or(filled, run);
            }
            *line = cpu.store(filled);
            filled = cpu.zero();
        }
    }
}

impl Blocks {
    /// Widens `block(rows, width)`, at the start of `block`, by one column in place.
    #[inline(always)]
    pub fn widen<C: Cpu>(&self, cpu: C, mut rows: usize, width: u32, mut block: &mut [CacheLine]) {
        if rows == 1 {
            return widen_row(width, block);
        }
        loop {
            let tier = self.layout.tier(rows);
            if width <= tier.leaf_width {
                let widening = &self.tables(rows).widenings[width as usize];
                return widening.apply(cpu, cpu.load(&block[0]), block);
            }
            let [last, next] = [width, width + 1].map(|first| tier.starts[first as usize].bit);
            if rows == 2 {
                return append_row(last as usize / 64, next as usize / 64, width, block);
            }
            let (old, new) = block.split_at_mut((next / CacheLine::BITS) as usize);
            for (to, from) in new.iter_mut().zip(&old[(last / CacheLine::BITS) as usize..]) {
                *to = cpu.store(cpu.load(from));
            }
            rows -= 1;
            block = new;
        }
    }
}

#[inline(always)]
fn widen_row(width: u32, row: &mut [CacheLine]) {
    if (width + 1).is_multiple_of(CacheLine::BITS) {
        row[((width + 1) / CacheLine::BITS) as usize] = CacheLine::default();
    }
    if bits::get(row, width) {
        bits::set(row, width + 1);
    }
}

/// Appends to a two-row block a widened copy of its last row, the words `last..next`.
#[inline(always)]
fn append_row(last: usize, next: usize, width: u32, block: &mut [CacheLine]) {
    let top = width as usize;
    let new_top = width as usize + 1;
    let end = next + new_top / 64 + 1;
    if end > next.next_multiple_of(8) {
        block[(end - 1) / 8] = CacheLine::default();
    }
    let words = words_mut(block);
    for word in 0..next - last {
        words[next + word] = words[last + word];
    }
    words[end - 1] |= (words[next - 1] >> (top % 64) & 1) << (new_top % 64);
}
