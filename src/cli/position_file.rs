//! Reading positions from a file: one a line, or a CSV from a spreadsheet or from this program.
//!
//! Text lines before the first position are a title or a header, and are named on standard error
//! unless they are a header that we know. Every later line is a position, blank, or an error.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use itertools::Itertools;

use super::Failure;
use super::monitor::say;
use crate::game::Staircase;

const MOST_BYTES: u64 = 1 << 28;
const MOST_TITLE_LINES: usize = 20;
const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

/// A line's number, and what is wrong with it.
type Fault = (usize, String);

/// The cells of a line that spell its position, and what to join them with.
struct Header {
    delimiter: char,
    width: usize,
    cells: Vec<usize>,
    joiner: &'static str,
}

pub(super) fn read(path: &Path) -> Result<Vec<Staircase>, Failure> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
    let mut bytes = Vec::new();
    let mut take = |source: &mut dyn Read| source.take(MOST_BYTES + 1).read_to_end(&mut bytes);
    let size = if is_stdin {
        take(&mut io::stdin())
    } else {
        File::open(path).and_then(|mut x| take(&mut x))
    };
    let size = size.map_err(|error| {
        Failure::Machine(format!("cannot read {name}: {error}; check the name"))
    })?;
    if size as u64 > MOST_BYTES {
        return Err(Failure::usage(format!("{name} is over the limit of 256 MiB; split it")));
    }
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    let skip = |line, text: &str| {
        say(&format!("{name}, line {line}: taken as a title or header: {text:.60?}"))
    };
    parse(&text, skip)
        .map_err(|(line, fault)| Failure::usage(format!("{name}, line {line}: {fault}")))
}

fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || c == '"' || DELIMITERS.contains(&c))
}

fn records(text: &str, delimiter: char) -> csv::StringRecordsIntoIter<&[u8]> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter as u8);
    reader.from_reader(text.as_bytes()).into_records()
}

fn parse(text: &str, mut skip: impl FnMut(usize, &str)) -> Result<Vec<Staircase>, Fault> {
    let lines = || (1..).zip(text.lines()).filter(|(_, line)| !is_blank(line));
    let not_positions =
        lines().take(MOST_TITLE_LINES).take_while(|(_, line)| whole_line(line).is_err());
    let preamble: Vec<_> = not_positions.collect();
    // A line of digits and punctuation alone is a position gone wrong, and no title.
    let has_word = |line: &str| line.contains(char::is_alphabetic);
    for (at, &(number, line)) in preamble.iter().take_while(|x| has_word(x.1)).enumerate() {
        if let Some(header) = Header::recognise(line).map_err(|fault| (number, fault))? {
            preamble[..at].iter().for_each(|&(number, line)| skip(number, line));
            return header
                .read(text.splitn(number + 1, '\n').nth(number).unwrap_or(""), number + 1);
        }
    }
    let is_title = |line: &str| {
        let start = line.trim_start_matches(|c: char| !c.is_alphanumeric());
        let letters = line.chars().filter(|c| c.is_alphabetic()).count();
        let words = line.split(|c: char| c.is_whitespace() || c == '"' || DELIMITERS.contains(&c));
        let (numbers, others): (Vec<_>, Vec<_>) =
            words.filter(|x| !x.is_empty()).partition(|x| x.parse::<u64>().is_ok());
        // `NaN,3,2` is a position gone wrong too.
        numbers.len() <= others.len()
            && (start.starts_with(char::is_alphabetic) && letters >= 2 || letters >= 5)
    };
    let titles = preamble.iter().take_while(|(_, line)| is_title(line)).count();
    let positions =
        lines().skip(titles).map(|(number, line)| whole_line(line).map_err(|x| (number, x)));
    let positions: Vec<_> = positions.collect::<Result<_, _>>()?;
    if positions.is_empty() {
        return Err((1, "there are no positions; write one a line, such as 5,3,2".into()));
    }
    preamble[..titles].iter().for_each(|&(number, line)| skip(number, line));
    Ok(positions)
}

/// A line that is all one position, in one cell or in many.
fn whole_line(line: &str) -> Result<Staircase, String> {
    let quoted: Vec<_> =
        line.split('"').skip(1).step_by(2).filter(|cell| !is_blank(cell)).collect();
    let unquoted = line.replace('"', "");
    let is_list = |cell: &&str| cell.trim().contains([' ', ',', ';']);
    let other_cells = || !is_blank(&line.split('"').step_by(2).join("")) || quoted.len() > 1;
    if quoted.iter().any(is_list) && other_cells() {
        return Err("it is unclear which cell is the position; head that column `position`".into());
    }
    // A tab separates cells, so two in a row leave a cell empty.
    let cells =
        unquoted.trim().replace(['\t', '|'], if unquoted.contains([',', ';']) { " " } else { "," });
    cells.parse().map_err(|error| format!("{error}"))
}

