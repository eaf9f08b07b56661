//! Passes that follow each other through the same legs, on all threads.
//!
//! A pass may enter a leg once the pass before it has left it. If each thread kept to one pass, all would
//! go at the pace of the slowest. So more passes are under way than there are threads, and a thread that
//! catches up turns to another. On two shared cores that is a tenth faster.

use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::time::{Duration, Instant};

use crossbeam_utils::CachePadded;

use super::Control;
use crate::Error;

/// What the passes do. Each has a *runner*, which it inherits from one that has finished.
pub(crate) trait Course: Sync {
    type Runner: Send;

    fn passes(&self) -> usize;
    /// At least one.
    fn legs(&self) -> usize;
    /// Makes ready for a pass, which waits for nothing.
    fn begin(&self, runner: &mut Self::Runner, pass: usize);
    fn take_leg(&self, runner: &mut Self::Runner, pass: usize, leg: usize) -> Result<(), Error>;
}

/// How many runners keep so many threads busy.
pub(crate) fn runners_for(threads: usize) -> usize {
    threads + (threads - 1).div_ceil(4)
}

/// Runs all passes on the threads of the current pool.
pub(crate) fn run<C: Course>(course: &C, runners: &mut [C::Runner]) -> Result<(), Error> {
    let legs = course.legs() as u64;
    let lane = |(pass, runner)| Lane {
        next: AtomicU64::new(pass * legs).into(),
        runner: Mutex::new(Runner { state: runner, activity: Activity::Idle }),
    };
    let relay = Relay { course, legs, lanes: (0..).zip(runners).map(lane).collect() };
    let control = Control::default();
    let work = || {
        loop {
            // The wait can be cancelled, and the work that it finds can fail.
            let found = control.wait_for(|| relay.find_work().transpose())?;
            if found? != Found::Work {
                return Ok(());
            }
            control.check()?;
        }
    };
    control.on_all_threads(work).map(drop)
}

/// Times measured on one thread. The critical path is the longest chain of steps that wait for each other.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Schedule {
    pub work: Duration,
    pub critical_path: Duration,
}

impl Schedule {
    /// Runs all passes on this thread, after all that it has timed so far.
    pub fn add<C: Course>(&mut self, course: &C, runner: &mut C::Runner) -> Result<(), Error> {
        let mut finished = vec![self.critical_path; course.legs()];
        for pass in 0..course.passes() {
            course.begin(runner, pass);
            let mut own = Duration::ZERO;
            for (leg, finished) in finished.iter_mut().enumerate() {
                let start = Instant::now();
                course.take_leg(runner, pass, leg)?;
                let time = start.elapsed();
                own = own.max(*finished) + time;
                *finished = own;
                self.work += time;
            }
            self.critical_path = own;
        }
        Ok(())
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [work, path] = [self.work, self.critical_path].map(|time| time.as_secs_f64());
        write!(f, "work {work:.3} s, critical path {path:.4} s, ratio {:.0}", work / path)
    }
}

struct Relay<'a, C: Course> {
    course: &'a C,
    legs: u64,
    /// Passes take them in rotation.
    lanes: Vec<Lane<'a, C::Runner>>,
}

struct Lane<'a, R> {
    /// The next leg that it will take, counting through the legs of all passes.
    next: CachePadded<AtomicU64>,
    runner: Mutex<Runner<'a, R>>,
}

struct Runner<'a, R> {
    state: &'a mut R,
    activity: Activity,
}

#[derive(PartialEq)]
enum Activity {
    Idle,
    Begun,
    /// In the middle of a leg, which no other thread may take again before it hears of that.
    Failed,
}

#[derive(PartialEq)]
enum Found {
    Work,
    AllFinished,
}

impl<C: Course> Relay<'_, C> {
    /// Goes on with the oldest pass that can, if there is one.
    fn find_work(&self) -> Result<Option<Found>, Error> {
        let next = self.lanes.iter().map(|lane| lane.next.load(Acquire));
        let oldest = next.min().map_or(usize::MAX, |next| (next / self.legs) as usize);
        if oldest >= self.course.passes() {
            return Ok(Some(Found::AllFinished));
        }
        for pass in (oldest..self.course.passes()).take(self.lanes.len()) {
            if self.go_on(pass)? {
                return Ok(Some(Found::Work));
            }
        }
        Ok(None)
    }

    /// Takes a pass as far as it may go. Returns whether it has moved.
    fn go_on(&self, pass: usize) -> Result<bool, Error> {
        let count = self.lanes.len();
        let first = pass as u64 * self.legs;
        let lane = &self.lanes[pass % count];
        let leader = &self.lanes[(pass + count - 1) % count];
        let Ok(mut runner) = lane.runner.try_lock() else { return Ok(false) };
        let from = lane.next.load(Acquire);
        if from >= first + self.legs || runner.activity == Activity::Failed {
            return Ok(false);
        }
        if runner.activity == Activity::Idle {
            runner.activity = Activity::Begun;
            self.course.begin(runner.state, pass);
        }
        for next in from..first + self.legs {
            if pass > 0 && leader.next.load(Acquire) <= next - self.legs {
                return Ok(next > from);
            }
            let taken = self.course.take_leg(runner.state, pass, (next - first) as usize);
            if taken.is_err() {
                runner.activity = Activity::Failed;
            }
            taken?;
            let is_last = next + 1 == first + self.legs;
            let onwards = if is_last { first + count as u64 * self.legs } else { next + 1 };
            lane.next.store(onwards, Release);
        }
        runner.activity = Activity::Idle;
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::{lock, thread_pool};

    /// For each leg, the passes that have come through it.
    struct Log {
        legs: Vec<Mutex<Vec<usize>>>,
        failing_pass: Option<usize>,
    }

    const PASSES: usize = 200;

    impl Course for Log {
        /// Its pass and its next leg.
        type Runner = (usize, usize);

        fn passes(&self) -> usize {
            PASSES
        }

        fn legs(&self) -> usize {
            self.legs.len()
        }

        fn begin(&self, runner: &mut Self::Runner, pass: usize) {
            *runner = (pass, 0);
        }

        fn take_leg(
            &self,
            runner: &mut Self::Runner,
            pass: usize,
            leg: usize,
        ) -> Result<(), Error> {
            assert_eq!(*runner, (pass, leg));
            // A leg that is taken twice then fails the assertion.
            runner.1 += 1;
            if self.failing_pass == Some(pass) {
                return Err(Error::system("it fails"));
            }
            lock(&self.legs[leg]).push(pass);
            std::thread::yield_now();
            Ok(())
        }
    }

    #[test]
    fn every_leg_sees_the_passes_in_order_and_a_failure_stops_them() {
        for (threads, legs, failing_pass) in itertools::iproduct!(1..=5, [1, 7], [None, Some(30)]) {
            let log = Log { legs: (0..legs).map(|_| Mutex::default()).collect(), failing_pass };
            let runners = &mut vec![(0, 0); runners_for(threads)];
            let result = thread_pool(threads).unwrap().install(|| run(&log, runners));
            assert_eq!(
                result.err().map(|x| x.to_string()),
                failing_pass.map(|_| "it fails".into())
            );
            let expected = Vec::from_iter(0..failing_pass.unwrap_or(PASSES));
            assert_eq!(*lock(&log.legs[0]), expected);
            assert!(failing_pass.is_some() || log.legs.iter().all(|leg| *lock(leg) == expected));
        }
    }
}
