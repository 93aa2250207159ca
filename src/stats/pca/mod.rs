//! Principal components, of all columns of a matrix or of many subsets of them.

mod tall;
mod wide;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use self::tall::Tall;
use self::wide::Wide;
use super::matrix::{centre_columns, dot};
use super::tridiagonal::Eigen;
use crate::data::BitSet;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Components {
    /// Rows × components. Each points the way that makes its loadings sum to 0 or more.
    #[serde(with = "crate::data::raw::matrix")]
    pub scores: DMatrix<f64>,
    /// Each component's share of the variance.
    pub explained: Vec<f64>,
}

impl Components {
    /// `sums` and `squares` are those of the columns that the scores came from.
    fn new(Eigen { values, vectors: mut scores }: Eigen, sums: &[f64], squares: f64) -> Self {
        scores.column_iter_mut().for_each(|mut scores| scores *= dot(scores.as_slice(), sums).signum());
        Self { scores, explained: values.iter().map(|value| value / squares).collect() }
    }
}

/// A matrix without gaps, centred and not scaled.
#[derive(Serialize, Deserialize)]
pub struct Pca(Shape);

#[derive(Serialize, Deserialize)]
enum Shape {
    Tall(Tall),
    Wide(Wide),
}

impl Pca {
    /// The first `count` components of a matrix, or as many as its rank allows.
    pub fn of_all(matrix: DMatrix<f64>, count: usize) -> Components {
        let all = BitSet::full(matrix.ncols());
        Self::new(matrix, all.clone()).components_of(&[all], count).remove(0)
    }

    /// The nearer a subset is to the `usual` one, the sooner it is solved. The result is the same.
    pub fn new(matrix: DMatrix<f64>, usual: BitSet) -> Self {
        let centred = centre_columns(matrix);
        let is_wide = (1..=centred.ncols() / 2).contains(&centred.nrows());
        Self(if is_wide { Shape::Wide(Wide::new(&centred, usual)) } else { Shape::Tall(Tall::new(centred)) })
    }

    /// The first `count` components of each subset of the columns. Many in one call cost less than a call each.
    pub fn components_of(&self, subsets: &[BitSet], count: usize) -> Vec<Components> {
        match &self.0 {
            Shape::Tall(tall) => tall.components_of(subsets, count),
            Shape::Wide(wide) => subsets.iter().map(|subset| wide.components_of(subset, count)).collect(),
        }
    }
}
