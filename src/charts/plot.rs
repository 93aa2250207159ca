//! Points, lines and bars on two axes.

use plotters::style::text_anchor::HPos;
use serde::{Deserialize, Serialize};

use super::canvas::{self, Canvas, key_height, shorten, text_width};
use super::colours::{Colour, FAINT, GREY, INK, MUTED};
use super::marks::{Frame, Guide, Marks};
use super::{Area, Axis, Bar, Handle, Picture, Point, Zoom};

/// Layers are drawn in the order added. A layer with an empty legend stays out of the key.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plot {
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) size: (u32, u32),
    pub(crate) layers: Vec<(Marks, Colour)>,
    pub(crate) key: Vec<(Colour, String)>,
    pub(crate) guides: Vec<Guide>,
    pub(crate) handles: Vec<(String, String, f64)>,
}

/// The room for the name of a category on the y axis, as a share of the width.
const NAME_SHARE: f64 = 4.0 / 9.0;
/// From so many points up, a plot can be zoomed.
const CROWD: usize = 30;
const MOST_NAMES: usize = 60;

impl Plot {
    /// Half as wide as the page, and tall enough for the categories of `y`.
    pub fn new(x: Axis, y: Axis) -> Self {
        let size = (540, 360.max(90 + 17 * y.categories.len() as u32));
        Self { x, y, size, layers: Vec::new(), key: Vec::new(), guides: Vec::new(), handles: Vec::new() }
    }

