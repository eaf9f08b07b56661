//! Lists of columns as the user writes them, such as `cells, xor(row_1, row_2) as nim`.

use itertools::Itertools;

use crate::Error;
use crate::collect::variables::{Quantity, Variable, position_formula, spelt};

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
pub(super) fn items(lists: &[impl AsRef<str>]) -> Vec<String> {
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

/// The heading and the quantity of an item, which is a name or an expression, perhaps with `as` and a
/// heading. `others` are the further names that the caller takes, for a message.
pub(super) fn headed(item: &str, others: &[&str]) -> Result<(String, Quantity), Error> {
    if let Some(variable) = Variable::find(&spelt(item)) {
        return Ok((variable.to_string(), Quantity::Variable(variable)));
    }
    let (text, heading) = match format!("{} ", item.to_ascii_lowercase()).find(" as ") {
        Some(at) => (&item[..at], item[at + " as".len()..].trim().trim_matches('"')),
        None => (item, item),
    };
    if text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || c == '_')
    {
        Variable::named(text, others)?;
    }
    let formula = position_formula(text)?;
    let name = spelt(heading);
    if heading.trim().is_empty() {
        return Err(Error::request(format!("give a heading after `as` in {item:?}")));
    } else if Variable::find(&name).is_some() || RESERVED.contains(&&name[..]) {
        return Err(Error::request(format!(
            "`{heading}` has a meaning already; choose another heading"
        )));
    }
    Ok((heading.into(), Quantity::Formula(formula)))
}

/// Adds a column unless it is there already. Two that differ cannot have one heading.
pub(super) fn add_once<T: PartialEq>(
    columns: &mut Vec<(String, T)>,
    (heading, column): (String, T),
) -> Result<(), Error> {
    match columns.iter().find(|(other, _)| spelt(other) == spelt(&heading)) {
        None => columns.push((heading, column)),
        Some((_, other)) if *other == column => (),
        Some(_) => {
            return Err(Error::request(format!("two columns are headed `{heading}`; change one")));
        }
    }
    Ok(())
}
