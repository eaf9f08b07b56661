//! The sweep: every head's block, level by level, on all threads.
//!
//! A block's life, which is [`Sweep::solve`]:
//!
//! 1. Every position starts *open*: not known to be N.
//! 2. Each bite in the head leaves a position in an earlier block. Where that one is P, the
//!    position here is struck out. This is the *marking*.
//! 3. The block is sieved, which settles the bites in the tail and finds the P-positions.
//! 4. The P-positions are kept for the later heads that can move to this one.
//! 5. The sinks see them.
//! 6. What step 4 kept is freed when the last level with such a head is finished.

use std::path::Path;
use std::sync::Mutex;

use super::block::{Blocks, Layout, Scratch, bits};
use super::marking::{HeadBites, Lists, LocalLists, Shadows, Spill};
use super::{Marking, Plan};
use crate::Error;
use crate::engines::{Head, HeadId, Heads, LevelOrder, Levels, Sink, SolvedBlock, Tails};
use crate::game::Ranking;
use crate::kernel::{Cpu, OnCpu};
use crate::runtime::{Control, Progress, lock, thread_pool};

/// Blocks that an earlier run has solved.
pub(crate) trait Archive: Sync {
    fn has(&self, head: Head) -> bool;
    /// The positions in the blocks that it does not have.
    fn lacking(&self) -> u64;
    /// Appends the ranks of the P-positions in the block of `head`, which has so many positions.
    fn recall(&self, head: Head, positions: u64, ranks: &mut Vec<u32>) -> Result<(), Error>;

    /// Where its files are, beside which lists can wait.
    fn folder(&self) -> Option<&Path> {
        None
    }

    /// What another process needs to open it.
    #[cfg(feature = "mpi")]
    fn snapshot(&self) -> Result<Vec<u8>, Error> {
        Err(Error::system("these blocks cannot be shared"))
    }

    /// Fails if this process does not see the folders that the writer has made.
    #[cfg(feature = "mpi")]
    fn check_in_sight(&self) -> Result<(), Error> {
        Ok(())
    }
}

/// Solves the blocks of the plan's board that `archive` lacks, and shows them to all `sinks`.
/// Lists that do not fit in memory wait in `folder`.
pub(crate) fn sweep(
    plan: &Plan,
    archive: Option<&dyn Archive>,
    folder: Option<&Path>,
    progress: &Progress,
    sinks: &[&dyn Sink],
) -> Result<(), Error> {
    let tables = Tables::new(plan);
    let LevelOrder { heads: order, sizes } = &tables.heads.in_level_order();
    Sweep { plan, tables: &tables, order, archive, progress, sinks }.alone(sizes, folder)
}

/// What one thread works out before the others start.
pub(crate) struct Tables {
    pub ranking: Ranking,
    pub heads: Heads,
    blocks: Blocks,
    /// Threads leave their scratch space here, since a process of a cluster sweeps a few heads at a
    /// time.
    spare: Mutex<Vec<Scratch>>,
}

impl Tables {
    pub fn new(plan: &Plan) -> Self {
        let ranking = Ranking::new(plan.cut.board());
        let heads = Heads::new(plan.cut.clone());
        let blocks = Blocks::new(Layout::new(&ranking, &plan.cut), plan.cut.columns() > 0);
        Self { ranking, heads, blocks, spare: Mutex::default() }
    }

    /// The positions in the block of `head`.
    pub fn positions(&self, head: Head) -> u64 {
        let (rows, width) = self.heads.cut.block(head);
        self.ranking.count(rows, width)
    }

    /// By level: whether it has a head that `archive` lacks.
    pub fn unsolved_levels(&self, archive: Option<&dyn Archive>) -> Vec<bool> {
        let cut = &self.heads.cut;
        let mut unsolved = vec![archive.is_none(); cut.levels() as usize];
        if let Some(archive) = archive {
            self.heads.for_each(|head| unsolved[cut.level(head) as usize] |= !archive.has(head));
        }
        unsolved
    }

    /// The part of a list that `bite` reads.
    #[cfg(feature = "mpi")]
    pub fn strike(&self, bite: crate::engines::HeadBite) -> super::Strike {
        super::Strike::new(&self.blocks.layout, bite)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Sweep<'a> {
    pub plan: &'a Plan,
    pub tables: &'a Tables,
    /// The heads to solve, in level order.
    pub order: &'a [HeadId],
    pub archive: Option<&'a dyn Archive>,
    pub progress: &'a Progress,
    pub sinks: &'a [&'a dyn Sink],
}

/// With the number of heads in each level, and a folder for lists.
struct Alone<'a>(Sweep<'a>, &'a [u32], Option<&'a Path>);

