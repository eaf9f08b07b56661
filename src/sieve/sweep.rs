//! The sweep: every head's block, level by level, on all threads.
//!
//! Threads take heads from one queue in level order. There is no barrier between levels: a head
//! waits only for those that it can move to, so the next level starts while this one finishes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crossbeam_utils::CachePadded;

use super::block::{Blocks, Scratch, bits};
use super::control::{Control, Stopped};
use super::heads::{HeadId, Heads};
use super::kernel::{Cpu, OnCpu};
use super::way::{HeadBites, Lists, Shadows};
use super::{Plan, SolvedBlock, SweepError, Watcher, Way};
use crate::game::Ranking;

/// Solves every position of the plan's board, and shows each block to all `watchers`.
pub(crate) fn sweep(
    plan: &Plan,
    control: &Control,
    watchers: &[&dyn Watcher],
) -> Result<(), SweepError> {
    let ranking = Ranking::new(plan.cut.board());
    let heads = Heads::new(plan.cut.clone());
    let blocks = Blocks::new(plan.cut.layout(&ranking));
    let order = heads.in_level_order();
    let threads = plan.threads.get().min(order.len());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let next = CachePadded::default();
    let sweep = Sweep { way: plan.way, ranking, heads, blocks, order, next, control, watchers };
    let swept = pool.install(|| plan.instruction_set.dispatch(&sweep));
    Ok(swept.ok_or(SweepError::NoInstructionSet(plan.instruction_set.to_string()))??)
}

struct Sweep<'a> {
    way: Way,
    ranking: Ranking,
    heads: Heads,
    blocks: Blocks,
    order: Vec<HeadId>,
    next: CachePadded<AtomicUsize>,
    control: &'a Control,
    watchers: &'a [&'a dyn Watcher],
}

impl OnCpu for &Sweep<'_> {
    type Output = Result<(), Stopped>;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output {
        let Sweep { ranking, heads, blocks, control, .. } = self;
        match self.way {
            Way::Lists => self.on_all_threads(cpu, &Lists::new(heads, blocks, control)),
            Way::Shadows => {
                self.on_all_threads(cpu, &Shadows::new(&heads.cut, ranking, blocks, control))
            }
        }
    }
}

impl Sweep<'_> {
    fn on_all_threads<C: Cpu>(&self, cpu: C, way: &impl HeadBites) -> Result<(), Stopped> {
        /// However a thread fails, the others must not wait for its block.
        struct StopUnlessFinished<'a>(Option<&'a Control>);
        impl Drop for StopUnlessFinished<'_> {
            fn drop(&mut self) {
                self.0.inspect(|control| control.stop());
            }
        }
        let results = rayon::broadcast(|_| {
            let mut guard = StopUnlessFinished(Some(self.control));
            self.work(cpu, way).inspect(|()| guard.0 = None)
        });
        results.into_iter().collect()
    }

    fn work<C: Cpu, W: HeadBites>(&self, cpu: C, way: &W) -> Result<(), Stopped> {
        let (mut head, mut held, mut scratch) =
            (vec![], W::Held::default(), Scratch::new(&self.blocks.layout).unwrap());
        while let Some(&id) = self.order.get(self.next.fetch_add(1, Relaxed)) {
            self.control.check()?;
            self.heads.get(id, &mut head);
            let (tail_rows, width) = self.heads.cut.block(&head);
            scratch.found.clear();
            if way.open(cpu, &head, &mut held, &mut scratch)? {
                if id == 0 {
                    // The empty board is not P, which makes eating the poison a loss.
                    bits::clear(scratch.open.lines(1), 0);
                }
                self.blocks.sieve(cpu, tail_rows, width, &mut scratch);
            }
            way.close(cpu, &head, &mut held, scratch.found.bits());
            let ranks = scratch.found.ranks();
            let block =
                SolvedBlock { head: &head, tail_rows, width, ranks, ranking: &self.ranking };
            self.watchers.iter().try_for_each(|watcher| watcher.watch(&block))?;
            self.control.advance(block.positions());
        }
        Ok(())
    }
}
