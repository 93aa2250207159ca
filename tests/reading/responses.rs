//! Scale, direction, repeats and odd values in a response file.

use markerlens::data::Direction;

use crate::look::{LOW, assert_says, field, response, spelt};
use crate::support::Lab;

fn unaided(name: &str, text: &str) -> Lab {
    Lab::new().text(name, text, &[])
}

fn long(header: &str, values: [&str; 3]) -> Lab {
    let [a, b, c] = values;
    unaided("data.csv", &format!("sample,drug,{header}\nA,X1,{a}\nB,X1,{b}\nC,X1,{c}\n"))
}

#[test]
fn responses_keep_every_digit() {
    assert_eq!(
        response("id,X1\nA,0.12345678901234568\nB,-1e-310\n").screen().response(0),
        [0.123_456_789_012_345_68, -1e-310]
    );
}

#[test]
fn an_unknown_format_asks_for_the_direction() {
    for lab in [
        long("value", ["1.5", "2", "3"]),
        long("AUC", ["0.5", "0.2", "0.3"]),
        unaided("auc.csv", ",X1,X2\nA,1.5,2\nB,3,4\n"),
    ] {
        assert_eq!(field(&lab.card(), "sensitive"), "");
        assert_says(&lab.refusal(), "Choose which values mean sensitive");
        assert!(lab.loaded().matching.is_some());
        assert_eq!(lab.setting("sensitive", "high").screen().sensitive, Direction::High);
    }
}

#[test]
fn a_concentration_gets_a_log_and_a_log_gets_no_other() {
    let logs = spelt([0.5, 2.0, 40.0].map(libm::log));
    let cases = [
        ("IC50 (µM)", "ln IC50", Direction::Low, logs.as_str()),
        ("gi50_nM", "ln GI50", Direction::Low, &logs),
        ("LN_IC50", "ln IC50", Direction::Low, "0.5 2 40"),
        ("lnIC50", "ln IC50", Direction::Low, "0.5 2 40"),
        ("logIC50", "log IC50", Direction::Low, "0.5 2 40"),
        ("log10(IC50)", "log10 IC50", Direction::Low, "0.5 2 40"),
        ("pIC50", "−log IC50", Direction::High, "0.5 2 40"),
        ("-log10(GI50)", "−log GI50", Direction::High, "0.5 2 40"),
        ("aac_recomputed", "AAC", Direction::High, "0.5 2 40"),
    ];
    for (header, unit, sensitive, values) in cases {
        let screen = long(header, ["0.5", "2", "40"]).screen();
        assert_eq!(
            (screen.unit.as_str(), screen.sensitive, spelt(screen.response(0)).as_str()),
            (unit, sensitive, values),
            "{header}"
        );
    }
    let logged = long("IC50", ["-0.5", "2", "4"]);
    assert_eq!(logged.responses(0), "-0.5 2 4");
    assert_says(&logged.setting("scale", "log").refusal(), "have no log");
    assert_eq!(long("IC50", ["0.5", "2", "40"]).setting("scale", "as-is").responses(0), "0.5 2 40");
    assert_eq!(long("IC50", ["0", "2", "40"]).responses(0), spelt([2.0, 2.0, 40.0].map(libm::log)));
    assert_says(&long("IC50", ["-999", "2", "40"]).refusal(), "neither concentrations nor their logs");
}

#[test]
fn bounds_infinities_and_gaps() {
    let lab = response("id,X1,X2\nA,>10,1\nB,<0.001,2\nC,Inf,3\nD,NA,4\nE,#N/A,5\nF,,6\nG,-inf,7\nH,≥ 3,8\nI,−2,9\n");
    assert_eq!(lab.responses(0), "10 0.001 NaN NaN NaN NaN NaN 3 -2");
    assert_says(&lab.notes(), "read as that bound: 3 (first on line 2)");
    assert_says(&lab.notes(), "Values that are infinite or past 3e38, read as gaps: 2 (first on line 4)");
}

