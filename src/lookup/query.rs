//! Answering for a list of positions, with as little solving as will do.
//!
//! Positions that a stored board holds are read from it. The others are solved together, under one
//! hull, if that is quicker than one by one and fits. If not, each half of them is tried in turn.

use std::ops::Range;

use rayon::prelude::*;

use super::hull::hull;
use super::look_ups::{self, SECONDS_PER_LOOKUP};
use crate::Error;
use crate::choice::{self, Contested};
use crate::engines::{
    Answer, Found, Job, Offer, Positions, Question, Reach, Reader, Settings, Symmetry, Usage,
    Valuer, Values, ValuesOf, Wanted, Work,
};
use crate::game::{Bite, Board, Outcome, Region, Rows, Staircase};
use crate::runtime::thread_pool;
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
    /// For so many positions. Each has the answer of the empty board until it is set.
    pub fn new(count: usize, values: Vec<Values>) -> Self {
        Self { outcomes: vec![(Outcome::N, 0, 0); count], bites: Vec::new(), values }
    }

    pub fn set(&mut self, at: usize, answer: Answer) {
        self.outcomes[at] = (answer.outcome, answer.winning_moves.len() as u32, self.bites.len());
        self.bites.extend(answer.winning_moves);
    }

    pub fn get(&self, at: usize) -> Answer {
        let (outcome, count, start) = self.outcomes[at];
        Answer { outcome, winning_moves: self.bites[start..][..count as usize].to_vec() }
    }

    pub fn values(&self, at: usize) -> Values {
        self.values.get(at).copied().unwrap_or_default()
    }
}

/// The numbers of some positions that are solved together, and the offer for them.
struct Group<'a, R> {
    members: &'a [usize],
    offer: Offer<R>,
}

/// Makes the question for some members, under their hull.
type Asking<'a, 'q, N> = &'a dyn Fn(&[usize], Region) -> Question<'q, N>;

struct Query<'a> {
    job: &'a Job<'a>,
    /// The same with no store, for the positions that are known not to be in it.
    storeless: Settings,
    positions: &'a [Staircase],
    held: f64,
}

pub(crate) fn answers(
    job: &Job,
    positions: &[Staircase],
    wanted: Wanted,
) -> Result<Answers, Error> {
    let query = Query::new(job, positions)?;
    let (order, stored) = arrange(job.settings, positions)?;
    // Values take more than outcomes, so a board that their refusal suggests will do for both.
    let value_groups = query.value_groups(&order, wanted)?;
    let mut outcomes = Vec::new();
    let asking = |members: &[usize], hull| query.about_outcomes(members, hull);
    let mut admitted = |group| {
        let Group { members, .. } = &group;
        query.answering(members).announce(job);
        outcomes.push(group);
    };
    let unstored = &order[stored.last().map_or(0, |stretch| stretch.end)..];
    for members in stored.into_iter().map(|stretch| &order[stretch]) {
        let hull = query.hull(members).expect("they are not empty");
        admitted(Group { members, offer: choice::admit(job, &asking(members, hull))? });
    }
    query.divide(unstored, &asking, &mut admitted)?;

    let mut answers = Answers::new(positions.len(), query.find_values(value_groups)?);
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
    let (order, _) = arrange(job.settings, positions)?;
    query.find_values(query.value_groups(&order, wanted)?)
}

/// Fails if [`values`] would be refused.
pub(crate) fn admit_values(
    settings: &Settings,
    positions: &[Staircase],
    wanted: Wanted,
) -> Result<(), Error> {
    let silent = Job::silent(settings);
    let (order, _) = arrange(settings, positions)?;
    Query::new(&silent, positions)?.value_groups(&order, wanted).map(drop)
}

/// The bytes for `positions` and their answers, unless that is too much.
pub(crate) fn reserve_list(settings: &Settings, positions: &[Staircase]) -> Result<f64, Error> {
    let own: u64 = positions.iter().map(Staircase::bytes).sum();
    let held = own as f64 + BYTES_PER_POSITION * positions.len() as f64;
    settings.reserve(format!("the list of {} positions", positions.len()), held)?;
    Ok(held)
}

/// What each bite but the poison leaves of each of `positions`, in order.
pub(crate) fn options_of(
    settings: &Settings,
    positions: &[Staircase],
) -> Result<Vec<Staircase>, Error> {
    let bytes =
        positions.iter().map(|x| x.cells() as f64 * (x.bytes() as f64 + BYTES_PER_POSITION));
    settings.reserve("the list of all that their moves leave", bytes.sum())?;
    Ok(positions.iter().flat_map(|position| position.options().map(|(_, left)| left)).collect())
}

/// The numbers of the positions that are not empty, with those of like shape together.
pub(crate) fn by_shape(positions: &[Staircase]) -> Vec<usize> {
    let wide = |at: usize| positions[at].bounding_box().map(Board::wide);
    let mut order: Vec<_> = (0..positions.len()).filter(|&at| wide(at).is_some()).collect();
    order.sort_unstable_by_key(|&at| wide(at));
    order
}

