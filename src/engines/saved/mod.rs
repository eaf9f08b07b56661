//! Saved tables as an engine. Where there are any, it takes every question, and nothing is solved.

mod bars;
mod fates;
mod positions;
mod tables;

pub(crate) use bars::{BarsAsked, Detail, KnownBar, KnownBars, Lacking, Turned};
pub use tables::SavedTables;
pub(crate) use tables::{Place, SavedFile, Subject};

use self::positions::SavedPositions;
use crate::Error;
use crate::engines::{Engine, Need, Offer, Question, Reach, Reply};
use crate::solver::Solver;

pub(crate) struct Recall;

impl Engine for Recall {
    fn rough_seconds(&self, solver: &Solver, _: &Question) -> Option<f64> {
        solver.saved.as_ref().map(|_| 0.0)
    }

    fn offer<'a>(&self, solver: &Solver, question: &Question<'a>) -> Result<Offer<'a>, Error> {
        let saved = solver.saved.clone().expect("it has said that it can answer");
        match question.need.clone() {
            Need::Bars(asked) => {
                Ok(Offer::at_once(move |job| saved.answer(&job.progress, asked).map(Reply::Bars)))
            }
            Need::ThirdRows { last_r } => Ok(Offer::at_once(move |_| {
                let fates = saved.fates(last_r)?.into_iter();
                Ok(Reply::Fates(fates.map(|(r, fate)| (vec![r], fate)).collect()))
            })),
            #[cfg(feature = "figures")]
            Need::Sheet { .. } => Err(not_in_tables("the P-positions of a sheet")),
            Need::Families { grundy: 1.., .. } => {
                Err(not_in_tables("the positions of a Grundy value"))
            }
            Need::Families { last_q: Some(_), .. } => Err(not_followed()),
            Need::Families { .. } => {
                let region = question.region.clone();
                Ok(Offer::at_once(move |_| saved.families_in(&region).map(Reply::Fates)))
            }
            Need::LookUps(_, Reach::Known) => {
                saved.require_bars()?;
                Ok(Offer::at_once(move |_| Ok(Reply::Solution(Box::new(SavedPositions(saved))))))
            }
            Need::ValuesOf(each) => {
                let wanted = question.wanted;
                Ok(Offer::at_once(move |_| {
                    SavedPositions(saved).values(&*each, wanted).map(Reply::Numbers)
                }))
            }
            _ => Err(not_in_tables("positions")),
        }
    }
}

pub(crate) fn not_followed() -> Error {
    Error::request("saved families are read as they are, so give no length to follow them up to")
}

pub(crate) fn not_in_tables(what: &str) -> Error {
    Error::request(format!(
        "saved tables hold bars, third rows and families, and not {what}; solve for those instead"
    ))
}
