//! How far a plan could speed up: its work against its longest chain of dependent blocks.

use std::io;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::way::sources;
use super::{Heads, Plan, Progress, SolvedBlock, Watcher, lock, sweep};
use crate::game::Ranking;

/// Times measured on one thread.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub work: Duration,
    pub critical_path: Duration,
}

/// Sweeps on one thread and times every block. A block is taken to start only when all blocks
/// that a head bite leaves are finished, and the start-up to come before them all.
pub(crate) fn critical_path(
    plan: &Plan,
    progress: &dyn Progress,
    watchers: &[&dyn Watcher],
) -> io::Result<Schedule> {
    struct Stopwatch(Mutex<Vec<Instant>>);
    impl Watcher for Stopwatch {
        fn watch(&self, _: &SolvedBlock) -> io::Result<()> {
            lock(&self.0).push(Instant::now());
            Ok(())
        }
    }
    let start = Instant::now();
    let stopwatch = Stopwatch(Mutex::new(vec![start]));
    let alone = Plan { threads: NonZeroUsize::MIN, ..plan.clone() };
    sweep(&alone, None, progress, &[watchers, &[&stopwatch]].concat())?;
    let work = start.elapsed();

    let heads = Heads::new(plan.cut.clone());
    let layout = plan.cut.layout(&Ranking::new(plan.cut.board()));
    let mut finished = vec![Duration::ZERO; heads.count() as usize];
    let mut head = Vec::new();
    for (id, lap) in heads.in_level_order().into_iter().zip(lock(&stopwatch.0).windows(2)) {
        heads.get(id, &mut head);
        let mut ready = finished[0];
        sources(&heads, &layout, &head, |source| ready = ready.max(finished[source.head as usize]));
        finished[id as usize] = ready + (lap[1] - lap[0]);
    }
    Ok(Schedule { work, critical_path: finished.into_iter().max().unwrap_or_default() })
}
