//! The one place where an engine is chosen, and where a job that does not fit is refused.

use std::path::PathBuf;

use itertools::Itertools;

use crate::Error;
use crate::engines::{
    Engine, Offer, Question, Reply, Standing, families, grundy, hooks, region, saved, sieve,
    three_row, tiles,
};
use crate::game::Board;
use crate::runtime::disk;
use crate::solver::{Job, Solver};
use crate::{store, survey};

const ENGINES: &[&dyn Engine] = &[
    &saved::Recall,
    &store::Stored,
    &hooks::Nim,
    &three_row::ThreeRows,
    &sieve::Sieve,
    &tiles::Tiles,
    &region::LineByLine,
    &families::Following,
    &grundy::GrundyBlocks,
    &survey::BoardByBoard,
];

/// An engine whose rough time is so many times that of an offer is not asked for one.
const OUT_OF_REACH: f64 = 10.0;
/// A second opinion is worth this much longer, however quick the first is.
const SECONDS_FOR_A_SECOND_OPINION: f64 = 0.2;
/// A suggestion leaves this much spare, since the memory that is available changes from run to run.
const SUGGESTED_SHARE: f64 = 0.97;
/// Beyond this, finding the number of cells that would fit takes a noticeable time.
const MOST_CELLS_TO_SUGGEST: u64 = 5000;

impl Solver {
    /// The quickest offer that fits, or else the leanest.
    pub(crate) fn choose<'a>(&self, question: &Question<'a>) -> Result<Offer<'a>, Error> {
        let mut offers = Vec::new();
        let mut past_limit = None;
        for (rough_seconds, engine) in self.able_engines(question) {
            if offers.iter().any(|offer| self.is_out_of_reach(rough_seconds, offer)) {
                break;
            }
            match engine.offer(self, question) {
                Ok(offer) => offers.push(offer),
                Err(error @ Error::PastLimit(_)) => past_limit = Some(error),
                Err(error) => return Err(error),
            }
        }
        match (offers.into_iter().min_by(best_first), past_limit) {
            // The bounding box of such a region is so large that its price would say nothing.
            (Some(best), Some(error)) if !best.price.fits && question.region.board().is_none() => {
                Err(error)
            }
            (Some(best), _) => Ok(best),
            (None, error) => Err(error.expect("some engine can answer any question")),
        }
    }

    /// The chosen offer if it fits, or else a refusal.
    pub(crate) fn accept<'a>(&self, question: &Question<'a>) -> Result<Offer<'a>, Error> {
        let offer = self.choose(question)?;
        match offer.past_limit {
            Some(error) => Err(error),
            None if offer.price.fits => Ok(offer),
            None => Err(self.refusal(question, &offer)),
        }
    }

    /// The rough time of the quickest engine, whether or not it fits.
    pub(crate) fn rough_seconds(&self, question: &Question) -> f64 {
        self.able_engines(question).next().map_or(f64::INFINITY, |(seconds, _)| seconds)
    }

    /// Each with its rough time, the quickest first.
    fn able_engines(&self, question: &Question) -> std::vec::IntoIter<(f64, &'static dyn Engine)> {
        let able = ENGINES.iter().filter_map(|&x| Some((x.rough_seconds(self, question)?, x)));
        able.sorted_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn is_out_of_reach(&self, rough_seconds: f64, offer: &Offer) -> bool {
        let slack = if self.tuning.forces_sieve() && offer.standing == Standing::Usual {
            SECONDS_FOR_A_SECOND_OPINION
        } else {
            0.0
        };
        let seconds = rough_seconds / self.threads.get() as f64;
        offer.price.fits && seconds >= OUT_OF_REACH * offer.seconds() + slack
    }

    /// The advice comes from asking the same question about less, or with a disk, so whatever is
    /// advised is admitted.
    fn refusal(&self, question: &Question, leanest: &Offer) -> Error {
        let mut error = self.too_large(&leanest.name, leanest.price.estimate.memory_bytes);
        let Error::TooLarge { largest, most_cells, fits_with_store, fits_with_scratch, .. } =
            &mut error
        else {
            return error;
        };
        let fits = |solver: &Self, question: &Question| {
            solver.choose(question).is_ok_and(|x| x.price.fits)
        };
        let tighter = self.clone().memory((self.memory as f64 * SUGGESTED_SHARE) as u64);
        let region = &question.region;
        if let Some(board) = region.board() {
            *largest =
                largest_like(board, |board| fits(&tighter, &question.with_region(board.into())));
        } else if region.cells() <= MOST_CELLS_TO_SUGGEST {
            let fewer = Vec::from_iter(1..region.cells());
            let fits =
                |&cells: &u64| fits(&tighter, &question.with_region(region.with_cells(cells)));
            *most_cells = fewer[..fewer.partition_point(fits)].last().copied();
        }
        // No folder has the empty name, so these are folders on a disk with nothing in them.
        let lacks_scratch = self.scratch.as_deref().is_none_or(disk::is_in_memory);
        *fits_with_scratch =
            lacks_scratch && fits(&tighter.clone().scratch(PathBuf::new()), question);
        *fits_with_store = self.store.is_none() && fits(&tighter.store(PathBuf::new()), question);
        error
    }
}

fn best_first(a: &Offer, b: &Offer) -> std::cmp::Ordering {
    match a.price.fits && b.price.fits {
        true => b.standing.cmp(&a.standing).then(a.seconds().total_cmp(&b.seconds())),
        false => a.price.rank(&b.price),
    }
}

impl Job<'_> {
    /// Refuses the question, or else adds the chosen offer to the job's plan.
    pub fn admit<'a>(&self, question: &Question<'a>) -> Result<Offer<'a>, Error> {
        let offer = self.solver.accept(question)?;
        offer.announce(self);
        Ok(offer)
    }

    pub fn ask<'a>(&self, question: &Question<'a>) -> Result<Reply<'a>, Error> {
        self.admit(question)?.start(self)
    }
}

/// The largest smaller board that `fits`: with the same short side if `board` is thin, else with
/// the same proportions.
fn largest_like(board: Board, fits: impl Fn(Board) -> bool) -> Option<Board> {
    let short = u64::from(board.wide().rows());
    let long = u64::from(board.wide().cols());
    let turned = |wide: Board| if board == board.wide() { wide } else { wide.transposed() };
    let sized = |short: u64, long: u64| Board::new(short as u32, long as u32).ok().map(turned);
    let thin = long >= 4 * short && sized(short, 4 * short).is_some_and(&fits);
    let scaled = |to| sized(if thin { short } else { (short * to + long / 2) / long }.max(1), to);
    let mut low = 0;
    let mut high = long;
    while low + 1 < high {
        let middle = low.midpoint(high);
        if scaled(middle).is_some_and(&fits) { low = middle } else { high = middle }
    }
    scaled(low)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_the_last_board_of_the_same_shape_that_fits() {
        let largest = |board: &str| largest_like(board.parse().unwrap(), |x| x.cells() <= 410);
        for (asked, suggested) in
            [("1001x1003", "20x20"), ("100000x4", "102x4"), ("100x200", "14x28")]
        {
            assert_eq!(largest(asked), suggested.parse().ok());
        }
        assert_eq!(largest_like("5x5".parse().unwrap(), |_| false), None);
    }
}
