//! The sets of one block: for each position, the values that it can move to.
//!
//! Up to 511 cells a set is one line, which gathers values in a register. Wider sets take their
//! bits one at a time in memory, which costs the same however wide they are.

use super::Value;
use super::tails::Tails;
use crate::kernel::{CacheLine, Cpu, SINGLE_BITS, words_mut};

/// Sources that are read side by side, so that a set is loaded and stored once for all of them.
const BATCH: usize = 8;

pub struct Sets {
    lines_each: usize,
    lines: Vec<CacheLine>,
}

#[inline(always)]
fn single<C: Cpu>(cpu: C, value: Value) -> C::Vector {
    cpu.load(&SINGLE_BITS[usize::from(value) % SINGLE_BITS.len()])
}

#[inline(always)]
fn insert(set: &mut [u64], value: Value) {
    set[usize::from(value) / 64] |= 1 << (value % 64);
}

impl Sets {
    pub fn new(highest: Value) -> Self {
        Self { lines_each: usize::from(highest) / CacheLine::BITS as usize + 1, lines: Vec::new() }
    }

    /// Leaves one empty set, that of the empty tail.
    pub fn clear(&mut self) {
        self.lines.clear();
        self.lines.resize(self.lines_each, CacheLine::default());
    }

    /// Grows the block by one column, to `len` positions.
    pub fn widen(&mut self, tails: &Tails, len: usize) {
        let each = self.lines_each;
        for &narrower in &tails.narrower[self.lines.len() / each..len] {
            match each {
                1 => self.lines.push(self.lines[narrower as usize]),
                _ => self
                    .lines
                    .extend_from_within(narrower as usize * each..(narrower as usize + 1) * each),
            }
        }
    }

    /// Adds to each set its value in every source.
    pub fn add<C: Cpu>(&mut self, cpu: C, sources: &[&[Value]]) {
        cpu.enter(
            #[inline(always)]
            || {
                if self.lines_each > 1 {
                    for source in sources {
                        let sets = words_mut(&mut self.lines).chunks_exact_mut(8 * self.lines_each);
                        sets.zip(*source).for_each(|(set, &value)| insert(set, value));
                    }
                    return;
                }
                let sets = &mut self.lines[..];
                let len = sources.first().map_or(0, |x| x.len());
                for batch in sources.chunks(BATCH) {
                    // A short batch repeats its last source.
                    let batch: [_; BATCH] =
                        std::array::from_fn(|k| &batch[k.min(batch.len() - 1)][..len]);
                    for (at, set) in sets[..len].iter_mut().enumerate() {
                        let mut seen = cpu.load(set);
                        for source in batch {
                            seen = cpu.or(seen, single(cpu, source[at]));
                        }
                        *set = cpu.store(seen);
                    }
                }
            },
        );
    }

    /// Adds the bites in the tail, and appends each mex to `values`, from its length on.
    pub fn solve<C: Cpu>(&mut self, cpu: C, tails: &Tails, values: &mut Vec<Value>) {
        cpu.enter(
            #[inline(always)]
            || {
                let all = cpu.load(&CacheLine([u64::MAX; 8]));
                let mut start = 0;
                for (rank, set) in
                    self.lines.chunks_exact_mut(self.lines_each).enumerate().skip(values.len())
                {
                    let end = tails.ends[rank] as usize;
                    let children = &tails.children[std::mem::replace(&mut start, end)..end];
                    let in_last_row = &values[rank - tails.last_row[rank] as usize..];
                    let mex = if let [set] = set {
                        let mut seen = cpu.load(set);
                        for &child in children {
                            seen = cpu.or(seen, single(cpu, values[usize::from(child)]));
                        }
                        for &value in in_last_row {
                            seen = cpu.or(seen, single(cpu, value));
                        }
                        cpu.lowest_bit(cpu.without(all, seen))
                    } else {
                        let set = words_mut(set);
                        children.iter().for_each(|&child| insert(set, values[usize::from(child)]));
                        in_last_row.iter().for_each(|&value| insert(set, value));
                        let full = set.iter().take_while(|&&word| word == u64::MAX).count();
                        64 * full as u32 + set[full].trailing_ones()
                    };
                    values.push(mex as Value);
                }
            },
        );
    }
}
