//! Testing a statement case by case, and keeping its smallest counterexample.

use super::hypothesis::Judgement;
use crate::Error;
use crate::expr::CaseError;
use crate::game::{Board, Facts, Opening};

/// Something that a statement is tested on.
pub(crate) trait Case {
    /// Its cells, and then the numbers that order cases with as many.
    fn size(&self) -> (u64, Vec<u32>);
    fn cells(&self) -> u64 {
        self.size().0
    }
    fn name(&self) -> String;
}

impl Case for Facts<'_> {
    fn size(&self) -> (u64, Vec<u32>) {
        Facts::size(self)
    }

    fn cells(&self) -> u64 {
        self.unturned.cells()
    }

    fn name(&self) -> String {
        self.to_string()
    }
}

impl Case for Board {
    fn size(&self) -> (u64, Vec<u32>) {
        (Board::cells(*self), vec![self.rows()])
    }

    fn name(&self) -> String {
        self.to_string()
    }
}

impl Case for Opening {
    fn size(&self) -> (u64, Vec<u32>) {
        (self.bar.cells(), vec![self.bar.rows(), self.bite.row, self.bite.col])
    }

    fn name(&self) -> String {
        format!("{} {}", self.bar, self.bite)
    }
}

/// What came of the smallest case so far.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
struct Smallest<T>(Option<((u64, Vec<u32>), T)>);

impl<T> Default for Smallest<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Smallest<T> {
    fn offer(&mut self, case: &impl Case, value: impl FnOnce() -> T) {
        if self.0.as_ref().is_none_or(|(size, _)| case.cells() <= size.0) {
            self.merge(Self(Some((case.size(), value()))));
        }
    }

    fn merge(&mut self, other: Self) {
        self.0 = self.0.take().into_iter().chain(other.0).min_by(|a, b| a.0.cmp(&b.0));
    }
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "mpi", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Tally {
    pub checked: u64,
    pub counterexamples: u64,
    /// The extremes of a quantity that a statement bounds.
    pub observed: Option<(f64, f64)>,
    /// The cases that may be counterexamples, for all that is known.
    pub undecided: u64,
    /// Those in which the statement speaks of a value that does not apply.
    pub inapplicable: u64,
    first: Smallest<String>,
    first_undecided: Smallest<String>,
    /// Among those that cannot fail, but that may be no cases.
    first_perhaps: Smallest<String>,
    /// The smallest is kept, so that the message does not depend on threads.
    error: Smallest<CaseError>,
}

impl Tally {
    pub fn record(&mut self, case: &impl Case, holds: bool) {
        self.checked += 1;
        if !holds {
            self.refute(case);
        }
    }

    /// Records a counterexample among cases that are counted in some other way.
    pub fn refute(&mut self, case: &impl Case) {
        self.counterexamples += 1;
        self.first.offer(case, || case.name());
    }

    /// Records a case of the statement that `deviation` is strictly within `bound` of 0.
    pub fn observe(&mut self, case: &impl Case, deviation: f64, bound: f64) {
        self.widen((deviation, deviation));
        self.record(case, deviation.abs() < bound);
    }

    /// The cells of the smallest counterexample so far. One with more need only be counted.
    pub fn fewest_cells(&self) -> u64 {
        self.first.0.as_ref().map_or(u64::MAX, |((cells, _), _)| *cells)
    }

    #[inline]
    pub fn widen(&mut self, (low, high): (f64, f64)) {
        let (least, most) = self.observed.unwrap_or((low, high));
        self.observed = Some((least.min(low), most.max(high)));
    }

    pub fn leave_undecided(&mut self, case: &impl Case) {
        self.undecided += 1;
        self.first_undecided.offer(case, || case.name());
    }

    #[inline]
    pub fn judge(&mut self, case: &impl Case, judged: Result<Judgement, CaseError>) {
        match judged {
            Ok(Judgement::Outside) => {}
            Ok(Judgement::Inapplicable) => self.inapplicable += 1,
            Ok(Judgement::Undecided) => self.leave_undecided(case),
            Ok(Judgement::PerhapsCase) => self.first_perhaps.offer(case, || case.name()),
            Ok(Judgement::Tested { holds, observed }) => {
                if let Some(value) = observed {
                    self.widen((value, value));
                }
                self.record(case, holds);
            }
            Err(error) => self.error.offer(case, || error),
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.checked += other.checked;
        self.counterexamples += other.counterexamples;
        if let Some(range) = other.observed {
            self.widen(range);
        }
        self.undecided += other.undecided;
        self.inapplicable += other.inapplicable;
        self.first.merge(other.first);
        self.first_undecided.merge(other.first_undecided);
        self.first_perhaps.merge(other.first_perhaps);
        self.error.merge(other.error);
    }

    pub fn finish(mut self) -> Result<Self, Error> {
        self.error.0.take().map_or(Ok(self), |(_, error)| Err(error.into()))
    }

    pub fn first_counterexample(&self) -> Option<&str> {
        self.first.0.as_ref().map(|(_, name)| name.as_str())
    }

    /// With no sure case, one that may be a case leaves open whether the statement holds or is untested.
    pub fn first_undecided(&self) -> Option<&str> {
        let perhaps = self.first_perhaps.0.as_ref().filter(|_| self.checked == 0);
        self.first_undecided.0.as_ref().or(perhaps).map(|(_, name)| name.as_str())
    }
}
