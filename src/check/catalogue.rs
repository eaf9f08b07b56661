//! The theorems and conjectures that are tested by name. `docs/claims.md` gives their sources.

use super::bands::Band;
use super::hypothesis::Judgement;
use crate::game::{Bite, Board, KnownBar};

/// What is known of a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// It is proved, so a counterexample would be a fault in the solver or the store.
    Theorem,
    /// A counterexample is known, though it may lie outside the boards.
    Disproved,
    /// It is a conjecture.
    Open,
    /// It is the user's own.
    Claim,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Claim => "claim",
            Self::Theorem => "theorem",
            Self::Disproved => "disproved",
            Self::Open => "open",
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Test {
    /// The bars that it is about, and whether it holds for one with so many openings.
    Count(fn(Board) -> bool, fn(u64) -> bool),
    /// The bars that it is about, and whether it holds for one with exactly these openings.
    Moves(fn(Board) -> bool, fn(Board, &[Bite]) -> bool),
    TwoRows,
    Hooks,
    Transposes,
    LastRow,
    FirstRow,
    ThreeRows(Band),
}

impl Test {
    pub fn is_about_positions(self) -> bool {
        !matches!(self, Self::Count(..) | Self::Moves(..) | Self::ThreeRows(_))
    }

    pub fn judge_bar(self, known: &KnownBar) -> Judgement {
        let holds = match self {
            Self::Count(is_about, holds) if is_about(known.bar) => known.winning_moves.map(holds),
            Self::Moves(is_about, holds) if is_about(known.bar) => {
                known.moves.as_ref().map(|moves| holds(known.bar, moves))
            }
            _ => return Judgement::Outside,
        };
        holds.map_or(Judgement::Undecided, Judgement::from)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub name: &'static str,
    pub kind: Kind,
    pub statement: &'static str,
    pub(super) test: Test,
}

const fn entry(name: &'static str, kind: Kind, statement: &'static str, test: Test) -> Entry {
    Entry { name, kind, statement, test }
}

fn has_side<const SIDE: u32>(bar: Board) -> bool {
    bar.rows() == SIDE || bar.cols() == SIDE
}

fn has_a_move(bar: Board) -> bool {
    bar.cells() > 1
}

pub(crate) const CATALOGUE: &[Entry] = &[
    entry(
        "first-player-wins",
        Kind::Theorem,
        "Every bar but 1x1 has a winning opening",
        Test::Count(has_a_move, |openings| openings > 0),
    ),
    entry(
        "square-opening",
        Kind::Theorem,
        "r2c2 is the only winning opening of a square larger than 1x1",
        Test::Moves(
            |bar| bar.rows() == bar.cols() && has_a_move(bar),
            |_, moves| moves == [Bite { row: 2, col: 2 }],
        ),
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
        Test::Count(has_side::<3>, |openings| openings == 1),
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
        Test::Count(has_a_move, |openings| openings == 1),
    ),
    entry(
        "at-most-two-openings",
        Kind::Disproved,
        "No bar has more than two winning openings",
        Test::Count(has_a_move, |openings| openings <= 2),
    ),
    entry(
        "far-corner-loses",
        Kind::Disproved,
        "Eating only the far corner loses when both sides are at least 3",
        Test::Moves(
            |bar| bar.wide().rows() >= 3,
            |bar, moves| !moves.contains(&Bite { row: bar.rows(), col: bar.cols() }),
        ),
    ),
    entry(
        "at-most-three-openings",
        Kind::Open,
        "No bar has more than three winning openings",
        Test::Count(has_a_move, |openings| openings <= 3),
    ),
    entry(
        "four-rows-one-opening",
        Kind::Open,
        "A bar with a side of 4 has exactly one winning opening",
        Test::Count(has_side::<4>, |openings| openings == 1),
    ),
    entry(
        "five-rows-one-opening",
        Kind::Open,
        "A bar with a side of 5 has exactly one winning opening",
        Test::Count(has_side::<5>, |openings| openings == 1),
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
    entry(
        "first-row-bound",
        Kind::Theorem,
        "The first row of a P-position is at most one longer than its other rows together",
        Test::FirstRow,
    ),
];
