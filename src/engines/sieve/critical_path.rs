//! How far a plan could speed up: its work against its longest chain of dependent blocks.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::Plan;
use super::sweep::{Sweep, Tables};
use crate::Error;
use crate::engines::{EachBlock, HeadBite, LevelOrder, Sink};
use crate::runtime::relay::Schedule;
use crate::runtime::{Progress, lock};

/// Sweeps on one thread and times every block. A block is taken to start only when all blocks
/// that a head bite leaves are finished, and the start-up to come before them all.
pub(crate) fn critical_path(
    plan: &Plan,
    progress: &Progress,
    sinks: &[&dyn Sink],
) -> Result<Schedule, Error> {
    let start = Instant::now();
    let tables = Tables::new(plan);
    let LevelOrder { heads: order, sizes } = tables.heads.in_level_order();
    let serial = start.elapsed();
    let times = Mutex::new(vec![Instant::now()]);
    let stopwatch = EachBlock(|_| {
        lock(&times).push(Instant::now());
        Ok(())
    });
    let alone = Plan { threads: NonZeroUsize::MIN, ..plan.clone() };
    let sinks = &[sinks, &[&stopwatch]].concat();
    Sweep { plan: &alone, tables: &tables, order: &order, archive: None, progress, sinks }
        .alone(&sizes, None)?;
    let work = start.elapsed();
    let times = lock(&times);

    let heads = tables.heads;
    let mut finished = vec![Duration::ZERO; heads.count() as usize];
    let mut buffer = Vec::new();
    finished[0] = serial + (times[1] - times[0]);
    for (id, lap) in order.into_iter().zip(times.windows(2)).skip(1) {
        let head = heads.get(id, &mut buffer);
        let mut ready = finished[0];
        let mut waits_for = |bite: HeadBite| {
            ready = ready.max(finished[bite.leaves as usize]);
            true
        };
        heads.all_deciding_bites(head, &mut waits_for);
        heads.for_each_marking_bite(head, |bite| {
            waits_for(bite);
        });
        finished[id as usize] = ready + (lap[1] - lap[0]);
    }
    Ok(Schedule { work, critical_path: finished.into_iter().max().unwrap_or_default() })
}
