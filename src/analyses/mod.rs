//! Everything that a user can run. Each analysis is a command on the command line and a panel on the page.

#[macro_use]
mod tasks;

pub mod about;
mod catalogue;
pub mod completion;
pub mod example;
mod findings;
pub mod glds;
pub mod load;
pub mod markers;
#[cfg(not(target_arch = "wasm32"))]
mod native;
pub mod project;
pub mod report;
pub mod rules;
mod study;
mod suggest;
pub mod tables;
mod workbook;
pub mod zoom;

pub use catalogue::{Analysis, Entry, Place, Step, catalogue, find};
pub use findings::{Figure, Findings, Part};
#[cfg(not(target_arch = "wasm32"))]
pub use native::Session;
pub use study::{Block, Cohort, Study};
pub use suggest::{best_matches, suggest};
pub use tasks::execute;
pub use workbook::Workbook;
