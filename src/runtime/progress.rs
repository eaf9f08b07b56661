//! Following a job, and cancelling it.
//!
//! A job goes through *stages*, such as solving a board and then listing its positions. Each has
//! an estimated time, and counts its work in units of its own. The share of the job that is done
//! is the share of the estimated time that the work so far stands for.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_utils::CachePadded;

use super::lock;
use crate::Error;

/// The clock is read this many times in a stage.
const STEPS: u64 = 4096;
const BETWEEN_REPORTS: Duration = Duration::from_millis(50);
/// The estimate counts as much as this share of the job would, so it steadies only the start.
const TRUST_IN_ESTIMATE: f64 = 0.03;

/// A switch that ends jobs from another thread. Its clones are the same switch.
///
/// ```
/// use chomp_sieve::{Cancel, Error, Solver, tables};
///
/// let cancel = Cancel::new();
/// let solver = Solver::new().cancelled_by(&cancel);
/// cancel.cancel();
/// assert!(matches!(tables::openings(&solver, &["16x16".parse()?]), Err(Error::Cancelled)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A switch that is not yet thrown.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every job that has this switch, now or later, end with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }
}

/// What a job tells [`Solver::on_event`](crate::Solver::on_event).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A stage has been added to the job's plan.
    Planned(&'a Stage),
    /// How far the job is. It comes at each new stage, and at most 20 times a second within one.
    Status(&'a Status),
    /// Something of interest, such as that a run resumes.
    Note(&'a str),
    /// Something is not as it was asked for, and the job goes on.
    Warning(&'a str),
    /// The job has ended, well or not.
    Ended,
}

/// One step of a job.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stage {
    /// Such as `solving 20x20`.
    pub task: String,
    /// Such as `by lists on 2 threads`, or nothing.
    pub method: String,
    /// The estimated time.
    pub seconds: f64,
    /// The estimated peak of the whole process.
    pub memory_bytes: u64,
    pub(crate) resumption: Resumption,
}

/// What becomes of a stage's work if the run is interrupted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Resumption {
    #[default]
    StartsOver,
    /// It is lost, but a store would have kept it.
    NeedsStore,
    IsStored,
}

/// How far a job is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Status {
    /// That of the current [`Stage`].
    pub task: String,
    /// The share of the whole job that is done, from 0 to 1.
    pub share: f64,
    /// The time since the job began.
    pub elapsed: Duration,
    /// The time that it is expected to take yet.
    pub left: Duration,
    /// Whether nothing tells how long the work will take. Then `share` and `left` mean nothing, and the
    /// task says how much is done.
    pub is_open_ended: bool,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) resumption: Resumption,
}

pub(crate) type Listener = Arc<dyn Fn(Event) + Send + Sync>;

/// One job's progress. The default has no listener and is never cancelled.
#[derive(Default)]
pub(crate) struct Progress {
    listener: Option<Listener>,
    cancel: Cancel,
    done: CachePadded<AtomicU64>,
    next_report: AtomicU64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    start: Option<Instant>,
    last_report: Option<Instant>,
    /// The estimated seconds of the stages that are over, and of all that are known.
    past: f64,
    all: f64,
    current: Option<Stage>,
    units: u64,
    coming: VecDeque<Stage>,
    warnings: Vec<String>,
}

impl State {
    fn status(&self, done: u64) -> Option<Status> {
        let stage = self.current.as_ref()?;
        let elapsed = self.start?.elapsed();
        let of_stage = (done as f64 / self.units.max(1) as f64).min(1.0);
        let share = ((self.past + stage.seconds * of_stage) / self.all.max(1e-9)).min(1.0);
        Some(Status {
            task: stage.task.clone(),
            share,
            elapsed,
            left: left(share, elapsed, self.all),
            is_open_ended: false,
            resumption: self.resumption(stage),
        })
    }

    /// If it is, the next is not for a while.
    fn is_report_due(&mut self) -> bool {
        let is_due = self.last_report.is_none_or(|last| last.elapsed() >= BETWEEN_REPORTS);
        if is_due {
            self.last_report = Some(Instant::now());
        }
        is_due
    }

    /// A store is little help if a longer stage follows that it cannot keep.
    fn resumption(&self, current: &Stage) -> Resumption {
        let outweighs = |next: &Stage| {
            next.resumption == Resumption::StartsOver && next.seconds > current.seconds
        };
        match current.resumption {
            Resumption::NeedsStore if self.coming.front().is_some_and(outweighs) => {
                Resumption::StartsOver
            }
            resumption => resumption,
        }
    }
}

fn left(share: f64, elapsed: Duration, estimate: f64) -> Duration {
    let whole =
        (elapsed.as_secs_f64() + TRUST_IN_ESTIMATE * estimate) / (share + TRUST_IN_ESTIMATE);
    Duration::try_from_secs_f64(whole * (1.0 - share)).unwrap_or(Duration::MAX)
}

