//! The flags that say where a table goes, and in what form.

use std::path::PathBuf;

use clap::builder::PossibleValue;

use super::{Done, Failure};
use crate::report::{Format, Style};
use crate::tables::Steps;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "The table")]
pub(super) struct OutputFlags {
    /// Write to this file instead of standard output
    #[arg(id = "output", short, long, global = true, value_name = "FILE")]
    #[arg(help_heading = "Common options")]
    pub file: Option<PathBuf>,
    /// The format of tables [default: csv, or what the file's ending says]
    #[arg(long, global = true, ignore_case = true)]
    pub format: Option<Format>,
    /// Add columns, such as "cols/rows as ratio"
    #[arg(long, global = true, value_name = "EXPR,…", allow_hyphen_values = true)]
    with: Vec<String>,
    /// Only the lines for which this holds
    #[arg(long = "where", global = true, value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Group the lines by these columns or expressions, and count them
    #[arg(long, global = true, value_name = "EXPR,…", allow_hyphen_values = true)]
    by: Vec<String>,
    /// Group only the lines for which this holds
    #[arg(long, global = true, value_name = "EXPR", allow_hyphen_values = true)]
    among: Option<String>,
    /// Add sum(x), min(x), max(x) or mean(x) for each group, or give them for the whole table
    #[arg(long, global = true, value_name = "EXPR,…")]
    summary: Vec<String>,
    /// Lay one value of each bar out as a matrix of rows by columns; --column says which
    #[arg(long, global = true)]
    grid: bool,
    /// Write only this column; a b-file needs it
    #[arg(long, global = true, value_name = "NAME", conflicts_with = "columns")]
    pub column: Option<String>,
    /// Write only these columns, in this order
    #[arg(long, global = true, value_name = "A,B,…", value_delimiter = ',')]
    columns: Vec<String>,
    /// Sort the lines by these columns; -A puts the largest first
    #[arg(
        long,
        global = true,
        value_name = "A,B,…",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    sort: Vec<String>,
    /// A caption for a table in LaTeX, as plain text
    #[arg(long, global = true, value_name = "TEXT", allow_hyphen_values = true)]
    caption: Option<String>,
    /// The key by which \ref finds the table
    #[arg(long, global = true, value_name = "KEY")]
    label: Option<String>,
    /// Number a b-file's lines from this
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    offset: Option<i64>,
}

impl clap::ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Csv, Self::Json, Self::Markdown, Self::Latex, Self::Tabular, Self::Bfile]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (_, names) = Self::NAMES.iter().find(|named| named.0 == *self)?;
        Some(PossibleValue::new(names[0]).aliases(&names[1..]))
    }
}

impl OutputFlags {
    pub fn steps(&self) -> Steps {
        Steps {
            with: self.with.clone(),
            among: self.among.clone(),
            by: self.by.clone(),
            summary: self.summary.clone(),
            filter: self.filter.clone(),
            grid: self.grid,
            sort: self.sort.clone(),
            columns: self.column.iter().chain(&self.columns).cloned().collect(),
        }
    }

    pub fn style(&self) -> Style {
        let format =
            self.format.or(self.file.as_deref().map(Format::of_file)).unwrap_or(Format::Csv);
        Style {
            format,
            caption: self.caption.clone(),
            label: self.label.clone(),
            offset: self.offset,
        }
    }

    /// Refuses, for this `reason`, the flags that shape one table.
    pub fn is_not_for_a_table(&self, reason: &str) -> Done {
        let flags = [
            ("with", !self.with.is_empty()),
            ("where", self.filter.is_some()),
            ("by", !self.by.is_empty()),
            ("among", self.among.is_some()),
            ("summary", !self.summary.is_empty()),
            ("grid", self.grid),
            ("columns", !self.columns.is_empty()),
            ("sort", !self.sort.is_empty()),
            ("caption", self.caption.is_some()),
            ("label", self.label.is_some()),
            ("offset", self.offset.is_some()),
        ];
        let given = flags.into_iter().find(|flag| flag.1);
        given.map_or(Ok(()), |(flag, _)| {
            Err(Failure::Usage(format!("{reason}; leave out --{flag}")))
        })
    }
}
