//! The one question about positions: which of them are used, how, and what is to be known of each.

use super::{Symmetry, Wanted};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Positions {
    pub usage: Usage,
    pub wanted: Wanted,
    pub symmetry: Symmetry,
    /// If the caller needs blocks, with so many columns in their heads.
    pub head_columns: Option<u32>,
    /// The caller's own time for each position that it is shown, on one thread.
    pub seconds_each: f64,
    /// If that time is only for picking out a sample: the lines that it needs. A line is the positions that differ
    /// only in the first row.
    pub sampled_lines: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Usage {
    /// Each P-position of the region is gone through, once.
    PPositions,
    /// Each position is.
    All(Moves),
    /// About so many are looked up.
    LookUps(f64, Reach),
}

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

impl Positions {
    pub const P: Self = Self::used(Usage::PPositions);
    pub const ANY_LOOK_UPS: Self = Self::used(Usage::LookUps(f64::INFINITY, Reach::Region));
    pub const ANY_PLAY: Self = Self::used(Usage::LookUps(f64::INFINITY, Reach::Play));

    /// For their outcomes alone.
    pub const fn used(usage: Usage) -> Self {
        Self {
            usage,
            wanted: Wanted::OUTCOMES,
            symmetry: Symmetry::Assumed,
            head_columns: None,
            seconds_each: 0.0,
            sampled_lines: None,
        }
    }

    pub fn wanting(self, wanted: Wanted) -> Self {
        Self { wanted, ..self }
    }

    pub fn with_symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    /// With this time for each position, besides any that is taken already.
    pub fn taking(self, seconds: f64) -> Self {
        let sampled_lines = self.sampled_lines.filter(|_| seconds == 0.0);
        Self { seconds_each: self.seconds_each + seconds, sampled_lines, ..self }
    }

    /// Like [`Self::taking`], for a sample of so many lines.
    pub fn sampling(self, lines: f64, seconds: f64) -> Self {
        Self { sampled_lines: (self.seconds_each == 0.0).then_some(lines), ..self.taking(seconds) }
    }

    /// For the P-positions alone. Their Grundy value is 0, and is not worked out.
    pub fn only_p(self) -> Self {
        Self { usage: Usage::PPositions, wanted: Wanted { grundy: false, ..self.wanted }, ..self }
    }

    /// A P-position has no winning move to list.
    pub fn listing_moves(self) -> Self {
        if self.moves().is_some() {
            Self { usage: Usage::All(Moves::Listed), ..self }
        } else {
            self
        }
    }

    /// `None` unless all positions are gone through.
    pub fn moves(self) -> Option<Moves> {
        if let Usage::All(moves) = self.usage { Some(moves) } else { None }
    }

    /// The empty board has no Grundy value or remoteness, so it is left out where those are used.
    pub fn has_values(self) -> bool {
        self.wanted.count() > 0
    }

    /// Whether the P-positions, as they go by, are all that the caller needs of an engine.
    pub fn can_stream(self) -> bool {
        !self.has_values()
    }

    pub fn is_for_play(self) -> bool {
        matches!(self.usage, Usage::LookUps(_, Reach::Play | Reach::Known)) && !self.has_values()
    }
}
