//! A solved board, region or store, which answers at once.

use chomp_sieve::game::{Outcome, Region, Rows};
use chomp_sieve::{Error, Reader};
use numpy::{Element, IntoPyArray, PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::arguments::{Keywords, bad, rows_of};
use crate::job::{exception, run};

/// A thread is worth starting for so many positions.
const LEAST_FOR_A_THREAD: usize = 1 << 13;

#[pyclass(frozen, subclass, module = "chomp_sieve._core")]
pub struct Solved {
    /// A store can have several boards.
    parts: Vec<(Region, chomp_sieve::Solved)>,
    has_grundy: bool,
    threads: usize,
}

type Readers<'a> = Vec<(&'a Region, Reader<'a>)>;
type Question<T> = fn(&mut Reader, Rows) -> Result<Option<T>, Error>;

fn grundy_of(reader: &mut Reader, rows: Rows) -> Result<Option<i64>, Error> {
    match rows.is_empty() {
        true => Err(Error::Request("the empty board has no Grundy value".into())),
        false => Ok(reader.grundy(rows).map(i64::from)),
    }
}

impl Solved {
    fn readers(&self) -> Readers<'_> {
        self.parts.iter().map(|(region, solved)| (region, solved.reader())).collect()
    }

    /// What the first part that holds `rows` says.
    #[inline]
    fn ask<T>(
        &self,
        readers: &mut Readers,
        rows: Rows,
        question: impl Fn(&mut Reader, Rows) -> Result<Option<T>, Error>,
    ) -> Result<T, Error> {
        let part = readers.iter_mut().find(|part| part.0.holds_either_way(rows));
        let found = part.map(|part| question(&mut part.1, rows)).transpose()?.flatten();
        found.ok_or_else(|| {
            Error::Request(format!(
                "{:.60} is outside {}, which was solved",
                rows.to_string(),
                self.range()
            ))
        })
    }

    /// `first` is the number of the first line, for a message.
    fn fill<T>(
        &self,
        lines: &[i64],
        width: usize,
        first: usize,
        question: Question<T>,
        answers: &mut [T],
    ) -> Result<(), Error> {
        let mut readers = self.readers();
        let mut lengths = vec![0; width];
        for (at, answer) in answers.iter_mut().enumerate() {
            let at_line = |fault: &dyn ToString| {
                Error::Request(format!("line {}: {}", first + at, fault.to_string()))
            };
            let line = &lines[at * width..][..width];
            if line.iter().fold(0, |all, length| all | length) >> 32 != 0 {
                return Err(at_line(&"a row length is negative or too large"));
            }
            lengths.iter_mut().zip(line).for_each(|(length, &given)| *length = given as u32);
            let rows = Rows::checked(&lengths).map_err(|fault| at_line(&fault))?;
            *answer = match self.ask(&mut readers, rows, question) {
                Err(Error::Request(fault)) => return Err(at_line(&fault)),
                found => found?,
            };
        }
        Ok(())
    }

    /// Puts a question about each line, on all threads.
    fn ask_each<'py, T: Element + Copy + Default>(
        &self,
        array: PyReadonlyArray2<'py, i64>,
        first: usize,
        question: Question<T>,
    ) -> PyResult<Bound<'py, PyArray1<T>>> {
        let py = array.py();
        let lines = array.as_slice().map_err(bad)?;
        let width = array.shape()[1];
        let mut answers = vec![T::default(); array.shape()[0]];
        let share = answers.len().div_ceil(self.threads).max(LEAST_FOR_A_THREAD);
        let work = || {
            std::thread::scope(|scope| {
                let mut shares = answers.chunks_mut(share).zip((0..).step_by(share));
                let own = shares.next();
                let fill = move |(answers, at): (&mut [T], usize)| {
                    self.fill(&lines[at * width..], width, first + at, question, answers)
                };
                let others = Vec::from_iter(
                    shares
                        .map(|x| std::thread::Builder::new().spawn_scoped(scope, move || fill(x))),
                );
                own.map_or(Ok(()), fill)?;
                others.into_iter().try_for_each(|x| {
                    x?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
            })
        };
        py.detach(work).map_err(exception)?;
        Ok(answers.into_pyarray(py))
    }

    fn require_grundy(&self) -> PyResult<()> {
        self.has_grundy
            .then_some(())
            .ok_or_else(|| bad("no Grundy values were kept; solve with grundy=True"))
    }
}

#[pymethods]
impl Solved {
    #[new]
    fn new(keywords: Bound<PyDict>) -> PyResult<Self> {
        let keywords = Keywords(keywords);
        let board = keywords.board("board")?;
        let has_grundy = keywords.flag("grundy")?;
        let is_of_store =
            board.is_none() && !keywords.has_limits()? && keywords.raw("store")?.is_some();
        if is_of_store && has_grundy {
            return Err(bad("a store holds no Grundy values; name a board"));
        }
        let region = (!is_of_store).then(|| keywords.region(board)).transpose()?;
        run(&keywords, |solver| {
            let parts = match region {
                Some(region) => vec![(
                    region.clone(),
                    chomp_sieve::Solved::region(solver, &region, has_grundy)?,
                )],
                None => chomp_sieve::Solved::stored(solver)?
                    .into_iter()
                    .map(|x| (x.0.into(), x.1))
                    .collect(),
            };
            Ok(Self { parts, has_grundy, threads: solver.allowance().0.get() })
        })
    }

    /// What was solved, in words.
    #[getter]
    fn range(&self) -> String {
        Vec::from_iter(self.parts.iter().map(|part| part.0.to_string())).join(" and ")
    }

    /// "P" if the player to move loses, and "N" otherwise.
    fn outcome<'py>(&self, position: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyString>> {
        let py = position.py();
        let lengths = rows_of(position)?;
        let outcome =
            self.ask(&mut self.readers(), Rows::checked(&lengths).map_err(bad)?, |x, rows| {
                x.outcome(rows)
            });
        Ok(match outcome.map_err(exception)? {
            Outcome::P => pyo3::intern!(py, "P").clone(),
            Outcome::N => pyo3::intern!(py, "N").clone(),
        })
    }

    /// Every winning bite, as (row, column), in order.
    fn moves(&self, position: &Bound<PyAny>) -> PyResult<Vec<(u32, u32)>> {
        let lengths = rows_of(position)?;
        let answer =
            self.ask(&mut self.readers(), Rows::checked(&lengths).map_err(bad)?, |x, rows| {
                x.answer(rows)
            });
        Ok(answer
            .map_err(exception)?
            .winning_moves
            .iter()
            .map(|bite| (bite.row, bite.col))
            .collect())
    }

    /// The Grundy value. The game must have been solved with grundy=True.
    fn grundy(&self, position: &Bound<PyAny>) -> PyResult<i64> {
        self.require_grundy()?;
        let lengths = rows_of(position)?;
        let rows = Rows::checked(&lengths).map_err(bad)?;
        self.ask(&mut self.readers(), rows, grundy_of).map_err(exception)
    }

    /// Whether each line is P. The array is in C order, and its first line has the number `first`.
    fn _outcomes<'py>(
        &self,
        array: PyReadonlyArray2<'py, i64>,
        first: usize,
    ) -> PyResult<Bound<'py, PyArray1<bool>>> {
        self.ask_each(array, first, |reader, rows| {
            Ok(reader.outcome(rows)?.map(|x| x == Outcome::P))
        })
    }

    /// The Grundy value of each line, likewise.
    fn _grundies<'py>(
        &self,
        array: PyReadonlyArray2<'py, i64>,
        first: usize,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        self.require_grundy()?;
        self.ask_each(array, first, grundy_of)
    }
}
