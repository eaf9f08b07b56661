//! What separates the cells of a graph or an order, and which of them are names.

use itertools::Itertools;

use crate::report::records::{self, TextLine};

/// In an order, the first of each is below the second.
const HEADINGS: [[&str; 2]; 10] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["lower", "upper"],
    ["lower", "higher"],
    ["below", "above"],
    ["element", "above"],
    ["smaller", "larger"],
    ["node1", "node2"],
    ["vertex1", "vertex2"],
];
const LINES_TO_SAMPLE: usize = 1000;

/// The two columns with the names, if a header tells them.
pub type Columns = Option<[usize; 2]>;

#[derive(Clone, Copy)]
pub struct Layout {
    pub delimiter: char,
}

impl Layout {
    /// With the delimiter that most lines have.
    pub fn of(text: &str) -> Self {
        let lines = records::lines(text).filter(|line| !line.text.starts_with("# "));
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

    pub fn named_columns(self, cells: &[impl AsRef<str>]) -> Columns {
        let heading = |cell: &str| records::plain(cell.trim_start_matches('#'));
        let mut headings = cells.iter().map(|cell| heading(cell.as_ref())).collect_vec();
        // A header can be written as a comment. A longer comment is a sentence.
        if self.is_comment(cells) {
            headings.retain(|heading| !heading.is_empty());
            if headings.len() != 2 {
                return None;
            }
        }
        let find = |name: &str| headings.iter().position(|heading| heading == name);
        HEADINGS.iter().find_map(|[first, second]| Some([find(first)?, find(second)?]))
    }

    pub fn is_comment(self, cells: &[impl AsRef<str>]) -> bool {
        let first = cells.first().map_or("", AsRef::as_ref);
        first.starts_with("# ") || first == "#" && (self.delimiter == ' ' || cells.len() == 1)
    }

    /// As Markdown and plain text have under a header.
    pub fn is_rule(self, cells: &[&str]) -> bool {
        let is_dashes = |cell: &str| cell.chars().all(|c| "-:=".contains(c));
        let is_rule = |cell: &str| is_dashes(cell) && (self.delimiter == '|' || cell.len() >= 3);
        cells.iter().all(|cell| is_rule(cell))
    }
}

/// pandas and R put line numbers under an empty heading, whatever the other one or two are called.
pub fn has_index(first: &[String], next: &[String]) -> bool {
    let is_unnamed =
        ["", "unnamed:0", "index", "id", "#"].contains(&&records::plain(&first[0])[..]);
    let is_numbered = next.len() == first.len() && next[0].parse::<u64>().is_ok();
    is_unnamed && is_numbered && first.len() <= 3
}

/// The text without what stands between brackets or quotation marks.
pub fn unbracketed(text: &str) -> String {
    let (mut depth, mut is_quoted) = (0usize, false);
    let is_outside = |&c: &char| {
        is_quoted ^= c == '"';
        depth += usize::from(!is_quoted && "([{".contains(c));
        depth = depth.saturating_sub(usize::from(!is_quoted && ")]}".contains(c)));
        depth == 0 && !is_quoted
    };
    text.chars().filter(is_outside).collect()
}
