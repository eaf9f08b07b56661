//! Positions and moves of the stick game.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::SticksError;
use crate::game::{Outcome, whole_number};

/// How many sticks there are of each length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sticks {
    counts: [u32; Self::MAX_LENGTH],
    max_length: usize,
}

/// A move of the stick game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StickMove {
    /// Removes n sticks of length n.
    Remove(usize),
    /// Breaks one stick into two of these lengths, the shorter first.
    Break(usize, usize),
}

impl StickMove {
    /// Every kind of move: the removals, then the breaks by the length of the stick.
    pub(crate) fn all(max_length: usize) -> impl Iterator<Item = Self> {
        let breaks = |length| (1..=length / 2).map(move |short| Self::Break(short, length - short));
        (1..=max_length).map(Self::Remove).chain((2..=max_length).flat_map(breaks))
    }
}

impl fmt::Display for StickMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Remove(length) => write!(f, "remove_{length}"),
            Self::Break(short, long) => write!(f, "break_{short}+{long}"),
        }
    }
}

impl Sticks {
    /// The longest stick that a game can have.
    pub const MAX_LENGTH: usize = 12;

    /// The position with `counts[0]` sticks of length 1, `counts[1]` of length 2, and so on.
    pub fn new(counts: &[u32]) -> Result<Self, SticksError> {
        if !(1..=Self::MAX_LENGTH).contains(&counts.len()) {
            return Err(SticksError::Lengths);
        }
        let mut sticks = Self { counts: [0; Self::MAX_LENGTH], max_length: counts.len() };
        sticks.counts_mut().copy_from_slice(counts);
        Ok(sticks)
    }

    /// The counts, from length 1 up.
    pub fn counts(&self) -> &[u32] {
        &self.counts[..self.max_length]
    }

    pub(super) fn counts_mut(&mut self) -> &mut [u32] {
        &mut self.counts[..self.max_length]
    }

    /// The length of all sticks together.
    pub fn total_length(&self) -> u64 {
        (1..).zip(self.counts()).map(|(length, &count)| length * u64::from(count)).sum()
    }

    /// What `stick_move` leaves, or `None` if it is not legal here.
    #[inline(always)]
    pub fn after(mut self, stick_move: StickMove) -> Option<Self> {
        let mut change = |length: usize, by: i32| {
            let count = self.counts_mut().get_mut(length.checked_sub(1)?)?;
            count.checked_add_signed(by).map(|changed| *count = changed)
        };
        match stick_move {
            StickMove::Remove(length) => change(length, -i32::try_from(length).ok()?)?,
            StickMove::Break(short, long) => {
                change(short.checked_add(long)?, -1)?;
                change(short, 1)?;
                change(long, 1)?;
            }
        }
        Some(self)
    }

    /// Every legal move, with what it leaves.
    pub fn moves(self) -> impl Iterator<Item = (StickMove, Self)> {
        StickMove::all(self.max_length).filter_map(move |x| Some((x, self.after(x)?)))
    }

    /// r, the odd-length sticks mod 2, and s, the even-length sticks mod 3.
    pub fn residues(&self) -> (u32, u32) {
        let sum = |skip, modulus| {
            self.counts().iter().skip(skip).step_by(2).map(|x| x % modulus).sum::<u32>() % modulus
        };
        (sum(0, 2), sum(1, 3))
    }

    /// The outcome that the invariant r = s predicts.
    pub fn predicted(&self) -> Outcome {
        let (r, s) = self.residues();
        Outcome::p_if(r == s)
    }

    /// Every position with no count above this one's, in lexicographic order.
    pub(crate) fn counts_up_to(self) -> impl Iterator<Item = Self> {
        let none = Self { counts: [0; Self::MAX_LENGTH], ..self };
        std::iter::successors(Some(none), move |sticks| {
            let mut next = *sticks;
            let most = self.counts();
            let raised = (0..most.len()).rfind(|&at| next.counts[at] < most[at])?;
            next.counts[raised] += 1;
            next.counts[raised + 1..].fill(0);
            Some(next)
        })
    }
}

/// The order of counterexamples: by total length, then lexicographic.
impl Ord for Sticks {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.total_length(), self.counts()).cmp(&(other.total_length(), other.counts()))
    }
}

impl PartialOrd for Sticks {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Sticks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.counts().iter().format(" "))
    }
}

/// The counts as people write them: `1,0,0,4`, `1 0 0 4` or `(1, 0, 0, 4)`.
impl FromStr for Sticks {
    type Err = SticksError;

    fn from_str(text: &str) -> Result<Self, SticksError> {
        let inner = text.trim().trim_matches(['(', ')', '[', ']', '{', '}']);
        let counts = inner.split([',', ';', ' ', '\t']).filter(|count| !count.is_empty());
        let counts: Option<Vec<u32>> =
            counts.map(|x| x.parse().ok().or_else(|| whole_number(x)?.try_into().ok())).collect();
        Self::new(&counts.ok_or(SticksError::Malformed)?)
    }
}
