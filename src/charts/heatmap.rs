//! A grid of coloured cells.

use plotters::style::text_anchor::HPos;

use super::canvas::{self, Canvas, FONT_SIZE, embed_cells, key_height, shorten, text_width};
use super::colours::{self, Colour, INK, MUTED};
use super::{Area, Grid, Picture, Spot};
use crate::settings::Link;
use crate::stats::summary::extent;
use crate::text;

/// What a cell, given by row and column, says when pointed at, and where it leads.
type Describe<'a> = &'a dyn Fn(usize, usize) -> (String, Option<Link>);

/// Names are printed where they fit. Start from [`Heatmap::new`] and set what else is wanted.
pub struct Heatmap<'a> {
    pub rows: &'a [String],
    pub columns: &'a [String],
    /// The colour at a row and column.
    pub colour: &'a dyn Fn(usize, usize) -> Colour,
    /// Used up to [`MOST_SPOTS`] cells. Without it, a cell shows its row and column when pointed at.
    pub describe: Option<Describe<'a>>,
    /// The size of the grid alone, in pixels.
    pub size: (f64, f64),
    pub x_label: &'a str,
    pub legends: Vec<Legend>,
    /// A strip of colour beside the rows, one for each.
    pub band: Vec<Colour>,
    /// Bars above the columns, one for each, and their label.
    pub profile: Option<(&'a str, Vec<(f64, Colour)>)>,
}

pub enum Legend {
    Swatches(Vec<(Colour, String)>),
    /// The scale of [`colours::diverging`], with the words for its two ends.
    Diverging(String, String),
}

const MOST_SPOTS: usize = 20_000;
/// A larger grid is sampled down to this many cells each way, which is still finer than any screen shows it.
const MOST_CELLS: usize = 1_500;
const NAME_ROOM: f64 = 220.0;
const PROFILE_HEIGHT: f64 = 90.0;

impl<'a> Heatmap<'a> {
    pub fn new(rows: &'a [String], columns: &'a [String], colour: &'a dyn Fn(usize, usize) -> Colour) -> Self {
        let size = ((columns.len() as f64 * 26.0).min(860.0), (rows.len() as f64 * 22.0).min(760.0));
        let (legends, band) = Default::default();
        Self { rows, columns, colour, describe: None, size, x_label: "", legends, band, profile: None }
    }

    pub fn draw(&self) -> Picture {
        let cell = (self.size.0 / self.columns.len() as f64, self.size.1 / self.rows.len() as f64);
        let room = |names: &[String], pitch: f64| {
            let widest = names.iter().map(|name| text_width(name)).fold(0.0, f64::max);
            if pitch >= FONT_SIZE - 1.0 { widest.min(NAME_ROOM) + 8.0 } else { 0.0 }
        };
        let (row_room, column_room) = (room(self.rows, cell.1), room(self.columns, cell.0));
        let band_room = if self.band.is_empty() { 0.0 } else { 16.0 };
        let left = 8.0 + band_room + row_room.max(if self.profile.is_some() { 56.0 } else { 0.0 });
        let width = (left + self.size.0 + 12.0).max(420.0);
        let legend_room: f64 = self.legends.iter().map(|legend| legend.height(width - 16.0)).sum();
        let top = 8.0 + legend_room + if self.profile.is_some() { PROFILE_HEIGHT + 8.0 } else { 0.0 };
        let grid = Area { left, top, right: left + self.size.0, bottom: top + self.size.1 };
        let height = grid.bottom + column_room + if self.x_label.is_empty() { 8.0 } else { 28.0 };

        let mut svg = canvas::svg((width as u32, height as u32), |canvas| {
            let mut legend_area = Area { left: 8.0, top: 4.0, right: width - 8.0, bottom: top };
            for legend in &self.legends {
                legend.draw(canvas, legend_area);
                legend_area.top += legend.height(width - 16.0);
            }
            for (row, name) in self.rows.iter().enumerate().filter(|_| row_room > 0.0) {
                let place = (left - band_room - 6.0, top + (row as f64 + 0.5) * cell.1);
                canvas.text(&shorten(name, NAME_ROOM), place, HPos::Right, INK);
            }
            for (column, name) in self.columns.iter().enumerate().filter(|_| column_room > 0.0) {
                let place = (left + (column as f64 + 0.5) * cell.0, grid.bottom + 6.0);
                canvas.upright_text(&shorten(name, NAME_ROOM), place, HPos::Right, INK);
            }
            canvas.text(self.x_label, ((left + grid.right) / 2.0, height - 13.0), HPos::Center, INK);
            self.draw_profile(canvas, Area { top: top - 8.0 - PROFILE_HEIGHT, bottom: top - 8.0, ..grid });
        });
        paint(&mut svg, grid, (self.columns.len(), self.rows.len()), self.colour);
        paint(&mut svg, Area { left: left - 15.0, right: left - 3.0, ..grid }, (1, self.band.len()), &|row, _| {
            self.band[row]
        });
        let spots = self.spots(grid, cell);
        let grid = spots
            .is_empty()
            .then(|| Box::new(Grid { area: grid, rows: self.rows.into(), columns: self.columns.into() }));
        Picture { svg, width: width as u32, height: height as u32, spots, handles: Vec::new(), zoom: None, grid }
    }

