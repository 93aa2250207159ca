//! The release build in `dist/`, used in a real browser. `./dev test` builds it first.
#![cfg(not(target_arch = "wasm32"))]

mod analyses;
mod driver;
mod exploring;
mod jobs;
mod page;
mod site;
#[path = "../support/mod.rs"]
mod support;
