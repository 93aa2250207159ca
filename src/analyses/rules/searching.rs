//! One drug's search, its cross-validation and its permutations, as tasks.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::prepare::Prepared;
use crate::Result;
use crate::analyses::Cohort;
use crate::data::DrugTable;
use crate::jobs::{Job, Stored, Task, Workspace, batches};
use crate::moca::permutation::{Null, Permuted};
use crate::moca::search::Partner;
use crate::moca::validation::{FOLDS, Fold, Validation};
use crate::moca::{Confusion, Fit, Kinship, Learner, Library, Outcome, Plan, Problem, Rule, SearchSettings};
use crate::settings::{Field, Fields};

/// After this many permutations, a search whose p-value is above [`PLAINLY_CHANCE`] is not permuted further.
const FIRST_ROUND: usize = 100;
const PLAINLY_CHANCE: f64 = 0.3;

/// How hard a search is checked.
pub struct Checks {
    pub permutations: usize,
    pub repeats: usize,
}

impl Default for Checks {
    fn default() -> Self {
        Self { permutations: 1000, repeats: 5 }
    }
}

impl Fields for Checks {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let permutations = "The whole search is run on this many shuffled responses to give p_search; 0 skips that.";
        let repeats = "How many times five-fold cross-validation is repeated.";
        vec![
            Field::new("rule-permutations", "Permutations", permutations, &mut self.permutations).range(0.0, 100_000.0),
            Field::new("rule-repeats", "Cross-validation repeats", repeats, &mut self.repeats).range(1.0, 100.0),
        ]
    }
}

/// The handles of a [`Problem`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Posed {
    library: Stored<Library>,
    kinship: Option<Stored<Kinship>>,
    outcome: Stored<Outcome>,
    plan: Stored<Plan>,
    /// How many searches make a task of a good length.
    searches_in_a_task: usize,
}

impl Posed {
    pub async fn new(
        job: &Job,
        (cohort, prepared): (&Cohort, &Prepared),
        (drug, outcome): (usize, Stored<Outcome>),
        settings: &SearchSettings,
    ) -> Result<Self> {
        let &Prepared { library, size, fewest_carriers, .. } = prepared;
        let plan = MakePlan { library, table: cohort.drug_table, drug, settings: settings.clone(), fewest_carriers };
        let (plan, kinship) = (job.run(plan).await?, Self::kinship(job, prepared, settings).await?);
        let words = size.rows.saturating_mul(size.samples.div_ceil(64));
        Ok(Self { library, kinship, outcome, plan, searches_in_a_task: (8_000_000 / words).clamp(1, 25) })
    }

    pub async fn kinship(job: &Job, prepared: &Prepared, settings: &SearchSettings) -> Result<Option<Stored<Kinship>>> {
        if !settings.is_guided() || prepared.size.samples > Kinship::MOST_SAMPLES {
            return Ok(None);
        }
        job.stage("Comparing samples", MeasureKinship(prepared.library)).await.map(Some)
    }

    pub async fn fit(self, job: &Job) -> Result<Stored<Fit>> {
        job.stage("Searching", FitRules(self)).await
    }

    pub async fn validate(self, job: &Job, checks: &Checks) -> Result<Stored<Validation>> {
        let folds = (0..checks.repeats * FOLDS).map(|index| RunFold { posed: self, index });
        job.run(MergeFolds { posed: self, folds: job.shards("Cross-validating", folds).await? }).await
    }

    pub async fn permute(self, job: &Job, checks: &Checks, within_tissue: bool) -> Result<Option<Stored<Null>>> {
        let stage = if within_tissue { "Permuting within tissues" } else { "Permuting" };
        let (first, fit) = (checks.permutations.min(FIRST_ROUND), job.run(FitRules(self)).await?);
        let (mut done, mut null) = (Vec::new(), None);
        for round in [0..first, first..checks.permutations].into_iter().filter(|round| !round.is_empty()) {
            let shards = batches(round.len(), self.searches_in_a_task).map(|batch| Permute {
                posed: self,
                indices: round.start + batch.start..round.start + batch.end,
                within_tissue,
            });
            done.extend(job.shards(stage, shards).await?);
            let (merged, least_p) = job.value(MergePermutations { posed: self, fit, batches: done.clone() }).await?;
            null = Some(merged);
            if least_p > PLAINLY_CHANCE {
                break;
            }
        }
        Ok(null)
    }

