//! Numbering the positions of an order, with a bit for each.
//!
//! A *node* is what is still allowed once the heights of the first chains are chosen. Its *top* is the
//! highest allowed element of the next chain. Its positions are those without the top, which are the
//! positions of its *lower* node, and then those with it, which are the positions of its *upper* node.
//!
//! A node with few positions is a *leaf*. A leaf starts a new word, and has its bits side by side.

use rustc_hash::FxHashMap;

use super::order::{Element, Order};

/// A bit for each position of a leaf. Larger leaves are no quicker, since their tables leave the cache.
pub(super) type LeafBits = u128;

pub(super) const MOST_POSITIONS: u64 = 1_000_000_000_000_000;
/// What a node takes while the diagram is made, besides its heights.
const BYTES_PER_NODE: u64 = 140;

pub(super) type NodeId = u32;
/// Nothing more is allowed, which leaves one position.
const END: NodeId = 0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub lower: NodeId,
    pub upper: NodeId,
    pub top: Element,
    pub chain: u16,
    pub positions: u64,
    pub words: usize,
    /// The bit at which the positions of the upper node start.
    pub split: usize,
}

impl Node {
    pub fn is_leaf(&self) -> bool {
        self.positions <= LeafBits::BITS.into()
    }
}

/// The positions of a node, whose bits begin at `start`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub node: NodeId,
    pub start: usize,
}

impl Span {
    pub fn of(node: NodeId) -> Self {
        Self { node, start: 0 }
    }
}

/// Why there is no diagram.
#[derive(Clone, Copy, Debug)]
pub(super) enum Unnumbered {
    TooManyPositions,
    /// The memory ran out.
    TooManyNodes,
}

#[derive(Debug)]
pub(super) struct Diagram {
    /// Each comes after its lower and its upper node, so the whole order is the last.
    pub nodes: Vec<Node>,
}

impl Diagram {
    /// Gives up once it has taken so many `bytes`.
    pub fn new(order: &Order, bytes: u64) -> Result<Self, Unnumbered> {
        let end =
            Node { lower: END, upper: END, top: !0, chain: !0, positions: 1, words: 1, split: 0 };
        let whole = order.whole();
        let mut builder =
            Builder { order, chains: whole.len(), nodes: vec![end], known: <_>::default(), bytes };
        builder.node(&whole)?;
        builder.nodes.shrink_to_fit();
        Ok(Self { nodes: builder.nodes })
    }

