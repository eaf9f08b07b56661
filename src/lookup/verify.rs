//! Checking a store: its checksums, its P-positions against the rules, and its digest.
//!
//! A set is the set of P-positions exactly if no member has a move to a member and every other
//! non-empty position has one. The moves here come from [`Below`] and from trying bites one by
//! one, and neither shares anything with the sieve.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::in_memory::{InMemory, Keep, SweepRanks};
use super::look_ups::SECONDS_PER_LOOKUP;
use crate::collect::digest::{Digest, Digester, SECONDS_PER_HASH};
use crate::collect::parents::{self, Parents};
use crate::engines::{Collector, EachBatch, Frame, Job, Reader, Sink, Solution, View, Work};
use crate::game::{Batch, Below, Board, Outcome, Rows, Staircase};
use crate::store::{self, OnDisk, Segment, Store, StoredBoard};
use crate::{Error, StoreError};

/// Boards up to here are checked in full unasked, in some seconds.
const AFFORDABLE: u64 = 1_000_000_000;
pub(crate) const SAMPLES: usize = 1000;
pub(crate) const SEED: u64 = 1974;
const SECONDS_PER_MARK: f64 = 1.2e-8;
/// Reading a P-position twice and finding its notches, in marks.
const MARKS_PER_P_POSITION: f64 = 25.0;
const LEAST_WINDOW_BYTES: f64 = 1e6;

pub(crate) enum Integrity {
    Whole { parts: usize },
    Unfinished { present: usize },
    Damaged(Vec<StoreError>),
}

/// Which positions were checked. A sample comes with every rectangle.
pub(crate) enum Scope {
    All,
    Drawn,
    /// A sample of whole lines, with so many P-positions in them.
    Lines {
        p_positions: u64,
    },
}

pub(crate) struct Correctness {
    pub scope: Scope,
    pub checked: u64,
    /// A position that breaks the rule, and the outcome that the store gives it.
    pub wrong: Option<(Staircase, Outcome)>,
}

pub(crate) struct Verified {
    pub board: Board,
    pub integrity: Integrity,
    /// `None` unless the board and all that it widens are whole.
    pub contents: Option<(Correctness, Digest)>,
}

pub(crate) fn verify(job: &Job, full: bool) -> Result<Vec<Verified>, Error> {
    let store = Store::open(Store::folder_of(job.settings)?)?;
    job.ignores_tuning("verifying a store");
    let boards = store.boards()?;
    // A board that cannot be loaded is reported in its turn.
    for segment in boards.iter().filter_map(|&board| Segment::load(&store, board, false).ok()?) {
        segment.checksum_work(job).announce(job);
        if segment.is_complete() {
            let checker = Checker::new(job, &segment, full)?;
            checker.digest_work().announce(job);
            checker.rules_work().announce(job);
        }
    }
    let mut all: Vec<Verified> = Vec::new();
    for board in boards {
        all.push(match verify_board(job, &store, board, full, &all) {
            Err(Error::Store(fault @ StoreError::Damaged { .. })) => {
                Verified { board, integrity: Integrity::Damaged(vec![fault]), contents: None }
            }
            other => other?,
        });
    }
    Ok(all)
}

fn verify_board(
    job: &Job,
    store: &Store,
    board: Board,
    full: bool,
    smaller: &[Verified],
) -> Result<Verified, Error> {
    let only = |integrity| Ok(Verified { board, integrity, contents: None });
    let Some(mut segment) = Segment::load(store, board, false)? else {
        return only(Integrity::Unfinished { present: 0 });
    };
    let faults = segment.check_checksums(job)?;
    let parts = segment.parts();
    if !faults.is_empty() {
        return only(Integrity::Damaged(faults));
    } else if !segment.is_complete() {
        return only(Integrity::Unfinished { present: parts - segment.missing().count() });
    } else if smaller.iter().any(|x| Some(x.board) == segment.narrower() && x.contents.is_none()) {
        return only(Integrity::Whole { parts });
    }
    let checker = Checker::new(job, &segment, full)?;
    let stored = StoredBoard::load(store, segment)?;
    let frame = Frame::from(View::whole(board, board));
    checker.digest_work().begin(job)?;
    let digester = Collector::new(Digester, &frame, job.threads());
    let kept = Keep::collector(&frame, stored.head_columns(), None, job.threads());
    let sinks: &[&dyn Sink] = if checker.keeps { &[&digester, &kept] } else { &[&digester] };
    job.in_pool(|| stored.replay(board, &job.progress, sinks))?;
    checker.rules_work().begin(job)?;
    let correctness = job.in_pool(|| match checker.window {
        Some(window) => checker.in_full(&stored, &frame, window),
        None if checker.keeps => checker.sample(&InMemory::new(kept)),
        None => checker.sample(&OnDisk::new(stored, frame.view)),
    })?;
    let contents = Some((correctness, digester.take_total()));
    Ok(Verified { board, integrity: Integrity::Whole { parts }, contents })
}

