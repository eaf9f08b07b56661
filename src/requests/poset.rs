//! Chomp on other orders.

use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::builder::BoolishValueParser;
use itertools::Itertools;

use super::{Conclusion, Heading, Output, Request, Weight};
use crate::poset::{Poset, PosetError, number};
use crate::report::{self, GraphFile, PairFile, PairOptions};
use crate::tables::{Growth, PosetLines, PosetPosition, PosetTable, Row, Series};
use crate::{Error, Solver};

const MOST_NUMBERS: u128 = 1_000_000;

/// An argument, which may stand for several orders or for a file that is not yet read.
#[derive(Clone, Debug)]
pub enum PosetArgument {
    One(Poset),
    Divisors(RangeInclusive<u128>),
    Graph(PathBuf),
    Graph6(PathBuf),
    Order(PathBuf),
}

impl FromStr for PosetArgument {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, rest) = text.split_once(':').unwrap_or_default();
        let ends = ["...", "..=", "..", "…", "-", "–"].iter().find_map(|to| rest.split_once(to));
        match (&kind.trim().to_lowercase()[..], ends) {
            ("graph" | "graph6" | "sparse6" | "order", _) if rest.trim().is_empty() => {
                Err("name a file after the colon".into())
            }
            ("graph", _) => Ok(Self::Graph(rest.trim_start().into())),
            ("graph6" | "sparse6", _) => Ok(Self::Graph6(rest.trim_start().into())),
            ("order", _) => Ok(Self::Order(rest.trim_start().into())),
            ("divisors", Some((first, last))) => match number(first).zip(number(last)) {
                Some((first, last)) if first <= last => Ok(Self::Divisors(first..=last)),
                Some(_) => {
                    Err("a range has its smaller number first, as in divisors:1..1000".into())
                }
                None => Err(PosetError::Number.to_string()),
            },
            _ => text.parse().map(Self::One).map_err(|error: PosetError| error.to_string()),
        }
    }
}

impl PosetArgument {
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Graph(path) | Self::Graph6(path) | Self::Order(path) => Some(path),
            Self::One(_) | Self::Divisors(_) => None,
        }
    }

    fn growth(&self, is_inside: bool) -> Growth {
        match self {
            Self::Divisors(numbers) => Growth::Numbers(numbers.clone()),
            Self::One(poset) if is_inside && let Some(sides) = poset.sides() => {
                Growth::Sides(sides.into())
            }
            _ => Growth::Fixed,
        }
    }
}

#[derive(Debug, clap::Args)]
pub struct Posets {
    /// A box such as 3x3x5, divisors:720, divisors:1..1000, subsets:6, subsets:7,3, graph:FILE,
    /// graph6:FILE or order:FILE; the file - is standard input
    #[arg(required = true, value_name = "POSET")]
    pub posets: Vec<PosetArgument>,
    /// A line for each box inside a box, or for each divisor of a number
    #[arg(long)]
    pub inside: bool,
    /// List the P-positions instead, each as its maximal elements
    #[arg(long)]
    pub list: bool,
    /// Whether the first line of a file of pairs is a header or a count, and no part of the order
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(hide_possible_values = true)]
    pub header: Option<bool>,
    /// The two columns of a file that hold the pairs, by heading or by number from 1
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub fields: Vec<String>,
}

/// The orders of the arguments, as far as they are known before any is solved.
#[derive(Default)]
struct Orders {
    known: Vec<Poset>,
    /// One for each argument.
    parts: Vec<Part>,
    has_pair_file: bool,
    remarks: Vec<String>,
}

enum Part {
    /// Some of the known orders.
    Known(Range<usize>),
    Arriving(Box<GraphFile>),
}

impl Posets {
    fn lines(&self, output: &dyn Output) -> Result<PosetLines, Error> {
        let mut lines = if self.inside { PosetLines::new().inside() } else { PosetLines::new() };
        if needs_grundy(output) {
            lines = lines.with_grundy();
        }
        if self.list && lines != PosetLines::new() {
            let [list, inside] = ["list", "inside"].map(|x| output.option(x, ""));
            return Err(Error::request(format!("{list} goes with neither {inside} nor grundy")));
        }
        Ok(if output.steps().may_use("p_positions") { lines } else { lines.without_p_positions() })
    }

