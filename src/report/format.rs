//! The formats that are written line by line, so that a table need not fit in memory.

use std::io::{self, BufWriter, Write};

use itertools::Itertools;

use super::encoder::Encoder;
use super::tabular::Tabular;
use super::{Format, Output, Style, escape};
use crate::tables::Cell;

const BUFFER: usize = 1 << 16;
/// hyperref names a table's anchor by its number. One that gives its number back needs a name of its
/// own, or links to the next table would lead to it.
const OWN_ANCHOR: &str = concat!(
    r"\ifdefined\thechomptable\else\newcounter{chomptable}\fi\stepcounter{chomptable}%",
    "\n",
    r"\def\theHtable{chomp.\arabic{chomptable}}%",
);

pub(super) struct Lines {
    out: BufWriter<Output>,
    text: Text,
    /// Working space.
    line: Vec<u8>,
}

enum Text {
    /// With whether a comma is yet to be dropped, since no line of JSON has been written.
    Encoded(Encoder, bool),
    Markdown,
    /// With whether it has a caption.
    Longtable(bool),
    Tabular(Tabular),
    Bfile,
}

impl Lines {
    /// Writes the header, of which the `computed` columns are the user's own text. The `first` line tells which columns are numbers. Only a b-file, which
    /// has no headings and travels alone, gets the `caveat`.
    pub fn begin(
        style: &Style,
        output: Output,
        columns: &[String],
        computed: &[String],
        first: &[&Cell],
        caveat: Option<&str>,
    ) -> io::Result<Self> {
        let mut out = BufWriter::with_capacity(BUFFER, output);
        let is_text = (0..columns.len()).map(|at| first.get(at).is_some_and(|x| x.is_text()));
        let text = match style.format {
            Format::Csv => {
                let mut line = Vec::new();
                Encoder::csv()
                    .add_line(&mut line, columns.iter().map(Cell::text).collect_vec().iter());
                out.write_all(&line)?;
                Text::Encoded(Encoder::csv(), false)
            }
            Format::Json => {
                out.write_all(b"[")?;
                Text::Encoded(Encoder::json(columns), true)
            }
            Format::Markdown => {
                writeln!(out, "| {} |", columns.iter().map(|x| escape::markdown(x)).format(" | "))?;
                writeln!(
                    out,
                    "|{}|",
                    is_text.map(|text| if text { "---" } else { "--:" }).format("|")
                )?;
                Text::Markdown
            }
            Format::Latex => {
                begin_longtable(&mut out, columns, computed, is_text, style.latex_caption())?;
                Text::Longtable(style.caption.is_some())
            }
            Format::Tabular => {
                Text::Tabular(Tabular::new(columns, computed, style.latex_caption()))
            }
            Format::Bfile => {
                caveat.map(|caveat| writeln!(out, "# {caveat}")).transpose()?;
                Text::Bfile
            }
        };
        Ok(Self { out, text, line: Vec::new() })
    }

    pub fn write<'a>(&mut self, cells: impl Iterator<Item = &'a Cell>) -> io::Result<()> {
        let Self { out, text, line } = self;
        line.clear();
        match text {
            Text::Encoded(encoder, drops_comma) => {
                encoder.add_line(line, cells);
                out.write_all(&line[usize::from(std::mem::take(drops_comma))..])
            }
            Text::Markdown => {
                writeln!(out, "| {} |", spelt(cells, escape::markdown).format(" | "))
            }
            Text::Longtable(_) => {
                writeln!(out, r"{} \\", spelt(cells, escape::latex).format(" & "))
            }
            Text::Tabular(tabular) => tabular.write(out, &cells.collect_vec()),
            Text::Bfile => writeln!(out, "{}", spelt(cells, str::to_owned).format(" ")),
        }
    }

    /// For one line or more, as its [`Encoder`] has made them.
    pub fn write_encoded(&mut self, text: &[u8]) -> io::Result<()> {
        let Text::Encoded(_, drops_comma) = &mut self.text else {
            unreachable!("it has an encoder")
        };
        self.out.write_all(&text[usize::from(std::mem::take(drops_comma))..])
    }

    pub fn write_term(&mut self, index: i128, term: i128) -> io::Result<()> {
        self.write([index, term].map(|number| Cell::Number(number.to_string())).iter())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Also tells whether the table is too large for its page.
    pub fn end(self) -> io::Result<(Output, bool)> {
        let Self { mut out, text, .. } = self;
        let mut is_too_large = false;
        match text {
            Text::Encoded(Encoder::Json(_), _) => writeln!(out, "\n]")?,
            Text::Longtable(has_caption) => {
                // A longtable takes a number even if no caption shows it.
                let give_back = if has_caption { "" } else { "\\addtocounter{table}{-1}\n" };
                writeln!(out, "\\end{{longtable}}\n{give_back}\\endgroup")?;
            }
            Text::Tabular(tabular) => is_too_large = tabular.end(&mut out)?,
            Text::Encoded(..) | Text::Markdown | Text::Bfile => {}
        }
        Ok((out.into_inner().map_err(|error| error.into_error())?, is_too_large))
    }
}

fn spelt<'a>(
    cells: impl Iterator<Item = &'a Cell>,
    text: fn(&str) -> String,
) -> impl Iterator<Item = String> {
    cells.map(move |cell| match cell {
        Cell::Whole(number) => number.to_string(),
        Cell::Number(number) => number.clone(),
        Cell::Computed(number) => number.to_string(),
        Cell::Text(words) => text(words),
        Cell::Empty | Cell::Unknown => String::new(),
        list => text(&list.to_string()),
    })
}

fn begin_longtable(
    out: &mut impl Write,
    columns: &[String],
    computed: &[String],
    is_text: impl Iterator<Item = bool>,
    caption: Option<String>,
) -> io::Result<()> {
    let align = columns.iter().zip(is_text).map(|(column, text)| match (&column[..], text) {
        ("statement" | "detail" | "moves" | "pattern", _) => {
            r">{\raggedright\arraybackslash}p{0.22\linewidth}"
        }
        (_, true) => "l",
        (_, false) => "r",
    });
    let letters: usize = columns.iter().map(String::len).sum();
    let is_wide = columns.len() > 8 || letters > 50;
    writeln!(out, "% Needs \\usepackage{{array,booktabs,longtable}}\n\\begingroup")?;
    if is_wide {
        writeln!(out, r"\scriptsize\setlength{{\tabcolsep}}{{2pt}}")?;
    }
    // In a wide table, long names are broken into lines at their underscores.
    let heading = |name: &String| match name.contains('_') && is_wide && !computed.contains(name) {
        true => format!(r"\shortstack{{{}}}", name.split('_').map(escape::latex).format(r"\\")),
        false => escape::latex(name),
    };
    let head = format!("\\toprule\n{} \\\\\n\\midrule", columns.iter().map(heading).format(" & "));
    if caption.is_none() {
        writeln!(out, "{OWN_ANCHOR}")?;
    }
    writeln!(out, "\\begin{{longtable}}{{{}}}", align.format(""))?;
    if let Some(caption) = caption {
        writeln!(out, "{caption} \\\\\n{head}\n\\endfirsthead")?;
    }
    writeln!(out, "{head}\n\\endhead\n\\bottomrule\n\\endfoot")
}
