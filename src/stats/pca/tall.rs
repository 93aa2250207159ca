//! Components by way of the columns' products, of which a subset's are a submatrix.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::Components;
use crate::data::BitSet;
use crate::stats::lanczos::leading_eigenvectors;
use crate::stats::matrix::{add_scaled, column, column_products, product};
use crate::stats::tridiagonal::Eigen;

#[derive(Serialize, Deserialize)]
pub struct Tall {
    #[serde(with = "crate::data::raw::matrix")]
    centred: DMatrix<f64>,
    #[serde(with = "crate::data::raw::matrix")]
    products: DMatrix<f64>,
}

impl Tall {
    pub fn new(centred: DMatrix<f64>) -> Self {
        Self { products: column_products(&centred), centred }
    }

    pub fn components_of(&self, subsets: &[BitSet], count: usize) -> Vec<Components> {
        let (rows, columns) = self.centred.shape();
        let subsets: Vec<Vec<usize>> = subsets.iter().map(|subset| subset.members().collect()).collect();
        let solved = leading_eigenvectors(columns, &subsets, count, |block| product(&self.products, block));
        let project = |(subset, Eigen { values, vectors }): (&Vec<usize>, Eigen)| {
            let (mut loadings, mut sums, mut squares) = (DMatrix::zeros(columns, values.len()), vec![0.0; rows], 0.0);
            for (&index, weights) in subset.iter().zip(vectors.row_iter()) {
                loadings.row_mut(index).copy_from(&weights);
                add_scaled(&mut sums, 1.0, column(&self.centred, index));
                squares += self.products[(index, index)];
            }
            Components::new(Eigen { values, vectors: product(&self.centred, &loadings) }, &sums, squares)
        };
        subsets.iter().zip(solved).map(project).collect()
    }
}
