//! Figures for a paper: what each kind shows. It is laid out once, for any kind of file.

mod axis;
mod canvas;
mod files;
mod layout;
mod marks;
mod picture;

pub use picture::{Picture, Width};

use std::collections::BTreeMap;

use itertools::Itertools;

use self::axis::Axis;
use self::canvas::{BLACK, Colour, Fill, Pen};
use self::layout::{Layer, Plot};
use self::marks::{COLOURS, Mark};
use self::picture::PIXELS_PER_POINT;
use crate::engines::{Question, Sheet};
use crate::game::{Bite, Board, Detail, KnownBar, Staircase, Union};
use crate::solver::Solver;
use crate::source::{BarsAsked, BarsFor};
use crate::{Error, choice};

/// More marks than this cannot be told apart on a page.
const MOST_MARKS: u64 = 1_000_000;
const GREY: Colour = [221; 3];
const DASHES: [&[f32]; 4] = [&[], &[3.0, 1.5], &[1.0, 1.0], &[4.0, 1.2, 1.0, 1.2]];

/// A figure whose data has been worked out.
///
/// ```
/// use chomp_sieve::Solver;
/// use chomp_sieve::report::{Figure, Picture};
///
/// let solver = Solver::new();
/// let figure = Figure::openings(&solver, &["8x10".parse()?])?;
/// assert!(figure.render(&solver, Picture::Pdf, Some("8cm".parse()?))?.starts_with(b"%PDF"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Figure {
    /// What stands above it.
    pub title: String,
    plot: Plot,
}

/// The memory for so many marks, of which only some are far enough apart to be drawn.
fn bytes(marks: u64) -> f64 {
    4e6 + 100.0 * marks as f64 + 1500.0 * marks.min(20_000) as f64
}

fn within_limit(marks: u64) -> Result<(), Error> {
    let refusal = || {
        Error::request(format!("a figure has at most {MOST_MARKS} marks; draw something smaller"))
    };
    (marks <= MOST_MARKS).then_some(()).ok_or_else(refusal)
}

fn centre(Bite { row, col }: Bite) -> [f64; 2] {
    [col.into(), row.into()]
}

fn times(bar: Board) -> String {
    format!("{}×{}", bar.rows(), bar.cols())
}

/// The edge of the cells that a bite at `corner` eats.
fn eaten(rows: &[u32], corner: Bite) -> Vec<[f64; 2]> {
    let bitten = rows[corner.row as usize - 1..].iter().take_while(|&&length| length >= corner.col);
    let left = f64::from(corner.col) - 0.5;
    let mut y = f64::from(corner.row) - 0.5;
    let mut edge = vec![[left, y]];
    for (count, &length) in bitten.dedup_with_count() {
        edge.extend([y, y + count as f64].map(|y| [f64::from(length) + 0.5, y]));
        y += count as f64;
    }
    edge.push([left, y]);
    edge
}

fn name_of(position: &Staircase, rows: &[u32]) -> String {
    let runs = rows.iter().dedup_with_count().map(|(times, length)| match times {
        ..4 => std::iter::repeat_n(length, times).join(", "),
        _ => format!("{length}^{times}"),
    });
    match runs.format(", ").to_string() {
        _ if rows.iter().all_equal() => format!("The {}×{} bar", rows.len(), rows[0]),
        name if name.len() <= 40 => format!("({name})"),
        _ => format!("This position of {} cells", position.cells()),
    }
}

impl Figure {
    /// A position that is not empty, with its winning bites and what each eats.
    pub fn position(
        solver: &Solver,
        position: &Staircase,
        poison_on_top: bool,
    ) -> Result<Self, Error> {
        if position.cells() == 0 {
            return Err(Error::request("the position is empty"));
        }
        within_limit(position.cells())?;
        let winning = solver.source().moves_to_draw(&solver.job(), position)?;
        Self::position_with(position, &winning, poison_on_top)
    }