/// The same, but first comes a stretch of them for each stored board that holds some.
fn arrange(
    settings: &Settings,
    positions: &[Staircase],
) -> Result<(Vec<usize>, Vec<Range<usize>>), Error> {
    let wide = |at: usize| positions[at].bounding_box().map(Board::wide);
    let mut order = by_shape(positions);
    let mut stretches = Vec::new();
    let mut start = 0;
    for board in Store::boards_of(settings)? {
        let is_inside = |&at: &usize| wide(at).is_some_and(|own| board.wide().contains(own));
        if order[start..].iter().any(is_inside) && StoredBoard::find(settings, board)?.is_some() {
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
    grundy: Vec<Group<'a, Valuer>>,
    remoteness: Vec<Group<'a, Valuer>>,
}

impl<'a> Query<'a> {
    fn new(job: &'a Job<'a>, positions: &'a [Staircase]) -> Result<Self, Error> {
        let held = reserve_list(job.settings, positions)?;
        Ok(Self { job, storeless: job.settings.with_store(None), positions, held })
    }

    fn value_groups(&self, order: &'a [usize], wanted: Wanted) -> Result<ValueGroups<'a>, Error> {
        let divide = |value, groups: &mut Vec<_>| {
            let asking = |members: &[usize], hull| self.about_values(members, hull, value);
            self.divide(order, &asking, &mut |group| groups.push(group))
        };
        let mut groups = ValueGroups::default();
        if wanted.remoteness {
            divide(Wanted::REMOTENESS, &mut groups.remoteness)?;
        }
        if wanted.grundy {
            divide(Wanted::GRUNDY, &mut groups.grundy)?;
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
        let mut find = |groups: Vec<Group<Valuer>>, set: fn(&mut Values, u16)| {
            for Group { members, offer } in groups {
                let valuer = offer.start(self.job)?;
                let values = valuer(self.job, &self.each(members))?;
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

    fn each(&self, members: &[usize]) -> impl Fn(&mut dyn FnMut(Rows)) {
        move |visit| members.iter().for_each(|&at| visit(Rows::new(&self.positions[at].rows())))
    }

    fn look_ups(&self, members: &[usize]) -> f64 {
        members.iter().map(|&at| self.positions[at].cells() + 1).sum::<u64>() as f64
    }

    fn need(&self, members: &[usize]) -> Positions {
        Positions::used(Usage::LookUps(self.look_ups(members), Reach::Known))
    }

    fn about_outcomes(&self, members: &[usize], hull: Region) -> Question<'a> {
        let held = self.held;
        look_ups::question(self.job.settings, hull, self.need(members)).holding(move |_| held)
    }

    fn about_values(
        &self,
        members: &[usize],
        hull: Region,
        wanted: Wanted,
    ) -> Question<'a, ValuesOf> {
        let held = self.held + BYTES_PER_VALUE * members.len() as f64;
        Question::new(hull, ValuesOf { wanted, symmetry: Symmetry::Assumed }).holding(move |_| held)
    }

    fn answering(&self, members: &[usize]) -> Work {
        let seconds = self.look_ups(members) * SECONDS_PER_LOOKUP / self.job.threads() as f64;
        Work::new(format!("answering for {} positions", members.len()), seconds, self.held)
    }

    /// Whether solving `members` under their `hull` is quicker than solving them one by one.
    fn is_quicker_together<N: Contested>(
        &self,
        members: &[usize],
        hull: &Region,
        asking: Asking<N>,
    ) -> bool {
        let seconds =
            |members, hull| choice::rough_seconds(&self.storeless, &asking(members, hull));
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

    /// Divides `members` into groups, and adds each to the job's plan.
    fn divide<N: Contested>(
        &self,
        members: &'a [usize],
        asking: Asking<N>,
        admitted: &mut impl FnMut(Group<'a, N::Reply>),
    ) -> Result<(), Error> {
        self.job.progress.check()?;
        let Some(hull) = self.hull(members) else { return Ok(()) };
        if members.len() == 1 || self.is_quicker_together(members, &hull, asking) {
            match choice::admit(self.job, &asking(members, hull)) {
                Err(Error::TooLarge { .. } | Error::TooManyCells(_) | Error::PastLimit(_))
                    if members.len() > 1 => {}
                offer => return offer.map(|offer| admitted(Group { members, offer })),
            }
        }
        let (smaller, larger) = members.split_at(members.len() / 2);
        self.divide(smaller, asking, admitted)?;
        self.divide(larger, asking, admitted)
    }

    fn answer(
        &self,
        group: Group<Found>,
        pool: &rayon::ThreadPool,
        answers: &mut Answers,
    ) -> Result<(), Error> {
        let Self { job, positions, .. } = self;
        let Group { members, offer } = group;
        let solution =
            look_ups::start(job, offer, Some((self.need(members), &self.each(members))))?;
        self.answering(members).begin(job)?;
        job.progress.count_to(members.len() as u64);
        for batch in members.chunks(BATCH) {
            let each = batch.par_iter().map_init(
                || Reader::new(&*solution),
                |reader, &at| {
                    job.progress.advance(1)?;
                    let answer = reader.answer(Rows::new(&positions[at].rows()))?;
                    Ok(answer.expect("it is below its hull"))
                },
            );
            let found = pool.install(|| each.collect::<Result<Vec<_>, Error>>())?;
            for (&at, answer) in batch.iter().zip(found) {
                answers.set(at, answer);
            }
        }
        Ok(())
    }
}
