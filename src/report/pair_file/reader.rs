//! Going through the lines of a graph or an order.

use super::foreign::Foreign;
use super::header::{Columns, Fields, Header, Top, known_columns};
use super::layout::Layout;
use super::names::{BYTE_ORDER_MARK, Entry, Names};
use super::refusal::Refusal;
use super::{PairFile, PairOptions};
use crate::poset::{Pairs, PosetError};
use crate::report::Fault;
use crate::report::records::{self, Cells, Failure, Table, UNEVEN};

pub const MAY_BE_NAMES: &str = "this line may be a header or a title, or it may have names; begin the \
    file with two headings that are no names, such as source and target, or lower and upper";

pub struct Reader<'a> {
    pub(super) layout: Layout,
    pub(super) options: &'a PairOptions,
    fields: Fields<'a>,
    /// The cells of the header, if there is one.
    headings: Vec<String>,
    /// Whether a line with headings is a header wherever it stands, as in files that were joined.
    knows_headings: bool,
    pairs: Pairs,
    /// Those of all lines but the first.
    pub(super) later: Pairs,
    pub(super) names: Names,
    /// The first two.
    pub(super) leading: Vec<Entry>,
    /// The lines that have names, and those of them that have two.
    pub(super) lines: usize,
    pub(super) pair_lines: usize,
    /// Why the names so far cannot be kept.
    refusal: Option<PosetError>,
}

impl<'a> Reader<'a> {
    pub fn read(text: &str, options: &PairOptions) -> Result<PairFile, Refusal> {
        if let Some(format) = Foreign::declared_in(text) {
            return Err(Refusal::Foreign(format));
        }
        let top = Top::of(text, Layout::of(text));
        let first_line = top.start().map(|start| top.lines[start].0.number);
        let with_header = |header| PairOptions { header, ..options.clone() };
        // A title makes no sense as a pair, and has none of the names of the other lines.
        let may_be_title = || {
            let cells = &top.lines[top.start().unwrap_or(0)].1;
            let rest = Reader::read(text, &with_header(Some(true)));
            rest.is_ok_and(|rest| !cells.iter().any(|cell| rest.pairs.has_name(cell)))
        };
        let mut reader = Reader::new(top.layout, options)?;
        let remarks = match reader.all(text, &top) {
            Err(Refusal::Line((line, _)))
                if options.header.is_none() && Some(line) == first_line && may_be_title() =>
            {
                return Err(Refusal::MayBeHeader(line));
            }
            read => read?,
        };
        // Programs write their headers as comments, and the line below is then a pair.
        if let (Some(true), Some(1..), Some(line)) = (options.header, top.start(), first_line) {
            let unsaid = with_header(None);
            let mut other = Reader::new(top.layout, &unsaid)?;
            if other.all(text, &top).is_ok() && other.headings.is_empty() && other.first_matters() {
                return Err(Refusal::HeaderMayBeComment(line));
            }
        }
        Ok(PairFile { pairs: reader.pairs, remarks })
    }

    fn new(layout: Layout, options: &'a PairOptions) -> Result<Self, Refusal> {
        Ok(Self {
            layout,
            options,
            fields: Fields::of(options)?,
            headings: Vec::new(),
            knows_headings: false,
            pairs: Pairs::new(),
            later: Pairs::new(),
            names: Names::default(),
            leading: Vec::new(),
            lines: 0,
            pair_lines: 0,
            refusal: None,
        })
    }

    /// Gives what the user should hear about it.
    fn all(&mut self, text: &str, top: &Top) -> Result<Vec<String>, Refusal> {
        let header = top.header(self.options.header, self.fields)?;
        let is_named =
            header.as_ref().is_some_and(|x| known_columns(self.layout, &x.cells).is_some());
        if !is_named && let Some(format) = Foreign::shaped_like(text) {
            return Err(Refusal::Foreign(format));
        }
        let mut columns = self.fields.places();
        let mut first_line = 0;
        if let Some(header) = &header {
            self.headings = header.cells.clone();
            self.knows_headings = !header.is_declared;
            columns = header.columns;
            first_line = header.line.number + usize::from(header.is_declared);
        }
        if let Some(first) = records::lines(text).find(|line| line.number >= first_line) {
            let read = records::read_lines(self, first, (columns, self.layout.delimiter));
            read.map_err(|failure| self.refusal.take().map_or(failure.into(), Refusal::Order))?;
        }
        if self.lines == 0 {
            return Err((1, Fault::layout("there are no names")).into());
        }
        let remarks = header.as_ref().map(|header| self.above(top, header)).transpose()?;
        self.settle_doubts(header.as_ref())?;
        Ok(remarks.unwrap_or_default())
    }

