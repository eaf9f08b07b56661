//! Dividing the positions into blocks for the threads, and what that takes.
//!
//! The heights of the first few chains are a position's *head*, and the positions with one head are a
//! *block*. A block's *level* is the number of elements in its head. No move stays on a level and changes the
//! head, so the blocks of a level can be solved side by side.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::diagram::{Diagram, Node, NodeId, Span};
use super::order::{Element, Order};

/// Heads grow until so many threads would have work, unless blocks get too small or too many.
const THREADS_TO_OCCUPY: u64 = 128;
const LEAST_MEAN_BLOCK: u64 = 1 << 14;
const MOST_HEIGHTS: usize = 1 << 20;
const TABLE_BYTES: RangeInclusive<usize> = 3 << 20..=32 << 20;
/// The allocator keeps some of what shadows give back.
const SLACK: f64 = 1.25;

#[derive(Debug)]
pub(super) struct Block {
    pub head: Box<[u16]>,
    pub node: NodeId,
    /// For each chain of the head, the block that one step down that chain leads to.
    pub below: Box<[Option<u32>]>,
    /// For each chain, the last level that needs this block's shadow along it.
    pub needed_until: Box<[Option<u16>]>,
}

impl Block {
    pub fn level(&self) -> u16 {
        self.head.iter().sum()
    }

    /// The last level that needs its P-positions. They are its shadow along each chain of height 0.
    pub fn p_positions_needed_until(&self) -> Option<u16> {
        let empty_chains = self.head.iter().zip(&self.needed_until).filter(|x| *x.0 == 0);
        empty_chains.filter_map(|(_, &level)| level).max()
    }

    /// Each other chain that it needs a shadow along, with the last level that reads it.
    pub fn shadows(&self) -> impl Iterator<Item = (usize, u16)> {
        let chains = (0..self.head.len()).filter(|&chain| self.head[chain] > 0);
        chains.filter_map(|chain| Some((chain, self.needed_until[chain]?)))
    }
}

#[derive(Debug)]
pub(super) struct Plan {
    pub order: Order,
    pub diagram: Diagram,
    /// In the order of their heads.
    pub blocks: Vec<Block>,
    /// The blocks of each level, with the largest first.
    pub levels: Vec<Vec<usize>>,
}

impl Plan {
    pub fn new(order: Order, diagram: Diagram) -> Self {
        let chains = chains_in_head(&order, &diagram);
        Self::with_head_of(chains, order, diagram)
    }

    pub fn with_head_of(chains: usize, order: Order, diagram: Diagram) -> Self {
        let mut plan = Self { order, diagram, blocks: Vec::new(), levels: Vec::new() };
        plan.add_blocks(plan.diagram.root(), &mut vec![0; chains]);
        for at in 0..plan.blocks.len() {
            let level = plan.blocks[at].level();
            for chain in 0..chains {
                let mut head = plan.blocks[at].head.clone();
                let Some(top) = plan.order.top(chain, head[chain]) else { continue };
                plan.order.take(&mut head, top);
                let below = plan.block_of(&head);
                plan.blocks[at].below[chain] = Some(below as u32);
                let until = &mut plan.blocks[below].needed_until[chain];
                *until = Some(level).max(*until);
            }
            plan.levels.resize(plan.levels.len().max(usize::from(level) + 1), Vec::new());
            plan.levels[usize::from(level)].push(at);
        }
        for level in &mut plan.levels {
            level.sort_by_key(|&at| Reverse(plan.diagram.node(plan.blocks[at].node).positions));
        }
        plan
    }

    /// Adds those with a head that goes on from `head` as `node` allows.
    fn add_blocks(&mut self, node: NodeId, head: &mut [u16]) {
        let Node { lower, upper, top, chain, .. } = *self.diagram.node(node);
        if usize::from(chain) >= head.len() {
            let below = vec![None; head.len()];
            let needed_until = vec![None; head.len()];
            let below = below.into();
            let needed_until = needed_until.into();
            return self.blocks.push(Block { head: (&*head).into(), node, below, needed_until });
        }
        self.add_blocks(lower, head);
        head[usize::from(chain)] = self.order.height_below(top) + 1;
        self.add_blocks(upper, head);
        head[usize::from(chain)] = 0;
    }

    /// The block of a position, or of a head.
    pub fn block_of(&self, heights: &[u16]) -> usize {
        self.blocks.partition_point(|block| block.head[..] < heights[..block.head.len()])
    }

    pub fn node_of(&self, block: usize) -> &Node {
        self.diagram.node(self.blocks[block].node)
    }

