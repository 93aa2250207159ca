//! Principal components, of all columns of a matrix or of many subsets of them.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::lanczos::{Eigen, leading_eigenvectors};
use super::matrix::{centre_columns, column_mut, product, transposed_product};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Components {
    /// Rows × components. Each points the way that makes its loadings sum to 0 or more.
    #[serde(with = "crate::data::raw::matrix")]
    pub scores: DMatrix<f64>,
    /// Each component's share of the variance.
    pub explained: Vec<f64>,
}

/// A matrix without gaps, centred and not scaled.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Pca {
    #[serde(with = "crate::data::raw::matrix")]
    centred: DMatrix<f64>,
    /// Kept only where multiplying by it is cheaper than by the matrix twice.
    scatter: Option<DMatrix<f64>>,
}

impl Pca {
    pub fn new(matrix: DMatrix<f64>) -> Self {
        let centred = centre_columns(matrix);
        let scatter = (centred.ncols() < 2 * centred.nrows()).then(|| transposed_product(&centred, &centred));
        Self { centred, scatter }
    }

    /// The first `count` components, or as many as the rank allows.
    pub fn components(&self, count: usize) -> Components {
        self.components_of(&[(0..self.centred.ncols()).collect()], count).remove(0)
    }

    /// The same for each subset of the columns. Many subsets in one call cost far less than a call each.
    pub fn components_of(&self, subsets: &[Vec<usize>], count: usize) -> Vec<Components> {
        let solved = leading_eigenvectors(self.centred.ncols(), subsets, count, |block| match &self.scatter {
            Some(scatter) => product(scatter, block),
            None => transposed_product(&self.centred, &product(&self.centred, block)),
        });
        let squares: Vec<f64> = self.centred.column_iter().map(|column| column.norm_squared()).collect();
        subsets.iter().zip(solved).map(|(subset, eigen)| self.project(subset, &eigen, &squares)).collect()
    }

    fn project(&self, subset: &[usize], eigen: &Eigen, squares: &[f64]) -> Components {
        let mut loadings = DMatrix::zeros(self.centred.ncols(), eigen.values.len());
        for (index, vector) in eigen.vectors.column_iter().enumerate() {
            let (target, sign) = (column_mut(&mut loadings, index), vector.sum().signum());
            subset.iter().zip(&vector).for_each(|(&row, value)| target[row] = sign * value);
        }
        let total: f64 = subset.iter().map(|&column| squares[column]).sum();
        let explained = eigen.values.iter().map(|value| value / total).collect();
        Components { scores: product(&self.centred, &loadings), explained }
    }
}
