//! Going through the positions of a region, whichever engine solves it.

use itertools::Itertools;
use rayon::prelude::*;

use super::listing::{self, AllPositions, Keep, Numbering, Stretch};
use super::narrowing::Narrowed;
use super::sorter::{Sorted, Sorter};
use super::variables::{Variable, wanted};
use crate::engines::region::POSITIONS_PER_P_POSITION;
use crate::engines::{
    Collector, Form, Found, Frame, Job, Kept, Load, Moves, Offer, Positions, Question, Settings,
    Sink, Statistic, Stream, Usage, Work,
};
use crate::game::{Batch, Facts, Outcome, Region, RegionRanking, Rows};
use crate::runtime::in_order;
use crate::{Error, choice};

/// So many batches go to a thread at a time. Those that are listed wait in memory for their turn.
const BATCHES_TO_SUM: usize = 128;
const BATCHES_TO_LIST: usize = 2;
/// Finding a position's rank, and sorting it.
const SECONDS_TO_SORT: f64 = 2e-8;

/// All positions, with the variables that `uses` accepts.
pub(crate) fn all_positions_with(uses: impl Fn(Variable) -> bool) -> Positions {
    let moves = if uses(Variable::WinningMoves) { Moves::Counted } else { Moves::Ignored };
    Positions::used(Usage::All(moves)).wanting(wanted(uses))
}

/// What the walk itself holds.
fn bytes(settings: &Settings, moves: Option<Moves>, order: Order, load: Load) -> f64 {
    match (order, load.form) {
        (Order::Lexicographic, Form::Stream) => listing::bytes(settings, load.board, moves),
        (Order::Lexicographic, Form::Kept) => {
            let ranking = RegionRanking::bytes(load.region) + 300.0 * f64::from(load.board.rows());
            Sorter::bytes(load.positions, settings) + ranking
        }
        (Order::Any, Form::Stream) if moves.is_some() => {
            listing::bytes(settings, load.board.wide(), moves)
        }
        (Order::Any, _) => 0.0,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Any,
    Lexicographic,
}

/// What is done with the positions.
#[derive(Clone, Copy)]
pub(crate) struct Purpose<'a> {
    pub order: Order,
    /// The time for each, on one thread.
    pub seconds_each: f64,
    pub held: &'a dyn Fn(Load) -> f64,
}

/// A region that has been admitted.
pub(crate) struct Walk {
    region: Region,
    /// `None` for the P-positions alone, which have no winning move.
    moves: Option<Moves>,
    /// Whether the empty board comes with those.
    has_empty: bool,
    offer: Offer,
    /// What the caller expects to hold.
    held: f64,
    /// Going through the positions, where the engine does not do that itself.
    work: Work,
}

impl Walk {
    /// Admits the work, and adds it to the job's plan.
    pub fn admit(job: &Job, narrowed: &Narrowed, purpose: Purpose) -> Result<Self, Error> {
        let settings = job.settings;
        let Narrowed { ref region, need, has_empty, .. } = *narrowed;
        let Purpose { order, seconds_each, held } = purpose;
        let moves = need.moves();
        let need = need.taking(if order == Order::Any { seconds_each } else { SECONDS_TO_SORT });
        let question = Question::new(region.clone(), need)
            .holding(move |load| held(load) + bytes(settings, moves, order, load));
        let offer = choice::admit(job, &question)?;
        let Offer { form, positions, .. } = offer;
        let board = region.bounding_box();
        let count = match (moves, form) {
            (Some(_), _) => positions,
            (None, Form::Stream) => board.about_p_positions(),
            (None, Form::Kept) => positions / POSITIONS_PER_P_POSITION,
        };
        // An engine that keeps the positions goes through them itself, before they are put in order.
        let task = if form == Form::Kept { "listing" } else { "going through" };
        let seconds = count * seconds_each / job.threads() as f64;
        let work = Work::new(format!("{task} {region}"), seconds, question.held(form, positions));
        if order == Order::Lexicographic || form == Form::Stream && moves.is_some() {
            work.announce(job);
        }
        let held = held(Load { region, board, positions, form });
        Ok(Self { region: region.clone(), moves, has_empty, offer, held, work })
    }

    /// The most bytes that the caller can hold after all.
    pub fn room(&self, job: &Job) -> f64 {
        self.held + job.settings.reserve("", self.offer.bytes()).unwrap_or(0.0)
    }

    /// About how many positions it goes through, if that can be told.
    pub fn count(&self) -> Option<f64> {
        match (self.moves, self.region.board()) {
            (None, board) => board.map(|board| board.about_p_positions()),
            (Some(_), Some(board)) => Some(board.about_positions()),
            (Some(_), None) => (self.offer.form == Form::Kept).then_some(self.offer.positions),
        }
    }

    fn empty_board(&self) -> Option<Batch> {
        self.has_empty.then(|| Batch::of_one(Facts::new(Rows::new(&[]), false, Outcome::N)))
    }

