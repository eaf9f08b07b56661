//! Answers for sums, from the Grundy values of their parts.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::{Either, Itertools};

use super::query::COLUMNS;
use super::with::LineFacts;
use super::{Cell, Row, With};
use crate::Error;
use crate::collect::variables::Variable;
use crate::engines::Wanted;
use crate::expr::Value;
use crate::game::{Outcome, Part, Play, Staircase, Sum, SumMove};
use crate::lookup::query::options_of;
use crate::solver::Solver;

/// The answer for a sum. Its columns are those of a [`QueriedPosition`](super::QueriedPosition).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueriedSum<'a> {
    /// The sum.
    pub sum: &'a Sum,
    /// Its Grundy value, which is the nim-sum of those of its parts. It is 0 if the player to move loses.
    pub grundy: u32,
    /// Every move that leaves the value 0, in order of part, row and column.
    pub winning_moves: Vec<SumMove>,
    with: Arc<With>,
}

/// The value and the winning moves of each sum, in the order given.
///
/// ```
/// use chomp_sieve::{Solver, tables};
///
/// let sums = ["4,3,1 + 5,2".parse()?];
/// let answer = &tables::query_sums(&Solver::new(), &sums, &Default::default())?[0];
/// assert_eq!((answer.grundy, answer.winning_moves[0].to_string()), (7, "1:r1c4".into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn query_sums<'a>(
    solver: &Solver,
    sums: &'a [Sum],
    with: &With,
) -> Result<Vec<QueriedSum<'a>>, Error> {
    suits_sums(with, &[Variable::Grundy, Variable::Outcome, Variable::WinningMoves])?;
    let values = PartValues::find(solver, sums)?;
    let with = Arc::new(with.besides(&COLUMNS));
    let answer = |sum| {
        let grundy = values.of_sum(sum);
        let winning_moves = values.winning_moves(sum);
        let row = QueriedSum { sum, grundy, winning_moves, with: with.clone() };
        with.check(&row).map(|()| row)
    };
    sums.iter().map(answer).collect()
}

/// Refuses columns that need any but the `known` values of a sum.
pub(super) fn suits_sums(with: &With, known: &[Variable]) -> Result<(), Error> {
    match with.variables().find(|variable| !known.contains(variable)) {
        Some(other) => Err(Error::request(format!(
            "`{other}` is not known for a sum; the choices are {}",
            known.iter().format(", ")
        ))),
        None => Ok(()),
    }
}

/// The Grundy values of the positions in some sums, and of all that one bite leaves of those.
pub(super) struct PartValues(HashMap<Staircase, u32>);

impl PartValues {
    pub fn find(solver: &Solver, sums: &[Sum]) -> Result<Self, Error> {
        let position =
            |part: &Part| if let Part::Position(x) = part { Some(x.clone()) } else { None };
        let parts = sums.iter().flat_map(Sum::parts).filter_map(position).unique().collect_vec();
        solver.source().admit_values(solver.settings(), &parts, Wanted::GRUNDY)?;
        let mut all = options_of(solver.settings(), &parts)?;
        all.extend(parts);
        let found = solver.source().values(&solver.job(), &all, Wanted::GRUNDY)?;
        let grundy = found.into_iter().map(|x| x.grundy.expect("no part is empty").into());
        Ok(Self(all.into_iter().zip(grundy).collect()))
    }

    fn of_part(&self, part: &Part) -> u32 {
        match part {
            Part::Position(position) => self.0[position],
            Part::Heap(size) => *size,
        }
    }

    pub fn of_sum(&self, sum: &Sum) -> u32 {
        sum.parts().iter().fold(0, |value, part| value ^ self.of_part(part))
    }

    /// Each move in one part, with the value of the whole sum that it leaves.
    pub fn moves_in(&self, sum: &Sum, part: usize) -> impl Iterator<Item = (SumMove, u32)> {
        let others = self.of_sum(sum) ^ self.of_part(&sum.parts()[part]);
        let plays = match &sum.parts()[part] {
            Part::Position(position) => Either::Left(
                position.options().map(|(bite, left)| (Play::Bite(bite), self.0[&left])),
            ),
            Part::Heap(size) => Either::Right((0..*size).map(|left| (Play::Heap(left), left))),
        };
        plays.map(move |(play, value)| (SumMove { part, play }, others ^ value))
    }

