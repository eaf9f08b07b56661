//! A complete winning strategy from one position, for whoever wins there.
//!
//! Of several winning moves it takes the first, by row and then column, so the strategy does not
//! depend on how the board was solved.

use std::collections::BTreeSet;

use bitvec::vec::BitVec;

use super::hull::hull;
use super::look_ups;
use crate::engines::{Job, Positions, Reader, Work};
use crate::game::{Below, Bite, Board, Outcome, Region, Rows};
use crate::{Error, choice};

/// For each position below the first P-position of play, with the writing. Measured on 4x150 to 11x18.
const SECONDS_PER_POSITION: f64 = 8e-7;
const NO_MOVE: u32 = u32::MAX;
/// What a rank takes in a tree.
const BYTES_PER_RANK: u64 = 24;
/// A table of moves is made only if the strategy meets one position in so many.
const POSITIONS_PER_MET: u64 = 64;

/// The ranks of the positions that either player can meet: in a tree while they are few, and as a
/// bit for each position once that takes less room.
enum Met {
    Few(BTreeSet<u64>),
    Many(BitVec<u64>),
}

impl Met {
    /// Whether it is new.
    fn insert(&mut self, rank: u64) -> bool {
        match self {
            Self::Few(ranks) => ranks.insert(rank),
            Self::Many(bits) => !bits.replace(rank as usize, true),
        }
    }

    fn remove(&mut self, rank: u64) {
        match self {
            Self::Few(ranks) => {
                ranks.remove(&rank);
            }
            Self::Many(bits) => bits.set(rank as usize, false),
        }
    }

    fn last_below(&self, end: u64) -> Option<u64> {
        match self {
            Self::Few(ranks) => ranks.range(..end).next_back().copied(),
            Self::Many(bits) => bits[..end as usize].last_one().map(|rank| rank as u64),
        }
    }

    fn rising(&self) -> Box<dyn Iterator<Item = u64> + '_> {
        match self {
            Self::Few(ranks) => Box::new(ranks.iter().copied()),
            Self::Many(bits) => Box::new(bits.iter_ones().map(|rank| rank as u64)),
        }
    }

    /// Takes the smaller form, for so many positions. Returns the most bytes that it has held.
    fn compact(&mut self, positions: u64) -> u64 {
        let Self::Few(ranks) = self else { return positions / 8 };
        let bytes = BYTES_PER_RANK * ranks.len() as u64;
        if bytes > positions / 32 {
            let mut bits = BitVec::from_vec(vec![0; positions.div_ceil(64) as usize]);
            ranks.iter().for_each(|&rank| bits.set(rank as usize, true));
            *self = Self::Many(bits);
        }
        bytes
    }
}

/// The first winning move of each position. At first every bite is tried. On a thin bar the
/// strategy meets most positions, and it is then far quicker to go once from each P-position to all
/// that can move to it.
struct FirstMoves<'a> {
    job: &'a Job<'a>,
    frame: Board,
    numbering: &'a Below,
    reader: Reader<'a>,
    /// The look-ups after which the table is worth making. They never run out if it would not fit.
    lookups_left: u64,
    /// By rank: the number of the move's cell, row by row.
    table: Vec<u32>,
}

impl FirstMoves<'_> {
    /// `rows` must be N. The strategy has `met` so many positions so far.
    fn of(&mut self, rank: u64, rows: Rows, met: u64) -> Result<Bite, Error> {
        let is_dense = met >= self.numbering.count() / POSITIONS_PER_MET;
        if self.table.is_empty() && self.lookups_left == 0 && is_dense {
            self.table = self.make_table()?;
        }
        let cols = self.frame.cols();
        let cell = self.table.get(rank as usize);
        let found = match cell {
            Some(&cell) => {
                (cell != NO_MOVE).then(|| Bite { row: cell / cols + 1, col: cell % cols + 1 })
            }
            None => {
                self.lookups_left = self.lookups_left.saturating_sub(rows.cells());
                self.reader.answer(rows)?.and_then(|answer| answer.winning_moves.first().copied())
            }
        };
        found.ok_or_else(|| Error::system(format!("{rows} has no winning move; verify the store")))
    }

    fn make_table(&mut self) -> Result<Vec<u32>, Error> {
        let mut table = vec![NO_MOVE; self.numbering.count() as usize];
        let mut lengths = Vec::new();
        for rank in 1..table.len() {
            Rows::advance(&mut lengths, self.frame);
            // All that it can move to has a lower rank, so if none has marked it, it is P.
            if table[rank] == NO_MOVE {
                self.numbering.for_each_parent(&lengths, u64::MAX, |bite, parent| {
                    let cell = &mut table[parent as usize];
                    *cell = ((bite.row - 1) * self.frame.cols() + bite.col - 1).min(*cell);
                    self.job.progress.check()
                })?;
            }
        }
        Ok(table)
    }
}

