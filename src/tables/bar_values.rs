//! Rectangles with further values, such as their openings or their Grundy values.

use std::sync::Arc;

use itertools::Itertools;

use super::{Cell, Rectangle, Row, Schema, With};
use crate::Error;
use crate::collect::survey::Surveyor;
use crate::engines::region::Wanted;
use crate::game::{Bite, Board, Facts, Outcome, Rows, Union};
use crate::runtime::Magnitude;
use crate::solver::{Job, KnownBar, Solver};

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
    let surveyor = Surveyor { more: &|board| Magnitude::cells(board) * each, ..Surveyor::COUNTS };
    // The values take far more than the counts, so they are refused, if at all, first.
    let wanted = if solver.saved.is_some() { Wanted::default() } else { with.wanted() };
    let remoteness = wanted.remoteness.then(|| remoteness(solver, boards)).transpose()?;
    let grundy = wanted.grundy.then(|| super::grundy(solver, boards)).transpose()?;
    let (mut remoteness, mut grundy) =
        (remoteness.into_iter().flatten(), grundy.into_iter().flatten());
    let mut rows = Vec::new();
    surveyor.each_bar(&Job::new(solver), boards, with.detail(), &mut |known| {
        let mut row = BarValues::of(known, &with);
        row.grundy = grundy.next().map(|value| value.grundy).or(row.grundy);
        row.remoteness = remoteness.next().or(row.remoteness);
        rows.push(row);
        Ok(())
    })?;
    Ok(rows)
}

/// That of each rectangle, in order.
fn remoteness(solver: &Solver, boards: &[Board]) -> Result<Vec<u32>, Error> {
    let (job, union, mut values) = (Job::new(solver), Union::new(boards), Vec::new());
    let admit = |&board: &Board| {
        job.admit_region(&board.into(), Wanted { grundy: false, remoteness: true }, &|_| {
            Magnitude::ZERO
        })
    };
    let plans: Vec<_> = union.boards().iter().map(admit).try_collect()?;
    plans.iter().for_each(|plan| job.expect_region(plan));
    for (at, bars) in &union.rectangles().chunk_by(|bar| bar.0) {
        let solved = job.solve_region(&plans[at])?;
        let turned = bars.map(|(_, bar)| if solved.transposed { bar.transposed() } else { bar });
        let value =
            |bar: Board| solved.facts(Rows::new(&vec![bar.cols(); bar.rows() as usize])).remoteness;
        values.extend(turned.filter_map(value).map(u32::from));
    }
    Ok(values)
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
        let columns = Rectangle::COLUMNS.map(String::from).into_iter();
        const TEXT: &[(&str, &[&str])] = &[("outcome", Outcome::LETTERS), ("moves", &[])];
        Schema {
            text: TEXT,
            ..Schema::new(columns.chain(with.besides(&Rectangle::COLUMNS).names()), 2)
        }
    }
}

impl Row for BarValues {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.extend(Cell::sides(self.bar));
        cells.extend(
            [self.bar.positions(), self.p_positions].map(|x| x.map_or(Cell::Unknown, Cell::Whole)),
        );
        cells.push(self.winning_moves.map_or(Cell::Unknown, Cell::from));
        if !self.with.is_empty() {
            let (bar, wide) = (self.bar, self.bar.wide());
            let (rows, outcome) = (
                vec![wide.cols(); wide.rows() as usize],
                Outcome::p_if(
                    self.winning_moves.or(self.grundy).map_or(bar.cells() == 1, |x| x == 0),
                ),
            );
            let [grundy, remoteness] = [self.grundy, self.remoteness].map(|x| x.map(|x| x as u16));
            let facts =
                Facts { grundy, remoteness, ..Facts::new(Rows::new(&rows), bar != wide, outcome) };
            self.with.add_cells(facts, self.moves.as_deref(), cells);
        }
    }
}
