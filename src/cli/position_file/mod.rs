//! Reading positions from a file: one a line, or a CSV from a spreadsheet or from this program.
//!
//! Text lines before the first position are a title or a header, and are named on standard error
//! unless they are a header that we know. Every later line is a position, blank, or an error.

mod header;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use itertools::Itertools;

use self::header::Header;
use super::Failure;
use super::monitor::say;
use crate::game::Staircase;

const MOST_BYTES: u64 = 1 << 28;
const MOST_TITLE_LINES: usize = 20;
const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

/// A line's number, and what is wrong with it.
type Fault = (usize, String);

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
        say(&format!("{name}, line {line}: taken as a title or header: \"{text:.60}\""))
    };
    parse(&text, skip)
        .map_err(|(line, fault)| Failure::usage(format!("{name}, line {line}: {fault}")))
}

fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || c == '"' || DELIMITERS.contains(&c))
}

fn parse(text: &str, mut skip: impl FnMut(usize, &str)) -> Result<Vec<Staircase>, Fault> {
    let lines = || (1..).zip(text.lines()).filter(|(_, line)| !is_blank(line));
    let not_positions =
        lines().take(MOST_TITLE_LINES).take_while(|(_, line)| whole_line(line).is_err());
    let preamble: Vec<_> = not_positions.collect();
    // A line of digits and punctuation alone is a position gone wrong, and no title.
    let worded = preamble.iter().take_while(|(_, line)| line.contains(char::is_alphabetic)).count();
    // From the last, since a title can be the word "Positions".
    for (at, &(number, line)) in preamble[..worded].iter().enumerate().rev() {
        if let Some(header) = Header::recognise(line).map_err(|fault| (number, fault))? {
            preamble[..at].iter().for_each(|&(number, line)| skip(number, line));
            return header
                .read(text.splitn(number + 1, '\n').nth(number).unwrap_or(""), number + 1);
        }
    }
    let titles = preamble.iter().take_while(|(_, line)| is_title(line)).count();
    if let Some(&(number, line)) = preamble[..titles].last()
        && let Some(first) = line.split(DELIMITERS).next().filter(|&first| first != line)
        && ["id", "index", "no", "number", "#"]
            .contains(&&*first.trim_matches([' ', '"', '.']).to_lowercase())
    {
        return Err((
            number,
            "the first column is no row; head the rows row_1, row_2 and so on".into(),
        ));
    }
    let positions =
        lines().skip(titles).map(|(number, line)| whole_line(line).map_err(|x| (number, x)));
    let positions: Vec<_> = positions.collect::<Result<_, _>>()?;
    if positions.is_empty() {
        return Err((1, "there are no positions; write one a line, such as 5,3,2".into()));
    }
    preamble[..titles].iter().for_each(|&(number, line)| skip(number, line));
    Ok(positions)
}

/// Whether a line is mostly words. `NaN,3,2` and `5,3 # mine` are positions gone wrong.
fn is_title(line: &str) -> bool {
    let words =
        line.split(|c: char| c.is_whitespace() || "\"()[]".contains(c) || DELIMITERS.contains(&c));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let is_number = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic)
    };
    let starts_as_position = matches!(words[..], [first, second, ..] if is_number(first) && !second.contains(char::is_alphabetic));
    let letters = line.chars().filter(|c| c.is_alphabetic()).count();
    letters >= 2
        && !starts_as_position
        && 2 * words.iter().filter(|word| is_number(word)).count() <= words.len()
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
            "Positions,,\nrow_1,row_2,row_3\n5,3,2\n4,1,\n",
            "2026 results\n5,3,2\n4,1",
            "Position\n5,3,2\n4,1\n",
            "2026 results\nid; Position ;note\n1;5,3,2;\"a\nb\"\n\n2;4 1\n",
            "position,outcome,winning_moves,moves\n5 3 2,P,0,\n4 1,N,1,r1c3\n",
            "Row 2,row_1,ROW_3,outcome\n3,5,2,P\n1,4,0,N\n",
        ] {
            assert_eq!(read(text).as_deref(), Ok("5 3 2/4 1"), "{text}");
        }
        assert_eq!(read("rows,columns,positions\n2,3,1\n").as_deref(), Ok("3 3"));
        assert_eq!(read("position,move_row,move_col\n2,1,2\n").as_deref(), Ok("2"));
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
            ("5,3 # the first one\n4,1", 1),
            ("id,a,b\n9,5,3", 1),
            ("position,comment\n5,3\n", 2),
            ("position,outcome,winning_moves\n5,3,2\n", 2),
            ("row_1,row_2,rwo_3\n5,3,2\n", 2),
            ("position,note\n5 3,\"abc\n4 1,x\n", 2),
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
