//! Changes to the files that must leave the findings as they were.

use markerlens::analyses::{Findings, Part, catalogue};
use markerlens::stats::random::generator;
use rand::rngs::StdRng;

use crate::simulated::Data;
use crate::support::{Csv, Lab};
use crate::{assert_none, quick};

/// How the places start whose values are in the response's units. Their p-values and directions are compared.
const IN_UNITS: &[&str] = &[
    "RMSE",
    "completion_accuracy.csv rmse",
    "completion_by_drug.csv rmse",
    "components.csv median_response",
    "components.csv pc",
    "comparison.csv effect",
    "comparison.csv low",
    "comparison.csv high",
    "new_hits.csv effect",
    "new_hits.csv low",
    "new_hits.csv high",
    "elastic_net_accuracy.csv lambda",
    "elastic_net_weights.csv weight",
    "associations.csv effect",
    "associations.csv ci_",
    "drug_associations.csv effect",
    "drug_associations.csv ci_",
    "marker_robustness.csv effect",
    "marker_samples.csv response",
    "drivers.csv effect",
    "replication.csv effect",
    "rule_effects.csv effect",
    "rule_effects.csv low",
    "rule_effects.csv high",
    "rule_samples.csv response",
    "calls.csv response",
];

/// A value's place, which no order changes, and its text.
type Values = Vec<(String, String)>;

fn is_number(text: &str) -> bool {
    text.is_empty() || text.parse::<f64>().is_ok()
}

/// Every fact and every cell of every download. A cell's place is its column and the words in its row.
fn values(lab: &Lab, findings: &Findings) -> Values {
    let mut values = Values::new();
    for part in &findings.parts {
        match part {
            Part::Facts(facts) => values.extend(facts.iter().cloned()),
            Part::Table(table) => {
                let Csv { header, rows } = lab.csv(findings, &table.file_name);
                for row in rows {
                    let mut words: Vec<&str> = row.iter().filter(|cell| !is_number(cell)).collect();
                    words.sort_unstable();
                    let numbers = header.iter().zip(&row).filter(|(_, cell)| is_number(cell));
                    let place = |column| format!("{} {column} {words:?}", table.file_name);
                    values.extend(numbers.map(|(column, cell)| (place(column), cell.to_string())));
                }
            }
            _ => (),
        }
    }
    values.sort_by(|a, b| a.0.cmp(&b.0));
    values
}

fn agree(before: &str, after: &str) -> bool {
    match (before.parse::<f64>(), after.parse::<f64>()) {
        (Ok(before), Ok(after)) => (before - after).abs() <= 1e-4 * before.abs().max(1e-2),
        _ => before == after,
    }
}

fn assert_unchanged(keeps_units: bool, change: fn(&mut Data, &mut StdRng)) {
    let mut faults = Vec::new();
    for seed in 1..=2 {
        let mut data = Data::new(seed);
        let before = data.lab();
        change(&mut data, &mut generator(seed, "change", 0));
        let labs = [before, data.lab()].map(|lab| (lab.study(), lab));
        // The lasso's sweeps amplify the rounding that comes with new units, as docs/glds.md says.
        let with_lasso = keeps_units.then(|| ("complete", quick().with("method", "lasso-pca")));
        for (command, settings) in catalogue().iter().map(|entry| (entry.command, quick())).chain(with_lasso) {
            let [before, after] = labs.each_ref().map(|(study, lab)| {
                let mut values = values(lab, &lab.session.run(command, study, &settings).unwrap());
                values.retain(|(place, _)| keeps_units || !IN_UNITS.iter().any(|start| place.starts_with(start)));
                values
            });
            assert!(before.len() > 3, "{command} has nothing to compare");
            let pairs = before.iter().zip(&after);
            let mut changed: Vec<_> = pairs.filter(|(old, new)| old.0 != new.0 || !agree(&old.1, &new.1)).collect();
            changed.dedup_by_key(|(old, _)| old.0.split('[').next());
            faults.extend(changed.iter().map(|(old, new)| format!("{command}, seed {seed}: {old:?} became {new:?}")));
            faults.extend((before.len() != after.len()).then(|| format!("{command}, seed {seed}: other rows")));
        }
    }
    assert_none(&faults);
}

#[test]
fn the_order_of_samples_changes_no_finding() {
    assert_unchanged(true, |data, random| {
        data.response.shuffle_samples(random);
        data.mutations.shuffle_samples(random);
        data.expression.shuffle_samples(random);
    });
}

#[test]
fn the_order_of_drugs_changes_no_finding() {
    assert_unchanged(true, |data, random| data.response.shuffle_columns(random));
}

#[test]
fn the_order_of_features_changes_no_finding() {
    assert_unchanged(true, |data, random| {
        data.mutations.shuffle_columns(random);
        data.expression.shuffle_columns(random);
    });
}

#[test]
fn the_units_change_no_finding() {
    assert_unchanged(false, |data, _| data.response.edit(|_, _, value| 1000.0 * value + 50.0));
    assert_unchanged(false, |data, _| data.response.edit(|_, _, value| 1e-9 * value));
}

#[test]
fn the_sign_with_the_direction_changes_no_finding() {
    assert_unchanged(false, |data, _| {
        data.response.edit(|_, _, value| -value);
        data.sensitive = "high";
    });
}
