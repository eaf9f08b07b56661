//! Verdicts on statements, and the catalogue's.

use itertools::Itertools;

use super::{Cell, Kind, Row, Schema};
use crate::Error;
use crate::check::catalogue::{CATALOGUE, Entry};
use crate::check::tally::Tally;
use crate::check::testing::Tested;
use crate::expr::hint;
use crate::game::{Region, Union};
use crate::solver::Solver;

/// How a statement fared. It speaks only of its `range`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// Its name in the catalogue, or `claim`.
    pub name: &'static str,
    /// What was known of it before.
    pub kind: Kind,
    /// The statement.
    pub statement: String,
    /// Where it was tested: boards such as `8x10`, or words such as `the third rows up to 500`.
    pub range: Vec<String>,
    /// The filter that chose the cases within that range, if there was one.
    pub among: Option<String>,
    /// The cases that it says something about.
    pub checked: u64,
    /// Those in which it fails.
    pub counterexamples: u64,
    /// The one of those with the fewest cells, and then the first in lexicographic order.
    pub first_counterexample: Option<String>,
    /// The least and the greatest value of a quantity that it bounds.
    pub observed: Option<(f64, f64)>,
    /// The smallest case that may be a counterexample, but for which a value is not known.
    pub first_undecided: Option<String>,
}

impl Verdict {
    pub(super) fn new(name: &'static str, kind: Kind, statement: &str, tested: Tested) -> Self {
        let Tested { tally, range } = tested;
        let Tally { checked, counterexamples, observed, .. } = tally;
        Self {
            name,
            kind,
            statement: statement.into(),
            range,
            among: None,
            checked,
            counterexamples,
            first_counterexample: tally.first_counterexample().map(String::from),
            observed,
            first_undecided: tally.first_undecided().map(String::from),
        }
    }

    /// Whether it was tested on some case, and is known to hold in every one.
    pub fn holds(&self) -> bool {
        self.checked > 0 && self.counterexamples == 0 && self.first_undecided.is_none()
    }

    /// The columns of a table of verdicts.
    pub fn schema() -> Schema {
        let columns = "name,kind,statement,boards,verdict,checked,counterexamples,first_counterexample,observed_min,observed_max";
        let words: &[(_, &[_])] = &[
            ("kind", &["theorem", "open", "disproved", "claim"]),
            ("verdict", &["holds", "refuted", "undecided", "untested"]),
        ];
        Schema { words, ..Schema::new(columns.split(','), 0) }
    }

    /// A sentence that names the first counterexample, if there is one.
    pub fn refutation(&self) -> Option<String> {
        let first = self.first_counterexample.as_ref()?;
        Some(self.sentence(&format!("the smallest counterexample is {first}")))
    }

    /// A sentence that says why it is refuted, undecided or untested. `None` if it holds.
    pub fn objection(&self) -> Option<String> {
        match &self.first_undecided {
            _ if self.holds() => None,
            _ if self.counterexamples > 0 => self.refutation(),
            Some(first) => Some(
                self.sentence(&format!("no case fails, but the answer is not known for {first}")),
            ),
            None if self.range.is_empty() => {
                Some(format!("{} is untested; the files hold no case of it", self.name))
            }
            None => Some(self.sentence("there is no case to test")),
        }
    }

    fn sentence(&self, finding: &str) -> String {
        let name = if self.kind == Kind::Claim { "the claim" } else { self.name };
        let range = self.range.join(" and ");
        let among = self.among.iter().map(|filter| format!(", among the cases where {filter}"));
        format!("{name} is {}; within {range}, {finding}{}", self.word(), among.format(""))
    }

    fn word(&self) -> &'static str {
        if self.counterexamples > 0 {
            "refuted"
        } else if self.first_undecided.is_some() {
            "undecided"
        } else if self.checked == 0 {
            "untested"
        } else {
            "holds"
        }
    }
}

impl Row for Verdict {
    fn add_cells(&self, cells: &mut Vec<Cell>) {
        cells.extend([
            self.name.into(),
            self.kind.name().into(),
            Cell::text(&self.statement),
            Cell::text(self.range.join(if self.range.iter().any(|x| x.contains(' ')) {
                "; "
            } else {
                " "
            })),
            self.word().into(),
            self.checked.into(),
            self.counterexamples.into(),
            self.first_counterexample.as_ref().map_or(Cell::Empty, Cell::text),
        ]);
        let (least, most) = self.observed.unzip();
        let written = |x: f64| match x.abs() {
            size if size >= 9e15 || 0.0 < size && size < 1e-3 => format!("{x:.6e}"),
            _ if x.fract() == 0.0 && self.kind == Kind::Claim => (x as i64).to_string(),
            _ => format!("{x:.6}"),
        };
        cells.extend([least, most].map(|x| x.map_or(Cell::Empty, |x| Cell::Number(written(x)))));
    }
}

/// Tests the entries of the catalogue that are named in `only`, or all if it is empty, on every
/// rectangle and position in any of `regions`. `docs/claims.md` lists them. On saved tables, an
/// entry is tested as far as they allow.
pub fn check(solver: &Solver, regions: &[Region], only: &[&str]) -> Result<Vec<Verdict>, Error> {
    let names = CATALOGUE.iter().map(|entry| entry.name).collect_vec();
    let only = only.iter().map(|name| name.trim().to_lowercase().replace('_', "-")).collect_vec();
    if let Some(name) = only.iter().find(|name| !names.contains(&&name[..])) {
        return Err(Error::request(format!(
            "the catalogue has no {name:?}; {}",
            hint(name, &names)
        )));
    }
    let is_chosen = |entry: &&Entry| only.is_empty() || only.iter().any(|name| name == entry.name);
    let entries = CATALOGUE.iter().filter(is_chosen).copied().collect_vec();
    let regions = distinct(regions);
    let tested = solver.source().test_catalogue(solver.settings(), &regions, &entries)?;
    let verdict = |(x, tested): (&Entry, Tested)| Verdict::new(x.name, x.kind, x.statement, tested);
    Ok(entries.iter().zip(tested).map(verdict).collect())
}

/// Without repeats, and without a board that lies in another.
pub(super) fn distinct(regions: &[Region]) -> Vec<Region> {
    if regions.iter().all(Region::is_named_as_board) {
        let union = Union::new(&regions.iter().map(Region::bounding_box).collect_vec());
        return union.boards().iter().map(|&board| board.into()).collect();
    }
    regions.iter().unique_by(|region| region.to_string()).cloned().collect()
}
