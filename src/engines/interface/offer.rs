//! An engine's price for a question.

use std::cmp::Ordering;

use super::{Form, Found, Need, Question, Usage, Work};
use crate::Error;
use crate::engines::{Estimate, Job, Settings, Tuning};
use crate::game::Magnitude;

/// To pass over a position of the bounding box that is not in the region.
const SECONDS_TO_PASS_OVER: f64 = 2e-8;

/// A way of answering one kind of question. It knows nothing of the others.
pub(crate) trait Engine<N: Need>: Sync {
    /// About how long it would take on one thread, or `None` if it cannot answer. This is asked for
    /// each of a million positions, so it makes no plan.
    fn rough_seconds(&self, settings: &Settings, question: &Question<N>) -> Option<f64>;

    /// Only for a question that it can answer. An error says that some limit is passed.
    fn offer(&self, settings: &Settings, question: &Question<N>) -> Result<Offer<N::Reply>, Error>;

    /// Whether the user has set something that asks for it.
    fn selected_by(&self, _tuning: &Tuning) -> Selected {
        Selected::No
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Selected {
    No,
    /// It is to be used, unless that takes far longer. If it does not fit, no other of its kind is.
    UnlessFarSlower,
    /// It is to be used however long it takes, unless it does not fit.
    UnlessTooLarge,
}

/// What some work takes, or at least would take if it does not fit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Price {
    pub estimate: Estimate,
    pub fits: bool,
}

/// Time and memory as one cost. Half the memory is worth a tenth more time.
pub(crate) fn weigh(seconds: f64, bytes: f64) -> f64 {
    seconds * bytes.powf(0.14)
}

impl Price {
    /// For an engine that takes `estimate`, in a process that holds `bytes` besides.
    pub fn new(settings: &Settings, estimate: Estimate, bytes: f64) -> Self {
        let estimate = estimate.with_more_bytes(bytes);
        Self { estimate, fits: estimate.memory_bytes.value() <= settings.memory as f64 }
    }

    /// Of those that fit, the one that costs least in time and memory together comes first. Of the
    /// others, the leanest does.
    pub fn rank(&self, other: &Self) -> Ordering {
        let cost = |Self { estimate, fits }: &Self| match fits {
            true => Magnitude::of(weigh(estimate.seconds.value(), estimate.memory_bytes.value())),
            false => estimate.memory_bytes,
        };
        let by_cost = cost(self).partial_cmp(&cost(other)).unwrap_or(Ordering::Equal);
        other.fits.cmp(&self.fits).then(by_cost)
    }
}

impl Estimate {
    /// With the caller's own time, on all threads, for the P-positions of its bounding box.
    pub fn with_sinks(self, settings: &Settings, question: &Question) -> Self {
        let threads = (settings.threads.get() * settings.processes.get()) as f64;
        let shown = Magnitude::p_positions(question.region.bounding_box());
        Self { seconds: self.seconds + shown * (question.need.seconds_each / threads), ..self }
    }
}

type Start<R> = Box<dyn FnOnce(&Job) -> Result<R, Error>>;

/// `R` is the reply.
pub(crate) struct Offer<R = Found> {
    /// What a refusal calls the work.
    pub name: String,
    pub price: Price,
    /// Whether the reply is there already, or is to be kept for later. It is then worth more than its
    /// price says.
    pub is_at_hand: bool,
    pub form: Form,
    /// About how many positions it solves.
    pub positions: f64,
    pub stages: Vec<Work>,
    /// The forced choices that its price follows.
    pub followed: Tuning,
    /// Why it does not fit, if that is not for lack of memory.
    pub past_limit: Option<Error>,
    start: Start<R>,
}

impl<R> Offer<R> {
    /// For work of one stage, after which the engine keeps what it has found.
    pub fn new(
        name: impl ToString,
        price: Price,
        work: Work,
        start: impl FnOnce(&Job) -> Result<R, Error> + 'static,
    ) -> Self {
        Self {
            name: name.to_string(),
            price,
            is_at_hand: false,
            form: Form::Kept,
            positions: 0.0,
            stages: vec![work],
            followed: Tuning::default(),
            past_limit: None,
            start: Box::new(start),
        }
    }

    /// For a reply that takes no time and no memory to speak of.
    pub fn at_once(start: impl FnOnce(&Job) -> Result<R, Error> + 'static) -> Self {
        let work = Work::new(String::new(), 0.0, 0.0);
        let price = Price { estimate: work.estimate, fits: true };
        Self { stages: Vec::new(), is_at_hand: true, ..Self::new("", price, work, start) }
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

    pub fn seconds(&self) -> f64 {
        self.price.estimate.seconds.value()
    }

    /// Adds its stages to the job's plan.
    pub fn announce(&self, job: &Job) {
        self.stages.iter().for_each(|work| work.announce(job));
    }

    pub fn start(self, job: &Job) -> Result<R, Error> {
        (self.start)(job)
    }

    /// Its estimate, with the time that it takes on this machine.
    pub fn at_own_pace(&self, settings: &Settings) -> Estimate {
        let Estimate { seconds, memory_bytes } = self.price.estimate;
        // Less than this is mostly the start of the program.
        let probe =
            self.stages.first().and_then(|work| work.probe).filter(|_| seconds.value() > 0.01);
        let pace = probe.map_or(1.0, |probe| probe.pace(settings));
        Estimate { seconds: seconds * pace, memory_bytes }
    }
}

impl Offer<Found> {
    /// The same offer, for a stream of the P-positions of the question's bounding box.
    pub fn streaming(self, question: &Question) -> Self {
        let board = question.region.bounding_box();
        self.streaming_some(question, board.about_p_positions())
    }

    /// The same where only so many of those go by, with all of the region's among them.
    pub fn streaming_some(mut self, question: &Question, p_positions: f64) -> Self {
        let positions = question.region.bounding_box().about_positions();
        if question.region.board().is_none() {
            let shown =
                if let Usage::All(_) = question.need.usage { positions } else { p_positions };
            self.price.estimate =
                self.price.estimate.with_more_seconds(shown * SECONDS_TO_PASS_OVER);
        }
        Self { form: Form::Stream, positions, ..self }
    }
}
