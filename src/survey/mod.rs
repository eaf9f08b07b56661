//! The openings and counts of every rectangle in several boards, from one sweep a board.

mod values;

pub(crate) use values::ValuesOfBars;

use itertools::Itertools;

use crate::collect::digest::{Digest, Digester};
use crate::collect::openings::Openings;
use crate::collect::shapes::{ByShape, Shapes};
use crate::engines::{
    Collector, Job, Offer, Positions, Question, Run, Settings, Sink, Statistic, Stream,
};
use crate::game::{Board, KnownBar, Opening, Union};
use crate::{Error, choice};

/// For the P-positions of one bar: in the survey, and on each thread while they are counted.
const BYTES_PER_COUNT: f64 = 16.0;
const BYTES_PER_THREADS_COUNT: f64 = 12.0;

/// A rectangle's counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rectangle {
    /// The rectangle.
    pub bar: Board,
    /// The positions that fit in it, the empty board included.
    pub positions: u64,
    /// How many of those are P.
    pub p_positions: u64,
    /// The number of its winning first moves.
    pub winning_moves: u32,
}

impl Rectangle {
    pub(crate) const COLUMNS: [&str; 5] =
        ["rows", "cols", "positions", "p_positions", "winning_moves"];

    /// In the order of the columns.
    pub(crate) fn values(&self) -> [u64; 5] {
        let Self { bar, positions, p_positions, winning_moves } = *self;
        [bar.rows().into(), bar.cols().into(), positions, p_positions, winning_moves.into()]
    }
}

pub(crate) struct BoardSurvey {
    pub board: Board,
    pub run: Run,
    pub digest: Option<Digest>,
    /// Sorted.
    openings: Vec<Opening>,
    p_positions: Option<ByShape>,
}

impl BoardSurvey {
    pub fn openings_of(&self, bar: Board) -> &[Opening] {
        let from = &self.openings[self.openings.partition_point(|opening| opening.bar < bar)..];
        &from[..from.iter().take_while(|opening| opening.bar == bar).count()]
    }

    /// `None` unless the survey counted.
    pub fn rectangle(&self, bar: Board) -> Option<Rectangle> {
        let positions = bar.positions()?;
        let p_positions = self.p_positions.as_ref()?.get(bar);
        Some(Rectangle {
            bar,
            positions,
            p_positions,
            winning_moves: self.openings_of(bar).len() as u32,
        })
    }
}

pub(crate) struct Survey {
    pub union: Union,
    pub boards: Vec<BoardSurvey>,
}

impl Survey {
    /// A bar of the board with this number.
    fn known(&self, at: usize, bar: Board) -> KnownBar {
        let openings = self.boards[at].openings_of(bar);
        KnownBar {
            moves: Some(openings.iter().map(|opening| opening.bite).collect()),
            winning_moves: Some(openings.len() as u64),
            p_positions: self.boards[at].p_positions.as_ref().map(|counts| counts.get(bar)),
            ..KnownBar::new(bar)
        }
    }

    /// In order.
    pub fn bars(&self) -> impl Iterator<Item = KnownBar> {
        self.union.rectangles().map(|(at, bar)| self.known(at, bar))
    }

    pub fn openings(&self) -> impl Iterator<Item = Opening> {
        self.union.rectangles().flat_map(|(at, bar)| self.boards[at].openings_of(bar)).copied()
    }

    /// Nothing, unless the survey counted.
    pub fn rectangles(&self) -> impl Iterator<Item = Rectangle> {
        self.union.rectangles().filter_map(|(at, bar)| self.boards[at].rectangle(bar))
    }
}

/// What a survey gathers besides the openings.
#[derive(Clone, Copy)]
pub(crate) struct Surveyor<'a> {
    pub counts: bool,
    pub digest: bool,
    /// What the caller holds or makes for each board.
    pub held: &'a dyn Fn(Board) -> f64,
}

