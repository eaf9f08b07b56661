//! Rectangles with further values, such as their openings or their Grundy values.

use std::sync::Arc;

use super::with::LineFacts;
use super::{Cell, Rectangle, Row, Schema, With};
use crate::Error;
use crate::collect::variables::Variable;
use crate::expr::Value;
use crate::game::{Bite, Board, Facts, KnownBar, Outcome, Rows};
use crate::solver::Solver;
use crate::source::BarsAsked;

/// A rectangle's counts, and the values that were asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BarValues {
    /// The rectangle.
    pub bar: Board,
    /// How many of the positions that fit in it are P. Saved tables may not have that, nor the
    /// values below.
    pub p_positions: Option<u64>,
    /// The number of its winning first moves.
    pub winning_moves: Option<u32>,
    /// Its winning first moves, if they were asked for.
    pub moves: Option<Vec<Bite>>,
    /// Its Grundy value, likewise.
    pub grundy: Option<u32>,
    /// The length of perfect play on it, likewise.
    pub remoteness: Option<u32>,
    with: Arc<With>,
}

/// Like [`rectangles`](super::rectangles), with further values of each rectangle.
pub fn rectangles_with(
    solver: &Solver,
    boards: &[Board],
    with: &With,
) -> Result<Vec<BarValues>, Error> {
    let with = Arc::new(with.besides(&Rectangle::COLUMNS));
    let each = (size_of::<BarValues>() + if with.has_moves() { 32 } else { 0 }) as f64;
    let held = |board: Board| board.about_cells() * each;
    let asked = BarsAsked {
        counts: true,
        wanted: with.wanted(),
        held: &held,
        ..BarsAsked::new(boards, with.detail())
    };
    let mut rows = Vec::new();
    solver.each_bar(asked, |known| {
        let row = BarValues::of(known, &with);
        with.check(&row)?;
        rows.push(row);
        Ok(())
    })?;
    Ok(rows)
}

impl BarValues {
    pub(super) fn of(known: KnownBar, with: &Arc<With>) -> Self {
        let small = |value: Option<u64>| value.map(|value| value as u32);
        Self {
            bar: known.bar,
            p_positions: known.p_positions,
            winning_moves: small(known.winning_moves),
            moves: known.moves.filter(|_| with.has_moves()),
            grundy: small(known.grundy),
            remoteness: small(known.remoteness),
            with: with.clone(),
        }
    }

    /// The columns of a table of rectangles, and then the further values.
    pub fn schema(with: &With) -> Schema {
        with.after(&Rectangle::COLUMNS, 2).complete()
    }
}

impl Row for BarValues {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.extend(Cell::sides(self.bar));
        cells.extend(
            [self.bar.positions(), self.p_positions].map(|x| x.map_or(Cell::Unknown, Cell::Whole)),
        );
        cells.push(self.winning_moves.map_or(Cell::Unknown, Cell::from));
        self.with.add_cells(self, cells);
    }
}

impl LineFacts for BarValues {
    fn value(&self, variable: Variable) -> Value<'static> {
        if variable == Variable::WinningMoves {
            return self.winning_moves.map_or(Value::Unknown, |count| Value::Whole(count.into()));
        }
        let bar = self.bar;
        let wide = self.bar.wide();
        let rows = vec![wide.cols(); wide.rows() as usize];
        let is_p = self.winning_moves.or(self.grundy).map_or(bar.cells() == 1, |x| x == 0);
        let [grundy, remoteness] = [self.grundy, self.remoteness].map(|x| x.map(|x| x as u16));
        let facts = Facts::new(Rows::new(&rows), bar != wide, Outcome::p_if(is_p));
        variable.known(&Facts { grundy, remoteness, ..facts })
    }

    fn moves(&self) -> Cell {
        self.moves.clone().map_or(Cell::Unknown, Cell::Moves)
    }

    fn as_case(&self) -> String {
        format!("the bar {}", self.bar)
    }
}
