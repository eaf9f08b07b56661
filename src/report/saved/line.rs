//! One line of a saved table, as values.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::other_values::OTHER_VALUE;
use crate::engines::Fate;
use crate::game::{Bite, Board, KnownBar, Rows, whole_number};
use crate::report::records::{is_missing, plain};
use crate::saved::Subject;
use crate::tables::Opening;

pub struct Header {
    pub subject: Subject,
    /// In their [plain] form.
    headings: Vec<String>,
}

/// What a line says.
#[derive(PartialEq)]
pub enum Saying {
    /// One of a bar's openings, and perhaps more about that bar.
    Opening(KnownBar, Bite),
    Bar(KnownBar),
    /// With the lower rows, none of them empty.
    Fate(Vec<u32>, Fate),
}

impl Header {
    /// `None` if these cells head none of the tables that can be read.
    pub fn of(cells: &[&str]) -> Option<Self> {
        let headings = cells.iter().map(|cell| plain(cell)).collect_vec();
        let has = |names: &str| names.split(' ').all(|name| headings.contains(&plain(name)));
        let has_fates = has("kind start_q last_q evidence") && (has("pattern") || has("period"));
        // With `--with rows,cols`, a table of positions has the columns of one of bars.
        let place = |name: &str| headings.iter().position(|heading| heading == name);
        let begins_with_rows = place("row1").is_some_and(|first| Some(first) < place("rows"));
        let subject = match () {
            () if has("position") || has("leaves") || begins_with_rows => return None,
            () if has("rows cols move_row move_col") => Subject::Openings,
            () if has("rows cols winning_moves") || has("rows cols moves") => Subject::Rectangles,
            () if has("rows cols grundy") => Subject::GrundyValues,
            () if has_fates && has("lower") => Subject::Families,
            () if has_fates && has("r") => Subject::ThreeRows,
            () => return None,
        };
        Some(Self { subject, headings })
    }

    pub fn read(&self, cells: &[&str]) -> Result<Saying, String> {
        let read = |has_thousands| Record { header: self, cells, has_thousands }.read();
        // `1,000` is 1 where the comma is a decimal sign. The rest of the line has to tell.
        let unclear = cells.iter().find(|cell| cell.ends_with("000") && grouped(cell).is_some());
        match (read(true), unclear.map(|cell| (cell, read(false)))) {
            (Ok(a), Some((cell, Ok(b)))) if a != b => {
                Err(format!("{cell} can be read in two ways; save plain digits"))
            }
            (Err(_), Some((_, Ok(decimals)))) => Ok(decimals),
            (thousands, _) => thousands,
        }
    }
}

struct Record<'a> {
    header: &'a Header,
    cells: &'a [&'a str],
    /// Whether three digits after a comma or a point are thousands, and not decimals.
    has_thousands: bool,
}

/// Whether a number has lost digits, as a spreadsheet's `8.23343E+12` has. R's `1e+05` has not.
fn is_rounded(text: &str) -> bool {
    let Some((digits, power)) = text.split_once(['e', 'E']) else { return false };
    let decimals = digits.split_once(['.', ',']).map(|x| x.1.len());
    decimals.is_some_and(|decimals| power.parse().is_ok_and(|power: usize| decimals < power))
}

/// A number with its thousands set apart, as in `27,132`.
fn grouped(text: &str) -> Option<u64> {
    let separator = text.chars().find(|&c| ",.' \u{A0}\u{202F}".contains(c))?;
    let groups = text.split(separator).collect_vec();
    let is_clear = groups[0].len() <= 3 && groups[1..].iter().all(|x| x.len() == 3);
    whole_number(&groups.concat()).filter(|_| is_clear && !text.contains(['e', 'E']))
}

