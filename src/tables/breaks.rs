//! The breaks that take each bar apart.

use super::{BarBreaks, Cell, Row, Schema};
use crate::Error;
use crate::engines::{Job, Work};
use crate::game::{Board, Union};
use crate::puzzles::breaks::{Breaks, SEARCHED_SIDE};
use crate::solver::Solver;

const MOST_BARS: u64 = 1_000_000_000;
const SECONDS_PER_LINE: f64 = 1e-7;

/// How the search compares with rows × cols − 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BreaksCheck {
    /// What was found, in a sentence.
    pub summary: String,
    /// A sentence that names the first bar on which they differ, if there is one.
    pub refutation: Option<String>,
}

/// Calls `visit` with the breaks of every bar in any of `boards`, in order.
pub fn breaks(
    solver: &Solver,
    boards: &[Board],
    mut visit: impl FnMut(BarBreaks) -> Result<(), Error>,
) -> Result<BreaksCheck, Error> {
    let job = solver.job();
    let union = Union::new(boards);
    job.ignores_store();
    job.ignores_tuning("breaking a bar");
    break_rows(&job, &union, &admit_breaks(&job, &union)?, &mut visit)
}

pub(crate) fn admit_breaks(job: &Job, union: &Union) -> Result<Work, Error> {
    if union.bars() > MOST_BARS {
        return Err(Error::PastLimit(format!(
            "a table of breaks has at most {MOST_BARS} lines; try a smaller board"
        )));
    }
    let bytes = 8.0 * f64::from(SEARCHED_SIDE).powi(2).min(union.bars() as f64);
    job.settings.reserve("the search over cuts", bytes)?;
    Ok(Work::new("breaking bars".into(), SECONDS_PER_LINE * union.bars() as f64, bytes))
}

pub(crate) fn break_rows(
    job: &Job,
    union: &Union,
    work: &Work,
    visit: &mut dyn FnMut(BarBreaks) -> Result<(), Error>,
) -> Result<BreaksCheck, Error> {
    work.begin(job)?;
    job.progress.count_to(union.bars());
    let mut refutation = None;
    let mut all_searched = true;
    let mut searched = None::<(usize, Breaks)>;
    for (at, bar) in union.rectangles() {
        searched.take_if(|(board, _)| *board != at);
        let row =
            searched.get_or_insert_with(|| (at, Breaks::search(union.boards()[at]))).1.of(bar);
        all_searched &= row.is_searched;
        if refutation.is_none() && !row.agrees_with_counting() {
            refutation = Some(format!("breaks: {bar} does not take rows × cols − 1"));
        }
        visit(row).and_then(|()| job.progress.advance(1))?;
    }
    let mut summary = format!(
        "breaks: the fewest and the most are both rows × cols − 1 on every bar within {union}, because each break adds exactly one piece"
    );
    if !all_searched {
        summary += &format!("; every cut was tried only on bars with sides up to {SEARCHED_SIDE}");
    }
    Ok(BreaksCheck { summary: refutation.clone().unwrap_or(summary), refutation })
}

impl BarBreaks {
    /// The columns of a table of breaks.
    pub fn schema() -> Schema {
        Schema::new(["rows", "cols", "min_breaks", "max_breaks"], 2).complete()
    }
}

impl Row for BarBreaks {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.extend(Cell::sides(self.bar));
        cells.extend([self.fewest, self.most].map(Cell::Whole));
    }
}
