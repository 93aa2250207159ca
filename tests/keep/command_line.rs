//! `--save-project` and `run`.

use std::path::Path;
use std::process::{Command, Output};

use super::*;

fn markerlens(folder: &Path, arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_markerlens")).current_dir(folder).args(arguments.split(' ')).output().unwrap()
}

#[track_caller]
fn succeed(folder: &Path, arguments: &str) {
    let output = markerlens(folder, arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn files(folder: &Path) -> std::collections::BTreeMap<std::ffi::OsString, Vec<u8>> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap());
    entries.map(|entry| (entry.file_name(), std::fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn run_writes_the_same_files_from_the_project_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, data) = (folder.path(), example::files(SMALL));
    data.iter().for_each(|file| std::fs::write(folder.join(file.name), &file.text).unwrap());
    succeed(
        folder,
        "associate --response simulated_ln_ic50.csv --sensitive low --features simulated_mutations.csv --samples \
         simulated_samples.csv --components 4 --out first --report --save-project work.markerlens",
    );
    data.iter().for_each(|file| std::fs::remove_file(folder.join(file.name)).unwrap());
    succeed(folder, "run work.markerlens --out second --report --workers 1 --save-project work.markerlens");
    let first = files(&folder.join("first"));
    assert!(["associations.csv", "report.html"].iter().all(|name| first.contains_key(std::ffi::OsStr::new(name))));
    assert!(first == files(&folder.join("second")));
    succeed(folder, "run work.markerlens --out third --xlsx");
    assert!(folder.join("third/associations.xlsx").exists());
}

#[test]
fn run_computes_every_result_that_it_can_and_names_the_rest() {
    let (lab, folder) = (lab(SMALL), tempfile::tempdir().unwrap());
    let work = work(&lab, &[("associate", &[]), ("complete", &[]), ("associate", &[("components", "2")])]);
    let project = edit_manifest(&save(&lab, &work), |manifest| manifest["results"][1]["command"] = "../gone".into());
    // Had the saved rows been copied and not computed, these zeros would show.
    let project =
        repack(&project, |name, bytes| bytes.iter_mut().filter(|_| name.ends_with(".f64")).for_each(|byte| *byte = 0));
    std::fs::write(folder.path().join("work.markerlens"), project).unwrap();
    let output = markerlens(folder.path(), "run work.markerlens --out out");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("computed again: ../gone"));
    for (result, path) in [(0, "out/associations.csv"), (2, "out/2-associate/associations.csv")] {
        let table = work.results[result].findings.tables().next().unwrap();
        assert!(std::fs::read_to_string(folder.path().join(path)).unwrap() == csv(&lab, table));
    }
}
