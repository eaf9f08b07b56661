//! The remoteness of every position of a board, from each P-position to all that can move to it.
//!
//! An N-position has one more than the least value of a P-position that it can move to, and it has few of
//! those. A P-position has one more than the greatest value of any move, but P-positions are rare. So going
//! through the positions by rank takes only a few steps for each. One that nothing has reached by its turn is P.

use rayon::prelude::*;

use crate::Error;
use crate::engines::{
    Engine, Estimate, Form, Found, Job, Kept, LookUp, Moves, Need, Offer, Positions, Price,
    Question, Settings, Sink, Solution, Valuer, Values, ValuesOf, Wanted, Work, values_of,
};
use crate::game::{Batch, Below, Bite, Board, Magnitude, Outcome, Ranking, Rows, Turn};
use crate::runtime::Progress;

const SECONDS_PER_POSITION: f64 = 2e-8;
const SECONDS_PER_CHILD: f64 = 3e-9;
const UNREACHED: u16 = u16::MAX;

pub(crate) struct ByParents;

impl Engine<Positions> for ByParents {
    fn rough_seconds(&self, _: &Settings, question: &Question) -> Option<f64> {
        let has_moves = question.need.moves().is_some_and(|moves| moves != Moves::Ignored);
        seconds(question, question.need.wanted).filter(|_| !has_moves)
    }

    fn offer(&self, settings: &Settings, question: &Question) -> Result<Offer, Error> {
        let region = question.region.clone();
        Ok(offer(settings, question, |solved| {
            Found::Kept(Kept { region, solution: Box::new(solved) })
        }))
    }
}

impl Engine<ValuesOf> for ByParents {
    fn rough_seconds(&self, _: &Settings, question: &Question<ValuesOf>) -> Option<f64> {
        seconds(question, question.need.wanted)
    }

    fn offer(
        &self,
        settings: &Settings,
        question: &Question<ValuesOf>,
    ) -> Result<Offer<Valuer>, Error> {
        Ok(offer(settings, question, |solved| -> Valuer {
            Box::new(move |_, each| Ok(values_of(&solved, each)))
        }))
    }
}

/// `None` unless it can answer.
fn seconds<N: Need>(question: &Question<N>, wanted: Wanted) -> Option<f64> {
    let board = question.region.board().filter(|_| wanted == Wanted::REMOTENESS)?;
    let children = board.about_p_positions() * board.about_cells() / 2.0;
    let positions = board.positions().filter(|_| board.cells() < Values::MOST_CELLS)?;
    Some(SECONDS_PER_POSITION * positions as f64 + SECONDS_PER_CHILD * children)
}

fn offer<N: Need>(
    settings: &Settings,
    question: &Question<N>,
    reply: impl FnOnce(Solved) -> N::Reply + 'static,
) -> Offer<N::Reply> {
    let asked = question.region.bounding_box();
    let seconds = Magnitude::of(seconds(question, Wanted::REMOTENESS).unwrap_or(0.0));
    let bytes = Magnitude::of(2.0 * asked.about_positions() + 16.0 * asked.about_cells() + 1e6);
    let price =
        Price::new(settings, Estimate::new(seconds, bytes), question.held_for_board(Form::Kept));
    let work = Work::estimated(format!("finding the remoteness of {asked}"), price.estimate);
    let own = work.clone();
    let start = move |job: &Job| {
        job.ignores_tuning("the remoteness of a board");
        job.leaves_others_idle(&own.task);
        own.begin(job)?;
        Solved::new(asked, &job.progress).map(reply)
    };
    let mut offer = Offer::new(asked.to_string(), price, work, start);
    offer.positions = asked.about_positions();
    offer
}

#[derive(Debug)]
struct Solved {
    /// The board is solved wide.
    asked: Board,
    numbering: Below,
    /// By rank. That of a P-position is even.
    values: Vec<u16>,
}