impl Header {
    fn recognise(line: &str) -> Result<Option<Self>, String> {
        for delimiter in
            DELIMITERS.into_iter().sorted_by_key(|&x| std::cmp::Reverse(line.matches(x).count()))
        {
            let Some(Ok(record)) = records(line, delimiter).next() else { continue };
            let plain = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
            let names: Vec<_> = record.iter().map(plain).collect();
            let find = |wanted: &[&str]| {
                let found =
                    names.iter().positions(|name| wanted.contains(&&name[..])).at_most_one();
                found.map_err(|_| format!("two columns are headed `{}`; keep one", wanted[0]))
            };
            let mut rows = Vec::new();
            while let Some(at) = find(&[&format!("row{}", rows.len() + 1)])? {
                rows.push(at);
            }
            let is_row =
                |name: &&String| name.strip_prefix("row").is_some_and(|k| k.parse::<u32>().is_ok());
            if names.iter().filter(is_row).count() > rows.len() {
                return Err(format!("the column row_{} is missing", rows.len() + 1));
            }
            let (cells, joiner) =
                match (find(&["position", "positions"])?, find(&["rows"])?, find(&["cols"])?) {
                    _ if !rows.is_empty() && find(&["position"])?.is_none() => (rows, ","),
                    (_, Some(rows), Some(cols)) if find(&["position"])?.is_none() => {
                        (vec![rows, cols], "x")
                    }
                    (Some(position), ..)
                        if names[position] == "position"
                            || names.iter().filter(|x| !x.is_empty()).count() == 1 =>
                    {
                        (vec![position], "")
                    }
                    _ => continue,
                };
            let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
            return Ok(Some(Self { delimiter, width, cells, joiner }));
        }
        Ok(None)
    }

    fn read(&self, body: &str, first_line: usize) -> Result<Vec<Staircase>, Fault> {
        if self.width == 1 && self.joiner.is_empty() {
            let lines = (first_line..).zip(body.lines()).filter(|(_, line)| !is_blank(line));
            return lines
                .map(|(number, line)| whole_line(line).map_err(|fault| (number, fault)))
                .collect();
        }
        let mut positions = Vec::new();
        for record in records(body, self.delimiter) {
            let record = record.map_err(|error| (first_line, error.to_string()))?;
            // The reader's position is before any empty lines that it skipped.
            let line = record.position().map_or(first_line, |at| {
                let skipped = body[at.byte() as usize..].bytes().take_while(|&byte| byte == b'\n');
                first_line + at.line() as usize - 1 + skipped.count()
            });
            if record.iter().all(str::is_empty) {
                continue;
            }
            if record.iter().skip(self.width).any(|cell| !cell.is_empty()) {
                return Err((
                    line,
                    "there are more cells than headings; quote a position that has commas".into(),
                ));
            }
            let text = self.cells.iter().map(|&at| record.get(at).unwrap_or("")).join(self.joiner);
            positions.push(text.parse().map_err(|error| (line, format!("{error}")))?);
        }
        Ok(positions)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, usize> {
        parse(text, |_, _| ()).map(|positions| positions.iter().join("/")).map_err(|fault| fault.0)
    }

    #[test]
    fn reads_files_as_they_are_saved() {
        for text in [
            "5 3 2\n4 1",
            "\n[5, 3, 2]\n\n(4,1,0)\n",
            "5;3;2;;\n;;;;\n4;1;;;\n",
            "5\t3\t2\n4\t1\t\n",
            "\"5\",\"3\",\"2\"\n\"4\",\"1\",\"\"\n",
            "\"5,3,2\",\n\"4,1\",\n",
            "My positions, 2026\n\na,b,c\n5,3,2\n4,1,\n",
            "Position\n5,3,2\n4,1\n",
            "2026 results\nid; Position ;note\n1;5,3,2;\"a\nb\"\n\n2;4 1\n",
            "position,outcome,winning_moves,moves\n5 3 2,P,0,\n4 1,N,1,r1c3\n",
            "Row 2,row_1,ROW_3,outcome\n3,5,2,P\n1,4,0,N\n",
        ] {
            assert_eq!(read(text).as_deref(), Ok("5 3 2/4 1"), "{text}");
        }
        assert_eq!(read("rows,cols,positions\n2,3,10\n").as_deref(), Ok("3 3"));
    }

    #[test]
    fn gives_the_line_of_anything_doubtful() {
        for (text, line) in [
            ("2,3,5\n4,1", 1),
            ("5,3,x\n4,1", 1),
            ("NaN,3,2\n4,1", 1),
            ("#DIV/0! 3 2\n4,1", 1),
            ("l0,3,2\n4,1", 1),
            ("5,3,2\n\ntotal\n", 3),
            ("5\t\t2", 1),
            ("\"5,3\",2\n", 1),
            ("just words\n", 1),
            ("position,note\n\n\n5 3,a\n\n5,3,2,b\n", 6),
            ("row_1,row_2,row_3\n5,,2\n", 2),
            ("row_1,row_3\n5,2\n", 1),
            ("position,position\n5,2\n", 1),
        ] {
            assert_eq!(read(text), Err(line), "{text}");
        }
    }
}
