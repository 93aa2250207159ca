//! The `apply-rule` analysis: a frozen rule's calls on other samples, and their accuracy if responses are known.

mod findings;

use serde::{Deserialize, Serialize};

pub use self::findings::DescribeCalls;
use super::editor::{RuleEditor, typed_or_best};
use super::prepare::{Responses, needs_screen_and_features};
use crate::analyses::{Analysis, Cohort, Findings, Place, Step, Study};
use crate::data::{FeatureSet, names};
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::moca::frozen::{FrozenFeature, FrozenRule};
use crate::moca::{FeatureSettings, Library, Origin, Outcome, Truth};
use crate::settings::{Control, Field, Fields};
use crate::{Result, fail};

#[derive(Default)]
pub struct ApplyRule {
    frozen: String,
    second_drug: String,
    refit: bool,
    editor: RuleEditor,
}

impl Fields for ApplyRule {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let frozen = "A rule.json saved from any rule. Without one, the rule below is frozen on the main cohort.";
        let drug =
            "The drug's name in the samples that the rule is applied to. Blank is the name that it was frozen with.";
        let refit =
            "Sets high and low anew from these samples, as is needed when they were measured on another platform.";
        let own = [
            Field::new("frozen-rule", "Frozen rule", frozen, &mut self.frozen).control(Control::FileText).primary(),
            Field::new("second-drug", "Drug in the new samples", drug, &mut self.second_drug),
            Field::new("refit-cutoffs", "Refit the cut-offs", refit, &mut self.refit),
        ];
        own.into_iter().chain(self.editor.fields()).collect()
    }
}

impl Analysis for ApplyRule {
    const COMMAND: &'static str = "apply-rule";
    const TITLE: &'static str = "Apply";
    const SUMMARY: &'static str =
        "Applies a frozen rule to the second cohort, or else to the loaded samples, with or without responses.";
    const PLACE: Place = Place::Tab(Step::Combinations);

    fn needs(study: &Study) -> Result<()> {
        study.second.as_ref().unwrap_or(&study.main).need_features()
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let frozen =
            if self.frozen.is_empty() { self.freeze(job, study).await? } else { FrozenRule::from_json(&self.frozen)? };
        let cohort = study.second.as_ref().unwrap_or(&study.main);
        let used = cohort
            .blocks
            .iter()
            .filter(|block| frozen.features.iter().any(|own| own.origin == Origin::Assay(block.assay)));
        let finds = used.map(|block| FindFrozenFeatures {
            set: block.set,
            features: frozen.features.clone(),
            refit: self.refit,
        });
        let found = job.shards("Finding the rule's features", finds).await?;
        let response = match self.drug_in(cohort, &frozen)? {
            Some(drug) => {
                Some((Responses::of(job, cohort, frozen.responders, &self.editor.definitions.controls).await?, drug))
            }
            None => None,
        };
        let same_samples = self.frozen.is_empty() && study.second.is_none();
        let Cohort { screen, annotations, .. } = *cohort;
        job.value(DescribeCalls { frozen, found, screen, annotations, response, same_samples }).await
    }
}

impl ApplyRule {
    async fn freeze(&self, job: &Job, study: &Study) -> Result<FrozenRule> {
        if needs_screen_and_features(study).is_err() {
            fail!("Choose a frozen rule (--frozen-rule): the rule.json that any rule offers as a download.");
        }
        let RuleEditor { drug, rule, definitions } = &self.editor;
        let prepared = definitions.prepare(job, &study.main).await?;
        let outcome = prepared.outcome(job, drug.index(&study.main)?).await?;
        job.value(Freeze {
            library: prepared.library,
            outcome,
            features: definitions.features.clone(),
            rule: rule.clone(),
        })
        .await
    }

    fn drug_in(&self, cohort: &Cohort, frozen: &FrozenRule) -> Result<Option<usize>> {
        if self.second_drug.is_empty() {
            Ok(names::find(&cohort.drugs, &frozen.drug))
        } else {
            cohort.drug(&self.second_drug).map(Some)
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Freeze {
    library: Stored<Library>,
    outcome: Stored<Outcome>,
    features: FeatureSettings,
    rule: String,
}

impl Task for Freeze {
    type Output = FrozenRule;

    fn run(self, workspace: &Workspace) -> Result<FrozenRule> {
        let (library, outcome) = (workspace.get(self.library)?, workspace.get(self.outcome)?);
        FrozenRule::new(&typed_or_best(&self.rule, &library, &outcome)?, &library, &self.features, &outcome)
    }
}

#[derive(Serialize, Deserialize)]
pub struct FindFrozenFeatures {
    set: Stored<FeatureSet>,
    features: Vec<FrozenFeature>,
    refit: bool,
}

impl Task for FindFrozenFeatures {
    type Output = Vec<Option<Truth>>;

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        let set = workspace.get(self.set)?;
        Ok(self.features.iter().map(|feature| feature.in_set(&set, self.refit)).collect())
    }
}
