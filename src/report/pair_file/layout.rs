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

pub fn named_columns(cells: &[impl AsRef<str>]) -> Columns {
    let heading = |cell: &str| records::plain(cell.trim_start_matches('#'));
    let mut headings = cells.iter().map(|cell| heading(cell.as_ref())).collect_vec();
    // A header that is written as a comment has no column under its mark.
    if cells.first().is_some_and(|cell| cell.as_ref() == "#") && headings.len() == 3 {
        headings.remove(0);
    }
    let find = |name: &str| headings.iter().position(|heading| heading == name);
    let is_sentence = is_comment(cells) && headings.len() > 2;
    HEADINGS
        .iter()
        .find_map(|[first, second]| Some([find(first)?, find(second)?]))
        .filter(|_| !is_sentence)
}

/// pandas and R put line numbers under an empty heading, whatever the other one or two are called.
pub fn has_index(first: &[String], next: &[String]) -> bool {
    let is_unnamed = ["", "Unnamed: 0"].contains(&&first[0][..]);
    is_unnamed && first.len() <= 3 && next.len() == first.len() && next[0].parse::<u64>().is_ok()
}

pub fn is_comment(cells: &[impl AsRef<str>]) -> bool {
    cells.first().is_some_and(|cell| cell.as_ref() == "#" || cell.as_ref().starts_with("# "))
}

pub fn is_word(name: &str) -> bool {
    let letters = name.chars().filter(|c| c.is_alphabetic()).count();
    letters >= 3 && name.starts_with(|c: char| c.is_alphabetic() || c == '#')
}

/// As `a-b` and `a < b` do, or a whole line in brackets does.
pub fn looks_like_pair(name: &str) -> bool {
    let separates = |c: char| records::is_punctuation(c) || "-–<>≤→:".contains(c);
    name.trim_matches(separates).contains(separates)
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

/// The one that most lines have.
pub fn delimiter(text: &str) -> char {
    let lines =
        records::lines(text).filter(|line| !line.text.starts_with("# ")).take(LINES_TO_SAMPLE);
    let of_line = |line: TextLine| {
        let outside = unbracketed(line.text);
        let present = ['\t', ';', ',', '|'].into_iter().find(|&x| outside.contains(x));
        present.or(outside.trim().contains(' ').then_some(' '))
    };
    let counts = lines.filter_map(of_line).counts();
    counts.into_iter().max_by_key(|&(x, lines)| (lines, x != ' ', x)).map_or(' ', |(x, _)| x)
}
