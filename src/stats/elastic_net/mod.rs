//! The elastic net, and so the lasso, with glmnet's scaling and its grid of penalties.
//!
//! With the response and the predictors scaled to unit variance, it minimises half the mean squared error plus
//! `λ/sd(y) × (α|β| + (1 − α)β²/2)` over the penalised weights. The data's last column is the response.

mod moments;
mod solver;
mod tuning;

pub use moments::{Moments, Scatter, Subset};
pub use solver::Solver;
pub use tuning::{Tuning, tune};

use nalgebra::DMatrix;

#[derive(Debug, Clone, Copy)]
pub struct Penalty {
    /// 1 for the lasso, and towards 0 for ridge regression.
    pub alpha: f64,
    /// How many of the first columns are covariates, which are never shrunk.
    pub unpenalised: usize,
    /// A fit has converged when no step moves a standardised weight by more than the square root of this.
    pub tolerance: f64,
    /// A path ends with the first fit that explains more than this share of the variance.
    pub saturated: f64,
}

impl Penalty {
    /// With glmnet's defaults.
    pub const LASSO: Self = Self { alpha: 1.0, unpenalised: 0, tolerance: 1e-7, saturated: 0.999 };
}

/// In the data's own units.
#[derive(Debug, Clone)]
pub struct Fit {
    pub lambda: f64,
    pub intercept: f64,
    /// The columns whose weight is not 0, each with its weight.
    pub weights: Vec<(usize, f64)>,
    /// R² on the rows that it was fitted to.
    pub explained: f64,
}

impl Fit {
    pub fn predict(&self, data: &DMatrix<f64>, row: usize) -> f64 {
        self.intercept + self.weights.iter().map(|&(column, weight)| weight * data[(row, column)]).sum::<f64>()
    }
}
