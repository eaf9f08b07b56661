//! Graphs and orders as their users give them.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::named::{ADDED_POISON, Named};
use super::{Point, Poset, PosetError};

/// Names, and pairs of them: the edges of a graph, or elements with one above each. Repeats are harmless.
#[derive(Clone, Debug, Default)]
pub struct Pairs {
    names: Vec<String>,
    points: FxHashMap<String, Point>,
    /// For each name, the second names of its pairs.
    seconds: Vec<BTreeSet<Point>>,
}

impl Pairs {
    /// With no names yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a vertex or an element, which need not be in any pair.
    pub fn add_name(&mut self, name: &str) -> Result<(), PosetError> {
        self.point(name).map(drop)
    }

    /// Adds a pair, and its two names.
    pub fn add_pair(&mut self, first: &str, second: &str) -> Result<(), PosetError> {
        let first = self.point(first)?;
        let second = self.point(second)?;
        self.seconds[first].insert(second);
        Ok(())
    }

    fn point(&mut self, name: &str) -> Result<Point, PosetError> {
        if let Some(&point) = self.points.get(name) {
            return Ok(point);
        }
        if self.names.len() == Poset::MOST_ELEMENTS {
            return Err(PosetError::TooManyElements);
        }
        self.points.insert(name.into(), self.names.len());
        self.names.push(name.into());
        self.seconds.push(BTreeSet::new());
        Ok(self.names.len() - 1)
    }

    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    pub(crate) fn has_name(&self, name: &str) -> bool {
        self.points.contains_key(name)
    }

    /// Whether these are a pair, either way round.
    pub(crate) fn has_edge(&self, a: &str, b: &str) -> bool {
        let Some((&a, &b)) = self.points.get(a).zip(self.points.get(b)) else { return false };
        self.seconds[a].contains(&b) || self.seconds[b].contains(&a)
    }

    /// Whether a chain of pairs leads from one name to the other.
    pub(crate) fn is_at_most(&self, lower: &str, upper: &str) -> bool {
        let Some((&lower, upper)) = self.points.get(lower).zip(self.points.get(upper)) else {
            return false;
        };
        let mut reached = BTreeSet::from([lower]);
        let mut waiting = vec![lower];
        while let Some(point) = waiting.pop() {
            waiting.extend(self.seconds[point].iter().filter(|&&higher| reached.insert(higher)));
        }
        reached.contains(upper)
    }

    /// The pairs, with one that is given both ways round only once.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        let points = 0..self.names.len();
        let pairs = points.flat_map(|a| self.seconds[a].iter().map(move |&b| (a, b)));
        pairs.filter(|&(a, b)| a <= b || !self.seconds[b].contains(&a))
    }

    /// A name for it that nothing else has.
    fn added_poison(&self) -> String {
        let mut name = String::from(ADDED_POISON);
        while self.points.contains_key(&name) {
            name.push('\'');
        }
        name
    }

    pub(super) fn as_order(&self) -> Result<Named, PosetError> {
        let strictly_above = |(point, seconds): (Point, &BTreeSet<Point>)| {
            seconds.iter().copied().filter(|&second| second != point).collect()
        };
        let above = self.seconds.iter().enumerate().map(strictly_above).collect();
        let mut order = Named { names: self.names.clone(), above };
        let mut is_minimal = vec![true; self.names.len()];
        order.above.iter().flatten().for_each(|&higher| is_minimal[higher] = false);
        let minimal = is_minimal.into_iter().positions(|is_minimal| is_minimal).collect_vec();
        if minimal.len() != 1 {
            order.names.push(self.added_poison());
            order.above.push(minimal);
        }
        order.sorted()
    }

    pub(super) fn as_graph(&self) -> Result<Named, PosetError> {
        // A colon joins the ends of an edge, so a vertex that has one in its name is quoted.
        let quoted =
            |name: &String| if name.contains(':') { format!("\"{name}\"") } else { name.clone() };
        let vertices = self.names.len();
        let mut names = self.names.iter().map(quoted).collect_vec();
        let mut above = vec![Vec::new(); vertices];
        for (a, b) in self.edges().take(Poset::MOST_ELEMENTS) {
            if a == b {
                return Err(PosetError::Loop(names[a].clone()));
            }
            above[a].push(names.len());
            above[b].push(names.len());
            names.push(format!("{}:{}", names[a], names[b]));
        }
        above.resize(names.len(), Vec::new());
        names.push(self.added_poison());
        above.push((0..vertices).collect());
        Named { names, above }.sorted()
    }
}
