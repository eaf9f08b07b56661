//! Reading a graph or an order, which has one or two names on each line.
//!
//! Any word can be a name, so a header or a title does not stand out as it does above numbers. Whatever
//! could be read in two ways is refused.

mod layout;

use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use self::layout::{
    Columns, delimiter, has_index, is_comment, is_word, looks_like_pair, named_columns, unbracketed,
};
use super::records::{self, Cells, DELIMITERS, Failure, MOST_TITLE_LINES, Table, TextLine};
use super::{Fault, text};
use crate::game::whole_number;
use crate::poset::{Pairs, PosetError};
use crate::{Error, Solver};

/// First lines that may be a header though their names are short.
const SHORT_HEADINGS: [&str; 3] = ["u v", "v1 v2", "x1 x2"];

const NO_NAMES: &str = "there are no names; write one or two a line, such as a,b";
const MAY_BE_HEADER: &str = "this line shares no name with the others, so it may be a header or a \
    title; delete it if it is, and otherwise put the header source,target above it";
const MAY_BE_NAMES: &str = "this line may be a header or a title, or it may have names; begin the \
    file with a header whose words are no names, such as source,target or lower,upper";
const MAY_BE_PAIR: &str = "this may be a pair, a title or one name; separate all pairs by commas, and \
    end the line with a comma if it is one name";
const MAY_BE_MISSING: &str =
    "this may be a name or a missing value; rename it, or leave the cell empty";
const TOO_MANY_CELLS: &str = "a line has one name or two; put quotation marks around a name that has a \
    separator in it, and if there are other columns, head the two with names source and target";

/// What a file of a graph or an order holds.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct PairFile {
    /// Its names and pairs.
    pub pairs: Pairs,
    /// What was inferred, such as a title. Show these to the user.
    pub remarks: Vec<String>,
}

impl PairFile {
    /// Reads a file within the solver's memory. `-` is standard input. A line that is at fault, or that
    /// can be read in two ways, is an [`Error::Request`] that names it.
    pub fn read(solver: &Solver, path: &Path) -> Result<Self, Error> {
        let (name, source) = text::open(path)?;
        let text = text::read_named(&name, source, solver.memory)?;
        let mut reader = Reader { delimiter: delimiter(&text), ..Reader::default() };
        let titles = reader.all(&text).map_err(|(line, fault)| match reader.refusal.take() {
            Some(refusal) => refusal.of(&name),
            None => Error::request(format!("{name}, line {line}: {fault}")),
        })?;
        let remark = |x: &TextLine| {
            format!("{name}, line {}: taken as a title: \"{:.60}\"", x.number, x.text)
        };
        Ok(Self { pairs: reader.pairs, remarks: titles.iter().map(remark).collect() })
    }
}

#[derive(Default)]
struct Reader {
    delimiter: char,
    pairs: Pairs,
    /// The number of lines that have each name.
    lines_with: FxHashMap<String, usize>,
    by_lower_case: FxHashMap<String, String>,
    /// The names of the first line that has any, and its number.
    first: Option<(Vec<String>, usize)>,
    /// Names that stand alone and look like pairs, each with its line.
    doubtful: FxHashMap<String, usize>,
    /// Why the names so far cannot be kept.
    refusal: Option<PosetError>,
}

