//! The principal components of the whole screen.

mod findings;

pub use self::findings::DescribeComponents;
use serde::{Deserialize, Serialize};

use super::{need_drugs, only, seed_field};
use crate::analyses::completion::complete;
use crate::analyses::{Analysis, Cohort, Findings, Place, Step, Study};
use crate::completion::{Completed, Method};
use crate::data::{Direction, Screen};
use crate::glds::ScanSettings;
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::settings::{Field, Fields};
use crate::stats::pca::{Components, Pca};
use crate::stats::random::{generator, permutation};
use crate::stats::ranks::alphabetical_order;
use crate::{Result, fail};

pub const MOST_COMPONENTS: usize = 20;

/// The components of the completed screen, each pointing the way in which samples are more sensitive on average.
pub async fn screen_components(job: &Job, cohort: &Cohort, method: Method) -> Result<Stored<Components>> {
    let completed = complete(job, cohort, method).await?;
    job.stage("Finding components", FindComponents { completed, sensitive: cohort.sensitive }).await
}

pub struct ScreenComponents {
    scan: ScanSettings,
    seed: u64,
}

impl Default for ScreenComponents {
    fn default() -> Self {
        Self { scan: ScanSettings::default(), seed: 1 }
    }
}

impl Fields for ScreenComponents {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let mut fields = only(&mut self.scan, &["fdr", "method"]);
        fields.push(seed_field(&mut self.seed));
        fields
    }
}

impl Analysis for ScreenComponents {
    const COMMAND: &'static str = "components";
    const TITLE: &'static str = "Components";
    const SUMMARY: &'static str = "Measures each sample's general sensitivity, and how much of the screen it explains.";
    const PLACE: Place = Place::Tab(Step::Screen);

    fn needs(study: &Study) -> Result<()> {
        need_drugs(&study.main, 3)
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let (cohort, drugs) = (&study.main, study.main.drugs.len());
        let method = self.scan.controls(drugs).method;
        let components = screen_components(job, cohort, method).await?;
        // The paper sets 38 of 138 drugs aside. Here the others are completed afresh, so that nothing leaks from them.
        let by_name = alphabetical_order(cohort.drugs.iter());
        let order = permutation(drugs, &mut generator(self.seed, "drugs set aside", 0));
        let mut kept: Vec<usize> = order.into_iter().map(|place| by_name[place]).collect();
        let aside = kept.split_off(drugs * 100 / 138);
        let names = kept.iter().map(|&drug| cohort.drugs[drug].clone()).collect();
        let screen = job.run(SelectDrugs { screen: cohort.screen, drugs: kept }).await?;
        let of_subset = screen_components(job, &Cohort { screen, drugs: names, ..cohort.clone() }, method).await?;
        let completed = complete(job, cohort, method).await?;
        let Cohort { screen, annotations, .. } = *cohort;
        let fdr = self.scan.fdr;
        job.value(DescribeComponents { screen, annotations, completed, components, of_subset, aside, fdr }).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct FindComponents {
    completed: Stored<Completed>,
    sensitive: Direction,
}

impl Task for FindComponents {
    type Output = Components;

    fn run(self, workspace: &Workspace) -> Result<Components> {
        let sensitivity = &workspace.get(self.completed)?.values * self.sensitive.sign();
        let components = Pca::of_all(sensitivity, MOST_COMPONENTS);
        if components.explained.is_empty() {
            fail!("Too few drugs vary between samples for the screen to have components.");
        }
        Ok(components)
    }
}

#[derive(Serialize, Deserialize)]
pub struct SelectDrugs {
    screen: Stored<Screen>,
    drugs: Vec<usize>,
}

impl Task for SelectDrugs {
    type Output = Screen;

    fn run(self, workspace: &Workspace) -> Result<Screen> {
        let screen = workspace.get(self.screen)?;
        let drugs = self.drugs.iter().map(|&drug| screen.drugs[drug].clone()).collect();
        Ok(Screen { drugs, values: screen.values.select_columns(&self.drugs), ..Screen::clone(&screen) })
    }
}
