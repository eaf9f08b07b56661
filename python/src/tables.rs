//! Each table command's request, filled in from its keywords.

use std::fs::File;
use std::path::PathBuf;

use chomp_sieve::game::Board;
use chomp_sieve::report::{Fault, Format, MainTables, PositionFile, PositionFileError};
use chomp_sieve::requests::{self, Limits, Request};
use chomp_sieve::tables::{Strategy, Which};
use chomp_sieve::{Error, Solver};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Keywords, bad, sticks};
use crate::frame::{Shape, Table};
use crate::job::{exception, run};

/// The columns of a command's table, and then its notes and its warnings.
#[pyfunction]
pub fn table<'py>(command: &str, keywords: Bound<'py, PyDict>) -> PyResult<Bound<'py, PyAny>> {
    let py = keywords.py();
    let given = &Keywords(keywords);
    let table =
        match command {
            "openings" => given.answer(requests::Openings { boards: given.some_boards()? }),
            "rectangles" => given.answer(requests::Rectangles { boards: given.some_boards()? }),
            "grundy" => given.answer(requests::Grundy { boards: given.some_boards()? }),
            "breaks" => given.answer(requests::Breaks { boards: given.some_boards()? }),
            "three_row" => given.answer(requests::ThreeRow {
                up_to: given.get("up_to")?,
                grundy: given.get("grundy")?.unwrap_or(0),
            }),
            "verify" => given
                .answer(requests::Verify { boards: given.boards()?, full: given.flag("full")? }),
            "families" => given.answer(requests::Families {
                board: given.board("board")?,
                below: given.position("below")?,
                up_to: given.get("up_to")?,
                grundy: given.get("grundy")?.unwrap_or(0),
            }),
            "positions" => given.answer(requests::Positions {
                board: given.board("board")?,
                limits: given.limits()?,
                outcome: given.parsed("outcome")?.unwrap_or(Which::P),
            }),
            "census" => given
                .answer(requests::Census { board: given.board("board")?, limits: given.limits()? }),
            "estimate" => given.answer(requests::Estimate {
                boards: given.boards()?,
                limits: given.limits()?,
                grundy: given.flag("grundy")?,
                ranks: given.get("ranks")?,
            }),
            "check" => given.answer(given.check()?),
            "sticks" => given.answer(given.sticks()?),
            "strategy" => given.answer(given.strategy()?),
            "query" => given.query(),
            "poset" => given.poset(),
            _ => Err(bad(format!("there is no command {command}"))),
        };
    table?.into_python(py)
}

/// `chomp tables`. Returns its summary.
#[pyfunction]
pub fn write_tables(keywords: Bound<PyDict>) -> PyResult<String> {
    let keywords = Keywords(keywords);
    let folder: PathBuf = keywords.get("out")?.ok_or_else(|| bad("name the folder with out="))?;
    let mut tables = MainTables::new(&keywords.boards()?, &folder);
    tables.format = keywords.parsed("format")?.unwrap_or(Format::Csv);
    tables.digest = keywords.flag("digest")?;
    tables.verify = keywords.flag("verify")?;
    tables.force = keywords.flag("force")?;
    let written = run(&keywords, |solver| tables.write(solver))?;
    Ok(written.refutation.unwrap_or(written.summary))
}

fn read_positions(
    solver: &Solver,
    path: &PathBuf,
    fields: &[String],
) -> Result<PositionFile, Error> {
    let read = File::open(path)
        .map_err(Into::into)
        .and_then(|x| PositionFile::read(x, fields, solver.allowance().1));
    read.map_err(|error| match error {
        PositionFileError::Io(x) => {
            Error::Io(std::io::Error::new(x.kind(), format!("cannot read {}: {x}", path.display())))
        }
        PositionFileError::Line(_, Fault::Memory) => {
            Error::PastLimit(format!("{}, {error}", path.display()))
        }
        PositionFileError::Line(_, Fault::Columns(_)) => Error::Request(format!(
            "{}, {error}; name the columns of the rows with fields=",
            path.display()
        )),
        _ => Error::Request(format!("{}, {error}", path.display())),
    })
}

