//! The two ways to get covariances: from a table of products for tall data, and from the rows for wide data.

use nalgebra::{DMatrix, DVector};

use crate::stats::matrix::{add_scaled, column, dot, transposed_product};

/// All that the solver knows of the rows that it fits. Means and covariances divide by their number.
pub trait Moments {
    fn rows(&self) -> usize;

    /// Each column's mean, and the mean of its squares.
    fn averages(&self) -> Vec<(f64, f64)>;

    /// The covariance of a weighted sum of columns with each of the columns in `targets`.
    fn covariances(&self, sum: &[(usize, f64)], targets: &[usize]) -> Vec<f64>;
}

/// Sums and products of columns, from which rows can be taken away.
pub struct Scatter {
    pub rows: usize,
    pub sums: DVector<f64>,
    pub products: DMatrix<f64>,
}

impl Scatter {
    pub fn of(data: &DMatrix<f64>) -> Self {
        Self { rows: data.nrows(), sums: data.row_sum_tr(), products: transposed_product(data, data) }
    }

    pub fn without(&self, rows: &DMatrix<f64>) -> Self {
        let gone = Self::of(rows);
        Self { rows: self.rows - gone.rows, sums: &self.sums - gone.sums, products: &self.products - gone.products }
    }
}

impl Moments for Scatter {
    fn rows(&self) -> usize {
        self.rows
    }

    fn averages(&self) -> Vec<(f64, f64)> {
        let rows = self.rows as f64;
        (0..self.sums.len()).map(|index| (self.sums[index] / rows, self.products[(index, index)] / rows)).collect()
    }

    fn covariances(&self, sum: &[(usize, f64)], targets: &[usize]) -> Vec<f64> {
        let (mut products, mut mean) = (vec![0.0; self.sums.len()], 0.0);
        let share = 1.0 / self.rows as f64;
        for &(index, weight) in sum {
            add_scaled(&mut products, weight, column(&self.products, index));
            mean += weight * self.sums[index] * share;
        }
        targets.iter().map(|&target| (products[target] - mean * self.sums[target]) * share).collect()
    }
}

/// Some rows of a matrix, with no copy of it.
pub struct Subset<'a> {
    data: &'a DMatrix<f64>,
    left_out: &'a [usize],
}

impl<'a> Subset<'a> {
    pub fn without(data: &'a DMatrix<f64>, left_out: &'a [usize]) -> Self {
        Self { data, left_out }
    }

    fn mask(&self, values: &mut [f64]) {
        self.left_out.iter().for_each(|&row| values[row] = 0.0);
    }
}

impl Moments for Subset<'_> {
    fn rows(&self) -> usize {
        self.data.nrows() - self.left_out.len()
    }

    fn averages(&self) -> Vec<(f64, f64)> {
        let (ones, rows) = (vec![1.0; self.data.nrows()], self.rows() as f64);
        let mut kept = ones.clone();
        let average = |index| {
            kept.copy_from_slice(column(self.data, index));
            self.mask(&mut kept);
            (dot(&kept, &ones) / rows, dot(&kept, &kept) / rows)
        };
        (0..self.data.ncols()).map(average).collect()
    }

    fn covariances(&self, sum: &[(usize, f64)], targets: &[usize]) -> Vec<f64> {
        let (mut values, rows) = (vec![0.0; self.data.nrows()], self.rows() as f64);
        sum.iter().for_each(|&(index, weight)| add_scaled(&mut values, weight, column(self.data, index)));
        self.mask(&mut values);
        let mean = values.iter().sum::<f64>() / rows;
        values.iter_mut().for_each(|value| *value -= mean);
        self.mask(&mut values);
        targets.iter().map(|&target| dot(&values, column(self.data, target)) / rows).collect()
    }
}
