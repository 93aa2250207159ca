//! Every analysis under strain: degenerate data, changes that must not matter, and jobs too large for memory.
#![cfg(not(target_arch = "wasm32"))]

mod degenerate;
mod invariance;
mod memory;
mod simulated;
#[path = "../support/mod.rs"]
mod support;

use markerlens::settings::Settings;

/// Settings with which every analysis runs on [`simulated::Data`], and quickly.
fn quick() -> Settings {
    support::settings(&[
        ("drug", "Drug0"),
        ("feature", "MUT0"),
        ("name", "Drug0"),
        ("rule", "MUT0 OR MUT1"),
        ("outcome", "status"),
        ("gene-list", "GENE0 GENE1 GENE2 GENE3 GENE4 GENE5 GENE6 GENE7 GENE8 GENE9 GENE10 GENE11"),
        ("covariate", "age"),
        ("shuffled-control", "within-tissue"),
        ("control-runs", "1"),
        ("smallest-set", "3"),
        ("gsea-components", "1"),
        ("completion-folds", "2"),
        ("max-size", "2"),
        ("signature-top", "3"),
        ("rule-permutations", "100"),
        ("rule-repeats", "1"),
        ("splits", "2"),
    ])
}

/// Fails with every fault at once.
#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}
