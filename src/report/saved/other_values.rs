//! Telling the fates of P-positions from those of another Grundy value, whose columns are the same.
//!
//! A table of the second kind has the column `grundy`, unless that was left out, or an older release
//! wrote it. So the smallest families of each file are also compared with the solver's own.

use crate::engines::Fate;
use crate::game::{Below, Region};
use crate::{Error, Solver, tables};

pub const OTHER_VALUE: &str =
    "this line is not about P-positions; a table made with --grundy cannot be read back";
pub const FAMILIES_TO_COMPARE: usize = 3;
/// Following so many families takes a few hundredths of a second.
const MOST_THIRD_ROWS: f64 = 5000.0;
const MOST_FAMILIES: f64 = 1500.0;

/// Whether the P-positions with these `lower` rows may have the `saved` fate, as far as can quickly be
/// told.
pub fn may_be_of_p_positions(lower: &[u32], saved: &Fate) -> Result<bool, Error> {
    let most = if lower.len() <= 1 { MOST_THIRD_ROWS } else { MOST_FAMILIES };
    if !saved.is_established() || Below::estimate(lower) > most {
        return Ok(true);
    }
    let region =
        Region::under(if lower.is_empty() { &[1] } else { lower }, u64::MAX, String::new());
    let families =
        tables::families(&Solver::new().threads(std::num::NonZeroUsize::MIN), region, None)?;
    let own = families.iter().find(|family| family.lower.rows() == lower);
    let own = own.map(|family| &family.fate).filter(|fate| fate.is_established());
    Ok(own.is_none_or(|own| saved == own || *saved == own.without_pattern()))
}
