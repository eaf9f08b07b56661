//! Positions whose first two rows grow without end.
//!
//! A *family* is the positions with the same *lower rows*, from the third on. For each second row q
//! at most one first row p makes a P-position. It is the least p ≥ q that a bite below the first row
//! does not rule out, by leaving a P-position with that p. If p = q the family ends, since every
//! longer position can be bitten to that one. This is the three-row table with a staircase for r.
//!
//! The positions of any one Grundy value are found in the same way, with that value in place of P. The
//! first rows that the lesser values have, with the same q and lower rows, are ruled out too.

mod children;
mod family;
mod lengths;
mod offer;
mod proof;

pub(crate) use offer::{Following, USUAL_LAST_Q};

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;
use rayon::prelude::*;

use self::children::{Chain, Strips};
use self::family::{End, Family, Kin};
use crate::Error;
use crate::engines::{Estimate, Fate};
use crate::game::{Below, Bite, Magnitude, Outcome, Rows};
use crate::runtime::Progress;

const BYTES_PER_FAMILY: u64 = 120;
/// A step takes four. The rest is a margin, since a few long periods decide the memory.
const BYTES_PER_LONG_STEP: f64 = 5.5;

/// About how many second rows a family is followed through: a few for each cell, and those that long
/// periods add. The second is fitted to the families of four rows up to 160, 160.
fn steps(lower: &[u32], last_q: u32) -> [f64; 2] {
    let most = f64::from(last_q) + 1.0;
    let row = |at| lower.get(at).copied().map_or(0.0, f64::from);
    let usual = (20.0 + 0.6 * Rows::new(lower).cells() as f64).min(most);
    [usual, (row(0) * row(1).powi(2) / 55.0).min(most)]
}

/// A family's share of the progress.
fn weight(lower: &[u32], last_q: u32) -> u64 {
    let [usual, long] = steps(lower, last_q);
    (Rows::new(lower).cells() + 10) * (usual + long) as u64
}

/// The weights of the families of all lower rows under `limits`.
fn work(limits: &[u32], last_q: u32) -> u64 {
    let lower = Below::new(limits.into());
    (0..lower.count()).map(|rank| weight(&lower.unrank(rank), last_q)).sum()
}

/// Whether the lower rows are at most one row or one column.
fn is_chain(limits: &[u32]) -> bool {
    limits.len() <= 1 || limits[0] == 1
}

/// What long periods add to the mean family, as a share of what they add to the largest. They add in
/// proportion to r s² for the lower rows r ≥ s.
fn mean_share(limits: &[u32]) -> f64 {
    let [longest, second, ..] = *limits else { return 0.0 };
    let ratio = f64::from(second) / f64::from(longest);
    (5.0 - 3.0 * ratio * ratio) / (30.0 - 15.0 * ratio)
}

/// What the families of all lower rows under `limits` take, if they settle as early as most do.
fn estimate(limits: &[u32], last_q: u32, threads: usize) -> Estimate {
    let families = Below::estimate(limits).min(1e300);
    let cells = Rows::new(limits).cells() as f64;
    let [usual, longest] = steps(limits, last_q);
    let long = longest * mean_share(limits);
    let seconds = match is_chain(limits) {
        true => 2e-6 + cells * (3e-8 + usual * 2e-12),
        false => (2e-6 + cells * ((64.0 + usual) * 6e-10 + long * 1.2e-9)) / threads as f64,
    };
    Estimate::new(
        Magnitude::of(families * seconds),
        Magnitude::of(
            families * (BYTES_PER_FAMILY as f64 + 2.0 * usual + BYTES_PER_LONG_STEP * long)
                + 16.0 * cells,
        ),
    )
}

/// The families of all lower rows under one staircase, each followed up to `last_q` at most.
#[derive(Debug)]
pub(crate) struct Families {
    limits: Vec<u32>,
    last_q: u32,
    lower: Below,
    by_rank: Vec<OnceLock<Family>>,
}

