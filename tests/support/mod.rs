//! What the test suites share: loading files, running analyses and reading their CSV back.
#![allow(dead_code, reason = "each suite uses its own part")]

use std::io::Read;
use std::path::{Path, PathBuf};

use markerlens::Result;
use markerlens::analyses::load::{InputFile, Inputs};
use markerlens::analyses::{Findings, Session, Study};
use markerlens::jobs::FileRef;
use markerlens::settings::Settings;

/// A real data file. Mark its tests `#[cfg_attr(not(shared_data), ignore = "needs ../shared")]`.
pub fn shared(path: &str) -> PathBuf {
    Path::new(env!("MARKERLENS_SHARED")).join("data").join(path)
}

pub fn settings(pairs: &[(&str, &str)]) -> Settings {
    pairs.iter().fold(Settings::default(), |settings, (flag, text)| settings.with(flag, text))
}

/// A session with some files in it.
pub struct Lab {
    pub session: Session,
    pub inputs: Inputs,
}

impl Lab {
    pub fn new() -> Self {
        Self::with_workers(2)
    }

    pub fn with_workers(workers: usize) -> Self {
        Self { session: Session::new(workers), inputs: Inputs::default() }
    }

    pub fn file(self, path: &Path, options: &[(&str, &str)]) -> Self {
        let file = self.session.threads.add_path(path).unwrap();
        self.add(file, options)
    }

    pub fn shared(self, path: &str, options: &[(&str, &str)]) -> Self {
        self.file(&shared(path), options)
    }

    pub fn text(self, name: &str, contents: impl AsRef<[u8]>, options: &[(&str, &str)]) -> Self {
        let file = self.session.threads.add_bytes(name, contents.as_ref());
        self.add(file, options)
    }

    /// Moves the file added last to the second cohort.
    pub fn in_second_cohort(mut self) -> Self {
        self.inputs.files.last_mut().unwrap().second = true;
        self
    }

    pub fn study(&self) -> Study {
        self.session.study(&self.inputs).unwrap()
    }

    pub fn try_run(&self, command: &str, flags: &[(&str, &str)]) -> Result<Findings> {
        self.session.run(command, &self.session.study(&self.inputs)?, &settings(flags))
    }

    pub fn run(&self, command: &str, flags: &[(&str, &str)]) -> Findings {
        self.try_run(command, flags).unwrap()
    }

    /// The download of this name, as a user would get it.
    pub fn csv(&self, findings: &Findings, file_name: &str) -> Csv {
        let table = findings.tables().find(|table| table.file_name == file_name).expect("no such table");
        let mut bytes = Vec::new();
        self.session.save(table, &mut bytes).unwrap();
        Csv::parse(&bytes[..])
    }

    fn add(mut self, file: FileRef, options: &[(&str, &str)]) -> Self {
        self.inputs.files.push(InputFile { file, second: false, settings: settings(options) });
        self
    }
}

#[derive(Debug, PartialEq)]
pub struct Csv {
    pub header: Vec<String>,
    pub rows: Vec<csv::StringRecord>,
}

#[derive(Debug, Clone, Copy)]
pub struct Record<'a> {
    header: &'a [String],
    cells: &'a csv::StringRecord,
}

impl Csv {
    pub fn parse(source: impl Read) -> Self {
        let mut reader = csv::Reader::from_reader(source);
        let header = reader.headers().unwrap().iter().map(String::from).collect();
        Self { header, rows: reader.into_records().map(|row| row.unwrap()).collect() }
    }

    pub fn read(path: &Path) -> Self {
        let file = std::fs::File::open(path).unwrap();
        let zipped = path.extension().is_some_and(|extension| extension == "gz");
        if zipped { Self::parse(flate2::read::GzDecoder::new(file)) } else { Self::parse(file) }
    }

    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.rows.iter().map(|cells| Record { header: &self.header, cells })
    }

    /// The first row with all of these values in these columns.
    pub fn find(&self, wanted: &[(&str, &str)]) -> Record<'_> {
        let fits = |record: &Record| wanted.iter().all(|(column, value)| record.text(column) == *value);
        self.records().find(fits).unwrap_or_else(|| panic!("no row has {wanted:?}"))
    }
}

impl<'a> Record<'a> {
    pub fn text(&self, column: &str) -> &'a str {
        &self.cells[self.header.iter().position(|name| name == column).unwrap_or_else(|| panic!("no column {column}"))]
    }

    /// A blank is NaN.
    pub fn number(&self, column: &str) -> f64 {
        if self.text(column).is_empty() { f64::NAN } else { self.text(column).parse().unwrap() }
    }
}

/// Fails unless the two agree to this relative tolerance.
#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance * expected.abs(), "{actual:e} is not {expected:e}");
}
