//! Reading positions from a list, a CSV table or JSON. `docs/files.md` has the rules.

mod header;
mod list;

#[cfg(feature = "cli")]
pub(crate) use list::position_in_line;

use std::io::Read;

use itertools::Itertools;

use self::header::Header;
use self::list::{is_bracket, is_title};
use super::records::{
    self, Cells, Failure, MOST_TITLE_LINES, Table, TextLine, delimiters, header_in, with_cells,
};
use super::{Fault, PositionFileError, text};
use crate::game::Staircase;

const UNKNOWN_HEADER: &str = "these words do not tell which columns are rows; if they are a title, \
    delete them; if two columns are the sides of a bar, head them rows and cols";

/// What a file of positions holds.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct PositionFile {
    /// In the file's order.
    pub positions: Vec<Staircase>,
    /// What was inferred, such as a title, each with the number of its line. Show these to the
    /// user.
    pub remarks: Vec<(usize, String)>,
}

impl PositionFile {
    /// Reads `source`, and gives up if that takes more than `memory` bytes. `fields` are the
    /// columns that hold the rows, by heading or by number from 1. With none, the file has to tell.
    pub fn read(
        source: impl Read,
        fields: &[String],
        memory: u64,
    ) -> Result<Self, PositionFileError> {
        let text = text::read(source, memory)?;
        let room = memory.saturating_sub(text.len() as u64);
        let mut reader = Reader { fields, room, file: Self::default() };
        reader.all(&text).map_err(|(line, fault)| PositionFileError::Line(line, fault))?;
        Ok(reader.file)
    }
}

struct Reader<'a> {
    fields: &'a [String],
    /// The bytes that further positions may take.
    room: u64,
    file: PositionFile,
}

impl Reader<'_> {
    fn keep(&mut self, position: Staircase) -> Result<(), Fault> {
        self.room = self.room.checked_sub(position.bytes()).ok_or(Fault::Memory)?;
        self.file.positions.push(position);
        Ok(())
    }

    fn all(&mut self, text: &str) -> Result<(), Failure> {
        let inside = text.trim_start_matches(|c: char| c.is_whitespace() || "[{".contains(c));
        if inside.starts_with('"') && !text.trim_start().starts_with('"') {
            return records::read_json(self, text);
        }
        let lines = records::lines(text).take(2 * MOST_TITLE_LINES).collect_vec();
        // Titles stand above the cells, so the lowest lines show best what separates those.
        let last = lines.iter().rfind(|line| line.text.trim().contains(records::is_punctuation));
        let outside: String = last.map_or("", |x| x.text).split(is_bracket).step_by(2).collect();
        let delimiter = delimiters(&outside).next().unwrap_or(' ');
        for (at, &line) in lines.iter().enumerate().take(MOST_TITLE_LINES + 1) {
            let next = lines.get(at + 1).and_then(|&next| header_in(self, next).ok()?);
            match (header_in(self, line)?, Header::by_numbers(self.fields)) {
                // A title can be the word "Positions".
                (Some(_), _) if next.is_some_and(|(header, _)| header.is_certain) => {}
                (Some((header, _)), _) if header.columns() == 1 && !line.text.starts_with('"') => {
                    return self.list(line, Some(line.text));
                }
                (Some(layout), _) => return records::read_lines(self, line, layout),
                (None, Some(header))
                    if with_cells(line.text, delimiter, |x| header.finds_data(x)) =>
                {
                    return records::read_lines(self, line, (header, delimiter));
                }
                _ if !self.fields.is_empty() => {}
                _ if !is_title(line.text) => return self.list(line, None),
                _ if heads(line, &lines[at + 1..], delimiter) => {
                    return Err((line.number, Fault::columns(UNKNOWN_HEADER)));
                }
                _ => {}
            }
            let remark = format!("taken as a title or header: \"{:.60}\"", line.text);
            self.file.remarks.push((line.number, remark));
        }
        let fault = match self.fields {
            [] => Fault::layout("there are no positions; write one a line, such as 5,3,2"),
            fields => {
                Fault::Columns(format!("no position is in the columns {}", fields.join(", ")))
            }
        };
        Err((1, fault))
    }
}

/// A word above each cell of the lines `below` is a header, such as `height,width`, and no title.
fn heads(line: TextLine, below: &[TextLine], delimiter: char) -> bool {
    let is_word = |cell: &&&str| cell.contains(char::is_alphabetic);
    let words = with_cells(line.text, delimiter, |cells| cells.iter().filter(is_word).count());
    let has_as_many =
        |line: &TextLine| with_cells(line.text, delimiter, |cells| cells.len() == words);
    let is_plain = |line: &TextLine| !line.text.contains(is_bracket);
    let starts_data = below.first().is_some_and(|next| !is_title(next.text));
    words >= 2 && starts_data && below.iter().all(|line| is_plain(line) && has_as_many(line))
}

impl Table for Reader<'_> {
    type Header = Header;

    fn header(&self, cells: &[&str], kind: Cells) -> Result<Option<Header>, Fault> {
        let header = Header::of(cells, self.fields)?;
        Ok(match kind {
            Cells::Words if self.fields.is_empty() => header.filter(|x| !x.may_be_title()),
            Cells::Keys => header.or(Header::by_numbers(self.fields)),
            _ => header,
        })
    }

    fn begin(&mut self, header: &Header, line: usize) -> Result<(), Failure> {
        let remark = header.remark().filter(|_| self.file.remarks.len() <= MOST_TITLE_LINES);
        self.file.remarks.extend(remark.map(|remark| (line, remark)));
        Ok(())
    }

    fn add(&mut self, header: &Header, cells: &[&str], _: usize) -> Result<(), Fault> {
        self.keep(header.position(cells)?)
    }

    /// Between commas, a cell too many is more likely a part of a position that was not quoted.
    fn has_row_name(&self, record: &str, delimiter: char) -> bool {
        let name = record.trim_start().split(delimiter).next().unwrap_or("");
        let is_quoted = name.len() > 1 && name.starts_with('"') && name.ends_with('"');
        is_quoted || name == "1" && (delimiter != ',' || !self.fields.is_empty())
    }
}

#[cfg(test)]
mod tests;
