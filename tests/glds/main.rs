//! The analyses of the GLDS paper beyond its scan, and the numerics under them.
#![cfg(not(target_arch = "wasm32"))]

#[path = "../support/mod.rs"]
mod support;

mod lasso_pca;
mod numerics;
mod reference;
