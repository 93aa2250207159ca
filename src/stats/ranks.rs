//! Ranks and what is built on them.

use nalgebra::DMatrix;

use super::matrix::{column, column_mut, normalise_columns};
use super::summary::{complete_pairs, correlation};

/// From 1, with ties sharing their mean rank. The values must not be NaN.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<(f64, u32)> = values.iter().copied().zip(0..).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut ranks = vec![0.0; values.len()];
    let mut before = 0;
    for tied in order.chunk_by(|a, b| a.0 == b.0) {
        for &(_, index) in tied {
            ranks[index as usize] = before as f64 + (tied.len() + 1) as f64 / 2.0;
        }
        before += tied.len();
    }
    ranks
}

/// Spearman's correlation over the complete pairs.
pub fn spearman(a: &[f64], b: &[f64]) -> f64 {
    let (a, b) = complete_pairs(a, b);
    correlation(&ranks(&a), &ranks(&b))
}

/// Columns whose products are Spearman correlations. The matrix must have no gaps.
pub fn normalised_ranks(matrix: &DMatrix<f64>) -> DMatrix<f64> {
    let mut ranked = matrix.clone();
    for index in 0..matrix.ncols() {
        column_mut(&mut ranked, index).copy_from_slice(&ranks(column(matrix, index)));
    }
    normalise_columns(ranked)
}

/// The positions of the names from A to Z, ignoring case except to break ties.
pub fn alphabetical_order<'a>(names: impl Iterator<Item = &'a String>) -> Vec<usize> {
    let mut order: Vec<_> = names.map(|name| (name.to_lowercase(), name)).zip(0..).collect();
    order.sort_unstable();
    order.into_iter().map(|(_, position)| position).collect()
}

/// Each name's place in [`alphabetical_order`], from 0.
pub fn alphabetical_ranks<'a>(names: impl Iterator<Item = &'a String>) -> Vec<u32> {
    let order = alphabetical_order(names);
    let mut ranks = vec![0; order.len()];
    order.into_iter().zip(0..).for_each(|(position, rank)| ranks[position] = rank);
    ranks
}
