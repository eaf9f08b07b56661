//! Solving all blocks, level by level on all threads.
//!
//! The chains of the head have shadows just as those within a block do. A shadow is kept until the last
//! level that reads it, and nothing else is kept.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::block::{BlockSolver, add};
use super::diagram::Span;
use super::plan::Plan;
use crate::Error;
use crate::runtime::{PerThread, Progress};

/// Who hears of a sweep's blocks. They come on any thread.
pub(super) trait Visitor: Sync {
    /// Marks the positions that cannot be P, whatever their moves.
    fn rule_out(&self, block: usize, marks: &mut [u64]);
    fn solved(&self, block: usize, p_positions: &[u64]);
}

/// A block, with a chain for its shadow along that chain, or with none for its P-positions.
type Key = (usize, Option<usize>);

struct Shadow {
    bits: Vec<u64>,
    needed_until: u16,
}

/// Counts the positions as its progress. With several `threads`, it runs on those of the current pool.
pub(super) fn sweep(
    plan: &Plan,
    threads: usize,
    progress: &Progress,
    visitor: &dyn Visitor,
) -> Result<(), Error> {
    let shadow_words = plan.shadow_words();
    let new_solver =
        || BlockSolver::new(&plan.diagram, progress, &shadow_words, plan.table_bytes());
    let solvers = PerThread::new(rayon::current_num_threads());
    let mut shadows = FxHashMap::default();
    for (level, blocks) in (0..).zip(&plan.levels) {
        let solve = |&block: &usize| {
            let cast = solvers.with(new_solver, |x| solve(plan, block, x, &shadows, visitor))?;
            progress.advance(plan.node_of(block).positions).map(|()| cast)
        };
        let cast: Vec<_> = match threads {
            1 => blocks.iter().map(solve).collect::<Result<_, _>>()?,
            _ => blocks.iter().par_bridge().map(solve).collect::<Result<_, _>>()?,
        };
        shadows.retain(|_, shadow: &mut Shadow| shadow.needed_until > level);
        shadows.extend(cast.into_iter().flatten());
    }
    Ok(())
}

/// Gives the shadows that the block casts.
fn solve(
    plan: &Plan,
    at: usize,
    solver: &mut BlockSolver,
    shadows: &FxHashMap<Key, Shadow>,
    visitor: &dyn Visitor,
) -> Result<Vec<(Key, Shadow)>, Error> {
    let block = &plan.blocks[at];
    let nothing = || vec![0; plan.node_of(at).words];
    let mut marks = nothing();
    visitor.rule_out(at, &mut marks);
    let mut cast = Vec::new();
    for (chain, below) in block.below.iter().enumerate() {
        let Some(below) = below.map(|below| below as usize) else { continue };
        let source = Span::of(plan.blocks[below].node);
        let from = &shadows[&(below, Some(chain).filter(|_| block.head[chain] > 1))].bits;
        match block.needed_until[chain] {
            None => solver.widen(block.node, &mut marks, source, from),
            Some(needed_until) => {
                let mut bits = nothing();
                solver.widen(block.node, &mut bits, source, from);
                add(&mut marks, &bits);
                cast.push(((at, Some(chain)), Shadow { bits, needed_until }));
            }
        }
    }
    solver.solve(block.node, &mut marks)?;
    visitor.solved(at, &marks);
    cast.iter_mut().for_each(|(_, shadow)| add(&mut shadow.bits, &marks));
    if let Some(needed_until) = block.p_positions_needed_until() {
        cast.push(((at, None), Shadow { bits: marks, needed_until }));
    }
    Ok(cast)
}
