//! Which engine does a piece of work, and at what price.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::pace::Probe;
use super::{Needs, Price, Solver, View, Work};
use crate::Error;
use crate::engines::sieve::{Forced, Marking, Plan, Planner};
use crate::engines::{Cut, Estimate, grundy, three_row};
use crate::game::Board;
use crate::runtime::{Magnitude, Progress, disk};
use crate::store::StoredBoard;

/// From here on two rows are quicker in the table, whose work grows with the columns, than in the
/// sieve, whose work grows with their square.
const LONG_FOR_TWO_ROWS: u32 = 5000;

/// A smaller square takes no time either way.
const LEAST_MIRRORED: u32 = 12;

/// Where a board's P-positions come from.
pub(super) enum Engine {
    Stored(StoredBoard),
    /// The three-row table, which serves two rows as well.
    Table,
    Sieve(Plan),
}

pub(super) struct Choice {
    /// `None` if nothing fits.
    pub engine: Option<Engine>,
    pub view: View,
    pub price: Price,
}

impl Choice {
    pub fn work(&self, threads: NonZeroUsize) -> Work {
        let (board, estimate) = (self.view.inner.wide(), self.price.estimate);
        let work = |verb, method: &str, probe| {
            let method = format!("{method} on {}", several(threads.get(), "thread"));
            Work { task: format!("{verb} {board}"), method, estimate, probe }
        };
        match &self.engine {
            Some(Engine::Stored(_)) => work("reading", "from the store", Probe::Lists),
            Some(Engine::Table) => work("solving", "by the three-row table", Probe::Table),
            Some(Engine::Sieve(plan)) => sieve_work(board, plan, estimate),
            None => work("solving", "by lists", Probe::Lists),
        }
    }
}

