//! Finding the header of a graph or an order, and the two columns with the names.

use itertools::Itertools;

use super::PairOptions;
use super::layout::Layout;
use super::refusal::Refusal;
use crate::report::records::{self, MOST_TITLE_LINES, TextLine, plain};

/// In an order, the first of each is below the second.
const HEADINGS: [[&str; 2]; 10] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["lower", "upper"],
    ["lower", "higher"],
    ["below", "above"],
    ["element", "above"],
    ["smaller", "larger"],
    ["node1", "node2"],
    ["vertex1", "vertex2"],
];

const NOT_TWO_FIELDS: &str = "the fields are two different columns, such as 1,2 or a,b";
const NO_SUCH_HEADINGS: &str =
    "no header has both of these fields; give two headings, or the numbers of two columns from 1";
const FIELDS_FIT_BOTH: &str =
    "the fields fit both headings and numbers of columns; rename the headings, or delete them";
pub const MAY_BE_NUMBERED: &str = "the first column may hold names, or the numbers of the lines; \
    delete it if it numbers them, and otherwise head the two columns source and target";

/// The two columns with the names, if something tells them.
pub type Columns = Option<[usize; 2]>;

pub struct Header<'a> {
    pub line: TextLine<'a>,
    pub cells: Vec<String>,
    pub columns: Columns,
    /// Whether it is a header only because the user says so. A line like it can then be a pair.
    pub is_declared: bool,
}

