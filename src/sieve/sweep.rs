//! The sweep: every head's block, level by level, on all threads.
//!
//! Threads take heads from one queue in level order. There is no barrier between levels: a head
//! waits only for those that it can move to, so the next level starts while this one finishes.

use std::io;
use std::ops::Range;
use std::path::Path;

use super::block::{Blocks, Scratch, bits};
use super::control::{Control, Progress, SweepError, thread_pool};
use super::heads::{HeadId, Heads};
use super::kernel::{Cpu, OnCpu};
use super::way::{HeadBites, Lists, Shadows, Spill};
use super::{Plan, SolvedBlock, Tails, Watcher, Way};
use crate::game::Ranking;

/// Blocks that an earlier run has solved, and a disk to work on.
pub(crate) trait Archive: Sync {
    fn has(&self, head: &[u32]) -> bool;
    /// Appends the P-positions among the board's ranks `block`, counted from its start.
    fn recall(&self, block: Range<u64>, ranks: &mut Vec<u32>) -> io::Result<()>;
    /// A folder for lists that do not fit in memory.
    fn spill_folder(&self) -> &Path;
}

/// Solves the blocks of the plan's board that `archive` lacks, and shows them to all `watchers`.
pub(crate) fn sweep(
    plan: &Plan,
    archive: Option<&dyn Archive>,
    progress: &dyn Progress,
    watchers: &[&dyn Watcher],
) -> io::Result<()> {
    Tables::new(plan).sweep(plan, archive, progress, watchers)
}

/// What one thread works out before the others start.
pub(super) struct Tables {
    ranking: Ranking,
    pub heads: Heads,
    blocks: Blocks,
    pub order: Vec<HeadId>,
}

impl Tables {
    pub fn new(plan: &Plan) -> Self {
        let (ranking, heads) = (Ranking::new(plan.cut.board()), Heads::new(plan.cut.clone()));
        let (blocks, order) = (Blocks::new(plan.cut.layout(&ranking)), heads.in_level_order());
        Self { ranking, heads, blocks, order }
    }

    pub fn sweep(
        &self,
        plan: &Plan,
        archive: Option<&dyn Archive>,
        progress: &dyn Progress,
        watchers: &[&dyn Watcher],
    ) -> io::Result<()> {
        let control = Control::default();
        let sweep = Sweep { plan, tables: self, control, archive, progress, watchers };
        thread_pool(plan.threads.get().min(self.order.len()))?
            .install(|| plan.instruction_set.run(&sweep))
    }
}

struct Sweep<'a> {
    plan: &'a Plan,
    tables: &'a Tables,
    control: Control,
    archive: Option<&'a dyn Archive>,
    progress: &'a dyn Progress,
    watchers: &'a [&'a dyn Watcher],
}

impl OnCpu for &Sweep<'_> {
    type Output = io::Result<()>;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output {
        let Sweep { plan, tables: Tables { ranking, heads, blocks, .. }, control, archive, .. } =
            self;
        match plan.way {
            Way::Lists => {
                let spill = archive.zip(plan.room_for_lists);
                let spill = spill.map(|(archive, room)| Spill::new(archive.spill_folder(), room));
                let reads = |head: &[u32]| !archive.is_some_and(|archive| archive.has(head));
                self.on_all_threads(cpu, &Lists::new(heads, blocks, control, spill.as_ref(), reads))
            }
            Way::Shadows => {
                self.on_all_threads(cpu, &Shadows::new(&heads.cut, ranking, blocks, control))
            }
        }
    }
}

impl Sweep<'_> {
    fn on_all_threads<C: Cpu>(&self, cpu: C, way: &impl HeadBites) -> io::Result<()> {
        self.control.on_all_threads(|| self.work(cpu, way)).map(drop)
    }

    fn work<C: Cpu, W: HeadBites>(&self, cpu: C, way: &W) -> Result<(), SweepError> {
        let Tables { ranking, heads, blocks, order } = self.tables;
        let (mut head, mut held, mut recalled) = (vec![], W::Held::default(), vec![]);
        let mut scratch = Scratch::new(&blocks.layout)?;
        while let Some(&id) = self.control.next(order)? {
            heads.get(id, &mut head);
            let (rows, width) = heads.cut.block(&head);
            let positions = ranking.count(rows, width);
            if let Some(archive) = self.archive.filter(|archive| archive.has(&head)) {
                if way.reopen(&head, &mut held)? {
                    let first = ranking.rank(head.len() + rows, head.iter().copied());
                    recalled.clear();
                    archive.recall(first..first + positions, &mut recalled)?;
                    blocks.layout.ranks_to_bits(rows, &mut recalled);
                    way.close(cpu, &head, &mut held, &recalled)?;
                }
                continue;
            }
            scratch.found.clear();
            if way.open(cpu, &head, &mut held, &mut scratch)? {
                if id == 0 {
                    // The empty board is not P, which makes eating the poison a loss.
                    bits::clear(scratch.open.lines(1), 0);
                }
                blocks.sieve(cpu, rows, width, &mut scratch);
            }
            way.close(cpu, &head, &mut held, scratch.found.bits())?;
            let tails = Tails { ranking, rows, ranks: scratch.found.ranks(), base: 0 };
            let block = SolvedBlock { head: &head, tails };
            self.watchers.iter().try_for_each(|watcher| watcher.watch(&block))?;
            self.progress.advance(positions);
        }
        Ok(())
    }
}
