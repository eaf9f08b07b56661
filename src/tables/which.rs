//! The choice between P-positions and the others.

use crate::Error;
use crate::collect::variables::{Variable, spelt};
use crate::collect::walk::all_positions_with;
use crate::engines::Positions;
#[cfg(feature = "cli")]
use crate::game::Outcome;

/// Which positions are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Which {
    /// The P-positions.
    P,
    /// The N-positions, the empty board among them.
    N,
    /// Both.
    All,
}

impl Which {
    /// For the variables that `uses` accepts.
    pub(super) fn need(self, uses: impl Fn(Variable) -> bool) -> Positions {
        if self == Self::P { all_positions_with(uses).only_p() } else { all_positions_with(uses) }
    }

    #[cfg(feature = "cli")]
    pub(super) fn outcome(self) -> Option<Outcome> {
        (self != Self::All).then(|| Outcome::p_if(self == Self::P))
    }
}

impl std::str::FromStr for Which {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match &spelt(text)[..] {
            "p" => Ok(Self::P),
            "n" => Ok(Self::N),
            "all" => Ok(Self::All),
            _ => Err(Error::request("the outcome must be P, N or all")),
        }
    }
}
