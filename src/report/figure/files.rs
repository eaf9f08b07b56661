//! A canvas as the bytes of a PDF, an SVG or a PNG.

use std::io;

use itertools::Itertools;
use krilla::color::rgb;
use krilla::configure::{ConfigurationBuilder, PdfVersion};
use krilla::num::NormalizedF32;
use krilla::page::PageSettings;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use krilla::{Document, SerializeSettings, geom};
use skrifa::MetadataProvider;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use svg::Node;
use svg::node::element;
use tiny_skia::{
    FillRule, Paint, Path, PathBuilder, PathSegment, Pixmap, Stroke, StrokeDash, Transform,
};

use super::canvas::{Canvas, Colour, FONT, Fill, Item, Pen, Words, glyph};

fn failure(cause: impl std::fmt::Debug) -> io::Error {
    io::Error::other(format!("the figure could not be drawn: {cause:?}"))
}

/// `scale` enlarges the canvas.
pub fn pdf(canvas: &Canvas, scale: f32) -> io::Result<Vec<u8>> {
    // pdflatex warns of a figure that is newer than its own output, which is 1.5.
    let configuration =
        ConfigurationBuilder::new().with_version(PdfVersion::Pdf15).finish().map_err(failure)?;
    let settings = SerializeSettings { configuration, enable_tagging: false, ..Default::default() };
    let font = Font::new(dejavu::sans::regular().into(), 0).ok_or_else(|| failure("font"))?;
    let [width, height] = canvas.size.map(|side| side * scale);
    let mut document = Document::new_with(settings);
    let mut page = document
        .start_page_with(PageSettings::from_wh(width, height).ok_or_else(|| failure("size"))?);
    let mut surface = page.surface();
    let paint = |[r, g, b]: Colour| rgb::Color::new(r, g, b).into();
    let fill_of = |Fill { colour, opacity }| krilla::paint::Fill {
        paint: paint(colour),
        opacity: NormalizedF32::new(opacity).unwrap_or(NormalizedF32::ONE),
        ..Default::default()
    };
    let stroke_of = |Pen { colour, width, dashes }| {
        let dash = (!dashes.is_empty())
            .then(|| krilla::paint::StrokeDash { array: dashes.into(), offset: 0.0 });
        krilla::paint::Stroke { paint: paint(colour), width, dash, ..Default::default() }
    };
    surface.push_transform(&geom::Transform::from_scale(scale, scale));
    for item in &canvas.items {
        match item {
            Item::Shape(path, fill, pen) => {
                surface.set_fill(fill.map(fill_of));
                surface.set_stroke(pen.map(stroke_of));
                if let Some(path) = pdf_path(path) {
                    surface.draw_path(&path);
                }
            }
            Item::Words(words @ Words { text, at, size, colour, degrees, .. }) => {
                let glyphs = text.char_indices().map(|(start, c)| {
                    let (id, advance) = glyph(c);
                    let bytes = start..start + c.len_utf8();
                    KrillaGlyph::new(GlyphId::new(id.to_u32()), advance, 0.0, 0.0, 0.0, bytes, None)
                });
                let [x, y] = words.origin();
                surface.set_fill(Some(fill_of(Fill::solid(*colour))));
                surface.set_stroke(None);
                surface.push_transform(&geom::Transform::from_rotate_at(*degrees, at[0], at[1]));
                let origin = geom::Point::from_xy(x, y);
                surface.draw_glyphs(
                    origin,
                    &glyphs.collect_vec(),
                    font.clone(),
                    text,
                    *size,
                    false,
                );
                surface.pop();
            }
        }
    }
    surface.pop();
    surface.finish();
    page.finish();
    document.finish().map_err(failure)
}

fn pdf_path(path: &Path) -> Option<geom::Path> {
    let mut copy = geom::PathBuilder::new();
    for segment in path.segments() {
        match segment {
            PathSegment::MoveTo(to) => copy.move_to(to.x, to.y),
            PathSegment::LineTo(to) => copy.line_to(to.x, to.y),
            PathSegment::QuadTo(a, to) => copy.quad_to(a.x, a.y, to.x, to.y),
            PathSegment::CubicTo(a, b, to) => copy.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
            PathSegment::Close => copy.close(),
        }
    }
    copy.finish()
}

