//! The values of a batch of positions, column by column.

use std::borrow::Cow;

use itertools::Itertools;

use super::variables::Variable;
use crate::expr::{CaseError, Claim, Columns, Evaluation, Truths, Value};
use crate::game::{Batch, Known, Outcome};

pub(crate) struct BatchValues<'a> {
    batch: &'a Batch,
    columns: Vec<(Variable, Cow<'a, [u32]>)>,
}

impl<'a> BatchValues<'a> {
    /// Only these `variables` can be asked for.
    pub fn new(batch: &'a Batch, variables: impl IntoIterator<Item = Variable>) -> Self {
        let mut columns = Vec::new();
        for variable in variables {
            if columns.iter().all(|(other, _)| *other != variable) {
                columns.push((variable, column(batch, variable)));
            }
        }
        Self { batch, columns }
    }

    /// For the exact evaluator.
    #[inline]
    pub fn of(&self, at: usize) -> impl Fn(Variable) -> Value<'static> {
        move |variable| variable.showing(self.numbers(variable)[at].into())
    }

    /// For a message.
    pub fn case(&self, at: usize) -> String {
        self.batch.facts(at, &mut Vec::new()).as_case()
    }

    /// Those of the chosen positions that satisfy `filter`. One for which that cannot be worked out is
    /// taken to do so, and the first such comes with its fault.
    pub fn matching(
        &self,
        filter: &Claim<Variable>,
        mut is_chosen: Vec<bool>,
    ) -> (Vec<bool>, Option<(usize, CaseError)>) {
        let mut evaluation = Evaluation::new(self);
        let mut matches = evaluation.test(filter);
        let mut first_fault = None;
        for at in (0..matches.len()).filter(|&at| evaluation.is_unsure[at] && is_chosen[at]) {
            let tested = filter.test(&self.of(at), || self.case(at));
            matches[at] = tested.as_ref().map_or(true, |&truths| truths == Truths::TRUE);
            first_fault = first_fault.or(tested.err().map(|fault| (at, fault)));
        }
        Batch::narrow(&mut is_chosen, &matches, |&matches| matches);
        (is_chosen, first_fault)
    }
}

/// [`Variable::of`] for each position.
pub(crate) fn column(batch: &Batch, variable: Variable) -> Cow<'_, [u32]> {
    fn known(batch: &Batch, number: impl Fn(&Known) -> u32) -> Cow<'_, [u32]> {
        batch.known.iter().map(number).collect()
    }
    match variable {
        Variable::Rows => batch.col(0),
        Variable::Cols => batch.row(0),
        Variable::Cells => batch.cells().into(),
        Variable::Row(at) => batch.row(at),
        Variable::Col(at) => batch.col(at),
        Variable::WinningMoves => known(batch, |x| x.winning_moves.into()),
        Variable::Outcome => known(batch, |x| x.outcome as u32),
        Variable::Grundy => known(batch, |x| x.grundy.unwrap_or(0).into()),
        Variable::Remoteness => known(batch, |x| x.remoteness.unwrap_or(0).into()),
        Variable::Durfee => batch.durfee().into(),
        Variable::Corners => batch.corners().into(),
        Variable::SelfConjugate => batch.self_conjugate().into(),
    }
}

impl Columns<Variable> for BatchValues<'_> {
    fn cases(&self) -> usize {
        self.batch.len()
    }

    #[inline]
    fn numbers(&self, variable: Variable) -> &[u32] {
        &self.columns.iter().find(|column| column.0 == variable).expect("it was asked for").1
    }

    fn code(&self, word: &str) -> u32 {
        let found = Outcome::LETTERS.iter().find_position(|x| x.eq_ignore_ascii_case(word));
        found.map_or(u32::MAX, |(code, _)| code as u32)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::{Facts, Rows};

    proptest! {
        #![proptest_config(crate::testing::seeded(30))]

        #[test]
        fn a_column_has_the_value_of_each_position(
            (_, positions) in crate::game::regions(),
            (region, _) in crate::game::regions(),
            transposed: bool,
        ) {
            let rows = positions.iter().map(|position| position.rows()).collect_vec();
            let facts = rows.iter().map(|x| Facts::of_p_position(Rows::new(x), transposed)).collect_vec();
            let mut batch = Batch::with_room(facts.len() + 3);
            facts.iter().for_each(|&facts| batch.push(facts));
            for name in "rows cols cells row_2 row_9 col_3 durfee corners self_conjugate".split(' ') {
                let variable = Variable::find(name).unwrap();
                let plain = facts.iter().map(|facts| variable.of(facts) as u32).collect_vec();
                prop_assert_eq!(column(&batch, variable), plain, "{}", name);
            }
            let plain = facts.iter().map(|facts| facts.is_in(&region)).collect_vec();
            prop_assert_eq!(batch.chosen_within(&region), plain);
        }
    }
}
