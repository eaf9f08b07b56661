//! A drawing as a list of shapes and words, from which every kind of file is made.
//!
//! Lengths are in points, from the top left. The font is built in, so words have the same width
//! everywhere.

use std::sync::LazyLock;

use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use tiny_skia::{Path, PathBuilder};

pub type Point = [f32; 2];
pub type Colour = [u8; 3];

pub const BLACK: Colour = [0; 3];
pub const WHITE: Colour = [255; 3];

pub static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::new(dejavu::sans::regular()).expect("the built-in font is sound"));
/// The height of that font's capitals and digits, in ems.
const CAP_HEIGHT: f32 = 0.729;

#[derive(Clone, Copy)]
pub struct Fill {
    pub colour: Colour,
    pub opacity: f32,
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub colour: Colour,
    pub width: f32,
    /// Dashes and gaps in turn, or nothing for a solid line.
    pub dashes: &'static [f32],
}

impl Fill {
    pub fn solid(colour: Colour) -> Self {
        Self { colour, opacity: 1.0 }
    }
}

impl Pen {
    /// Journals ask for no less.
    pub const THINNEST: f32 = 0.5;

    pub fn solid(colour: Colour, width: f32) -> Self {
        Self { colour, width: width.max(Self::THINNEST), dashes: &[] }
    }
}

/// Which part of some words lies at their place.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

pub struct Words {
    pub text: String,
    /// Halfway up the capitals.
    pub at: Point,
    pub anchor: Anchor,
    pub size: f32,
    pub colour: Colour,
    /// About their place, clockwise.
    pub degrees: f32,
}

impl Words {
    pub fn new(text: &str, at: Point, anchor: Anchor, size: f32) -> Self {
        Self { text: text.into(), at, anchor, size, colour: BLACK, degrees: 0.0 }
    }

    /// The start of the baseline, before any turning.
    pub fn origin(&self) -> Point {
        let before = width(&self.text, self.size) * f32::from(self.anchor as u8) / 2.0;
        [self.at[0] - before, self.at[1] + self.size * CAP_HEIGHT / 2.0]
    }
}

pub fn has_glyph(c: char) -> bool {
    FONT.charmap().map(c).is_some()
}

/// The glyph of a character, and its advance in ems.
pub fn glyph(c: char) -> (GlyphId, f32) {
    let id = FONT.charmap().map(c).unwrap_or_default();
    let metrics = FONT.glyph_metrics(Size::new(1000.0), LocationRef::default());
    (id, metrics.advance_width(id).unwrap_or(0.0) / 1000.0)
}

pub fn width(text: &str, size: f32) -> f32 {
    text.chars().map(|c| glyph(c).1).sum::<f32>() * size
}

pub enum Item {
    Shape(Path, Option<Fill>, Option<Pen>),
    Words(Words),
}

pub struct Canvas {
    pub size: [f32; 2],
    /// Later ones cover earlier ones.
    pub items: Vec<Item>,
}

impl Canvas {
    pub fn shape(&mut self, path: Option<Path>, fill: Option<Fill>, pen: Option<Pen>) {
        self.items.extend(path.map(|path| Item::Shape(path, fill, pen)));
    }

    pub fn line(&mut self, [x, y]: Point, to: Point, pen: Pen) {
        let mut path = PathBuilder::new();
        path.move_to(x, y);
        path.line_to(to[0], to[1]);
        self.shape(path.finish(), None, Some(pen));
    }

    pub fn write(&mut self, words: Words) {
        self.items.push(Item::Words(words));
    }
}

pub fn polygon(corners: impl IntoIterator<Item = Point>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for [x, y] in corners {
        if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path.close();
    path.finish()
}

pub fn rectangle([left, top]: Point, [right, bottom]: Point) -> Option<Path> {
    polygon([[left, top], [right, top], [right, bottom], [left, bottom]])
}
