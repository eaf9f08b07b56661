//! The conjectures that some three-row quantity stays in a band around a straight line.

use std::f64::consts::SQRT_2;

use super::tally::{Case, Tally};
use crate::engines::Fate;
use crate::game::{Board, Facts, Opening, Rows, Union};
use crate::survey::Survey;

const ALPHA: f64 = 1.0 + 1.0 / SQRT_2;
const BETA: f64 = 1.0 + SQRT_2;

/// A quantity that is conjectured to stay near a straight line.
#[derive(Clone, Copy)]
pub(super) enum Band {
    Diagonal,
    PairsP,
    PairsR,
    Endless,
}

pub(super) struct UpTo(pub u32);

impl Case for UpTo {
    fn size(&self) -> (u64, Vec<u32>) {
        (self.0.into(), Vec::new())
    }

    fn name(&self) -> String {
        format!("x = {}", self.0)
    }
}

/// The longest bar with a side of 3 in `union`.
pub(super) fn longest_of_three(union: &Union) -> Option<Board> {
    let of_three = |board: &Board| [Board::new(3, board.cols()), Board::new(board.rows(), 3)];
    let bars = union.boards().iter().flat_map(of_three).flatten();
    bars.filter(|&bar| union.contains(bar)).max_by_key(|bar| Board::cells(*bar))
}

/// Over the longest bar with a side of 3 in the survey.
pub(super) fn tally_band(band: Band, survey: &Survey, fates: &[Fate]) -> Tally {
    let Some(longest) = longest_of_three(&survey.union) else { return Tally::default() };
    let turn = |x: Opening| {
        if longest.rows() == 3 {
            x
        } else {
            Opening { bar: x.bar.transposed(), bite: x.bite.transposed() }
        }
    };
    let inside = survey.openings().filter(|x| longest.contains(x.bar)).map(turn);
    let openings = Vec::from_iter(inside.filter(|x| x.bar.rows() == 3));
    tally_three_rows(band, &openings, fates)
}

/// `openings` are those of 3×1, 3×2 and so on, and `fates` those from r = 0.
pub(super) fn tally_three_rows(band: Band, openings: &[Opening], fates: &[Fate]) -> Tally {
    let mut tally = Tally::default();
    // An opening in row 2 leaves (p, n, n), and one in row 3 leaves (p, p, r).
    let left_by_row = |row| {
        openings.iter().filter(move |x| x.bite.row == row).map(|x| (x.bar.cols(), x.bite.col - 1))
    };
    let mut observe = |rows: [u32; 3], value: u32, slope: f64, n: u32, bound| {
        tally.observe(
            &Facts::of_p_position(Rows::new(&rows), false),
            f64::from(value) - slope * f64::from(n),
            bound,
        );
    };
    match band {
        Band::Diagonal => left_by_row(2).for_each(|(p, n)| observe([p, n, n], p, ALPHA, n, 3.0)),
        Band::PairsP => {
            left_by_row(3).zip(1..).for_each(|((p, r), n)| observe([p, p, r], p, BETA, n, 2.0))
        }
        Band::PairsR => {
            left_by_row(3).zip(1..).for_each(|((p, r), n)| observe([p, p, r], r, ALPHA, n, 2.0))
        }
        Band::Endless => {
            let mut endless = 0.0;
            for (x, fate) in (0..).zip(fates) {
                if !fate.is_established() {
                    tally.leave_undecided(&UpTo(x));
                    break;
                }
                endless += f64::from(matches!(fate, Fate::Periodic { .. }));
                tally.observe(&UpTo(x), endless - (SQRT_2 - 1.0) * f64::from(x + 1), 2.0);
            }
        }
    }
    tally
}
