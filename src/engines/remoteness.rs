//! The remoteness of every position of a board, from each P-position to all that can move to it.
//!
//! An N-position has one more than the least value of a P-position that it can move to, and it has few of
//! those. A P-position has one more than the greatest value of any move, but P-positions are rare. So going
//! through the positions by rank takes only a few steps for each. One that nothing has reached by its turn is P.

use crate::Error;
use crate::engines::valued::Valued;
use crate::engines::{
    Engine, Estimate, Form, Found, Job, Kept, Need, Offer, Positions, Price, Question, Settings,
    Valuer, Values, ValuesOf, Wanted, Work, values_of,
};
use crate::game::{Below, Board, Magnitude};
use crate::runtime::Progress;

const SECONDS_PER_POSITION: f64 = 2e-8;
const SECONDS_PER_CHILD: f64 = 3e-9;
const UNREACHED: u16 = u16::MAX;

pub(crate) struct ByParents;

impl Engine<Positions> for ByParents {
    fn rough_seconds(&self, _: &Settings, question: &Question) -> Option<f64> {
        seconds(question, question.need.wanted).filter(|_| Valued::can_serve(question.need))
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
    reply: impl FnOnce(Valued) -> N::Reply + 'static,
) -> Offer<N::Reply> {
    let asked = question.region.bounding_box();
    let seconds = Magnitude::of(seconds(question, Wanted::REMOTENESS).unwrap_or(0.0));
    let bytes =
        Magnitude::of(Valued::bytes(&vec![asked.wide().cols(); asked.wide().rows() as usize]));
    let price =
        Price::new(settings, Estimate::new(seconds, bytes), question.held_for_board(Form::Kept));
    let work = Work::estimated(format!("finding the remoteness of {asked}"), price.estimate);
    let own = work.clone();
    let start = move |job: &Job| {
        job.ignores_tuning("the remoteness of a board");
        job.leaves_others_idle(&own.task);
        own.begin(job)?;
        let values = solve(asked.wide(), &job.progress)?;
        Ok(reply(Valued::new(&asked.into(), Wanted::REMOTENESS, values)))
    };
    let mut offer = Offer::new(asked.to_string(), price, work, start);
    offer.positions = asked.about_positions();
    offer
}

/// By rank, for a wide board.
fn solve(board: Board, progress: &Progress) -> Result<Vec<u16>, Error> {
    let numbering = Below::of_board(board);
    let mut values = vec![UNREACHED; numbering.count() as usize];
    progress.count_to(numbering.count());
    // No move to the empty board is ever the greatest.
    values[0] = 0;
    let mut rank = 0;
    while let Some(step) = values[rank..].iter().position(|&value| value == UNREACHED) {
        rank += step;
        let rows = numbering.unrank(rank as u64);
        let mut slowest = 0;
        numbering.for_each_child(&rows, |_, child| slowest = values[child as usize].max(slowest));
        let value = if rows == [1] { 0 } else { slowest + 1 };
        values[rank] = value;
        numbering.for_each_parent(&rows, u64::MAX, |_, parent| {
            values[parent as usize] = values[parent as usize].min(value + 1);
            progress.check()
        })?;
        progress.advance(step as u64)?;
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::Reader;
    use crate::engines::region::LineByLine;
    use crate::game::Rows;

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
