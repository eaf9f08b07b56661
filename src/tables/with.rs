//! Further columns of a table whose lines are positions.

use super::Cell;
use crate::Error;
use crate::collect::variables::{Variable, spelt, wanted};
use crate::engines::Wanted;
use crate::engines::saved::Detail;
use crate::game::{Bite, Facts, Outcome};

/// Values of a position to add as columns: `moves`, or any that a claim about positions can use,
/// such as `grundy`, `remoteness` or `durfee`. The default is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct With(Vec<Column>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Column {
    Moves,
    Value(Variable),
}

impl Column {
    fn name(self) -> String {
        match self {
            Self::Moves => "moves".into(),
            Self::Value(variable) => variable.to_string(),
        }
    }
}

impl With {
    /// The values with these names, each once.
    pub fn new(names: &[impl AsRef<str>]) -> Result<Self, Error> {
        let mut columns = Vec::new();
        for name in names.iter().map(AsRef::as_ref).filter(|name| !name.trim().is_empty()) {
            let column = match &spelt(name)[..] {
                "moves" => Column::Moves,
                _ => Column::Value(Variable::named(name, &["moves"])?),
            };
            columns.extend((!columns.contains(&column)).then_some(column));
        }
        Ok(Self(columns))
    }

    pub(super) fn of(variables: impl IntoIterator<Item = Variable>) -> Self {
        Self(variables.into_iter().map(Column::Value).collect())
    }

    /// Without those that a table has anyway.
    pub(super) fn besides(&self, columns: &[impl AsRef<str>]) -> Self {
        let is_new = |x: &Column| columns.iter().all(|column| column.as_ref() != x.name());
        Self(self.0.iter().copied().filter(is_new).collect())
    }

    pub(super) fn names(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|column| column.name())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn uses(&self, variable: Variable) -> bool {
        self.0.contains(&Column::Value(variable))
    }

    pub(super) fn has_moves(&self) -> bool {
        self.0.contains(&Column::Moves)
    }

    /// What saved tables must have of a bar for it to get a line.
    pub(super) fn detail(&self) -> Detail {
        if self.uses(Variable::Grundy) { Detail::NumberOrGrundy } else { Detail::Number }
    }

    pub(super) fn wanted(&self) -> Wanted {
        wanted(|variable| self.uses(variable))
    }

    pub(super) fn add_cells(&self, facts: Facts, moves: Option<&[Bite]>, cells: &mut Vec<Cell>) {
        cells.extend(self.0.iter().map(|column| match *column {
            Column::Moves => moves.map_or(Cell::Unknown, |moves| Cell::Moves(moves.into())),
            Column::Value(Variable::Outcome) => facts.outcome.into(),
            Column::Value(Variable::Grundy | Variable::Remoteness) if facts.unturned.is_empty() => {
                Cell::Empty
            }
            Column::Value(Variable::Grundy)
                if facts.grundy.is_none() && facts.outcome == Outcome::N =>
            {
                Cell::Unknown
            }
            Column::Value(Variable::Remoteness) if facts.remoteness.is_none() => Cell::Unknown,
            Column::Value(variable) => variable.of(&facts).into(),
        }));
    }
}
