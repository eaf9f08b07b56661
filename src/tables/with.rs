//! Further columns of a table whose lines are positions.

use super::column_list::{add_once, headed, items};
use super::{Cell, Schema};
use crate::Error;
use crate::collect::variables::{Quantity, Variable, spelt, wanted};
use crate::engines::Wanted;
use crate::expr::{Formula, Value};
use crate::game::Detail;

/// Values of a position to add as columns: `moves`, any that a claim about positions can use, such as
/// `grundy` or `durfee`, or an expression in those, such as `row_4/row_1 as ratio`. The default is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct With(Vec<(String, Column)>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Column {
    Moves,
    Value(Quantity),
}

/// What is known of the position on one line.
pub(super) trait LineFacts {
    fn value(&self, variable: Variable) -> Value<'static>;
    fn moves(&self) -> Cell;
    /// Its name in a message.
    fn as_case(&self) -> String;
}

impl With {
    /// The columns with these names or expressions, each once.
    pub fn new(names: &[impl AsRef<str>]) -> Result<Self, Error> {
        let mut columns = Vec::new();
        for item in items(names) {
            let column = match &spelt(&item)[..] {
                "moves" => ("moves".into(), Column::Moves),
                _ => headed(&item, &["moves"]).map(|(heading, x)| (heading, Column::Value(x)))?,
            };
            add_once(&mut columns, column)?;
        }
        Ok(Self(columns))
    }

    pub(super) fn of(variables: impl IntoIterator<Item = Variable>) -> Self {
        let column = |x: Variable| (x.to_string(), Column::Value(Quantity::Variable(x)));
        Self(variables.into_iter().map(column).collect())
    }

    /// Without those that a table has anyway.
    pub(super) fn besides(&self, columns: &[impl AsRef<str>]) -> Self {
        let is_new = |(heading, _): &&(String, _)| columns.iter().all(|x| x.as_ref() != heading);
        Self(self.0.iter().filter(is_new).cloned().collect())
    }

    /// The schema of a table with its `own` columns, and then those of these that it lacks.
    pub(super) fn after(&self, own: &[impl AsRef<str>], keys: usize) -> Schema {
        let added = self.besides(own).0.into_iter().map(|(heading, _)| heading);
        let columns = own.iter().map(|column| column.as_ref().into()).chain(added);
        let computed = self.formulas().map(|(heading, _)| heading.into()).collect();
        Schema { computed, ..Schema::new(columns, keys) }
    }

    /// Each with its heading.
    pub(super) fn formulas(&self) -> impl Iterator<Item = (&str, &Formula<Variable>)> {
        self.0.iter().filter_map(|(heading, column)| match column {
            Column::Value(Quantity::Formula(formula)) => Some((&heading[..], formula)),
            _ => None,
        })
    }

    /// Those that it shows or computes with.
    pub(super) fn variables(&self) -> impl Iterator<Item = Variable> {
        self.0.iter().flat_map(|(_, column)| match column {
            Column::Value(quantity) => quantity.variables(),
            Column::Moves => Vec::new(),
        })
    }

    pub(super) fn uses(&self, variable: Variable) -> bool {
        self.variables().any(|used| used == variable)
    }

    pub(super) fn has_moves(&self) -> bool {
        self.0.iter().any(|(_, column)| *column == Column::Moves)
    }

    /// What saved tables must have of a bar for it to get a line.
    pub(super) fn detail(&self) -> Detail {
        if self.uses(Variable::Grundy) { Detail::NumberOrGrundy } else { Detail::Number }
    }

    pub(super) fn wanted(&self) -> Wanted {
        wanted(|variable| self.uses(variable))
    }

    /// Fails if an expression cannot be worked out for this line. A row is checked before it is given out,
    /// since making its cells cannot fail.
    #[inline]
    pub(super) fn check(&self, line: &impl LineFacts) -> Result<(), Error> {
        for (_, formula) in self.formulas() {
            let value = formula.value(&|variable| line.value(variable), || line.as_case());
            value.map_err(Error::request)?;
        }
        Ok(())
    }

    pub(super) fn add_cells(&self, line: &impl LineFacts, cells: &mut Vec<Cell>) {
        let value = |variable| line.value(variable);
        cells.extend(self.0.iter().map(|(_, column)| match column {
            Column::Moves => line.moves(),
            Column::Value(Quantity::Variable(variable)) => Cell::showing(value(*variable)),
            Column::Value(Quantity::Formula(formula)) => {
                formula.value(&value, String::new).map_or(Cell::Empty, Cell::showing)
            }
        }));
    }
}
