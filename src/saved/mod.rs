//! Results that were read from the tool's own tables.

mod fates;
mod positions;

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::Error;
use crate::engines::Fate;
use crate::game::{Bite, Board, Detail, KnownBar, Union};

/// One line can name a board of 10⁹ bars, and each that the files lack is a case to be judged.
const MOST_MISSING: u64 = 1_000_000;

/// What some tables of openings, rectangles, Grundy values, three rows or families hold.
/// [`read_tables`](crate::report::read_tables) makes it, for
/// [`Solver::reading`](crate::Solver::reading).
#[derive(Debug, Default)]
pub struct SavedTables {
    pub(crate) files: Vec<SavedFile>,
    /// By the bar turned wide.
    bars: BTreeMap<Board, SavedBar>,
    /// By the lower rows. A third row is a family too.
    pub(super) fates: BTreeMap<Vec<u32>, (Fate, Place)>,
}

#[derive(Debug)]
pub(crate) struct SavedFile {
    pub name: String,
    /// The line of its last header, and what kind of table that is.
    pub header: (usize, Subject),
    /// The memory that its lines take.
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Openings,
    Rectangles,
    GrundyValues,
    ThreeRows,
    Families,
}

/// A line of one of the files.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub file: usize,
    pub line: usize,
}

/// Which way round the bars of a file are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turned {
    /// Enough for a statement that is the same for a bar and its transpose.
    AsListed,
    EitherWay,
}

/// The bars that a verdict is about.
pub(crate) struct Cases {
    /// In order, with what is known of each.
    pub bars: Vec<KnownBar>,
    /// The boards that they fill, or else words.
    pub range: Vec<String>,
}

type Slot<T> = Option<(T, Place)>;

#[derive(Clone, Debug, Default)]
struct SavedBar {
    /// Whether a file has it wide, and whether one has it tall.
    is_listed: [bool; 2],
    moves: Slot<Vec<Bite>>,
    winning_moves: Slot<u64>,
    p_positions: Slot<u64>,
    grundy: Slot<u64>,
    remoteness: Slot<u64>,
}

impl Subject {
    pub(super) fn has_fates(self) -> bool {
        matches!(self, Self::ThreeRows | Self::Families)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Openings => "openings",
            Self::Rectangles => "rectangles",
            Self::GrundyValues => "Grundy values",
            Self::ThreeRows => "third rows",
            Self::Families => "families",
        }
    }
}

/// Fills an empty slot. Fails with the place of a different value.
fn agree<T: PartialEq>(slot: &mut Slot<T>, value: Option<T>, place: Place) -> Result<(), Place> {
    match (&*slot, value) {
        (Some((known, earlier)), Some(value)) if *known != value => return Err(*earlier),
        (None, Some(value)) => *slot = Some((value, place)),
        _ => {}
    }
    Ok(())
}

/// The moves on the transpose of a bar, if that `is_turned`.
fn turned(moves: &[Bite], is_turned: bool) -> Vec<Bite> {
    let each = moves.iter().map(|&bite| if is_turned { bite.transposed() } else { bite });
    each.sorted().dedup().collect()
}

/// A warning, if the bars that were `found` are not all that fit in `boards`.
pub(crate) fn gap(boards: &[Board], found: &[KnownBar]) -> Option<String> {
    let union = Union::new(boards);
    let mut held = found.iter().map(|known| known.bar);
    let (_, first) = union.rectangles().find(|x| held.next() != Some(x.1))?;
    let count = union.bars() - found.len() as u64;
    Some(format!(
        "the files do not have {count} of the bars within {union}, which are left out; the first is {first}"
    ))
}

impl SavedTables {
    pub(crate) fn fault(&self, place: Place, fault: impl std::fmt::Display) -> Error {
        Error::request(format!("{}: {fault}", self.name_of(place)))
    }

    pub(super) fn name_of(&self, Place { file, line }: Place) -> String {
        format!("{}, line {line}", self.files[file].name)
    }

