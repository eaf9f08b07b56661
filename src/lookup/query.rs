//! Answering for a list of positions, with as little solving as will do.
//!
//! Positions that a stored board holds are read from it. The others are solved together, under one
//! hull, if that is quicker than one by one and fits. If not, each half of them is tried in turn.

use std::ops::Range;
use std::rc::Rc;

use rayon::prelude::*;

use super::hull::hull;
use super::solved::{Demand, SECONDS_PER_LOOKUP};
use crate::Error;
use crate::engines::{Answer, EachAsked, Need, Offer, Question, Reach, Values, Wanted, Work};
use crate::game::{Bite, Board, Outcome, Region, Rows, Staircase};
use crate::runtime::thread_pool;
use crate::solver::{Job, Solver};
use crate::store::{Store, StoredBoard};

/// The positions whose answers are held in their roomy form at one time.
const BATCH: usize = 1 << 13;
/// A position's answer, its value, and its place in a group.
const BYTES_PER_POSITION: f64 = 64.0;
/// What an engine holds for each position whose value it is asked for.
const BYTES_PER_VALUE: f64 = 20.0;

/// The answers in the order asked, packed, since there can be millions.
pub(crate) struct Answers {
    /// Each with its stretch of `bites`.
    outcomes: Vec<(Outcome, u32, usize)>,
    bites: Vec<Bite>,
    /// Empty unless they were asked for.
    values: Vec<Values>,
}

impl Answers {
    pub fn get(&self, at: usize) -> Answer {
        let (outcome, count, start) = self.outcomes[at];
        Answer { outcome, winning_moves: self.bites[start..][..count as usize].to_vec() }
    }

    pub fn values(&self, at: usize) -> Values {
        self.values.get(at).copied().unwrap_or_default()
    }
}

/// The numbers of some positions that are solved together, and the offer for them.
struct Group<'a> {
    members: &'a [usize],
    offer: Offer<'a>,
}

struct Query<'a> {
    job: &'a Job<'a>,
    /// The same with no store, for the positions that are known not to be in it.
    storeless: Solver,
    positions: &'a [Staircase],
    held: f64,
}

pub(crate) fn query(job: &Job, positions: &[Staircase], wanted: Wanted) -> Result<Answers, Error> {
    let query = Query::new(job, positions)?;
    let (order, stored) = arrange(job.solver, positions)?;
    // Values take more than outcomes, so a board that their refusal suggests will do for both.
    let value_groups = query.value_groups(&order, wanted)?;
    let mut outcomes = Vec::new();
    let unstored = &order[stored.last().map_or(0, |stretch| stretch.end)..];
    for members in stored.into_iter().map(|stretch| &order[stretch]) {
        let region = query.hull(members).expect("they are not empty");
        outcomes.push(query.group(members, region, Wanted::OUTCOMES)?);
    }
    query.divide(unstored, Wanted::OUTCOMES, &mut outcomes)?;

    let mut answers = Answers {
        outcomes: vec![(Outcome::N, 0, 0); positions.len()],
        bites: Vec::new(),
        values: query.find_values(value_groups)?,
    };
    let pool = thread_pool(job.threads().min(positions.len()).max(1))?;
    for group in outcomes {
        query.answer(group, &pool, &mut answers)?;
    }
    Ok(answers)
}

/// Only the values that are `wanted`, with no winning moves.
pub(crate) fn values(
    job: &Job,
    positions: &[Staircase],
    wanted: Wanted,
) -> Result<Vec<Values>, Error> {
    let query = Query::new(job, positions)?;
    let (order, _) = arrange(job.solver, positions)?;
    query.find_values(query.value_groups(&order, wanted)?)
}

