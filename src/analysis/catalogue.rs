//! The theorems and conjectures that `chomp check` tests. `docs/claims.md` gives their sources.

use std::collections::BTreeSet;

use super::survey::{Extras, Rectangle, Survey, Union};
use super::tally::Tally;
use super::theorems::{Evidence, Witness};
use super::three_rows::Band;
use super::variables::Facts;
use super::{Error, Solver};
use crate::game::{Bite, Board, columns_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Theorem,
    Disproved,
    Open,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Theorem => "theorem",
            Self::Disproved => "disproved",
            Self::Open => "open",
        }
    }
}

#[derive(Clone, Copy)]
enum Test {
    /// Whether it holds for a bar, or `None` if it says nothing of that bar.
    Bars(fn(Rectangle) -> Option<bool>),
    TwoRows,
    Hooks,
    Transposes,
    LastRow,
    ThreeRows(Band),
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub name: &'static str,
    pub kind: Kind,
    pub statement: &'static str,
    test: Test,
}

const fn entry(name: &'static str, kind: Kind, statement: &'static str, test: Test) -> Entry {
    Entry { name, kind, statement, test }
}

fn one_opening_with_side(side: u32, Rectangle { bar, openings, .. }: Rectangle) -> Option<bool> {
    (bar.rows() == side || bar.cols() == side).then_some(openings.len() == 1)
}

fn at_most(most: usize, Rectangle { bar, openings, .. }: Rectangle) -> Option<bool> {
    (bar.cells() > 1).then_some(openings.len() <= most)
}

pub(crate) const CATALOGUE: &[Entry] = &[
    entry(
        "first-player-wins",
        Kind::Theorem,
        "Every bar but 1x1 has a winning opening",
        Test::Bars(|x| (x.bar.cells() > 1).then_some(!x.openings.is_empty())),
    ),
    entry(
        "square-opening",
        Kind::Theorem,
        "r2c2 is the only winning opening of a square larger than 1x1",
        Test::Bars(|Rectangle { bar, openings, .. }| {
            let only_corner = openings.iter().map(|x| x.bite).eq([Bite { row: 2, col: 2 }]);
            (bar.rows() == bar.cols() && bar.rows() > 1).then_some(only_corner)
        }),
    ),
    entry(
        "two-rows",
        Kind::Theorem,
        "A position of two rows is P exactly when the first is one longer",
        Test::TwoRows,
    ),
    entry("hook", Kind::Theorem, "A hook is P exactly when its arms are equal", Test::Hooks),
    entry(
        "transpose",
        Kind::Theorem,
        "A position and its transpose have the same outcome",
        Test::Transposes,
    ),
    entry(
        "three-rows-one-opening",
        Kind::Theorem,
        "A bar with a side of 3 has exactly one winning opening",
        Test::Bars(|x| one_opening_with_side(3, x)),
    ),
    entry(
        "last-row-unique",
        Kind::Theorem,
        "With all rows but the last fixed there is at most one P-position",
        Test::LastRow,
    ),
    entry(
        "unique-opening",
        Kind::Disproved,
        "Every bar but 1x1 has exactly one winning opening",
        Test::Bars(|x| (x.bar.cells() > 1).then_some(x.openings.len() == 1)),
    ),
    entry(
        "at-most-two-openings",
        Kind::Disproved,
        "No bar has more than two winning openings",
        Test::Bars(|x| at_most(2, x)),
    ),
    entry(
        "far-corner-loses",
        Kind::Disproved,
        "Eating only the far corner loses when both sides are at least 3",
        Test::Bars(|Rectangle { bar, openings, .. }| {
            (bar.wide().rows() >= 3).then(|| openings.iter().all(|x| x.eaten() != (1, 1)))
        }),
    ),
    entry(
        "at-most-three-openings",
        Kind::Open,
        "No bar has more than three winning openings",
        Test::Bars(|x| at_most(3, x)),
    ),
    entry(
        "four-rows-one-opening",
        Kind::Open,
        "A bar with a side of 4 has exactly one winning opening",
        Test::Bars(|x| one_opening_with_side(4, x)),
    ),
    entry(
        "five-rows-one-opening",
        Kind::Open,
        "A bar with a side of 5 has exactly one winning opening",
        Test::Bars(|x| one_opening_with_side(5, x)),
    ),
    entry(
        "three-row-diagonal",
        Kind::Open,
        "The p with (p n n) P is within 3 of (1 + 1/sqrt 2) n",
        Test::ThreeRows(Band::Diagonal),
    ),
    entry(
        "three-row-pairs-p",
        Kind::Open,
        "In the n-th P-position (p p r) p is within 2 of (1 + sqrt 2) n",
        Test::ThreeRows(Band::PairsP),
    ),
    entry(
        "three-row-pairs-r",
        Kind::Open,
        "In the n-th P-position (p p r) r is within 2 of (1 + 1/sqrt 2) n",
        Test::ThreeRows(Band::PairsR),
    ),
    entry(
        "three-row-endless",
        Kind::Open,
        "The third rows r <= x with endless P-positions number within 2 of (sqrt 2 - 1)(x + 1)",
        Test::ThreeRows(Band::Endless),
    ),
];