    /// Fails with what is wrong with the line at `place`.
    pub(crate) fn add_bar(&mut self, new: KnownBar, place: Place) -> Result<(), String> {
        let bar = new.bar;
        let is_tall = new.bar != new.bar.wide();
        let saved = self.bars.entry(bar.wide()).or_default();
        saved.is_listed[usize::from(is_tall)] = true;
        let moves = new.moves.map(|moves| turned(&moves, is_tall));
        let listed = moves.as_ref().or(saved.moves.as_ref().map(|slot| &slot.0)).map(Vec::len);
        let checks = [
            ("openings", agree(&mut saved.moves, moves, place)),
            ("number of openings", agree(&mut saved.winning_moves, new.winning_moves, place)),
            ("P-positions", agree(&mut saved.p_positions, new.p_positions, place)),
            ("Grundy value", agree(&mut saved.grundy, new.grundy, place)),
            ("remoteness", agree(&mut saved.remoteness, new.remoteness, place)),
        ];
        let counted = saved.winning_moves;
        for (what, check) in checks {
            if let Err(earlier) = check {
                let earlier = self.name_of(earlier);
                return Err(format!("this disagrees with {earlier}, about the {what} of {bar}"));
            }
        }
        match listed.zip(counted) {
            Some((listed, (count, place))) if listed as u64 != count => Err(format!(
                "the number of openings of {bar} is not the {listed} listed, but {count}, by {}; \
                 use a table from which no filter has taken any of a bar's openings",
                self.name_of(place)
            )),
            _ => Ok(()),
        }
    }

    /// Refuses if some bar in `boards`, or in the files if there is no board, has openings and no
    /// count to show that they are all.
    fn require_counts(&self, boards: &[Board]) -> Result<(), Error> {
        let union = Union::new(boards);
        let is_asked = |bar: Board| {
            boards.is_empty() || union.contains(bar) || union.contains(bar.transposed())
        };
        for (&bar, saved) in &self.bars {
            if let (Some((_, place)), None) = (&saved.moves, saved.winning_moves)
                && is_asked(bar)
            {
                let fault = format!(
                    "without the column `winning_moves`, nothing shows that these are all the \
                     openings of {bar}; read a table of `rectangles` with it, or make it again"
                );
                return Err(self.fault(*place, fault));
            }
        }
        Ok(())
    }

    /// Refuses the first file that is not `suitable`.
    pub(super) fn require(
        &self,
        suitable: impl Fn(Subject) -> bool,
        needed: &str,
    ) -> Result<(), Error> {
        let Some(file) = self.files.iter().position(|x| !suitable(x.header.1)) else {
            return Ok(());
        };
        let (line, subject) = self.files[file].header;
        let fault = format!("this is a table of {}, and one of {needed} is needed", subject.name());
        Err(self.fault(Place { file, line }, fault))
    }

    pub(super) fn bar(&self, bar: Board) -> KnownBar {
        let mut known = KnownBar::new(bar);
        if let Some(saved) = self.bars.get(&bar.wide()) {
            let value = |slot: &Slot<u64>| slot.map(|x| x.0);
            known.moves = saved.moves.as_ref().map(|x| turned(&x.0, bar != bar.wide()));
            known.winning_moves = value(&saved.winning_moves);
            known.p_positions = value(&saved.p_positions);
            known.grundy = value(&saved.grundy);
            known.remoteness = value(&saved.remoteness);
        }
        // The lone poison has no move, and so no line in a table of openings.
        if bar.cells() == 1 && known.winning_moves.unwrap_or(0) == 0 {
            known.moves = Some(Vec::new());
            known.winning_moves = Some(0);
        }
        known
    }

    /// The bars as the files have them, in order.
    fn listed(&self) -> impl Iterator<Item = Board> {
        let each = self.bars.iter().flat_map(|(&wide, saved)| {
            [wide, wide.transposed()].into_iter().zip(saved.is_listed).filter(|x| x.1).map(|x| x.0)
        });
        each.chain(self.lone_poison()).sorted().dedup()
    }

    /// A table of openings that begins at the beginning has 1x1, though not as a line.
    fn lone_poison(&self) -> Option<Board> {
        self.bars.keys().next().filter(|bar| bar.cells() == 2).and_then(|_| Board::new(1, 1).ok())
    }

    /// The bars that the files hold in this detail: all, or those in any `boards` that are given.
    /// Each board must itself be one of them.
    pub(crate) fn bars(&self, boards: &[Board], detail: Detail) -> Result<Vec<KnownBar>, Error> {
        self.require_bars()?;
        self.require_detail(boards, detail)?;
        if boards.is_empty() {
            return Ok(self.listed().filter_map(|bar| self.held(bar, detail)).collect());
        }
        let union = Union::new(boards);
        let all = self.bars.keys().flat_map(|&wide| [wide, wide.transposed()]);
        let all = all.chain(self.lone_poison()).chain(boards.iter().copied());
        let inside = all.filter(|&bar| union.contains(bar)).sorted().dedup();
        Ok(inside.filter_map(|bar| self.held(bar, detail)).collect())
    }

