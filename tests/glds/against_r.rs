//! Whole analyses of a small study, against R, SciPy and GSEApy.

use markerlens::text::number;

use crate::reference::{assert_within, field, study};
use crate::support::{Csv, Lab, assert_close};

const SETTINGS: [(&str, &str); 3] = [("preset", "paper"), ("components", "3"), ("exclude-nearest", "2")];

pub fn file(name: &str) -> String {
    field(&study()["files"], name)
}

pub fn lab_with(response: &str) -> Lab {
    Lab::new()
        .text("response.csv", response, &[("role", "response"), ("sensitive", "low")])
        .text("mutations.csv", file("mutations"), &[("role", "features"), ("assay", "mutation")])
        .text("expression.csv", file("expression"), &[("role", "features"), ("assay", "expression")])
        .text("samples.csv", file("samples"), &[("role", "samples")])
        .text("sets.gmt", file("sets"), &[])
}

fn lab() -> Lab {
    lab_with(&file("response"))
}

pub fn gene_list() -> String {
    (0..12).map(|gene| format!("gene{gene:02}, ")).collect::<String>() + "ABSENT"
}

/// The column's values in the rows whose `key` is `prefix` and 00, 01 and so on.
fn in_order(csv: &Csv, (key, prefix): (&str, &str), column: &str, count: usize) -> Vec<f64> {
    (0..count).map(|index| csv.find(&[(key, &format!("{prefix}{index:02}"))]).number(column)).collect()
}

#[test]
fn correlations_over_gaps_and_ties_agree_with_scipy() {
    let lab = lab_with(&file("gapped"));
    let table = lab.csv(&lab.run("correlate", &[]), "drug_correlations.csv");
    assert_eq!(table.rows.len(), 66);
    for (a, b, r, p) in field::<Vec<(String, String, f64, f64)>>(&study(), "correlations") {
        let row = table.find(&[("drug", &a), ("other_drug", &b)]);
        assert_close(row.number("spearman"), r, 1e-12);
        assert_close(row.number("p"), p, 1e-9);
    }
}

#[test]
fn components_and_their_drivers_agree_with_prcomp_and_lm() {
    let (lab, expected) = (lab(), study());
    let findings = lab.run("components", &[]);
    let scores = in_order(&lab.csv(&findings, "components.csv"), ("sample", "line"), "pc1", 64);
    assert_within(&scores, &field::<Vec<f64>>(&expected, "pc1"), 1e-7);
    let explained = markerlens::text::percent(field::<Vec<f64>>(&expected, "explained")[0]);
    assert_eq!(findings.fact("Variance in PC1").unwrap(), explained);
    assert_eq!(findings.fact("Adjusted R² of tissue").unwrap(), number(field(&expected, "adjusted")));

    let drivers = lab.csv(&lab.run("drivers", &SETTINGS), "drivers.csv");
    let q = in_order(&drivers, ("feature", "GENE"), "q_pc1", 90);
    q.iter().zip(field::<Vec<f64>>(&expected, "drivers")).for_each(|(&q, expected)| assert_close(q, expected, 1e-4));
}

#[test]
fn every_model_of_a_comparison_agrees_with_lm() {
    let (lab, genes) = (lab(), gene_list());
    let findings =
        lab.run("compare", &[&SETTINGS[..], &[("gene-list", &genes), ("covariate", "age\nmedium")]].concat());
    let table = lab.csv(&findings, "comparison.csv");
    let models = ["uncorrected", "glds", "signature", "covariates", "glds_covariates", "tissue"];
    for (pair, fits) in field::<Vec<Vec<f64>>>(&study(), "fits").iter().enumerate() {
        let row = table.find(&[("drug", &format!("drug{:02}", pair / 4)), ("feature", &format!("MUT{:02}", pair % 4))]);
        for (model, fit) in models.iter().zip(fits.chunks(2)) {
            assert_within(&[row.number(&format!("effect_{model}"))], &fit[..1], 1e-5);
            assert_close(row.number(&format!("p_{model}")), fit[1], 1e-4);
        }
        assert_eq!((row.text("n_glds"), row.text("n_signature")), ("64", "58"));
    }
    // The summary and the lists are counted from the compact scans; the rows are computed anew.
    let summary = lab.csv(&findings, "comparison_summary.csv");
    let count = |model: &str, hits: [bool; 2]| {
        let state =
            |row: &crate::support::Record| ["uncorrected", model].map(|of| row.number(&format!("q_{of}")) < 0.05);
        table.records().filter(|row| state(row) == hits).count()
    };
    for model in &models[1..] {
        let counts = ["kept", "lost", "new"].map(|column| summary.find(&[("model", model)]).number(column) as usize);
        assert_eq!(counts, [[true, true], [true, false], [false, true]].map(|hits| count(model, hits)));
    }
    assert_eq!(lab.csv(&findings, "new_hits.csv").rows.len(), count("glds", [false, true]));
    assert!(count("glds", [false, true]) + count("glds", [true, true]) > 0);
}

#[test]
fn the_signature_counts_the_same_votes_as_r() {
    let lab = lab();
    let findings =
        lab.run("signature", &[&SETTINGS[..], &[("signature-top", "8"), ("signature-share", "0.75")]].concat());
    let (table, expected) = (lab.csv(&findings, "signature_genes.csv"), field::<Vec<f64>>(&study(), "votes"));
    assert_eq!(table.rows.len(), expected.iter().filter(|&&votes| votes > 0.0).count());
    for row in table.records() {
        let votes = expected[row.text("gene")[4..].parse::<usize>().unwrap()];
        assert_eq!((row.number("drugs"), row.text("in_signature") == "yes"), (votes, votes >= 9.0));
    }
}

#[test]
fn enrichment_within_tissue_agrees_with_gseapy() {
    let lab = lab();
    let table = lab.csv(&lab.run("gsea", &[]), "gsea.csv");
    let score = |set| table.find(&[("gene_set", &format!("SET{set}")), ("component", "PC1")]).number("es");
    assert_within(&(0..6).map(score).collect::<Vec<_>>(), &field::<Vec<f64>>(&study(), "scores"), 1e-6);
}

#[test]
fn outcome_tests_agree_with_wilcox_test() {
    let lab = lab();
    let table = lab.csv(&lab.run("outcome", &[("gene-list", &gene_list())]), "outcome.csv");
    assert_eq!(table.rows.len(), 12);
    assert_within(&in_order(&table, ("gene", "GENE"), "p", 12), &field::<Vec<f64>>(&study(), "outcome"), 1e-10);
}
