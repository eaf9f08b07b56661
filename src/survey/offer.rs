//! The survey as an engine, which answers a question about bars by putting one about each board.

use std::rc::Rc;

use itertools::Itertools;

use super::Surveyor;
use crate::Error;
use crate::collect::openings::Openings;
use crate::engines::saved::{KnownBar, KnownBars};
use crate::engines::{Engine, Need, Offer, Question, Reply, Symmetry, Wanted};
use crate::game::{Board, Rows, Union};
use crate::solver::{Job, Solver};

/// What an engine holds for each bar, and its line in a table.
const BYTES_PER_VALUE: f64 = 36.0;

pub(crate) struct BoardByBoard;

impl Engine for BoardByBoard {
    /// Only saved tables compete with it, and they always win.
    fn rough_seconds(&self, _: &Solver, question: &Question) -> Option<f64> {
        matches!(question.need, Need::Bars(_)).then_some(f64::INFINITY)
    }

    fn offer<'a>(&self, solver: &Solver, question: &Question<'a>) -> Result<Offer<'a>, Error> {
        let Question { need: Need::Bars(asked), wanted, symmetry, .. } = *question else {
            unreachable!("it has said what it can answer")
        };
        // The values take far more than the counts, so they are refused, if at all, first.
        let values = |is_wanted: bool, value| {
            ValuesOfBars::accept(
                solver,
                if is_wanted { asked.boards } else { &[] },
                value,
                symmetry,
            )
        };
        let remoteness = values(wanted.remoteness, Wanted::REMOTENESS)?;
        let grundy = values(wanted.grundy, Wanted::GRUNDY)?;
        let surveyor = Surveyor { counts: asked.counts, digest: false, held: asked.held };
        let sweeps = surveyor.accept(solver, asked.boards, |x| x.with_symmetry(symmetry))?;
        let offers = itertools::chain!(&remoteness.0, &grundy.0, &sweeps.offers);
        let stages = offers.flat_map(|offer| offer.stages.clone()).collect();
        let mut offer = Offer::at_once(move |job| {
            let mut remoteness = remoteness.find(job)?.into_iter().map(u64::from);
            let mut grundy = grundy.find(job)?.into_iter().map(u64::from);
            let (survey, _) = sweeps.run(job, |_| Ok(None::<Openings>))?;
            let each = survey.union.rectangles().map(move |(at, bar)| KnownBar {
                grundy: grundy.next(),
                remoteness: remoteness.next(),
                ..survey.known(at, bar)
            });
            Ok(Reply::Bars(KnownBars { each: Box::new(each), range: Vec::new() }))
        });
        offer.stages = stages;
        Ok(offer)
    }
}

/// An accepted offer for each of some boards, to find one value of each of its bars.
pub(crate) struct ValuesOfBars<'a>(Vec<Offer<'a>>);

impl ValuesOfBars<'_> {
    pub fn accept(
        solver: &Solver,
        boards: &[Board],
        value: Wanted,
        symmetry: Symmetry,
    ) -> Result<Self, Error> {
        let union = Union::new(boards);
        let accept = |(at, &board): (usize, &Board)| {
            let union = union.clone();
            let each = move |visit: &mut dyn FnMut(Rows)| {
                for bar in union.rectangles_from(at).map(Board::wide) {
                    visit(Rows::new(&vec![bar.cols(); bar.rows() as usize]));
                }
            };
            let question = Question::new(board, Need::ValuesOf(Rc::new(each)))
                .wanting(value)
                .with_symmetry(symmetry)
                .holding(|load| BYTES_PER_VALUE * load.board.about_cells());
            solver.accept(&question)
        };
        union.boards().iter().enumerate().map(accept).try_collect().map(Self)
    }

    pub fn announce(&self, job: &Job) {
        self.0.iter().for_each(|offer| offer.announce(job));
    }

    /// In the order of the bars.
    pub fn find(self, job: &Job) -> Result<Vec<u32>, Error> {
        if !self.0.is_empty() {
            job.ignores_store();
        }
        let mut values = Vec::new();
        for offer in self.0 {
            values.extend(offer.start(job)?.into_numbers());
        }
        Ok(values)
    }
}
