//! The one place where engines are compared, and where a job that does not fit is refused.
//!
//! To add an engine, put it in the list for each kind of question that it answers, and add its keys.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::Error;
use crate::engines::families::Following;
use crate::engines::grundy::{self, GrundyBlocks};
use crate::engines::hooks::Nim;
use crate::engines::region::LineByLine;
use crate::engines::remoteness::ByParents;
use crate::engines::sieve::{self, Sieve};
use crate::engines::three_row::{self, ThreeRows};
use crate::engines::tiles::{self, Tiles};
use crate::engines::wavefront::{self, Wavefront, WavefrontValues};
use crate::engines::{
    Engine, FamilyFates, Folder, GrundyCounts, Job, Key, Need, Offer, Positions, Question,
    Selected, Settings, ThirdRows, ValuesOf,
};
use crate::game::Board;
use crate::store::Stored;

/// The engines that let the P-positions of a board go by.
const SWEEPS: &[&dyn Engine<Positions>] = &[&ThreeRows, &Sieve, &Tiles, &Wavefront];
/// Those that solve less than a board, or more than the outcomes, and keep it.
const KEEPERS: &[&dyn Engine<Positions>] =
    &[&Nim, &LineByLine, &Following, &ByParents, &WavefrontValues];
const KEYS: &[&[Key]] =
    &[sieve::KEYS, tiles::KEYS, wavefront::KEYS, three_row::KEYS, grundy::KEYS, crate::poset::KEYS];

/// An engine whose rough time is so many times that of an offer is not asked for one.
const OUT_OF_REACH: f64 = 10.0;
/// A second opinion is worth this much longer, however quick the first is.
const SECONDS_FOR_A_SECOND_OPINION: f64 = 0.2;
/// A suggestion leaves this much spare, since the memory that is available changes from run to run.
const SUGGESTED_SHARE: f64 = 0.97;
/// Beyond this, finding the number of cells that would fit takes a noticeable time.
const MOST_CELLS_TO_SUGGEST: u64 = 5000;

type Engines<N> = Vec<&'static dyn Engine<N>>;

/// A kind of question, with the engines that may answer it.
pub(crate) trait Contested: Need {
    fn engines(settings: &Settings, question: &Question<Self>) -> Engines<Self>;
}

impl Contested for Positions {
    fn engines(settings: &Settings, question: &Question) -> Engines<Self> {
        // With a store, every sweep is read from it or is written to it.
        let mut engines: Engines<Self> =
            if settings.store.is_some() { vec![&Stored] } else { SWEEPS.into() };
        let selected = |engine: &&dyn Engine<Self>| engine.selected_by(&settings.tuning);
        if engines.iter().map(selected).contains(&Selected::UnlessFarSlower) {
            engines.retain(|engine| selected(engine) != Selected::No);
        }
        // A whole board is swept, so that stores, clusters and tuning apply to it however small it is.
        let need = question.need;
        if question.region.board().is_none() || !need.can_stream() || need.is_for_play() {
            engines.extend(KEEPERS);
        }
        engines
    }
}

impl Contested for ValuesOf {
    fn engines(_: &Settings, _: &Question<Self>) -> Engines<Self> {
        vec![&LineByLine, &GrundyBlocks, &ByParents, &WavefrontValues]
    }
}

impl Contested for GrundyCounts {
    fn engines(_: &Settings, _: &Question<Self>) -> Engines<Self> {
        vec![&GrundyBlocks, &WavefrontValues]
    }
}

impl Contested for FamilyFates {
    fn engines(_: &Settings, _: &Question<Self>) -> Engines<Self> {
        vec![&ThreeRows, &Following]
    }
}

impl Contested for ThirdRows {
    fn engines(_: &Settings, _: &Question<Self>) -> Engines<Self> {
        vec![&ThreeRows]
    }
}

#[cfg(feature = "figures")]
impl Contested for crate::engines::Sheet {
    fn engines(_: &Settings, _: &Question<Self>) -> Engines<Self> {
        vec![&ThreeRows]
    }
}

/// All that `--tune` can set.
pub(crate) fn keys() -> Vec<Key> {
    KEYS.concat()
}

/// An engine that can answer a question.
struct Candidate<N: Need> {
    engine: &'static dyn Engine<N>,
    /// On one thread.
    rough_seconds: f64,
    selected: Selected,
}

/// The quickest comes first.
fn candidates<N: Contested>(settings: &Settings, question: &Question<N>) -> Vec<Candidate<N>> {
    let candidate = |engine: &'static dyn Engine<N>| {
        let rough_seconds = engine.rough_seconds(settings, question)?;
        Some(Candidate { engine, rough_seconds, selected: engine.selected_by(&settings.tuning) })
    };
    let mut able = N::engines(settings, question).into_iter().filter_map(candidate).collect_vec();
    able.sort_by(|a, b| a.rough_seconds.total_cmp(&b.rough_seconds));
    able
}

/// An offer, and whether it goes before cheaper ones if it fits.
struct Bid<R> {
    offer: Offer<R>,
    is_preferred: bool,
}

