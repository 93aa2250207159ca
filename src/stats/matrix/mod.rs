//! Dense matrices. nalgebra holds them, and the hot operations on them are here.

mod inverse;
#[cfg_attr(target_arch = "wasm32", path = "wasm.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "native.rs")]
mod kernel;
mod layout;
mod panels;
mod products;
mod vectors;

use nalgebra::DMatrix;

pub use self::inverse::invert_positive;
pub use self::panels::Panels;
pub use self::products::{
    column_products, product, product_transposed, row_products, transposed_product, transposed_product_f32,
};
pub use self::vectors::{add_scaled, dot, sum};

pub fn column(matrix: &DMatrix<f64>, index: usize) -> &[f64] {
    &matrix.as_slice()[index * matrix.nrows()..][..matrix.nrows()]
}

pub fn column_mut(matrix: &mut DMatrix<f64>, index: usize) -> &mut [f64] {
    let rows = matrix.nrows();
    &mut matrix.as_mut_slice()[index * rows..][..rows]
}

pub fn centre_columns(mut matrix: DMatrix<f64>) -> DMatrix<f64> {
    for mut column in matrix.column_iter_mut() {
        let size = column.norm();
        column.add_scalar_mut(-column.mean());
        // What is left of a constant is rounding error, which would pass for variation.
        if column.norm() <= 1e-12 * size {
            column.fill(0.0);
        }
    }
    matrix
}

/// Centres each column and scales it to length 1, so that products of columns are correlations. A constant becomes 0.
pub fn normalise_columns(mut matrix: DMatrix<f64>) -> DMatrix<f64> {
    for mut column in matrix.column_iter_mut() {
        let size = column.norm();
        column.add_scalar_mut(-column.mean());
        let length = column.norm();
        column *= if length > 1e-12 * size { 1.0 / length } else { 0.0 };
    }
    matrix
}
