//! Going through the positions of a region, whichever engine solves it.

use rayon::prelude::*;

use super::listing::{self, AllPositions, Keep};
use super::sorter::Sorter;
use super::variables::{Variable, wanted};
use crate::Error;
use crate::engines::region::POSITIONS_PER_P_POSITION;
use crate::engines::{
    Collector, Form, Load, Moves, Need, Offer, Question, Reader, Reply, Sink, Statistic, Stream,
    Symmetry, Values, Walkable, Wanted, Work,
};
use crate::game::{Bite, Facts, Outcome, Region, RegionRanking};
use crate::solver::{Job, Solver};

/// Finding a position's rank, and sorting it.
const SECONDS_TO_SORT: f64 = 2e-8;

/// Which positions are gone through, and what is to be known of each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ask {
    /// `None` for the P-positions alone, which have no winning move.
    moves: Option<Moves>,
    wanted: Wanted,
    symmetry: Symmetry,
}

impl Ask {
    pub const P_POSITIONS: Self =
        Self { moves: None, wanted: Wanted::OUTCOMES, symmetry: Symmetry::Assumed };

    /// With the variables that `uses` accepts. Their Grundy value is 0, and is not worked out.
    pub fn p_positions(uses: impl Fn(Variable) -> bool) -> Self {
        Self { wanted: Wanted { grundy: false, ..wanted(uses) }, ..Self::P_POSITIONS }
    }

    pub fn all_positions(uses: impl Fn(Variable) -> bool) -> Self {
        let moves = if uses(Variable::WinningMoves) { Moves::Counted } else { Moves::Ignored };
        Self { moves: Some(moves), wanted: wanted(uses), ..Self::P_POSITIONS }
    }

    pub fn listing_moves(self) -> Self {
        Self { moves: self.moves.map(|_| Moves::Listed), ..self }
    }

    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// The empty board has no Grundy value or remoteness, so it is left out where those are used.
    pub fn has_values(self) -> bool {
        self.wanted.count() > 0
    }

    /// What the walk itself holds.
    fn bytes(self, solver: &Solver, order: Order, load: Load) -> f64 {
        match (order, load.form) {
            (Order::Lexicographic, Form::Stream) => listing::bytes(solver, load.board, self.moves),
            (Order::Lexicographic, Form::Kept) => {
                let ranking =
                    RegionRanking::bytes(load.region) + 300.0 * f64::from(load.board.rows());
                Sorter::bytes(load.positions, solver) + ranking
            }
            (Order::Any, Form::Stream) if self.moves.is_some() => {
                listing::bytes(solver, load.board.wide(), self.moves)
            }
            (Order::Any, _) => 0.0,
        }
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
    ask: Ask,
    offer: Offer<'a>,
    /// Going through the positions, where the engine does not do that itself.
    work: Work,
}

impl<'a> Walk<'a> {
    /// Admits the work, and adds it to the job's plan.
    pub fn admit(
        job: &Job<'a>,
        region: &'a Region,
        ask: Ask,
        purpose: Purpose<'a>,
    ) -> Result<Self, Error> {
        let solver = job.solver;
        let Purpose { order, seconds_each, held } = purpose;
        let question =
            Question::new(region.clone(), ask.moves.map_or(Need::PPositions, Need::Positions))
                .wanting(ask.wanted)
                .with_symmetry(ask.symmetry)
                .taking(if order == Order::Any { seconds_each } else { SECONDS_TO_SORT })
                .holding(move |load| held(load) + ask.bytes(solver, order, load));
        let offer = job.admit(&question)?;
        let count = match (ask.moves, offer.form) {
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
        if order == Order::Lexicographic || offer.form == Form::Stream && ask.moves.is_some() {
            work.announce(job);
        }
        Ok(Self { region, ask, offer, work })
    }

    /// About how many positions it goes through, if that can be told.
    pub fn count(&self) -> Option<f64> {
        match (self.ask.moves, self.region.board()) {
            (None, board) => board.map(|board| board.about_p_positions()),
            (Some(_), Some(board)) => Some(board.about_positions()),
            (Some(_), None) => (self.offer.form == Form::Kept).then_some(self.offer.positions),
        }
    }

    /// Adds up `statistic` over the positions, on all threads.
    pub fn sum<S: Statistic>(self, job: &Job, statistic: S) -> Result<S::Total, Error> {
        let collector = |frame| Collector::new(statistic, &frame, job.threads());
        let collector = match self.offer.start(job)? {
            Reply::Walkable(solved) => {
                let collector = collector(solved.frame());
                solved.show(job, &collector)?;
                collector
            }
            reply => {
                let stream = reply.into_stream();
                let collector = collector(stream.frame.clone());
                match self.ask.moves {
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
        let Self { region, ask, offer, work } = self;
        let stream = match offer.start(job)? {
            Reply::Walkable(solved) => {
                return KeptRegion { region, ask, solved }.list(job, &work, keep, visit);
            }
            reply => reply.into_stream(),
        };
        let Some(moves) = ask.moves else {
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

/// A region that an engine has kept.
struct KeptRegion<'a> {
    region: &'a Region,
    ask: Ask,
    solved: Box<dyn Walkable>,
}

impl KeptRegion<'_> {
    fn list(&self, job: &Job, work: &Work, keep: Keep, visit: VisitWithMoves) -> Result<(), Error> {
        let Self { region, ask, solved } = self;
        let ranking = RegionRanking::new(region);
        let sorter = Sorter::of(job)?;
        let rank =
            |facts: Facts, buffer: &mut _| keep(facts).then(|| ranking.rank(facts.rows(buffer)));
        solved.show(job, &sorter.sink(&solved.frame(), rank))?;
        let sorted = sorter.finish();
        work.begin(job)?;
        job.progress.count_to(sorted.count());
        let mut reader = Reader::new(&**solved);
        let mut lengths = Vec::new();
        sorted.ranks().try_for_each(|rank| {
            let rows = ranking.unrank(rank?, &mut lengths);
            let (outcome, moves) = match ask.moves {
                None => (Some(Outcome::P), Vec::new()),
                Some(Moves::Ignored) => (reader.outcome(rows)?, Vec::new()),
                Some(_) => reader
                    .answer(rows)?
                    .map_or((None, Vec::new()), |x| (Some(x.outcome), x.winning_moves)),
            };
            let Values { grundy, remoteness } =
                if ask.has_values() { reader.values(rows) } else { Values::default() };
            let facts = Facts::new(rows, false, outcome.expect("it is in the region"));
            visit(Facts { winning_moves: moves.len() as u8, grundy, remoteness, ..facts }, &moves)?;
            job.progress.advance(1)
        })
    }
}
