//! The same tests under several corrections, side by side.

mod agreement;
mod figures;
mod findings;
mod listed;
mod models;
mod shuffle;

pub use self::agreement::Agreement;
pub use self::figures::Quantiles;
pub use self::findings::DescribeComparison;
use self::findings::ListNote;
pub use self::models::{Correction, EncodeCovariates, find_annotation};
pub use self::shuffle::{CountHits, ShuffleBlock};
use self::shuffle::{Shuffle, ShuffledControl};
use super::features::Scope;
use super::gene_list::{GeneChoice, GeneSummary, WHERE_TO_GET_ONE};
use super::signature::FEW_GENES;
use super::{can_correct, seed_field};
use crate::analyses::markers::{Model, general_sensitivity};
use crate::analyses::{Analysis, Findings, Place, Step, Study};
use crate::glds::ScanSettings;
use crate::jobs::Job;
use crate::settings::{Control, Field, Fields, Source};
use crate::text::counted;
use crate::{Result, fail};

pub struct Compare {
    scope: Scope,
    genes: GeneChoice,
    covariates: Vec<String>,
    focus: Option<Correction>,
    shuffle: Shuffle,
    shuffles: usize,
    scan: ScanSettings,
    seed: u64,
}

impl Default for Compare {
    fn default() -> Self {
        let (scope, genes, covariates, focus, shuffle, scan) = Default::default();
        Self { scope, genes, covariates, focus, shuffle, shuffles: 5, scan, seed: 1 }
    }
}

impl Fields for Compare {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let covariates = "Columns of the sample table to adjust for, alone and together with GLDS.";
        let focus = "The correction whose lost and new hits are listed. Blank is GLDS, or else the first there is.";
        let shuffle = "A control: repeats every scan with the features shuffled between samples.";
        let mut fields = vec![self.scope.field()];
        fields.extend(self.genes.fields());
        fields.extend([
            Field::new("covariate", "Covariates", covariates, &mut self.covariates)
                .control(Control::List(Source::Annotation)),
            Field::new("correction", "Main correction", focus, &mut self.focus),
            Field::new("shuffled-control", "Shuffled control", shuffle, &mut self.shuffle),
            Field::new("control-runs", "Shuffles", "How often the control is run.", &mut self.shuffles)
                .range(1.0, 100.0),
        ]);
        fields.extend(self.scan.fields());
        fields.push(seed_field(&mut self.seed));
        fields
    }
}

impl Analysis for Compare {
    const COMMAND: &'static str = "compare";
    const TITLE: &'static str = "Compare";
    const SUMMARY: &'static str = "Sets corrections side by side: by other drugs, a gene list, tissue or covariates.";
    const PLACE: Place = Place::Tab(Step::Markers);

    fn needs(study: &Study) -> Result<()> {
        study.main.need_response().and(study.main.need_features())
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let cohort = &study.main;
        if self.shuffle == Shuffle::WithinTissue && !cohort.has_tissue {
            fail!("Shuffling within tissues needs a sample table that gives them (--samples).");
        }
        let pairs = self.scope.pairs(job, cohort, &self.scan).await?;
        let (models, list) = self.models(job, study).await?;
        let corrections: Vec<Correction> = models.iter().map(|model| model.0).collect();
        if let Some(focus) = self.focus.filter(|focus| !corrections[1..].contains(focus)) {
            fail!("The main correction (--correction) cannot be \"{}\": {}.", focus.key(), focus.requirement());
        }
        let scans = Correction::scan_all(job, &pairs, &models).await?;
        let quantiles = job.shards("Drawing", scans.iter().cloned().map(Quantiles)).await?;
        let (screen, fdr, focus, has_tissue) = (cohort.screen, self.scan.fdr, self.focus, cohort.has_tissue);
        let mut describe =
            DescribeComparison { screen, corrections, scans, quantiles, focus, list, has_tissue, fdr, control: None };
        if self.shuffle != Shuffle::None {
            let plan = (self.shuffle, self.shuffles, self.seed);
            describe.control = Some(ShuffledControl::run(job, cohort, (&pairs, &models), plan, fdr).await?);
        }
        job.value(describe).await
    }
}

impl Compare {
    /// Every model that the data allow, starting with no correction.
    async fn models(&self, job: &Job, study: &Study) -> Result<(Vec<(Correction, Model)>, ListNote)> {
        let (cohort, plain) = (&study.main, Model::default);
        let mut models = vec![(Correction::None, plain())];
        let mut glds = None;
        if can_correct(cohort).is_ok() {
            glds = Some(general_sensitivity(job, cohort, &self.scan.controls(cohort.drugs.len())).await?);
            models.push((Correction::Glds, Model { glds: glds.clone(), ..plain() }));
        }
        let list = self.gene_list(job, study).await?;
        if let ListNote::Used(summary) = &list {
            models.push((Correction::Signature, Model { covariates: Some(summary.covariates), ..plain() }));
        }
        if !self.covariates.is_empty() {
            let encode = EncodeCovariates { annotations: cohort.annotations, names: self.covariates.clone() };
            let covariates = Some(job.run(encode).await?);
            models.push((Correction::Covariates, Model { covariates, ..plain() }));
            models
                .extend(glds.is_some().then(|| (Correction::GldsAndCovariates, Model { glds, covariates, ..plain() })));
        }
        if cohort.has_tissue {
            models.push((Correction::Tissue, Model { tissue: Some(cohort.annotations), ..plain() }));
        }
        if models.len() == 1 {
            fail!(
                "There is nothing to correct by: the screen has {}, and no tissues or covariates are given. With \
                 expression data, a gene list will do. {WHERE_TO_GET_ONE}",
                counted(cohort.drugs.len(), "drug")
            );
        }
        Ok((models, list))
    }

    /// Lacking expression data must not stop the other corrections.
    async fn gene_list(&self, job: &Job, study: &Study) -> Result<ListNote> {
        let given = self.genes.given(study).is_some();
        Ok(match self.genes.genes(job, study, &self.scan).await {
            Err(why) => ListNote::Unusable(why),
            Ok(None) => ListNote::Absent,
            Ok(Some(genes)) if !given && genes.genes.len() < FEW_GENES => ListNote::TooShort(genes.genes.len()),
            Ok(Some(genes)) => match study.main.need_expression() {
                Ok(()) => ListNote::Used(GeneSummary::of(job, &study.main, genes, &self.scan).await?),
                Err(why) => ListNote::Unusable(why),
            },
        })
    }
}
