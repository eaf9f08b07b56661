//! What separates the cells of a graph or an order, and which lines are no part of it.

use itertools::Itertools;

use crate::report::records::{self, TextLine};

/// A comment begins with one of these and a space.
pub const COMMENT_MARKS: [&str; 3] = ["#", "%", "//"];
const LINES_TO_SAMPLE: usize = 1000;

#[derive(Clone, Copy)]
pub struct Layout {
    pub delimiter: char,
}

impl Layout {
    /// With the delimiter that most lines have.
    pub fn of(text: &str) -> Self {
        let lines = records::lines(text).filter(|line| !starts_as_comment(line.text));
        let of_line = |line: TextLine| {
            let outside = unbracketed(line.text);
            let present = ['\t', ';', ',', '|'].into_iter().find(|&x| outside.contains(x));
            present.or(outside.trim().contains(' ').then_some(' '))
        };
        let counts = lines.take(LINES_TO_SAMPLE).filter_map(of_line).counts();
        let most = counts.into_iter().max_by_key(|&(x, lines)| (lines, x != ' ', x));
        Self { delimiter: most.map_or(' ', |(x, _)| x) }
    }

    pub fn cells(self, line: &str) -> Vec<String> {
        records::with_cells(line, self.delimiter, |cells| cells.iter().map(|&x| x.into()).collect())
    }

    pub fn is_comment(self, cells: &[impl AsRef<str>]) -> bool {
        let first = cells.first().map_or("", AsRef::as_ref);
        let is_cut_off = self.delimiter == ' ' || cells.len() == 1;
        starts_as_comment(first) || is_cut_off && COMMENT_MARKS.contains(&first)
    }

    /// As Markdown and plain text have under a header.
    pub fn is_rule(self, cells: &[&str]) -> bool {
        let is_dashes = |cell: &str| cell.chars().all(|c| "-:=".contains(c));
        let is_rule = |cell: &str| is_dashes(cell) && (self.delimiter == '|' || cell.len() >= 3);
        cells.iter().all(|cell| is_rule(cell))
    }
}

pub fn starts_as_comment(text: &str) -> bool {
    let mut rests = COMMENT_MARKS.iter().filter_map(|mark| text.strip_prefix(mark));
    rests.any(|rest| rest.starts_with(' '))
}

/// The text without what stands between brackets or quotation marks.
pub fn unbracketed(text: &str) -> String {
    let mut nesting = records::Nesting::default();
    text.chars().filter(|&c| nesting.is_outside_after(c)).collect()
}
