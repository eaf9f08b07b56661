//! Where tables and figures get their results: by solving, or from saved tables. The
//! [`Solver`](crate::Solver) holds one or the other, and nothing above it asks which.

mod saved;
mod solving;

pub(crate) use saved::{not_followed, not_in_tables};
pub(crate) use solving::Solving;

use crate::Error;
use crate::check::catalogue::Entry;
use crate::check::testing::Tested;
use crate::engines::{FamilyFates, Fate, Job, Settings, Symmetry, Values, Wanted};
use crate::game::{Board, Detail, KnownBar, Region, Staircase};
use crate::lookup::query::Answers;

pub(crate) type VisitBar<'a> = &'a mut dyn FnMut(KnownBar) -> Result<(), Error>;

pub(crate) trait Source: std::fmt::Debug + Send + Sync {
    /// Fails if nothing may be solved, with the words that `what` is not to be had.
    fn may_solve(&self, what: &str) -> Result<(), Error>;

    /// Whether it has an end, so that a table of all that it holds can be asked for with no board.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    fn is_finite(&self) -> bool;

    /// A note for the user on where its answers come from, if they are not solved.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    fn provenance(&self) -> Option<String>;

    /// Calls `visit` with each bar, in order. For a verdict it returns their range, if that is not the
    /// boards that were asked for.
    fn each_bar(&self, job: &Job, asked: BarsAsked, visit: VisitBar) -> Result<Vec<String>, Error>;

    /// The board around all those bars. It fails if [`Self::each_bar`] would refuse them.
    fn frame(&self, settings: &Settings, asked: BarsAsked) -> Result<Option<Board>, Error>;

    /// The bars with all their openings that it has in `boards`, or `None` if it can have them all.
    fn bars_held(&self, boards: &[Board], detail: Detail) -> Option<Vec<Board>>;

    /// The Grundy value of each bar in any of `boards`, in order.
    fn grundy_values(&self, job: &Job, boards: &[Board]) -> Result<Vec<u32>, Error>;

    /// The fate of each third row up to `last_r`, or else of all that it holds.
    fn third_rows(&self, job: &Job, last_r: Option<u32>) -> Result<Vec<(u32, Fate)>, Error>;

    /// Those that it has, or `None` if it can have them all.
    fn third_rows_held(&self) -> Option<Vec<u32>>;

    /// The families with lower rows in `region`, and perhaps some more.
    fn families(&self, job: &Job, region: &Region, asked: FamilyFates) -> Result<Fates, Error>;

    fn all_families(&self) -> Result<AllFamilies, Error>;

    /// What a verdict calls its range, which is `count` of some `things`.
    fn name_range(&self, count: usize, things: &str) -> String;

    /// The outcomes and winning moves of `positions`, and the values that are `wanted`.
    fn answers(&self, job: &Job, positions: &[Staircase], wanted: Wanted)
    -> Result<Answers, Error>;

    /// Only the values.
    fn values(
        &self,
        job: &Job,
        positions: &[Staircase],
        wanted: Wanted,
    ) -> Result<Vec<Values>, Error>;

    /// Fails early if the values would be refused.
    fn admit_values(
        &self,
        settings: &Settings,
        positions: &[Staircase],
        wanted: Wanted,
    ) -> Result<(), Error>;

    /// The winning moves for a picture of `position`, which is not empty.
    #[cfg(feature = "figures")]
    fn moves_to_draw(
        &self,
        job: &Job,
        position: &Staircase,
    ) -> Result<Vec<crate::game::Bite>, Error>;

    /// What comes of each of `entries` in the union of `regions`.
    fn test_catalogue(
        &self,
        settings: &Settings,
        regions: &[Region],
        entries: &[Entry],
    ) -> Result<Vec<Tested>, Error>;
}

/// Each with its lower rows, in lexicographic order.
pub(crate) type Fates = Vec<(Vec<u32>, Fate)>;

pub(crate) struct AllFamilies {
    pub fates: Fates,
    /// The least region that holds their lower rows.
    pub region: Region,
    /// Whether it has others too.
    pub has_gaps: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct BarsAsked<'a> {
    /// There can be none, for all that a finite source holds.
    pub boards: &'a [Board],
    pub detail: Detail,
    /// Whether the P-positions of each bar are to be counted.
    pub counts: bool,
    pub wanted: Wanted,
    pub purpose: BarsFor,
    /// The bytes that the caller holds or makes for a board.
    pub held: &'a dyn Fn(Board) -> f64,
}

/// It decides what becomes of a bar that the source lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BarsFor {
    /// The bar is left out, with a warning.
    Table,
    /// It comes with nothing known, since it is a case all the same.
    Verdict,
    /// That is an error, if it has the short side of a board. Only such bars are needed.
    #[cfg(feature = "figures")]
    Series,
}

impl<'a> BarsAsked<'a> {
    pub fn new(boards: &'a [Board], detail: Detail) -> Self {
        Self {
            boards,
            detail,
            counts: false,
            wanted: Wanted::OUTCOMES,
            purpose: BarsFor::Table,
            held: &|_| 0.0,
        }
    }

    fn symmetry(&self) -> Symmetry {
        if self.purpose == BarsFor::Verdict { Symmetry::Tested } else { Symmetry::Assumed }
    }
}
