//! Making a store hold a board: by solving, resuming, widening or repairing.

use super::{Segment, Store, StoredBoard, fill};
use crate::engines::sieve::{self, Plan, Planned};
use crate::engines::{Cut, Job, Sink, View, Way, Work};
use crate::game::{Board, Magnitude};
use crate::runtime::Resumption;
use crate::{Error, StoreError};

/// Makes the job's store hold `asked`, undamaged. Returns the stored board that does.
pub(crate) fn solve_into_store(job: &Job, asked: Board) -> Result<Board, Error> {
    let store = &Store::open_to_write(Store::folder_of(job.settings)?, true, &job.progress)?;
    let once_finished = |&board: &Board| {
        let segment = View::new(board, asked).map(|_| Segment::load(store, board, false));
        segment.is_some_and(|loaded| loaded.map_or(true, |x| x.is_some_and(|x| x.is_complete())))
    };
    let swept = match store.boards()?.into_iter().find(once_finished) {
        Some(board) => board,
        None => store.orientation_for(job.settings, asked)?,
    };
    let completion =
        Completion { job, store, repairs: true, held: 0.0, sinks: &[], needed_columns: None };
    completion.complete(swept, None)?;
    Ok(swept)
}

#[derive(Clone, Copy)]
pub(super) struct Completion<'a> {
    pub job: &'a Job<'a>,
    pub store: &'a Store,
    /// Whether damaged parts are solved again.
    pub repairs: bool,
    /// They are shown all of the board, and hold so many bytes.
    pub sinks: &'a [&'a dyn Sink],
    pub held: f64,
    /// The columns that the sinks would like in the heads of a new board.
    pub needed_columns: Option<u32>,
}

impl Completion<'_> {
    /// Solves what the store lacks of `swept`. `columns` are those that heads must have if the board
    /// is begun anew.
    pub fn complete(self, swept: Board, columns: Option<u32>) -> Result<Way, Error> {
        let Self { job, store, sinks, .. } = self;
        let (segment, planned) = match self.load(swept)? {
            Some(segment) if segment.is_complete() => (segment, None),
            Some(segment) => {
                let planned = self.plan(swept, Some(&segment.cut), None)?;
                let missing = segment.missing().count();
                let parts = segment.parts();
                job.progress.note(format!("resuming {swept}: {missing} of {parts} parts are left"));
                (segment, Some(planned))
            }
            None => self.begin_segment(swept, columns)?,
        };
        if let Some(narrower) = segment.narrower() {
            // It may have to be solved anew, and must then be cut by the same columns as before.
            let columns = segment.cut.columns() as u32;
            Self { sinks: &[], held: 0.0, ..self }.complete(narrower, Some(columns))?;
        }
        let has_begun = segment.narrower().is_some() || segment.missing().count() < segment.parts();
        let stored = StoredBoard::load(store, segment)?;
        if has_begun && !sinks.is_empty() {
            let seconds = stored.estimate_replay(swept, job.threads()).seconds.value();
            let work = Work::new(format!("reading what is stored of {swept}"), seconds, self.held);
            Work { resumption: Resumption::IsStored, ..work }.begin(job)?;
            job.in_pool(|| stored.replay(swept, &job.progress, sinks))?;
        }
        let mut way = Way { head_columns: stored.head_columns(), ..Way::named("store") };
        let Some((plan, mut work)) = planned else {
            job.ignores_tuning("a board that is stored already");
            stored.widest().mark_finished()?;
            return Ok(way);
        };
        if has_begun {
            let left = stored.widest().lacking() as f64 / Magnitude::positions(swept).value();
            work.estimate.seconds = work.estimate.seconds * left;
        }
        work.begin(job)?;
        fill(&stored, |writer| {
            let sinks = [&[writer], sinks].concat();
            way = sieve::run(job, &plan, View::whole(swept, swept), Some(&stored), &sinks)?;
            Ok(())
        })?;
        Ok(way)
    }

    /// What the store has of `swept` that can be kept.
    fn load(self, swept: Board) -> Result<Option<Segment>, Error> {
        let loaded = Segment::load(self.store, swept, self.repairs)?;
        if !self.repairs {
            return Ok(loaded);
        }
        let Some(mut segment) = loaded else { return Ok(None) };
        for fault in segment.check_checksums(self.job)? {
            self.job.progress.note(format!("solving again: {}", fault.cause()));
        }
        let narrower = segment.narrower().map(|board| Segment::load(self.store, board, true));
        // The narrower board may have been lost, and solved again with other heads.
        let fits = narrower
            .transpose()?
            .flatten()
            .is_none_or(|x| x.cut.columns() == segment.cut.columns());
        Ok(fits.then_some(segment))
    }

    fn plan(
        self,
        swept: Board,
        cut: Option<&Cut>,
        columns: Option<u32>,
    ) -> Result<(Plan, Work), Error> {
        let planned =
            Planned::new(self.job.settings, swept, cut, columns.or(self.needed_columns), self.held);
        let work = Work { resumption: Resumption::IsStored, ..planned.work(swept) };
        Ok((planned.into_plan(self.job.settings)?, work))
    }

    /// Plans a board of which nothing is stored. It widens the widest board that it can: a block is
    /// read from that one, so both must have the same columns in their heads.
    fn begin_segment(
        self,
        swept: Board,
        columns: Option<u32>,
    ) -> Result<(Segment, Option<(Plan, Work)>), Error> {
        // A single row is a single block, which cannot be added to.
        let widens =
            |x: &Board| x.rows() == swept.rows() && x.cols() < swept.cols() && x.rows() > 1;
        let mut narrower = None;
        for board in self.store.boards()?.into_iter().filter(widens) {
            let its_columns =
                Segment::load(self.store, board, true)?.map(|x| x.cut.columns() as u32);
            let fits = its_columns.filter(|&its| columns.is_none_or(|columns| columns == its));
            narrower = fits.map(|columns| (board, columns)).or(narrower);
        }
        let (mut plan, work) = self.plan(swept, None, columns.or(narrower.map(|x| x.1)))?;
        if let Some((narrower, _)) = narrower {
            plan.cut = plan.cut.split_after(narrower.cols());
            self.job.progress.note(format!("widening the stored {narrower} to {swept}"));
        }
        let segment =
            Segment::new(self.store, plan.cut.clone(), narrower.map_or(0, |x| x.0.cols()))?;
        Ok((segment, Some((plan, work))))
    }
}

impl Segment {
    pub fn checksum_work(&self, job: &Job) -> Work {
        let task = format!("reading the checksums of {}", self.cut.board());
        Work::estimated(task, self.estimate_reading(job.threads()))
    }

    /// Reads every part in full, counts the damaged ones as unsolved, and returns their faults.
    pub fn check_checksums(&mut self, job: &Job) -> Result<Vec<StoreError>, Error> {
        self.checksum_work(job).begin(job)?;
        job.in_pool(|| self.check(&job.progress))
    }
}
