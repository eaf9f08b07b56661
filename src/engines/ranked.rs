//! A solved board whose P-positions are looked up by their numbers, in memory or in a store.

use super::{EachAsked, Frame, LookUp, SweepRanking, View};
use crate::Error;
use crate::game::{Below, Bite, Outcome, Ranking, Rows};

/// The numbers of the P-positions.
pub(crate) trait RankSet: Send {
    fn contains(&mut self, number: u64) -> Result<bool, Error>;
}

pub(crate) struct Ranked<'a, S>(pub &'a Coverage, pub S);

impl<S: RankSet> LookUp for Ranked<'_, S> {
    fn holds(&self, rows: Rows) -> bool {
        self.0.holds(rows)
    }

    fn outcome(&mut self, rows: Rows) -> Result<Outcome, Error> {
        self.1.contains(self.0.number(rows)).map(Outcome::p_if)
    }

    fn winning_moves(&mut self, rows: Rows) -> Result<Vec<Bite>, Error> {
        let mut moves = Vec::new();
        let mut failure = None;
        self.0.for_each_child(rows, |bite, number| match self.1.contains(number) {
            Ok(true) => moves.push(bite),
            Ok(false) => {}
            Err(error) => failure = Some(error),
        });
        failure.map_or(Ok(moves), Err)
    }
}

/// Which positions are solved, and how they are numbered.
#[derive(Debug)]
pub(crate) struct Coverage {
    /// A stored board numbers more rows than were read of it.
    frame: Frame,
    numbers: Numbers,
}

#[derive(Debug)]
enum Numbers {
    Ranks(Below),
    /// With the rows of the swept board.
    SweepRanks(Ranking, SweepRanking, usize),
}

impl Coverage {
    /// What a sweep shows whose heads have so many columns.
    pub fn of(frame: Frame, head_columns: usize) -> Self {
        let view @ View { swept, inner, .. } = frame.view;
        if head_columns == 0 && !view.is_mirrored() {
            let below = Below::new(vec![inner.cols(); swept.rows() as usize]);
            return Self { frame, numbers: Numbers::Ranks(below) };
        }
        let numbers = Numbers::SweepRanks(
            Ranking::new(swept),
            SweepRanking::new(swept, head_columns),
            swept.rows() as usize,
        );
        Self { frame, numbers }
    }

    /// Whether it has `rows` as they stand, which is as they were swept.
    #[inline]
    pub fn holds(&self, rows: Rows) -> bool {
        rows.fit_in(self.frame.view.inner) && self.frame.is_in_region(rows)
    }

    /// It must hold `rows`.
    #[inline]
    pub fn number(&self, rows: Rows) -> u64 {
        match &self.numbers {
            Numbers::Ranks(below) => below.rank(&rows),
            Numbers::SweepRanks(ranking, sweep, swept_rows) => match rows.len() {
                height if height <= *swept_rows => sweep.of_position(ranking, rows),
                height if height > rows.cols() as usize => {
                    // It lies in a square that could be swept, so it is small.
                    let mut heights = [0; 64];
                    (1..).zip(&*rows).for_each(|(row, &length)| heights[length as usize - 1] = row);
                    let heights = &mut heights[..rows.cols() as usize];
                    heights.iter_mut().rfold(0, |right, own| {
                        *own = right.max(*own);
                        *own
                    });
                    sweep.of_position(ranking, Rows::new(heights))
                }
                // It fills a mirrored square, so it is like the lone poison or like the empty board.
                _ => sweep.of_position(ranking, Rows::new(&[rows.is_hook().into()])),
            },
        }
    }

    /// Calls `visit` with each bite in `rows`, and the number of what it leaves.
    #[inline]
    pub fn for_each_child(&self, rows: Rows, mut visit: impl FnMut(Bite, u64)) {
        if let Numbers::Ranks(below) = &self.numbers {
            return below.for_each_child(&rows, visit);
        }
        let mut left = rows.to_vec();
        for kept in 0..rows.cols() {
            left.copy_from_slice(&rows);
            for row in (0..rows.len()).rev().filter(|&row| rows[row] > kept) {
                left[row] = kept;
                visit(Bite { row: row as u32 + 1, col: kept + 1 }, self.number(Rows::new(&left)));
            }
        }
    }

    /// The numbers that answering for `positions` looks up, rising.
    pub fn wanted(&self, positions: &EachAsked) -> Vec<u64> {
        let mut wanted = Vec::new();
        let mut columns = Vec::new();
        positions(&mut |rows| {
            if let Some((rows, _)) = rows.turned_to(&mut columns, |rows| self.holds(rows)) {
                wanted.push(self.number(rows));
                self.for_each_child(rows, |_, number| wanted.push(number));
            }
        });
        wanted.sort_unstable();
        wanted.dedup();
        wanted
    }
}
