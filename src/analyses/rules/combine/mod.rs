//! The `combine` analysis: rules for one drug, and how far they can be trusted.

mod findings;

use serde::{Deserialize, Serialize};

pub use self::findings::DescribeRules;
use super::prepare::{Definitions, DrugChoice, needs_screen_and_features};
use super::searching::{Checks, FindPartners, Posed, TradeOff};
use crate::Result;
use crate::analyses::{Analysis, Findings, Place, Step, Study};
use crate::jobs::{Job, Stored};
use crate::moca::permutation::Null;
use crate::moca::search::Partner;
use crate::moca::validation::Validation;
use crate::moca::{Confusion, Rule, SearchSettings};
use crate::settings::{Field, Fields};

#[derive(Default)]
pub struct Combine {
    drug: DrugChoice,
    definitions: Definitions,
    search: SearchSettings,
    checks: Checks,
}

impl Fields for Combine {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let own = self.search.fields().into_iter().chain(self.checks.fields()).collect();
        [self.drug.field()].into_iter().chain(self.definitions.fields_around(own)).collect()
    }
}

impl Analysis for Combine {
    const COMMAND: &'static str = "combine";
    const TITLE: &'static str = "Find rules";
    const SUMMARY: &'static str =
        "Finds combinations of features that mark a drug's responders, and tests them on held-out samples.";
    const PLACE: Place = Place::Tab(Step::Combinations);

    fn needs(study: &Study) -> Result<()> {
        needs_screen_and_features(study)
    }

    fn methods(&self, study: &Study) -> Option<String> {
        let drug = study.main.drugs.get(self.drug.index(&study.main).ok()?)?;
        Some(super::methods::rule_search(&study.main, drug, &self.definitions, &self.search, &self.checks))
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let cohort = &study.main;
        let drug = self.drug.index(cohort)?;
        let prepared = self.definitions.prepare(job, cohort).await?;
        let outcome = prepared.outcome(job, drug).await?;
        let posed = Posed::new(job, (cohort, &prepared), (drug, outcome), &self.search).await?;
        let mut describe = DescribeRules {
            posed,
            screen: cohort.screen,
            features: self.definitions.features,
            remark: self.drug.remark(cohort).into(),
            fit: posed.fit(job).await?,
            checked: None,
        };
        job.preview(&job.value(describe.clone()).await?);

        let (trade_offs, partners) = (job.run(TradeOff(posed)).await?, job.run(FindPartners(posed)).await?);
        let validation = posed.validate(job, &self.checks).await?;
        let null = posed.permute(job, &self.checks, false).await?;
        let has_tissue = job.fetch(outcome).await?.tissue.is_some();
        let within_tissue = if has_tissue { posed.permute(job, &self.checks, true).await? } else { None };
        describe.checked = Some(Checked { validation, nulls: [null, within_tissue], trade_offs, partners });
        job.value(describe).await
    }
}

/// What the checks of a search found.
#[derive(Clone, Serialize, Deserialize)]
pub struct Checked {
    validation: Stored<Validation>,
    /// Of all samples, and within tissues.
    nulls: [Option<Stored<Null>>; 2],
    trade_offs: Stored<(Vec<(Rule, Confusion)>, u64)>,
    partners: Stored<Option<Vec<Partner>>>,
}
