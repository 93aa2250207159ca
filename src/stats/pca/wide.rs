//! Components by way of the rows' products, for a matrix with far more columns than rows.
//!
//! A subset's products are those of the usual subset, plus or minus those of the columns in which the two differ. On
//! axes that make the usual products tridiagonal, a step of the solver then costs only those few columns.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::Components;
use crate::data::BitSet;
use crate::stats::lanczos::leading_eigenvectors;
use crate::stats::matrix::{Panels, add_scaled, column, dot, product, row_products, transposed_product};
use crate::stats::tridiagonal::{Eigen, NEGLIGIBLE};

#[derive(Serialize, Deserialize)]
pub struct Wide {
    #[serde(with = "crate::data::raw::matrix")]
    axes: DMatrix<f64>,
    /// The matrix on those axes, as is all that follows.
    #[serde(with = "crate::data::raw::matrix")]
    turned: DMatrix<f64>,
    usual: BitSet,
    /// Of the usual columns.
    sums: Vec<f64>,
    diagonal: Vec<f64>,
    beside: Vec<f64>,
}

impl Wide {
    pub fn new(centred: &DMatrix<f64>, usual: BitSet) -> Self {
        let products = row_products(&centred.select_columns(&usual.members().collect::<Vec<_>>()));
        // The reduction squares its entries.
        let scale = products.amax().max(f64::MIN_POSITIVE);
        let (axes, diagonal, beside) = (products / scale).symmetric_tridiagonalize().unpack();
        let [diagonal, beside] = [diagonal, beside].map(|entries: DVector<f64>| (entries * scale).data.into());
        let (turned, mut sums) = (transposed_product(&axes, centred), vec![0.0; centred.nrows()]);
        usual.members().for_each(|index| add_scaled(&mut sums, 1.0, column(&turned, index)));
        Self { axes, turned, usual, sums, diagonal, beside }
    }

    pub fn components_of(&self, subset: &BitSet, count: usize) -> Components {
        let (rows, usual_squares) = (self.turned.nrows(), self.diagonal.iter().sum::<f64>());
        let (mut sums, mut squares) = (self.sums.clone(), usual_squares);
        let changes =
            [(1.0, subset.difference(&self.usual)), (-1.0, self.usual.difference(subset))].map(|(sign, columns)| {
                let mut panels = Panels::new(rows, columns.count());
                for values in columns.members().map(|index| column(&self.turned, index)) {
                    panels.push(values);
                    add_scaled(&mut sums, sign, values);
                    squares += sign * dot(values, values);
                }
                (sign, panels)
            });
        let apply = |vector: &DMatrix<f64>| {
            let (vector, mut image) = (vector.as_slice(), Vec::with_capacity(rows));
            image.extend(vector.iter().zip(&self.diagonal).map(|(value, diagonal)| value * diagonal));
            for (row, beside) in self.beside.iter().enumerate() {
                image[row] += beside * vector[row + 1];
                image[row + 1] += beside * vector[row];
            }
            changes.iter().for_each(|(sign, panels)| panels.add_projections(&mut image, *sign, vector));
            DMatrix::from_vec(rows, 1, image)
        };
        let Eigen { mut values, mut vectors } =
            leading_eigenvectors(rows, &[(0..rows).collect()], count, apply).remove(0);
        // Past a subset's rank there is only the rounding error of that subtraction.
        values.retain(|&value| value > NEGLIGIBLE * usual_squares);
        vectors.resize_horizontally_mut(values.len(), 0.0);
        vectors.column_iter_mut().zip(&values).for_each(|(mut vector, value)| vector *= value.sqrt());
        let turned = Components::new(Eigen { values, vectors }, &sums, squares);
        Components { scores: product(&self.axes, &turned.scores), ..turned }
    }
}
