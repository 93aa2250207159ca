//! Which sample is which.

use markerlens::analyses::Part;
use markerlens::settings::Link;

use crate::look::{FEATURES, LOW, assert_says, fixtures, response, screen_of, spelt};
use crate::support::Lab;

/// Adds a feature whose value says which of these names each of the screen's samples was matched to, counting from 1.
fn numbered(lab: Lab, names: &[&str]) -> Lab {
    let rows = names.iter().zip(1..).map(|(name, number)| format!("{name},{number}\n"));
    lab.text("f.csv", format!("sample,level\n{}", rows.collect::<String>()), FEATURES).setting("kind", "continuous")
}

fn matches(screen: &[&str], file: &[&str]) -> String {
    numbered(screen_of(screen), file).feature_values().remove(0)
}

#[test]
fn spellings_of_one_name_match() {
    let screen = ["CAL-29", "697", "683665", "A549", "MCF7_BREAST", "nci-h460", "TCGA-A1-A0SB-01", "22Rv1"];
    let file =
        ["CAL.29", "X697", "683665.0", "A549_LUNG", "MCF-7", "NCIH460", "TCGA-A1-A0SB-01A-11D", "X22RV1_PROSTATE"];
    assert_eq!(matches(&screen, &file), "1 2 3 4 5 6 7 8");
    assert_eq!(matches(&file, &screen), "1 2 3 4 5 6 7 8");
}

#[test]
fn different_lines_are_never_merged() {
    let cases: [(&[&str], &[&str], &str); 8] = [
        (&["Z", "TT", "T.T"], &["Z", "T.T", "TT"], "1 3 2"),
        (&["Z", "TT", "T.T"], &["Z", "TT"], "1 2 NaN"),
        (&["Z", "KM-H2", "KMH-2"], &["Z", "KMH.2", "KM.H2"], "1 3 2"),
        (&["Z", "KM-H2", "KMH-2"], &["Z", "KMH2"], "1 NaN NaN"),
        (&["Z", "KMH2"], &["Z", "KM-H2", "KMH-2"], "1 NaN"),
        (&["Z", "TT"], &["Z", "TT", "TT"], "1 NaN"),
        (&["Z", "TT"], &["Z", "TT_THYROID", "TT_OESOPHAGUS"], "1 NaN"),
        (&["Z", "TT_THYROID"], &["Z", "TT_OESOPHAGUS"], "1 NaN"),
    ];
    for (screen, file, expected) in cases {
        assert_eq!(matches(screen, file), expected, "{screen:?} and {file:?}");
    }
}

#[test]
fn a_sample_table_keeps_look_alikes_apart() {
    let table =
        "ModelID,CellLineName,PatientID,parent_id\nACH-1,KM-H2,P1,\nACH-2,KMH-2,P2,\nACH-3,Z,P3,\nACH-4,Z-R,P3,ACH-3\n";
    let with_table = |screen: &[&str]| screen_of(screen).text("models.csv", table, &[]);
    assert_eq!(numbered(with_table(&["Z", "KM-H2"]), &["Z", "KMH-2"]).feature_values(), ["1 NaN"]);
    assert_eq!(numbered(with_table(&["KM-H2", "ACH-4"]), &["ACH-1", "ACH-3"]).feature_values(), ["1 NaN"]);
}

#[test]
fn ids_match_through_a_chain_of_tables_in_any_order() {
    let tables = [
        "COSMIC_ID,model_id,tissue\n9001.0,SIDM1,lung\n9002.0,SIDM2,skin\n",
        "DepMap_ID,Sanger_model_ID\nACH-2,SIDM2\nACH-1,SIDM1\n",
    ];
    for [first, second] in [[0, 1], [1, 0]] {
        let lab = screen_of(&["9001", "9002"]).text("a.csv", tables[first], &[]).text("b.csv", tables[second], &[]);
        assert_eq!(numbered(lab, &["ACH-2", "ACH-1"]).feature_values(), ["2 1"]);
    }
    assert_says(
        &numbered(screen_of(&["9001", "9002"]), &["ACH-2", "ACH-1"]).refusal(),
        "None of its samples (ACH-2 and ACH-1)",
    );
}

