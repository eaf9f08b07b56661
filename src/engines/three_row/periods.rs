//! Whether the P-positions of each third row run out, and if not, the period of p − q.
//!
//! A period is first observed and then established by a repeated state. Once q has passed every
//! value that a row used before its period began, the values it has used from q on depend only on
//! q mod the period. All those below its least p − q are used, so only the lower rows whose p − q
//! overlap its own can affect it. If these have settled too, the whole state repeats after the
//! least common multiple of their periods, and one such span that fits the pattern proves it.

use std::sync::Mutex;

use num_integer::Integer;

use super::{Table, estimate};
use crate::Error;
use crate::engines::fate::period_start;
use crate::engines::{Estimate, Fate};
use crate::runtime::lock;

/// How far past the expected start of its period the last row is followed, in turn.
const MARGINS: [u32; 3] = [1500, 12_000, 100_000];

/// Periods begin by about √2 r, and the values used until then reach about 2.13 r.
fn last_q(last_r: u32, margin: u32) -> u32 {
    last_r / 4 * 9 + margin
}

pub(crate) fn estimate_fates(last_r: u32, threads: usize) -> Estimate {
    estimate(last_r, last_q(last_r, MARGINS[0]), threads)
}

impl Table<'_> {
    /// The fate of each r up to `last_r`.
    pub fn fates(&self, last_r: u32) -> Result<Vec<Fate>, Error> {
        let mut fates = Vec::new();
        for margin in MARGINS {
            fates = self.fates_within(last_r, last_q(last_r, margin), margin as usize)?;
            if fates.iter().all(Fate::is_established) {
                break;
            }
        }
        Ok(fates)
    }

    /// Periods are looked for in the last `window` values of each row.
    pub(super) fn fates_within(
        &self,
        last_r: u32,
        last_q: u32,
        window: usize,
    ) -> Result<Vec<Fate>, Error> {
        let rows = Mutex::new(Vec::new());
        self.for_each_row(last_r, last_q, &|r, row| {
            let observed = observe(r, row, window);
            lock(&rows).push((r, observed));
            Ok(())
        })?;
        let mut rows = std::mem::take(&mut *lock(&rows));
        rows.sort_by_key(|row| row.0);
        // From this q on, every lower row has ended or is periodic.
        let mut settled = 0u64;
        // By p − q: the least common multiple of the periods of the lower rows that reach it.
        let mut cycles = vec![1u64; last_r as usize + 2];
        let establish = |(_, (mut fate, steady_q)): (u32, (Fate, u32))| {
            match &mut fate {
                Fate::Finite { last_q } => settled = settled.max(u64::from(*last_q) + 1),
                Fate::Periodic { start_q, pattern, established } => {
                    let lcm = |a: u64, b: u64| (a / a.gcd(&b)).saturating_mul(b);
                    let (least, most) = (pattern.iter().min(), pattern.iter().max());
                    let reach = least
                        .zip(most)
                        .map_or(&mut [][..], |(&a, &b)| &mut cycles[a as usize..=b as usize]);
                    let cycle = reach.iter().copied().fold(pattern.len() as u64, lcm);
                    let repeated_at = settled.max(steady_q.into()).saturating_add(cycle);
                    *established = cycle > 0 && repeated_at <= last_q.into();
                    reach.iter_mut().for_each(|x| *x = lcm(*x, pattern.len() as u64));
                    settled = if *established { settled.max((*start_q).into()) } else { u64::MAX };
                }
                Fate::Barren | Fate::Unsettled => settled = u64::MAX,
            }
            fate
        };
        Ok(rows.into_iter().map(establish).collect())
    }
}

/// The row's fate as far as it shows, and the q from which its own used values follow the period.
fn observe(r: u32, row: &[u32], window: usize) -> (Fate, u32) {
    let excess: Vec<u32> = (r..).zip(row).map(|(q, p)| p - q).collect();
    if excess.last() == Some(&0) {
        return (Fate::Finite { last_q: r + row.len() as u32 - 1 }, 0);
    }
    let tail = &excess[excess.len().saturating_sub(window)..];
    let Some(period) = (1..=tail.len() / 2).find(|&x| tail[x..] == tail[..tail.len() - x]) else {
        return (Fate::Periodic { start_q: 0, pattern: Vec::new(), established: false }, 0);
    };
    let start = period_start(&excess, period);
    let (start_q, pattern) = (r + start as u32, excess[start..][..period].to_vec());
    let first_round = pattern.iter().map(|excess| start_q + excess);
    // No (p, a, a) with a < r has a p above 2r.
    let highest = row[..start].iter().copied().chain(first_round).fold(2 * r, u32::max);
    (Fate::Periodic { start_q, pattern, established: false }, highest + 1)
}
