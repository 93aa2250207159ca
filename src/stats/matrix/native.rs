//! The product of two matrices on the command line, where `gemm` picks the processor's widest instructions.
#![expect(unsafe_code, reason = "gemm takes raw pointers")]

use nalgebra::{DMatrix, RealField};

use super::layout::{Layout, blank};

pub fn multiply<T: RealField + Copy>(a: Layout<T>, b: Layout<T>) -> DMatrix<T> {
    let ((rows, depth), columns) = (a.shape, b.shape.1);
    let mut result = blank(&a, &b);
    let [height, a_row, a_column, b_row, b_column] =
        [rows, a.strides.0, a.strides.1, b.strides.0, b.strides.1].map(|stride| stride as isize);
    if depth > 0 && !result.is_empty() {
        // SAFETY: both layouts come from borrowed nalgebra matrices, their shapes were checked against each other,
        // and `result` is a separate column-major matrix of the product's shape.
        #[rustfmt::skip]
        unsafe {
            gemm::gemm(
                rows, columns, depth, result.as_mut_ptr(), height, 1, false,
                a.first, a_column, a_row, b.first, b_column, b_row,
                T::zero(), T::one(), false, false, false, gemm::Parallelism::None,
            );
        };
    }
    result
}