/// A position and what its two winning moves leave have about as many cells as the board.
fn sample_lookups(board: Board) -> f64 {
    board.cells() as f64 * (SAMPLES as f64 + board.cells() as f64 / 2.0)
}

/// How one whole board is checked against the rules.
struct Checker<'a> {
    job: &'a Job<'a>,
    board: Board,
    numbering: Below,
    /// The positions that one pass checks, or `None` if only a sample is checked.
    window: Option<u64>,
    /// Whether a sample is looked up in memory, since it has too many bites to look up on disk.
    keeps: bool,
}

impl<'a> Checker<'a> {
    fn new(job: &'a Job<'a>, segment: &Segment, full: bool) -> Result<Self, Error> {
        let board = segment.cut.board();
        let reading = segment.checksum_work(job).estimate.own_bytes();
        let least = reading + 32.0 * board.about_cells() + 2.0 * LEAST_WINDOW_BYTES;
        let spare = job.settings.reserve(format!("verifying {board}"), least)?;
        let bits = 8.0 * (LEAST_WINDOW_BYTES + 0.75 * spare);
        let numbering = Below::of_board(board);
        let window =
            (full || numbering.count() <= AFFORDABLE).then(|| (bits as u64).min(numbering.count()));
        let keeps = window.is_none()
            && SweepRanks::bytes(job.settings, board) < 0.75 * spare
            && store::SECONDS_PER_LOOKUP * sample_lookups(board)
                > SECONDS_PER_HASH * board.about_p_positions();
        Ok(Self { job, board, numbering, window, keeps })
    }

    fn work(&self, task: &str, seconds: f64, bytes: f64) -> Work {
        Work::new(format!("{task} {}", self.board), seconds / self.job.threads() as f64, bytes)
    }

    fn digest_work(&self) -> Work {
        self.work("finding the digest of", SECONDS_PER_HASH * self.board.about_p_positions(), 0.0)
    }

    fn rules_work(&self) -> Work {
        match self.window {
            Some(window) => self.work(
                "checking every position of",
                SECONDS_PER_MARK * self.marks(window) as f64,
                window as f64 / 8.0,
            ),
            None => {
                let (each, bytes) = match self.keeps {
                    true => (SECONDS_PER_LOOKUP, SweepRanks::bytes(self.job.settings, self.board)),
                    false => (store::SECONDS_PER_LOOKUP, 0.0),
                };
                self.work("checking a sample of", each * sample_lookups(self.board), bytes)
            }
        }
    }

    /// The work of a pass besides its marks.
    fn marks_to_read(&self) -> u64 {
        (MARKS_PER_P_POSITION * self.board.about_p_positions()) as u64
    }

    /// The work of all passes. Each goes through the parents up to the end of its window.
    fn marks(&self, window: u64) -> u64 {
        let positions = self.numbering.count() as f64;
        let passes = self.numbering.count().div_ceil(window) as f64;
        let parents = parents::per_position(self.board)
            * (positions + window as f64 * passes * (passes - 1.0) / 2.0);
        (parents + passes * self.marks_to_read() as f64) as u64
    }

