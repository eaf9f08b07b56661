//! A command's one table, on its way out.

use std::io::ErrorKind::BrokenPipe;

use itertools::Itertools;

use super::{Context, Done, Failure};
use crate::game::{Bite, Staircase};
use crate::report::{Format, TableWriter, draw};
use crate::requests::{Conclusion, Heading, Output, Request, Weight};
use crate::tables::{Listing, Row, Selection, Steps};
use crate::{Error, Solver};

/// More drawings than this would scroll the table off the screen.
const MOST_DRAWN: usize = 5;

impl Context {
    /// Prints the command's one table.
    pub fn print(&self, request: impl Request, solver: &Solver) -> Done {
        let mut printer = Printer::new(self);
        let conclusion = request.answer(solver, &mut printer)?;
        printer.conclude(conclusion)
    }
}

pub(super) struct Printer<'a> {
    context: &'a Context,
    /// `None` until it is begun, and once the reader has gone away.
    table: Option<TableWriter>,
    steps: Steps,
    has_rows: bool,
    /// If the reader goes away, the work then goes on unprinted, since the verdict and its smallest
    /// counterexample depend on all of it.
    has_verdict: bool,
    /// One for each of the first positions that were answered, if it is small enough.
    drawings: Vec<Option<String>>,
}

impl<'a> Printer<'a> {
    pub fn new(context: &'a Context) -> Self {
        let steps = context.common.output.steps();
        Self {
            context,
            steps,
            table: None,
            has_rows: false,
            has_verdict: false,
            drawings: Vec::new(),
        }
    }

    fn finish(&mut self, conclusion: &Conclusion) -> Done {
        let table = self.table.take().ok_or(Failure::PipeClosed)?;
        self.context.saved(table.finish()?);
        for (_, note) in conclusion.remarks.iter().filter(|(weight, _)| *weight == Weight::Note) {
            self.context.note(note);
        }
        if self.drawings.len() <= MOST_DRAWN && self.context.on_terminal() {
            for drawing in self.drawings.iter().flatten() {
                self.context.note(&format!("\n{drawing}\n(X is the poison, * a winning bite)"));
            }
        }
        Ok(())
    }

    /// Ends the table and gives the verdict. An objection stands even if nobody read to the end.
    pub fn conclude(mut self, conclusion: Conclusion) -> Done {
        let written = self.finish(&conclusion);
        if let Some(fault) = conclusion.damage {
            return Err(Error::Store(fault).into());
        }
        let objections =
            conclusion.remarks.iter().filter(|(weight, _)| *weight == Weight::Objection);
        let objections = objections.map(|(_, objection)| objection).join("\n");
        match written {
            Ok(()) | Err(Failure::PipeClosed) if !objections.is_empty() => {
                Err(Failure::Refuted(objections))
            }
            written => written,
        }
    }
}

impl Output for Printer<'_> {
    fn begin(&mut self, heading: Heading) -> Result<(), Error> {
        let Context { common, solver, .. } = self.context;
        let steps = heading.steps.as_ref().unwrap_or(&self.steps);
        let selection = Selection::new(heading.schema, steps, solver)?;
        self.table =
            Some(TableWriter::new(selection, common.output.style(), self.context.destination()?)?);
        self.has_verdict = heading.has_verdict;
        Ok(())
    }

    fn write(&mut self, row: &dyn Row) -> Result<(), Error> {
        if !self.has_rows && self.context.on_terminal() {
            self.context.monitor.leave_the_terminal();
        }
        self.has_rows = true;
        match self.table.as_mut().map_or(Ok(()), |table| table.write(row)) {
            Err(Error::Io(error)) if self.has_verdict && error.kind() == BrokenPipe => {
                self.table = None
            }
            written => written?,
        }
        Ok(())
    }

    fn write_listing(&mut self, listing: &Listing) -> Result<u64, Error> {
        match &mut self.table {
            // On a terminal, the progress has to give way to the first line.
            Some(table) if !self.context.on_terminal() => table.write_listing(listing),
            _ => listing.for_each_row(&mut |row| self.write(row)),
        }
    }

    fn suspect(&mut self, row: &dyn Row) {
        if let Some(table) = &mut self.table {
            table.selection.suspect(row);
        }
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.table.as_mut().map_or(Ok(()), TableWriter::flush)
    }

    fn format(&self) -> Option<Format> {
        Some(self.context.common.output.style().format)
    }

    fn steps(&self) -> &Steps {
        &self.steps
    }

    fn option(&self, name: &str, value: &str) -> String {
        format!("--{name} {value}").trim_end().into()
    }

    fn answered(&mut self, position: &Staircase, winning_moves: &[Bite]) {
        if self.drawings.len() <= MOST_DRAWN {
            self.drawings.push(draw(&position.rows(), winning_moves));
        }
    }
}