/// What each bite but the poison leaves of each of `positions`, in order. If their values are `wanted` and
/// out of reach, that is found out first.
pub(crate) fn options_of(
    solver: &Solver,
    positions: &[Staircase],
    wanted: Wanted,
) -> Result<Vec<Staircase>, Error> {
    let silent = Job::silent(solver);
    let (order, _) = arrange(solver, positions)?;
    Query::new(&silent, positions)?.value_groups(&order, wanted)?;
    let bytes =
        positions.iter().map(|x| x.cells() as f64 * (x.bytes() as f64 + BYTES_PER_POSITION));
    solver.reserve("the list of all that their moves leave", bytes.sum())?;
    Ok(positions.iter().flat_map(|position| position.options().map(|(_, left)| left)).collect())
}

/// The numbers of the positions that are not empty, with those of like shape together. First comes a
/// stretch of them for each stored board that holds some.
fn arrange(
    solver: &Solver,
    positions: &[Staircase],
) -> Result<(Vec<usize>, Vec<Range<usize>>), Error> {
    let wide = |at: usize| positions[at].bounding_box().map(Board::wide);
    let mut order: Vec<_> = (0..positions.len()).filter(|&at| wide(at).is_some()).collect();
    order.sort_unstable_by_key(|&at| wide(at));
    let mut stretches = Vec::new();
    let mut start = 0;
    for board in Store::boards_of(solver)? {
        let is_inside = |&at: &usize| wide(at).is_some_and(|own| board.wide().contains(own));
        if order[start..].iter().any(is_inside) && StoredBoard::find(solver, board)?.is_some() {
            order[start..].sort_by_key(|at| !is_inside(at));
            let end = start + order[start..].partition_point(is_inside);
            stretches.push(start..end);
            start = end;
        }
    }
    Ok((order, stretches))
}

/// The groups whose values have been admitted.
#[derive(Default)]
struct ValueGroups<'a> {
    grundy: Vec<Group<'a>>,
    remoteness: Vec<Group<'a>>,
}

impl<'a> Query<'a> {
    fn new(job: &'a Job<'a>, positions: &'a [Staircase]) -> Result<Self, Error> {
        let own: u64 = positions.iter().map(Staircase::bytes).sum();
        let held = own as f64 + BYTES_PER_POSITION * positions.len() as f64;
        job.solver.reserve(format!("the list of {} positions", positions.len()), held)?;
        let mut storeless = job.solver.clone();
        storeless.store = None;
        Ok(Self { job, storeless, positions, held })
    }

