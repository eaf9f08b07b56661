//! Figures.

use std::path::PathBuf;

use chomp_sieve::Solver;
use chomp_sieve::game::Bite;
use chomp_sieve::report::{Destination, Figure, Picture, Width};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Keywords, bad};
use crate::job::{exception, run};

#[pyclass(frozen, subclass, module = "chomp_sieve._core")]
pub struct Drawing {
    figure: Figure,
    width: Option<Width>,
}

#[pymethods]
impl Drawing {
    #[new]
    fn new(kind: &str, keywords: Bound<PyDict>) -> PyResult<Self> {
        let keywords = &Keywords(keywords);
        let title = keywords.get::<String>("title")?;
        let width = keywords.parsed("width")?;
        let boards = keywords.boards()?;
        let positions = keywords.positions()?;
        let on_top = match keywords
            .get::<String>("poison")?
            .map(|x| x.to_lowercase().replace('_', "-"))
            .as_deref()
        {
            None | Some("top-left") => true,
            Some("bottom-left") => false,
            _ => return Err(bad("poison must be \"top-left\" or \"bottom-left\"")),
        };
        let fraction = keywords.flag("fraction")?;
        let up_to = keywords.get("up_to")?;
        let winning: Option<Vec<(u32, u32)>> = keywords.get("winning")?;
        let winning =
            winning.map(|all| Vec::from_iter(all.into_iter().map(|(row, col)| Bite { row, col })));
        let mut figure = match (kind, &boards[..], &positions[..], keywords.get("r")?) {
            ("position", _, [position], _) => run(keywords, |solver| match winning {
                Some(winning) => Figure::position_with(position, &winning, on_top),
                None => Figure::position(solver, position, on_top),
            }),
            ("openings", ..) => run(keywords, |solver| Figure::openings(solver, &boards)),
            ("moves", &[board], ..) => {
                run(keywords, |solver| Figure::moves(solver, board, fraction))
            }
            ("sheet", .., Some(r)) => run(keywords, |solver| Figure::sheet(solver, r, up_to)),
            _ => Err(bad(
                "plot one position, the openings of boards, the moves of one board, or the sheet of one r",
            )),
        }?;
        figure.title = title.unwrap_or(figure.title);
        Ok(Self { figure, width })
    }

    /// Writes a PDF, an SVG or a PNG, by the ending of the file's name. A width is like "8cm".
    #[pyo3(signature = (path, width = None))]
    fn save(&self, py: Python, path: PathBuf, width: Option<&str>) -> PyResult<()> {
        let picture = Picture::of_file(&path)
            .ok_or_else(|| bad("the name must end in .pdf, .svg or .png"))?;
        let width = width.map(str::parse).transpose().map_err(exception)?.or(self.width);
        let save = || {
            Ok(Destination::probe(Some(&path))?.save(&self.figure.render(
                &Solver::new(),
                picture,
                width,
            )?)?)
        };
        py.detach(save).map(drop).map_err(exception)
    }

    /// The figure as SVG, which a notebook shows.
    fn _repr_svg_(&self) -> PyResult<String> {
        let bytes =
            self.figure.render(&Solver::new(), Picture::Svg, self.width).map_err(exception)?;
        String::from_utf8(bytes).map_err(bad)
    }

    fn __repr__(&self) -> String {
        format!("<Figure: {}>", self.figure.title)
    }
}
