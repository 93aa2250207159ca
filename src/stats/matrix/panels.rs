//! Columns laid out for projecting one vector after another onto them all.

use wide::f64x2;

/// So many sums stay in registers.
const WIDTH: usize = 8;

pub struct Panels {
    /// Of a column, in pairs of rows.
    height: usize,
    columns: usize,
    /// Panel after panel, each with its columns side by side. What is not yet filled is 0.
    entries: Vec<[f64x2; WIDTH]>,
}

fn pairs(values: &[f64]) -> impl Iterator<Item = f64x2> {
    let (whole, odd) = values.as_chunks();
    whole.iter().copied().chain(odd.iter().map(|&last| [last, 0.0])).map(f64x2::from)
}

impl Panels {
    /// With room for `columns`, and none in it.
    pub fn new(rows: usize, columns: usize) -> Self {
        let height = rows.div_ceil(2).max(1);
        Self { height, columns: 0, entries: Vec::with_capacity(height * columns.div_ceil(WIDTH)) }
    }

    pub fn push(&mut self, column: &[f64]) {
        let (first, place) = (self.columns / WIDTH * self.height, self.columns % WIDTH);
        self.entries.resize(first + self.height, [f64x2::ZERO; WIDTH]);
        let mut targets = self.entries[first..].iter_mut();
        pairs(column).for_each(|pair| targets.next().expect("a column fits its panel")[place] = pair);
        self.columns += 1;
    }

    /// `factor × C Cᵀ vector` is added to `target`. Unlike two products, it fetches each column from memory once.
    pub fn add_projections(&self, target: &mut [f64], factor: f64, vector: &[f64]) {
        let (vector, mut total) = (pairs(vector).collect::<Vec<_>>(), vec![f64x2::ZERO; self.height]);
        for panel in self.entries.chunks_exact(self.height) {
            let mut sums = [f64x2::ZERO; WIDTH];
            for (row, &pair) in panel.iter().zip(&vector) {
                sums.iter_mut().zip(row).for_each(|(sum, &entry)| *sum += entry * pair);
            }
            let weights = sums.map(|sum| f64x2::splat(sum.reduce_add()));
            for (row, total) in panel.iter().zip(&mut total) {
                *total = row.iter().zip(weights).fold(*total, |total, (&entry, weight)| total + entry * weight);
            }
        }
        super::add_scaled(target, factor, bytemuck::cast_slice(&total));
    }
}
