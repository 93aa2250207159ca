//! Completion and associations, from files to downloads.
#![cfg(not(target_arch = "wasm32"))]

mod command_line;
mod completion;
mod example;
mod invariance;
mod real;
mod reference;
#[path = "../support/mod.rs"]
mod support;
mod table;

use futures::executor::block_on;
use markerlens::data::Screen;
use markerlens::example::{Size, files};
use support::Lab;

/// Small enough for a test to run it many times.
const SMALL: Size =
    Size { samples: 150, drugs: 24, mutated_genes: 20, expressed_genes: 30, copy_number_genes: 0, seed: 5 };

const RESPONSE: &[(&str, &str)] = &[("role", "response"), ("sensitive", "low")];

/// The simulated files, each changed by `edit`, which is given its name and its text.
fn simulated(lab: Lab, size: Size, edit: impl Fn(&str, String) -> String) -> Lab {
    files(size).into_iter().enumerate().fold(lab, |lab, (index, file)| {
        lab.text(file.name, edit(file.name, file.text), if index == 0 { RESPONSE } else { &[] })
    })
}

fn screen_of(lab: &Lab) -> Screen {
    Screen::clone(&block_on(lab.session.job.fetch(lab.study().main.screen)).unwrap())
}

/// A matrix as CSV, with NaN left blank.
fn matrix_csv(rows: &[String], columns: &[String], value: impl Fn(usize, usize) -> f64) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["sample".to_string()].iter().chain(columns)).unwrap();
    for (row, name) in rows.iter().enumerate() {
        let cells = (0..columns.len()).map(|column| value(row, column).to_string().replace("NaN", ""));
        writer.write_record([name.clone()].into_iter().chain(cells)).unwrap();
    }
    writer.into_inner().unwrap()
}

fn names(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| format!("{prefix}{index}")).collect()
}
