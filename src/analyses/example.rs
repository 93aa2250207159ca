//! The built-in example as inputs.

use serde::{Deserialize, Serialize};

use super::load::{InputFile, Inputs};
use crate::Result;
use crate::example::{Size, files};
use crate::jobs::{FileRef, Job, Task, Workspace};
use crate::settings::Settings;

task_list!(Example: Simulate);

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
