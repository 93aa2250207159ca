//! `project.json`: what the project holds. A field called `entry`, or documented as one, names an entry of the archive.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{FORMAT, from_json};
use crate::{Result, fail, settings};

/// Text by flag, as on the command line.
pub type Flags = BTreeMap<String, String>;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u64,
    /// The version that wrote the file.
    pub version: String,
    pub inputs: Vec<Input>,
    /// Manual matches, and restrictions of the cohort.
    pub matching: Flags,
    pub settings: Flags,
    pub results: Vec<Outcome>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub entry: String,
    pub second_cohort: bool,
    pub settings: Flags,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outcome {
    pub command: String,
    /// The version that computed it.
    pub version: String,
    pub settings: Flags,
    /// What held for the flags that `settings` leaves out, the seed among them.
    pub defaults: Flags,
    pub headline: String,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Heading(String),
    Text(String),
    Warning(String),
    Facts(Vec<(String, String)>),
    /// `svg` and `picture` are entries.
    Figure {
        file_name: String,
        title: String,
        caption: String,
        svg: String,
        picture: String,
    },
    Table(Table),
    File {
        label: String,
        file_name: String,
        entry: String,
    },
    Links(Vec<(String, Link)>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Table {
    pub file_name: String,
    pub title: String,
    pub columns: Vec<Column>,
    /// The place of the column by which the table opens. Without one, it opens in the order of its rows.
    pub opening: Option<usize>,
    pub shortcuts: Vec<String>,
    pub chunks: Vec<Chunk>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub label: String,
    pub help: String,
    pub searched: bool,
    /// Words that sort in this order, before all other text.
    pub levels: Vec<String>,
}

/// Consecutive rows. `cells` and `numbers` are entries.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Chunk {
    pub rows: usize,
    pub cells: String,
    pub numbers: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Link {
    command: String,
    settings: Vec<(String, String)>,
}

impl Manifest {
    /// The format's number is read first and alone, as a newer format may have changed all else.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Stamp {
            format: u64,
        }
        match from_json::<Stamp>(bytes)?.format {
            FORMAT => from_json(bytes),
            0 => fail!("there is no format 0"),
            newer => fail!(
                "it was saved by a newer Markerlens, in format {newer}, and this version reads up to format {FORMAT}; \
                 update Markerlens to open it"
            ),
        }
    }
}

pub fn flags(settings: &settings::Settings) -> Flags {
    settings.iter().map(|(flag, text)| (flag.into(), text.into())).collect()
}

pub fn settings(flags: &Flags) -> settings::Settings {
    flags.iter().fold(settings::Settings::default(), |settings, (flag, text)| settings.with(flag, text))
}

impl From<settings::Link> for Link {
    fn from(settings::Link { command, settings }: settings::Link) -> Self {
        Self { command, settings }
    }
}

impl From<Link> for settings::Link {
    fn from(Link { command, settings }: Link) -> Self {
        Self { command, settings }
    }
}
