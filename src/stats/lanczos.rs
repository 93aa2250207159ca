//! The leading eigenvectors of several symmetric matrices at once.
//!
//! Each problem runs the Lanczos method with full reorthogonalisation. They advance in step, so that one
//! matrix–matrix product does the work of many slow matrix–vector products.

use nalgebra::DMatrix;
use rand::RngExt;

use super::matrix::{add_scaled, column, column_mut, dot, product};
use super::random::generator;
use crate::order::Order;

/// A residual this small, relative to its eigenvalue, leaves p-values right to seven places or more.
const TOLERANCE: f64 = 1e-10;
/// Directions with less than this share of the leading variance are rounding error.
const NEGLIGIBLE: f64 = 1e-12;

pub struct Eigen {
    /// From the greatest down. There are fewer than were asked for when the matrix has a lower rank.
    pub values: Vec<f64>,
    pub vectors: DMatrix<f64>,
}

/// Solves one problem for each list of indices in `subsets`: the principal submatrix on them of a positive
/// semidefinite matrix of order `size`. `apply` multiplies that by a block of columns, and is told the problem that each
/// column belongs to, so the matrix may differ between problems.
pub fn leading_eigenvectors(
    size: usize,
    subsets: &[Vec<usize>],
    wanted: usize,
    apply: impl Fn(&DMatrix<f64>, &[usize]) -> DMatrix<f64>,
) -> Vec<Eigen> {
    let mut problems: Vec<_> = subsets.iter().map(|subset| Problem::new(subset, wanted)).collect();
    loop {
        let (numbers, mut open): (Vec<usize>, Vec<_>) =
            problems.iter_mut().enumerate().filter(|(_, problem)| !problem.solved).unzip();
        if open.is_empty() {
            return problems.into_iter().map(Problem::finish).collect();
        }
        let mut block = DMatrix::zeros(size, open.len());
        for (index, problem) in open.iter().enumerate() {
            let target = column_mut(&mut block, index);
            problem.subset.iter().zip(&problem.next).for_each(|(&row, &value)| target[row] = value);
        }
        let images = apply(&block, &numbers);
        for (index, problem) in open.iter_mut().enumerate() {
            let image = column(&images, index);
            problem.step(problem.subset.iter().map(|&row| image[row]).collect());
        }
    }
}

struct Problem<'a> {
    subset: &'a [usize],
    wanted: usize,
    /// The orthonormal vectors so far, end to end.
    basis: Vec<f64>,
    next: Vec<f64>,
    diagonal: Vec<f64>,
    beside: Vec<f64>,
    solved: bool,
}

impl<'a> Problem<'a> {
    fn new(subset: &'a [usize], wanted: usize) -> Self {
        let (basis, next, diagonal, beside) = Default::default();
        let solved = wanted == 0 || subset.is_empty();
        let mut problem = Self { subset, wanted, basis, next, diagonal, beside, solved };
        if !solved {
            problem.restart();
        }
        problem
    }

    fn restart(&mut self) {
        let mut random = generator(0, "lanczos", self.diagonal.len());
        let mut start: Vec<f64> = self.subset.iter().map(|_| random.random::<f64>() - 0.5).collect();
        self.orthogonalise(&mut start);
        let length = self.orthogonalise(&mut start);
        self.next = start.iter().map(|value| value / length).collect();
    }

    fn orthogonalise(&self, vector: &mut [f64]) -> f64 {
        for earlier in self.basis.chunks_exact(self.subset.len()).rev() {
            add_scaled(vector, -dot(vector, earlier), earlier);
        }
        dot(vector, vector).sqrt()
    }

