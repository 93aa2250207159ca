//! Which features an analysis takes, and gathering them into one matrix.

use std::collections::BTreeMap;
use std::sync::Arc;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use crate::analyses::markers::Pairs;
use crate::analyses::{Block, Cohort};
use crate::data::{Annotations, Assay, FeatureSet, Screen};
use crate::glds::ScanSettings;
use crate::glds::feature_matrix::{FeatureMatrix, gene_key};
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::settings::{Choice, Field};
use crate::stats::ranks::ranks;
use crate::stats::regression::Adjustment;
use crate::text::counted;
use crate::{Result, fail};

/// One worker holds the blocks, the matrix and its bytes, and the elastic net a copy of twice its size.
const BYTES_PER_CELL: u64 = 24;
const FEWEST_SAMPLES: usize = 10;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Scope {
    #[default]
    Auto,
    Only(Assay),
    All,
}

impl Choice for Scope {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Auto, "auto", "Automatic"),
        (Self::Only(Assay::Mutation), "mutation", "Mutations"),
        (Self::Only(Assay::Expression), "expression", "Expression"),
        (Self::Only(Assay::CopyNumber), "copy-number", "Copy number"),
        (Self::Only(Assay::Methylation), "methylation", "Methylation"),
        (Self::Only(Assay::Other), "other", "Other"),
        (Self::All, "all", "All"),
    ];
}

impl Scope {
    pub fn field(&mut self) -> Field<'_> {
        let help = "The features to take; auto is the mutations, as in the paper, or all features if there are none.";
        Field::new("feature-kind", "Features", help, self).primary()
    }

    /// The cohort with these features alone.
    pub fn narrow(self, cohort: &Cohort) -> Result<Cohort> {
        let blocks = match self {
            Self::Auto if !cohort.blocks_of(Assay::Mutation).is_empty() => cohort.blocks_of(Assay::Mutation),
            Self::Auto | Self::All => cohort.blocks.clone(),
            Self::Only(assay) => cohort.blocks_of(assay),
        };
        if blocks.is_empty() {
            fail!("No features of the kind \"{}\" are loaded. Choose another kind (--feature-kind).", self.name());
        }
        Ok(Cohort { blocks, ..cohort.clone() })
    }

    pub async fn pairs(self, job: &Job, cohort: &Cohort, settings: &ScanSettings) -> Result<Pairs> {
        Pairs::of(job, &self.narrow(cohort)?, settings).await
    }
}

pub fn sets(workspace: &Workspace, blocks: &[Block]) -> Result<Vec<Arc<FeatureSet>>> {
    blocks.iter().map(|block| workspace.get(block.set)).collect()
}

/// What makes features of two cohorts the same.
pub fn identity(set: &FeatureSet, feature: usize) -> (Assay, String) {
    (set.assay, gene_key(set.gene(feature)))
}

/// The block and the place of the first feature with each [`identity`].
pub fn by_identity(sets: &[Arc<FeatureSet>]) -> BTreeMap<(Assay, String), (usize, usize)> {
    let mut places = BTreeMap::new();
    for (block, set) in sets.iter().enumerate() {
        for feature in 0..set.names.len() {
            places.entry(identity(set, feature)).or_insert((block, feature));
        }
    }
    places
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Form {
    Plain,
    /// For Spearman correlations.
    Ranks,
    /// For Pearson correlations, less each tissue's mean if tissues are known.
    WithinTissue(Stored<Annotations>),
}

/// The rows are in the order of the samples' names, so that folds and permutations do not depend on a file's order.
pub async fn gather(job: &Job, cohort: &Cohort, blocks: Vec<Block>, form: Form) -> Result<Stored<FeatureMatrix>> {
    Block::afford(job, &blocks, (cohort.samples, "sample"), BYTES_PER_CELL)?;
    job.stage("Gathering features", GatherFeatures { screen: cohort.screen, blocks, form }).await
}

#[derive(Serialize, Deserialize)]
pub struct GatherFeatures {
    screen: Stored<Screen>,
    blocks: Vec<Block>,
    form: Form,
}

impl Task for GatherFeatures {
    type Output = FeatureMatrix;

    fn run(self, workspace: &Workspace) -> Result<FeatureMatrix> {
        let sets = sets(workspace, &self.blocks)?;
        let matrix = FeatureMatrix::gather(&sets.iter().map(Arc::as_ref).collect::<Vec<_>>(), None);
        let matrix = matrix.by_name(&workspace.get(self.screen)?.samples);
        let samples = matrix.samples.len();
        if samples < FEWEST_SAMPLES {
            fail!(
                "The features are known in {} of the screen, and this needs {FEWEST_SAMPLES}.",
                counted(samples, "sample")
            );
        }
        if matrix.features.is_empty() {
            fail!("No feature varies between the screened samples.");
        }
        Ok(match self.form {
            Form::Plain => matrix,
            Form::Ranks => matrix.normalised(&ranks),
            Form::WithinTissue(annotations) => {
                let tissues = workspace.get(annotations)?.tissue.as_ref().map(|tissue| tissue.groups());
                let group = |&sample: &usize| tissues.as_ref().map_or(0, |tissues| tissues[sample]);
                let means = Adjustment::new(matrix.samples.iter().map(group).collect(), &DMatrix::zeros(samples, 0));
                if means.freedom() < FEWEST_SAMPLES / 2 {
                    fail!("Nearly every sample is alone in its tissue, so nothing is left once tissue is taken out.");
                }
                let matrix = matrix
                    .normalised(&|values| means.remainder(values).map_or_else(|| vec![0.0; samples], |left| left.0));
                if matrix.values.iter().all(|&value| value == 0.0) {
                    fail!("No feature varies within a tissue, so nothing is left once tissue is taken out.");
                }
                matrix
            }
        })
    }
}