    /// A width past 600 takes a whole row of the page; 1,100 fills it.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: (width, height), ..self }
    }

    pub fn points(self, legend: &str, colour: Colour, points: impl IntoIterator<Item = Point>) -> Self {
        let finite = points.into_iter().filter(|point| point.x.is_finite() && point.y.is_finite());
        self.layer(legend, colour, Marks::Points(finite.collect()))
    }

    pub fn line(self, legend: &str, colour: Colour, path: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.layer(legend, colour, Marks::Line(path.into_iter().filter(|(x, y)| (x + y).is_finite()).collect()))
    }

    /// Separate strokes, such as confidence intervals.
    pub fn segments(self, colour: Colour, segments: impl IntoIterator<Item = [(f64, f64); 2]>) -> Self {
        let finite = segments.into_iter().filter(|ends| ends.iter().all(|(x, y)| (x + y).is_finite()));
        self.layer("", colour, Marks::Segments(finite.collect()))
    }

    pub fn bars(self, legend: &str, colour: Colour, bars: impl IntoIterator<Item = Bar>) -> Self {
        let finite = bars.into_iter().filter(|bar| (bar.x.0 + bar.x.1 + bar.y.0 + bar.y.1).is_finite());
        self.layer(legend, colour, Marks::Bars(finite.collect()))
    }

    pub fn vertical_guide(mut self, x: f64) -> Self {
        self.guides.push(Guide::Vertical(x));
        self
    }

    pub fn horizontal_guide(mut self, y: f64) -> Self {
        self.guides.push(Guide::Horizontal(y));
        self
    }

    /// A dashed line where y equals x.
    pub fn diagonal(mut self) -> Self {
        self.guides.push(Guide::Diagonal);
        self
    }

    /// A guide at `x` that the user can drag. The place where it is dropped becomes the value of `flag`.
    pub fn handle(mut self, flag: &str, label: &str, x: f64) -> Self {
        self.handles.push((flag.into(), label.into(), x));
        self.vertical_guide(x)
    }

    fn layer(mut self, legend: &str, colour: Colour, marks: Marks) -> Self {
        if !legend.is_empty() && !marks.corners().is_empty() {
            self.key.push((colour, legend.into()));
        }
        self.layers.push((marks, colour));
        self
    }

    pub fn draw(self) -> Picture {
        let frame = self.frame();
        let mut spots = Vec::new();
        let svg = canvas::svg(self.size, |canvas| {
            self.draw_axes(canvas, &frame);
            for (marks, colour) in &self.layers {
                marks.draw(canvas, &frame, *colour, &mut spots);
            }
            self.guides.iter().for_each(|guide| guide.draw(canvas, &frame));
            self.draw_names(canvas, &frame);
        });
        let handle = |(flag, label, value)| Handle { flag, label, value, area: frame.area, range: frame.x };
        let handles = self.handles.iter().cloned().map(handle).collect();
        let (width, height) = self.size;
        let zoom = (self.point_count() >= CROWD).then(|| Box::new(Zoom { frame, plot: self }));
        Picture { svg, width, height, spots, handles, zoom, grid: None }
    }

    /// The same plot between other limits. An axis of categories stays whole.
    pub(super) fn cropped(self, x: (f64, f64), y: (f64, f64)) -> Self {
        Self { x: self.x.range(x.0, x.1), y: self.y.range(y.0, y.1), ..self }
    }

    fn point_count(&self) -> usize {
        self.layers.iter().map(|layer| layer.0.points().len()).sum()
    }

    fn y_ticks(&self, range: (f64, f64)) -> Vec<(f64, String)> {
        self.y.ticks(range, self.size.1 as usize / 45)
    }

    fn frame(&self) -> Frame {
        let mut corners: Vec<_> = self.layers.iter().flat_map(|(marks, _)| marks.corners()).collect();
        corners.extend(self.guides.iter().map(|guide| match *guide {
            Guide::Vertical(x) => (x, f64::NAN),
            Guide::Horizontal(y) => (f64::NAN, y),
            Guide::Diagonal => (f64::NAN, f64::NAN),
        }));
        let (x, y) = (self.x.fit(corners.iter().map(|at| at.0)), self.y.fit(corners.iter().map(|at| at.1)));
        let (width, height) = (f64::from(self.size.0), f64::from(self.size.1));
        let widest = self
            .y_ticks(y)
            .iter()
            .map(|(_, label)| text_width(label))
            .fold(0.0, f64::max)
            .min(NAME_SHARE * f64::from(self.size.0));
        let left = widest + if self.y.label.is_empty() { 14.0 } else { 34.0 };
        let top = 10.0 + key_height(&self.key, width - left);
        let bottom = height - if self.x.label.is_empty() { 26.0 } else { 44.0 };
        let y = if self.y.categories.is_empty() { y } else { (y.1, y.0) };
        Frame { area: Area { left, top, right: width - 16.0, bottom }, x, y }
    }

    fn draw_axes(&self, canvas: &Canvas, frame: &Frame) {
        let Area { left, top, right, bottom } = frame.area;
        let x_ticks = self.x.ticks(frame.x, ((right - left) / 55.0) as usize);
        for (value, label) in &x_ticks {
            let x = frame.place((*value, frame.y.0)).0;
            if self.x.categories.is_empty() {
                canvas.line([(x, top), (x, bottom)], FAINT, 1.0);
            }
            canvas.text(
                &shorten(label, (right - left) / x_ticks.len() as f64),
                (x, bottom + 13.0),
                HPos::Center,
                MUTED,
            );
        }
        for (value, label) in &self.y_ticks(frame.y) {
            let y = frame.place((frame.x.0, *value)).1;
            canvas.line([(left, y), (right, y)], FAINT, 1.0);
            let colour = if self.y.categories.is_empty() { MUTED } else { INK };
            canvas.text(&shorten(label, NAME_SHARE * f64::from(self.size.0)), (left - 7.0, y), HPos::Right, colour);
        }
        canvas.line([(left, top), (left, bottom), (right, bottom)], GREY, 1.0);
        let centre = ((left + right) / 2.0, (top + bottom) / 2.0);
        canvas.text(&shorten(&self.x.label, right - left), (centre.0, bottom + 33.0), HPos::Center, INK);
        canvas.upright_text(&shorten(&self.y.label, bottom), (11.0, centre.1), HPos::Center, INK);
        canvas.key(&self.key, Area { top: 4.0, right: self.size.0.into(), ..frame.area });
    }

    fn draw_names(&self, canvas: &Canvas, frame: &Frame) {
        let points =
            self.layers.iter().flat_map(|layer| layer.0.points()).filter(|point| frame.shows((point.x, point.y)));
        let placed: Vec<_> = points.map(|point| (frame.place((point.x, point.y)), &point.name)).collect();
        let mut taken: Vec<Area> = Vec::new();
        for ((x, y), name) in
            placed.iter().filter_map(|(at, name)| Some((*at, shorten(name.as_ref()?, 200.0)))).take(MOST_NAMES)
        {
            let width = text_width(&name);
            let (right, left) = (x + 7.0, x - 7.0 - width);
            let corners = [
                (right, y),
                (left, y),
                (right - 4.0, y - 12.0),
                (left + 4.0, y - 12.0),
                (right - 4.0, y + 12.0),
                (left + 4.0, y + 12.0),
            ];
            let areas = corners.map(|(left, middle)| Area {
                left,
                top: middle - 7.0,
                right: left + width,
                bottom: middle + 7.0,
            });
            let bounds = Area { top: frame.area.top - 8.0, right: frame.area.right + 12.0, ..frame.area };
            let free = |area: &Area| {
                bounds.contains((area.left, area.top))
                    && bounds.contains((area.right, area.bottom))
                    && !taken.iter().any(|other| area.overlaps(other))
                    && !placed.iter().any(|(at, _)| area.contains(*at))
            };
            if let Some(area) = areas.into_iter().find(free) {
                canvas.text(&name, (area.left, area.top + 7.0), HPos::Left, INK);
                taken.push(area);
            }
        }
    }
}
