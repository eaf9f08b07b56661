//! Every move of a position or a sum, with what it leaves.

use super::query::KnownPosition;
use super::sums::{PartValues, suits_sums, value_of_sum};
use super::with::LineFacts;
use super::{Cell, Row, Schema, With};
use crate::Error;
use crate::collect::variables::Variable;
use crate::engines::Values;
use crate::expr::Value;
use crate::game::{Bite, Outcome, Rows, Staircase, Sum, SumMove};
use crate::lookup::query::{Answers, options_of};
use crate::solver::Solver;

const COLUMNS: [&str; 4] = ["position", "move", "leaves", "outcome"];

/// A bite in a position, and what is known of the position that it leaves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Move<'a> {
    /// The position before it.
    pub position: Rows<'a>,
    /// The bite, which is never the poison.
    pub bite: Bite,
    /// The position after it.
    pub leaves: Rows<'a>,
    /// Who wins there. The move wins if this is P.
    pub outcome: Outcome,
    /// The Grundy value there, if that was asked for.
    pub grundy: Option<u32>,
    /// The length of perfect play from there, likewise.
    pub remoteness: Option<u32>,
    /// The winning moves there, likewise.
    pub winning_moves: Option<Vec<Bite>>,
    with: &'a With,
}

/// Calls `visit` with each bite of each position but the poison, in order. The further columns are about
/// what the bite leaves.
///
/// ```
/// use chomp_sieve::tables::{self, With};
///
/// let with = With::new(&["grundy"])?;
/// let mut values = Vec::new();
/// tables::each_move(&Default::default(), &["2,2".parse()?], &with, |x| Ok(values.extend(x.grundy)))?;
/// assert_eq!(values, [1, 1, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn each_move(
    solver: &Solver,
    positions: &[Staircase],
    with: &With,
    mut visit: impl FnMut(Move) -> Result<(), Error>,
) -> Result<(), Error> {
    let job = &solver.job();
    let wanted = with.wanted();
    let with = &with.besides(&COLUMNS);
    let needs_moves = with.has_moves() || with.uses(Variable::WinningMoves);
    let source = solver.source();
    let options = || {
        source.admit_values(job.settings, positions, wanted)?;
        options_of(job.settings, positions)
    };
    let found = match (needs_moves, wanted.count()) {
        (true, _) => Found::Answers(source.answers(job, &options()?, wanted)?),
        (false, 1..) => Found::Values(source.values(job, &options()?, wanted)?),
        (false, 0) => Found::OfPositions(source.answers(job, positions, wanted)?),
    };
    let mut numbers = 0..;
    for (at, position) in positions.iter().enumerate() {
        let lengths = position.rows();
        for (bite, number) in position.bites().skip(1).zip(&mut numbers) {
            job.progress.check()?;
            let (outcome, values, winning_moves) = found.after(at, bite, number);
            // `Staircase::after` would take longer the longer the rows are.
            let mut left = lengths.clone();
            bite.eat(&mut left);
            let row = Move {
                position: Rows::new(&lengths),
                bite,
                leaves: Rows::new(&left),
                outcome,
                grundy: values.grundy.map(u32::from),
                remoteness: values.remoteness.map(u32::from),
                winning_moves,
                with,
            };
            with.check(&row.known())?;
            visit(row)?;
        }
    }
    Ok(())
}

/// The least that has to be solved for.
enum Found {
    /// For what each move leaves.
    Answers(Answers),
    Values(Vec<Values>),
    /// Their winning moves tell the outcome of all that they lead to.
    OfPositions(Answers),
}

impl Found {
    /// For a bite in the position in this place, which has this `number` among the moves of all positions.
    fn after(&self, at: usize, bite: Bite, number: usize) -> (Outcome, Values, Option<Vec<Bite>>) {
        match self {
            Self::Answers(answers) => {
                let answer = answers.get(number);
                (answer.outcome, answers.values(number), Some(answer.winning_moves))
            }
            Self::Values(values) => (outcome_of(values[number]), values[number], None),
            Self::OfPositions(answers) => {
                let wins = answers.get(at).winning_moves.contains(&bite);
                (Outcome::p_if(wins), Values::default(), None)
            }
        }
    }
}

/// The winner makes the last bite, so a P-position has an even remoteness.
fn outcome_of(Values { grundy, remoteness }: Values) -> Outcome {
    Outcome::p_if(grundy.or(remoteness.map(|bites| bites % 2)) == Some(0))
}

impl Move<'_> {
    /// The columns of a table of moves.
    pub fn schema(with: &With) -> Schema {
        with.after(&COLUMNS, 0).complete()
    }

    fn known(&self) -> KnownPosition<'_> {
        let moves = self.winning_moves.as_deref();
        KnownPosition::new(self.leaves, self.outcome, moves, self.grundy, self.remoteness)
    }
}

impl Row for Move<'_> {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        let [position, leaves] = [self.position, self.leaves].map(|x| Cell::Position(x.to_vec()));
        cells.extend([position, Cell::Move(self.bite), leaves, self.outcome.into()]);
        self.with.add_cells(&self.known(), cells);
    }
}

/// A move in a sum. Its columns are those of a [`Move`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MoveInSum<'a> {
    /// The sum before it.
    pub sum: &'a Sum,
    /// The move.
    pub made: SumMove,
    /// The sum after it.
    pub leaves: Sum,
    /// The Grundy value there. The move wins if this is 0.
    pub grundy: u32,
    with: &'a With,
}

/// Like [`each_move`], for sums.
pub fn each_move_in_sums(
    solver: &Solver,
    sums: &[Sum],
    with: &With,
    mut visit: impl FnMut(MoveInSum) -> Result<(), Error>,
) -> Result<(), Error> {
    suits_sums(with, &[Variable::Grundy, Variable::Outcome])?;
    if with.has_moves() {
        return Err(Error::request("`moves` is not known for what a move leaves of a sum"));
    }
    let values = PartValues::find(solver, sums)?;
    let with = &with.besides(&COLUMNS);
    let job = solver.job();
    for sum in sums {
        for (made, grundy) in (0..sum.parts().len()).flat_map(|part| values.moves_in(sum, part)) {
            job.progress.check()?;
            let leaves = sum.after(made).expect("it is one of the sum's moves");
            let row = MoveInSum { sum, made, leaves, grundy, with };
            with.check(&row)?;
            visit(row)?;
        }
    }
    Ok(())
}

impl LineFacts for MoveInSum<'_> {
    fn value(&self, variable: Variable) -> Value<'static> {
        value_of_sum(self.grundy, variable)
    }

    fn moves(&self) -> Cell {
        Cell::Unknown
    }

    fn as_case(&self) -> String {
        format!("the sum {}", self.leaves)
    }
}

impl Row for MoveInSum<'_> {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        let [sum, leaves] = [self.sum, &self.leaves].map(|sum| Cell::Sum(sum.clone()));
        cells.extend([sum, Cell::text(self.made), leaves, Outcome::p_if(self.grundy == 0).into()]);
        self.with.add_cells(self, cells);
    }
}
