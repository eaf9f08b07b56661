//! Going through the positions of a region, whichever engine solves it.

use rayon::prelude::*;

use super::listing::{self, AllPositions, Keep};
use super::sorter::Sorter;
use super::variables::{Variable, wanted};
use crate::engines::region::POSITIONS_PER_P_POSITION;
use crate::engines::{
    Collector, Form, Found, Job, Kept, Load, Moves, Offer, Positions, Question, Reader, Settings,
    Sink, Statistic, Stream, Usage, Wanted, Work,
};
use crate::game::{Bite, Facts, Region, RegionRanking};
use crate::{Error, choice};

/// Finding a position's rank, and sorting it.
const SECONDS_TO_SORT: f64 = 2e-8;

/// The P-positions, with the variables that `uses` accepts. Their Grundy value is 0, and is not worked out.
pub(crate) fn p_positions_with(uses: impl Fn(Variable) -> bool) -> Positions {
    Positions::P.wanting(Wanted { grundy: false, ..wanted(uses) })
}

/// All positions, likewise.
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
    /// On all threads.
    Any,
    /// On one thread.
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

type VisitWithMoves<'a> = &'a mut dyn FnMut(Facts, &[Bite]) -> Result<(), Error>;

/// A region that has been admitted.
pub(crate) struct Walk<'a> {
    region: &'a Region,
    /// `None` for the P-positions alone, which have no winning move.
    moves: Option<Moves>,
    offer: Offer,
    /// Going through the positions, where the engine does not do that itself.
    work: Work,
}

impl<'a> Walk<'a> {
    /// Admits the work, and adds it to the job's plan.
    pub fn admit(
        job: &Job<'a>,
        region: &'a Region,
        need: Positions,
        purpose: Purpose<'a>,
    ) -> Result<Self, Error> {
        let settings = job.settings;
        let Purpose { order, seconds_each, held } = purpose;
        let moves = need.moves();
        let need = need.taking(if order == Order::Any { seconds_each } else { SECONDS_TO_SORT });
        let question = Question::new(region.clone(), need)
            .holding(move |load| held(load) + bytes(settings, moves, order, load));
        let offer = choice::admit(job, &question)?;
        let count = match (moves, offer.form) {
            (Some(_), _) => offer.positions,
            (None, Form::Stream) => region.bounding_box().about_p_positions(),
            (None, Form::Kept) => offer.positions / POSITIONS_PER_P_POSITION,
        };
        // An engine that keeps the positions goes through them itself, before they are put in order.
        let task = if offer.form == Form::Kept { "listing" } else { "going through" };
        let threads = if order == Order::Any { job.threads() } else { 1 };
        let seconds = count * seconds_each / threads as f64;
        let work = Work::new(
            format!("{task} {region}"),
            seconds,
            question.held(offer.form, offer.positions),
        );
        if order == Order::Lexicographic || offer.form == Form::Stream && moves.is_some() {
            work.announce(job);
        }
        Ok(Self { region, moves, offer, work })
    }

    /// About how many positions it goes through, if that can be told.
    pub fn count(&self) -> Option<f64> {
        match (self.moves, self.region.board()) {
            (None, board) => board.map(|board| board.about_p_positions()),
            (Some(_), Some(board)) => Some(board.about_positions()),
            (Some(_), None) => (self.offer.form == Form::Kept).then_some(self.offer.positions),
        }
    }

    /// Adds up `statistic` over the positions, on all threads.
    pub fn sum<S: Statistic>(self, job: &Job, statistic: S) -> Result<S::Total, Error> {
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
                    None => {
                        stream.run(job, &[&collector])?;
                    }
                }
                collector
            }
        };
        Ok(collector.take_total())
    }

    /// Calls `visit` in lexicographic order with positions and, if they were asked for, their
    /// winning moves. Those that `keep`, which runs on all threads, rejects may be left out.
    pub fn list(self, job: &Job, keep: Keep, visit: VisitWithMoves) -> Result<(), Error> {
        let Self { region, moves, offer, work } = self;
        let stream = match offer.start(job)? {
            Found::Kept(kept) => return list_kept(job, &kept, moves, &work, keep, visit),
            Found::Stream(stream) => stream,
        };
        let Some(moves) = moves else {
            return listing::p_positions(job, stream, &work, keep, |facts| visit(facts, &[]));
        };
        let is_whole = region.board().is_some();
        let mut visit =
            |facts: Facts| if is_whole || facts.is_in(region) { visit(facts, &[]) } else { Ok(()) };
        let all = AllPositions::as_asked(job, stream, moves, &work)?;
        all.stretches().try_for_each(|stretch| stretch?.for_each(job, &mut visit))
    }
}

/// Shows `sink` every position of the stream's frame.
fn show_all(
    job: &Job,
    stream: Stream,
    moves: Moves,
    work: &Work,
    sink: &dyn Sink,
) -> Result<(), Error> {
    let frame = stream.frame.clone();
    let all = AllPositions::as_swept(job, stream, moves, work)?;
    let shown = all.stretches().par_bridge().map(|stretch| {
        let stretch = stretch?;
        let mut shown = Ok(());
        sink.take(&mut |visit| {
            shown = stretch.for_each(job, |facts| {
                if frame.is_in_region(facts.unturned) {
                    visit(facts);
                }
                Ok(())
            });
        })?;
        shown
    });
    job.in_pool(|| shown.collect())
}

fn list_kept(
    job: &Job,
    kept: &Kept,
    moves: Option<Moves>,
    work: &Work,
    keep: Keep,
    visit: VisitWithMoves,
) -> Result<(), Error> {
    let ranking = RegionRanking::new(&kept.region);
    let sorter = Sorter::of(job)?;
    let rank = |facts: Facts, buffer: &mut _| keep(facts).then(|| ranking.rank(facts.rows(buffer)));
    kept.show(job, moves, &sorter.sink(&kept.frame(), rank))?;
    let sorted = sorter.finish();
    work.begin(job)?;
    job.progress.count_to(sorted.count());
    let mut reader = Reader::new(&*kept.solution);
    let mut lengths = Vec::new();
    sorted.ranks().try_for_each(|rank| {
        let (facts, winning) = reader.facts(ranking.unrank(rank?, &mut lengths), moves)?;
        visit(facts, &winning)?;
        job.progress.advance(1)
    })
}