impl Solved {
    fn new(asked: Board, progress: &Progress) -> Result<Self, Error> {
        let numbering = Below::of_board(asked.wide());
        let mut values = vec![UNREACHED; numbering.count() as usize];
        progress.count_to(numbering.count());
        // No move to the empty board is ever the greatest.
        values[0] = 0;
        let mut rank = 0;
        while let Some(step) = values[rank..].iter().position(|&value| value == UNREACHED) {
            rank += step;
            let rows = numbering.unrank(rank as u64);
            let mut slowest = 0;
            numbering
                .for_each_child(&rows, |_, child| slowest = values[child as usize].max(slowest));
            let value = if rows == [1] { 0 } else { slowest + 1 };
            values[rank] = value;
            numbering.for_each_parent(&rows, u64::MAX, |_, parent| {
                values[parent as usize] = values[parent as usize].min(value + 1);
                progress.check()
            })?;
            progress.advance(step as u64)?;
        }
        Ok(Self { asked, numbering, values })
    }

    fn outcome(&self, rank: u64) -> Outcome {
        Outcome::p_if(rank > 0 && self.values[rank as usize].is_multiple_of(2))
    }
}

impl Solution for Solved {
    fn look_up(&self) -> Box<dyn LookUp + '_> {
        Box::new(self)
    }

    fn show_quickly(
        &self,
        job: &Job,
        moves: Option<Moves>,
        sink: &dyn Sink,
    ) -> Option<Result<(), Error>> {
        let wide = self.asked.wide();
        let ranking = Ranking::new(wide);
        let empty = vec![0; wide.rows() as usize];
        let room = Batch::room_for(empty.len());
        let show = |start: usize| {
            let ranks = (start as u64..self.numbering.count()).take(room);
            let ranks = Vec::from_iter(
                ranks.filter(|&rank| moves.is_some() || self.outcome(rank) == Outcome::P),
            );
            if ranks.is_empty() {
                return Ok(());
            }
            let mut batch = Batch::unranked(&empty, 0..empty.len(), &ranking, &mut ranks.clone());
            batch.turn = if wide == self.asked { Turn::AsAsked } else { Turn::Transposed };
            for (known, rank) in batch.known.iter_mut().zip(ranks) {
                known.outcome = self.outcome(rank);
                known.remoteness = Some(self.values[rank as usize]);
            }
            sink.take(&batch).and_then(|()| job.progress.check())
        };
        // The empty board has no remoteness.
        Some(
            job.in_pool(|| (1..self.values.len()).into_par_iter().step_by(room).try_for_each(show)),
        )
    }
}

impl LookUp for &Solved {
    fn holds(&self, rows: Rows) -> bool {
        rows.fit_in(self.asked.wide())
    }

    fn outcome(&mut self, rows: Rows) -> Result<Outcome, Error> {
        Ok(Solved::outcome(self, self.numbering.rank(&rows)))
    }

    fn winning_moves(&mut self, rows: Rows) -> Result<Vec<Bite>, Error> {
        let mut moves = Vec::new();
        self.numbering.for_each_child(&rows, |bite, child| {
            moves.extend((Solved::outcome(self, child) == Outcome::P).then_some(bite));
        });
        Ok(moves)
    }

    fn values(&self, rows: Rows) -> Values {
        let remoteness =
            (!rows.is_empty()).then(|| self.values[self.numbering.rank(&rows) as usize]);
        Values { grundy: None, remoteness }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::Reader;
    use crate::engines::region::LineByLine;

    #[test]
    fn agrees_with_solving_line_by_line() {
        let settings = Settings::new();
        for board in ["1x1", "1x9", "2x30", "7x8", "13x4"].map(|x| x.parse::<Board>().unwrap()) {
            let question =
                Question::new(board, Positions::ANY_LOOK_UPS.wanting(Wanted::REMOTENESS));
            let engines: [&dyn Engine<Positions>; 2] = [&ByParents, &LineByLine];
            let [own, other] = engines.map(|engine| {
                match engine.offer(&settings, &question).unwrap().start(&Job::new(&settings)) {
                    Ok(Found::Kept(kept)) => kept.solution,
                    _ => panic!("the board is kept"),
                }
            });
            let mut readers = [Reader::new(&*own), Reader::new(&*other)];
            let all = Below::of_board(board);
            for lengths in (0..all.count()).map(|rank| all.unrank(rank)) {
                let rows = Rows::new(&lengths);
                let [own, other] = readers
                    .each_mut()
                    .map(|x| (x.answer(rows).unwrap(), x.values(rows).remoteness));
                assert_eq!(own, other, "{rows}");
            }
        }
    }
}
