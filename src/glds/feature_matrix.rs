//! Features side by side without gaps, for methods that need them all at once.

use std::collections::{BTreeMap, BTreeSet};

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use crate::data::{Assay, FeatureSet, Kind};
use crate::stats::matrix::normalise_columns;
use crate::stats::ranks::alphabetical_order;
use crate::stats::summary::{extent, mean};

/// The form in which genes of different files are compared.
pub fn gene_key(gene: &str) -> String {
    gene.to_uppercase()
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FeatureMatrix {
    /// The cohort's sample in each row.
    pub samples: Vec<usize>,
    pub features: Vec<Feature>,
    /// Samples × features.
    #[serde(with = "crate::data::raw::matrix")]
    pub values: DMatrix<f32>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Feature {
    pub name: String,
    pub gene: String,
    pub assay: Assay,
    pub kind: Kind,
}

impl FeatureMatrix {
    /// The features of `genes` (as [`gene_key`]s), or all of them.
    ///
    /// It keeps the samples that have half of the features of every assay, and then the features that vary and are
    /// known in half of those samples. A gap that is left takes the feature's mean.
    pub fn gather(sets: &[&FeatureSet], genes: Option<&BTreeSet<String>>) -> Self {
        let all = sets.iter().flat_map(|&set| (0..set.names.len()).map(move |index| (set, index)));
        let wanted: Vec<(&FeatureSet, usize)> =
            all.filter(|(set, index)| genes.is_none_or(|genes| genes.contains(&gene_key(set.gene(*index))))).collect();
        let samples = assayed_samples(&wanted);
        let (mut features, mut values) = (Vec::new(), Vec::with_capacity(wanted.len() * samples.len()));
        for (set, index) in wanted {
            let own: Vec<f64> = samples.iter().map(|&sample| set.feature(index)[sample].into()).collect();
            let ((low, high), middle) = (extent(own.iter().copied()), mean(&own));
            if low < high && 2 * own.iter().filter(|value| value.is_nan()).count() <= own.len() {
                values.extend(own.iter().map(|&value| if value.is_nan() { middle } else { value } as f32));
                let (name, gene) = (set.names[index].clone(), set.gene(index).into());
                features.push(Feature { name, gene, assay: set.assay, kind: set.kind });
            }
        }
        Self { values: DMatrix::from_vec(samples.len(), features.len(), values), samples, features }
    }

    /// Puts the rows in the order of their samples' `names`.
    pub fn by_name(mut self, names: &[String]) -> Self {
        let order = alphabetical_order(self.samples.iter().map(|&sample| &names[sample]));
        self.samples = order.iter().map(|&row| self.samples[row]).collect();
        for values in self.values.as_mut_slice().chunks_exact_mut(order.len().max(1)) {
            let sorted: Vec<f32> = order.iter().map(|&row| values[row]).collect();
            values.copy_from_slice(&sorted);
        }
        self
    }

    pub fn column(&self, feature: usize) -> Vec<f64> {
        self.values.as_slice()[feature * self.samples.len()..][..self.samples.len()].iter().map(|&v| v.into()).collect()
    }

    /// Transforms each feature, and then centres and scales it so that its product with a like vector is a correlation.
    pub fn normalised(mut self, transform: &dyn Fn(&[f64]) -> Vec<f64>) -> Self {
        for feature in 0..self.features.len() {
            let column = normalise_columns(DMatrix::from_vec(self.samples.len(), 1, transform(&self.column(feature))));
            self.values.column_mut(feature).iter_mut().zip(&column).for_each(|(old, &new)| *old = new as f32);
        }
        self
    }

    /// The first feature of each gene, by [`gene_key`].
    pub fn by_gene(&self) -> BTreeMap<String, usize> {
        let mut places = BTreeMap::new();
        for (place, feature) in self.features.iter().enumerate() {
            places.entry(gene_key(&feature.gene)).or_insert(place);
        }
        places
    }
}

fn assayed_samples(features: &[(&FeatureSet, usize)]) -> Vec<usize> {
    let samples = features.first().map_or(0, |(set, _)| set.samples);
    let mut surplus = BTreeMap::<Assay, Vec<i32>>::new();
    for (set, index) in features {
        let known_over_missing = surplus.entry(set.assay).or_insert_with(|| vec![0; samples]);
        for (sum, value) in known_over_missing.iter_mut().zip(set.feature(*index)) {
            *sum += if value.is_nan() { -1 } else { 1 };
        }
    }
    (0..samples).filter(|&sample| surplus.values().all(|assay| assay[sample] >= 0)).collect()
}
