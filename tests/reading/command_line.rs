//! The data flags and `inspect`.

use std::process::Command;

use crate::look::{assert_says, fixture};

/// Whether it succeeded, and all that it printed.
fn run(arguments: &str) -> (bool, String) {
    let out = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_markerlens"));
    let output =
        command.current_dir(fixture("")).args(arguments.split(' ')).arg("--out").arg(out.path()).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn inspect_prints_the_cards_and_the_matching() {
    let (succeeded, text) = run("inspect variants.maf screen.csv Model.csv");
    assert!(succeeded, "{text}");
    let phrases = [
        "MAF mutation list: 8 samples × 3 features",
        "role=samples",
        "| cell line | Alfatinib |",
        "Choose which values",
        "8 of the samples are in the feature file",
        "overlap.csv",
    ];
    phrases.iter().for_each(|phrase| assert_says(&text, phrase));
}

#[test]
fn flags_override_a_card() {
    let (_, text) = run("inspect Model.csv CCLE_NP24_Drug_data.csv --set CCLE_NP24_Drug_data.csv:value-column=Amax \
         --restrict tissue=skin");
    assert_says(&text, "8 samples × 4 drugs, Amax");
    assert_says(&text, "The cohort has 3 samples");
    let mistakes = [
        ("--set other.csv:scale=log", "no file given is called other.csv"),
        ("--set colour=red", "\"colour\" is not one of role,"),
        ("--set scale=cubic", "\"cubic\" is not one of as-is, log"),
        ("--restrict tissue=skin", "no annotation called"),
        ("absent.csv", "absent.csv"),
    ];
    for (flags, message) in mistakes {
        let (succeeded, text) = run(&format!("inspect screen.csv {flags}"));
        assert!(!succeeded, "{flags}");
        assert_says(&text, message);
    }
}

#[test]
fn only_completion_runs_without_a_direction() {
    let (succeeded, text) = run("complete --response screen.csv");
    assert!(succeeded, "{text}");
    let (succeeded, text) = run("associate --response screen.csv --features lab_calls.csv");
    assert!(!succeeded);
    assert_says(&text, "screen.csv: Choose which values mean sensitive (--sensitive)");
}

#[test]
#[cfg(unix)]
fn a_pipe_is_read_whole() {
    let script = format!("cat screen.csv | '{}' inspect /dev/stdin", env!("CARGO_BIN_EXE_markerlens"));
    let output = Command::new("sh").current_dir(fixture("")).args(["-c", &script]).output().unwrap();
    assert_says(&String::from_utf8_lossy(&output.stdout), "8 samples × 4 drugs");
}
