//! Suggestions for a name that is being typed.

use serde::{Deserialize, Serialize};

use super::{Block, Entry, Study};
use crate::Result;
use crate::data::names::fold;
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::order::Order;
use crate::settings::{Settings, Source};

const MOST: usize = 30;

task_list!(Suggest: FeatureNames, MatchNames);

pub async fn suggest(
    job: &Job,
    study: &Study,
    (entry, settings): (Option<Entry>, &Settings),
    source: Source,
    typed: &str,
) -> Result<Vec<String>> {
    let among = |names: &[String]| best_matches(names.iter().map(String::as_str), typed);
    match (source, entry) {
        (Source::None, _) | (Source::Own, None) => Ok(Vec::new()),
        (Source::Drug, _) => Ok(among(&study.main.drugs)),
        (Source::Annotation, _) => Ok(among(&study.main.annotation_names)),
        (Source::Own, Some(entry)) => (entry.suggest)(job, study, settings, typed).await,
        (Source::Feature, _) => {
            let names = job.run(FeatureNames(study.main.blocks.clone())).await?;
            job.value(MatchNames { names, typed: typed.into() }).await
        }
    }
}

/// The first few names that contain what was typed, with those that start with it first.
pub fn best_matches<'a>(names: impl Iterator<Item = &'a str>, typed: &str) -> Vec<String> {
    let typed = fold(typed);
    let found = names.filter_map(|name| {
        let folded = fold(name);
        Some((folded.find(&typed)? > 0, folded, name))
    });
    let mut found: Vec<_> = found.collect();
    found.order();
    found.dedup();
    found.into_iter().take(MOST).map(|(_, _, name)| name.into()).collect()
}

#[derive(Serialize, Deserialize)]
pub struct FeatureNames(pub Vec<Block>);

impl Task for FeatureNames {
    /// The names in each block.
    type Output = Vec<Vec<String>>;

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        self.0.iter().map(|block| Ok(workspace.get(block.set)?.names.clone())).collect()
    }
}

#[derive(Serialize, Deserialize)]
pub struct MatchNames {
    names: Stored<Vec<Vec<String>>>,
    typed: String,
}

impl Task for MatchNames {
    type Output = Vec<String>;

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        Ok(best_matches(workspace.get(self.names)?.iter().flatten().map(String::as_str), &self.typed))
    }
}
