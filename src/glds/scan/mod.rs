//! Regressing many responses on many features, one feature at a time.
//!
//! The response is projected off the covariates once. A feature then needs only its sums against that residual and
//! against the covariates' basis: additions over the carriers of a mutation, or one matrix product for expression.

mod binary;
mod dense;
mod fit;

use std::collections::BTreeMap;
use std::ops::Range;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use self::fit::{Fit, Samples};
use crate::data::{BitSet, FeatureSet, Kind};
use crate::order::runs;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Test {
    /// Tests the normal scores of the residuals, so that a few extreme responses cannot make a hit.
    pub normal_scores: bool,
    pub fewest_carriers: usize,
}

/// One drug under one model. Samples with NaN in the response or a covariate are left out.
pub struct Subject<'a> {
    pub response: &'a [f64],
    /// Samples × covariates.
    pub covariates: DMatrix<f64>,
    /// Whether each of [`Scanner::groups`] gets a mean of its own.
    pub within_groups: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Association {
    pub samples: usize,
    /// Samples whose value is not 0.
    pub carriers: usize,
    /// In the response's units, for carrying the feature or for one unit more of it.
    pub effect: f64,
    pub p: f64,
    /// The effect's 95% interval, if asked for. It allows carriers and the rest to differ in spread.
    pub interval: Option<(f64, f64)>,
}

/// Fewer features do not repay the setting up of a matrix product.
const FEWEST_FOR_PRODUCTS: usize = 8;

pub struct Scanner<'a> {
    /// Those of one response share much of their work if they stand together.
    pub subjects: &'a [Subject<'a>],
    /// A group for each sample, such as its tissue.
    pub groups: Option<&'a [usize]>,
    pub test: Test,
    /// Intervals cost some fifty times as much as the tests.
    pub intervals: bool,
}

impl Scanner<'_> {
    /// Calls `found` with the positions in `subjects` and in `features` of each pair that can be tested.
    pub fn scan(&self, set: &FeatureSet, features: &[usize], mut found: impl FnMut(usize, usize, Association)) {
        // Features that were assayed in the same samples share their fits.
        let mut patterns = BTreeMap::<BitSet, Vec<usize>>::new();
        for (position, &feature) in features.iter().enumerate() {
            patterns.entry(set.assayed(feature)).or_default().push(position);
        }
        for (assayed, positions) in patterns {
            let samples = Samples::new(&assayed, self.groups);
            let fit = |(index, subject)| Some((index, Fit::new(&samples, subject, self.test)?));
            let (subjects, fits): (Vec<usize>, Vec<Fit>) = self.subjects.iter().enumerate().filter_map(fit).unzip();
            let regressions: Vec<_> = fits.iter().filter(|_| self.intervals).map(Fit::regression).collect();
            let values: Vec<&[f32]> = positions.iter().map(|&position| set.feature(features[position])).collect();
            let mut finish = |fit: usize, feature: usize, sums| {
                let Some(mut association) = fits[fit].test(sums, set.kind == Kind::Binary) else { return };
                if let Some(Some(regression)) = regressions.get(fit) {
                    association.interval =
                        regression.estimate(&fits[fit].select(values[feature])).map(|found| found.interval);
                }
                found(subjects[fit], positions[feature], association);
            };
            if set.kind == Kind::Binary {
                binary::over_carriers(&samples, &fits, &values, finish);
            } else if values.len() >= FEWEST_FOR_PRODUCTS {
                dense::by_products(&samples, &fits, &self.families(&subjects, &fits), &values, finish);
            } else {
                for (number, fit) in fits.iter().enumerate() {
                    values.iter().enumerate().for_each(|(feature, values)| finish(number, feature, fit.sums(values)));
                }
            }
        }
    }

    /// The runs of `fits` that have one response and the same rows. `subjects` says whose fit each is.
    fn families(&self, subjects: &[usize], fits: &[Fit]) -> Vec<Range<usize>> {
        let response = |fit: usize| self.subjects[subjects[fit]].response;
        runs(fits.len(), |a, b| std::ptr::eq(response(a), response(b)) && fits[a].measured == fits[b].measured)
    }
}
