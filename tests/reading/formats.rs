//! The fixtures hold one study in each portal's layout, so all must give the same values. No role is given.

use std::io::{Cursor, Write};

use futures::executor::block_on;
use markerlens::analyses::load::unpack;
use markerlens::data::{Assay, Direction, Kind, Values};
use markerlens::settings::Control;
use zip::CompressionMethod;

use crate::look::{assert_says, field, fixture, fixtures, gzip, spelt};
use crate::support::{Csv, Lab};

const DRUGS: [&str; 4] = ["Alfatinib", "Betanib", "GM-300", "Deltaplatin"];
const TISSUES: &str = "lung lung lung skin skin skin large_intestine large_intestine";

#[track_caller]
fn assert_is_the_screen(lab: &Lab) {
    let (screen, expected) = (lab.screen(), Csv::read(&fixture("screen.csv")));
    assert_eq!((screen.samples.len(), screen.sensitive), (8, Direction::Low));
    assert_eq!(screen.drugs, DRUGS);
    for (sample, record) in expected.records().enumerate() {
        for (drug, name) in DRUGS.iter().enumerate() {
            assert!((screen.values[(sample, drug)] - record.number(name)).abs() < 1e-8, "{name} in row {sample}");
        }
    }
}

#[test]
fn every_response_format_gives_the_same_screen() {
    for name in
        ["screen.csv", "screen.xls", "screen_long.csv", "GDSC2_fitted_dose_response.csv", "data_treatment_ic50.txt"]
    {
        assert_is_the_screen(&fixtures(&[name]));
    }
    assert_is_the_screen(&fixtures(&["prism.csv", "prism_treatment_info.csv"]));
    assert_is_the_screen(&fixtures(&["CCLE_NP24_Drug_data.csv"]).setting("value-column", "IC50 (uM)"));
}

#[test]
fn auc_and_activity_area_point_opposite_ways() {
    let area = fixtures(&["CCLE_NP24_Drug_data.csv"]).screen();
    assert_eq!((area.sensitive, area.unit.as_str(), area.values[(3, 2)]), (Direction::High, "activity area", 3.5));
    let auc = fixtures(&["GDSC2_fitted_dose_response.csv"]).setting("value-column", "AUC").screen();
    assert_eq!((auc.sensitive, auc.unit.as_str(), auc.values[(3, 2)]), (Direction::Low, "AUC", 0.4));
}

#[test]
fn every_expression_format_gives_the_same_values() {
    let expected: Vec<String> = Csv::read(&fixture("expression.csv"))
        .rows
        .iter()
        .map(|row| spelt(row.iter().skip(1).map(|cell| cell.parse::<f32>().unwrap())))
        .collect();
    for name in
        ["expression.csv", "expression_1.2.gct", "expression_1.3.gct", "OmicsExpression.csv", "data_mrna_seq.txt"]
    {
        let lab = fixtures(&["screen.csv", "Model.csv", name]);
        assert_eq!(lab.feature_values(), expected, "{name}");
        let first = &lab.features()[0];
        assert_eq!(
            (first.assay, first.kind, &first.name[..4]),
            (Assay::Expression, Kind::Continuous, "TP53"),
            "{name}"
        );
    }
}

#[test]
fn every_mutation_format_gives_the_same_carriers() {
    let with_sites = ["variants.maf", "OmicsSomaticMutations.csv", "moca_changes.csv", "lab_calls.csv"];
    for name in with_sites.iter().chain(&["OmicsSomaticMutationsMatrixHotspot.csv", "genomic_features.tsv"]) {
        let lab = fixtures(&["screen.csv", "Model.csv", name]);
        assert_eq!(lab.feature_values(), ["1 1 1 0 1 0 0 0", "0 0 0 1 1 0 0 0", "0 0 0 0 0 1 1 0"], "{name}");
        let first = &lab.features()[0];
        assert_eq!((first.assay, first.kind), (Assay::Mutation, Kind::Binary), "{name}");
        let sites: Vec<_> =
            first.sites.iter().map(|(site, carriers)| (site.trim_start_matches("p."), &carriers[..])).collect();
        let expected = [("P72fs", &[4][..]), ("R175H", &[0, 1]), ("R213*", &[2])];
        assert_eq!(sites, &expected[..if with_sites.contains(name) { 3 } else { 0 }], "{name}");
    }
}

#[test]
fn tissue_and_covariates_come_from_any_file_that_has_them() {
    for name in ["Model.csv", "data_clinical_sample.txt", "Cell_Lines_Details.xlsx", "expression_1.3.gct"] {
        assert_eq!(fixtures(&["screen.csv", name]).tissues(), TISSUES, "{name}");
    }
    assert_eq!(fixtures(&["GDSC2_fitted_dose_response.csv", "genomic_features.tsv"]).tissues(), TISSUES);
    assert_eq!(fixtures(&["CCLE_NP24_Drug_data.csv"]).tissues(), TISSUES);
    let annotations = fixtures(&["screen.csv", "Model.csv"]).annotations();
    assert_eq!(annotations.columns.iter().map(|column| &column.name).collect::<Vec<_>>(), ["OncotreeLineage", "Age"]);
    assert!(matches!(&annotations.columns[1].values, Values::Numbers(ages) if ages[..2] == [31.5, 44.0]));
}

