//! What a user can force on the sieve.

use std::fmt;

use super::Plan;
use crate::engines::{CRITICAL_PATH, Key, SYMMETRY, Tuning, View};
use crate::game::Board;

const WAY: Key = Key::words("way", &["lists", "shadows"]);
const DEPTH: Key = Key::number("depth", "rows");
const BLOCK: Key = Key::large_number("block", "positions");
const COLUMNS: Key = Key::number("columns", "columns");
/// Which side of a board becomes the rows of the sweep.
pub(super) const ORIENTATION: Key = Key::words("orientation", &["wide", "tall"]);
/// Report the terms of the plan's estimated time, for `scripts/fit_costs.py`.
pub(super) const COST_TERMS: Key = Key::yes_or_no("cost-terms");

pub(crate) const KEYS: &[Key] =
    &[WAY, DEPTH, BLOCK, COLUMNS, SYMMETRY, ORIENTATION, CRITICAL_PATH, COST_TERMS];

/// How head bites are applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marking {
    Lists,
    Shadows,
}

impl Marking {
    pub fn name(self) -> &'static str {
        match self {
            Self::Lists => "lists",
            Self::Shadows => "shadows",
        }
    }
}

impl fmt::Display for Marking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Choices that are taken from the planner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Forced {
    pub marking: Option<Marking>,
    /// The rows in every head.
    pub depth: Option<u32>,
    /// The most positions in a block.
    pub block: Option<u64>,
    /// The columns in every head.
    pub columns: Option<u32>,
}

impl Forced {
    pub fn by(tuning: &Tuning) -> Self {
        let is_named = |marking: &Marking| tuning.word(WAY) == Some(marking.name());
        Self {
            marking: [Marking::Lists, Marking::Shadows].into_iter().find(is_named),
            depth: tuning.number(DEPTH),
            block: tuning.number(BLOCK),
            columns: tuning.number(COLUMNS),
        }
    }
}

/// Whether something is set that changes the sieve's plan.
pub(crate) fn is_forced(tuning: &Tuning) -> bool {
    Forced::by(tuning) != Forced::default()
        || tuning.word(ORIENTATION).is_some()
        || tuning.is_yes(CRITICAL_PATH) == Some(true)
}

/// `board`, turned as it is to be swept.
pub(crate) fn orient(tuning: &Tuning, board: Board) -> Board {
    if tuning.word(ORIENTATION) == Some("tall") { board.wide().transposed() } else { board.wide() }
}

/// The part of `tuning` that `plan` follows. If no plan fits, it is all that is meant for the sieve.
pub(super) fn followed(tuning: &Tuning, plan: Option<&Plan>, view: View) -> Tuning {
    let swept = view.swept;
    let mut forced = Forced::by(tuning);
    if let Some(Plan { cut, marking, .. }) = plan {
        let keeps_to = |&block: &u64| cut.largest_block() <= block.max(u64::from(swept.cols()) + 1);
        forced = Forced {
            marking: Some(*marking),
            depth: cut.depth().map(|depth| depth as u32),
            block: forced.block.filter(keeps_to),
            columns: Some(cut.columns() as u32),
        };
    }
    let orientation = tuning.word(ORIENTATION).filter(|_| orient(tuning, swept) == swept);
    tuning
        .only(&[CRITICAL_PATH, COST_TERMS])
        .with_word(WAY, forced.marking.map(Marking::name))
        .with_number(DEPTH, forced.depth.map(u64::from))
        .with_number(BLOCK, forced.block)
        .with_number(COLUMNS, forced.columns.map(u64::from))
        .with_word(ORIENTATION, orientation)
        .with_yes(SYMMETRY, view.is_mirrored())
}
