//! The tests of some drugs against one block of features.

use std::ops::Range;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::{Model, Pair, Pairs, Responses, Shard, Tile};
use crate::Result;
use crate::data::{Annotations, FeatureSet};
use crate::glds::DrugGlds;
use crate::glds::scan::{Association, Scanner, Subject, Test};
use crate::jobs::{Stored, Task, Workspace};
use crate::order::Order;
use crate::stats::fdr::{UNTESTED, evidence};

#[derive(Serialize, Deserialize)]
pub struct ScanTile {
    responses: Responses,
    drugs: Range<usize>,
    set: Stored<FeatureSet>,
    test: Test,
    models: Vec<Terms>,
}

/// A [`Model`] with only these drugs' general sensitivity, so that a change elsewhere does not rerun the tile.
#[derive(Serialize, Deserialize)]
struct Terms {
    glds: Option<Stored<Vec<DrugGlds>>>,
    covariates: Option<Stored<DMatrix<f64>>>,
    tissue: Option<Stored<Annotations>>,
}

impl ScanTile {
    /// The models that have tissues must have the same ones.
    pub fn new(pairs: &Pairs, models: &[Model], tile: &Tile) -> Self {
        let terms = |model: &Model| Terms {
            glds: model.glds.as_ref().map(|glds| glds.batches[tile.index % glds.batches.len()]),
            covariates: model.covariates,
            tissue: model.tissue,
        };
        let (drugs, set) = (tile.drugs.clone(), pairs.blocks[tile.block].set);
        Self { responses: pairs.responses, drugs, set, test: pairs.test, models: models.iter().map(terms).collect() }
    }

    /// Calls `found` with the model, the drug, the position in `features`, and the result.
    fn test(
        &self,
        workspace: &Workspace,
        (drugs, features): (&[usize], &[usize]),
        intervals: bool,
        mut found: impl FnMut(usize, usize, usize, Association),
    ) -> Result<()> {
        let responses = self.responses.columns(workspace, drugs)?;
        let load = |terms: &Terms| Ok((workspace.get_optional(terms.glds)?, workspace.get_optional(terms.covariates)?));
        let loaded = self.models.iter().map(load).collect::<Result<Vec<_>>>()?;
        let (mut subjects, mut owners) = (Vec::new(), Vec::new());
        for (response, &drug) in responses.as_slice().chunks_exact(responses.nrows()).zip(drugs) {
            for (model, (terms, (glds, shared))) in self.models.iter().zip(&loaded).enumerate() {
                let own = glds.as_ref().map(|glds| &glds[drug - self.drugs.start].covariates);
                if own.is_none_or(|own| !own.is_empty()) {
                    let columns = [own, shared.as_deref()].map(|part| part.map_or(&[][..], DMatrix::as_slice)).concat();
                    let covariates = DMatrix::from_vec(response.len(), columns.len() / response.len(), columns);
                    subjects.push(Subject { response, covariates, within_groups: terms.tissue.is_some() });
                    owners.push((model, drug));
                }
            }
        }
        let annotations = workspace.get_optional(self.models.iter().find_map(|terms| terms.tissue))?;
        let groups = annotations.and_then(|annotations| Some(annotations.tissue.as_ref()?.groups()));
        let scanner = Scanner { subjects: &subjects, groups: groups.as_deref(), test: self.test, intervals };
        scanner.scan(&*workspace.get(self.set)?, features, |subject, feature, association| {
            found(owners[subject].0, owners[subject].1, feature, association)
        });
        Ok(())
    }

    /// For a task of one model. Calls `found` with the position in `pairs` and the result.
    pub fn revisit(
        &self,
        workspace: &Workspace,
        pairs: &[Pair],
        intervals: bool,
        mut found: impl FnMut(usize, Association),
    ) -> Result<()> {
        let width = workspace.get(self.set)?.names.len();
        if !intervals && pairs.len() * 4 > self.drugs.len() * width {
            let mut all = vec![None; self.drugs.len() * width];
            self.test_all(workspace, width, |_, entry, association| all[entry] = Some(association))?;
            let entries = pairs.iter().map(|pair| all[(pair.drug - self.drugs.start) * width + pair.feature]);
            entries
                .enumerate()
                .for_each(|(index, entry)| entry.into_iter().for_each(|association| found(index, association)));
            return Ok(());
        }
        let mut order: Vec<usize> = (0..pairs.len()).collect();
        order.order_by_key(|&index| pairs[index].drug);
        for of_drug in order.chunk_by(|&a, &b| pairs[a].drug == pairs[b].drug) {
            let features: Vec<usize> = of_drug.iter().map(|&index| pairs[index].feature).collect();
            let drug = [pairs[of_drug[0]].drug];
            self.test(workspace, (&drug, &features), intervals, |_, _, position, association| {
                found(of_drug[position], association)
            })?;
        }
        Ok(())
    }

    /// Calls `found` with the model, the entry of its shard, and the result.
    fn test_all(
        &self,
        workspace: &Workspace,
        width: usize,
        mut found: impl FnMut(usize, usize, Association),
    ) -> Result<()> {
        let (drugs, features): (Vec<usize>, Vec<usize>) = (self.drugs.clone().collect(), (0..width).collect());
        self.test(workspace, (&drugs, &features), false, |model, drug, feature, association| {
            found(model, (drug - self.drugs.start) * width + feature, association);
        })
    }
}

impl Task for ScanTile {
    /// One for each model.
    type Output = Vec<Stored<Shard>>;

    fn run(self, workspace: &Workspace) -> Result<Self::Output> {
        let width = workspace.get(self.set)?.names.len();
        let entries = self.drugs.len() * width;
        let untested = Shard { evidence: vec![UNTESTED; entries], effects: vec![f32::NAN; entries] };
        let mut shards = vec![untested; self.models.len()];
        self.test_all(workspace, width, |model, entry, association| {
            shards[model].evidence[entry] = evidence(association.p);
            shards[model].effects[entry] = association.effect as f32;
        })?;
        Ok(shards.into_iter().map(|shard| workspace.put(shard)).collect())
    }
}
