//! The openings and counts of every rectangle in several boards, from one sweep a board.

use super::digest::{Digest, Digester};
use super::openings::{Opening, Openings};
use super::shapes::{ByShape, Shapes};
use crate::Error;
use crate::engines::{Collector, Statistic, Watcher};
use crate::game::{Board, Union};
use crate::runtime::Magnitude;
use crate::solver::{Detail, Job, KnownBar, Needs, Run, SavedTables, Solver, Source, no_needs};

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
        let (positions, p_positions) = (bar.positions()?, self.p_positions.as_ref()?.get(bar));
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
    /// In order.
    pub fn bars(&self) -> impl Iterator<Item = KnownBar> {
        self.union.rectangles().map(|(at, bar)| {
            let openings = self.boards[at].openings_of(bar);
            KnownBar {
                moves: Some(openings.iter().map(|opening| opening.bite).collect()),
                winning_moves: Some(openings.len() as u64),
                p_positions: self.boards[at].p_positions.as_ref().map(|counts| counts.get(bar)),
                ..KnownBar::new(bar)
            }
        })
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
    /// What the caller holds or makes for each board, besides a row for each rectangle.
    pub more: Needs<'a>,
}

impl Surveyor<'_> {
    pub const OPENINGS: Surveyor<'static> =
        Surveyor { counts: false, digest: false, more: &no_needs };
    pub const COUNTS: Surveyor<'static> = Surveyor { counts: true, ..Self::OPENINGS };

    /// What is held for one board.
    pub fn bytes(&self, solver: &Solver, board: Board) -> Magnitude {
        let counts = if self.counts { 8.0 * solver.threads.get() as f64 + 32.0 } else { 0.0 };
        Magnitude::cells(board) * (48.0 + counts) + (self.more)(board)
    }

    /// What is held while `asked`, or a board in its place, is solved: the results of all.
    pub fn needs(
        &self,
        solver: &Solver,
        union: &Union,
        asked: Board,
    ) -> impl Fn(Board) -> Magnitude {
        let others = union.boards().iter().filter(|&&other| other != asked);
        let others = others.fold(Magnitude::ZERO, |sum, &other| sum + self.bytes(solver, other));
        move |board| self.bytes(solver, board) + others
    }

    /// Admits and plans all boards before time is spent on any.
    pub fn expect(&self, job: &Job, union: &Union) -> Result<(), Error> {
        union
            .boards()
            .iter()
            .try_for_each(|&board| job.expect(board, &self.needs(job, union, board)))
    }

    /// Calls `visit` with each bar in order: from the solver's saved tables, which must have it in
    /// this `detail`, or else from a survey.
    pub fn each_bar(
        &self,
        job: &Job,
        boards: &[Board],
        detail: Detail,
        visit: &mut dyn FnMut(KnownBar) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if let Some(saved) = &job.saved {
            let bars = saved.bars(boards, detail)?;
            SavedTables::gap(boards, &bars).into_iter().for_each(|gap| job.progress.warn(gap));
            return bars.into_iter().try_for_each(visit);
        }
        for known in self.survey(job, boards)?.bars() {
            job.progress.check()?;
            visit(known)?;
        }
        Ok(())
    }

    pub fn survey(&self, job: &Job, boards: &[Board]) -> Result<Survey, Error> {
        let union = Union::new(boards);
        if union.boards().len() > 1 {
            self.expect(job, &union)?;
        }
        Ok(self.survey_expected(job, union, |_| Ok(None::<Openings>))?.0)
    }

    /// Also works out, in each board's sweep, any statistic that `further` gives for it.
    pub fn survey_expected<S: Statistic>(
        &self,
        job: &Job,
        union: Union,
        further: impl Fn(&Source) -> Result<Option<S>, Error>,
    ) -> Result<(Survey, Vec<Collector<S>>), Error> {
        let (mut boards, mut collectors) = (Vec::new(), Vec::new());
        for &board in union.boards() {
            let source = job.open(board, &self.needs(job, &union, board))?;
            let (view, threads) = (source.view, job.threads.get());
            let openings = Collector::new(Openings(view), threads);
            let shapes = self.counts.then(|| Collector::new(Shapes::new(view), threads));
            let digester = self.digest.then(|| Collector::new(Digester(view), threads));
            let further = further(&source)?.map(|statistic| Collector::new(statistic, threads));
            let watchers: [Option<&dyn Watcher>; _] = [
                Some(&openings),
                shapes.as_ref().map(|x| x as _),
                digester.as_ref().map(|x| x as _),
                further.as_ref().map(|x| x as _),
            ];
            let run = source.run(&Vec::from_iter(watchers.into_iter().flatten()))?;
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