    /// Adds up `statistic` over the positions, on all threads.
    pub fn sum<S: Statistic>(self, job: &Job, statistic: S) -> Result<S::Total, Error> {
        let empty_board = self.empty_board();
        let collector = |frame| Collector::new(statistic, &frame, job.threads());
        let collector = match self.offer.start(job)? {
            Found::Kept(kept) => {
                let collector = collector(kept.frame());
                kept.show(job, self.moves, &collector)?;
                collector
            }
            Found::Stream(stream) => {
                let collector = collector(stream.frame.clone());
                match self.moves {
                    Some(moves) => show_all(job, stream, moves, &self.work, &collector)?,
                    None => stream.run(job, &[&collector]).map(drop)?,
                }
                collector
            }
        };
        empty_board.iter().try_for_each(|batch| collector.take(batch))?;
        Ok(collector.take_total())
    }

    /// Goes through the positions in lexicographic order, with their winning moves if those were asked for.
    /// Those that `keep` rejects may be left out. `make` is called on any thread, and `take` gets what it
    /// has made, in order.
    pub fn list<T: Send>(
        self,
        job: &Job,
        keep: Keep,
        make: &(dyn Fn(Batch) -> T + Sync),
        take: &mut dyn FnMut(T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.empty_board().into_iter().try_for_each(|batch| take(make(batch)))?;
        let Self { ref region, moves, offer, work, .. } = self;
        let room = Batch::room_for(region.bounding_box().rows() as usize);
        let mut take_all = |(made, count): (Vec<T>, u64)| {
            made.into_iter().try_for_each(&mut *take)?;
            job.progress.advance(count)
        };
        let mut list_sorted = |sorted: Sorted, unrank: Unrank| {
            work.begin(job)?;
            job.progress.count_to(sorted.count());
            let mut ranks = sorted.ranks();
            let mut next = || ranks.take_next(BATCHES_TO_LIST * room, u64::MAX);
            let tasks = std::iter::from_fn(|| {
                Some(next()).filter(|x| !x.as_ref().is_ok_and(Vec::is_empty))
            });
            let make_all = |mut ranks: Vec<u64>| {
                let made =
                    ranks.chunks_mut(room).map(|ranks| unrank(ranks).map(make)).try_collect()?;
                Ok((made, ranks.len() as u64))
            };
            in_order(job.threads(), tasks, make_all, &mut take_all)
        };
        match (offer.start(job)?, moves) {
            (Found::Kept(kept), _) => {
                let ranking = RegionRanking::new(&kept.region);
                let sorted = sort_kept(job, &kept, moves, &ranking, keep)?;
                list_sorted(sorted, &|ranks| kept.look_up(&ranking, ranks, moves))
            }
            (Found::Stream(stream), None) => {
                let numbering = Numbering::as_asked(stream.frame.view);
                list_sorted(numbering.sort(job, stream, keep)?, &|ranks| Ok(numbering.batch(ranks)))
            }
            (Found::Stream(stream), Some(moves)) => {
                let numbering = Numbering::as_asked(stream.frame.view);
                let all = AllPositions::new(job, numbering, stream, moves, &work)?;
                let make_all = |stretch: Stretch| {
                    let count = stretch.ranks.end - stretch.ranks.start;
                    Ok((all.batches(stretch).map(|x| make(within(x, region))).collect(), count))
                };
                in_order(job.threads(), all.stretches(BATCHES_TO_LIST), make_all, take_all)
            }
        }
    }
}

/// Gives the positions that have some rising ranks.
type Unrank<'a> = &'a (dyn Fn(&mut [u64]) -> Result<Batch, Error> + Sync);

/// For a batch of the bounding box of `region`.
fn within(mut batch: Batch, region: &Region) -> Batch {
    if region.board().is_none() {
        batch.is_chosen = batch.chosen_within(region);
    }
    batch
}

/// Shows `sink` every position of the stream's frame.
fn show_all(
    job: &Job,
    stream: Stream,
    moves: Moves,
    work: &Work,
    sink: &dyn Sink,
) -> Result<(), Error> {
    let Frame { view, region } = stream.frame.clone();
    let region = &region.unwrap_or(view.asked().into());
    let all = AllPositions::new(job, Numbering::as_swept(view), stream, moves, work)?;
    let shown = all.stretches(BATCHES_TO_SUM).par_bridge().map(|stretch| {
        let stretch = stretch?;
        let count = stretch.ranks.end - stretch.ranks.start;
        all.batches(stretch).try_for_each(|batch| sink.take(&within(batch, region)))?;
        job.progress.advance(count)
    });
    job.in_pool(|| shown.collect())
}

fn sort_kept(
    job: &Job,
    kept: &Kept,
    moves: Option<Moves>,
    ranking: &RegionRanking,
    keep: Keep,
) -> Result<Sorted, Error> {
    let sorter = Sorter::of(job)?;
    let ranks = |batch: &Batch| {
        let mut lengths = Vec::new();
        let mut columns = Vec::new();
        let rank = |at| ranking.rank(batch.facts(at, &mut lengths).rows(&mut columns));
        keep(batch).into_iter().positions(|is_kept| is_kept).map(rank).collect()
    };
    kept.show(job, moves, &sorter.sink(&kept.frame(), ranks))?;
    Ok(sorter.finish())
}
