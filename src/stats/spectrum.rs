//! Every eigenvector of a symmetric matrix, kept up to date as the matrix changes a row and column at a time.
//!
//! After adding `±zzᵀ`, the eigenvalues are the roots of `1 ± Σ zᵢ²/(dᵢ − λ)`, one between each pair of old ones, and
//! the eigenvectors follow in closed form. That costs one matrix product, a fraction of a new decomposition.

use nalgebra::{DMatrix, DVector};

use super::matrix::{column, column_mut, dot, product};
use crate::order::Order;

pub struct Spectrum {
    /// In no particular order.
    pub values: Vec<f64>,
    pub vectors: DMatrix<f64>,
}

impl Spectrum {
    pub fn new(symmetric: DMatrix<f64>) -> Self {
        let eigen = symmetric.symmetric_eigen();
        Self { values: eigen.eigenvalues.data.into(), vectors: eigen.eigenvectors }
    }

    /// Adds `change` to both row and column `index`, and so twice to the entry where they cross.
    pub fn add_cross(&mut self, index: usize, change: &DVector<f64>) {
        let length = change.norm();
        if length == 0.0 {
            return;
        }
        for sign in [1.0, -1.0] {
            let mut direction = change / length;
            direction[index] += sign;
            self.add_outer(sign, &(direction * (length / 2.0).sqrt()));
        }
    }

    fn add_outer(&mut self, sign: f64, vector: &DVector<f64>) {
        let mut poles: Vec<f64> = self.values.iter().map(|value| sign * value).collect();
        let mut z: Vec<f64> = (0..poles.len()).map(|at| dot(column(&self.vectors, at), vector.as_slice())).collect();
        let moving = self.deflate(&mut poles, &mut z);
        let pick = |values: &[f64]| moving.iter().map(|&index| values[index]).collect::<Vec<_>>();
        let (old, z) = (pick(&poles), pick(&z));
        let squares: Vec<f64> = z.iter().map(|z| z * z).collect();

        let mut turn = DMatrix::zeros(moving.len(), moving.len());
        for (rank, &index) in moving.iter().enumerate() {
            let (origin, offset) = root(&old, &squares, rank);
            poles[index] = origin + offset;
            let target = column_mut(&mut turn, rank);
            for ((entry, pole), z) in target.iter_mut().zip(&old).zip(&z) {
                *entry = z / (pole - origin - offset);
            }
            let scale = 1.0 / dot(target, target).sqrt();
            target.iter_mut().for_each(|entry| *entry *= scale);
        }
        let turned = product(&self.vectors.select_columns(&moving), &turn);
        for (rank, &index) in moving.iter().enumerate() {
            column_mut(&mut self.vectors, index).copy_from_slice(column(&turned, rank));
        }
        self.values = poles.iter().map(|pole| sign * pole).collect();
    }

    /// The eigenvectors that the change moves, by rising pole. Of two that share a pole, one is turned out of its way.
    fn deflate(&mut self, poles: &mut [f64], z: &mut [f64]) -> Vec<usize> {
        let reach = dot(z, z);
        let noise = 8.0 * f64::EPSILON * poles.iter().fold(reach, |most, pole| most.max(pole.abs()));
        let mut order: Vec<usize> = (0..z.len()).filter(|&index| z[index].abs() * reach.sqrt() > noise).collect();
        order.order_by(|&a, &b| poles[a].total_cmp(&poles[b]));
        let mut moving: Vec<usize> = Vec::with_capacity(order.len());
        for index in order {
            if let Some(&last) = moving.last() {
                let length = (z[last] * z[last] + z[index] * z[index]).sqrt();
                let (cos, sin, gap) = (z[index] / length, z[last] / length, poles[index] - poles[last]);
                if (gap * cos * sin).abs() <= noise {
                    let (a, b) = (self.vectors.column(last).into_owned(), self.vectors.column(index).into_owned());
                    self.vectors.set_column(last, &(cos * &a - sin * &b));
                    self.vectors.set_column(index, &(sin * a + cos * b));
                    poles[last] += gap * sin * sin;
                    poles[index] -= gap * sin * sin;
                    z[index] = length;
                    moving.pop();
                }
            }
            moving.push(index);
        }
        moving
    }
}

/// The root above pole `rank`, as the nearer pole and an offset from it: their sum would lose the digits that the
/// eigenvector needs.
fn root(poles: &[f64], squares: &[f64], rank: usize) -> (f64, f64) {
    let (nearer, mut low, mut high) = match poles.get(rank + 1) {
        None => (rank, 0.0, squares.iter().sum::<f64>() * (1.0 + 1e-12)),
        Some(above) => {
            let half = (above - poles[rank]) / 2.0;
            let past_it = other_terms(poles, squares, rank, half).0 * half >= squares[rank];
            if past_it { (rank, 0.0, half) } else { (rank + 1, -half, 0.0) }
        }
    };
    // Newton's method on the equation times the offset, which has no pole there, kept inside a shrinking bracket.
    let mut offset = 0.0;
    for _ in 0..200 {
        let (rest, slope) = other_terms(poles, squares, nearer, offset);
        let excess = offset * rest - squares[nearer];
        if offset != 0.0 {
            if excess * offset > 0.0 { high = offset } else { low = offset }
        }
        let next = offset - excess / (rest + offset * slope);
        if (next - offset).abs() <= 1e-9 * offset.abs() {
            return (poles[nearer], next);
        }
        offset = if low < next && next < high { next } else { (low + high) / 2.0 };
    }
    (poles[nearer], offset)
}

/// The equation without the term of pole `own`, and its derivative, at `offset` from that pole.
fn other_terms(poles: &[f64], squares: &[f64], own: usize, offset: f64) -> (f64, f64) {
    let (mut sum, mut slope) = (1.0, 0.0);
    for side in [0..own, own + 1..poles.len()] {
        for (pole, square) in poles[side.clone()].iter().zip(&squares[side]) {
            let inverse = 1.0 / (pole - poles[own] - offset);
            sum += square * inverse;
            slope += square * inverse * inverse;
        }
    }
    (sum, slope)
}
