//! Fisher's test, intervals and the pairwise scan against `tests/reference/rules.py` and the paper.

use markerlens::moca::Confusion;
use markerlens::stats::fisher::fisher;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::simulate::{screen, with_genes};
use crate::support::assert_close;

fn reference(name: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("../reference/rules.json")).unwrap()[name].take()
}

fn get<T: DeserializeOwned>(case: &Value, name: &str) -> T {
    serde_json::from_value(case[name].clone()).unwrap()
}

#[test]
fn fisher_is_exact_down_to_1e_300() {
    let cases = reference("fisher");
    let cases = cases.as_array().unwrap();
    assert!(cases.iter().any(|case| (1e-302..1e-298).contains(&get::<f64>(case, "p"))));
    for case in cases {
        let [a, b, c, d] = get(case, "cells");
        for cells in [[a, b, c, d], [b, a, d, c], [a, c, b, d]] {
            assert_close(fisher(cells), get(case, "p"), 1e-9);
        }
    }
}

#[test]
fn the_papers_tables_give_its_printed_figures() {
    let printed = [
        ([26, 15, 87, 288], "63.4 76.8 3.0e-7"),
        ([9, 9, 42, 356], "50.0 89.4 6.5e-5"),
        ([12, 6, 46, 352], "66.7 88.4 1.8e-7"),
        ([13, 5, 79, 319], "72.2 80.2 4.7e-6"),
        ([8, 10, 9, 389], "44.4 97.7 4.2e-8"),
        // The paper prints 4.7e-11, the floor of its Fisher library.
        ([35, 6, 67, 308], "85.4 82.1 3.6e-18"),
    ];
    for ([tp, fn_, fp, tn], expected) in printed {
        let table = Confusion { tp, fp, fn_, tn };
        assert_eq!(
            format!("{:.1} {:.1} {:.1e}", 100.0 * table.sensitivity(), 100.0 * table.specificity(), table.p()),
            expected
        );
    }
}

#[test]
fn intervals_are_wilsons() {
    for case in reference("wilson").as_array().unwrap() {
        let ((tp, fn_), (low, high)): (_, (f64, f64)) = (get(case, "counts"), get(case, "interval"));
        let (_, _, ours) = Confusion { tp, fn_, fp: 5, tn: 5 }.intervals()[1];
        assert!((ours.0 - low).abs() < 1e-12 && (ours.1 - high).abs() < 1e-12, "{ours:?}");
    }
}

#[test]
fn the_pairwise_scan_matches_scipy() {
    let case = reference("pairwise");
    let columns = |name| -> Vec<Vec<f64>> {
        let known = |column: Vec<Option<f64>>| column.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect();
        get::<Vec<_>>(&case, name).into_iter().map(known).collect()
    };
    let lab = with_genes(screen(&columns("response")), "expression", &columns("expression"));
    let findings = lab.run("pairwise", &[("grid-gene", "G1")]);
    let (ours, grid) = (lab.csv(&findings, "pairwise.csv"), lab.csv(&findings, "pairwise_grid.csv"));
    let tests = case["tests"].as_array().unwrap();
    assert_eq!((ours.rows.len(), grid.rows.len()), (tests.len(), 4));
    for test in tests {
        let (drug, feature): (String, String) = (get(test, "drug"), get(test, "feature"));
        for table in [&ours, &grid].into_iter().take(if feature.starts_with("G1") { 2 } else { 1 }) {
            let row = table.find(&[("drug", &drug), ("feature", &feature)]);
            let cells @ [tp, fp, fn_, tn] = ["tp", "fp", "fn", "tn"].map(|cell| row.number(cell));
            assert_eq!(cells, get::<[f64; 4]>(test, "cells"));
            assert_close(row.number("p_fisher"), get(test, "p"), 1e-9);
            assert_close(row.number("q"), get(test, "q"), 1e-6);
            assert_eq!(row.text("relation") == "mutually exclusive", tp * tn < fp * fn_);
        }
    }
    let significant = tests.iter().filter(|test| get::<f64>(test, "q") < 0.05).count();
    assert!(findings.headline.starts_with(&format!("{significant} of 32 pairs")), "{}", findings.headline);
}
