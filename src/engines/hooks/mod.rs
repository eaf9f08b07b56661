//! Hooks, which need no search: a first row and a first column are two heaps of Nim.

use std::cmp::Ordering;

use crate::Error;
use crate::engines::{Engine, Found, Kept, LookUp, Offer, Positions, Question, Settings, Solution};
use crate::game::{Bite, Board, Outcome, Rows};

pub(crate) struct Nim;

impl Engine<Positions> for Nim {
    fn rough_seconds(&self, _: &Settings, question: &Question) -> Option<f64> {
        (question.need.is_for_play() && question.region.limit(1) <= 1).then_some(0.0)
    }

    fn offer(&self, _: &Settings, question: &Question) -> Result<Offer, Error> {
        let region = question.region.clone();
        let solution = Box::new(Hooks(region.bounding_box()));
        Ok(Offer::at_once(move |job| {
            job.ignores_tuning("hooks");
            Ok(Found::Kept(Kept { region, solution }))
        }))
    }
}

/// The hooks that fit in a board.
#[derive(Clone, Copy, Debug)]
struct Hooks(Board);

impl Solution for Hooks {
    fn look_up(&self) -> Box<dyn LookUp> {
        Box::new(*self)
    }
}

impl LookUp for Hooks {
    fn holds(&self, rows: Rows) -> bool {
        rows.is_hook() && rows.fit_in(self.0)
    }

    fn outcome(&mut self, rows: Rows) -> Result<Outcome, Error> {
        Ok(Outcome::p_if(!rows.is_empty() && rows.len() as u32 == rows.cols()))
    }

    /// The bite that cuts the longer arm to the length of the shorter.
    fn winning_moves(&mut self, rows: Rows) -> Result<Vec<Bite>, Error> {
        let height = rows.len() as u32;
        let width = rows.cols();
        Ok(match height.cmp(&width) {
            Ordering::Less => vec![Bite { row: 1, col: height + 1 }],
            Ordering::Equal => Vec::new(),
            Ordering::Greater => vec![Bite { row: width + 1, col: 1 }],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Below, Reference};

    #[test]
    fn agrees_with_the_reference() {
        let reference = Reference::solve("6x8".parse().unwrap()).unwrap();
        let mut hooks = Hooks("6x8".parse().unwrap());
        let all = Below::new(vec![8, 1, 1, 1, 1, 1]);
        for lengths in (0..all.count()).map(|rank| all.unrank(rank)) {
            let rows = Rows::new(&lengths);
            assert_eq!(hooks.outcome(rows).ok(), reference.outcome(&rows.to_staircase()));
            assert_eq!(
                hooks.winning_moves(rows).ok(),
                reference.winning_moves(&rows.to_staircase())
            );
        }
    }
}
