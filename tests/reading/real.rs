//! The portals' own files.

use std::path::{Path, PathBuf};

use crate::look::{assert_says, field};
use crate::support::{Lab, shared};

/// Each file, its role, and its shape once it is read.
const FILES: &str = "
    ccle/CCLE_NP24.2009_Drug_data_2015.02.24.csv | response | 504 samples × 24 drugs
    ccle/CCLE_NP24.2009_profiling_2012.02.20.csv | drugs | 24 drugs
    ccle/copy_number.csv.gz | features | 367 samples × 24,391 features
    ccle/expression.csv.gz | features | 368 samples × 6,163 features
    ccle/mutations.csv.gz | features | 905 samples × 1,639 features
    ccle/samples.csv.gz | samples | 1,061 samples
    cgp/drugs.csv | drugs | 139 drugs
    cgp/expression.csv.gz | features | 975 samples × 6,163 features
    cgp/ln_ic50.csv.gz | response | 707 samples × 139 drugs
    cgp/mutations.csv.gz | features | 707 samples × 70 features
    cgp/samples.csv | samples | 707 samples
    ctrp/CTRPv2.0._INFORMER_SET.xlsx | drugs | 545 drugs
    ctrp/auc.csv.gz | response | 664 samples × 481 drugs
    ctrp/auc_completed_by_authors.csv.gz | response | 664 samples × 481 drugs
    ctrp/mutations.csv.gz | features | 905 samples × 1,667 features
    ctrp/related_drugs.csv.gz | related | 481 × 481 drugs
    ctrp/samples.csv | samples | 887 samples
    ctrp/signature_65_genes.txt | genes | 65 genes
    formats/cbioportal/data_clinical_samples.txt | samples | 845 samples
    formats/cbioportal/data_cna_discrete.txt | features | 788 samples × 8 features
    formats/cbioportal/data_cna_log2.txt | features | 778 samples × 7 features
    formats/cbioportal/data_expression_median.txt | features | 526 samples × 6 features
    formats/cbioportal/data_mutations_extended.maf | features | 21 samples × 15 features
    formats/cbioportal/data_treatment_ic50.txt | response | 8 samples × 10 drugs
    formats/ccle/CCLE_Expression_Entrez_2012-09-29_toy.gct | features | 246 samples × 7 features
    formats/ccle/CCLE_NP24.2009_Drug_data_2012.02.20_toy.txt | response | 124 samples × 6 drugs
    formats/ccle/CCLE_copynumber_byGene_2012-09-29_toy.txt | features | 236 samples × 7 features
    formats/ccle/CCLE_hybrid_capture1650_hg19_NoCommonSNPs_NoNeutralVariants_CDS_2012.05.07_toy.maf | features | 197 samples × 7
    formats/ccle/CCLE_sample_info_file_2012-10-18_toy.txt | samples | 247 samples
    formats/depmap/GDSC_IC50.csv | response | 969 samples × 266 drugs
    formats/depmap/Model.csv | samples | 1,959 samples
    formats/depmap/OmicsCNGene.csv.gz | features | 1,929 samples × 150 features
    formats/depmap/OmicsExpressionProteinCodingGenesTPMLogp1.csv.gz | features | 1,673 samples × 150 features
    formats/depmap/OmicsSomaticMutationsMatrixDamaging.csv.gz | features | 1,929 samples × 145 features
    formats/depmap/OmicsSomaticMutationsMatrixHotspot.csv.gz | features | 1,929 samples × 150 features
    formats/depmap/mutations.csv | features | 19 samples × 13 features
    formats/depmap/primary_replicate_collapsed_treatment_info.csv | drugs | 4,686 drugs
    formats/depmap/sample_info.csv | samples | 1,736 samples
    formats/gct/modzs_n25x50.gct | features | 25 samples × 50 features
    formats/gct/test_n5x10.gct | features | 5 samples × 10 features
    formats/gdsc/Cell_Lines_Details.xlsx | samples | 1,001 samples
    formats/gdsc/GDSC2_fitted_dose_response.tsv | response | 967 samples × 10 drugs
    formats/gdsc/GDSC_driver_mutations.csv | features | 1,399 samples × 612 features
    formats/gdsc/GDSC_model_list.csv | samples | 2,155 samples
    formats/gdsc/screened_compounds_rel_8.4.csv | drugs | 621 drugs
    gene-sets/c5.bp.v7.1.symbols.gmt.gz | gene-sets | 7,530 sets
    gene-sets/h.all.v7.1.symbols.gmt | gene-sets | 50 sets
    hnsc/CNA.csv | features | 279 samples × 49 features
    hnsc/HPV.csv | response | 279 samples × 1 drug
    hnsc/Methylation.csv | features | 279 samples × 49 features
    hnsc/Mutation.csv | features | 279 samples × 49 features
    hnsc/binarised.csv | features | 279 samples × 245 features
    hnsc/phenotype.csv | response | 279 samples × 1 drug";

fn data_files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_data = |path: &PathBuf| {
        !["README", "expected_"].iter().any(|start| path.file_name().unwrap().to_string_lossy().starts_with(start))
    };
    let mut files: Vec<_> =
        paths.flat_map(|path| if path.is_dir() { data_files(&path) } else { vec![path] }).filter(is_data).collect();
    files.sort();
    files
}

fn folder(name: &str) -> Lab {
    data_files(&shared(name)).iter().fold(Lab::new(), |lab, path| lab.file(path, &[]))
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs ../shared")]
fn every_file_loads_by_itself_with_the_right_role_and_shape() {
    let expected: Vec<Vec<&str>> = FILES.trim().lines().map(|line| line.trim().split(" | ").collect()).collect();
    assert_eq!(expected.iter().map(|file| shared(file[0])).collect::<Vec<_>>(), data_files(&shared("")));
    let misread = expected.iter().filter_map(|file| {
        let card = Lab::new().shared(file[0], &[("sensitive", "low")]).card();
        let is_right = field(&card, "role") == file[1] && card.summary.description.contains(&format!(": {}", file[2]));
        (!is_right || card.summary.problem.is_some())
            .then(|| format!("{}: {} {:?}", file[0], card.summary.description, card.summary.problem))
    });
    assert_eq!(misread.collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs ../shared")]
fn a_dropped_folder_gives_its_cohort() {
    let cases = [
        (
            "ccle",
            "504 samples and 24 drugs; 333 of the samples are in every feature file, 330 with values of every kind.",
        ),
        ("cgp", "707 samples and 139 drugs; 672 of the samples are in every feature file."),
        ("ctrp", "664 samples and 481 drugs; 599 of the samples are in the feature file."),
        ("hnsc", "279 samples and 1 drug; 279 of the samples are in every feature file."),
        ("formats/gdsc", "967 samples and 10 drugs"),
    ];
    for (name, headline) in cases {
        assert_says(&folder(name).loaded().matching.unwrap().headline, headline);
    }
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs ../shared")]
fn portals_join_through_each_others_tables() {
    let lab = Lab::new()
        .shared("formats/depmap/GDSC_IC50.csv", &[])
        .shared("formats/gdsc/screened_compounds_rel_8.4.csv", &[])
        .shared("formats/depmap/Model.csv", &[])
        .shared("formats/gdsc/GDSC_driver_mutations.csv", &[]);
    let findings = lab.run("associate", &[]);
    let hit = lab.csv(&findings, "associations.csv");
    let hit = hit.find(&[("drug", "Dabrafenib"), ("feature", "BRAF")]);
    assert!(hit.number("q") < 1e-10 && hit.number("effect") < 0.0);
}
