//! Running the engine that was chosen.

use std::time::{Duration, Instant};

use super::choice::{Choice, Engine};
use super::pace::Probe;
use super::tuning::Tuning;
use super::{Job, Needs, Price, View, Work};
use crate::Error;
use crate::engines::Fate;
use crate::engines::Watcher;
use crate::engines::grundy::{MOST_CELLS, ValuedBlock};
use crate::engines::sieve::{Forced, Plan, critical_path, sweep};
use crate::game::Board;
use crate::runtime::Magnitude;
use crate::store::{Store, StoredBoard};

/// A board that has been admitted, and whose P-positions are ready to be watched.
pub(crate) struct Source<'a> {
    job: &'a Job<'a>,
    /// What watchers need to make sense of the blocks.
    pub view: View,
    engine: Engine,
    work: Work,
    /// The store that the sweep goes into, and the bytes that the watchers hold meanwhile.
    filling: Option<(Store, Magnitude)>,
}

/// How a board's P-positions were come by.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub swept: Board,
    pub method: Method,
    /// The columns in the heads of its blocks.
    pub head_columns: usize,
    pub time: Duration,
}

#[derive(Clone, Debug)]
pub(crate) enum Method {
    Sweep(Plan),
    Table,
    Store,
}

impl Source<'_> {
    /// The columns in the heads of its blocks. A store that is yet to be filled may choose others.
    pub fn head_columns(&self) -> usize {
        match &self.engine {
            Engine::Stored(stored) => stored.head_columns(),
            Engine::Table => 0,
            Engine::Sieve(plan) => plan.cut.columns(),
        }
    }

    /// Shows `watchers` every P-position of the board.
    pub fn run(self, watchers: &[&dyn Watcher]) -> Result<Run, Error> {
        let (start, mut head_columns) = (Instant::now(), self.head_columns());
        let Self { job, view, engine, work, filling } = self;
        let method = match (engine, filling) {
            (_, Some((store, bytes))) => {
                let plan;
                (plan, head_columns) =
                    job.complete(&store, view.swept, bytes, false, watchers, None)?;
                plan.map_or(Method::Store, Method::Sweep)
            }
            (Engine::Stored(stored), None) => {
                job.ignores_tuning("reading a store");
                job.begin(&work)?;
                job.in_pool(|| stored.replay(view.inner, &job.progress, watchers))?;
                Method::Store
            }
            (Engine::Table, None) => {
                job.begin_table(&work)?;
                job.table_engine(&job.progress).watch(view.swept, watchers)?;
                Method::Table
            }
            (Engine::Sieve(plan), None) => {
                job.begin(&work)?;
                job.sweep(&plan, view.is_mirrored(), None, watchers)?;
                Method::Sweep(plan)
            }
        };
        Ok(Run { swept: view.swept, method, head_columns, time: start.elapsed() })
    }
}

