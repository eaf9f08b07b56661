//! Asking the engines only for the positions that a filter can choose. This never changes a result.

use itertools::Itertools;

use super::variables::Variable;
use crate::engines::Positions;
use crate::engines::region::{Size, within_limits};
use crate::expr::{Claim, Span, Value};
use crate::game::{Facts, Outcome, Region, Rows};

const MOST_OF_ITS_BOX: f64 = 0.25;

/// What has to be gone through for a filter.
#[derive(Clone, Debug)]
pub(crate) struct Narrowed {
    pub region: Region,
    pub need: Positions,
    /// Whether the empty board may be chosen, although no other N-position is gone through.
    pub has_empty: bool,
    /// Whether the filter chooses all of that, and so need not be tested.
    pub is_exact: bool,
}

impl Narrowed {
    /// `need` is for going through `region`, with the variables that the filter uses.
    pub fn new(region: &Region, need: Positions, filter: Option<&Claim<Variable>>) -> Self {
        let Some(filter) = filter else {
            return Self { region: region.clone(), need, has_empty: false, is_exact: true };
        };
        let is_only_p = need.moves().is_none()
            || filter.is_surely(false, &|variable| range(region, Some(Outcome::N), variable));
        let outcome = is_only_p.then_some(Outcome::P);
        let mut narrowed = region.clone();
        for variable in filter.variables().unique() {
            if let Some(most) = bound(filter, region, outcome, variable) {
                narrowed = keep_within(&narrowed, variable, most);
            }
        }
        if region.board().is_some() && !is_worth_its_shape(&narrowed) {
            narrowed = narrowed.bounding_box().into();
        }
        // It is left out wherever Grundy values or remoteness are used.
        let empty = Facts::new(Rows::new(&[]), false, Outcome::N);
        let has_empty = is_only_p
            && need.moves().is_some()
            && !need.has_values()
            && !filter.is_surely(false, &|variable| variable.value(&empty));
        let is_exact =
            !has_empty && filter.is_surely(true, &|variable| range(&narrowed, outcome, variable));
        let need = if is_only_p { need.only_p() } else { need };
        Self { region: narrowed.as_part_of(region), need, has_empty, is_exact }
    }
}

/// Whether `region` is enough smaller than its bounding box. A whole board is solved and gone through
/// faster, position for position.
fn is_worth_its_shape(region: &Region) -> bool {
    let most = MOST_OF_ITS_BOX * region.bounding_box().about_positions();
    within_limits(region).is_ok()
        && Size::at_most(&region.limits(), region.cells()).positions <= most
}

/// The greatest value in `region`, of a variable that a region can bound.
fn greatest(region: &Region, variable: Variable) -> Option<u64> {
    use Variable::{Cells, Col, Cols, Row, Rows};
    matches!(variable, Cells | Cols | Row(_) | Rows | Col(_)).then(|| variable.greatest(region))
}

/// What a variable can be for the positions of `region`, or for those with one `outcome` that are not empty.
fn range(region: &Region, outcome: Option<Outcome>, variable: Variable) -> Value<'static> {
    match (variable, outcome) {
        (Variable::Outcome, Some(outcome)) => Value::Text(outcome.letter()),
        (Variable::Grundy | Variable::WinningMoves, Some(Outcome::P)) => Value::Whole(0),
        (Variable::Grundy | Variable::WinningMoves, Some(Outcome::N)) => {
            Span::at_least(1u32).into()
        }
        _ => greatest(region, variable).map_or(Value::Unknown, |most| Span::new(0u32, most).into()),
    }
}

/// A value that `variable` does not pass where `filter` holds, if that says more than `region` does.
fn bound(
    filter: &Claim<Variable>,
    region: &Region,
    outcome: Option<Outcome>,
    variable: Variable,
) -> Option<u64> {
    let greatest = greatest(region, variable)?;
    let fails_above = |most: u64| {
        let above = Span::new(most + 1, greatest).into();
        let value = |other| if other == variable { above } else { range(region, outcome, other) };
        filter.is_surely(false, &value)
    };
    let mut low = 0;
    let mut high = greatest;
    while low < high {
        let middle = low.midpoint(high);
        if fails_above(middle) { high = middle } else { low = middle + 1 }
    }
    (high < greatest).then_some(high)
}

/// The part of `region` where `variable` is at `most` so much. It always has the poison.
fn keep_within(region: &Region, variable: Variable, most: u64) -> Region {
    match variable {
        Variable::Cells => region.with_cells(most.clamp(1, region.cells())),
        Variable::Cols => region.with_row_at_most(0, most as u32),
        Variable::Row(at) => region.with_row_at_most(at, most as u32),
        Variable::Rows => region.transposed().with_row_at_most(0, most as u32).transposed(),
        Variable::Col(at) => region.transposed().with_row_at_most(at, most as u32).transposed(),
        _ => region.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collect::variables::position_claim;
    use crate::collect::walk::all_positions_with;
    use crate::game::Board;

    fn narrowed(filter: &str) -> Narrowed {
        let filter = position_claim(filter).unwrap();
        let need = all_positions_with(|variable| filter.uses(variable));
        Narrowed::new(&Board::new(4, 90).unwrap().into(), need, Some(&filter))
    }

    #[test]
    fn a_bound_narrows_the_region() {
        for (filter, limits) in [
            ("row_4 = 3 and row_3 = 8", vec![90, 90, 8, 3]),
            ("rows < 3 and not cols > 5", vec![5, 5]),
            ("col_3 <= 1", vec![90, 2, 2, 2]),
            ("2 * row_2 + row_3 < 7", vec![90, 3, 3, 3]),
            ("row_2 = 1 or row_2 = 4", vec![90, 4, 4, 4]),
            ("cells <= 30", vec![30; 4]),
            // Nearly all of the board would be left.
            ("row_4 < 80", vec![90; 4]),
            ("row_1 = 0", vec![1, 1, 1, 1]),
            ("row_2 = 1 or row_3 = 4", vec![90; 4]),
            // This has a fault where the row is long, which has to be told.
            ("row_1^50 < 9", vec![90; 4]),
        ] {
            assert_eq!(narrowed(filter).region.limits(), limits, "{filter}");
        }
    }

    #[test]
    fn only_p_positions_are_asked_for_where_no_other_is_chosen() {
        for (filter, is_only_p, is_exact) in [
            ("outcome = P", true, true),
            ("outcome != N and cells mod 2 = 1", true, false),
            ("grundy = 0", true, true),
            ("outcome = P or rows = 1", false, false),
            ("winning_moves = 0", true, false),
            ("winning_moves = 0 and cells > 0", true, false),
        ] {
            let found = narrowed(filter);
            assert_eq!(found.need.moves().is_none(), is_only_p, "{filter}");
            assert_eq!(found.is_exact, is_exact, "{filter}");
        }
    }
}
