//! Tells the tests whether the real screens are at hand, so that they show as skipped when not.

use std::{env, path::PathBuf};

fn main() {
    println!("cargo::rustc-check-cfg=cfg(shared_data)");
    println!("cargo::rerun-if-env-changed=MARKERLENS_SHARED");
    let beside = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets it")).join("../shared");
    let shared = env::var_os("MARKERLENS_SHARED").map_or(beside, PathBuf::from);
    println!("cargo::rustc-env=MARKERLENS_SHARED={}", shared.display());
    let marker = shared.join("data/ctrp/auc.csv.gz");
    // Cargo takes a missing file for a changed one, and would rebuild every time.
    if marker.exists() {
        println!("cargo::rerun-if-changed={}", marker.display());
        println!("cargo::rustc-cfg=shared_data");
    }
}
