//! What boards would take, without solving them.

use std::num::NonZeroUsize;

use itertools::Itertools;

use super::{Cell, Row, Schema};
use crate::Error;
use crate::choice::{self, Contested};
use crate::engines::{
    Estimate, Folder, Form, GrundyCounts, Job, Offer, Positions, Question, Settings, Symmetry,
    Wanted, region,
};
use crate::game::{Board, Magnitude, Region};
use crate::solver::Solver;
use crate::survey::Surveyor;

/// Sorting and writing a line, which is most of the work on a board of one or two rows.
const SECONDS_PER_BAR: f64 = 2e-7;

/// What a board would take with a solver's threads and memory.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoardEstimate {
    /// The board, or the bounding box of the region.
    pub board: Board,
    /// The positions, unless they are too many to count exactly.
    pub positions: Option<u64>,
    about: Magnitude,
    /// The time on this machine, if it has that many cores.
    pub seconds: Magnitude,
    /// The peak of the process.
    pub memory_bytes: Magnitude,
    /// The size of its store. Grundy values have none.
    pub store_bytes: Option<Magnitude>,
    /// If it does not fit, the figures are those of the plan with the least memory.
    pub fits: bool,
}

/// The solver's settings with nothing stored, so that the price is that of solving.
fn afresh(solver: &Solver) -> Settings {
    let settings = solver.settings();
    settings.with_store(settings.store.as_ref().map(|_| Folder::Supposed))
}

fn estimate_of<R>(settings: &Settings, board: Board, offer: &Offer<R>) -> BoardEstimate {
    Job::new(settings).follows_only(&offer.followed, &format!("the estimate for {}", offer.name));
    let Estimate { seconds, memory_bytes } = offer.at_own_pace(settings);
    BoardEstimate {
        board,
        positions: board.positions(),
        about: Magnitude::positions(board),
        seconds,
        memory_bytes,
        store_bytes: (offer.form == Form::Stream).then(|| Estimate::store_bytes(board)),
        fits: offer.price.fits,
    }
}

fn estimates<N: Contested>(
    settings: &Settings,
    boards: &[Board],
    question: impl Fn(Board) -> Question<'static, N>,
) -> Vec<BoardEstimate> {
    let row = |board| {
        let offer = choice::best(settings, &question(board)).expect("every board has a price");
        estimate_of(settings, board, &offer)
    };
    boards.iter().copied().sorted().dedup().map(row).collect()
}

/// For the openings and counts of each board, on so many processes of a cluster, each with the
/// solver's threads and memory. It times a small board first, which takes under 0.1 s.
pub fn estimate(solver: &Solver, boards: &[Board], processes: NonZeroUsize) -> Vec<BoardEstimate> {
    let settings = &Settings { processes, ..afresh(solver) };
    let surveyor = Surveyor { counts: true, ..Surveyor::OPENINGS };
    let mut rows = estimates(settings, boards, |board| surveyor.question(settings, board, &[]));
    for row in &mut rows {
        row.seconds = row.seconds + Magnitude::cells(row.board) * SECONDS_PER_BAR;
    }
    rows
}

/// For the Grundy values of each board.
pub fn estimate_grundy(solver: &Solver, boards: &[Board]) -> Vec<BoardEstimate> {
    estimates(&afresh(solver), boards, |board| {
        Question::new(board, GrundyCounts { by_cells: false })
    })
}

/// For counting the P-positions of `region`, or with `grundy` for its Grundy values.
pub fn estimate_region(
    solver: &Solver,
    region: &Region,
    grundy: bool,
) -> Result<BoardEstimate, Error> {
    match region.board() {
        Some(board) if grundy => return Ok(estimate_grundy(solver, &[board]).remove(0)),
        Some(board) => return Ok(estimate(solver, &[board], NonZeroUsize::MIN).remove(0)),
        None => (),
    }
    let settings = &afresh(solver);
    let wanted = Wanted { grundy, remoteness: false };
    let offer =
        choice::best(settings, &Question::new(region.clone(), Positions::P.wanting(wanted)))?;
    let estimate = estimate_of(settings, region.bounding_box(), &offer);
    let plan = region::Plan::new(region, wanted, Symmetry::Assumed, settings.memory);
    let count = plan.size.positions;
    let positions = (plan.size.is_exact && count < 2f64.powi(53)).then_some(count as u64);
    Ok(BoardEstimate { positions, about: Magnitude::of(count), ..estimate })
}

impl BoardEstimate {
    /// The columns of a table of estimates.
    pub fn schema() -> Schema {
        Schema::new(["rows", "cols", "positions", "seconds", "memory_bytes", "store_bytes"], 2)
            .complete()
    }
}

impl Row for BoardEstimate {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        let about = |size: Magnitude| Cell::Number(size.to_string());
        cells.extend(Cell::sides(self.board));
        cells.extend([
            self.positions.map_or_else(|| about(self.about), Cell::Whole),
            about(self.seconds),
            about(self.memory_bytes),
            self.store_bytes.map_or(Cell::Empty, about),
        ]);
    }
}
