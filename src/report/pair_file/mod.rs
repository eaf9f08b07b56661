//! Reading a graph or an order, which has one or two names on each line.
//!
//! Any word can be a name, so a header or a title does not stand out as it does above numbers. Whatever
//! could be read in two ways is refused.

mod layout;
mod names;

use std::path::Path;

use itertools::Itertools;

use self::layout::{Columns, Layout};
use self::names::{Names, TOO_MANY_CELLS};
use super::records::{self, Cells, Failure, MOST_TITLE_LINES, Table, TextLine};
use super::{Fault, text};
use crate::poset::{Pairs, PosetError};
use crate::{Error, Solver};

const MAY_BE_NAMES: &str = "this line may be a header or a title, or it may have names; begin the \
    file with two headings that are no names, such as source and target, or lower and upper";

/// What a file of a graph or an order holds.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct PairFile {
    /// Its names and pairs.
    pub pairs: Pairs,
    /// What was inferred, such as a title. Show these to the user.
    pub remarks: Vec<String>,
}

impl PairFile {
    /// Reads a file within the solver's memory. `-` is standard input. A line that is at fault, or that
    /// can be read in two ways, is an [`Error::Request`] that names it.
    pub fn read(solver: &Solver, path: &Path) -> Result<Self, Error> {
        let (name, source) = text::open(path)?;
        let text = text::read_named(&name, source, solver.memory)?;
        let mut reader = Reader::new(&text);
        let titles = reader.all(&text).map_err(|(line, fault)| match reader.refusal.take() {
            Some(refusal) => refusal.of(&name),
            None => Error::request(format!("{name}, line {line}: {fault}")),
        })?;
        let remark = |title: &TextLine| {
            format!("{name}, line {}: taken as a title: \"{:.60}\"", title.number, title.text)
        };
        Ok(Self { pairs: reader.pairs, remarks: titles.iter().map(remark).collect() })
    }
}

struct Reader {
    layout: Layout,
    /// The cells of the header, if there is one. Files that were joined repeat it.
    headings: Vec<String>,
    pairs: Pairs,
    names: Names,
    /// Why the names so far cannot be kept.
    refusal: Option<PosetError>,
}

impl Reader {
    fn new(text: &str) -> Self {
        let (pairs, names) = Default::default();
        Self { layout: Layout::of(text), headings: Vec::new(), pairs, names, refusal: None }
    }

    /// Gives the titles.
    fn all<'a>(&mut self, text: &'a str) -> Result<Vec<TextLine<'a>>, Failure> {
        let layout = self.layout;
        let lines = records::lines(text).take(MOST_TITLE_LINES + 2).collect_vec();
        let cells = lines.iter().map(|line| layout.cells(line.text)).collect_vec();
        let named =
            cells.iter().map(|cells| layout.named_columns(cells)).find_position(Option::is_some);
        let (start, columns) = match (named, &cells[..]) {
            (Some(header), _) => header,
            (None, [first, next, ..]) if layout::has_index(first, next) => match first.len() {
                3 => (0, Some([1, 2])),
                _ => return Err((lines[0].number, Fault::layout(MAY_BE_NAMES))),
            },
            (None, _) => (0, None),
        };
        if columns.is_some() {
            self.headings = cells[start].clone();
        }
        if let Some(&first) = lines.get(start) {
            records::read_lines(self, first, (columns, layout.delimiter))?;
        }
        let mut titles = Vec::new();
        for at in 0..named.map_or(0, |_| start + 1) {
            let is_title = at < start && !layout.is_comment(&cells[at]);
            let filled = cells[at].iter().filter(|cell| !cell.is_empty()).count();
            let is_pair = is_title && layout.delimiter != ' ' && filled == 2;
            let has_name = cells[at].iter().any(|cell| self.names.has(cell));
            if is_pair || has_name && (is_title || at == start) {
                return Err((lines[at].number, Fault::layout(MAY_BE_NAMES)));
            }
            titles.extend(is_title.then_some(lines[at]));
        }
        self.names.settle_doubts(layout, columns.is_some()).map(|()| titles)
    }
}

impl Table for Reader {
    type Header = Columns;

    fn header(&self, cells: &[&str], _: Cells) -> Result<Option<Columns>, Fault> {
        Ok(self.layout.named_columns(cells).map(Some))
    }

    fn begin(&mut self, _: &Columns, _: usize) -> Result<(), Failure> {
        Ok(())
    }

    fn add(&mut self, columns: &Columns, cells: &[&str], line: usize) -> Result<(), Fault> {
        let mut chosen = match columns {
            Some(columns) => columns.iter().filter_map(|&at| cells.get(at).copied()).collect(),
            None => cells.to_vec(),
        };
        chosen.retain(|cell| !cell.is_empty());
        // NetworkX writes each edge's attributes after it.
        if chosen.get(2).is_some_and(|&data| data == "{}" || data.starts_with("{'")) {
            chosen.truncate(2);
        }
        let names = self.names.read(self.layout, &chosen, cells, line)?;
        let added = match &names[..] {
            [] => return Err(Fault::layout("the columns with the names are empty")),
            [name] => self.pairs.add_name(name),
            [first, second] => self.pairs.add_pair(first, second),
            _ => return Err(Fault::layout(TOO_MANY_CELLS)),
        };
        added.map_err(|refusal| Fault::layout(self.refusal.insert(refusal)))
    }

    /// Without R's quotation marks, a 1 is as likely a name.
    fn has_row_name(&self, record: &str, _: char) -> bool {
        record.starts_with("\"1\"")
    }

    /// `-` and `NA` could be names, so less is passed over than in other tables.
    fn is_blank(&self, cells: &[&str], record: &str) -> bool {
        let is_same = |(cell, heading): (&&str, &String)| {
            cell.trim_start_matches(names::BYTE_ORDER_MARK).eq_ignore_ascii_case(heading)
        };
        let is_header =
            cells.len() == self.headings.len() && cells.iter().zip(&self.headings).all(is_same);
        let is_under_header = !self.headings.is_empty() && self.names.is_empty();
        // A spreadsheet quotes a comment that has a separator, but leaves the cells beside it empty.
        let may_be_pair = record.starts_with('"') && cells.iter().skip(1).any(|x| !x.is_empty());
        is_header
            || self.layout.is_comment(cells) && !may_be_pair
            || is_under_header && self.layout.is_rule(cells)
            || cells.iter().all(|cell| cell.is_empty() || cell.starts_with("```"))
    }
}

#[cfg(test)]
mod tests;
