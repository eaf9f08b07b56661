//! A table gathered column by column, so that NumPy can take over the numbers as they lie.

use std::path::PathBuf;

use bytesize::ByteSize;
use chomp_sieve::game::Outcome;
use chomp_sieve::report::{Destination, Format, LineWriter, Style};
use chomp_sieve::requests::{Heading, Output, Request};
use chomp_sieve::tables::{self, Cell, Content, Line, LineBatch, Listing, Row, Selection, Steps};
use chomp_sieve::{Error, Solver};
use numpy::IntoPyArray;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::arguments::{Keywords, bad};

/// A cell that becomes a Python object takes about so many times its own size in all.
const OBJECT_GROWTH: u64 = 5;

enum Values {
    /// Whole numbers, while all fit in a byte. NumPy widens them in the end, which is quicker than
    /// filling wide columns side by side.
    Small(Vec<u8>),
    /// With the lines that have none.
    Whole(Vec<i64>, Vec<usize>),
    Real(Vec<f64>),
    /// 0 for P and 1 for N.
    Outcomes(Vec<i8>),
    Objects(Vec<Cell>),
}

struct Column {
    name: String,
    content: Content,
    values: Values,
}

fn too_large(needed: &str) -> Error {
    Error::PastLimit(format!("the table needs {needed} memory; choose fewer lines or columns"))
}

/// Fails where a plain push would end the process.
#[inline]
fn append_all<T>(values: &mut Vec<T>, more: impl ExactSizeIterator<Item = T>) -> Result<(), Error> {
    values.try_reserve(more.len()).map_err(|_| too_large("more than the system's"))?;
    values.extend(more);
    Ok(())
}

#[inline]
fn append<T>(values: &mut Vec<T>, value: T) -> Result<(), Error> {
    append_all(values, [value].into_iter())
}

impl Column {
    fn new((name, content): (&str, Content)) -> Self {
        let values = match content {
            Content::Whole | Content::Computed => Values::Small(Vec::new()),
            Content::Real => Values::Real(Vec::new()),
            Content::Outcome => Values::Outcomes(Vec::new()),
            _ => Values::Objects(Vec::new()),
        };
        Self { name: name.into(), content, values }
    }

    /// Returns the bytes that the cell takes.
    #[inline]
    fn push(&mut self, cell: &Cell) -> Result<u64, Error> {
        match (&mut self.values, cell) {
            (Values::Small(values), &Cell::Whole(small @ ..256)) => {
                append(values, small as u8).map(|()| 9)
            }
            (Values::Whole(values, _), &Cell::Whole(whole)) if whole <= i64::MAX as u64 => {
                append(values, whole as i64).map(|()| 8)
            }
            (Values::Outcomes(codes), Cell::Text(letter)) => {
                append(codes, (letter == "N").into()).map(|()| 1)
            }
            _ => self.push_other(cell),
        }
    }

    /// The same for the first cells of a column, which are so many `lines`.
    fn push_all(&mut self, column: &tables::Column, lines: usize) -> Result<u64, Error> {
        use tables::Column::{Outcomes, Whole};
        let each = match (&mut self.values, column) {
            (Values::Small(values), Whole(new)) if new.iter().fold(0, |bits, x| bits | x) < 256 => {
                append_all(values, new[..lines].iter().map(|&x| x as u8)).map(|()| 9)
            }
            (Values::Whole(values, _), Whole(new)) => {
                append_all(values, new[..lines].iter().map(|&x| x.into())).map(|()| 8)
            }
            (Values::Outcomes(codes), Outcomes(new)) => {
                append_all(codes, new[..lines].iter().map(|&x| (x == Outcome::N).into()))
                    .map(|()| 1)
            }
            _ => return (0..lines).map(|line| self.push(&column.cell(line))).sum(),
        };
        Ok(each? * lines as u64)
    }

    fn push_other(&mut self, cell: &Cell) -> Result<u64, Error> {
        match (&mut self.values, cell) {
            (Values::Small(small), _) => {
                let mut values = Vec::new();
                values.try_reserve(small.len()).map_err(|_| too_large("more than the system's"))?;
                values.extend(small.iter().map(|&x| i64::from(x)));
                self.values = Values::Whole(values, Vec::new());
                self.push(cell)
            }
            (Values::Whole(values, missing), Cell::Empty | Cell::Unknown) => {
                append(missing, values.len()).and_then(|()| append(values, 0)).map(|()| 17)
            }
            (Values::Whole(values, missing), _) => match cell.to_string().parse() {
                Ok(negative) => append(values, negative).map(|()| 8),
                Err(_)
                    if self.content == Content::Computed
                        && cell.to_string().contains(['.', 'e']) =>
                {
                    let mut reals: Vec<_> = values.iter().map(|&x| x as f64).collect();
                    missing.iter().for_each(|&at| reals[at] = f64::NAN);
                    self.values = Values::Real(reals);
                    self.push_other(cell)
                }
                // A whole number past 64 bits. The column then holds Python's own numbers.
                Err(_) => {
                    let mut cells: Vec<_> =
                        values.iter().map(|x| Cell::Number(x.to_string())).collect();
                    missing.iter().for_each(|&at| cells[at] = Cell::Empty);
                    self.values = Values::Objects(cells);
                    self.push_other(cell)
                }
            },
            (Values::Real(values), _) => {
                append(values, cell.to_string().parse().unwrap_or(f64::NAN)).map(|()| 8)
            }
            (Values::Outcomes(codes), _) => append(codes, -1).map(|()| 1),
            (Values::Objects(cells), _) => {
                append(cells, cell.clone()).map(|()| OBJECT_GROWTH * cell.bytes() as u64)
            }
        }
    }

