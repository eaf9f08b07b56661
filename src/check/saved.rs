//! Testing entries of the catalogue on saved tables.

use itertools::Itertools;

use super::bands::{Band, UpTo, tally_three_rows};
use super::catalogue::{Entry, Test};
use super::tally::Tally;
use super::testing::Tested;
use crate::game::{Board, Detail, KnownBar};
use crate::saved::Turned;
use crate::{Error, SavedTables};

/// What comes of each of `entries`. With no `boards`, its range is all that the tables can say
/// about it, which may be nothing.
pub(crate) fn test_saved(
    saved: &SavedTables,
    boards: &[Board],
    entries: &[Entry],
) -> Result<Vec<Tested>, Error> {
    let either_way = boards.iter().flat_map(|&board| [board, board.transposed()]);
    let longest = either_way.filter(|board| board.rows() >= 3).map(Board::cols).max();
    let test = |entry: &Entry| match entry.test {
        Test::Count(..) | Test::Moves(..) => test_bars(saved, boards, entry.test),
        Test::ThreeRows(_) if longest.is_none() && !boards.is_empty() => Ok(Tested::default()),
        Test::ThreeRows(Band::Endless) => Ok(test_fates(saved, longest)),
        Test::ThreeRows(band) => Ok(test_band(saved, band, longest)),
        _ => Ok(Tested::default()),
    };
    entries.iter().map(test).collect()
}

fn test_bars(saved: &SavedTables, boards: &[Board], test: Test) -> Result<Tested, Error> {
    let cases = saved.cases(boards, Turned::AsListed, Detail::Number)?;
    let mut tally = Tally::default();
    for known in cases.bars {
        tally.judge(&known.bar, Ok(test.judge_bar(&known)));
    }
    Ok(Tested { tally, range: cases.range })
}

/// Each case rests on all the third rows before it, so the test stops at the first that is lacking.
fn test_fates(saved: &SavedTables, asked: Option<u32>) -> Tested {
    let held = saved.fates_up_to(asked.unwrap_or(u32::MAX)).zip(0..);
    let fates = held.map_while(|((r, fate), at)| (r == at).then_some(fate)).collect_vec();
    let first_lacking = fates.len() as u32;
    let mut tally = tally_three_rows(Band::Endless, &[], &fates);
    if asked.is_some_and(|last_r| first_lacking <= last_r) {
        tally.leave_undecided(&UpTo(first_lacking));
    }
    let last_r = asked.or(first_lacking.checked_sub(1));
    Tested { tally, range: Vec::from_iter(last_r.map(|r| format!("the third rows up to {r}"))) }
}

/// Likewise for the bars of three rows. Each has one opening, so a line is all that it needs.
fn test_band(saved: &SavedTables, band: Band, asked: Option<u32>) -> Tested {
    let bar = |cols| Board::new(3, cols).ok();
    let held = |cols| saved.held(bar(cols)?, Detail::Moves);
    let bars = (1..=asked.unwrap_or(u32::MAX)).map_while(held).collect_vec();
    let openings = bars.iter().flat_map(KnownBar::openings).collect_vec();
    let mut tally = tally_three_rows(band, &openings, &[]);
    let reach = bars.len() as u32;
    if let Some(lacking) = bar(reach + 1).filter(|_| asked.is_some_and(|cols| reach < cols)) {
        tally.leave_undecided(&lacking);
    }
    Tested { tally, range: Vec::from_iter(bar(asked.unwrap_or(reach)).map(|x| x.to_string())) }
}
