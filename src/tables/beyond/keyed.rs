//! What lies beyond a table of bars, of third rows or of sticks.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::{Beyond, Sequence, Zone};
use crate::Solver;
use crate::expr::{Span, Value};
use crate::game::{Board, Detail, Union};
use crate::source::Source;
use crate::tables::Schema;

impl Schema {
    /// This table of bars, as it is for `boards`. A b-file then ends where
    /// another bar could come in.
    pub fn of_bars(self, solver: &Solver, boards: &[Board]) -> Self {
        let has_moves = self.columns.iter().any(|column| column == "move_row");
        let detail = if has_moves { Detail::Moves } else { Detail::Number };
        let bars = OtherBars { source: solver.source().clone(), boards: boards.into(), detail };
        Self { beyond: Some(Arc::new(bars)), ..self }
    }

    /// The same for a table of third rows.
    pub fn of_third_rows(self, solver: &Solver, last_r: Option<u32>) -> Self {
        let others = OtherThirdRows { source: solver.source().clone(), last_r };
        Self { beyond: Some(Arc::new(others)), ..self }
    }
}

/// The stretches of the numbers from `first` on that the rising `held` ones leave out.
fn gaps(first: u32, held: impl IntoIterator<Item = u32>) -> Vec<Span> {
    let mut gaps = Vec::new();
    let mut next = first;
    for number in held {
        if number > next {
            gaps.push(Span::new(next, number - 1));
        }
        next = number.saturating_add(1);
    }
    gaps.push(Span::at_least(next));
    gaps
}

#[derive(Debug)]
struct OtherBars {
    source: Arc<dyn Source>,
    boards: Vec<Board>,
    detail: Detail,
}

impl OtherBars {
    fn outside_the_boards(&self) -> Vec<Zone> {
        let mut zones = Vec::new();
        let mut above = 0;
        for board in Union::new(&self.boards).boards() {
            zones.push(vec![Span::new(above + 1, board.rows()), Span::at_least(board.cols() + 1)]);
            above = board.rows();
        }
        zones.push(vec![Span::at_least(above + 1), Span::at_least(1u32)]);
        zones
    }

    /// The `held` bars are in order.
    fn outside(held: &[Board]) -> Vec<Zone> {
        let other_rows = gaps(1, held.iter().map(|bar| bar.rows()).dedup());
        let mut zones = other_rows.into_iter().map(|x| vec![x, Span::at_least(1u32)]).collect_vec();
        for same_rows in held.chunk_by(|a, b| a.rows() == b.rows()) {
            let rows = Span::exactly(same_rows[0].rows());
            let other_cols = gaps(1, same_rows.iter().map(|bar| bar.cols()));
            zones.extend(other_cols.into_iter().map(|cols| vec![rows, cols]));
        }
        zones
    }
}

/// What the bars with these `sides` have in a column.
pub(in crate::tables) fn bar_value(sides: &[Span], column: &str) -> Value<'static> {
    let rows = sides[0];
    let cols = sides[1];
    match column {
        "rows" => rows.into(),
        "cols" => cols.into(),
        "move_row" | "bite_rows" => Span::new(1u32, rows.most).into(),
        "move_col" | "bite_cols" => Span::new(1u32, cols.most).into(),
        "cells" => rows.times(cols).into(),
        _ => Value::Unknown,
    }
}

impl Beyond for OtherBars {
    fn zones(&self, sequence: &Sequence) -> Vec<Zone> {
        match self.source.bars_held(&self.boards, self.detail) {
            // The files may start late, and a term that has its own index loses nothing by that.
            Some(_) if sequence.has_index => Vec::new(),
            Some(held) => Self::outside(&held),
            None => self.outside_the_boards(),
        }
    }

    fn order(&self) -> Range<usize> {
        0..2
    }

    fn value(&self, zone: &[Span], column: &str) -> Value<'static> {
        bar_value(zone, column)
    }

    fn frame(&self) -> Option<Board> {
        let held = || self.source.bars_held(&[], self.detail).unwrap_or_default();
        let boards = if self.boards.is_empty() { held() } else { self.boards.clone() };
        boards.into_iter().reduce(Board::around)
    }
}

#[derive(Debug)]
struct OtherThirdRows {
    source: Arc<dyn Source>,
    last_r: Option<u32>,
}

impl Beyond for OtherThirdRows {
    fn zones(&self, sequence: &Sequence) -> Vec<Zone> {
        let others = match (self.last_r, self.source.third_rows_held()) {
            (None, Some(_)) if sequence.has_index => Vec::new(),
            (None, Some(held)) => gaps(0, held),
            (last_r, _) => vec![Span::at_least(last_r.map_or(0, |r| u64::from(r) + 1))],
        };
        others.into_iter().map(|r| vec![r]).collect()
    }

    fn order(&self) -> Range<usize> {
        0..1
    }

    fn value(&self, zone: &[Span], column: &str) -> Value<'static> {
        match column {
            "r" => zone[0].into(),
            "start_q" | "last_q" => Span::at_least(zone[0].least).into(),
            _ => Value::Unknown,
        }
    }
}

/// The positions of the stick game with over `up_to` sticks of some length.
#[derive(Debug)]
pub(in crate::tables) struct MoreSticks {
    pub max_length: usize,
    pub up_to: u64,
}

impl Beyond for MoreSticks {
    fn zones(&self, _: &Sequence) -> Vec<Zone> {
        let with_more = |at| {
            let mut zone = vec![Span::at_least(0u32); self.max_length];
            zone[at] = Span::at_least(self.up_to.saturating_add(1));
            zone
        };
        (0..self.max_length).map(with_more).collect()
    }

    fn order(&self) -> Range<usize> {
        0..self.max_length
    }

    fn value(&self, zone: &[Span], column: &str) -> Value<'static> {
        let length = column.strip_prefix("sticks_").and_then(|x| x.parse::<usize>().ok());
        length.map_or(Value::Unknown, |length| zone[length - 1].into())
    }
}