impl Families {
    /// For the positions of one Grundy value, which is the number of the `lesser` ones.
    ///
    /// Works on the threads of the current pool. Nobody knows beforehand how long the periods are,
    /// so `may_hold` is asked about the bytes of all families so far.
    pub fn follow(
        limits: &[u32],
        last_q: u32,
        lesser: &[Self],
        progress: &Progress,
        may_hold: &(dyn Fn(u64) -> Result<(), Error> + Sync),
    ) -> Result<Self, Error> {
        let lower = Below::new(limits.into());
        let cells = |rank| Rows::new(&lower.unrank(rank)).cells();
        let order =
            (0..lower.count()).map(|rank| (cells(rank), rank)).sorted_unstable().collect_vec();
        let by_rank = order.iter().map(|_| OnceLock::new()).collect();
        let all = Self { limits: limits.into(), last_q, lower, by_rank };
        let bytes = AtomicU64::new(BYTES_PER_FAMILY * order.len() as u64);
        let keep = |rank: u64, family: Family, other_bytes: u64| {
            may_hold(bytes.fetch_add(family.bytes(), Relaxed) + other_bytes)?;
            all.by_rank[rank as usize].get_or_init(|| family);
            progress.advance(weight(&all.lower.unrank(rank), last_q))
        };
        if is_chain(limits) {
            let mut chain = Chain::default();
            for &(_, rank) in &order {
                let family =
                    Family::follow(&all.kin_of(rank, lesser), &mut chain, last_q, progress)?;
                keep(rank, family, chain.bytes())?;
                chain.add(all.get(rank));
            }
        } else {
            for level in order.chunk_by(|a, b| a.0 == b.0) {
                level.par_iter().try_for_each(|&(_, rank)| {
                    let kin = all.kin_of(rank, lesser);
                    let strips = &mut Strips::new(kin.children(), kin.narrower.len() as u32);
                    let family = Family::follow(&kin, strips, last_q, progress)?;
                    keep(rank, family, 0)
                })?;
            }
        }
        Ok(all)
    }

    fn kin_of<'a>(&'a self, rank: u64, lesser: &'a [Self]) -> Kin<'a> {
        let mut narrower = Vec::new();
        let mut rivals = Vec::new();
        self.lower.for_each_child(&self.lower.unrank(rank), |bite, child| {
            rivals.push(self.get(child));
            narrower.extend((bite.row == 1).then(|| self.get(child)));
        });
        let children = rivals.len();
        rivals.extend(lesser.iter().map(|families| families.get(rank)));
        Kin { narrower, rivals, children }
    }

    fn all(&self) -> impl Iterator<Item = &Family> {
        self.by_rank.iter().filter_map(OnceLock::get)
    }

    fn bytes(&self) -> u64 {
        self.all().map(|family| BYTES_PER_FAMILY + family.bytes()).sum()
    }

    /// The lower rows of the first family that is unsettled though all its rivals have settled, and the
    /// cycle that a proof would need.
    fn obstacle(&self) -> Option<(Vec<u32>, u64)> {
        (0..).zip(self.all()).find_map(|(rank, family)| match family.end {
            End::Unsettled(cycle) => Some((self.lower.unrank(rank), cycle?)),
            _ => None,
        })
    }

    fn get(&self, rank: u64) -> &Family {
        self.by_rank[rank as usize].get().expect("a bite leaves fewer cells, which came first")
    }

    /// The lower rows and the fate of each family, in lexicographic order.
    pub fn into_fates(self) -> impl Iterator<Item = (Vec<u32>, Fate)> {
        let Self { lower, by_rank, .. } = self;
        let families = (0..).zip(by_rank.into_iter().filter_map(OnceLock::into_inner));
        families.map(move |(rank, family)| (lower.unrank(rank), family.into_fate()))
    }

    pub fn holds(&self, rows: Rows) -> bool {
        let (_, q, lower) = split(&rows);
        q <= self.last_q
            && lower.len() <= self.limits.len()
            && lower.iter().zip(&self.limits).all(|(x, most)| x <= most)
    }

    pub fn outcome(&self, rows: Rows) -> Outcome {
        let (p, q, lower) = split(&rows);
        Outcome::p_if(self.get(self.lower.rank(lower)).first_row(q) == Some(p))
    }

    /// In no order. The time does not grow with the first two rows.
    pub fn winning_moves(&self, rows: Rows) -> Vec<Bite> {
        let (p, q, lower) = split(&rows);
        let own = self.get(self.lower.rank(lower));
        let mut moves = Vec::new();
        self.lower.for_each_child(lower, |Bite { row, col }, child| {
            let wins = |q| self.get(child).first_row(q) == Some(p);
            moves.extend(wins(q).then_some(Bite { row: row + 2, col }));
            moves.extend((row == 1 && wins(col - 1)).then_some(Bite { row: 2, col }));
        });
        let shorter = p.saturating_sub(own.most_excess).max(own.first_q)..q;
        moves.extend(
            shorter.filter(|&q| own.first_row(q) == Some(p)).map(|q| Bite { row: 2, col: q + 1 }),
        );
        let cut = if let End::Cut(cut) = own.end { Some(cut) } else { None };
        let kept = own.first_row(q).or(cut).filter(|&kept| kept < p);
        moves.extend(kept.map(|kept| Bite { row: 1, col: kept + 1 }));
        moves
    }
}

fn split(rows: &[u32]) -> (u32, u32, &[u32]) {
    let row = |at| rows.get(at).copied().unwrap_or(0);
    (row(0), row(1), rows.get(2..).unwrap_or_default())
}

#[cfg(test)]
mod tests;