impl OnCpu for Alone<'_> {
    type Output = Result<(), Error>;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output {
        let Sweep { plan, tables: Tables { ranking, heads, blocks, .. }, archive, .. } = self.0;
        let control = &Control::default();
        let levels = &self.0.levels(control);
        match plan.marking {
            Marking::Lists => {
                let spill = self.2.zip(plan.room_for_lists);
                let spill = spill.map(|(folder, room)| Spill::new(folder, room));
                let unsolved = self.0.tables.unsolved_levels(archive);
                let keeper = &LocalLists::new(levels, self.1, spill.as_ref(), unsolved);
                self.0.solve_all(cpu, levels, &Lists { heads, blocks, keeper })
            }
            Marking::Shadows => {
                self.0.solve_all(cpu, levels, &Shadows::new(&heads.cut, ranking, blocks, control))
            }
        }
    }
}

#[cfg(feature = "mpi")]
struct WithLists<'a, K>(Sweep<'a>, &'a K);

#[cfg(feature = "mpi")]
impl<K: super::ListKeeper> OnCpu for WithLists<'_, K> {
    type Output = Result<(), Error>;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output {
        let Self(sweep @ Sweep { tables: Tables { heads, blocks, .. }, .. }, keeper) = self;
        sweep.solve_all(cpu, &sweep.levels(&Control::default()), &Lists { heads, blocks, keeper })
    }
}

/// What one thread works in.
struct Space<Held> {
    scratch: Scratch,
    held: Held,
    recalled: Vec<u32>,
}

impl<'a> Sweep<'a> {
    /// Solves a whole board by its plan, on threads of its own. `sizes` has the number of heads in
    /// each level.
    pub(super) fn alone(self, sizes: &[u32], folder: Option<&Path>) -> Result<(), Error> {
        let all = self.plan.cut.board().positions().unwrap_or(u64::MAX);
        let of_heads = self.order.len() as u64 * self.plan.marking.positions_per_head();
        self.progress.count_to(self.archive.map_or(all, Archive::lacking).saturating_add(of_heads));
        thread_pool(self.plan.threads.get().min(self.order.len()))?
            .install(|| self.plan.instruction_set.run(Alone(self, sizes, folder)))
    }

    /// Solves some heads on the current pool. `keeper` has every list that they read.
    #[cfg(feature = "mpi")]
    pub fn with_lists(self, keeper: &impl super::ListKeeper) -> Result<(), Error> {
        self.plan.instruction_set.run(WithLists(self, keeper))
    }

    fn levels(&self, control: &'a Control) -> Levels<'a> {
        Levels { heads: &self.tables.heads, order: self.order, control, progress: self.progress }
    }

    fn solve_all<C: Cpu, M: HeadBites>(
        &self,
        cpu: C,
        levels: &Levels,
        marking: &M,
    ) -> Result<(), Error> {
        let Tables { blocks, spare, .. } = self.tables;
        let start = || {
            let used = lock(spare).pop();
            let scratch = used.map_or_else(|| Scratch::new(&blocks.layout), Ok)?;
            Ok(Space { scratch, held: M::Held::default(), recalled: Vec::new() })
        };
        let spaces = levels.run(start, |space, id, head| {
            let solved = match self.archive.filter(|archive| archive.has(head)) {
                Some(archive) => self.recall(cpu, marking, archive, head, space).map(|()| 0),
                None => {
                    self.solve(cpu, marking, id, head, space).map(|()| self.tables.positions(head))
                }
            };
            Ok(solved? + self.plan.marking.positions_per_head())
        })?;
        lock(spare).extend(spaces.into_iter().map(|space| space.scratch));
        Ok(())
    }

    /// Steps 1 to 5 of a block's life.
    fn solve<C: Cpu, M: HeadBites>(
        &self,
        cpu: C,
        marking: &M,
        id: HeadId,
        head: Head,
        Space { scratch, held, .. }: &mut Space<M::Held>,
    ) -> Result<(), Error> {
        let Tables { ranking, heads, blocks, .. } = self.tables;
        let (rows, width) = heads.cut.block(head);
        scratch.found.clear();
        if marking.open(cpu, head, held, scratch)? {
            if id == 0 {
                // The empty board is not P, which makes eating the poison a loss.
                bits::clear(scratch.open.lines(1), 0);
            }
            blocks.sieve(cpu, rows, width, scratch);
        }
        marking.close(cpu, head, held, scratch.found.bits())?;
        let tails = Tails { ranking, rows, ranks: scratch.found.ranks(), base: 0 };
        self.sinks.iter().try_for_each(|sink| sink.take_block(&SolvedBlock { head, tails }))
    }

    /// Step 4 alone, for a block that an earlier run solved.
    fn recall<C: Cpu, M: HeadBites>(
        &self,
        cpu: C,
        marking: &M,
        archive: &dyn Archive,
        head: Head,
        Space { held, recalled, .. }: &mut Space<M::Held>,
    ) -> Result<(), Error> {
        let Tables { heads, blocks, .. } = self.tables;
        recalled.clear();
        if marking.reopen(head, held)? {
            archive.recall(head, self.tables.positions(head), recalled)?;
            blocks.layout.ranks_to_bits(heads.cut.block(head).0, recalled);
        }
        marking.close(cpu, head, held, recalled)
    }
}
