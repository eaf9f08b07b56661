//! The Grundy value or the remoteness of every rectangle in several boards.

use itertools::Itertools;

use crate::engines::{Job, Offer, Question, Settings, Symmetry, Valuer, ValuesOf, Wanted};
use crate::game::{Board, Rows, Union};
use crate::{Error, choice};

/// What an engine holds for each bar, and its line in a table.
const BYTES_PER_VALUE: f64 = 36.0;

/// The work to find one value of each bar, which has been accepted.
pub(crate) struct ValuesOfBars {
    union: Union,
    /// One for each board of the union.
    offers: Vec<Offer<Valuer>>,
}

impl ValuesOfBars {
    pub fn accept(
        settings: &Settings,
        boards: &[Board],
        wanted: Wanted,
        symmetry: Symmetry,
    ) -> Result<Self, Error> {
        let union = Union::new(boards);
        let accept = |&board: &Board| {
            let question = Question::new(board, ValuesOf { wanted, symmetry })
                .holding(|load| BYTES_PER_VALUE * load.board.about_cells());
            choice::accept(settings, &question)
        };
        let offers = union.boards().iter().map(accept).try_collect()?;
        Ok(Self { union, offers })
    }

    pub fn announce(&self, job: &Job) {
        self.offers.iter().for_each(|offer| offer.announce(job));
    }

    /// In the order of the bars.
    pub fn find(self, job: &Job) -> Result<Vec<u32>, Error> {
        if !self.offers.is_empty() {
            job.ignores_store();
        }
        let mut values = Vec::new();
        for (at, offer) in self.offers.into_iter().enumerate() {
            let each_bar = |visit: &mut dyn FnMut(Rows)| {
                for bar in self.union.rectangles_from(at).map(Board::wide) {
                    visit(Rows::new(&vec![bar.cols(); bar.rows() as usize]));
                }
            };
            let valuer = offer.start(job)?;
            values.extend(valuer(job, &each_bar)?);
        }
        Ok(values)
    }
}
