//! Taking the lines of a table through its steps.

use std::cmp::Ordering;

use itertools::{Either, Itertools};

use super::Steps;
use super::grid::Grid;
use super::groups::Groups;
use super::horizon::{Horizon, Indexing, SortKey};
use crate::expr::{Formula, Truths};
use crate::tables::column_list::{Item, headed_twice, items};
use crate::tables::{Cell, Content, Filter, Row, Schema};
use crate::{Error, SequenceError, Solver};

/// The lines of a table that a filter keeps, with some of their columns, in some order.
///
/// ```
/// use chomp_sieve::tables::{self, Rectangle, Selection};
///
/// let solver = Default::default();
/// let mut lines = Vec::new();
/// let mut selection = Selection::from(Rectangle::schema())
///     .filtered(Some("rows = 2"))?
///     .narrowed(&["cols", "p_positions"])?
///     .sorted(&["-cols"], &solver)?;
/// let mut keep = |line: tables::Line| Ok(lines.push(line.cells().map(|x| x.to_string()).collect::<String>()));
/// for row in tables::rectangles(&solver, &["2x3".parse()?])? {
///     selection.push(&row, &mut keep)?;
/// }
/// selection.finish(&mut keep)?;
/// assert_eq!(lines, ["33", "22", "11"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Selection {
    /// The steps before these, if they make another table of the source's.
    earlier: Option<Box<Earlier>>,
    pub(crate) schema: Schema,
    /// One for each of the schema's last columns.
    added: Vec<Formula<Option<usize>>>,
    filter: Option<Filter>,
    pub(crate) kept: Vec<usize>,
    order: Vec<SortKey>,
    /// The lines that wait to be sorted, and the bytes that further ones may take.
    held: Vec<Vec<Cell>>,
    room: u64,
    cells: Vec<Cell>,
    /// The first column that was left empty because its value is not known.
    lacking: Option<usize>,
    /// The lines that were kept only because they may match.
    doubtful: u64,
    has_suspects: bool,
    horizon: Option<Horizon>,
}

#[derive(Debug)]
struct Earlier {
    selection: Selection,
    gathering: Gathering,
}

/// What takes all lines of one table, and then gives those of another.
#[derive(Debug)]
enum Gathering {
    Groups(Box<Groups>),
    Grid(Grid),
}

/// A line that a [`Selection`] has chosen.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub(crate) all: &'a [Cell],
    kept: &'a [usize],
    /// Whether it can be a term of a b-file. Only a selection that was told to look finds any that
    /// cannot.
    pub(crate) is_settled: bool,
    horizon: Option<&'a Horizon>,
}

impl<'a> Line<'a> {
    /// Those of the chosen columns.
    #[inline]
    pub fn cells(self) -> impl ExactSizeIterator<Item = &'a Cell> + Clone {
        self.kept.iter().map(|&at| &self.all[at])
    }

    fn new(all: &'a [Cell], kept: &'a [usize], mut horizon: Option<&'a mut Horizon>) -> Self {
        let is_settled = horizon.as_mut().is_none_or(|horizon| horizon.is_settled(all));
        Self { all, kept, is_settled, horizon: horizon.map(|horizon| &*horizon) }
    }

    /// Whether the filter allows a line that has 1 more than this one in a column.
    pub(crate) fn may_rise_in(self, column: usize) -> bool {
        let Some(number) = self.all[column].integer() else { return false };
        self.horizon.is_none_or(|horizon| horizon.may_have(column, number + 1))
    }
}

type Visit<'a> = &'a mut dyn FnMut(Line) -> Result<(), Error>;

/// All of the table, as it comes.
impl From<Schema> for Selection {
    fn from(schema: Schema) -> Self {
        let kept = (0..schema.columns().len()).collect();
        Self {
            earlier: None,
            schema,
            added: Vec::new(),
            filter: None,
            has_suspects: false,
            kept,
            order: Vec::new(),
            held: Vec::new(),
            room: 0,
            cells: Vec::new(),
            lacking: None,
            doubtful: 0,
            horizon: None,
        }
    }
}

impl Selection {
    /// The table that `steps` make of one with this schema. What they hold stays within the solver's memory.
    pub fn new(schema: Schema, steps: &Steps, solver: &Solver) -> Result<Self, Error> {
        let mut selection = Self::from(schema);
        for item in steps.early_columns() {
            let column = selection.add_column(&item)?;
            selection.kept = selection.kept.into_iter().chain([column]).unique().collect();
        }
        let selection = selection.filtered(steps.choice().as_deref())?;
        if steps.groups() {
            return selection.grouped(steps, solver);
        }
        let selection = selection.narrowed(&steps.columns)?;
        let selection = if steps.grid { selection.in_grid(solver)? } else { selection };
        selection.sorted(&steps.sort, solver)
    }

