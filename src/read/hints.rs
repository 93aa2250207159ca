//! What names give away: those of files, of value columns, and of samples, drugs and genes.

use crate::data::names::{self, fold};
use crate::data::{Assay, Direction};

const DRUG_ENDINGS: &str = "inib anib fenib parib ciclib lisib sertib mab platin taxel tecan rubicin mycin stat zomib \
    limus abine poside clax uracil trexate oxifen lutamide olomide blastine cristine statin";
const COMMON_LINES: &str = "a549 mcf7 hela hct116 k562 a375 pc3 ht29 mdamb231 u2os du145 t47d hl60 sw620 ncih460 \
    skov3 a2780 panc1 hepg2 u87mg 22rv1 bt474 ncih1975 skmel28";
const COMMON_GENES: &str = "tp53 kras braf egfr pten pik3ca nras myc erbb2 cdkn2a rb1 apc akt1 a1bg a2m actb gapdh";

fn any_of(words: &str, test: impl Fn(&str) -> bool) -> bool {
    words.split(' ').any(test)
}

/// The words of a name, in lower case: `OmicsCNGene_v2` has omics, cn, gene and v2.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(|letter| letter.is_lowercase());
        if letter.is_uppercase() && (is_lower(index.wrapping_sub(1)) || is_lower(index + 1)) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Short marks must be whole words; longer ones may stand anywhere.
fn mentions(name: &str, marks: &str) -> bool {
    let (words, folded) = (words(name), fold(name));
    any_of(marks, |mark| if mark.len() <= 3 { words.iter().any(|word| word == mark) } else { folded.contains(mark) })
}

/// The share of the names, judged on at most 2,000 of them, that pass a test.
fn share(names: &[String], test: impl Fn(&str) -> bool) -> f64 {
    let judged = names.iter().step_by(names.len() / 2000 + 1);
    judged.clone().filter(|name| test(name)).count() as f64 / judged.count().max(1) as f64
}

pub fn look_like_drugs(names: &[String]) -> bool {
    let is_drug = |name: &str| {
        let lower = name.to_lowercase();
        let first = lower.split([' ', '_', '(']).next().unwrap_or_default();
        let coded = any_of("gdsc: gdsc1: gdsc2: ctrp: brd- brd: drug cpd compound", |start| first.starts_with(start));
        coded && !lower.contains("respon") || first.len() > 6 && any_of(DRUG_ENDINGS, |ending| first.ends_with(ending))
    };
    share(names, is_drug) >= 0.08
}

pub fn look_like_samples(names: &[String]) -> bool {
    let is_coded = |name: &str| {
        let lower = name.to_lowercase();
        any_of("ach- ach. sidm tcga gsm sample cell line patient", |start| lower.starts_with(start))
            || names::ccle_tissue(name).is_some()
    };
    share(names, is_coded) >= 0.5 || names.iter().filter(|name| is_among(COMMON_LINES, name)).count() >= 2
}

pub fn look_like_genes(names: &[String]) -> bool {
    let is_coded = |name: &str| {
        name.starts_with("ENSG")
            || any_of("_at _mut", |end| name.ends_with(end))
            || name.to_lowercase().starts_with("gene")
    };
    let symbol = |name: &&String| is_among(COMMON_GENES, name.split([' ', ':']).next().unwrap_or_default());
    share(names, is_coded) >= 0.5 || names.iter().filter(symbol).count() >= 2
}

fn is_among(list: &str, name: &str) -> bool {
    name.len() <= 12 && {
        let folded = fold(name);
        any_of(list, |known| known == folded)
    }
}

pub fn assay(name: &str) -> Option<Assay> {
    let marks = [
        (Assay::Methylation, "methyl rrbs"),
        (Assay::CopyNumber, "copynumber cn cna cnv scna gistic"),
        (Assay::Mutation, "mutation mut muts maf variant snv hotspot"),
        (Assay::Other, "rppa proteom crispr geneeffect dependency metabol"),
        (Assay::Expression, "expr exp rna rnaseq mrna tpm fpkm rpkm rma counts transcriptom"),
    ];
    marks.into_iter().find(|(_, marks)| mentions(name, marks)).map(|(assay, _)| assay)
}

pub fn suggests_response(name: &str) -> bool {
    measure(name).is_some() || mentions(name, "respon sensitiv phenotype screen outcome")
}

pub fn suggests_sample_table(name: &str) -> bool {
    mentions(name, "clinical metadata sampleinfo annotation covariate")
        || words(name).first().is_some_and(|word| word == "samples")
}

/// A known measure of response.
#[derive(Debug, Clone, PartialEq)]
pub struct Measure {
    pub unit: String,
    /// Open for AUC, which some sources take under the curve of viability and others under that of inhibition.
    pub sensitive: Option<Direction>,
    /// A concentration that does not say that it is a log.
    pub concentration: bool,
    /// The best measure in a table has the lowest.
    pub rank: usize,
}

/// The measure that a header or a file name speaks of.
pub fn measure(name: &str) -> Option<Measure> {
    let known = |unit: &str, sensitive, rank| Measure { unit: unit.into(), sensitive, concentration: false, rank };
    if let Some(level) = ["ic50", "ec50", "gi50", "lc50", "gr50"].into_iter().find(|level| mentions(name, level)) {
        let (upper, rank) = (level.to_uppercase(), if level == "ic50" { 3 } else { 4 });
        let negated = name.starts_with('-') && mentions(name, "log1 logi logg loge log")
            || words(name).iter().any(|word| word == "p" || word.strip_prefix('p') == Some(level))
            || mentions(name, "neglog nlog minuslog");
        let logs = [
            ("log10", "log10"),
            ("log2", "log2"),
            ("ln", &format!("ln ln{level}")),
            ("log", &format!("log log{level}")),
        ];
        return Some(match logs.into_iter().find(|(_, marks)| mentions(name, marks)) {
            _ if negated => known(&format!("−log {upper}"), Some(Direction::High), 1),
            Some((log, _)) => known(&format!("{log} {upper}"), Some(Direction::Low), 1),
            None => Measure { concentration: true, ..known(&upper, Some(Direction::Low), rank) },
        });
    }
    let others = [
        ("actarea activityarea", "activity area", Some(Direction::High), 0),
        ("aac", "AAC", Some(Direction::High), 0),
        ("dss", "DSS", Some(Direction::High), 0),
        ("auc areaundercurve", "AUC", None, 2),
        ("logfoldchange lfc", "log fold change", None, 5),
        ("viability", "viability", Some(Direction::Low), 5),
        ("amax", "Amax", None, 6),
    ];
    others
        .into_iter()
        .find(|other| mentions(name, other.0))
        .map(|(_, unit, sensitive, rank)| known(unit, sensitive, rank))
}