    /// The same, where the `winning` bites are known.
    pub fn position_with(
        position: &Staircase,
        winning: &[Bite],
        poison_on_top: bool,
    ) -> Result<Self, Error> {
        let rows = position.rows();
        let poison = Bite { row: 1, col: 1 };
        if let Some(bite) =
            winning.iter().chain([&poison]).find(|&&bite| position.after(bite).is_none())
        {
            return Err(Error::request(format!("the position has no cell {bite}")));
        }
        let areas = vec![eaten(&rows, poison)];
        let mut layers = vec![
            Layer { areas, fill: Some(Fill::solid([232; 3])), ..Layer::default() },
            Layer {
                label: "poison".into(),
                points: vec![centre(poison)],
                mark: Some((Mark(6), BLACK)),
                sign: Some("×"),
                ..Layer::default()
            },
        ];
        layers.extend(winning.iter().enumerate().map(|(at, &bite)| Layer {
            label: format!("bite ({}, {})", bite.row, bite.col),
            areas: vec![eaten(&rows, bite)],
            fill: Some(Fill { colour: Mark(at).colour(), opacity: 0.35 }),
            pen: Some(Pen { colour: BLACK, width: 0.7, dashes: DASHES[at % DASHES.len()] }),
            points: vec![centre(bite)],
            mark: Some((Mark(at), BLACK)),
            sign: None,
        }));
        let verdict =
            if winning.is_empty() { "P: no bite wins" } else { "N: the next player wins" };
        let across = Axis::cells("column", rows[0]);
        let up = Axis::cells("row", rows.len() as u32);
        let plot = Plot { across, up, downwards: poison_on_top, has_cells: true, layers };
        Ok(Self { title: format!("{} is {verdict}", name_of(position, &rows)), plot })
    }

    /// The number of winning openings of each rectangle in any of `boards`.
    pub fn openings(solver: &Solver, boards: &[Board]) -> Result<Self, Error> {
        within_limit(Union::new(boards).bars())?;
        let tiles = |label: &str, sign, mark, colour| Layer {
            label: label.into(),
            mark: Some((Mark(mark), colour)),
            sign: Some(sign),
            ..Layer::default()
        };
        let mut layers = vec![
            tiles("none", "0", 6, [120; 3]),
            Layer { label: "one".into(), fill: Some(Fill::solid(GREY)), ..Layer::default() },
            tiles("two", "2", 0, COLOURS[0]),
            tiles("three", "3", 1, BLACK),
            tiles("more", "+", 2, COLOURS[1]),
        ];
        let asked =
            BarsAsked { held: &|x| bytes(x.cells()), ..BarsAsked::new(boards, Detail::Number) };
        let mut bars = Vec::new();
        solver.each_bar(asked, |known| {
            let bar = known.bar;
            let count = known.winning_moves.unwrap_or(0).min(4) as usize;
            layers[count]
                .points
                .extend((count != 1).then(|| [bar.cols().into(), bar.rows().into()]));
            bars.push(bar);
            Ok(())
        })?;
        layers[1].areas = strips(&bars);
        let frame = bars
            .iter()
            .copied()
            .reduce(Board::around)
            .ok_or_else(|| Error::request("there is no bar to draw"))?;
        let title = match Union::new(&bars) {
            union if union.bars() == bars.len() as u64 && union.boards().len() <= 4 => {
                format!(
                    "Winning openings of each bar within {}",
                    union.boards().iter().copied().map(times).format(" and ")
                )
            }
            _ => format!("Winning openings of the {} bars that are shaded", bars.len()),
        };
        let across = Axis::sides("columns", frame.cols());
        let up = Axis::sides("rows", frame.rows());
        Ok(Self { title, plot: Plot { across, up, downwards: true, has_cells: true, layers } })
    }

    /// Where the opening falls on the bars with the board's short side, as the long side grows.
    /// `as_fraction` divides its place by that side.
    pub fn moves(solver: &Solver, board: Board, as_fraction: bool) -> Result<Self, Error> {
        let wide = board.wide();
        let is_wide = board == board.wide();
        within_limit(wide.cols().into())?;
        let mut by_row = BTreeMap::<u32, Vec<_>>::new();
        let mut first = None;
        let add = |known: KnownBar| {
            let bar = if is_wide { known.bar } else { known.bar.transposed() };
            if bar.rows() == wide.rows() {
                first.get_or_insert(known.bar);
                for bite in
                    known.openings().map(|x| if is_wide { x.bite } else { x.bite.transposed() })
                {
                    let long = f64::from(bar.cols());
                    let place = f64::from(bite.col);
                    by_row
                        .entry(bite.row)
                        .or_default()
                        .push([long, if as_fraction { place / long } else { place }]);
                }
            }
            Ok(())
        };
        let boards = [board];
        let held = |x: Board| bytes(x.wide().cols().into());
        let asked = BarsAsked::new(&boards, Detail::Moves);
        solver.each_bar(BarsAsked { purpose: BarsFor::Series, held: &held, ..asked }, add)?;
        let [short, long, place] =
            if is_wide { ["row", "columns", "column"] } else { ["column", "rows", "row"] };
        // A row has the same mark in every figure. Row 2, which is the commonest, has the first.
        let layers = by_row.into_iter().map(|(row, points)| {
            let mark = Mark(row.checked_sub(2).unwrap_or(23) as usize);
            Layer {
                label: format!("in {short} {row}"),
                points,
                mark: Some((mark, mark.colour())),
                ..Layer::default()
            }
        });
        let up = match as_fraction {
            true => Axis::fraction(&format!("{place} of the bite ÷ {long}")),
            false => Axis::whole(&format!("{place} of the bite"), wide.cols()),
        };
        let across = Axis::whole(long, wide.cols());
        Ok(Self {
            title: format!(
                "Winning openings of the bars {} to {}",
                times(first.unwrap_or(board)),
                times(board)
            ),
            plot: Plot { across, up, downwards: false, has_cells: false, layers: layers.collect() },
        })
    }