    /// A bite can raise a part's value, so every bite is tried. A heap has one size that can win.
    fn winning_moves(&self, sum: &Sum) -> Vec<SumMove> {
        let value = self.of_sum(sum);
        let mut moves = Vec::new();
        for (at, part) in sum.parts().iter().enumerate() {
            if let Part::Heap(size) = *part {
                let smaller = SumMove { part: at, play: Play::Heap(size ^ value) };
                moves.extend((size ^ value < size).then_some(smaller));
            } else {
                moves.extend(self.moves_in(sum, at).filter(|&(_, left)| left == 0).map(|x| x.0));
            }
        }
        moves
    }
}

/// What follows from a sum's Grundy value.
pub(super) fn value_of_sum(grundy: u32, variable: Variable) -> Value<'static> {
    match variable {
        Variable::Grundy => Value::Whole(grundy.into()),
        Variable::Outcome => Value::Text(Outcome::p_if(grundy == 0).letter()),
        _ => Value::Unknown,
    }
}

impl LineFacts for QueriedSum<'_> {
    fn value(&self, variable: Variable) -> Value<'static> {
        match variable {
            Variable::WinningMoves => Value::Whole(self.winning_moves.len() as i128),
            _ => value_of_sum(self.grundy, variable),
        }
    }

    fn moves(&self) -> Cell {
        Cell::list(&self.winning_moves)
    }

    fn as_case(&self) -> String {
        format!("the sum {}", self.sum)
    }
}

impl Row for QueriedSum<'_> {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        let outcome = Outcome::p_if(self.grundy == 0);
        let count = self.winning_moves.len() as u64;
        cells.extend([Cell::Sum(self.sum.clone()), outcome.into(), count.into(), self.moves()]);
        self.with.add_cells(self, cells);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::Bite;

    fn all_moves(sum: &Sum) -> Vec<(SumMove, Sum)> {
        let bites =
            itertools::iproduct!(1..=4, 1..=5).map(|(row, col)| Play::Bite(Bite { row, col }));
        let plays = bites.chain((0..9).map(Play::Heap));
        let moves = itertools::iproduct!(0..sum.parts().len(), plays)
            .map(|(part, play)| SumMove { part, play });
        moves.filter_map(|x| Some((x, sum.after(x)?))).collect()
    }

    /// By a search of the sum itself, which knows nothing of nim-sums.
    fn searched(sum: &Sum, known: &mut HashMap<String, u32>) -> u32 {
        if let Some(&value) = known.get(&sum.to_string()) {
            return value;
        }
        let left = all_moves(sum).iter().map(|(_, left)| searched(left, known)).collect_vec();
        let value = (0..).find(|value| !left.contains(value)).unwrap();
        known.insert(sum.to_string(), value);
        value
    }

    fn part() -> impl Strategy<Value = String> {
        let rows =
            prop::collection::vec(1u32..=4, 1..=3).prop_map(|x| x.iter().sorted().rev().join(","));
        prop_oneof![3 => rows, 1 => (0u32..9).prop_map(|size| format!("*{size}"))]
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(30))]

        #[test]
        fn agrees_with_a_search_of_the_sum(parts in prop::collection::vec(part(), 1..=3)) {
            let sums = [parts.join(" + ").parse::<Sum>().unwrap()];
            let [sum] = &sums;
            let known = &mut HashMap::new();
            let expected = all_moves(sum).into_iter().map(|(x, left)| (x, searched(&left, known))).collect_vec();
            let values = PartValues::find(&Solver::new(), &sums).unwrap();
            let found = (0..parts.len()).flat_map(|part| values.moves_in(sum, part));
            prop_assert_eq!(&found.collect_vec(), &expected);

            let answer = query_sums(&Solver::new(), &sums, &With::default()).unwrap().remove(0);
            prop_assert_eq!(answer.grundy, searched(sum, known));
            let winning = expected.iter().filter(|x| x.1 == 0).map(|x| x.0).collect_vec();
            prop_assert_eq!(answer.winning_moves, winning);
        }
    }
}
