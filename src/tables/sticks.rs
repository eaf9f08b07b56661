//! The tables of the stick game.

use std::sync::Arc;

use itertools::Itertools;

use super::beyond::MoreSticks;
use super::{Cell, InvariantCheck, MoveRecord, Row, Schema, StickPosition};
use crate::Error;
use crate::engines::{Job, Work};
use crate::expr::{CaseError, Claim, Truths, Value};
use crate::game::Outcome;
use crate::puzzles::sticks::invariant::{default_up_to, largest_in_box};
use crate::puzzles::sticks::proof::is_proved_from;
use crate::puzzles::sticks::strategy::check_strategy;
use crate::puzzles::sticks::{SolvedSticks, StickMove, Sticks, SticksError};
use crate::solver::Solver;

const ALIASES: [(&str, &str); 4] =
    [("k", "sticks_1"), ("l", "sticks_2"), ("m", "sticks_3"), ("n", "sticks_4")];
const SECONDS_PER_MOVE: f64 = 8e-9;
const SECONDS_PER_LINE: f64 = 6e-7;

/// Calls `visit`, in lexicographic order, with each position that has at most `up_to` sticks of
/// each length up to `max_length`. The default is 12, or less for longer sticks. A position is
/// predicted to be P where the expression `invariant` holds, which is by default `r = s`.
pub fn sticks(
    solver: &Solver,
    max_length: usize,
    up_to: Option<u64>,
    invariant: Option<&str>,
    mut visit: impl FnMut(StickPosition) -> Result<(), Error>,
) -> Result<InvariantCheck, Error> {
    Sticks::new(&vec![0; max_length.min(Sticks::MAX_LENGTH + 1)]).map_err(Error::request)?;
    let invariant = invariant.map(|text| Claim::parse(text, &variables(max_length))).transpose()?;
    let job = &own_job(solver);
    StickBox::solve(job, max_length, up_to)?.rows(job, invariant.as_ref(), &mut visit)
}

/// How each kind of move fares in each class of the published strategy, for lengths 1 to 4.
pub fn stick_strategy(solver: &Solver, up_to: Option<u64>) -> Result<Vec<MoveRecord>, Error> {
    let job = &own_job(solver);
    StickBox::solve(job, 4, up_to)?.strategy(job)
}

/// Who wins one position of the stick game, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueriedSticks {
    /// The position.
    pub sticks: Sticks,
    /// Who wins.
    pub outcome: Outcome,
    /// Every move that leaves a P-position.
    pub winning_moves: Vec<StickMove>,
    /// If it is P: each move, with a reply that wins.
    pub replies: Vec<(StickMove, StickMove)>,
    /// Its Grundy value, if that was asked for.
    pub grundy: Option<u8>,
}

/// It uses the invariant r = s where that is proved and no Grundy value is wanted, so the counts can
/// then be up to 10⁹. Otherwise it searches.
pub fn query_sticks(
    solver: &Solver,
    sticks: Sticks,
    with_grundy: bool,
) -> Result<QueriedSticks, Error> {
    if sticks.counts().iter().any(|&count| count > 1_000_000_000) {
        return Err(Error::PastLimit("a count of sticks is at most 1000000000".into()));
    }
    let job = &own_job(solver);
    let search = || {
        let too_many = |error| Error::PastLimit(format!("{error}; start from fewer sticks"));
        let reachable = SolvedSticks::size(&sticks).map_err(too_many)?;
        let bytes = reachable as f64;
        job.settings.reserve("the stick game", bytes)?;
        let seconds = reachable as f64 * sticks.moves().count() as f64 * SECONDS_PER_MOVE;
        Work::new("solving the stick game".into(), seconds, bytes).begin(job)?;
        job.progress.count_to(reachable);
        SolvedSticks::reachable_with(&sticks, |more| job.progress.advance(more))
            .map_err(too_many)?
    };
    let solved = (with_grundy || !is_proved_from(&sticks)).then(search).transpose()?;
    let outcome =
        |x: &Sticks| solved.as_ref().and_then(|solved| solved.outcome(x)).unwrap_or(x.predicted());
    let wins = |from: Sticks| from.moves().filter(|x| outcome(&x.1) == Outcome::P).map(|x| x.0);
    let losing = sticks.moves().filter(|_| outcome(&sticks) == Outcome::P);
    Ok(QueriedSticks {
        sticks,
        outcome: outcome(&sticks),
        winning_moves: wins(sticks).collect(),
        replies: losing.filter_map(|(tried, left)| Some((tried, wins(left).next()?))).collect(),
        grundy: solved.as_ref().filter(|_| with_grundy).and_then(|solved| solved.grundy(&sticks)),
    })
}

