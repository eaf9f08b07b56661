//! Reading the tool's own tables, also after a trip through a spreadsheet, pandas or R.

mod line;
mod other_values;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use self::line::{Header, Saying};
use self::other_values::{FAMILIES_TO_COMPARE, OTHER_VALUE, may_be_of_p_positions};
use super::records::{self, Cells, Failure, MOST_TITLE_LINES, Table};
use super::{Fault, text};
use crate::engines::Fate;
use crate::game::{Bite, Board, KnownBar};
use crate::saved::{Place, SavedFile, Subject};
use crate::{Error, SavedTables, Solver};

/// What a line takes once it is read, and while a job goes through it.
const BYTES_PER_LINE: u64 = 700;
const WRONG_KIND: &str = "this is not the header of a table from `openings`, `rectangles`, `grundy`, \
    `three-row` or `families`, in CSV, JSON or Markdown, with its usual columns";

/// Reads tables of openings, rectangles, Grundy values, three rows or families, within the solver's memory.
/// `-` is standard input. A line that makes no sense, or that disagrees with another, is an
/// [`Error::Request`] that names it.
///
/// ```
/// use chomp_sieve::{Solver, report, tables};
///
/// let saved = report::read_tables(&Solver::new(), &["data/openings.csv"])?;
/// let openings = tables::openings(&Solver::new().reading(saved), &[])?;
/// assert_eq!(openings.iter().filter(|x| x.bar.to_string() == "11x64").count(), 3);
/// # Ok::<(), chomp_sieve::Error>(())
/// ```
pub fn read_tables(solver: &Solver, paths: &[impl AsRef<Path>]) -> Result<SavedTables, Error> {
    let mut tables = SavedTables::default();
    for path in paths.iter().map(AsRef::as_ref) {
        let source = text::open(path)?;
        tables.read(solver, &source.name, source.bytes)?;
    }
    Ok(tables)
}

impl SavedTables {
    /// Adds the table in `source`, as [`read_tables`] does. Messages call it `name`.
    pub fn read(&mut self, solver: &Solver, name: &str, source: impl Read) -> Result<(), Error> {
        let room =
            solver.settings().memory.saturating_sub(self.files.iter().map(|file| file.bytes).sum());
        let text = text::read_named(name, source, room)?;
        let bytes = text.matches(['\n', '{']).count() as u64 * BYTES_PER_LINE;
        if bytes >= room {
            return Err(text::too_long(name));
        }
        let file = self.files.len();
        self.files.push(SavedFile { name: name.into(), header: (1, Subject::Openings), bytes });
        let mut reader =
            Reader { tables: self, file, openings: BTreeMap::new(), first_fates: BTreeMap::new() };
        let read = reader.all(&text);
        let first_fates = reader.first_fates;
        read.map_err(|(line, fault)| self.fault(Place { file, line }, fault))?;
        for (lower, (fate, place)) in first_fates {
            if !may_be_of_p_positions(&lower, &fate)? {
                return Err(self.fault(place, OTHER_VALUE));
            }
        }
        Ok(())
    }
}

struct Reader<'a> {
    tables: &'a mut SavedTables,
    file: usize,
    /// A bar's openings have a line each, which need not stand together.
    openings: BTreeMap<Board, (Vec<Bite>, Place)>,
    /// The first few that are proved, by their lower rows.
    first_fates: BTreeMap<Vec<u32>, (Fate, Place)>,
}

impl Reader<'_> {
    fn all(&mut self, text: &str) -> Result<(), Failure> {
        match text.trim_start_matches(|c: char| c.is_whitespace() || c == '[').starts_with('{') {
            true => records::read_json(self, text)?,
            false => self.under_any_title(text)?,
        }
        self.end_openings()
    }

    fn under_any_title(&mut self, text: &str) -> Result<(), Failure> {
        for line in records::lines(text).take(MOST_TITLE_LINES + 1) {
            if let Some(layout) = records::header_in(self, line)? {
                return records::read_lines(self, line, layout);
            }
        }
        let first =
            records::lines(text).next().map(|line| (line.number, Fault::layout(WRONG_KIND)));
        Err(first.unwrap_or((1, Fault::layout("the file has no table"))))
    }

    fn end_openings(&mut self) -> Result<(), Failure> {
        for (bar, (moves, place)) in std::mem::take(&mut self.openings) {
            let known = KnownBar { moves: Some(moves), ..KnownBar::new(bar) };
            self.tables.add_bar(known, place).map_err(|x| (place.line, Fault::Layout(x)))?;
        }
        Ok(())
    }
}

impl Table for Reader<'_> {
    type Header = Header;

    fn header(&self, cells: &[&str], _: Cells) -> Result<Option<Header>, Fault> {
        Ok(Header::of(cells))
    }

    fn begin(&mut self, header: &Header, line: usize) -> Result<(), Failure> {
        self.tables.files[self.file].header = (line, header.subject);
        self.end_openings()
    }

    fn add(&mut self, header: &Header, cells: &[&str], line: usize) -> Result<(), Fault> {
        let place = Place { file: self.file, line };
        let added = match header.read(cells).map_err(Fault::Layout)? {
            Saying::Bar(known) => self.tables.add_bar(known, place),
            Saying::Fate(lower, fate) => {
                if fate.is_established() {
                    self.first_fates.insert(lower.clone(), (fate.clone(), place));
                }
                if self.first_fates.len() > FAMILIES_TO_COMPARE {
                    self.first_fates.pop_last();
                }
                self.tables.add_fate(lower, fate, place)
            }
            Saying::Opening(known, bite) => {
                self.openings.entry(known.bar).or_insert((Vec::new(), place)).0.push(bite);
                self.tables.add_bar(known, place)
            }
        };
        added.map_err(Fault::Layout)
    }

    /// The cells of a line confirm each other, so a wrong guess does not go unnoticed.
    fn has_row_name(&self, _: &str, _: char) -> bool {
        true
    }
}
