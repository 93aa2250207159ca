//! One scan: every drug against every feature, under one model.
//!
//! A scan keeps eight bytes for each test. Whatever else is wanted of a test is computed again when it is wanted.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::general::{GeneralSensitivity, drug_batches};
use super::tile::ScanTile;
use crate::Result;
use crate::analyses::completion::complete;
use crate::analyses::{Block, Cohort};
use crate::completion::Completed;
use crate::data::{Annotations, Assay, Screen};
use crate::glds::scan::{Association, Test};
use crate::glds::{Preset, ScanSettings};
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::order::Order;
use crate::stats::fdr::{Evidence, FdrCurve};

/// One worker gathers and sorts a whole family of p-values, and makes a curve of them.
const BYTES_PER_TEST: u64 = 16;

/// What is tested against what.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pairs {
    pub responses: Responses,
    pub drugs: usize,
    pub blocks: Vec<Block>,
    pub test: Test,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Responses {
    Measured(Stored<Screen>),
    Completed(Stored<Completed>),
}

/// What the tests adjust for. The default is nothing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// A drug with too few controls is not tested.
    pub glds: Option<GeneralSensitivity>,
    /// Samples × covariates, for all drugs. A sample with a NaN is left out.
    pub covariates: Option<Stored<DMatrix<f64>>>,
    /// Compares samples only within the tissues that these annotations give.
    pub tissue: Option<Stored<Annotations>>,
}

/// A drug, and a feature by its block and its place there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Pair {
    pub drug: usize,
    pub block: usize,
    pub feature: usize,
}

/// The tests of some drugs against one block, drug by drug.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Shard {
    #[serde(with = "crate::data::raw")]
    pub evidence: Vec<Evidence>,
    #[serde(with = "crate::data::raw")]
    pub effects: Vec<f32>,
}

/// Where a [`Shard`] lies in a scan. Scans of the same [`Pairs`] have the same tiles.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    /// Its place in [`Scan::shards`].
    pub index: usize,
    /// How many pairs the tiles before it have.
    pub start: usize,
    pub drugs: Range<usize>,
    pub block: usize,
    pub features: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scan {
    pub pairs: Pairs,
    pub model: Model,
    pub shards: Vec<Stored<Shard>>,
    /// Each assay is a family of its own.
    pub curves: BTreeMap<Assay, Stored<FdrCurve>>,
}

/// One test in full.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub association: Association,
    pub q: f64,
}

impl Pairs {
    /// All of a cohort's drugs and features.
    pub async fn of(job: &Job, cohort: &Cohort, settings: &ScanSettings) -> Result<Self> {
        let drugs = cohort.drugs.len();
        Block::afford(job, &cohort.blocks, (drugs, "drug"), BYTES_PER_TEST)?;
        let responses = match settings.preset {
            Preset::Calibrated => Responses::Measured(cohort.screen),
            Preset::Paper => Responses::Completed(complete(job, cohort, settings.controls(drugs).method).await?),
        };
        Ok(Self { responses, drugs, blocks: cohort.blocks.clone(), test: settings.test() })
    }

    pub fn features(&self) -> usize {
        self.blocks.iter().map(|block| block.features).sum()
    }

    /// Block by block, so that a worker needs one block at a time.
    pub fn tiles(&self) -> Vec<Tile> {
        let all = (0..self.blocks.len()).flat_map(|block| drug_batches(self.drugs).map(move |drugs| (block, drugs)));
        let mut end = 0;
        let tile = |(index, (block, drugs)): (usize, (usize, Range<usize>))| {
            let (start, features) = (end, self.blocks[block].features);
            end += drugs.len() * features;
            Tile { index, start, drugs, block, features }
        };
        all.enumerate().map(tile).collect()
    }
}

impl Tile {
    /// In the order of the shard's entries.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> + use<> {
        let (block, features) = (self.block, self.features);
        self.drugs.clone().flat_map(move |drug| (0..features).map(move |feature| Pair { drug, block, feature }))
    }

    pub fn pair(&self, entry: usize) -> Pair {
        Pair { drug: self.drugs.start + entry / self.features, block: self.block, feature: entry % self.features }
    }

    pub fn entry(&self, pair: Pair) -> usize {
        (pair.drug - self.drugs.start) * self.features + pair.feature
    }
}

