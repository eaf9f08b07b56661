//! The three-row table as an engine: for boards of two or three rows, third rows, and sheets.

use super::extent::Extent;
use super::{SIDE, Table};
use crate::Error;
use crate::engines::{
    Engine, Estimate, FamilyFates, Fate, Form, Found, Frame, Job, Key, Need, Offer, Positions,
    Price, Probe, Question, Reach, Selected, Settings, Stream, ThirdRows, Tuning, Usage, View, Way,
    Work, on_threads,
};
use crate::game::Region;
use crate::runtime::Progress;

/// The rows and the columns that are solved together.
const TILE: Key = Key::number("tile", "rows");
pub(crate) const KEYS: &[Key] = &[TILE];

/// To take a P-position out of its tile, for a sink that wants them all.
const SECONDS_TO_SHOW: f64 = 6e-9;
const PROBED_ROWS: u32 = 5000;
/// In the engine, in its reply and in a table.
const BYTES_PER_FATE: f64 = 220.0;

static PROBE: Probe = Probe::new(|instruction_set| {
    let solve =
        || Table::new(1, instruction_set, &Progress::default()).fates(PROBED_ROWS).map(drop);
    Probe::time(Extent::of_fates(PROBED_ROWS).estimate(1).seconds, solve)
});

pub(crate) struct ThreeRows;

impl Engine<Positions> for ThreeRows {
    fn rough_seconds(&self, _: &Settings, question: &Question) -> Option<f64> {
        let is_thin = (2..=3).contains(&question.region.bounding_box().wide().rows());
        let is_able = is_thin && question.need.can_stream();
        is_able.then(|| extent_of(&question.region).estimate(1).seconds.value())
    }

    fn offer(&self, settings: &Settings, question: &Question) -> Result<Offer, Error> {
        let asked = question.region.bounding_box();
        let extent = extent_of(&question.region);
        let threads = settings.threads.get();
        let shows_all = match question.need.usage {
            Usage::LookUps(_, reach) => reach != Reach::Known,
            _ => question.need.seconds_each > 0.0,
        };
        let shown = if shows_all { extent.cells() + extent.periodic_cells() } else { 0.0 };
        let estimate =
            extent.estimate(threads).with_more_seconds(shown * SECONDS_TO_SHOW / threads as f64);
        let held = question.held_for_board(Form::Stream);
        let price = Price::new(settings, estimate.with_sinks(settings, question), held);
        let work = Work::estimated(format!("solving {}", asked.wide()), price.estimate)
            .by(on_threads("by the three-row table", threads))
            .paced_by(&PROBE);
        let frame = Frame::new(View::whole(asked.wide(), asked), &question.region);
        let stage = work.clone();
        let stream = Stream::new(frame.clone(), 0, move |job, sinks| {
            begin(job, &work)?.show(extent, &frame, sinks)?;
            Ok(Way::named("three-row"))
        });
        let offer = Offer::new(asked, price, stage, |_| Ok(Found::Stream(stream)));
        Ok(offer.streaming(question).following(followed(settings)))
    }
}

impl Engine<ThirdRows> for ThreeRows {
    fn rough_seconds(&self, _: &Settings, question: &Question<ThirdRows>) -> Option<f64> {
        Some(estimate_fates(question.need.last_r, 1).seconds.value())
    }

    fn offer(
        &self,
        settings: &Settings,
        question: &Question<ThirdRows>,
    ) -> Result<Offer<Vec<Fate>>, Error> {
        let last_r = question.need.last_r;
        let estimate = estimate_fates(last_r, settings.threads.get());
        Ok(offer_table(settings, question, last_r, estimate, move |table| table.fates(last_r)))
    }
}

/// A third row is a family with one lower row. It is always followed until it settles.
impl Engine<FamilyFates> for ThreeRows {
    fn rough_seconds(&self, _: &Settings, question: &Question<FamilyFates>) -> Option<f64> {
        let lower = question.region.bounding_box();
        let is_able =
            matches!(question.need, FamilyFates { last_q: None, grundy: 0 }) && lower.rows() == 1;
        is_able.then(|| estimate_fates(lower.cols(), 1).seconds.value())
    }

    fn offer(
        &self,
        settings: &Settings,
        question: &Question<FamilyFates>,
    ) -> Result<Offer<Vec<(Vec<u32>, Fate)>>, Error> {
        let last_r = question.region.bounding_box().cols();
        let estimate = estimate_fates(last_r, settings.threads.get());
        Ok(offer_table(settings, question, last_r, estimate, move |table| {
            let fates = (0..).zip(table.fates(last_r)?);
            Ok(fates.map(|(r, fate)| (vec![r], fate)).collect())
        }))
    }

    fn selected_by(&self, tuning: &Tuning) -> Selected {
        let is_set = tuning.instruction_set.is_some() || tuning.number::<u32>(TILE).is_some();
        if is_set { Selected::UnlessTooLarge } else { Selected::No }
    }
}

#[cfg(feature = "figures")]
mod sheet {
    use super::*;
    use crate::engines::Sheet;

    impl Engine<Sheet> for ThreeRows {
        fn rough_seconds(&self, _: &Settings, question: &Question<Sheet>) -> Option<f64> {
            let Sheet { r, last_q } = question.need;
            Some(Extent::of_sheet(r, last_q).estimate(1).seconds.value())
        }

        fn offer(
            &self,
            settings: &Settings,
            question: &Question<Sheet>,
        ) -> Result<Offer<Vec<u32>>, Error> {
            let Sheet { r, last_q } = question.need;
            let estimate = Extent::of_sheet(r, last_q).estimate(settings.threads.get());
            Ok(offer_table(settings, question, r, estimate, move |table| table.sheet(r, last_q)))
        }
    }
}

/// For a region that lies in a thin board, either way round.
fn extent_of(region: &Region) -> Extent {
    let board = region.bounding_box();
    if board == board.wide() {
        Extent::of_region(region)
    } else {
        Extent::of_region(&region.transposed())
    }
}

fn estimate_fates(last_r: u32, threads: usize) -> Estimate {
    Extent::of_fates(last_r).estimate(threads).with_more_bytes(BYTES_PER_FATE * f64::from(last_r))
}

fn offer_table<N: Need>(
    settings: &Settings,
    question: &Question<N>,
    last_r: u32,
    estimate: Estimate,
    read: impl FnOnce(Table) -> Result<N::Reply, Error> + 'static,
) -> Offer<N::Reply> {
    let name = format!("the three-row table up to r = {last_r}");
    let price = Price::new(settings, estimate, question.held(Form::Kept, 0.0));
    let work = Work::estimated(format!("filling {name}"), price.estimate).paced_by(&PROBE);
    Offer::new(name, price, work.clone(), move |job| read(begin(job, &work)?))
        .following(followed(settings))
}

/// The user's, if a tile can have it.
fn side(settings: &Settings) -> Option<u32> {
    settings.tuning.number(TILE).filter(|side| (1..=SIDE as u32).contains(side))
}

fn followed(settings: &Settings) -> Tuning {
    settings.tuning.only(&[]).with_number(TILE, side(settings).map(u64::from))
}

fn begin<'a>(job: &'a Job, work: &Work) -> Result<Table<'a>, Error> {
    job.follows_only(&followed(job.settings), "the three-row table");
    job.leaves_others_idle(&work.task);
    work.begin(job)?;
    let table = Table::new(job.threads(), job.settings.tuning.instruction_set(), &job.progress);
    Ok(side(job.settings).map_or(table, |side| table.with_side(side)))
}