impl Solver {
    /// Tests `entries` on the union of `boards`, with one sweep a board.
    pub(crate) fn check(&self, boards: &[Board], entries: &[Entry]) -> Result<Vec<Tally>, Error> {
        let needs_positions =
            entries.iter().any(|entry| !matches!(entry.test, Test::Bars(_) | Test::ThreeRows(_)));
        let union = Union::new(boards);
        if entries.iter().any(|entry| matches!(entry.test, Test::ThreeRows(Band::Endless))) {
            // Its periods take a larger table than a board of three rows does.
            for board in boards.iter().map(|board| board.wide()).filter(|board| board.rows() == 3) {
                self.admit_fates(board.cols())?;
            }
        }
        let (survey, witnesses) =
            self.survey_with(boards, Extras::default(), Survey::NEEDS, |view| {
                let earlier = union.boards().iter().take_while(|&&board| board != view.asked());
                needs_positions
                    .then(|| Witness::new(view, earlier.map(|board| board.wide()).collect()))
            })?;
        let evidence = witnesses.into_iter().flatten().map(Witness::finish);
        let evidence: Vec<(Board, Evidence)> =
            union.boards().iter().copied().zip(evidence).collect();
        let mut thin = BTreeSet::new();
        for (board, found) in &evidence {
            for rows in &found.thin {
                let mut columns = Vec::new();
                columns_of(rows, &mut columns);
                thin.insert(if *board == board.wide() { rows.clone() } else { columns });
            }
        }
        let tally_one = |entry: &Entry| {
            let mut tally = Tally::default();
            match entry.test {
                Test::Bars(test) => survey.rectangles().for_each(|x| tally.judge(&x, Ok(test(x)))),
                Test::ThreeRows(band) => tally = self.tally_band(band, &survey)?,
                Test::TwoRows => {
                    let tall = union.boards().iter().filter(|board| board.rows() >= 2);
                    let cols = tall.map(|board| board.cols()).max().unwrap_or(0);
                    let found = thin.iter().filter(|rows| rows.len() == 2);
                    tally = compare(found, (2..=cols).map(|long| vec![long, long - 1]));
                    tally.checked = u64::from(cols) * (u64::from(cols) + 1) / 2;
                }
                Test::Hooks => {
                    let bars = || union.rectangles().map(|(_, bar)| bar);
                    let even = bars().filter(|bar| bar.rows() == bar.cols()).map(Board::rows);
                    let found =
                        thin.iter().filter(|rows| rows.get(1).is_none_or(|&second| second == 1));
                    tally = compare(
                        found,
                        even.map(|arm| [vec![arm], vec![1; arm as usize - 1]].concat()),
                    );
                    tally.checked = bars().count() as u64;
                }
                Test::Transposes => {
                    if let Some((board, found)) = evidence.iter().max_by_key(|x| x.0.wide().rows())
                        && let Ok(square) = Board::new(board.wide().rows(), board.wide().rows())
                    {
                        tally = self.tally_transposes(square, found)?;
                    }
                }
                Test::LastRow => {
                    let rivals = evidence.iter().flat_map(|(_, found)| &found.same_but_last_row);
                    tally = compare(rivals, std::iter::empty());
                    tally.checked = evidence.iter().map(|(_, found)| found.p_positions).sum();
                }
            }
            Ok(tally)
        };
        entries.iter().map(tally_one).collect()
    }
}

/// A position in just one of the two sets is a counterexample.
fn compare<'a>(
    found: impl Iterator<Item = &'a Vec<u32>>,
    expected: impl Iterator<Item = Vec<u32>>,
) -> Tally {
    let (found, mut tally) = (found.cloned().collect::<BTreeSet<_>>(), Tally::default());
    for rows in found.symmetric_difference(&expected.collect()) {
        tally.refute(&Facts::of_p_position(rows));
    }
    tally
}
