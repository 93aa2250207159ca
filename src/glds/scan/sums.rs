//! The sums that a test needs from a feature, by the route that suits its kind.

use nalgebra::DMatrix;

use super::fit::{Fit, Samples};
use crate::data::BitSet;
use crate::stats::matrix::{column, column_mut, dot, transposed_product};

/// Of one feature, over the rows of one fit.
#[derive(Clone, Copy, Default)]
pub struct Sums {
    pub carriers: usize,
    pub squares: f64,
    /// The part of `squares` that the group means and the covariates account for.
    pub explained: f64,
    pub with_residuals: f64,
    pub with_tested: f64,
}

fn nonzero_rows(samples: &Samples, values: &[f32]) -> BitSet {
    BitSet::from_fn(samples.order.len(), |row| values[samples.order[row]] != 0.0)
}

/// For features of 0s and 1s, most of which have few carriers.
pub fn over_carriers(samples: &Samples, fits: &[Fit], features: &[&[f32]], mut found: impl FnMut(usize, usize, Sums)) {
    let sets: Vec<BitSet> = features.iter().map(|values| nonzero_rows(samples, values)).collect();
    let lists: Vec<Vec<u32>> = sets.iter().map(|set| set.members().map(|row| row as u32).collect()).collect();
    for (index, fit) in fits.iter().enumerate() {
        let products = if fit.width() == 2 { add_rows::<2>(fit, &lists) } else { add_rows::<12>(fit, &lists) };
        for (feature, (set, list)) in sets.iter().zip(&lists).enumerate() {
            let carriers = set.count_shared(&fit.measured);
            let by_groups = match fit.group_shares[..] {
                [share] => (carriers * carriers) as f64 * share,
                _ => explained_by_groups(samples, fit, list),
            };
            let (own, basis) = column(&products, feature).split_at(2);
            let explained = by_groups + dot(basis, basis);
            found(
                index,
                feature,
                Sums { carriers, squares: carriers as f64, explained, with_residuals: own[0], with_tested: own[1] },
            );
        }
    }
}

/// A column of sums for each list of rows. `N` sums at a time stay in registers.
fn add_rows<const N: usize>(fit: &Fit, lists: &[Vec<u32>]) -> DMatrix<f64> {
    let mut panels = vec![vec![[0.0; N]; fit.measured.universe()]; fit.width().div_ceil(N)];
    fit.spread_into(|row, number, value| panels[number / N][row][number % N] = value);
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

/// So many features at a time stay in the processor's cache.
const FEATURES_AT_ONCE: usize = 256;

/// For dense features: every fit's vectors side by side, times the features.
pub fn by_products(samples: &Samples, fits: &[Fit], features: &[&[f32]], mut found: impl FnMut(usize, usize, Sums)) {
    let rows = samples.order.len();
    let masks = DMatrix::from_fn(rows, fits.len(), |row, fit| f64::from(fits[fit].measured.contains(row)));
    let mut vectors = DMatrix::zeros(rows, fits.iter().map(Fit::width).sum());
    let mut spans = Vec::<std::ops::Range<usize>>::new();
    for fit in fits {
        let start = spans.last().map_or(0, |span| span.end);
        fit.spread_into(|row, number, value| vectors[(row, start + number)] = value);
        spans.push(start..start + fit.width());
    }
    for (chunk, features) in features.chunks(FEATURES_AT_ONCE).enumerate() {
        let (mut centred, nonzero) = centre(samples, features);
        let products = transposed_product(&vectors, &centred);
        let by_groups = dense_explained_by_groups(samples, fits, &masks, &centred);
        centred.apply(|value| *value *= *value);
        let squares = transposed_product(&masks, &centred);
        for (feature, nonzero) in nonzero.iter().enumerate() {
            for (index, (fit, span)) in fits.iter().zip(&spans).enumerate() {
                let (own, basis) = column(&products, feature)[span.clone()].split_at(2);
                let sums = Sums {
                    carriers: nonzero.count_shared(&fit.measured),
                    squares: squares[(index, feature)],
                    explained: by_groups[(index, feature)] + dot(basis, basis),
                    with_residuals: own[0],
                    with_tested: own[1],
                };
                found(index, chunk * FEATURES_AT_ONCE + feature, sums);
            }
        }
    }
}

/// Centring keeps the later subtraction of squares from losing digits. Also gives the rows that were not 0.
fn centre(samples: &Samples, features: &[&[f32]]) -> (DMatrix<f64>, Vec<BitSet>) {
    let mut nonzero = Vec::with_capacity(features.len());
    let ones = vec![1.0; samples.order.len()];
    let mut centred = DMatrix::zeros(ones.len(), features.len());
    for (feature, values) in features.iter().enumerate() {
        let target = column_mut(&mut centred, feature);
        target.iter_mut().zip(&samples.order).for_each(|(target, &sample)| *target = values[sample].into());
        nonzero.push(BitSet::of(target, |value| value != 0.0));
        let mean = dot(target, &ones) / ones.len() as f64;
        target.iter_mut().for_each(|value| *value -= mean);
    }
    (centred, nonzero)
}

fn dense_explained_by_groups(
    samples: &Samples,
    fits: &[Fit],
    masks: &DMatrix<f64>,
    centred: &DMatrix<f64>,
) -> DMatrix<f64> {
    let mut explained = DMatrix::zeros(fits.len(), centred.ncols());
    for (group, rows) in samples.groups.iter().enumerate() {
        let shares: Vec<f64> = fits.iter().map(|fit| fit.group_shares[group]).collect();
        let totals = transposed_product(&masks.rows_range(rows.clone()), &centred.rows_range(rows.clone()));
        for feature in 0..centred.ncols() {
            let sums = column_mut(&mut explained, feature).iter_mut().zip(column(&totals, feature));
            sums.zip(&shares).for_each(|((sum, total), share)| *sum += total * total * share);
        }
    }
    explained
}