impl Progress {
    pub fn new(listener: Option<Listener>, cancel: Cancel) -> Self {
        let state = Mutex::new(State { start: Some(Instant::now()), ..State::default() });
        Self { listener, cancel, state, ..Self::default() }
    }

    /// For work that the same switch cancels, but that is counted in some other way.
    pub fn uncounted(&self) -> Self {
        Self::new(None, self.cancel.clone())
    }

    pub fn has_listener(&self) -> bool {
        self.listener.is_some()
    }

    pub fn tell(&self, event: Event) {
        self.listener.iter().for_each(|listener| listener(event));
    }

    /// Adds a stage that will [`Self::begin`] later, so that the time left counts it from now.
    pub fn plan(&self, stage: Stage) {
        self.tell(Event::Planned(&stage));
        let state = &mut lock(&self.state);
        state.all += stage.seconds;
        state.coming.push_back(stage);
    }

    /// Ends the current stage and starts this one, in place of any that was planned for its task.
    pub fn begin(&self, stage: Stage) {
        let state = &mut *lock(&self.state);
        let planned = state.coming.iter().position(|planned| planned.task == stage.task);
        match planned.and_then(|at| state.coming.remove(at)) {
            Some(planned) => state.all -= planned.seconds,
            None => self.tell(Event::Planned(&stage)),
        }
        state.all += stage.seconds;
        state.past += state.current.replace(stage).map_or(0.0, |before| before.seconds);
        if let Some(status) = state.status(0) {
            self.tell(Event::Status(&status));
        }
    }

    /// Says how many units of work the current stage has.
    pub fn count_to(&self, units: u64) {
        lock(&self.state).units = units;
        self.done.store(0, Relaxed);
        self.next_report.store(0, Relaxed);
    }

    /// Counts work as done, and fails if the job is cancelled.
    #[inline]
    pub fn advance(&self, units: u64) -> Result<(), Error> {
        if self.listener.is_some() {
            let done = self.done.fetch_add(units, Relaxed) + units;
            if done >= self.next_report.load(Relaxed) {
                self.report(done);
            }
        }
        self.check()
    }

    #[cold]
    fn report(&self, done: u64) {
        let Ok(mut state) = self.state.try_lock() else { return };
        self.next_report.store(done.saturating_add(state.units / STEPS + 1), Relaxed);
        if state.is_report_due()
            && let Some(status) = state.status(done)
        {
            self.tell(Event::Status(&status));
        }
    }

    /// For work of unknown length, whose `task` says how much is done. Fails if the job is cancelled.
    pub fn tally(&self, task: impl FnOnce() -> String) -> Result<(), Error> {
        let state = &mut *lock(&self.state);
        if let Some(start) = state.start
            && self.has_listener()
            && state.is_report_due()
        {
            self.tell(Event::Status(&Status {
                task: task(),
                share: 0.0,
                elapsed: start.elapsed(),
                left: Duration::ZERO,
                is_open_ended: true,
                resumption: Resumption::StartsOver,
            }));
        }
        self.check()
    }

    /// Fails if the job is cancelled.
    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        if self.cancel.0.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub fn note(&self, text: String) {
        self.tell(Event::Note(&text));
    }

    /// Each warning is given once.
    pub fn warn(&self, text: String) {
        let warnings = &mut lock(&self.state).warnings;
        if !warnings.contains(&text) {
            self.tell(Event::Warning(&text));
            warnings.push(text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn from_a_tenth_on_the_time_left_survives_an_estimate_that_is_four_times_off() {
        for (percent, estimate) in itertools::iproduct!(10..100, [25.0, 400.0]) {
            let left =
                left(f64::from(percent) / 100.0, Duration::from_secs(percent as u64), estimate);
            assert!((0.5..2.0).contains(&(left.as_secs_f64() / f64::from(100 - percent))));
        }
    }

    #[test]
    fn a_share_is_of_all_the_planned_stages() {
        let shares = Arc::new(Mutex::new(Vec::new()));
        let seen = shares.clone();
        let listener = move |event: Event| {
            if let Event::Status(status) = event {
                lock(&seen).push(status.share);
            }
        };
        let progress = Progress::new(Some(Arc::new(listener)), Cancel::new());
        let stage = |task: &str, seconds| Stage {
            task: task.into(),
            method: String::new(),
            seconds,
            memory_bytes: 0,
            resumption: Resumption::StartsOver,
        };
        progress.plan(stage("second", 3.0));
        progress.begin(stage("first", 1.0));
        progress.count_to(10);
        progress.advance(5).unwrap();
        progress.begin(stage("second", 3.0));
        assert_eq!(*lock(&shares), [0.0, 0.125, 0.25]);
    }
}
