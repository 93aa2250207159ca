//! Completion against softImpute (tests/reference/soft_impute.py), and what it must leave alone.

use std::collections::HashMap;

use markerlens::analyses::Part;
use markerlens::data::Screen;

use crate::support::{Csv, Lab};
use crate::{RESPONSE, SMALL, matrix_csv, screen_of, simulated};

fn completed(lab: &Lab) -> Csv {
    let findings = lab.run("complete", &[("completion-folds", "0")]);
    let file = findings.parts.iter().find_map(|part| if let Part::File(_, file) = part { Some(file) } else { None });
    Csv::parse(lab.session.threads.open(file.unwrap()).unwrap())
}

fn eighth(text: &str) -> u64 {
    let state = text
        .bytes()
        .fold(0xCBF2_9CE4_8422_2325_u64, |state, byte| (state ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    state.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 61
}

fn held_out_error(screen: &Screen, blocks: bool) -> f64 {
    let hidden = |row: usize, column: usize| {
        let (sample, drug) = (&screen.samples[row], &screen.drugs[column]);
        if blocks { eighth(sample) == eighth(drug) } else { eighth(&format!("{sample}|{drug}")) == 0 }
    };
    let training = matrix_csv(&screen.samples, &screen.drugs, |row, column| {
        if hidden(row, column) { f64::NAN } else { screen.values[(row, column)] }
    });
    let table = completed(&Lab::new().text("training.csv", training, RESPONSE));
    let rows: HashMap<_, _> = screen.samples.iter().map(String::as_str).zip(0..).collect();
    let mut errors = Vec::new();
    for record in table.records() {
        let row = rows[record.text("sample")];
        let columns =
            (0..screen.drugs.len()).filter(|&column| hidden(row, column) && !screen.values[(row, column)].is_nan());
        errors.extend(
            columns.map(|column| (record.number(&screen.drugs[column]) - screen.values[(row, column)]).powi(2)),
        );
    }
    (errors.iter().sum::<f64>() / errors.len() as f64).sqrt()
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs ../shared")]
fn auto_beats_soft_impute_at_its_best_on_three_screens() {
    let expected: HashMap<String, HashMap<String, f64>> =
        serde_json::from_str(include_str!("../reference/soft_impute.json")).unwrap();
    let screens = [
        ("cgp", "cgp/ln_ic50.csv.gz", RESPONSE),
        ("ctrp", "ctrp/auc.csv.gz", RESPONSE),
        ("ccle", "ccle/CCLE_NP24.2009_Drug_data_2015.02.24.csv", &[]),
    ];
    for (name, path, options) in screens {
        let screen = screen_of(&Lab::new().shared(path, options));
        for hiding in ["cells", "blocks"] {
            let (ours, theirs) = (held_out_error(&screen, hiding == "blocks"), expected[name][hiding]);
            println!("{name}, {hiding}: {ours:.3} against {theirs:.3}");
            assert!(ours < theirs && ours > 0.8 * theirs);
        }
    }
}

#[test]
fn measured_values_are_kept_and_gaps_are_filled_better_than_by_the_mean() {
    for size in [SMALL, markerlens::example::Size { samples: 40, drugs: 90, ..SMALL }] {
        let lab = simulated(Lab::new(), size, |_, text| text);
        let (screen, table) = (screen_of(&lab), completed(&lab));
        assert_eq!(table.header[1..], screen.drugs);
        for (record, measured) in table.records().zip(screen.values.row_iter()) {
            for (drug, &measured) in screen.drugs.iter().zip(&measured) {
                assert!(record.number(drug) == measured || (measured.is_nan() && record.number(drug).is_finite()));
            }
        }
        for row in lab.csv(&lab.run("complete", &[]), "completion_accuracy.csv").records() {
            assert!(row.number("rmse") < 0.85 * row.number("rmse_drug_mean"));
        }
    }
}