    pub(crate) fn require_bars(&self) -> Result<(), Error> {
        self.require(|subject| !subject.has_fates(), "openings or rectangles")
    }

    /// Refuses files that are of no use for this detail, or that do not reach one of `boards`.
    fn require_detail(&self, boards: &[Board], detail: Detail) -> Result<(), Error> {
        let has_none = |has: fn(&SavedBar) -> bool| !self.bars.values().any(has);
        if detail != Detail::Moves {
            self.require_counts(boards)?;
        }
        if matches!(detail, Detail::Moves | Detail::CountedMoves) && has_none(|x| x.moves.is_some())
        {
            self.require(|subject| subject == Subject::Openings, "openings")?;
        } else if detail == Detail::Number && has_none(|x| x.winning_moves.is_some()) {
            self.require(|subject| subject != Subject::GrundyValues, "openings or rectangles")?;
        }
        let union = Union::new(boards);
        union.boards().iter().try_for_each(|&board| self.require_bar(board, detail).map(drop))
    }

    /// All bars that fit in `boards`, held or not. With no board they are those of the files, `turned` as
    /// asked.
    pub(crate) fn cases(
        &self,
        boards: &[Board],
        turned: Turned,
        detail: Detail,
    ) -> Result<Cases, Error> {
        self.require_counts(boards)?;
        self.require_detail(boards, detail)?;
        if !boards.is_empty() {
            let union = Union::new(boards);
            if union.bars() > self.bars.len() as u64 * 2 + MOST_MISSING {
                return Err(Error::request(format!(
                    "the files lack over {MOST_MISSING} of the bars within {union}; name no board"
                )));
            }
            let bars = union.rectangles().map(|(_, bar)| self.bar(bar)).collect_vec();
            let range = union.boards().iter().map(Board::to_string).collect();
            return Ok(Cases { bars, range });
        }
        let mut bars = self.listed().filter(|&bar| self.bar(bar).has(detail)).collect_vec();
        let mut words = self.share(bars.len(), "bars");
        let union = Union::new(&bars);
        let is_whole = !bars.is_empty() && union.bars() == bars.len() as u64;
        if turned == Turned::EitherWay {
            bars = bars.iter().flat_map(|&bar| [bar, bar.transposed()]).sorted().dedup().collect();
            words += " and their transposes";
        }
        let range = match is_whole {
            true => Union::new(&bars).boards().iter().map(Board::to_string).collect(),
            false => vec![words],
        };
        let bars = bars.into_iter().map(|bar| self.bar(bar)).collect_vec();
        Ok(Cases { bars, range })
    }

    /// The bars with the short side of `board`, as the other grows to its long side. Fails at the first
    /// that is not held.
    #[cfg(feature = "figures")]
    pub(crate) fn series(&self, board: Board, detail: Detail) -> Result<Vec<KnownBar>, Error> {
        self.require_detail(&[], detail)?;
        let wide = board.wide();
        let bars = (1..=wide.cols()).filter_map(|long| Board::new(wide.rows(), long).ok());
        // A table can begin at the square.
        let bars = bars.skip_while(|&bar| bar != bar.wide() && self.held(bar, detail).is_none());
        let turned = bars.map(|bar| if board == wide { bar } else { bar.transposed() });
        turned.map(|bar| self.require_bar(bar, detail)).collect()
    }

    pub(crate) fn require_bar(&self, bar: Board, detail: Detail) -> Result<KnownBar, Error> {
        self.held(bar, detail).ok_or_else(|| {
            Error::request(format!(
                "the files do not have the openings of {bar}, and nothing is solved when tables are \
                 read; add a file that has it, or ask for less"
            ))
        })
    }

    /// The bar, if it is held in this detail.
    pub(crate) fn held(&self, bar: Board, detail: Detail) -> Option<KnownBar> {
        Some(self.bar(bar)).filter(|known| known.has(detail))
    }

    /// Such as `the 44 bars found in multiple_openings.csv`.
    pub(crate) fn share(&self, count: usize, things: &str) -> String {
        format!("the {count} {things} found in {}", self.names())
    }

    /// Those of the files, without their folders.
    pub(crate) fn names(&self) -> String {
        let names = self.files.iter().filter_map(|x| x.name.rsplit(std::path::is_separator).next());
        names.unique().join(" and ")
    }
}
