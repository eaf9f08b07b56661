//! Reading a graph or an order, which has one or two names on each line.
//!
//! Any word can be a name, so a header or a title does not stand out as it does above numbers. Whatever
//! could be read in two ways is refused.

mod doubts;
mod foreign;
mod header;
mod layout;
mod names;
mod reader;
mod refusal;

use std::path::Path;

use self::reader::Reader;
use super::text;
use crate::poset::Pairs;
use crate::{Error, Solver};

/// What a file of a graph or an order holds.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct PairFile {
    /// Its names and pairs.
    pub pairs: Pairs,
    /// What was inferred, such as a title. Show these to the user.
    pub remarks: Vec<String>,
}

/// What the user says about a file of pairs. By default the file has to tell.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PairOptions {
    /// Whether the first line is a header or a count, and no part of the order.
    pub header: Option<bool>,
    /// The two columns with the pairs, by heading or by number from 1.
    pub fields: Vec<String>,
    /// Whether the pairs are edges, whose ends can come either way round.
    pub is_graph: bool,
}

/// Writes an option and its value as the user would, for a message.
pub(crate) type SpellOption<'a> = &'a dyn Fn(&str, &str) -> String;

impl PairFile {
    /// Reads a file within the solver's memory. `-` is standard input. A line that is at fault, or that
    /// can be read in two ways, is an [`Error::Request`] that names it.
    pub fn read(solver: &Solver, path: &Path) -> Result<Self, Error> {
        Self::read_with(solver, path, &PairOptions::default())
    }

    /// The same for a file that does not say enough by itself.
    pub fn read_with(solver: &Solver, path: &Path, options: &PairOptions) -> Result<Self, Error> {
        let spell = |name: &str, value: &str| format!("the option `{name}` as {value}");
        Self::of_source(solver, text::open(path)?, options, &spell)
    }

    pub(crate) fn of_source(
        solver: &Solver,
        source: text::Source,
        options: &PairOptions,
        spell: SpellOption,
    ) -> Result<Self, Error> {
        let name = source.name;
        let text = text::read_named(&name, source.bytes, solver.settings().memory)?;
        let mut file = Reader::read(&text, options).map_err(|x| x.into_error(&name, spell))?;
        for remark in &mut file.remarks {
            *remark = format!("{name}, {remark}");
        }
        Ok(file)
    }
}

#[cfg(test)]
mod tests;
