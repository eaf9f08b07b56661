//! Positions that are written out, with no header to tell their columns.

use super::Reader;
use crate::game::{Staircase, whole_number};
use crate::report::Fault;
use crate::report::records::{Failure, TextLine, delimiters, is_punctuation, lines, with_cells};

const OPENING: [char; 3] = ['(', '[', '{'];
const CLOSING: [char; 3] = [')', ']', '}'];

pub fn is_bracket(c: char) -> bool {
    OPENING.contains(&c) || CLOSING.contains(&c)
}

/// Whether a line is mostly words. `NaN,3,2` and `5,3 # mine` are positions gone wrong.
pub fn is_title(line: &str) -> bool {
    let words = line.split(|c| is_punctuation(c) || is_bracket(c)).filter(|word| !word.is_empty());
    let numbers: Vec<_> = words.map(|word| whole_number(word).is_some()).collect();
    line.chars().filter(|c| c.is_alphabetic()).count() >= 2
        && !numbers.starts_with(&[true, true])
        && 2 * numbers.iter().filter(|&&is_number| is_number).count() <= numbers.len()
        && position_in_line(line).is_err()
}

/// A line that is all one position, in one cell or in many.
pub(crate) fn position_in_line(line: &str) -> Result<Staircase, Fault> {
    // A tab separates cells, so two in a row leave a cell empty.
    let separator = if line.contains([',', ';']) { " " } else { "," };
    if !line.contains('"') {
        return Ok(line.trim().replace(['\t', '|'], separator).parse()?);
    }
    with_cells(line.trim(), delimiters(line).next().unwrap_or(' '), |cells| {
        let is_list = |cell: &&str| cell.contains([' ', ',', ';']);
        if cells.iter().any(is_list) && cells.iter().filter(|cell| !cell.is_empty()).count() > 1 {
            return Err(Fault::columns("it is unclear which cell is the position"));
        }
        Ok(cells.join(",").parse()?)
    })
}

impl Reader<'_> {
    /// Positions one a line, or each in brackets of its own. The `header` may come again.
    pub(super) fn list(&mut self, first: TextLine, header: Option<&str>) -> Result<(), Failure> {
        let mut depth = 0;
        let mut opened = None;
        let mut number = first.number;
        for line in lines(first.onwards) {
            number = first.number + line.number - 1;
            let read = if depth > 0 || line.text.trim_start().starts_with(OPENING) {
                self.bracketed(line.text, &mut depth, &mut opened)
            } else if header.is_some_and(|header| header.eq_ignore_ascii_case(line.text)) {
                Ok(())
            } else {
                let has_cells =
                    !self.file.remarks.is_empty() || line.text.contains(char::is_alphabetic);
                let may_be_table = has_cells && line.text.trim().contains(is_punctuation);
                let doubt = |fault| if may_be_table { Fault::columns(fault) } else { fault };
                position_in_line(line.text).map_err(doubt).and_then(|position| self.keep(position))
            };
            read.map_err(|fault| (number, fault))?;
        }
        if depth > 0 { Err((number, Fault::layout("a bracket is not closed"))) } else { Ok(()) }
    }

    /// `depth` counts the brackets that are open, and `opened` is what the innermost holds so far.
    fn bracketed(
        &mut self,
        line: &str,
        depth: &mut usize,
        opened: &mut Option<String>,
    ) -> Result<(), Fault> {
        let stray =
            || Fault::layout("something stands outside the brackets of a position; delete it");
        for c in line.chars().chain([' ']) {
            if OPENING.contains(&c) {
                *depth += 1;
                if opened.replace(String::new()).is_some_and(|x| !x.chars().all(is_punctuation)) {
                    return Err(stray());
                }
            } else if CLOSING.contains(&c) && *depth > 0 {
                *depth -= 1;
                opened.take().map_or(Ok(()), |inside| self.keep(position_in_line(&inside)?))?;
            } else if let Some(inside) = opened {
                inside.push(c);
            } else if !is_punctuation(c) {
                return Err(stray());
            }
        }
        Ok(())
    }
}
