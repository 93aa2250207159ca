//! Genes whose expression stands in for general sensitivity.

use nalgebra::DMatrix;

use super::DrugGlds;
use super::feature_matrix::FeatureMatrix;
use crate::stats::matrix::transposed_product_f32;
use crate::stats::pca::Pca;
use crate::stats::ranks::normalised_ranks;

/// For each gene, how many of these drugs have it among the `top` genes of any of their components, by absolute Spearman
/// correlation. `ranked` holds normalised ranks.
pub fn votes(ranked: &FeatureMatrix, drugs: &[DrugGlds], top: usize) -> Vec<u32> {
    let mut components = Vec::new();
    for drug in drugs {
        let ranks = normalised_ranks(&drug.covariates.select_rows(&ranked.samples));
        components.extend(ranks.iter().map(|&rank| rank as f32));
    }
    let (samples, genes) = ranked.values.shape();
    let components = DMatrix::from_vec(samples, components.len() / samples, components);
    let correlations = transposed_product_f32(&ranked.values, &components);
    let mut columns = correlations.as_slice().chunks_exact(genes);
    let mut votes = vec![0; genes];
    for drug in drugs {
        let mut chosen: Vec<u32> =
            columns.by_ref().take(drug.covariates.ncols()).flat_map(|column| strongest(column, top)).collect();
        chosen.sort_unstable();
        chosen.dedup();
        chosen.iter().for_each(|&gene| votes[gene as usize] += 1);
    }
    votes
}

fn strongest(correlations: &[f32], top: usize) -> impl Iterator<Item = u32> {
    // The bits of a float that is not negative are in the order of its value.
    let key = |(gene, correlation): (u64, &f32)| u64::from(!correlation.abs().to_bits()) << 32 | gene;
    let mut keys: Vec<u64> = (0..).zip(correlations).map(key).collect();
    if top < keys.len() {
        keys.select_nth_unstable(top);
    }
    keys.into_iter().take(top).map(|key| key as u32)
}

/// The first principal components of some genes, for all of a cohort's `samples`: NaN where expression is unknown.
/// There are no more than a quarter as many as samples with expression.
pub fn covariates(genes: &FeatureMatrix, samples: usize, components: usize) -> DMatrix<f64> {
    let count = components.min((genes.samples.len() / 4).max(1));
    let scores = Pca::of_all(genes.values.map(f64::from), count).scores;
    let mut all = DMatrix::from_element(samples, scores.ncols(), f64::NAN);
    genes.samples.iter().zip(scores.row_iter()).for_each(|(&sample, row)| all.set_row(sample, &row));
    all
}
