//! Files in, a cohort out.
#![cfg(not(target_arch = "wasm32"))]

#[path = "../support/mod.rs"]
mod support;

mod command_line;
mod features;
mod formats;
mod fuzz;
mod habits;
mod look;
mod matching;
mod real;
mod responses;
mod size;