    fn draw_profile(&self, canvas: &Canvas, area: Area) {
        let Some((label, bars)) = &self.profile else { return };
        let (low, high) = extent(bars.iter().map(|bar| bar.0).chain([0.0]));
        let level = |value: f64| area.bottom - (value - low) / (high - low).max(1e-12) * PROFILE_HEIGHT;
        let pitch = (area.right - area.left) / bars.len() as f64;
        for (column, &(value, colour)) in bars.iter().enumerate().filter(|(_, bar)| bar.0.is_finite()) {
            let left = area.left + column as f64 * pitch;
            let (top, bottom) = (level(value.max(0.0)), level(value.min(0.0)));
            canvas.fill(Area { left, top, right: left + pitch, bottom }, colour, 1.0);
        }
        canvas.text(&text::number(high), (area.left - 6.0, area.top + 5.0), HPos::Right, MUTED);
        canvas.text(&text::number(low), (area.left - 6.0, area.bottom - 5.0), HPos::Right, MUTED);
        let middle = (area.left - 6.0, (area.top + area.bottom) / 2.0);
        canvas.text(&shorten(label, area.left - 8.0), middle, HPos::Right, INK);
    }

    fn spots(&self, grid: Area, cell: (f64, f64)) -> Vec<Spot> {
        let Some(describe) = self.describe.filter(|_| self.rows.len() * self.columns.len() <= MOST_SPOTS) else {
            return Vec::new();
        };
        let spot = |row: usize, column: usize| {
            let (left, top) = (grid.left + column as f64 * cell.0, grid.top + row as f64 * cell.1);
            let (label, link) = describe(row, column);
            Spot { area: Area { left, top, right: left + cell.0, bottom: top + cell.1 }, label, link }
        };
        (0..self.rows.len()).flat_map(|row| (0..self.columns.len()).map(move |column| spot(row, column))).collect()
    }
}

fn paint(svg: &mut String, area: Area, (columns, rows): (usize, usize), colour: &dyn Fn(usize, usize) -> Colour) {
    let (across, down) = (columns.min(MOST_CELLS), rows.min(MOST_CELLS));
    if across * down > 0 {
        let cells = (0..down).flat_map(|y| (0..across).map(move |x| colour(y * rows / down, x * columns / across)));
        embed_cells(svg, area, (across, down), &cells.flat_map(<[u8; 3]>::from).collect::<Vec<_>>());
    }
}

impl Legend {
    fn height(&self, width: f64) -> f64 {
        match self {
            Self::Swatches(entries) => key_height(entries, width),
            Self::Diverging(..) => 22.0,
        }
    }

    fn draw(&self, canvas: &Canvas, area: Area) {
        match self {
            Self::Swatches(entries) => canvas.key(entries, area),
            Self::Diverging(low, high) => {
                let (start, y) = (area.left + text_width(low) + 8.0, area.top + 8.0);
                for step in (0..=20).map(f64::from) {
                    let left = start + 6.0 * step;
                    let swatch = Area { left, top: y - 5.0, right: left + 6.0, bottom: y + 5.0 };
                    canvas.fill(swatch, colours::diverging(step / 10.0 - 1.0), 1.0);
                }
                canvas.text(low, (start - 6.0, y), HPos::Right, INK);
                canvas.text(high, (start + 132.0, y), HPos::Left, INK);
            }
        }
    }
}