    pub fn with<T>(self, workspace: &Workspace, work: impl FnOnce(Problem) -> Result<T>) -> Result<T> {
        let (library, kinship) = (workspace.get(self.library)?, workspace.get_optional(self.kinship)?);
        let (outcome, plan) = (workspace.get(self.outcome)?, workspace.get(self.plan)?);
        work(Problem { library: &library, kinship: kinship.as_deref(), outcome: &outcome, plan: &plan })
    }

    fn with_learner<T>(self, workspace: &Workspace, work: impl FnOnce(Learner) -> T) -> Result<T> {
        self.with(workspace, |problem| Ok(work(Learner::new(problem, &problem.outcome.measured))))
    }
}

#[derive(Serialize, Deserialize)]
pub struct MeasureKinship(Stored<Library>);

impl Task for MeasureKinship {
    type Output = Kinship;

    fn run(self, workspace: &Workspace) -> Result<Kinship> {
        Ok(Kinship::new(&*workspace.get(self.0)?))
    }
}

#[derive(Serialize, Deserialize)]
pub struct MakePlan {
    library: Stored<Library>,
    table: Stored<DrugTable>,
    drug: usize,
    settings: SearchSettings,
    fewest_carriers: usize,
}

impl Task for MakePlan {
    type Output = Plan;

    fn run(self, workspace: &Workspace) -> Result<Plan> {
        let table = workspace.get(self.table)?;
        let targets = table.drugs.get(self.drug).map_or(&[][..], |drug| &drug.targets);
        Plan::new(self.settings, &*workspace.get(self.library)?, targets, self.fewest_carriers)
    }
}

#[derive(Serialize, Deserialize)]
pub struct FitRules(Posed);

impl Task for FitRules {
    type Output = Fit;

    fn run(self, workspace: &Workspace) -> Result<Fit> {
        self.0.with_learner(workspace, |mut learner| learner.fit())
    }
}

#[derive(Serialize, Deserialize)]
pub struct FindPartners(pub Posed);

impl Task for FindPartners {
    /// None unless the search is anchored.
    type Output = Option<Vec<Partner>>;

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        let anchored = !workspace.get(self.0.plan)?.anchors.is_empty();
        anchored.then(|| self.0.with_learner(workspace, |mut learner| learner.partners())).transpose()
    }
}

#[derive(Serialize, Deserialize)]
pub struct TradeOff(pub Posed);

impl Task for TradeOff {
    type Output = (Vec<(Rule, Confusion)>, u64);

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        self.0.with_learner(workspace, |mut learner| learner.trade_offs())
    }
}

#[derive(Serialize, Deserialize)]
pub struct RunFold {
    posed: Posed,
    index: usize,
}

impl Task for RunFold {
    type Output = Fold;

    fn run(self, workspace: &Workspace) -> Result<Fold> {
        self.posed.with(workspace, |problem| Ok(Fold::nested(problem, self.index)))
    }
}

#[derive(Serialize, Deserialize)]
pub struct MergeFolds {
    posed: Posed,
    folds: Vec<Stored<Fold>>,
}

impl Task for MergeFolds {
    type Output = Validation;

    fn run(self, workspace: &Workspace) -> Result<Validation> {
        let folds = workspace.get_all(&self.folds)?;
        self.posed
            .with(workspace, |problem| Ok(Validation::new(problem, &Vec::from_iter(folds.iter().map(Arc::as_ref)))))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Permute {
    posed: Posed,
    indices: Range<usize>,
    within_tissue: bool,
}

impl Task for Permute {
    type Output = Permuted;

    fn run(self, workspace: &Workspace) -> Result<Permuted> {
        let report = |share| workspace.report(share);
        self.posed.with(workspace, |problem| Ok(Permuted::run(problem, self.indices, self.within_tissue, &report)))
    }
}

#[derive(Serialize, Deserialize)]
pub struct MergePermutations {
    posed: Posed,
    fit: Stored<Fit>,
    batches: Vec<Stored<Permuted>>,
}

impl Task for MergePermutations {
    /// With the p-value of the search as a whole.
    type Output = (Stored<Null>, f64);

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        let (fit, batches) = (workspace.get(self.fit)?, workspace.get_all(&self.batches)?);
        let slots = self.posed.with(workspace, |problem| Ok(problem.slots()))?;
        let null = Null::new(slots, &fit, &Vec::from_iter(batches.iter().map(Arc::as_ref)));
        let least_p = null.least_p(&fit);
        Ok((workspace.put(null), least_p))
    }
}
