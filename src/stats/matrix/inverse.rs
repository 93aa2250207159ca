//! Inverting a covariance matrix.

use nalgebra::DMatrix;

use super::{add_scaled, column, column_mut, product, product_transposed, transposed_product};

/// The inverse of a symmetric positive definite matrix, by halves, so that most of the work is in products.
pub fn invert_positive(mut matrix: DMatrix<f64>) -> DMatrix<f64> {
    let order = matrix.nrows();
    if order <= 24 {
        eliminate(&mut matrix);
        return matrix;
    }
    let (half, rest) = (order / 2, order - order / 2);
    let first = invert_positive(matrix.view((0, 0), (half, half)).into_owned());
    let corner = matrix.view((0, half), (half, rest));
    let solved = product(&first, &corner);
    let second = invert_positive(matrix.view((half, half), (rest, rest)) - transposed_product(&corner, &solved));
    let mixed = -product(&solved, &second);
    matrix.view_mut((0, 0), (half, half)).copy_from(&(first - product_transposed(&mixed, &solved)));
    matrix.view_mut((half, 0), (rest, half)).tr_copy_from(&mixed);
    matrix.view_mut((0, half), (half, rest)).copy_from(&mixed);
    matrix.view_mut((half, half), (rest, rest)).copy_from(&second);
    matrix
}

/// Gauss–Jordan inversion in place. A positive definite matrix needs no pivoting.
fn eliminate(matrix: &mut DMatrix<f64>) {
    let mut lead = vec![0.0; matrix.nrows()];
    for pivot in 0..lead.len() {
        let scale = 1.0 / std::mem::replace(&mut matrix[(pivot, pivot)], 1.0);
        lead.iter_mut().zip(column(matrix, pivot)).for_each(|(lead, value)| *lead = value * scale);
        for other in matrix.as_mut_slice().chunks_exact_mut(lead.len()) {
            let factor = std::mem::take(&mut other[pivot]);
            add_scaled(other, -factor, &lead);
        }
        column_mut(matrix, pivot).copy_from_slice(&lead);
    }
}
