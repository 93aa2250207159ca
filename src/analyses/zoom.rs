//! Drawing a part of a figure again, larger.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::charts::{Area, Picture, Zoom};
use crate::jobs::{Task, Workspace};

task_list!(Zoom: ZoomIn);

#[derive(Serialize, Deserialize)]
pub struct ZoomIn(pub Zoom, pub Area);

impl Task for ZoomIn {
    type Output = Picture;

    fn run(self, _: &Workspace) -> Result<Picture> {
        Ok(self.0.on(self.1))
    }
}
