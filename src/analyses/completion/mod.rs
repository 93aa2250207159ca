//! Filling a screen's gaps.

mod findings;

use serde::{Deserialize, Serialize};

use self::findings::DescribeCompletion;
use super::{Analysis, Cohort, Entry, Findings, Place, Step, Study};
use crate::Result;
use crate::completion::lasso_pca::{self, PathEnd};
use crate::completion::student_em::{Parameters, joint_gaps_are_cheap};
use crate::completion::tuning::{RidgeSearch, SWEEPS, held_out_error};
use crate::completion::validation::{Hiding, Predictions, Split};
use crate::completion::{Completed, Method, Recipe};
use crate::data::Screen;
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::settings::{Field, Fields};

task_list!(Completion: TryRidge, ChooseEffort, Fill, FillFold, DescribeCompletion);

pub(super) fn entries() -> Vec<Entry> {
    vec![Entry::of::<Complete>()]
}

pub struct Complete {
    method: Method,
    ridge: Option<f64>,
    folds: usize,
    seed: u64,
}

impl Default for Complete {
    fn default() -> Self {
        Self { method: Method::default(), ridge: None, folds: 8, seed: 1 }
    }
}

impl Fields for Complete {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let folds = "Measured values are hidden in this many turns to score the method; 0 skips the scoring.";
        let ridge = "How far the auto method shrinks correlations between drugs, on this tab alone. Blank tunes it.";
        vec![
            self.method.field(),
            Field::new("ridge", "Ridge", ridge, &mut self.ridge).range(1e-4, 100.0),
            Field::new("completion-folds", "Folds", folds, &mut self.folds).range(0.0, 20.0),
            Field::new("seed", "Seed", "The same seed gives the same random splits.", &mut self.seed),
        ]
    }
}

impl Analysis for Complete {
    const COMMAND: &'static str = "complete";
    const TITLE: &'static str = "Gaps";
    const SUMMARY: &'static str = "Fills the screen's gaps from the other drugs, and shows how accurate that is.";
    const PLACE: Place = Place::Tab(Step::Screen);

    fn needs(study: &Study) -> Result<()> {
        study.main.need_response()
    }

    fn methods(&self, _: &Study) -> Option<String> {
        Some(super::report::sentences::completion(self.method, self.ridge, self.folds, self.seed))
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        if self.folds == 1 {
            crate::fail!("Cross-validation needs at least 2 folds (--completion-folds), or 0 to skip it.");
        }
        afford(job, &study.main)?;
        let screen = study.main.screen;
        let recipe = recipe(job, &study.main, self.method, self.ridge).await?;
        let completed = job.stage("Filling gaps", Fill { screen, recipe }).await?;
        let describe = |held_out| DescribeCompletion { screen, completed, recipe, held_out };
        let unscored = job.value(describe(Vec::new())).await?;
        if self.folds == 0 {
            return Ok(unscored);
        }
        job.preview(&unscored);
        let Self { folds, seed, .. } = self;
        let turns = Hiding::ALL
            .map(|hiding| (0..folds).map(move |fold| FillFold { screen, recipe, hiding, fold, folds, seed }));
        job.value(describe(job.shards("Scoring on hidden values", turns.into_iter().flatten()).await?)).await
    }
}

/// The cohort's screen without gaps.
pub async fn complete(job: &Job, cohort: &Cohort, method: Method) -> Result<Stored<Completed>> {
    afford(job, cohort)?;
    let recipe = if cohort.gaps > 0 {
        recipe(job, cohort, method, None).await?
    } else {
        Recipe::Auto(Parameters { ridge: 0.0, sweeps: 0, joint_gaps: false })
    };
    job.stage("Filling gaps", Fill { screen: cohort.screen, recipe }).await
}

/// A sweep holds at most nine copies of the screen and five square matrices of its shorter side. The components and the
/// general sensitivity that follow a completion hold less.
fn afford(job: &Job, cohort: &Cohort) -> Result<()> {
    let side = cohort.samples.min(cohort.drugs.len()) as u64;
    cohort.afford_screen(job, 9 * 8, 5 * 8 * side * side)
}

async fn recipe(job: &Job, cohort: &Cohort, method: Method, ridge: Option<f64>) -> Result<Recipe> {
    let lasso = |end| lasso_pca::check_size(cohort.drugs.len()).map(|()| Recipe::LassoPca(end));
    match method {
        Method::Auto => {
            let ridge = if let Some(ridge) = ridge { ridge } else { tune(job, cohort).await? };
            job.value(ChooseEffort { screen: cohort.screen, ridge }).await.map(Recipe::Auto)
        }
        Method::LassoPca => lasso(PathEnd::Early),
        Method::LassoPcaExact => lasso(PathEnd::Published),
    }
}

async fn tune(job: &Job, cohort: &Cohort) -> Result<f64> {
    let mut search = RidgeSearch::default();
    loop {
        let ridges = search.next((cohort.samples, cohort.drugs.len()));
        if ridges.is_empty() {
            return Ok(search.best());
        }
        let trials = ridges.iter().map(|&ridge| TryRidge { screen: cohort.screen, ridge });
        for (&ridge, error) in ridges.iter().zip(job.shards("Tuning the completion", trials).await?) {
            search.record(ridge, *job.fetch(error).await?);
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct TryRidge {
    screen: Stored<Screen>,
    ridge: f64,
}

impl Task for TryRidge {
    type Output = f64;

    fn run(self, workspace: &Workspace) -> Result<f64> {
        Ok(held_out_error(&*workspace.get(self.screen)?, self.ridge))
    }
}

#[derive(Serialize, Deserialize)]
pub struct ChooseEffort {
    screen: Stored<Screen>,
    ridge: f64,
}

impl Task for ChooseEffort {
    type Output = Parameters;

    fn run(self, workspace: &Workspace) -> Result<Parameters> {
        let joint_gaps = joint_gaps_are_cheap(&workspace.get(self.screen)?.values);
        Ok(Parameters { ridge: self.ridge, sweeps: SWEEPS, joint_gaps })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Fill {
    screen: Stored<Screen>,
    recipe: Recipe,
}

impl Task for Fill {
    type Output = Completed;

    fn run(self, workspace: &Workspace) -> Result<Completed> {
        let Screen { values, samples, drugs, .. } = &*workspace.get(self.screen)?;
        Ok(self.recipe.complete(values, [samples, drugs], &|share| workspace.report(share)))
    }
}

#[derive(Serialize, Deserialize)]
pub struct FillFold {
    screen: Stored<Screen>,
    recipe: Recipe,
    hiding: Hiding,
    fold: usize,
    folds: usize,
    seed: u64,
}

impl Task for FillFold {
    type Output = Predictions;

    fn run(self, workspace: &Workspace) -> Result<Predictions> {
        let screen = workspace.get(self.screen)?;
        let measured = &screen.values;
        let split = Split::new(measured.shape(), self.hiding, self.folds, self.seed, "validation").by_name(&screen);
        let report = |share| workspace.report(share);
        Ok(split.predict(measured, self.fold, |training, drugs| {
            let drugs: Vec<String> = drugs.iter().map(|&drug| screen.drugs[drug].clone()).collect();
            self.recipe.complete(training, [&screen.samples, &drugs], &report).values
        }))
    }
}
