//! What becomes of a family of P-positions as its first two rows grow.

use num_integer::Integer;

/// What becomes of the P-positions whose rows from the third on are fixed, as the first two rows, p
/// and q, grow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// They run out.
    #[non_exhaustive]
    Finite {
        /// In the last one, p and q are both this.
        last_q: u32,
    },
    /// There is none at all, since the same bite in the first row always wins.
    Barren,
    /// They go on, as far as they were followed.
    #[non_exhaustive]
    Periodic {
        /// The q at which the period begins.
        start_q: u32,
        /// The length of the pattern, or 0 if no period has been seen.
        period: u32,
        /// What p − q runs through, again and again. Saved tables may lack it, and it is then empty.
        pattern: Vec<u32>,
        /// Whether a repeated state proves that the period goes on for ever.
        established: bool,
    },
    /// They had neither ended nor repeated a state where the search stopped.
    Unsettled,
}

impl Fate {
    /// For values of p − q from `first_q` on, which are proved to go on with this period.
    pub(super) fn repeating(first_q: u32, excesses: Vec<u32>, period: usize) -> Self {
        let start = period_start(&excesses, period);
        // A copy would double the memory of a table of long periods.
        let mut pattern = excesses;
        pattern.drain(..start);
        pattern.truncate(period);
        pattern.shrink_to_fit();
        Self::Periodic {
            start_q: first_q + start as u32,
            period: period as u32,
            pattern,
            established: true,
        }
    }

    pub(crate) fn without_pattern(&self) -> Self {
        let mut fate = self.clone();
        if let Self::Periodic { pattern, .. } = &mut fate {
            pattern.clear();
        }
        fate
    }

    /// Whether it is proved, and not only observed.
    pub fn is_established(&self) -> bool {
        !matches!(self, Self::Periodic { established: false, .. } | Self::Unsettled)
    }
}

/// It stops at `u64::MAX`, which is longer than any search.
pub(super) fn lcm(a: u64, b: u64) -> u64 {
    (a / a.gcd(&b)).saturating_mul(b)
}

/// The least period of `round`, repeated for ever.
pub(super) fn shortest_period(round: &[u32]) -> usize {
    let fits = |&x: &usize| round.len().is_multiple_of(x) && round[x..] == round[..round.len() - x];
    (1..round.len()).find(fits).unwrap_or(round.len())
}

/// The first place from which all of `values` repeat with this period.
pub(super) fn period_start(values: &[u32], period: usize) -> usize {
    values.iter().zip(&values[period..]).rposition(|(a, b)| a != b).map_or(0, |at| at + 1)
}
