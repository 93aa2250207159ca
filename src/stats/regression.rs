//! Least squares with one term of interest: everything else is projected out first.

use std::ops::Range;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::distributions::TTest;
use super::matrix::{add_scaled, dot, sum};
use crate::order::runs;

/// A column that keeps less than this share of its sum of squares after projection adds nothing.
pub const COLLINEAR: f64 = 1e-10;

/// The terms that a regression adjusts for: a mean for each group, and covariates.
pub struct Adjustment {
    groups: Vec<usize>,
    /// The stretches of rows that are in one group.
    runs: Vec<Range<usize>>,
    sizes: Vec<usize>,
    /// Orthonormal columns, end to end, that span the covariates and sum to 0 in every group.
    basis: Vec<f64>,
}

/// The coefficient of the term of interest.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub effect: f64,
    /// The ordinary t-test's.
    pub p: f64,
    /// A 95% interval that allows the spread to differ between samples (HC3).
    pub interval: (f64, f64),
}

impl Adjustment {
    /// One group makes a plain intercept. Covariates that add nothing are dropped.
    pub fn new(groups: Vec<usize>, covariates: &DMatrix<f64>) -> Self {
        assert_eq!(groups.len(), covariates.nrows());
        let mut sizes = vec![0; groups.iter().max().map_or(0, |last| last + 1)];
        groups.iter().for_each(|&group| sizes[group] += 1);
        let runs = runs(groups.len(), |a, b| groups[a] == groups[b]);
        let mut adjustment = Self { groups, runs, sizes, basis: Vec::with_capacity(covariates.len()) };
        for covariate in covariates.column_iter() {
            if let Some((residual, squares)) = adjustment.remainder(covariate.as_slice()) {
                let scale = 1.0 / squares.sqrt();
                adjustment.basis.extend(residual.iter().map(|value| value * scale));
            }
        }
        adjustment
    }

    pub fn basis(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.basis.chunks_exact(self.groups.len().max(1))
    }

    pub fn group_sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// How many coefficients the adjustment fits.
    pub fn rank(&self) -> usize {
        self.sizes.iter().filter(|&&size| size > 0).count() + self.basis().len()
    }

    /// The residual degrees of freedom once a term of interest is added.
    pub fn freedom(&self) -> usize {
        self.groups.len().saturating_sub(self.rank() + 1)
    }

    pub fn residuals(&self, values: &[f64]) -> Vec<f64> {
        let (mut totals, mut residuals) = (vec![0.0; self.sizes.len()], values.to_vec());
        self.runs.iter().for_each(|run| totals[self.groups[run.start]] += sum(&values[run.clone()]));
        for run in &self.runs {
            let mean = totals[self.groups[run.start]] / self.sizes[self.groups[run.start]] as f64;
            residuals[run.clone()].iter_mut().for_each(|value| *value -= mean);
        }
        for direction in self.basis() {
            let along = dot(&residuals, direction);
            add_scaled(&mut residuals, -along, direction);
        }
        residuals
    }

    /// The residuals and their sum of squares, unless the adjustment explains all of `values`.
    pub fn remainder(&self, values: &[f64]) -> Option<(Vec<f64>, f64)> {
        let residuals = self.residuals(values);
        let squares = dot(&residuals, &residuals);
        let whole = dot(values, values);
        let spread = (whole - sum(values).powi(2) / values.len() as f64).max(0.0);
        // The second term is the rounding error of centring a constant.
        (squares > COLLINEAR * spread + 1e-26 * whole).then_some((residuals, squares))
    }

    /// Regresses `response` on `term` and the adjustment. `None` if the term cannot be told from the adjustment.
    pub fn estimate(&self, response: &[f64], term: &[f64]) -> Option<Estimate> {
        self.regression(response)?.estimate(term)
    }

    /// The part of [`Self::estimate`] that many terms can share.
    pub fn regression(&self, response: &[f64]) -> Option<Regression<'_>> {
        let (residuals, squares) = self.remainder(response).filter(|_| self.freedom() > 0)?;
        let mut leverage: Vec<f64> = self.groups.iter().map(|&group| 1.0 / self.sizes[group] as f64).collect();
        for direction in self.basis() {
            leverage.iter_mut().zip(direction).for_each(|(sum, value)| *sum += value * value);
        }
        let test = TTest::new(self.freedom());
        Some(Regression { adjustment: self, residuals, squares, leverage, half_width: test.half_width(), test })
    }
}

pub struct Regression<'a> {
    adjustment: &'a Adjustment,
    residuals: Vec<f64>,
    squares: f64,
    leverage: Vec<f64>,
    test: TTest,
    half_width: f64,
}

impl Regression<'_> {
    pub fn estimate(&self, term: &[f64]) -> Option<Estimate> {
        let (term, spread) = self.adjustment.remainder(term)?;
        let effect = dot(&term, &self.residuals) / spread;
        let mut variance = 0.0;
        for ((x, y), leverage) in term.iter().zip(&self.residuals).zip(&self.leverage) {
            // A sample alone in its group is fitted exactly, and has no say in the effect.
            let freedom = (1.0 - leverage - x * x / spread).max(1e-8);
            variance += (x * (y - effect * x) / freedom).powi(2);
        }
        let margin = self.half_width * variance.sqrt() / spread;
        let p = self.test.p_of_share(effect * effect * spread / self.squares);
        Some(Estimate { effect, p, interval: (effect - margin, effect + margin) })
    }
}
