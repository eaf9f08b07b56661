//! The positions outside a region.

use std::ops::Range;

use super::{Beyond, Sequence, Zone};
use crate::collect::variables::Variable;
use crate::expr::{Span, Value};
use crate::game::{Outcome, Region};
use crate::tables::Which;

/// Positions in zones. A zone has a span for each row of the region, one for any further rows, and
/// one for the cells.
#[derive(Clone, Copy, Debug)]
pub(in crate::tables) struct Staircases {
    pub which: Which,
    /// Whether the region can grow downwards. If not, the question has a bound on the rows.
    pub may_be_taller: bool,
}

impl Staircases {
    /// For a region that grows in every direction.
    pub fn new(which: Which) -> Self {
        Self { which, may_be_taller: true }
    }

    /// The positions with more rows than `region` has.
    pub fn taller_than(region: &Region) -> Zone {
        let height = region.bounding_box().rows() as usize;
        let mut zone = vec![Span::at_least(0u32); height + 2];
        zone[height] = Span::at_least(1u32);
        zone
    }

    /// Narrows `zone` by what follows from a variable's being in `span`.
    pub fn restrict(zone: &mut [Span], variable: Variable, span: Span) {
        let Some((cells, rows)) = zone.split_last_mut() else { return };
        match variable {
            Variable::Cells => *cells = cells.within(span),
            Variable::Cols => rows[0] = rows[0].within(span),
            Variable::Row(at) if let Some(row) = rows.get_mut(at as usize) => {
                *row = row.within(span)
            }
            Variable::Rows => Self::restrict(zone, Variable::Col(0), span),
            Variable::Col(at) => {
                for (above, row) in (0..).zip(rows) {
                    if above < span.least {
                        *row = row.within(Span::at_least(u64::from(at) + 1));
                    } else if above >= span.most {
                        *row = row.within(Span::new(0u32, at));
                    }
                }
            }
            _ => {}
        }
    }

    pub fn outside(self, region: &Region) -> Vec<Zone> {
        let height = region.bounding_box().rows() as usize;
        let mut any = vec![Span::at_least(0u32); height + 2];
        if !self.may_be_taller {
            any[height] = Span::exactly(0u32);
        }
        let with_more = |at: usize, than: u64| {
            let mut zone = any.clone();
            zone[at] = Span::at_least(than + 1);
            zone
        };
        let mut zones = Vec::new();
        let mut above = 0;
        for bar in region.bars() {
            zones.push(with_more(above, bar.cols().into()));
            above = bar.rows() as usize;
        }
        if self.may_be_taller {
            zones.push(Self::taller_than(region));
        }
        if region.cells() < region.limits().into_iter().map(u64::from).sum() {
            zones.push(with_more(height + 1, region.cells()));
        }
        zones
    }

    /// See [`Beyond::narrow`].
    pub fn narrow(self, zone: &mut [Span]) -> bool {
        let Some((cells, rows)) = zone.split_last_mut() else { return false };
        let filled_rows = cells.least.div_ceil(rows[0].most.max(1));
        for row in rows.iter_mut().take(filled_rows as usize) {
            row.least = row.least.max(1);
        }
        for below in (1..rows.len()).rev() {
            rows[below - 1].least = rows[below - 1].least.max(rows[below].least);
        }
        for below in 1..rows.len() {
            rows[below].most = rows[below].most.min(rows[below - 1].most);
        }
        let mut body = rows[1..].iter().copied().fold(Span::exactly(0u32), Span::plus);
        if rows[rows.len() - 1].most > 0 {
            body = Span::at_least(body.least);
        }
        if self.which == Which::P {
            // By the bound on the first row of a P-position, and so on its first column.
            rows[0].most = rows[0].most.min(body.most + 1);
            let height = rows.iter().take_while(|row| row.least > 0).count() as u64;
            cells.least = cells.least.max((2 * rows[0].least.max(height)).saturating_sub(1));
        }
        *cells = cells.within(rows[0].plus(body));
        zone.iter().all(|span| !span.is_empty())
    }

    pub fn value(self, zone: &[Span], variable: Variable) -> Value<'static> {
        let rows = &zone[..zone.len() - 2];
        let further = zone[zone.len() - 2];
        let row = |at: u32| match (at as usize).checked_sub(rows.len()) {
            None => rows[at as usize],
            Some(0) => further,
            Some(_) => Span::new(0u32, further.most),
        };
        let column = |at: u32| {
            let all_rows = &zone[..=rows.len()];
            let least = all_rows.iter().filter(|row| row.least > at.into()).count() as u64;
            let most = all_rows.iter().filter(|row| row.most > at.into()).count() as u64;
            if further.most > at.into() { Span::at_least(least) } else { Span::new(least, most) }
        };
        match (variable, self.which) {
            (Variable::Row(at), _) => row(at).into(),
            (Variable::Cols, _) => row(0).into(),
            (Variable::Col(at), _) => column(at).into(),
            (Variable::Rows, _) => column(0).into(),
            (Variable::Cells, _) => zone[zone.len() - 1].into(),
            (Variable::Outcome, Which::P) => Value::Text(Outcome::P.letter()),
            (Variable::Outcome, Which::N) => Value::Text(Outcome::N.letter()),
            (Variable::WinningMoves | Variable::Grundy, Which::P) => Value::Whole(0),
            _ => Value::Unknown,
        }
    }
}

/// The families whose lower rows are outside a region.
#[derive(Debug)]
pub(in crate::tables) struct LargerFamilies {
    pub region: Region,
    /// Whether saved tables lack some inside it too.
    pub has_gaps: bool,
    /// The column of `row_3`.
    pub first_row: usize,
}

impl Beyond for LargerFamilies {
    fn zones(&self, _: &Sequence) -> Vec<Zone> {
        match self.has_gaps {
            true => vec![vec![Span::at_least(0u32); self.order().len() + 2]],
            false => Staircases::new(Which::All).outside(&self.region),
        }
    }

    fn order(&self) -> Range<usize> {
        self.first_row..self.first_row + self.region.bounding_box().rows() as usize
    }

    fn narrow(&self, zone: &mut [Span]) -> bool {
        Staircases::new(Which::All).narrow(zone)
    }

    fn value(&self, zone: &[Span], column: &str) -> Value<'static> {
        match column.strip_prefix("row_").and_then(|row| row.parse::<usize>().ok()) {
            Some(row) => zone[row - 3].into(),
            None if column == "rows" => {
                match Staircases::new(Which::All).value(zone, Variable::Rows) {
                    Value::Whole(lower_rows) => Value::Whole(lower_rows + 2),
                    Value::Within(lower_rows) => lower_rows.plus(Span::exactly(2u32)).into(),
                    other => other,
                }
            }
            None if ["start_q", "last_q"].contains(&column) => Span::at_least(zone[0].least).into(),
            None => Value::Unknown,
        }
    }
}
