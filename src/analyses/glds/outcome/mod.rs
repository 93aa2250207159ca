//! A gene list against a two-class outcome, such as vital status, in another cohort.

mod findings;

pub use self::findings::DescribeOutcome;
use serde::{Deserialize, Serialize};

use super::compare::find_annotation;
use super::gene_list::{GeneChoice, WHERE_TO_GET_ONE};
use super::{only, seed_field};
use crate::analyses::{Analysis, Cohort, Findings, Place, Step, Study, best_matches};
use crate::data::{Annotation, Annotations, Assay, Factor, FeatureSet, Values};
use crate::glds::ScanSettings;
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::settings::{Control, Field, Fields, Source};
use crate::stats::wilcoxon::{RankSum, rank_sum};
use crate::text::count;
use crate::{Result, fail};

const MOST_GENES: usize = 5_000;

pub struct Outcome {
    column: String,
    genes: GeneChoice,
    scan: ScanSettings,
    seed: u64,
}

impl Default for Outcome {
    fn default() -> Self {
        let (column, genes, scan) = Default::default();
        Self { column, genes, scan, seed: 1 }
    }
}

impl Fields for Outcome {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let help = "A column of the second cohort's sample table with two classes. Blank is the first such column.";
        let mut fields = vec![
            Field::new("outcome", "Outcome", help, &mut self.column).control(Control::Pick(Source::Own)).primary(),
        ];
        fields.extend(self.genes.fields());
        fields.extend(only(
            &mut self.scan,
            &["preset", "components", "exclude-nearest", "method", "bar-control", "allow-control"],
        ));
        fields.push(seed_field(&mut self.seed));
        fields
    }
}

/// The second cohort, or the only one.
fn tested_cohort(study: &Study) -> &Cohort {
    study.second.as_ref().unwrap_or(&study.main)
}

impl Analysis for Outcome {
    const COMMAND: &'static str = "outcome";
    const TITLE: &'static str = "Outcome";
    const SUMMARY: &'static str = "Tests a gene list against a two-class outcome, such as survival, in another cohort.";
    const PLACE: Place = Place::Tab(Step::Markers);

    fn needs(study: &Study) -> Result<()> {
        let cohort = tested_cohort(study);
        if cohort.need_expression().is_err() || cohort.annotation_names.is_empty() {
            fail!(
                "This needs a cohort with gene expression and a sample table that gives an outcome. Add them under Data \
                 as a second cohort (--second-features, --second-samples)."
            );
        }
        Ok(())
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let cohort = tested_cohort(study);
        let outcome = job.run(FindOutcome { annotations: cohort.annotations, name: self.column.clone() }).await?;
        let genes = match self.genes.genes(job, study, &self.scan).await? {
            Some(genes) if genes.genes.len() > MOST_GENES => {
                fail!("A gene list can have up to {} genes here.", count(MOST_GENES))
            }
            Some(genes) if !genes.genes.is_empty() => genes,
            _ => fail!("This needs a gene list, and the screen yields none of its own. {WHERE_TO_GET_ONE}"),
        };
        let blocks = cohort.blocks_of(Assay::Expression);
        let background = job
            .shards("Testing every gene", blocks.iter().map(|block| TestOutcome { set: block.set, outcome }))
            .await?;
        job.value(DescribeOutcome { genes, screen: cohort.screen, blocks, outcome, background, seed: self.seed }).await
    }

    async fn suggest(self, _job: &Job, study: &Study, typed: &str) -> Result<Vec<String>> {
        Ok(best_matches(tested_cohort(study).annotation_names.iter().map(String::as_str), typed))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Classes {
    name: String,
    /// It has two levels.
    factor: Factor,
}

impl Classes {
    fn of(column: &Annotation) -> Option<Self> {
        let factor = match &column.values {
            Values::Labels(factor) => factor.clone(),
            Values::Numbers(numbers) => {
                let labels: Vec<_> =
                    numbers.iter().map(|number| (!number.is_nan()).then(|| number.to_string())).collect();
                Factor::from_labels(labels.iter().map(Option::as_deref))
            }
        };
        (factor.levels.len() == 2).then(|| Self { name: column.name.clone(), factor })
    }

    /// The second class against the first.
    fn test(&self, values: &[f32]) -> RankSum {
        let members = |class| -> Vec<f64> {
            let own =
                values.iter().zip(&self.factor.codes).filter(|(value, code)| **code == Some(class) && !value.is_nan());
            own.map(|(&value, _)| value.into()).collect()
        };
        rank_sum(&members(1), &members(0))
    }
}

#[derive(Serialize, Deserialize)]
pub struct FindOutcome {
    annotations: Stored<Annotations>,
    name: String,
}

impl Task for FindOutcome {
    type Output = Classes;

    fn run(self, workspace: &Workspace) -> Result<Classes> {
        let annotations = workspace.get(self.annotations)?;
        let found = match self.name.as_str() {
            "" => annotations.columns.iter().find_map(Classes::of),
            name => Classes::of(find_annotation(&annotations, name)?),
        };
        match found {
            Some(classes) => Ok(classes),
            None if self.name.is_empty() => {
                fail!("No column of the sample table has exactly two classes to serve as the outcome.")
            }
            None => fail!("The outcome must have exactly two classes, and \"{}\" does not.", self.name),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct TestOutcome {
    set: Stored<FeatureSet>,
    outcome: Stored<Classes>,
}

impl Task for TestOutcome {
    /// Each feature's AUC and p-value.
    type Output = Vec<(f64, f64)>;

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        let (set, outcome) = (workspace.get(self.set)?, workspace.get(self.outcome)?);
        Ok((0..set.names.len())
            .map(|feature| outcome.test(set.feature(feature)))
            .map(|test| (test.auc, test.p))
            .collect())
    }
}
