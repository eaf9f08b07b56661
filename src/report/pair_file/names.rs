//! The names of a graph or an order, and where each of them stands.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::layout::{COMMENT_MARKS, Layout, starts_as_comment, unbracketed};
use crate::game::whole_number;
use crate::report::Fault;
use crate::report::records::{self, DELIMITERS};

/// It is in the middle of files that were joined.
pub const BYTE_ORDER_MARK: char = '\u{feff}';

pub const MAY_BE_MISSING: &str = "may be a name or a missing value; rename it, or leave it out";
pub const MAY_BE_COMMENT: &str =
    "may be a name or a comment; rename it, or begin its line with # and a space";
pub const MAY_BE_SAME: &str = "may be one name or two; spell them alike, or rename one";
pub const CUT_WRONGLY: &str = "seems to be cut wrongly; a line has one name or two, and a name that \
    has a separator in it needs quotation marks";
pub const NOT_TEXT: &str = "this line has a character that cannot be printed; save the file as \
    plain text, in UTF-8";

/// The one or two names of a line.
#[derive(Clone)]
pub struct Entry {
    pub line: usize,
    pub names: Vec<String>,
    /// Whether its line has no separator.
    pub is_one_cell: bool,
}

pub struct Uses {
    pub first: Entry,
    /// Whether a line with other names has it too.
    pub is_elsewhere: bool,
    /// Whether it is a number, or is in a pair with one.
    pub meets_number: bool,
}

#[derive(Default)]
pub struct Names {
    pub uses: FxHashMap<String, Uses>,
    /// By what is left of it without capitals and slips at its end.
    by_stem: FxHashMap<String, String>,
}

impl Entry {
    /// The names in the `chosen` ones of a line's `cells`.
    pub fn read(
        layout: Layout,
        chosen: &[&str],
        cells: &[&str],
        line: usize,
    ) -> Result<Self, Fault> {
        let names = chosen.iter().map(|cell| name(layout, cell)).try_collect()?;
        // Any line that begins with such a name has been skipped as a comment.
        let like_comment = chosen.iter().find(|cell| starts_as_comment(cell));
        let like_mark = cells.first().filter(|cell| may_begin_comment(layout, cell));
        if let Some(cell) = like_comment.or(like_mark) {
            return Err(Fault::layout(format!("`{cell:.60}` {MAY_BE_COMMENT}")));
        }
        Ok(Self { line, names, is_one_cell: cells.len() == 1 })
    }
}

/// Other programs begin a comment with `;`, `!`, `*` or `--`.
fn may_begin_comment(layout: Layout, cell: &str) -> bool {
    let is_sign = layout.delimiter == ' ' && cell.chars().all(|c| ";!*-/".contains(c));
    COMMENT_MARKS.iter().any(|mark| cell.starts_with(mark)) || is_sign && !cell.is_empty()
}

impl Names {
    pub fn has(&self, name: &str) -> bool {
        self.uses.contains_key(name)
    }

    pub fn add(&mut self, entry: &Entry) -> Result<(), Fault> {
        let meets_number = entry.names.iter().any(|name| is_number(name));
        for name in &entry.names {
            if let Some(uses) = self.uses.get_mut(name) {
                uses.is_elsewhere |= uses.first.names != entry.names;
                uses.meets_number |= meets_number;
            } else {
                self.add_stem(name)?;
                let uses = Uses { first: entry.clone(), is_elsewhere: false, meets_number };
                self.uses.insert(name.clone(), uses);
            }
        }
        Ok(())
    }

    /// `a` and `A` are two names, but `Bob` or `bob.` after `bob` may be a slip, and `2,0` may be 2.
    fn add_stem(&mut self, name: &str) -> Result<(), Fault> {
        let bare = name.strip_suffix(",0").unwrap_or(name).trim_end_matches(['.', ':']);
        let narrow: String = bare.nfkc().collect();
        let stem = if letters(bare) > 1 { narrow.to_lowercase() } else { narrow };
        match self.by_stem.insert(stem, name.into()).filter(|_| !bare.is_empty()) {
            Some(other) => {
                Err(Fault::layout(format!("`{name:.60}` and `{other:.60}` {MAY_BE_SAME}")))
            }
            None => Ok(()),
        }
    }

    /// Whether no line with other names has any of these.
    pub fn stand_apart(&self, names: &[String]) -> bool {
        names.iter().all(|name| !self.uses[name].is_elsewhere)
    }

    pub fn besides(&self, names: &[String]) -> impl Iterator<Item = &String> + Clone {
        self.uses.keys().filter(|name| !names.contains(name))
    }
}

fn name(layout: Layout, cell: &str) -> Result<String, Fault> {
    let cell = cell.trim_start_matches(BYTE_ORDER_MARK);
    // The CSV reader leaves the quotation marks of a cell that starts with a space.
    let cell = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
    if cell.contains(|c: char| c.is_control() && !c.is_whitespace()) {
        return Err(Fault::layout(NOT_TEXT));
    }
    if records::is_missing(cell) || ["#N/A", "N/A", "NULL"].contains(&cell) {
        return Err(Fault::layout(format!("`{cell}` {MAY_BE_MISSING}")));
    }
    let count = |brackets: &[char]| cell.matches(brackets).count();
    let is_open = count(&['(', '[', '{']) != count(&[')', ']', '}']) || count(&['"']) % 2 == 1;
    if is_open || layout.delimiter == ' ' && unbracketed(cell).contains(DELIMITERS) {
        return Err(Fault::layout(format!("`{cell:.60}` {CUT_WRONGLY}")));
    }
    // pandas writes 2.0 for 2 in a column that has an empty cell.
    let (sign, digits) = cell.split_at(usize::from(cell.starts_with('-')));
    let number = whole_number(digits).filter(|&x| x < u64::MAX && digits.contains(['.', '+']));
    // Unicode has two ways to write é, which look the same.
    Ok(number.map_or_else(|| cell.nfc().collect(), |number| format!("{sign}{number}")))
}

pub fn is_number(name: &str) -> bool {
    name.parse::<i64>().is_ok()
}

pub fn letters(name: &str) -> usize {
    name.chars().filter(|c| c.is_alphabetic()).count()
}
