//! Solving a task, on all threads.

use std::ops::Range;
use std::sync::RwLock;

use super::Task;
use super::bottoms::Bottoms;
use super::edge::Starts;
use super::pass::{OpenLines, Passes, Runner};
use super::watch::Audience;
use crate::Error;
use crate::kernel::{Cpu, InstructionSet, OnCpu};
use crate::runtime::relay::{self, Schedule};
use crate::runtime::{Progress, lock, thread_pool};

#[derive(Clone, Copy)]
pub struct Sweeper<'a> {
    pub threads: usize,
    pub instruction_set: InstructionSet,
    /// Whether to work on one thread, and report how far more could speed that up.
    pub finds_critical_path: bool,
    /// It counts [`Effort::vectors`](super::cost::Effort::vectors).
    pub progress: &'a Progress,
}

impl Sweeper<'_> {
    /// Returns the counts by p, if the audience wants them.
    pub fn solve(self, task: &Task, audience: &Audience) -> Result<Vec<u64>, Error> {
        let threads = if self.finds_critical_path { 1 } else { self.threads };
        let sweep = Sweep { sweeper: Self { threads, ..self }, task, audience };
        thread_pool(threads)?.install(|| self.instruction_set.run(sweep))
    }
}

struct Sweep<'a> {
    sweeper: Sweeper<'a>,
    task: &'a Task,
    audience: &'a Audience<'a>,
}

impl OnCpu for Sweep<'_> {
    type Output = Result<Vec<u64>, Error>;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output {
        let Self { sweeper, task, audience } = self;
        let progress = sweeper.progress;
        let bottoms = &Bottoms::new(&task.limits[2..]);
        let bands = task.bands();
        let open = Vec::from_iter(
            (0..bands).filter(|_| task.last_p.is_none()).map(|_| OpenLines::default()),
        );
        let runners =
            (0..relay::runners_for(sweeper.threads)).map(|_| Runner::new(task, bottoms, audience));
        let mut runners = runners.collect::<Result<Vec<_>, _>>()?;
        let mut schedule = Schedule::default();
        let starts = &Starts::new(bottoms, task.limits[1]);
        let mut solve = |bands: Range<usize>, slabs: Range<usize>| {
            let edge = |slab| Ok(RwLock::new(Some(starts.edge(task.last_r_in(slab))?)));
            let edges = slabs.clone().map(edge).collect::<Result<_, Error>>()?;
            let ends = task.last_p.map(|_| starts.table_by_group(task.limits[1])).transpose()?;
            let passes =
                Passes { cpu, task, bottoms, bands, slabs, edges, ends, open: &open, progress };
            match sweeper.finds_critical_path {
                true => schedule.add(&passes, &mut runners[0]),
                false => relay::run(&passes, &mut runners),
            }
        };

        if task.last_p.is_some() {
            solve(0..bands, 0..task.slabs())?;
        } else {
            // A band with no open line adds nothing to the edge, unless one before it has.
            let mut first = 0;
            for slab in 0..task.slabs() {
                solve(first..bands, slab..slab + 1)?;
                while first < bands && release_if_closed(&open[first]) {
                    first += 1;
                }
                if first == bands {
                    break;
                }
            }
        }

        if sweeper.finds_critical_path {
            progress.note(format!("the wavefront: {schedule}"));
        }
        let mut counts = Vec::new();
        for Runner { mut lookout, .. } in runners {
            lookout.show()?;
            counts.resize(lookout.counts.len(), 0);
            counts.iter_mut().zip(lookout.counts).for_each(|(count, more)| *count += more);
        }
        Ok(counts)
    }
}

fn release_if_closed(open: &OpenLines) -> bool {
    let legs = &mut *lock(open);
    // The last lines stay open longest.
    let is_closed = legs.iter().rev().flatten().all(|&lanes| lanes == 0);
    if is_closed {
        *legs = Vec::new();
    }
    is_closed
}
