//! The built-in example as inputs.

use serde::{Deserialize, Serialize};

use super::load::{InputFile, Inputs};
use crate::Result;
use crate::example::{Size, files};
use crate::export::archive::{Entry, directory};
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
        let (mut entries, mut bytes) = (Vec::new(), Vec::new());
        for file in files(Size::EXAMPLE) {
            let (entry, packed) = Entry::deflated(file.name.into(), file.text.as_bytes())?;
            bytes.extend(entry.header().into_iter().chain(packed));
            entries.push(entry);
        }
        bytes.extend(directory(&entries));
        Ok(workspace.put_file("simulated_screen.zip", bytes))
    }
}
