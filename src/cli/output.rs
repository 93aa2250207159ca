//! Findings on a terminal and in a folder.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use futures::executor::block_on;

use crate::analyses::{Findings, Part, Session};
use crate::export::safe_file_name;
use crate::jobs::FileRef;
use crate::{Error, Result};

/// Unlike `println!`, this does not panic when the reader has gone, as with `| head`.
pub fn say(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

pub fn print(findings: &Findings) {
    lines(findings).into_iter().for_each(say);
}

pub fn lines(findings: &Findings) -> Vec<String> {
    let of_part = |part: &Part| match part {
        Part::Text(text) => vec![text.clone()],
        Part::Warning(text) => vec![format!("Warning: {text}")],
        Part::Facts(facts) => facts.iter().map(|(label, value)| format!("  {label}: {value}")).collect(),
        Part::Heading(_) | Part::Figure(_) | Part::Table(_) | Part::File(..) | Part::Links(_) => Vec::new(),
    };
    [findings.headline.clone()].into_iter().chain(findings.parts.iter().flat_map(of_part)).collect()
}

/// The folder that `--out` names.
pub struct Folder<'a> {
    session: &'a Session,
    path: PathBuf,
    workbooks: bool,
    /// The names of each result's files.
    added: Vec<Vec<String>>,
}

impl<'a> Folder<'a> {
    pub fn new(session: &'a Session, path: &Path, workbooks: bool) -> Self {
        Self { session, path: path.into(), workbooks, added: Vec::new() }
    }

    /// A result that would overwrite an earlier one's files gets a folder of its own, such as `3-combine`.
    pub fn add(&mut self, command: &str, findings: &Findings) -> Result<()> {
        let name = |part: &Part| match part {
            Part::Table(table) => Some(table.file_name.clone()),
            Part::Figure(figure) => Some(figure.file_name.clone()),
            Part::File(_, file) => Some(file.name.clone()),
            Part::Heading(_) | Part::Text(_) | Part::Warning(_) | Part::Facts(_) | Part::Links(_) => None,
        };
        let names: Vec<String> = findings.parts.iter().filter_map(name).collect();
        let clashes = self.added.iter().flatten().any(|name| names.contains(name));
        self.added.push(names);
        let path = if clashes { self.path.join(format!("{}-{command}", self.added.len())) } else { self.path.clone() };
        let folder = Self { path, added: Vec::new(), ..*self };
        folder.create()?;
        findings.parts.iter().try_for_each(|part| folder.write_part(part))
    }

    pub fn copy(&self, source: &FileRef) -> Result<()> {
        self.write(&source.name, |file| self.session.copy(source, file))
    }

    fn write_part(&self, part: &Part) -> Result<()> {
        match part {
            Part::Table(table) => {
                self.write(&table.file_name, |file| self.session.save(table, file))?;
                if self.workbooks {
                    let job = self.session.job.scratch();
                    let workbook = block_on(table.workbook(&job))?;
                    self.copy(&workbook.file)?;
                    workbook.note.iter().for_each(|note| eprintln!("{note}"));
                }
                Ok(())
            }
            Part::Figure(one) => self.write(&one.file_name, |file| Ok(file.write_all(one.picture.svg.as_bytes())?)),
            Part::File(_, source) => self.copy(source),
            Part::Heading(_) | Part::Text(_) | Part::Warning(_) | Part::Facts(_) | Part::Links(_) => Ok(()),
        }
    }

    fn create(&self) -> Result<()> {
        std::fs::create_dir_all(&self.path).map_err(|error| Error::from(error).within(self.path.display()))
    }

    /// A name can hold a drug's or a gene's, which comes from the data.
    fn write(&self, name: &str, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
        self.create()?;
        let path = self.path.join(safe_file_name(name));
        let written = File::create(&path).map_err(Error::from).and_then(|mut file| fill(&mut file));
        written.map(|()| eprintln!("Wrote {}", path.display())).map_err(|error| error.within(path.display()))
    }
}
