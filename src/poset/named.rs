//! Orders whose elements are a list of names, and the sequence in which the engine gets them.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::order::Order;
use super::{Cell, Poset, PosetError};

/// What a poison is called that had to be added. For subsets it is the empty set.
pub(super) const ADDED_POISON: &str = "{}";
/// An order that offers more choices at once has too many positions anyway.
const MOST_CANDIDATES: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub(super) names: Vec<String>,
    pub(super) above: Vec<Vec<Cell>>,
}

impl Named {
    /// They go by their largest member and then by size, which keeps the shadows small.
    pub(super) fn subsets(n: u32, most_members: u32) -> Result<Self, PosetError> {
        let ending_in = |last: u32| {
            let others =
                (0..most_members.min(last) as usize).map(move |k| (1..last).combinations(k));
            others.flatten().map(move |others| [others, vec![last]].concat())
        };
        let lasts = (1..=n).take(Poset::MOST_ELEMENTS);
        let subsets = [Vec::new()].into_iter().chain(lasts.flat_map(ending_in));
        let subsets = subsets.take(Poset::MOST_ELEMENTS + 1).collect_vec();
        if subsets.len() > Poset::MOST_ELEMENTS {
            return Err(PosetError::TooManyElements);
        }
        let cells: FxHashMap<_, Cell> = subsets.iter().zip(0..).collect();
        let mut above = vec![Vec::new(); subsets.len()];
        for (cell, subset) in subsets.iter().enumerate().skip(1) {
            for smaller in subset.iter().copied().combinations(subset.len() - 1) {
                above[cells[&smaller]].push(cell);
            }
        }
        let mut names = subsets.iter().map(|subset| subset.iter().join(":")).collect_vec();
        names[0] = ADDED_POISON.into();
        Ok(Self { names, above })
    }

    /// The same order with the poison first, and with every element after those below it. There has to be
    /// at most one element with none below it.
    pub(super) fn sorted(self) -> Result<Self, PosetError> {
        if self.names.len() > Poset::MOST_ELEMENTS {
            return Err(PosetError::TooManyElements);
        }
        let first_try = self.arranged(&self.sequence(|_| 0)?);
        // The element with the most above it tends to start the longest chain.
        let order = Order::new(&first_try.above);
        Ok(first_try.arranged(&first_try.sequence(|cell| order.taken_by(cell))?))
    }

    /// Stays close to the latest elements, so that chains are long and the diagram is small.
    fn sequence(&self, preference: impl Fn(Cell) -> usize) -> Result<Vec<Cell>, PosetError> {
        let cells = 0..self.names.len();
        let mut missing_below = vec![0; cells.len()];
        self.above.iter().flatten().for_each(|&higher| missing_below[higher] += 1);
        let mut ready = cells.clone().filter(|&cell| missing_below[cell] == 0).collect_vec();
        let mut latest_below = vec![0; cells.len()];
        let mut sequence = Vec::new();
        loop {
            let closeness = |&at: &usize| {
                let latest_beside = self.above[ready[at]].iter().map(|&x| latest_below[x]).max();
                (latest_below[ready[at]], latest_beside, preference(ready[at]))
            };
            let candidates = (0..ready.len()).rev().take(MOST_CANDIDATES);
            let Some(at) = candidates.max_by_key(closeness) else { break };
            let cell = ready.remove(at);
            sequence.push(cell);
            for &higher in &self.above[cell] {
                latest_below[higher] = sequence.len();
                missing_below[higher] -= 1;
                ready.extend((missing_below[higher] == 0).then_some(higher));
            }
        }
        let stuck = cells.filter(|&cell| missing_below[cell] > 0).collect_vec();
        if stuck.is_empty() { Ok(sequence) } else { Err(self.cycle_among(&stuck)) }
    }

    /// Each of the `stuck` elements has another below it.
    fn cycle_among(&self, stuck: &[Cell]) -> PosetError {
        let mut below = vec![0; self.names.len()];
        for &cell in stuck {
            self.above[cell].iter().for_each(|&higher| below[higher] = cell);
        }
        let downwards = std::iter::successors(Some(stuck[0]), |&cell| Some(below[cell]));
        let mut cycle = downwards.skip(stuck.len()).take(stuck.len()).unique().collect_vec();
        cycle.reverse();
        let first = cycle.iter().position_min().unwrap_or(0);
        cycle.rotate_left(first);
        cycle.push(cycle[0]);
        PosetError::Cycle(cycle.into_iter().map(|cell| self.names[cell].clone()).collect())
    }

    fn arranged(&self, sequence: &[Cell]) -> Self {
        let mut place = vec![0; sequence.len()];
        sequence.iter().enumerate().for_each(|(at, &cell)| place[cell] = at);
        let above = |&cell: &Cell| self.above[cell].iter().map(|&higher| place[higher]).collect();
        Self {
            names: sequence.iter().map(|&cell| self.names[cell].clone()).collect(),
            above: sequence.iter().map(above).collect(),
        }
    }
}
