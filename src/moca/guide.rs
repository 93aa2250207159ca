//! A ridge model's smoothed response, for rules to be fitted to.
//!
//! With a few dozen responders and tens of thousands of features, the rule that best fits the responders mostly fits
//! their noise. A ridge regression on all features averages that noise away but cannot be read; a rule that imitates
//! it can.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::Library;
use crate::data::BitSet;
use crate::stats::matrix::{add_scaled, column, dot};

/// In units of the mean variance of a sample's features.
const RIDGE: f64 = 5.0;
/// The ridge keeps the system well conditioned, and the result is rounded to three bits.
const STEPS: usize = 8;
/// The width of one level of weight, in standard deviations of the smoothed response.
const LEVEL: f64 = 0.6;
/// Where weights turn from negative to positive when responders are rare, in the same units.
const RARE_CENTRE: f64 = 0.35;
/// An even spread of this many features of each kind measures likeness as well as all of them.
const MOST_FEATURES_OF_A_KIND: usize = 16_384;

/// How alike every two samples are in their features. It does not depend on any response.
#[derive(Debug, Serialize, Deserialize)]
pub struct Kinship(#[serde(with = "crate::data::raw::matrix")] DMatrix<f64>);

impl Kinship {
    /// Its size grows with the square of the samples, and past this many the responders are guide enough.
    pub const MOST_SAMPLES: usize = 1_500;

    pub fn new(library: &Library) -> Self {
        let origin = |row: &usize| library.measurements[library.rows.literals[*row].measurement as usize].origin;
        let all: Vec<usize> = (0..library.rows.len()).collect();
        let kinds = all.chunk_by(|a, b| origin(a) == origin(b));
        let spread = |rows: &[usize]| {
            let kept = rows.len().min(MOST_FEATURES_OF_A_KIND);
            (0..kept).map(|place| rows[(place as u64 * rows.len() as u64 / kept as u64) as usize]).collect::<Vec<_>>()
        };
        let rows: Vec<usize> = kinds.flat_map(spread).collect();
        let samples = library.samples.len();
        let mut carried = vec![BitSet::empty(rows.len()); samples];
        for (place, &row) in rows.iter().enumerate() {
            library.rows.set(row).members().for_each(|sample| carried[sample].insert(place));
        }
        let mut shared = DMatrix::zeros(samples, samples);
        for (a, b) in (0..samples).flat_map(|a| (a..samples).map(move |b| (a, b))) {
            shared[(b, a)] = carried[a].count_shared(&carried[b]) as f64;
        }
        shared.fill_upper_triangle_with_lower_triangle();
        let variance = shared.diagonal().mean() - shared.mean();
        Self(shared / variance.max(f64::MIN_POSITIVE))
    }

    /// For each sample, a weight from −4 to 3 that says how much calling it is worth. Only `training` is looked at.
    pub fn weights(&self, training: &BitSet, scores: &[f64], responders: &BitSet) -> Vec<i8> {
        let members: Vec<usize> = training.members().collect();
        let over_training = |value: &dyn Fn(usize) -> f64| {
            let mut values = vec![0.0; training.universe()];
            members.iter().for_each(|&sample| values[sample] = value(sample));
            standardise(&mut values, &members);
            values
        };
        // The response carries more information than its cut-off, and the cut-off says which part of it matters.
        let mut target = over_training(&|sample| scores[sample].clamp(-3.0, 3.0));
        add_scaled(&mut target, 1.0, &over_training(&|sample| f64::from(u8::from(responders.contains(sample)))));
        let mut smoothed = self.times(&self.solve(target, &members), &members);
        standardise(&mut smoothed, &members);

        let centre = RARE_CENTRE * (1.0 - 2.0 * responders.count_shared(training) as f64 / members.len() as f64);
        let mut weights = vec![0; training.universe()];
        for &sample in &members {
            weights[sample] = ((smoothed[sample] - centre) / LEVEL).round().clamp(-4.0, 3.0) as i8;
        }
        weights
    }

    /// Kernel ridge coefficients by conjugate gradients, which needs nothing prepared for each training set.
    fn solve(&self, mut residual: Vec<f64>, members: &[usize]) -> Vec<f64> {
        let (mut solution, mut direction) = (vec![0.0; residual.len()], residual.clone());
        let mut squares = dot(&residual, &residual);
        for _ in 0..STEPS {
            if squares < 1e-12 {
                break;
            }
            let mut image = self.times(&direction, members);
            add_scaled(&mut image, RIDGE, &direction);
            let step = squares / dot(&direction, &image);
            add_scaled(&mut solution, step, &direction);
            add_scaled(&mut residual, -step, &image);
            let before = std::mem::replace(&mut squares, dot(&residual, &residual));
            direction.iter_mut().zip(&residual).for_each(|(way, left)| *way = left + squares / before * *way);
        }
        solution
    }

    /// The product with a vector that is centred over `members` and 0 elsewhere, as is the result.
    fn times(&self, vector: &[f64], members: &[usize]) -> Vec<f64> {
        let mut product = vec![0.0; vector.len()];
        members.iter().for_each(|&sample| product[sample] = dot(column(&self.0, sample), vector));
        centre(&mut product, members);
        product
    }
}

fn centre(values: &mut [f64], members: &[usize]) {
    let mean = values.iter().sum::<f64>() / members.len() as f64;
    members.iter().for_each(|&sample| values[sample] -= mean);
}

fn standardise(values: &mut [f64], members: &[usize]) {
    centre(values, members);
    let spread = (dot(values, values) / members.len() as f64).sqrt().max(1e-12);
    values.iter_mut().for_each(|value| *value /= spread);
}
