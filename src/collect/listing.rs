//! The positions of a board that the sieve solves, one after another in lexicographic order.

use std::ops::Range;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;

use super::Parents;
use super::sorter::{Sorted, Sorter};
use crate::Error;
use crate::engines::{Estimate, SolvedBlock, Watcher};
use crate::game::{Below, Board, Facts, Outcome, Ranking, Rows};
use crate::runtime::Magnitude;
use crate::solver::{Job, Solver, View, Work};

const STRETCH_LEN: u64 = 1 << 16;

/// Which positions a listing goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    PPositions,
    All,
    /// All, each with its number of winning moves.
    AllWithMoves,
}

pub(crate) type Keep<'a> = &'a (dyn Fn(Facts) -> bool + Sync);
pub(crate) type Visit<'a> = &'a mut dyn FnMut(Facts) -> Result<(), Error>;

impl Extent {
    /// A P-position has no winning move, so among those alone none need be counted.
    pub fn of(only_p: bool, counts_moves: bool) -> Self {
        match (only_p, counts_moves) {
            (true, _) => Self::PPositions,
            (false, false) => Self::All,
            (false, true) => Self::AllWithMoves,
        }
    }

    /// What a listing of `board` holds, with a column of a table for each row.
    pub fn bytes(self, solver: &Solver, board: Board) -> Magnitude {
        let known = match self {
            // At most one bite in each row or column wins, so a count fits in a byte.
            Self::AllWithMoves => Magnitude::positions(board) + Magnitude::of(1e6),
            Self::PPositions | Self::All => Sorter::bytes(Estimate::p_positions(board), solver),
        };
        known + Magnitude::cells(board) * 24.0 + Magnitude::of(300.0 * f64::from(board.rows()))
    }

    /// About how many positions of `board` it goes through.
    pub fn count(self, board: Board) -> Magnitude {
        if self == Self::PPositions {
            Estimate::p_positions(board)
        } else {
            Magnitude::positions(board)
        }
    }

    /// Going through the positions once they are solved, at so many seconds for each.
    pub fn work(self, solver: &Solver, board: Board, seconds_each: f64) -> Work {
        let count = self.count(board);
        Work::new(
            format!("going through {board}"),
            count.value() * seconds_each,
            self.bytes(solver, board),
        )
    }
}

/// Sorts the ranks, in the board asked for, of the P-positions that `keep` accepts.
struct Sorting<'a> {
    view: View,
    ranking: &'a Ranking,
    keep: Keep<'a>,
    sorter: Sorter,
}

impl Watcher for Sorting<'_> {
    fn watch(&self, block: &SolvedBlock) -> Result<(), Error> {
        let (all_rows, mut ranks, mut columns) =
            (self.view.asked().rows() as usize, Vec::new(), Vec::new());
        self.view.for_each_unturned(block, |rows| {
            let facts = Facts::of_p_position(rows, self.view.transposed);
            if (self.keep)(facts) {
                ranks.push(self.ranking.rank(all_rows, facts.rows(&mut columns).iter().copied()));
            }
        });
        Ok(self.sorter.add(&ranks)?)
    }
}

fn sort(job: &Job, board: Board, keep: Keep) -> Result<(Sorted, Ranking), Error> {
    let source = job.open(board, &|board| Extent::PPositions.bytes(job, board))?;
    let (ranking, sorter) = (Ranking::new(board), Sorter::of(job)?);
    let sorting = Sorting { view: source.view, ranking: &ranking, keep, sorter };
    source.run(&[&sorting])?;
    Ok((sorting.sorter.finish(), ranking))
}

/// Visits the P-positions that `keep`, which runs on all threads, accepts. `work` is the visiting.
pub(crate) fn p_positions(
    job: &Job,
    board: Board,
    work: &Work,
    keep: Keep,
    visit: Visit,
) -> Result<(), Error> {
    let (sorted, ranking) = sort(job, board, keep)?;
    job.begin(work)?;
    job.progress.count_to(sorted.count());
    let mut lengths = vec![0; board.rows() as usize];
    sorted.ranks().try_for_each(|rank| {
        ranking.unrank(rank?, &mut lengths);
        visit(Facts::of_p_position(Rows::new(&lengths), false))?;
        job.progress.advance(1)
    })
}

/// A solved board, all of whose positions can be gone through, the empty one too.
pub(crate) struct AllPositions {
    board: Board,
    numbering: Below,
    p_ranks: Option<Sorted>,
    /// By rank, if they were counted.
    winning_moves: Vec<AtomicU8>,
}

/// Some positions in a row.
pub(crate) struct Stretch<'a> {
    all: &'a AllPositions,
    ranks: Range<u64>,
    p_ranks: Vec<u64>,
}

impl AllPositions {
    /// Solves `board`, and begins the `work` of going through it.
    pub fn new(job: &Job, board: Board, extent: Extent, work: &Work) -> Result<Self, Error> {
        let all = if extent == Extent::AllWithMoves {
            let source = job.open(board, &|board| extent.bytes(job, board))?;
            let (numbering, progress) = (Below::of_board(board), &job.progress.uncounted());
            let winning_moves: Vec<_> = (0..numbering.count()).map(|_| AtomicU8::new(0)).collect();
            let visit = |parent: u64| _ = winning_moves[parent as usize].fetch_add(1, Relaxed);
            let parents = Parents {
                view: source.view,
                numbering: &numbering,
                end: u64::MAX,
                progress,
                visit,
            };
            source.run(&[&parents])?;
            Self { board, numbering, p_ranks: None, winning_moves }
        } else {
            let p_ranks = Some(sort(job, board, &|_| true)?.0);
            Self { board, numbering: Below::of_board(board), p_ranks, winning_moves: Vec::new() }
        };
        job.begin(work)?;
        job.progress.count_to(all.numbering.count());
        Ok(all)
    }

    /// In order. Each can go to a thread of its own.
    pub fn stretches(&self) -> impl Iterator<Item = Result<Stretch<'_>, Error>> + Send {
        let (count, mut p_ranks) =
            (self.numbering.count(), self.p_ranks.iter().flat_map(Sorted::ranks).peekable());
        (0..count).step_by(STRETCH_LEN as usize).map(move |start| {
            let ranks = start..count.min(start + STRETCH_LEN);
            let inside =
                p_ranks.peeking_take_while(|rank| !matches!(rank, Ok(rank) if *rank >= ranks.end));
            Ok(Stretch { all: self, p_ranks: inside.try_collect()?, ranks })
        })
    }
}

impl Stretch<'_> {
    /// Visits the positions, or with `transposed` their transposes, and counts them as done.
    pub fn for_each(
        self,
        job: &Job,
        transposed: bool,
        mut visit: impl FnMut(Facts) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let AllPositions { board, numbering, winning_moves, .. } = self.all;
        let (mut lengths, mut p_ranks) =
            (numbering.unrank(self.ranks.start), self.p_ranks.into_iter().peekable());
        for rank in self.ranks.clone() {
            let (is_p, winning_moves) =
                match winning_moves.get(rank as usize).map(|x| x.load(Relaxed)) {
                    Some(count) => (count == 0 && rank > 0, count),
                    None => (p_ranks.next_if_eq(&rank).is_some(), 0),
                };
            visit(Facts {
                winning_moves,
                ..Facts::new(Rows::new(&lengths), transposed, Outcome::p_if(is_p))
            })?;
            job.progress.check()?;
            Rows::advance(&mut lengths, *board);
        }
        job.progress.advance(self.ranks.end - self.ranks.start)
    }
}
