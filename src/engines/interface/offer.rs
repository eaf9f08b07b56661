//! An engine's price for a question.

use super::{Form, Need, Probe, Question, Reply};
use crate::Error;
use crate::engines::Estimate;
use crate::runtime::{Magnitude, Resumption, Stage};
use crate::solver::{Job, Solver, Tuning};

/// Timing the machine would add more than a hundredth to work that is shorter than this.
const WORTH_PACING: f64 = 4.0;
/// To pass over a position of the bounding box that is not in the region.
const SECONDS_TO_PASS_OVER: f64 = 2e-8;

/// A way of answering questions.
pub(crate) trait Engine: Sync {
    /// About how long it would take on one thread, or `None` if it cannot answer. This is asked for
    /// each of a million positions, so it makes no plan.
    fn rough_seconds(&self, solver: &Solver, question: &Question) -> Option<f64>;

    /// Only for a question that it can answer. An error says that some limit is passed.
    fn offer<'a>(&self, solver: &Solver, question: &Question<'a>) -> Result<Offer<'a>, Error>;
}

/// What some work takes, or at least would take if it does not fit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Price {
    pub estimate: Estimate,
    pub fits: bool,
}

impl Price {
    /// For an engine that takes `estimate`, in a process that holds `bytes` besides.
    pub fn new(solver: &Solver, mut estimate: Estimate, bytes: f64) -> Self {
        estimate.memory_bytes = estimate.memory_bytes + Magnitude::of(bytes);
        Self { estimate, fits: estimate.memory_bytes.value() <= solver.memory as f64 }
    }

    /// The quickest that fits comes first, or else the leanest.
    pub fn rank(&self, other: &Self) -> std::cmp::Ordering {
        let cost = |Self { estimate, fits }: &Self| {
            if *fits { estimate.seconds } else { estimate.memory_bytes }
        };
        let by_cost = cost(self).partial_cmp(&cost(other)).unwrap_or(std::cmp::Ordering::Equal);
        other.fits.cmp(&self.fits).then(by_cost)
    }
}

impl Estimate {
    /// With the caller's own time, on all threads, for the P-positions of its bounding box.
    pub fn with_sinks(self, solver: &Solver, question: &Question) -> Self {
        let threads = (solver.threads.get() * solver.processes.get()) as f64;
        let shown = Self::p_positions(question.region.bounding_box());
        Self { seconds: self.seconds + shown * (question.seconds_each / threads), ..self }
    }
}

/// Why an offer that fits may be taken though another is quicker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Usual,
    /// The user has asked for this engine, or has its results already.
    Preferred,
}

type Start<'a> = Box<dyn FnOnce(&Job) -> Result<Reply<'a>, Error> + 'a>;

pub(crate) struct Offer<'a> {
    /// What a refusal calls the work.
    pub name: String,
    pub price: Price,
    pub standing: Standing,
    pub form: Form,
    /// About how many positions it solves.
    pub positions: f64,
    /// What counts against it when offers are compared, besides its own time.
    pub handicap: f64,
    pub stages: Vec<Work>,
    /// The forced choices that its price follows.
    pub followed: Tuning,
    /// Why it does not fit, if that is not for lack of memory.
    pub past_limit: Option<Error>,
    start: Start<'a>,
}

impl<'a> Offer<'a> {
    /// For work of one stage, after which the engine keeps what it has found.
    pub fn new(
        name: impl ToString,
        price: Price,
        work: Work,
        start: impl FnOnce(&Job) -> Result<Reply<'a>, Error> + 'a,
    ) -> Self {
        Self {
            name: name.to_string(),
            price,
            standing: Standing::Usual,
            form: Form::Kept,
            positions: 0.0,
            handicap: 0.0,
            stages: vec![work],
            followed: Tuning::default(),
            past_limit: None,
            start: Box::new(start),
        }
    }

    /// For a reply that takes no time and no memory to speak of.
    pub fn at_once(start: impl FnOnce(&Job) -> Result<Reply<'a>, Error> + 'a) -> Self {
        let work = Work::new(String::new(), 0.0, 0.0);
        let price = Price { estimate: work.estimate, fits: true };
        Self {
            stages: Vec::new(),
            standing: Standing::Preferred,
            ..Self::new("", price, work, start)
        }
    }

