//! The kind and the size of a figure's file.

use std::path::Path;
use std::str::FromStr;

use super::canvas::has_glyph;
use crate::Error;

const POINTS_PER_CM: f32 = 72.0 / 2.54;
/// 600 to the inch, which journals ask of line drawings.
pub(super) const PIXELS_PER_POINT: f32 = 600.0 / 72.0;

/// The kind of file that a figure becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Picture {
    /// Vectors, for a browser.
    Svg,
    /// Pixels: 600 to the inch.
    Png,
    /// Vectors with their type embedded, for a paper.
    Pdf,
}

impl Picture {
    /// By the ending of a file's name.
    pub fn of_file(path: &Path) -> Option<Self> {
        let ending = path.extension()?.to_ascii_lowercase();
        let all = [("svg", Self::Svg), ("png", Self::Png), ("pdf", Self::Pdf)];
        all.into_iter().find(|named| ending == named.0).map(|named| named.1)
    }

    /// Refuses a title that the built-in font would draw wrongly. An SVG leaves that to its viewer.
    pub fn check_title(self, title: &str) -> Result<(), Error> {
        let runs_leftwards = |c| matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}');
        let is_lacking = |c: char| !c.is_control() && !c.is_whitespace() && !has_glyph(c);
        match title.chars().find(|&c| is_lacking(c) || runs_leftwards(c)) {
            Some(c) if self != Self::Svg => Err(Error::request(format!(
                "the font of figures cannot draw `{c}` (U+{:04X}) in the title; change the title, or write an SVG",
                u32::from(c)
            ))),
            _ => Ok(()),
        }
    }
}

/// The width of a figure, from 4 to 60 cm. It is read from text such as `8cm`, `85mm` or `3.2in`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Width {
    /// Of 1/72 inch.
    pub(super) points: f32,
}

impl Width {
    /// A column of a journal.
    pub const COLUMN: Self = Self { points: 8.0 * POINTS_PER_CM };
    /// A wider figure is this one enlarged, type and all.
    pub(super) const MOST_LAID_OUT: f32 = 13.0 * POINTS_PER_CM;
}

impl FromStr for Width {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // `pt` is TeX's, in which it reports the width of a line.
        let units = [
            ("cm", POINTS_PER_CM),
            ("mm", POINTS_PER_CM / 10.0),
            ("in", 72.0),
            ("pt", 72.0 / 72.27),
            ("bp", 1.0),
        ];
        let text = text.trim().to_lowercase().replace(',', ".");
        let read = |(unit, each): (&str, f32)| {
            Some(text.strip_suffix(unit)?.trim().parse::<f32>().ok()? * each)
        };
        let points = units
            .into_iter()
            .find_map(read)
            .filter(|x| (3.999..=60.001).contains(&(x / POINTS_PER_CM)));
        let refusal = || {
            Error::request(
                "give a width from 4 to 60 cm with its unit, such as 8cm, 85mm, 3.2in or 240pt",
            )
        };
        points.map(|points| Self { points }).ok_or_else(refusal)
    }
}