    fn value_groups(&self, order: &'a [usize], wanted: Wanted) -> Result<ValueGroups<'a>, Error> {
        let mut groups = ValueGroups::default();
        if wanted.remoteness {
            self.divide(order, Wanted::REMOTENESS, &mut groups.remoteness)?;
        }
        if wanted.grundy {
            self.divide(order, Wanted::GRUNDY, &mut groups.grundy)?;
        }
        Ok(groups)
    }

    /// For each position, or for none if there is no group.
    fn find_values(
        &self,
        ValueGroups { grundy, remoteness }: ValueGroups,
    ) -> Result<Vec<Values>, Error> {
        let is_any = !grundy.is_empty() || !remoteness.is_empty();
        let mut all = vec![Values::default(); if is_any { self.positions.len() } else { 0 }];
        let mut find = |groups: Vec<Group>, set: fn(&mut Values, u16)| {
            for Group { members, offer } in groups {
                let values = offer.start(self.job)?.into_numbers();
                members.iter().zip(values).for_each(|(&at, value)| set(&mut all[at], value as u16));
            }
            Ok::<_, Error>(())
        };
        find(grundy, |values, value| values.grundy = Some(value))?;
        find(remoteness, |values, value| values.remoteness = Some(value))?;
        Ok(all)
    }

    fn hull(&self, members: &[usize]) -> Option<Region> {
        hull(members.iter().map(|&at| &self.positions[at]))
    }

    fn each(&self, members: &'a [usize]) -> Rc<EachAsked<'a>> {
        let positions = self.positions;
        Rc::new(move |visit| members.iter().for_each(|&at| visit(Rows::new(&positions[at].rows()))))
    }

    fn demand(&self, members: &[usize]) -> Demand {
        let lookups: u64 = members.iter().map(|&at| self.positions[at].cells() + 1).sum();
        Demand { lookups: lookups as f64, reach: Reach::Known }
    }

    fn question(&self, members: &'a [usize], hull: Region, wanted: Wanted) -> Question<'a> {
        let held = self.held;
        if wanted == Wanted::OUTCOMES {
            return self.demand(members).question(self.job.solver, hull).holding(move |_| held);
        }
        let question = Question::new(hull, Need::ValuesOf(self.each(members))).wanting(wanted);
        question.holding(move |_| held + BYTES_PER_VALUE * members.len() as f64)
    }

    fn answering(&self, members: &[usize]) -> Work {
        let seconds = self.demand(members).lookups * SECONDS_PER_LOOKUP / self.job.threads() as f64;
        Work::new(format!("answering for {} positions", members.len()), seconds, self.held)
    }

    /// Admits a group, and adds it to the job's plan.
    fn group(
        &self,
        members: &'a [usize],
        hull: Region,
        wanted: Wanted,
    ) -> Result<Group<'a>, Error> {
        let offer = self.job.admit(&self.question(members, hull, wanted))?;
        if wanted == Wanted::OUTCOMES {
            self.answering(members).announce(self.job);
        }
        Ok(Group { members, offer })
    }

    /// Whether solving `members` under their `hull` is quicker than solving them one by one.
    fn is_quicker_together(&self, members: &'a [usize], hull: &Region, wanted: Wanted) -> bool {
        let seconds =
            |members, hull| self.storeless.rough_seconds(&self.question(members, hull, wanted));
        let together = seconds(members, hull.clone());
        let mut one_by_one = 0.0;
        // The largest are last, and mostly settle it.
        for member in members.chunks(1).rev() {
            one_by_one += self.hull(member).map_or(0.0, |hull| seconds(member, hull));
            if one_by_one >= together {
                return true;
            }
        }
        false
    }

    fn divide(
        &self,
        members: &'a [usize],
        wanted: Wanted,
        groups: &mut Vec<Group<'a>>,
    ) -> Result<(), Error> {
        self.job.progress.check()?;
        let Some(hull) = self.hull(members) else { return Ok(()) };
        if members.len() == 1 || self.is_quicker_together(members, &hull, wanted) {
            match self.group(members, hull, wanted) {
                Err(Error::TooLarge { .. } | Error::TooManyCells(_) | Error::PastLimit(_))
                    if members.len() > 1 => {}
                group => return group.map(|group| groups.push(group)),
            }
        }
        let (smaller, larger) = members.split_at(members.len() / 2);
        self.divide(smaller, wanted, groups)?;
        self.divide(larger, wanted, groups)
    }

    fn answer(
        &self,
        group: Group<'a>,
        pool: &rayon::ThreadPool,
        answers: &mut Answers,
    ) -> Result<(), Error> {
        let Self { job, positions, .. } = self;
        let Group { members, offer } = group;
        let solved = self.demand(members).solve(job, offer, Some(&*self.each(members)))?;
        self.answering(members).begin(job)?;
        job.progress.count_to(members.len() as u64);
        for batch in members.chunks(BATCH) {
            let each = batch.par_iter().map_init(
                || solved.reader(),
                |reader, &at| {
                    job.progress.advance(1)?;
                    let answer = reader.answer(Rows::new(&positions[at].rows()))?;
                    Ok(answer.expect("it is below its hull"))
                },
            );
            let found = pool.install(|| each.collect::<Result<Vec<_>, Error>>())?;
            for (&at, Answer { outcome, winning_moves }) in batch.iter().zip(found) {
                answers.outcomes[at] = (outcome, winning_moves.len() as u32, answers.bites.len());
                answers.bites.extend(winning_moves);
            }
        }
        Ok(())
    }
}
