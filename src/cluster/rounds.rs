//! One rank's part in a sweep.
//!
//! A level goes in rounds, each small enough for the buffers of every rank: agree on how much to
//! take on, borrow the lists that it reads, solve it, and forward the blocks if rank 0 needs them.

use std::io;
use std::ops::Range;

use bytesize::ByteSize;
use rayon::ThreadPool;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::crew::Crew;
use super::division::{Division, work};
use super::forward::{Outbox, deliver};
use super::shard::{Shard, Wants};
use crate::machine::resident_memory;
use crate::sieve::{Archive, HeadId, Plan, Progress, Sweep, Tables, Watcher, thread_pool};
use crate::store::StoredBoard;

#[derive(Clone, Copy)]
pub enum Forwarding<'a> {
    No,
    /// This rank sends its blocks to rank 0.
    From,
    /// This is rank 0, and shows the others' blocks to these watchers.
    To(&'a [&'a dyn Watcher]),
}

pub struct Rounds<'a> {
    pub plan: &'a Plan,
    pub stored: Option<&'a StoredBoard>,
    /// The limit of a rank that has no monitor to hold it to one.
    pub memory: Option<u64>,
    pub progress: &'a dyn Progress,
    pub watchers: &'a [&'a dyn Watcher],
    pub forwarding: Forwarding<'a>,
}

/// A head that this rank has to solve, or to read from the store.
struct Task {
    head: HeadId,
    work: u64,
    /// The positions that it solves.
    positions: u64,
    /// What it reads of other ranks' lists.
    wants: Wants,
}

/// For each list, the one range that covers all that some tasks want of it.
#[derive(Default)]
struct Loans(FxHashMap<HeadId, Range<u32>>);

impl Loans {
    /// Returns how many more bits are then wanted.
    fn add(&mut self, task: &Task) -> u64 {
        let add_one = |(head, bits): &(HeadId, Range<u32>)| {
            let all = self.0.entry(*head).or_insert(bits.start..bits.start);
            let before = all.len();
            *all = all.start.min(bits.start)..all.end.max(bits.end);
            (all.len() - before) as u64
        };
        task.wants.iter().map(add_one).sum()
    }

    fn by_owner(tasks: &[Task], tables: &Tables, division: &Division, ranks: usize) -> Vec<Wants> {
        let (mut loans, mut wants, mut head) = (Self::default(), vec![vec![]; ranks], vec![]);
        tasks.iter().for_each(|task| _ = loans.add(task));
        for (id, bits) in loans.0 {
            tables.heads.get(id, &mut head);
            wants[division.owner(id, tables.heads.cut.level(&head))].push((id, bits));
        }
        wants
    }
}

/// The work of the first tasks whose blocks and loans cover at most `room` positions, and of one
/// at least. `None` if all fit.
fn work_that_fits(tasks: &[Task], room: u64) -> Option<u64> {
    let (mut loans, mut taken, mut work) = (Loans::default(), 0, 0);
    for task in tasks {
        taken += task.positions + loans.add(task);
        if taken > room && work > 0 {
            return Some(work);
        }
        work += task.work;
    }
    None
}

/// How many of the first tasks come to at most `work`.
fn count_within(tasks: &[Task], work: u64) -> usize {
    let left = |left: &mut u64, task: &Task| left.checked_sub(task.work).map(|rest| *left = rest);
    tasks.iter().scan(work, left).count()
}