    /// Its name, the form of its values, those, and the lines that lack a whole number.
    fn into_python(self, py: Python) -> PyResult<Bound<PyAny>> {
        let Self { name, content, values } = self;
        let mut missing = Vec::new();
        let (form, values) = match values {
            Values::Small(values) => ("small", values.into_pyarray(py).into_any()),
            Values::Whole(mut values, lacking) => {
                missing = lacking;
                values.shrink_to_fit();
                ("whole", values.into_pyarray(py).into_any())
            }
            Values::Real(values) => ("real", values.into_pyarray(py).into_any()),
            Values::Outcomes(codes) => ("outcome", codes.into_pyarray(py).into_any()),
            Values::Objects(cells) => {
                let objects = PyList::empty(py);
                for cell in cells {
                    py.check_signals()?;
                    objects.append(object(py, cell, content)?)?;
                }
                (if content == Content::Text { "text" } else { "object" }, objects.into_any())
            }
        };
        (name, form, values, missing.into_pyarray(py)).into_bound_py_any(py)
    }
}

fn object(py: Python, cell: Cell, content: Content) -> PyResult<Bound<PyAny>> {
    match cell {
        Cell::Whole(whole) => whole.into_bound_py_any(py),
        Cell::Computed(number) => object(py, Cell::Number(number.to_string()), content),
        Cell::Sum(sum) => sum.to_string().into_bound_py_any(py),
        Cell::Move(bite) => (bite.row, bite.col).into_bound_py_any(py),
        Cell::Number(text) => match text.parse::<i128>() {
            Ok(whole) => whole.into_bound_py_any(py),
            Err(_) => text.parse::<f64>().ok().into_bound_py_any(py),
        },
        Cell::Text(words) if content == Content::List => {
            PyTuple::new(py, Vec::from_iter(words.split_whitespace()))?.into_bound_py_any(py)
        }
        Cell::Text(text) => text.into_bound_py_any(py),
        Cell::Names(names) => PyTuple::new(py, names)?.into_bound_py_any(py),
        Cell::Position(numbers) | Cell::Numbers(numbers) => {
            PyTuple::new(py, numbers)?.into_bound_py_any(py)
        }
        Cell::Moves(moves) => {
            PyTuple::new(py, moves.iter().map(|x| (x.row, x.col)))?.into_bound_py_any(py)
        }
        _ => Ok(py.None().into_bound(py)),
    }
}

/// The keywords that shape any table, and that save it to a file as well.
pub struct Shape {
    steps: Steps,
    output: Option<(PathBuf, Style)>,
    inputs: Vec<PathBuf>,
}

impl Shape {
    pub fn of(keywords: &Keywords) -> PyResult<Self> {
        let path = keywords.get::<PathBuf>("output")?;
        let format = keywords.parsed::<Format>("format")?;
        let mut style =
            Style::from(format.or(path.as_deref().map(Format::of_file)).unwrap_or(Format::Csv));
        style.caption = keywords.get("caption")?;
        style.label = keywords.get("label")?;
        style.offset = keywords.get("offset")?;
        if path.is_none()
            && (format.is_some()
                || style.caption.is_some()
                || style.label.is_some()
                || style.offset.is_some())
        {
            return Err(bad(
                "format, caption, label and offset are for a file; name it with output=",
            ));
        }
        let mut steps = Steps::default();
        steps.with = keywords.names("with_")?;
        steps.among = keywords.get("among")?;
        steps.by = keywords.names("by")?;
        steps.summary = keywords.names("summary")?;
        steps.filter = keywords.get("where")?;
        steps.grid = keywords.flag("grid")?;
        steps.sort = keywords.names("sort")?;
        steps.columns = [keywords.names("column")?, keywords.names("columns")?].concat();
        let mut inputs = keywords.paths("from_")?;
        inputs.extend(keywords.get::<PathBuf>("file")?);
        Ok(Self { steps, output: path.zip(Some(style)), inputs })
    }

    /// With further files that the output must not replace.
    pub fn sparing(mut self, files: impl IntoIterator<Item = PathBuf>) -> Self {
        self.inputs.extend(files);
        self
    }

    /// The table that answers `request`.
    pub fn gather(&self, request: impl Request, solver: &Solver) -> Result<Table, Error> {
        let mut gathering = Gathering { shape: self, solver, frame: None };
        let conclusion = request.answer(solver, &mut gathering)?;
        if let Some(fault) = conclusion.damage {
            return Err(fault.into());
        }
        let frame = gathering.frame.expect("every request begins its table");
        frame.finish(conclusion.remarks.into_iter().map(|(_, remark)| remark).collect())
    }
}

