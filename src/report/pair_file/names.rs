//! The names of a graph or an order, and which of them may be something else.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::layout::{Layout, unbracketed};
use crate::game::whole_number;
use crate::report::Fault;
use crate::report::records::{self, DELIMITERS, Failure};

/// It is in the middle of files that were joined.
pub const BYTE_ORDER_MARK: char = '\u{feff}';
/// First lines that may be a header though their names are short.
const SHORT_HEADINGS: [&str; 3] = ["u v", "v1 v2", "x1 x2"];

pub const NO_NAMES: &str = "there are no names; write one or two a line, such as a,b";
pub const MAY_BE_HEADER: &str = "this line may be a header or a title; delete it if it is, and \
    otherwise begin the file with the two headings source and target";
pub const MAY_BE_PAIR: &str = "this may be a pair, a title or one name; separate all pairs by \
    commas, and end the line with a comma if it is one name";
pub const MAY_BE_MISSING: &str = "may be a name or a missing value; rename it, or leave it out";
pub const MAY_BE_COMMENT: &str =
    "may be a name or a comment; rename it, or begin its line with # and a space";
pub const MAY_BE_SAME: &str = "may be one name or two; spell them alike, or rename one";
pub const TOO_MANY_CELLS: &str = "a line has one name or two; put quotation marks around a name \
    that has a separator in it, and if there are other columns, head the two with names source and \
    target";

/// Where a name first stands.
struct Use {
    line: usize,
    /// All the names of that line.
    names: Vec<String>,
    is_whole_line: bool,
    /// Whether a line with other names has it too.
    is_elsewhere: bool,
}

#[derive(Default)]
pub struct Names {
    uses: FxHashMap<String, Use>,
    /// By what is left of it without capitals and slips at its end.
    by_stem: FxHashMap<String, String>,
}

impl Names {
    pub fn has(&self, name: &str) -> bool {
        self.uses.contains_key(name)
    }

    pub fn is_empty(&self) -> bool {
        self.uses.is_empty()
    }

    /// The names in the `chosen` ones of a line's `cells`.
    pub fn read(
        &mut self,
        layout: Layout,
        chosen: &[&str],
        cells: &[&str],
        line: usize,
    ) -> Result<Vec<String>, Fault> {
        let names: Vec<_> = chosen.iter().map(|cell| name(layout, cell)).try_collect()?;
        // Any line that begins with such a name has been skipped as a comment.
        let like_comment = chosen.iter().find(|cell| cell.starts_with("# "));
        if let Some(cell) = like_comment.or(cells.first().filter(|cell| cell.starts_with('#'))) {
            return Err(Fault::layout(format!("`{cell:.60}` {MAY_BE_COMMENT}")));
        }
        for name in names.iter().take(2) {
            if let Some(first) = self.uses.get_mut(name) {
                first.is_elsewhere |= first.names != names;
                continue;
            }
            self.add_stem(name)?;
            let is_whole_line = cells.len() == 1;
            let first = Use { line, names: names.clone(), is_whole_line, is_elsewhere: false };
            self.uses.insert(name.clone(), first);
        }
        Ok(names)
    }

    /// `a` and `A` are two names, but `Bob` or `bob.` after `bob` may be a slip, and `2,0` may be 2.
    fn add_stem(&mut self, name: &str) -> Result<(), Fault> {
        let bare = name.strip_suffix(",0").unwrap_or(name).trim_end_matches(['.', ':']);
        let stem = if letters(bare) > 1 { bare.to_lowercase() } else { bare.into() };
        match self.by_stem.insert(stem, name.into()).filter(|_| !bare.is_empty()) {
            Some(other) => {
                Err(Fault::layout(format!("`{name:.60}` and `{other:.60}` {MAY_BE_SAME}")))
            }
            None => Ok(()),
        }
    }

    /// For what only the whole file can tell.
    pub fn settle_doubts(&self, layout: Layout, has_header: bool) -> Result<(), Failure> {
        let first = self.uses.values().min_by_key(|first| first.line);
        let first = first.ok_or((1, Fault::layout(NO_NAMES)))?;
        let lone = self.uses.iter().filter(|(_, first)| !first.is_elsewhere);
        let doubts = lone.filter_map(|(name, Use { line, names, is_whole_line, .. })| {
            let is_later_header = self.are_alone(names) && layout.named_columns(names).is_some();
            let may_be_pair = *is_whole_line && looks_like_pair(name);
            let doubt =
                may_be_pair.then_some(MAY_BE_PAIR).or(is_later_header.then_some(MAY_BE_HEADER));
            Some((*line, doubt?))
        });
        let may_be_header = !has_header && self.stands_out(&first.names);
        let doubt = doubts.min().or(may_be_header.then_some((first.line, MAY_BE_HEADER)));
        doubt.map_or(Ok(()), |(line, doubt)| Err((line, Fault::layout(doubt))))
    }

    fn are_alone(&self, names: &[String]) -> bool {
        names.iter().all(|name| !self.uses[name].is_elsewhere)
    }

    /// Whether the names of the first line are unlike the others.
    fn stands_out(&self, first: &[String]) -> bool {
        let is_number = |name: &&String| name.parse::<i64>().is_ok();
        let others = self.uses.keys().filter(|name| !first.contains(name)).collect_vec();
        let Some(longest) = others.iter().map(|name| name.len()).max() else { return false };
        let are_numbers = others.iter().all(is_number);
        let own = first.iter().filter(|name| !self.uses[*name].is_elsewhere && !is_number(name));
        if !self.are_alone(first) {
            return are_numbers && own.into_iter().any(|name| is_word(name));
        }
        // pandas numbers the columns that have no names.
        let is_numbered = first == ["0", "1"] && !others.iter().any(is_number);
        is_numbered
            || SHORT_HEADINGS.contains(&&first.join(" ").to_lowercase()[..])
            || own.into_iter().any(|name| are_numbers || is_word(name) || name.len() > longest)
    }
}

fn name(layout: Layout, cell: &str) -> Result<String, Fault> {
    let cell = cell.trim_start_matches(BYTE_ORDER_MARK);
    // The CSV reader leaves the quotation marks of a cell that starts with a space.
    let cell = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
    if records::is_missing(cell) || ["#N/A", "N/A", "NULL"].contains(&cell) {
        return Err(Fault::layout(format!("`{cell}` {MAY_BE_MISSING}")));
    }
    let count = |brackets: &[char]| cell.matches(brackets).count();
    let is_open = count(&['(', '[', '{']) != count(&[')', ']', '}']) || count(&['"']) % 2 == 1;
    if is_open || layout.delimiter == ' ' && unbracketed(cell).contains(DELIMITERS) {
        return Err(Fault::layout(format!(
            "`{cell:.60}` seems to be cut wrongly: {TOO_MANY_CELLS}"
        )));
    }
    // pandas writes 2.0 for 2 in a column that has an empty cell.
    let (sign, digits) = cell.split_at(usize::from(cell.starts_with('-')));
    let number = whole_number(digits).filter(|&x| x < u64::MAX && digits.contains(['.', '+']));
    // Unicode has two ways to write é, which look the same.
    Ok(number.map_or_else(|| cell.nfc().collect(), |number| format!("{sign}{number}")))
}

fn is_word(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && letters(name) >= 3
}

fn letters(name: &str) -> usize {
    name.chars().filter(|c| c.is_alphabetic()).count()
}

/// As `a-b` and `a < b` do, or a whole line in brackets does.
fn looks_like_pair(name: &str) -> bool {
    let separates = |c: char| records::is_punctuation(c) || "-–<>≤→:".contains(c);
    name.trim_matches(separates).contains(separates)
}
