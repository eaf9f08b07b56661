//! Writing a table: the lines that a selection chooses come out in a format.

use std::io;

use itertools::Itertools;

use super::bfile::Sequence;
use super::encoder::Encoder;
use super::format::Lines;
use super::{Destination, Format, Output, Saved, Style, commit};
use crate::tables::{Cell, Indexing, Line, Listing, Row, Selection};
use crate::{Error, SequenceError};

/// A table on its way to a destination. Nothing is written, not even the header, until the first
/// line or the end.
pub struct TableWriter {
    pub(crate) selection: Selection,
    pub(super) sink: LineWriter,
}

/// The half of a [`TableWriter`] that takes lines which are chosen already.
pub struct LineWriter {
    columns: Vec<String>,
    /// Those whose headings are the user's own text.
    computed: Vec<String>,
    /// The names of the columns of the whole table that can index a sequence.
    keys: Vec<String>,
    caveat: Option<String>,
    style: Style,
    destination: Destination,
    pub(super) hashed: bool,
    lines: Option<Box<Lines>>,
    sequence: Sequence,
    pub(super) written: u64,
    /// The lines that a b-file has left out at its end.
    cut_off: u64,
}

impl TableWriter {
    /// `selection` can be a whole [`Schema`](crate::tables::Schema), and `style` a plain [`Format`].
    pub fn new(
        selection: impl Into<Selection>,
        style: impl Into<Style>,
        destination: Destination,
    ) -> Result<Self, Error> {
        let mut selection = selection.into();
        Ok(Self { sink: LineWriter::new(&mut selection, style.into(), destination)?, selection })
    }

    /// Writes each of `rows`.
    pub fn write_all(&mut self, rows: impl IntoIterator<Item: Row>) -> Result<(), Error> {
        rows.into_iter().try_for_each(|row| self.write(&row))
    }

    /// Writes one row, which must be of this table's schema.
    pub fn write(&mut self, row: &dyn Row) -> Result<(), Error> {
        self.selection.push(row, &mut |line| self.sink.write(line))
    }

    /// Solves a list of positions, and writes all its rows. This is far quicker than writing them one by
    /// one, and uses all threads. Returns their number.
    pub fn write_listing(&mut self, listing: &Listing) -> Result<u64, Error> {
        let encoder = match self.sink.style.format {
            Format::Csv => Some(Encoder::csv()),
            Format::Json => Some(Encoder::json(&self.sink.columns)),
            _ => None,
        };
        let is_own = listing.schema().columns == self.selection.schema.columns;
        let Some((encoder, chosen)) =
            encoder.zip(self.selection.only_narrows_to().filter(|_| is_own))
        else {
            return listing.for_each_row(&mut |row| self.write(row));
        };
        let write = |text: Vec<u8>| match text.is_empty() {
            true => Ok(()),
            false => Ok(self.sink.begun(&[])?.write_encoded(&text)?),
        };
        let lines = listing.for_each_batch(|batch| encoder.lines(&batch, chosen), write)?;
        self.sink.written += lines;
        Ok(lines)
    }

    /// Sends the header and the lines so far on their way, for a reader who waits for them.
    pub fn flush(&mut self) -> Result<(), Error> {
        Ok(self.sink.begun(&[])?.flush()?)
    }

    /// Ends the table, and gives its file its name. Dropped before this, it leaves no file.
    pub fn finish(mut self) -> Result<Saved, Error> {
        let warning = self.selection.finish(&mut |line| self.sink.write(line))?;
        let mut saved = self.sink.finish()?;
        saved.warnings.extend(warning);
        Ok(saved)
    }
}