#[test]
fn orientation_follows_the_names_that_files_share() {
    let screens = [",K1,K2,K3\nP,1.5,2,3\nQ,4,5,6\n", ",P,Q\nK1,1.5,4\nK2,2,5\nK3,3,6\n"];
    for screen in screens {
        for features in [",U,V,W\nP,1,0,0\nQ,0,1,1\n", ",Q,P\nU,0,1\nV,1,0\nW,1,0\n"] {
            let lab = Lab::new().text("b.csv", features, &[]).text("a.csv", screen, &LOW[1..]);
            assert_eq!((spelt(&lab.screen().samples), lab.responses(0)), ("P Q".into(), "1.5 4".into()));
            assert_eq!(lab.feature_values(), ["1 0", "0 1", "0 1"]);
        }
    }
    let alone = response(screens[0]);
    assert_says(&alone.notes(), "Nothing shows which side holds the samples");
    assert_eq!(alone.setting("orientation", "rows").screen().samples, ["P", "Q"]);
}

#[test]
fn the_report_names_every_loss_and_its_suggestion_can_be_taken() {
    let lab =
        numbered(screen_of(&["A1", "NCI-H2869", "TT", "B-2", "C3"]), &["A1", "H2869", "TT", "TT", "B2", "Other9"]);
    let report = lab.loaded().matching.unwrap();
    assert_eq!(report.headline, "The cohort has 5 samples and 1 drug; 2 of the samples are in the feature file.");
    assert!(report.parts.iter().any(|part| matches!(part, Part::Warning(text) if text.ends_with(": TT."))));
    let names = lab.csv(&report, "matching.csv");
    let rows: Vec<String> = names.rows.iter().map(|row| row.iter().skip(1).collect::<Vec<_>>().join("|")).collect();
    let expected = [
        "TT #1|duplicated||TT",
        "TT #2|duplicated||TT",
        "H2869|unmatched||NCI-H2869",
        "NCI-H2869|not in this file||",
        "TT|not in this file||",
        "C3|not in this file||",
        "B2|matched by spelling|B-2|",
        "Other9|unmatched||",
    ];
    assert_eq!(rows, expected);
    let overlap = lab.csv(&report, "overlap.csv");
    assert_eq!(
        ["in_file", "matched", "left_out", "lacking"].map(|column| overlap.find(&[("file", "f.csv")]).number(column)),
        [6.0, 2.0, 4.0, 3.0]
    );

    let table = report.tables().last().unwrap();
    let page =
        async { table.page(&lab.session.job, table.select(&lab.session.job, Default::default()).await?, 0..9).await };
    let link = futures::executor::block_on(page).unwrap().remove(2).link;
    assert_eq!(link, Some(Link::to("inspect").with("match", "H2869 = NCI-H2869")));
    assert_eq!(lab.choosing("match", "H2869 = NCI-H2869\nTT #2 = TT\nB2 =").feature_values(), ["1 2 4 NaN NaN"]);
}

#[test]
fn drugs_match_across_spellings_synonyms_and_ids() {
    let table = "DRUG_ID,DRUG_NAME,SYNONYMS,TARGET\n1,PF-2341066,,MET\n\
                 2,Selumetinib,\"AZD6244, ARRY-886\",MEK\n3,Alfa,,EGFR\n4,Beta,,ALK\n";
    let lab = response("sample,pf2341066,AZD-6244,GDSC:3,ZD-9\nA,1,2,3,4\nB,5,6,7,8.5\n").text("d.csv", table, &[]);
    assert_eq!(lab.screen().drugs, ["pf2341066", "AZD-6244", "Alfa", "ZD-9"]);
    let targets = |lab: &Lab| spelt(lab.drug_table().drugs.iter().flat_map(|drug| &drug.targets));
    assert_eq!(targets(&lab), "MET MEK EGFR");
    assert_says(&lab.notes(), "It lacks ZD-9");
    assert_eq!(targets(&lab.choosing("match", "Beta = ZD-9")), "MET MEK EGFR ALK");
}

