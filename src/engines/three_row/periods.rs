//! Proving that a row is periodic, and what such rows take from every later column.
//!
//! A row's *excess* is p − q. Its *state* is its free lengths from q on, each less q. Suppose that every
//! lower row has ended or is periodic. Only those whose excesses lie among this row's can affect it. So if
//! its state comes again after a multiple of all their periods, everything between repeats for ever.

use std::collections::VecDeque;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::engines::fate::lcm;

/// Nearly all periods divide this.
const PHASES: usize = 4;

/// A row whose excess runs through `pattern` from `first_q` on.
pub struct PeriodicRow {
    pub r: u32,
    pub first_q: u32,
    pub pattern: SmallVec<[u32; PHASES]>,
}

impl PeriodicRow {
    pub fn excess(&self, q: u32) -> u32 {
        self.pattern[(q - self.first_q) as usize % self.pattern.len()]
    }

    pub fn excesses_from(&self, q: u32) -> impl Iterator<Item = u32> {
        self.pattern.iter().copied().cycle().skip((q - self.first_q) as usize % self.pattern.len())
    }

    pub fn least_excess(&self) -> u32 {
        self.pattern.iter().copied().fold(u32::MAX, u32::min)
    }

    pub fn most_excess(&self) -> u32 {
        self.pattern.iter().copied().fold(0, u32::max)
    }

    /// The q from `first_q` on at which it takes `p`.
    pub fn second_row(&self, p: u32) -> Option<u32> {
        let candidates = self.pattern.iter().filter_map(|&excess| p.checked_sub(excess));
        candidates.filter(|&q| q >= self.first_q).find(|&q| q + self.excess(q) == p)
    }
}

/// All rows that are proved periodic.
#[derive(Default)]
pub struct Periodic {
    pub rows: Vec<PeriodicRow>,
    /// By q modulo the phases: a bit for each excess of the rows whose periods divide those.
    short: [Vec<u64>; PHASES],
    /// The places of the other rows.
    long: Vec<usize>,
    /// By excess: the least common multiple of the periods of the rows that reach it.
    cycles: Vec<u64>,
}

/// What following a row has shown.
pub enum Future {
    /// Its state comes again after these excesses, and so do they.
    Repeats(Vec<u32>),
    /// It ends, or leaves a free length behind, which no periodic row does.
    Changes,
    Unknown,
}

impl Periodic {
    #[inline(always)]
    pub fn short_excesses(&self, q: u32) -> &[u64] {
        &self.short[q as usize % PHASES]
    }

    #[inline(always)]
    pub fn long_excesses(&self, q: u32) -> impl Iterator<Item = u32> {
        self.long.iter().map(move |&at| self.rows[at].excess(q))
    }

    fn takes(&self, q: u32, length: u32) -> bool {
        let excess = length - q;
        let word = self.short_excesses(q).get(excess as usize / 64);
        word.is_some_and(|word| word >> (excess % 64) & 1 == 1)
            || self.long_excesses(q).contains(&excess)
    }

    pub fn add(&mut self, row: PeriodicRow) {
        let least = row.least_excess();
        let most = row.most_excess();
        let period = row.pattern.len();
        self.cycles.resize(self.cycles.len().max(most as usize + 1), 1);
        for cycle in &mut self.cycles[least as usize..=most as usize] {
            *cycle = lcm(*cycle, period as u64);
        }
        if PHASES.is_multiple_of(period) {
            for q in (row.first_q..).take(PHASES) {
                let words = &mut self.short[q as usize % PHASES];
                let excess = row.excess(q) as usize;
                words.resize(words.len().max(excess / 64 + 1), 0);
                words[excess / 64] |= 1 << (excess % 64);
            }
        } else {
            self.long.push(self.rows.len());
        }
        self.rows.push(row);
    }

    /// Follows the lowest row that is left for at most so many `steps`. At `first_q` it has the lengths
    /// `free`, and all from `top` on.
    pub fn follow(&self, first_q: u32, free: Vec<u32>, top: u32, steps: u32) -> Future {
        let mut row = LoneRow { q: first_q, free: free.into(), top: top.max(first_q) };
        row.lower_top();
        let at_first = row.clone();
        let mut excesses = Vec::new();
        let mut least = u32::MAX;
        let mut most = 0;
        for step in 1..=steps {
            least = least.min(row.least_free() - row.q);
            let excess = row.step(self);
            if excess == 0 || row.least_free() < row.q {
                return Future::Changes;
            }
            most = most.max(excess);
            excesses.push(excess);
            if row.has_state_of(&at_first) {
                let reached = self.cycles.iter().take(most as usize + 1).skip(least as usize);
                if u64::from(step).is_multiple_of(reached.copied().fold(1, lcm)) {
                    return Future::Repeats(excesses);
                }
            }
        }
        Future::Unknown
    }
}

#[derive(Clone)]
struct LoneRow {
    q: u32,
    /// Rising.
    free: VecDeque<u32>,
    /// The least length from which all are free.
    top: u32,
}

impl LoneRow {
    fn least_free(&self) -> u32 {
        self.free.front().copied().unwrap_or(self.top)
    }

    fn lower_top(&mut self) {
        while self.free.pop_back_if(|last| *last + 1 == self.top).is_some() {
            self.top -= 1;
        }
    }

    /// Takes its length for this q, and returns the excess.
    fn step(&mut self, lower: &Periodic) -> u32 {
        let q = self.q;
        self.q += 1;
        if let Some(at) = self.free.iter().position(|&length| !lower.takes(q, length)) {
            return self.free.remove(at).expect("it was found") - q;
        }
        while lower.takes(q, self.top) {
            self.free.push_back(self.top);
            self.top += 1;
        }
        self.top += 1;
        self.top - 1 - q
    }

    fn has_state_of(&self, earlier: &Self) -> bool {
        let moved = |length: &u32| length + (self.q - earlier.q);
        self.top == moved(&earlier.top)
            && self.free.iter().copied().eq(earlier.free.iter().map(moved))
    }
}
