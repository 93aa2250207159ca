//! The leading eigenvectors of several symmetric matrices at once.
//!
//! Each problem runs the Lanczos method with full reorthogonalisation. They advance in step, so that one
//! matrix–matrix product does the work of many slow matrix–vector products.

use nalgebra::DMatrix;
use rand::RngExt;

use super::matrix::{Panels, add_scaled, column, column_mut, dot, product};
use super::random::generator;
use super::tridiagonal::{self, Eigen, NEGLIGIBLE};

/// A residual this small, relative to its eigenvalue, leaves p-values right to seven places or more.
const TOLERANCE: f64 = 1e-10;

/// Solves one problem for each list of indices in `subsets`: the principal submatrix on them of a positive
/// semidefinite matrix of order `size`. `apply` multiplies that by a block of columns.
pub fn leading_eigenvectors(
    size: usize,
    subsets: &[Vec<usize>],
    wanted: usize,
    apply: impl Fn(&DMatrix<f64>) -> DMatrix<f64>,
) -> Vec<Eigen> {
    let mut problems: Vec<_> = subsets.iter().map(|subset| Problem::new(subset, wanted)).collect();
    loop {
        let mut open: Vec<_> = problems.iter_mut().filter(|problem| !problem.solved).collect();
        if open.is_empty() {
            return problems.into_iter().map(Problem::finish).collect();
        }
        let mut block = DMatrix::zeros(size, open.len());
        for (index, problem) in open.iter().enumerate() {
            let target = column_mut(&mut block, index);
            problem.subset.iter().zip(&problem.next).for_each(|(&row, &value)| target[row] = value);
        }
        let images = apply(&block);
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
    /// The same, for orthogonalising.
    panels: Panels,
    next: Vec<f64>,
    diagonal: Vec<f64>,
    beside: Vec<f64>,
    next_check: usize,
    /// The eigenvectors within the basis, once they have converged.
    converged: Option<Eigen>,
    solved: bool,
}

impl<'a> Problem<'a> {
    fn new(subset: &'a [usize], wanted: usize) -> Self {
        let (basis, next, diagonal, beside) = Default::default();
        let solved = wanted == 0 || subset.is_empty();
        let mut problem = Self {
            subset,
            wanted,
            basis,
            panels: Panels::new(subset.len(), 0),
            next,
            diagonal,
            beside,
            next_check: 3 * wanted + 1,
            converged: None,
            solved,
        };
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
        let before = vector.to_vec();
        self.panels.add_projections(vector, -1.0, &before);
        dot(vector, vector).sqrt()
    }

    fn step(&mut self, mut image: Vec<f64>) {
        let diagonal = dot(&image, &self.next);
        add_scaled(&mut image, -diagonal, &self.next);
        if let Some(beside) = self.beside.last() {
            add_scaled(&mut image, -beside, &self.basis[self.basis.len() - self.subset.len()..]);
        }
        self.basis.extend_from_slice(&self.next);
        self.panels.push(&self.next);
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
            if steps >= self.next_check {
                self.check_convergence();
            }
        }
    }

    fn check_convergence(&mut self) {
        let steps = self.diagonal.len();
        let Eigen { values, vectors } = tridiagonal::leading(&self.diagonal, &self.beside, self.wanted);
        let residual = |(value, last): (&f64, &f64)| (self.beside[steps - 1] * last).abs() / value;
        let excess = values.iter().zip(&vectors.row(steps - 1)).map(residual).fold(0.0, f64::max) / TOLERANCE;
        self.solved = excess <= 1.0;
        self.converged = self.solved.then_some(Eigen { values, vectors });
        // A check costs several steps, and a problem that has been slow so far needs many for each further digit.
        let digits = libm::log10(excess).clamp(0.0, 10.0);
        self.next_check = steps + 2 + (digits * steps as f64 / 28.0) as usize;
    }

    fn finish(self) -> Eigen {
        let Eigen { values, vectors } =
            self.converged.unwrap_or_else(|| tridiagonal::leading(&self.diagonal, &self.beside, self.wanted));
        let basis = DMatrix::from_vec(self.subset.len(), self.diagonal.len(), self.basis);
        Eigen { values, vectors: product(&basis, &vectors) }
    }
}
