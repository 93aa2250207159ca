//! An elastic net for each drug, with general sensitivity as covariates that are never shrunk.

mod findings;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

pub use self::findings::DescribeNets;
use super::features::{Form, Scope, gather};
use super::{can_correct, only, seed_field};
use crate::Result;
use crate::analyses::markers::{GeneralSensitivity, general_sensitivity};
use crate::analyses::{Analysis, Findings, Place, Step, Study};
use crate::data::{Kind, Screen};
use crate::glds::ScanSettings;
use crate::glds::feature_matrix::FeatureMatrix;
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::order::Order;
use crate::settings::{Control, Field, Fields, Source};
use crate::stats::elastic_net::{Penalty, tune};
use crate::stats::matrix::column;
use crate::stats::random::{folds, generator};
use crate::stats::summary::standard_deviation;

const FOLDS: usize = 10;
const FEWEST_SAMPLES: usize = 2 * FOLDS;

pub struct ElasticNet {
    drug: String,
    scope: Scope,
    all_drugs: bool,
    alpha: f64,
    scan: ScanSettings,
    seed: u64,
}

impl Default for ElasticNet {
    fn default() -> Self {
        let (drug, scope, scan) = Default::default();
        Self { drug, scope, all_drugs: false, alpha: 0.5, scan, seed: 1 }
    }
}

impl Fields for ElasticNet {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let drug = Field::new("drug", "Drug", "The drug to model. Blank is the first.", &mut self.drug);
        let alpha = "1 is the lasso, which keeps few features; lower values share weight between correlated ones.";
        let mut fields = vec![
            drug.control(Control::Pick(Source::Drug)).primary(),
            self.scope.field(),
            Field::new("all-drugs", "Every drug", "Also fits every other drug, for the tables.", &mut self.all_drugs),
            Field::new("alpha", "Alpha", alpha, &mut self.alpha).range(0.05, 1.0),
        ];
        let correction = ["fewest-carriers", "components", "exclude-nearest", "method", "bar-control", "allow-control"];
        fields.extend(only(&mut self.scan, &correction));
        fields.push(seed_field(&mut self.seed));
        fields
    }
}

impl Analysis for ElasticNet {
    const COMMAND: &'static str = "elastic-net";
    const TITLE: &'static str = "Elastic net";
    const SUMMARY: &'static str = "Predicts a drug's response from many features at once, beyond general sensitivity.";
    const PLACE: Place = Place::Tab(Step::Markers);

    fn needs(study: &Study) -> Result<()> {
        study.main.need_response().and(study.main.need_features())
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let (cohort, screen) = (&study.main, study.main.screen);
        let shown = if self.drug.is_empty() { 0 } else { cohort.drug(&self.drug)? };
        let features = gather(job, cohort, self.scope.narrow(cohort)?.blocks, Form::Plain).await?;
        let mut glds = None;
        if can_correct(cohort).is_ok() {
            glds = Some(general_sensitivity(job, cohort, &self.scan.controls(cohort.drugs.len())).await?);
        }
        let (alpha, seed, fewest_carriers) = (self.alpha, self.seed, self.scan.test().fewest_carriers);
        let others = (0..cohort.drugs.len()).filter(|&drug| self.all_drugs && drug != shown);
        let fit = |drug| FitNet { screen, features, glds: glds.clone(), drug, alpha, fewest_carriers, seed };
        let nets = job.shards("Fitting the elastic net", std::iter::once(shown).chain(others).map(fit)).await?;
        job.value(DescribeNets { screen, features, nets }).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct FitNet {
    screen: Stored<Screen>,
    features: Stored<FeatureMatrix>,
    glds: Option<GeneralSensitivity>,
    drug: usize,
    alpha: f64,
    fewest_carriers: usize,
    seed: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Net {
    covariates: usize,
    candidates: usize,
    /// From the heaviest down: the feature, its weight for one unit, and its weight for one standard deviation.
    weights: Vec<(usize, f64, f64)>,
    /// Each penalty with its held-out mean squared error, and the step chosen.
    path: Vec<(f64, f64)>,
    best: usize,
    /// These four go together. The predictions are held out; the baseline's are by the covariates alone.
    samples: Vec<usize>,
    measured: Vec<f64>,
    predicted: Vec<f64>,
    baseline: Vec<f64>,
}

impl Task for FitNet {
    /// The drug, and its model or why it has none.
    type Output = (usize, Result<Net, String>);

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        let screen = workspace.get(self.screen)?;
        let covariates = match &self.glds {
            Some(glds) => glds.of_drug(workspace, self.drug)?.covariates,
            None => DMatrix::zeros(screen.samples.len(), 0),
        };
        Ok((self.drug, self.fit(screen.response(self.drug), &covariates, &*workspace.get(self.features)?)))
    }
}

impl FitNet {
    fn fit(&self, response: &[f64], covariates: &DMatrix<f64>, features: &FeatureMatrix) -> Result<Net, String> {
        let known = features.samples.iter().copied().enumerate().filter(|&(_, sample)| !response[sample].is_nan());
        let (rows, samples): (Vec<usize>, Vec<usize>) = known.unzip();
        let measured: Vec<f64> = samples.iter().map(|&sample| response[sample]).collect();
        if samples.len() < FEWEST_SAMPLES {
            return Err(format!(
                "only {} of its samples have features, and {FEWEST_SAMPLES} are needed",
                samples.len()
            ));
        }
        if measured.iter().all(|&value| value == measured[0]) {
            return Err("its response is the same in every sample".into());
        }
        let unpenalised = covariates.ncols().min(samples.len() / 4);
        let mut values: Vec<f64> = covariates.columns(0, unpenalised).select_rows(&samples).data.into();
        values.reserve((features.features.len() + 1) * samples.len());
        let mut candidates = Vec::new();
        for (index, feature) in features.features.iter().enumerate() {
            let own = rows.iter().map(|&row| f64::from(features.values[(row, index)]));
            let carriers = own.clone().filter(|&value| value > 0.5).count();
            if feature.kind != Kind::Binary || carriers.min(rows.len() - carriers) >= self.fewest_carriers {
                values.extend(own);
                candidates.push(index);
            }
        }
        if candidates.is_empty() {
            return Err("no feature has enough carriers among its samples".into());
        }
        values.extend(&measured);
        let data = DMatrix::from_vec(samples.len(), unpenalised + candidates.len() + 1, values);
        let folds = folds(samples.len(), FOLDS, &mut generator(self.seed, "elastic net", 0));
        let tuning = tune(&data, Penalty { alpha: self.alpha, unpenalised, ..Penalty::LASSO }, &folds);
        let best = tuning.best();
        let chosen = tuning.path[best].weights.iter().filter(|weight| weight.0 >= unpenalised);
        let scaled = |&(at, weight): &(usize, f64)| {
            (candidates[at - unpenalised], weight, weight * standard_deviation(column(&data, at)))
        };
        let mut weights: Vec<_> = chosen.map(scaled).collect();
        weights.order_by(|a, b| b.2.abs().total_cmp(&a.2.abs()));
        let path = tuning.path.iter().enumerate().map(|(step, fit)| (fit.lambda, tuning.error(step))).collect();
        let (candidates, predicted, baseline) = (candidates.len(), tuning.held_out(), tuning.baseline);
        Ok(Net { covariates: unpenalised, candidates, weights, path, best, samples, measured, predicted, baseline })
    }
}
