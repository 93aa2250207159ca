//! The project file: inputs, settings and results, kept so that they reopen without computing.

mod format;
mod open;
mod pack;
mod save;
mod saved_table;
mod unpack;

pub use self::open::open;
use self::pack::Pack;
pub use self::save::save;
pub use self::saved_table::SavedTable;
pub(super) use self::saved_table::{OrderSaved, SavedRows, save_csv};
use self::saved_table::{SaveChunk, StoreTable};
use self::unpack::{ReadContents, UnpackFile, UnpackPicture, UnpackRows};
use super::Findings;
use super::load::Inputs;
use crate::settings::Settings;

task_list!(Project: Pack, ReadContents, UnpackFile, UnpackPicture, UnpackRows, StoreTable, OrderSaved, SavedRows, SaveChunk);

pub const EXTENSION: &str = "markerlens";
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// All that a user has done. Its files and tables last as long as the jobs that made them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Work {
    pub inputs: Inputs,
    /// What the forms hold now.
    pub settings: Settings,
    /// Each computed from `inputs` as they are.
    pub results: Vec<Outcome>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Outcome {
    pub command: String,
    /// What it was computed with.
    pub settings: Settings,
    pub findings: Findings,
    /// The version of Markerlens that computed it.
    pub version: String,
}

impl Outcome {
    /// A result that this version has just computed.
    pub fn new(command: &str, settings: Settings, findings: Findings) -> Self {
        Self { command: command.into(), settings, findings, version: VERSION.into() }
    }
}

/// Also true of `work.markerlens.zip`, as some browsers and mail programs rename it.
pub fn is_project(file_name: &str) -> bool {
    let name = file_name.to_lowercase();
    name.trim_end_matches(".zip").rsplit_once('.').is_some_and(|(_, extension)| extension == EXTENSION)
}
