//! A booktabs `tabular` for a paper, in type that is small enough for it to fit.
//!
//! It needs no other package, so nothing scales it. Its width is estimated here from that of
//! Computer Modern's letters, and LaTeX picks a size by comparing that with the line.

use std::io::{self, Write};

use itertools::Itertools;

use super::escape;
use crate::game::{Bite, Board, Part};
use crate::tables::{Cell, Description};

/// More lines than a page holds. The first so many decide the layout.
const MOST_HELD: usize = 100;
/// In points: a line of an article in two columns and in one, and the room under a caption.
const NARROW_LINE: f32 = 225.0;
const PAGE_WIDTH: f32 = 345.0;
const PAGE_HEIGHT: f32 = 490.0;
/// Longer text is broken into lines of this many ems.
const PARAGRAPH: f32 = 11.5;

/// A size of type. Small type is drawn wider, so its em is more than its size.
#[derive(Clone, Copy)]
struct Size {
    points: f32,
    em: f32,
    /// On each side of a column.
    gap: f32,
}

/// The first stands for the document's own size, which can be 12 points.
const SIZES: [Size; 6] = [
    Size { points: 12.0, em: 10.0, gap: 6.0 },
    Size { points: 9.0, em: 9.25, gap: 3.0 },
    Size { points: 8.0, em: 8.5, gap: 2.5 },
    Size { points: 7.0, em: 8.0, gap: 1.5 },
    Size { points: 6.0, em: 7.35, gap: 0.8 },
    Size { points: 5.0, em: 6.85, gap: 1.0 },
];
/// A table shrinks only this far to be short enough.
const SMALLEST_FOR_HEIGHT: usize = 3;

/// A cell in LaTeX.
#[derive(Default)]
struct Entry {
    latex: String,
    ems: f32,
    lines: usize,
    is_text: bool,
}

pub(super) struct Tabular {
    columns: Vec<String>,
    /// Those whose headings are the user's own text.
    computed: Vec<String>,
    caption: Option<String>,
    held: Vec<Vec<Entry>>,
    /// Once the head is written: what closes the table, and whether it is too large.
    ending: Option<(String, bool)>,
}

fn ems(text: &str) -> f32 {
    let each = text.chars().map(|c| match c {
        ',' | '.' | 'i' | 'l' => 0.29,
        ' ' | '-' => 0.34,
        '(' | ')' | 'r' | 's' | 't' | 'f' | 'j' => 0.4,
        '0'..='9' | 'a' | 'c' | 'e' | 'g' | 'o' => 0.5,
        'm' | 'w' | 'M' | 'W' | '×' => 0.95,
        'a'..='z' => 0.56,
        _ => 0.78,
    });
    each.sum()
}

impl Entry {
    fn words(text: &str) -> Self {
        let latex = escape::latex(text);
        let ems = ems(text);
        if ems <= PARAGRAPH {
            return Self { latex, ems, lines: 1, is_text: true };
        }
        let latex = format!(r"\parbox[t]{{{PARAGRAPH}em}}{{\raggedright {latex}\strut}}");
        Self {
            latex,
            ems: PARAGRAPH,
            lines: (1.2 * ems / PARAGRAPH).ceil() as usize,
            is_text: true,
        }
    }

    fn stack(lines: &[String], align: char) -> Self {
        if lines.len() < 2 {
            return Self::words(&lines.concat());
        }
        let latex = lines.iter().map(|line| escape::latex(line)).join(r"\\");
        let ems = lines.iter().map(|line| ems(line)).fold(0.0, f32::max);
        Self {
            latex: format!(r"\shortstack[{align}]{{{latex}}}"),
            ems,
            lines: lines.len(),
            is_text: true,
        }
    }

    /// The same, with the first line level with the rest of the row.
    fn hanging(lines: &[String]) -> Self {
        let boxes = lines.iter().map(|line| format!(r"\hbox{{\strut{line}}}")).format("");
        match Self::stack(lines, 'l') {
            single if single.lines == 1 => single,
            stack => Self { latex: format!(r"\vtop{{{boxes}}}"), ..stack },
        }
    }

