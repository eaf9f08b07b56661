//! Solving a region so that positions can be looked up in it.

use super::in_memory::{InMemory, Keep, SweepRanks};
use crate::engines::{
    EachAsked, Form, Found, Job, Load, Offer, Positions, Question, Reach, Settings, Solution, Usage,
};
use crate::game::{Board, Region};
use crate::{Error, choice};

/// In memory.
pub(super) const SECONDS_PER_LOOKUP: f64 = 4e-8;

/// The bytes for the ranks that will be looked up, if that is less than for all P-positions.
fn bytes_for_known(settings: &Settings, need: Positions, board: Board) -> Option<f64> {
    let Usage::LookUps(look_ups, Reach::Known) = need.usage else { return None };
    Some(9.0 * look_ups).filter(|&bytes| bytes < SweepRanks::bytes(settings, board))
}

/// For a `need` of look-ups. It counts what has to be kept if the P-positions only go by.
pub(crate) fn question(settings: &Settings, region: Region, need: Positions) -> Question<'_> {
    Question::new(region, need).holding(move |Load { board, form, .. }| {
        if form == Form::Kept {
            return 0.0;
        }
        let for_known = bytes_for_known(settings, need, board);
        for_known.unwrap_or_else(|| SweepRanks::bytes(settings, board)) + 16.0 * board.about_cells()
    })
}

/// Starts an offer for such a question. `known` are the positions from which the look-ups start, if
/// there is a list of them.
pub(crate) fn start(
    job: &Job,
    offer: Offer,
    known: Option<(Positions, &EachAsked)>,
) -> Result<Box<dyn Solution>, Error> {
    let stream = match offer.start(job)? {
        Found::Kept(kept) => return Ok(kept.solution),
        Found::Stream(stream) => stream,
    };
    let board = stream.frame.view.asked();
    let known = known.filter(|&(need, _)| bytes_for_known(job.settings, need, board).is_some());
    let positions = known.map(|(_, positions)| positions);
    let kept = Keep::collector(&stream.frame, stream.head_columns, positions, job.threads());
    stream.run(job, &[&kept])?;
    Ok(Box::new(InMemory::new(kept)))
}

/// Admits the question, and starts the offer.
pub(crate) fn solve(
    job: &Job,
    region: Region,
    need: Positions,
) -> Result<Box<dyn Solution>, Error> {
    let offer = choice::admit(job, &question(job.settings, region, need))?;
    start(job, offer, None)
}
