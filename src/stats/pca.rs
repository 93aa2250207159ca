//! Principal components, of all columns of a matrix or of many subsets of them.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::lanczos::{Eigen, leading_eigenvectors};
use super::matrix::{add_scaled, centre_columns, column, dot, product, product_transposed, transposed_product};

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
    /// The products of its columns, or for a wide matrix those of its rows.
    #[serde(with = "crate::data::raw::matrix")]
    products: DMatrix<f64>,
}

fn is_wide(matrix: &DMatrix<f64>) -> bool {
    matrix.ncols() >= 2 * matrix.nrows()
}

impl Pca {
    pub fn new(matrix: DMatrix<f64>) -> Self {
        let centred = centre_columns(matrix);
        let products = if is_wide(&centred) {
            product_transposed(&centred, &centred)
        } else {
            transposed_product(&centred, &centred)
        };
        Self { centred, products }
    }

    /// The first `count` components, or as many as the rank allows.
    pub fn components(&self, count: usize) -> Components {
        self.components_of(&[(0..self.centred.ncols()).collect()], count).remove(0)
    }

    /// The same for each subset of the columns. Many subsets in one call cost far less than a call each.
    pub fn components_of(&self, subsets: &[Vec<usize>], count: usize) -> Vec<Components> {
        let solved = if is_wide(&self.centred) {
            self.scores_by_rows(subsets, count)
        } else {
            self.scores_by_columns(subsets, count)
        };
        let finish = |(subset, Eigen { values, vectors: mut scores }): (&Vec<usize>, Eigen)| {
            let (mut sums, mut total) = (vec![0.0; scores.nrows()], 0.0);
            for values in subset.iter().map(|&index| column(&self.centred, index)) {
                add_scaled(&mut sums, 1.0, values);
                total += dot(values, values);
            }
            scores.column_iter_mut().for_each(|mut scores| scores *= dot(scores.as_slice(), &sums).signum());
            Components { scores, explained: values.iter().map(|value| value / total).collect() }
        };
        subsets.iter().zip(solved).map(finish).collect()
    }

    fn scores_by_columns(&self, subsets: &[Vec<usize>], count: usize) -> Vec<Eigen> {
        let solved =
            leading_eigenvectors(self.centred.ncols(), subsets, count, |block, _| product(&self.products, block));
        let project = |(subset, Eigen { values, vectors }): (&Vec<usize>, Eigen)| {
            let mut loadings = DMatrix::zeros(self.centred.ncols(), values.len());
            subset.iter().zip(vectors.row_iter()).for_each(|(&row, weights)| loadings.row_mut(row).copy_from(&weights));
            Eigen { values, vectors: product(&self.centred, &loadings) }
        };
        subsets.iter().zip(solved).map(project).collect()
    }

    /// A subset's products are those of the whole less those of the columns that it leaves out, which are few.
    fn scores_by_rows(&self, subsets: &[Vec<usize>], count: usize) -> Vec<Eigen> {
        let (rows, columns) = self.centred.shape();
        let mut left_out = DMatrix::from_element(columns, subsets.len(), 1.0);
        for (number, subset) in subsets.iter().enumerate() {
            subset.iter().for_each(|&index| left_out[(index, number)] = 0.0);
        }
        let ever_left_out: Vec<usize> = (0..columns).filter(|&index| left_out.row(index).sum() > 0.0).collect();
        let (part, left_out) = (self.centred.select_columns(&ever_left_out), left_out.select_rows(&ever_left_out));
        let part_by_rows = part.transpose();
        let apply = |block: &DMatrix<f64>, numbers: &[usize]| {
            let weights = product(&part_by_rows, block).component_mul(&left_out.select_columns(numbers));
            product(&self.products, block) - product(&part, &weights)
        };
        let all_rows = |subset: &Vec<usize>| (0..rows).filter(|_| !subset.is_empty()).collect();
        let mut solved = leading_eigenvectors(rows, &subsets.iter().map(all_rows).collect::<Vec<_>>(), count, apply);
        // Past a subset's rank there is only the rounding error of that subtraction.
        let noise = 1e-12 * self.products.trace();
        for Eigen { values, vectors } in &mut solved {
            values.retain(|&value| value > noise);
            vectors.resize_horizontally_mut(values.len(), 0.0);
            vectors.column_iter_mut().zip(&*values).for_each(|(mut vector, value)| vector *= value.sqrt());
        }
        solved
    }
}