impl Job<'_> {
    fn admitted(&self, asked: Board, needs: Needs) -> Result<(Engine, View, Work), Error> {
        let choice = self.choose(asked, needs(asked))?;
        let work = choice.work(self.threads);
        match choice {
            Choice { engine: Some(engine), view, .. } => Ok((engine, view, work)),
            Choice { price, .. } => {
                self.admit(asked, asked, &|solver, board| solver.price(board, needs))?;
                Err(self.too_large(asked, price))
            }
        }
    }

    /// Refuses now what [`Self::open`] would refuse later, or else adds it to the job's plan.
    pub fn expect(&self, asked: Board, needs: Needs) -> Result<(), Error> {
        self.admitted(asked, needs).map(|(.., work)| self.plan(&work))
    }

    pub fn open(&self, asked: Board, needs: Needs) -> Result<Source<'_>, Error> {
        let (engine, mut view, work) = self.admitted(asked, needs)?;
        let mut filling = None;
        if let (Some(folder), Engine::Sieve(_)) = (&self.store, &engine) {
            let store = Store::open_to_write(folder, false, &self.progress)?;
            view = View::whole(self.orientation_in(&store, asked)?, asked);
            filling = Some((store, needs(asked)));
        }
        Ok(Source { job: self, view, engine, work, filling })
    }

    /// Solves what `stored` lacks, on as many processes as the plan has.
    pub(super) fn sweep(
        &self,
        plan: &Plan,
        is_mirrored: bool,
        stored: Option<&StoredBoard>,
        watchers: &[&dyn Watcher],
    ) -> Result<(), Error> {
        let (board, followed) = (plan.cut.board(), self.tuning.followed_by(plan, is_mirrored));
        let followed =
            Tuning { critical_path: followed.critical_path && stored.is_none(), ..followed };
        self.follows_only(followed, &format!("this sweep of {board}"));
        if followed.cost_terms {
            self.progress.note(format!("cost terms: {}", plan.cost_terms()));
        }
        #[cfg(feature = "mpi")]
        if let Some(cluster) = self.cluster.as_ref().filter(|_| plan.is_shared()) {
            let limits = crate::cluster::Limits {
                memory: self.memory,
                instruction_set: followed.instruction_set,
            };
            return cluster.lead(plan, limits, stored, &self.progress, watchers);
        }
        self.note_idle_processes(&format!("solving {board}"));
        if !followed.critical_path {
            let folder =
                self.scratch_folder()?.filter(|&folder| Some(folder) == self.folder_on_disk());
            let folder = folder.or(stored.map(StoredBoard::folder));
            return sweep(plan, stored.map(|stored| stored as _), folder, &self.progress, watchers);
        }
        let schedule = critical_path(plan, &self.progress, watchers)?;
        let (work, path) = (schedule.work.as_secs_f64(), schedule.critical_path.as_secs_f64());
        self.progress.note(format!(
            "{board} planned for {} threads: work {work:.3} s, critical path {path:.4} s, ratio {:.0}",
            plan.threads,
            work / path
        ));
        Ok(())
    }

    pub(super) fn note_idle_processes(&self, task: &str) {
        if self.processes.get() > 1 {
            self.progress.note(format!("{task} is for rank 0 alone; the other ranks wait"));
        }
    }

    fn begin_table(&self, work: &Work) -> Result<(), Error> {
        let Tuning { instruction_set, tile, .. } = self.tuning;
        self.follows_only(
            Tuning { instruction_set, tile, ..Tuning::default() },
            "the three-row table",
        );
        self.note_idle_processes(&work.task);
        self.begin(work)
    }

    fn table_work(&self, last_r: u32, price: Price) -> Result<Work, Error> {
        let name = format!("the three-row table up to r = {last_r}");
        if !price.fits {
            return Err(self.too_large(name, price));
        }
        Ok(Work {
            task: format!("filling {name}"),
            method: String::new(),
            estimate: price.estimate,
            probe: Probe::Table,
        })
    }

    /// The work of [`Self::fates`] in a process that holds `bytes`, or its refusal.
    pub fn fates_work(&self, last_r: u32, bytes: Magnitude) -> Result<Work, Error> {
        self.table_work(last_r, self.price_fates(last_r, bytes))
    }

    /// The fate of each third row up to `last_r`.
    pub fn fates(&self, last_r: u32) -> Result<Vec<Fate>, Error> {
        self.begin_table(&self.fates_work(last_r, Magnitude::ZERO)?)?;
        self.table_engine(&self.progress).fates(last_r)
    }

    /// For each q from `r` to `last_q`, the p that makes (p, q, r) P, for as long as there is one.
    #[cfg(feature = "figures")]
    pub fn sheet(&self, r: u32, last_q: u32, bytes: Magnitude) -> Result<Vec<u32>, Error> {
        self.begin_table(&self.table_work(r, self.price_table(r, last_q, bytes))?)?;
        let sheet = std::sync::OnceLock::new();
        self.table_engine(&self.progress).for_each_row(r, last_q, &|third, row| {
            if third == r {
                sheet.get_or_init(|| row.to_vec());
            }
            Ok(())
        })?;
        Ok(sheet.into_inner().unwrap_or_default())
    }

    /// The work of the Grundy values of `board`, or its refusal.
    pub fn grundy_work(&self, board: Board, needs: Needs) -> Result<Work, Error> {
        let estimate = self.price_grundy(board, needs(board)).estimate;
        if board.cells() > MOST_CELLS && self.price_with(estimate, Magnitude::ZERO).fits {
            return Err(Error::TooManyCells(MOST_CELLS));
        }
        let name = format!("{board} with Grundy values");
        self.admit(name, board, &|solver, board| Ok(solver.price_grundy(board, needs(board))))?;
        let task = format!("finding the Grundy values of {}", board.wide());
        Ok(Work { task, method: String::new(), estimate, probe: Probe::Grundy })
    }

    /// Does that `work`: calls `visit`, on any thread, with each block of the board turned wide.
    pub fn grundy(
        &self,
        board: Board,
        work: &Work,
        visit: &(dyn Fn(&ValuedBlock) + Sync),
    ) -> Result<(), Error> {
        let Tuning { instruction_set, forced: Forced { block, .. }, .. } = self.tuning;
        let forced = Forced { block, ..Forced::default() };
        self.follows_only(Tuning { instruction_set, forced, ..Tuning::default() }, "Grundy values");
        self.note_idle_processes(&work.task);
        self.begin(work)?;
        self.grundy_engine(&self.progress).solve(board.wide(), visit)
    }
}
