//! Findings on a terminal and in a folder.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use crate::analyses::{Findings, Part, Session};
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

pub fn save(session: &Session, findings: &Findings, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(|error| Error::from(error).within(folder.display()))?;
    let write = |name: &str, fill: &dyn Fn(&mut File) -> Result<()>| {
        let path = folder.join(name);
        let written = File::create(&path).map_err(Error::from).and_then(|mut file| fill(&mut file));
        written.map(|()| eprintln!("Wrote {}", path.display())).map_err(|error| error.within(path.display()))
    };
    findings.parts.iter().try_for_each(|part| match part {
        Part::Table(table) => write(&table.file_name, &|file| session.save(table, file)),
        Part::Figure(figure) => write(&figure.file_name, &|file| Ok(file.write_all(figure.picture.svg.as_bytes())?)),
        Part::File(_, source) => {
            write(&source.name, &|file| Ok(std::io::copy(&mut session.threads.open(source)?, file).map(drop)?))
        }
        Part::Heading(_) | Part::Text(_) | Part::Warning(_) | Part::Facts(_) | Part::Links(_) => Ok(()),
    })
}
