//! Proving that a family is periodic.
//!
//! A family's *excess* is p − q, and its *state* is the first rows from q on that it has used, each less q.
//! Its *rivals* are the families whose first rows it cannot have. Suppose that those have all ended or are
//! periodic. A rival can affect it only with an excess that it has free and that is no more than one that
//! it takes. Let the *cycle* be the least common multiple of the periods of such rivals. If a state comes
//! again after a multiple of the cycle, everything between repeats for ever.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::family::Family;
use super::lengths::Lengths;
use crate::engines::fate::lcm;

/// So many second rows are watched before the excesses that matter are first guessed from them.
const FIRST_WATCH: u32 = 64;

pub struct Proof<'a> {
    rivals: &'a [&'a Family],
    /// From this q on every rival has ended or is periodic.
    settled_from: u32,
    /// With every rival, which needs no guess.
    sure: Attempt,
    /// With the rivals that have mattered lately, whose cycle can be far shorter.
    guessed: Option<Attempt>,
    /// The excesses that have mattered since the last guess, and when the next is due.
    least: u32,
    most: u32,
    next_guess: u32,
    /// No first row from q up to this one is free.
    least_free: u32,
}

/// A search for a repeated state, which holds while only these `excesses` matter.
struct Attempt {
    excesses: RangeInclusive<u32>,
    cycle: u64,
    next_q: u64,
    /// Each with its q.
    states: FxHashMap<Lengths, u32>,
}

impl Attempt {
    fn new(rivals: &[&Family], excesses: RangeInclusive<u32>, first_q: u32) -> Self {
        let periods = rivals.iter().filter_map(|rival| rival.period_within(&excesses));
        let cycle = periods.fold(1, lcm);
        Self { excesses, cycle, next_q: first_q.into(), states: FxHashMap::default() }
    }

    #[inline]
    fn earlier_q(&mut self, q: u32, used: &Lengths) -> Option<u32> {
        if u64::from(q) != self.next_q {
            return None;
        }
        self.next_q = self.next_q.saturating_add(self.cycle);
        self.states.insert(used.from(q), q)
    }
}

impl<'a> Proof<'a> {
    /// `None` if some rival is unsettled.
    pub fn new(rivals: &'a [&'a Family], first_q: u32) -> Option<Self> {
        let later = |from: u32, rival: &&Family| Some(from.max(rival.settled_from()?));
        let settled_from = rivals.iter().try_fold(first_q, later)?;
        Some(Self {
            rivals,
            settled_from,
            sure: Attempt::new(rivals, 0..=u32::MAX, settled_from),
            guessed: None,
            least: u32::MAX,
            most: 0,
            next_guess: settled_from + FIRST_WATCH,
            least_free: 0,
        })
    }

    /// The q from which all repeats, if the state before this `q` proves that.
    #[inline]
    pub fn start_of_repeat(&mut self, q: u32, used: &Lengths) -> Option<u32> {
        if q < self.settled_from {
            return None;
        }
        self.least_free = used.first_gap(self.least_free.max(q));
        if q == self.next_guess {
            self.guess(q);
        }
        let guessed = self.guessed.as_mut().and_then(|attempt| attempt.earlier_q(q, used));
        self.sure.earlier_q(q, used).or(guessed)
    }

    /// Notes the excess that the family has taken at `q`.
    #[inline]
    pub fn note(&mut self, q: u32, excess: u32) {
        if q >= self.settled_from {
            let least = self.least_free - q;
            self.least = self.least.min(least);
            self.most = self.most.max(excess);
            let is_inside =
                |x: &Attempt| x.excesses.contains(&least) && x.excesses.contains(&excess);
            self.guessed.take_if(|attempt| !is_inside(attempt));
        }
    }

    /// Each guess is watched for twice as long as the one before, so some guess outlasts any period.
    fn guess(&mut self, q: u32) {
        let attempt = Attempt::new(self.rivals, self.least..=self.most, q);
        if attempt.cycle < self.guessed.as_ref().unwrap_or(&self.sure).cycle {
            self.guessed = Some(attempt);
        }
        self.least = u32::MAX;
        self.most = 0;
        self.next_guess = q.saturating_add(q - self.settled_from);
    }

    /// The shortest cycle that a proof could have had at the end.
    pub fn cycle(&self) -> u64 {
        self.guessed.as_ref().unwrap_or(&self.sure).cycle
    }
}
