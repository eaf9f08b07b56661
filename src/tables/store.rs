//! Filling a store, and verifying it or a sweep.

use itertools::Itertools;

use super::{Cell, Row, Schema};
use crate::engines::{Job, Positions, Question};
use crate::game::{Board, Outcome};
use crate::lookup::spot_check;
use crate::lookup::verify::{Correctness, Integrity, SAMPLES, SEED, Scope, Verified};
use crate::solver::Solver;
use crate::store::{Store, StoredBoard, solve_into_store};
use crate::{Error, StoreError, choice, lookup};

/// Makes the solver's store hold each of `boards`, by solving, resuming, widening or repairing.
/// Returns for each the stored board that holds it, which may be a larger one.
pub fn solve(solver: &Solver, boards: &[Board]) -> Result<Vec<Board>, Error> {
    let job = Job::new(solver.to_solve()?);
    Store::folder_of(job.settings)?;
    for &board in boards {
        // Damage is to be repaired, and any other fault is met again.
        if let Ok(None) = StoredBoard::find(job.settings, board) {
            choice::admit(&job, &Question::new(board, Positions::P))?;
        }
    }
    boards.iter().map(|&board| solve_into_store(&job, board)).collect()
}

/// What was checked of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aspect {
    /// Its checksums.
    Integrity,
    /// Its P-positions, against the rules.
    Correctness,
    /// The one line by which two people can compare their P-positions.
    Digest,
}

/// What came of one check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finding {
    /// It passed.
    Ok,
    /// The parts so far are sound, and others are yet to be solved.
    Unfinished,
    /// A file is missing, truncated or changed.
    Damaged,
    /// The board is not whole, so this could not be checked.
    Unchecked,
    /// A position breaks the rules.
    Wrong,
    /// The digest is in the detail.
    Computed,
}

/// One check of one board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verification {
    /// The board.
    pub board: Board,
    /// What was checked.
    pub aspect: Aspect,
    /// What came of it.
    pub finding: Finding,
    /// How much was checked or what is wrong, in words, or the digest.
    pub detail: String,
}

/// All the checks of a store.
#[derive(Debug)]
#[non_exhaustive]
pub struct VerifiedStore {
    /// Sorted by board. It is empty if the store has none.
    pub rows: Vec<Verification>,
    /// The first damage that was found.
    pub damage: Option<StoreError>,
}

/// Checks every board in the solver's store. One of over 10⁹ positions is checked against the rules
/// on a sample, unless `full` is set.
pub fn verify(solver: &Solver, full: bool) -> Result<VerifiedStore, Error> {
    let mut boards = lookup::verify::verify(&solver.job(), full)?;
    boards.sort_by_key(|verified| verified.board);
    let mut rows = Vec::new();
    let mut damage = None;
    for Verified { board, integrity: found, contents } in boards {
        let mut add =
            |aspect, (finding, detail)| rows.push(Verification { board, aspect, finding, detail });
        add(Aspect::Integrity, integrity(&found));
        match contents {
            Some((checked, digest)) => {
                add(Aspect::Correctness, correctness(&checked));
                add(Aspect::Digest, (Finding::Computed, digest.to_string()));
            }
            None => add(Aspect::Correctness, (Finding::Unchecked, "the board is not whole".into())),
        }
        if let Integrity::Damaged(faults) = found {
            damage = damage.or(faults.into_iter().next());
        }
    }
    Ok(VerifiedStore { rows, damage })
}

/// Solves each of `boards`, or reads it from the solver's store, and checks every rectangle and a
/// seeded sample against the rules as the P-positions go by. Nothing has to be stored.
pub fn verify_boards(solver: &Solver, boards: &[Board]) -> Result<Vec<Verification>, Error> {
    let boards = boards.iter().copied().sorted().dedup().collect_vec();
    let checked = spot_check::spot_check(&Job::new(solver.to_solve()?), &boards)?;
    Ok(boards
        .iter()
        .zip(checked)
        .map(|(&board, checked)| Verification::of_sample(board, &checked))
        .collect())
}

fn integrity(integrity: &Integrity) -> (Finding, String) {
    match integrity {
        Integrity::Whole { parts } => {
            (Finding::Ok, format!("every checksum of every part ({parts})"))
        }
        Integrity::Unfinished { present } => {
            (Finding::Unfinished, format!("every checksum of the parts solved so far ({present})"))
        }
        Integrity::Damaged(faults) => {
            (Finding::Damaged, faults.iter().map(|fault| fault.cause()).join("; "))
        }
    }
}

fn correctness(Correctness { scope, checked, wrong }: &Correctness) -> (Finding, String) {
    let given = if matches!(scope, Scope::Lines { .. }) { "found" } else { "stored" };
    let detail = match (wrong, scope) {
        (Some((position, Outcome::P)), _) if position.cells() == 0 => {
            format!("the empty board is {given} as P")
        }
        (Some((position, Outcome::P)), _) => {
            format!("the position {position} is {given} as P but can move to a P-position")
        }
        (Some((position, Outcome::N)), _) => {
            format!("the position {position} is not {given} as P but cannot move to a P-position")
        }
        (None, Scope::All) => format!("in full: all {checked} positions"),
        (None, Scope::Drawn) => format!(
            "a sample of {checked} positions: every rectangle and {SAMPLES} drawn with seed \
             {SEED} and what their winning moves leave"
        ),
        (None, Scope::Lines { p_positions }) => format!(
            "every rectangle and a sample of {checked} positions drawn with seed {SEED}; {p_positions} of those are P"
        ),
    };
    (if wrong.is_some() { Finding::Wrong } else { Finding::Ok }, detail)
}

impl Verification {
    pub(crate) fn of_sample(board: Board, checked: &Correctness) -> Self {
        let (finding, detail) = correctness(checked);
        Self { board, aspect: Aspect::Correctness, finding, detail }
    }

    /// The columns of the table of checks.
    pub fn schema() -> Schema {
        let words: &[(_, &[_])] =
            &[("verdict", &["ok", "unfinished", "damaged", "unchecked", "wrong", "computed"])];
        Schema { words, ..Schema::new(["rows", "cols", "check", "verdict", "detail"], 0) }
    }
}

impl Row for Verification {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.extend(Cell::sides(self.board));
        let names = [format!("{:?}", self.aspect), format!("{:?}", self.finding)];
        cells.extend(names.map(|name| Cell::text(name.to_lowercase())));
        cells.push(Cell::text(&self.detail));
    }
}
