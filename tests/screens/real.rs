//! Associations on the real screens.

use std::collections::HashMap;

use markerlens::stats::random::{generator, permutation};

use crate::RESPONSE;
use crate::support::{Csv, Lab, shared};

fn ctrp(response: &str) -> Lab {
    Lab::new().shared(response, RESPONSE).shared("ctrp/related_drugs.csv.gz", &[("role", "related")])
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs ../shared")]
fn the_papers_preset_gives_the_authors_results_on_ctrp() {
    let lab = ctrp("ctrp/auc_completed_by_authors.csv.gz").shared("ctrp/mutations.csv.gz", &[("role", "features")]);
    let findings = lab.run("associate", &[("preset", "paper"), ("exclude-nearest", "100")]);
    assert_eq!([findings.fact("Hits uncorrected"), findings.fact("Hits corrected")], [Some("61"), Some("84")]);
    let (ours, theirs) =
        (lab.csv(&findings, "associations.csv"), Csv::read(&shared("ctrp/expected_associations.csv.gz")));
    let ours: HashMap<_, _> = ours.records().map(|row| ((row.text("drug"), row.text("feature")), row)).collect();
    assert!(theirs.rows.len() > 5_000);
    for expected in theirs.records() {
        let pair = (expected.text("drug"), expected.text("feature"));
        for column in ["p", "p_uncorrected"] {
            assert!((ours[&pair].number(column).ln() - expected.number(column).ln()).abs() < 1e-6, "{pair:?} {column}");
        }
    }
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs ../shared")]
fn the_default_finds_known_markers_and_is_silent_on_shuffled_mutations() {
    let mut lab = ctrp("ctrp/auc.csv.gz").shared("ctrp/mutations.csv.gz", &[("role", "features")]);
    let table = lab.csv(&lab.run("associate", &[]), "associations.csv");
    for (drug, feature, direction) in [("dabrafenib", "BRAF", "more sensitive"), ("nutlin-3", "TP53", "more resistant")]
    {
        let row = table.find(&[("drug", drug), ("feature", feature)]);
        assert_eq!([row.text("verdict"), row.text("direction")], ["robust", direction]);
    }

    let mutations = Csv::read(&shared("ctrp/mutations.csv.gz"));
    let mut alarms = 0;
    for run in 0..20 {
        let mut shuffled = csv::Writer::from_writer(Vec::new());
        let order = permutation(mutations.header.len() - 1, &mut generator(1, "shuffle", run));
        shuffled
            .write_record(
                [0].into_iter().chain(order.iter().map(|index| index + 1)).map(|index| &mutations.header[index]),
            )
            .unwrap();
        mutations.rows.iter().for_each(|row| shuffled.write_record(row).unwrap());
        lab.inputs.files.pop();
        lab = lab.text("mutations.csv", shuffled.into_inner().unwrap(), &[("role", "features")]);
        alarms += usize::from(lab.run("associate", &[]).fact("Hits corrected") != Some("0"));
    }
    println!("{alarms} of 20 shuffled runs had a hit");
    assert!(alarms <= 3);
}
