//! A project file is not trusted.

use markerlens::analyses::Part;
use markerlens::stats::random::generator;
use rand::RngExt;
use serde_json::json;

use super::fixture::FORMAT_1;
use super::*;

#[track_caller]
fn assert_refused(project: &[u8], reason: &str) {
    let message = open(&Lab::new(), project).map(drop).expect_err("it should be refused").to_string();
    assert!(message.starts_with("work.markerlens cannot be opened: ") && message.contains(reason), "{message}");
}

#[test]
fn other_files_are_refused() {
    assert_refused(b"", "not a Markerlens project");
    assert_refused(b"sample,drug\na,1\n", "not a Markerlens project");
    let workbook = markerlens::export::xlsx::workbook(&[], &[], 0).unwrap();
    assert_refused(&workbook, "not a Markerlens project");
}

#[test]
fn a_newer_format_is_refused_as_newer() {
    assert_refused(
        &edit_manifest(FORMAT_1, |manifest| *manifest = json!({ "format": 2 })),
        "newer Markerlens, in format 2",
    );
}

#[test]
fn a_field_from_a_later_version_is_passed_over() {
    let project = edit_manifest(FORMAT_1, |manifest| manifest["results"][0]["later"] = json!([1]));
    assert_eq!(open(&Lab::new(), &project).unwrap().results.len(), 3);
}

#[test]
fn a_copy_that_was_cut_short_is_refused() {
    for length in [100, FORMAT_1.len() / 2, FORMAT_1.len() - 30] {
        assert_refused(&FORMAT_1[..length], "cut short");
    }
}

#[test]
fn a_changed_bit_is_noticed_or_changes_nothing() {
    let lab = Lab::new();
    let whole = save(&lab, &open(&lab, FORMAT_1).unwrap());
    let (random, mut refused) = (&mut generator(1, "damage", 0), 0);
    for turn in 0..300 {
        // Half fall in the directory, at the end.
        let place = FORMAT_1.len() - 1 - random.random_range(0..if turn % 2 == 0 { FORMAT_1.len() } else { 3_000 });
        let mut project = FORMAT_1.to_vec();
        project[place] ^= 1 << random.random_range(0..8);
        let lab = Lab::new();
        match open(&lab, &project) {
            Ok(work) => assert!(save(&lab, &work) == whole, "byte {place} changed the work"),
            Err(error) => {
                assert!(!error.to_string().contains("internal error"), "byte {place}: {error}");
                refused += 1;
            }
        }
    }
    assert!(refused > 150, "{refused}");
}

#[test]
fn an_entry_too_large_is_refused_by_its_stated_size() {
    let name = b"inputs/1/simulated_ln_ic50.csv";
    let in_directory = FORMAT_1.windows(name.len()).rposition(|window| window == name).unwrap();
    let mut project = FORMAT_1.to_vec();
    project[in_directory + name.len() + 4..][..8].copy_from_slice(&(1u64 << 40).to_le_bytes());
    assert_refused(&project, "takes 1,048,576 MB, and the limit is 256 MB");
}

#[test]
fn an_entry_serves_only_once() {
    let twice = |manifest: &mut serde_json::Value| manifest["inputs"][1] = manifest["inputs"][0].clone();
    assert_refused(&edit_manifest(FORMAT_1, twice), "is missing");
}

#[test]
fn rows_that_do_not_fit_their_table_are_refused() {
    let with_rows = |rows: u32| edit_manifest(FORMAT_1, |all| part(all, 1, "table")["chunks"][0]["rows"] = rows.into());
    assert_refused(&with_rows(3), "do not make the rows");
    assert_refused(&with_rows(u32::MAX), "more rows than the format allows");
    assert_refused(
        &edit_manifest(FORMAT_1, |all| part(all, 1, "table")["columns"] = json!([])),
        "do not make the rows",
    );
    let wild_code = |cells: &mut serde_json::Value| cells["columns"][0]["codes"][0] = 99_999.into();
    assert_refused(&edit_json(FORMAT_1, "rows-1-1.json", wild_code), "do not make the rows");
    let no_numbers =
        |name: &str, bytes: &mut Vec<u8>| bytes.truncate(if name.ends_with(".f64") { 8 } else { usize::MAX });
    assert_refused(&repack(FORMAT_1, no_numbers), "do not make the rows");
}

#[test]
fn names_of_downloads_lead_out_of_no_folder() {
    let project = edit_manifest(FORMAT_1, |manifest| {
        for (kind, name) in [("table", "../../a.csv"), ("figure", "C:\\b.svg"), ("file", "..")] {
            part(manifest, 0, kind)["file_name"] = name.into();
        }
    });
    let work = open(&Lab::new(), &project).unwrap();
    let name = |part: &Part| match part {
        Part::Table(table) => Some(table.file_name.clone()),
        Part::Figure(figure) => Some(figure.file_name.clone()),
        Part::File(_, file) => Some(file.name.clone()),
        _ => None,
    };
    let names: Vec<String> = work.results[0].findings.parts.iter().filter_map(name).collect();
    assert!(["_.._a.csv", "C__b.svg", "file"].iter().all(|name| names.contains(&name.to_string())), "{names:?}");
}
