//! Python's values as boards, positions and settings. Whatever is unfit is a `ValueError`.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use chomp_sieve::game::{Board, NotationError, Region, Rows, Staircase};
use chomp_sieve::poset::{Pairs, Poset, PosetError};
use chomp_sieve::requests::{Asked, PosetArgument};
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyDict, PyFrozenSet, PySet, PyString, PyTuple, PyType};

pub fn bad(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Keeps an interruption as it is.
fn or_bad<T>(py: Python, result: PyResult<T>, cause: impl FnOnce() -> String) -> PyResult<T> {
    result
        .map_err(|error| if error.is_instance_of::<PyException>(py) { bad(cause()) } else { error })
}

fn shown(value: &Bound<PyAny>) -> String {
    format!("{:.60}", value.repr().map(|text| text.to_string()).unwrap_or_default())
}

/// An integer of Python, NumPy or Sage, or a real number of theirs with no fraction.
fn whole(value: &Bound<PyAny>) -> PyResult<u32> {
    static REAL: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let of_real = |error| {
        if !value.is_instance(REAL.import(value.py(), "numbers", "Real")?)? {
            return Err(error);
        }
        let float: f64 = value.extract()?;
        let number = float as u32;
        // The value itself can have more digits than a float.
        (f64::from(number) == float && value.eq(number)?).then_some(number).ok_or(error)
    };
    or_bad(value.py(), value.extract().or_else(of_real), || {
        format!("{} is not a whole number from 0 to {}", shown(value), u32::MAX)
    })
}

/// The items of anything that has an order, but for text.
fn items<'py>(
    value: &Bound<'py, PyAny>,
    what: &str,
) -> PyResult<impl Iterator<Item = PyResult<Bound<'py, PyAny>>> + use<'py>> {
    let is_unfit = value.is_instance_of::<PyDict>()
        || value.is_instance_of::<PySet>()
        || value.is_instance_of::<PyFrozenSet>()
        || value.is_instance_of::<PyBytes>();
    let items = if is_unfit { Err(bad("")) } else { value.try_iter() };
    or_bad(value.py(), items, || format!("{} is not {what}", shown(value)))
}

/// Numbers in a sequence, or written as `T` reads them. There can be at most 10⁷.
fn numbers<T: FromStr<Err: Display>>(
    value: &Bound<PyAny>,
    what: &str,
    of_written: fn(T) -> Vec<u32>,
) -> PyResult<Vec<u32>> {
    if let Ok(tuple) = value.cast::<PyTuple>() {
        return tuple.iter().map(|item| whole(&item)).collect();
    } else if let Ok(text) = value.cast::<PyString>() {
        return text
            .to_cow()?
            .parse()
            .map(of_written)
            .map_err(|x| bad(format!("{}: {x}", shown(value))));
    }
    let most = Staircase::MAX_WRITTEN_CELLS as usize;
    let all: Vec<_> =
        items(value, what)?.take(most + 1).map(|item| whole(&item?)).collect::<PyResult<_>>()?;
    if all.len() > most { Err(bad(NotationError::TooLarge)) } else { Ok(all) }
}

/// The row lengths of a position, from a sequence or the written form, without empty rows.
#[pyfunction]
pub fn rows_of(position: &Bound<PyAny>) -> PyResult<Vec<u32>> {
    let mut lengths = numbers(position, "a position such as (5, 3, 2)", |x: Staircase| x.rows())?;
    let rows = Rows::checked(&lengths).map_err(bad)?;
    if rows.cells() > Staircase::MAX_WRITTEN_CELLS {
        return Err(bad(NotationError::TooLarge));
    }
    lengths.truncate(rows.len());
    Ok(lengths)
}

pub fn staircase(position: &Bound<PyAny>) -> PyResult<Staircase> {
    Staircase::from_rows(&rows_of(position)?).map_err(bad)
}

pub fn sticks(counts: &Bound<PyAny>) -> PyResult<chomp_sieve::sticks::Sticks> {
    let counts =
        numbers(counts, "a list of counts", |x: chomp_sieve::sticks::Sticks| x.counts().into());
    chomp_sieve::sticks::Sticks::new(&counts?).map_err(bad)
}

/// `"5x9"`, `(5, 9)`, or the side of a square.
fn board(value: &Bound<PyAny>) -> PyResult<Board> {
    let what = "a board such as \"5x9\" or (5, 9)";
    let sides = whole(value).map(|side| vec![side; 2]);
    match sides.or_else(|_| numbers(value, what, |x: Board| vec![x.rows(), x.cols()]))?[..] {
        [rows, cols] => Board::new(rows, cols).map_err(bad),
        _ => Err(bad(format!("{} is not {what}", shown(value)))),
    }
}

