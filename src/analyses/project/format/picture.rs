//! What a figure has beside its SVG: its tooltips, links, handles and what it takes to zoom.

use serde::{Deserialize, Serialize};

use super::manifest::Link;
use super::plot::Plot;
use super::{each, from_json, to_json};
use crate::{Result, charts, fail};

/// A number. JSON has none that is not finite, so those are `null` and come back as NaN.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Real(Option<f64>);

/// A place as x and y, or a span as from and to.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Two(Real, Real);

/// Left, top, right and bottom, in pixels.
#[derive(Serialize, Deserialize)]
struct Area([Real; 4]);

#[derive(Serialize, Deserialize)]
struct Picture {
    width: u32,
    height: u32,
    spots: Vec<Spot>,
    handles: Vec<Handle>,
    grid: Option<Grid>,
    zoom: Option<Zoom>,
}

#[derive(Serialize, Deserialize)]
struct Spot {
    area: Area,
    label: String,
    link: Option<Link>,
}

#[derive(Serialize, Deserialize)]
struct Handle {
    flag: String,
    label: String,
    value: Real,
    area: Area,
    range: Two,
}

#[derive(Serialize, Deserialize)]
struct Grid {
    area: Area,
    rows: Vec<String>,
    columns: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Zoom {
    /// The plotting area, with the values from its left to its right and from its bottom to its top.
    area: Area,
    x: Two,
    y: Two,
    plot: Plot,
}

/// Far past any figure, and short of what would overflow in drawing.
const MOST_PIXELS: u32 = 1 << 20;

/// The SVG, and the JSON.
pub fn write(picture: charts::Picture) -> (String, Vec<u8>) {
    let charts::Picture { svg, width, height, spots, handles, zoom, grid } = picture;
    let grid =
        grid.map(|grid| *grid).map(|charts::Grid { area, rows, columns }| Grid { area: area.into(), rows, columns });
    let zoom = zoom.map(|zoom| *zoom).map(|charts::Zoom { frame: charts::Frame { area, x, y }, plot }| Zoom {
        area: area.into(),
        x: x.into(),
        y: y.into(),
        plot: plot.into(),
    });
    (svg, to_json(&Picture { width, height, spots: each(spots), handles: each(handles), grid, zoom }))
}

pub fn read(svg: Vec<u8>, json: &[u8]) -> Result<charts::Picture> {
    let Picture { width, height, spots, handles, grid, zoom } = from_json(json)?;
    let Ok(svg) = String::from_utf8(svg) else { fail!("its SVG is not text") };
    if width.max(height) > MOST_PIXELS {
        fail!("a figure cannot be {width} × {height} pixels");
    }
    let grid = grid.map(|Grid { area, rows, columns }| charts::Grid { area: area.into(), rows, columns });
    let zoom = zoom.map(|Zoom { area, x, y, plot }| charts::Zoom {
        frame: charts::Frame { area: area.into(), x: x.into(), y: y.into() },
        plot: plot.of_size((width, height)),
    });
    let (zoom, grid) = (zoom.map(Box::new), grid.map(Box::new));
    Ok(charts::Picture { svg, width, height, spots: each(spots), handles: each(handles), zoom, grid })
}

impl From<f64> for Real {
    fn from(number: f64) -> Self {
        Self(Some(number))
    }
}

impl From<Real> for f64 {
    fn from(real: Real) -> Self {
        real.0.unwrap_or(Self::NAN)
    }
}

impl From<(f64, f64)> for Two {
    fn from((first, second): (f64, f64)) -> Self {
        Self(first.into(), second.into())
    }
}

impl From<Two> for (f64, f64) {
    fn from(Two(first, second): Two) -> Self {
        (first.into(), second.into())
    }
}

impl From<charts::Area> for Area {
    fn from(charts::Area { left, top, right, bottom }: charts::Area) -> Self {
        Self([left, top, right, bottom].map(Real::from))
    }
}

impl From<Area> for charts::Area {
    /// The page clamps places to an area, so its edges must be numbers and in order.
    fn from(area: Area) -> Self {
        let [left, top, right, bottom] = area.0.map(|edge| edge.0.unwrap_or(0.0));
        Self { left, top, right: right.max(left), bottom: bottom.max(top) }
    }
}

impl From<charts::Spot> for Spot {
    fn from(charts::Spot { area, label, link }: charts::Spot) -> Self {
        Self { area: area.into(), label, link: link.map(Into::into) }
    }
}

impl From<Spot> for charts::Spot {
    fn from(Spot { area, label, link }: Spot) -> Self {
        Self { area: area.into(), label, link: link.map(Into::into) }
    }
}

impl From<charts::Handle> for Handle {
    fn from(charts::Handle { flag, label, value, area, range }: charts::Handle) -> Self {
        Self { flag, label, value: value.into(), area: area.into(), range: range.into() }
    }
}

impl From<Handle> for charts::Handle {
    fn from(Handle { flag, label, value, area, range }: Handle) -> Self {
        Self { flag, label, value: value.into(), area: area.into(), range: range.into() }
    }
}