impl Rounds<'_> {
    /// Ends well on every rank or on none.
    pub fn run(&self, crew: &mut Crew) -> io::Result<()> {
        let pool = match thread_pool(self.plan.threads.get()) {
            Ok(pool) => crew.agree(Ok(())).map(|_| pool)?,
            Err(error) => return crew.agree::<()>(Err(error)).map(drop),
        };
        let tables = &Tables::new(self.plan);
        let division = Division::new(tables, |head| self.is_stored(head), crew.rank, crew.ranks);
        let blocks = Plan::BLOCKS_PER_ROUND * self.plan.threads.get() as u64;
        let (room, mut shard) = (blocks * self.plan.cut.largest_block(), Shard::default());
        // How the last round ended, and the positions that it solved.
        let mut last = Ok(0);
        for level in 0..tables.heads.cut.levels() {
            let tasks = pool.install(|| self.tasks(tables, &division, level, &shard));
            let mut rest = &tasks[..];
            loop {
                let all = crew.agree(last.map(|solved| (solved, work_that_fits(rest, room))))?;
                self.progress.advance(all.iter().map(|(solved, _)| solved).sum());
                let limit = all.iter().filter_map(|&(_, fits)| fits).min();
                let now;
                (now, rest) = rest.split_at(count_within(rest, limit.unwrap_or(u64::MAX)));
                shard.borrow_from(crew, &Loans::by_owner(now, tables, &division, crew.ranks));
                last = self.solve(crew, &pool, tables, now, &shard);
                shard.end_round(&tables.heads);
                if limit.is_none() {
                    break;
                }
            }
            shard.end_level(level);
        }
        crew.agree(last).map(drop)
    }

    fn is_stored(&self, head: &[u32]) -> bool {
        self.stored.is_some_and(|stored| stored.has(head))
    }

    fn tasks(&self, tables: &Tables, division: &Division, level: u64, shard: &Shard) -> Vec<Task> {
        let task = |head: &mut Vec<u32>, &id: &HeadId| {
            tables.heads.get(id, head);
            let (is_stored, mut wants) = (self.is_stored(head), Wants::new());
            let work = work(tables, head, is_stored);
            if is_stored {
                let readers = level as usize + 1..=tables.heads.cut.last_reader(head) as usize;
                let is_read = division.unsolved[readers].contains(&true);
                return is_read.then_some(Task { head: id, work, positions: 0, wants });
            }
            tables.for_each_source(head, |source| {
                if !shard.has(source.head) {
                    wants.push((source.head, source.bits));
                }
            });
            Some(Task { head: id, work, positions: tables.positions(head), wants })
        };
        division.own[level as usize].par_iter().map_init(Vec::new, task).flatten_iter().collect()
    }

    /// Returns the positions solved. After an error it still takes its turn in forwarding.
    fn solve(
        &self,
        crew: &mut Crew,
        pool: &ThreadPool,
        tables: &Tables,
        tasks: &[Task],
        shard: &Shard,
    ) -> io::Result<u64> {
        let (outbox, mut watchers) = (Outbox::default(), self.watchers.to_vec());
        if let Forwarding::From = self.forwarding {
            watchers.push(&outbox);
        }
        let sweep = Sweep {
            plan: self.plan,
            tables,
            order: &tasks.iter().map(|task| task.head).collect::<Vec<_>>(),
            archive: self.stored.map(|stored| stored as _),
            progress: &(),
            watchers: &watchers,
        };
        let mut solved =
            pool.install(|| sweep.with_lists(shard)).and_then(|()| self.check_memory());
        match self.forwarding {
            Forwarding::No => {}
            Forwarding::From => crew.send(0, &outbox.take()),
            Forwarding::To(watchers) => {
                for rank in 1..crew.ranks {
                    let blocks = crew.receive(rank);
                    solved =
                        solved.and_then(|()| pool.install(|| deliver(&blocks, tables, watchers)));
                }
            }
        }
        solved.map(|()| tasks.iter().map(|task| task.positions).sum())
    }

    fn check_memory(&self) -> io::Result<()> {
        match self.memory.filter(|&limit| resident_memory().is_some_and(|used| used > limit)) {
            Some(limit) => Err(io::Error::other(format!(
                "out of memory: it needs more than {}; raise --memory or use more machines",
                ByteSize(limit).display().si()
            ))),
            None => Ok(()),
        }
    }
}