    /// A remark on each title, and on a count that is not that of the names.
    fn above(&self, top: &Top, header: &Header) -> Result<Vec<String>, Failure> {
        let has_name = |cells: &[String]| cells.iter().any(|cell| self.names.has(cell));
        let mut remarks = Vec::new();
        for (line, cells) in top.lines.iter().take_while(|x| x.0.number < header.line.number) {
            if self.layout.is_comment(cells) {
                continue;
            }
            let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
            if has_name(cells) || self.layout.delimiter != ' ' && filled == 2 {
                return Err((line.number, Fault::layout(MAY_BE_NAMES)));
            }
            remarks.push(format!("line {}: taken as a title: \"{:.60}\"", line.number, line.text));
        }
        let is_named = known_columns(self.layout, &header.cells).is_some();
        if is_named && !header.is_declared && has_name(&header.cells) {
            return Err((header.line.number, Fault::layout(MAY_BE_NAMES)));
        }
        let names = self.names.uses.len();
        if let Some(Ok(count)) = header.cells.first().map(|cell| cell.parse::<usize>())
            && count > names
            && count != self.pair_lines
        {
            remarks.push(format!(
                "line {}: this counts {count}, but only the {names} names in the other lines are \
                 played on; give any other a line of its own",
                header.line.number
            ));
        }
        Ok(remarks)
    }

    fn keep(&mut self, entry: Entry) -> Result<(), PosetError> {
        let add_to = |pairs: &mut Pairs| match &entry.names[..] {
            [first, second] => pairs.add_pair(first, second),
            names => pairs.add_name(&names[0]),
        };
        add_to(&mut self.pairs)?;
        if self.lines > 0 {
            add_to(&mut self.later)?;
        }
        self.lines += 1;
        self.pair_lines += usize::from(entry.names.len() == 2);
        if self.leading.len() < 2 {
            self.leading.push(entry);
        }
        Ok(())
    }
}

impl Table for Reader<'_> {
    type Header = Columns;

    fn header(&self, cells: &[&str], _: Cells) -> Result<Option<Columns>, Fault> {
        let known = known_columns(self.layout, cells).filter(|_| self.knows_headings);
        Ok(known.map(|columns| self.fields.places().or(Some(columns))))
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
        let is_by_headings = columns.is_some() && self.fields.places().is_none();
        let is_longer = cells.iter().skip(self.headings.len()).any(|cell| !cell.is_empty());
        if is_by_headings && is_longer && !self.knows_headings {
            return Err(Fault::layout(UNEVEN));
        }
        let entry = Entry::read(self.layout, &chosen, cells, line)?;
        match entry.names.len() {
            0 => return Err(Fault::layout("the columns with the names are empty")),
            1 | 2 => self.names.add(&entry)?,
            cells => return Err(Fault::columns(format!("a pair has two cells, and not {cells}"))),
        }
        self.keep(entry).map_err(|refusal| Fault::layout(self.refusal.insert(refusal)))
    }

    /// Without R's quotation marks, a 1 is as likely a name.
    fn has_row_name(&self, record: &str, _: char) -> bool {
        record.starts_with("\"1\"")
    }

    /// `-` and `NA` could be names, so less is passed over than in other tables.
    fn is_blank(&self, cells: &[&str], record: &str) -> bool {
        let is_same = |(cell, heading): (&&str, &String)| {
            cell.trim_start_matches(BYTE_ORDER_MARK).eq_ignore_ascii_case(heading)
        };
        let is_header =
            cells.len() == self.headings.len() && cells.iter().zip(&self.headings).all(is_same);
        let is_under_header = !self.headings.is_empty() && self.lines == 0;
        // A spreadsheet quotes a comment that has a separator, but leaves the cells beside it empty.
        let may_be_pair = record.starts_with('"') && cells.iter().skip(1).any(|x| !x.is_empty());
        is_header && self.knows_headings
            || self.layout.is_comment(cells) && !may_be_pair
            || is_under_header && self.layout.is_rule(cells)
            || cells.iter().all(|cell| cell.is_empty() || cell.starts_with("```"))
    }
}