    fn orders(&self, solver: &Solver, output: &dyn Output) -> Result<Orders, Error> {
        let files = self.posets.iter().filter_map(PosetArgument::file);
        if files.filter(|&file| file == Path::new("-")).count() > 1 {
            return Err(Error::request("standard input can be read only once"));
        }
        let mut orders = Orders::default();
        for argument in &self.posets {
            let first = orders.known.len();
            let mut arriving = None;
            match argument {
                PosetArgument::One(poset) => orders.known.push(poset.clone()),
                PosetArgument::Divisors(numbers) => orders.add_numbers(numbers.clone())?,
                PosetArgument::Graph6(path) => arriving = Some(GraphFile::open(path)?),
                PosetArgument::Graph(path) | PosetArgument::Order(path) => {
                    let is_graph = matches!(argument, PosetArgument::Graph(_));
                    let mut source = report::open(path)?;
                    if is_graph && GraphFile::is_declared(&mut source)? {
                        arriving = Some(source.into());
                    } else {
                        let fields = self.fields.clone();
                        let options = PairOptions { header: self.header, fields, is_graph };
                        let spell = |name: &str, value: &str| output.option(name, value);
                        let file = PairFile::of_source(solver, source, &options, &spell)?;
                        orders.add_pairs(file, path, is_graph)?;
                    }
                }
            }
            orders.parts.push(match arriving {
                Some(file) => Part::Arriving(Box::new(file)),
                None => Part::Known(first..orders.known.len()),
            });
        }
        if !orders.has_pair_file && (self.header.is_some() || !self.fields.is_empty()) {
            let [header, fields] = ["header", "fields"].map(|name| output.option(name, ""));
            return Err(Error::request(format!("{header} and {fields} are for files of pairs")));
        }
        Ok(orders)
    }
}

fn needs_grundy(output: &dyn Output) -> bool {
    output.steps().names().contains(&"grundy".into())
}

impl Orders {
    fn add_numbers(&mut self, numbers: RangeInclusive<u128>) -> Result<(), Error> {
        let more = numbers.end() - numbers.start();
        if more.saturating_add(self.known.len() as u128) >= MOST_NUMBERS {
            return Err(Error::PastLimit(format!("ranges have at most {MOST_NUMBERS} numbers")));
        }
        for number in numbers {
            self.known.push(Poset::divisors(number).map_err(Error::request)?);
        }
        Ok(())
    }

    fn add_pairs(&mut self, file: PairFile, path: &Path, is_graph: bool) -> Result<(), Error> {
        let name = format!("{}:{}", if is_graph { "graph" } else { "order" }, path.display());
        let poset = match is_graph {
            true => Poset::graph(&name, &file.pairs),
            false => Poset::order(&name, &file.pairs),
        };
        self.known.push(poset.map_err(|error| error.of(&name))?);
        self.remarks.extend(file.remarks);
        self.has_pair_file = true;
        Ok(())
    }
}

impl Request for Posets {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let lines = self.lines(output)?;
        let growths = self.posets.iter().map(|argument| argument.growth(self.inside)).collect_vec();
        let is_chosen = output.steps().choice().is_some();
        let series = Series::new(growths, !self.inside && !self.list, is_chosen);
        let schema = if self.list { PosetPosition::schema() } else { lines.schema() };
        let schema = series.schema(schema.with_grundy_hidden(needs_grundy(output)));
        output.begin(Heading::new(schema))?;

        let orders = self.orders(solver, output)?;
        let mut table = match self.list {
            true => PosetTable::listing(solver)?,
            false => PosetTable::new(solver, lines)?,
        };
        let without_count = &output.option("columns", "poset,outcome,moves");
        table.admit(&orders.known, without_count)?;
        for (argument, part) in orders.parts.into_iter().enumerate() {
            let is_awaited = matches!(part, Part::Arriving(_));
            let mut write = |poset: &Poset, row: &dyn Row| {
                output.write(&series.line(row, argument, poset))?;
                if is_awaited && !self.list { output.flush() } else { Ok(()) }
            };
            match part {
                Part::Known(places) => table.write(&orders.known[places], &mut write)?,
                Part::Arriving(file) => {
                    for graphs in *file {
                        let graphs = graphs?;
                        table.admit(&graphs, without_count)?;
                        table.write(&graphs, &mut write)?;
                    }
                }
            }
        }
        Ok(Conclusion::default().with(Weight::Note, orders.remarks))
    }
}
