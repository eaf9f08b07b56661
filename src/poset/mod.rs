//! Chomp on any finite order. `docs/posets.md` has the rules and the method.
//!
//! A move takes an element and all above it, and the least element is the poison.
//! [`tables::poset`](crate::tables::poset) solves the game.
//!
//! ```
//! use chomp_sieve::poset::{Pairs, Poset};
//! use chomp_sieve::tables::{self, PosetLines};
//!
//! let mut path = Pairs::new();
//! path.add_pair("a", "b")?;
//! path.add_pair("b", "c")?;
//! let posets = ["2x3x5".parse()?, Poset::graph("path", &path)?];
//! let mut moves = Vec::new();
//! tables::poset(&chomp_sieve::Solver::new(), &posets, PosetLines::new(), |line| {
//!     moves.push(line.moves);
//!     Ok(())
//! })?;
//! assert_eq!(moves, [vec!["2:1:3", "2:2:1"], vec!["b"]]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod block;
mod boxes;
mod diagram;
mod findings;
mod grid;
mod leaves;
mod method;
mod named;
mod notation;
mod order;
mod pairs;
mod parts;
mod plan;
mod search;
mod set;
mod solve;
mod sweep;

pub(crate) use grid::Grid;
pub(crate) use method::{KEYS, Method};
pub(crate) use named::Named;
#[cfg(feature = "cli")]
pub(crate) use notation::number;
pub(crate) use order::Point;
pub use pairs::Pairs;
pub(crate) use solve::{Game, Goal, PosetFacts};

use std::sync::Arc;

use itertools::Itertools;

use crate::Error;

/// A finite order to play on. It is read from text such as `3x3x5`, `divisors:720` or `subsets:7,3`.
#[derive(Clone, Debug)]
pub struct Poset(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Box(Vec<u32>),
    Divisors(u128),
    /// With the most members of a subset.
    Subsets(u32, Option<u32>),
    Given(Arc<(String, Named)>),
}

/// An order's elements, as the engine numbers them.
pub(crate) enum Elements {
    Grid(Grid),
    Named(Named),
}

/// Why something is no order that can be played on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PosetError {
    /// The text names no order.
    #[error(
        "name an order such as 3x3x5, divisors:720, subsets:7,3, graph:FILE, graph6:FILE or order:FILE"
    )]
    Malformed,
    /// A side of a box is 0.
    #[error("the sides of a box are positive whole numbers, as in 3x3x5")]
    Side,
    /// The number for Schuh's game is out of range.
    #[error("the number for divisors is a whole number from 1 to 2^64 = {}", 1u128 << 64)]
    Number,
    /// It is past [`Poset::MOST_ELEMENTS`].
    #[error("an order has at most {} elements", Poset::MOST_ELEMENTS)]
    TooManyElements,
    /// Each of these elements is below the next, and the last is the first again.
    #[error("the pairs are no order, since they have the cycle {}", .0.iter().format(" < "))]
    Cycle(Vec<String>),
    /// An edge joins this vertex to itself.
    #[error("an edge joins {0} to itself; a graph to play on has no loops")]
    Loop(String),
}

impl PosetError {
    /// As the fault of the order with this name.
    pub(crate) fn of(self, poset: impl std::fmt::Display) -> Error {
        match self {
            Self::TooManyElements => Error::PastLimit(format!("{poset}: {self}")),
            _ => Error::Request(format!("{poset}: {self}")),
        }
    }
}

impl Poset {
    /// The most elements of an order, with the poison.
    pub const MOST_ELEMENTS: usize = 4096;

    /// The box with these sides, in any number of dimensions.
    pub fn of_sides(sides: &[u32]) -> Result<Self, PosetError> {
        if sides.is_empty() || sides.contains(&0) {
            return Err(PosetError::Side);
        }
        Ok(Self(Kind::Box(sides.into())))
    }

    /// Schuh's game: the divisors of a number from 1 to 2⁶⁴, each below its multiples.
    pub fn divisors(number: u128) -> Result<Self, PosetError> {
        if !(1..=1 << 64).contains(&number) {
            return Err(PosetError::Number);
        }
        Ok(Self(Kind::Divisors(number)))
    }

    /// The subsets of 1 to `n`, or those with at most so many members.
    pub fn subsets(n: u32, most_members: Option<u32>) -> Self {
        Self(Kind::Subsets(n, most_members))
    }

    /// The graph with these edges and vertices. Each edge is above its two ends. Tables call it `name`.
    pub fn graph(name: &str, edges: &Pairs) -> Result<Self, PosetError> {
        Ok(Self(Kind::Given(Arc::new((name.into(), edges.as_graph()?)))))
    }

    /// The order in which the first of each pair is below the second. Tables call it `name`.
    pub fn order(name: &str, pairs: &Pairs) -> Result<Self, PosetError> {
        Ok(Self(Kind::Given(Arc::new((name.into(), pairs.as_order()?)))))
    }

    /// If it is a box.
    #[cfg(feature = "cli")]
    pub(crate) fn sides(&self) -> Option<&[u32]> {
        if let Kind::Box(sides) = &self.0 { Some(sides) } else { None }
    }

    /// If it is Schuh's game.
    #[cfg(feature = "cli")]
    pub(crate) fn number(&self) -> Option<u128> {
        if let Kind::Divisors(number) = self.0 { Some(number) } else { None }
    }

    /// Whether it was made of pairs.
    pub(crate) fn is_given(&self) -> bool {
        matches!(self.0, Kind::Given(_))
    }

    pub(crate) fn elements(&self) -> Result<Elements, PosetError> {
        Ok(match &self.0 {
            Kind::Box(sides) => Elements::Grid(Grid::of_box(sides)?),
            Kind::Divisors(number) => Elements::Grid(Grid::of_divisors(*number)?),
            Kind::Subsets(n, most) => Elements::Named(Named::subsets(*n, most.unwrap_or(*n))?),
            Kind::Given(given) => Elements::Named(given.1.clone()),
        })
    }
}

impl Elements {
    pub fn name(&self, point: Point) -> String {
        match self {
            Self::Grid(grid) => grid.name(point),
            Self::Named(named) => named.names[point].clone(),
        }
    }

    /// For each point, some points above it, and at least those directly above.
    pub fn above(&self) -> Vec<Vec<Point>> {
        match self {
            Self::Grid(grid) => grid.above(),
            Self::Named(named) => named.above.clone(),
        }
    }
}

#[cfg(test)]
mod tests;