#[test]
fn another_sheet_can_be_chosen() {
    let lab = fixtures(&["screen.csv", "Cell_Lines_Details.xlsx"]);
    let sheets = lab.card().fields.into_iter().find(|field| field.flag == "sheet").unwrap();
    assert_eq!(sheets.control, Control::OneOf(vec!["Cell line details".into(), "COSMIC tissue classification".into()]));
    let lab = lab.setting("sheet", "COSMIC tissue classification");
    assert_eq!(lab.tissues(), "pleura pleura pleura pleura bone bone bone bone");
    assert_says(&lab.setting("sheet", "Third").refusal(), "no sheet called \"Third\". It has Cell line details and");
}

#[test]
fn drug_tables_give_targets_and_mechanisms() {
    for files in [
        &["screen.csv", "screened_compounds.csv"][..],
        &["GDSC2_fitted_dose_response.csv"],
        &["prism.csv", "prism_treatment_info.csv"],
    ] {
        let drugs = &fixtures(files).drug_table().drugs;
        assert_eq!(drugs[0].targets, ["EGFR", "ERBB2"]);
        assert_eq!(drugs[0].mechanisms, drugs[1].mechanisms);
        assert_eq!((spelt(&drugs[2].targets), spelt(&drugs[2].mechanisms)), ("CDK4 CDK6".into(), "Cell cycle".into()));
        assert!(drugs[3].mechanisms.is_empty(), "\"Other\" relates no drugs");
    }
}

#[test]
fn a_relatedness_matrix_keeps_its_direction() {
    let related = fixtures(&["related.csv", "screen.csv"]).drug_table().related.clone().unwrap();
    assert_eq!(related.iter().map(|barred| spelt(barred.members())).collect::<Vec<_>>(), ["0 2", "1", "2", "3"]);
}

#[test]
fn gene_sets_and_gene_lists() {
    let lab = fixtures(&["screen.csv", "sets.gmt", "genes.txt"]).text("pasted.txt", "TP53, EGFR, MYC, EGFR", &[]);
    let study = lab.study();
    let all = [&lab.fetched(study.gene_sets.unwrap())[..], &study.gene_lists].concat();
    let all: Vec<_> = all.iter().map(|set| format!("{}: {}", set.name, spelt(&set.genes))).collect();
    assert_eq!(all, ["GROWTH: KRAS BRAF", "GUARD: TP53", "genes: TP53 KRAS BRAF", "pasted: TP53 EGFR MYC"]);
}

#[test]
fn a_categorical_phenotype_is_a_response() {
    let lab = fixtures(&["moca_changes.csv", "moca_status.csv"]);
    assert_eq!((lab.responses(0), lab.screen().sensitive), ("1 1 1 0 0 0 0 0".into(), Direction::High));
    assert_says(&lab.notes(), "V+ is 1");
}

#[test]
fn a_zip_archive_stands_for_its_data_files() {
    let read = |name| std::fs::read(fixture(name)).unwrap();
    let members = [
        ("study/screen_long.csv", read("screen_long.csv"), CompressionMethod::DEFLATE),
        ("study/variants.maf.gz", gzip(read("variants.maf")), CompressionMethod::DEFLATE),
        ("study/lines.xlsx", read("Cell_Lines_Details.xlsx"), CompressionMethod::DEFLATE),
        ("study/genes.txt", read("genes.txt"), CompressionMethod::STORE),
        ("study/README.txt", b"Read me".to_vec(), CompressionMethod::STORE),
        ("__MACOSX/study/._genes.txt", vec![0; 9], CompressionMethod::STORE),
    ];
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes, method) in members {
        archive.start_file(path, zip::write::SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(&bytes).unwrap();
    }
    let mut lab = Lab::new();
    let unpacked = |name, bytes: &[u8]| {
        block_on(unpack(&lab.session.job, lab.session.threads.add_bytes(name, bytes), false)).unwrap()
    };
    assert_eq!(unpacked("book.xlsx", &read("Cell_Lines_Details.xlsx")).len(), 1);
    lab.inputs.files = unpacked("study.zip", archive.finish().unwrap().get_ref());
    assert_eq!(spelt(lab.loaded().cards.iter().map(|card| field(card, "role"))), "response features samples genes");
    assert_is_the_screen(&lab);
    assert_eq!((lab.tissues().as_str(), lab.features().len()), (TISSUES, 3));
}

#[test]
fn a_card_shows_the_settings_that_are_in_force() {
    let names = std::fs::read_dir(fixture("")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    for name in names {
        let mut lab = fixtures(&[&name]);
        let card = lab.card();
        assert!(!card.summary.description.is_empty() && !card.summary.preview.is_empty(), "{name}: {:?}", card.summary);
        card.fields.iter().for_each(|field| lab.inputs.files[0].settings.set(field.flag, &field.text));
        let again = lab.card();
        assert_eq!((again.summary.description, again.fields), (card.summary.description, card.fields), "{name}");
    }
}
