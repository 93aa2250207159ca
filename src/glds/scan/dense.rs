//! The sums of dense features, as matrix products.
//!
//! The fits of one response have most of their vectors in common, up to linear combination: the same covariates, the
//! same response. So features are multiplied only by a frame that spans them all, which halves the work of four fits.

use std::ops::Range;

use nalgebra::DMatrix;

use super::fit::{Fit, Samples, Sums};
use crate::data::BitSet;
use crate::stats::matrix::{add_scaled, column, column_mut, dot, product, sum, transposed_product};

/// So many features at a time stay in the processor's cache.
const FEATURES_AT_ONCE: usize = 256;
/// What is left of a vector is rounding error when it has less than this share of its squares.
const SPANNED: f64 = 1e-26;

/// Each of `families` is a run of `fits` that have the same rows.
pub fn by_products(
    samples: &Samples,
    fits: &[Fit],
    families: &[Range<usize>],
    features: &[&[f32]],
    mut found: impl FnMut(usize, usize, Sums),
) {
    let (rows, groups) = (samples.order.len(), samples.groups.len());
    let mut directions = Vec::new();
    let frames: Vec<Frame> =
        families.iter().map(|family| Frame::new(samples, &fits[family.clone()], &mut directions)).collect();
    let directions = DMatrix::from_vec(rows, directions.len() / rows.max(1), directions);
    let masks = DMatrix::from_fn(rows, frames.len(), |row, frame| f64::from(frames[frame].measured.contains(row)));
    // Each group's totals are kept for all features at hand.
    let at_once = (64 * FEATURES_AT_ONCE / groups.max(1)).clamp(4, FEATURES_AT_ONCE);
    for (chunk, features) in features.chunks(at_once).enumerate() {
        let (mut centred, nonzero) = centre(samples, features);
        let along = transposed_product(&directions, &centred);
        let total = |rows: &Range<usize>| {
            transposed_product(&masks.rows_range(rows.clone()), &centred.rows_range(rows.clone()))
        };
        let totals: Vec<DMatrix<f64>> = samples.groups.iter().map(total).collect();
        centred.as_mut_slice().iter_mut().for_each(|value| *value *= *value);
        let squares = transposed_product(&masks, &centred);
        for (index, (frame, family)) in frames.iter().zip(families).enumerate() {
            let mut coordinates = Vec::with_capacity(frame.weights.ncols() * features.len());
            for feature in 0..features.len() {
                coordinates.extend(totals.iter().map(|totals| column(totals, feature)[index]));
                coordinates.extend_from_slice(&column(&along, feature)[frame.directions.clone()]);
            }
            let coordinates = DMatrix::from_vec(frame.weights.ncols(), features.len(), coordinates);
            let products = product(&frame.weights, &coordinates);
            for (feature, nonzero) in nonzero.iter().enumerate() {
                let (carriers, squares) = (nonzero.count_shared(frame.measured), squares[(index, feature)]);
                let (totals, mut products) = (&column(&coordinates, feature)[..groups], column(&products, feature));
                for number in family.clone() {
                    let (fit, own) = (&fits[number], products.split_off(..fits[number].width()).unwrap_or_default());
                    let by_groups = match &fit.group_shares[..] {
                        [share] => totals.iter().sum::<f64>().powi(2) * share,
                        shares => totals.iter().zip(shares).map(|(total, share)| total * total * share).sum(),
                    };
                    found(number, chunk * at_once + feature, Sums::new(carriers, squares, by_groups, own));
                }
            }
        }
    }
}

/// A family's vectors, each as a sum of the groups' indicators and of a few orthonormal directions.
struct Frame<'a> {
    measured: &'a BitSet,
    /// Their places among all frames' directions.
    directions: Range<usize>,
    /// A row for each vector, and a column for each group and then each direction.
    weights: DMatrix<f64>,
}

impl<'a> Frame<'a> {
    /// Appends its directions to `all`, with 0 in the rows that were not measured.
    fn new(samples: &Samples, family: &'a [Fit], all: &mut Vec<f64>) -> Self {
        let (measured, rows) = (&family[0].measured, family[0].measured.members().collect::<Vec<_>>());
        let place = |row: usize| rows.partition_point(|&measured| measured < row);
        let groups: Vec<Range<usize>> = samples.groups.iter().map(|rows| place(rows.start)..place(rows.end)).collect();
        let (mut directions, mut weights) = (Vec::<Vec<f64>>::new(), Vec::new());
        for vector in family.iter().flat_map(Fit::vectors) {
            let mut rest = vector.to_vec();
            let remove_mean = |group: &Range<usize>| {
                let mean = sum(&rest[group.clone()]) / group.len().max(1) as f64;
                rest[group.clone()].iter_mut().for_each(|value| *value -= mean);
                mean
            };
            let mut own: Vec<f64> = groups.iter().map(remove_mean).collect();
            for direction in &directions {
                let along = dot(&rest, direction);
                add_scaled(&mut rest, -along, direction);
                own.push(along);
            }
            let squares = dot(&rest, &rest);
            if squares > SPANNED * dot(vector, vector) {
                let (length, scale) = (squares.sqrt(), 1.0 / squares.sqrt());
                rest.iter_mut().for_each(|value| *value *= scale);
                directions.push(rest);
                own.push(length);
            }
            weights.push(own);
        }

        let (height, first) = (measured.universe(), all.len() / measured.universe());
        all.resize(height * (first + directions.len()), 0.0);
        for (target, direction) in all.chunks_exact_mut(height).skip(first).zip(&directions) {
            rows.iter().zip(direction).for_each(|(&row, &value)| target[row] = value);
        }
        let weight = |vector: usize, term: usize| weights[vector].get(term).copied().unwrap_or(0.0);
        Self {
            measured,
            directions: first..first + directions.len(),
            weights: DMatrix::from_fn(weights.len(), groups.len() + directions.len(), weight),
        }
    }
}

/// Centring keeps the later subtraction of squares from losing digits. Also gives the rows that were not 0.
fn centre(samples: &Samples, features: &[&[f32]]) -> (DMatrix<f64>, Vec<BitSet>) {
    let mut nonzero = Vec::with_capacity(features.len());
    let mut centred = DMatrix::zeros(samples.order.len(), features.len());
    for (feature, values) in features.iter().enumerate() {
        let target = column_mut(&mut centred, feature);
        target.iter_mut().zip(&samples.order).for_each(|(target, &sample)| *target = values[sample].into());
        nonzero.push(BitSet::of(target, |value| value != 0.0));
        let mean = sum(target) / target.len() as f64;
        target.iter_mut().for_each(|value| *value -= mean);
    }
    (centred, nonzero)
}
