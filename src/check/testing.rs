//! Testing entries of the catalogue, with one sweep a board.

use std::collections::HashSet;
use std::ops::ControlFlow;

use itertools::{EitherOrBoth, Itertools};

use super::bands::{Band, longest_of_three, tally_band};
use super::catalogue::{Entry, Test};
use super::evidence::{Evidence, LastRows, Witness};
use super::regions::tally_in_regions;
use super::tally::Tally;
use crate::Error;
use crate::collect::fold_p_positions;
use crate::collect::listing::{self, Extent};
use crate::collect::survey::{BoardSurvey, Survey, Surveyor};
use crate::game::{Board, Facts, Region, Rows, Union};
use crate::runtime::Magnitude;
use crate::solver::{Job, Solver, Source};

const SECONDS_PER_WITNESS: f64 = 7e-8;
const SECONDS_PER_SORTED: f64 = 2e-7;

/// What came of one statement, and the range that it speaks of.
#[derive(Default)]
pub(crate) struct Tested {
    pub tally: Tally,
    pub range: Vec<String>,
}

/// What comes of each of `entries` in the union of `regions`.
pub(crate) fn test_entries(
    solver: &Solver,
    regions: &[Region],
    entries: &[Entry],
) -> Result<Vec<Tested>, Error> {
    let tallies = tally_entries(solver, regions, entries)?;
    let tested =
        |(entry, tally): (&Entry, Tally)| Tested { tally, range: range(entry.test, regions) };
    Ok(entries.iter().zip(tallies).map(tested).collect())
}

/// The regions, unless they hold cases that the test does not reach.
fn range(test: Test, regions: &[Region]) -> Vec<String> {
    let are_boards = regions.iter().all(|region| region.board().is_some());
    let union = Union::new(&regions.iter().flat_map(Region::bars).collect_vec());
    let reached = match test {
        Test::ThreeRows(_) if !are_boards => longest_of_three(&union),
        Test::Transposes if are_boards => {
            let side = union.boards().iter().map(|board| board.wide().rows()).max().unwrap_or(0);
            let is_crossed = Board::new(1, side + 1)
                .is_ok_and(|bar| union.contains(bar) && union.contains(bar.transposed()));
            Board::new(side, side).ok().filter(|_| is_crossed)
        }
        _ => None,
    };
    match reached {
        Some(board) => vec![board.to_string()],
        None => regions.iter().map(Region::to_string).collect(),
    }
}

fn tally_entries(
    solver: &Solver,
    regions: &[Region],
    entries: &[Entry],
) -> Result<Vec<Tally>, Error> {
    if let Some(boards) = regions.iter().map(Region::board).collect::<Option<Vec<_>>>() {
        return test_on_boards(solver, &boards, entries);
    }
    let (of_positions, of_bars): (Vec<_>, Vec<_>) =
        entries.iter().partition(|x| x.test.is_about_positions());
    let tests = of_positions.iter().map(|entry: &Entry| entry.test).collect_vec();
    let of_positions = tally_in_regions(&Job::new(&solver.assuming_nothing()), regions, &tests)?;
    let of_bars =
        test_on_boards(solver, &regions.iter().flat_map(Region::bars).collect_vec(), &of_bars)?;
    let mut tallies = [of_bars, of_positions].map(Vec::into_iter);
    Ok(entries
        .iter()
        .filter_map(|x| tallies[usize::from(x.test.is_about_positions())].next())
        .collect())
}

fn test_on_boards(
    solver: &Solver,
    boards: &[Board],
    entries: &[Entry],
) -> Result<Vec<Tally>, Error> {
    let any = |is_meant: fn(Test) -> bool| entries.iter().any(|entry| is_meant(entry.test));
    let needs_positions = any(Test::is_about_positions);
    let (union, tests_last_row) = (Union::new(boards), any(|test| matches!(test, Test::LastRow)));
    // Rivals for the last row share a block, and so are quick to find, if heads have no columns.
    let solver = if tests_last_row { solver.with_head_columns(0) } else { solver.clone() };
    let solver = solver.assuming_nothing().watching_for(if needs_positions {
        SECONDS_PER_WITNESS
    } else {
        0.0
    });
    let job = &Job::new(&solver);
    // The thin P-positions, and their sorted copies.
    let evidence = |board: Board| Magnitude::of(48.0 * f64::from(board.wide().cols()));
    let surveyor = Surveyor { more: &evidence, ..Surveyor::OPENINGS };
    let needs_fates = any(|test| matches!(test, Test::ThreeRows(Band::Endless)));
    for &asked in union.boards() {
        let needs = surveyor.needs(job, &union, asked);
        // The periods take a larger table than the board of three rows does.
        let price = |solver: &Solver, board: Board| {
            let (sweep, wide) = (solver.price(board, &needs)?, board.wide());
            Ok(if wide.rows() >= 3 {
                sweep.then(solver.price_fates(wide.cols(), needs(board)))
            } else {
                sweep
            })
        };
        if needs_fates && asked.wide().rows() == 3 {
            job.admit(format!("{asked}, with its three-row table of periods,"), asked, &price)?;
        } else if needs_fates {
            job.admit(asked, asked, &price)?;
        }
    }
    surveyor.expect(job, &union)?;
    let thick = union.boards().iter().map(|board| board.wide()).filter(|wide| wide.rows() >= 3);
    if let Some(cols) = thick.map(Board::cols).max().filter(|_| needs_fates) {
        job.plan(&job.fates_work(cols, Magnitude::ZERO)?);
    }
    let witness = |&Source { view, .. }: &Source| {
        let earlier = union.boards().iter().copied().take_while(|&board| board != view.asked());
        Ok(needs_positions.then(|| Witness::new(view, &earlier.collect_vec(), tests_last_row)))
    };
    let (survey, witnesses) = surveyor.survey_expected(job, union.clone(), witness)?;
    let mut evidence = witnesses.into_iter().map(|witness| witness.take_total()).collect_vec();
    let tally = |entry: &Entry| match entry.test {
        Test::Count(..) | Test::Moves(..) => {
            let mut tally = Tally::default();
            survey.bars().for_each(|x| tally.judge(&x.bar, Ok(entry.test.judge_bar(&x))));
            Ok(tally)
        }
        Test::ThreeRows(band) => tally_band(job, band, &survey),
        Test::TwoRows => Ok(two_rows(&union, &evidence)),
        Test::Hooks => Ok(hooks(&union, &evidence)),
        Test::Transposes => transposes(job, &union, &evidence),
        Test::FirstRow => Ok(evidence.iter().fold(Tally::default(), |mut tally, found| {
            tally.merge(found.long_first_rows.clone());
            tally.checked += found.p_positions;
            tally
        })),
        Test::LastRow => last_rows(job, &survey, &mut evidence),
    };
    entries.iter().map(tally).collect()
}

