//! Reading a project's entries, none of which is trusted.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::format::manifest::Manifest;
use super::format::{MANIFEST, check_sizes, picture, rows};
use crate::charts::Picture;
use crate::export::Chunk;
use crate::export::archive::{self, Located};
use crate::jobs::{FileRef, Task, Workspace};
use crate::{Result, fail};

#[derive(Serialize, Deserialize)]
pub struct ReadContents(pub FileRef);

impl Task for ReadContents {
    type Output = (Manifest, BTreeMap<String, Located>);

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        const FOREIGN: &str = "it is not a Markerlens project, or it is damaged";
        if !archive::is_archive(workspace.open(&self.0)?) {
            fail!("{FOREIGN}");
        }
        let mut entries = archive::list(workspace.open(&self.0)?)?;
        let Some(manifest) = entries.remove(MANIFEST) else { fail!("{FOREIGN}") };
        // A newer format may have other limits, and should be refused as newer.
        check_sizes([&manifest.entry])?;
        let manifest = Manifest::parse(&manifest.read(workspace.open(&self.0)?)?)?;
        let all = || entries.values().map(|located| &located.entry);
        check_sizes(all())?;
        let held = all().map(|entry| if entry.deflated { entry.packed } else { entry.size });
        if held.fold(0, u64::saturating_add) > self.0.size {
            fail!("it is damaged, for it lists more than it holds");
        }
        Ok((manifest, entries))
    }
}

/// An entry, with the project that it is in.
#[derive(Serialize, Deserialize)]
pub struct Member {
    pub project: FileRef,
    pub located: Located,
}

impl Member {
    fn read(&self, workspace: &Workspace) -> Result<Vec<u8>> {
        self.located.read(workspace.open(&self.project)?)
    }
}

/// Makes a copy, so that the work outlives the project file's being moved or overwritten.
#[derive(Serialize, Deserialize)]
pub struct UnpackFile {
    pub name: String,
    pub member: Member,
}

impl Task for UnpackFile {
    type Output = FileRef;

    fn run(self, workspace: &Workspace) -> Result<FileRef> {
        Ok(workspace.put_file(&self.name, self.member.read(workspace)?))
    }
}

#[derive(Serialize, Deserialize)]
pub struct UnpackPicture {
    pub svg: Member,
    pub json: Member,
}

impl Task for UnpackPicture {
    type Output = Picture;

    fn run(self, workspace: &Workspace) -> Result<Picture> {
        picture::read(self.svg.read(workspace)?, &self.json.read(workspace)?)
            .map_err(|error| error.within(&self.json.located.entry.name))
    }
}

#[derive(Serialize, Deserialize)]
pub struct UnpackRows {
    pub cells: Member,
    pub numbers: Member,
    pub rows: usize,
    pub columns: usize,
}

impl Task for UnpackRows {
    type Output = Chunk;

    fn run(self, workspace: &Workspace) -> Result<Chunk> {
        rows::read(&self.cells.read(workspace)?, &self.numbers.read(workspace)?, self.rows, self.columns)
            .map_err(|error| error.within(&self.cells.located.entry.name))
    }
}
