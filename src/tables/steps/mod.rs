//! What is done to the lines of any table, whichever source they come from:
//!
//! ```text
//! source → add columns → choose lines → group → choose lines → grid → sort → choose columns
//! ```
//!
//! [`Steps`] says what is to be done, and a [`Selection`] does it. A source may take over the first steps
//! where it can do them faster, as a list of positions does with its filter.

mod grid;
mod groups;
mod horizon;
mod selection;

pub(super) use groups::group_name;
pub(crate) use horizon::Indexing;
pub use selection::{Line, Selection};

use super::column_list::{Item, items};
use crate::collect::variables::spelt;
use crate::expr::names_in;

/// The steps that every table takes. Each is named after its flag in `docs/commands.md`, and the default
/// does nothing. A list can also be one text with commas between its items.
///
/// ```
/// use chomp_sieve::tables::{self, Rectangle, Selection, Steps};
///
/// let solver = Default::default();
/// let mut steps = Steps::default();
/// steps.by.push("winning_moves".into());
/// steps.summary.push("min(rows * cols) as smallest".into());
/// let mut selection = Selection::new(Rectangle::schema(), &steps, &solver)?;
/// let mut lines = Vec::new();
/// let mut keep = |line: tables::Line| Ok(lines.push(Vec::from_iter(line.cells().map(|x| x.to_string()))));
/// for row in tables::rectangles(&solver, &["8x10".parse()?])? {
///     selection.push(&row, &mut keep)?;
/// }
/// selection.finish(&mut keep)?;
/// assert_eq!(lines, [["0", "1", "1"], ["1", "78", "2"], ["2", "1", "80"]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Steps {
    /// Columns to add, such as `cols/rows as ratio`.
    pub with: Vec<String>,
    /// What a line has to satisfy to be in a group.
    pub among: Option<String>,
    /// The values in which the lines of a group agree.
    pub by: Vec<String>,
    /// Columns to add for each group, such as `mean(cols) as width`.
    pub summary: Vec<String>,
    /// What a line has to satisfy to be given out, as for `--where`.
    pub filter: Option<String>,
    /// Whether a table of bars becomes a matrix of rows by columns. If it has several values, `columns`
    /// names the one to show.
    pub grid: bool,
    /// The columns to sort by, falling where a name starts with `-`.
    pub sort: Vec<String>,
    /// The columns to give out. With none, all are.
    pub columns: Vec<String>,
}

impl Steps {
    pub(crate) fn groups(&self) -> bool {
        !items(&self.by).is_empty() || !items(&self.summary).is_empty()
    }

    /// What chooses among the source's own lines.
    pub(crate) fn choice(&self) -> Option<String> {
        match (&self.among, self.filter.as_ref().filter(|_| !self.groups())) {
            (Some(among), Some(filter)) => Some(format!("({among}) and ({filter})")),
            (among, filter) => among.as_ref().or(filter).cloned(),
        }
    }

    /// What is left for a source that has made the [choice](Self::choice) itself.
    #[cfg(feature = "cli")]
    pub(crate) fn after_choosing(&self) -> Self {
        let filter = self.filter.clone().filter(|_| self.groups());
        Self { among: None, filter, ..self.clone() }
    }

    /// For the flag that adds the Grundy value before any other column.
    #[cfg(feature = "cli")]
    pub(crate) fn with_grundy_if(&self, is_wanted: bool) -> Self {
        let grundy = (is_wanted && !self.groups()).then(|| "grundy".to_owned());
        Self { with: grundy.into_iter().chain(self.with.clone()).collect(), ..self.clone() }
    }

    /// Whether each of the source's lines is given out.
    #[doc(hidden)]
    pub fn keeps_all_lines(&self) -> bool {
        !self.groups() && !self.grid && self.choice().is_none()
    }

    /// What is left once the groups are made, as they are by a [`Census`](super::Census).
    pub fn after_grouping(&self) -> Self {
        let early = self.early_columns();
        let with = items(&self.with).into_iter().filter(|item| !early.contains(item)).collect();
        Self { with, among: None, by: Vec::new(), summary: Vec::new(), ..self.clone() }
    }

    /// The items of `with` that are added to the source's own lines. If there are groups, those are the
    /// ones that the groups use, and the others are added to the groups.
    pub(crate) fn early_columns(&self) -> Vec<String> {
        let mut early = items(&self.with);
        if self.groups() {
            let mut used = self.names_for_groups();
            early.reverse();
            early.retain(|item| {
                let is_used = used.contains(&spelt(Item::of(item).heading));
                used.extend(names_in_item(item).into_iter().filter(|_| is_used));
                is_used
            });
            early.reverse();
        }
        early
    }

    fn names_for_groups(&self) -> Vec<String> {
        let listed = items(&self.by).into_iter().chain(items(&self.summary));
        let among = self.among.iter().flat_map(|text| names_in(text));
        listed.flat_map(|item| names_in_item(&item)).chain(among).collect()
    }

    /// Whether a column of the source is looked for, or is given out with all the others.
    #[cfg(feature = "cli")]
    pub(crate) fn may_use(&self, column: &str) -> bool {
        let gives_all = !self.groups() && items(&self.columns).is_empty();
        gives_all || self.names().iter().any(|name| name == column)
    }

    /// The names that are looked for in the source's own lines. A source has to fill in no other column.
    #[cfg(feature = "cli")]
    pub(crate) fn names(&self) -> Vec<String> {
        let mut names = self.names_for_groups();
        names.extend(self.early_columns().iter().flat_map(|item| names_in_item(item)));
        if !self.groups() {
            names.extend(self.filter.iter().flat_map(|text| names_in(text)));
            let whole = items(&self.sort).into_iter().chain(items(&self.columns));
            names.extend(whole.map(|name| spelt(name.trim_start_matches('-'))));
        }
        names
    }
}

/// An item can also be one name that is spelt freely, such as `self-conjugate`.
pub(super) fn names_in_item(item: &str) -> Vec<String> {
    let text = Item::of(item).text;
    let mut names = names_in(text);
    names.push(spelt(text));
    names
}
