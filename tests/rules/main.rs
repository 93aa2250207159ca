//! Boolean rules: the searches, their checks, and the analyses around them.
#![cfg(not(target_arch = "wasm32"))]

#[path = "../support/mod.rs"]
mod support;

mod calibration;
mod editing;
mod numerics;
mod odd_data;
mod real_screens;
mod searching;
mod simulate;
