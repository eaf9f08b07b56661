//! The sieve as an engine: its price for a board, and its run.

use std::num::NonZeroUsize;

use super::{Plan, Planner, critical_path, sweep};
use crate::Error;
use crate::engines::{
    Cut, Engine, Estimate, Form, Frame, Offer, Price, Probe, Question, Sink, Standing, Stream,
    Symmetry, View, Way, Work, on_threads, three_row,
};
use crate::game::Board;
use crate::runtime::{InstructionSet, Magnitude, Progress, disk};
use crate::solver::{Forced, Job, Marking, Solver, Tuning};
use crate::store::StoredBoard;

/// A smaller square takes no time either way.
const LEAST_MIRRORED: u32 = 12;
/// Making the tables for a sweep, however small.
const SECONDS_TO_START: f64 = 1e-3;

// Small boards stay in the caches, so each has a factor that was measured against larger ones.
static LISTS: Probe = Probe::new(|set| Ok(0.6 * probe("14x16", Marking::Lists, set)?));
static SHADOWS: Probe = Probe::new(|set| Ok(1.2 * probe("5x120", Marking::Shadows, set)?));

pub(crate) struct Sieve;

impl Engine for Sieve {
    fn rough_seconds(&self, solver: &Solver, question: &Question) -> Option<f64> {
        let board = question.board_to_stream()?;
        // With a store, it is the store that has the sieve fill it.
        let is_able = solver.store.is_none() && !three_row::serves(solver, board);
        is_able.then(|| Estimate::rough(board, 1).seconds.value() + SECONDS_TO_START)
    }

    fn offer<'a>(&self, solver: &Solver, question: &Question<'a>) -> Result<Offer<'a>, Error> {
        let asked = question.region.bounding_box();
        let view = View::mirrored(asked).filter(|_| mirrors(solver, question));
        let view = view.unwrap_or_else(|| View::whole(solver.tuning.orient(asked), asked));
        let held = question.held_for_board(Form::Stream);
        let planned = Planned::new(solver, view.swept, None, question.head_columns, held);
        let price = Price {
            estimate: planned.price.estimate.with_sinks(solver, question),
            ..planned.price
        };
        let work = Work { estimate: price.estimate, ..planned.work(asked) }
            .of_storable_sweep(planned.price.estimate.seconds);
        let frame = Frame::new(view, &question.region);
        let stage = work.clone();
        let followed = planned.followed(&solver.tuning, view);
        let start = move |job: &Job| {
            let plan = planned.into_plan(job.solver)?;
            Ok(Stream::reply(frame, plan.cut.columns(), move |job, sinks| {
                work.begin(job)?;
                run(job, &plan, view, None, sinks)
            }))
        };
        let standing = if solver.tuning.forces_sieve() && !solver.tuning.forces_tiles() {
            Standing::Preferred
        } else {
            Standing::Usual
        };
        let offer = Offer::new(asked, price, stage, start).streaming(question);
        Ok(offer.with_standing(standing).following(followed))
    }
}

fn mirrors(solver: &Solver, question: &Question) -> bool {
    let is_large = question.region.bounding_box().rows() >= LEAST_MIRRORED;
    let is_worthwhile = is_large && solver.tuning.orientation.is_none();
    question.symmetry == Symmetry::Assumed && solver.tuning.symmetry.unwrap_or(is_worthwhile)
}

/// The fastest plan for a board that fits, if one does.
pub(crate) struct Planned {
    swept: Board,
    plan: Option<Plan>,
    pub price: Price,
}

impl Planned {
    /// A `cut` is used as it is, and `head_columns` whatever the user has forced. The sinks hold
    /// `held` bytes.
    pub fn new(
        solver: &Solver,
        swept: Board,
        cut: Option<&Cut>,
        head_columns: Option<u32>,
        held: f64,
    ) -> Self {
        let Solver { tuning, store, .. } = solver;
        let mut held = Magnitude::of(held);
        if store.as_deref().is_some_and(disk::is_in_memory) {
            held = held + Estimate::store_bytes(swept);
        }
        let planner = Planner {
            threads: solver.threads,
            processes: if tuning.critical_path { NonZeroUsize::MIN } else { solver.processes },
            memory: solver.memory,
            instruction_set: tuning.instruction_set(),
            forced: Forced { columns: head_columns.or(tuning.forced.columns), ..tuning.forced },
            held,
            has_store: store.is_some(),
            has_disk: solver.folder_on_disk().is_some(),
        };
        match planner.plan(swept, cut) {
            Ok((plan, estimate)) => {
                Self { swept, plan: Some(plan), price: Price { estimate, fits: true } }
            }
            Err(estimate) => Self { swept, plan: None, price: Price { estimate, fits: false } },
        }
    }

