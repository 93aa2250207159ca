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
    glds: Option<Stored<Vec<DrugGlds>>>,
    covariates: Option<Stored<DMatrix<f64>>>,
    tissue: Option<Stored<Annotations>>,
}

impl ScanTile {
    pub fn new(pairs: &Pairs, model: &Model, tile: &Tile) -> Self {
        let glds = model.glds.as_ref().map(|glds| glds.batches[tile.index % glds.batches.len()]);
        let (Pairs { responses, test, .. }, Model { covariates, tissue, .. }) = (pairs, model);
        let (drugs, set) = (tile.drugs.clone(), pairs.blocks[tile.block].set);
        Self { responses: *responses, drugs, set, test: *test, glds, covariates: *covariates, tissue: *tissue }
    }

    /// Calls `found` with the drug, the position in `features`, and the result.
    fn test(
        &self,
        workspace: &Workspace,
        (drugs, features): (&[usize], &[usize]),
        intervals: bool,
        mut found: impl FnMut(usize, usize, Association),
    ) -> Result<()> {
        let (glds, shared) = (workspace.get_optional(self.glds)?, workspace.get_optional(self.covariates)?);
        let own = |drug: usize| glds.as_ref().map(|glds| &glds[drug - self.drugs.start].covariates);
        let drugs: Vec<usize> =
            drugs.iter().copied().filter(|&drug| own(drug).is_none_or(|own| !own.is_empty())).collect();
        let responses = self.responses.columns(workspace, &drugs)?;
        let subject = |(response, &drug): (_, &usize)| {
            let columns: Vec<f64> =
                own(drug).into_iter().chain(shared.as_deref()).flat_map(DMatrix::as_slice).copied().collect();
            Subject {
                response,
                covariates: DMatrix::from_vec(responses.nrows(), columns.len() / responses.nrows(), columns),
            }
        };
        let subjects: Vec<Subject> =
            responses.as_slice().chunks_exact(responses.nrows()).zip(&drugs).map(subject).collect();
        let groups =
            workspace.get_optional(self.tissue)?.and_then(|annotations| Some(annotations.tissue.as_ref()?.groups()));
        let scanner = Scanner { subjects: &subjects, groups: groups.as_deref(), test: self.test, intervals };
        scanner.scan(&*workspace.get(self.set)?, features, |subject, feature, association| {
            found(drugs[subject], feature, association)
        });
        Ok(())
    }

    /// Calls `found` with the position in `pairs` and the result.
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
            self.test_all(workspace, width, |entry, association| all[entry] = Some(association))?;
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
            self.test(workspace, (&drug, &features), intervals, |_, position, association| {
                found(of_drug[position], association)
            })?;
        }
        Ok(())
    }

    fn test_all(&self, workspace: &Workspace, width: usize, mut found: impl FnMut(usize, Association)) -> Result<()> {
        let (drugs, features): (Vec<usize>, Vec<usize>) = (self.drugs.clone().collect(), (0..width).collect());
        self.test(workspace, (&drugs, &features), false, |drug, feature, association| {
            found((drug - self.drugs.start) * width + feature, association);
        })
    }
}

impl Task for ScanTile {
    type Output = Shard;

    fn run(self, workspace: &Workspace) -> Result<Shard> {
        let width = workspace.get(self.set)?.names.len();
        let entries = self.drugs.len() * width;
        let mut shard = Shard { evidence: vec![UNTESTED; entries], effects: vec![f32::NAN; entries] };
        self.test_all(workspace, width, |entry, association| {
            shard.evidence[entry] = evidence(association.p);
            shard.effects[entry] = association.effect as f32;
        })?;
        Ok(shard)
    }
}
