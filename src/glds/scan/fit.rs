//! One response with its covariates projected out, ready to meet any number of features.

use std::ops::Range;

use super::{Association, Subject, Test};
use crate::data::BitSet;
use crate::order::{Order, runs};
use crate::stats::distributions::{TTest, normal_quantile};
use crate::stats::matrix::{dot, sum};
use crate::stats::ranks::ranks;
use crate::stats::regression::{Adjustment, COLLINEAR, Regression};

/// The assayed samples, group by group. A sample's place in this order is its row.
pub struct Samples {
    pub order: Vec<usize>,
    pub group_of_row: Vec<usize>,
    pub groups: Vec<Range<usize>>,
}

impl Samples {
    pub fn new(assayed: &BitSet, labels: Option<&[usize]>) -> Self {
        let label = |sample: usize| labels.map_or(0, |labels| labels[sample]);
        let mut order: Vec<usize> = assayed.members().collect();
        order.order_by_key(|&sample| label(sample));
        let groups = runs(order.len(), |a, b| label(order[a]) == label(order[b]));
        let group_of_row =
            groups.iter().enumerate().flat_map(|(group, rows)| rows.clone().map(move |_| group)).collect();
        Self { order, group_of_row, groups }
    }
}

/// Of one feature, over the rows of one fit.
#[derive(Clone, Copy)]
pub struct Sums {
    carriers: usize,
    squares: f64,
    /// The part of `squares` that the group means and the covariates account for.
    explained: f64,
    with_residuals: f64,
    with_tested: f64,
}

impl Sums {
    /// `products` are the feature's with [`Fit::vectors`], and `by_groups` the squares that the group means explain.
    #[inline]
    pub fn new(carriers: usize, squares: f64, by_groups: f64, products: &[f64]) -> Self {
        let explained = by_groups + products[2..].iter().map(|product| product * product).sum::<f64>();
        Self { carriers, squares, explained, with_residuals: products[0], with_tested: products[1] }
    }
}

pub struct Fit {
    /// The rows that have a response and covariates.
    pub measured: BitSet,
    /// One over the number of measured rows in each group, or 0.
    pub group_shares: Vec<f64>,
    /// The samples of those rows.
    samples: Vec<usize>,
    width: usize,
    adjustment: Adjustment,
    residuals: Vec<f64>,
    tested: Vec<f64>,
    tested_squares: f64,
    t_test: TTest,
    fewest_carriers: usize,
}

impl Fit {
    /// `None` when no variation or no freedom is left to test.
    pub fn new(all: &Samples, subject: &Subject, test: Test) -> Option<Self> {
        let mut known: Vec<bool> = subject.response.iter().map(|value| !value.is_nan()).collect();
        for covariate in subject.covariates.as_slice().chunks_exact(known.len()) {
            known.iter_mut().zip(covariate).for_each(|(known, value)| *known &= !value.is_nan());
        }
        let measured = BitSet::from_fn(all.order.len(), |row| known[all.order[row]]);
        let group = |row: usize| if subject.within_groups { all.group_of_row[row] } else { 0 };
        let (samples, groups): (Vec<_>, _) = measured.members().map(|row| (all.order[row], group(row))).unzip();
        let adjustment = Adjustment::new(groups, &subject.covariates.select_rows(&samples));
        let response: Vec<f64> = samples.iter().map(|&sample| subject.response[sample]).collect();
        let (residuals, squares) = adjustment.remainder(&response).filter(|_| adjustment.freedom() > 0)?;
        let (tested, tested_squares) = if test.normal_scores {
            adjustment.remainder(&normal_scores(&residuals, squares))?
        } else {
            (residuals.clone(), squares)
        };
        let size = |group: usize| adjustment.group_sizes().get(group).copied().filter(|&size| size > 0);
        let groups = if subject.within_groups { all.groups.len() } else { 1 };
        let group_shares = (0..groups).map(|group| size(group).map_or(0.0, |size| 1.0 / size as f64)).collect();
        let width = 2 + adjustment.basis().len();
        let (t_test, fewest_carriers) = (TTest::new(adjustment.freedom()), test.fewest_carriers);
        Some(Self {
            measured,
            group_shares,
            samples,
            width,
            adjustment,
            residuals,
            tested,
            tested_squares,
            t_test,
            fewest_carriers,
        })
    }

    /// What features are summed against, over the measured rows: the residuals, the tested values, and the
    /// covariates' basis.
    pub fn vectors(&self) -> impl Iterator<Item = &[f64]> {
        [&self.residuals[..], &self.tested].into_iter().chain(self.adjustment.basis())
    }

    /// How many [`Self::vectors`] there are.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The sums of one feature, with nothing prepared.
    pub fn sums(&self, values: &[f32]) -> Sums {
        let mut values = self.select(values);
        let carriers = values.iter().filter(|&&value| value != 0.0).count();
        let mean = sum(&values) / values.len() as f64;
        values.iter_mut().for_each(|value| *value -= mean);
        let (squares, rest) = (dot(&values, &values), self.adjustment.residuals(&values));
        let [with_residuals, with_tested] = [&self.residuals, &self.tested].map(|vector| dot(vector, &rest));
        Sums { carriers, squares, explained: squares - dot(&rest, &rest), with_residuals, with_tested }
    }

    #[inline]
    pub fn test(&self, sums: Sums, binary: bool) -> Option<Association> {
        let (samples, carriers) = (self.samples.len(), sums.carriers);
        let enough = carriers >= self.fewest_carriers && (!binary || samples - carriers >= self.fewest_carriers);
        let spread = sums.squares - sums.explained;
        (enough && spread > 10.0 * COLLINEAR * sums.squares).then(|| Association {
            samples,
            carriers,
            effect: sums.with_residuals / spread,
            p: self.t_test.p_of_share(sums.with_tested * sums.with_tested / (spread * self.tested_squares)),
            interval: None,
        })
    }

    pub fn regression(&self) -> Option<Regression<'_>> {
        self.adjustment.regression(&self.residuals)
    }

    /// A feature's values in the samples of this fit.
    pub fn select(&self, values: &[f32]) -> Vec<f64> {
        self.samples.iter().map(|&sample| values[sample].into()).collect()
    }
}

fn normal_scores(residuals: &[f64], squares: f64) -> Vec<f64> {
    // Residuals that differ only by rounding are ties, or their order would differ between platforms.
    let grain = 1e-10 * (squares / residuals.len() as f64).sqrt();
    let rounded: Vec<f64> = residuals.iter().map(|residual| (residual / grain).round_ties_even() + 0.0).collect();
    let score = |rank: f64| normal_quantile((rank - 0.5) / residuals.len() as f64);
    // The upper half of the scores mirrors the lower.
    let lower: Vec<f64> = (1..=residuals.len().div_ceil(2)).map(|rank| score(rank as f64)).collect();
    let look_up = |&rank: &f64| match rank as usize {
        whole if whole as f64 != rank => score(rank),
        whole => lower.get(whole - 1).copied().unwrap_or_else(|| -lower[residuals.len() - whole]),
    };
    ranks(&rounded).iter().map(look_up).collect()
}
