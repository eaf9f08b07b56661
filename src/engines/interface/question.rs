//! What a caller wants to know.

use std::rc::Rc;

use crate::engines::saved::BarsAsked;
use crate::game::{Board, Region, Rows};

#[derive(Clone)]
pub(crate) struct Question<'a> {
    /// The positions that it is about.
    pub region: Region,
    pub need: Need<'a>,
    pub wanted: Wanted,
    pub symmetry: Symmetry,
    /// If the caller needs blocks, with so many columns in their heads.
    pub head_columns: Option<u32>,
    /// The caller's own time for each position that it is shown, on one thread.
    pub seconds_each: f64,
    /// The bytes that the caller holds. They are a function, so that a smaller region can be priced
    /// for the same job.
    held: Rc<dyn Fn(Load) -> f64 + 'a>,
}

#[derive(Clone)]
pub(crate) enum Need<'a> {
    /// Each P-position of the region, once.
    PPositions,
    /// Each position of the region, once.
    Positions(Moves),
    /// About so many look-ups.
    LookUps(f64, Reach),
    /// The one value that is wanted, for each of some positions that are not empty.
    ValuesOf(Rc<EachAsked<'a>>),
    /// How many positions of the board have each Grundy value, perhaps for each number of cells.
    GrundyCounts { by_cells: bool },
    /// The fate of each family with lower rows in the region, with any limit on the second row. It is
    /// about the positions of one Grundy value, which is 0 for P.
    Families { last_q: Option<u32>, grundy: u32 },
    /// The fate of each third row up to this, or of all that are at hand.
    ThirdRows { last_r: Option<u32> },
    /// The first rows of the P-positions with this third row, for each second row.
    #[cfg(feature = "figures")]
    Sheet { r: u32, last_q: u32 },
    /// What is known of some bars.
    Bars(BarsAsked<'a>),
}

/// A function that visits each position that is asked about.
pub(crate) type EachAsked<'a> = dyn Fn(&mut dyn FnMut(Rows)) + 'a;

/// What is to be known of each position's winning moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moves {
    Ignored,
    Counted,
    Listed,
}

/// Which positions may be looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Any of the region's, many times over.
    Region,
    /// What play leads to from some positions. An engine may know of others too.
    Play,
    /// The same, for a single move from positions that are known beforehand.
    Known,
}

/// The values that are found for each position, besides its outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Wanted {
    pub grundy: bool,
    pub remoteness: bool,
}

impl Wanted {
    pub const OUTCOMES: Self = Self { grundy: false, remoteness: false };
    pub const GRUNDY: Self = Self { grundy: true, remoteness: false };
    pub const REMOTENESS: Self = Self { grundy: false, remoteness: true };

    pub fn count(self) -> u8 {
        u8::from(self.grundy) + u8::from(self.remoteness)
    }
}

/// Whether the outcome of a position may be copied to its transpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symmetry {
    Assumed,
    /// The caller tests such facts, and so must not have them taken for granted.
    Tested,
}

/// What the caller has to hold something for.
#[derive(Clone, Copy)]
pub(crate) struct Load<'a> {
    pub region: &'a Region,
    /// The region's bounding box.
    pub board: Board,
    /// About how many positions the engine solves.
    pub positions: f64,
    pub form: Form,
}

/// What an engine leaves the caller with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// The P-positions go by, and the caller keeps what it needs of them.
    Stream,
    /// The engine keeps what it has found.
    Kept,
}

impl<'a> Question<'a> {
    pub fn new(region: impl Into<Region>, need: Need<'a>) -> Self {
        Self {
            region: region.into(),
            need,
            wanted: Wanted::OUTCOMES,
            symmetry: Symmetry::Assumed,
            head_columns: None,
            seconds_each: 0.0,
            held: Rc::new(|_| 0.0),
        }
    }

    /// For a need that says by itself what it is about.
    pub fn about(need: Need<'a>) -> Self {
        Self::new(Board::POISON, need)
    }

    /// With these bytes besides any that are held already.
    pub fn holding(self, bytes: impl Fn(Load) -> f64 + 'a) -> Self {
        let already = self.held;
        Self { held: Rc::new(move |load| already(load) + bytes(load)), ..self }
    }

    pub fn wanting(self, wanted: Wanted) -> Self {
        Self { wanted, ..self }
    }

    /// With this time for each position, besides any that is taken already.
    pub fn taking(self, seconds: f64) -> Self {
        Self { seconds_each: self.seconds_each + seconds, ..self }
    }

    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    pub fn with_region(&self, region: Region) -> Self {
        Self { region, ..self.clone() }
    }

    /// What the caller holds if so many positions are solved.
    pub fn held(&self, form: Form, positions: f64) -> f64 {
        let region = &self.region;
        (self.held)(Load { region, board: region.bounding_box(), positions, form })
    }

    /// The same, if all of the bounding box is.
    pub fn held_for_board(&self, form: Form) -> f64 {
        self.held(form, self.region.bounding_box().about_positions())
    }

    /// The bounding box, if its P-positions are all that the caller needs of an engine.
    pub fn board_to_stream(&self) -> Option<Board> {
        let suits = match self.need {
            Need::PPositions | Need::LookUps(..) => true,
            Need::Positions(moves) => moves != Moves::Listed,
            _ => false,
        };
        (suits && self.wanted == Wanted::OUTCOMES).then(|| self.region.bounding_box())
    }

    pub fn is_for_play(&self) -> bool {
        matches!(self.need, Need::LookUps(_, Reach::Play | Reach::Known))
            && self.wanted == Wanted::OUTCOMES
    }
}

impl<'a> BarsAsked<'a> {
    pub fn question(self) -> Question<'a> {
        Question::about(Need::Bars(self))
    }
}