/// A text as the command takes it, or what `_posets.py` makes of a graph or an order.
fn poset(value: &Bound<PyAny>) -> PyResult<PosetArgument> {
    if let Ok(text) = value.cast::<PyString>() {
        return text.to_cow()?.parse().map_err(|x| bad(format!("{}: {x}", shown(value))));
    }
    let (kind, names, given): (String, Vec<String>, Vec<(String, String)>) = value.extract()?;
    let build = || -> Result<Poset, PosetError> {
        let mut pairs = Pairs::new();
        names.iter().try_for_each(|name| pairs.add_name(name))?;
        given.iter().try_for_each(|(first, second)| pairs.add_pair(first, second))?;
        if kind == "graph" { Poset::graph(&kind, &pairs) } else { Poset::order(&kind, &pairs) }
    };
    build().map(PosetArgument::One).map_err(bad)
}

/// The keywords of one call. A value of `None` is like none at all.
pub struct Keywords<'py>(pub Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    pub fn raw(&self, key: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        Ok(self.0.get_item(key)?.filter(|value| !value.is_none()))
    }

    pub fn get<T: FromPyObjectOwned<'py>>(&self, key: &str) -> PyResult<Option<T>> {
        let extract = |value: Bound<'py, PyAny>| {
            let cause = || format!("{} cannot be {}", key.trim_end_matches('_'), shown(&value));
            or_bad(value.py(), value.extract::<T>().map_err(Into::into), cause)
        };
        self.raw(key)?.map(extract).transpose()
    }

    pub fn flag(&self, key: &str) -> PyResult<bool> {
        self.raw(key)?.map_or(Ok(false), |value| value.is_truthy())
    }

    /// The text `"no"` would be true as a flag.
    pub fn yes_or_no(&self, key: &str) -> PyResult<Option<bool>> {
        match self.get::<String>(key).ok().flatten().map(|text| text.to_lowercase()).as_deref() {
            Some("yes") => Ok(Some(true)),
            Some("no") => Ok(Some(false)),
            _ => self.get(key),
        }
    }

    pub fn parsed<T: FromStr<Err: Display>>(&self, key: &str) -> PyResult<Option<T>> {
        self.get::<String>(key)?.map(|text| text.parse().map_err(bad)).transpose()
    }

    /// A list of names, or one text with commas between them.
    pub fn names(&self, key: &str) -> PyResult<Vec<String>> {
        let all = self
            .get::<String>(key)
            .map(Vec::from_iter)
            .or_else(|_| self.get(key).map(Option::unwrap_or_default))?;
        Ok(all.iter().flat_map(|text| text.split(',')).map(String::from).collect())
    }

    pub fn paths(&self, key: &str) -> PyResult<Vec<PathBuf>> {
        self.get(key).map(Option::unwrap_or_default)
    }

    /// The saved tables that were given as DataFrames, each as CSV.
    pub fn frames(&self) -> PyResult<Vec<String>> {
        self.get("frames").map(Option::unwrap_or_default)
    }

    pub fn position(&self, key: &str) -> PyResult<Option<Staircase>> {
        self.raw(key)?.as_ref().map(staircase).transpose()
    }

    pub fn board(&self, key: &str) -> PyResult<Option<Board>> {
        self.raw(key)?.as_ref().map(board).transpose()
    }

    pub fn boards(&self) -> PyResult<Vec<Board>> {
        self.list("boards")?.iter().map(board).collect()
    }

    pub fn posets(&self) -> PyResult<Vec<PosetArgument>> {
        self.list("posets")?.iter().map(poset).collect()
    }

    pub fn positions(&self) -> PyResult<Vec<Staircase>> {
        self.list("positions")?.iter().map(staircase).collect()
    }

    /// Only a text can be a sum.
    pub fn asked(&self) -> PyResult<Asked> {
        let mut asked = Asked::default();
        for value in self.list("positions")? {
            if let Ok(text) = value.cast::<PyString>() {
                asked
                    .add_written(&text.to_cow()?)
                    .map_err(|x| bad(format!("{}: {x}", shown(&value))))?;
            } else {
                asked.positions.push(staircase(&value)?);
            }
        }
        Ok(asked)
    }

    fn list(&self, key: &str) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.get(key).map(Option::unwrap_or_default)
    }

    pub fn has_limits(&self) -> PyResult<bool> {
        Ok(self.raw("cells")?.is_some() || self.raw("below")?.is_some())
    }

    /// What `cells` and `below` leave of `board`.
    pub fn region(&self, board: Option<Board>) -> PyResult<Region> {
        Region::new(board, self.position("below")?.as_ref(), self.get("cells")?).map_err(bad)
    }
}
