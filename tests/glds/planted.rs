//! Simulated screens, whose answers are known.

use std::io::read_to_string;

use markerlens::analyses::{Findings, Part};
use markerlens::example::{CONFOUNDED, Planted, REVEALED, Size, TISSUE_PROXY, TRUE_MARKER, files};

use crate::support::Lab;

const SIZE: Size =
    Size { samples: 600, drugs: 40, mutated_genes: 20, expressed_genes: 600, copy_number_genes: 0, seed: 1 };

/// `rewrite` is given each line of the response.
fn add(lab: Lab, seed: u64, sensitive: &str, rewrite: impl Fn(&str) -> String) -> Lab {
    let wanted =
        files(Size { seed, ..SIZE }).into_iter().enumerate().filter(|file| seed == 1 || !file.1.name.ends_with("gmt"));
    wanted.fold(lab, |lab, (index, file)| {
        let lab = match index {
            0 => lab.text(
                file.name,
                file.text.lines().map(|line| rewrite(line) + "\n").collect::<String>(),
                &[("role", "response"), ("sensitive", sensitive)],
            ),
            _ => lab.text(file.name, file.text, &[]),
        };
        if seed == 1 { lab } else { lab.in_second_cohort() }
    })
}

fn lab() -> Lab {
    add(Lab::new(), 1, "low", str::to_string)
}

/// A second screen on the opposite scale, with its drugs in capitals.
fn two_screens() -> Lab {
    let flip = |cell: &str| cell.parse::<f64>().map_or_else(|_| cell.to_uppercase(), |value| (-value).to_string());
    add(lab(), 2, "high", move |line| line.split(',').map(flip).collect::<Vec<_>>().join(","))
}

fn pair(planted: &Planted) -> [(&str, &str); 2] {
    [("drug", planted.drug), ("feature", planted.gene)]
}

fn signature_file(lab: &Lab, findings: &Findings) -> String {
    let file = findings.parts.iter().find_map(|part| if let Part::File(_, file) = part { Some(file) } else { None });
    read_to_string(lab.session.threads.open(file.unwrap()).unwrap()).unwrap()
}

#[test]
fn each_correction_removes_its_own_confounder() {
    let lab = lab();
    let findings = lab.run("compare", &[("shuffled-control", "free")]);
    assert_eq!(lab.csv(&findings, "lost_hits.csv").find(&pair(&CONFOUNDED)).text("direction"), "more sensitive");
    assert_eq!(lab.csv(&findings, "new_hits.csv").find(&pair(&REVEALED)).text("direction"), "more sensitive");
    let table = lab.csv(&findings, "comparison.csv");
    let (marker, proxy) = (table.find(&pair(&TRUE_MARKER)), table.find(&pair(&TISSUE_PROXY)));
    assert!(marker.number("low_glds") < -2.4 && -2.4 < marker.number("high_glds") && marker.number("q_tissue") < 0.05);
    assert!(proxy.number("q_glds") < 0.05 && proxy.number("q_tissue") > 0.05);

    let shuffled_hits = |findings: &Findings, model: &str| {
        lab.csv(findings, "shuffled_control.csv").records().filter(|run| run.number(model) > 0.0).count()
    };
    assert!(shuffled_hits(&findings, "glds") <= 1);
    let within = lab.run("compare", &[("shuffled-control", "within-tissue")]);
    assert!(shuffled_hits(&within, "glds") == 5 && shuffled_hits(&within, "tissue") <= 1);
}

#[test]
fn a_downloaded_signature_corrects_a_screen_of_one_drug() {
    let lab = lab();
    let signature = signature_file(&lab, &lab.run("signature", &[]));
    let confounded_drug = |line: &str| line.split(',').step_by(3).take(2).collect::<Vec<_>>().join(",");
    let small = add(Lab::new(), 1, "low", confounded_drug).text("signature.txt", signature, &[]);
    assert_eq!(small.study().main.drugs, [CONFOUNDED.drug]);
    let table = small.csv(&small.run("compare", &[]), "comparison.csv");
    let row = table.find(&pair(&CONFOUNDED));
    assert!(
        row.number("q_uncorrected") < 1e-3 && row.number("effect_signature") > 0.4 * row.number("effect_uncorrected")
    );
}

