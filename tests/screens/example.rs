//! What was planted in the example is found, and found as what it is.

use futures::executor::block_on;
use markerlens::analyses::example::example_inputs;
use markerlens::analyses::{Place, catalogue};
use markerlens::example::{CONFOUNDED, Planted, REVEALED, RULE_DRUG, RULE_GENES, TISSUE_PROXY, TRUE_MARKER};
use markerlens::settings::Settings;

use crate::support::Lab;

fn example() -> Lab {
    let mut lab = Lab::new();
    lab.inputs = block_on(example_inputs(&lab.session.job)).unwrap();
    lab
}

#[test]
fn the_four_planted_markers_get_their_verdicts() {
    let lab = example();
    let table = lab.csv(&lab.run("associate", &[]), "associations.csv");
    let read = |Planted { gene, drug }| {
        let row = table.find(&[("drug", drug), ("feature", gene), ("assay", "mutation")]);
        ["verdict", "direction", "tissue"].map(|column| row.text(column))
    };
    assert_eq!(read(TRUE_MARKER), ["robust", "more sensitive", "holds within tissues"]);
    assert_eq!(read(CONFOUNDED)[0], "confounded");
    assert_eq!(read(REVEALED), ["revealed", "more sensitive", "holds within tissues"]);
    assert_eq!(read(TISSUE_PROXY), ["robust", "more sensitive", "explained by tissue"]);

    let marker = lab
        .run("marker", &[("drug", TISSUE_PROXY.drug), ("feature", TISSUE_PROXY.gene), ("feature-assay", "mutation")]);
    assert!(marker.headline.contains("Tissue explains it"), "{}", marker.headline);
    let carriers = lab.csv(&marker, "marker_samples.csv").records().filter(|row| row.number("feature") == 1.0).count();
    assert_eq!(marker.fact("Carriers"), Some(carriers.to_string().as_str()));
}

#[test]
fn the_planted_rule_is_recommended() {
    let lab = example();
    let rules = lab.csv(&lab.run("combine", &[("drug", RULE_DRUG)]), "rules.csv");
    let (rule, [a, b, c]) = (rules.records().next().unwrap().text("rule").replace(" mutation", ""), RULE_GENES);
    assert!([format!("({a} ∪ {b}) − {c}"), format!("({b} ∪ {a}) − {c}")].contains(&rule), "{rule}");
}

#[test]
fn every_tab_runs_on_its_defaults_or_says_what_it_lacks() {
    let lab =
        crate::simulated(Lab::new(), markerlens::example::Size { expressed_genes: 300, ..crate::SMALL }, |_, text| {
            text
        });
    let study = lab.study();
    let ready = catalogue().into_iter().filter(|entry| entry.place != Place::Detail && (entry.needs)(&study).is_ok());
    let headlines: Vec<_> =
        ready.map(|entry| (entry.command, lab.session.run(entry.command, &study, &Settings::default()))).collect();
    assert!(headlines.len() >= 3);
    for (command, findings) in headlines {
        let said = findings.map_or_else(|error| error.to_string(), |findings| findings.headline);
        assert!(said.ends_with('.') && !said.contains("NaN") && !said.contains("internal error"), "{command}: {said}");
    }
}

#[test]
fn what_the_lessons_claim_is_so() {
    let lab = example();
    let accuracy = lab.csv(&lab.run("complete", &[]), "completion_accuracy.csv");
    assert!(accuracy.find(&[("hidden", "cells")]).number("pooled_correlation_drug_mean") > 0.7);

    let table = lab.csv(&lab.run("associate", &[]), "associations.csv");
    let of_gene =
        |gene| table.records().filter(move |row| row.text("feature") == gene && row.text("assay") == "mutation");
    assert!(of_gene(CONFOUNDED.gene).filter(|row| row.text("verdict") == "confounded").count() > 85);
    assert!(of_gene(REVEALED.gene).filter(|row| row.text("direction") == "more resistant").count() > 50);
    assert!(
        of_gene(REVEALED.gene).find(|row| row.text("drug") == REVEALED.drug).unwrap().number("p_uncorrected") > 0.3
    );

    let rules = lab.csv(&lab.run("combine", &[("drug", TRUE_MARKER.drug), ("rule-permutations", "0")]), "rules.csv");
    let [small, large] = ["1", "5"].map(|size| rules.find(&[("size", size), ("fitted_to", "responders")]));
    assert!(large.number("balanced_accuracy") > small.number("balanced_accuracy") + 0.05);
    assert!(large.number("balanced_accuracy") > large.number("cv_balanced_accuracy") + 0.05);
}
