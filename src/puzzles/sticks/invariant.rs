//! Holding an invariant against the search, for every position in a box of counts.

use super::{Proof, SolvedSticks, StickMove, Sticks, SticksError, prove_invariant};
use crate::game::Outcome;

/// The default box is the largest, up to 12 of each length, that is searched in a few seconds.
const DEFAULT_POSITIONS: u64 = 12_000_000;

/// One position of the stick game, as the search finds it and as an invariant predicts it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StickPosition {
    /// The position.
    pub sticks: Sticks,
    /// Who wins, by search.
    pub outcome: Outcome,
    /// Who wins, by the invariant.
    pub predicted: Outcome,
    /// Its Grundy value.
    pub grundy: u8,
    /// Every move that leaves a P-position.
    pub winning_moves: Vec<StickMove>,
}

/// How an invariant fared.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InvariantCheck {
    /// The positions that were tested.
    pub positions: u64,
    /// Those that it gets wrong.
    pub wrong: u64,
    /// The one of those with the least total length.
    pub smallest: Option<Sticks>,
    /// What was confirmed or proved, a sentence a line.
    pub summary: String,
    /// A sentence that names the smallest counterexample, if there is one.
    pub refutation: Option<String>,
}

/// The position with `up_to` sticks of each length, and the number of positions below it.
pub(crate) fn largest_in_box(max_length: usize, up_to: u64) -> Result<(Sticks, u64), SticksError> {
    let count = up_to.try_into().unwrap_or(u32::MAX);
    let largest = Sticks::new(&vec![count; max_length.min(Sticks::MAX_LENGTH + 1)])?;
    Ok((largest, SolvedSticks::size(&largest)?))
}

pub(crate) fn default_up_to(max_length: usize) -> u64 {
    let is_quick =
        |&count: &u64| largest_in_box(max_length, count).is_ok_and(|x| x.1 <= DEFAULT_POSITIONS);
    (1..=12).take_while(is_quick).last().unwrap_or(1)
}

impl InvariantCheck {
    /// Records a position.
    pub(crate) fn add(
        &mut self,
        &StickPosition { sticks, outcome, predicted, .. }: &StickPosition,
    ) {
        self.positions += 1;
        if outcome != predicted {
            self.wrong += 1;
            self.smallest = Some(self.smallest.map_or(sticks, |smallest| smallest.min(sticks)));
        }
    }

    /// Puts the result in words. `invariant` is the user's, or `None` for r = s.
    pub(crate) fn conclude(
        &mut self,
        invariant: Option<&str>,
        largest: Sticks,
    ) -> Result<(), SticksError> {
        let max_length = largest.counts().len();
        let up_to = largest.counts()[0];
        let range = format!("with at most {up_to} sticks of each length up to {max_length}");
        let name = invariant.map_or("r = s", str::trim);
        let Self { positions, wrong, .. } = &*self;
        let mut summary = Vec::new();
        let refutation = self.smallest.map(|sticks| {
            format!("sticks: {name} is wrong in {wrong} of {positions} positions {range}; among them, the smallest counterexample is {sticks}")
        });
        if refutation.is_none() {
            summary.push(format!(
                "sticks: {name} agrees with search in all {positions} positions {range}"
            ));
        }
        if invariant.is_none() {
            summary.push(proof(max_length)?);
        }
        if max_length == 4 {
            summary.push(puzzle()?);
        }
        self.summary = summary.join("\n");
        self.refutation = refutation;
        Ok(())
    }
}

fn proof(max_length: usize) -> Result<String, SticksError> {
    Ok(match prove_invariant(max_length)? {
        Proof::Holds { representatives } => format!(
            "sticks: r = s is proved for all counts of lengths up to {max_length}, by a finite check of {representatives} positions"
        ),
        Proof::Fails { smallest } => {
            let first_length =
                smallest.counts().iter().rposition(|&count| count > 0).unwrap_or(0) + 1;
            format!(
                "sticks: r = s holds for all counts only with lengths below {first_length}; it first breaks at {smallest}"
            )
        }
    })
}

fn puzzle() -> Result<String, SticksError> {
    let start = Sticks::new(&[1, 0, 0, 4])?;
    let outcome = SolvedSticks::reachable_from(&start)?.outcome(&start);
    let winner = if outcome == Some(Outcome::P) { "second" } else { "first" };
    Ok(format!("sticks: from one 1 and four 4s the {winner} player wins"))
}
