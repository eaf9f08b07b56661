//! Lines that may be no part of the order, which only the whole file can tell.

use itertools::Itertools;

use super::header::{Header, known_columns};
use super::names::{Entry, is_number, letters};
use super::reader::Reader;
use super::refusal::Refusal;
use crate::report::{Fault, records};

pub const MAY_BE_PAIR: &str = "this may be a pair, a title or one name; separate all pairs by \
    commas, and end the line with a comma if it is one name";
pub const MAY_BE_REMARK: &str = "this line is unlike the others, so it may be a header, a line of \
    units or a remark; delete it if it is, and otherwise give its names the form of the others";
pub const MAY_BE_SECOND_COUNT: &str =
    "this line may be a second count; delete it if it is, and otherwise move it to the end";

/// What a name looks like.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Number,
    Letter,
    Word,
    Other,
}

impl Form {
    fn of(name: &str) -> Self {
        if is_number(name) {
            Self::Number
        } else if !name.starts_with(char::is_alphabetic) {
            Self::Other
        } else if letters(name) == 1 {
            Self::Letter
        } else {
            Self::Word
        }
    }
}

/// The parts of a name such as `a-b` or `a < b`, or of a whole line in brackets.
fn parts(name: &str) -> Vec<&str> {
    let separates = |c: char| records::is_punctuation(c) || "-–<>≤→:".contains(c);
    name.split(separates).filter(|part| !part.is_empty()).collect()
}

