//! A matrix, a view of one or its transpose, as the factor of a product.

use nalgebra::{DMatrix, Dim, Matrix, RawStorage, RealField};

/// A reference to a matrix or to a view of one.
pub trait Operand {
    fn layout(&self) -> Layout<'_>;
}

pub struct Layout<'a, T = f64> {
    pub first: *const T,
    pub shape: (usize, usize),
    pub strides: (usize, usize),
    borrow: std::marker::PhantomData<&'a T>,
}

impl<R: Dim, C: Dim, S: RawStorage<f64, R, C>> Operand for &Matrix<f64, R, C, S> {
    fn layout(&self) -> Layout<'_> {
        Layout::of(self)
    }
}

impl<'a, T> Layout<'a, T> {
    pub fn of<R: Dim, C: Dim, S: RawStorage<T, R, C>>(matrix: &'a Matrix<T, R, C, S>) -> Self {
        let borrow = std::marker::PhantomData;
        Self { first: matrix.as_ptr(), shape: matrix.shape(), strides: matrix.strides(), borrow }
    }

    pub fn transposed(self) -> Self {
        Self { shape: (self.shape.1, self.shape.0), strides: (self.strides.1, self.strides.0), ..self }
    }
}

/// The zeros that `a × b` is written over.
pub fn blank<T: RealField>(a: &Layout<T>, b: &Layout<T>) -> DMatrix<T> {
    assert_eq!(a.shape.1, b.shape.0, "the matrices cannot be multiplied");
    DMatrix::zeros(a.shape.0, b.shape.1)
}
