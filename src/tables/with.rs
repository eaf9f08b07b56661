//! Further columns of a table whose lines are positions.

#[cfg(feature = "cli")]
use super::column_list::Item;
use super::column_list::{add_once, headed, items};
use super::{Cell, LineBatch, Schema};
use crate::Error;
use crate::collect::values::BatchValues;
use crate::collect::variables::{Quantity, Variable, spelt, wanted};
use crate::engines::Wanted;
use crate::expr::{Columns, Evaluation, Formula, Value};
use crate::game::{Batch, Detail};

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
        let mut with = Self::default();
        items(names).iter().try_for_each(|item| with.add(item))?;
        Ok(with)
    }

    /// For a table that is to have the `added` columns, and whose steps use these `names`. It leaves out
    /// the columns that are made of the table's `others`, which are no values of a position.
    #[cfg(feature = "cli")]
    pub(crate) fn for_steps(
        added: &[String],
        names: &[String],
        others: &[&str],
    ) -> Result<Self, Error> {
        let mut with = Self::default();
        let mut others =
            Vec::from_iter(others.iter().chain(&["moves"]).map(|&name| name.to_owned()));
        for item in added {
            if super::steps::names_in_item(item).iter().any(|name| others.contains(name)) {
                others.push(spelt(Item::of(item).heading));
            } else {
                with.add(item)?;
            }
        }
        let mut values =
            names.iter().filter(|&name| name == "moves" || Variable::find(name).is_some());
        values.try_for_each(|name| with.add(name))?;
        Ok(with)
    }

    fn add(&mut self, item: &str) -> Result<(), Error> {
        let column = match &spelt(item)[..] {
            "moves" => ("moves".into(), Column::Moves),
            _ => {
                let (heading, quantity) =
                    headed(item, &["moves"], &Vec::from_iter(self.formulas()))?;
                (heading, Column::Value(quantity))
            }
        };
        add_once(&mut self.0, column)
    }

    /// With those of `more` after its own.
    #[cfg(feature = "cli")]
    pub(super) fn and(&self, more: Self) -> Result<Self, Error> {
        let mut all = self.clone();
        more.0.into_iter().try_for_each(|column| add_once(&mut all.0, column))?;
        Ok(all)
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
        let formulas =
            self.formulas().map(|(heading, x)| (x.text().into(), heading.into())).collect();
        let schema = Schema::new(columns, keys);
        Schema { computed, formulas, further_values: schema.columns.len() - own.len(), ..schema }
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

    /// Adds its columns for the positions of `batch` that count. If one cannot be worked out, the lines
    /// end before it.
    pub(super) fn add_columns(&self, batch: &Batch, lines: &mut LineBatch) -> Result<(), Error> {
        let values = BatchValues::new(batch, self.variables());
        let mut added = Ok(());
        for (_, column) in &self.0 {
            let chosen = batch.chosen().take(lines.lines);
            lines.columns.push(match column {
                Column::Moves => {
                    let moves = |at| Cell::Moves(batch.moves.get(at).cloned().unwrap_or_default());
                    super::Column::Cells(chosen.map(moves).collect())
                }
                Column::Value(Quantity::Variable(variable)) => {
                    let numbers = values.numbers(*variable);
                    super::Column::Whole(chosen.map(|at| numbers[at]).collect())
                }
                Column::Value(Quantity::Formula(formula)) => {
                    let mut evaluation = Evaluation::new(&values);
                    let found = evaluation.values(formula);
                    let value = |at: usize| match evaluation.is_unsure[at] {
                        true => formula.value(&values.of(at), || values.case(at)),
                        false => Ok(found.value(at)),
                    };
                    let mut cells = Vec::new();
                    let each =
                        chosen.map(value).try_for_each(|x| x.map(|x| cells.push(Cell::showing(x))));
                    added = each.map_err(Error::request).and(added);
                    lines.lines = cells.len();
                    super::Column::Cells(cells)
                }
            });
        }
        added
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
