//! Chomp on other orders.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::{Conclusion, Heading, Output, Request, Weight, Where};
use crate::poset::{Poset, PosetError, number};
use crate::report::PairFile;
use crate::tables::{self, PosetLines, PosetPosition};
use crate::{Error, Solver};

const MOST_NUMBERS: u128 = 1_000_000;

/// An argument, which may stand for several orders or for a file that is not yet read.
#[derive(Clone, Debug)]
pub enum PosetArgument {
    One(Poset),
    Divisors(RangeInclusive<u128>),
    Graph(PathBuf),
    Order(PathBuf),
}

impl FromStr for PosetArgument {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, rest) = text.split_once(':').unwrap_or_default();
        let ends = ["...", "..=", "..", "…", "-", "–"].iter().find_map(|to| rest.split_once(to));
        match (&kind.trim().to_lowercase()[..], ends) {
            ("graph" | "order", _) if rest.trim().is_empty() => {
                Err("name a file after the colon".into())
            }
            ("graph", _) => Ok(Self::Graph(rest.trim_start().into())),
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
            Self::Graph(path) | Self::Order(path) => Some(path),
            Self::One(_) | Self::Divisors(_) => None,
        }
    }

    fn add_to(
        self,
        posets: &mut Vec<Poset>,
        solver: &Solver,
        remarks: &mut Vec<String>,
    ) -> Result<(), Error> {
        let (kind, path, new): (_, _, fn(&str, &_) -> _) = match self {
            Self::Graph(path) => ("graph", path, Poset::graph),
            Self::Order(path) => ("order", path, Poset::order),
            Self::One(poset) => {
                posets.push(poset);
                return Ok(());
            }
            Self::Divisors(numbers) => {
                if (numbers.end() - numbers.start()).saturating_add(posets.len() as u128)
                    >= MOST_NUMBERS
                {
                    return Err(Error::PastLimit(format!(
                        "ranges have at most {MOST_NUMBERS} numbers"
                    )));
                }
                for number in numbers {
                    posets.push(Poset::divisors(number).map_err(Error::request)?);
                }
                return Ok(());
            }
        };
        let file = PairFile::read(solver, &path)?;
        let name = format!("{kind}:{}", path.display());
        remarks.extend(file.remarks);
        posets.push(new(&name, &file.pairs).map_err(|error| error.of(&name))?);
        Ok(())
    }
}

#[derive(Debug, clap::Args)]
pub struct Posets {
    /// A box such as 3x3x5, divisors:720, divisors:1..1000, subsets:6, subsets:7,3, graph:FILE or
    /// order:FILE
    #[arg(required = true, value_name = "POSET")]
    pub posets: Vec<PosetArgument>,
    /// Add a column; there is only grundy
    #[arg(long, value_name = "grundy", value_delimiter = ',')]
    pub with: Vec<String>,
    /// A line for each box inside a box, or for each divisor of a number
    #[arg(long)]
    pub inside: bool,
    /// List the P-positions instead, each as its maximal elements
    #[arg(long)]
    pub list: bool,
    #[command(flatten)]
    pub filter: Where,
}

impl Posets {
    fn lines(&self, output: &dyn Output) -> Result<PosetLines, Error> {
        let mut lines = if self.inside { PosetLines::new().inside() } else { PosetLines::new() };
        for name in self.with.iter().map(|name| name.trim().to_lowercase()) {
            if name == "grundy" {
                lines = lines.with_grundy();
            } else if !lines.schema().columns().contains(&name) {
                let cause = format!("an order has no value `{name}`; the one to add is grundy");
                return Err(Error::request(cause));
            }
        }
        if self.list && lines != PosetLines::new() {
            let [list, inside, with] = ["list", "inside", "with"].map(|x| output.option(x, ""));
            return Err(Error::request(format!("{list} goes with neither {inside} nor {with}")));
        }
        Ok(lines)
    }
}

impl Request for Posets {
    fn answer(self, solver: &Solver, output: &mut dyn Output) -> Result<Conclusion, Error> {
        let lines = self.lines(output)?;
        let schema = if self.list { PosetPosition::schema() } else { lines.schema() };
        output.begin(Heading::new(schema).filtered(&self.filter).not_resumable())?;
        let (mut posets, mut remarks) = (Vec::new(), Vec::new());
        for argument in self.posets {
            argument.add_to(&mut posets, solver, &mut remarks)?;
        }
        if self.list {
            tables::poset_p_positions(solver, &posets, |row| output.write(&row))?;
        } else {
            tables::poset(solver, &posets, lines, |row| output.write(&row))?;
        }
        Ok(Conclusion::default().with(Weight::Note, remarks))
    }
}
