//! A position with what is known of it.

use std::fmt;

use super::{Outcome, Region, Rows};

/// A tall board is solved wide, and its positions are turned only if they have to be written out.
/// A question about one then costs the same either way round.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facts<'a> {
    /// The position, or its transpose.
    pub unturned: Rows<'a>,
    pub transposed: bool,
    pub outcome: Outcome,
    /// Right only if the moves were counted, or for a P-position.
    pub winning_moves: u8,
    /// `None` if it was not asked for, and for the empty board.
    pub grundy: Option<u16>,
    pub remoteness: Option<u16>,
}

impl<'a> Facts<'a> {
    #[inline]
    pub fn new(unturned: Rows<'a>, transposed: bool, outcome: Outcome) -> Self {
        Self { unturned, transposed, outcome, winning_moves: 0, grundy: None, remoteness: None }
    }

    #[inline]
    pub fn of_p_position(unturned: Rows<'a>, transposed: bool) -> Self {
        Self::new(unturned, transposed, Outcome::P)
    }

    /// The length of a row, counted from 0. Past the last it is 0.
    #[inline]
    pub fn row(&self, at: u32) -> u32 {
        self.line(at, self.transposed)
    }

    /// The height of a column, likewise.
    #[inline]
    pub fn col(&self, at: u32) -> u32 {
        self.line(at, !self.transposed)
    }

    #[inline]
    fn line(&self, at: u32, runs_down: bool) -> u32 {
        match (runs_down, at) {
            (true, 0) => self.unturned.len() as u32,
            (true, _) => self.unturned.partition_point(|&length| length > at) as u32,
            (false, _) => self.unturned.get(at as usize).copied().unwrap_or(0),
        }
    }

    #[inline]
    pub fn is_in(&self, region: &Region) -> bool {
        region.holds(self.unturned, self.transposed)
    }

    /// Its cells and its rows. Of several cases, a message names the one for which these are least.
    pub fn size(&self) -> (u64, Vec<u32>) {
        (self.unturned.cells(), self.rows(&mut Vec::new()).to_vec())
    }

    /// Its name in the message of a claim that cannot be worked out.
    pub fn as_case(&self) -> String {
        format!("the position {self}")
    }

    /// The position's rows, which may be written over `buffer`.
    pub fn rows(&self, buffer: &'a mut Vec<u32>) -> Rows<'a> {
        if self.transposed { self.unturned.transposed(buffer) } else { self.unturned }
    }
}

impl fmt::Display for Facts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows(&mut Vec::new()).fmt(f)
    }
}
