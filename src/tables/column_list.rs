//! Lists of columns as the user writes them, such as `cells, xor(row_1, row_2) as nim`.

use itertools::Itertools;

use crate::Error;
use crate::collect::variables::{Definition, Quantity, Variable, position_formula, spelt};

/// Headings that mean the same in every table, besides the values of a position.
const RESERVED: [&str; 10] = [
    "position",
    "positions",
    "p_positions",
    "move",
    "moves",
    "leaves",
    "move_row",
    "move_col",
    "exact_rows",
    "exact_cols",
];

/// The items of all `lists`. A comma between brackets or quotation marks separates nothing, and the command
/// line may have cut an item there.
pub(crate) fn items(lists: &[impl AsRef<str>]) -> Vec<String> {
    let mut depth = 0usize;
    let mut is_quoted = false;
    let separates = |c: char| {
        is_quoted ^= c == '"';
        if !is_quoted {
            depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        }
        c == ',' && depth == 0 && !is_quoted
    };
    let all = lists.iter().map(AsRef::as_ref).join(",");
    let tidy = all.split(separates).map(|item| item.split_whitespace().join(" "));
    tidy.filter(|item| !item.is_empty()).collect()
}

/// A name or an expression, perhaps with `as` and a heading.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub text: &'a str,
    /// The text itself, if there is no other.
    pub heading: &'a str,
}

impl<'a> Item<'a> {
    pub fn of(item: &'a str) -> Self {
        let Some(at) = format!("{} ", item.to_ascii_lowercase()).find(" as ") else {
            return Self { text: item, heading: item };
        };
        Self { text: &item[..at], heading: item[at + " as".len()..].trim().trim_matches('"') }
    }

    /// Its heading, unless that would let the column pass for another when the table is read again.
    pub fn new_heading(self) -> Result<String, Error> {
        let Self { text, heading } = self;
        let name = spelt(heading);
        let is_taken = Variable::find(&name).is_some_and(|variable| variable != Variable::Cells);
        if name.is_empty() {
            Err(Error::request(format!("give a heading after `as` in \"{text} as\"")))
        } else if is_taken || RESERVED.contains(&&name[..]) {
            Err(has_a_meaning(heading))
        } else {
            Ok(heading.into())
        }
    }
}

pub(super) fn has_a_meaning(heading: &str) -> Error {
    Error::request(format!("`{heading}` has a meaning already; choose another heading"))
}

/// The heading and the quantity of an item about a position. `others` are the further names that the
/// caller takes, for a message.
pub(super) fn headed(
    item: &str,
    others: &[&str],
    defined: &[Definition],
) -> Result<(String, Quantity), Error> {
    if let Some(variable) = Variable::find(&spelt(item)) {
        return Ok((variable.to_string(), Quantity::Variable(variable)));
    }
    let item = Item::of(item);
    let text = item.text;
    let is_defined = defined.iter().any(|(heading, _)| spelt(heading) == spelt(text));
    let is_name = text.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_name && text.starts_with(char::is_alphabetic) && !is_defined {
        Variable::named(text, others)?;
    }
    let formula = position_formula(text, defined)?;
    if Variable::find(&spelt(item.heading)).is_some() {
        return Err(has_a_meaning(item.heading));
    }
    Ok((item.new_heading()?, Quantity::Formula(formula)))
}

/// Adds a column unless it is there already. Two that differ cannot have one heading.
pub(super) fn add_once<T: PartialEq>(
    columns: &mut Vec<(String, T)>,
    (heading, column): (String, T),
) -> Result<(), Error> {
    match columns.iter().find(|(other, _)| spelt(other) == spelt(&heading)) {
        None => columns.push((heading, column)),
        Some((_, other)) if *other == column => (),
        Some(_) => return Err(headed_twice(&heading)),
    }
    Ok(())
}

pub(super) fn headed_twice(heading: &str) -> Error {
    Error::request(format!("two columns are headed `{heading}`; change one"))
}

/// Fails if two are alike.
pub(super) fn check_distinct(headings: &[String]) -> Result<(), Error> {
    let twice = headings.iter().duplicates_by(|heading| spelt(heading)).next();
    twice.map_or(Ok(()), |heading| Err(headed_twice(heading)))
}
