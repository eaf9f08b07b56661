//! One process's part in a sweep.
//!
//! The processes first find the blocks of a level that are all N, and then divide it. The level
//! goes in rounds, each small enough for the buffers of every process: agree on how much to
//! take on, borrow the lists that it reads, solve it, and forward the blocks if the leader needs
//! them.

use std::ops::Range;

use bytesize::ByteSize;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::decisions::decide;
use super::division::{Division, LEAST_WORK, work};
use super::forward::{Outbox, deliver};
use super::peers::Peers;
use super::remote_lists::{RemoteLists, Wants};
use super::shard::Shard;
use crate::Error;
use crate::engines::sieve::{Archive, Plan, Sweep, Tables};
use crate::engines::{EachBlock, Head, HeadId, LevelOrder, Sink};
use crate::runtime::machine::resident_memory;
use crate::runtime::{Progress, thread_pool};

#[derive(Clone, Copy)]
pub enum Forwarding<'a> {
    No,
    /// This process sends its blocks to the leader.
    From,
    /// This is the leader, and shows the others' blocks to these sinks.
    To(&'a [&'a dyn Sink]),
}

pub struct Rounds<'a> {
    pub plan: &'a Plan,
    pub stored: Option<&'a dyn Archive>,
    /// The limit of a process that has no monitor to hold it to one.
    pub memory: Option<u64>,
    pub progress: &'a Progress,
    pub sinks: &'a [&'a dyn Sink],
    pub forwarding: Forwarding<'a>,
}

/// A block that is all N has no list, and counts towards a round as at most so many positions.
const ALL_N_POSITIONS: u64 = 1 << 16;

/// A head that this process has to solve, or to read from the store.
struct Task {
    head: HeadId,
    work: u64,
    /// The positions that it solves.
    positions: u64,
    /// Those that its list covers.
    listed: u64,
    /// What it reads of other processes' lists.
    wants: Wants,
}

/// For each list, the one range that covers all that some tasks want of it and no copy has.
#[derive(Default)]
struct Request(FxHashMap<HeadId, Range<u32>>);

impl Request {
    /// Returns how many more bits are then wanted.
    fn add(&mut self, task: &Task, remote: &RemoteLists) -> u64 {
        let add_one = |(head, bits): &(HeadId, Range<u32>)| {
            let all = self.0.entry(*head).or_insert(bits.start..bits.start);
            let before = all.len();
            *all = all.start.min(bits.start)..all.end.max(bits.end);
            (all.len() - before) as u64
        };
        task.wants
            .iter()
            .filter(|(head, bits)| remote.copy(*head, bits).is_none())
            .map(add_one)
            .sum()
    }

    fn by_owner(self, tables: &Tables, division: &Division, processes: usize) -> Vec<Wants> {
        let mut wants = vec![vec![]; processes];
        let mut buffer = vec![];
        for (id, bits) in self.0 {
            wants[division.owner(tables, id, &mut buffer)].push((id, bits));
        }
        wants
    }
}

