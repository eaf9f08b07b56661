//! The sieve as an engine: its price for a board, and its run.

use std::num::NonZeroUsize;

use super::tuning::{ORIENTATION, followed};
use super::{Plan, Planner, is_forced, orient, run, sweep};
use crate::Error;
use crate::engines::sieve::{Forced, Marking};
use crate::engines::{
    CRITICAL_PATH, Cut, Engine, Estimate, Folder, Form, Found, Frame, Job, Offer, Positions, Price,
    Probe, Question, SYMMETRY, Selected, Settings, Stream, Symmetry, Tuning, View, Work,
    on_threads,
};
use crate::game::{Board, Magnitude};
use crate::kernel::InstructionSet;
use crate::runtime::Progress;

/// A smaller square takes no time either way.
const LEAST_MIRRORED: u32 = 12;
/// Making the tables for a sweep, however small.
const SECONDS_TO_START: f64 = 1e-3;

// Small boards stay in the caches, so each has a factor that was measured against larger ones.
static LISTS: Probe = Probe::new(|set| Ok(0.75 * probe("14x16", Marking::Lists, set)?));
static SHADOWS: Probe = Probe::new(|set| Ok(1.2 * probe("5x120", Marking::Shadows, set)?));

pub(crate) struct Sieve;

impl Engine<Positions> for Sieve {
    fn rough_seconds(&self, _: &Settings, question: &Question) -> Option<f64> {
        let seconds = || Estimate::rough(question.region.bounding_box(), 1).seconds.value();
        question.need.can_stream().then(|| seconds() + SECONDS_TO_START)
    }

    fn offer(&self, settings: &Settings, question: &Question) -> Result<Offer, Error> {
        let asked = question.region.bounding_box();
        let view = View::mirrored(asked).filter(|_| mirrors(settings, question));
        let view = view.unwrap_or_else(|| View::whole(orient(&settings.tuning, asked), asked));
        let held = question.held_for_board(Form::Stream);
        let planned = Planned::new(settings, view.swept, None, question.need.head_columns, held);
        let sweep = planned.price.estimate;
        let price = Price { estimate: sweep.with_sinks(settings, question), ..planned.price };
        let work = Work { estimate: price.estimate, ..planned.work(asked) };
        let work = work.of_storable_sweep(sweep.seconds);
        let frame = Frame::new(view, &question.region);
        let stage = work.clone();
        let followed = planned.followed(&settings.tuning, view);
        let start = move |job: &Job| {
            let plan = planned.into_plan(job.settings)?;
            Ok(Found::Stream(Stream::new(frame, plan.cut.columns(), move |job, sinks| {
                work.begin(job)?;
                run(job, &plan, view, None, sinks)
            })))
        };
        Ok(Offer::new(asked, price, stage, start).streaming(question).following(followed))
    }

    fn selected_by(&self, tuning: &Tuning) -> Selected {
        if is_forced(tuning) { Selected::UnlessFarSlower } else { Selected::No }
    }
}

fn mirrors(settings: &Settings, question: &Question) -> bool {
    let tuning = &settings.tuning;
    let is_large = question.region.bounding_box().rows() >= LEAST_MIRRORED;
    let is_worthwhile = is_large && tuning.word(ORIENTATION).is_none();
    question.need.symmetry == Symmetry::Assumed && tuning.is_yes(SYMMETRY).unwrap_or(is_worthwhile)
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
        settings: &Settings,
        swept: Board,
        cut: Option<&Cut>,
        head_columns: Option<u32>,
        held: f64,
    ) -> Self {
        let Settings { tuning, store, .. } = settings;
        let mut held = Magnitude::of(held);
        if store.as_ref().is_some_and(Folder::is_in_memory) {
            held = held + Estimate::store_bytes(swept);
        }
        let forced = Forced::by(tuning);
        let is_alone = tuning.is_yes(CRITICAL_PATH) == Some(true);
        let planner = Planner {
            threads: settings.threads,
            processes: if is_alone { NonZeroUsize::MIN } else { settings.processes },
            memory: settings.memory,
            instruction_set: tuning.instruction_set(),
            forced: Forced { columns: head_columns.or(forced.columns), ..forced },
            held,
            has_store: store.is_some(),
            has_disk: settings.has_disk(),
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

    pub fn into_plan(self, settings: &Settings) -> Result<Plan, Error> {
        self.plan.ok_or_else(|| settings.too_large(self.swept, self.price.estimate.memory_bytes))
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
