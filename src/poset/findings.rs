//! Gathering what is wanted of the blocks as they go by.

use std::convert::Infallible;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

use itertools::Itertools;

use super::block::add;
use super::grid::Steps;
use super::order::point_of;
use super::sweep::Visitor;
use super::{Game, Point};
use crate::runtime::{PerThread, lock};

/// What the sweeps so far have found.
pub(super) struct Findings<'a> {
    game: &'a Game,
    /// The Grundy value that the current sweep looks for.
    pub value: u16,
    /// For each block, the bits that are asked about, each with the number of its question.
    questions: Vec<Vec<(usize, usize)>>,
    pub values: Vec<OnceLock<u16>>,
    /// For each block, if they are needed: the positions whose values have been found.
    pub found: Vec<Mutex<Vec<u64>>>,
    p_positions: AtomicU64,
    /// For each point of a grid, the P-positions that have it as the corner of the box around them.
    by_corner: PerThread<Vec<u64>>,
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
            by_corner: PerThread::new(rayon::current_num_threads()),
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

    fn count_by_corner(&self, block: usize, p_positions: &[u64], counts: &mut [u64]) {
        let Ok(()) = self.game.plan.each_set(block, p_positions, |tops| {
            let steps = tops.iter().map(|&top| self.game.steps[point_of(top)]);
            let corner =
                steps.fold(Steps::default(), |a, b| std::array::from_fn(|x| a[x].max(b[x])));
            counts[usize::from(corner.iter().sum::<u16>())] += 1;
            Ok::<_, Infallible>(())
        });
    }

    /// For each start.
    pub fn p_counts(&self) -> Vec<u64> {
        if !self.game.goal.inside {
            return vec![self.p_positions.load(Relaxed)];
        }
        let by_thread = self.by_corner.take_all().collect_vec();
        let at = |corner: Point| by_thread.iter().map(|counts| counts[corner]).sum::<u64>();
        let within =
            |start: Vec<u16>| self.game.elements_of(&start).map(point_of).map(at).sum::<u64>();
        self.game.starts().map(|start| at(0) + within(start)).collect()
    }
}

impl Visitor for Findings<'_> {
    fn rule_out(&self, block: usize, marks: &mut [u64]) {
        self.found.get(block).inspect(|found| add(marks, &lock(found)));
    }

    fn solved(&self, block: usize, bits: &[u64]) {
        for &(bit, question) in &self.questions[block] {
            if bits[bit / 64] >> (bit % 64) & 1 == 1 {
                self.values[question].get_or_init(|| self.value);
            }
        }
        self.found.get(block).inspect(|found| add(&mut lock(found), bits));
        if self.value == 0 && self.game.goal.inside {
            let no_counts = || vec![0; self.game.steps.len()];
            self.by_corner.with(no_counts, |counts| self.count_by_corner(block, bits, counts));
        } else if self.value == 0 {
            self.p_positions
                .fetch_add(bits.iter().map(|x| u64::from(x.count_ones())).sum(), Relaxed);
        }
    }
}