impl QueriedSticks {
    /// The columns of a table of answers.
    pub fn schema(with_grundy: bool) -> Schema {
        let columns = ["position", "outcome", "winning_moves", "moves", "grundy"];
        Schema::new(columns.into_iter().take(4 + usize::from(with_grundy)), 0).complete()
    }

    /// Who wins and how, in words.
    pub fn summary(&self) -> String {
        let replies =
            self.replies.iter().map(|(tried, reply)| format!("\n  answer {tried} with {reply}"));
        let verdict = match self.outcome {
            Outcome::N => {
                format!("first player wins, with {}", self.winning_moves.iter().format(" or "))
            }
            Outcome::P => format!("second player wins{}", replies.format("")),
        };
        format!("from the sticks {} the {verdict}", self.sticks)
    }
}

impl Row for QueriedSticks {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        let moves = &self.winning_moves;
        cells.extend([Cell::Numbers(self.sticks.counts().into()), self.outcome.into()]);
        cells.extend([Cell::Whole(moves.len() as u64), Cell::list(moves)]);
        cells.extend(self.grundy.map(|value| Cell::Whole(value.into())));
    }
}

fn own_job(solver: &Solver) -> Job<'_> {
    let job = solver.job();
    job.ignores_store();
    job.ignores_tuning("the stick game");
    job
}

/// The positions with no count above those of `largest`, solved.
pub(crate) struct StickBox {
    largest: Sticks,
    solved: SolvedSticks,
    /// The number of those positions, and the work of going through them.
    lines: (u64, Work),
}

impl StickBox {
    pub fn solve(job: &Job, max_length: usize, up_to: Option<u64>) -> Result<Self, Error> {
        let up_to = up_to.unwrap_or_else(|| default_up_to(max_length));
        let too_many =
            |error: SticksError| Error::PastLimit(format!("with counts up to {up_to}, {error}"));
        let (largest, reachable) = largest_in_box(max_length, up_to).map_err(too_many)?;
        // A byte for each position, and the table that numbers them.
        let bytes = (reachable + 8 * max_length as u64 * largest.total_length()) as f64;
        job.settings.reserve(format!("the stick game with counts up to {up_to}"), bytes)?;
        let lines = (up_to + 1).pow(max_length as u32);
        let moves = (max_length * (max_length + 4) / 4) as f64;
        let search = Work::new(
            "solving the stick game".into(),
            reachable as f64 * moves * SECONDS_PER_MOVE,
            bytes,
        );
        let listing =
            Work::new("going through the sticks".into(), lines as f64 * SECONDS_PER_LINE, bytes);
        search.announce(job);
        listing.announce(job);
        search.begin(job)?;
        job.progress.count_to(reachable);
        let solved = SolvedSticks::reachable_with(&largest, |more| job.progress.advance(more));
        let unless_cancelled = solved.map_err(too_many)?;
        Ok(Self { largest, solved: unless_cancelled?, lines: (lines, listing) })
    }

    fn begin_lines(&self, job: &Job) -> Result<(), Error> {
        self.lines.1.begin(job).map(|()| job.progress.count_to(self.lines.0))
    }

