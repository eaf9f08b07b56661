//! A region with one value for each position by rank: its Grundy value, or its remoteness. Either tells who wins.

use rayon::prelude::*;

use crate::Error;
use crate::engines::{Job, LookUp, Moves, Positions, Sink, Solution, Values, Wanted};
use crate::game::{Batch, Below, Bite, Facts, Known, Outcome, Ranking, Region, Rows, Turn};

#[derive(Debug)]
pub(crate) struct Valued {
    /// Turned to have no more rows than columns.
    region: Region,
    turn: Turn,
    /// All positions with no row longer than its limit.
    numbering: Below,
    kind: Wanted,
    values: Vec<u16>,
}

impl Valued {
    /// To count the winning moves of all positions, it would have to try every bite.
    pub fn can_serve(need: Positions) -> bool {
        need.moves().is_none_or(|moves| moves == Moves::Ignored)
    }

    pub fn bytes(limits: &[u32]) -> f64 {
        2.0 * Below::estimate(limits) + 16.0 * f64::from(limits[0]) * limits.len() as f64 + 1e6
    }

    /// `values` are by rank, with the region turned wide.
    pub fn new(asked: &Region, kind: Wanted, values: Vec<u16>) -> Self {
        let is_wide = asked.bounding_box() == asked.bounding_box().wide();
        let region = if is_wide { asked.clone() } else { asked.transposed() };
        let turn = if is_wide { Turn::AsAsked } else { Turn::Transposed };
        Self { numbering: Below::new(region.limits()), region, turn, kind, values }
    }

    /// The winner makes the last bite, so a P-position has an even remoteness.
    #[inline]
    fn known(&self, rank: u64) -> Known {
        let value = (rank > 0).then(|| self.values[rank as usize]);
        let grundy = value.filter(|_| self.kind.grundy);
        let remoteness = value.filter(|_| self.kind.remoteness);
        let outcome = Outcome::p_if(grundy.or(remoteness.map(|bites| bites % 2)) == Some(0));
        Known { outcome, winning_moves: 0, grundy, remoteness }
    }

    /// Of a board they are unranked together, and of any other region one by one.
    fn batch(&self, ranks: &[u64], ranking: Option<&Ranking>) -> Batch {
        let height = self.region.bounding_box().rows() as usize;
        let mut batch = match ranking {
            Some(ranking) => {
                Batch::unranked(&vec![0; height], 0..height, ranking, &mut ranks.to_vec())
            }
            None => {
                let mut batch = Batch::with_room(ranks.len());
                for lengths in ranks.iter().map(|&rank| self.numbering.unrank(rank)) {
                    batch.push(Facts::of_p_position(Rows::new(&lengths), false));
                }
                batch.is_chosen = batch.chosen_within(&self.region);
                batch
            }
        };
        batch.turn = self.turn;
        batch.known = ranks.iter().map(|&rank| self.known(rank)).collect();
        batch
    }
}

impl Solution for Valued {
    fn look_up(&self) -> Box<dyn LookUp + '_> {
        Box::new(self)
    }

    fn show_quickly(
        &self,
        job: &Job,
        moves: Option<Moves>,
        sink: &dyn Sink,
    ) -> Option<Result<(), Error>> {
        let ranking = self.region.board().map(Ranking::new);
        let room = Batch::room_for(self.region.bounding_box().rows() as usize);
        let is_shown = |&rank: &u64| moves.is_some() || self.known(rank).outcome == Outcome::P;
        let show = |start: usize| {
            let ranks =
                Vec::from_iter((start as u64..self.numbering.count()).take(room).filter(is_shown));
            if !ranks.is_empty() {
                sink.take(&self.batch(&ranks, ranking.as_ref()))?;
            }
            job.progress.check()
        };
        // The empty board has no value.
        Some(
            job.in_pool(|| (1..self.values.len()).into_par_iter().step_by(room).try_for_each(show)),
        )
    }
}

impl LookUp for &Valued {
    fn holds(&self, rows: Rows) -> bool {
        self.region.holds(rows, false)
    }

    fn outcome(&mut self, rows: Rows) -> Result<Outcome, Error> {
        Ok(self.known(self.numbering.rank(&rows)).outcome)
    }

    fn winning_moves(&mut self, rows: Rows) -> Result<Vec<Bite>, Error> {
        let mut moves = Vec::new();
        self.numbering.for_each_child(&rows, |bite, child| {
            moves.extend((self.known(child).outcome == Outcome::P).then_some(bite));
        });
        Ok(moves)
    }

    fn values(&self, rows: Rows) -> Values {
        let Known { grundy, remoteness, .. } = self.known(self.numbering.rank(&rows));
        Values { grundy, remoteness }
    }
}