#[test]
fn repeats_are_averaged_and_counted() {
    let lab = response("sample,drug,value\nA,X1,1\nB,X1,5\nA,X1,2\nA,X1,6\nB,X1,NA\n");
    assert_eq!(lab.responses(0), "3 5");
    assert_says(&lab.notes(), "repeated values, combined by their mean: 1");
    assert_eq!(
        response("sample,replicate,X1,X2\nA,1,1,2\nA,2,2,\nB,1,5,6\n").screen().values.as_slice(),
        [1.5, 5.0, 2.0, 6.0]
    );
    let geometric = response("sample,drug,IC50\nA,X1,0.1\nA,X1,10\nB,X1,3\n");
    assert!(geometric.screen().values[0].abs() < 1e-12);
    assert_says(&response("sample,drug,dose,viability\nA,X1,1,90\nA,X1,10,20\nB,X1,1,70\n").notes(), "differ in dose");
}

#[test]
fn one_name_under_two_ids_is_two_drugs_of_one_compound() {
    let long =
        "sample,DRUG_ID,DRUG_NAME,LN_IC50\nA,7,Alfa,1\nB,7,Alfa,2\nA,9,Alfa,3\nB,9,Alfa,4\nA,11,Beta,5\nB,11,Beta,7\n";
    let cases = [
        (long, ["Alfa (7)", "Alfa (9)", "Beta"]),
        ("sample,Alfa,Alfa,Beta\nA,1,3,5\nB,2,4,7\n", ["Alfa", "Alfa (2)", "Beta"]),
    ];
    for (text, drugs) in cases {
        let lab = response(text).text("drugs.csv", "drug,target\nalfa,EGFR\n", &[]);
        assert_eq!(lab.screen().drugs, drugs);
        assert_eq!(lab.responses(1), "3 4");
        let table = lab.drug_table();
        assert_eq!(spelt(table.drugs.iter().map(|drug| &drug.compound)), "Alfa Alfa Beta");
        assert_eq!(table.drugs[1].targets, ["EGFR"]);
    }
}

#[test]
fn one_name_under_two_ids_is_two_samples() {
    let lab =
        response("COSMIC_ID,CELL_LINE_NAME,DRUG_NAME,LN_IC50\n1001,TT,Alfa,1.5\n1002,TT,Alfa,2\n1001.0,TT,Beta,3\n")
            .text("m.csv", "COSMIC_ID,TP53\n1002,1\n1001,0\n", &[]);
    assert_eq!(lab.screen().samples, ["TT (1001)", "TT (1002)"]);
    assert_eq!(lab.feature_values(), ["0 1"]);
}

#[test]
fn a_long_table_joins_names_across_case_but_not_punctuation() {
    let lab = response("sample,drug,value\nKM-H2,Alfa,1\nKMH-2,ALFA,2\nkm-h2,Beta,3\n");
    assert_eq!(lab.screen().samples, ["KM-H2", "KMH-2"]);
    assert_eq!((lab.responses(0), lab.responses(1)), ("1 2".into(), "3 NaN".into()));
    assert_says(&lab.notes(), "km-h2 as KM-H2 and ALFA as Alfa");
    assert_says(&lab.notes(), "kept apart: 1 (KM-H2 / KMH-2)");
}

#[test]
fn a_long_table_with_unfamiliar_headers_is_known_by_its_repeats() {
    for samples in [5, 1500] {
        let rows =
            (0..3).flat_map(|drug| (0..samples).map(move |sample| format!("K{drug},L{sample},{sample}.{drug}1\n")));
        let screen = response(format!("what,who,howmuch\n{}", rows.collect::<String>())).screen();
        assert_eq!((screen.values.shape(), screen.values[(4, 2)]), ((samples, 3), 4.21));
    }
    let two = response("sample,drug,first,second\nA,X1,1.5,2.5\nA,X2,3.5,4.5\nB,X1,0.5,1\nB,X2,2,3\n");
    assert_says(&two.refusal(), "Choose the column of values (value-column) among first and second");
    assert_eq!(two.setting("value-column", "second").responses(0), "2.5 1");
}

