//! Coordinate descent on the correlations of a working set, which grows until no other predictor wants to enter.

use super::{Fit, Moments, Penalty};
use crate::order::Order;
use crate::stats::matrix::add_scaled;

const GRID: usize = 100;
/// Ends the descent where predictors are so nearly collinear that it crawls.
const MOST_PASSES: usize = 100_000;
/// A column whose variance is a smaller share of its mean square than this is constant, but for rounding.
const CONSTANT: f64 = 1e-11;

/// Each solution starts from the one before, so neighbouring penalties are cheap.
pub struct Solver<'a> {
    moments: &'a dyn Moments,
    penalty: Penalty,
    means: Vec<f64>,
    /// One over each column's standard deviation, or 0 for a constant.
    scales: Vec<f64>,
    predictors: Vec<usize>,
    /// Each standardised predictor's covariance with the response, and with the present residuals.
    correlations: Vec<f64>,
    gradient: Vec<f64>,
    working: Vec<usize>,
    /// These two follow the order of `working`.
    weights: Vec<f64>,
    gram: Vec<Vec<f64>>,
    /// The least penalty that keeps every penalised weight at 0.
    greatest: f64,
}

impl<'a> Solver<'a> {
    /// Starts from the fit of the covariates alone.
    pub fn new(moments: &'a dyn Moments, penalty: Penalty) -> Self {
        let averages = moments.averages();
        let scale = |&(mean, square): &(f64, f64)| {
            let variance = square - mean * mean;
            if variance > CONSTANT * square { 1.0 / variance.sqrt() } else { 0.0 }
        };
        let (correlations, gradient, working, weights, gram) = Default::default();
        let mut solver = Self {
            moments,
            penalty,
            means: averages.iter().map(|average| average.0).collect(),
            scales: averages.iter().map(scale).collect(),
            predictors: (0..averages.len() - 1).collect(),
            correlations,
            gradient,
            working,
            weights,
            gram,
            greatest: 0.0,
        };
        solver.refresh_gradient();
        solver.correlations = solver.gradient.clone();
        (0..penalty.unpenalised).for_each(|covariate| solver.admit(covariate));
        solver.descend(0.0);
        let steepest =
            solver.gradient[penalty.unpenalised..].iter().fold(0.0, |most: f64, slope| most.max(slope.abs()));
        solver.greatest = steepest / penalty.alpha * solver.response_spread();
        solver
    }

    /// Penalties in equal ratios, from the least that admits no predictor downwards.
    pub fn grid(&self) -> Vec<f64> {
        let span: f64 = if self.moments.rows() < self.predictors.len() { 1e-2 } else { 1e-4 };
        (0..GRID).map(|step| self.greatest * libm::pow(span, step as f64 / (GRID - 1) as f64)).collect()
    }

    pub fn solve(&mut self, lambda: f64) -> Fit {
        let scaled = lambda * self.scales[self.predictors.len()];
        // The margin keeps rounding from admitting a predictor at the greatest penalty.
        let threshold = scaled * self.penalty.alpha * (1.0 + 1e-12);
        self.admit_steeper_than(threshold);
        while self.working.len() > self.penalty.unpenalised {
            self.descend(scaled);
            if !self.admit_steeper_than(threshold) {
                break;
            }
        }
        Fit { lambda, ..self.fit() }
    }

    /// The present solution.
    pub fn fit(&self) -> Fit {
        let spread = self.response_spread();
        let weights: Vec<_> =
            self.terms().map(|(index, weight)| (index, weight * self.scales[index] * spread)).collect();
        let at_means: f64 = weights.iter().map(|&(index, weight)| weight * self.means[index]).sum();
        let explained = self.terms().map(|(index, weight)| weight * (self.correlations[index] + self.gradient[index]));
        let intercept = self.means[self.predictors.len()] - at_means;
        Fit { lambda: self.greatest, intercept, weights, explained: explained.sum() }
    }

    fn response_spread(&self) -> f64 {
        let scale = self.scales[self.predictors.len()];
        if scale > 0.0 { 1.0 / scale } else { 0.0 }
    }

    fn terms(&self) -> impl Iterator<Item = (usize, f64)> {
        self.working.iter().copied().zip(self.weights.iter().copied()).filter(|term| term.1 != 0.0)
    }

    /// Takes the steepest first, and no more than double the set, so that a jump in the penalty keeps it small.
    fn admit_steeper_than(&mut self, threshold: f64) -> bool {
        let mut slopes: Vec<f64> = self.gradient.iter().map(|slope| slope.abs()).collect();
        self.working.iter().for_each(|&index| slopes[index] = 0.0);
        let mut entering: Vec<usize> = (0..slopes.len()).filter(|&index| slopes[index] > threshold).collect();
        entering.order_by(|&a, &b| slopes[b].total_cmp(&slopes[a]));
        entering.truncate(self.working.len().max(200));
        entering.iter().for_each(|&index| self.admit(index));
        !entering.is_empty()
    }

    fn admit(&mut self, index: usize) {
        self.working.push(index);
        self.weights.push(0.0);
        let mut column = self.moments.covariances(&[(index, self.scales[index])], &self.working);
        column.iter_mut().zip(&self.working).for_each(|(value, &other)| *value *= self.scales[other]);
        self.gram.iter_mut().zip(&column).for_each(|(earlier, &value)| earlier.push(value));
        self.gram.push(column);
    }

    fn descend(&mut self, lambda: f64) {
        let (threshold, shrink) = (lambda * self.penalty.alpha, 1.0 / (1.0 + lambda * (1.0 - self.penalty.alpha)));
        let mut slopes: Vec<f64> = self.working.iter().map(|&index| self.gradient[index]).collect();
        for _ in 0..MOST_PASSES {
            let mut settled = true;
            for (place, (weight, column)) in self.weights.iter_mut().zip(&self.gram).enumerate() {
                let free = *weight + slopes[place];
                let best = match place < self.penalty.unpenalised {
                    true => free,
                    false => (free - free.clamp(-threshold, threshold)) * shrink,
                };
                let step = best - *weight;
                if step != 0.0 {
                    *weight = best;
                    add_scaled(&mut slopes, -step, column);
                    settled &= step * step < self.penalty.tolerance;
                }
            }
            if settled {
                break;
            }
        }
        self.refresh_gradient();
    }

    fn refresh_gradient(&mut self) {
        let response = self.predictors.len();
        let fitted = self.terms().map(|(index, weight)| (index, -weight * self.scales[index]));
        let residual: Vec<_> = fitted.chain([(response, self.scales[response])]).collect();
        self.gradient = self.moments.covariances(&residual, &self.predictors);
        self.gradient.iter_mut().zip(&self.scales).for_each(|(slope, scale)| *slope *= scale);
    }
}
