//! The positions of a board in lexicographic order, from a stream of its P-positions.

use std::ops::Range;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;

use super::parents::Parents;
use super::sorter::{Sorted, Sorter};
use crate::Error;
use crate::engines::{Job, Moves, Settings, Stream, View, Work};
use crate::game::{Below, Board, Facts, Outcome, Ranking, Rows, Unranker};

const STRETCH_LEN: u64 = 1 << 16;

pub(crate) type Keep<'a> = &'a (dyn Fn(Facts) -> bool + Sync);

/// Which way round the positions are numbered.
#[derive(Clone, Copy)]
struct Lying {
    board: Board,
    /// Whether they are the transposes of those that were asked for.
    is_transposed: bool,
}

impl Lying {
    fn as_asked(view: View) -> Self {
        Self { board: view.asked(), is_transposed: false }
    }

    #[inline]
    fn rows<'a>(self, facts: Facts<'a>, buffer: &'a mut Vec<u32>) -> Rows<'a> {
        if self.is_transposed { facts.unturned } else { facts.rows(buffer) }
    }
}

/// What a listing of `board` holds, with a column of a table for each row.
pub(super) fn bytes(settings: &Settings, board: Board, moves: Option<Moves>) -> f64 {
    let known = match moves {
        // At most one bite in each row or column wins, so a count fits in a byte.
        Some(Moves::Counted) => board.about_positions() + 1e6,
        _ => Sorter::bytes(board.about_p_positions(), settings),
    };
    known + 24.0 * board.about_cells() + 300.0 * f64::from(board.rows())
}

/// The ranks of the P-positions that `keep` accepts, in the board as it is `lying`.
fn sort(
    job: &Job,
    stream: Stream,
    lying: Lying,
    ranking: &Ranking,
    keep: Keep,
) -> Result<Sorted, Error> {
    let all_rows = lying.board.rows() as usize;
    let sorter = Sorter::of(job)?;
    let sink = sorter.sink(&stream.frame, |facts, buffer| {
        keep(facts).then(|| ranking.rank(all_rows, lying.rows(facts, buffer).iter().copied()))
    });
    stream.run(job, &[&sink])?;
    Ok(sorter.finish())
}

/// Visits the P-positions that `keep`, which runs on all threads, accepts. `work` is the visiting.
pub(super) fn p_positions(
    job: &Job,
    stream: Stream,
    work: &Work,
    keep: Keep,
    mut visit: impl FnMut(Facts) -> Result<(), Error>,
) -> Result<(), Error> {
    let lying @ Lying { board, .. } = Lying::as_asked(stream.frame.view);
    let ranking = Ranking::new(board);
    let sorted = sort(job, stream, lying, &ranking, keep)?;
    work.begin(job)?;
    job.progress.count_to(sorted.count());
    let mut lengths = vec![0; board.rows() as usize];
    let mut unranker = Unranker::new(&ranking, lengths.len(), 0);
    sorted.ranks().try_for_each(|rank| {
        unranker.unrank(rank?, &mut lengths);
        visit(Facts::of_p_position(Rows::new(&lengths), false))?;
        job.progress.advance(1)
    })
}

/// A solved board, all of whose positions can be gone through, the empty one too.
pub(super) struct AllPositions {
    lying: Lying,
    numbering: Below,
    p_ranks: Option<Sorted>,
    /// By rank, if they were counted.
    winning_moves: Vec<AtomicU8>,
}

/// Some positions in a row.
pub(super) struct Stretch<'a> {
    all: &'a AllPositions,
    ranks: Range<u64>,
    p_ranks: Vec<u64>,
}

impl AllPositions {
    /// Runs the stream, and begins the `work` of going through its board.
    pub fn as_asked(job: &Job, stream: Stream, moves: Moves, work: &Work) -> Result<Self, Error> {
        Self::new(job, Lying::as_asked(stream.frame.view), stream, moves, work)
    }

    /// The same where the order does not matter, so that a tall board is gone through wide.
    pub fn as_swept(job: &Job, stream: Stream, moves: Moves, work: &Work) -> Result<Self, Error> {
        let View { inner, transposed, .. } = stream.frame.view;
        Self::new(job, Lying { board: inner, is_transposed: transposed }, stream, moves, work)
    }

    fn new(
        job: &Job,
        lying: Lying,
        stream: Stream,
        moves: Moves,
        work: &Work,
    ) -> Result<Self, Error> {
        let board = lying.board;
        let numbering = Below::of_board(board);
        let mut p_ranks = None;
        let mut winning_moves = Vec::new();
        if moves == Moves::Counted {
            winning_moves.resize_with(numbering.count() as usize, AtomicU8::default);
            let progress = &job.progress.uncounted();
            let transposes = stream.frame.view.transposed && !lying.is_transposed;
            let parents = Parents { numbering: &numbering, transposes, end: u64::MAX, progress };
            let count = |parent: u64| {
                winning_moves[parent as usize].fetch_add(1, Relaxed);
            };
            let sink = parents.sink(&stream.frame, count);
            stream.run(job, &[&sink])?;
        } else {
            p_ranks = Some(sort(job, stream, lying, &Ranking::new(board), &|_| true)?);
        }
        work.begin(job)?;
        job.progress.count_to(numbering.count());
        Ok(Self { lying, numbering, p_ranks, winning_moves })
    }

    /// In order. Each can go to a thread of its own.
    pub fn stretches(&self) -> impl Iterator<Item = Result<Stretch<'_>, Error>> + Send {
        let count = self.numbering.count();
        let mut p_ranks = self.p_ranks.iter().flat_map(Sorted::ranks).peekable();
        (0..count).step_by(STRETCH_LEN as usize).map(move |start| {
            let ranks = start..count.min(start + STRETCH_LEN);
            let inside =
                p_ranks.peeking_take_while(|rank| !matches!(rank, Ok(rank) if *rank >= ranks.end));
            Ok(Stretch { all: self, p_ranks: inside.try_collect()?, ranks })
        })
    }
}

impl Stretch<'_> {
    /// Visits the positions, and counts them as done.
    pub fn for_each(
        &self,
        job: &Job,
        mut visit: impl FnMut(Facts) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let AllPositions { lying, numbering, winning_moves, .. } = self.all;
        let mut lengths = numbering.unrank(self.ranks.start);
        let mut p_ranks = self.p_ranks.iter().copied().peekable();
        for rank in self.ranks.clone() {
            let (is_p, winning_moves) =
                match winning_moves.get(rank as usize).map(|x| x.load(Relaxed)) {
                    Some(count) => (count == 0 && rank > 0, count),
                    None => (p_ranks.next_if_eq(&rank).is_some(), 0),
                };
            visit(Facts {
                winning_moves,
                ..Facts::new(Rows::new(&lengths), lying.is_transposed, Outcome::p_if(is_p))
            })?;
            job.progress.check()?;
            Rows::advance(&mut lengths, lying.board);
        }
        job.progress.advance(self.ranks.end - self.ranks.start)
    }
}