impl Record<'_> {
    fn read(&self) -> Result<Saying, String> {
        match self.header.subject {
            Subject::ThreeRows => self.fate(&[self.size("r")?]),
            Subject::Families => self.fate(&self.lower()?),
            Subject::Openings => self.opening(),
            Subject::Rectangles | Subject::GrundyValues => self.bar().map(Saying::Bar),
        }
    }

    /// `None` if the table lacks the column.
    fn text(&self, name: &str) -> Result<Option<&str>, String> {
        let is_meant = |heading: &String| heading.bytes().eq(name.bytes().filter(|&x| x != b'_'));
        let place = self.header.headings.iter().positions(is_meant).at_most_one();
        match place
            .map_err(|_| format!("two columns are headed `{name}`"))?
            .map(|at| self.cells.get(at))
        {
            Some(None) if name != "moves" => Err(format!("the line ends before `{name}`")),
            cell => Ok(cell.map(|cell| cell.filter(|x| !is_missing(x)).map_or("", |x| x))),
        }
    }

    fn number(&self, name: &str) -> Result<Option<u64>, String> {
        let Some(text) = self.text(name)?.filter(|text| !text.is_empty()) else { return Ok(None) };
        if is_rounded(text) {
            return Err(format!("`{name}` is rounded to {text}; save all its digits"));
        }
        let decimal = text.replace(',', ".");
        let plain = || whole_number(decimal.strip_suffix(".000").unwrap_or(&decimal));
        let number = grouped(text).filter(|_| self.has_thousands).or_else(plain);
        let refusal = || format!("`{name}` is \"{text:.40}\", and not a whole number");
        number.filter(|&number| number < u64::MAX).map(Some).ok_or_else(refusal)
    }

    fn within(&self, name: &str, possible: RangeInclusive<u64>) -> Result<Option<u64>, String> {
        match self.number(name)? {
            Some(number) if !possible.contains(&number) => {
                Err(format!("`{name}` cannot be {number}"))
            }
            number => Ok(number),
        }
    }

    fn size(&self, name: &str) -> Result<u32, String> {
        let size = self.within(name, 0..=u32::MAX.into())?;
        size.map(|size| size as u32).ok_or_else(|| format!("`{name}` is empty"))
    }

    /// The numbers in a list, such as `r4c12 r5c9`, or Python's `((4, 12), (5, 9))`.
    fn list(&self, name: &str) -> Result<Option<Vec<u32>>, String> {
        let Some(text) = self.text(name)? else { return Ok(None) };
        let words = text.split(|c| " ,()[]rcRC".contains(c)).filter(|word| !word.is_empty());
        let number = |word| whole_number(word).and_then(|number| u32::try_from(number).ok());
        let refusal = || format!("`{name}` is \"{text:.40}\", which is no list of that kind");
        words.map(number).collect::<Option<_>>().map(Some).ok_or_else(refusal)
    }

    /// Checks a column that only repeats what the others say.
    fn confirm(&self, name: &str, right: Option<u64>) -> Result<(), String> {
        if self.text(name)?.is_some_and(is_rounded) {
            return Ok(());
        }
        match self.number(name)?.zip(right) {
            Some((found, right)) if found != right => {
                Err(format!("`{name}` is {found}, and the rest of the line makes it {right}"))
            }
            _ => Ok(()),
        }
    }

    fn bar(&self) -> Result<KnownBar, String> {
        let bar = Board::new(self.size("rows")?, self.size("cols")?).map_err(|x| x.to_string())?;
        let positions =
            bar.positions().ok_or(format!("{bar} has too many positions to have been solved"))?;
        self.confirm("positions", Some(positions))?;
        let moves = self.list("moves")?.map(|numbers| match numbers.as_chunks() {
            (pairs, []) => pairs.iter().map(|&[row, col]| bite_in(bar, row, col)).collect(),
            _ => Err("a move needs a row and a column, as in r4c12".to_owned()),
        });
        let moves: Option<Vec<_>> = moves.transpose()?;
        let wide = bar.wide();
        let listed = moves.as_ref().map(|moves| moves.len() as u64);
        self.confirm("winning_moves", listed)?;
        // The first two rows alone hold a P-position for each column.
        let p_positions = if wide.rows() == 1 { 1..=1 } else { wide.cols().into()..=positions };
        let values = 0..=bar.cells().min(u16::MAX.into());
        let known = KnownBar {
            bar,
            moves,
            winning_moves: self.within("winning_moves", 0..=wide.rows().into())?.or(listed),
            p_positions: self.within("p_positions", p_positions)?,
            grundy: self.within("grundy", values.clone())?,
            remoteness: self.within("remoteness", values)?,
        };
        match (self.header.subject, listed) {
            (Subject::Rectangles, None) => self.size("winning_moves").map(|_| known),
            (Subject::GrundyValues, _) => self.size("grundy").map(|_| known),
            (_, Some(0)) if bar.cells() > 1 => Err("`moves` is empty".into()),
            _ => Ok(known),
        }
    }

    fn opening(&self) -> Result<Saying, String> {
        let known = self.bar()?;
        let bite = bite_in(known.bar, self.size("move_row")?, self.size("move_col")?)?;
        let (rows, cols) = Opening { bar: known.bar, bite }.eaten();
        self.confirm("bite_rows", Some(rows.into()))?;
        self.confirm("bite_cols", Some(cols.into()))?;
        Ok(Saying::Opening(known, bite))
    }

    fn lower(&self) -> Result<Vec<u32>, String> {
        match self.text("lower")? {
            Some("") => Err("`lower` is empty".into()),
            _ => Ok(self.list("lower")?.unwrap_or_default()),
        }
    }

    fn fate(&self, lower: &[u32]) -> Result<Saying, String> {
        if self.number("grundy")?.is_some_and(|value| value > 0) {
            return Err(OTHER_VALUE.into());
        }
        let lower = Rows::checked(lower).map_err(|error| format!("in `lower`, {error}"))?;
        let word = |name| self.text(name).map(|word| word.unwrap_or("").to_lowercase());
        let kind = word("kind")?;
        let evidence = word("evidence")?;
        // The second row is never shorter than the third.
        let last_q = self.within("last_q", lower.cols().into()..=u32::MAX.into())?;
        self.within("start_q", lower.cols().into()..=u64::MAX)?;
        let pattern = self.list("pattern")?;
        let established = evidence == "proved";
        let listed =
            pattern.as_ref().map(|pattern| pattern.len() as u64).filter(|&length| length > 0);
        self.confirm("period", listed)?;
        let period = self.within("period", 1..=u32::MAX.into())?.or(listed).unwrap_or(0) as u32;
        let pattern = pattern.unwrap_or_default();
        let fate = match (&kind[..], &evidence[..]) {
            // A third row always has a P-position.
            ("finite", "proved") if last_q.is_none() && lower.len() > 1 => Fate::Barren,
            ("finite", "proved") if last_q.is_none() => {
                return Err(format!("`last_q` is empty, so {OTHER_VALUE}"));
            }
            ("finite", "proved") => Fate::Finite { last_q: self.size("last_q")? },
            ("unsettled", "") => Fate::Unsettled,
            ("periodic", "observed") if period == 0 => {
                Fate::Periodic { start_q: 0, period, pattern, established }
            }
            ("periodic", "proved") if period == 0 => {
                return Err("`pattern` and `period` are empty".into());
            }
            ("periodic", "proved" | "observed") => {
                Fate::Periodic { start_q: self.size("start_q")?, period, pattern, established }
            }
            _ => {
                return Err(format!(
                    "chomp writes no line with the kind \"{kind:.40}\" and the evidence \"{evidence:.40}\""
                ));
            }
        };
        Ok(Saying::Fate(lower.to_vec(), fate))
    }
}

fn bite_in(bar: Board, row: u32, col: u32) -> Result<Bite, String> {
    match Board::new(row, col) {
        Ok(corner) if bar.contains(corner) && corner.cells() > 1 => Ok(Bite { row, col }),
        _ => Err(format!("r{row}c{col} is no opening of {bar}")),
    }
}
