//! Splitting a position into its connected *parts*, and telling whether there are too many of those.

use itertools::Itertools;

use super::Point;
use super::diagram::{Diagram, Unnumbered};
use super::order::Order;
use super::set::Set;

/// Making so large a diagram takes about a tenth of a second.
const MOST_DIAGRAM_BYTES: f64 = 2e7;

/// Which points of an order are above which. The poison is left out of every set.
pub(super) struct Relation<const WORDS: usize> {
    pub whole: Set<WORDS>,
    /// For each point, all that is at or above it, and all that is at or below it.
    pub above: Vec<Set<WORDS>>,
    below: Vec<Set<WORDS>>,
}

impl<const WORDS: usize> Relation<WORDS> {
    /// `covers` lists some points above each point, and at least those directly above.
    pub fn new(covers: &[Vec<Point>]) -> Self {
        let points = 1..covers.len();
        let mut above = (0..covers.len()).map(|point| Set::from_iter([point])).collect_vec();
        let mut below = above.clone();
        for point in points.clone().rev() {
            for &higher in &covers[point] {
                above[point] = above[point] | above[higher];
            }
        }
        for point in points.clone() {
            for &higher in &covers[point] {
                below[higher] = below[higher] | below[point];
            }
        }
        Self { whole: points.collect(), above, below }
    }

    /// All of `position` that is connected with `point`.
    pub fn part_with(&self, point: Point, position: Set<WORDS>) -> Set<WORDS> {
        let mut unreached = position;
        let mut waiting = Set::from_iter([point]);
        while let Some(next) = waiting.pop_first() {
            let reached = (self.above[next] | self.below[next]) & unreached;
            unreached = unreached - reached;
            if unreached.is_empty() {
                break;
            }
            waiting = waiting | reached;
        }
        position - unreached
    }

    pub fn is_least_in(&self, point: Point, part: Set<WORDS>) -> bool {
        (part - self.above[point]).is_empty()
    }

    /// A search of the whole order remembers at least so many parts. Finding that out takes at most `bytes`.
    pub fn least_parts(&self, bytes: f64) -> f64 {
        let mut least = 0.0;
        let mut rest = self.whole;
        while let Some(first) = rest.first() {
            let part = self.part_with(first, rest);
            if self.is_least_in(first, part) {
                rest.remove(first);
            } else {
                // Every position of the part that has its core is connected, and has no least element.
                least += self.least_positions(part - self.core(part), bytes);
                rest = rest - part;
            }
        }
        least
    }

    /// A small connected position of a `part`, with all of its minimal elements.
    fn core(&self, part: Set<WORDS>) -> Set<WORDS> {
        let below = |point: Point| self.below[point] & part;
        let minimal: Set<WORDS> = part.points().filter(|&x| below(x).count() == 1).collect();
        let lowest_first = part.points().sorted_by_cached_key(|&x| below(x).count()).collect_vec();
        let mut core: Set<WORDS> = part.first().into_iter().collect();
        while !(minimal - core).is_empty() {
            for &point in &lowest_first {
                let joined = below(point) & minimal;
                if !(joined & core).is_empty() && !(joined - core).is_empty() {
                    core = core | below(point);
                }
            }
        }
        core
    }

    /// The order on these `points` has at least so many positions.
    fn least_positions(&self, points: Set<WORDS>, bytes: f64) -> f64 {
        let listed = points.points().collect_vec();
        let renumbered = |point: Point| 1 + listed.partition_point(|&other| other < point);
        let mut covers = vec![Vec::new()];
        for &point in &listed {
            let mut higher = self.above[point] & points;
            higher.remove(point);
            let mut directly_above = Vec::new();
            while let Some(next) = higher.first() {
                directly_above.push(renumbered(next));
                higher = higher - self.above[next];
            }
            covers.push(directly_above);
        }
        match Diagram::new(&Order::new(&covers), bytes.min(MOST_DIAGRAM_BYTES) as u64) {
            Ok(diagram) => diagram.node(diagram.root()).positions as f64,
            Err(Unnumbered::TooManyPositions) => f64::INFINITY,
            Err(Unnumbered::TooManyNodes) => 2f64.powi(widest_level(&covers) as i32),
        }
    }
}

/// The most points that are equally high. Each subset of those gives a position.
fn widest_level(covers: &[Vec<Point>]) -> usize {
    let mut heights = vec![0; covers.len()];
    for (point, above) in covers.iter().enumerate() {
        for &higher in above {
            heights[higher] = heights[higher].max(heights[point] + 1);
        }
    }
    heights[1..].iter().counts().into_values().max().unwrap_or(0)
}