impl<'a> Surveyor<'a> {
    pub const OPENINGS: Surveyor<'static> =
        Surveyor { counts: false, digest: false, held: &|_| 0.0 };

    /// The question for one board, while the results of the `others` are held.
    pub fn question(self, settings: &Settings, board: Board, others: &[Board]) -> Question<'a> {
        let counting = BYTES_PER_COUNT + BYTES_PER_THREADS_COUNT * settings.threads.get() as f64;
        let counts = if self.counts { counting } else { 0.0 };
        // Nearly every bar has one opening.
        let each_bar = size_of::<Opening>() as f64 + counts;
        let bytes = move |board: Board| board.about_cells() * each_bar + (self.held)(board);
        let others: f64 = others.iter().copied().filter(|&other| other != board).map(bytes).sum();
        Question::new(board, Positions::P).holding(move |load| bytes(load.board) + others)
    }

    /// Refuses any board before time is spent on another. `adjust` adds the caller's own terms to the
    /// question for each.
    pub fn accept(
        self,
        settings: &Settings,
        boards: &[Board],
        adjust: impl Fn(Question<'a>) -> Question<'a>,
    ) -> Result<Sweeps<'a>, Error> {
        let union = Union::new(boards);
        let accept = |&board| {
            choice::accept(settings, &adjust(self.question(settings, board, union.boards())))
        };
        let offers = union.boards().iter().map(accept).try_collect()?;
        Ok(Sweeps { surveyor: self, union, offers })
    }
}

/// The sweeps of a survey, which have been accepted.
pub(crate) struct Sweeps<'a> {
    surveyor: Surveyor<'a>,
    union: Union,
    /// One for each board of the union.
    pub offers: Vec<Offer>,
}

impl Sweeps<'_> {
    pub fn announce(&self, job: &Job) {
        self.offers.iter().for_each(|offer| offer.announce(job));
    }

    pub fn run(self, job: &Job) -> Result<Survey, Error> {
        // Any type of statistic will do, where there is none.
        let (survey, _) = self.run_with::<Digester>(job, |_| Ok(None))?;
        Ok(survey)
    }

    /// Also works out, in each board's sweep, any statistic that `further` gives for it.
    pub fn run_with<S: Statistic>(
        self,
        job: &Job,
        further: impl Fn(&Stream) -> Result<Option<S>, Error>,
    ) -> Result<(Survey, Vec<Collector<S>>), Error> {
        let Self { surveyor, union, offers } = self;
        let mut boards = Vec::new();
        let mut collectors = Vec::new();
        for (&board, offer) in union.boards().iter().zip(offers) {
            // Nothing is solved until the stream is run.
            let stream = offer.start(job)?.into_stream();
            let frame = &stream.frame;
            let view = stream.frame.view;
            let threads = job.threads();
            let openings = Collector::new(Openings(view), frame, threads);
            let shapes = surveyor.counts.then(|| Collector::new(Shapes::new(view), frame, threads));
            let digester = surveyor.digest.then(|| Collector::new(Digester, frame, threads));
            let further =
                further(&stream)?.map(|statistic| Collector::new(statistic, frame, threads));
            let mut sinks: Vec<&dyn Sink> = vec![&openings];
            sinks.extend(shapes.iter().map(|x| x as &dyn Sink));
            sinks.extend(digester.iter().map(|x| x as &dyn Sink));
            sinks.extend(further.iter().map(|x| x as &dyn Sink));
            let run = stream.run(job, &sinks)?;
            collectors.extend(further);
            let mut openings = openings.take_total();
            openings.sort_unstable();
            let p_positions = shapes.map(|x| x.statistic.by_shape(&x.take_total()).cumulative());
            let digest = digester.map(|digester| digester.take_total());
            boards.push(BoardSurvey { board, run, digest, openings, p_positions });
        }
        Ok((Survey { union, boards }, collectors))
    }
}
