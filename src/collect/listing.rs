//! The positions of a board in lexicographic order, from a stream of its P-positions.

use std::ops::Range;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use num_integer::Integer;

use super::parents::{Parents, per_position};
use super::sorter::{Sorted, Sorter};
use crate::Error;
use crate::engines::{EachBatch, Job, Moves, Settings, Stream, View, Work};
use crate::game::{Batch, Below, Bite, Board, Outcome, Ranking, Turn};

/// A thread hands so many to the sorter at a time.
const WINS_AT_A_TIME: usize = 1 << 14;

/// Tells for each position of a batch whether it counts, and may be wanted.
pub(crate) type Keep<'a> = &'a (dyn Fn(&Batch) -> Vec<bool> + Sync);

/// What a listing of `board` holds, with a column of a table for each row.
pub(super) fn bytes(settings: &Settings, board: Board, moves: Option<Moves>) -> f64 {
    let known = match moves {
        // At most one bite in each row or column wins, so a count fits in a byte.
        Some(Moves::Counted) => board.about_positions() + 1e6,
        Some(Moves::Listed) => {
            Sorter::bytes(board.about_positions() * per_position(board), settings)
        }
        _ => Sorter::bytes(board.about_p_positions(), settings),
    };
    known + 32.0 * board.about_cells() + 300.0 * f64::from(board.rows())
}

/// The positions of a board, by rank.
pub(super) struct Numbering {
    board: Board,
    /// How they stand to those that were asked for.
    turn: Turn,
    ranking: Ranking,
}

impl Numbering {
    pub fn as_asked(view: View) -> Self {
        Self { board: view.asked(), turn: Turn::AsAsked, ranking: Ranking::new(view.asked()) }
    }

    /// For when the order does not matter, so that a tall board is gone through wide.
    pub fn as_swept(view: View) -> Self {
        Self { board: view.inner, turn: view.turn(), ranking: Ranking::new(view.inner) }
    }

    fn height(&self) -> usize {
        self.board.rows() as usize
    }

    /// The ranks of the P-positions that `keep` accepts.
    pub fn sort(&self, job: &Job, stream: Stream, keep: Keep) -> Result<Sorted, Error> {
        let sorter = Sorter::of(job)?;
        let sink = sorter.sink(&stream.frame, |batch| self.ranks(batch, &keep(batch)));
        stream.run(job, &[&sink])?;
        Ok(sorter.finish())
    }

    fn ranks(&self, batch: &Batch, is_kept: &[bool]) -> Vec<u64> {
        let ranks = batch.ranks(&self.ranking, self.height(), batch.turn != self.turn);
        ranks
            .into_iter()
            .zip(is_kept)
            .filter(|(_, is_kept)| **is_kept)
            .map(|(rank, _)| rank)
            .collect()
    }

    /// The positions with these rising ranks, as if all were P.
    pub fn batch(&self, ranks: &mut [u64]) -> Batch {
        let mut batch =
            Batch::unranked(&vec![0; self.height()], 0..self.height(), &self.ranking, ranks);
        batch.turn = self.turn;
        batch
    }
}

/// A solved board, all of whose positions can be gone through, the empty one too.
pub(super) struct AllPositions {
    numbering: Numbering,
    count: u64,
    wins: Wins,
}

/// What is known of who wins, and how.
enum Wins {
    /// The ranks of the P-positions.
    Outcomes(Sorted),
    /// By rank, the number of winning moves.
    Counted(Vec<AtomicU8>),
    /// For each winning move: the rank times the board's cells, plus the number of the cell, row by row.
    Listed(Sorted),
}

/// Some positions in a row.
pub(super) struct Stretch {
    pub ranks: Range<u64>,
    /// What the sorted [`Wins`] have for them.
    sorted: Vec<u64>,
}

impl AllPositions {
    /// Runs the stream, and begins the `work` of going through its board.
    pub fn new(
        job: &Job,
        numbering: Numbering,
        stream: Stream,
        moves: Moves,
        work: &Work,
    ) -> Result<Self, Error> {
        let below = Below::of_board(numbering.board);
        let count = below.count();
        let progress = &job.progress.uncounted();
        let transposes = stream.frame.view.turn() != numbering.turn;
        let parents = Parents { numbering: &below, transposes, end: u64::MAX, progress };
        let wins = match moves {
            Moves::Ignored => {
                Wins::Outcomes(numbering.sort(job, stream, &|batch| batch.is_chosen.clone())?)
            }
            Moves::Counted => Wins::Counted(count_wins(job, stream, &parents)?),
            Moves::Listed => Wins::Listed(list_wins(job, stream, &parents, numbering.board)?),
        };
        work.begin(job)?;
        job.progress.count_to(count);
        Ok(Self { numbering, count, wins })
    }

