//! Collects a matrix row by row, whatever the shape of its file.

use super::cell::Cell;
use super::rows::{Rows, Tally};
use super::{Axis, Content, Layout, Role, Shape, Spread, Tile, cell, limits, variants};
use crate::{Error, Result};

/// About how many values are held before they leave as tiles.
const STRIP_CELLS: usize = 1 << 21;

pub(super) struct Grid<'a> {
    content: Content,
    is_exact: bool,
    width: usize,
    /// The tiles that are being filled, side by side.
    strip: Vec<Tile>,
    store: &'a mut dyn FnMut(Tile),
}

impl<'a> Grid<'a> {
    pub fn new(layout: &Layout, width: usize, store: &'a mut dyn FnMut(Tile)) -> Self {
        let tile_size = ((STRIP_CELLS / width.max(1)).max(1), width.div_ceil(32).max(1024));
        let columns = Axis { spreads: vec![Spread::NOTHING; width], ..Axis::default() };
        let content = Content { tile_size, columns, ..Content::default() };
        Self { content, is_exact: layout.role != Role::Features, width, strip: Vec::new(), store }
    }

    pub fn height(&self) -> usize {
        self.content.rows.spreads.len()
    }

    /// `sites` are the row's protein changes, by column.
    pub fn push(&mut self, values: &[f64], sites: impl IntoIterator<Item = (usize, String)>) -> Result<()> {
        let (row, mut along) = (self.height(), Spread::NOTHING);
        for (down, &value) in self.content.columns.spreads.iter_mut().zip(values) {
            let spread = Spread::of(value as f32);
            (*down, along) = (down.join(spread), along.join(spread));
        }
        self.content.rows.spreads.push(along);
        if self.is_exact {
            let no_room = |_| Error::new("It is too large for the memory here. Use the command line.");
            self.content.exact.try_reserve(values.len()).map_err(no_room)?;
            self.content.exact.extend(values);
            return Ok(());
        }
        let (tile_rows, tile_columns) = self.content.tile_size;
        if self.strip.is_empty() {
            let tile = |left: usize| Tile {
                rows: row..row,
                columns: left..self.width.min(left + tile_columns),
                ..Tile::default()
            };
            self.strip = (0..self.width).step_by(tile_columns).map(tile).collect();
        }
        for tile in &mut self.strip {
            tile.values.extend(values[tile.columns.clone()].iter().map(|&value| value as f32));
            tile.rows.end += 1;
        }
        for (column, site) in sites {
            self.strip[column / tile_columns].sites.push((row as u32, column as u32, site));
        }
        if self.height().is_multiple_of(tile_rows) {
            self.flush();
        }
        Ok(())
    }

    pub fn finish(mut self, rows: Axis, columns: Axis) -> Content {
        self.flush();
        let rows = Axis { spreads: self.content.rows.spreads, ..rows };
        Content { rows, columns: Axis { spreads: self.content.columns.spreads, ..columns }, ..self.content }
    }

    fn flush(&mut self) {
        for mut tile in self.strip.drain(..) {
            tile.values.shrink_to_fit();
            (self.store)(tile);
        }
    }
}

pub(super) fn check_size(height: usize, width: usize, share_read: f64) -> Result<()> {
    limits::check(height.max(width) as u64, limits::FEATURES, "rows or columns")?;
    limits::check_ahead(height as u64 * width as u64, share_read, limits::CELLS, "cells")
}

/// Turns cells into numbers, and counts those that took some interpreting.
#[derive(Default)]
pub(super) struct Values {
    bounds: Tally,
    infinite: Tally,
    silent: Tally,
    silent_kept: Tally,
    pub has_changes: bool,
    /// The positions of the first and the last word that was read as 0 or 1, since this was last taken.
    pub words: Option<[usize; 2]>,
    /// The protein changes met since this was last emptied, each with the position given for its cell.
    pub sites: Vec<(usize, String)>,
}

impl Values {
    /// NaN for a gap, and `None` for text.
    #[inline]
    pub fn read(&mut self, bytes: &[u8], position: usize, line: u64, layout: &Layout) -> Option<f64> {
        match Cell::of_bytes(bytes, layout.decimal) {
            Cell::Number(number) if number.abs() <= f64::from(f32::MAX) => Some(number),
            Cell::Missing => Some(f64::NAN),
            cell => self.interpret(cell, bytes, position, line, layout),
        }
    }

    #[cold]
    fn interpret(&mut self, cell: Cell, bytes: &[u8], position: usize, line: u64, layout: &Layout) -> Option<f64> {
        if matches!(cell, Cell::Call(_) | Cell::Change | Cell::Text) {
            self.words = Some([self.words.map_or(position, |[first, _]| first), position]);
        }
        match cell {
            Cell::Call(carrier) => Some(carrier.into()),
            Cell::Bound(bound) if bound.abs() <= f64::from(f32::MAX) => {
                self.bounds.add(line);
                Some(bound)
            }
            Cell::Infinite | Cell::Number(_) | Cell::Bound(_) => {
                self.infinite.add(line);
                Some(f64::NAN)
            }
            Cell::Change if layout.role == Role::Features => {
                let (text, before) = (cell::text(bytes), self.sites.len());
                for change in variants::changes(&text) {
                    let silent = variants::is_silent_change(change);
                    if silent && !layout.keep_silent {
                        self.silent.add(line);
                    } else {
                        if silent {
                            self.silent_kept.add(line);
                        }
                        self.sites.push((position, change.into()));
                    }
                }
                self.has_changes = true;
                Some((self.sites.len() > before).into())
            }
            Cell::Text if layout.role == Role::Response && layout.shape == Shape::Long => {
                responds(&cell::text(bytes)).map(f64::from)
            }
            _ => None,
        }
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        let notes = [
            self.bounds.note("Values such as >10 or <0.001, read as that bound"),
            self.infinite.note(super::limits::TOO_LARGE),
            self.silent.note("Silent variants, left out"),
            self.silent_kept.note("Changes that look silent, counted as mutations"),
        ];
        notes.into_iter().flatten()
    }
}

/// A word such as "no" is 0 among other calls. Among graded numbers it is a mistake.
pub(super) fn stray_word(line: u64, column: usize, layout: &Layout) -> Error {
    let header = &layout.header[column];
    Error::new(format!(
        "Line {line}, column {} ({header}): a word stands among graded numbers. Make it a number or a blank.",
        column + 1
    ))
}

/// The plainest words for a class of response.
fn responds(text: &str) -> Option<bool> {
    match crate::data::names::fold(text).as_str() {
        "sensitive" | "responder" => Some(true),
        "resistant" | "insensitive" | "nonresponder" => Some(false),
        _ => None,
    }
}

pub(super) fn not_a_number(rows: &Rows, layout: &Layout, column: usize) -> Error {
    let text = rows.text(column);
    let other_mark =
        [super::Decimal::Point, super::Decimal::Comma].iter().any(|&mark| cell::number(&text, mark).is_some());
    let cause = if other_mark {
        "has another decimal mark than the numbers around it. Correct it, or choose the mark (decimal)."
    } else if cell::is_spoilt_number(&text) {
        "is not a plain number. Remove any unit or sign around it."
    } else {
        "is not a number. Correct it or leave it blank, or list the column as text (text-columns)."
    };
    rows.fault(layout, column, cause)
}