pub fn svg(canvas: &Canvas, scale: f32) -> Vec<u8> {
    let hex = |[r, g, b]: Colour| format!("#{r:02X}{g:02X}{b:02X}");
    let short = |x: f32| (x * 100.0).round() / 100.0;
    let [width, height] = canvas.size.map(short);
    let mut document = svg::Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", format!("{}pt", short(width * scale)))
        .set("height", format!("{}pt", short(height * scale)))
        .set("font-family", "DejaVu Sans, Verdana, sans-serif")
        .add(
            element::Rectangle::new()
                .set("width", width)
                .set("height", height)
                .set("fill", "white"),
        );
    for item in &canvas.items {
        match item {
            Item::Shape(path, fill, pen) => {
                let step = |segment| match segment {
                    PathSegment::MoveTo(to) => ('M', vec![to]),
                    PathSegment::LineTo(to) => ('L', vec![to]),
                    PathSegment::QuadTo(a, to) => ('Q', vec![a, to]),
                    PathSegment::CubicTo(a, b, to) => ('C', vec![a, b, to]),
                    PathSegment::Close => ('Z', vec![]),
                };
                let steps = path.segments().map(step).map(|(letter, points)| {
                    format!(
                        "{letter}{}",
                        points.iter().flat_map(|to| [to.x, to.y].map(short)).format(" ")
                    )
                });
                let mut shape = element::Path::new().set("d", steps.collect::<String>());
                shape.assign("fill", fill.map_or("none".into(), |fill| hex(fill.colour)));
                if let Some(x) = fill.filter(|x| x.opacity < 1.0) {
                    shape.assign("fill-opacity", x.opacity);
                }
                if let Some(Pen { colour, width, dashes }) = *pen {
                    shape = shape.set("stroke", hex(colour)).set("stroke-width", short(width));
                    if !dashes.is_empty() {
                        shape.assign("stroke-dasharray", dashes.to_vec());
                    }
                }
                document.append(shape);
            }
            Item::Words(words @ Words { at: [x, y], degrees, .. }) => {
                let mut text = element::Text::new(&words.text)
                    .set("x", short(*x))
                    .set("y", short(words.origin()[1]))
                    .set("text-anchor", ["start", "middle", "end"][words.anchor as usize])
                    .set("font-size", short(words.size))
                    .set("fill", hex(words.colour));
                if *degrees != 0.0 {
                    text.assign(
                        "transform",
                        format!("rotate({degrees} {} {})", short(*x), short(*y)),
                    );
                }
                document.append(text);
            }
        }
    }
    format!("{document}\n").into_bytes()
}

/// A glyph's outline, which the font gives with its second axis upwards.
struct Outline(PathBuilder);

impl OutlinePen for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, -y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, -y);
    }

    fn quad_to(&mut self, ax: f32, ay: f32, x: f32, y: f32) {
        self.0.quad_to(ax, -ay, x, -y);
    }

    fn curve_to(&mut self, ax: f32, ay: f32, bx: f32, by: f32, x: f32, y: f32) {
        self.0.cubic_to(ax, -ay, bx, -by, x, -y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

/// With so many pixels to a point of the enlarged canvas.
pub fn png(canvas: &Canvas, scale: f32, pixels_per_point: f32) -> io::Result<Vec<u8>> {
    let zoom = scale * pixels_per_point;
    let [width, height] = canvas.size.map(|side| (side * zoom).round() as u32);
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| failure("size"))?;
    let view = Transform::from_scale(zoom, zoom);
    pixmap.fill(tiny_skia::Color::WHITE);
    let paint = |Fill { colour: [r, g, b], opacity }| {
        let mut paint = Paint::default();
        paint.set_color_rgba8(r, g, b, (255.0 * opacity) as u8);
        paint
    };
    for item in &canvas.items {
        match item {
            Item::Shape(path, fill, pen) => {
                if let Some(x) = fill {
                    pixmap.fill_path(path, &paint(*x), FillRule::Winding, view, None);
                }
                if let Some(Pen { colour, width, dashes }) = *pen {
                    let stroke = Stroke {
                        width,
                        dash: StrokeDash::new(dashes.into(), 0.0),
                        ..Stroke::default()
                    };
                    pixmap.stroke_path(path, &paint(Fill::solid(colour)), &stroke, view, None);
                }
            }
            Item::Words(words @ Words { at, size, colour, degrees, .. }) => {
                let turned = view.pre_rotate_at(*degrees, at[0], at[1]);
                let [mut x, y] = words.origin();
                for (id, advance) in words.text.chars().map(glyph) {
                    let mut outline = Outline(PathBuilder::new());
                    let settings =
                        DrawSettings::unhinted(Size::new(1000.0), LocationRef::default());
                    let found = FONT.outline_glyphs().get(id);
                    found
                        .map(|found| found.draw(settings, &mut outline))
                        .transpose()
                        .map_err(failure)?;
                    let place = turned.pre_translate(x, y).pre_scale(size / 1000.0, size / 1000.0);
                    let ink = paint(Fill::solid(*colour));
                    if let Some(x) = outline.0.finish() {
                        pixmap.fill_path(&x, &ink, FillRule::Winding, place, None);
                    }
                    x += advance * size;
                }
            }
        }
    }
    // Every pixel is opaque, so its colour is not multiplied by anything.
    let pixels: Vec<u8> =
        pixmap.data().as_chunks::<4>().0.iter().flat_map(|x| [x[0], x[1], x[2]]).collect();
    let mut bytes = Vec::new();
    let per_metre = (pixels_per_point * 72.0 / 0.0254).round() as u32;
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_pixel_dims(Some(png::PixelDimensions {
        xppu: per_metre,
        yppu: per_metre,
        unit: png::Unit::Meter,
    }));
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(bytes)
}
