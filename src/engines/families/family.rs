//! Following one family until it ends or repeats a state.
//!
//! Suppose that from some q on every family that a bite in the lower rows leads to has ended or is
//! periodic, and let the *cycle* be the least common multiple of their periods. All that decides
//! the rest of this family is then q modulo the cycle, and which of the first rows from q on it has
//! used. That is its *state*. If a state comes twice, all between the two repeats for ever.

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::lengths::{Children, Lengths};
use crate::Error;
use crate::engines::Fate;
use crate::engines::fate::period_start;
use crate::runtime::Progress;

#[derive(Debug)]
pub struct Family {
    /// The least second row: the length of the third.
    pub first_q: u32,
    /// p − q for each q from the first on, through one period at most.
    excess: Box<[u32]>,
    pub most_excess: u32,
    pub end: End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// Cutting the first row to this length wins from anything longer.
    Cut(u32),
    Period(usize),
    Unsettled,
}

impl Family {
    fn new(first_q: u32, excess: Vec<u32>, end: End) -> Self {
        let most_excess = excess.iter().copied().max().unwrap_or(0);
        Self { first_q, excess: excess.into(), most_excess, end }
    }

    pub fn bytes(&self) -> u64 {
        4 * self.excess.len() as u64
    }

    /// p − q for each q from this one on, for as long as there is a P-position and it is known.
    pub fn excess_from(&self, q: u32) -> impl Iterator<Item = u32> {
        let at = (q - self.first_q) as usize;
        let (start, at) = match self.end {
            End::Period(period) if at >= self.excess.len() => {
                let start = self.excess.len() - period;
                (start, start + (at - start) % period)
            }
            End::Period(period) => (self.excess.len() - period, at),
            End::Cut(_) | End::Unsettled => (self.excess.len(), at.min(self.excess.len())),
        };
        self.excess[at..].iter().chain(self.excess[start..].iter().cycle()).copied()
    }

    /// The first row that makes a P-position with the second row `q`.
    pub fn first_row(&self, q: u32) -> Option<u32> {
        self.excess_from(q).next().map(|excess| q + excess)
    }

    /// The q from which it has ended or is periodic, and its period.
    fn settled(&self) -> Option<(u32, u64)> {
        let end = self.first_q + self.excess.len() as u32;
        match self.end {
            End::Cut(_) => Some((end, 1)),
            End::Period(period) => Some((end - period as u32, period as u64)),
            End::Unsettled => None,
        }
    }

    pub fn fate(&self) -> Fate {
        match self.end {
            End::Cut(_) if self.excess.is_empty() => Fate::Barren,
            End::Cut(last_q) => Fate::Finite { last_q },
            End::Period(period) => {
                let start = self.excess.len() - period;
                let (start_q, pattern) = (self.first_q + start as u32, self.excess[start..].into());
                Fate::Periodic { start_q, pattern, established: true }
            }
            End::Unsettled => Fate::Unsettled,
        }
    }

    /// `narrower[q]` is the family of the lower rows cut to q columns, for each q below their own
    /// width. `children` are those that the bites in the lower rows lead to, and `reader`
    /// reads them.
    pub fn follow(
        narrower: &[&Self],
        children: &[&Self],
        reader: &mut impl Children,
        last_q: u32,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let (first_q, mut excess) = (narrower.len() as u32, Vec::new());
        // The first rows that a bite in the second row rules out. None is empty.
        let mut used = Lengths::default();
        used.insert(0);
        for (q, family) in (0..=last_q).zip(narrower) {
            match family.first_row(q) {
                Some(p) if p == q => return Ok(Self::new(first_q, excess, End::Cut(q))),
                p => p.into_iter().for_each(|p| used.insert(p)),
            }
        }

        let settled = children.iter().try_fold((first_q, 1u64), |(from, cycle), child| {
            let (start, period) = child.settled()?;
            Some((from.max(start), (cycle / cycle.gcd(&period)).checked_mul(period)?))
        });
        let (mut next_state, cycle) =
            settled.map_or((u64::MAX, 0), |(from, cycle)| (from.into(), cycle));
        let mut states = FxHashMap::<Lengths, usize>::default();
        for q in first_q..=last_q {
            if u64::from(q) == next_state {
                next_state = next_state.saturating_add(cycle);
                if let Some(before) = states.insert(used.from(q), excess.len()) {
                    return Ok(Self::periodic(first_q, excess, before));
                }
            }
            progress.check()?;
            let least = reader.least_free(q, &used) - q;
            excess.push(least);
            used.insert(q + least);
            if least == 0 {
                return Ok(Self::new(first_q, excess, End::Cut(q)));
            }
        }
        Ok(Self::new(first_q, excess, End::Unsettled))
    }

    /// For an `excess` that goes on by repeating all from `from` on.
    fn periodic(first_q: u32, mut excess: Vec<u32>, from: usize) -> Self {
        let round = &excess[from..];
        let fits =
            |&x: &usize| round.len().is_multiple_of(x) && round[x..] == round[..round.len() - x];
        let period = (1..round.len()).find(fits).unwrap_or(round.len());
        excess.truncate(period_start(&excess, period) + period);
        Self::new(first_q, excess, End::Period(period))
    }
}
