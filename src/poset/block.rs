//! Solving the positions of one node, on one thread.
//!
//! In plain words:
//!
//! ```text
//! solve(node):
//!     shadow = nothing
//!     for each height of the node's first chain, from 0 up:
//!         shadow = the positions of this height that one step down the chain takes into the shadow
//!         mark them
//!         solve(the positions of this height)
//!         add their P-positions to the shadow
//! ```
//!
//! A position is P if it is never marked. Three things make this quick:
//!
//! 1. Where a step down leaves the later chains alone, the shadow is copied in whole words.
//! 2. Elsewhere it is moved leaf by leaf. Few of its bits are set, and each has a mask of those that it sets.
//! 3. Within a leaf, each P-position marks all that can move to it with one such mask.

use std::mem::{swap, take};

use super::diagram::{Diagram, Node, NodeId, Span};
use super::leaves::Leaves;
use crate::Error;
use crate::runtime::Progress;

pub(super) struct BlockSolver<'a> {
    diagram: &'a Diagram,
    progress: &'a Progress,
    leaves: Leaves<'a>,
    /// For each chain, room for the shadows of two heights.
    shadows: Vec<[Vec<u64>; 2]>,
    /// The heights that each chain has yet to solve, with the next one last.
    waiting: Vec<Span>,
}

impl<'a> BlockSolver<'a> {
    /// `shadow_words` is the size of the largest shadow of each chain.
    pub fn new(
        diagram: &'a Diagram,
        progress: &'a Progress,
        shadow_words: &[usize],
        table_bytes: usize,
    ) -> Self {
        let shadows = shadow_words.iter().map(|&words| [vec![0; words], vec![0; words]]).collect();
        let leaves = Leaves::new(diagram, table_bytes);
        Self { diagram, progress, leaves, shadows, waiting: Vec::new() }
    }

    /// Replaces the `marks` of the positions that are known not to be P by the P-positions.
    #[inline]
    pub fn solve(&mut self, node: NodeId, marks: &mut [u64]) -> Result<(), Error> {
        if self.diagram.node(node).is_leaf() {
            self.leaves.sieve(node, marks);
            return Ok(());
        }
        self.solve_by_height(node, marks)
    }

    fn solve_by_height(&mut self, node: NodeId, marks: &mut [u64]) -> Result<(), Error> {
        self.progress.check()?;
        let diagram = self.diagram;
        let earlier = self.waiting.len();
        let chain = diagram.node(node).chain;
        // The lowest heights are solved together if they are one leaf.
        let mut lowest = Span::of(node);
        while let part = diagram.node(lowest.node)
            && part.chain == chain
            && !part.is_leaf()
        {
            self.waiting.push(Span { node: part.upper, start: part.split });
            lowest.node = part.lower;
        }
        self.solve(lowest.node, marks)?;

        let [mut shadow, mut next] = take(&mut self.shadows[usize::from(chain)]);
        let mut previous = None;
        for at in (earlier..self.waiting.len()).rev() {
            let Span { node, start } = self.waiting[at];
            let (solved, marks) = marks.split_at_mut(start / 64);
            let marks = &mut marks[..diagram.node(node).words];
            // Nothing would read the shadow of the last height, so it goes straight into the marks.
            let is_last = at == earlier;
            let target = if is_last { &mut *marks } else { cleared(&mut next[..marks.len()]) };
            match previous {
                Some(previous) => self.widen(node, target, Span::of(previous), &shadow),
                None => (diagram.by_height(lowest, chain))
                    .for_each(|source| self.widen(node, target, source, solved)),
            }
            if is_last {
                self.solve(node, marks)?;
            } else {
                add(marks, &next);
                self.solve(node, marks)?;
                add(&mut next, marks);
                swap(&mut shadow, &mut next);
                previous = Some(node);
            }
        }
        self.waiting.truncate(earlier);
        self.shadows[usize::from(chain)] = [shadow, next];
        Ok(())
    }

    /// Sets each bit of `target` whose position a move takes to a set bit of `source`.
    #[inline]
    pub fn widen(&mut self, target: NodeId, to: &mut [u64], source: Span, from: &[u64]) {
        let diagram = self.diagram;
        diagram.pair(Span::of(target), source, &Node::is_leaf, &mut |target, source| {
            let node = diagram.node(target.node);
            if node.is_leaf() {
                self.leaves.widen(target, to, source, from);
            } else {
                add(&mut to[target.start / 64..][..node.words], &from[source.start / 64..]);
            }
        });
    }
}

fn cleared(bits: &mut [u64]) -> &mut [u64] {
    bits.fill(0);
    bits
}

/// Sets the bits of `to` that are set in `from`.
#[inline]
pub(super) fn add(to: &mut [u64], from: &[u64]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to |= from);
}
