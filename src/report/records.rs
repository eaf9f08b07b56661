//! The one reader of records: lines of cells under a header, or objects of JSON.

use std::cmp::Reverse;
use std::io::Read;

use itertools::Itertools;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Fault;

pub const MOST_TITLE_LINES: usize = 20;
pub const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
/// A last line for the CSV reader. If it turns up inside a cell, that cell was never closed.
const END: &str = "\n\0";
pub const UNEVEN: &str = "there are more cells than headings, or fewer than above; give each column a \
    heading, and put quotation marks around a position or a name that is to be one cell";
const NESTED: &str =
    "each line must be an object of its own, as pandas writes with orient=\"records\"";

/// A fault, with the number of its line.
pub type Failure = (usize, Fault);

/// What records are read into.
pub trait Table {
    type Header;

    /// `None` if these cells are no header.
    fn header(&self, cells: &[&str], kind: Cells) -> Result<Option<Self::Header>, Fault>;
    /// Comes before the records under each header.
    fn begin(&mut self, header: &Self::Header, line: usize) -> Result<(), Failure>;
    fn add(&mut self, header: &Self::Header, cells: &[&str], line: usize) -> Result<(), Fault>;
    /// Whether a first record with one cell too many starts with a row name, as R writes them.
    fn has_row_name(&self, record: &str, delimiter: char) -> bool;
    /// Whether a record is passed over. Markdown has a rule under its header, and perhaps a fence around
    /// the table.
    fn is_blank(&self, cells: &[&str], _record: &str) -> bool {
        cells.iter().all(|cell| is_missing(cell) || cell.chars().all(|c| "-:`".contains(c)))
    }
}

/// Where some cells come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cells {
    /// A line with only spaces in it, which may as well be a title.
    Words,
    Delimited,
    Keys,
}

/// A line that is not blank.
#[derive(Clone, Copy)]
pub struct TextLine<'a> {
    pub number: usize,
    pub text: &'a str,
    /// The line and all that follows it.
    pub onwards: &'a str,
}

pub fn is_punctuation(c: char) -> bool {
    c.is_whitespace() || c == '"' || DELIMITERS.contains(&c)
}

pub fn lines(text: &str) -> impl Iterator<Item = TextLine<'_>> + Clone {
    let all = (1..).zip(text.lines()).filter(|(_, line)| !line.chars().all(is_punctuation));
    all.map(|(number, line)| TextLine { number, text: line, onwards: &text[offset(text, line)..] })
}

/// Where `piece`, which is a part of `text`, begins.
fn offset(text: &str, piece: &str) -> usize {
    piece.as_ptr().addr() - text.as_ptr().addr()
}

/// Those that the line has, the most frequent first, and then the space.
pub fn delimiters(line: &str) -> impl Iterator<Item = char> + use<> {
    let present = DELIMITERS.into_iter().filter(|&x| line.contains(x));
    present.sorted_by_key(|&x| Reverse(line.matches(x).count())).chain([' '])
}

/// Text in memory, with any number of cells to a line, gives the CSV reader no cause to fail.
fn records(text: impl Read, delimiter: char) -> impl Iterator<Item = csv::StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter as u8);
    builder.from_reader(text).into_records().map(|record| record.expect("the text is UTF-8"))
}

/// Follows the brackets and quotation marks of a text.
#[derive(Default)]
pub struct Nesting {
    depth: usize,
    is_quoted: bool,
}

