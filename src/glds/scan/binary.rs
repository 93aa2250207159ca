//! The sums of features of 0s and 1s, most of which have few carriers.

use nalgebra::DMatrix;

use super::fit::{Fit, Samples, Sums};
use crate::data::BitSet;
use crate::stats::matrix::column;

pub fn over_carriers(samples: &Samples, fits: &[Fit], features: &[&[f32]], mut found: impl FnMut(usize, usize, Sums)) {
    let carriers = |values: &&[f32]| BitSet::from_fn(samples.order.len(), |row| values[samples.order[row]] != 0.0);
    let sets: Vec<BitSet> = features.iter().map(carriers).collect();
    let lists: Vec<Vec<u32>> = sets.iter().map(|set| set.members().map(|row| row as u32).collect()).collect();
    for (index, fit) in fits.iter().enumerate() {
        let products = if fit.width() == 2 { add_rows::<2>(fit, &lists) } else { add_rows::<12>(fit, &lists) };
        for (feature, (set, list)) in sets.iter().zip(&lists).enumerate() {
            let carriers = set.count_shared(&fit.measured);
            let by_groups = match fit.group_shares[..] {
                [share] => (carriers * carriers) as f64 * share,
                _ => explained_by_groups(samples, fit, list),
            };
            found(index, feature, Sums::new(carriers, carriers as f64, by_groups, column(&products, feature)));
        }
    }
}

/// A column of sums for each list of rows. `N` sums at a time stay in registers.
fn add_rows<const N: usize>(fit: &Fit, lists: &[Vec<u32>]) -> DMatrix<f64> {
    let mut panels = vec![vec![[0.0; N]; fit.measured.universe()]; fit.width().div_ceil(N)];
    let rows: Vec<usize> = fit.measured.members().collect();
    for (number, vector) in fit.vectors().enumerate() {
        let panel = &mut panels[number / N];
        rows.iter().zip(vector).for_each(|(&row, &value)| panel[row][number % N] = value);
    }
    let mut products = Vec::with_capacity(lists.len() * panels.len() * N);
    for list in lists {
        for panel in &panels {
            let mut sums = [0.0; N];
            for &row in list {
                sums.iter_mut().zip(&panel[row as usize]).for_each(|(sum, value)| *sum += value);
            }
            products.extend(sums);
        }
    }
    DMatrix::from_vec(panels.len() * N, lists.len(), products)
}

fn explained_by_groups(samples: &Samples, fit: &Fit, carriers: &[u32]) -> f64 {
    let group = |row: u32| samples.group_of_row[row as usize];
    let explained = |rows: &[u32]| {
        let count = rows.iter().filter(|&&row| fit.measured.contains(row as usize)).count() as f64;
        count * count * fit.group_shares[group(rows[0])]
    };
    carriers.chunk_by(|&a, &b| group(a) == group(b)).map(explained).sum()
}
