//! Dense products. nalgebra holds the matrices; `gemm` multiplies them, twice as fast in wasm.

use std::ops::Range;

use nalgebra::{DMatrix, Dim, Matrix, RawStorage, RealField};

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

/// A reference to a matrix or to a view of one.
pub trait Operand {
    fn layout(&self) -> Layout<'_>;
}

pub struct Layout<'a, T = f64> {
    first: *const T,
    shape: (usize, usize),
    strides: (usize, usize),
    borrow: std::marker::PhantomData<&'a T>,
}

impl<R: Dim, C: Dim, S: RawStorage<f64, R, C>> Operand for &Matrix<f64, R, C, S> {
    fn layout(&self) -> Layout<'_> {
        Layout::of(self)
    }
}

impl<'a, T> Layout<'a, T> {
    fn of<R: Dim, C: Dim, S: RawStorage<T, R, C>>(matrix: &'a Matrix<T, R, C, S>) -> Self {
        let borrow = std::marker::PhantomData;
        Self { first: matrix.as_ptr(), shape: matrix.shape(), strides: matrix.strides(), borrow }
    }

    fn transposed(self) -> Self {
        Self { shape: (self.shape.1, self.shape.0), strides: (self.strides.1, self.strides.0), ..self }
    }
}

#[expect(unsafe_code, reason = "gemm takes raw pointers")]
fn multiply<T: RealField + Copy>(a: Layout<T>, b: Layout<T>) -> DMatrix<T> {
    let ((rows, depth), columns) = (a.shape, b.shape.1);
    assert_eq!(depth, b.shape.0, "the matrices cannot be multiplied");
    let mut result = DMatrix::zeros(rows, columns);
    if depth > 0 && !result.is_empty() {
        let [a_row, a_column, b_row, b_column] =
            [a.strides.0, a.strides.1, b.strides.0, b.strides.1].map(|s| s as isize);
        // SAFETY: both layouts come from borrowed nalgebra matrices, their shapes were checked against each other,
        // and `result` is a separate column-major matrix of the product's shape.
        unsafe {
            gemm::gemm(
                rows,
                columns,
                depth,
                result.as_mut_ptr(),
                rows as isize,
                1,
                false,
                a.first,
                a_column,
                a_row,
                b.first,
                b_column,
                b_row,
                T::zero(),
                T::one(),
                false,
                false,
                false,
                gemm::Parallelism::None,
            );
        }
    }
    result
}

/// Several running sums, because the compiler may not reorder one sum into SIMD lanes.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    debug_assert_eq!(a.len(), b.len());
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// In lanes, like [`dot`].
#[inline]
pub fn sum(values: &[f64]) -> f64 {
    let (chunks, rest) = values.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for chunk in chunks {
        sums.iter_mut().zip(chunk).for_each(|(sum, value)| *sum += value);
    }
    sums.iter().chain(rest).sum()
}

/// `target += factor × source`
#[inline]
pub fn add_scaled(target: &mut [f64], factor: f64, source: &[f64]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target += factor * source;
    }
}

/// `target += factor × C Cᵀ vector`, where `columns` holds those of `C` end to end. Unlike two products, it reads each
/// column from memory once.
pub fn add_projections(target: &mut [f64], factor: f64, columns: &[f64], vector: &[f64]) {
    let (length, (chunks, rest)) = (vector.len(), vector.as_chunks::<4>());
    let mut fours = columns.chunks_exact(4 * length);
    for four in &mut fours {
        let four: [&[f64]; 4] = std::array::from_fn(|index| &four[index * length..][..length]);
        let mut sums = [[0.0; 4]; 4];
        let [a, b, c, d] = four.map(|column| column.as_chunks::<4>().0);
        for ((((values, a), b), c), d) in chunks.iter().zip(a).zip(b).zip(c).zip(d) {
            for (sums, column) in sums.iter_mut().zip([a, b, c, d]) {
                (0..4).for_each(|lane| sums[lane] += column[lane] * values[lane]);
            }
        }
        let weights: [f64; 4] = std::array::from_fn(|index| {
            factor * (sums[index].iter().sum::<f64>() + dot(&four[index][length - rest.len()..], rest))
        });
        let [a, b, c, d] = four;
        for ((((target, a), b), c), d) in target.iter_mut().zip(a).zip(b).zip(c).zip(d) {
            *target += (weights[0] * a + weights[1] * b) + (weights[2] * c + weights[3] * d);
        }
    }
    for column in fours.remainder().chunks_exact(length) {
        add_scaled(target, factor * dot(column, vector), column);
    }
}

pub fn column(matrix: &DMatrix<f64>, index: usize) -> &[f64] {
    &matrix.as_slice()[index * matrix.nrows()..][..matrix.nrows()]
}

pub fn column_mut(matrix: &mut DMatrix<f64>, index: usize) -> &mut [f64] {
    let rows = matrix.nrows();
    &mut matrix.as_mut_slice()[index * rows..][..rows]
}

/// Several times faster than nalgebra's own.
pub fn select_rows(matrix: &DMatrix<f64>, rows: &[usize]) -> DMatrix<f64> {
    let mut values = Vec::with_capacity(rows.len() * matrix.ncols());
    for source in (0..matrix.ncols()).map(|index| column(matrix, index)) {
        values.extend(rows.iter().map(|&row| source[row]));
    }
    DMatrix::from_vec(rows.len(), matrix.ncols(), values)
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
