//! Laying a figure out: the title, the plot with its axes, and the legend under it.

use rustc_hash::FxHashSet;

use super::axis::Axis;
use super::canvas::{
    Anchor, BLACK, Canvas, Colour, Fill, Pen, Point, WHITE, Words, polygon, rectangle, width,
};
use super::marks::Mark;

/// Sizes of type, in points.
const TITLE: f32 = 8.5;
const LABEL: f32 = 8.0;
const NUMBER: f32 = 7.5;
const LINE: f32 = 11.0;
const MARGIN: f32 = 2.0;
const LARGEST_CELL: f32 = 22.0;
/// A smaller cell gets a mark in place of a sign.
const CELL_FOR_SIGN: f32 = 7.5;

/// One entry of the legend, and all that is drawn in its style.
#[derive(Default)]
pub struct Layer {
    /// Empty if it needs no entry.
    pub label: String,
    /// Polygons, and then points, in the units of the axes.
    pub areas: Vec<Vec<[f64; 2]>>,
    pub fill: Option<Fill>,
    pub pen: Option<Pen>,
    pub points: Vec<[f64; 2]>,
    pub mark: Option<(Mark, Colour)>,
    /// Where there is room, each point's cell is filled with its colour and has this written in it.
    pub sign: Option<&'static str>,
}

pub struct Plot {
    pub across: Axis,
    pub up: Axis,
    /// Whether the second axis runs downwards, as the rows of a matrix do.
    pub downwards: bool,
    pub has_cells: bool,
    pub layers: Vec<Layer>,
}

/// Where the plot lies on the canvas.
struct Frame<'a> {
    plot: &'a Plot,
    corner: Point,
    size: [f32; 2],
}