/// The work of the first tasks whose blocks and loans cover at most `room` positions, and of one
/// at least. `None` if all fit.
fn work_that_fits(tasks: &[Task], remote: &RemoteLists, room: u64) -> Option<u64> {
    let mut request = Request::default();
    let mut taken = 0;
    let mut work = 0;
    for task in tasks {
        taken += task.listed + request.add(task, remote);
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
    /// Ends well on every process or on none.
    pub fn run(&self, peers: &mut Peers) -> Result<(), Error> {
        let in_sight = self.stored.map_or(Ok(()), Archive::check_in_sight);
        match in_sight.and_then(|()| thread_pool(self.plan.threads.get())) {
            // A thread of the pool also does the talking, so no round waits for one to wake.
            Ok(pool) => peers.agree(Ok(())).and_then(|_| pool.install(|| self.all_levels(peers))),
            Err(error) => peers.agree::<()>(Err(error)).map(drop),
        }
    }

    fn all_levels(&self, peers: &mut Peers) -> Result<(), Error> {
        let tables = &Tables::new(self.plan);
        let LevelOrder { heads: order, sizes } = tables.heads.in_level_order();
        let unsolved = tables.unsolved_levels(self.stored);
        let room = self.plan.positions_per_round();
        let mut division = Division::default();
        let mut shard = Shard::new(&tables.heads, RemoteLists::new(self.plan.room_for_copies()));
        // How the last round ended, and the positions that it solved.
        let mut last = Ok(0);
        let mut later = &order[..];
        for (level, size) in (0..).zip(sizes) {
            let heads;
            (heads, later) = later.split_at(size as usize);
            // After an error, lists are missing that the others would ask about.
            let solved = peers.agree(last)?.iter().sum();
            last = self.progress.advance(solved).map(|()| 0);
            let mut buffer = Vec::new();
            let mut undecided = heads.to_vec();
            if self.stored.is_some() {
                undecided.retain(|&id| !self.is_stored(tables.heads.get(id, &mut buffer)));
            }
            decide(
                peers,
                tables,
                &division,
                &mut shard,
                &undecided,
                (room / 64).clamp(64, 1 << 13) as usize,
            );
            let work = heads
                .par_iter()
                .map_init(Vec::new, |buffer, &id| self.work(tables, &shard, id, buffer));
            let own = division.add_level(
                heads,
                &work.collect::<Vec<_>>(),
                peers.process,
                peers.processes,
            );
            let tasks = self.tasks(tables, &heads[own], &unsolved, &shard);
            shard.remote.keep_only(&tasks.iter().flat_map(|x| &x.wants).map(|x| x.0).collect());
            let mut rest = &tasks[..];
            loop {
                let fits = work_that_fits(rest, &shard.remote, room);
                let all = peers.agree(last.map(|solved| (solved, fits)))?;
                let going_on = self.progress.advance(all.iter().map(|(solved, _)| solved).sum());
                let limit = all.iter().filter_map(|&(_, fits)| fits).min();
                let now;
                (now, rest) = rest.split_at(count_within(rest, limit.unwrap_or(u64::MAX)));
                let mut request = Request::default();
                for task in now.iter() {
                    request.add(task, &shard.remote);
                }
                shard.borrow_from(peers, &request.by_owner(tables, &division, peers.processes));
                last = going_on.and(self.solve(peers, tables, now, &shard));
                shard.end_round();
                if limit.is_none() {
                    break;
                }
            }
            shard.end_level(level);
        }
        peers.agree(last).map(drop)
    }

    fn is_stored(&self, head: Head) -> bool {
        self.stored.is_some_and(|stored| stored.has(head))
    }

    fn work(&self, tables: &Tables, shard: &Shard, id: HeadId, buffer: &mut Vec<u32>) -> u64 {
        if shard.is_all_n[id as usize] {
            return LEAST_WORK;
        }
        let head = tables.heads.get(id, buffer);
        work(tables, head, self.is_stored(head))
    }

    /// `unsolved` tells the levels that have a head to solve.
    fn tasks(
        &self,
        tables: &Tables,
        heads: &[HeadId],
        unsolved: &[bool],
        shard: &Shard,
    ) -> Vec<Task> {
        let task = |buffer: &mut Vec<u32>, &id: &HeadId| {
            let work = self.work(tables, shard, id, buffer);
            let mut wants = Wants::new();
            let head = tables.heads.get(id, buffer);
            if self.is_stored(head) {
                let is_read = tables.heads.cut.is_read_from(head, unsolved);
                return is_read.then_some(Task { head: id, work, positions: 0, listed: 0, wants });
            }
            let positions = tables.positions(head);
            let is_all_n = shard.is_all_n[id as usize];
            if !is_all_n {
                tables.heads.for_each_marking_bite(head, |bite| {
                    if shard.needs_borrowing(bite.leaves) {
                        wants.push((bite.leaves, tables.strike(bite).bits));
                    }
                });
            }
            Some(Task {
                head: id,
                work,
                positions,
                listed: positions.min(if is_all_n { ALL_N_POSITIONS } else { u64::MAX }),
                wants,
            })
        };
        heads.par_iter().map_init(Vec::new, task).flatten_iter().collect()
    }

    /// Returns the positions solved. After an error it still takes its turn in forwarding.
    fn solve(
        &self,
        peers: &mut Peers,
        tables: &Tables,
        tasks: &[Task],
        shard: &Shard,
    ) -> Result<u64, Error> {
        let outbox = Outbox::default();
        let forwarder = EachBlock(|block| outbox.put(block));
        let mut sinks = self.sinks.to_vec();
        if let Forwarding::From = self.forwarding {
            sinks.push(&forwarder);
        }
        let sweep = Sweep {
            plan: self.plan,
            tables,
            order: &tasks.iter().map(|task| task.head).collect::<Vec<_>>(),
            archive: self.stored,
            progress: &Progress::default(),
            sinks: &sinks,
        };
        let mut solved = sweep.with_lists(shard).and_then(|()| self.check_memory());
        match self.forwarding {
            Forwarding::No => {}
            Forwarding::From => peers.send(0, &outbox.take()),
            Forwarding::To(sinks) => {
                for process in 1..peers.processes {
                    let blocks = peers.receive(process);
                    solved = solved.and_then(|()| deliver(&blocks, tables, sinks));
                }
            }
        }
        solved.map(|()| tasks.iter().map(|task| task.positions).sum())
    }

    fn check_memory(&self) -> Result<(), Error> {
        match self.memory.filter(|&limit| resident_memory().is_some_and(|used| used > limit)) {
            Some(limit) => Err(Error::system(format!(
                "out of memory: it needs more than {}; allow more, or use more machines",
                ByteSize(limit).display().si()
            ))),
            None => Ok(()),
        }
    }
}