    /// The P-positions (p, q, `third`), with q up to `last_q`, or by default up to 2 × `third` + 20.
    pub fn sheet(solver: &Solver, third: u32, last_q: Option<u32>) -> Result<Self, Error> {
        let last_q = last_q.unwrap_or(third.saturating_mul(2).saturating_add(20));
        Board::new(1, last_q.max(1)).map_err(Error::request)?;
        let shorter = || Error::request("the second row is never shorter than the third");
        let most_marks = u64::from(last_q.checked_sub(third).ok_or_else(shorter)?) + 1;
        // Only the table tells whether the positions run out.
        let question = Question::about(Sheet { r: third, last_q });
        let question = question.holding(|_| bytes(most_marks.min(MOST_MARKS)));
        solver.source().may_solve("the P-positions of a sheet")?;
        let first_rows = choice::ask(&solver.job(), &question)?;
        within_limit(first_rows.len() as u64)?;
        let points = (third..).zip(first_rows).map(|(q, p)| [q - third, p - q]).collect_vec();
        let up = Axis::whole(
            "p − q: columns of height 1",
            points.iter().map(|x| x[1]).max().unwrap_or(0),
        );
        let across = Axis::whole("q − r: columns of height 2", last_q - third);
        let points = points.into_iter().map(|point| point.map(f64::from)).collect();
        let layers = vec![Layer { points, mark: Some((Mark(0), COLOURS[0])), ..Layer::default() }];
        Ok(Self {
            title: format!("P-positions (p, q, {third}) with q ≤ {last_q}"),
            plot: Plot { across, up, downwards: false, has_cells: false, layers },
        })
    }

    /// The bytes of its file, drawn within the solver's memory. With no `width` it is laid out for
    /// [`Width::COLUMN`], and an SVG is shown twice as large.
    pub fn render(
        &self,
        solver: &Solver,
        picture: Picture,
        width: Option<Width>,
    ) -> Result<Vec<u8>, Error> {
        picture.check_title(&self.title)?;
        let stated = width.unwrap_or(Width::COLUMN);
        let laid_out = stated.points.min(Width::MOST_LAID_OUT);
        // XML has no way to write these.
        let title =
            self.title.replace(|c: char| c.is_control() || "\u{FFFE}\u{FFFF}".contains(c), " ");
        let canvas = self.plot.draw(&title, laid_out);
        let scale = stated.points / laid_out;
        Ok(match picture {
            Picture::Svg => files::svg(&canvas, if width.is_none() { 2.0 } else { scale }),
            Picture::Pdf => files::pdf(&canvas, scale)?,
            Picture::Png => {
                let pixels = canvas.size.map(|side| f64::from(side * scale * PIXELS_PER_POINT));
                solver.settings().reserve("the figure", bytes(0) + 7.5 * pixels[0] * pixels[1])?;
                files::png(&canvas, scale, PIXELS_PER_POINT)?
            }
        })
    }
}

/// Rectangles that cover the cells of the sorted `bars`.
fn strips(bars: &[Board]) -> Vec<Vec<[f64; 2]>> {
    let runs = bars.chunk_by(|a, b| a.rows() == b.rows() && a.cols() + 1 == b.cols());
    let boxes =
        runs.map(|run| [run[0].cols(), run[0].rows(), run[run.len() - 1].cols(), run[0].rows()]);
    let stacked = boxes.coalesce(|a @ [left, top, right, bottom], b| {
        match b == [left, bottom + 1, right, bottom + 1] {
            true => Ok([left, top, right, bottom + 1]),
            false => Err((a, b)),
        }
    });
    let corners = |[left, top, right, bottom]: [f64; 4]| {
        let left = left - 0.5;
        let top = top - 0.5;
        let right = right + 0.5;
        let bottom = bottom + 0.5;
        vec![[left, top], [right, top], [right, bottom], [left, bottom]]
    };
    stacked.map(|sides| corners(sides.map(f64::from))).collect()
}
