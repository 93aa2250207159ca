//! What a plot draws between its axes.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::canvas::Canvas;
use super::colours::{Colour, MUTED};
use super::{Area, Spot};
use crate::settings::Link;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    #[default]
    Dot,
    Up,
    Down,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub shape: Shape,
    /// Shown when pointed at.
    pub hover: Option<String>,
    /// Printed beside the point if there is room. Earlier points have first call on the room.
    pub name: Option<String>,
    pub link: Option<Link>,
}

impl Point {
    pub fn at(x: f64, y: f64) -> Self {
        Self { x, y, ..Self::default() }
    }

    pub fn hover(self, text: impl Into<String>) -> Self {
        Self { hover: Some(text.into()), ..self }
    }
}

/// A filled rectangle, from the first to the second of each pair.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub x: (f64, f64),
    pub y: (f64, f64),
    pub hover: Option<String>,
    pub link: Option<Link>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Marks {
    Points(Vec<Point>),
    Line(Vec<(f64, f64)>),
    Segments(Vec<[(f64, f64); 2]>),
    Bars(Vec<Bar>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Guide {
    Vertical(f64),
    Horizontal(f64),
    Diagonal,
}

/// Where values lie in pixels.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub area: Area,
    /// The values at the left and right edges.
    pub x: (f64, f64),
    /// The values at the bottom and top edges.
    pub y: (f64, f64),
}

impl Frame {
    /// The values at a place in the picture.
    pub fn values(&self, (x, y): (f64, f64)) -> (f64, f64) {
        let Area { left, top, right, bottom } = self.area;
        let value = |share: f64, (from, to): (f64, f64)| from + share.clamp(0.0, 1.0) * (to - from);
        (value((x - left) / (right - left), self.x), value((bottom - y) / (bottom - top), self.y))
    }

    /// A NaN lies anywhere.
    pub(super) fn shows(&self, (x, y): (f64, f64)) -> bool {
        let outside = |value: f64, (from, to): (f64, f64)| value < from.min(to) || value > from.max(to);
        !outside(x, self.x) && !outside(y, self.y)
    }

    pub(super) fn place(&self, (x, y): (f64, f64)) -> (f64, f64) {
        let share = |value: f64, (from, to): (f64, f64)| ((value - from) / (to - from)).clamp(0.0, 1.0);
        let Area { left, top, right, bottom } = self.area;
        (left + share(x, self.x) * (right - left), bottom - share(y, self.y) * (bottom - top))
    }
}

impl Marks {
    pub(super) fn points(&self) -> &[Point] {
        if let Self::Points(points) = self { points } else { &[] }
    }

    pub(super) fn corners(&self) -> Vec<(f64, f64)> {
        match self {
            Self::Points(points) => points.iter().map(|point| (point.x, point.y)).collect(),
            Self::Line(path) => path.clone(),
            Self::Segments(segments) => segments.concat(),
            Self::Bars(bars) => bars.iter().flat_map(|bar| [(bar.x.0, bar.y.0), (bar.x.1, bar.y.1)]).collect(),
        }
    }

    pub(super) fn draw(&self, canvas: &Canvas, frame: &Frame, colour: Colour, spots: &mut Vec<Spot>) {
        let mut spot = |area, hover: &Option<String>, link: &Option<Link>| {
            spots.extend(hover.clone().map(|label| Spot { area, label, link: link.clone() }));
        };
        match self {
            Self::Points(points) => {
                let points: Vec<_> = points.iter().filter(|point| frame.shows((point.x, point.y))).collect();
                let (radius, opacity) = match points.len() {
                    0..150 => (3.75, 0.85),
                    150..2000 => (2.75, 0.65),
                    _ => (2.0, 0.55),
                };
                // In a crowd, points that would hide each other are drawn once, which bounds the SVG's size.
                let mut covered = HashSet::new();
                for point in &points {
                    let (x, y) = frame.place((point.x, point.y));
                    if points.len() < 2000 || covered.insert(((x / 2.5) as i32, (y / 2.5) as i32)) {
                        canvas.marker((x, y), point.shape, radius, colour, opacity);
                        spot(Area { left: x, top: y, right: x, bottom: y }, &point.hover, &point.link);
                    }
                }
            }
            Self::Line(path) => canvas.line(path.iter().map(|&at| frame.place(at)), colour, 2.0),
            Self::Segments(segments) => {
                segments.iter().for_each(|ends| canvas.line(ends.map(|at| frame.place(at)), colour, 1.5));
            }
            Self::Bars(bars) => {
                for bar in bars {
                    let (a, b) = (frame.place((bar.x.0, bar.y.0)), frame.place((bar.x.1, bar.y.1)));
                    let area =
                        Area { left: a.0.min(b.0), top: a.1.min(b.1), right: a.0.max(b.0), bottom: a.1.max(b.1) };
                    canvas.fill(area, colour, 0.8);
                    spot(area, &bar.hover, &bar.link);
                }
            }
        }
    }
}

impl Guide {
    pub(super) fn draw(&self, canvas: &Canvas, frame: &Frame) {
        let (from, to) = match *self {
            Self::Vertical(x) => ((x, frame.y.0), (x, frame.y.1)),
            Self::Horizontal(y) => ((frame.x.0, y), (frame.x.1, y)),
            Self::Diagonal => {
                let (low, high) = (frame.x.0.max(frame.y.0), frame.x.1.min(frame.y.1));
                ((low, low), (high.max(low), high.max(low)))
            }
        };
        if (from.0 + from.1).is_finite() && frame.shows(from) {
            canvas.dashes(frame.place(from), frame.place(to), MUTED);
        }
    }
}
