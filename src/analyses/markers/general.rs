//! Estimating general sensitivity for every drug.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::analyses::Cohort;
use crate::analyses::completion::complete;
use crate::completion::Completed;
use crate::data::DrugTable;
use crate::glds::{ControlRules, ControlSettings, DrugGlds, GldsBasis};
use crate::jobs::{Job, Stored, Task, Workspace, batches};

/// The drugs of each shard, for the correction and for scans alike.
pub fn drug_batches(drugs: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    batches(drugs, 24)
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GeneralSensitivity {
    /// One for each of [`drug_batches`].
    pub batches: Vec<Stored<Vec<DrugGlds>>>,
    /// How many covariates each drug has.
    pub components: Vec<usize>,
}

impl GeneralSensitivity {
    pub fn of_drug(&self, workspace: &Workspace, drug: usize) -> Result<DrugGlds> {
        let mut batches = drug_batches(self.components.len()).zip(&self.batches);
        let (drugs, &batch) = batches.find(|(drugs, _)| drugs.contains(&drug)).expect("the drug is in the screen");
        Ok(workspace.get(batch)?[drug - drugs.start].clone())
    }
}

pub async fn glds_basis(job: &Job, cohort: &Cohort, settings: &ControlSettings) -> Result<Stored<GldsBasis>> {
    let nearest = settings.rules(&cohort.drugs)?.nearest;
    job.stage("Correlating drugs", PrepareGlds { completed: complete(job, cohort, settings.method).await?, nearest })
        .await
}

/// Every drug's covariates. [`DrugGlds::covariates`] is empty for a drug with too few controls.
pub async fn general_sensitivity(job: &Job, cohort: &Cohort, settings: &ControlSettings) -> Result<GeneralSensitivity> {
    let (rules, components) = (settings.rules(&cohort.drugs)?, settings.components);
    let (basis, table) = (glds_basis(job, cohort, settings).await?, cohort.drug_table);
    let shards = drug_batches(cohort.drugs.len()).map(|drugs| EstimateGlds {
        basis,
        table,
        drugs,
        rules: rules.clone(),
        components,
    });
    let mut all = GeneralSensitivity { batches: Vec::new(), components: Vec::new() };
    for shard in job.shards("Estimating general sensitivity", shards).await? {
        let (batch, components) = &*job.fetch(shard).await?;
        all.batches.push(*batch);
        all.components.extend(components);
    }
    Ok(all)
}

#[derive(Serialize, Deserialize)]
pub struct PrepareGlds {
    completed: Stored<Completed>,
    nearest: usize,
}

impl Task for PrepareGlds {
    type Output = GldsBasis;

    fn run(self, workspace: &Workspace) -> Result<GldsBasis> {
        Ok(GldsBasis::new(&workspace.get(self.completed)?.values, self.nearest))
    }
}

#[derive(Serialize, Deserialize)]
pub struct EstimateGlds {
    basis: Stored<GldsBasis>,
    table: Stored<DrugTable>,
    drugs: Range<usize>,
    rules: ControlRules,
    components: usize,
}

impl Task for EstimateGlds {
    /// With each drug's number of covariates.
    type Output = (Stored<Vec<DrugGlds>>, Vec<usize>);

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        let (basis, table) = (workspace.get(self.basis)?, workspace.get(self.table)?);
        let batch = basis.estimate(&basis.controls(self.drugs, &table, &self.rules), self.components);
        let components = batch.iter().map(|glds| glds.covariates.ncols()).collect();
        Ok((workspace.put(batch), components))
    }
}
