//! Gene set enrichment against the screen's components, judged by permuting samples.

mod findings;
mod scores;

pub use self::findings::{DescribeEnrichment, DescribeSet};
use self::scores::Prepared;
pub use self::scores::{JudgeScores, PermuteScores, PrepareEnrichment};
use super::components::screen_components;
use super::features::{Form, gather};
use super::{need_drugs, only, seed_field};
use crate::analyses::{Analysis, Findings, Place, Step, Study};
use crate::data::{Assay, GeneSet};
use crate::glds::ScanSettings;
use crate::jobs::{Job, Stored, batches};
use crate::settings::{Field, Fields};
use crate::text::count;
use crate::{Error, Result, fail};

/// Every permuted score is kept, at four bytes each.
const MOST_SCORES: u64 = 200_000_000;

pub struct Gsea {
    components: usize,
    permutations: usize,
    sizes: (usize, usize),
    shuffled: bool,
    scan: ScanSettings,
    seed: u64,
}

impl Default for Gsea {
    fn default() -> Self {
        let scan = ScanSettings::default();
        Self { components: 5, permutations: 1000, sizes: (15, 500), shuffled: false, scan, seed: 1 }
    }
}

impl Fields for Gsea {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let components = "How many of the screen's components the gene sets are tested against.";
        let permutations = "How often the samples are shuffled to see what chance gives.";
        let smallest = "A set needs this many genes in the expression data.";
        let largest = "A set with more genes than this in the expression data is left out.";
        let shuffled = "A control: shuffles the samples first, after which nothing should be found.";
        let mut fields = vec![
            Field::new("gsea-components", "Components tested", components, &mut self.components).range(1.0, 10.0),
            Field::new("gsea-permutations", "Permutations", permutations, &mut self.permutations).range(1e3, 1e5),
            Field::new("smallest-set", "Smallest set", smallest, &mut self.sizes.0).range(2.0, 5000.0),
            Field::new("largest-set", "Largest set", largest, &mut self.sizes.1).range(2.0, 5000.0),
            Field::new("gsea-shuffled", "Shuffled control", shuffled, &mut self.shuffled),
        ];
        fields.extend(only(&mut self.scan, &["fdr", "method"]));
        fields.push(seed_field(&mut self.seed));
        fields
    }
}

fn gene_sets(study: &Study) -> Result<Stored<Vec<GeneSet>>> {
    let message = "This needs gene sets. Add a GMT file, such as one of MSigDB's, under Data (--gene-sets).";
    study.gene_sets.ok_or_else(|| Error::new(message))
}

impl Gsea {
    async fn prepare(&self, job: &Job, study: &Study) -> Result<Prepared> {
        let cohort = &study.main;
        let form = Form::WithinTissue(cohort.annotations);
        let (components, expression) = futures::future::try_join(
            screen_components(job, cohort, self.scan.controls(cohort.drugs.len()).method),
            gather(job, cohort, cohort.blocks_of(Assay::Expression), form),
        )
        .await?;
        let (sets, shuffle) = (gene_sets(study)?, self.shuffled.then_some(self.seed));
        job.value(PrepareEnrichment { expression, components, most: self.components, sets, sizes: self.sizes, shuffle })
            .await
    }
}

impl Analysis for Gsea {
    const COMMAND: &'static str = "gsea";
    const TITLE: &'static str = "Gene sets";
    const SUMMARY: &'static str = "Finds the biological processes whose genes go with general sensitivity (GSEA).";
    const PLACE: Place = Place::Tab(Step::Screen);

    fn needs(study: &Study) -> Result<()> {
        need_drugs(&study.main, 3).and(study.main.need_expression()).and(gene_sets(study).map(drop))
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let prepared = self.prepare(job, study).await?;
        if prepared.sets as u64 * (prepared.components * self.permutations) as u64 > MOST_SCORES {
            fail!(
                "{} sets × {} components × {} permutations is more than the {} million scores that can be held. Lower \
                 one of them.",
                count(prepared.sets),
                prepared.components,
                count(self.permutations),
                MOST_SCORES / 1_000_000
            );
        }
        let runs = batches(self.permutations, 125);
        let shards = (0..prepared.components).flat_map(|component| {
            runs.clone().map(move |permutations| PermuteScores { prepared, component, permutations, seed: self.seed })
        });
        let shards = job.shards("Permuting samples", shards).await?;
        let judge = |(component, nulls): (usize, &[_])| JudgeScores { prepared, component, nulls: nulls.to_vec() };
        let judged = job.shards("Judging the scores", shards.chunks(runs.count()).enumerate().map(judge)).await?;
        let Self { permutations, shuffled, .. } = self;
        let within_tissue = study.main.has_tissue;
        job.value(DescribeEnrichment { prepared, judged, permutations, shuffled, within_tissue, fdr: self.scan.fdr })
            .await
    }
}

pub struct GeneSetDetail {
    gsea: Gsea,
    name: String,
    component: usize,
}

impl Default for GeneSetDetail {
    fn default() -> Self {
        Self { gsea: Gsea::default(), name: String::new(), component: 1 }
    }
}

impl Fields for GeneSetDetail {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let mut fields = vec![
            Field::new("set-name", "Gene set", "The set to show; blank is the first.", &mut self.name),
            Field::new("set-component", "Component", "The component that ranks the genes.", &mut self.component)
                .range(1.0, 10.0),
        ];
        fields.extend(only(&mut self.gsea, &["smallest-set", "largest-set", "gsea-shuffled", "method", "seed"]));
        fields
    }
}

impl Analysis for GeneSetDetail {
    const COMMAND: &'static str = "gene-set";
    const TITLE: &'static str = "Gene set";
    const SUMMARY: &'static str = "Shows one gene set's running sum and leading edge.";
    const PLACE: Place = Place::Detail;

    fn needs(study: &Study) -> Result<()> {
        Gsea::needs(study)
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let gsea = Gsea { components: self.gsea.components.max(self.component), ..self.gsea };
        let prepared = gsea.prepare(job, study).await?;
        if self.component > prepared.components {
            fail!("The screen has only {} components.", prepared.components);
        }
        job.value(DescribeSet { prepared, name: self.name, component: self.component - 1 }).await
    }
}
