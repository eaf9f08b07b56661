//! A region whose positions an engine keeps, to be looked up or gone through.

use super::{Frame, Moves, Reader, Sink, Solution, Values, View};
use crate::Error;
use crate::engines::Job;
use crate::game::{Batch, Facts, Outcome, Region, RegionRanking};

pub(crate) struct Kept {
    pub region: Region,
    pub solution: Box<dyn Solution>,
}

impl Kept {
    pub fn frame(&self) -> Frame {
        let asked = self.region.bounding_box();
        View::whole(asked, asked).into()
    }

    /// Shows `sink` each position, or without `moves` each P-position.
    pub fn show(&self, job: &Job, moves: Option<Moves>, sink: &dyn Sink) -> Result<(), Error> {
        match self.solution.show_quickly(job, moves, sink) {
            Some(shown) => shown,
            None => self.show_by_looking_up(job, moves, sink),
        }
    }

    fn show_by_looking_up(
        &self,
        job: &Job,
        moves: Option<Moves>,
        sink: &dyn Sink,
    ) -> Result<(), Error> {
        let ranking = RegionRanking::new(&self.region);
        let room = Batch::room_for(self.region.bounding_box().rows() as usize);
        for start in (0..ranking.count()).step_by(room) {
            job.progress.check()?;
            let ranks = Vec::from_iter((start..ranking.count()).take(room));
            let mut batch = self.look_up(&ranking, &ranks, Some(Moves::Counted))?;
            if moves.is_none() {
                Batch::narrow(&mut batch.is_chosen, &batch.known, |x| x.outcome == Outcome::P);
            }
            sink.take(&batch)?;
        }
        Ok(())
    }

    /// All that is known of the positions with these ranks. Without `moves`, they are known to be P.
    pub fn look_up(
        &self,
        ranking: &RegionRanking,
        ranks: &[u64],
        moves: Option<Moves>,
    ) -> Result<Batch, Error> {
        const HELD: &str = "it is in the region";
        let mut reader = Reader::new(&*self.solution);
        let mut batch = Batch::with_room(ranks.len());
        let mut lengths = Vec::new();
        for &rank in ranks {
            let rows = ranking.unrank(rank, &mut lengths);
            let (outcome, winning) = match moves {
                None => (Outcome::P, Vec::new()),
                Some(Moves::Ignored) => (reader.outcome(rows)?.expect(HELD), Vec::new()),
                Some(Moves::Counted | Moves::Listed) => {
                    let answer = reader.answer(rows)?.expect(HELD);
                    (answer.outcome, answer.winning_moves)
                }
            };
            let Values { grundy, remoteness } = reader.values(rows);
            let winning_moves = winning.len() as u8;
            batch.push(Facts {
                winning_moves,
                grundy,
                remoteness,
                ..Facts::new(rows, false, outcome)
            });
            batch.moves.push(winning);
        }
        Ok(batch)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use proptest::prelude::*;

    use super::*;
    use crate::engines::region::LineByLine;
    use crate::engines::{EachBatch, Engine, Found, Positions, Question, Settings, Usage};

    type Show = fn(&Kept, &Job, Option<Moves>, &dyn Sink) -> Result<(), Error>;

    fn shown(
        kept: &Kept,
        job: &Job,
        moves: Option<Moves>,
        show: Show,
    ) -> Vec<(Vec<u32>, bool, u8)> {
        let all = Mutex::new(Vec::new());
        let sink = EachBatch::new(&kept.frame(), |batch: &Batch| {
            batch.for_each(|facts| {
                let rows = facts.rows(&mut Vec::new()).to_vec();
                all.lock().unwrap().push((rows, facts.outcome == Outcome::P, facts.winning_moves));
            });
            Ok(())
        });
        show(kept, job, moves, &sink).unwrap();
        let mut all = all.into_inner().unwrap();
        all.sort();
        all
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(30))]

        #[test]
        fn the_quick_way_shows_what_looking_up_does((region, _) in crate::game::regions()) {
            let settings = Settings::new();
            let job = Job::new(&settings);
            let question = Question::new(region, Positions::used(Usage::All(Moves::Counted)));
            let found = LineByLine.offer(&settings, &question).unwrap().start(&job).unwrap();
            let Found::Kept(kept) = found else { panic!("a region is kept") };
            for moves in [None, Some(Moves::Counted)] {
                let looked_up = shown(&kept, &job, moves, Kept::show_by_looking_up);
                prop_assert!(!looked_up.is_empty());
                prop_assert_eq!(shown(&kept, &job, moves, Kept::show), looked_up);
            }
        }
    }
}
