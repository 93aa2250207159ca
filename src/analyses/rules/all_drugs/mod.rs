//! The `combine-all` analysis: a rule for every drug, and where a combination beats the best single feature.

mod findings;

use futures::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};

pub use self::findings::DescribeAllDrugs;
use super::performance::Assessed;
use super::prepare::{Definitions, Prepared, needs_screen_and_features};
use super::searching::{Checks, Posed};
use crate::analyses::{Analysis, Cohort, Findings, Place, Step, Study};
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::moca::permutation::Null;
use crate::moca::validation::Validation;
use crate::moca::{Confusion, Fit, SearchSettings, Slot};
use crate::settings::{Field, Fields};
use crate::{Error, Result};

#[derive(Default)]
pub struct AllDrugs {
    definitions: Definitions,
    search: SearchSettings,
    checks: Checks,
}

impl Fields for AllDrugs {
    fn fields(&mut self) -> Vec<Field<'_>> {
        self.definitions.fields_around(self.search.fields().into_iter().chain(self.checks.fields()).collect())
    }
}

impl Analysis for AllDrugs {
    const COMMAND: &'static str = "combine-all";
    const TITLE: &'static str = "All drugs";
    const SUMMARY: &'static str =
        "Finds and tests a rule for every drug, which takes a few seconds each, and says where a combination helps.";
    const PLACE: Place = Place::Tab(Step::Combinations);

    fn needs(study: &Study) -> Result<()> {
        needs_screen_and_features(study)
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let cohort = &study.main;
        let prepared = self.definitions.prepare(job, cohort).await?;
        // Held by this job, it outlives each drug's own.
        Posed::kinship(job, &prepared, &self.search).await?;
        let runs = stream::iter(0..cohort.drugs.len()).map(|drug| self.one(job.scratch(), cohort, &prepared, drug));
        // A second drug keeps the workers busy while the first merges its shards.
        let (mut runs, mut drugs) = (runs.buffered(2), Vec::new());
        job.report("Searching every drug", 0.0);
        while let Some(summary) = runs.try_next().await? {
            drugs.push((cohort.drugs[drugs.len()].clone(), summary));
            job.report("Searching every drug", drugs.len() as f64 / cohort.drugs.len() as f64);
        }
        job.value(DescribeAllDrugs { drugs, fdr: self.search.fdr }).await
    }
}

impl AllDrugs {
    /// The inner error says why this drug has no rule.
    async fn one(&self, job: Job, cohort: &Cohort, prepared: &Prepared, drug: usize) -> Result<Result<Summary>> {
        let outcome = match prepared.try_outcome(&job, drug).await? {
            Ok(outcome) => outcome,
            Err(reason) => return Ok(Err(reason)),
        };
        let posed = Posed::new(&job, (cohort, prepared), (drug, outcome), &self.search).await?;
        let (fit, validation) = (posed.fit(&job).await?, posed.validate(&job, &self.checks).await?);
        job.value(SummariseDrug { posed, fit, validation, null: posed.permute(&job, &self.checks, false).await? }).await
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Summary {
    rule: String,
    size: usize,
    table: Confusion,
    p_search: f64,
    holds: bool,
    held_out: f64,
    single: f64,
    p_lead: f64,
    tissue: f64,
    /// Each slot's fitted and held-out balanced accuracy.
    by_slot: Vec<(Slot, f64, f64)>,
    /// Whether every rule had to hold a target or a required feature.
    constrained: bool,
    note: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct SummariseDrug {
    posed: Posed,
    fit: Stored<Fit>,
    validation: Stored<Validation>,
    null: Option<Stored<Null>>,
}

impl Task for SummariseDrug {
    type Output = Result<Summary>;

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        let (fit, validation) = (workspace.get(self.fit)?, workspace.get(self.validation)?);
        let null = workspace.get_optional(self.null)?;
        let Some(assessed) = Assessed::new(&fit, &validation, [null.as_deref(), None]) else {
            return Ok(Err(Error::new("No rule meets the settings.")));
        };
        let fitted = |slot| fit.champion(slot).map_or(f64::NAN, |found| found.table.balanced_accuracy());
        let slots = validation.slots.iter().zip(&validation.records);
        self.posed.with(workspace, |problem| {
            Ok(Ok(Summary {
                rule: assessed.rule.rule.text(problem.library),
                size: assessed.rule.rule.size(),
                table: assessed.rule.table,
                p_search: assessed.p_search(assessed.rule)[0].unwrap_or(f64::NAN),
                holds: assessed.holds(),
                held_out: validation.nested.accuracy().value,
                single: validation.simplest().accuracy().value,
                p_lead: validation.p_lead(),
                tissue: validation.tissue_alone.as_ref().map_or(f64::NAN, |record| record.accuracy().value),
                by_slot: slots.map(|(&slot, record)| (slot, fitted(slot), record.accuracy().value)).collect(),
                constrained: !problem.plan.needs.is_empty(),
                note: problem.plan.warning.clone(),
            }))
        })
    }
}
