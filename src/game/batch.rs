//! Some hundred positions, row by row: first all their first rows, then all their second rows, and so on.
//!
//! A value such as the number of cells is then a few loops with no branch, which the compiler turns into
//! vector instructions.

use std::borrow::Cow;
use std::ops::Range;

use super::{Bite, Facts, Outcome, Ranking, Region, Rows};
use crate::kernel::vectorised;

/// A few of a batch's rows fit in the first cache. With 512, they would compete for the same places there.
const MOST_POSITIONS: usize = 504;
const MOST_LENGTHS: usize = 1 << 16;

/// What [`Facts`] has besides the rows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Known {
    pub outcome: Outcome,
    pub winning_moves: u8,
    pub grundy: Option<u16>,
    pub remoteness: Option<u16>,
}

impl Known {
    pub const P: Self =
        Self { outcome: Outcome::P, winning_moves: 0, grundy: None, remoteness: None };
}

/// How the rows that a batch holds stand to its positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    AsAsked,
    /// They are the columns, since the board was solved the other way round.
    Transposed,
    /// They are the columns, since only the transposes of these positions were solved.
    Mirrored,
}

#[derive(Clone, Debug)]
pub(crate) struct Batch {
    /// `[row * room + position]`.
    lengths: Vec<u32>,
    /// No position has more rows.
    height: usize,
    room: usize,
    pub turn: Turn,
    pub known: Vec<Known>,
    /// Whether each position counts. The others are only there because it would take time to remove them.
    pub is_chosen: Vec<bool>,
    /// The winning moves of each, if they are listed.
    pub moves: Vec<Vec<Bite>>,
}

impl Batch {
    /// How many positions of so many rows go in one.
    pub fn room_for(height: usize) -> usize {
        (MOST_LENGTHS / height.max(1)).clamp(1, MOST_POSITIONS)
    }

    pub fn with_room(room: usize) -> Self {
        Self {
            lengths: Vec::new(),
            height: 0,
            room,
            turn: Turn::AsAsked,
            known: Vec::with_capacity(room),
            is_chosen: Vec::with_capacity(room),
            moves: Vec::new(),
        }
    }

    pub fn of_one(facts: Facts) -> Self {
        let mut batch = Self::with_room(1);
        batch.push(facts);
        batch
    }

    /// P-positions that are `least` with a staircase added to its rows `tail`. Those staircases have the
    /// rising `ranks`, which are used up.
    pub fn unranked(
        least: &[u32],
        tail: Range<usize>,
        ranking: &Ranking,
        ranks: &mut [u64],
    ) -> Self {
        let room = ranks.len();
        let mut lengths = Vec::with_capacity(least.len() * room);
        vectorised(
            #[inline(always)]
            || least.iter().for_each(|&length| lengths.extend(std::iter::repeat_n(length, room))),
        );
        ranking.add_unranked(ranks, &mut lengths[tail.start * room..tail.end * room]);
        Self::full(lengths, least.len(), room)
    }

    /// Only so many of each position's rows count.
    pub fn of_p_positions<const ROOM: usize>(positions: &[[u32; ROOM]], height: usize) -> Self {
        let mut lengths = Vec::with_capacity(height * positions.len());
        for row in 0..height.min(ROOM) {
            lengths.extend(positions.iter().map(|rows| rows[row]));
        }
        Self::full(lengths, height, positions.len())
    }

    fn full(lengths: Vec<u32>, height: usize, room: usize) -> Self {
        Self {
            lengths,
            height,
            room,
            turn: Turn::AsAsked,
            known: vec![Known::P; room],
            is_chosen: vec![true; room],
            moves: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.known.len()
    }

    pub fn is_full(&self) -> bool {
        self.len() == self.room
    }

    pub fn clear(&mut self) {
        self.lengths.clear();
        self.height = 0;
        self.known.clear();
        self.is_chosen.clear();
    }

    /// All its positions must be turned the same way.
    #[inline]
    pub fn push(&mut self, facts: Facts) {
        let Facts { unturned, transposed, outcome, winning_moves, grundy, remoteness } = facts;
        let at = self.len();
        if self.height < unturned.len() {
            self.height = unturned.len();
            self.lengths.resize(self.height * self.room, 0);
        }
        let room = self.room;
        let lengths = &mut self.lengths[..];
        for (row, &length) in unturned.iter().enumerate() {
            lengths[row * room + at] = length;
        }
        self.turn = if transposed { Turn::Transposed } else { Turn::AsAsked };
        self.known.push(Known { outcome, winning_moves, grundy, remoteness });
        self.is_chosen.push(true);
    }

    /// The places of the positions that count.
    pub fn chosen(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.len()).filter(|&at| self.is_chosen[at])
    }

    /// Lets only those positions count whose `values` are `wanted`.
    #[inline]
    pub fn narrow<T>(is_chosen: &mut [bool], values: &[T], wanted: impl Fn(&T) -> bool) {
        is_chosen.iter_mut().zip(values).for_each(|(is_chosen, value)| *is_chosen &= wanted(value));
    }