    pub fn root(&self) -> NodeId {
        self.nodes.len() as NodeId - 1
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    /// The positions without the top, and those with it. The end has no top.
    #[inline]
    pub fn halves(&self, span: Span) -> Option<(Span, Span)> {
        let node = self.node(span.node);
        let upper = Span { node: node.upper, start: span.start + node.split };
        (span.node != END).then_some((Span { node: node.lower, ..span }, upper))
    }

    /// The positions of `span` for each height of `chain`, from the greatest height down to 0.
    #[inline]
    pub fn by_height(&self, span: Span, chain: u16) -> impl Iterator<Item = Span> {
        let mut rest = Some(span);
        std::iter::from_fn(move || {
            let span = rest.take()?;
            if self.node(span.node).chain != chain {
                return Some(span);
            }
            let (lower, upper) = self.halves(span)?;
            rest = Some(lower);
            Some(upper)
        })
    }

    /// Pairs each position of `target` with what a move leaves of it, where that move leaves `source` of
    /// the whole. Both are divided until they are the same node, or the target is `small`.
    pub fn pair(
        &self,
        mut target: Span,
        mut source: Span,
        small: &impl Fn(&Node) -> bool,
        visit: &mut impl FnMut(Span, Span),
    ) {
        while target.node != source.node && !small(self.node(target.node)) {
            let to = self.node(target.node);
            let from = self.node(source.node);
            let mut highest = source;
            if from.chain == to.chain {
                highest = Span { node: from.upper, start: source.start + from.split };
            }
            let upper = Span { node: to.upper, start: target.start + to.split };
            self.pair(upper, highest, small, visit);
            if from.top == to.top {
                source.node = from.lower;
            }
            target.node = to.lower;
        }
        visit(target, source);
    }

    /// The bit of a position among those of `node`.
    pub fn bit_of(&self, order: &Order, node: NodeId, heights: &[u16]) -> usize {
        let mut span = Span::of(node);
        while let Some((lower, upper)) = self.halves(span) {
            span = if order.has(heights, self.node(span.node).top) { upper } else { lower };
        }
        span.start
    }

    /// Visits, in order, the positions of `span` whose bits are set. Each is given as the highest element of
    /// each chain, after the `tops` of the chains before.
    pub fn each_set<E>(
        &self,
        span: Span,
        bits: &[u64],
        tops: &mut Vec<Element>,
        visit: &mut impl FnMut(&[Element]) -> Result<(), E>,
    ) -> Result<(), E> {
        // Each span with the number of tops above it, and its own. A call for each would need a deep stack.
        let mut waiting = vec![(span, tops.len(), None)];
        while let Some((mut span, earlier, top)) = waiting.pop() {
            tops.truncate(earlier);
            tops.extend(top);
            while let node = self.node(span.node)
                && !node.is_leaf()
                && let Some((lower, upper)) = self.halves(span)
            {
                waiting.push((upper, tops.len(), Some(node.top)));
                span = lower;
            }
            self.each_set_in_leaf(span, bits, tops, visit)?;
        }
        Ok(())
    }

    fn each_set_in_leaf<E>(
        &self,
        leaf: Span,
        bits: &[u64],
        tops: &mut Vec<Element>,
        visit: &mut impl FnMut(&[Element]) -> Result<(), E>,
    ) -> Result<(), E> {
        let earlier = tops.len();
        let words = &bits[leaf.start / 64..][..self.node(leaf.node).words];
        for (word, &set) in words.iter().enumerate() {
            let mut set = set;
            while set != 0 {
                self.add_tops(leaf.node, 64 * word + set.trailing_zeros() as usize, tops);
                visit(tops)?;
                tops.truncate(earlier);
                set &= set - 1;
            }
        }
        Ok(())
    }

    fn add_tops(&self, node: NodeId, bit: usize, tops: &mut Vec<Element>) {
        let mut span = Span::of(node);
        while let Some((lower, upper)) = self.halves(span) {
            if bit >= upper.start {
                tops.push(self.node(span.node).top);
                span = upper;
            } else {
                span = lower;
            }
        }
    }

    /// The number of positions that fit under these heights.
    pub fn positions_within(&self, order: &Order, heights: &[u16]) -> u64 {
        let mut counts = vec![1; self.nodes.len()];
        for (id, node) in self.nodes.iter().enumerate().skip(1) {
            counts[id] = counts[node.lower as usize];
            if order.has(heights, node.top) {
                counts[id] += counts[node.upper as usize];
            }
        }
        counts[self.root() as usize]
    }
}

struct Builder<'a> {
    order: &'a Order,
    chains: usize,
    nodes: Vec<Node>,
    known: FxHashMap<Box<[u16]>, NodeId>,
    /// What further nodes may take.
    bytes: u64,
}

impl Builder<'_> {
    /// The node that allows these heights in the last chains.
    fn node(&mut self, allowed: &[u16]) -> Result<NodeId, Unnumbered> {
        let Some(first) = allowed.iter().position(|&height| height > 0) else { return Ok(END) };
        let allowed = &allowed[first..];
        if let Some(&id) = self.known.get(allowed) {
            return Ok(id);
        }
        let chain = self.chains - allowed.len();
        let top = self.order.top(chain, allowed[0]).expect("the height is above 0");
        let left = &self.order.left_by(top)[chain..];
        let mut heights: Box<[u16]> = allowed.iter().zip(left).map(|(&a, &b)| a.min(b)).collect();
        let lower = self.node(&heights)?;
        let upper = self.node(&allowed[1..])?;
        self.add(lower, upper, top, chain as u16)?;
        let cost = BYTES_PER_NODE + 2 * allowed.len() as u64;
        self.bytes = self.bytes.checked_sub(cost).ok_or(Unnumbered::TooManyNodes)?;
        let id = self.nodes.len() as NodeId - 1;
        heights.copy_from_slice(allowed);
        self.known.insert(heights, id);
        Ok(id)
    }

    fn add(
        &mut self,
        lower: NodeId,
        upper: NodeId,
        top: Element,
        chain: u16,
    ) -> Result<(), Unnumbered> {
        let without = self.nodes[lower as usize];
        let with = self.nodes[upper as usize];
        let positions = without.positions + with.positions;
        if positions > MOST_POSITIONS {
            return Err(Unnumbered::TooManyPositions);
        }
        let words = without.words + with.words;
        let split = 64 * without.words;
        let mut node = Node { lower, upper, top, chain, positions, words, split };
        if node.is_leaf() {
            node.words = positions.div_ceil(64) as usize;
            node.split = without.positions as usize;
        }
        self.nodes.push(node);
        Ok(())
    }
}
