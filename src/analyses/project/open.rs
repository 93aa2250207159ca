//! From a project file to [`Work`].

use std::collections::BTreeMap;

use super::format::MOST_ROWS;
use super::format::manifest::{self, settings};
use super::saved_table::{SavedTable, StoreTable};
use super::unpack::{Member, ReadContents, UnpackFile, UnpackPicture, UnpackRows};
use super::{Outcome, Work};
use crate::analyses::load::{InputFile, Inputs};
use crate::analyses::tables::{TableSource, TableView};
use crate::analyses::{Figure, Findings, Part, find};
use crate::export::archive::Located;
use crate::export::{Arrangement, Chunk, Column, safe_file_name};
use crate::jobs::{FileRef, Job};
use crate::settings::Settings;
use crate::{Result, fail};

/// Reads and checks all of a project, or gives an error and none of it. The work lasts as long as `job`.
pub async fn open(job: &Job, file: FileRef) -> Result<Work> {
    let place = format!("{} cannot be opened", file.name);
    read(job, file).await.map_err(|error| error.within(place))
}

async fn read(job: &Job, project: FileRef) -> Result<Work> {
    job.report("Opening the project", 0.0);
    let (manifest, entries) = job.value(ReadContents(project.clone())).await?;
    let mut opener = Opener { job, project, entries };
    let unpack =
        |input: &manifest::Input| Ok(UnpackFile { name: input.name.clone(), member: opener.take(&input.entry)? });
    let unpacking: Vec<_> = manifest.inputs.iter().map(unpack).collect::<Result<_>>()?;
    let mut files = Vec::new();
    for (input, file) in manifest.inputs.iter().zip(job.shards("Opening the data", unpacking).await?) {
        let file = FileRef::clone(&*job.fetch(file).await?);
        files.push(InputFile { file, second: input.second_cohort, settings: settings(&input.settings) });
    }
    let mut results = Vec::new();
    for saved in manifest.results {
        let settings = settings_in_force(&saved);
        let mut findings = Findings::new(saved.headline);
        for part in saved.parts {
            findings.parts.push(opener.part(part).await?);
        }
        results.push(Outcome { command: saved.command, settings, findings, version: saved.version });
    }
    let inputs = Inputs { files, settings: settings(&manifest.matching) };
    Ok(Work { inputs, settings: settings(&manifest.settings), results })
}

/// A default that has changed since the result was computed becomes a setting.
fn settings_in_force(saved: &manifest::Outcome) -> Settings {
    let now = find(&saved.command).map(|entry| (entry.fields)()).unwrap_or_default();
    let mut flags = saved.defaults.clone();
    flags.retain(|flag, then| !now.iter().any(|field| field.flag == flag && field.text == *then));
    flags.extend(saved.settings.clone());
    settings(&flags)
}

struct Opener<'a> {
    job: &'a Job,
    project: FileRef,
    /// Those not yet used. None is used twice, so the limits on their sizes bound the memory.
    entries: BTreeMap<String, Located>,
}

impl Opener<'_> {
    fn take(&mut self, name: &str) -> Result<Member> {
        let Some(located) = self.entries.remove(name) else { fail!("it is damaged, for {name} is missing") };
        Ok(Member { project: self.project.clone(), located })
    }

    async fn part(&mut self, part: manifest::Part) -> Result<Part> {
        Ok(match part {
            manifest::Part::Heading(text) => Part::Heading(text),
            manifest::Part::Text(text) => Part::Text(text),
            manifest::Part::Warning(text) => Part::Warning(text),
            manifest::Part::Facts(facts) => Part::Facts(facts),
            manifest::Part::Links(links) => Part::Links(links.into_iter().map(|(a, b)| (a, b.into())).collect()),
            manifest::Part::File { label, file_name, entry } => {
                let unpack = UnpackFile { name: safe_file_name(&file_name), member: self.take(&entry)? };
                Part::File(label, self.job.value(unpack).await?)
            }
            manifest::Part::Figure { file_name, title, caption, svg, picture } => {
                let unpack = UnpackPicture { svg: self.take(&svg)?, json: self.take(&picture)? };
                let picture = self.job.scratch().value(unpack).await?;
                Part::Figure(Figure { file_name: safe_file_name(&file_name), title, caption, picture })
            }
            manifest::Part::Table(table) => Part::Table(self.table(table).await?),
        })
    }

    async fn table(&mut self, table: manifest::Table) -> Result<TableView> {
        let manifest::Table { file_name, title, columns: saved, opening, shortcuts, chunks } = table;
        let (mut starts, mut rows, mut unpacking) = (Vec::new(), 0, Vec::new());
        for chunk in chunks {
            if chunk.rows > Chunk::ROWS || rows + chunk.rows > MOST_ROWS {
                fail!("the table \"{title}\" has more rows than the format allows");
            }
            let (cells, numbers) = (self.take(&chunk.cells)?, self.take(&chunk.numbers)?);
            unpacking.push(UnpackRows { cells, numbers, rows: chunk.rows, columns: saved.len() });
            starts.push(rows);
            rows += chunk.rows;
        }
        let chunks = self.job.shards("Opening tables", unpacking).await?;
        let mut arrangement =
            Arrangement { opening: opening.filter(|&column| column < saved.len()), ..Arrangement::default() };
        let mut columns = Vec::new();
        for (index, manifest::Column { name, label, help, searched, levels }) in saved.into_iter().enumerate() {
            arrangement.unsearched.extend((!searched).then_some(index));
            arrangement.levels.extend((!levels.is_empty()).then_some((index, levels)));
            columns.push(Column { name, label, help });
        }
        let stored = self.job.run(StoreTable(SavedTable { columns: columns.clone(), arrangement, chunks, starts }));
        let source = TableSource::Saved(stored.await?);
        Ok(TableView { file_name: safe_file_name(&file_name), title, columns, rows, shortcuts, source })
    }
}
