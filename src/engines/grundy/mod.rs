//! Grundy values of every position. As in the sieve, a board is cut into blocks, and a block is
//! freed after the last block that reads it.
//!
//! The poison cannot be taken, so the lone poison has the value 0. A head keeps one value for each
//! position of its block. While the block is solved each position has a set of the values that it
//! can move to, which head bites fill and widening copies, and its value is that set's mex.

mod block;
mod offer;
mod tails;

pub(crate) use offer::{GrundyBlocks, KEYS};

use std::sync::Arc;

use self::block::Sets;
use self::tails::Tails;
use crate::Error;
use crate::engines::{
    Cut, Estimate, Head, HeadId, Heads, LevelOrder, Levels, Results, Sample, Values,
};
use crate::game::{Board, Magnitude, Ranking};
use crate::kernel::{Cpu, InstructionSet, OnCpu};
use crate::runtime::{Control, Progress, thread_pool};

pub(crate) type Value = u16;

/// A block's sets then take at most 1 MB, and stay in the second cache.
const BLOCK: u64 = 1 << 14;

/// The values of all positions that start with one head, in the order of their ranks.
pub(crate) struct ValuedBlock<'a> {
    pub first_rank: u64,
    pub values: &'a [Value],
    pub head_cells: u32,
    pub tail_cells: &'a [u32],
}

pub(crate) struct Sweeper<'a> {
    pub threads: usize,
    pub instruction_set: InstructionSet,
    /// The most positions in a block, if not the usual number.
    pub block: Option<u64>,
    pub progress: &'a Progress,
}

fn seconds(board: Board, threads: usize) -> Magnitude {
    let cells = board.cells() as f64;
    let each = 1e-8 + cells * if cells < 512.0 { 1.4e-10 } else { 3.6e-10 };
    Magnitude::positions(board) * (each / threads as f64) + Magnitude::of(0.002)
}

impl Sweeper<'_> {
    fn cut(&self, board: Board) -> Cut {
        Cut::by_size(board, 0, self.block.map_or(BLOCK, |block| block.min(1 << 16)))
    }

    /// What the wide `board` takes, and whether its values and heads can be numbered at all.
    pub fn estimate(&self, board: Board) -> (Estimate, bool) {
        let positions = Magnitude::positions(board);
        let cells = board.cells() as f64;
        let threads = self.threads as f64;
        let seconds = seconds(board, self.threads);
        if board.cells() > Values::MOST_CELLS || board.positions().is_none() {
            return (Estimate::new(seconds, positions * 0.5), false);
        }
        let cut = self.cut(board);
        let live_share = Sample::new(board).profile(&cut).live_share;
        let heads = Heads::new(cut).count();
        let block = (BLOCK as f64).max(board.cols().into()).min(positions.value());
        let sets = threads.min(heads as f64) * block * (cells / 512.0 + 1.0).floor() * 64.0;
        let tables = block * f64::from(board.rows()) * 80.0;
        // Freed values of many sizes leave gaps in each thread's heap.
        let held = sets + tables + 60.0 * heads as f64 + 1.2e6 * threads.min(heads as f64);
        let bytes = positions * (2.0 * live_share) + Magnitude::of(held);
        (Estimate::new(seconds, bytes), heads < HeadId::MAX.into())
    }

    /// Solves the wide `board`, and calls `visit` with each block, on any thread. The empty board
    /// is in no block.
    pub fn solve(&self, board: Board, visit: &(dyn Fn(&ValuedBlock) + Sync)) -> Result<(), Error> {
        let ranking = Ranking::new(board);
        let heads = &Heads::new(self.cut(board));
        self.progress.count_to(board.positions().unwrap_or(0));
        let LevelOrder { heads: order, sizes } = &heads.in_level_order();
        let control = &Control::default();
        thread_pool(self.threads.min(order.len()))?.install(|| {
            let tails = Tails::for_cut(&heads.cut, &ranking);
            let results = Results::new(heads, sizes);
            let levels = Levels { heads, order, control, progress: self.progress };
            self.instruction_set.run(&Sweep { ranking, levels, tails, results, visit })
        })
    }
}

struct Sweep<'a> {
    ranking: Ranking,
    levels: Levels<'a>,
    /// By number of rows.
    tails: Vec<Tails>,
    results: Results<'a, Arc<[Value]>>,
    visit: &'a (dyn Fn(&ValuedBlock) + Sync),
}

/// The values that one bite in the head leaves.
struct Bitten {
    head: HeadId,
    /// Where they start in that head's block.
    start: usize,
    /// The width to which the bite clips the tail.
    width: u32,
}

/// What one thread works in.
struct Space {
    sources: Vec<Bitten>,
    values: Vec<Value>,
    sets: Sets,
}

impl OnCpu for &Sweep<'_> {
    type Output = Result<(), Error>;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output {
        let start = || Ok(Space { sources: vec![], values: vec![], sets: Sets::new(self.cells()) });
        self.levels.run(start, |space, id, head| self.solve(cpu, id, head, space)).map(drop)
    }
}

impl Sweep<'_> {
    fn cells(&self) -> Value {
        self.levels.heads.cut.board().cells() as Value
    }

    /// Returns the number of positions in the block.
    fn solve<C: Cpu>(
        &self,
        cpu: C,
        id: HeadId,
        head: Head,
        Space { sources, values, sets }: &mut Space,
    ) -> Result<u64, Error> {
        let Self { ranking, levels: Levels { heads, control, .. }, results, .. } = self;
        let (rows, width) = heads.cut.block(head);
        sources.clear();
        heads.all_row_bites(head, 0..u32::MAX, |bite| {
            let start = ranking.rank(bite.fallen.len() + rows, bite.fallen.iter().copied());
            sources.push(Bitten { head: bite.leaves, start: start as usize, width: bite.width });
            true
        });
        let tails = &self.tails[rows];
        let mut sources = &sources[..];
        sets.clear();
        for clip in 0..=width {
            let now;
            (now, sources) = sources.split_at(sources.partition_point(|x| x.width == clip));
            let len = ranking.count(rows, clip) as usize;
            let fetched = now.iter().map(|source| results.fetch(source.head, control));
            let fetched = fetched.collect::<Result<Vec<_>, _>>()?;
            let reached =
                fetched.iter().flatten().zip(now).map(|(values, x)| &values[x.start..][..len]);
            sets.widen(tails, len);
            sets.add(cpu, &reached.collect::<Vec<_>>());
        }
        values.clear();
        if id == 0 {
            // No mex reaches this value, so moving to the empty board counts for nothing.
            values.push(self.cells());
        }
        let skipped = values.len();
        sets.solve(cpu, tails, values);
        results.put(head, Some(values[..].into()));
        (self.visit)(&ValuedBlock {
            first_rank: ranking.rank(head.rows.len() + rows, head.rows.iter().copied())
                + skipped as u64,
            values: &values[skipped..],
            head_cells: head.rows.iter().sum(),
            tail_cells: &tails.cells[skipped..values.len()],
        });
        Ok(values.len() as u64)
    }
}

#[cfg(test)]
mod tests;
