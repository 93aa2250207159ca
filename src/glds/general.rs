//! Each sample's general sensitivity, as seen by a drug's negative controls.

use std::ops::Range;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::controls::nearest_drugs;
use super::{ControlRules, NegativeControls};
use crate::data::{BitSet, DrugTable};
use crate::stats::matrix::{column, transposed_product};
use crate::stats::pca::Pca;
use crate::stats::ranks::normalised_ranks;

/// With fewer, the components describe those drugs and nothing general.
pub const FEWEST_CONTROLS: usize = 3;

/// What all drugs' estimates share, made once from the completed screen.
#[derive(Serialize, Deserialize)]
pub struct GldsBasis {
    pca: Pca,
    #[serde(with = "crate::data::raw::matrix")]
    ranks: DMatrix<f64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DrugGlds {
    pub controls: usize,
    /// Samples × components. It has no columns when the drug has too few controls to be corrected.
    #[serde(with = "crate::data::raw::matrix")]
    pub covariates: DMatrix<f64>,
}

impl GldsBasis {
    /// It serves any rules, and is fastest for those that exclude the `nearest` drugs.
    pub fn new(completed: &DMatrix<f64>, nearest: usize) -> Self {
        let ranks = normalised_ranks(completed);
        Self { pca: Pca::new(completed.clone(), usual_controls(&ranks, nearest)), ranks }
    }

    /// The Spearman correlations of every drug (in rows) with each of `drugs`.
    pub fn correlations(&self, drugs: Range<usize>) -> DMatrix<f64> {
        transposed_product(&self.ranks, &self.ranks.columns_range(drugs))
    }

    pub fn controls(&self, drugs: Range<usize>, table: &DrugTable, rules: &ControlRules) -> Vec<NegativeControls> {
        let correlations = self.correlations(drugs.clone());
        drugs
            .enumerate()
            .map(|(index, drug)| NegativeControls::choose(drug, column(&correlations, index), table, rules))
            .collect()
    }

    /// At most `components`, and fewer where they would pass half of the controls or a quarter of the samples.
    pub fn estimate(&self, controls: &[NegativeControls], components: usize) -> Vec<DrugGlds> {
        let members: Vec<_> = controls.iter().map(NegativeControls::members).collect();
        let solved = self.pca.components_of(&members, components.min((self.ranks.nrows() / 4).max(1)));
        let trim = |(controls, scores): (usize, DMatrix<f64>)| {
            let kept = if controls < FEWEST_CONTROLS { 0 } else { scores.ncols().min(controls.div_ceil(2)) };
            DrugGlds { controls, covariates: scores.resize_horizontally(kept, 0.0) }
        };
        members.iter().map(BitSet::count).zip(solved.into_iter().map(|solved| solved.scores)).map(trim).collect()
    }
}

/// The drugs that are not among the `nearest` of most others, going by a few of those.
fn usual_controls(ranks: &DMatrix<f64>, nearest: usize) -> BitSet {
    let asked: Vec<usize> = (0..ranks.ncols()).step_by(ranks.ncols() / 64 + 1).collect();
    let (correlations, mut votes) = (transposed_product(ranks, &ranks.select_columns(&asked)), vec![0; ranks.ncols()]);
    for (index, &drug) in asked.iter().enumerate() {
        nearest_drugs(drug, column(&correlations, index), nearest).members().for_each(|other| votes[other] += 1);
    }
    BitSet::from_fn(votes.len(), |drug| 2 * votes[drug] <= asked.len())
}
