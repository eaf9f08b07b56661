//! The families as an engine: for their fates, and for play from positions with two long rows.

use super::{Families, estimate, work};
use crate::Error;
use crate::engines::region::within_limits;
use crate::engines::{
    Engine, FamilyFates, Fate, Form, Found, Job, Kept, LookUp, Need, Offer, Positions, Price,
    Question, Settings, Solution, Work, region,
};
use crate::game::{Below, Bite, Outcome, Rows};

/// How far the second row is followed if nothing else is asked.
pub(crate) const USUAL_LAST_Q: u32 = 100_000;
const TASK: &str = "following the families";
const SECONDS_TO_START: f64 = 1e-4;

pub(crate) struct Following;

/// The families that are followed, and how far.
struct Task {
    /// The limits of the lower rows.
    lower: Vec<u32>,
    last_q: u32,
    grundy: u32,
}

impl Task {
    fn for_fates(question: &Question<FamilyFates>) -> Self {
        let FamilyFates { last_q, grundy } = question.need;
        Self { lower: question.region.limits(), last_q: last_q.unwrap_or(USUAL_LAST_Q), grundy }
    }

    fn for_play(question: &Question) -> Self {
        let lower = question.region.limits().into_iter().skip(2).collect();
        Self { lower, last_q: question.region.limit(1), grundy: 0 }
    }

    fn rough_seconds(&self) -> f64 {
        estimate(&self.lower, self.last_q, 1).seconds.value() + SECONDS_TO_START
    }

    fn offer<N: Need>(
        self,
        settings: &Settings,
        question: &Question<N>,
        reply: impl FnOnce(Families) -> N::Reply + 'static,
    ) -> Offer<N::Reply> {
        let Self { lower, last_q, grundy } = self;
        let held = question.held(Form::Kept, Below::estimate(&lower).min(1e290));
        let one = estimate(&lower, last_q, settings.threads.get());
        let all = one.with_more_seconds(f64::from(grundy) * one.seconds.value());
        let price = Price::new(settings, all, held + f64::from(grundy) * one.own_bytes());
        let work = Work::estimated(TASK.into(), price.estimate).paced_by(&region::PROBE);
        Offer::new(TASK, price, work.clone(), move |job| {
            job.ignores_tuning("families");
            work.begin(job)?;
            follow(job, &lower, last_q, grundy, held).map(reply)
        })
    }
}

impl Engine<FamilyFates> for Following {
    fn rough_seconds(&self, _: &Settings, question: &Question<FamilyFates>) -> Option<f64> {
        Some(Task::for_fates(question).rough_seconds())
    }

    fn offer(
        &self,
        settings: &Settings,
        question: &Question<FamilyFates>,
    ) -> Result<Offer<Vec<(Vec<u32>, Fate)>>, Error> {
        within_limits(&question.region)?;
        Ok(Task::for_fates(question).offer(settings, question, |all| all.into_fates().collect()))
    }
}

impl Engine<Positions> for Following {
    fn rough_seconds(&self, _: &Settings, question: &Question) -> Option<f64> {
        question.need.is_for_play().then(|| Task::for_play(question).rough_seconds())
    }

    fn offer(&self, settings: &Settings, question: &Question) -> Result<Offer, Error> {
        let region = question.region.clone();
        let keep = |families| Found::Kept(Kept { region, solution: Box::new(families) });
        Ok(Task::for_play(question).offer(settings, question, keep))
    }
}

/// Each Grundy value needs all the lesser ones.
fn follow(
    job: &Job,
    lower: &[u32],
    last_q: u32,
    grundy: u32,
    held: f64,
) -> Result<Families, Error> {
    job.progress.count_to(work(lower, last_q) * (u64::from(grundy) + 1));
    let mut by_value = Vec::<Families>::new();
    for _ in 0..=grundy {
        let lesser_bytes: u64 = by_value.iter().map(Families::bytes).sum();
        let may_hold = |bytes: u64| {
            let bytes = held + 1.1 * (bytes + lesser_bytes) as f64;
            job.settings.reserve("following these families so far", bytes).map(drop)
        };
        let follow = || Families::follow(lower, last_q, &by_value, &job.progress, &may_hold);
        let families = job.in_pool(follow)?;
        by_value.push(families);
    }
    if grundy > 0 {
        explain_unsettled(job, &by_value, last_q);
    }
    Ok(by_value.pop().expect("there is a value"))
}

/// If some family of the last value is unsettled, names the first period that was out of reach.
fn explain_unsettled(job: &Job, by_value: &[Families], last_q: u32) {
    let is_unsettled = |families: &Families| families.all().any(|x| x.settled_from().is_none());
    let mut obstacles = (0..).zip(by_value).filter_map(|(at, all)| Some((at, all.obstacle()?)));
    if by_value.last().is_some_and(is_unsettled)
        && let Some((value, (lower, cycle))) = obstacles.next()
    {
        let lower = Rows::new(&lower);
        job.progress.warn(format!(
            "with Grundy value {value}, the positions with {lower} below their first two rows have \
             not repeated by q = {last_q}; those that they depend on repeat together with period \
             {cycle}, and their own period can be many times that; what depends on them is unsettled too"
        ));
    }
}

impl Solution for Families {
    fn look_up(&self) -> Box<dyn LookUp + '_> {
        Box::new(self)
    }
}

impl LookUp for &Families {
    fn holds(&self, rows: Rows) -> bool {
        Families::holds(self, rows)
    }

    fn outcome(&mut self, rows: Rows) -> Result<Outcome, Error> {
        Ok(Families::outcome(self, rows))
    }

    fn winning_moves(&mut self, rows: Rows) -> Result<Vec<Bite>, Error> {
        Ok(Families::winning_moves(self, rows))
    }
}
