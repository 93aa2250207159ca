//! Responses that have nothing to do with the features must not look as if they had.

use markerlens::stats::summary::mean;
use rand::RngExt;

use crate::simulate::*;
use crate::support::Lab;

const DRUGS: usize = 20;

fn unrelated_study() -> Lab {
    let (samples, random) = (120, &mut random(200));
    let drugs: Vec<_> = (0..DRUGS).map(|_| normal(samples, random)).collect();
    let mut site =
        |most: usize| Vec::from_iter((0..random.random_range(1..=most)).map(|_| random.random_range(0..samples)));
    let mutations: Vec<Vec<_>> = (0..30).map(|_| [1, 1, 1, 1, 1, 1, 2, 2, 3, 6].map(&mut site).into()).collect();
    let expression: Vec<_> = (0..300).map(|_| normal(samples, random)).collect();
    with_genes(screen(&drugs), "expression", &expression).text("mutations.csv", mutation_list(samples, &mutations), &[])
}

fn assert_calibrated(flags: &[(&str, &str)]) {
    let lab = unrelated_study();
    let findings = lab.run(
        "combine-all",
        &[flags, &[("rule-permutations", "100"), ("rule-repeats", "1"), ("max-size", "3")]].concat(),
    );
    let drugs = lab.csv(&findings, "all_drugs.csv");
    let column = |name| Vec::from_iter(drugs.records().map(|drug| drug.number(name)));
    assert_eq!(drugs.rows.len(), DRUGS);
    assert!(column("p_search").iter().filter(|&&p| p < 0.05).count() <= 3, "{:?}", column("p_search"));
    // One drug's held-out accuracy has a standard deviation of about 0.06.
    assert!((mean(&column("cv_balanced_accuracy")) - 0.5).abs() < 0.035, "{:?}", column("cv_balanced_accuracy"));
    assert!(findings.headline.starts_with("A rule beats chance for 0 of 20 drugs"), "{}", findings.headline);
    assert!(lab.csv(&findings, "all_drugs_sizes.csv").find(&[("size", "3")]).number("balanced_accuracy") > 0.7);
}

#[test]
fn the_default_search_is_calibrated() {
    assert_calibrated(&[]);
}

#[test]
fn the_default_search_is_calibrated_with_optimised_mutations() {
    assert_calibrated(&[("optimise-mutations", "true")]);
}

#[test]
fn the_published_optimiser_is_calibrated_with_optimised_mutations() {
    assert_calibrated(&[("preset", "paper"), ("optimise-mutations", "true")]);
}

#[test]
fn a_chance_rule_is_called_so_though_the_papers_fdr_passes_it() {
    let lab = unrelated_study();
    let findings = lab.run("combine", &[("drug", "D0"), ("preset", "paper"), ("rule-repeats", "1")]);
    assert!(findings.headline.starts_with("No rule for D0 beats chance."), "{}", findings.headline);
    assert_eq!(findings.fact("Permutations"), Some("100"));
    assert!(lab.csv(&findings, "rules.csv").records().any(|rule| rule.number("q_published") < 0.05));
}

#[test]
fn a_rule_that_only_finds_a_tissue_fails_within_tissues() {
    let (samples, random) = (200, &mut random(210));
    let lineage = |sample: usize| f64::from(u8::from(sample < 40));
    let mut shifted = |by: f64| {
        Vec::from_iter(normal(samples, random).iter().enumerate().map(|(sample, noise)| by * lineage(sample) + noise))
    };
    let (response, genes) =
        (shifted(2.5), Vec::from_iter((0..40).map(|gene| shifted(if gene < 5 { 3.0 } else { 0.0 }))));
    let tissues: String = (0..samples)
        .map(|sample| format!("S{sample},{}\n", ["blood", "lung", "skin", "bone", "liver"][sample / 40]))
        .collect();
    let lab = with_genes(screen(&[response]), "expression", &genes).text(
        "samples.csv",
        format!("sample,tissue\n{tissues}"),
        &[],
    );
    let findings =
        lab.run("combine", &[("rule-permutations", "200"), ("rule-repeats", "1"), ("use-kind", "expression")]);
    let found = lab.csv(&findings, "rules.csv");
    assert!(first(&found).number("p_search") < 0.05 && first(&found).number("p_search_within_tissue") > 0.05);
    assert!(format!("{:?}", findings.parts).contains("cannot be told from tissue"));
    assert!(
        lab.csv(&findings, "rule_sizes.csv").find(&[("search", "tissue alone")]).number("cv_balanced_accuracy") > 0.85
    );
}

#[test]
fn corrected_responders_lead_to_the_drugs_own_marker() {
    // G0 makes a sample sensitive to every drug, and G1 a little more so to D0.
    let (samples, random) = (300, &mut random(220));
    let genes: Vec<_> = (0..10).map(|_| coins(samples, 0.15, random)).collect();
    let general = Vec::from_iter(normal(samples, random).iter().zip(&genes[0]).map(|(own, has)| own + 4.0 * has));
    let mut drug = |own: f64| {
        let noise = normal(samples, random);
        Vec::from_iter((0..samples).map(|sample| general[sample] + own * genes[1][sample] + 0.3 * noise[sample]))
    };
    let drugs: Vec<_> = (0..12).map(|index| drug(if index == 0 { 1.3 } else { 0.0 })).collect();
    let lab = with_genes(screen(&drugs), "mutations", &genes);
    let best = |basis| first(&quick_rules(&lab, &[("drug", "D0"), ("responders", basis)])).text("rule").to_string();
    assert_eq!([best("raw"), best("corrected")], ["G0", "G1"]);
    let effects = |rule| {
        let table = lab.csv(&lab.run("rule", &[("drug", "D0"), ("rule", rule)]), "rule_effects.csv");
        ["Uncorrected", "Corrected"].map(|model| table.find(&[("model", model)]).number("effect"))
    };
    let (confounded, own) = (effects("G0"), effects("G1"));
    assert!(confounded[0] > 3.0 && confounded[1].abs() < 0.5 && (own[1] - 1.3).abs() < 0.2, "{confounded:?} {own:?}");
}
