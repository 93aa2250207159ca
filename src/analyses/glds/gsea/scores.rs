//! Enrichment scores, real and permuted.

use std::ops::Range;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use crate::data::GeneSet;
use crate::glds::feature_matrix::{FeatureMatrix, gene_key};
use crate::jobs::{Stored, Task, Workspace};
use crate::order::Order;
use crate::stats::enrichment::{SetIndex, Significance};
use crate::stats::matrix::{column, dot, normalise_columns, transposed_product_f32};
use crate::stats::pca::Components;
use crate::stats::random::{generator, permutation};
use crate::text::list;
use crate::{Result, fail};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Prepared {
    expression: Stored<FeatureMatrix>,
    pub design: Stored<Design>,
    pub observed: Stored<Observed>,
    pub sets: usize,
    pub components: usize,
}

/// What a permutation needs besides the expression.
#[derive(Serialize, Deserialize)]
pub struct Design {
    index: SetIndex,
    /// Samples with expression × components, normalised.
    #[serde(with = "crate::data::raw::matrix")]
    phenotypes: DMatrix<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Observed {
    pub samples: usize,
    pub genes: Vec<String>,
    pub names: Vec<String>,
    pub members: Vec<Vec<u32>>,
    /// For each component, each gene's correlation and each set's score.
    pub correlations: Vec<Vec<f64>>,
    pub scores: Vec<Vec<f64>>,
}

#[derive(Serialize, Deserialize)]
pub struct PrepareEnrichment {
    pub expression: Stored<FeatureMatrix>,
    pub components: Stored<Components>,
    pub most: usize,
    pub sets: Stored<Vec<GeneSet>>,
    pub sizes: (usize, usize),
    pub shuffle: Option<u64>,
}

impl Task for PrepareEnrichment {
    type Output = Prepared;

    fn run(self, workspace: &Workspace) -> Result<Prepared> {
        let (expression, all) = (workspace.get(self.expression)?, workspace.get(self.components)?);
        let genes: Vec<String> = expression.features.iter().map(|feature| feature.name.clone()).collect();
        let (names, members) = usable_sets(&workspace.get(self.sets)?, &expression, self.sizes);
        if names.is_empty() {
            fail!(
                "No gene set has from {} to {} of the expression data's genes, which have names like {}. Check that \
                 both use the same kind of name, or change the sizes (--smallest-set, --largest-set).",
                self.sizes.0,
                self.sizes.1,
                list(&genes[..genes.len().min(3)], 3)
            );
        }
        let mut rows = expression.samples.clone();
        if let Some(seed) = self.shuffle {
            rows =
                permutation(rows.len(), &mut generator(seed, "gsea control", 0)).iter().map(|&at| rows[at]).collect();
        }
        let components = all.scores.ncols().min(self.most);
        let phenotypes = normalise_columns(all.scores.select_rows(&rows).resize_horizontally(components, 0.0));
        let mut correlations = vec![Vec::new(); components];
        for values in (0..genes.len()).map(|gene| expression.column(gene)) {
            (0..components).for_each(|at| correlations[at].push(dot(&values, column(&phenotypes, at))));
        }
        let index = SetIndex::new(genes.len(), &members);
        let scores = correlations.iter().map(|correlations| index.scores(correlations)).collect();
        Ok(Prepared {
            expression: self.expression,
            design: workspace.put(Design { index, phenotypes }),
            sets: names.len(),
            observed: workspace.put(Observed { samples: rows.len(), genes, names, members, correlations, scores }),
            components,
        })
    }
}

/// A name that stands twice keeps its first set, and a set of every gene has nothing to be compared with.
fn usable_sets(sets: &[GeneSet], expression: &FeatureMatrix, sizes: (usize, usize)) -> (Vec<String>, Vec<Vec<u32>>) {
    let places: rustc_hash::FxHashMap<String, usize> = expression.by_gene().into_iter().collect();
    let mut seen = std::collections::BTreeSet::new();
    let usable = sets.iter().filter(|set| seen.insert(&set.name)).filter_map(|set| {
        let place = |gene: &String| places.get(gene).or_else(|| places.get(&gene_key(gene)));
        let mut members: Vec<u32> = set.genes.iter().filter_map(place).map(|&place| place as u32).collect();
        members.order();
        members.dedup();
        (sizes.0..=sizes.1.min(places.len() - 1)).contains(&members.len()).then(|| (set.name.clone(), members))
    });
    usable.unzip()
}

#[derive(Serialize, Deserialize)]
pub struct PermuteScores {
    pub prepared: Prepared,
    pub component: usize,
    pub permutations: Range<usize>,
    pub seed: u64,
}

/// Every set's score for one permutation after another.
#[derive(Serialize, Deserialize)]
pub struct Nulls(#[serde(with = "crate::data::raw")] Vec<f32>);

impl Task for PermuteScores {
    type Output = Nulls;

    fn run(self, workspace: &Workspace) -> Result<Nulls> {
        let (expression, design) = (workspace.get(self.prepared.expression)?, workspace.get(self.prepared.design)?);
        let (phenotype, count) = (column(&design.phenotypes, self.component), self.permutations.len());
        let orders =
            self.permutations.flat_map(|run| permutation(phenotype.len(), &mut generator(self.seed, "gsea", run)));
        let shuffled = DMatrix::from_vec(phenotype.len(), count, orders.map(|row| phenotype[row] as f32).collect());
        let correlations = transposed_product_f32(&expression.values, &shuffled);
        let mut nulls = Vec::with_capacity(count * self.prepared.sets);
        for correlations in correlations.as_slice().chunks_exact(expression.features.len()) {
            let correlations: Vec<f64> = correlations.iter().map(|&r| r.into()).collect();
            nulls.extend(design.index.scores(&correlations).into_iter().map(|score| score as f32));
        }
        Ok(Nulls(nulls))
    }
}

#[derive(Serialize, Deserialize)]
pub struct JudgeScores {
    pub prepared: Prepared,
    pub component: usize,
    pub nulls: Vec<Stored<Nulls>>,
}

impl Task for JudgeScores {
    type Output = Significance;

    fn run(self, workspace: &Workspace) -> Result<Significance> {
        let (observed, nulls) = (workspace.get(self.prepared.observed)?, workspace.get_all(&self.nulls)?);
        let permuted = nulls.iter().flat_map(|nulls| nulls.0.chunks_exact(self.prepared.sets));
        Ok(Significance::new(&observed.scores[self.component], permuted))
    }
}
