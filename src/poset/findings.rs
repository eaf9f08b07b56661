//! Gathering what is wanted of the blocks as they go by.

use std::convert::Infallible;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

use super::Game;
use super::block::add;
use super::boxes::{BoxFindings, Boxes};
use super::order::point_of;
use super::sweep::Visitor;
use crate::runtime::{PerThread, lock};

/// What the sweeps so far have found.
pub(super) struct Findings<'a> {
    game: &'a Game,
    /// The Grundy value that the current sweep looks for.
    pub value: u16,
    /// For each block, the bits that are asked about, each with the number of its question.
    questions: Vec<Vec<(usize, usize)>>,
    values: Vec<OnceLock<u16>>,
    /// For each block, if they are needed: the positions whose values have been found.
    pub found: Vec<Mutex<Vec<u64>>>,
    p_positions: AtomicU64,
    /// Only for the boxes inside a grid.
    of_boxes: PerThread<BoxFindings>,
}

impl<'a> Findings<'a> {
    pub fn new(game: &'a Game) -> Self {
        let blocks = game.plan.blocks.len();
        let kept = if game.goal.grundy || game.goal.list { blocks } else { 0 };
        Self {
            game,
            value: 0,
            questions: vec![Vec::new(); blocks],
            values: Vec::new(),
            found: (0..kept).map(|at| vec![0; game.plan.node_of(at).words].into()).collect(),
            p_positions: 0.into(),
            of_boxes: PerThread::new(rayon::current_num_threads()),
        }
    }

    /// Gives the number of the question.
    pub fn ask(&mut self, heights: &[u16]) -> usize {
        let plan = &self.game.plan;
        let block = plan.block_of(heights);
        let bit = plan.diagram.bit_of(&plan.order, plan.blocks[block].node, heights);
        self.questions[block].push((bit, self.values.len()));
        self.values.push(OnceLock::new());
        self.values.len() - 1
    }

    pub fn value(&self, question: usize) -> Option<u16> {
        self.values[question].get().copied()
    }

    pub fn p_positions(&self) -> u64 {
        self.p_positions.load(Relaxed)
    }

    fn add_to_boxes(&self, boxes: &Boxes, block: usize, p_positions: &[u64]) {
        let plan = &self.game.plan;
        let add_each = |found: &mut BoxFindings| {
            plan.each_set(block, p_positions, |tops| {
                let heights = tops.iter().map(|&top| usize::from(plan.order.height_below(top)) + 1);
                boxes.add(found, tops.iter().map(|&top| point_of(top)), 1 + heights.sum::<usize>());
                Ok::<_, Infallible>(())
            })
        };
        let Ok(()) = self.of_boxes.with(|| boxes.no_findings(), add_each);
    }

    pub fn of_boxes(&self, boxes: &Boxes) -> BoxFindings {
        boxes.total(self.of_boxes.take_all())
    }
}

impl Visitor for Findings<'_> {
    fn rule_out(&self, block: usize, marks: &mut [u64]) {
        if let Some(found) = self.found.get(block) {
            add(marks, &lock(found));
        }
    }

    fn solved(&self, block: usize, bits: &[u64]) {
        for &(bit, question) in &self.questions[block] {
            if bits[bit / 64] >> (bit % 64) & 1 == 1 {
                self.values[question].get_or_init(|| self.value);
            }
        }
        if let Some(found) = self.found.get(block) {
            add(&mut lock(found), bits);
        }
        if self.value > 0 {
            return;
        }
        self.p_positions.fetch_add(bits.iter().map(|x| u64::from(x.count_ones())).sum(), Relaxed);
        if let Some(boxes) = &self.game.boxes {
            self.add_to_boxes(boxes, block, bits);
        }
    }
}