    pub fn rows(
        &self,
        job: &Job,
        invariant: Option<&Claim<usize>>,
        visit: &mut dyn FnMut(StickPosition) -> Result<(), Error>,
    ) -> Result<InvariantCheck, Error> {
        self.begin_lines(job)?;
        let mut check = InvariantCheck::default();
        for sticks in self.largest.counts_up_to() {
            let found = self.solved.grundy(&sticks).zip(self.solved.winning_moves(&sticks));
            let (grundy, winning_moves) = found.expect("no count is above the start's");
            let outcome = Outcome::p_if(grundy == 0);
            let predicted = predict(sticks, invariant)?;
            let row = StickPosition { sticks, outcome, predicted, grundy, winning_moves };
            check.add(&row);
            visit(row).and_then(|()| job.progress.advance(1))?;
        }
        check.conclude(invariant.map(Claim::text), self.largest).map_err(Error::request)?;
        Ok(check)
    }

    pub fn strategy(&self, job: &Job) -> Result<Vec<MoveRecord>, Error> {
        self.begin_lines(job)?;
        check_strategy(&self.solved, self.largest, |more| job.progress.advance(more))
    }
}

/// r and s, the first four counts as k, l, m and n, and then each count by its column's name.
fn variables(max_length: usize) -> Vec<String> {
    let counts = (1..=max_length).map(|length| format!("sticks_{length}"));
    ["r", "s", "k", "l", "m", "n"].map(String::from).into_iter().chain(counts).collect()
}

fn predict(sticks: Sticks, invariant: Option<&Claim<usize>>) -> Result<Outcome, CaseError> {
    let Some(invariant) = invariant else { return Ok(sticks.predicted()) };
    let value = |variable| match variable {
        0 => sticks.residues().0,
        1 => sticks.residues().1,
        2..6 => sticks.counts().get(variable - 2).copied().unwrap_or(0),
        _ => sticks.counts()[variable - 6],
    };
    let truths =
        invariant.test(&|x| Value::Whole(value(x).into()), || format!("the sticks {sticks}"))?;
    Ok(Outcome::p_if(truths == Truths::TRUE))
}

impl StickPosition {
    /// The columns of the table for sticks up to `max_length`.
    pub fn schema(max_length: usize) -> Schema {
        let rest = ["r", "s", "outcome", "predicted", "grundy", "winning_moves", "moves"];
        let columns = variables(max_length).into_iter().skip(6).chain(rest.map(String::from));
        Schema { aliases: &ALIASES, ..Schema::new(columns, max_length).complete() }
    }

    /// The same, for a table with these counts. A b-file that numbers its lines then ends where a
    /// higher count would come in.
    pub fn schema_up_to(max_length: usize, up_to: Option<u64>) -> Schema {
        let up_to = up_to.unwrap_or_else(|| default_up_to(max_length));
        Schema {
            beyond: Some(Arc::new(MoreSticks { max_length, up_to })),
            ..Self::schema(max_length)
        }
    }
}

impl Row for StickPosition {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        let (r, s) = self.sticks.residues();
        let moves = &self.winning_moves;
        cells.extend(self.sticks.counts().iter().chain(&[r, s]).map(|&count| Cell::from(count)));
        cells.extend([self.outcome, self.predicted].map(Cell::from));
        cells.extend([
            Cell::Whole(self.grundy.into()),
            Cell::Whole(moves.len() as u64),
            Cell::list(moves),
        ]);
    }
}

impl MoveRecord {
    /// The columns of the table of the published strategy.
    pub fn schema() -> Schema {
        let columns = "s_minus_r,move,published,applicable,wins,verdict,counterexample";
        let words: &[(_, &[_])] = &[("verdict", &["always", "never", "sometimes"])];
        Schema { words, ..Schema::new(columns.split(','), 0) }
    }
}

impl Row for MoveRecord {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.extend([
            Cell::Number(self.s_minus_r.to_string()),
            Cell::text(self.stick_move),
            if self.published { "yes" } else { "no" }.into(),
            self.applicable.into(),
            self.wins.into(),
            self.verdict().into(),
            self.counterexample.map_or(Cell::Empty, |x| Cell::Numbers(x.counts().into())),
        ]);
    }
}
