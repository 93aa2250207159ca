//! A report of a [`Work`]: one HTML file that needs nothing else and runs no script.

mod methods;
mod page;
pub mod sentences;

use std::io::Read;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use self::page::{Excerpt, InputRow, Section, WriteReport};
use super::load::Loaded;
use super::project::Work;
use super::tables::Query;
use super::{Findings, Part, find};
use crate::Result;
use crate::jobs::{FileRef, Job, Task, Workspace};

task_list!(Report: Checksum, WriteReport);

/// How many of each table's rows the report shows.
const TOP_ROWS: usize = 20;

/// `loaded` is what `work.inputs` load as. The file, `report.html`, lasts as long as `job`.
pub async fn report(job: &Job, work: &Work, loaded: &Loaded) -> Result<FileRef> {
    let files = &work.inputs.files;
    let checksums = job.shards("Taking checksums", files.iter().map(|input| Checksum(input.file.clone()))).await?;
    let mut inputs = Vec::new();
    for ((input, card), checksum) in files.iter().zip(&loaded.cards).zip(checksums) {
        inputs.push(InputRow {
            name: input.file.name.clone(),
            size: input.file.size,
            checksum: job.fetch(checksum).await?.to_string(),
            description: methods::input(input, card),
        });
    }
    job.report("Writing the report", 0.0);
    let (study, scratch) = (loaded.study.as_ref().ok(), job.scratch());
    let mut results = Vec::new();
    for outcome in &work.results {
        let entry = find(&outcome.command);
        let title = methods::title(entry, outcome);
        results.push(section(&scratch, title, &outcome.findings, methods::analysis(entry, outcome, study)).await?);
    }
    let unmatched = Findings::default();
    let matching = loaded.matching.as_ref().unwrap_or(&unmatched);
    let data = section(&scratch, "Data".into(), matching, methods::data(loaded, &work.inputs.settings)).await?;
    job.value(WriteReport { inputs, data, results }).await
}

async fn section(job: &Job, title: String, findings: &Findings, methods: Vec<String>) -> Result<Section> {
    let mut parts = Vec::new();
    for part in &findings.parts {
        parts.push(match part {
            Part::Table(table) => {
                let selection = table.select(job, Query::default()).await?;
                Excerpt::Table(table.clone(), table.stored_page(job, selection, 0..TOP_ROWS).await?)
            }
            Part::Figure(figure) => Excerpt::Figure {
                title: figure.title.clone(),
                caption: figure.caption.clone(),
                svg: figure.picture.svg.clone(),
                width: figure.picture.width,
            },
            other => Excerpt::Words(other.clone()),
        });
    }
    Ok(Section { title, headline: findings.headline.clone(), parts, methods })
}

/// The SHA-256 of a file, as `sha256sum` prints it.
#[derive(Serialize, Deserialize)]
pub struct Checksum(FileRef);

impl Task for Checksum {
    type Output = String;

    fn run(self, workspace: &Workspace) -> Result<String> {
        let (mut source, mut hasher) = (workspace.open(&self.0)?, Sha256::new());
        let (mut buffer, mut done) = (vec![0; 1 << 22], 0.0);
        while let read @ 1.. = source.read(&mut buffer)? {
            hasher.update(&buffer[..read]);
            done += read as f64;
            workspace.report(done / self.0.size as f64);
        }
        Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
    }
}