impl LineWriter {
    /// For the lines of `selection`. A b-file takes just one column, and ends before the first term
    /// that a larger board or an unknown value could change.
    pub fn new(
        selection: &mut Selection,
        style: Style,
        destination: Destination,
    ) -> Result<Self, Error> {
        style.check()?;
        if style.format == Format::Bfile && selection.columns().len() != 1 {
            return Err(SequenceError::NoColumn.into());
        }
        let keys = if style.offset.is_some() { 0..0 } else { selection.schema.keys.clone() };
        if style.format == Format::Bfile {
            let indexing = if keys.is_empty() { Indexing::ByCounting } else { Indexing::ByColumn };
            selection.look_for_horizon(indexing)?;
        }
        let schema = &selection.schema;
        let is_for_print = style.format.is_for_print();
        let heading = |column| if is_for_print { schema.heading_in_print(column) } else { column };
        Ok(Self {
            columns: selection.columns().map(heading).map(String::from).collect(),
            computed: schema.computed.clone(),
            keys: schema.columns[keys.clone()].into(),
            caveat: schema.caveat.clone(),
            style,
            destination,
            hashed: false,
            lines: None,
            sequence: Sequence::new(keys),
            written: 0,
            cut_off: 0,
        })
    }

    /// Writes one line.
    pub fn write(&mut self, line: Line) -> Result<(), Error> {
        if self.style.format == Format::Bfile {
            self.sequence.see(line);
        }
        if self.cut_off > 0 || !line.is_settled {
            self.cut_off += 1;
            return Ok(());
        }
        self.written += 1;
        if self.style.format != Format::Bfile {
            let first = if self.lines.is_none() { line.cells().collect_vec() } else { Vec::new() };
            return Ok(self.begun(&first)?.write(line.cells())?);
        }
        let name = || self.columns[0].clone();
        let term = match line.cells().next() {
            Some(Cell::Empty | Cell::Unknown) => Err(SequenceError::EmptyCells(name())),
            cell => cell.and_then(Cell::integer).ok_or_else(|| SequenceError::NotWhole(name())),
        }?;
        if self.keys.is_empty() {
            let index = i128::from(self.style.offset.unwrap_or(1)) + i128::from(self.written - 1);
            self.begun(&[])?.write_term(index, term)?;
        } else {
            self.sequence.push(term);
        }
        Ok(())
    }

    fn begun(&mut self, first: &[&Cell]) -> io::Result<&mut Lines> {
        let lines = self.lines.take().map_or_else(|| self.begin(first), Ok)?;
        Ok(self.lines.insert(lines))
    }

    fn begin(&self, first: &[&Cell]) -> io::Result<Box<Lines>> {
        let mut output = self.destination.open()?;
        output.hasher = self.hashed.then(blake3::Hasher::new);
        Lines::begin(
            &self.style,
            output,
            &self.columns,
            &self.computed,
            first,
            self.caveat.as_deref(),
        )
        .map(Box::new)
    }

    /// Ends the table, and tells whether it is too large for its page. A file has its name only
    /// after [`commit`].
    pub(super) fn end(mut self) -> Result<(Output, bool), Error> {
        let no_index = || SequenceError::NoIndex(self.keys.join(", "));
        let first_index = self.sequence.first_index().ok_or_else(no_index)?;
        let mut lines = self.lines.take().map_or_else(|| self.begin(&[]), Ok)?;
        for (index, term) in (first_index..).zip(self.sequence.terms) {
            lines.write_term(index, term)?;
        }
        Ok(lines.end()?)
    }

    /// Ends the table, and gives its file its name. Dropped before this, it leaves no file.
    pub fn finish(self) -> Result<Saved, Error> {
        let mut warnings = self.style.warnings();
        warnings.extend(self.style.warning_for(&self.computed));
        match (self.written, self.cut_off) {
            (_, 0) => {}
            (0, _) => return Err(SequenceError::Unsettled.into()),
            (terms, cut_off) => warnings.push(format!(
                "the b-file ends after {terms} of the {} lines, since a larger board or a value \
                 that is not yet known could change the next term; if you mean only so many rows or \
                 cells, say so in the filter",
                terms + cut_off
            )),
        }
        let (output, is_too_large) = self.end()?;
        let mut saved = commit(vec![output])?;
        let too_large = "this tabular may not fit on a page; choose fewer columns or lines, or the format `latex`";
        saved.warnings.extend(warnings.into_iter().chain(is_too_large.then(|| too_large.into())));
        Ok(saved)
    }
}
