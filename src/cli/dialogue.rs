//! `chomp query --within`: answers through a pipe, for a program whose next question depends on the
//! last answer.

use std::io;

use super::monitor::say;
use super::printer::Printer;
use super::{Done, Failure};
use crate::Error;
use crate::game::Staircase;
use crate::report::{LONGEST_LINE, batches, position_in_line};
use crate::tables::Within;

fn position(line: &str) -> Result<Staircase, Error> {
    if line.len() > LONGEST_LINE {
        return Err(Error::request("the line is over 4 MiB long"));
    }
    // Maple, Mathematica and GAP write the empty board as an empty list.
    let is_empty_list = ["[]", "{}", "()"].contains(&&line.replace([' ', '\t', ';'], "")[..]);
    position_in_line(if is_empty_list { "0" } else { line }).map_err(Error::request)
}

/// Answers for `positions` and then, if it `listens`, for each line of standard input.
pub fn answer(within: &Within, mut table: Printer, positions: &[Staircase], listens: bool) -> Done {
    let mut unanswered = 0;
    let mut ask =
        |table: &mut Printer, place: &dyn Fn() -> String, position: Result<&Staircase, Error>| {
            match position.and_then(|position| within.query(position)) {
                Err(Error::Request(fault)) => {
                    unanswered += 1;
                    table.flush().map(|()| say(&format!("error: {}{fault}", place())))
                }
                row => table.stream(&row?),
            }
        };
    positions.iter().try_for_each(|position| ask(&mut table, &String::new, Ok(position)))?;
    let (mut batches, mut numbers) = (batches(io::stdin().lock()), 1u64..);
    // The asker may be waiting for the answers so far.
    while listens && let Some(lines) = table.flush().map(|()| batches.next())? {
        for (line, number) in lines?.iter().zip(&mut numbers).filter(|x| !x.0.trim().is_empty()) {
            let place = || format!("standard input, line {number}: ");
            ask(&mut table, &place, position(line).as_ref().map_err(Error::request))?;
        }
    }
    table.finish()?;
    match unanswered {
        0 => Ok(()),
        _ => Err(Failure::Usage(format!("{unanswered} of the positions got no answer"))),
    }
}
