//! Deriving an expression signature of general sensitivity, and judging it against the correction by drugs.

mod findings;

pub use self::findings::DescribeSignature;
use serde::{Deserialize, Serialize};

use super::compare::Correction;
use super::features::{Form, Scope, gather};
use super::gene_list::GeneSummary;
use super::{can_correct, share};
use crate::Result;
use crate::analyses::markers::{Model, general_sensitivity};
use crate::analyses::{Analysis, Cohort, Findings, Place, Step, Study};
use crate::data::{Assay, GeneSet};
use crate::glds::feature_matrix::FeatureMatrix;
use crate::glds::signature::votes;
use crate::glds::{DrugGlds, ScanSettings};
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::order::Order;
use crate::settings::{Field, Fields};

/// Ten components of fewer genes than this would mostly be those genes' own noise.
pub const FEW_GENES: usize = 20;

pub fn can_derive(cohort: &Cohort) -> Result<()> {
    can_correct(cohort).and(cohort.need_expression())
}

pub struct Derivation {
    top: usize,
    share: f64,
}

impl Default for Derivation {
    fn default() -> Self {
        Self { top: 50, share: 1.0 }
    }
}

impl Fields for Derivation {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let top = "How many genes each component of a drug's general sensitivity chooses for the signature.";
        let share = "A gene joins the signature when this share of the drugs choose it; the paper asks for all.";
        vec![
            Field::new("signature-top", "Genes for each component", top, &mut self.top).range(1.0, 1000.0),
            Field::new("signature-share", "Share of drugs", share, &mut self.share).range(0.01, 1.0),
        ]
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Derived {
    pub genes: Vec<String>,
    /// Every gene that any drug chose, with how many did, from the most down.
    votes: Vec<(String, usize)>,
    /// The drugs that have enough controls to choose.
    drugs: usize,
    share: f64,
}

impl Derivation {
    pub async fn derive(&self, job: &Job, cohort: &Cohort, scan: &ScanSettings) -> Result<Derived> {
        let genes: usize = cohort.blocks_of(Assay::Expression).iter().map(|block| block.features).sum();
        if genes <= self.top {
            crate::fail!(
                "Each component would choose all {genes} genes. Add more genes, or choose fewer for each (--signature-top)."
            );
        }
        let (glds, ranked) = futures::future::try_join(
            general_sensitivity(job, cohort, &scan.controls(cohort.drugs.len())),
            gather(job, cohort, cohort.blocks_of(Assay::Expression), Form::Ranks),
        )
        .await?;
        let shards = glds.batches.iter().map(|&drugs| VoteForGenes { ranked, drugs, top: self.top });
        let votes = job.shards("Choosing genes for each drug", shards).await?;
        job.value(ChooseGenes { ranked, votes, share: self.share }).await
    }
}

#[derive(Default)]
pub struct Signature {
    derivation: Derivation,
    scope: Scope,
    scan: ScanSettings,
}

impl Fields for Signature {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let mut fields = self.derivation.fields();
        fields.push(self.scope.field());
        fields.extend(self.scan.fields());
        fields
    }
}

impl Analysis for Signature {
    const COMMAND: &'static str = "signature";
    const TITLE: &'static str = "Signature";
    const SUMMARY: &'static str = "Finds genes that stand in for general sensitivity, to correct screens of few drugs.";
    const PLACE: Place = Place::Tab(Step::Markers);

    fn needs(study: &Study) -> Result<()> {
        can_derive(&study.main)
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let cohort = &study.main;
        let derived = self.derivation.derive(job, cohort, &self.scan).await?;
        let mut describe = DescribeSignature { derived, trial: None, fdr: self.scan.fdr };
        let untried = job.value(describe.clone()).await?;
        if describe.derived.genes.is_empty() {
            return Ok(untried);
        }
        job.preview(&untried);
        let genes = GeneSet { name: "the signature".into(), genes: describe.derived.genes.clone() };
        let summary = GeneSummary::of(job, cohort, genes, &self.scan).await?;
        let glds = general_sensitivity(job, cohort, &self.scan.controls(cohort.drugs.len())).await?;
        let models = [
            (Correction::None, Model::default()),
            (Correction::Glds, Model { glds: Some(glds), ..Model::default() }),
            (Correction::Signature, Model { covariates: Some(summary.covariates), ..Model::default() }),
        ];
        let pairs = self.scope.pairs(job, cohort, &self.scan).await?;
        describe.trial = Some((summary, Correction::scan_all(job, &pairs, &models).await?));
        job.value(describe).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct VoteForGenes {
    ranked: Stored<FeatureMatrix>,
    drugs: Stored<Vec<DrugGlds>>,
    top: usize,
}

impl Task for VoteForGenes {
    /// How many drugs voted, and each gene's votes.
    type Output = (usize, Vec<u32>);

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        let drugs = workspace.get(self.drugs)?;
        let voters = drugs.iter().filter(|drug| !drug.covariates.is_empty()).count();
        Ok((voters, votes(&*workspace.get(self.ranked)?, &drugs, self.top)))
    }
}

#[derive(Serialize, Deserialize)]
pub struct ChooseGenes {
    ranked: Stored<FeatureMatrix>,
    votes: Vec<Stored<(usize, Vec<u32>)>>,
    share: f64,
}

impl Task for ChooseGenes {
    type Output = Derived;

    fn run(self, workspace: &Workspace) -> Result<Derived> {
        let (ranked, shards) = (workspace.get(self.ranked)?, workspace.get_all(&self.votes)?);
        let total = |gene: usize| shards.iter().map(|shard| shard.1[gene] as usize).sum::<usize>();
        let all = ranked.features.iter().enumerate().map(|(gene, feature)| (feature.gene.clone(), total(gene)));
        let mut votes: Vec<(String, usize)> = all.filter(|gene| gene.1 > 0).collect();
        votes.order_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        let drugs = shards.iter().map(|shard| shard.0).sum();
        let mut derived = Derived { genes: Vec::new(), votes, drugs, share: self.share };
        derived.genes = derived.votes[..derived.size_at(self.share)].iter().map(|gene| gene.0.clone()).collect();
        Ok(derived)
    }
}

impl Derived {
    fn size_at(&self, least: f64) -> usize {
        self.votes.partition_point(|gene| share(gene.1, self.drugs) >= least)
    }
}
