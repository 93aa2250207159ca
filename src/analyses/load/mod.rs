//! From files to a [`Study`].

mod assemble;
mod cards;
mod files;
mod readings;
mod report;

use serde::{Deserialize, Serialize};

use self::assemble::{Arrange, Assemble, Member, Planned};
use self::files::{Parse, Peek, Recognise, Unpack, Work};
use super::{Cohort, Findings, Study};
use crate::cohort::Choices;
use crate::jobs::{FileRef, Job};
use crate::settings::{FieldSpec, Fields, Settings};
use crate::{Error, Result};

task_list!(Load: Unpack, Peek, Recognise, Parse, Assemble, Arrange);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Inputs {
    pub files: Vec<InputFile>,
    /// Values for [`Loaded::fields`]: manual matches, and restrictions of the cohort.
    pub settings: Settings,
}

#[derive(Debug, Clone, PartialEq)]
pub struct InputFile {
    pub file: FileRef,
    /// Whether it belongs to the second cohort.
    pub second: bool,
    /// Values for [`Card::fields`], such as `role` and `sensitive`. What is not set is worked out from the files.
    pub settings: Settings,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Loaded {
    /// One for each input file.
    pub cards: Vec<Card>,
    /// Made of the files that could be read. The error says what the user has still to add or choose.
    pub study: Result<Study>,
    /// Which samples and drugs matched, and which were left out. A link to [`MATCH_COMMAND`] changes
    /// [`Inputs::settings`].
    pub matching: Option<Findings>,
    pub fields: Vec<FieldSpec>,
}

pub const MATCH_COMMAND: &str = "inspect";

/// What one file was read as.
#[derive(Debug, Clone, PartialEq)]
pub struct Card {
    pub summary: CardSummary,
    /// The controls that apply to this file, each with the value in force as its `text`: blank where the user has to
    /// choose. The primary ones are always in view.
    pub fields: Vec<FieldSpec>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CardSummary {
    /// "GDSC fitted dose response: 969 samples × 10 drugs"
    pub description: String,
    /// The first few cells of the first few rows.
    pub preview: Vec<Vec<String>>,
    /// What was changed, combined or left out on the way.
    pub notes: Vec<String>,
    /// Why the file is not in use: an error in it, or a choice that the user has still to make.
    pub problem: Option<Error>,
}

impl Loaded {
    /// The study, unless any file has a problem.
    pub fn into_study(self) -> Result<Study> {
        let problems =
            self.cards.into_iter().filter_map(|card| Some((card.summary.problem?, card.summary.description)));
        // A file that could not be read at all is often why another finds no match.
        problems.min_by_key(|(_, description)| !description.is_empty()).map_or(self.study, |(problem, _)| Err(problem))
    }
}

/// The inputs that a file stands for: itself, or each data file in it if it is a zip archive.
pub async fn unpack(job: &Job, file: FileRef, second: bool) -> Result<Vec<InputFile>> {
    let files = job.value(Unpack(file.clone())).await.map_err(|error| error.within(&file.name))?;
    Ok(files.into_iter().map(|file| InputFile { file, second, settings: Settings::default() }).collect())
}

/// A problem with a file goes on its card. An error means that the work itself failed.
pub async fn load(job: &Job, inputs: &Inputs) -> Result<Loaded> {
    let mut works = files::read(job, &inputs.files).await?;
    let members: Vec<Member> = works.iter().filter_map(Work::member).collect();
    let choices = inputs.settings.read::<Choices>();
    let task = Assemble { members, choices: choices.clone().unwrap_or_default() };
    let assembled = std::sync::Arc::unwrap_or_clone(job.fetch(job.stage("Matching samples", task).await?).await?);
    works
        .iter_mut()
        .filter(|work| work.member().is_some())
        .zip(assembled.readings)
        .for_each(|(work, reading)| work.reading = Some(reading));

    let study = match choices.and(assembled.cohorts) {
        Ok((main, second)) => {
            let main = arrange(job, main).await?;
            let second = if let Some(second) = second { Some(arrange(job, second).await?) } else { None };
            Ok(Study { main, second, gene_sets: assembled.gene_sets, gene_lists: assembled.gene_lists })
        }
        Err(error) => Err(error),
    };
    let mut fields = inputs.settings.read::<Choices>().unwrap_or_default().specs();
    fields.retain(|field| field.flag != "second-restrict" || inputs.files.iter().any(|file| file.second));
    Ok(Loaded { cards: works.into_iter().map(cards::card).collect(), study, matching: assembled.matching, fields })
}

async fn arrange(job: &Job, Planned { mut cohort, runs }: Planned) -> Result<Cohort> {
    for blocks in job.shards("Arranging features", runs).await? {
        cohort.blocks.extend(job.fetch(blocks).await?.iter());
    }
    Ok(cohort)
}
