//! Which columns of a table hold the position.

use itertools::Itertools;

use crate::game::{Staircase, whole_number};
use crate::report::Fault;
use crate::report::records::{UNEVEN, is_missing, plain};

/// Headings of line numbers. R and pandas leave theirs empty.
const INDEX: &str = " # id index no nr number unnamed:0";
/// Headings of other numbers that are never rows.
const VALUES: &str = "grundy grundyvalue nim nimber nimvalue sg value count cells area \
    winningmoves moverow ppositions";
/// Words that count like letters or numbers do.
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth";

pub struct Header {
    /// As they were typed, without empty ones at the end.
    headings: Vec<String>,
    /// The columns that make up the position.
    taken: Vec<usize>,
    /// Whether they are the two sides of a bar.
    is_bar: bool,
    /// Whether the headings or the user named these columns, so that nothing was inferred.
    pub is_certain: bool,
    /// Columns in which a number might be one more row.
    doubtful: Vec<usize>,
}

fn is_among(name: &str, list: &str) -> bool {
    list.split(' ').any(|word| word == name)
}

/// The series that a heading is in, and its place there. Examples are `q`, `v2` and `second`.
fn place_in_series(name: &str) -> Option<(&str, u64)> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let numbered = name[stem.len()..].parse::<u32>().ok().map(|number| (stem, number.into()));
    let letter = name.chars().exactly_one().ok().map(|letter| (" letter", letter.into()));
    let ordinal = ORDINALS.split(' ').position(|word| word == name).map(|at| (" word", at as u64));
    numbered.or(letter).or(ordinal)
}

/// Whether these are the headings that pandas gives: 0, 1, 2 and so on, perhaps after an index.
fn is_numbered(cells: &[&str]) -> bool {
    let numbers = &cells[usize::from(cells.first().is_some_and(|x| is_among(&plain(x), INDEX)))..];
    let count = (0..).zip(numbers).take_while(|(n, x)| whole_number(x) == Some(*n)).count();
    count >= 2 && !numbers[count..].iter().any(|cell| starts_with_digit(cell))
}

fn starts_with_digit(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_digit())
}

impl Header {
    /// `None` if these cells are no header. `fields` are the user's choice of columns, if any.
    pub fn of(cells: &[&str], fields: &[String]) -> Result<Option<Self>, Fault> {
        let cells = &cells[..cells.iter().rposition(|x| !x.is_empty()).map_or(0, |last| last + 1)];
        let names = cells.iter().map(|cell| plain(cell)).collect_vec();
        let header = |taken: Vec<usize>, doubtful, is_certain| {
            let sides = taken.iter().map(|&at| &names[at][..]).collect_vec();
            let is_bar = matches!(sides[..], ["rows", "cols" | "columns"]);
            let headings = cells.iter().map(|&cell| cell.into()).collect();
            Ok(Some(Self { headings, taken, is_bar, is_certain, doubtful }))
        };
        let find = |wanted: &str| {
            let found = names.iter().positions(|name| is_among(name, wanted)).at_most_one();
            found.map_err(|_| Fault::layout(format!("two columns are headed `{wanted}`")))
        };
        let by_numbers = Self::by_numbers(fields);
        if by_numbers.is_some() && !is_numbered(cells) {
            return Ok(None);
        } else if !fields.is_empty() {
            let found: Option<Vec<_>> =
                fields.iter().map(|x| find(&plain(x))).collect::<Result<_, _>>()?;
            if found.is_some() && by_numbers.is_some() {
                return Err(Fault::layout(
                    "the fields fit headings and places; rename these headings",
                ));
            }
            return found.map_or(Ok(None), |taken| header(taken, vec![], true));
        }

        let number =
            |(at, name): (usize, &String)| Some((name.strip_prefix("row")?.parse().ok()?, at));
        let rows: Vec<(usize, usize)> =
            names.iter().enumerate().filter_map(number).sorted().collect();
        // Among other columns, `positions` is a count.
        let position = find(if names.len() == 1 { "position positions" } else { "position" })?;
        let named = match (position, find("rows")?.zip(find("cols columns")?)) {
            (Some(position), _) => vec![position],
            _ if !rows.iter().map(|row| row.0).eq(1..=rows.len()) => {
                return Err(Fault::columns("the headings row_1, row_2, … skip or repeat a number"));
            }
            (None, Some(sides)) if rows.is_empty() => <[_; 2]>::from(sides).into(),
            _ => rows.iter().map(|row| row.1).collect(),
        };
        let is_other = |at: &usize| is_among(&names[*at], INDEX) || is_among(&names[*at], VALUES);
        let mut unknown = (0..names.len()).filter(|at| !is_other(at)).collect_vec();
        if let Some(&last) = named.iter().max() {
            // An unquoted position, or a row with a misspelt heading, runs into the next column.
            unknown.retain(|&at| at == last + 1);
            return header(named, unknown, true);
        } else if cells.iter().any(|cell| starts_with_digit(cell)) && !is_numbered(cells) {
            return Ok(None);
        }
        let place = |at: usize| place_in_series(&names[at]);
        let runs =
            unknown.chunk_by(|&a, &b| place(a).is_some_and(|(x, n)| place(b) == Some((x, n + 1))));
        let series = runs.max_by_key(|run| run.len()).unwrap_or_default().to_vec();
        // Any other two letters, such as m and n, are as likely to be the sides of a bar.
        let may_be_side = |at: usize| names[at].len() == 1 && !is_among(&names[at], "0 a p");
        if series.len() < 2 || series.len() == 2 && may_be_side(series[0]) {
            return Ok(None);
        }
        unknown.retain(|at| !series.contains(at));
        header(series, unknown, false)
    }

