//! `chomp query --within`: answers through a pipe, for a program whose next question depends on the
//! last answer.

use std::io;

use super::monitor::say;
use super::printer::Printer;
use super::{Context, Done, Failure};
use crate::game::{Board, Staircase};
use crate::report::{Batches, StreamLine, position_in_line};
use crate::requests::{Conclusion, Output, Query};
use crate::tables::Within;
use crate::{Error, Solver};

fn position(line: &StreamLine) -> Result<Staircase, Error> {
    let line = line.text().map_err(Error::request)?;
    // Maple, Mathematica and GAP write the empty board as an empty list.
    let is_empty_list = ["[]", "{}", "()"].contains(&&line.replace([' ', '\t', ';'], "")[..]);
    position_in_line(if is_empty_list { "0" } else { line }).map_err(Error::request)
}

/// Solves `board`. Answers for the positions of `query` and then, if it `listens`, for each line of
/// standard input. A position that cannot be answered does not end it.
pub fn answer(
    context: &Context,
    solver: &Solver,
    query: &Query,
    board: Board,
    listens: bool,
) -> Done {
    let mut table = Printer::new(context);
    let with = query.begin(solver, &mut table)?;
    let within = Within::new(solver, board, &with)?;
    let mut unanswered = 0;
    let mut ask =
        |table: &mut Printer, place: &dyn Fn() -> String, position: Result<&Staircase, Error>| {
            match position.and_then(|position| within.query(position)) {
                Err(Error::Request(fault)) => {
                    unanswered += 1;
                    table.flush().map(|()| say(&format!("error: {}{fault}", place())))
                }
                row => table.write(&row?),
            }
        };
    query
        .asked
        .positions
        .iter()
        .try_for_each(|position| ask(&mut table, &String::new, Ok(position)))?;
    let mut batches = Batches::new(io::stdin().lock());
    // The asker may be waiting for the answers so far.
    while listens && let Some(lines) = table.flush().map(|()| batches.next())? {
        for line in lines?.iter().filter(|line| !line.is_blank()) {
            let place = || format!("standard input, line {}: ", line.number);
            ask(&mut table, &place, position(line).as_ref().map_err(Error::request))?;
        }
    }
    table.conclude(Conclusion::default())?;
    match unanswered {
        0 => Ok(()),
        _ => Err(Failure::Usage(format!("{unanswered} of the positions got no answer"))),
    }
}