impl Nesting {
    pub fn is_outside_after(&mut self, next: char) -> bool {
        match next {
            '"' => self.is_quoted = !self.is_quoted,
            _ if self.is_quoted => {}
            '(' | '[' | '{' => self.depth += 1,
            ')' | ']' | '}' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.depth == 0 && !self.is_quoted
    }
}

/// Where cells are quoted, one space separates them. Otherwise any number does, but not between
/// brackets, as in NetworkX's `(0, 1) (1, 1)`.
fn cells<'a>(record: &'a csv::StringRecord, line: &'a str, delimiter: char) -> Vec<&'a str> {
    if delimiter == ' ' && !line.contains('"') {
        let mut nesting = Nesting::default();
        let words = line.split(|c| nesting.is_outside_after(c) && c == ' ');
        return words.map(str::trim).filter(|word| !word.is_empty()).collect();
    }
    let keeps_empty = delimiter != ' ' || line.starts_with('"');
    record.iter().map(str::trim).filter(|cell| keeps_empty || !cell.is_empty()).collect()
}

/// Calls `read` with the cells of one line.
pub fn with_cells<T>(line: &str, delimiter: char, read: impl FnOnce(&[&str]) -> T) -> T {
    let record = records(line.as_bytes(), delimiter).next();
    read(&cells(&record.unwrap_or_default(), line, delimiter))
}

/// A heading without the differences that do not matter: `Row 1`, `row_1` and `row.1` are the same.
pub fn plain(heading: &str) -> String {
    heading.to_lowercase().replace([' ', '_', '-', '.'], "")
}

/// Whether R, pandas or JSON means by this that there is no value.
pub fn is_missing(cell: &str) -> bool {
    ["", "NA", "<NA>", "NaN", "nan", "null", "None"].contains(&cell)
}

/// The header that `line` is, with its delimiter.
pub fn header_in<T: Table>(
    table: &T,
    line: TextLine,
) -> Result<Option<(T::Header, char)>, Failure> {
    for delimiter in delimiters(line.text).chain([',']) {
        let are_words = delimiter == ' ' && !line.text.starts_with('"');
        let kind = if are_words { Cells::Words } else { Cells::Delimited };
        match with_cells(line.text, delimiter, |cells| table.header(cells, kind)) {
            Ok(Some(header)) => return Ok(Some((header, delimiter))),
            Err(fault) if !are_words => return Err((line.number, fault)),
            _ => {}
        }
    }
    Ok(None)
}

/// Reads the records from the line `first` on. That line is the header, if it is one.
pub fn read_lines<T: Table>(
    table: &mut T,
    first: TextLine,
    layout: (T::Header, char),
) -> Result<(), Failure> {
    let text = first.onwards;
    let mut line = first.number;
    let mut start = 0;
    let (mut header, delimiter) = layout;
    let mut headings = Vec::new();
    let mut has_row_names = None;
    table.begin(&header, line)?;
    for record in records(text.as_bytes().chain(END.as_bytes()), delimiter) {
        // The CSV reader counts blank lines to the record after them.
        let position = record.position().map_or(0, |at| at.byte() as usize);
        let onwards = text.get(position..).unwrap_or("").trim_start_matches('\n');
        let Some(raw) = onwards.lines().next() else { break };
        line += text[start..offset(text, raw)].matches('\n').count();
        start = offset(text, raw);
        if record.iter().any(|cell| cell.ends_with(END)) {
            return Err((line, Fault::layout("a quotation mark is not closed")));
        }
        let cells = cells(&record, raw, delimiter);
        if start == 0 && header_in(table, first)?.is_some() {
            headings = cells.iter().map(|&cell| cell.to_owned()).collect();
        }
        if table.is_blank(&cells, raw) || cells == headings {
            continue;
        }
        let is_longer =
            !headings.is_empty() && cells.iter().skip(headings.len()).any(|x| !x.is_empty());
        let may_be_named = is_longer || raw.ends_with("\"\"") && cells.len() == headings.len() + 1;
        let is_named =
            *has_row_names.get_or_insert(may_be_named && table.has_row_name(raw, delimiter));
        let added = match (is_named, is_longer) {
            (true, _) if cells.len() == headings.len() + 1 => table.add(&header, &cells[1..], line),
            (false, false) => table.add(&header, &cells, line),
            _ => Err(Fault::layout(UNEVEN)),
        };
        // Tables that were joined have a header each.
        if let Err(fault) = added {
            header = table.header(&cells, Cells::Delimited).ok().flatten().ok_or((line, fault))?;
            headings = cells.iter().map(|&cell| cell.into()).collect();
            has_row_names = None;
            table.begin(&header, line)?;
        }
    }
    Ok(())
}

/// Reads lists of items, or items one after another. One that is no object counts as a `position`.
pub fn read_json<T: Table>(table: &mut T, text: &str) -> Result<(), Failure> {
    let malformed =
        |x: serde_json::Error| (x.line(), Fault::layout(format!("this is not JSON: {x}")));
    let mut line = 1;
    let mut start = 0;
    let mut known = None::<(Vec<String>, T::Header)>;
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(malformed)?;
        for item in serde_json::from_str(value.get()).unwrap_or(vec![value]) {
            line += text[start..offset(text, item.get())].matches('\n').count();
            start = offset(text, item.get());
            let (keys, values): (Vec<_>, Vec<_>) = match item.get().parse().map_err(malformed)? {
                Value::Object(object) => object.into_iter().unzip(),
                other => (vec!["position".to_owned()], vec![other]),
            };
            if values.iter().any(Value::is_object) {
                return Err((line, Fault::layout(NESTED)));
            }
            let header = match known.take() {
                Some((same, header)) if same == keys => header,
                _ => {
                    let header =
                        table.header(&as_cells(&keys), Cells::Keys).map_err(|x| (line, x))?;
                    let header =
                        header.ok_or((line, Fault::columns("these keys are no header")))?;
                    table.begin(&header, line)?;
                    header
                }
            };
            let spell =
                |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
            let values = values.iter().map(spell).collect_vec();
            table.add(&header, &as_cells(&values), line).map_err(|fault| (line, fault))?;
            known = Some((keys, header));
        }
    }
    Ok(())
}

fn as_cells(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}
