//! Parts that several screens use.

mod controls;
mod figure;
mod findings;
mod form;
mod name_box;
mod rows;
mod status;
mod table;

pub use findings::{FindingsView, download_file};
pub use form::Form;
pub use name_box::NameBox;
pub use status::StatusView;