impl Keywords<'_> {
    fn answer(&self, request: impl Request + Send) -> PyResult<Table> {
        let shape = Shape::of(self)?;
        run(self, |solver| shape.gather(request, solver))
    }

    /// At least one, unless files stand in for them.
    fn some_boards(&self) -> PyResult<Vec<Board>> {
        let boards = self.boards()?;
        if boards.is_empty() && !self.has_saved_tables()? {
            return Err(bad("name a board, such as \"8x10\""));
        }
        Ok(boards)
    }

    fn has_saved_tables(&self) -> PyResult<bool> {
        Ok(!self.paths("from_")?.is_empty() || !self.frames()?.is_empty())
    }

    fn limits(&self) -> PyResult<Limits> {
        Ok(Limits { cells: self.get("cells")?, below: self.position("below")? })
    }

    fn check(&self) -> PyResult<requests::Check> {
        let check = requests::Check {
            boards: self.boards()?,
            limits: self.limits()?,
            only: self.names("only")?,
            claim: self.get("claim")?,
            over: self.parsed("over")?,
            up_to: self.get("up_to")?,
            list: self.flag("list")?,
        };
        let needs_claim = check.over.is_some() || check.up_to.is_some() || check.list;
        match check.claim {
            None if needs_claim => Err(bad("over, list and up_to need a claim")),
            Some(_) if !check.only.is_empty() => {
                Err(bad("only is for the catalogue, and not for a claim"))
            }
            _ => Ok(check),
        }
    }

    fn sticks(&self) -> PyResult<requests::Sticks> {
        let invariant: Option<String> = self.get("invariant")?;
        let strategy = self.flag("strategy")?;
        if strategy && invariant.is_some() {
            return Err(bad("strategy does not go with invariant"));
        }
        let up_to = self.get("up_to")?;
        let max_length = self.get("max_length")?.unwrap_or(4);
        Ok(requests::Sticks { up_to, max_length, invariant, strategy })
    }

    fn strategy(&self) -> PyResult<Strategy> {
        let strategy = match (self.board("board")?, self.position("position")?) {
            (Some(bar), None) => Strategy::of_bar(bar),
            (None, Some(position)) => Strategy::of_position(&position).map_err(exception)?,
            _ => return Err(bad("name a board or a position, and not both")),
        };
        Ok(if self.flag("all_openings")? { strategy.with_all_openings() } else { strategy })
    }

    fn poset(&self) -> PyResult<Table> {
        let request = requests::Posets {
            posets: self.posets()?,
            inside: self.flag("inside")?,
            list: self.flag("list")?,
            header: self.yes_or_no("header")?,
            fields: self.names("fields")?,
        };
        let files = request.posets.iter().filter_map(|poset| poset.file().map(PathBuf::from));
        let shape = Shape::of(self)?.sparing(files);
        run(self, |solver| shape.gather(request, solver))
    }

    fn query(&self) -> PyResult<Table> {
        let mut asked = self.asked()?;
        let each_move = self.flag("each_move")?;
        let file = self.get::<PathBuf>("file")?;
        let fields = self.names("fields")?;
        let within = self.board("within")?;
        let grundy = self.flag("grundy")?;
        if let Some(counts) = self.raw("sticks")? {
            let has_more = file.is_some() || within.is_some() || each_move;
            if !asked.is_empty() || has_more || self.has_saved_tables()? {
                return Err(bad("sticks goes with grundy alone"));
            }
            return self.answer(requests::QuerySticks { sticks: sticks(&counts)?, grundy });
        }
        let shape = Shape::of(self)?;
        run(self, |solver| {
            let read = file
                .map(|path| read_positions(solver, &path, &fields))
                .transpose()?
                .unwrap_or_default();
            asked.add_positions(read.positions);
            let mut table =
                shape.gather(requests::Query { asked, grundy, within, each_move }, solver)?;
            table
                .notes
                .extend(read.remarks.iter().map(|(line, remark)| format!("line {line}: {remark}")));
            Ok(table)
        })
    }
}
