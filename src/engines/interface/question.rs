//! What a caller wants to know.

use std::rc::Rc;

use super::{Found, Positions, Valuer};
use crate::engines::Fate;
use crate::game::{Board, Region};

/// A kind of question. It fixes the kind of the reply.
pub(crate) trait Need: Copy + 'static {
    type Reply: 'static;
}

#[derive(Clone)]
pub(crate) struct Question<'a, N = Positions> {
    /// The positions that it is about.
    pub region: Region,
    pub need: N,
    /// The bytes that the caller holds. They are a function, so that a smaller region can be priced
    /// for the same job.
    held: Rc<dyn Fn(Load) -> f64 + 'a>,
}

impl Need for Positions {
    type Reply = Found;
}

/// One value of each of some positions in the region, which are not empty.
#[derive(Clone, Copy)]
pub(crate) struct ValuesOf {
    /// Just one.
    pub wanted: Wanted,
    pub symmetry: Symmetry,
}

impl Need for ValuesOf {
    type Reply = Valuer;
}

/// How many positions of the board have each Grundy value, perhaps for each number of cells.
#[derive(Clone, Copy)]
pub(crate) struct GrundyCounts {
    pub by_cells: bool,
}

impl GrundyCounts {
    /// What the counts take, on each thread and in a table.
    pub fn bytes(self, board: Board, threads: usize) -> f64 {
        // A value is less than the number of cells, which leaves half of the table.
        let each = if self.by_cells { board.about_cells() / 2.0 + 8.0 } else { 1.0 };
        board.about_cells() * each * (8.0 * threads as f64 + 40.0)
    }

    /// The sum of the counts of several threads.
    pub fn merged(all: impl Iterator<Item = Vec<Vec<u64>>>) -> Vec<Vec<u64>> {
        let add = |mut all: Vec<Vec<u64>>, more: Vec<Vec<u64>>| {
            all.iter_mut()
                .flatten()
                .zip(more.iter().flatten())
                .for_each(|(all, more)| *all += more);
            all
        };
        all.reduce(add).unwrap_or_default()
    }
}

impl Need for GrundyCounts {
    /// `[cells][value]`. If they are not by cells, all count as of 0 cells.
    type Reply = Vec<Vec<u64>>;
}

/// The fate of each family with lower rows in the region.
#[derive(Clone, Copy)]
pub(crate) struct FamilyFates {
    /// How far the second row is followed, if the user has said so.
    pub last_q: Option<u32>,
    /// The fates are those of the positions with this Grundy value, which is 0 for P.
    pub grundy: u32,
}

impl Need for FamilyFates {
    /// Each with its lower rows, in lexicographic order.
    type Reply = Vec<(Vec<u32>, Fate)>;
}

/// The fate of each third row from 0 to this.
#[derive(Clone, Copy)]
pub(crate) struct ThirdRows {
    pub last_r: u32,
}

impl Need for ThirdRows {
    type Reply = Vec<Fate>;
}

/// The first rows of the P-positions with this third row, for each second row.
#[cfg(feature = "figures")]
#[derive(Clone, Copy)]
pub(crate) struct Sheet {
    pub r: u32,
    pub last_q: u32,
}

#[cfg(feature = "figures")]
impl Need for Sheet {
    type Reply = Vec<u32>;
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

impl<'a, N: Need> Question<'a, N> {
    pub fn new(region: impl Into<Region>, need: N) -> Self {
        Self { region: region.into(), need, held: Rc::new(|_| 0.0) }
    }

    /// For a need that says by itself what it is about.
    pub fn about(need: N) -> Self {
        Self::new(Board::POISON, need)
    }

    /// With these bytes besides any that are held already.
    pub fn holding(self, bytes: impl Fn(Load) -> f64 + 'a) -> Self {
        let already = self.held;
        Self { held: Rc::new(move |load| already(load) + bytes(load)), ..self }
    }

    /// With a `change` to its need.
    pub fn needing(self, change: impl FnOnce(N) -> N) -> Self {
        Self { need: change(self.need), ..self }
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

    /// The same question, which can be put again once the caller is gone. It holds what a stream of all
    /// the bounding box needs.
    pub fn detached(&self) -> Question<'static, N> {
        let held = self.held_for_board(Form::Stream);
        Question::new(self.region.clone(), self.need).holding(move |_| held)
    }
}