pub(super) fn several(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn sieve_work(board: Board, plan: &Plan, estimate: Estimate) -> Work {
    let mut method = format!("by {} on {}", plan.marking, several(plan.threads.get(), "thread"));
    if plan.is_shared() {
        method += &format!(" in each of {} ranks", plan.processes);
    }
    let probe = if plan.marking == Marking::Lists { Probe::Lists } else { Probe::Shadows };
    Work { task: format!("solving {}", board.wide()), method, estimate, probe }
}

impl Solver {
    /// For the P-positions of `asked`, with watchers that hold `bytes`.
    pub(super) fn choose(&self, asked: Board, bytes: Magnitude) -> Result<Choice, Error> {
        let mut choice = self.choose_source(asked, bytes)?;
        let threads = (self.threads.get() * self.processes.get()) as f64;
        let seconds = &mut choice.price.estimate.seconds;
        *seconds = *seconds + Estimate::p_positions(asked) * (self.seconds_to_watch / threads);
        Ok(choice)
    }

    /// This solver, for a job whose watchers take so many seconds for each P-position.
    pub(crate) fn watching_for(&self, seconds: f64) -> Self {
        Self { seconds_to_watch: seconds, ..self.clone() }
    }

    fn choose_source(&self, asked: Board, bytes: Magnitude) -> Result<Choice, Error> {
        let Some((stored, view)) = self.find_stored(asked)? else {
            return Ok(self.choose_to_solve(asked, bytes));
        };
        let price = self.price_with(stored.estimate_replay(view.inner, self.threads.get()), bytes);
        Ok(Choice { engine: price.fits.then_some(Engine::Stored(stored)), view, price })
    }

    fn choose_to_solve(&self, asked: Board, bytes: Magnitude) -> Choice {
        let wide = asked.wide();
        if self.is_for_table(wide) {
            let ranking = Magnitude::cells(wide) * 16.0;
            let price = self.price_table(three_row::last_r(wide), wide.cols(), bytes + ranking);
            return Choice {
                engine: price.fits.then_some(Engine::Table),
                view: View::whole(wide, asked),
                price,
            };
        }
        let view = View::mirrored(asked).filter(|_| self.mirrors(asked));
        let view = view.unwrap_or_else(|| View::whole(self.tuning.orient(asked), asked));
        let (plan, price) = self.plan_sieve(view.swept, None, bytes);
        Choice { engine: plan.map(Engine::Sieve), view, price }
    }

    /// A store holds whole boards, so that it can be checked and widened.
    fn mirrors(&self, square: Board) -> bool {
        let is_worthwhile = square.rows() >= LEAST_MIRRORED && self.tuning.orientation.is_none();
        self.may_mirror && self.store.is_none() && self.tuning.symmetry.unwrap_or(is_worthwhile)
    }

    /// A store is filled by the sieve alone.
    pub(super) fn is_for_table(&self, wide: Board) -> bool {
        let is_thin = wide.rows() == 3 || wide.rows() == 2 && wide.cols() >= LONG_FOR_TWO_ROWS;
        is_thin && self.store.is_none() && !self.tuning.forces_sieve()
    }

    /// Where what does not fit in memory can wait. A folder that is itself in memory is no help.
    pub(super) fn folder_on_disk(&self) -> Option<&Path> {
        let mut folders = [&self.scratch, &self.store].into_iter().flatten();
        folders.find(|folder| !disk::is_in_memory(folder)).map(PathBuf::as_path)
    }

    /// The fastest plan that fits, if one does. A `cut` is used as it is.
    pub(super) fn plan_sieve(
        &self,
        swept: Board,
        cut: Option<&Cut>,
        watchers: Magnitude,
    ) -> (Option<Plan>, Price) {
        let watchers = match self.store.as_deref().is_some_and(disk::is_in_memory) {
            true => watchers + Estimate::store_bytes(swept),
            false => watchers,
        };
        let planner = Planner {
            threads: self.threads,
            processes: if self.tuning.critical_path { NonZeroUsize::MIN } else { self.processes },
            memory: self.memory,
            instruction_set: self.tuning.instruction_set(),
            forced: Forced {
                columns: self.head_columns.or(self.tuning.forced.columns),
                ..self.tuning.forced
            },
            watchers,
            has_store: self.store.is_some(),
            has_disk: self.folder_on_disk().is_some(),
        };
        match planner.plan(swept, cut) {
            Ok((plan, estimate)) => (Some(plan), Price { estimate, fits: true }),
            Err(estimate) => (None, Price { estimate, fits: false }),
        }
    }

    /// Of showing watchers the P-positions of `board`.
    pub(crate) fn price(&self, board: Board, needs: Needs) -> Result<Price, Error> {
        Ok(self.choose(board, needs(board))?.price)
    }

    /// Of the three-row table up to these lengths of the third and second rows.
    pub(crate) fn price_table(&self, last_r: u32, last_q: u32, bytes: Magnitude) -> Price {
        self.price_with(three_row::estimate(last_r, last_q, self.threads.get()), bytes)
    }

    /// Of the periods of the third rows up to `last_r`.
    pub(crate) fn price_fates(&self, last_r: u32, bytes: Magnitude) -> Price {
        self.price_with(three_row::estimate_fates(last_r, self.threads.get()), bytes)
    }

    pub(super) fn price_grundy(&self, board: Board, bytes: Magnitude) -> Price {
        let (estimate, is_possible) =
            self.grundy_engine(&Progress::default()).estimate(board.wide());
        let price = self.price_with(estimate, bytes);
        Price { fits: price.fits && is_possible, ..price }
    }

    /// The price of solving `board`, stored or not, with the time that it takes on this machine.
    pub(crate) fn estimate(&self, board: Board, needs: Needs) -> Price {
        let choice = self.choose_to_solve(board, needs(board));
        self.at_own_pace(choice.price, choice.work(self.threads).probe)
    }

    pub(crate) fn estimate_grundy(&self, board: Board, needs: Needs) -> Price {
        self.at_own_pace(self.price_grundy(board, needs(board)), Probe::Grundy)
    }

    pub(super) fn at_own_pace(&self, mut price: Price, probe: Probe) -> Price {
        // Less than this is mostly the start of the program.
        if price.estimate.seconds.value() > 0.01 {
            price.estimate.seconds = price.estimate.seconds * self.pace(probe);
        }
        price
    }

    pub(super) fn table_engine<'a>(&self, progress: &'a Progress) -> three_row::Engine<'a> {
        let (threads, instruction_set) = (self.threads.get(), self.tuning.instruction_set());
        three_row::Engine { threads, instruction_set, tile: self.tuning.tile, progress }
    }

    pub(super) fn grundy_engine<'a>(&self, progress: &'a Progress) -> grundy::Engine<'a> {
        let (threads, instruction_set) = (self.threads.get(), self.tuning.instruction_set());
        grundy::Engine { threads, instruction_set, block: self.tuning.forced.block, progress }
    }
}
