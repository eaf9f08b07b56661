//! The source that solves whatever it is asked for.

use super::{AllFamilies, BarsAsked, Fates, Source, VisitBar};
use crate::check::catalogue::Entry;
use crate::check::testing::{Tested, test_entries};
use crate::engines::{
    FamilyFates, Fate, Job, Question, Settings, Symmetry, ThirdRows, Values, Wanted,
};
use crate::game::{Board, Detail, KnownBar, Region, Staircase};
use crate::lookup::query::{self, Answers};
use crate::survey::{Surveyor, Sweeps, ValuesOfBars};
use crate::{Error, choice};

/// A family's lower rows and fate, and its line in a table.
const BYTES_PER_FAMILY: f64 = 100.0;

#[derive(Debug)]
pub(crate) struct Solving;

/// All the work for some bars, which has been accepted.
struct BarsPlan<'a> {
    remoteness: ValuesOfBars,
    grundy: ValuesOfBars,
    sweeps: Sweeps<'a>,
}

impl<'a> BarsPlan<'a> {
    fn accept(settings: &Settings, asked: BarsAsked<'a>) -> Result<Self, Error> {
        let symmetry = asked.symmetry();
        let values = |is_wanted: bool, value| {
            let boards = if is_wanted { asked.boards } else { &[] };
            ValuesOfBars::accept(settings, boards, value, symmetry)
        };
        // The values take far more than the counts, so they are refused, if at all, first.
        let remoteness = values(asked.wanted.remoteness, Wanted::REMOTENESS)?;
        let grundy = values(asked.wanted.grundy, Wanted::GRUNDY)?;
        let surveyor = Surveyor { counts: asked.counts, digest: false, held: asked.held };
        let sweeps = surveyor.accept(settings, asked.boards, |question| {
            question.needing(|need| need.with_symmetry(symmetry))
        })?;
        Ok(Self { remoteness, grundy, sweeps })
    }
}

impl Source for Solving {
    fn may_solve(&self, _: &str) -> Result<(), Error> {
        Ok(())
    }

    fn is_finite(&self) -> bool {
        false
    }

    fn provenance(&self) -> Option<String> {
        None
    }

    fn each_bar(&self, job: &Job, asked: BarsAsked, visit: VisitBar) -> Result<Vec<String>, Error> {
        let BarsPlan { remoteness, grundy, sweeps } = BarsPlan::accept(job.settings, asked)?;
        remoteness.announce(job);
        grundy.announce(job);
        sweeps.announce(job);
        let mut remoteness = remoteness.find(job)?.into_iter().map(u64::from);
        let mut grundy = grundy.find(job)?.into_iter().map(u64::from);
        let survey = sweeps.run(job)?;
        for known in survey.bars() {
            job.progress.check()?;
            visit(KnownBar { grundy: grundy.next(), remoteness: remoteness.next(), ..known })?;
        }
        Ok(Vec::new())
    }

    fn frame(&self, settings: &Settings, asked: BarsAsked) -> Result<Option<Board>, Error> {
        BarsPlan::accept(settings, asked)?;
        Ok(asked.boards.iter().copied().reduce(Board::around))
    }

    fn bars_held(&self, _: &[Board], _: Detail) -> Option<Vec<Board>> {
        None
    }

    fn grundy_values(&self, job: &Job, boards: &[Board]) -> Result<Vec<u32>, Error> {
        let values = ValuesOfBars::accept(job.settings, boards, Wanted::GRUNDY, Symmetry::Assumed)?;
        values.announce(job);
        values.find(job)
    }

    fn third_rows(&self, job: &Job, last_r: Option<u32>) -> Result<Vec<(u32, Fate)>, Error> {
        let last_r = last_r.ok_or_else(|| Error::request("say how long the third row may be"))?;
        let fates = choice::ask(job, &Question::about(ThirdRows { last_r }))?;
        Ok((0..).zip(fates).collect())
    }

    fn third_rows_held(&self) -> Option<Vec<u32>> {
        None
    }

    fn families(&self, job: &Job, region: &Region, asked: FamilyFates) -> Result<Fates, Error> {
        let question = Question::new(region.clone(), asked);
        choice::ask(job, &question.holding(|load| BYTES_PER_FAMILY * load.positions))
    }

    fn all_families(&self) -> Result<AllFamilies, Error> {
        Err(Error::request("name a board for the families"))
    }

    fn name_range(&self, _: usize, things: &str) -> String {
        format!("the {things}")
    }

    fn answers(
        &self,
        job: &Job,
        positions: &[Staircase],
        wanted: Wanted,
    ) -> Result<Answers, Error> {
        query::answers(job, positions, wanted)
    }

    fn values(
        &self,
        job: &Job,
        positions: &[Staircase],
        wanted: Wanted,
    ) -> Result<Vec<Values>, Error> {
        query::values(job, positions, wanted)
    }

    fn admit_values(
        &self,
        settings: &Settings,
        positions: &[Staircase],
        wanted: Wanted,
    ) -> Result<(), Error> {
        query::admit_values(settings, positions, wanted)
    }

    #[cfg(feature = "figures")]
    fn moves_to_draw(
        &self,
        job: &Job,
        position: &Staircase,
    ) -> Result<Vec<crate::game::Bite>, Error> {
        let answers = query::answers(job, std::slice::from_ref(position), Wanted::OUTCOMES)?;
        Ok(answers.get(0).winning_moves)
    }

    fn test_catalogue(
        &self,
        settings: &Settings,
        regions: &[Region],
        entries: &[Entry],
    ) -> Result<Vec<Tested>, Error> {
        test_entries(settings, regions, entries)
    }
}
