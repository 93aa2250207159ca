//! A list of genes that stands in for general sensitivity: the user's own, or one derived from the screen.

use std::collections::BTreeSet;
use std::sync::Arc;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::features::sets;
use super::signature::{Derivation, can_derive};
use crate::analyses::{Block, Cohort, Study};
use crate::data::{Assay, GeneSet};
use crate::glds::feature_matrix::{FeatureMatrix, gene_key};
use crate::glds::{ScanSettings, signature};
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::settings::{Control, Field, Fields};
use crate::text::{count, counted, list};
use crate::{Result, fail};

pub const WHERE_TO_GET_ONE: &str = "Drop a gene list under Data (--genes) or paste one (--gene-list), such as the 65 \
                                    genes in Table S10 of Geeleher et al. (2016).";

#[derive(Default)]
pub struct GeneChoice {
    pasted: String,
    derivation: Derivation,
}

impl Fields for GeneChoice {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let help = "Genes whose expression stands for general sensitivity, such as the 65 in Table S10 of Geeleher et \
                    al. (2016). Blank is the list last added under Data, or else the screen's own signature.";
        let mut fields =
            vec![Field::new("gene-list", "Gene list", help, &mut self.pasted).control(Control::FileText).primary()];
        fields.extend(self.derivation.fields());
        fields
    }
}

impl GeneChoice {
    pub fn given(&self, study: &Study) -> Option<GeneSet> {
        let words = self.pasted.split(|letter: char| letter.is_whitespace() || ",;\"".contains(letter));
        let genes: Vec<String> = words.filter(|word| !word.is_empty()).map(String::from).collect();
        if genes.is_empty() {
            study.gene_lists.last().cloned()
        } else {
            Some(GeneSet { name: "your list".into(), genes })
        }
    }

    /// `None` when no list is given and the screen cannot yield one. A derived list may be empty.
    pub async fn genes(&self, job: &Job, study: &Study, scan: &ScanSettings) -> Result<Option<GeneSet>> {
        match self.given(study) {
            None if can_derive(&study.main).is_ok() => {
                let derived = self.derivation.derive(job, &study.main, scan).await?;
                Ok(Some(GeneSet { name: "the screen's own signature".into(), genes: derived.genes }))
            }
            given => Ok(given),
        }
    }
}

/// How much of a list the expression data has.
#[derive(Clone, Serialize, Deserialize)]
pub struct Coverage {
    name: String,
    pub found: usize,
    missing: Vec<String>,
}

impl Coverage {
    /// Also gathers the genes that it finds. It is an error to find none.
    pub fn of(workspace: &Workspace, genes: &GeneSet, blocks: &[Block]) -> Result<(Self, FeatureMatrix)> {
        let (sets, keys) = (sets(workspace, blocks)?, genes.genes.iter().map(|gene| gene_key(gene)).collect());
        let matrix = FeatureMatrix::gather(&sets.iter().map(Arc::as_ref).collect::<Vec<_>>(), Some(&keys));
        let mut seen: BTreeSet<String> = matrix.by_gene().into_keys().collect();
        if seen.is_empty() {
            let examples: Vec<&String> = sets.iter().flat_map(|set| &set.names).take(3).collect();
            fail!(
                "None of the genes of {} ({}) varies in the expression data, whose genes have names like {}.",
                genes.name,
                list(&genes.genes, 3),
                list(&examples, 3)
            );
        }
        let found = seen.len();
        let missing = genes.genes.iter().filter(|gene| seen.insert(gene_key(gene))).cloned().collect();
        Ok((Self { name: genes.name.clone(), found, missing }, matrix))
    }

    /// "60 of 65"
    pub fn fraction(&self) -> String {
        format!("{} of {}", count(self.found), count(self.found + self.missing.len()))
    }

    pub fn is_poor(&self) -> bool {
        self.missing.len() > self.found
    }

    pub fn sentence(&self) -> String {
        let lacking =
            if self.missing.is_empty() { String::new() } else { format!("; it lacks {}", list(&self.missing, 10)) };
        format!("The expression data has {} genes of {}{lacking}.", self.fraction(), self.name)
    }
}

/// A gene list's principal components.
#[derive(Clone, Serialize, Deserialize)]
pub struct GeneSummary {
    pub coverage: Coverage,
    pub covariates: Stored<DMatrix<f64>>,
    components: usize,
    samples: usize,
}

impl GeneSummary {
    pub async fn of(job: &Job, cohort: &Cohort, genes: GeneSet, scan: &ScanSettings) -> Result<Self> {
        let (blocks, components) = (cohort.blocks_of(Assay::Expression), scan.controls(cohort.drugs.len()).components);
        job.value(SummariseGenes { genes, blocks, samples: cohort.samples, components }).await
    }

    pub fn sentence(&self) -> String {
        let (components, samples) = (counted(self.components, "component"), counted(self.samples, "sample"));
        format!(
            "{} The signature model adjusts for {components} of them, in the {samples} with expression.",
            self.coverage.sentence()
        )
    }
}

#[derive(Serialize, Deserialize)]
pub struct SummariseGenes {
    genes: GeneSet,
    blocks: Vec<Block>,
    samples: usize,
    components: usize,
}

impl Task for SummariseGenes {
    type Output = GeneSummary;

    fn run(self, workspace: &Workspace) -> Result<GeneSummary> {
        let (coverage, matrix) = Coverage::of(workspace, &self.genes, &self.blocks)?;
        let covariates = signature::covariates(&matrix, self.samples, self.components);
        let (components, samples) = (covariates.ncols(), matrix.samples.len());
        Ok(GeneSummary { coverage, covariates: workspace.put_by_content(covariates), components, samples })
    }
}