impl Reader<'_> {
    pub(super) fn settle_doubts(&self, header: Option<&Header>) -> Result<(), Refusal> {
        if header.is_none() && self.pair_lines == 0 {
            return Err(Refusal::NoPair);
        }
        if let (None, None, [first, ..]) = (header, self.options.header, &self.leading[..]) {
            self.doubt_first(first)?;
        }
        let kept_line = self.leading.first().filter(|_| header.is_none()).map(|first| first.line);
        let second_count = self.second_count(header).map(|line| (line, MAY_BE_SECOND_COUNT));
        let unsplit = self.entries().filter(|entry| self.may_be_pair(entry));
        let unsplit = unsplit.map(|entry| (entry.line, MAY_BE_PAIR));
        let remarks = self.remarks(header).filter(|&line| Some(line) != kept_line);
        let remarks = remarks.map(|line| (line, MAY_BE_REMARK));
        match itertools::chain!(second_count, unsplit, remarks).min_by_key(|&(line, _)| line) {
            Some((line, doubt)) => Err((line, Fault::layout(doubt)).into()),
            None => Ok(()),
        }
    }

    /// The first entry with each name.
    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.names.uses.values().map(|uses| &uses.first)
    }

    /// For the first line of a file with no header that is sure.
    fn doubt_first(&self, first: &Entry) -> Result<(), Refusal> {
        if self.leading.len() == 1 || !self.first_matters() {
            Ok(())
        } else if self.counts_the_rest(&first.names) {
            Err(Refusal::MayBeCount(first.line))
        } else if self.may_be_header(&first.names) {
            Err(Refusal::MayBeHeader(first.line))
        } else {
            Ok(())
        }
    }

    /// Whether the order would be another without the first line.
    pub(super) fn first_matters(&self) -> bool {
        match self.leading.first().map(|first| &first.names[..]) {
            // Files that were joined have their header more than once.
            Some(names) if self.names.stand_apart(names) => true,
            Some([name]) => !self.later.has_name(name),
            Some([a, b]) if self.options.is_graph => !self.later.has_edge(a, b),
            Some([lower, upper]) => !self.later.is_at_most(lower, upper),
            _ => false,
        }
    }

    /// Whether these are the number of the vertices that follow, or of the edges, or both.
    fn counts_the_rest(&self, names: &[String]) -> bool {
        let Ok(numbers) = names.iter().map(|x| x.parse::<usize>()).collect::<Result<Vec<_>, _>>()
        else {
            return false;
        };
        let later = self.later.names();
        let pair_lines = self.pair_lines - usize::from(names.len() == 2);
        let edges = [pair_lines, self.lines - 1, self.later.edges().count()];
        let counts_edges = |count| edges.contains(&count);
        // A vertex that is in no edge is counted, but has no line.
        let bounds_vertices = |count: usize| {
            let is_label = |name: &String| name.parse().is_ok_and(|label: usize| label <= count);
            let is_unused = !self.later.has_name(&count.to_string());
            count >= later.len() && (is_unused || later.iter().all(is_label))
        };
        match numbers[..] {
            [count] => bounds_vertices(count) || counts_edges(count),
            [a, b] if bounds_vertices(a) && counts_edges(b) => true,
            [a, b] => counts_edges(a) && bounds_vertices(b) && b == later.len(),
            _ => false,
        }
    }

    /// Some files give the number of vertices on one line, and that of the edges on the next.
    fn second_count(&self, header: Option<&Header>) -> Option<usize> {
        let (above, entry) = match header {
            Some(header) => (&header.cells, self.leading.first()?),
            None if self.options.header.is_some() => return None,
            None => (&self.leading.first()?.names, self.leading.get(1)?),
        };
        let follows_count = above.iter().filter(|cell| !cell.is_empty()).exactly_one();
        let is_count = match &entry.names[..] {
            [count] => count.parse() == Ok(self.pair_lines) && self.names.stand_apart(&entry.names),
            _ => false,
        };
        (follows_count.is_ok_and(|above| is_number(above)) && is_count).then_some(entry.line)
    }

    fn may_be_header(&self, first: &[String]) -> bool {
        // pandas numbers the columns that have no names, and NetworkX puts a space between its ends.
        let is_numbered = first == ["0", "1"] && self.layout.delimiter != ' ';
        let has_word = first.iter().any(|name| name.starts_with(char::is_alphabetic));
        let are_own_words = self.names.stand_apart(first) && (has_word || self.is_unlike(first));
        is_numbered || are_own_words || first.iter().any(|name| self.is_word_among_numbers(name))
    }

    /// Whether the other names are all of other forms.
    fn is_unlike(&self, names: &[String]) -> bool {
        let forms = names.iter().map(|name| Form::of(name)).collect_vec();
        let mut others = self.names.besides(names).peekable();
        others.peek().is_some() && others.all(|other| !forms.contains(&Form::of(other)))
    }

    /// As `Total` is in a last line `Total,5`.
    fn is_word_among_numbers(&self, name: &str) -> bool {
        let uses = &self.names.uses[name];
        let mut others = self.names.besides(&uses.first.names).peekable();
        name.starts_with(char::is_alphabetic)
            && letters(name) >= 3
            && !uses.is_elsewhere
            && others.peek().is_some()
            && others.all(|other| is_number(other))
    }

    fn may_be_pair(&self, entry: &Entry) -> bool {
        let [name] = &entry.names[..] else { return false };
        let parts = parts(name);
        let are_names =
            parts.iter().all(|x| is_number(x)) || parts.iter().any(|x| self.names.has(x));
        parts.len() > 1 && self.names.stand_apart(&entry.names) && (entry.is_one_cell || are_names)
    }

    /// The lines that may be units, comments, totals, or the header of a second file.
    fn remarks(&self, header: Option<&Header>) -> impl Iterator<Item = usize> {
        let numbers = self.names.uses.keys().filter(|name| is_number(name)).count();
        let are_mostly_numbers = 2 * numbers >= self.names.uses.len();
        let is_remark = move |entry: &&Entry| {
            let names = &entry.names;
            let meets_number = names.iter().any(|name| self.names.uses[name].meets_number);
            let is_header = known_columns(self.layout, names).is_some()
                || header.is_some_and(|header| names.iter().all(|x| header.cells.contains(x)));
            are_mostly_numbers && !meets_number
                || is_header && !meets_number && self.names.stand_apart(names)
                || self.is_word_among_numbers(&names[0])
        };
        let second_line = self.leading.get(usize::from(header.is_none()));
        let units = second_line.filter(|Entry { names, .. }| {
            let are_alike = matches!(&names[..], [a, b] if a == b && !is_number(a));
            self.names.stand_apart(names) && (are_alike || self.is_unlike(names))
        });
        self.entries().filter(is_remark).chain(units).map(|entry| entry.line)
    }
}