    /// The number of the column for an item of a list, which is added unless the table has it.
    fn add_column(&mut self, item: &str) -> Result<usize, Error> {
        if let Ok(column) = self.schema.find_column(item) {
            return Ok(column);
        }
        let item = Item::of(item);
        let existing = self.schema.find_column(item.heading).ok();
        if let Some(at) = existing.filter(|&at| self.schema.is_filled_as(at, item.text)) {
            return Ok(at);
        }
        let formula = Formula::parse(item.text, &self.schema)?;
        let heading = item.new_heading()?;
        if existing.is_some() {
            return Err(headed_twice(&heading));
        }
        self.added.push(formula);
        Ok(self.schema.add_column(heading, item.text))
    }

    fn grouped(mut self, steps: &Steps, solver: &Solver) -> Result<Self, Error> {
        let by: Vec<_> = items(&steps.by).iter().map(|item| self.add_column(item)).try_collect()?;
        let by = by.into_iter().unique().collect();
        let groups = Groups::new(self.schema.clone(), by, steps, room(solver))?;
        let later =
            Self::new(groups.schema(self.filter.clone())?, &steps.after_grouping(), solver)?;
        self.kept.clear();
        Ok(later.after(Earlier { selection: self, gathering: Gathering::Groups(groups.into()) }))
    }

    fn in_grid(mut self, solver: &Solver) -> Result<Self, Error> {
        let grid = Grid::new(&self.schema, &self.kept, solver)?;
        self.kept = vec![grid.column()];
        let later = Self::from(grid.schema());
        Ok(later.after(Earlier { selection: self, gathering: Gathering::Grid(grid) }))
    }

    /// With `first` before all of its own steps.
    fn after(mut self, first: Earlier) -> Self {
        self.earlier = Some(Box::new(match self.earlier.take() {
            Some(own) => Earlier { selection: own.selection.after(first), ..*own },
            None => first,
        }));
        self
    }

    /// Only the lines for which `filter`, an expression in the table's columns, holds, or may hold
    /// for all that is known.
    pub fn filtered(self, filter: Option<&str>) -> Result<Self, Error> {
        let filter = filter.map(|text| Filter::new(text, &self.schema)).transpose()?;
        Ok(Self { filter, ..self })
    }

    /// Only these columns, in this order. With no names, all stay.
    pub fn narrowed(self, columns: &[impl AsRef<str>]) -> Result<Self, Error> {
        let kept: Vec<_> =
            items(columns).iter().map(|name| self.schema.find_column(name)).try_collect()?;
        Ok(if kept.is_empty() {
            self
        } else {
            Self { kept: kept.into_iter().unique().collect(), ..self }
        })
    }

    /// Sorted by these columns, or falling where a name starts with `-`. Lines that tie keep their
    /// order, and empty cells come last. The lines are held, within the solver's memory.
    pub fn sorted(self, columns: &[impl AsRef<str>], solver: &Solver) -> Result<Self, Error> {
        let find = |name: &str| self.schema.find_column(name);
        let key = |name: &String| match (find(name), name.strip_prefix('-')) {
            (Err(_), Some(rest)) => find(rest).map(|column| SortKey { column, falls: true }),
            (column, _) => column.map(SortKey::rising),
        };
        let order = items(columns).iter().map(key).try_collect()?;
        Ok(Self { order, room: room(solver), ..self })
    }

    /// The places of the chosen columns among the source's, if choosing those is all that it does.
    #[doc(hidden)]
    pub fn only_narrows_to(&self) -> Option<&[usize]> {
        let has_steps = self.earlier.is_some() || !self.added.is_empty() || self.filter.is_some();
        (!has_steps && self.order.is_empty() && self.horizon.is_none()).then_some(&self.kept)
    }

