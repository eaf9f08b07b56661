//! The sieve of one block, on one thread.
//!
//! A set bit is *open*: its position is not yet known to be N. The method is that of `plain.rs`.
//! For each length of the first row: strike the row's shadow from that sub-block, sieve what is
//! left with one row fewer, add its P-positions to the shadow, and widen the shadow.
//!
//! It is made fast in six ways:
//!
//! 1. A position is a bit, and sub-blocks start on lines of 512 bits, so striking and widening
//!    move whole lines (`layout.rs`, `widen.rs`).
//! 2. A sub-block in which nothing is left open is not sieved.
//! 3. The recursion stops at a *leaf*, a block that fits in one line. There a prepared mask strikes
//!    all that can move to a P-position (`leaf.rs`).
//! 4. While the sub-blocks are leaves, the shadow stays in a register, and masks widen it.
//! 5. Where P-positions are dense, they are left as the only open bits, and a shadow takes them in by
//!    whole lines. Where they are sparse, it takes them one by one.
//! 6. Two rows that are too wide for a leaf have a loop of their own (`two_rows.rs`).

pub(super) mod bits;
mod found;
mod heighten;
mod layout;
mod leaf;
mod scratch;
mod two_rows;
mod widen;

pub(super) use layout::Layout;
pub(super) use leaf::Leaf;
pub(super) use scratch::Scratch;

use self::found::Found;
use self::heighten::Heightening;
use self::layout::Place;
use self::widen::LeafWidening;
use crate::kernel::{CacheLine, Cpu, words_mut};

/// The layout of a sweep's blocks and the tables that go with it.
#[derive(Debug)]
pub(super) struct Blocks {
    pub layout: Layout,
    pub heightening: Heightening,
    /// Whether a line of a sieved block mostly has some P-positions.
    is_dense: bool,
    /// For two rows and up. A single row needs none.
    tables: Vec<Tables>,
}

#[derive(Debug)]
struct Tables {
    leaf: Leaf,
    /// By the width of the leaf to be widened.
    widenings: Vec<LeafWidening>,
}

impl Blocks {
    pub fn new(layout: Layout, has_columns: bool) -> Self {
        let tables = (2..=layout.rows()).map(|rows| {
            let tier = layout.tier(rows);
            let widths = 0..tier.width().min(tier.leaf_width + 1);
            Tables {
                leaf: Leaf::new(&layout, rows),
                widenings: widths.map(|width| LeafWidening::new(&layout, rows, width)).collect(),
            }
        });
        let heightening =
            if has_columns { Heightening::new(&layout) } else { Heightening::default() };
        Self { tables: tables.collect(), layout, heightening, is_dense: has_columns }
    }

    #[inline(always)]
    fn tables(&self, rows: usize) -> &Tables {
        &self.tables[rows - 2]
    }

    /// Appends the P-positions of `block(rows, width)` to `scratch.found`, using up `scratch.open`.
    pub fn sieve<C: Cpu>(&self, cpu: C, rows: usize, width: u32, scratch: &mut Scratch) {
        let Scratch { open, shadows, found } = scratch;
        let tier = self.layout.tier(rows);
        let at = Place::default();
        let open = open.lines(tier.lines(width));
        if rows <= 1 {
            let words = words_mut(open);
            if let Some(word) = words.iter().position(|&word| word != 0) {
                let bit = 64 * word as u32 + words[word].trailing_zeros();
                found.push(Place { bit, rank: bit });
            }
        } else if width <= tier.leaf_width {
            let leaf = &self.tables(rows).leaf;
            cpu.enter(
                #[inline(always)]
                || leaf.sieve_alone(cpu, &mut open[0], found),
            );
        } else {
            let lines = (1..rows).map(|rows| self.layout.tier(rows).lines(width)).sum();
            let mut sieve = Sieve { cpu, blocks: self, found };
            sieve.past_leaf(rows, width, open, shadows.lines(lines), at);
        }
    }
}

struct Sieve<'a, C> {
    cpu: C,
    blocks: &'a Blocks,
    found: &'a mut Found,
}

impl<C: Cpu> Sieve<'_, C> {
    /// Sieves a block that is wider than a leaf, and that starts `at` in the outermost block.
    fn past_leaf(
        &mut self,
        rows: usize,
        width: u32,
        open: &mut [CacheLine],
        shadows: &mut [CacheLine],
        at: Place,
    ) {
        let cpu = self.cpu;
        let blocks = self.blocks;
        cpu.enter(
            #[inline(always)]
            || {
                if open[0].0[0] & 1 == 1 {
                    // The empty tail is P, so every other tail here is N.
                    if blocks.is_dense {
                        open.fill(CacheLine::default());
                        open[0].0[0] = 1;
                    }
                    return self.found.push(at);
                }
                let tier = blocks.layout.tier(rows);
                let below = blocks.layout.tier(rows - 1);
                let (shadow, deeper) = shadows.split_at_mut(below.lines(width));
                // The shortest first rows all lie in one leaf, which also starts the shadow.
                let leaf = &blocks.tables(rows).leaf;
                leaf.sieve_widest(cpu, &mut open[0], at, self.found, shadow);
                if rows == 2 {
                    let open = words_mut(open);
                    let shadow = words_mut(shadow);
                    return match blocks.is_dense {
                        true => two_rows::sieve::<true>(tier, width, open, shadow, at, self.found),
                        false => {
                            two_rows::sieve::<false>(tier, width, open, shadow, at, self.found)
                        }
                    };
                }
                // Next come the first rows whose sub-blocks are leaves, a line each.
                let tables = blocks.tables(rows - 1);
                let mut struck = cpu.load(&shadow[0]);
                let leaves = tier.leaf_width + 1..width.min(below.leaf_width) + 1;
                for (first, line) in leaves.clone().zip(&mut open[1..]) {
                    let at = at + tier.starts[first as usize];
                    let full = below.starts[first as usize].bit;
                    struck = tables.leaf.sieve_and_widen(cpu, (line, struck), full, at, self.found);
                }
                if width < leaves.end {
                    return;
                }
                // The shadow outgrows its register, and the wider sub-blocks take the plain steps.
                if !leaves.is_empty() {
                    tables.widenings[below.leaf_width as usize].apply(cpu, struck, shadow);
                }
                for first in leaves.end..width + 1 {
                    let start = tier.starts[first as usize];
                    let line = (start.bit / CacheLine::BITS) as usize;
                    let at = at + start;
                    let sub = &mut open[line..][..below.lines(first)];
                    let before = self.found.len();
                    if strike(cpu, sub, shadow) {
                        self.past_leaf(rows - 1, first, sub, deeper, at);
                    }
                    if first < width {
                        if !blocks.is_dense {
                            for &bit in &self.found.bits()[before..] {
                                bits::set(shadow, bit - at.bit);
                            }
                        } else if self.found.len() > before {
                            for (struck, found) in shadow.iter_mut().zip(&*sub) {
                                *struck = cpu.store(cpu.or(cpu.load(struck), cpu.load(found)));
                            }
                        }
                        blocks.widen(cpu, rows - 1, first, shadow);
                    }
                }
            },
        );
    }
}

/// Clears the shadowed bits, and tells whether any bit is still open.
#[inline(always)]
fn strike<C: Cpu>(cpu: C, open: &mut [CacheLine], shadow: &[CacheLine]) -> bool {
    let mut any = cpu.zero();
    for (line, struck) in open.iter_mut().zip(shadow) {
        let left = cpu.without(cpu.load(line), cpu.load(struck));
        *line = cpu.store(left);
        any = cpu.or(any, left);
    }
    !cpu.is_zero(any)
}