    fn of(column: &str, cell: &Cell) -> Self {
        match cell {
            Cell::Empty | Cell::Unknown => Self::default(),
            Cell::Whole(number) => Self { is_text: false, ..Self::words(&number.to_string()) },
            Cell::Number(number) => {
                let power = |(digits, power)| format!(r"{digits} \times 10^{{{power}}}");
                let math = number.split_once('e').map_or_else(|| number.clone(), power);
                Self {
                    latex: format!("${math}$"),
                    ems: ems(number) + 1.0,
                    lines: 1,
                    is_text: false,
                }
            }
            Cell::Computed(number) => Self::of(column, &Cell::Number(number.to_string())),
            Cell::Sum(sum) => {
                let part = |part: &Part| match part {
                    Part::Position(position) => {
                        format!("({})", position.rows().iter().format(", "))
                    }
                    heap => heap.to_string(),
                };
                Self::words(&sum.parts().iter().map(part).join(" + "))
            }
            Cell::Move(bite) => Self::words(&pair(*bite)),
            Cell::Position(rows) if rows.is_empty() => Self::words("empty"),
            Cell::Position(rows) => Self::words(&format!("({})", rows.iter().format(", "))),
            Cell::Numbers(numbers) => Self::words(&numbers.iter().join(", ")),
            Cell::Names(_) => Self::words(&cell.to_string()),
            // In the grid, whose headings are numbers, one move stands under another.
            Cell::Moves(moves) if column.parse::<u32>().is_ok() => {
                Self::hanging(&moves.iter().copied().map(pair).collect_vec())
            }
            Cell::Moves(moves) => Self::words(&moves.iter().copied().map(pair).join(", ")),
            Cell::Text(text) if ["boards", "first_counterexample"].contains(&column) => {
                Self::words(&text.split(' ').map(for_print).join(" "))
            }
            Cell::Text(text) if ["move", "moves"].contains(&column) => {
                Self::words(&text.replace(' ', ", ").replace('_', " "))
            }
            Cell::Text(text) => Self::words(text),
        }
    }
}

fn pair(Bite { row, col }: Bite) -> String {
    format!("({row}, {col})")
}

/// `6x13` and `r4c12` as a paper has them.
fn for_print(word: &str) -> String {
    let bite = || {
        let (row, col) = word.strip_prefix('r')?.split_once('c')?;
        Some(pair(Bite { row: row.parse().ok()?, col: col.parse().ok()? }))
    };
    let bar = word.parse::<Board>().ok().map(|_| word.replace('x', "×"));
    bar.or_else(bite).unwrap_or_else(|| word.into())
}

fn heading(column: &str) -> String {
    if let Some(heading) = Description::of(column).heading {
        return heading.into();
    }
    let whole = |word| match word {
        "col" => "column",
        "cols" => "columns",
        word => word,
    };
    let mut words = column.split('_').map(whole).join(" ");
    words[..1].make_ascii_uppercase();
    words
}

impl Tabular {
    pub fn new(columns: &[String], computed: &[String], caption: Option<String>) -> Self {
        Self {
            columns: columns.into(),
            computed: computed.into(),
            caption,
            held: Vec::new(),
            ending: None,
        }
    }

    /// Where `move_col` follows `move_row`. The two make one column.
    fn move_col(&self) -> Option<usize> {
        self.columns.windows(2).position(|two| two == ["move_row", "move_col"]).map(|at| at + 1)
    }

    pub fn write(&mut self, out: &mut impl Write, cells: &[&Cell]) -> io::Result<()> {
        let mut line = self.columns.iter().zip(cells).map(|x| Entry::of(x.0, x.1)).collect_vec();
        if let Some(at) = self.move_col() {
            line.remove(at);
            line[at - 1] = Entry::words(&format!("({}, {})", cells[at - 1], cells[at]));
        }
        self.held.push(line);
        if self.ending.is_some() || self.held.len() > MOST_HELD {
            self.release(out)
        } else {
            Ok(())
        }
    }

    /// Tells whether the table is too large for a page.
    pub fn end(mut self, out: &mut impl Write) -> io::Result<bool> {
        self.release(out)?;
        let (closing, is_too_large) = self.ending.unwrap_or_default();
        writeln!(out, "\\bottomrule\n\\end{{tabular}}%\n{closing}").map(|()| is_too_large)
    }

