//! Dense products.

use std::ops::Range;

use nalgebra::DMatrix;

use super::kernel::multiply;
use super::layout::{Layout, Operand};

/// `a × b`
pub fn product(a: impl Operand, b: impl Operand) -> DMatrix<f64> {
    multiply(a.layout(), b.layout())
}

/// `aᵀ × b`
pub fn transposed_product(a: impl Operand, b: impl Operand) -> DMatrix<f64> {
    multiply(a.layout().transposed(), b.layout())
}

/// `a × bᵀ`
pub fn product_transposed(a: impl Operand, b: impl Operand) -> DMatrix<f64> {
    multiply(a.layout(), b.layout().transposed())
}

/// `a × aᵀ`
pub fn row_products(a: &DMatrix<f64>) -> DMatrix<f64> {
    symmetric(a.nrows(), &|below, panel| product_transposed(&a.rows_range(below), &a.rows_range(panel)))
}

/// `aᵀ × a`
pub fn column_products(a: &DMatrix<f64>) -> DMatrix<f64> {
    symmetric(a.ncols(), &|below, panel| transposed_product(&a.columns_range(below), &a.columns_range(panel)))
}

/// A symmetric matrix from little more than its lower half. `block` gives the entries of some rows and columns.
fn symmetric(order: usize, block: &dyn Fn(Range<usize>, Range<usize>) -> DMatrix<f64>) -> DMatrix<f64> {
    const PANEL: usize = 96;
    let mut result = DMatrix::zeros(order, order);
    for first in (0..order).step_by(PANEL) {
        let lower = block(first..order, first..order.min(first + PANEL));
        result.view_mut((first, first), lower.shape()).copy_from(&lower);
    }
    result.fill_upper_triangle_with_lower_triangle();
    result
}

/// `aᵀ × b` in single precision, which is twice as fast and enough to rank correlations.
pub fn transposed_product_f32(a: &DMatrix<f32>, b: &DMatrix<f32>) -> DMatrix<f32> {
    multiply(Layout::of(a).transposed(), Layout::of(b))
}
