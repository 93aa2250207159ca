//! Files as people really save them give the same result as clean ones, or a message that names the cause.

use crate::look::{FEATURES, assert_says, fixtures, gzip, response, screen_of, spelt};

const CLEAN: &str = "cell line,Alfa,Beta\nA-1,1.5,-2.25\nB-2,1234.5,\nC-3,0.125,4\n";

#[test]
fn harmless_differences_change_nothing() {
    let commas = |separator: &str| CLEAN.replace(',', separator).replace('.', ",");
    let quoted = CLEAN.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect::<String>();
    let texts = [
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "|"),
        CLEAN.replace(',', " , "),
        CLEAN.replace("cell line,", "").replace(",\n", ",NA\n").replace(',', " "),
        commas(";"),
        commas("\t"),
        format!("sep=;\n{}", commas(";").replace("1234,5", "1.234,5")),
        quoted.replace('.', ","),
        quoted.replace("1234.5", "1,234.5"),
        quoted.replace("\",\"", "\", \""),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n,,\n  \n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.lines().map(|line| format!(",{line}\n")).collect(),
        CLEAN.lines().zip(["", "0", "1", "2"]).map(|(line, number)| format!("{number},{line}\n")).collect(),
        CLEAN.trim_end().into(),
        CLEAN.replace('\n', ",7\n").replace("Beta,7", "Beta,Average"),
        CLEAN.replace("cell line,", ""),
        CLEAN.replace("cell line", ""),
        CLEAN.replace("cell line", "#sample"),
        CLEAN.replace("-2.25", "−2.25"),
        CLEAN.replace("A-1,", "A-1\u{a0},"),
        CLEAN.replace("Beta\n", "Beta\nunit,µM,µM\n"),
        CLEAN.replace("B-2", "cell line,Alfa,Beta\n---,---,---\nB-2"),
        format!("\u{feff}{CLEAN}"),
        format!("Screen of March, plate 2\n\n{CLEAN}"),
        format!("Screen,,\nDate,2024-03-01,\n,,\n{CLEAN}"),
        format!(",Kinase inhibitors,\n{CLEAN}"),
        format!("# exported\n# by a script\n{CLEAN}"),
        format!("{CLEAN}Total,1236.125,1.75\nSource: our own screen\n"),
    ];
    let utf16 = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{CLEAN}").encode_utf16().flat_map(order).collect();
    let (start, end) = CLEAN.split_at(30);
    let packed = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), gzip(CLEAN), [gzip(start), gzip(end)].concat()];
    for bytes in texts.map(String::into_bytes).into_iter().chain(packed) {
        let (lab, shown) = (response(&bytes), String::from_utf8_lossy(&bytes));
        assert_eq!(lab.card().summary.problem, None, "{shown}");
        let screen = lab.screen();
        let read = [spelt(&screen.samples), spelt(&screen.drugs), spelt(&screen.values)];
        assert_eq!(read, ["A-1 B-2 C-3", "Alfa Beta", "1.5 1234.5 0.125 -2.25 NaN 4"], "{shown}");
    }
}

#[test]
fn a_sample_table_may_lack_its_corner_or_lie_on_its_side() {
    let texts = [
        "tissue\tkind\nA1\tlung\tsolid\nB2\tskin\tsolid\nC3\tlung\tsolid\n",
        "Our lines\nsample,tissue\nA1,lung\nB2,Skin\nC3,LUNG.\n",
    ];
    for text in texts {
        assert_eq!(screen_of(&["A1", "B2", "C3"]).text("s.txt", text, &[]).tissues().to_lowercase(), "lung skin lung");
    }
    let sideways = screen_of(&["A1", "B2"]).text(
        "s.csv",
        ",A1,B2\ntissue,lung,skin\n",
        &[("role", "samples"), ("orientation", "columns")],
    );
    assert_eq!(sideways.tissues(), "lung skin");
}

#[test]
fn errors_name_the_file_line_column_and_cause() {
    let cases = [
        (CLEAN.replace("1234.5", "oops"), "data.csv: Line 3, column 2 (Alfa): \"oops\" is not a number"),
        (CLEAN.replace("1234.5", "oops").replace('\n', "\r\n\r\n"), "Line 5, column 2 (Alfa)"),
        (CLEAN.replace("-2.25", "no"), "Line 2, column 3 (Beta): a word stands among graded numbers"),
        ("sample,drug,value\nA,X1,1.5\nB,X1,neg\n".into(), "Line 3, column 3 (value): a word stands among"),
        (CLEAN.replace(",4\n", ",oops"), "Line 4, column 3 (Beta)"),
        (CLEAN.replace("1234.5", "\"12,5\""), "\"12,5\" has another decimal mark"),
        ("id,Alfa\nA,1.5 µM\nB,2 µM\n".into(), "Line 2, column 2 (Alfa): \"1.5 µM\" is not a plain number"),
        ("id;Alfa\nA;1,234\nB;2,500\n".into(), "Line 2: the comma in \"1,234\" may mark decimals or thousands"),
        (CLEAN.replace("1234.5", "1234,5,6"), "Line 3 has 5 cells, but the header names 3 columns"),
        (CLEAN.replace(",4\n", ""), "Line 4 has 2 cells, but the header names 3 columns"),
        (CLEAN.replace("A-1", "\"A-1"), "Line 2, column 1: a quote (\") is opened and not closed"),
        (CLEAN.replace("Alfa", ""), "Line 2, column 2: there is a value, but the column has no name"),
        (CLEAN.replace("cell line,Alfa,Beta\n", ""), "Line 1 holds numbers where the names of the columns should be"),
        ("A,1\nB,0\nC,1\n".into(), "Line 1 holds numbers"),
        ("id,Alfa\n".into(), "no rows below it"),
        ("\n\n".into(), "It is empty"),
        ("<!DOCTYPE html>\n<html>".into(), "It is a web page"),
        ("\u{89}HDF\0\0\0\0".into(), "not a text file"),
    ];
    for (text, message) in cases {
        assert_says(&response(text).refusal(), message);
    }
    assert_says(&response(&gzip(CLEAN)[..40]).refusal(), "damaged or cut short");
    assert_eq!(response("id;Alfa\nA;1,234\nB;2,500\n").setting("decimal", "comma").responses(0), "1.234 2.5");
}

#[test]
fn a_faulty_file_leaves_all_else_loaded() {
    let loaded = fixtures(&["screen.csv", "lab_calls.csv"])
        .text("bad.csv", "gene,AB-1,901\nMYC,1.5,2\nRB1,x,3\nAPC,1,1\n", FEATURES)
        .loaded();
    assert_eq!(
        loaded.cards.iter().map(|card| card.summary.problem.is_some()).collect::<Vec<_>>(),
        [false, false, true]
    );
    assert_eq!(loaded.cards[2].summary.preview[2], ["RB1", "x", "3"]);
    assert_eq!(loaded.study.unwrap().main.blocks[0].features, 3);
}
