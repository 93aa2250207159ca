//! Changes that must leave the findings as they were, and data that must not break them.

use markerlens::data::Screen;
use markerlens::example::{Size, files};
use markerlens::stats::random::{generator, permutation};

use crate::support::{Csv, Lab, assert_close};
use crate::{RESPONSE, SMALL, matrix_csv, names, screen_of, simulated};

/// The simulation's other files with this response.
fn with_response(size: Size, response: Vec<u8>, sensitive: &str) -> Lab {
    let lab = Lab::new().text("response.csv", response, &[("role", "response"), ("sensitive", sensitive)]);
    files(size).into_iter().skip(1).fold(lab, |lab, file| lab.text(file.name, file.text, &[]))
}

fn associations(lab: &Lab) -> Csv {
    lab.csv(&lab.run("associate", &[]), "associations.csv")
}

fn assert_same_findings(before: &Csv, after: &Csv, factor: f64) {
    assert_eq!(before.rows.len(), after.rows.len());
    for row in before.records() {
        let other = after.find(&["drug", "feature", "assay"].map(|column| (column, row.text(column))));
        assert_close(other.number("p"), row.number("p"), 1e-5);
        assert!((other.number("effect") / factor - row.number("effect")).abs() < 1e-6);
        for column in ["verdict", "direction", "tissue"] {
            assert_eq!(other.text(column), row.text(column));
        }
    }
}

#[test]
fn units_and_sign_change_no_finding() {
    let lab = simulated(Lab::new(), SMALL, |_, text| text);
    let (Screen { samples, drugs, values, .. }, before) = (screen_of(&lab), associations(&lab));
    for (factor, offset, sensitive) in [(1000.0, 50.0, "low"), (-1.0, 0.0, "high"), (1e-9, 0.0, "low")] {
        let response = matrix_csv(&samples, &drugs, |row, column| values[(row, column)] * factor + offset);
        assert_same_findings(&before, &associations(&with_response(SMALL, response, sensitive)), factor);
    }
}

#[test]
fn the_order_of_samples_drugs_and_features_changes_no_finding() {
    for seed in 1..=3 {
        let size = Size { seed, ..SMALL };
        let reversed_rows = |_: &str, text: String| {
            let mut lines: Vec<&str> = text.lines().collect();
            lines[1..].reverse();
            lines.join("\n")
        };
        let lab = simulated(Lab::new(), size, reversed_rows);
        let (screen, random) = (screen_of(&lab), &mut generator(seed, "order", 0));
        let (rows, columns) = (permutation(screen.samples.len(), random), permutation(screen.drugs.len(), random));
        let pick =
            |names: &[String], order: &[usize]| order.iter().map(|&index| names[index].clone()).collect::<Vec<_>>();
        let (samples, drugs) = (pick(&screen.samples, &rows), pick(&screen.drugs, &columns));
        let response = matrix_csv(&samples, &drugs, |row, column| screen.values[(rows[row], columns[column])]);
        assert_same_findings(&associations(&lab), &associations(&with_response(size, response, "low")), 1.0);
    }
}

#[test]
fn the_number_of_workers_changes_no_byte() {
    let [one, several] =
        [1, 5].map(|workers| associations(&simulated(Lab::with_workers(workers), SMALL, |_, text| text)));
    assert_eq!(one, several);
}

#[test]
fn a_screen_of_too_few_drugs_is_pointed_elsewhere() {
    let response = matrix_csv(&names("S", 20), &names("D", 2), |row, column| ((row * 7 + column * 3) % 11) as f64);
    let mutations = matrix_csv(&names("S", 20), &names("G", 2), |row, column| f64::from(row % (column + 2) == 0));
    let lab =
        Lab::new().text("response.csv", response, RESPONSE).text("mutations.csv", mutations, &[("role", "features")]);
    assert!(lab.try_run("associate", &[]).unwrap_err().to_string().contains("markerlens compare"));
}
