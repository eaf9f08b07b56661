//! The store as an engine: it reads a board that it holds, and has the sieve solve any other into it.

use super::completing::Completion;
use super::{Cursor, Store, StoredBoard};
use crate::Error;
use crate::engines::sieve::Planned;
use crate::engines::{
    Coverage, Engine, Form, Found, Frame, Job, Kept, LookUp, Offer, Positions, Price, Question,
    RankSet, Ranked, Settings, Solution, Stream, Usage, View, Way, Work, on_threads, sieve,
};

/// Finding, checking and decoding the chunk of a store that holds one rank.
pub(crate) const SECONDS_PER_LOOKUP: f64 = 1.5e-5;
/// For play, a store is worth filling if that takes no more than this much longer.
const SECONDS_FOR_A_STORE: f64 = 0.1;
/// For the numbering of a board's positions.
const BYTES_PER_CELL: f64 = 16.0;

pub(crate) struct Stored;

impl Engine<Positions> for Stored {
    /// Only the disk can tell, so it is always asked for an offer.
    fn rough_seconds(&self, _: &Settings, question: &Question) -> Option<f64> {
        question.need.can_stream().then_some(0.0)
    }

    fn offer(&self, settings: &Settings, question: &Question) -> Result<Offer, Error> {
        Ok(match StoredBoard::find(settings, question.region.bounding_box())? {
            Some((stored, view)) => offer_reading(settings, question, stored, view),
            None => offer_filling(settings, question),
        })
    }
}

fn offer_reading(
    settings: &Settings,
    question: &Question,
    stored: StoredBoard,
    view: View,
) -> Offer {
    let estimate = stored.estimate_replay(view.inner, settings.threads.get());
    let price = Price::new(
        settings,
        estimate.with_sinks(settings, question),
        question.held_for_board(Form::Stream),
    );
    if let Usage::LookUps(count, _) = question.need.usage {
        let looking_up = count * SECONDS_PER_LOOKUP / settings.threads.get() as f64;
        if !price.fits || looking_up < price.estimate.seconds.value() {
            let region = question.region.clone();
            return Offer::at_once(move |job| {
                job.ignores_tuning("reading a store");
                Ok(Found::Kept(Kept { region, solution: Box::new(OnDisk::new(stored, view)) }))
            });
        }
    }
    let work = Work::estimated(format!("reading {}", view.inner.wide()), price.estimate)
        .by(on_threads("from the store", settings.threads.get()));
    let stage = work.clone();
    let head_columns = stored.head_columns();
    let stream =
        Stream::new(Frame::new(view, &question.region), head_columns, move |job, sinks| {
            job.ignores_tuning("reading a store");
            work.begin(job)?;
            job.in_pool(|| stored.replay(view.inner, &job.progress, sinks))?;
            Ok(Way { head_columns, ..Way::named("store") })
        });
    let mut offer = Offer::new(view.asked(), price, stage, |_| Ok(Found::Stream(stream)));
    offer.is_at_hand = question.need.is_for_play();
    offer.streaming(question)
}

fn offer_filling(settings: &Settings, question: &Question) -> Offer {
    let asked = question.region.bounding_box();
    let is_for_look_ups = matches!(question.need.usage, Usage::LookUps(..));
    // Look-ups need nothing to be kept, since they can be made on the disk.
    let held = match is_for_look_ups {
        true => question.held_for_board(Form::Kept) + BYTES_PER_CELL * asked.about_cells(),
        false => question.held_for_board(Form::Stream),
    };
    let swept = sieve::orient(&settings.tuning, asked);
    let planned = Planned::new(settings, swept, None, question.need.head_columns, held);
    let followed = planned.followed(&settings.tuning, View::whole(swept, asked));
    let price =
        Price { estimate: planned.price.estimate.with_sinks(settings, question), ..planned.price };
    let work = planned.work(asked);
    let head_columns = planned.head_columns();
    let own = question.detached();
    let start = move |job: &Job| {
        // An earlier question of the same job may have had it stored meanwhile.
        if StoredBoard::find(job.settings, asked)?.is_none() {
            let filling = filling(job, &own, head_columns, held)?;
            if !is_for_look_ups {
                return Ok(Found::Stream(filling));
            }
            filling.run(job, &[])?;
        }
        Stored.offer(job.settings, &own)?.start(job)
    };
    let mut offer = Offer::new(asked, price, work, start).streaming(question).following(followed);
    offer.is_at_hand = question.need.is_for_play() && offer.seconds() < SECONDS_FOR_A_STORE;
    offer
}

fn filling(
    job: &Job,
    question: &Question,
    head_columns: usize,
    held: f64,
) -> Result<Stream, Error> {
    let asked = question.region.bounding_box();
    let needed_columns = question.need.head_columns;
    let store = Store::open_to_write(Store::folder_of(job.settings)?, false, &job.progress)?;
    let view = View::whole(store.orientation_for(job.settings, asked)?, asked);
    Ok(Stream::new(Frame::new(view, &question.region), head_columns, move |job, sinks| {
        let completion =
            Completion { job, store: &store, repairs: false, held, sinks, needed_columns };
        completion.complete(view.swept, None)
    }))
}

/// A stored board that is read as it is looked up in.
#[derive(Debug)]
pub(crate) struct OnDisk(Coverage, StoredBoard);

impl OnDisk {
    pub fn new(stored: StoredBoard, view: View) -> Self {
        Self(Coverage::of(view.into(), stored.head_columns()), stored)
    }
}

impl Solution for OnDisk {
    fn look_up(&self) -> Box<dyn LookUp + '_> {
        Box::new(Ranked(&self.0, self.1.cursor()))
    }
}

impl RankSet for Cursor<'_> {
    #[inline]
    fn contains(&mut self, rank: u64) -> Result<bool, Error> {
        let mut found = false;
        self.for_each_in(rank..rank + 1, |_| found = true)?;
        Ok(found)
    }
}
