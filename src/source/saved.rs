//! Saved tables as a source. Nothing is solved, so what they lack is an error or a gap.

use itertools::Itertools;

use super::{AllFamilies, BarsAsked, BarsFor, Fates, Source, VisitBar};
use crate::Error;
use crate::check::catalogue::Entry;
use crate::check::saved::test_saved;
use crate::check::testing::Tested;
use crate::engines::region::within_limits;
use crate::engines::{Answer, FamilyFates, Fate, Job, Settings, Values, Wanted};
use crate::game::{Board, Detail, Outcome, Region, Rows, Staircase, Union};
use crate::lookup::query::{Answers, by_shape, reserve_list};
use crate::saved::{Cases, SavedTables, Turned, gap};

pub(crate) fn not_followed() -> Error {
    Error::request("saved families are read as they are, so give no length to follow them up to")
}

pub(crate) fn not_in_tables(what: &str) -> Error {
    Error::request(format!(
        "saved tables hold bars, third rows and families, and not {what}; solve for those instead"
    ))
}

impl Source for SavedTables {
    fn may_solve(&self, what: &str) -> Result<(), Error> {
        Err(not_in_tables(what))
    }

    fn is_finite(&self) -> bool {
        true
    }

    fn provenance(&self) -> Option<String> {
        Some(format!("looked up in {}, and not solved", self.names()))
    }

    fn each_bar(&self, job: &Job, asked: BarsAsked, visit: VisitBar) -> Result<Vec<String>, Error> {
        let BarsAsked { boards, detail, .. } = asked;
        self.require_bars()?;
        let Cases { bars, range } = match asked.purpose {
            BarsFor::Verdict => self.cases(boards, Turned::EitherWay, detail)?,
            BarsFor::Table => {
                let bars = self.bars(boards, detail)?;
                if let Some(gap) = gap(boards, &bars) {
                    job.progress.warn(gap);
                }
                Cases { bars, range: Vec::new() }
            }
            #[cfg(feature = "figures")]
            BarsFor::Series => {
                let series = boards.iter().map(|&board| self.series(board, detail));
                Cases { bars: series.flatten_ok().try_collect()?, range: Vec::new() }
            }
        };
        for known in bars {
            job.progress.check()?;
            visit(known)?;
        }
        Ok(range)
    }

    fn frame(&self, _: &Settings, asked: BarsAsked) -> Result<Option<Board>, Error> {
        if !asked.boards.is_empty() {
            return Ok(asked.boards.iter().copied().reduce(Board::around));
        }
        let bars = self.bars(&[], asked.detail)?;
        Ok(bars.iter().map(|known| known.bar).reduce(Board::around))
    }

    fn bars_held(&self, boards: &[Board], detail: Detail) -> Option<Vec<Board>> {
        let bars = self.bars(boards, detail).unwrap_or_default();
        let counted = bars.iter().filter(|known| known.winning_moves.is_some());
        Some(counted.map(|known| known.bar).collect())
    }

    fn grundy_values(&self, _: &Job, boards: &[Board]) -> Result<Vec<u32>, Error> {
        let value = |(_, bar): (usize, Board)| {
            let wide = bar.wide();
            self.grundy(Rows::new(&vec![wide.cols(); wide.rows() as usize])).map(u32::from)
        };
        Union::new(boards).rectangles().map(value).collect()
    }

    fn third_rows(&self, _: &Job, last_r: Option<u32>) -> Result<Vec<(u32, Fate)>, Error> {
        self.fates(last_r)
    }

    fn third_rows_held(&self) -> Option<Vec<u32>> {
        Some(self.fates_up_to(u32::MAX).map(|(r, _)| r).collect())
    }

    fn families(&self, _: &Job, region: &Region, asked: FamilyFates) -> Result<Fates, Error> {
        match asked {
            FamilyFates { grundy: 1.., .. } => {
                Err(not_in_tables("the positions of a Grundy value"))
            }
            FamilyFates { last_q: Some(_), .. } => Err(not_followed()),
            _ => self.families_in(region),
        }
    }

    fn all_families(&self) -> Result<AllFamilies, Error> {
        let mut hull = vec![1];
        let mut fates = Vec::new();
        for (lower, fate) in self.each_family()? {
            Rows::new(lower).add_to_hull(&mut hull);
            fates.push((lower.to_vec(), fate.clone()));
        }
        let region = Region::under(&hull, u64::MAX, String::new());
        Ok(AllFamilies { fates, has_gaps: self.first_lacking(&region).is_some(), region })
    }

    fn name_range(&self, count: usize, things: &str) -> String {
        self.share(count, things)
    }

    fn answers(
        &self,
        job: &Job,
        positions: &[Staircase],
        wanted: Wanted,
    ) -> Result<Answers, Error> {
        let order = by_shape(positions);
        if !order.is_empty() {
            self.require_bars()?;
        }
        let mut answers = Answers::new(positions.len(), self.values(job, positions, wanted)?);
        for at in order {
            job.progress.check()?;
            let winning_moves = self.winning_moves(Rows::new(&positions[at].rows()))?;
            let outcome = Outcome::p_if(winning_moves.is_empty());
            answers.set(at, Answer { outcome, winning_moves });
        }
        Ok(answers)
    }

    fn values(
        &self,
        job: &Job,
        positions: &[Staircase],
        wanted: Wanted,
    ) -> Result<Vec<Values>, Error> {
        reserve_list(job.settings, positions)?;
        let order = by_shape(positions);
        let mut values = vec![Values::default(); positions.len()];
        for &at in order.iter().filter(|_| wanted.grundy) {
            values[at].grundy = Some(self.grundy(Rows::new(&positions[at].rows()))?);
        }
        for &at in order.iter().filter(|_| wanted.remoteness) {
            values[at].remoteness = Some(self.remoteness(Rows::new(&positions[at].rows()))?);
        }
        Ok(values)
    }

    fn admit_values(
        &self,
        settings: &Settings,
        positions: &[Staircase],
        _: Wanted,
    ) -> Result<(), Error> {
        reserve_list(settings, positions).map(drop)
    }

    #[cfg(feature = "figures")]
    fn moves_to_draw(
        &self,
        _: &Job,
        position: &Staircase,
    ) -> Result<Vec<crate::game::Bite>, Error> {
        let bar = position.bounding_box().filter(|bar| bar.cells() == position.cells());
        let bar = bar.ok_or_else(|| not_in_tables("other positions"))?;
        Ok(self.require_bar(bar, Detail::Moves)?.moves.unwrap_or_default())
    }

    fn test_catalogue(
        &self,
        _: &Settings,
        regions: &[Region],
        entries: &[Entry],
    ) -> Result<Vec<Tested>, Error> {
        regions.iter().filter(|region| region.board().is_none()).try_for_each(within_limits)?;
        test_saved(self, &regions.iter().flat_map(Region::bars).collect_vec(), entries)
    }
}
