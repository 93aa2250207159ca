//! Results as tables and files.

pub mod archive;
mod arrangement;
mod chunk;
mod csv;
mod file_name;
mod html;
mod table;
pub mod xlsx;

pub use self::csv::CsvWriter;
pub use arrangement::Arrangement;
pub use chunk::{Chunk, Coded};
pub use file_name::safe_file_name;
pub use html::Html;
pub use table::{Cell, Column, Row, Table, Tone, matches_search};
