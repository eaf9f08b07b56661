//! The wavefront as an engine: for the P-positions of a board, or of what lies below a staircase.

use super::cost::Cost;
use super::first_rows::FirstRows;
use super::show::show;
use super::sweep::Sweeper;
use super::watch::{Audience, Watch};
use super::{Task, turned_wide};
use crate::Error;
use crate::engines::{
    CRITICAL_PATH, Engine, Estimate, FewRows, Form, Found, Frame, Job, Kept, Key, Offer, Positions,
    Price, Probe, Question, Reach, SYMMETRY, Selected, Settings, Stream, Tuning, Usage, View, Way,
    Work, on_threads,
};
use crate::game::{Below, Region};
use crate::runtime::Progress;

const NAME: &str = "wavefront";
const WAY: Key = Key::words("way", &[NAME]);
pub(crate) const KEYS: &[Key] = &[WAY];

/// To take a P-position out of its vector, and to watch the line of one look-up.
pub const SECONDS_TO_SHOW: f64 = 1e-8;
pub const SECONDS_TO_WATCH: f64 = 1e-7;
pub const BYTES_TO_WATCH: f64 = 32.0;
/// With fewer P-positions for each look-up, all are kept.
const P_POSITIONS_PER_LOOKUP: f64 = 30.0;
/// Two bytes a line are about twice what the P-positions alone take, so a large region is kept only on request.
const MOST_LINES_TO_KEEP: f64 = 2e8;

pub static PROBE: Probe = Probe::new(|instruction_set| {
    let task = &Task::outcomes(&[400; 4]);
    let progress = &Progress::default();
    let sweeper = Sweeper { threads: 1, instruction_set, finds_critical_path: false, progress };
    let audience = &Audience { watch: Watch::few_steps(2), show: &|_| Ok(()), counts: false };
    Probe::time(Cost::of(task).estimate(1, 0.0).seconds, || sweeper.solve(task, audience).map(drop))
});

pub(crate) struct Wavefront;

/// The limits of the rows with `region` turned wide, unless it has more `rows` or is too large.
pub fn limits(region: &Region, rows: usize) -> Option<Vec<u32>> {
    let wide = region.bounding_box().wide();
    let is_in_range = wide.rows() as usize <= rows && wide.cols() < u16::MAX.into();
    let limits = is_in_range.then(|| turned_wide(region).limits())?;
    wide.positions().map(|_| limits)
}

pub fn selected_by(tuning: &Tuning) -> Selected {
    if tuning.word(WAY) == Some(NAME) { Selected::UnlessTooLarge } else { Selected::No }
}

pub fn followed(settings: &Settings) -> Tuning {
    settings.tuning.only(&[CRITICAL_PATH]).with_word(WAY, Some(NAME)).with_yes(SYMMETRY, false)
}

pub fn work(task: String, cost: &Cost, settings: &Settings, estimate: Estimate) -> Work {
    let method = on_threads("by the wavefront", cost.threads(settings.threads.get()));
    Work::estimated(task, estimate).by(method).paced_by(&PROBE)
}

pub fn begin<'a>(job: &'a Job, work: &Work, cost: &Cost) -> Result<Sweeper<'a>, Error> {
    let tuning = &job.settings.tuning;
    job.follows_only(&followed(job.settings), "the wavefront");
    job.leaves_others_idle(&work.task);
    work.begin(job)?;
    job.progress.count_to(cost.vectors as u64);
    Ok(Sweeper {
        threads: cost.threads(job.threads()),
        instruction_set: tuning.instruction_set(),
        finds_critical_path: tuning.is_yes(CRITICAL_PATH) == Some(true),
        progress: &job.progress,
    })
}

/// About how many P-positions have no row longer than its limit.
fn p_positions(region: &Region, limits: &[u32]) -> f64 {
    let board = region.bounding_box();
    let lines = Below::estimate(&limits[1..]);
    lines.min(board.about_p_positions() * Below::estimate(limits) / board.about_positions())
}

/// Whether it keeps what it finds, to be looked up.
fn keeps(question: &Question, limits: &[u32]) -> bool {
    match question.need.usage {
        Usage::LookUps(count, Reach::Known) => {
            count * P_POSITIONS_PER_LOOKUP >= p_positions(&question.region, limits)
        }
        Usage::LookUps(..) => true,
        _ => false,
    }
}

impl Engine<Positions> for Wavefront {
    fn rough_seconds(&self, settings: &Settings, question: &Question) -> Option<f64> {
        // The test of the last row asks for heads, and is left to the sieve.
        let need = question.need;
        let is_able =
            need.can_stream() && need.head_columns.is_none() && settings.processes.get() == 1;
        let limits = limits(&question.region, FewRows::default().len()).filter(|_| is_able)?;
        let is_lean =
            !keeps(question, &limits) || Below::estimate(&limits[1..]) <= MOST_LINES_TO_KEEP;
        // On a board with more rows the tiles are about as quick, in a fifth of the memory.
        let is_suited = limits.len() > 3 && (limits.len() < 6 || question.region.board().is_none());
        let is_offered = is_lean && is_suited || selected_by(&settings.tuning) != Selected::No;
        is_offered.then(|| Cost::of(&Task::outcomes(&limits)).seconds)
    }

    fn offer(&self, settings: &Settings, question: &Question) -> Result<Offer, Error> {
        let region = question.region.clone();
        let asked = region.bounding_box();
        let limits = turned_wide(&region).limits();
        let cost = Cost::of(&Task::outcomes(&limits));
        let keeps = keeps(question, &limits);
        let showing =
            p_positions(&region, &limits) * (SECONDS_TO_SHOW + question.need.seconds_each);
        let for_stream = question.held_for_board(Form::Stream);
        let watching = |lines: f64| (lines * SECONDS_TO_WATCH, for_stream + lines * BYTES_TO_WATCH);
        let (seconds, bytes) = match question.need.usage {
            _ if keeps => {
                (showing, question.held_for_board(Form::Kept) + 2.0 * Below::estimate(&limits[1..]))
            }
            Usage::LookUps(count, _) => watching(count),
            _ if let Some(lines) = question.need.sampled_lines => watching(lines),
            _ => (if question.need.seconds_each > 0.0 { showing } else { 0.0 }, for_stream),
        };
        let price = Price::new(settings, cost.estimate(settings.threads.get(), seconds), bytes);
        let name = region.board().map_or(region.to_string(), |board| board.wide().to_string());
        let work = work(format!("solving {name}"), &cost, settings, price.estimate);
        let own = work.clone();
        let offer = if keeps {
            Offer::new(&question.region, price, work, move |job| {
                let solved = FirstRows::solve(begin(job, &own, &cost)?, turned_wide(&region))?;
                Ok(Found::Kept(Kept { region, solution: Box::new(solved) }))
            })
        } else {
            let frame = Frame::new(View::whole(asked.wide(), asked), &region);
            let stream = Stream::new(frame.clone(), 0, move |job, sinks| {
                show(begin(job, &own, &cost)?, &limits, &frame, sinks).map(|()| Way::named(NAME))
            });
            // No P-position outside the region's limits is found, so none is passed over.
            Offer::new(region, price, work, |_| Ok(Found::Stream(stream)))
                .streaming_some(question, 0.0)
        };
        Ok(offer.following(followed(settings)))
    }

    fn selected_by(&self, tuning: &Tuning) -> Selected {
        selected_by(tuning)
    }
}
