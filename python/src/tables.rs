//! Each table command, from its keywords to its columns.

use std::fs::File;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use chomp_sieve::game::{Board, Staircase};
use chomp_sieve::report::{Fault, Format, MainTables, PositionFile, PositionFileError};
use chomp_sieve::tables::{
    self, BarBreaks, BarValues, BoardEstimate, Census, CountedOpening, Family, GrundyValue,
    Listing, MoveRecord, OpeningGrid, OwnClaim, QueriedPosition, QueriedSticks, StickPosition,
    Strategy, ThirdRow, Verdict, Verification, Which, With, Within,
};
use chomp_sieve::{Error, Solver};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Keywords, bad, sticks};
use crate::frame::{Shape, Table};
use crate::job::{exception, run};

/// One call: the keywords, and those of them that every command has.
struct Call<'py> {
    keywords: Keywords<'py>,
    shape: Shape,
    filter: Option<String>,
}

/// The columns of a command's table, and then its notes and its warnings.
#[pyfunction]
pub fn table<'py>(command: &str, keywords: Bound<'py, PyDict>) -> PyResult<Bound<'py, PyAny>> {
    let (py, keywords) = (keywords.py(), Keywords(keywords));
    let call = Call { shape: Shape::of(&keywords)?, filter: keywords.get("where")?, keywords };
    let table = match command {
        "openings" => call.openings(),
        "rectangles" => call.rectangles(),
        "grundy" => call.grundy(),
        "positions" => call.positions(),
        "census" => call.census(),
        "query" => call.query(),
        "strategy" => call.strategy(),
        "three_row" => call.three_row(),
        "families" => call.families(),
        "check" => call.check(),
        "estimate" => call.estimate(),
        "verify" => call.verify(),
        "sticks" => call.sticks(),
        "breaks" => call.breaks(),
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
    (tables.format, tables.digest) =
        (keywords.parsed("format")?.unwrap_or(Format::Csv), keywords.flag("digest")?);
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

impl Call<'_> {
    fn run(
        &self,
        work: impl FnOnce(&Solver, &Shape, Option<&str>) -> Result<Table, Error> + Send,
    ) -> PyResult<Table> {
        let (shape, filter) = (&self.shape, self.filter.as_deref());
        run(&self.keywords, |solver| work(solver, shape, filter))
    }

    fn is_from_files(&self) -> PyResult<bool> {
        Ok(!self.keywords.paths("from_")?.is_empty() || !self.keywords.frames()?.is_empty())
    }

    /// At least one, unless files stand in for them.
    fn boards(&self) -> PyResult<Vec<Board>> {
        let boards = self.keywords.boards()?;
        if boards.is_empty() && !self.is_from_files()? {
            Err(bad("name a board, such as \"8x10\""))
        } else {
            Ok(boards)
        }
    }

    fn with(&self) -> PyResult<With> {
        let grundy = self.keywords.flag("grundy")?.then(|| "grundy".into());
        With::new(&Vec::from_iter(grundy.into_iter().chain(self.keywords.names("with_")?)))
            .map_err(exception)
    }

    fn openings(&self) -> PyResult<Table> {
        let (boards, is_grid) = (self.boards()?, self.keywords.flag("grid")?);
        self.run(|solver, shape, filter| {
            if is_grid {
                let grid = OpeningGrid::new(solver, &boards, filter)?;
                let prefix =
                    if shape.format().is_some_and(Format::is_for_print) { "" } else { "cols_" };
                return shape.frame(solver, grid.schema(prefix), None)?.fill(grid.lines()?);
            }
            let mut frame =
                shape.frame(solver, CountedOpening::schema().of_bars(solver, &boards), filter)?;
            tables::opening_lines(solver, &boards, filter, |line| frame.push(line))?;
            frame.finish([])
        })
    }

    fn rectangles(&self) -> PyResult<Table> {
        let (boards, with) = (self.boards()?, self.with()?);
        self.run(|solver, shape, filter| {
            shape
                .frame(solver, BarValues::schema(&with).of_bars(solver, &boards), filter)?
                .fill(tables::rectangles_with(solver, &boards, &with)?)
        })
    }

    fn grundy(&self) -> PyResult<Table> {
        let boards = self.boards()?;
        self.run(|solver, shape, filter| {
            shape
                .frame(solver, GrundyValue::schema().of_bars(solver, &boards), filter)?
                .fill(tables::grundy(solver, &boards)?)
        })
    }

    fn positions(&self) -> PyResult<Table> {
        let (region, with) = (self.keywords.region(self.keywords.board("board")?)?, self.with()?);
        let which = self.keywords.parsed("outcome")?.unwrap_or(Which::P);
        self.run(|solver, shape, filter| {
            let listing = Listing::new(solver, region, which, filter, &with)?;
            let mut frame = shape.frame(solver, listing.schema(), None)?;
            frame.expect(listing.lines().unwrap_or(0.0))?;
            listing.for_each(|position| frame.push(&position))?;
            frame.finish([])
        })
    }

    fn census(&self) -> PyResult<Table> {
        let (region, among) = (
            self.keywords.region(self.keywords.board("board")?)?,
            self.keywords.get::<String>("among")?,
        );
        let census = Census::new(region, &self.keywords.names("by")?, among.as_deref())
            .map_err(exception)?;
        self.run(|solver, shape, filter| {
            let census =
                census.chosen_by(filter.filter(|_| shape.format() == Some(Format::Bfile)))?;
            let (frame, counts) =
                (shape.frame(solver, census.schema(), filter)?, census.counts(solver)?);
            let mut table =
                match shape.format() == Some(Format::Bfile) && Census::counts_in(shape.columns()) {
                    true => frame.fill(census.with_zeros(counts)?),
                    false => frame.fill(counts),
                }?;
            table.notes.extend(census.incompleteness());
            Ok(table)
        })
    }

    fn query(&self) -> PyResult<Table> {
        let (mut positions, with, within) =
            (self.keywords.positions()?, self.with()?, self.keywords.board("within")?);
        let (file, fields) =
            (self.keywords.get::<PathBuf>("file")?, self.keywords.names("fields")?);
        if let Some(counts) = self.keywords.raw("sticks")? {
            if !positions.is_empty()
                || file.is_some()
                || within.is_some()
                || !self.keywords.names("with_")?.is_empty()
            {
                return Err(bad("sticks goes with grundy alone"));
            }
            let (sticks, grundy) = (sticks(&counts)?, self.keywords.flag("grundy")?);
            return self.run(|solver, shape, _| {
                let mut frame = shape.frame(solver, QueriedSticks::schema(grundy), None)?;
                let row = tables::query_sticks(solver, sticks, grundy)?;
                frame.push(&row).and_then(|()| frame.finish([row.summary()]))
            });
        }
        self.run(|solver, shape, _| {
            let mut frame = shape.frame(solver, QueriedPosition::schema(&with), None)?;
            let read = file
                .map(|path| read_positions(solver, &path, &fields))
                .transpose()?
                .unwrap_or_default();
            positions.extend(read.positions);
            match within.map(|board| Within::new(solver, board, &with)).transpose()? {
                Some(within) => {
                    positions.iter().try_for_each(|x: &Staircase| frame.push(&within.query(x)?))
                }
                None => {
                    tables::query(solver, &positions, &with)?.try_for_each(|row| frame.push(&row))
                }
            }?;
            frame.finish(read.remarks.iter().map(|(line, remark)| format!("line {line}: {remark}")))
        })
    }

    fn strategy(&self) -> PyResult<Table> {
        let mut strategy =
            match (self.keywords.board("board")?, self.keywords.position("position")?) {
                (Some(bar), None) => Strategy::of_bar(bar),
                (None, Some(position)) => Strategy::of_position(&position).map_err(exception)?,
                _ => return Err(bad("name a board or a position, and not both")),
            };
        if self.keywords.flag("all_openings")? {
            strategy = strategy.with_all_openings();
        }
        self.run(|solver, shape, _| {
            let mut frame = shape.frame(solver, strategy.schema(), None)?;
            strategy.for_each(solver, |row| frame.push(&row))?;
            frame.finish([])
        })
    }

    fn three_row(&self) -> PyResult<Table> {
        let last_r: Option<u32> = self.keywords.get("up_to")?;
        self.run(|solver, shape, filter| {
            shape
                .frame(
                    solver,
                    ThirdRow::schema(filter.is_some()).of_third_rows(solver, last_r),
                    filter,
                )?
                .fill(tables::three_row(solver, last_r)?)
        })
    }

    fn families(&self) -> PyResult<Table> {
        let (lower, up_to) =
            (self.keywords.region(self.keywords.board("board")?)?, self.keywords.get("up_to")?);
        self.run(|solver, shape, filter| {
            shape
                .frame(solver, Family::schema(&lower)?, filter)?
                .fill(tables::families(solver, lower, up_to)?)
        })
    }

    fn check(&self) -> PyResult<Table> {
        let Self { keywords, filter, .. } = self;
        let is_all_saved =
            self.is_from_files()? && keywords.boards()?.is_empty() && !keywords.has_limits()?;
        let regions = if is_all_saved { Vec::new() } else { keywords.regions()? };
        let (only, lists) = (keywords.names("only")?, keywords.flag("list")?);
        let up_to = keywords.get("up_to")?;
        let claim = match (keywords.get::<String>("claim")?, keywords.parsed("over")?) {
            (Some(claim), Some(over)) if only.is_empty() => {
                let claim = OwnClaim::new(&regions, over, &claim, filter.as_deref());
                Some(claim.and_then(|claim| claim.up_to(up_to)).map_err(exception)?)
            }
            (None, None) if filter.is_none() && !lists && up_to.is_none() => None,
            _ => {
                return Err(bad(
                    "claim and over go together, where, list and up_to need them, and only excludes them",
                ));
            }
        };
        self.run(|solver, shape, _| {
            let schema =
                claim.as_ref().filter(|_| lists).map(|claim| claim.counterexample_schema(solver));
            let mut frame =
                shape.frame(solver, schema.transpose()?.unwrap_or_else(Verdict::schema), None)?;
            let verdicts = match &claim {
                None => tables::check(
                    solver,
                    &regions,
                    &Vec::from_iter(only.iter().map(String::as_str)),
                )?,
                Some(claim) if lists => {
                    vec![claim.list_counterexamples(solver, |row| frame.push(&row))?]
                }
                Some(claim) => vec![claim.test(solver)?],
            };
            verdicts.iter().filter(|_| !lists).try_for_each(|verdict| frame.push(verdict))?;
            let is_named = claim.is_some() || !only.is_empty();
            let is_noted = |x: &&Verdict| is_named || x.checked > 0 || x.first_undecided.is_some();
            frame.finish(verdicts.iter().filter(is_noted).filter_map(Verdict::objection))
        })
    }

    fn estimate(&self) -> PyResult<Table> {
        let Self { keywords, .. } = self;
        let (regions, boards, has_limits) =
            (keywords.regions()?, keywords.boards()?, keywords.has_limits()?);
        let (grundy, ranks) = (keywords.flag("grundy")?, keywords.get::<NonZeroUsize>("ranks")?);
        if ranks.is_some_and(|ranks| grundy || has_limits || ranks.get() > 4096) {
            return Err(bad("ranks is from 1 to 4096, and only for the P-positions of boards"));
        }
        self.run(|solver, shape, _| {
            let frame = shape.frame(solver, BoardEstimate::schema(), None)?;
            frame.fill(match grundy {
                _ if has_limits => regions
                    .iter()
                    .map(|x| tables::estimate_region(solver, x, grundy))
                    .collect::<Result<_, _>>()?,
                true => tables::estimate_grundy(solver, &boards),
                false => tables::estimate(solver, &boards, ranks.unwrap_or(NonZeroUsize::MIN)),
            })
        })
    }

    fn verify(&self) -> PyResult<Table> {
        let (boards, full) = (self.keywords.boards()?, self.keywords.flag("full")?);
        if full && !boards.is_empty() {
            return Err(bad("full is for a whole store; name no board"));
        }
        self.run(|solver, shape, _| {
            let frame = shape.frame(solver, Verification::schema(), None)?;
            if !boards.is_empty() {
                return frame.fill(tables::verify_boards(solver, &boards)?);
            }
            let verified = tables::verify(solver, full)?;
            verified.damage.map_or_else(|| frame.fill(verified.rows), |damage| Err(damage.into()))
        })
    }

    fn sticks(&self) -> PyResult<Table> {
        let Self { keywords, filter, .. } = self;
        let (up_to, max_length) = (
            keywords.get::<u64>("up_to")?,
            keywords.get::<u8>("max_length")?.map_or(4, usize::from),
        );
        let (invariant, is_strategy) =
            (keywords.get::<String>("invariant")?, keywords.flag("strategy")?);
        if is_strategy && (max_length != 4 || invariant.is_some() || filter.is_some()) {
            return Err(bad("strategy goes with up_to alone"));
        }
        self.run(|solver, shape, filter| {
            if is_strategy {
                let mut frame = shape.frame(solver, MoveRecord::schema(), None)?;
                let records = tables::stick_strategy(solver, up_to)?;
                records.iter().try_for_each(|record| frame.push(record))?;
                return frame
                    .finish([tables::strategy_findings(&records), tables::corrected_strategy()]);
            }
            let mut frame =
                shape.frame(solver, StickPosition::schema_up_to(max_length, up_to), filter)?;
            frame.expect(up_to.map_or(0.0, |most| (most as f64 + 1.0).powi(max_length as i32)))?;
            let check = tables::sticks(solver, max_length, up_to, invariant.as_deref(), |row| {
                frame.push(&row)
            })?;
            frame.finish(check.refutation.into_iter().chain([check.summary]))
        })
    }

    fn breaks(&self) -> PyResult<Table> {
        let boards = self.boards()?;
        self.run(|solver, shape, filter| {
            let mut frame =
                shape.frame(solver, BarBreaks::schema().of_bars(solver, &boards), filter)?;
            frame.expect(boards.iter().map(|board| board.cells()).max().unwrap_or(0) as f64)?;
            let check = tables::breaks(solver, &boards, |row| frame.push(&row))?;
            frame.finish([check.summary])
        })
    }
}