    /// For `fields` that are all numbers of columns, counted from 1.
    pub fn by_numbers(fields: &[String]) -> Option<Self> {
        let place = |field: &String| field.trim().parse::<usize>().ok()?.checked_sub(1);
        let taken =
            fields.iter().map(place).collect::<Option<Vec<_>>>().filter(|x| !x.is_empty())?;
        Some(Self { headings: vec![], taken, is_bar: false, is_certain: true, doubtful: vec![] })
    }

    pub fn columns(&self) -> usize {
        self.headings.len()
    }

    /// Whether words with spaces between them could as well be a title, as `Start position` is.
    pub fn may_be_title(&self) -> bool {
        let is_value = |name: String| is_among(&name, VALUES) || is_among(&name, "outcome moves");
        let is_known = |at: usize| self.taken.contains(&at) || is_value(plain(&self.headings[at]));
        (self.taken.len() == 1 || !self.is_certain) && !(0..self.columns()).all(is_known)
    }

    /// Whether a line under no header has a position in these columns, or one gone wrong.
    pub fn finds_data(&self, cells: &[&str]) -> bool {
        let mut taken = self.taken.iter().filter_map(|&at| cells.get(at));
        !is_numbered(cells) && taken.any(|cell| cell.parse::<Staircase>().is_ok())
    }

    /// Which columns were inferred to be rows.
    pub fn remark(&self) -> Option<String> {
        let taken = self.taken.iter().map(|&at| &self.headings[at]);
        (!self.is_certain).then(|| format!("the columns {} are taken as rows", taken.format(", ")))
    }

    pub fn position(&self, cells: &[&str]) -> Result<Staircase, Fault> {
        if self.columns() > 0 && cells.iter().skip(self.columns()).any(|cell| !cell.is_empty()) {
            return Err(Fault::layout(UNEVEN));
        }
        let cell = |at: usize| cells.get(at).copied().filter(|x| !is_missing(x)).unwrap_or("");
        let text = self.taken.iter().map(|&at| cell(at)).join(if self.is_bar { "x" } else { "," });
        // A position that has its own commas was quoted, so it has not run on.
        let is_closed = self.taken.len() == 1 && text.contains([',', ';']);
        let could_be_row = |&&at: &&usize| {
            let longer = format!("{text},{}", cell(at)).parse::<Staircase>();
            !self.is_certain || !is_closed && longer.is_ok_and(|longer| text.parse() != Ok(longer))
        };
        let numbers = self.doubtful.iter().filter(|&&at| whole_number(cell(at)).is_some());
        match { numbers }.find(could_be_row).map(|&at| &self.headings[at]) {
            Some(name) => Err(Fault::columns(format!("the number under `{name}` could be a row"))),
            None => Ok(text.parse()?),
        }
    }
}