    fn release(&mut self, out: &mut impl Write) -> io::Result<()> {
        if self.ending.is_none() {
            self.ending = Some(self.begin(out)?);
        }
        self.held.drain(..).try_for_each(|line| write_line(out, &line))
    }

    fn width(&self, head: &[Entry], size: Size) -> f32 {
        let widest = |at: usize| self.held.iter().map(|x| x[at].ems).fold(head[at].ems, f32::max);
        (0..head.len()).map(widest).sum::<f32>() * size.em
            + 2.0 * size.gap * (head.len() - 1) as f32
    }

    fn begin(&self, out: &mut impl Write) -> io::Result<(String, bool)> {
        let in_words = |x: &String| if self.computed.contains(x) { x.clone() } else { heading(x) };
        let mut headings = self.columns.iter().map(in_words).collect_vec();
        if let Some(at) = self.move_col() {
            headings.splice(at - 1..=at, ["Move".into()]);
        }
        let align = |at: usize| if self.held.iter().any(|x| x[at].is_text) { 'l' } else { 'r' };
        let mut head = headings.iter().map(|words| Entry::words(words)).collect_vec();
        if self.width(&head, SIZES[0]) > NARROW_LINE {
            let words = |heading: &str| heading.split(' ').map(String::from).collect_vec();
            let long = headings.iter().enumerate().filter(|x| x.1.len() > 8);
            long.for_each(|(at, heading)| head[at] = Entry::stack(&words(heading), align(at)));
        }
        let height = |line: &Vec<Entry>| line.iter().map(|x| x.lines).max().unwrap_or(1);
        let lines = self.held.iter().chain([&head]).map(height).sum::<usize>() as f32;
        let first = SIZES[..=SMALLEST_FOR_HEIGHT]
            .iter()
            .position(|x| 1.2 * x.points * lines <= PAGE_HEIGHT);

        let float = if self.width(&head, SIZES[2]) > NARROW_LINE { "table*" } else { "table" };
        writeln!(out, r"% Needs \usepackage{{booktabs}}")?;
        match &self.caption {
            Some(caption) => {
                writeln!(out, "\\begin{{{float}}}[tp]\n\\centering\n{caption}\n\\smallskip")?
            }
            None => writeln!(out, r"\begingroup")?,
        }
        self.choose_size(out, &head, first.unwrap_or(0))?;
        let aligns = (0..head.len()).map(align).format("");
        writeln!(out, "\\begin{{tabular}}{{@{{}}{aligns}@{{}}}}\n\\toprule")?;
        write_line(out, &head)?;
        writeln!(out, r"\midrule")?;
        let closing =
            self.caption.as_ref().map_or(r"\endgroup".into(), |_| format!(r"\end{{{float}}}"));
        Ok((closing, first.is_none() || self.width(&head, SIZES[5]) > PAGE_WIDTH))
    }

    /// Starts from the size `first`, and takes each smaller one if the line is too short.
    fn choose_size(&self, out: &mut impl Write, head: &[Entry], first: usize) -> io::Result<()> {
        let select = |Size { points, gap, .. }| {
            format!(
                r"\fontsize{{{points}}}{{{:.1}}}\selectfont\setlength{{\tabcolsep}}{{{gap}pt}}",
                1.2 * points
            )
        };
        // A table that is only too long keeps its columns well apart.
        let roomy = (first > 0).then_some(Size { gap: SIZES[0].gap, ..SIZES[first] });
        roomy.map(|size| writeln!(out, "{}%", select(size))).transpose()?;
        for (at, (size, next)) in (first..).zip(roomy.iter().chain(&SIZES[first..]).tuple_windows())
        {
            let width = 1.01 * self.width(head, *size);
            let (limit, is_wide) = match at {
                0 => (format!("{:.1}em", width / SIZES[0].em), 1.2 * width > NARROW_LINE),
                _ => (format!("{width:.0}pt"), width > NARROW_LINE),
            };
            if is_wide {
                writeln!(out, r"\ifdim\linewidth<{limit} {}\fi", select(*next))?;
            }
        }
        Ok(())
    }
}

fn write_line(out: &mut impl Write, line: &[Entry]) -> io::Result<()> {
    writeln!(out, r"{} \\", line.iter().map(|entry| &entry.latex).format(" & "))
}
