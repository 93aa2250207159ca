//! The paper's results, on the screens that it used.

use crate::support::{Lab, shared};

const LOW: [(&str, &str); 2] = [("role", "response"), ("sensitive", "low")];
const CCLE_RESPONSE: &str = "ccle/CCLE_NP24.2009_Drug_data_2015.02.24.csv";
const ACTIVITY_AREA: [(&str, &str); 2] = [("value-column", "ActArea"), ("sensitive", "high")];

fn cgp() -> Lab {
    let files = ["cgp/mutations.csv.gz", "cgp/expression.csv.gz", "cgp/samples.csv", "cgp/drugs.csv"];
    files.iter().fold(Lab::new().shared("cgp/ln_ic50.csv.gz", &LOW), |lab, file| lab.shared(file, &[]))
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs ../shared")]
fn the_papers_counts_of_correlated_drugs_recur() {
    let screens = [
        (CCLE_RESPONSE, ACTIVITY_AREA, ["274", "276"]),
        ("ctrp/auc_completed_by_authors.csv.gz", LOW, ["77,788", "115,440"]),
    ];
    for (file, options, expected) in screens {
        let findings = Lab::new().shared(file, &options).run("correlate", &[]);
        assert_eq!(["Significant", "Pairs tested"].map(|label| findings.fact(label).unwrap()), expected);
    }
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs ../shared")]
fn gsea_of_cgp_is_silent_on_shuffled_samples() {
    let lab = cgp().shared("gene-sets/c5.bp.v7.1.symbols.gmt.gz", &[]);
    let findings = lab.run("gsea", &[("gsea-shuffled", "true")]);
    assert_eq!(["Sets tested", "Sets found"].map(|label| findings.fact(label).unwrap()), ["2,703", "0"]);
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs ../shared")]
fn the_papers_genes_weaken_ews_fli1_with_parp_inhibitors_and_keep_braf() {
    let lab = cgp().file(&shared("ctrp/signature_65_genes.txt"), &[]);
    let table = lab.csv(&lab.run("compare", &[("preset", "paper")]), "comparison.csv");
    for drug in ["AG-014699", "AZD-2281"] {
        let row = table.find(&[("drug", drug), ("feature", "EWS-FLI1")]);
        assert!(["p_glds", "p_signature"].iter().all(|p| row.number(p) > 10.0 * row.number("p_uncorrected")));
    }
    assert!(table.find(&[("drug", "PLX4720"), ("feature", "BRAF")]).number("q_signature") < 1e-6);
}
