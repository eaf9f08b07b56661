//! Choosing a table's lines and columns, and their order.

use std::cmp::Ordering;

use itertools::Itertools;

use super::column_list::items;
use super::horizon::{Horizon, Indexing, SortKey};
use super::{Cell, Content, Filter, Row, Schema};
use crate::collect::variables::spelt;
use crate::expr::{Truths, hint};
use crate::{Error, Solver};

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
    pub(crate) schema: Schema,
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
    horizon: Option<Horizon>,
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
            schema,
            filter: None,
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
    /// Only the lines for which `filter`, an expression in the table's columns, holds, or may hold
    /// for all that is known.
    pub fn filtered(self, filter: Option<&str>) -> Result<Self, Error> {
        let filter = filter.map(|text| Filter::new(text, &self.schema)).transpose()?;
        Ok(Self { filter, ..self })
    }

    /// Only these columns, in this order. With no names, all stay.
    pub fn narrowed(self, columns: &[impl AsRef<str>]) -> Result<Self, Error> {
        let kept: Vec<_> = items(columns).iter().map(|name| self.find(name)).try_collect()?;
        Ok(if kept.is_empty() {
            self
        } else {
            Self { kept: kept.into_iter().unique().collect(), ..self }
        })
    }

    /// Sorted by these columns, or falling where a name starts with `-`. Lines that tie keep their
    /// order, and empty cells come last. The lines are held, within the solver's memory.
    pub fn sorted(self, columns: &[impl AsRef<str>], solver: &Solver) -> Result<Self, Error> {
        let key = |name: &String| match (self.find(name), name.strip_prefix('-')) {
            (Err(_), Some(rest)) => self.find(rest).map(|column| SortKey { column, falls: true }),
            (column, _) => column.map(SortKey::rising),
        };
        Ok(Self {
            order: items(columns).iter().map(key).try_collect()?,
            room: solver.settings().memory / 2,
            ..self
        })
    }

    fn find(&self, name: &str) -> Result<usize, Error> {
        let columns = &self.schema.columns;
        let unknown =
            || Error::request(format!("there is no column {name:?}; {}", hint(name, columns)));
        columns
            .iter()
            .position(|column| spelt(column) == spelt(name.trim_matches('"')))
            .ok_or_else(unknown)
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
        let cells = row.cells();
        if let Some(horizon) = &mut self.horizon
            && cells.len() == self.schema.columns.len()
        {
            horizon.see(&cells, false, false);
        }
    }

    /// Takes a row of this table, and gives it to `visit` if it is chosen and need not wait.
    pub fn push(&mut self, row: &dyn Row, visit: Visit) -> Result<(), Error> {
        let Self { schema, cells, kept, order, horizon, .. } = self;
        cells.clear();
        row.add_cells(cells);
        if cells.len() != schema.columns.len() {
            return Err(Error::request("the row does not have the table's columns"));
        }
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
                return Err(Error::request(format!("the files do not have `{name}` for {line}")));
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
        self.held.sort_by(|a, b| {
            let mut each = self.order.iter().map(|x| compare(&a[x.column], &b[x.column], x.falls));
            each.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        });
        for all in self.held.drain(..) {
            visit(Line::new(&all, &self.kept, self.horizon.as_mut()))?;
        }
        let lacking = self.lacking.map(|at| {
            format!("`{}` is left empty where the files do not have it", self.schema.columns[at])
        });
        let doubtful = (self.doubtful > 0).then(|| {
            format!(
                "{} of the lines are kept because they may match: the filter needs a value that \
                 is not known for them",
                self.doubtful
            )
        });
        Ok(doubtful.into_iter().chain(lacking).reduce(|a, b| a + "; " + &b))
    }
}

fn compare(a: &Cell, b: &Cell, falls: bool) -> Ordering {
    use Cell::{Empty, Move, Moves, Number, Numbers, Position, Whole};
    // An estimate can be past the range of a float, and its exponent then decides.
    let size = |cell: &Cell| {
        let text = cell.to_string();
        let (digits, power) = text.split_once('e').unwrap_or((&text, "0"));
        [&text[..], power, digits].map(|x| x.parse().unwrap_or(0.0))
    };
    let order = match (a, b) {
        (Empty, _) | (_, Empty) => return (*a == Empty).cmp(&(*b == Empty)),
        (Whole(a), Whole(b)) => a.cmp(b),
        _ if let Some((a, b)) = a.computed().zip(b.computed()) => a.order(b),
        (Whole(_) | Number(_), Whole(_) | Number(_)) => {
            size(a).partial_cmp(&size(b)).unwrap_or(Ordering::Equal)
        }
        (Position(a), Position(b)) | (Numbers(a), Numbers(b)) => a.cmp(b),
        (Move(a), Move(b)) => a.cmp(b),
        (Moves(a), Moves(b)) => a.cmp(b),
        _ => a.to_string().cmp(&b.to_string()),
    };
    if falls { order.reverse() } else { order }
}
