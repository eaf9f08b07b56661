//! Testing entries of the catalogue, with one sweep a board.

use std::collections::HashSet;

use itertools::{EitherOrBoth, Itertools};

use super::bands::{Band, longest_of_three, tally_band};
use super::catalogue::{Entry, Test};
use super::evidence::{Evidence, LastRows, Witness};
use super::regions::tally_in_regions;
use super::tally::Tally;
use crate::collect::narrowing::Narrowed;
use crate::collect::walk::{Order, Purpose, Walk};
use crate::engines::{Job, Load, Positions, Question, Settings, Stream, Symmetry, ThirdRows};
use crate::game::{Board, Facts, Region, Rows, Union};
use crate::survey::{BoardSurvey, Survey, Surveyor};
use crate::{Error, choice};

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
    settings: &Settings,
    regions: &[Region],
    entries: &[Entry],
) -> Result<Vec<Tested>, Error> {
    let tallies = tally_entries(settings, regions, entries)?;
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
    settings: &Settings,
    regions: &[Region],
    entries: &[Entry],
) -> Result<Vec<Tally>, Error> {
    if let Some(boards) = regions.iter().map(Region::board).collect::<Option<Vec<_>>>() {
        return test_on_boards(settings, &boards, entries);
    }
    let (of_positions, of_bars): (Vec<_>, Vec<_>) =
        entries.iter().partition(|x| x.test.is_about_positions());
    let tests = of_positions.iter().map(|entry: &Entry| entry.test).collect_vec();
    let of_positions = tally_in_regions(&Job::new(settings), regions, &tests)?;
    let of_bars =
        test_on_boards(settings, &regions.iter().flat_map(Region::bars).collect_vec(), &of_bars)?;
    let mut of_positions = of_positions.into_iter();
    let mut of_bars = of_bars.into_iter();
    let next = |entry: &Entry| {
        if entry.test.is_about_positions() { of_positions.next() } else { of_bars.next() }
    };
    Ok(entries.iter().filter_map(next).collect())
}

/// What the best offer holds.
fn bytes<N: choice::Contested>(settings: &Settings, question: &Question<N>) -> f64 {
    choice::best(settings, question).map_or(0.0, |offer| offer.bytes())
}

fn test_on_boards(
    settings: &Settings,
    boards: &[Board],
    entries: &[Entry],
) -> Result<Vec<Tally>, Error> {
    let any = |is_meant: fn(Test) -> bool| entries.iter().any(|entry| is_meant(entry.test));
    let needs_positions = any(Test::is_about_positions);
    let union = Union::new(boards);
    let tests_last_row = any(|test| matches!(test, Test::LastRow));
    let needs_fates = any(|test| matches!(test, Test::ThreeRows(Band::Endless)));
    let fates = |boards: &[Board]| {
        let longest = longest_of_three(&Union::new(boards)).filter(|_| needs_fates)?;
        let last_r = if longest.rows() == 3 { longest.cols() } else { longest.rows() };
        Some(Question::about(ThirdRows { last_r }))
    };
    // What the periods take beyond a board of three rows counts with it, so that a board that is
    // suggested will do for both.
    let fates_bytes = |Load { board, .. }: Load| match fates(&[board]) {
        Some(fates) if board.wide().rows() == 3 => {
            let sweep = Question::new(board, Positions::P);
            (bytes(settings, &fates) - bytes(settings, &sweep)).max(0.0)
        }
        _ => 0.0,
    };
    // The thin P-positions, and their sorted copies.
    let surveyor =
        Surveyor { held: &|board| 48.0 * f64::from(board.wide().cols()), ..Surveyor::OPENINGS };
    let sweeps = surveyor.accept(settings, boards, |mut question| {
        // Rivals for the last row share a block, and so are quick to find, if heads have no columns.
        question.need.head_columns = tests_last_row.then_some(0);
        let seconds = if needs_positions { SECONDS_PER_WITNESS } else { 0.0 };
        question.need = question.need.with_symmetry(Symmetry::Tested).taking(seconds);
        question.holding(fates_bytes)
    })?;
    let job = &Job::new(settings);
    sweeps.announce(job);
    let fates = fates(boards).map(|question| choice::admit(job, &question)).transpose()?;

    let witness = |stream: &Stream| {
        let view = stream.frame.view;
        let earlier = union.boards().iter().copied().take_while(|&board| board != view.asked());
        Ok(needs_positions.then(|| Witness::new(view, &earlier.collect_vec(), tests_last_row)))
    };
    let (survey, witnesses) = sweeps.run_with(job, witness)?;
    let fates = match fates {
        Some(offer) => offer.start(job)?,
        None => Vec::new(),
    };
    let mut evidence = witnesses.into_iter().map(|witness| witness.take_total()).collect_vec();
    let tally = |entry: &Entry| match entry.test {
        Test::Count(..) | Test::Moves(..) => {
            let mut tally = Tally::default();
            survey.bars().for_each(|x| tally.judge(&x.bar, Ok(entry.test.judge_bar(&x))));
            Ok(tally)
        }
        Test::ThreeRows(band) => Ok(tally_band(band, &survey, &fates)),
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
    let found = evidence.iter().flat_map(|x| &x.two_rows);
    let expected = (2..=cols).map(|long| [long, long - 1]);
    compare(u64::from(cols) * (u64::from(cols) + 1) / 2, found, expected, Vec::from)
}

fn hooks(union: &Union, evidence: &[Evidence]) -> Tally {
    let longest = union.boards().iter().map(|board| board.wide().rows()).max().unwrap_or(0);
    let found = evidence.iter().flat_map(|x| &x.hooks);
    let expected = (1..=longest).map(|arm| [arm; 2]);
    compare(union.bars(), found, expected, |[row, col]| {
        [vec![row], vec![1; col as usize - 1]].concat()
    })
}

/// In lexicographic order.
fn each_p_position(job: &Job, board: Board, mut visit: impl FnMut(Facts)) -> Result<(), Error> {
    let purpose =
        Purpose { order: Order::Lexicographic, seconds_each: SECONDS_PER_SORTED, held: &|_| 0.0 };
    let need = Positions::P.with_symmetry(Symmetry::Tested);
    let walk = Walk::admit(job, &Narrowed::new(&board.into(), need, None), purpose)?;
    walk.list(job, &|batch| batch.is_chosen.clone(), &|batch| batch, &mut |batch| {
        batch.for_each(&mut visit);
        Ok(())
    })
}

fn last_rows(job: &Job, survey: &Survey, evidence: &mut [Evidence]) -> Result<Tally, Error> {
    let mut tally = Tally::default();
    let mut rivals = Vec::new();
    tally.checked = evidence.iter().map(|found| found.p_positions).sum();
    for (BoardSurvey { board, run, .. }, found) in survey.boards.iter().zip(evidence) {
        if run.way.head_columns == 0 && run.swept.contains(*board) && *board == board.wide() {
            rivals.extend(found.last_row_rivals(run.swept));
            continue;
        }
        // A store can have such heads, and a tall board is swept wide. The positions then have to be
        // sorted to bring rivals together.
        let mut last_rows = LastRows::default();
        each_p_position(job, *board, |facts| {
            rivals.extend(last_rows.has_rival(&facts.unturned).then(|| facts.unturned.to_vec()));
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
        let mut all = HashSet::new();
        each_p_position(job, square, |facts| {
            all.insert(facts.unturned.to_vec());
        })?;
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
