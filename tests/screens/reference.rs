//! Every column of the association table against statsmodels (tests/reference/core.py).

use serde_json::Value;

use crate::support::{Csv, Lab, assert_close};
use crate::{RESPONSE, matrix_csv, names};

fn run(reference: &Value, preset: &str) -> Csv {
    let samples = names("S", 70);
    let file = |part: &str, prefix| {
        let columns = names(prefix, reference[part].as_array().unwrap().len());
        matrix_csv(&samples, &columns, |row, column| reference[part][column][row].as_f64().unwrap_or(f64::NAN))
    };
    let tissues: String = (0..70).map(|sample| format!("S{sample},tissue {}\n", reference["tissue"][sample])).collect();
    let lab = Lab::new()
        .text("response.csv", file("response", "D"), RESPONSE)
        .text("mutations.csv", file("mutations", "M"), &[("role", "features"), ("assay", "mutation")])
        .text("expression.csv", file("expression", "E"), &[("role", "features"), ("assay", "expression")])
        .text("samples.csv", format!("sample,tissue\n{tissues}"), &[("role", "samples")]);
    let flags = [("preset", preset), ("components", "3"), ("exclude-nearest", "2"), ("fewest-carriers", "3")];
    lab.csv(&lab.run("associate", &flags), "associations.csv")
}

#[test]
fn both_presets_match_statsmodels() {
    let reference: Value = serde_json::from_str(include_str!("../reference/core.json")).unwrap();
    let (calibrated, paper) = (run(&reference, "calibrated"), run(&reference, "paper"));
    let (expected, number) = (reference["associations"].as_array().unwrap(), |value: &Value| value.as_f64().unwrap());
    assert_eq!(calibrated.rows.len(), expected.len());
    let mut hits = 0;
    for test in expected {
        let pair = ["drug", "feature"].map(|column| (column, test[column].as_str().unwrap()));
        let row = calibrated.find(&pair);
        for (model, suffix) in [("raw", "_uncorrected"), ("glds", "")] {
            for (column, tolerance) in [("effect", 1e-7), ("p", 1e-7), ("q", 1e-6)] {
                assert_close(row.number(&format!("{column}{suffix}")), number(&test[model][column]), tolerance);
            }
            assert_close(paper.find(&pair).number(&format!("p{suffix}")), number(&test[model]["p_paper"]), 1e-7);
        }
        if row.text("verdict") != "none" {
            hits += 1;
            assert_close(row.number("ci_low"), number(&test["glds"]["interval"][0]), 1e-6);
            assert_close(row.number("ci_high"), number(&test["glds"]["interval"][1]), 1e-6);
            let within = if row.number("q") < 0.05 { "both" } else { "tissue" };
            assert_close(row.number("q_within_tissue"), number(&test[within]["q"]), 1e-6);
        }
    }
    assert!(hits >= 2);
}
