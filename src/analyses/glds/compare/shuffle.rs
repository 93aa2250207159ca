//! The shuffled control. Features move between samples; responses and covariates stay together.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::figures::{Curve, Quantiles};
use super::{Agreement, Correction};
use crate::Result;
use crate::analyses::Cohort;
use crate::analyses::markers::{Model, Pairs, Scan};
use crate::data::{Annotations, FeatureSet, Screen};
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::settings::Choice;
use crate::stats::random::{generator, permutation_within};
use crate::stats::ranks::alphabetical_order;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Shuffle {
    #[default]
    None,
    Free,
    WithinTissue,
}

impl Choice for Shuffle {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::None, "none", "None"),
        (Self::Free, "free", "Between all samples"),
        (Self::WithinTissue, "within-tissue", "Within each tissue"),
    ];
}

#[derive(Serialize, Deserialize)]
pub struct ShuffledControl {
    pub shuffle: Shuffle,
    /// For each run, each model's hits.
    pub hits: Vec<Vec<usize>>,
    /// Of each model in the first run.
    pub quantiles: Vec<Curve>,
}

impl ShuffledControl {
    pub async fn run(
        job: &Job,
        cohort: &Cohort,
        (pairs, models): (&Pairs, &[(Correction, Model)]),
        (shuffle, runs, seed): (Shuffle, usize, u64),
        fdr: f64,
    ) -> Result<Self> {
        let mut control = Self { shuffle, hits: Vec::new(), quantiles: Vec::new() };
        let tissue = (shuffle == Shuffle::WithinTissue).then_some(cohort.annotations);
        for run in 0..runs {
            job.report("Testing shuffled features", run as f64 / runs as f64);
            let (job, mut pairs) = (job.scratch(), pairs.clone());
            let shuffled = job
                .shards(
                    "",
                    pairs.blocks.iter().map(|block| ShuffleBlock {
                        set: block.set,
                        screen: cohort.screen,
                        tissue,
                        seed,
                        run,
                    }),
                )
                .await?;
            pairs.blocks.iter_mut().zip(shuffled).for_each(|(block, set)| block.set = set);
            let scans = Correction::scan_all(&job, &pairs, models).await?;
            for scan in scans.iter().filter(|_| run == 0) {
                control.quantiles.push(job.value(Quantiles(scan.clone())).await?);
            }
            control.hits.push(job.value(CountHits { scans, fdr }).await?);
        }
        Ok(control)
    }
}

#[derive(Serialize, Deserialize)]
pub struct ShuffleBlock {
    set: Stored<FeatureSet>,
    screen: Stored<Screen>,
    tissue: Option<Stored<Annotations>>,
    seed: u64,
    run: usize,
}

impl Task for ShuffleBlock {
    type Output = FeatureSet;

    fn run(self, workspace: &Workspace) -> Result<FeatureSet> {
        let set = workspace.get(self.set)?;
        let tissues = workspace.get_optional(self.tissue)?.and_then(|all| Some(all.tissue.as_ref()?.groups()));
        let by_name = alphabetical_order(workspace.get(self.screen)?.samples.iter());
        // A value moves only to a sample that was assayed too, so that every test keeps its samples.
        let mut orders = BTreeMap::new();
        let mut values = Vec::with_capacity(set.values.len());
        for feature in 0..set.names.len() {
            let order = orders.entry(set.assayed(feature)).or_insert_with_key(|assayed| {
                let group =
                    |at: usize| if assayed.contains(at) { 1 + tissues.as_ref().map_or(0, |of| of[at]) } else { 0 };
                let groups: Vec<usize> = by_name.iter().copied().map(group).collect();
                let moves = permutation_within(&groups, &mut generator(self.seed, "shuffled control", self.run));
                let mut order = vec![0; set.samples];
                by_name.iter().zip(moves).for_each(|(&sample, source)| order[sample] = by_name[source]);
                order
            });
            values.extend(order.iter().map(|&source| set.feature(feature)[source]));
        }
        Ok(FeatureSet { names: set.names.clone(), values, sites: Vec::new(), ..*set })
    }
}

#[derive(Serialize, Deserialize)]
pub struct CountHits {
    scans: Vec<Scan>,
    fdr: f64,
}

impl Task for CountHits {
    type Output = Vec<usize>;

    fn run(self, workspace: &Workspace) -> Result<Vec<usize>> {
        let agreement = Agreement::new(workspace, &self.scans, self.fdr)?;
        Ok((0..self.scans.len()).map(|scan| agreement.hits(scan)).collect())
    }
}
