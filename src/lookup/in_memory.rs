//! P-positions that are kept in memory from a sweep, to be looked up by sweep rank.

use crate::Error;
use crate::engines::sieve::{self, List};
use crate::engines::{
    Collector, Coverage, EachAsked, FewRows, Frame, Interest, LookUp, RankSet, Ranked, Settings,
    Solution, SolvedBlock, Statistic, SweepRanking, few_rows,
};
use crate::game::{Batch, Board};

/// A block with fewer P-positions is not worth a list of its own.
const LEAST_IN_LIST: usize = 32;

/// A block's P-positions.
#[derive(Debug)]
struct Listed {
    /// The rank of the block's first position.
    first: u64,
    list: List,
    /// A bit for each stretch of 2^`shift` positions: whether it has any. Nearly all look-ups are
    /// of N-positions, and most of those end here.
    is_occupied: Box<[u8]>,
    shift: u32,
}

impl Listed {
    fn new(first: u64, ranks: &[u32]) -> Self {
        // From four to eight bits for each.
        let last = ranks[ranks.len() - 1] as usize;
        let shift = (last / (4 * ranks.len())).max(1).ilog2();
        let mut is_occupied = vec![0; (last >> shift) / 8 + 1].into_boxed_slice();
        ranks
            .iter()
            .map(|rank| rank >> shift)
            .for_each(|x| is_occupied[x as usize / 8] |= 1 << (x % 8));
        Self { first, list: List::new(ranks, &mut Vec::new()), is_occupied, shift }
    }

    #[inline]
    fn contains(&self, rank: u64) -> bool {
        u32::try_from(rank - self.first).is_ok_and(|bit| {
            let stretch = (bit >> self.shift) as usize;
            self.is_occupied.get(stretch / 8).is_some_and(|byte| byte >> (stretch % 8) & 1 == 1)
                && self.list.view().contains(bit)
        })
    }
}

#[derive(Debug, Default)]
pub(super) struct SweepRanks {
    lists: Vec<Listed>,
    loose: Vec<u64>,
}

impl SweepRanks {
    /// What all the P-positions of `board` take. Thin boards and forced cuts have tiny blocks.
    pub fn bytes(settings: &Settings, board: Board) -> f64 {
        let are_loose = board.wide().rows() <= 3 || sieve::is_forced(&settings.tuning);
        board.about_p_positions() * if are_loose { 16.0 } else { 3.5 }
    }
}

impl RankSet for &SweepRanks {
    #[inline]
    fn contains(&mut self, rank: u64) -> Result<bool, Error> {
        let before = &self.lists[..self.lists.partition_point(|list| list.first <= rank)];
        Ok(before.last().is_some_and(|list| list.contains(rank))
            || self.loose.binary_search(&rank).is_ok())
    }
}

/// A board whose P-positions have been kept and sorted.
#[derive(Debug)]
pub(super) struct InMemory(Coverage, SweepRanks);

impl InMemory {
    pub fn new(collector: Collector<Keep>) -> Self {
        let mut kept = collector.take_total();
        kept.lists.sort_unstable_by_key(|list| list.first);
        kept.loose.sort_unstable();
        Self(collector.statistic.coverage, kept)
    }
}

impl Solution for InMemory {
    fn look_up(&self) -> Box<dyn LookUp + '_> {
        Box::new(Ranked(&self.0, &self.1))
    }
}

/// Keeps P-positions by their sweep ranks.
pub(super) struct Keep {
    coverage: Coverage,
    ranking: SweepRanking,
    /// If not all: those among these, which rise.
    among: Option<Vec<u64>>,
    interest: Interest,
    bitten_from: Option<Vec<FewRows>>,
}

impl Keep {
    /// All that a sweep shows, or only what answering for some `positions` looks up.
    pub fn collector(
        frame: &Frame,
        head_columns: usize,
        positions: Option<&EachAsked>,
        threads: usize,
    ) -> Collector<Self> {
        let coverage = Coverage::of(frame.clone(), head_columns);
        let among = positions.map(|positions| coverage.wanted(positions));
        let ranking = SweepRanking::new(frame.view.swept, head_columns);
        let interest = positions.map_or(Interest::Positions, |positions| {
            let mut steps = 0;
            positions(&mut |rows| steps = steps.max(rows.corners() as usize));
            // A bite adds at most one.
            Interest::FewSteps(steps + 1)
        });
        let view = frame.view;
        let bitten_from = positions.filter(|_| view.is_thin()).map(|x| as_few_rows(x, view.swept));
        Collector::new(Self { coverage, ranking, among, interest, bitten_from }, frame, threads)
    }
}

/// Those of `positions` that fit in a thin board, turned as they do.
fn as_few_rows(positions: &EachAsked, board: Board) -> Vec<FewRows> {
    let mut all = Vec::new();
    let mut columns = Vec::new();
    positions(&mut |rows| {
        let turned = rows.turned_to(&mut columns, |rows| rows.fit_in(board));
        all.extend(turned.map(|(rows, _)| few_rows(&rows)));
    });
    all
}

impl Statistic for Keep {
    type Total = SweepRanks;

    fn empty(&self) -> SweepRanks {
        SweepRanks::default()
    }

    fn interest(&self) -> Interest {
        self.interest
    }

    fn bitten_from(&self) -> Option<&[FewRows]> {
        self.bitten_from.as_deref()
    }

    fn add(&self, kept: &mut SweepRanks, batch: &Batch) {
        batch.for_each(|facts| {
            let rank = self.coverage.number(facts.unturned);
            if self.among.as_ref().is_none_or(|wanted| wanted.binary_search(&rank).is_ok()) {
                kept.loose.push(rank);
            }
        });
    }

    fn add_block(&self, kept: &mut SweepRanks, _: &Frame, block: &SolvedBlock) {
        let first = self.ranking.of_head(block.tails.ranking, block.head);
        let ranks = block.tails.ranks;
        match &self.among {
            None if ranks.len() >= LEAST_IN_LIST => kept.lists.push(Listed::new(first, ranks)),
            None => kept.loose.extend(ranks.iter().map(|&rank| first + u64::from(rank))),
            Some(wanted) => {
                let least = first + u64::from(ranks[0]);
                let most = first + u64::from(ranks[ranks.len() - 1]);
                let inside = wanted[wanted.partition_point(|&rank| rank < least)..]
                    .iter()
                    .take_while(|&&rank| rank <= most);
                kept.loose.extend(
                    inside.filter(|&&rank| ranks.binary_search(&((rank - first) as u32)).is_ok()),
                );
            }
        }
    }

    fn merge(&self, kept: &mut SweepRanks, other: SweepRanks) {
        kept.lists.extend(other.lists);
        kept.loose.extend(other.loose);
    }
}
