//! Markerlens finds biomarkers of cancer drug response. `docs/architecture.md` is the map of this crate.

pub mod analyses;
pub mod charts;
#[cfg(all(feature = "cli", not(target_arch = "wasm32")))]
pub mod cli;
pub mod cohort;
pub mod completion;
pub mod data;
mod error;
pub mod example;
pub mod export;
pub mod glds;
pub mod jobs;
pub mod moca;
mod order;
pub mod read;
pub mod settings;
pub mod stats;
pub mod text;
#[cfg(target_arch = "wasm32")]
pub mod ui;
#[cfg(target_arch = "wasm32")]
pub mod web;

pub use error::{Error, Result};
