//! Answers for single positions.

use std::sync::Arc;

use super::with::LineFacts;
use super::{Cell, Row, Schema, With};
use crate::Error;
use crate::collect::variables::Variable;
use crate::engines::{Answer, Positions, Values};
use crate::expr::Value;
use crate::game::{Bite, Facts, Outcome, Region, Rows, Staircase};
use crate::solver::{Solved, Solver};

pub(super) const COLUMNS: [&str; 4] = ["position", "outcome", "winning_moves", "moves"];

/// The answer for one of the positions asked about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueriedPosition<'a> {
    /// The position.
    pub position: &'a Staircase,
    /// Who wins, and how.
    pub answer: Answer,
    /// Its Grundy value, if that was asked for. The empty board has none.
    pub grundy: Option<u32>,
    /// The length of perfect play from it, likewise.
    pub remoteness: Option<u32>,
    with: Arc<With>,
}

/// The outcome and the winning moves of each position, in the order given. It solves as little as
/// will do, and nothing that the store holds.
///
/// ```
/// use chomp_sieve::game::Bite;
/// use chomp_sieve::{Solver, tables};
///
/// let positions = ["5,5".parse()?];
/// let first = tables::query(&Solver::new(), &positions, &Default::default())?.next().unwrap();
/// assert_eq!(first.answer.winning_moves, [Bite { row: 2, col: 5 }]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn query<'a>(
    solver: &Solver,
    positions: &'a [Staircase],
    with: &With,
) -> Result<impl ExactSizeIterator<Item = QueriedPosition<'a>> + use<'a>, Error> {
    let answers = solver.source().answers(&solver.job(), positions, with.wanted())?;
    let with = Arc::new(with.besides(&COLUMNS));
    let has_formulas = with.formulas().next().is_some();
    let row =
        move |at| QueriedPosition::new(&positions[at], answers.get(at), answers.values(at), &with);
    if has_formulas {
        (0..positions.len()).try_for_each(|at| row(at).check())?;
    }
    Ok((0..positions.len()).map(row))
}

impl<'a> QueriedPosition<'a> {
    fn new(position: &'a Staircase, answer: Answer, values: Values, with: &Arc<With>) -> Self {
        let grundy = values.grundy.map(u32::from);
        let remoteness = values.remoteness.map(u32::from);
        Self { position, answer, grundy, remoteness, with: with.clone() }
    }

    /// The columns of a table of answers.
    pub fn schema(with: &With) -> Schema {
        with.after(&COLUMNS, 0).complete()
    }

    fn check(&self) -> Result<(), Error> {
        self.with.check(&self.known(&self.position.rows()))
    }

    fn known<'b>(&'b self, rows: &'b [u32]) -> KnownPosition<'b> {
        let Answer { outcome, winning_moves } = &self.answer;
        KnownPosition::new(
            Rows::new(rows),
            *outcome,
            Some(winning_moves),
            self.grundy,
            self.remoteness,
        )
    }
}

impl Row for QueriedPosition<'_> {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        let Answer { outcome, winning_moves: moves } = &self.answer;
        let rows = self.position.rows();
        let count = Cell::Whole(moves.len() as u64);
        cells.extend([
            Cell::Position(rows.clone()),
            (*outcome).into(),
            count,
            Cell::Moves(moves.clone()),
        ]);
        self.with.add_cells(&self.known(&rows), cells);
    }
}

/// What a look-up has found of a position.
pub(super) struct KnownPosition<'a> {
    facts: Facts<'a>,
    moves: Option<&'a [Bite]>,
}

impl<'a> KnownPosition<'a> {
    pub fn new(
        rows: Rows<'a>,
        outcome: Outcome,
        moves: Option<&'a [Bite]>,
        grundy: Option<u32>,
        remoteness: Option<u32>,
    ) -> Self {
        let [grundy, remoteness] = [grundy, remoteness].map(|x| x.map(|x| x as u16));
        Self { facts: Facts { grundy, remoteness, ..Facts::new(rows, false, outcome) }, moves }
    }
}

impl LineFacts for KnownPosition<'_> {
    fn value(&self, variable: Variable) -> Value<'static> {
        match variable {
            Variable::WinningMoves => {
                self.moves.map_or(Value::Unknown, |x| Value::Whole(x.len() as i128))
            }
            _ => variable.known(&self.facts),
        }
    }

    fn moves(&self) -> Cell {
        self.moves.map_or(Cell::Unknown, |moves| Cell::Moves(moves.into()))
    }

    fn as_case(&self) -> String {
        self.facts.as_case()
    }
}

/// A region that is solved first, and then answers for one position after another.
#[derive(Debug)]
pub struct Within {
    region: Region,
    solved: Solved,
    with: Arc<With>,
}

impl Within {
    /// Solves the region, with the further values that the answers are to have.
    pub fn new(solver: &Solver, region: impl Into<Region>, with: &With) -> Result<Self, Error> {
        let region = region.into();
        let solved =
            Solved::of(solver, region.clone(), Positions::ANY_LOOK_UPS.wanting(with.wanted()))?;
        Ok(Self { region, solved, with: Arc::new(with.besides(&COLUMNS)) })
    }

    /// A position that does not fit in the region, either way round, is an [`Error::Request`].
    pub fn query<'a>(&self, position: &'a Staircase) -> Result<QueriedPosition<'a>, Error> {
        let lengths = position.rows();
        let rows = Rows::new(&lengths);
        let fits = self.region.holds_either_way(rows);
        let mut reader = self.solved.reader();
        let answer = fits.then(|| reader.answer(rows)).transpose()?.flatten();
        let outside = || format!("{:.60} does not fit in {}", rows.with_powers(), self.region);
        let answer = answer.ok_or_else(|| Error::Request(outside()))?;
        let row = QueriedPosition::new(position, answer, reader.values(rows), &self.with);
        row.check().map(|()| row)
    }
}