/// Gets a position, its move, and for an opening the number of openings.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(Rows, Bite, Option<usize>) -> Result<(), Error>;

/// Calls `visit`, in lexicographic order, with each position that the winner can meet and the move
/// to make there. Play starts from the largest position of `start`. With `all_openings` it goes on
/// after every bite there, for whoever wins after it.
pub(crate) fn strategy(
    job: &Job,
    start: &Region,
    all_openings: bool,
    visit: Visit,
) -> Result<(), Error> {
    let frame = start.bounding_box();
    let limits = start.limits();
    let (need, region) = match hull([&Rows::new(&limits).to_staircase()]) {
        Some(hull) if start.board().is_none() => (Positions::ANY_PLAY, hull),
        _ => (Positions::ANY_LOOK_UPS, start.clone()),
    };
    let numbers = |region: &Region| {
        8.0 * region.cells() as f64 + 64.0 * f64::from(region.bounding_box().rows())
    };
    let question = look_ups::question(job.settings, region, need);
    let offer = choice::admit(job, &question.holding(|load| numbers(load.region)))?;
    let solved_bytes = offer.bytes();
    let solution = look_ups::start(job, offer, None)?;
    if Below::estimate(&limits) > 2f64.powi(62) {
        return Err(Error::PastLimit(
            "too many positions can arise from there; ask for less".into(),
        ));
    }
    let numbering = &Below::new(limits.clone());
    let count = numbering.count();
    let top = numbering.count() - 1;
    let table_bytes = 4.2 * count as f64;
    let may_make_table =
        start.board().is_some() && job.settings.reserve("", solved_bytes + table_bytes).is_ok();
    let lookups_left = if may_make_table { count } else { u64::MAX };
    let reader = Reader::new(&*solution);
    let table = Vec::new();
    let mut moves = FirstMoves { job, frame, numbering, reader, lookups_left, table };

    let name =
        if start.board().is_some() { frame.to_string() } else { Rows::new(&limits).with_powers() };
    let mut reached = limits.clone();
    if !all_openings && moves.reader.outcome(Rows::new(&limits))? == Some(Outcome::N) {
        moves.of(top, Rows::new(&limits), 0)?.eat(&mut reached);
    }
    let reached = Below::estimate(&reached);
    let held = numbers(start) + if may_make_table { table_bytes } else { 0.0 };
    Work::new(
        format!("following the strategy for {name:.60}"),
        reached * SECONDS_PER_POSITION,
        held,
    )
    .begin(job)?;
    job.progress.count_to(2 * count);
    // A move lowers the rank, so going down comes to each position after all that lead to it. Rank
    // 0 is the empty board: the poison has been eaten.
    let mut met = Met::Few([top].into());
    let mut seen = 1;
    let mut above = count;
    while let Some(rank) = met.last_below(above).filter(|&rank| rank > 0) {
        job.progress.advance(std::mem::replace(&mut above, rank) - rank)?;
        let mut lengths = numbering.unrank(rank);
        let rows = Rows::new(&lengths);
        if all_openings && rank == top || moves.reader.outcome(rows)? == Some(Outcome::P) {
            numbering.for_each_child(&rows, |_, reply| seen += u64::from(met.insert(reply)));
            met.remove(rank);
            job.settings
                .reserve(format_args!("the strategy for {name:.60}"), met.compact(count) as f64)?;
        } else {
            let bite = moves.of(rank, rows, seen)?;
            bite.eat(&mut lengths);
            met.insert(numbering.rank(&lengths));
        }
    }
    let mut below = 0;
    for rank in met.rising().filter(|&rank| rank > 0) {
        job.progress.advance(rank - std::mem::replace(&mut below, rank))?;
        let lengths = numbering.unrank(rank);
        visit(Rows::new(&lengths), moves.of(rank, Rows::new(&lengths), seen)?, None)?;
    }
    let answer = all_openings.then(|| moves.reader.answer(Rows::new(&limits))).transpose()?;
    let openings = answer.flatten().map(|answer| answer.winning_moves).unwrap_or_default();
    openings.iter().try_for_each(|&bite| visit(Rows::new(&limits), bite, Some(openings.len())))
}