    /// For each position, whether it counts and is in `region`.
    pub fn chosen_within(&self, region: &Region) -> Vec<bool> {
        let mut is_within = self.is_chosen.clone();
        for (row, col) in region.eaten_cells() {
            let (row, col) = if self.turn == Turn::AsAsked { (row, col) } else { (col, row) };
            Self::narrow(&mut is_within, &self.held_row(row), |&length| length <= col);
        }
        if region.board().is_none() {
            Self::narrow(&mut is_within, &self.cells(), |&cells| {
                u64::from(cells) <= region.cells()
            });
        }
        is_within
    }

    /// The position in this place, whose rows are written over `lengths`.
    #[inline]
    pub fn facts<'a>(&self, at: usize, lengths: &'a mut Vec<u32>) -> Facts<'a> {
        let Known { outcome, winning_moves, grundy, remoteness } = self.known[at];
        lengths.resize(self.height, 0);
        let mut rows = 0;
        for (row, length) in lengths.iter_mut().enumerate() {
            *length = self.lengths[row * self.room + at];
            rows += usize::from(*length > 0);
        }
        let unturned = Rows::new(&lengths[..rows]);
        let transposed = self.turn != Turn::AsAsked;
        Facts { unturned, transposed, outcome, winning_moves, grundy, remoteness }
    }

    /// Visits the positions that count. They lie as the board was solved, even if they are mirrored.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(Facts)) {
        let mut lengths = Vec::new();
        let mut columns = Vec::new();
        for at in self.chosen() {
            let mut facts = self.facts(at, &mut lengths);
            if self.turn == Turn::Mirrored {
                facts.unturned = facts.unturned.transposed(&mut columns);
                facts.transposed = false;
            }
            visit(facts);
        }
    }

    /// The rows as it holds them, whichever way they are turned.
    pub fn held_rows(&self) -> impl Iterator<Item = &[u32]> + Clone {
        self.lengths.chunks_exact(self.room).map(|row| &row[..self.len()])
    }

    /// One of those, counted from 0.
    pub fn held_row(&self, at: u32) -> Cow<'_, [u32]> {
        let start = at as usize * self.room;
        let held = self.lengths.get(start..start + self.len());
        held.map_or_else(|| vec![0; self.len()].into(), Cow::from)
    }

    /// For each position, the sum of what each held row `adds`, given its number and its length.
    #[inline]
    fn sum(&self, adds: impl Fn(u32, u32) -> u32) -> Vec<u32> {
        let mut sums = vec![0; self.len()];
        for (row, lengths) in (0..).zip(self.held_rows()) {
            vectorised(
                #[inline(always)]
                || {
                    sums.iter_mut()
                        .zip(lengths)
                        .for_each(|(sum, &length)| *sum += adds(row, length))
                },
            );
        }
        sums
    }

    fn line(&self, at: u32, is_held: bool) -> Cow<'_, [u32]> {
        if is_held { self.held_row(at) } else { self.sum(|_, length| (length > at).into()).into() }
    }

    /// The length of a row of each position, counted from 0.
    pub fn row(&self, at: u32) -> Cow<'_, [u32]> {
        self.line(at, self.turn == Turn::AsAsked)
    }

    pub fn col(&self, at: u32) -> Cow<'_, [u32]> {
        self.line(at, self.turn != Turn::AsAsked)
    }

    /// No board that can be solved has 2³² cells.
    pub fn cells(&self) -> Vec<u32> {
        self.sum(|_, length| length)
    }

    pub fn durfee(&self) -> Vec<u32> {
        self.sum(|row, length| (length > row).into())
    }

    pub fn corners(&self) -> Vec<u32> {
        let mut corners = vec![0; self.len()];
        for (below, lengths) in (1..).zip(self.held_rows()) {
            for (corners, length, below) in
                itertools::izip!(&mut corners, lengths, &*self.held_row(below))
            {
                *corners += u32::from(length > below);
            }
        }
        corners
    }

    /// 1 for each position that is its own transpose.
    pub fn self_conjugate(&self) -> Vec<u32> {
        // Few positions pass this.
        let mut may_be = vec![true; self.len()];
        for at in 0..3 {
            for (may_be, row, col) in itertools::izip!(&mut may_be, &*self.row(at), &*self.col(at))
            {
                *may_be &= row == col;
            }
        }
        let mut lengths = Vec::new();
        let mut is =
            |at: usize| may_be[at] && self.facts(at, &mut lengths).unturned.is_self_conjugate();
        (0..self.len()).map(|at| is(at).into()).collect()
    }

    /// The rank of each position as it is held, or else `turned`, among those with so many rows. That of one
    /// which is not among them means nothing.
    pub fn ranks(&self, ranking: &Ranking, height: usize, turned: bool) -> Vec<u64> {
        let mut ranks = vec![0u64; self.len()];
        let mut add = |lengths: &[u32], terms: &[u64]| {
            let last = terms.len() - 1;
            for (rank, &length) in ranks.iter_mut().zip(lengths) {
                *rank = rank.wrapping_add(terms[last.min(length as usize)]);
            }
        };
        if turned {
            self.held_rows()
                .zip(ranking.by_columns())
                .for_each(|(heights, terms)| add(heights, terms));
        } else {
            let by_rows = (1..=height).rev().map(|rows| ranking.firsts(rows));
            self.held_rows().zip(by_rows).for_each(|(lengths, terms)| add(lengths, terms));
        }
        ranks
    }
}