impl<R> Bid<R> {
    fn rank(&self, other: &Self) -> Ordering {
        let is_first = |bid: &Self| bid.is_preferred && bid.offer.price.fits;
        let by_price = self.offer.price.rank(&other.offer.price);
        is_first(other).cmp(&is_first(self)).then(by_price)
    }

    /// Whether it is so good that `candidate` need not make a plan.
    fn rules_out<N: Need>(&self, candidate: &Candidate<N>, settings: &Settings) -> bool {
        let slack = match candidate.selected {
            Selected::UnlessTooLarge => f64::INFINITY,
            Selected::UnlessFarSlower if !self.is_preferred => SECONDS_FOR_A_SECOND_OPINION,
            _ => 0.0,
        };
        let seconds = candidate.rough_seconds / settings.threads.get() as f64;
        self.offer.price.fits && seconds >= OUT_OF_REACH * self.offer.seconds() + slack
    }
}

/// The cheapest offer that fits, or else the leanest.
pub(crate) fn best<N: Contested>(
    settings: &Settings,
    question: &Question<N>,
) -> Result<Offer<N::Reply>, Error> {
    let candidates = candidates(settings, question);
    let has_first_choice = candidates.iter().any(|x| x.selected == Selected::UnlessTooLarge);
    let preferred =
        if has_first_choice { Selected::UnlessTooLarge } else { Selected::UnlessFarSlower };
    let mut bids: Vec<Bid<N::Reply>> = Vec::new();
    let mut past_limit = None;
    for candidate in candidates {
        if bids.iter().any(|bid| bid.rules_out(&candidate, settings)) {
            continue;
        }
        match candidate.engine.offer(settings, question) {
            Ok(offer) => {
                let is_preferred = offer.is_at_hand || candidate.selected == preferred;
                bids.push(Bid { offer, is_preferred });
            }
            Err(error @ Error::PastLimit(_)) => past_limit = Some(error),
            Err(error) => return Err(error),
        }
    }
    let best = bids.into_iter().min_by(Bid::rank).map(|bid| bid.offer);
    match (best, past_limit) {
        // The bounding box of such a region is so large that its price would say nothing.
        (Some(best), Some(error)) if !best.price.fits && question.region.board().is_none() => {
            Err(error)
        }
        (Some(best), _) => Ok(best),
        (None, error) => Err(error.expect("some engine can answer any question")),
    }
}

/// The best offer if it fits, or else a refusal.
pub(crate) fn accept<N: Contested>(
    settings: &Settings,
    question: &Question<N>,
) -> Result<Offer<N::Reply>, Error> {
    let offer = best(settings, question)?;
    match offer.past_limit {
        Some(error) => Err(error),
        None if offer.price.fits => Ok(offer),
        None => Err(refusal(settings, question, &offer)),
    }
}

/// The same, and adds the offer to the job's plan.
pub(crate) fn admit<N: Contested>(
    job: &Job,
    question: &Question<N>,
) -> Result<Offer<N::Reply>, Error> {
    let offer = accept(job.settings, question)?;
    offer.announce(job);
    Ok(offer)
}

/// Admits the question, and starts the offer.
pub(crate) fn ask<N: Contested>(job: &Job, question: &Question<N>) -> Result<N::Reply, Error> {
    admit(job, question)?.start(job)
}

/// The rough time of the quickest engine, whether or not it fits.
pub(crate) fn rough_seconds<N: Contested>(settings: &Settings, question: &Question<N>) -> f64 {
    candidates(settings, question).first().map_or(f64::INFINITY, |first| first.rough_seconds)
}

/// The advice comes from asking the same question about less, or with a disk, so whatever is advised is
/// admitted.
fn refusal<N: Contested>(
    settings: &Settings,
    question: &Question<N>,
    leanest: &Offer<N::Reply>,
) -> Error {
    let mut error = settings.too_large(&leanest.name, leanest.price.estimate.memory_bytes);
    let Error::TooLarge { largest, most_cells, fits_with_store, fits_with_scratch, .. } =
        &mut error
    else {
        return error;
    };
    let fits = |settings: &Settings, question: &Question<N>| {
        best(settings, question).is_ok_and(|offer| offer.price.fits)
    };
    let tighter = settings.with_memory((settings.memory as f64 * SUGGESTED_SHARE) as u64);
    let region = &question.region;
    if let Some(board) = region.board() {
        *largest = largest_like(board, |board| fits(&tighter, &question.with_region(board.into())));
    } else if region.cells() <= MOST_CELLS_TO_SUGGEST {
        let fewer = Vec::from_iter(1..region.cells());
        let fits = |&cells: &u64| fits(&tighter, &question.with_region(region.with_cells(cells)));
        *most_cells = fewer[..fewer.partition_point(fits)].last().copied();
    }
    if settings.store.is_none() {
        *fits_with_store = fits(&tighter.with_store(Some(Folder::Supposed)), question);
    }
    if settings.scratch.as_ref().is_none_or(Folder::is_in_memory) {
        *fits_with_scratch =
            fits(&Settings { scratch: Some(Folder::Supposed), ..tighter }, question);
    }
    error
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
