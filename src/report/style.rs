//! The format of a table, and what goes with it.

use std::path::Path;
use std::str::FromStr;

use itertools::Itertools;

use super::escape;
use crate::Error;

/// How a table is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Commas between cells, under a header.
    Csv,
    /// A list with an object for each row.
    Json,
    /// A pipe table.
    Markdown,
    /// A booktabs `longtable`, which breaks across pages. Its cells are those of CSV.
    Latex,
    /// A booktabs `tabular` for a paper, with words for headings and moves like (4, 12).
    Tabular,
    /// An index and a term on each line, as the OEIS takes a sequence.
    Bfile,
}

impl Format {
    /// Each with its name, and then its other names.
    pub(crate) const NAMES: [(Self, &[&str]); 6] = [
        (Self::Csv, &["csv"]),
        (Self::Json, &["json"]),
        (Self::Markdown, &["markdown", "md"]),
        (Self::Latex, &["latex", "tex"]),
        (Self::Tabular, &["tabular"]),
        (Self::Bfile, &["bfile", "b-file"]),
    ];

    /// The usual ending of a file's name, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Json => "json",
            Self::Markdown => "md",
            Self::Latex | Self::Tabular => "tex",
            Self::Bfile => "txt",
        }
    }

    /// That of a file's name if it ends in `.json`, `.md` or `.tex`, and otherwise CSV.
    pub fn of_file(path: &Path) -> Self {
        let ending = path.extension().unwrap_or_default();
        let mut formats = [Self::Json, Self::Markdown, Self::Latex].into_iter();
        formats.find(|x| ending.eq_ignore_ascii_case(x.extension())).unwrap_or(Self::Csv)
    }

    /// Whether it is for people to read, and not for programs.
    pub fn is_for_print(self) -> bool {
        matches!(self, Self::Markdown | Self::Latex | Self::Tabular)
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim().to_lowercase();
        let all = Self::NAMES.iter().map(|x| x.1[0]).join(", ");
        let found = Self::NAMES.iter().find(|x| x.1.contains(&&name[..])).map(|x| x.0);
        found
            .ok_or_else(|| Error::request(format!("there is no format {text:?}; use one of {all}")))
    }
}

/// A format with its details. Make one from a [`Format`], and then set them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Style {
    /// The format.
    pub format: Format,
    /// For either LaTeX format: plain text, which makes the table a numbered one.
    pub caption: Option<String>,
    /// The key by which `\ref` finds a table that has a caption.
    pub label: Option<String>,
    /// For a b-file: the index of its first line, whatever the other columns say.
    pub offset: Option<i64>,
}

impl From<Format> for Style {
    fn from(format: Format) -> Self {
        Self { format, caption: None, label: None, offset: None }
    }
}

impl Style {
    pub(super) fn check(&self) -> Result<(), Error> {
        let is_latex = matches!(self.format, Format::Latex | Format::Tabular);
        Err(Error::request(if !is_latex && (self.caption.is_some() || self.label.is_some()) {
            "a caption and a label need the format `tabular` or `latex`"
        } else if self.label.is_some() && self.caption.is_none() {
            "a label needs a caption, which gives the table its number"
        } else if self.offset.is_some() && self.format != Format::Bfile {
            "an offset needs the format `bfile`"
        } else {
            return Ok(());
        }))
    }

    /// The caption and the label, in LaTeX.
    pub(super) fn latex_caption(&self) -> Option<String> {
        let label = self.label.iter().map(|x| format!(r"\label{{{}}}", escape::label(x)));
        Some(format!(r"\caption{{{}}}{}", escape::latex(self.caption.as_ref()?), label.format("")))
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let changed =
            self.label.as_ref().filter(|&x| *x != escape::label(x)).map(|x| escape::label(x));
        let strange =
            self.caption.iter().flat_map(|x| x.chars()).find(|&c| !escape::is_printable(c));
        let label =
            changed.map(|x| format!("LaTeX cannot take that label, so it is written `{x}`"));
        let caption = strange
            .map(|c| format!("the caption has `{c}`, for which pdflatex needs a further package"));
        label.into_iter().chain(caption).collect()
    }

    /// The same for headings that the user has written.
    pub(super) fn warning_for(&self, headings: &[String]) -> Option<String> {
        let strange = headings.iter().flat_map(|x| x.chars()).find(|&c| !escape::is_printable(c));
        let strange = strange.filter(|_| matches!(self.format, Format::Latex | Format::Tabular));
        strange.map(|c| format!("a heading has `{c}`, for which pdflatex needs a further package"))
    }
}
