//! The built-in example as inputs.

use std::io::{self, Cursor, Write};

use serde::{Deserialize, Serialize};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::load::{InputFile, Inputs};
use crate::Result;
use crate::example::{Size, files};
use crate::jobs::{FileRef, Job, Task, Workspace};
use crate::settings::Settings;

task_list!(Example: Simulate, ZipExample);

/// The files last as long as `job`.
pub async fn example_inputs(job: &Job) -> Result<Inputs> {
    let files = job.fetch(job.stage("Simulating a screen", Simulate).await?).await?;
    let input = |(index, file): (usize, &FileRef)| {
        let settings = Settings::default().with("sensitive", if index == 0 { "low" } else { "" });
        InputFile { file: file.clone(), second: false, settings }
    };
    Ok(Inputs { files: files.iter().enumerate().map(input).collect(), settings: Settings::default() })
}

#[derive(Serialize, Deserialize)]
pub struct Simulate;

impl Task for Simulate {
    type Output = Vec<FileRef>;

    fn run(self, workspace: &Workspace) -> Result<Vec<FileRef>> {
        Ok(files(Size::EXAMPLE).into_iter().map(|file| workspace.put_file(file.name, file.text)).collect())
    }
}

/// The example's files in one archive, to serve as templates.
#[derive(Serialize, Deserialize)]
pub struct ZipExample;

impl Task for ZipExample {
    type Output = FileRef;

    fn run(self, workspace: &Workspace) -> Result<FileRef> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for file in files(Size::EXAMPLE) {
            archive.start_file(file.name, SimpleFileOptions::DEFAULT).map_err(io::Error::from)?;
            archive.write_all(file.text.as_bytes())?;
        }
        Ok(workspace.put_file("simulated_screen.zip", archive.finish().map_err(io::Error::from)?.into_inner()))
    }
}