#[test]
fn gsea_finds_the_planted_sets_and_is_silent_on_shuffled_samples() {
    let lab = lab();
    let table = lab.csv(&lab.run("gsea", &[]), "gsea.csv");
    for (set, sign) in [("SIMULATED_GROWTH", 1.0), ("SIMULATED_DRUG_EFFLUX", -1.0)] {
        let row = table.find(&[("gene_set", set), ("component", "PC1")]);
        assert!((1e-5..0.05).contains(&row.number("q")) && row.number("nes") * sign > 0.0);
        let genes = lab.csv(&lab.run("gene-set", &[("set-name", set)]), "gene_set.csv");
        let edge: Vec<&str> =
            genes.records().filter(|gene| gene.text("leading_edge") == "yes").map(|gene| gene.text("gene")).collect();
        assert_eq!(edge.join(";"), row.text("leading_edge"));
    }
    let finds_any = |seed: &u32| {
        let flags = [("gsea-shuffled", "true"), ("gsea-components", "2"), ("seed", &seed.to_string())];
        lab.run("gsea", &flags).fact("Sets found") != Some("0")
    };
    assert!((0..20).filter(finds_any).count() <= 3);
}

#[test]
fn the_elastic_net_credits_features_only_with_what_general_sensitivity_leaves() {
    let lab = lab();
    let findings = lab.run("elastic-net", &[("all-drugs", "true")]);
    let (weights, accuracy) =
        (lab.csv(&findings, "elastic_net_weights.csv"), lab.csv(&findings, "elastic_net_accuracy.csv"));
    let heaviest = weights.find(&[("drug", TRUE_MARKER.drug)]);
    assert!(heaviest.text("feature") == TRUE_MARKER.gene && (heaviest.number("weight") + 2.4).abs() < 0.4);
    let helps = |drug| accuracy.find(&[("drug", drug)]).text("features_help") == "yes";
    assert!(helps(TRUE_MARKER.drug) && !helps(CONFOUNDED.drug));
    assert!(accuracy.records().filter(|drug| drug.text("features_help") == "yes").count() <= 6);
}

#[test]
fn hits_and_drivers_recur_in_a_second_screen_on_the_opposite_scale() {
    let lab = two_screens();
    let findings = lab.run("replicate", &[]);
    assert_eq!(findings.fact("Drugs matched"), Some("40"));
    let table = lab.csv(&findings, "replication.csv");
    let outcomes =
        |planted| ["replicates_uncorrected", "replicates"].map(|column| table.find(&pair(planted)).text(column));
    assert_eq!([&TRUE_MARKER, &CONFOUNDED, &REVEALED].map(outcomes), [["yes", "yes"], ["yes", ""], ["", "yes"]]);
    let crossed = lab.run("replicate", &[("same-drug", &format!("{} => {}", TRUE_MARKER.drug, CONFOUNDED.drug))]);
    assert_eq!(lab.csv(&crossed, "replication.csv").find(&pair(&TRUE_MARKER)).text("replicates"), "no");

    let drivers = lab.run("drivers", &[]);
    assert_eq!(drivers.fact("In the same direction"), Some("100%"));
    let overlap = lab.csv(&drivers, "driver_overlap.csv");
    let genes = overlap.find(&[("assay", "expression")]);
    assert!(genes.number("shared") >= 80.0 && genes.number("expected") < 20.0 && genes.number("p") < 1e-20);
}

#[test]
fn correlated_genes_do_not_make_an_unrelated_outcome_significant() {
    let lab = two_screens();
    let p =
        |outcome| lab.run("outcome", &[("outcome", outcome)]).fact("p against chance").unwrap().parse::<f64>().unwrap();
    assert!(p("growth") > 0.05);
    assert!(lab.try_run("outcome", &[("outcome", "doubling_hours")]).unwrap_err().to_string().contains("two classes"));
}

#[test]
fn results_do_not_depend_on_the_number_of_workers() {
    let [one, three] = [1, 3].map(|workers| add(Lab::with_workers(workers), 1, "low", str::to_string));
    for (command, table) in
        [("gsea", "gsea.csv"), ("compare", "comparison.csv"), ("components", "drugs_against_pc1.csv")]
    {
        assert_eq!(one.csv(&one.run(command, &[]), table), three.csv(&three.run(command, &[]), table));
    }
}