    /// The names of the chosen columns.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &str> {
        self.kept.iter().map(|&at| &self.schema.columns[at][..])
    }

    /// What the chosen columns hold.
    pub fn contents(&self) -> impl Iterator<Item = Content> {
        self.columns().map(|column| self.schema.content(column))
    }

    /// Finds from now on which lines are settled, for a b-file of the first chosen column.
    pub(crate) fn look_for_horizon(&mut self, indexing: Indexing) -> Result<(), Error> {
        let schema = self.schema.clone();
        let filter = self.filter.clone();
        self.horizon = Some(Horizon::new(schema, filter, &self.order, self.kept[0], indexing)?);
        Ok(())
    }

    /// Takes note of a row that is no line of the table, but may be one for all that is known. A b-file
    /// ends before its place.
    pub fn suspect(&mut self, row: &dyn Row) {
        self.has_suspects = true;
        if self.earlier.is_none()
            && self.horizon.is_some()
            && self.read(row).is_ok()
            && let Some(horizon) = &mut self.horizon
        {
            horizon.see(&self.cells, false, false);
        }
    }

    /// Takes a row of this table, and gives it to `visit` if it is chosen and need not wait.
    pub fn push(&mut self, row: &dyn Row, visit: Visit) -> Result<(), Error> {
        match &mut self.earlier {
            Some(earlier) => earlier.selection.push(row, &mut |line| earlier.gathering.add(line)),
            None => self.read(row).and_then(|()| self.choose(visit)),
        }
    }

    /// Fills in `cells`.
    fn read(&mut self, row: &dyn Row) -> Result<(), Error> {
        let Self { schema, cells, added, .. } = self;
        cells.clear();
        row.add_cells(cells);
        if cells.len() + added.len() != schema.columns.len() {
            return Err(Error::request("the row does not have the table's columns"));
        }
        for formula in added {
            let value = schema.value_of(formula, cells)?;
            cells.push(Cell::showing(value));
        }
        Ok(())
    }

    fn choose(&mut self, visit: Visit) -> Result<(), Error> {
        let Self { schema, cells, kept, order, horizon, .. } = self;
        let chosen = match &self.filter {
            Some(filter) => filter.test(schema, cells)?,
            None => Truths::TRUE,
        };
        if !chosen.may_be_true() {
            return Ok(());
        }
        self.doubtful += u64::from(chosen != Truths::TRUE);
        let used = kept.iter().chain(order.iter().map(|key| &key.column));
        for &at in used.filter(|&&at| matches!(cells[at], Cell::Unknown)) {
            // An empty list of moves would say that there are none.
            if schema.columns[at] == "moves" || order.iter().any(|key| key.column == at) {
                let name = &schema.columns[at];
                let line = schema.name_of(cells);
                let is_from_files = schema.is_from_source(at) && schema.why_unknown.is_none();
                return Err(Error::request(match is_from_files {
                    true => format!("the files do not have `{name}` for {line}"),
                    false => format!("`{name}` is not known for {line}"),
                }));
            }
            self.lacking.get_or_insert(at);
        }
        if let Some(horizon) = horizon {
            horizon.see(cells, chosen == Truths::TRUE, !order.is_empty());
        }
        if order.is_empty() {
            return visit(Line::new(cells, kept, horizon.as_mut()));
        }
        let bytes = 96 + cells.iter().map(Cell::bytes).sum::<usize>() as u64;
        self.room = self.room.checked_sub(bytes).ok_or_else(|| {
            Error::PastLimit("the lines are too many to sort in memory; choose fewer".into())
        })?;
        self.held.push(cells.clone());
        Ok(())
    }

    /// Gives `visit` the lines that have waited. Returns a warning, if one is due.
    pub fn finish(&mut self, visit: Visit) -> Result<Option<String>, Error> {
        let earlier = self.earlier.take().map(|earlier| self.take_gathered(*earlier, visit));
        let earlier = earlier.transpose()?.unwrap_or_default();
        self.held.sort_by(|a, b| {
            let mut each = self.order.iter().map(|x| a[x.column].order(&b[x.column], x.falls));
            each.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        });
        for all in self.held.drain(..) {
            visit(Line::new(&all, &self.kept, self.horizon.as_mut()))?;
        }
        let lacking = self.lacking.map(|at| {
            let name = &self.schema.columns[at];
            let cause = match self.schema.is_from_source(at) {
                true => self.schema.why_unknown.unwrap_or("the files do not have it"),
                false => "it is not known",
            };
            format!("`{name}` is left empty where {cause}")
        });
        let doubtful = (self.doubtful > 0).then(|| {
            format!(
                "{} of the lines are kept because they may match: the filter needs a value that \
                 is not known for them",
                self.doubtful
            )
        });
        Ok(itertools::chain!(earlier, doubtful, lacking).reduce(|a, b| a + "; " + &b))
    }

    /// Takes the lines that the earlier steps have made. Returns their warnings.
    fn take_gathered(&mut self, earlier: Earlier, visit: Visit) -> Result<Vec<String>, Error> {
        let Earlier { mut selection, mut gathering } = earlier;
        let mut warnings = Vec::from_iter(selection.finish(&mut |line| gathering.add(line))?);
        let lines = match gathering {
            Gathering::Groups(groups) => {
                warnings.extend(groups.doubt());
                Either::Left(groups.lines())
            }
            Gathering::Grid(grid) => Either::Right(grid.lines()),
        };
        // A line that is in doubt could change any group.
        if self.horizon.is_some() && (self.has_suspects || !warnings.is_empty()) {
            return Err(SequenceError::Unsettled.into());
        }
        for cells in lines {
            self.read(&cells?).and_then(|()| self.choose(visit))?;
        }
        Ok(warnings)
    }
}

impl Gathering {
    fn add(&mut self, line: Line) -> Result<(), Error> {
        match self {
            Self::Groups(groups) => groups.add(line)?,
            Self::Grid(grid) => grid.add(line),
        }
        Ok(())
    }
}

/// The bytes that the lines which wait in one step may take.
fn room(solver: &Solver) -> u64 {
    solver.settings().memory / 2
}