#[test]
fn the_cohort_can_be_restricted_by_any_annotation() {
    let restricted =
        |conditions| fixtures(&["screen.csv", "Model.csv", "lab_calls.csv"]).choosing("restrict", conditions);
    let cases = [
        ("tissue = Skin", "EF.3 GH-4 IJ-55"),
        ("tissue=skin\ntissue = large intestine\nAge < 56", "GH-4 KL-6 MN-7"),
        ("OncotreeLineage != skin\nage >= 55\nsample != MN-7", "CD-22"),
    ];
    for (conditions, samples) in cases {
        assert_eq!(spelt(&restricted(conditions).screen().samples), samples);
    }
    assert_eq!(restricted("tissue = skin").feature_values(), ["0 1 0", "1 1 0", "0 0 1"]);
    assert_says(&restricted("tissue = liver").refusal(), "They have large_intestine, lung and skin");
    assert_says(&restricted("height > 2").refusal(), "no annotation called \"height\"");
    assert_says(&restricted("Age > 200").refusal(), "No sample is left");
}

#[test]
fn a_second_cohort_may_borrow_features_or_lack_responses() {
    let main = || fixtures(&["screen.csv", "Model.csv", "lab_calls.csv"]);
    let lab = main().text("b.csv", "id,X1\nACH-900005,1.5\nACH-900000,2\n", LOW).in_second_cohort();
    let second = lab.study().second.unwrap();
    assert_eq!(lab.fetched(second.blocks[0].set).values, [0.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
    let lab = main().text("b.csv", "gene,P1,P2,P3\nTP53,1,0,1\n", FEATURES).in_second_cohort();
    let second = lab.study().second.unwrap();
    assert_eq!((second.samples, second.drugs.len(), second.blocks[0].features), (3, 0, 1));
}

#[test]
fn adding_a_feature_file_keeps_the_screen_and_the_other_blocks() {
    let lab = fixtures(&["screen.csv", "lab_calls.csv"]);
    let before = lab.study().main;
    let after = lab.file(&crate::look::fixture("expression.csv"), &[]).study().main;
    assert_eq!(
        (before.screen, before.drug_table, before.annotations),
        (after.screen, after.drug_table, after.annotations)
    );
    assert_eq!((after.blocks.len(), before.blocks[0]), (2, after.blocks[0]));
}

#[test]
fn a_table_of_drugs_is_not_taken_for_samples() {
    let screen = || response("sample,Alfatinib,Betatinib\nA549,1.5,2\nMCF7,3,4\nHT29,5,6\n");
    let grouped = screen().text("t.csv", "name,group\nAlfatinib,EGFR\nBetatinib,EGFR\n", &[]);
    assert_eq!(grouped.drug_table().drugs[1].mechanisms, ["EGFR"]);
    let unclear = screen().text("t.csv", "name,vendor\nAlfatinib,North\nBetatinib,South\n", &[]);
    assert_eq!(unclear.screen().samples, ["A549", "MCF7", "HT29"]);
}

#[test]
fn a_name_is_ambiguous_only_while_its_sample_lacks_a_match() {
    let statuses = |lab: Lab| {
        let names = lab.csv(&lab.loaded().matching.unwrap(), "matching.csv");
        spelt(names.records().map(|row| format!("{}:{}", row.text("status"), row.text("suggestion"))))
    };
    let two_lines = numbered(screen_of(&["Z", "KMH2"]), &["Z", "KM-H2", "KMH-2"]);
    assert_eq!(statuses(two_lines), "ambiguous:KMH2 ambiguous:KMH2 not in this file:");
    let twins = response("sample,COSMIC_ID,Alfa\nMS1,901,1.5\nZ,902,2\n");
    let table = "model_id,name,COSMIC_ID,tissue\nM1,MS1,901,lung\nM2,MS1,903,skin\nM3,Z,902,skin\n";
    assert_eq!(statuses(twins.text("models.csv", table, &[])), "matched by alias: matched by alias:");
}
