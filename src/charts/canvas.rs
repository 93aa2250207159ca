//! Drawing in pixels with plotters.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::colours::{self, Colour};
use super::{Area, Shape};

pub const FONT_SIZE: f64 = 12.0;

/// Plotters draws at whole coordinates, so the SVG has this many of them to a pixel.
const FINENESS: f64 = 4.0;

pub struct Canvas<'a>(DrawingArea<SVGBackend<'a>, plotters::coord::Shift>);

/// The SVG of what `paint` draws.
pub fn svg((width, height): (u32, u32), paint: impl FnOnce(&Canvas)) -> String {
    let mut text = String::new();
    let fine = (width * FINENESS as u32, height * FINENESS as u32);
    {
        let canvas = Canvas(SVGBackend::with_string(&mut text, fine).into_drawing_area());
        canvas.fill(Area { left: 0.0, top: 0.0, right: width.into(), bottom: height.into() }, colours::WHITE, 1.0);
        paint(&canvas);
    }
    let size = |(width, height)| format!(r#"width="{width}" height="{height}""#);
    text.replacen(&size(fine), &size((width, height)), 1)
}

/// No font is at hand in a worker, so this is an estimate for common sans-serif faces.
pub fn text_width(text: &str) -> f64 {
    let width = |letter: char| match letter {
        'i' | 'j' | 'l' | 't' | 'f' | 'r' | 'I' | ' ' | '.' | ',' | '-' | '(' | ')' => 0.35,
        'A'..='Z' | 'm' | 'w' => 0.72,
        _ => 0.58,
    };
    text.chars().map(width).sum::<f64>() * FONT_SIZE
}

pub fn shorten(text: &str, room: f64) -> String {
    if text_width(text) <= room {
        return text.into();
    }
    let mut used = FONT_SIZE;
    let fits = |letter: &char| {
        used += text_width(letter.encode_utf8(&mut [0; 4]));
        used <= room
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

fn at((x, y): (f64, f64)) -> (i32, i32) {
    ((x * FINENESS).round() as i32, (y * FINENESS).round() as i32)
}

fn rgb((red, green, blue): Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

const TO_STRING: &str = "drawing to a string cannot fail";

impl Canvas<'_> {
    pub fn fill(&self, area: Area, colour: Colour, opacity: f64) {
        let corners = [at((area.left, area.top)), at((area.right, area.bottom))];
        self.0.draw(&Rectangle::new(corners, rgb(colour).mix(opacity).filled())).expect(TO_STRING);
    }

    pub fn line(&self, points: impl IntoIterator<Item = (f64, f64)>, colour: Colour, width: f64) {
        let mut points: Vec<_> = points.into_iter().map(at).collect();
        points.dedup();
        self.0.draw(&PathElement::new(points, rgb(colour).stroke_width((width * FINENESS) as u32))).expect(TO_STRING);
    }

    pub fn dashes(&self, from: (f64, f64), to: (f64, f64), colour: Colour) {
        let count = ((to.0 - from.0).hypot(to.1 - from.1) / 8.0).ceil();
        let along = |step: f64| (from.0 + (to.0 - from.0) * step / count, from.1 + (to.1 - from.1) * step / count);
        for dash in (0..count as u32).map(f64::from) {
            self.line([along(dash), along(dash + 0.55)], colour, 1.0);
        }
    }

    pub fn marker(&self, (x, y): (f64, f64), shape: Shape, radius: f64, colour: Colour, opacity: f64) {
        let style = rgb(colour).mix(opacity).filled();
        let triangle = |tip: f64| {
            let corners = [(x, y + 1.3 * tip), (x - 1.2 * tip, y - 0.9 * tip), (x + 1.2 * tip, y - 0.9 * tip)];
            self.0.draw(&Polygon::new(corners.map(at), style))
        };
        match shape {
            Shape::Dot => self.0.draw(&Circle::new(at((x, y)), (radius * FINENESS) as i32, style)),
            Shape::Up => triangle(-radius),
            Shape::Down => triangle(radius),
        }
        .expect(TO_STRING);
    }

    pub fn text(&self, text: &str, place: (f64, f64), anchor: HPos, colour: Colour) {
        self.write(text, place, anchor, colour, FontTransform::None);
    }

    /// Text that reads upwards.
    pub fn upright_text(&self, text: &str, place: (f64, f64), anchor: HPos, colour: Colour) {
        self.write(text, place, anchor, colour, FontTransform::Rotate270);
    }

    fn write(&self, text: &str, place: (f64, f64), anchor: HPos, colour: Colour, turn: FontTransform) {
        // Plotters escapes markup, but XML has no way to hold control characters. It also divides sizes by 1.24.
        let text = text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ");
        let font = ("Helvetica, Arial, sans-serif", FONT_SIZE * FINENESS * 1.24).into_font().transform(turn);
        let style = font.color(&rgb(colour)).pos(Pos::new(anchor, VPos::Center));
        self.0.draw(&Text::new(text, at(place), style)).expect(TO_STRING);
    }

    /// Draws a key from the top left of `area`, wrapping at its right edge.
    pub fn key(&self, entries: &[(Colour, String)], area: Area) {
        for ((colour, label), (x, y)) in entries.iter().zip(key_places(entries, area.right - area.left)) {
            let (x, y) = (area.left + x, area.top + y + 8.0);
            self.fill(Area { left: x, top: y - 5.0, right: x + 10.0, bottom: y + 5.0 }, *colour, 1.0);
            self.text(&shorten(label, KEY_LABEL_ROOM), (x + 15.0, y), HPos::Left, colours::INK);
        }
    }
}

const KEY_LINE: f64 = 18.0;
const KEY_LABEL_ROOM: f64 = 260.0;

fn key_places(entries: &[(Colour, String)], width: f64) -> Vec<(f64, f64)> {
    let (mut x, mut y) = (0.0, 0.0);
    let place = |(_, label): &(Colour, String)| {
        let room = 30.0 + text_width(label).min(KEY_LABEL_ROOM);
        if x > 0.0 && x + room > width {
            (x, y) = (0.0, y + KEY_LINE);
        }
        x += room;
        (x - room, y)
    };
    entries.iter().map(place).collect()
}

pub fn key_height(entries: &[(Colour, String)], width: f64) -> f64 {
    key_places(entries, width).last().map_or(0.0, |(_, y)| y + KEY_LINE + 4.0)
}

/// Adds an image with one pixel for each cell. Plotters would embed it blurred, or not at all without `image`.
pub fn embed_cells(svg: &mut String, area: Area, (columns, rows): (usize, usize), colours: &[u8]) {
    use base64::Engine;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, columns as u32, rows as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(colours)).expect("the cells fill the image");
    let ((x, y), (right, bottom)) = (at((area.left, area.top)), at((area.right, area.bottom)));
    let image = format!(
        r#"<image x="{x}" y="{y}" width="{}" height="{}" preserveAspectRatio="none" style="image-rendering:pixelated" href="data:image/png;base64,{}"/>"#,
        right - x,
        bottom - y,
        base64::engine::general_purpose::STANDARD.encode(file)
    );
    svg.insert_str(svg.rfind("</svg>").unwrap_or(svg.len()), &image);
}