    /// The same offer, for a stream of the P-positions of the question's bounding box.
    pub fn streaming(self, question: &Question) -> Self {
        let board = question.region.bounding_box();
        let shown = match question.need {
            Need::Positions(_) => board.about_positions(),
            _ => board.about_p_positions(),
        };
        let is_whole = question.region.board().is_some();
        let handicap = if is_whole { 0.0 } else { shown * SECONDS_TO_PASS_OVER };
        Self { form: Form::Stream, positions: board.about_positions(), handicap, ..self }
    }

    pub fn with_standing(self, standing: Standing) -> Self {
        Self { standing, ..self }
    }

    pub fn following(self, followed: Tuning) -> Self {
        Self { followed, ..self }
    }

    /// The same offer, which cannot be taken however much memory there is. Lack of memory is told
    /// first, since it comes with a board that would do.
    pub fn past(mut self, limit: Error) -> Self {
        self.past_limit = self.price.fits.then_some(limit);
        self.price.fits = false;
        self
    }

    /// The bytes that the job holds with it, besides what every process does.
    pub fn bytes(&self) -> f64 {
        self.price.estimate.own_bytes()
    }

    pub fn announce(&self, job: &Job) {
        self.stages.iter().for_each(|work| work.announce(job));
    }

    pub fn seconds(&self) -> f64 {
        self.price.estimate.seconds.value() + self.handicap
    }

    pub fn start(self, job: &Job) -> Result<Reply<'a>, Error> {
        (self.start)(job)
    }

    /// Its estimate, with the time that it takes on this machine.
    pub fn at_own_pace(&self, solver: &Solver) -> Estimate {
        let Estimate { seconds, memory_bytes } = self.price.estimate;
        // Less than this is mostly the start of the program.
        let probe =
            self.stages.first().and_then(|work| work.probe).filter(|_| seconds.value() > 0.01);
        Estimate { seconds: seconds * probe.map_or(1.0, |probe| probe.pace(solver)), memory_bytes }
    }
}

/// A stage of a job, as the models price it.
#[derive(Clone, Debug)]
pub(crate) struct Work {
    pub task: String,
    pub method: String,
    pub estimate: Estimate,
    /// What times this machine at such work.
    pub probe: Option<&'static Probe>,
    pub resumption: Resumption,
}

impl Work {
    /// Work outside the engines, in a process that holds `bytes` meanwhile.
    pub fn new(task: String, seconds: f64, bytes: f64) -> Self {
        let estimate = Estimate::new(Magnitude::of(seconds), Magnitude::of(bytes));
        Self::estimated(task, estimate)
    }

    pub fn estimated(task: String, estimate: Estimate) -> Self {
        let resumption = Resumption::StartsOver;
        Self { task, method: String::new(), estimate, probe: None, resumption }
    }

    /// The same work, done in this way.
    pub fn by(self, method: String) -> Self {
        Self { method, ..self }
    }

    pub fn paced_by(self, probe: &'static Probe) -> Self {
        Self { probe: Some(probe), ..self }
    }

    /// For a sweep of a whole board, which takes so many `seconds` without what its sinks do. A store
    /// would save only those.
    pub fn of_storable_sweep(self, seconds: Magnitude) -> Self {
        let is_mostly_sweep = seconds * 2.0 >= self.estimate.seconds;
        let resumption = if is_mostly_sweep { Resumption::NeedsStore } else { self.resumption };
        Self { resumption, ..self }
    }

    /// Announces it as work that will [begin](Self::begin) later.
    pub fn announce(&self, job: &Job) {
        job.progress.plan(self.stage(job));
    }

    pub fn begin(&self, job: &Job) -> Result<(), Error> {
        job.progress.begin(self.stage(job));
        job.progress.check()
    }

    fn stage(&self, job: &Job) -> Stage {
        let mut seconds = self.estimate.seconds.value();
        if let Some(probe) = self.probe
            && seconds > WORTH_PACING
            && job.progress.has_listener()
        {
            seconds *= probe.pace(job.solver);
        }
        let memory_bytes = self.estimate.memory_bytes.value() as u64;
        let Self { task, method, resumption, .. } = self.clone();
        Stage { task, method, seconds, memory_bytes, resumption }
    }
}

/// Such as `by lists on 2 threads`.
pub(crate) fn on_threads(method: impl std::fmt::Display, threads: usize) -> String {
    format!("{method} on {threads} thread{}", if threads == 1 { "" } else { "s" })
}
