//! Results as tables and files.

mod csv;
mod table;

pub use self::csv::CsvWriter;
pub use table::{Cell, Column, Row, Table, Tone, matches_search};
