//! Positions in a CSV whose header says where they are.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{DELIMITERS, Fault, is_blank, whole_line};
use crate::game::Staircase;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    /// In the column `position`.
    OneCell,
    /// In `row_1`, `row_2`, and so on.
    Rows,
    /// As `rows` and `cols`.
    Bar,
}

pub struct Header {
    delimiter: char,
    /// In lower case, without spaces and underscores, and without empty ones at the end.
    names: Vec<String>,
    spelling: Spelling,
    cells: Vec<usize>,
}

fn records(text: &str, delimiter: char) -> csv::StringRecordsIntoIter<&[u8]> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter as u8);
    reader.from_reader(text.as_bytes()).into_records()
}

impl Header {
    /// `None` if the line names no column that we know.
    pub fn recognise(line: &str) -> Result<Option<Self>, String> {
        let likeliest_first =
            DELIMITERS.into_iter().sorted_by_key(|&x| Reverse(line.matches(x).count()));
        likeliest_first
            .filter_map(|delimiter| Self::split_at(delimiter, line).transpose())
            .next()
            .transpose()
    }

    fn split_at(delimiter: char, line: &str) -> Result<Option<Self>, String> {
        let Some(Ok(record)) = records(line, delimiter).next() else { return Ok(None) };
        let mut names: Vec<_> =
            record.iter().map(|name| name.to_lowercase().replace([' ', '_', '-'], "")).collect();
        names.truncate(names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
        let find = |wanted: &[&str]| {
            let found = names.iter().positions(|name| wanted.contains(&&name[..])).at_most_one();
            found.map_err(|_| format!("two columns are headed `{}`; keep one", wanted[0]))
        };
        let number =
            |(at, name): (usize, &String)| Some((name.strip_prefix("row")?.parse().ok()?, at));
        let rows: Vec<(usize, usize)> =
            names.iter().enumerate().filter_map(number).sorted().collect();
        // Among other columns, `positions` is a count.
        let position =
            find(if names.len() == 1 { &["position", "positions"] } else { &["position"] })?;
        let (spelling, cells) = match (position, find(&["rows"])?.zip(find(&["cols", "columns"])?))
        {
            (Some(position), _) => (Spelling::OneCell, vec![position]),
            _ if !rows.iter().map(|row| row.0).eq(1..=rows.len()) => {
                return Err(
                    "head the rows row_1, row_2 and so on, each once and with none left out".into(),
                );
            }
            _ if !rows.is_empty() => (Spelling::Rows, rows.iter().map(|row| row.1).collect()),
            (None, Some((rows, cols))) => (Spelling::Bar, vec![rows, cols]),
            (None, None) => return Ok(None),
        };
        Ok(Some(Self { delimiter, names, spelling, cells }))
    }

    /// `body` is all that follows the header.
    pub fn read(&self, body: &str, first_line: usize) -> Result<Vec<Staircase>, Fault> {
        let lines = (first_line..).zip(body.lines()).filter(|(_, line)| !is_blank(line));
        if self.names.len() == 1 && self.spelling == Spelling::OneCell {
            return lines
                .map(|(number, line)| whole_line(line).map_err(|fault| (number, fault)))
                .collect();
        }
        // The reader would take the rest of the file for one cell.
        let odd_quotes = lines.filter(|(_, line)| line.matches('"').count() % 2 == 1).collect_vec();
        if let Some(&(number, _)) = odd_quotes.last().filter(|_| odd_quotes.len() % 2 == 1) {
            return Err((number, "a quotation mark is not closed".into()));
        }
        let mut positions = Vec::new();
        for record in records(body, self.delimiter) {
            let record = record.map_err(|error| (first_line, error.to_string()))?;
            // The reader's position is before any empty lines that it skipped.
            let line = record.position().map_or(first_line, |at| {
                let skipped = body[at.byte() as usize..].bytes().take_while(|&byte| byte == b'\n');
                first_line + at.line() as usize - 1 + skipped.count()
            });
            if !record.iter().all(str::is_empty) {
                positions.push(self.position(&record).map_err(|fault| (line, fault))?);
            }
        }
        Ok(positions)
    }

    fn position(&self, record: &csv::StringRecord) -> Result<Staircase, String> {
        if record.iter().skip(self.names.len()).any(|cell| !cell.is_empty()) {
            return Err(
                "there are more cells than headings; quote a position that has commas".into()
            );
        }
        let cell = |at: usize| record.get(at).unwrap_or("");
        let text = self.cells.iter().map(|&at| cell(at)).join(if self.spelling == Spelling::Bar {
            "x"
        } else {
            ","
        });
        let position = text.parse().map_err(|error| format!("{error}"))?;
        // An unquoted position, or a misspelt heading, spills into the next column.
        let next = self.cells.iter().max().map_or(0, |last| last + 1);
        let is_open = self.spelling == Spelling::Rows || !text.contains([',', ';']);
        let goes_on =
            format!("{text},{}", cell(next)).parse().is_ok_and(|x: Staircase| x != position);
        match self.names.get(next).filter(|&name| is_open && goes_on && name != "moverow") {
            Some(name) => Err(format!(
                "the number under `{name}` could be one more row; put each position in one cell, \
                 like [5 3 2], or head its rows row_1, row_2 and so on and move other numbers before them"
            )),
            None => Ok(position),
        }
    }
}
