//! Known answers on TCGA's head and neck tumours and on CCLE.

use markerlens::stats::fisher::fisher;
use markerlens::stats::random::permutation;
use markerlens::stats::summary::mean;

use crate::simulate::*;
use crate::support::{Csv, Lab, assert_close, shared};

const HIGH: [(&str, &str); 2] = [("role", "response"), ("sensitive", "high")];

fn ccle(files: &[&str]) -> Lab {
    let lab = Lab::new().shared("ccle/CCLE_NP24.2009_Drug_data_2015.02.24.csv", &HIGH);
    files.iter().fold(lab, |lab, file| lab.shared(&format!("ccle/{file}"), &[]))
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs ../shared")]
fn hnsc_gives_mocas_best_rule_and_its_exact_p_values() {
    let expected = Csv::read(&shared("hnsc/expected_rules.csv"));
    for rule in expected.records() {
        assert_close(
            fisher(["TP", "FP", "FN", "TN"].map(|cell| rule.number(cell) as usize)),
            rule.number("exact_p"),
            1e-9,
        );
    }
    let best_of_three = |files: &[&str], flags: &[(&str, &str)]| {
        let lab = Lab::new().shared("hnsc/phenotype.csv", &HIGH);
        let lab = files.iter().fold(lab, |lab, file| lab.shared(&format!("hnsc/{file}"), &[]));
        quick_rules(&lab, flags).find(&[("size", "3"), ("fitted_to", "responders")]).number("balanced_accuracy")
    };
    assert!(best_of_three(&["binarised.csv"], &[]) >= 0.957);
    assert!(best_of_three(&["CNA.csv", "Methylation.csv", "Mutation.csv"], &[]) >= 0.957);
    // The published optimiser is stochastic, and finds that rule from most of its seeds.
    let seeds = ["1", "2", "3", "4", "5"];
    assert!(
        seeds.iter().any(|seed| best_of_three(&["binarised.csv"], &[("preset", "paper"), ("seed", seed)]) >= 0.957)
    );
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs ../shared")]
fn shuffled_hnsc_phenotypes_look_like_chance() {
    let phenotype = Csv::read(&shared("hnsc/phenotype.csv")).rows;
    let orders: Vec<_> = (0..20).map(|seed| permutation(phenotype.len(), &mut random(seed))).collect();
    let line = |sample: usize| {
        orders.iter().fold(phenotype[sample][0].to_string(), |line, order| line + "," + &phenotype[order[sample]][1])
            + "\n"
    };
    let header = (0..20).fold("sample".to_string(), |header, run| format!("{header},run{run}")) + "\n";
    let lab = Lab::new()
        .text("shuffled.csv", header + &(0..phenotype.len()).map(line).collect::<String>(), &HIGH)
        .shared("hnsc/binarised.csv", &[]);
    let runs = lab.csv(&lab.run("combine-all", &[("rule-repeats", "1")]), "all_drugs.csv");
    assert!(runs.records().filter(|run| run.number("p_search") < 0.05).count() <= 3);
    let held_out = mean(&Vec::from_iter(runs.records().map(|run| run.number("cv_balanced_accuracy"))));
    assert!((held_out - 0.5).abs() < 0.03, "{held_out}");
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs ../shared")]
fn braf_leads_for_plx4720_and_joins_nras_for_azd6244() {
    let lab = ccle(&["mutations.csv.gz", "expression.csv.gz", "CCLE_NP24.2009_profiling_2012.02.20.csv"]);
    let found = quick_rules(&lab, &[("drug", "PLX4720")]);
    assert!(first(&found).text("rule").trim_start_matches('(').starts_with("BRAF"), "{:?}", first(&found));
    assert!(found.find(&[("size", "1"), ("fitted_to", "responders")]).text("rule").starts_with("BRAF"));

    for preset in ["calibrated", "paper"] {
        let flags = [("drug", "AZD6244"), ("use-kind", "mutation"), ("target", "BRAF"), ("preset", preset)];
        let findings = lab.run("combine", &[&QUICK[..], &flags].concat());
        assert_eq!(lab.csv(&findings, "rules.csv").find(&[("size", "2")]).text("rule"), "BRAF ∪ NRAS");
        assert_eq!(first(&lab.csv(&findings, "partners.csv")).text("rule"), "BRAF ∪ NRAS");
    }

    // The drug table's "RAF" is a family, and the mutation list does not cover the tubulins.
    let anchored = |drug| {
        lab.run("combine", &[&QUICK[..], &[("drug", drug), ("use-kind", "mutation"), ("anchor", "true")]].concat())
    };
    assert!(lab.csv(&anchored("PLX4720"), "rules.csv").records().all(|rule| rule.text("rule").contains("RAF")));
    assert!(format!("{:?}", anchored("Paclitaxel").parts).contains("no usable anchor"));
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs ../shared")]
fn on_ccle_the_recommended_rules_beat_single_features_on_held_out_samples() {
    let lab = ccle(&["mutations.csv.gz", "expression.csv.gz"]);
    let drugs = lab.csv(&lab.run("combine-all", &QUICK), "all_drugs.csv");
    let average = |column| mean(&Vec::from_iter(drugs.records().map(|drug| drug.number(column))));
    assert_eq!(drugs.rows.len(), 24);
    assert!(average("cv_balanced_accuracy") > average("cv_single").max(0.68), "{}", average("cv_balanced_accuracy"));
}