impl Reader {
    /// Gives the titles.
    fn all<'a>(&mut self, text: &'a str) -> Result<Vec<TextLine<'a>>, Failure> {
        let lines = records::lines(text).take(MOST_TITLE_LINES + 2).collect_vec();
        let owned = |cells: &[&str]| cells.iter().map(|&cell| cell.to_owned()).collect_vec();
        let cells =
            lines.iter().map(|x| records::with_cells(x.text, self.delimiter, owned)).collect_vec();
        let header = cells.iter().position(|cells| named_columns(cells).is_some());
        let (start, columns) = match (header, &cells[..]) {
            (Some(at), _) => (at, named_columns(&cells[at])),
            (None, [first, next, ..]) if has_index(first, next) => (1, Some([1, 2])),
            (None, _) => (0, None),
        };
        if let Some(&first) = lines.get(start) {
            records::read_lines(self, first, (columns, self.delimiter))?;
        }
        let skipped = cells.iter().zip(&lines).take(header.map_or(0, |at| at + 1));
        let skipped = skipped.filter(|(cells, _)| !is_comment(cells)).collect_vec();
        for &(cells, line) in &skipped {
            let is_pair =
                self.delimiter != ' ' && cells.iter().filter(|x| !x.is_empty()).count() == 2;
            let is_title = line.number < lines[start].number;
            if is_title && is_pair || cells.iter().any(|cell| self.lines_with.contains_key(cell)) {
                return Err((line.number, Fault::layout(MAY_BE_NAMES)));
            }
        }
        self.settle_doubts(columns)?;
        Ok(skipped.into_iter().map(|x| *x.1).filter(|x| x.number < lines[start].number).collect())
    }

    /// For what only the whole file can tell.
    fn settle_doubts(&self, columns: Columns) -> Result<(), Failure> {
        let Some((first, first_line)) = &self.first else {
            return Err((1, Fault::layout(NO_NAMES)));
        };
        let unpaired = self.doubtful.iter().filter(|(name, _)| self.lines_with[*name] == 1);
        if let Some(&line) = unpaired.map(|(_, line)| line).min() {
            return Err((line, Fault::layout(MAY_BE_PAIR)));
        }
        if columns.is_none() && self.may_be_header(first) {
            return Err((*first_line, Fault::layout(MAY_BE_HEADER)));
        }
        Ok(())
    }

    /// For a name that is new. `a` and `A` are two names, but `Bob` after `bob` may be a slip.
    fn meet(&mut self, name: &str, is_alone: bool, line: usize) -> Result<(), Fault> {
        if is_alone && looks_like_pair(name) {
            self.doubtful.insert(name.into(), line);
        }
        match self.by_lower_case.insert(name.to_lowercase(), name.into()) {
            Some(other) if is_word(name) => Err(Fault::layout(format!(
                "`{name:.60}` and `{other:.60}` differ only in letter case; spell them alike, or rename one"
            ))),
            _ => Ok(()),
        }
    }

    fn may_be_header(&self, first: &[String]) -> bool {
        let is_number = |name: &String| name.parse::<i64>().is_ok();
        let others = self.lines_with.keys().filter(|name| !first.contains(name)).collect_vec();
        let stands_out = first.iter().any(|name| is_word(name))
            || SHORT_HEADINGS.contains(&&first.join(" ").to_lowercase()[..])
            || !first.iter().any(is_number) && others.iter().copied().all(is_number)
            // pandas numbers the columns that have no names.
            || first == ["0", "1"] && !others.iter().copied().any(is_number);
        stands_out && !others.is_empty() && first.iter().all(|name| self.lines_with[name] == 1)
    }

    fn name(&self, cell: &str) -> Result<String, Fault> {
        let count = |brackets: [char; 3]| cell.matches(brackets).count();
        if records::is_missing(cell) {
            return Err(Fault::layout(format!("`{cell}`: {MAY_BE_MISSING}")));
        }
        let is_mixed = self.delimiter == ' ' && unbracketed(cell).contains(DELIMITERS);
        if is_mixed || count(['(', '[', '{']) != count([')', ']', '}']) {
            return Err(Fault::layout(format!(
                "`{cell:.60}` seems to be cut off: {TOO_MANY_CELLS}"
            )));
        }
        // pandas writes 2.0 for 2 in a column that has an empty cell.
        let (sign, digits) = cell.split_at(usize::from(cell.starts_with('-')));
        let number = whole_number(digits).filter(|&x| x < u64::MAX && digits.contains(['.', '+']));
        Ok(number.map_or_else(|| cell.into(), |number| format!("{sign}{number}")))
    }
}

impl Table for Reader {
    type Header = Columns;

    fn header(&self, cells: &[&str], _: Cells) -> Result<Option<Columns>, Fault> {
        Ok(named_columns(cells).map(Some))
    }

    fn begin(&mut self, _: &Columns, _: usize) -> Result<(), Failure> {
        Ok(())
    }

    fn add(&mut self, columns: &Columns, cells: &[&str], line: usize) -> Result<(), Fault> {
        let mut chosen = match columns {
            Some(columns) => columns.iter().filter_map(|&at| cells.get(at).copied()).collect(),
            None => cells.to_vec(),
        };
        chosen.retain(|cell| !cell.is_empty());
        // NetworkX writes each edge's attributes after it.
        if chosen.get(2).is_some_and(|&data| data == "{}" || data.starts_with("{'")) {
            chosen.truncate(2);
        }
        let names: Vec<_> = chosen.into_iter().map(|cell| self.name(cell)).try_collect()?;
        let added = match &names[..] {
            [] => return Err(Fault::layout("the columns with the names are empty")),
            [name] => self.pairs.add_name(name),
            [first, second] => self.pairs.add_pair(first, second),
            _ => return Err(Fault::layout(TOO_MANY_CELLS)),
        };
        added.map_err(|refusal| Fault::layout(self.refusal.insert(refusal)))?;
        self.first.get_or_insert_with(|| (names.clone(), line));
        for name in names.into_iter().dedup() {
            if !self.lines_with.contains_key(&name) {
                self.meet(&name, cells.len() == 1, line)?;
            }
            *self.lines_with.entry(name).or_default() += 1;
        }
        Ok(())
    }

    fn has_row_name(&self, record: &str, delimiter: char) -> bool {
        ["1", "\"1\""].contains(&record.trim_start().split(delimiter).next().unwrap_or(""))
    }

    /// `-` and `NA` could be names, so only comments and Markdown's rule and fence are passed over.
    fn is_blank(&self, cells: &[&str]) -> bool {
        let is_rule = |cell: &str| cell.len() >= 3 && cell.chars().all(|c| "-:".contains(c));
        let is_markup =
            |cell: &str| cell.starts_with("```") || self.delimiter == '|' && is_rule(cell);
        is_comment(cells) || cells.iter().all(|cell| cell.is_empty() || is_markup(cell))
    }
}

#[cfg(test)]
mod tests;
