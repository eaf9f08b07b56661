//! The lines of CSV and JSON, which can be made on any thread.

use std::io::Write;

use super::escape;
use crate::game::{MOST_DIGITS, write_digits};
use crate::tables::{Cell, Column, LineBatch};

#[derive(Clone)]
pub(super) enum Encoder {
    /// With what knows which fields need quotation marks.
    Csv(Box<csv_core::Writer>),
    /// With what comes before each column's value. A line starts with the comma that ends the one before.
    Json(Vec<String>),
}

impl Encoder {
    pub fn csv() -> Self {
        Self::Csv(Box::new(csv_core::Writer::new()))
    }

    pub fn json(columns: &[String]) -> Self {
        let key = |(at, column)| {
            format!("{}{}: ", if at == 0 { ",\n  {" } else { " " }, serde_json::json!(column))
        };
        Self::Json(columns.iter().enumerate().map(key).collect())
    }

    pub fn add_line<'a>(&self, text: &mut Vec<u8>, cells: impl Iterator<Item = &'a Cell>) {
        let start = text.len();
        for (column, cell) in cells.enumerate() {
            self.begin_cell(text, column);
            self.add_cell(text, cell);
        }
        self.end_line(text, start);
    }

    /// The columns with these numbers, of all lines.
    pub fn lines(&self, batch: &LineBatch, chosen: &[usize]) -> Vec<u8> {
        let columns = Vec::from_iter(chosen.iter().map(|&column| &batch.columns[column]));
        // A list of positions starts with whole numbers, which are most of it.
        let numbers = columns.iter().map_while(|column| match column {
            Column::Whole(numbers) => Some(&numbers[..]),
            _ => None,
        });
        let numbers = Vec::from_iter(numbers);
        let keys = if let Self::Json(keys) = self { &keys[..] } else { &[] };
        let mut room =
            vec![0; MOST_DIGITS * numbers.len() + keys.iter().map(String::len).sum::<usize>()];
        let mut text = Vec::new();
        for line in 0..batch.lines {
            let start = text.len();
            let mut end = 0;
            for (at, numbers) in numbers.iter().enumerate() {
                if let Some(key) = keys.get(at) {
                    room[end..][..key.len()].copy_from_slice(key.as_bytes());
                    end += key.len();
                }
                end += write_digits(&mut room[end..], numbers[line].into(), b',');
            }
            text.extend_from_slice(&room[..end]);
            for (at, column) in columns.iter().enumerate().skip(numbers.len()) {
                self.begin_cell(&mut text, at);
                match (column, self) {
                    (Column::Outcomes(all), Self::Csv(_)) => {
                        text.extend([all[line].letter().as_bytes()[0], b',']);
                    }
                    _ => self.add_cell(&mut text, &column.cell(line)),
                }
            }
            self.end_line(&mut text, start);
            if line == 0 {
                text.reserve((text.len() + columns.len()) * batch.lines);
            }
        }
        text
    }

    #[inline]
    fn begin_cell(&self, text: &mut Vec<u8>, column: usize) {
        if let Self::Json(keys) = self {
            text.extend(keys[column].as_bytes());
        }
    }

    /// With a comma after it.
    fn add_cell(&self, text: &mut Vec<u8>, cell: &Cell) {
        const IN_MEMORY: &str = "writing to memory does not fail";
        match (cell, self) {
            (Cell::Whole(number), _) => add_whole(text, *number),
            (Cell::Number(_) | Cell::Computed(_), _) => write!(text, "{cell}").expect(IN_MEMORY),
            (Cell::Moves(moves), _) => self.add_list(text, moves, |text, bite| {
                for (letter, number) in [(b'r', bite.row), (b'c', bite.col)] {
                    text.push(letter);
                    add_whole(text, number.into());
                }
            }),
            (Cell::Position(rows), _) if rows.last() > Some(&0) => {
                self.add_list(text, rows, |text, &length| add_whole(text, length.into()));
            }
            (Cell::Text(words), Self::Csv(csv)) => {
                add_field(text, csv, &escape::spreadsheet(words))
            }
            (Cell::Names(_), Self::Csv(csv)) => {
                add_field(text, csv, &escape::spreadsheet(&cell.to_string()));
            }
            (_, Self::Csv(csv)) => add_field(text, csv, &cell.to_string()),
            (Cell::Empty | Cell::Unknown, Self::Json(_)) => text.extend(b"null"),
            (Cell::Text(words), _) => serde_json::to_writer(&mut *text, words).expect(IN_MEMORY),
            _ => serde_json::to_writer(&mut *text, &cell.to_string()).expect(IN_MEMORY),
        }
        text.push(b',');
    }

    /// For the commonest lists, whose items need no escaping.
    fn add_list<T>(&self, text: &mut Vec<u8>, items: &[T], add: impl Fn(&mut Vec<u8>, &T)) {
        let quote = matches!(self, Self::Json(_)).then_some(b'"');
        text.extend(quote);
        for (at, item) in items.iter().enumerate() {
            text.extend((at > 0).then_some(b' '));
            add(text, item);
        }
        text.extend(quote);
    }

    /// For a line that began at `start`.
    #[inline]
    fn end_line(&self, text: &mut Vec<u8>, start: usize) {
        text.pop();
        match self {
            Self::Json(_) => text.push(b'}'),
            // Readers pass over a blank line.
            Self::Csv(_) if text.len() == start => text.extend(b"\"\"\n"),
            Self::Csv(_) => text.push(b'\n'),
        }
    }
}

#[inline]
fn add_whole(text: &mut Vec<u8>, number: u64) {
    let start = text.len();
    text.extend([0; MOST_DIGITS]);
    let digits = write_digits(&mut text[start..], number, 0) - 1;
    text.truncate(start + digits);
}

fn add_field(text: &mut Vec<u8>, csv: &csv_core::Writer, field: &str) {
    if !csv.should_quote(field.as_bytes()) {
        return text.extend(field.as_bytes());
    }
    let mut quoted = vec![0; 2 * field.len()];
    let (_, _, length) = csv_core::quote(field.as_bytes(), &mut quoted, b'"', b'"', true);
    text.push(b'"');
    text.extend(&quoted[..length]);
    text.push(b'"');
}
