//! Orders as they are typed and printed.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::{Kind, Poset, PosetError};
use crate::game::{Board, whole_number};

/// A whole number, which may be past 64 bits.
pub(crate) fn number(text: &str) -> Option<u128> {
    let as_saved = || whole_number(text.trim()).filter(|&number| number < u64::MAX).map(u128::from);
    text.trim().parse().ok().or_else(as_saved)
}

/// One that is too large for its type is past the limit on elements anyway.
fn size(text: &str) -> Option<u32> {
    number(text).map(|size| size.try_into().unwrap_or(u32::MAX))
}

impl FromStr for Poset {
    type Err = PosetError;

    fn from_str(text: &str) -> Result<Self, PosetError> {
        let Some((kind, rest)) = text.split_once(':') else {
            let sides: Option<Vec<_>> = text.split(Board::TIMES).map(size).collect();
            // One number could mean a chain, a square or Schuh's game.
            return Self::of_sides(&sides.filter(|x| x.len() > 1).ok_or(PosetError::Malformed)?);
        };
        match &kind.trim().to_lowercase()[..] {
            "divisors" => Self::divisors(number(rest).ok_or(PosetError::Number)?),
            "subsets" => match rest.split([',', ';']).map(size).collect_vec()[..] {
                [Some(n)] => Ok(Self::subsets(n, None)),
                [Some(n), most @ Some(_)] => Ok(Self::subsets(n, most)),
                _ => Err(PosetError::Malformed),
            },
            _ => Err(PosetError::Malformed),
        }
    }
}

impl fmt::Display for Poset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Box(sides) => sides.iter().format("x").fmt(f),
            Kind::Divisors(number) => write!(f, "divisors:{number}"),
            Kind::Subsets(n, None) => write!(f, "subsets:{n}"),
            Kind::Subsets(n, Some(most)) => write!(f, "subsets:{n},{most}"),
            Kind::Given(given) => f.write_str(&given.0),
        }
    }
}
