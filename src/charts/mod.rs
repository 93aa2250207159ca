//! Drawings: numbers in, an SVG and its hit map out.

mod axis;
mod canvas;
pub mod colours;
mod crowd;
mod heatmap;
mod marks;
mod plot;
pub mod recipes;

use serde::{Deserialize, Serialize};

pub use axis::Axis;
pub use canvas::text_width;
pub use colours::Colour;
pub use crowd::Crowd;
pub use heatmap::{Heatmap, Legend};
pub use marks::{Bar, Frame, Point, Shape};
pub(crate) use marks::{Guide, Marks};
pub use plot::Plot;

use crate::settings::Link;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub svg: String,
    pub width: u32,
    pub height: u32,
    pub spots: Vec<Spot>,
    pub handles: Vec<Handle>,
    pub zoom: Option<Box<Zoom>>,
    pub grid: Option<Box<Grid>>,
}

/// What it takes to draw a part of a crowded plot again, larger.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Zoom {
    pub frame: Frame,
    pub(crate) plot: Plot,
}

impl Zoom {
    pub fn on(self, area: Area) -> Picture {
        let (low, high) = (self.frame.values((area.left, area.bottom)), self.frame.values((area.right, area.top)));
        self.plot.cropped((low.0, high.0), (low.1, high.1)).draw()
    }
}

/// The names of a heatmap with too many cells for a spot each.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub area: Area,
    pub rows: Vec<String>,
    pub columns: Vec<String>,
}

impl Grid {
    fn spot_at(&self, x: f64, y: f64) -> Option<Spot> {
        let Area { left, top, right, bottom } = self.area;
        let pick = |names: &[String], share: f64| {
            names.get((share * names.len() as f64) as usize).filter(|_| share >= 0.0).cloned()
        };
        let (row, column) =
            (pick(&self.rows, (y - top) / (bottom - top))?, pick(&self.columns, (x - left) / (right - left))?);
        Some(Spot {
            area: Area { left: x, top: y, right: x, bottom: y },
            label: format!("{row} × {column}"),
            link: None,
        })
    }
}

/// In the picture's own pixels.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Area {
    fn contains(&self, (x, y): (f64, f64)) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.left <= other.right && other.left <= self.right && self.top <= other.bottom && other.top <= self.bottom
    }
}

/// A place that has something to say when pointed at.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub area: Area,
    pub label: String,
    pub link: Option<Link>,
}

/// A vertical line that the user drags along the x axis to set a flag.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Handle {
    pub flag: String,
    pub label: String,
    pub value: f64,
    /// The plotting area, and the values at its left and right edges.
    pub area: Area,
    pub range: (f64, f64),
}

impl Handle {
    /// Where it stands, in the picture's pixels.
    pub fn x(&self) -> f64 {
        self.area.left
            + (self.value - self.range.0) / (self.range.1 - self.range.0) * (self.area.right - self.area.left)
    }

    /// The flag's value for the handle dropped at `x`, with as many digits as a pixel can tell apart.
    pub fn text_at(&self, x: f64) -> String {
        let step = (self.range.1 - self.range.0) / (self.area.right - self.area.left);
        let decimals = (-step.log10()).round().max(0.0) as usize;
        format!("{:.decimals$}", self.range.0 + (x - self.area.left) * step)
    }
}

/// How many pixels from a thing a pointer still touches it.
const REACH: f64 = 8.0;

impl Picture {
    pub fn handle_at(&self, x: f64) -> Option<&Handle> {
        let distance = |handle: &Handle| (handle.x() - x).abs();
        self.handles
            .iter()
            .filter(|handle| distance(handle) <= REACH)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The nearest spot within reach of a pointer.
    pub fn spot_at(&self, x: f64, y: f64) -> Option<Spot> {
        let distance = |spot: &Spot| {
            let Area { left, top, right, bottom } = spot.area;
            (x - x.clamp(left, right)).hypot(y - y.clamp(top, bottom))
        };
        let near = self.spots.iter().filter(|spot| distance(spot) <= REACH);
        near.min_by(|a, b| distance(a).total_cmp(&distance(b))).cloned().or_else(|| self.grid.as_ref()?.spot_at(x, y))
    }

    /// The SVG on a dark ground. Hues keep their meaning.
    pub fn dark_svg(&self) -> String {
        // A heatmap's cells are an image, which would no longer match its key.
        if self.svg.contains("<image ") {
            return self.svg.clone();
        }
        let attribute = |(red, green, blue): Colour| format!("=\"#{red:02X}{green:02X}{blue:02X}\"");
        colours::DARK
            .iter()
            .fold(self.svg.clone(), |svg, &(light, dark)| svg.replace(&attribute(light), &attribute(dark)))
    }
}
