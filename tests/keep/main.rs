//! Projects, reports and workbooks.
#![cfg(not(target_arch = "wasm32"))]

#[cfg(feature = "cli")]
mod command_line;
mod damage;
mod fixture;
mod report;
mod round_trip;
#[path = "../support/mod.rs"]
mod support;
mod workbook;

use std::io::{Cursor, Read, Write};

use futures::executor::block_on;
use markerlens::Result;
use markerlens::analyses::project::{self, Outcome, Work};
use markerlens::analyses::tables::{Query, TableView};
use markerlens::example::{self, Size};
use markerlens::export::Row;
use markerlens::jobs::FileRef;
use support::{Lab, settings};

const SMALL: Size =
    Size { samples: 160, drugs: 30, mutated_genes: 12, expressed_genes: 20, copy_number_genes: 0, seed: 1 };

const MARKUP: &str = "<img src=x onerror=alert(1)>";
const FORMULA: &str = "=1+1";

/// A simulated screen in which one drug is named as markup and another as a formula.
fn lab(size: Size) -> Lab {
    example::files(size).into_iter().enumerate().fold(Lab::new(), |lab, (index, file)| {
        let text = file.text.replace(example::TRUE_MARKER.drug, MARKUP).replace(example::CONFOUNDED.drug, FORMULA);
        lab.text(file.name, text, if index == 0 { &[("sensitive", "low")] } else { &[] })
    })
}

fn work(lab: &Lab, runs: &[(&str, &[(&str, &str)])]) -> Work {
    let results = runs.iter().map(|(command, flags)| Outcome::new(command, settings(flags), lab.run(command, flags)));
    Work { inputs: lab.inputs.clone(), settings: settings(&[("fdr", "0.2")]), results: results.collect() }
}

fn usual_work(lab: &Lab) -> Work {
    work(lab, &[("complete", &[("completion-folds", "3"), ("seed", "7")]), ("associate", &[("fdr", "0.1")])])
}

fn save(lab: &Lab, work: &Work) -> Vec<u8> {
    let mut bytes = Vec::new();
    lab.session.save_project(work, &mut bytes).unwrap();
    bytes
}

fn open(lab: &Lab, bytes: &[u8]) -> Result<Work> {
    block_on(project::open(&lab.session.job, lab.session.threads.add_bytes("work.markerlens", bytes)))
}

fn contents(lab: &Lab, file: &FileRef) -> Vec<u8> {
    let mut bytes = Vec::new();
    lab.session.copy(file, &mut bytes).unwrap();
    bytes
}

fn csv(lab: &Lab, table: &TableView) -> String {
    let mut bytes = Vec::new();
    lab.session.save(table, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn rows(lab: &Lab, table: &TableView, search: &str, sort: Option<(usize, bool)>) -> Vec<Row> {
    let selection = block_on(table.select(&lab.session.job, Query { search: search.into(), sort })).unwrap();
    block_on(table.page(&lab.session.job, selection, 0..usize::MAX)).unwrap()
}

fn scan_table(work: &Work) -> &TableView {
    work.results.iter().flat_map(|one| one.findings.tables()).find(|one| one.file_name == "associations.csv").unwrap()
}

/// The project as an ordinary zip program would leave it, after `edit` has seen each entry.
fn repack(project: &[u8], edit: impl Fn(&str, &mut Vec<u8>)) -> Vec<u8> {
    let mut source = zip::ZipArchive::new(Cursor::new(project)).unwrap();
    let mut target = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..source.len() {
        let (mut entry, mut bytes) = (source.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        let name = entry.name().unwrap().into_owned();
        edit(&name, &mut bytes);
        target.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        target.write_all(&bytes).unwrap();
    }
    target.finish().unwrap().into_inner()
}

fn edit_json(project: &[u8], entry: &str, edit: impl Fn(&mut serde_json::Value)) -> Vec<u8> {
    repack(project, |name, bytes| {
        if name.ends_with(entry) {
            let mut json = serde_json::from_slice(bytes).unwrap();
            edit(&mut json);
            *bytes = json.to_string().into_bytes();
        }
    })
}

fn edit_manifest(project: &[u8], edit: impl Fn(&mut serde_json::Value)) -> Vec<u8> {
    edit_json(project, "project.json", edit)
}

/// The first part of this kind in a manifest's result.
fn part<'a>(manifest: &'a mut serde_json::Value, result: usize, kind: &str) -> &'a mut serde_json::Value {
    manifest["results"][result]["parts"].as_array_mut().unwrap().iter_mut().find_map(|part| part.get_mut(kind)).unwrap()
}