    /// Marks all that can move to a stored position, one window of ranks at a time.
    fn in_full(
        &self,
        stored: &StoredBoard,
        frame: &Frame,
        window: u64,
    ) -> Result<Correctness, Error> {
        let Self { job: Job { progress, .. }, board, ref numbering, .. } = *self;
        let positions = numbering.count();
        let uncounted = &progress.uncounted();
        progress.count_to(self.marks(window));
        // All passes share one window, since the allocator may keep a freed one beside the next.
        let mut marks = Vec::new();
        for start in (0..positions).step_by(window as usize) {
            let ranks = start..positions.min(start.saturating_add(window));
            marks.clear();
            marks.resize_with((ranks.end - start).div_ceil(64) as usize, AtomicU64::default);
            // Tells whether the rank had been marked before.
            let mark = |rank: u64| {
                let word = &marks[((rank - start) / 64) as usize];
                let bit = 1 << ((rank - start) % 64);
                word.load(Relaxed) & bit != 0 || word.fetch_or(bit, Relaxed) & bit != 0
            };
            if start == 0 {
                // The empty board is N with no move.
                mark(0);
            }
            let parents = Parents { numbering, transposes: false, end: ranks.end, progress };
            let marking = EachBatch::new(frame, |batch: &Batch| {
                parents.for_each(batch, |_, parent| {
                    if parent >= start {
                        mark(parent);
                    }
                    Ok(())
                })
            });
            stored.replay(board, uncounted, &[&marking])?;
            let wrongly_p = AtomicU64::new(u64::MAX);
            let must_be_unmarked = EachBatch::new(frame, |batch: &Batch| {
                batch.for_each(|facts| {
                    let rank = numbering.rank(&facts.unturned);
                    if ranks.contains(&rank) && mark(rank) {
                        wrongly_p.fetch_min(rank, Relaxed);
                    }
                });
                Ok(())
            });
            stored.replay(board, uncounted, &[&must_be_unmarked])?;
            progress.advance(self.marks_to_read())?;
            let mut words = (start..).step_by(64).zip(&marks).map(|(at, x)| (at, x.load(Relaxed)));
            let unmarked = words.find(|&(_, word)| word != u64::MAX);
            let wrongly_n =
                unmarked.map_or(u64::MAX, |(at, word)| at + u64::from(word.trailing_ones()));
            // All below the lowest failure is right, so that position is itself wrong.
            let (rank, outcome) = match wrongly_p.load(Relaxed) {
                rank if rank < wrongly_n => (rank, Outcome::P),
                _ => (wrongly_n, Outcome::N),
            };
            if rank < ranks.end {
                let wrong =
                    Staircase::from_rows(&numbering.unrank(rank)).ok().map(|x| (x, outcome));
                return Ok(Correctness { scope: Scope::All, checked: rank + 1, wrong });
            }
        }
        Ok(Correctness { scope: Scope::All, checked: positions, wrong: None })
    }

    /// Tries every bite of each rectangle, of random positions, and of what their wins leave.
    fn sample(&self, solved: &dyn Solution) -> Result<Correctness, Error> {
        let Self { job: Job { progress, .. }, board, ref numbering, .. } = *self;
        let mut random = fastrand::Rng::with_seed(SEED);
        let bars = board.rectangles().map(|x| numbering.rank(&vec![x.cols(); x.rows() as usize]));
        let mut ranks: Vec<_> =
            bars.chain((0..SAMPLES).map(|_| random.u64(1..numbering.count()))).collect();
        // Large and small positions then come mixed, so that the work goes at an even pace.
        random.shuffle(&mut ranks);
        progress.count_to(ranks.len() as u64);
        let checked = AtomicU64::new(0);
        let first_wrong = |rank: u64| {
            let mut reader = Reader::new(solved);
            let mut pending = Vec::from_iter(Staircase::from_rows(&numbering.unrank(rank)));
            while let Some(position) = pending.pop() {
                let Some(answer) = reader.answer(Rows::new(&position.rows()))? else { continue };
                checked.fetch_add(1, Relaxed);
                if answer.outcome != Outcome::p_if(answer.winning_moves.is_empty()) {
                    return Ok(Some((position, answer.outcome)));
                }
                pending
                    .extend(answer.winning_moves.iter().filter_map(|&bite| position.after(bite)));
            }
            progress.advance(1).map(|()| None)
        };
        let found = ranks.into_par_iter().filter_map(|rank| first_wrong(rank).transpose());
        let found = found.collect::<Result<Vec<_>, Error>>()?;
        let wrong =
            found.into_iter().min_by_key(|(position, _)| (position.cells(), position.rows()));
        Ok(Correctness { scope: Scope::Drawn, checked: checked.into_inner(), wrong })
    }
}
