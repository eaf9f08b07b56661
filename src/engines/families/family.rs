//! Following one family until it ends or repeats a state.

use std::ops::RangeInclusive;

use super::children::Strips;
use super::lengths::{Children, Lengths};
use super::proof::Proof;
use crate::Error;
use crate::engines::Fate;
use crate::engines::fate::{period_start, shortest_period};
use crate::runtime::Progress;

#[derive(Debug)]
pub struct Family {
    /// The least second row: the length of the third.
    pub first_q: u32,
    /// p − q for each q from the first on, through one period at most.
    excess: Box<[u32]>,
    pub most_excess: u32,
    /// The excesses of its period, from the least to the greatest.
    reach: RangeInclusive<u32>,
    pub end: End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// Cutting the first row to this length wins from anything longer.
    Cut(u32),
    Period(usize),
    /// With the cycle that a proof would need, if all its rivals have settled.
    Unsettled(Option<u64>),
}

/// The families that one depends on.
pub struct Kin<'a> {
    /// `[q]` has the lower rows cut to q columns, for each q below their own width.
    pub narrower: Vec<&'a Family>,
    /// First its children, which the bites in the lower rows lead to. Then those with the same lower rows
    /// and a lesser Grundy value.
    pub rivals: Vec<&'a Family>,
    pub children: usize,
}

impl<'a> Kin<'a> {
    pub fn children(&self) -> &[&'a Family] {
        &self.rivals[..self.children]
    }

    fn lesser(&self) -> &[&'a Family] {
        &self.rivals[self.children..]
    }
}

impl Family {
    fn new(first_q: u32, excess: Vec<u32>, end: End) -> Self {
        let most_excess = excess.iter().copied().max().unwrap_or(0);
        let period = if let End::Period(period) = end { period } else { 0 };
        let pattern = excess[excess.len() - period..].iter().copied();
        let reach = pattern.clone().min().unwrap_or(0)..=pattern.max().unwrap_or(0);
        Self { first_q, excess: excess.into(), most_excess, reach, end }
    }

    pub fn bytes(&self) -> u64 {
        4 * self.excess.len() as u64
    }

    /// p − q for each q from this one on, for as long as there is a p and it is known.
    pub fn excess_from(&self, q: u32) -> impl Iterator<Item = u32> {
        let at = (q - self.first_q) as usize;
        let (start, at) = match self.end {
            End::Period(period) if at >= self.excess.len() => {
                let start = self.excess.len() - period;
                (start, start + (at - start) % period)
            }
            End::Period(period) => (self.excess.len() - period, at),
            End::Cut(_) | End::Unsettled(_) => (self.excess.len(), at.min(self.excess.len())),
        };
        self.excess[at..].iter().chain(self.excess[start..].iter().cycle()).copied()
    }

    /// The first row that it has with the second row `q`.
    pub fn first_row(&self, q: u32) -> Option<u32> {
        self.excess_from(q).next().map(|excess| q + excess)
    }

    /// The q from which it has ended or is periodic.
    pub fn settled_from(&self) -> Option<u32> {
        let end = self.first_q + self.excess.len() as u32;
        match self.end {
            End::Cut(_) => Some(end),
            End::Period(period) => Some(end - period as u32),
            End::Unsettled(_) => None,
        }
    }

    /// Its period, if that may have one of these excesses.
    pub fn period_within(&self, excesses: &RangeInclusive<u32>) -> Option<u64> {
        let End::Period(period) = self.end else { return None };
        let is_apart = self.reach.end() < excesses.start() || excesses.end() < self.reach.start();
        (!is_apart).then_some(period as u64)
    }

    pub fn into_fate(self) -> Fate {
        match self.end {
            End::Cut(_) if self.excess.is_empty() => Fate::Barren,
            End::Cut(last_q) => Fate::Finite { last_q },
            End::Period(period) => Fate::repeating(self.first_q, self.excess.into(), period),
            End::Unsettled(_) => Fate::Unsettled,
        }
    }

    /// `reader` reads the children among its `kin`.
    pub fn follow(
        kin: &Kin,
        reader: &mut impl Children,
        last_q: u32,
        progress: &Progress,
    ) -> Result<Self, Error> {
        let narrower = &kin.narrower;
        let first_q = narrower.len() as u32;
        let mut excess = Vec::new();
        // The first rows that a bite in the second row rules out. None is empty.
        let mut used = Lengths::default();
        used.insert(0);
        for (q, family) in (0..=last_q).zip(narrower) {
            match family.first_row(q) {
                Some(p) if p == q => return Ok(Self::new(first_q, excess, End::Cut(q))),
                p => p.into_iter().for_each(|p| used.insert(p)),
            }
        }

        let mut proof = Proof::new(&kin.rivals, first_q);
        let mut lesser = Strips::new(kin.lesser(), first_q);
        for q in first_q..=last_q {
            if let Some(start) = proof.as_mut().and_then(|proof| proof.start_of_repeat(q, &used)) {
                return Ok(Self::periodic(first_q, excess, (start - first_q) as usize));
            }
            progress.check()?;
            lesser.move_to(q);
            let least = reader.least_free(q, &used, &lesser) - q;
            excess.push(least);
            used.insert(q + least);
            if least == 0 {
                return Ok(Self::new(first_q, excess, End::Cut(q)));
            }
            proof.iter_mut().for_each(|proof| proof.note(q, least));
        }
        Ok(Self::new(first_q, excess, End::Unsettled(proof.map(|proof| proof.cycle()))))
    }

    /// For an `excess` that goes on by repeating all from `from` on.
    fn periodic(first_q: u32, mut excess: Vec<u32>, from: usize) -> Self {
        let period = shortest_period(&excess[from..]);
        excess.truncate(period_start(&excess, period) + period);
        Self::new(first_q, excess, End::Period(period))
    }
}