    pub fn head_columns(&self) -> usize {
        self.plan.as_ref().map_or(0, |plan| plan.cut.columns())
    }

    pub fn followed(&self, tuning: &Tuning, view: View) -> Tuning {
        followed(tuning, self.plan.as_ref(), view)
    }

    pub fn into_plan(self, solver: &Solver) -> Result<Plan, Error> {
        self.plan.ok_or_else(|| solver.too_large(self.swept, self.price.estimate.memory_bytes))
    }

    pub fn work(&self, asked: Board) -> Work {
        let mut method = String::new();
        let mut probe = &LISTS;
        if let Some(plan) = &self.plan {
            method = on_threads(format_args!("by {}", plan.marking), plan.threads.get());
            if plan.is_shared() {
                method += &format!(" in each of {} ranks", plan.processes);
            }
            if plan.marking == Marking::Shadows {
                probe = &SHADOWS;
            }
        }
        let task = format!("solving {}", asked.wide());
        Work::estimated(task, self.price.estimate).by(method).paced_by(probe)
    }
}

/// Solves what `stored` lacks, on as many processes as the plan has.
pub(crate) fn run(
    job: &Job,
    plan: &Plan,
    view: View,
    stored: Option<&StoredBoard>,
    sinks: &[&dyn Sink],
) -> Result<Way, Error> {
    let mut followed = followed(&job.solver.tuning, Some(plan), view);
    followed.critical_path &= stored.is_none();
    job.follows_only(followed, &format!("this sweep of {}", view.swept));
    if followed.cost_terms {
        job.progress.note(format!("cost terms: {}", plan.cost_terms()));
    }
    let least_head_lengths = Some(plan.cut.least().into());
    let way = Way {
        name: plan.marking.to_string(),
        head_columns: plan.cut.columns(),
        least_head_lengths,
        top_rows: Vec::new(),
    };
    #[cfg(feature = "mpi")]
    if let Some(cluster) = job.solver.cluster.as_ref().filter(|_| plan.is_shared()) {
        let limits = crate::cluster::Limits {
            memory: job.solver.memory,
            instruction_set: followed.instruction_set,
        };
        cluster.lead(plan, limits, stored, &job.progress, sinks)?;
        return Ok(way);
    }
    job.leaves_others_idle(&format!("solving {}", view.swept));
    if followed.critical_path {
        report_critical_path(job, plan, sinks)?;
    } else {
        let scratch = job.scratch_folder()?.filter(|&x| Some(x) == job.solver.folder_on_disk());
        let folder = scratch.or(stored.map(StoredBoard::folder));
        sweep(plan, stored.map(|stored| stored as _), folder, &job.progress, sinks)?;
    }
    Ok(way)
}

fn report_critical_path(job: &Job, plan: &Plan, sinks: &[&dyn Sink]) -> Result<(), Error> {
    let schedule = critical_path(plan, &job.progress, sinks)?;
    let work = schedule.work.as_secs_f64();
    let path = schedule.critical_path.as_secs_f64();
    job.progress.note(format!(
        "{} planned for {} threads: work {work:.3} s, critical path {path:.4} s, ratio {:.0}",
        plan.cut.board(),
        plan.threads,
        work / path
    ));
    Ok(())
}

/// The part of `tuning` that `plan` follows. If no plan fits, it is all that is meant for the sieve.
fn followed(tuning: &Tuning, plan: Option<&Plan>, view: View) -> Tuning {
    let swept = view.swept;
    let forced = plan.map_or(tuning.forced, |Plan { cut, marking, .. }| {
        let keeps_to = |&block: &u64| cut.largest_block() <= block.max(u64::from(swept.cols()) + 1);
        Forced {
            marking: Some(*marking),
            depth: cut.depth().map(|depth| depth as u32),
            block: tuning.forced.block.filter(keeps_to),
            columns: Some(cut.columns() as u32),
        }
    });
    let orientation = tuning.orientation.filter(|_| tuning.orient(swept) == swept);
    Tuning {
        forced,
        orientation,
        symmetry: Some(view.is_mirrored()),
        tile: None,
        tiles: false,
        top: None,
        ..*tuning
    }
}

fn probe(board: &str, marking: Marking, instruction_set: InstructionSet) -> Result<f64, Error> {
    let planner = Planner {
        threads: NonZeroUsize::MIN,
        processes: NonZeroUsize::MIN,
        memory: Probe::BYTES,
        instruction_set,
        forced: Forced { marking: Some(marking), ..Forced::default() },
        held: Magnitude::ZERO,
        has_store: false,
        has_disk: false,
    };
    let board = board.parse().map_err(Error::request)?;
    let (plan, estimate) = planner.plan(board, None).map_err(|_| Error::request("no plan"))?;
    Probe::time(estimate.seconds, || sweep(&plan, None, None, &Progress::default(), &[]))
}
