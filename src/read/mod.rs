//! Bytes to tables, and tables to data.
//!
//! A file's first rows are its [`Head`]. From them and the user's [`Options`] comes a [`Layout`], by which the whole
//! file is streamed into a [`Content`]. Which side of a matrix holds the samples is left to `cohort`, which sees all
//! the files.

pub mod archive;
pub mod cell;
mod clues;
mod columns;
mod content;
mod genes;
mod grid;
mod head;
pub mod headers;
pub mod hints;
mod layout;
pub mod limits;
mod long;
mod mutations;
mod options;
mod recognise;
mod roles;
mod rows;
mod stream;
mod table;
mod variants;
mod wide;
pub mod workbook;

use std::io::Read;

pub use content::{Axis, Content, Labels, Spread, Tile};
pub use head::Head;
pub use layout::{Format, Layout, Shape};
pub use options::{Blanks, Decimal, Options, Orientation, Role, Scale, Separator};
pub use recognise::{Recognised, recognise};
pub use stream::Input;

use crate::Result;

/// Reads a whole file. A feature matrix goes to `store` tile by tile, so that it is never whole in memory.
pub fn parse(input: Input, layout: &Layout, store: &mut dyn FnMut(Tile)) -> Result<Content> {
    let rows = rows::Rows::open(input, layout)?;
    match layout.shape {
        Shape::Wide => wide::read(rows, layout, store),
        Shape::Long => long::read(rows, layout, store),
        Shape::Mutations => mutations::read(rows, layout, store),
        Shape::Table => table::read(rows, layout),
        Shape::Lines => genes::read(rows, layout),
    }
}

fn first_bytes(source: impl Read, most: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
