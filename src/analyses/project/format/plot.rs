//! The marks of a plot in the units of its axes, from which a part of it can be drawn again.

use serde::{Deserialize, Serialize};

use super::each;
use super::manifest::Link;
use super::picture::{Real, Two};
use crate::charts;

/// Red, green and blue.
type Colour = (u8, u8, u8);

#[derive(Serialize, Deserialize)]
pub(super) struct Plot {
    x: Axis,
    y: Axis,
    layers: Vec<(Marks, Colour)>,
    key: Vec<(Colour, String)>,
    guides: Vec<Guide>,
    /// Each a flag, a label and a place on the x axis.
    handles: Vec<(String, String, Real)>,
}

#[derive(Serialize, Deserialize)]
struct Axis {
    label: String,
    range: Option<Two>,
    categories: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Marks {
    Points(Vec<Point>),
    Line(Vec<Two>),
    Segments(Vec<[Two; 2]>),
    Bars(Vec<Bar>),
}

#[derive(Serialize, Deserialize)]
struct Point {
    at: Two,
    shape: Shape,
    hover: Option<String>,
    name: Option<String>,
    link: Option<Link>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Shape {
    Dot,
    Up,
    Down,
}

#[derive(Serialize, Deserialize)]
struct Bar {
    x: Two,
    y: Two,
    hover: Option<String>,
    link: Option<Link>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Guide {
    Vertical(Real),
    Horizontal(Real),
    Diagonal,
}

impl From<charts::Plot> for Plot {
    fn from(charts::Plot { x, y, size: _, layers, key, guides, handles }: charts::Plot) -> Self {
        let axis = |charts::Axis { label, range, categories }| Axis { label, range: range.map(Two::from), categories };
        let guide = |guide| match guide {
            charts::Guide::Vertical(x) => Guide::Vertical(x.into()),
            charts::Guide::Horizontal(y) => Guide::Horizontal(y.into()),
            charts::Guide::Diagonal => Guide::Diagonal,
        };
        Self {
            x: axis(x),
            y: axis(y),
            layers: layers.into_iter().map(|(marks, colour)| (marks.into(), colour)).collect(),
            key,
            guides: guides.into_iter().map(guide).collect(),
            handles: handles.into_iter().map(|(flag, label, x)| (flag, label, x.into())).collect(),
        }
    }
}

impl Plot {
    pub(super) fn of_size(self, size: (u32, u32)) -> charts::Plot {
        let axis = |Axis { label, range, categories }| charts::Axis { label, range: range.map(Two::into), categories };
        let guide = |guide| match guide {
            Guide::Vertical(x) => charts::Guide::Vertical(x.into()),
            Guide::Horizontal(y) => charts::Guide::Horizontal(y.into()),
            Guide::Diagonal => charts::Guide::Diagonal,
        };
        charts::Plot {
            x: axis(self.x),
            y: axis(self.y),
            size,
            layers: self.layers.into_iter().map(|(marks, colour)| (marks.into(), colour)).collect(),
            key: self.key,
            guides: self.guides.into_iter().map(guide).collect(),
            handles: self.handles.into_iter().map(|(flag, label, x)| (flag, label, x.into())).collect(),
        }
    }
}

impl From<charts::Marks> for Marks {
    fn from(marks: charts::Marks) -> Self {
        let point = |charts::Point { x, y, shape, hover, name, link }| {
            let shape = match shape {
                charts::Shape::Dot => Shape::Dot,
                charts::Shape::Up => Shape::Up,
                charts::Shape::Down => Shape::Down,
            };
            Point { at: (x, y).into(), shape, hover, name, link: link.map(Into::into) }
        };
        let bar =
            |charts::Bar { x, y, hover, link }| Bar { x: x.into(), y: y.into(), hover, link: link.map(Into::into) };
        match marks {
            charts::Marks::Points(points) => Self::Points(points.into_iter().map(point).collect()),
            charts::Marks::Line(path) => Self::Line(each(path)),
            charts::Marks::Segments(all) => Self::Segments(all.into_iter().map(|ends| ends.map(Two::from)).collect()),
            charts::Marks::Bars(bars) => Self::Bars(bars.into_iter().map(bar).collect()),
        }
    }
}

impl From<Marks> for charts::Marks {
    fn from(marks: Marks) -> Self {
        let point = |Point { at, shape, hover, name, link }| {
            let (x, y) = at.into();
            let shape = match shape {
                Shape::Dot => charts::Shape::Dot,
                Shape::Up => charts::Shape::Up,
                Shape::Down => charts::Shape::Down,
            };
            charts::Point { x, y, shape, hover, name, link: link.map(Into::into) }
        };
        let bar =
            |Bar { x, y, hover, link }| charts::Bar { x: x.into(), y: y.into(), hover, link: link.map(Into::into) };
        match marks {
            Marks::Points(points) => Self::Points(points.into_iter().map(point).collect()),
            Marks::Line(path) => Self::Line(each(path)),
            Marks::Segments(all) => Self::Segments(all.into_iter().map(|ends| ends.map(Two::into)).collect()),
            Marks::Bars(bars) => Self::Bars(bars.into_iter().map(bar).collect()),
        }
    }
}