/// The lines of a text. What is past 200 words is no title, and is left out.
fn wrap(text: &str, size: f32, room: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace().take(200) {
        match lines.last_mut() {
            Some(line) if width(&format!("{line} {word}"), size) <= room => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}

impl Plot {
    pub fn draw(&self, title: &str, full_width: f32) -> Canvas {
        let mut canvas = Canvas { size: [full_width, 0.0], items: Vec::new() };
        let mut top = MARGIN;
        let room = full_width - 2.0 * MARGIN;
        for line in wrap(title, TITLE, room) {
            let size = TITLE.min(TITLE * room / width(&line, TITLE));
            canvas.write(Words::new(
                &line,
                [full_width / 2.0, top + LINE / 2.0],
                Anchor::Middle,
                size,
            ));
            top += LINE;
        }
        let numbers =
            self.up.ticks(|_| 0.08).iter().map(|x| width(&x.1, NUMBER)).fold(0.0, f32::max);
        let left = MARGIN + LINE + numbers + 6.0;
        let most = full_width - left - 8.0;
        let size = self.size(most);
        // The plot is centred, as far as its numbers allow, and is given the height of its label.
        let spare = (width(&self.up.label, LABEL) - size[1]).max(0.0) / 2.0;
        let corner = [left.max((full_width - size[0]) / 2.0), top + 4.0 + spare];
        let frame = Frame { plot: self, corner, size };
        frame.contents(&mut canvas);
        frame.axes(&mut canvas, numbers);
        let below = corner[1] + size[1] + (2.0 * LINE + 5.0).max(spare);
        canvas.size[1] = frame.legend(&mut canvas, below) + MARGIN;
        canvas
    }

    /// Cells are square, unless that would make them too small to see.
    fn size(&self, most: f32) -> [f32; 2] {
        if !self.has_cells {
            return [most, 0.72 * most];
        }
        let spans = [self.across.span() as f32, self.up.span() as f32];
        let side = (most / spans[0].max(spans[1])).min(LARGEST_CELL);
        spans.map(|span| (side.max(CELL_FOR_SIGN) * span).min(most))
    }
}

impl Frame<'_> {
    fn x(&self, share: f32) -> f32 {
        self.corner[0] + self.size[0] * share
    }

    fn y(&self, share: f32) -> f32 {
        self.corner[1] + self.size[1] * if self.plot.downwards { share } else { 1.0 - share }
    }

    fn place(&self, [across, up]: [f64; 2]) -> Point {
        [self.x(self.plot.across.share(across)), self.y(self.plot.up.share(up))]
    }

    /// The width and height of the first cell.
    fn cell(&self) -> [f32; 2] {
        [self.size[0] * self.plot.across.share(1.5), self.size[1] * self.plot.up.share(1.5)]
    }

    fn has_room_for_signs(&self) -> bool {
        self.cell().iter().all(|&side| side >= CELL_FOR_SIGN - 0.01)
    }

    fn radius(&self) -> f32 {
        let points = self.plot.layers.iter().map(|layer| layer.points.len()).sum::<usize>() as f32;
        match self.plot.has_cells {
            true => (0.24 * self.cell()[0].min(self.cell()[1])).max(1.7),
            // Marks of several shapes have to be large enough to be told apart.
            false if self.plot.layers.len() > 1 => (2.0 * self.size[0] / points).clamp(1.4, 2.0),
            false => (0.75 * self.size[0] / points).clamp(1.0, 2.0),
        }
    }

    fn contents(&self, canvas: &mut Canvas) {
        let Plot { across, up, has_cells, layers, .. } = self.plot;
        let areas =
            || layers.iter().flat_map(|layer| layer.areas.iter().map(move |area| (layer, area)));
        let outline = |area: &[[f64; 2]]| polygon(area.iter().map(|&corner| self.place(corner)));
        areas().for_each(|(layer, area)| canvas.shape(outline(area), layer.fill, None));
        let gap = Pen::solid(WHITE, 0.6);
        let knee = Pen { colour: [110; 3], width: Pen::THINNEST, dashes: &[1.5, 1.5] };
        for (axis, side, is_across) in [(across, self.cell()[0], true), (up, self.cell()[1], false)]
        {
            let cells = if *has_cells && side >= 4.0 {
                axis.knee().unwrap_or(axis.span()) as u32
            } else {
                0
            };
            let gaps = (1..cells).map(|at| (f64::from(at) + 0.5, gap));
            for (share, pen) in
                gaps.chain(axis.knee().zip(Some(knee))).map(|x| (axis.share(x.0), x.1))
            {
                let end = |at| {
                    if is_across {
                        [self.x(share), self.y(at)]
                    } else {
                        [self.x(at), self.y(share)]
                    }
                };
                canvas.line(end(0.0), end(1.0), pen);
            }
        }
        areas()
            .filter(|x| x.0.pen.is_some())
            .for_each(|(x, area)| canvas.shape(outline(area), None, x.pen));
        let radius = self.radius();
        for layer in layers {
            // A mark that lies on another of its kind adds nothing but bytes.
            let mut taken = FxHashSet::default();
            for at in layer.points.iter().map(|&point| self.place(point)) {
                if taken.insert(at.map(|x| (2.0 * x / radius) as i32)) {
                    self.mark(canvas, layer, at, self.cell(), radius);
                }
            }
        }
    }

    fn mark(
        &self,
        canvas: &mut Canvas,
        layer: &Layer,
        at @ [x, y]: Point,
        cell: [f32; 2],
        radius: f32,
    ) {
        let Some((mark, colour)) = layer.mark else { return };
        let Some(sign) = layer.sign.filter(|_| self.has_room_for_signs()) else {
            return mark.draw(canvas, at, radius, colour);
        };
        let [w, h] = cell.map(|side| side / 2.0 - 0.3);
        canvas.shape(rectangle([x - w, y - h], [x + w, y + h]), Some(Fill::solid(colour)), None);
        let size = (0.94 * cell[0].min(cell[1])).min(11.0);
        canvas.write(Words { colour: WHITE, ..Words::new(sign, at, Anchor::Middle, size) });
    }

    /// `numbers` is the width of those beside the second axis.
    fn axes(&self, canvas: &mut Canvas, numbers: f32) {
        let Plot { across, up, .. } = self.plot;
        let [left, top] = self.corner;
        let right = left + self.size[0];
        let bottom = top + self.size[1];
        let pen = Pen::solid(BLACK, 0.5);
        canvas.line([left, top], [left, bottom], pen);
        canvas.line([left, bottom], [right, bottom], pen);
        for (share, number) in across.ticks(|text| (width(text, NUMBER) + 7.0) / self.size[0]) {
            let x = self.x(share);
            let half = width(&number, NUMBER) / 2.0;
            canvas.line([x, bottom], [x, bottom + 2.5], pen);
            let at = [x.min(canvas.size[0] - half - 0.5), bottom + 8.0];
            canvas.write(Words::new(&number, at, Anchor::Middle, NUMBER));
        }
        for (share, number) in
            up.ticks(|_| (if up.span() < 6.0 { 7.0 } else { 14.0 } / self.size[1]).max(0.08))
        {
            canvas.line([left - 2.5, self.y(share)], [left, self.y(share)], pen);
            canvas.write(Words::new(&number, [left - 4.0, self.y(share)], Anchor::End, NUMBER));
        }
        let size = LABEL.min(LABEL * (canvas.size[0] - left) / width(&across.label, LABEL));
        canvas.write(Words::new(
            &across.label,
            [self.x(0.5), bottom + 8.0 + LINE],
            Anchor::Middle,
            size,
        ));
        let at = [left - 6.0 - numbers - LINE / 2.0, self.y(0.5)];
        canvas.write(Words { degrees: -90.0, ..Words::new(&up.label, at, Anchor::Middle, LABEL) });
    }

    /// Draws it in centred lines from `top` down, and returns where it ends.
    fn legend(&self, canvas: &mut Canvas, mut top: f32) -> f32 {
        const KEY: f32 = 9.0;
        let is_shown = |x: &&Layer| !x.label.is_empty() && x.points.len() + x.areas.len() > 0;
        let room = |layer: &Layer| KEY + 3.0 + width(&layer.label, LABEL) + 8.0;
        let length = |line: &[&Layer]| line.iter().map(|x| room(x)).sum::<f32>() - 8.0;
        let mut lines: Vec<Vec<&Layer>> = Vec::new();
        for layer in self.plot.layers.iter().filter(is_shown) {
            match lines.last_mut() {
                Some(line) if length(line) + room(layer) <= canvas.size[0] - 2.0 * MARGIN => {
                    line.push(layer)
                }
                _ => lines.push(vec![layer]),
            }
        }
        for line in lines {
            let mut x = (canvas.size[0] - length(&line)) / 2.0;
            let y = top + 6.0;
            for layer in line {
                if layer.fill.is_some() {
                    let key = rectangle([x, y - KEY / 2.0], [x + KEY, y + KEY / 2.0]);
                    canvas.shape(key, layer.fill, layer.pen);
                }
                self.mark(canvas, layer, [x + KEY / 2.0, y], [KEY; 2], 2.1);
                canvas.write(Words::new(&layer.label, [x + KEY + 3.0, y], Anchor::Start, LABEL));
                x += room(layer);
            }
            top += 12.0;
        }
        top
    }
}
