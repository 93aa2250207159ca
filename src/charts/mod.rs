//! Drawings: numbers in, an SVG and its hit map out.

mod axis;
mod canvas;
pub mod colours;
mod heatmap;
mod plot;
pub mod recipes;

use serde::{Deserialize, Serialize};

pub use axis::Axis;
pub use colours::Colour;
pub use heatmap::{Heatmap, Legend};
pub use plot::{Bar, Plot, Point, Shape};

use crate::settings::Link;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub svg: String,
    pub width: u32,
    pub height: u32,
    pub spots: Vec<Spot>,
    pub handles: Vec<Handle>,
}

/// In the picture's own pixels.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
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

impl Picture {
    /// The nearest spot within reach of a pointer.
    pub fn spot_at(&self, x: f64, y: f64) -> Option<&Spot> {
        const REACH: f64 = 8.0;
        let distance = |spot: &Spot| {
            let Area { left, top, right, bottom } = spot.area;
            (x - x.clamp(left, right)).hypot(y - y.clamp(top, bottom))
        };
        let near = self.spots.iter().filter(|spot| distance(spot) <= REACH);
        near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
