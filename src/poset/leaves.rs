//! The work on leaves, from tables that each thread makes when it first needs them.

use rustc_hash::FxHashMap;

use super::diagram::{Diagram, LeafBits as Bits, NodeId, Span};

const BYTES_PER_TABLE: usize = 96;

pub(super) struct Leaves<'a> {
    diagram: &'a Diagram,
    /// For a target and a source: the positions of the target that can move to each one of the source.
    parents: FxHashMap<(NodeId, NodeId), Box<[Bits]>>,
    bytes: usize,
    most_bytes: usize,
}

impl<'a> Leaves<'a> {
    /// The tables are forgotten whenever they pass `most_bytes`.
    pub fn new(diagram: &'a Diagram, most_bytes: usize) -> Self {
        Self { diagram, parents: FxHashMap::default(), bytes: 0, most_bytes }
    }

    /// Replaces the `marks` of the positions that are known not to be P by the P-positions.
    #[inline]
    pub fn sieve(&mut self, leaf: NodeId, marks: &mut [u64]) {
        let node = self.diagram.node(leaf);
        let mut open = !read(marks, 0) & first(node.positions);
        let mut p_positions: Bits = 0;
        if open != 0 {
            let parents = self.parents(leaf, leaf);
            while open != 0 {
                let bit = open.trailing_zeros();
                p_positions |= 1 << bit;
                open &= !parents[bit as usize];
            }
        }
        marks[node.words - 1] = (p_positions >> 64) as u64;
        marks[0] = p_positions as u64;
    }

    /// Sets each bit of the leaf `target` whose position a move takes to a set bit of `source`.
    #[inline]
    pub fn widen(&mut self, target: Span, to: &mut [u64], source: Span, from: &[u64]) {
        let all = read(from, source.start / 64) >> (source.start % 64);
        let mut widened = all & first(self.diagram.node(source.node).positions);
        if widened != 0 && target.node != source.node {
            let mut set = widened;
            let parents = self.parents(target.node, source.node);
            widened = 0;
            while set != 0 {
                widened |= parents[set.trailing_zeros() as usize];
                set &= set - 1;
            }
        }
        let word = target.start / 64;
        let words = self.diagram.node(target.node).words;
        to[word] |= widened as u64;
        to[word + words - 1] |= (widened >> 64) as u64;
    }

    #[inline]
    fn parents(&mut self, target: NodeId, source: NodeId) -> &[Bits] {
        if self.bytes > self.most_bytes {
            *self = Self::new(self.diagram, self.most_bytes);
        }
        self.parents.entry((target, source)).or_insert_with(|| {
            let table = table(self.diagram, target, source);
            self.bytes += size_of_val(&table[..]) + BYTES_PER_TABLE;
            table
        })
    }
}

/// A leaf lies within the two words from its first.
#[inline]
fn read(words: &[u64], first: usize) -> Bits {
    Bits::from(words[first]) | Bits::from(words[(first + 1).min(words.len() - 1)]) << 64
}

#[inline]
fn first(positions: u64) -> Bits {
    Bits::MAX >> (u64::from(Bits::BITS) - positions)
}

/// If the two are the same, this is for the moves within the leaf, and a position counts as its own parent.
#[cold]
fn table(diagram: &Diagram, target: NodeId, source: NodeId) -> Box<[Bits]> {
    let mut parents = vec![0; diagram.node(source).positions as usize];
    let mut add = |target: Span, source: Span| {
        diagram.pair(target, source, &|_| false, &mut |to, from| {
            for at in 0..diagram.node(to.node).positions as usize {
                parents[from.start + at] |= 1 << (to.start + at);
            }
        });
    };
    add(Span::of(target), Span::of(source));
    let mut spans = Vec::from_iter((target == source).then_some(Span::of(target)));
    while let Some(span) = spans.pop() {
        if let Some((lower, upper)) = diagram.halves(span) {
            let chain = diagram.node(span.node).chain;
            diagram.by_height(lower, chain).for_each(|left| add(upper, left));
            spans.extend([lower, upper]);
        }
    }
    parents.into()
}