    /// In order, with so many batches in each. Each can go to a thread of its own.
    pub fn stretches(&self, batches: usize) -> impl Iterator<Item = Result<Stretch, Error>> + Send {
        let length = batches * Batch::room_for(self.numbering.height());
        let (mut rising, scale) = match &self.wins {
            Wins::Outcomes(sorted) => (Some(sorted.ranks()), 1),
            Wins::Counted(_) => (None, 1),
            Wins::Listed(sorted) => (Some(sorted.ranks()), self.numbering.board.cells()),
        };
        (0..self.count).step_by(length).map(move |start| {
            let ranks = start..self.count.min(start + length as u64);
            let inside =
                rising.as_mut().map(|rising| rising.take_next(usize::MAX, ranks.end * scale));
            Ok(Stretch { sorted: inside.transpose()?.unwrap_or_default(), ranks })
        })
    }

    pub fn batches(&self, stretch: Stretch) -> impl Iterator<Item = Batch> {
        let board = self.numbering.board;
        let room = Batch::room_for(self.numbering.height());
        let mut sorted = stretch.sorted.into_iter().peekable();
        stretch.ranks.clone().step_by(room).map(move |start| {
            let end = stretch.ranks.end.min(start + room as u64);
            let mut batch = self.numbering.batch(&mut Vec::from_iter(start..end));
            match &self.wins {
                Wins::Outcomes(_) => {
                    batch.known.iter_mut().for_each(|known| known.outcome = Outcome::N);
                    while let Some(rank) = sorted.next_if(|&rank| rank < end) {
                        batch.known[(rank - start) as usize].outcome = Outcome::P;
                    }
                    return batch;
                }
                Wins::Counted(counts) => {
                    for (known, count) in batch.known.iter_mut().zip(&counts[start as usize..]) {
                        known.winning_moves = count.load(Relaxed);
                    }
                }
                Wins::Listed(_) => {
                    batch.moves.resize(batch.len(), Vec::new());
                    while let Some(win) = sorted.next_if(|&win| win < end * board.cells()) {
                        let (at, cell) = (win - start * board.cells()).div_rem(&board.cells());
                        let (row, col) = (cell as u32).div_rem(&board.cols());
                        batch.moves[at as usize].push(Bite { row: row + 1, col: col + 1 });
                        batch.known[at as usize].winning_moves += 1;
                    }
                }
            }
            for (known, rank) in batch.known.iter_mut().zip(start..) {
                known.outcome = Outcome::p_if(known.winning_moves == 0 && rank > 0);
            }
            batch
        })
    }
}

fn count_wins(job: &Job, stream: Stream, parents: &Parents) -> Result<Vec<AtomicU8>, Error> {
    let counts: Vec<AtomicU8> = bytemuck::zeroed_vec(parents.numbering.count() as usize);
    let sink = EachBatch::new(&stream.frame, |batch: &Batch| {
        parents.for_each(batch, |_, parent| {
            counts[parent as usize].fetch_add(1, Relaxed);
            Ok(())
        })
    });
    stream.run(job, &[&sink])?;
    Ok(counts)
}

fn list_wins(job: &Job, stream: Stream, parents: &Parents, board: Board) -> Result<Sorted, Error> {
    if parents.numbering.count().checked_mul(board.cells()).is_none() {
        return Err(Error::PastLimit(format!("{board} has too many moves to list; ask for less")));
    }
    let sorter = Sorter::of(job)?;
    let sink = EachBatch::new(&stream.frame, |batch: &Batch| {
        let mut wins = Vec::new();
        parents.for_each(batch, |bite, parent| {
            wins.push(
                parent * board.cells() + u64::from((bite.row - 1) * board.cols() + bite.col - 1),
            );
            if wins.len() == WINS_AT_A_TIME {
                sorter.add(&std::mem::take(&mut wins))?;
            }
            Ok(())
        })?;
        Ok(sorter.add(&wins)?)
    });
    stream.run(job, &[&sink])?;
    Ok(sorter.finish())
}