    fn step(&mut self, mut image: Vec<f64>) {
        let diagonal = dot(&image, &self.next);
        add_scaled(&mut image, -diagonal, &self.next);
        if let Some(beside) = self.beside.last() {
            add_scaled(&mut image, -beside, &self.basis[self.basis.len() - self.subset.len()..]);
        }
        self.basis.extend_from_slice(&self.next);
        self.diagonal.push(diagonal);
        let length = self.orthogonalise(&mut image);
        let noise = NEGLIGIBLE * self.diagonal.iter().copied().fold(0.0, f64::max);
        let exhausted = length <= noise;
        self.beside.push(if exhausted { 0.0 } else { length });

        let steps = self.diagonal.len();
        if steps == self.subset.len() {
            self.solved = true;
        } else if exhausted {
            // What is left may hold a repeated eigenvalue, unless even a fresh vector maps to nothing.
            let fresh = steps == 1 || self.beside[steps - 2] == 0.0;
            self.solved = fresh && diagonal <= noise;
            self.restart();
        } else {
            self.next = image.iter().map(|value| value / length).collect();
            self.solved = steps >= 3 * self.wanted && steps.is_multiple_of(4) && self.converged();
        }
    }

    fn converged(&self) -> bool {
        let steps = self.diagonal.len();
        let last_row = DMatrix::from_fn(1, steps, |_, column| f64::from(column + 1 == steps));
        let Eigen { values, vectors } = self.ritz(last_row);
        values.iter().zip(&vectors).all(|(value, last)| (self.beside[steps - 1] * last).abs() <= TOLERANCE * value)
    }

    fn finish(self) -> Eigen {
        let steps = self.diagonal.len();
        let Eigen { values, vectors } = self.ritz(DMatrix::identity(steps, steps));
        Eigen { values, vectors: product(&DMatrix::from_vec(self.subset.len(), steps, self.basis), &vectors) }
    }

    fn ritz(&self, mut rows: DMatrix<f64>) -> Eigen {
        let mut values = self.diagonal.clone();
        diagonalise(&mut values, &mut self.beside.clone(), &mut rows);
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.order_by(|&a, &b| values[b].total_cmp(&values[a]));
        order.truncate(self.wanted);
        let noise = order.first().map_or(0.0, |&first| NEGLIGIBLE * values[first]);
        order.retain(|&index| values[index] > noise);
        Eigen { values: order.iter().map(|&index| values[index]).collect(), vectors: rows.select_columns(&order) }
    }
}

/// The implicit QR method on a symmetric tridiagonal matrix. `diagonal` becomes its eigenvalues, and the rotations
/// are applied to `rows`. nalgebra's solver cannot follow one row alone, which is all that a convergence test needs.
fn diagonalise(diagonal: &mut [f64], beside: &mut [f64], rows: &mut DMatrix<f64>) {
    let height = rows.nrows();
    let floor = f64::EPSILON * diagonal.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
    let mut end = diagonal.len().saturating_sub(1);
    while end > 0 {
        let coupled = (0..end).rev().take_while(|&index| beside[index].abs() > floor).count();
        if coupled == 0 {
            end -= 1;
            continue;
        }
        let start = end - coupled;
        let (half_gap, last) = ((diagonal[end - 1] - diagonal[end]) / 2.0, beside[end - 1]);
        let shift = diagonal[end] - last * last / (half_gap + libm::hypot(half_gap, last).copysign(half_gap));
        let (mut lead, mut bulge) = (diagonal[start] - shift, beside[start]);
        for index in start..end {
            let length = (lead * lead + bulge * bulge).sqrt();
            let (cos, sin) = if length > 0.0 { (lead / length, bulge / length) } else { (1.0, 0.0) };
            if index > start {
                beside[index - 1] = length;
            }
            let (upper, lower, between) = (diagonal[index], diagonal[index + 1], beside[index]);
            let moved = sin * (sin * (lower - upper) + 2.0 * cos * between);
            diagonal[index] = upper + moved;
            diagonal[index + 1] = lower - moved;
            beside[index] = cos * sin * (lower - upper) + (cos * cos - sin * sin) * between;
            if index + 1 < end {
                (lead, bulge) = (beside[index], sin * beside[index + 1]);
                beside[index + 1] *= cos;
            }
            let (left, right) = rows.as_mut_slice()[index * height..][..2 * height].split_at_mut(height);
            for (left, right) in left.iter_mut().zip(right) {
                (*left, *right) = (cos * *left + sin * *right, cos * *right - sin * *left);
            }
        }
    }
}
