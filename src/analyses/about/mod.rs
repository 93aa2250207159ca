//! The `about` analysis: all that is known of one drug, gene or sample.

mod drug;
mod feature;
mod sample;

use serde::{Deserialize, Serialize};

use super::markers::{Associate, Associations, Pair, associations};
use super::suggest::FeatureNames;
use super::{Analysis, Cohort, Entry, Findings, Place, Study, best_matches};
use crate::order::Order;

use crate::data::names::{find, fold, gene};
use crate::export::Table;
use crate::glds::ScanSettings;
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::settings::{Control, Field, Fields, Link, Source};
use crate::text::list;
use crate::{Result, fail};

task_list!(About: SuggestAnyName, LookUp, Describe);

pub(super) fn entries() -> Vec<Entry> {
    vec![Entry::of::<About>()]
}

pub fn about_link(name: &str) -> Link {
    Link::to(About::COMMAND).with("name", name)
}

/// How many of a drug's or a gene's associations are listed.
const STRONGEST: usize = 200;

#[derive(Default)]
struct About {
    name: String,
    scan: ScanSettings,
}

impl Fields for About {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let name = Field::new("name", "Name", "A drug, a gene or a sample.", &mut self.name);
        [name.control(Control::Pick(Source::Own))].into_iter().chain(self.scan.fields()).collect()
    }
}

impl Analysis for About {
    const COMMAND: &'static str = "about";
    const TITLE: &'static str = "Look up";
    const SUMMARY: &'static str = "Gathers all that is known of one drug, gene or sample.";
    const PLACE: Place = Place::Detail;

    fn needs(_: &Study) -> Result<()> {
        Ok(())
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let subject = job.value(LookUp(Typed::new(job, &study.main, &self.name).await?)).await?;
        let describe = |associations| Describe { cohort: study.main.clone(), subject: subject.clone(), associations };
        let early = job.value(describe(None)).await?;
        if (subject.drug.is_none() && subject.features.is_empty()) || Associate::needs(study).is_err() {
            return Ok(early);
        }
        job.preview(&early);
        job.value(describe(Some(associations(job, &study.main, &self.scan).await?))).await
    }

    async fn suggest(self, job: &Job, study: &Study, typed: &str) -> Result<Vec<String>> {
        job.value(SuggestAnyName(Typed::new(job, &study.main, typed).await?)).await
    }
}

/// Some text, and the names that it may mean.
#[derive(Serialize, Deserialize)]
struct Typed {
    text: String,
    screen: Stored<crate::data::Screen>,
    features: Stored<Vec<Vec<String>>>,
}

impl Typed {
    async fn new(job: &Job, cohort: &Cohort, text: &str) -> Result<Self> {
        Ok(Self {
            text: text.into(),
            screen: cohort.screen,
            features: job.run(FeatureNames(cohort.blocks.clone())).await?,
        })
    }

    fn matches(&self, workspace: &Workspace) -> Result<Vec<String>> {
        let (screen, features) = (workspace.get(self.screen)?, workspace.get(self.features)?);
        let names = screen.drugs.iter().chain(&screen.samples).chain(features.iter().flatten());
        Ok(best_matches(names.map(String::as_str), &self.text))
    }
}

#[derive(Serialize, Deserialize)]
pub struct SuggestAnyName(Typed);

impl Task for SuggestAnyName {
    type Output = Vec<String>;

    fn run(self, workspace: &Workspace) -> Result<Vec<String>> {
        self.0.matches(workspace)
    }
}

/// One name can be several things, such as a gene in three assays.
#[derive(Clone, Serialize, Deserialize)]
pub struct Subject {
    drug: Option<usize>,
    sample: Option<usize>,
    /// Each by its block and its place there.
    features: Vec<(usize, usize)>,
}

#[derive(Serialize, Deserialize)]
pub struct LookUp(Typed);

impl Task for LookUp {
    type Output = Subject;

    fn run(self, workspace: &Workspace) -> Result<Subject> {
        let (screen, names, text) = (workspace.get(self.0.screen)?, workspace.get(self.0.features)?, &self.0.text);
        let wanted = fold(gene(text));
        let all =
            names.iter().enumerate().flat_map(|(block, names)| (0..names.len()).map(move |feature| (block, feature)));
        let features = all.filter(|&(block, feature)| fold(gene(&names[block][feature])) == wanted).collect();
        let subject = Subject { drug: find(&screen.drugs, text), sample: find(&screen.samples, text), features };
        if subject.drug.or(subject.sample).is_none() && subject.features.is_empty() {
            let alike = self.0.matches(workspace)?;
            let hint = if alike.is_empty() { String::new() } else { format!(" The nearest: {}.", list(&alike, 6)) };
            fail!("No drug, gene or sample is called \"{text}\".{hint}");
        }
        Ok(subject)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Describe {
    cohort: Cohort,
    subject: Subject,
    associations: Option<Associations>,
}

impl Task for Describe {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let Self { cohort, subject: Subject { drug, sample, features }, associations } = &self;
        let mut findings = Findings::default();
        let strongest = |findings: &mut Findings, stem: &str, implied: &str, wanted: &dyn Fn(Pair) -> bool| {
            let Some(associations) = associations else { return Ok(()) };
            findings.table(
                workspace,
                stem,
                "Strongest associations",
                strongest(workspace, associations, implied, wanted)?,
            );
            Ok::<_, crate::Error>(())
        };
        if let Some(drug) = *drug {
            drug::introduce(workspace, cohort, drug, &mut findings)?;
            strongest(&mut findings, "drug_associations", "drug", &|pair| pair.drug == drug)?;
            drug::add_details(workspace, cohort, drug, &mut findings)?;
        }
        if !features.is_empty() {
            feature::introduce(workspace, cohort, features, &mut findings)?;
            strongest(&mut findings, "gene_associations", "feature", &|pair| {
                features.contains(&(pair.block, pair.feature))
            })?;
            feature::add_details(workspace, cohort, features, &mut findings)?;
        }
        if let Some(sample) = *sample {
            sample::describe(workspace, cohort, sample, &mut findings)?;
        }
        findings.headline = findings.headline.trim_end().into();
        Ok(findings)
    }
}

/// The `implied` column is the same in every row, and stays off the screen.
fn strongest(
    workspace: &Workspace,
    associations: &Associations,
    implied: &str,
    wanted: &dyn Fn(Pair) -> bool,
) -> Result<Table> {
    let mut found = Vec::new();
    associations.glance(
        workspace,
        |_| true,
        |glance| {
            if wanted(glance.pair) {
                found.push((std::cmp::Reverse(glance.leading().evidence), glance.pair));
            }
        },
    )?;
    found.order();
    let pairs: Vec<Pair> = found.into_iter().take(STRONGEST).map(|found| found.1).collect();
    let mut columns = associations.columns();
    let shown = |name: &str| name != implied && ["drug", "feature", "effect", "q", "verdict", "assay"].contains(&name);
    columns.iter_mut().filter(|column| !shown(&column.name)).for_each(|column| column.label.clear());
    Ok(Table::new(columns, associations.linked_rows(workspace, &pairs)?))
}
