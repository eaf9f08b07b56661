//! The families as an engine: for their fates, and for play from positions with two long rows.

use super::{Families, estimate};
use crate::Error;
use crate::engines::region::within_limits;
use crate::engines::{
    Engine, Form, LookUp, Need, Offer, Price, Question, Reply, Solution, Work, region,
};
use crate::game::{Bite, Outcome, Rows};
use crate::solver::{Job, Solver};

/// How far the second row is followed if nothing else is asked.
pub(crate) const USUAL_LAST_Q: u32 = 100_000;
const TASK: &str = "following the families";
const SECONDS_TO_START: f64 = 1e-4;

pub(crate) struct Following;

/// The limits of the lower rows, and that of the second row.
fn limits(question: &Question) -> Option<(Vec<u32>, u32)> {
    let region = &question.region;
    match question.need {
        Need::Families { last_q } => Some((region.limits(), last_q.unwrap_or(USUAL_LAST_Q))),
        _ if question.is_for_play() => {
            Some((region.limits().into_iter().skip(2).collect(), region.limit(1)))
        }
        _ => None,
    }
}

impl Engine for Following {
    fn rough_seconds(&self, _: &Solver, question: &Question) -> Option<f64> {
        let (lower, last_q) = limits(question)?;
        Some(estimate(&lower, last_q, 1).seconds.value() + SECONDS_TO_START)
    }

    fn offer<'a>(&self, solver: &Solver, question: &Question<'a>) -> Result<Offer<'a>, Error> {
        let is_for_play = question.is_for_play();
        if !is_for_play {
            within_limits(&question.region)?;
        }
        let (lower, last_q) = limits(question).expect("it has said that it can answer");
        let held = question.held(Form::Kept, crate::game::Below::estimate(&lower).min(1e290));
        let price = Price::new(solver, estimate(&lower, last_q, solver.threads.get()), held);
        let work = Work {
            task: TASK.into(),
            method: String::new(),
            estimate: price.estimate,
            probe: Some(&region::PROBE),
        };
        Ok(Offer::new(TASK, price, work.clone(), move |job| {
            job.ignores_tuning("families");
            work.begin(job)?;
            let families = follow(job, &lower, last_q, held)?;
            Ok(match is_for_play {
                true => Reply::Solution(Box::new(families)),
                false => Reply::Fates(families.into_fates().collect()),
            })
        }))
    }
}

fn follow(job: &Job, lower: &[u32], last_q: u32, held: f64) -> Result<Families, Error> {
    let may_hold = |bytes: u64| {
        job.solver.reserve("following these families so far", held + 1.1 * bytes as f64).map(drop)
    };
    job.in_pool(|| Families::follow(lower, last_q, &job.progress, &may_hold))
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