#[test]
fn empty_drugs_and_samples_go_and_sparse_or_piled_ones_are_named() {
    let row = |sample: usize| format!("S{sample},,{},{},7\n", if sample == 0 { "1.5" } else { "" }, sample.min(8));
    let lab = response(format!("id,Empty,Sparse,Capped,Flat\n{}Blank,NA,,,\n", (0..12).map(row).collect::<String>()));
    assert_eq!((lab.screen().samples.len(), spelt(&lab.screen().drugs)), (12, "Sparse Capped Flat".into()));
    let phrases = [
        "any value, left out: 1 (Empty)",
        "any value, left out: 1 (Blank)",
        "gaps, kept: 1 (Sparse)",
        "highest dose: 1 (Capped)",
        "all samples: 1 (Flat)",
    ];
    phrases.iter().for_each(|phrase| assert_says(&lab.notes(), phrase));
    let header = spelt((0..12).map(|drug| format!("X{drug}"))).replace(' ', ",");
    assert_says(
        &response(format!("sample,{header}\nFull{}\nThin,2.5{}\n", ",1.5".repeat(12), ",".repeat(11))).notes(),
        "kept: 1 (Thin)",
    );
}

#[test]
fn two_classes_are_a_phenotype() {
    let cases = [
        ["1", "0"],
        ["TRUE", "FALSE"],
        ["Sensitive", "resistant"],
        ["responder", "non-responder"],
        ["R", "NR"],
        ["S", "R"],
    ];
    for [yes, no] in cases {
        let lab = unaided("data.csv", &format!("sample,Alfa\nA,{no}\nB,{yes}\nC,{yes}\nD,NA\nE,{no}\n"));
        assert_eq!((lab.responses(0), lab.screen().sensitive), ("0 1 1 0".into(), Direction::High), "{yes}");
    }
    let long =
        unaided("data.csv", "sample,drug,response\nA,X1,sensitive\nB,X1,resistant\nA,X2,resistant\nB,X2,Sensitive\n");
    assert_eq!(
        (long.responses(0), long.responses(1), long.screen().sensitive),
        ("1 0".into(), "0 1".into(), Direction::High)
    );
    assert_says(&unaided("data.csv", "sample,group\nA,east\nB,west\nC,east\n").refusal(), "Choose which values");
    assert_says(&response("sample,outcome\nA,CR\nB,PD\nC,SD\n").refusal(), "outcome has CR, PD and SD");
}

#[test]
fn a_second_response_must_go_to_the_second_cohort() {
    let lab = response("id,X1\nA,1.5\nB,2\n").text("other.csv", "id,X1\nA,3\nB,4.5\n", LOW);
    assert_says(&lab.refusal(), "other.csv: data.csv is already this cohort's response");
    assert_eq!(lab.in_second_cohort().study().second.unwrap().drugs, ["X1"]);
}

#[test]
fn depmap_drugs_are_found_without_their_ids() {
    let lab = unaided("data.csv", ",ALFA (CTRP:11),BETA (CTRP:12),BETA (CTRP:13)\nACH-1,9.5,8,7\nACH-2,12,13,14\n");
    let cohort = lab.study().main;
    assert_eq!((cohort.sensitive, cohort.drug("alfa"), cohort.drug("beta").is_err()), (Direction::Low, Ok(0), true));
    assert_eq!(spelt(lab.drug_table().drugs.iter().map(|drug| &drug.compound)), "ALFA BETA BETA");
    let raw = unaided("curves.txt", "experiment_id\tarea_under_curve\tmaster_cpd_id\n1\t14.5\t1788\n1\t13.2\t3588\n");
    assert_says(&raw.refusal(), "It names experiments and not cell lines");
}
