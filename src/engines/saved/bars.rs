//! A question about bars, which saved tables or a survey can answer.

use crate::game::{Bite, Board};

#[derive(Clone, Copy)]
pub(crate) struct BarsAsked<'a> {
    /// With saved tables there can be none, for all that they hold.
    pub boards: &'a [Board],
    pub detail: Detail,
    /// Whether the P-positions of each bar are to be counted.
    pub counts: bool,
    pub lacking: Lacking,
    /// The bytes that the caller holds or makes for a board.
    pub held: &'a dyn Fn(Board) -> f64,
}

impl<'a> BarsAsked<'a> {
    pub fn new(boards: &'a [Board], detail: Detail) -> Self {
        Self { boards, detail, counts: false, lacking: Lacking::LeftOut, held: &|_| 0.0 }
    }
}

/// What becomes of a bar that saved tables lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lacking {
    /// With a warning.
    LeftOut,
    /// It comes with nothing known, as a case of a verdict must.
    Unknown(Turned),
}

pub(crate) struct KnownBars<'a> {
    /// In order.
    pub each: Box<dyn Iterator<Item = KnownBar> + 'a>,
    /// For a verdict from saved tables: the boards that they fill, or else words.
    pub range: Vec<String>,
}

/// What is known of one bar.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct KnownBar {
    pub bar: Board,
    /// Sorted. They are known to be all of them only if `winning_moves` is known.
    pub moves: Option<Vec<Bite>>,
    pub winning_moves: Option<u64>,
    pub p_positions: Option<u64>,
    pub grundy: Option<u64>,
    pub remoteness: Option<u64>,
}

/// Which way round the bars of a file are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turned {
    /// Enough for a statement that is the same for a bar and its transpose.
    AsListed,
    EitherWay,
}

/// What has to be known of a bar's openings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    NumberOrGrundy,
    Number,
    Moves,
    /// The moves, and a number that shows that they are all.
    CountedMoves,
}

impl KnownBar {
    pub fn new(bar: Board) -> Self {
        Self {
            bar,
            moves: None,
            winning_moves: None,
            p_positions: None,
            grundy: None,
            remoteness: None,
        }
    }

    pub fn has(&self, detail: Detail) -> bool {
        match detail {
            Detail::NumberOrGrundy => self.winning_moves.or(self.grundy).is_some(),
            Detail::Number => self.winning_moves.is_some(),
            Detail::Moves | Detail::CountedMoves => self.moves.is_some(),
        }
    }
}