    /// Visits the positions of a block whose bits are set, as the highest element of each chain.
    pub fn each_set<E>(
        &self,
        block: usize,
        bits: &[u64],
        mut visit: impl FnMut(&[Element]) -> Result<(), E>,
    ) -> Result<(), E> {
        let Block { head, node, .. } = &self.blocks[block];
        let tops = head.iter().enumerate().filter_map(|(at, &height)| self.order.top(at, height));
        self.diagram.each_set(Span::of(*node), bits, &mut tops.collect(), &mut visit)
    }

    /// They are those of the order without its poison, so the empty one stands for the poison alone.
    pub fn positions(&self) -> u64 {
        self.diagram.node(self.diagram.root()).positions
    }

    /// For each chain, the largest shadow along it within a block.
    pub fn shadow_words(&self) -> Vec<usize> {
        let mut words = vec![0; self.order.whole().len()];
        let in_head = self.blocks[0].head.len();
        for node in self.diagram.nodes.iter().filter(|node| !node.is_leaf()) {
            let chain = usize::from(node.chain);
            let lower = self.diagram.node(node.lower);
            if chain >= in_head && lower.chain == node.chain {
                words[chain] = words[chain].max(self.diagram.node(lower.upper).words);
            }
        }
        words
    }

    /// What the tables of one thread's leaves may take.
    pub fn table_bytes(&self) -> usize {
        (self.diagram.nodes.len() << 10).clamp(*TABLE_BYTES.start(), *TABLE_BYTES.end())
    }

    /// The bytes of a bit for every position.
    pub fn bytes_of_all(&self) -> f64 {
        (0..self.blocks.len()).map(|block| 8.0 * self.node_of(block).words as f64 + 64.0).sum()
    }

    /// The most that it and a sweep hold at once.
    pub fn bytes(&self, threads: usize) -> f64 {
        let threads = self.levels.iter().map(Vec::len).fold(1, usize::max).min(threads);
        let mut changes = vec![0.0; self.levels.len() + 1];
        for (at, block) in self.blocks.iter().enumerate() {
            let bytes = 8.0 * self.node_of(at).words as f64 + 64.0;
            for until in block.shadows().map(|x| x.1).chain(block.p_positions_needed_until()) {
                changes[usize::from(block.level())] += bytes;
                changes[usize::from(until) + 1] -= bytes;
            }
        }
        let mut held = 0.0;
        let mut most_held = 0.0;
        for (change, blocks) in changes.iter().zip(&self.levels) {
            let in_work = blocks.iter().take(threads).map(|&block| self.node_of(block).words);
            held += change;
            most_held = f64::max(most_held, held + 8.0 * in_work.sum::<usize>() as f64);
        }
        let each_thread = 16 * self.shadow_words().iter().sum::<usize>() + self.table_bytes();
        SLACK * most_held + (threads * each_thread) as f64 + self.bytes_at_rest()
    }

    /// What it holds without a sweep.
    pub fn bytes_at_rest(&self) -> f64 {
        let blocks = self.blocks.len() * (160 + 14 * self.blocks[0].head.len());
        (blocks + size_of_val(&self.diagram.nodes[..])) as f64 + self.order.bytes()
    }

    /// The positions that the busiest of so many threads has to solve, about.
    pub fn longest_share(&self, threads: usize) -> f64 {
        let share = |blocks: &Vec<usize>| {
            let sizes = blocks.iter().map(|&block| self.node_of(block).positions as f64);
            sizes.clone().fold(sizes.sum::<f64>() / threads as f64, f64::max)
        };
        self.levels.iter().map(share).sum()
    }
}

fn chains_in_head(order: &Order, diagram: &Diagram) -> usize {
    let positions = diagram.node(diagram.root()).positions;
    let size = |&(_, node): &(u16, NodeId)| diagram.node(node).positions;
    // The level and the node of each block.
    let mut blocks = vec![(0, diagram.root())];
    let chains = order.whole().len();
    for chain in 0..chains {
        let largest = blocks.iter().map(|block| (block.0, size(block))).into_grouping_map().max();
        if largest.values().sum::<u64>() <= positions / THREADS_TO_OCCUPY {
            return chain;
        }
        let most = (MOST_HEIGHTS / (chain + 1)).min((positions / LEAST_MEAN_BLOCK) as usize);
        let divide = |&(level, node): &(u16, NodeId)| {
            let parts = diagram.by_height(Span::of(node), chain as u16).collect_vec();
            (level..).zip(parts.into_iter().rev().map(|part| part.node))
        };
        blocks = blocks.iter().flat_map(divide).take(most + 1).collect();
        if blocks.len() > most {
            return chain;
        }
    }
    chains
}