struct Gathering<'a> {
    shape: &'a Shape,
    solver: &'a Solver,
    frame: Option<Frame>,
}

impl Output for Gathering<'_> {
    fn begin(&mut self, heading: Heading) -> Result<(), Error> {
        let Shape { steps, output, inputs } = self.shape;
        let steps = heading.steps.as_ref().unwrap_or(steps);
        let mut selection = Selection::new(heading.schema, steps, self.solver)?;
        let mut file = None;
        if let Some((path, style)) = output {
            let destination = Destination::probe(Some(path))?.sparing(inputs)?;
            file = Some(LineWriter::new(&mut selection, style.clone(), destination)?);
        }
        let columns = selection.columns().zip(selection.contents()).map(Column::new).collect();
        let table = Table {
            columns,
            room: self.solver.allowance().1,
            notes: Vec::new(),
            warnings: Vec::new(),
        };
        if steps.keeps_all_lines() {
            table.expect(heading.lines)?;
        }
        self.frame = Some(Frame { selection, file, table });
        Ok(())
    }

    fn write(&mut self, row: &dyn Row) -> Result<(), Error> {
        let Frame { selection, file, table } =
            self.frame.as_mut().expect("the table has been begun");
        selection.push(row, &mut |line| table.add(line, file))
    }

    fn write_listing(&mut self, listing: &Listing) -> Result<u64, Error> {
        let Frame { selection, file, table } =
            self.frame.as_mut().expect("the table has been begun");
        let Some(chosen) = selection.only_narrows_to().filter(|_| file.is_none()) else {
            return listing.for_each_row(&mut |row| self.write(row));
        };
        listing.for_each_batch(|batch| batch, |batch| table.add_batch(&batch, chosen))
    }

    fn suspect(&mut self, row: &dyn Row) {
        if let Some(frame) = &mut self.frame {
            frame.selection.suspect(row);
        }
    }

    fn format(&self) -> Option<Format> {
        self.shape.output.as_ref().map(|(_, style)| style.format)
    }

    fn steps(&self) -> &Steps {
        &self.shape.steps
    }

    fn option(&self, name: &str, value: &str) -> String {
        let name = name.replace('-', "_");
        match value {
            "yes" => format!("{name}=True"),
            "no" => format!("{name}=False"),
            _ if name == "fields" && !value.is_empty() => format!("{name}={value:?}"),
            _ => format!("{name}={value}"),
        }
    }
}

/// A table that is being gathered.
struct Frame {
    selection: Selection,
    file: Option<LineWriter>,
    table: Table,
}

pub struct Table {
    columns: Vec<Column>,
    /// The bytes that further lines may take.
    room: u64,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl Frame {
    fn finish(mut self, notes: Vec<String>) -> Result<Table, Error> {
        let warning = self.selection.finish(&mut |line| self.table.add(line, &mut self.file))?;
        let saved = self.file.map(LineWriter::finish).transpose()?.unwrap_or_default();
        let warnings = saved.warnings.into_iter().chain(warning).collect();
        Ok(Table { notes, warnings, ..self.table })
    }
}

impl Table {
    /// Refuses now a table of about so many lines that would not fit later.
    fn expect(&self, lines: f64) -> Result<(), Error> {
        let each = |column: &Column| match column.values {
            Values::Outcomes(_) => 1,
            Values::Objects(_) => OBJECT_GROWTH * size_of::<Cell>() as u64,
            _ => 9,
        };
        let bytes = lines * self.columns.iter().map(each).sum::<u64>() as f64;
        if bytes <= self.room as f64 {
            return Ok(());
        }
        let [needed, room] = [bytes as u64, self.room].map(|bytes| ByteSize(bytes).display().si());
        Err(too_large(&format!("about {needed}, and there is {room} of")))
    }

    #[inline]
    fn add(&mut self, line: Line, file: &mut Option<LineWriter>) -> Result<(), Error> {
        let mut bytes = 0;
        for (column, cell) in self.columns.iter_mut().zip(line.cells()) {
            bytes += column.push(cell)?;
        }
        self.take_room(bytes)?;
        file.as_mut().map_or(Ok(()), |file| file.write(line))
    }

    /// Of the batch's columns, it has the `chosen` ones.
    fn add_batch(&mut self, batch: &LineBatch, chosen: &[usize]) -> Result<(), Error> {
        let mut bytes = 0;
        for (column, &at) in self.columns.iter_mut().zip(chosen) {
            bytes += column.push_all(&batch.columns[at], batch.lines)?;
        }
        self.take_room(bytes)
    }

    #[inline]
    fn take_room(&mut self, bytes: u64) -> Result<(), Error> {
        self.room =
            self.room.checked_sub(bytes).ok_or_else(|| too_large("more than the allowed"))?;
        Ok(())
    }

    pub fn into_python(self, py: Python) -> PyResult<Bound<PyAny>> {
        let columns = self.columns.into_iter().map(|column| column.into_python(py));
        (columns.collect::<PyResult<Vec<_>>>()?, self.notes, self.warnings).into_bound_py_any(py)
    }
}
