//! Small simulated studies, as files.

use markerlens::stats::distributions::normal_quantile;
use markerlens::stats::random::generator;
use rand::RngExt;
use rand::rngs::StdRng;

use crate::support::{Csv, Lab};

/// Flags for a run that only needs the search itself.
pub const QUICK: [(&str, &str); 2] = [("rule-permutations", "0"), ("rule-repeats", "1")];

pub fn random(seed: usize) -> StdRng {
    generator(7, "rule tests", seed)
}

pub fn normal(samples: usize, random: &mut StdRng) -> Vec<f64> {
    (0..samples).map(|_| normal_quantile(random.random_range(1e-9..1.0))).collect()
}

pub fn coins(samples: usize, share: f64, random: &mut StdRng) -> Vec<f64> {
    (0..samples).map(|_| f64::from(u8::from(random.random_bool(share)))).collect()
}

/// Samples `S0`, `S1`… in rows, and columns named by `prefix` and their number. NaN is blank.
pub fn matrix(prefix: &str, columns: &[Vec<f64>]) -> String {
    let header = (0..columns.len()).fold("sample".to_string(), |header, column| format!("{header},{prefix}{column}"));
    let line = |sample: usize| {
        let cells = columns.iter().map(|column| column[sample].to_string().replace("NaN", ""));
        format!("S{sample},{}\n", cells.collect::<Vec<_>>().join(","))
    };
    header + "\n" + &(0..columns[0].len()).map(line).collect::<String>()
}

/// Drugs `D0`, `D1`…, for which high is sensitive.
pub fn screen(drugs: &[Vec<f64>]) -> Lab {
    Lab::new().text("response.csv", matrix("D", drugs), &[("role", "response"), ("sensitive", "high")])
}

/// Adds genes `G0`, `G1`…, in a file whose name says what they measure.
pub fn with_genes(lab: Lab, assay: &str, genes: &[Vec<f64>]) -> Lab {
    lab.text(&format!("{assay}.csv"), matrix("G", genes), &[("role", "features")])
}

pub fn mutation_study(response: Vec<f64>, genes: &[Vec<f64>]) -> Lab {
    with_genes(screen(&[response]), "mutations", genes)
}

/// A list of mutations from each gene's sites, given as the samples that carry each. Every sample is sequenced.
pub fn mutation_list(samples: usize, genes: &[Vec<Vec<usize>>]) -> String {
    let mut text = "Hugo_Symbol,Tumor_Sample_Barcode,Protein_Change\n".to_string();
    text.extend((0..samples).map(|sample| format!("EVERY,S{sample},p.A1V\n")));
    for (gene, sites) in genes.iter().enumerate() {
        for (site, carriers) in sites.iter().enumerate() {
            text.extend(carriers.iter().map(|sample| format!("G{gene},S{sample},p.A{}V\n", site + 1)));
        }
    }
    text
}

pub fn rules(lab: &Lab, flags: &[(&str, &str)]) -> Csv {
    lab.csv(&lab.run("combine", flags), "rules.csv")
}

pub fn quick_rules(lab: &Lab, flags: &[(&str, &str)]) -> Csv {
    rules(lab, &[&QUICK, flags].concat())
}

pub fn first(csv: &Csv) -> crate::support::Record<'_> {
    csv.records().next().expect("the table has a row")
}

/// The features of a rule, sorted.
pub fn features(rule: &str) -> Vec<String> {
    let mut labels: Vec<String> =
        markerlens::moca::Formula::parse(rule).unwrap().features().into_iter().map(String::from).collect();
    labels.sort();
    labels
}
