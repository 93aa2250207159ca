//! The analyses of the GLDS paper beyond its scan, and the numerics under them.
#![cfg(not(target_arch = "wasm32"))]

#[path = "../support/mod.rs"]
mod support;

mod against_r;
mod lasso_pca;
mod numerics;
mod odd_data;
mod planted;
mod real_screens;
mod reference;