/// The columns that the user has chosen.
#[derive(Clone, Copy)]
pub enum Fields<'a> {
    Unchosen,
    Places([usize; 2]),
    Headings([&'a str; 2]),
}

impl<'a> Fields<'a> {
    pub fn of(options: &'a PairOptions) -> Result<Self, Refusal> {
        let place = |field: &str| field.trim().parse::<usize>().ok()?.checked_sub(1);
        match &options.fields[..] {
            [] => Ok(Self::Unchosen),
            [first, second] if plain(first) != plain(second) => {
                let places = place(first).zip(place(second));
                Ok(places.map_or(Self::Headings([first, second]), |x| Self::Places(x.into())))
            }
            _ => Err(Refusal::Fields(NOT_TWO_FIELDS)),
        }
    }

    pub fn places(self) -> Columns {
        if let Self::Places(places) = self { Some(places) } else { None }
    }
}

/// The columns that have these two headings.
fn headed(layout: Layout, cells: &[impl AsRef<str>], wanted: [&str; 2]) -> Columns {
    let heading = |cell: &str| plain(cell.trim_start_matches(['#', '%', '/']));
    let mut headings = cells.iter().map(|cell| heading(cell.as_ref())).collect_vec();
    // A header can be written as a comment. A longer comment is a sentence.
    if layout.is_comment(cells) {
        headings.retain(|heading| !heading.is_empty());
        if headings.len() != 2 {
            return None;
        }
    }
    let find = |name: &str| headings.iter().position(|heading| *heading == plain(name));
    Some([find(wanted[0])?, find(wanted[1])?])
}

/// Those under headings that are well known, such as `source` and `target`.
pub fn known_columns(layout: Layout, cells: &[impl AsRef<str>]) -> Columns {
    HEADINGS.iter().find_map(|&wanted| headed(layout, cells, wanted))
}

/// pandas and R put line numbers under an empty heading, whatever the other one or two are called.
fn has_index(first: &[String], next: &[String]) -> bool {
    let is_unnamed = ["", "unnamed:0", "index", "id", "#"].contains(&&plain(&first[0])[..]);
    let is_numbered = next.len() == first.len() && next[0].parse::<u64>().is_ok();
    is_unnamed && is_numbered && first.len() <= 3
}

/// The first lines of a file, with their cells.
pub struct Top<'a> {
    pub layout: Layout,
    pub lines: Vec<(TextLine<'a>, Vec<String>)>,
}

impl<'a> Top<'a> {
    pub fn of(text: &'a str, layout: Layout) -> Self {
        let mut others = 0;
        let is_near_the_top = |(_, cells): &(TextLine, Vec<String>)| {
            others += usize::from(!layout.is_comment(cells));
            others <= MOST_TITLE_LINES + 2
        };
        let lines = records::lines(text).map(|line| (line, layout.cells(line.text)));
        let lines = lines.take(MOST_TITLE_LINES * MOST_TITLE_LINES).take_while(is_near_the_top);
        Self { layout, lines: lines.collect() }
    }

    /// The place of the first line that is no comment.
    pub fn start(&self) -> Option<usize> {
        self.lines.iter().position(|(_, cells)| !self.layout.is_comment(cells))
    }

    fn header_at(&self, at: usize, columns: Columns, is_declared: bool) -> Header<'a> {
        let (line, cells) = self.lines[at].clone();
        Header { line, cells, columns, is_declared }
    }

    fn find(&self, columns: impl Fn(&[String]) -> Columns) -> Option<(usize, [usize; 2])> {
        self.lines.iter().enumerate().find_map(|(at, (_, cells))| Some((at, columns(cells)?)))
    }

    /// `said` is whether there is one, if the user has said so.
    pub fn header(
        &self,
        said: Option<bool>,
        fields: Fields,
    ) -> Result<Option<Header<'a>>, Refusal> {
        if let Fields::Headings(wanted) = fields {
            let found = self.find(|cells| headed(self.layout, cells, wanted));
            let found = found.filter(|_| said != Some(false));
            let (at, columns) = found.ok_or(Refusal::Fields(NO_SUCH_HEADINGS))?;
            return Ok(Some(self.header_by_fields(at, columns)));
        }
        if said == Some(false) {
            return Ok(None);
        }
        let is_declared = said == Some(true);
        if let Some((at, columns)) = self.find(|cells| known_columns(self.layout, cells)) {
            return Ok(Some(self.header_at(at, fields.places().or(Some(columns)), is_declared)));
        }
        let Some(start) = self.start() else { return Ok(None) };
        let columns = match fields.places() {
            Some(places) if is_declared && self.are_headings(start, places) => {
                return Err(Refusal::Fields(FIELDS_FIT_BOTH));
            }
            Some(places) => Some(places),
            None => self.columns_beside_index(start, is_declared)?,
        };
        let is_header = is_declared || columns != fields.places();
        Ok(is_header.then(|| self.header_at(start, columns, is_declared)))
    }

    fn header_by_fields(&self, at: usize, mut columns: [usize; 2]) -> Header<'a> {
        let mut header = self.header_at(at, None, true);
        // R gives the names of its rows no heading, and quotes them.
        if let Some((next, cells)) = self.lines.get(at + 1)
            && cells.len() == header.cells.len() + 1
            && next.text.starts_with('"')
        {
            header.cells.insert(0, String::new());
            columns = columns.map(|column| column + 1);
        }
        Header { columns: Some(columns), ..header }
    }

    /// Whether the numbers of these columns are the headings of others, as pandas' `0,1,2` has them.
    fn are_headings(&self, at: usize, places: [usize; 2]) -> bool {
        let cells = &self.lines[at].1;
        let counts_from_0 = cells.iter().zip(0..).all(|(cell, place)| cell.parse() == Ok(place));
        counts_from_0 && places.iter().all(|place| place + 1 < cells.len())
    }

    fn columns_beside_index(&self, at: usize, is_declared: bool) -> Result<Columns, Refusal> {
        let [(line, first), (_, next), ..] = &self.lines[at..] else { return Ok(None) };
        let is_named = ["id", "index"].contains(&&plain(&first[0])[..]);
        match first.len() {
            _ if !has_index(first, next) => Ok(None),
            3 => Ok(Some([1, 2])),
            _ if is_named && is_declared => Ok(None),
            _ if is_named => Err(Refusal::MayBeHeader(line.number)),
            _ => Err((line.number, crate::report::Fault::layout(MAY_BE_NUMBERED)).into()),
        }
    }
}
