//! The release build in `dist/`, used in a real browser. `./dev test` builds it first.
#![cfg(not(target_arch = "wasm32"))]

mod adding;
mod analyses;
mod driver;
mod engine;
mod exploring;
mod hosting;
mod jobs;
mod keeping;
mod looks;
mod page;
mod privacy;
mod rules;
mod site;
#[path = "../support/mod.rs"]
mod support;
mod teaching;