impl Responses {
    pub fn columns(self, workspace: &Workspace, drugs: &[usize]) -> Result<DMatrix<f64>> {
        Ok(match self {
            Self::Measured(screen) => workspace.get(screen)?.values.select_columns(drugs),
            Self::Completed(completed) => workspace.get(completed)?.values.select_columns(drugs),
        })
    }
}

/// A scan for each model. They go tile by tile together, and share most of their products.
pub async fn scans(job: &Job, stage: &str, pairs: &Pairs, models: Vec<Model>) -> Result<Vec<Scan>> {
    let tiles = pairs.tiles();
    let mut by_tile = Vec::new();
    for shards in job.shards(stage, tiles.iter().map(|tile| ScanTile::new(pairs, &models, tile))).await? {
        by_tile.push(job.fetch(shards).await?);
    }
    let shards_of = |model: usize| by_tile.iter().map(|shards| shards[model]).collect::<Vec<_>>();
    let mut families = BTreeMap::<(usize, Assay), Vec<Stored<Shard>>>::new();
    for model in 0..models.len() {
        for (tile, shard) in tiles.iter().zip(shards_of(model)) {
            families.entry((model, pairs.blocks[tile.block].assay)).or_default().push(shard);
        }
    }
    let curves = job.shards("Controlling false discoveries", families.values().cloned().map(ControlFdr)).await?;
    let scan = |(index, model): (usize, &Model)| {
        let own = families.keys().zip(&curves).filter(|(family, _)| family.0 == index);
        let curves = own.map(|(family, &curve)| (family.1, curve)).collect();
        Scan { pairs: pairs.clone(), model: model.clone(), shards: shards_of(index), curves }
    };
    Ok(models.iter().enumerate().map(scan).collect())
}

impl Scan {
    pub fn curve(&self, workspace: &Workspace, block: usize) -> Result<Arc<FdrCurve>> {
        workspace.get(self.curves[&self.pairs.blocks[block].assay])
    }

    /// The pairs whose q-value is below `fdr`, from the strongest down, with their evidence and effects.
    pub fn hits(&self, workspace: &Workspace, fdr: f64) -> Result<Vec<(Pair, Evidence, f32)>> {
        let mut hits = Vec::new();
        for tile in self.pairs.tiles() {
            let (shard, threshold) =
                (workspace.get(self.shards[tile.index])?, self.curve(workspace, tile.block)?.threshold(fdr));
            let tests = tile.pairs().zip(&shard.evidence).zip(&shard.effects);
            hits.extend(
                tests
                    .filter(|((_, evidence), _)| **evidence >= threshold)
                    .map(|((pair, &evidence), &effect)| (pair, evidence, effect)),
            );
        }
        hits.order_by_key(|hit| std::cmp::Reverse(hit.1));
        Ok(hits)
    }

    /// Computes these tests again in full. A pair that cannot be tested gives `None`.
    pub fn details(&self, workspace: &Workspace, wanted: &[Pair], intervals: bool) -> Result<Vec<Option<Detail>>> {
        let tiles = self.pairs.tiles();
        let mut by_tile = BTreeMap::<usize, Vec<usize>>::new();
        for (position, pair) in wanted.iter().enumerate() {
            let tile = tiles.partition_point(|tile| (tile.block, tile.drugs.end) <= (pair.block, pair.drug));
            by_tile.entry(tile).or_default().push(position);
        }
        let mut details = vec![None; wanted.len()];
        for (tile, positions) in by_tile {
            let tile = &tiles[tile];
            let (shard, curve) = (workspace.get(self.shards[tile.index])?, self.curve(workspace, tile.block)?);
            let pairs: Vec<Pair> = positions.iter().map(|&position| wanted[position]).collect();
            ScanTile::new(&self.pairs, std::slice::from_ref(&self.model), tile).revisit(
                workspace,
                &pairs,
                intervals,
                |index, association| {
                    let q = curve.q(shard.evidence[tile.entry(pairs[index])]).max(association.p);
                    details[positions[index]] = Some(Detail { association, q });
                },
            )?;
        }
        Ok(details)
    }
}

#[derive(Serialize, Deserialize)]
pub struct ControlFdr(Vec<Stored<Shard>>);

impl Task for ControlFdr {
    type Output = FdrCurve;

    fn run(self, workspace: &Workspace) -> Result<FdrCurve> {
        let mut family = Vec::new();
        for shard in self.0 {
            family.extend_from_slice(&workspace.get(shard)?.evidence);
        }
        Ok(FdrCurve::new(family))
    }
}
