//! Hierarchical clustering, for the order of a heatmap.

use kodama::{Method, linkage};
use nalgebra::DMatrix;

use super::matrix::column_products;

/// The columns from left to right in their tree by Euclidean distance and complete linkage, as R's `heatmap` clusters.
pub fn leaf_order(matrix: &DMatrix<f64>) -> Vec<usize> {
    let count = matrix.ncols();
    let products = column_products(matrix);
    let distance = |a: usize, b: usize| (products[(a, a)] + products[(b, b)] - 2.0 * products[(a, b)]).max(0.0).sqrt();
    let mut condensed: Vec<f64> = (0..count).flat_map(|a| (a + 1..count).map(move |b| distance(a, b))).collect();
    let tree = linkage(&mut condensed, count, Method::Complete);
    let mut pending: Vec<usize> = (2 * count).checked_sub(2).into_iter().collect();
    let mut order = Vec::with_capacity(count);
    while let Some(cluster) = pending.pop() {
        match cluster.checked_sub(count) {
            Some(step) => pending.extend([tree[step].cluster2, tree[step].cluster1]),
            None => order.push(cluster),
        }
    }
    order
}
