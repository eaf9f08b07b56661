//! Figures for a paper: what each kind shows. [`render`] draws them.

mod render;

pub use render::Picture;

use std::collections::BTreeMap;

use itertools::Itertools;
use plotters::style::RGBColor;

use crate::analysis::survey::Survey;
use crate::game::{Bite, Board, Staircase};

/// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(213, 94, 0),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
];
const GREY: RGBColor = RGBColor(221, 221, 221);
const BLACK: RGBColor = RGBColor(0, 0, 0);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    /// A whole cell, with this written in it if there is room.
    Tile(&'static str),
    Circle,
    Triangle,
    Square,
    Diamond,
}

struct Series {
    label: String,
    colour: RGBColor,
    mark: Mark,
    /// Across, then up.
    points: Vec<(u32, u32)>,
}

struct Axis {
    label: &'static str,
    first: u32,
    last: u32,
}

pub struct Figure {
    pub title: String,
    across: Axis,
    up: Axis,
    /// Whether the second axis runs downwards, as the rows of a matrix do.
    downwards: bool,
    series: Vec<Series>,
}

fn tiles(label: &str, colour: RGBColor, sign: &'static str, points: Vec<(u32, u32)>) -> Series {
    Series { label: label.into(), colour, mark: Mark::Tile(sign), points }
}

fn axis(label: &'static str, first: u32, last: u32) -> Axis {
    Axis { label, first, last }
}

impl Figure {
    /// `position` is not empty.
    pub fn position(position: &Staircase, winning: &[Bite], poison_on_top: bool) -> Self {
        let (rows, point) = (position.rows(), |bite: Bite| (bite.col, bite.row));
        let runs = rows.iter().dedup_with_count().map(|(times, length)| match times {
            ..4 => std::iter::repeat_n(length, times).join(", "),
            _ => format!("{length}^{times}"),
        });
        let name = Some(runs.format(", ").to_string()).filter(|name| name.len() <= 40);
        let name = match name {
            _ if rows.iter().all_equal() => format!("The {}×{} bar", rows.len(), rows[0]),
            Some(name) => format!("({name})"),
            None => format!("This position of {} cells", position.cells()),
        };
        let verdict =
            if winning.is_empty() { "P: no bite wins" } else { "N: the next player wins" };
        Self {
            title: format!("{name} is {verdict}"),
            across: axis("column", 1, rows[0]),
            up: axis("row", 1, rows.len() as u32),
            downwards: poison_on_top,
            series: vec![
                tiles("cell", GREY, "", position.bites().skip(1).map(point).collect()),
                tiles("poison", BLACK, "×", vec![(1, 1)]),
                tiles(
                    "winning bite",
                    COLOURS[1],
                    "•",
                    winning.iter().copied().map(point).collect(),
                ),
            ],
        }
    }

    pub fn openings(board: Board, survey: &Survey) -> Self {
        let style = [
            ("none", BLACK, "0"),
            ("one", GREY, ""),
            ("two", COLOURS[0], "2"),
            ("three", COLOURS[1], "3"),
            ("more", COLOURS[3], "+"),
        ];
        let mut series: Vec<_> =
            style.map(|(label, colour, sign)| tiles(label, colour, sign, vec![])).into();
        for rectangle in survey.rectangles() {
            series[rectangle.openings.len().min(4)]
                .points
                .push((rectangle.bar.cols(), rectangle.bar.rows()));
        }
        Self {
            title: "Winning openings of each bar".into(),
            across: axis("columns", 1, board.cols()),
            up: axis("rows", 1, board.rows()),
            downwards: true,
            series,
        }
    }

    /// The bars with the board's short side, as the long side grows.
    pub fn moves(board: Board, survey: &Survey) -> Self {
        let (wide, is_wide) = (board.wide(), board == board.wide());
        let mut by_row = BTreeMap::<u32, Vec<_>>::new();
        for x in survey.openings() {
            let (bar, bite) =
                if is_wide { (x.bar, x.bite) } else { (x.bar.transposed(), x.bite.transposed()) };
            if bar.rows() == wide.rows() {
                by_row.entry(bite.row).or_default().push((bar.cols(), bite.col));
            }
        }
        let [short, long, place] = if is_wide {
            ["row", "columns", "column of the bite"]
        } else {
            ["column", "rows", "row of the bite"]
        };
        let marks = [Mark::Circle, Mark::Triangle, Mark::Square, Mark::Diamond];
        // Colour and shape both change from one series to the next, and 24 pairs are distinct.
        let series = by_row.into_iter().enumerate().map(|(at, (row, points))| Series {
            label: format!("in {short} {row}"),
            colour: COLOURS[at % 6],
            mark: marks[(at + at / 12) % 4],
            points,
        });
        Self {
            title: format!("Winning openings of the bars with {} {short}s", wide.rows()),
            across: axis(long, 1, wide.cols()),
            up: axis(place, 1, wide.cols()),
            downwards: false,
            series: series.collect(),
        }
    }

    /// `positions` are the pairs (p, q) for which (p, q, `third`) is P, with q up to `last_q`.
    pub fn sheet(third: u32, last_q: u32, positions: &[(u32, u32)]) -> Self {
        let points: Vec<_> = positions.iter().map(|&(p, q)| (q - third, p - q)).sorted().collect();
        let highest = points.iter().map(|point| point.1).max().unwrap_or(0);
        Self {
            title: format!("P-positions (p, q, {third})"),
            across: axis("q − r: columns of height 2", 0, last_q - third),
            up: axis("p − q: columns of height 1", 0, highest + 1 + highest / 20),
            downwards: false,
            series: vec![Series {
                label: "P-position".into(),
                colour: COLOURS[0],
                mark: Mark::Circle,
                points,
            }],
        }
    }
}