/// A position that is in just one of the two sets is a counterexample. `expected` must be sorted.
fn compare<'a>(
    checked: u64,
    found: impl Iterator<Item = &'a [u32; 2]>,
    expected: impl Iterator<Item = [u32; 2]>,
    rows: impl Fn([u32; 2]) -> Vec<u32>,
) -> Tally {
    let mut tally = Tally::default();
    tally.checked = checked;
    for pair in found.copied().sorted_unstable().dedup().merge_join_by(expected, Ord::cmp) {
        if let EitherOrBoth::Left(lone) | EitherOrBoth::Right(lone) = pair {
            tally.refute(&Facts::of_p_position(Rows::new(&rows(lone)), false));
        }
    }
    tally
}

fn two_rows(union: &Union, evidence: &[Evidence]) -> Tally {
    let tall = union.boards().iter().filter(|board| board.rows() >= 2);
    let cols = tall.map(|board| board.cols()).max().unwrap_or(0);
    let (found, expected) =
        (evidence.iter().flat_map(|x| &x.two_rows), (2..=cols).map(|long| [long, long - 1]));
    compare(u64::from(cols) * (u64::from(cols) + 1) / 2, found, expected, Vec::from)
}

fn hooks(union: &Union, evidence: &[Evidence]) -> Tally {
    let longest = union.boards().iter().map(|board| board.wide().rows()).max().unwrap_or(0);
    let (found, expected) =
        (evidence.iter().flat_map(|x| &x.hooks), (1..=longest).map(|arm| [arm; 2]));
    compare(union.bars(), found, expected, |[row, col]| {
        [vec![row], vec![1; col as usize - 1]].concat()
    })
}

fn last_rows(job: &Job, survey: &Survey, evidence: &mut [Evidence]) -> Result<Tally, Error> {
    let (mut tally, mut rivals) = (Tally::default(), Vec::new());
    tally.checked = evidence.iter().map(|found| found.p_positions).sum();
    for (BoardSurvey { board, run, .. }, found) in survey.boards.iter().zip(evidence) {
        if run.head_columns == 0 && run.swept.contains(*board) && *board == board.wide() {
            rivals.extend(found.last_row_rivals(run.swept));
            continue;
        }
        // A store can have such heads, and a tall board is swept wide. The positions then have to be
        // sorted to bring rivals together.
        let mut last_rows = LastRows::default();
        let work = Extent::PPositions.work(job, *board, SECONDS_PER_SORTED);
        listing::p_positions(job, *board, &work, &|_| true, &mut |facts| {
            rivals.extend(last_rows.has_rival(&facts.unturned).then(|| facts.unturned.to_vec()));
            Ok(())
        })?;
    }
    rivals
        .iter()
        .unique()
        .for_each(|rows| tally.refute(&Facts::of_p_position(Rows::new(rows), false)));
    Ok(tally)
}

/// Over the largest square. Only if the hashes do not cancel is there a second sweep, which holds
/// the P-positions to name those without a partner.
fn transposes(job: &Job, union: &Union, evidence: &[Evidence]) -> Result<Tally, Error> {
    let mut tally = Tally::default();
    let sides = union.boards().iter().map(|board| board.wide().rows()).zip(evidence);
    let Some((side, evidence)) = sides.max_by_key(|(side, _)| *side) else { return Ok(tally) };
    let square = Board::new(side, side).map_err(Error::request)?;
    tally.checked = square.positions().unwrap_or(0);
    if evidence.imbalance != 0 {
        let insert = |all: &mut HashSet<_>, rows: Rows| {
            all.insert(rows.to_vec());
            ControlFlow::Continue(())
        };
        let all = fold_p_positions(job, square, HashSet::new, insert, |a, b| &a | &b)?;
        for rows in all.iter().map(|lengths| Rows::new(lengths)) {
            if !all.contains(&*rows.transposed(&mut Vec::new())) {
                [false, true]
                    .iter()
                    .for_each(|&turned| tally.refute(&Facts::of_p_position(rows, turned)));
            }
        }
    }
    Ok(tally)
}
