//! Parts that several screens use.

mod controls;
mod figure;
mod findings;
mod form;
mod rows;
mod status;
mod table;

pub use findings::{FindingsView, download_file};
pub use form::Form;
pub use status::StatusView;
