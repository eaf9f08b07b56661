//! Orders whose elements are a list of names, and the sequence in which the engine gets them.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::order::Order;
use super::{Point, Poset, PosetError};

/// What a poison is called that had to be added. For subsets it is the empty set.
pub(super) const ADDED_POISON: &str = "{}";
/// An order that offers more choices at once has too many positions anyway.
const MOST_CANDIDATES: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub(super) names: Vec<String>,
    pub(super) above: Vec<Vec<Point>>,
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
        let points: FxHashMap<_, Point> = subsets.iter().zip(0..).collect();
        let mut above = vec![Vec::new(); subsets.len()];
        for (point, subset) in subsets.iter().enumerate().skip(1) {
            for smaller in subset.iter().copied().combinations(subset.len() - 1) {
                above[points[&smaller]].push(point);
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
        Ok(first_try.arranged(&first_try.sequence(|point| order.taken_by(point))?))
    }

    /// Stays close to the latest elements, so that chains are long and the diagram is small.
    fn sequence(&self, preference: impl Fn(Point) -> usize) -> Result<Vec<Point>, PosetError> {
        let points = 0..self.names.len();
        let mut missing_below = vec![0; points.len()];
        self.above.iter().flatten().for_each(|&higher| missing_below[higher] += 1);
        let mut ready = points.clone().filter(|&point| missing_below[point] == 0).collect_vec();
        let mut latest_below = vec![0; points.len()];
        let mut sequence = Vec::new();
        loop {
            let closeness = |&at: &usize| {
                let latest_beside = self.above[ready[at]].iter().map(|&x| latest_below[x]).max();
                (latest_below[ready[at]], latest_beside, preference(ready[at]))
            };
            let candidates = (0..ready.len()).rev().take(MOST_CANDIDATES);
            let Some(at) = candidates.max_by_key(closeness) else { break };
            let point = ready.remove(at);
            sequence.push(point);
            for &higher in &self.above[point] {
                latest_below[higher] = sequence.len();
                missing_below[higher] -= 1;
                ready.extend((missing_below[higher] == 0).then_some(higher));
            }
        }
        let stuck = points.filter(|&point| missing_below[point] > 0).collect_vec();
        if stuck.is_empty() { Ok(sequence) } else { Err(self.cycle_among(&stuck)) }
    }

    /// Each of the `stuck` elements has another below it.
    fn cycle_among(&self, stuck: &[Point]) -> PosetError {
        let mut below = vec![0; self.names.len()];
        for &point in stuck {
            self.above[point].iter().for_each(|&higher| below[higher] = point);
        }
        let downwards = std::iter::successors(Some(stuck[0]), |&point| Some(below[point]));
        let mut cycle = downwards.skip(stuck.len()).take(stuck.len()).unique().collect_vec();
        cycle.reverse();
        let first = cycle.iter().position_min().unwrap_or(0);
        cycle.rotate_left(first);
        cycle.push(cycle[0]);
        PosetError::Cycle(cycle.into_iter().map(|point| self.names[point].clone()).collect())
    }

    fn arranged(&self, sequence: &[Point]) -> Self {
        let mut place = vec![0; sequence.len()];
        sequence.iter().enumerate().for_each(|(at, &point)| place[point] = at);
        let above =
            |&point: &Point| self.above[point].iter().map(|&higher| place[higher]).collect();
        Self {
            names: sequence.iter().map(|&point| self.names[point].clone()).collect(),
            above: sequence.iter().map(above).collect(),
        }
    }
}
