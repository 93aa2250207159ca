//! The `auto` method: conditional means under a multivariate t whose correlations carry a ridge, fitted by EM.

use std::collections::BTreeMap;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::gap_precision::GapPrecision;
use crate::stats::matrix::{column, column_mut, dot, invert_positive, product, row_products};
use crate::stats::summary::{mean, standard_deviation};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Parameters {
    pub ridge: f64,
    pub sweeps: usize,
    /// Whether the covariance between gaps that fall together is worked out, and not only each gap's variance.
    /// That gains about 0.7% where gaps come in large batches, and costs the cube of each sample's gaps.
    pub joint_gaps: bool,
}

/// The degrees of freedom of the t. Accuracy is flat from about 8 to 50.
const FREEDOM: f64 = 30.0;
const OBSERVATIONS_AT_ONCE: usize = 512;

/// The completed matrix, and the root mean square move of the imputed values in each sweep, in standard deviations.
/// A drug with no measurement stays NaN.
pub fn complete(measured: &DMatrix<f64>, parameters: Parameters, report: &dyn Fn(f64)) -> (DMatrix<f64>, Vec<f64>) {
    let scales: Vec<(f64, f64)> = (0..measured.ncols())
        .map(|drug| (mean(column(measured, drug)), standard_deviation(column(measured, drug))))
        .map(|(centre, spread)| (centre, if spread > 1e-12 * centre.abs() { spread } else { 0.0 }))
        .collect();
    let standard = |sample: usize, drug: usize| match scales[drug] {
        (centre, spread) if spread > 0.0 => (measured[(sample, drug)] - centre) / spread,
        _ => 0.0 * measured[(sample, drug)],
    };
    let ((samples, drugs), turned) = (measured.shape(), drugs_are_variables(measured));
    let standard = if turned {
        DMatrix::from_fn(drugs, samples, |drug, sample| standard(sample, drug))
    } else {
        DMatrix::from_fn(samples, drugs, standard)
    };
    let mut fit = Fit::new(standard, parameters.ridge);
    let mut trace = Vec::new();
    for sweep in 0..if fit.gap_count > 0 { parameters.sweeps } else { 0 } {
        trace.push(fit.sweep(sweep, parameters));
        report((sweep + 1) as f64 / parameters.sweeps as f64);
    }
    let completed = measured.map_with_location(|sample, drug, value| {
        let imputed = fit.values[if turned { (drug, sample) } else { (sample, drug) }];
        if value.is_nan() { scales[drug].0 + scales[drug].1 * imputed } else { value }
    });
    (completed, trace)
}

/// The model's variables are the shorter side of the matrix.
fn drugs_are_variables(measured: &DMatrix<f64>) -> bool {
    measured.ncols() <= measured.nrows()
}

/// Whether [`Parameters::joint_gaps`] would take no more than a few tenths of a second.
pub fn joint_gaps_are_cheap(measured: &DMatrix<f64>) -> bool {
    let gaps = measured.map(|value| f64::from(value.is_nan()));
    let counts = if drugs_are_variables(measured) { gaps.column_sum() } else { gaps.row_sum_tr() };
    // Cross-validation adds an eighth to the gaps, and must afford the same method.
    let hidden = measured.nrows().min(measured.ncols()) as f64 / 8.0;
    counts.iter().map(|count| (count + hidden).powi(3)).sum::<f64>() < 4e8
}

struct Fit {
    /// One observation to a column, with its gaps filled by the present estimates.
    values: DMatrix<f64>,
    gaps: Vec<Vec<usize>>,
    gap_count: usize,
    /// How far each observation is trusted; the mean is 1.
    weights: Vec<f64>,
    /// The scatter that the imputed values lack because they are means.
    unseen: DMatrix<f64>,
    ridge: f64,
}

impl Fit {
    fn new(mut values: DMatrix<f64>, ridge: f64) -> Self {
        let (variables, observations) = values.shape();
        let gaps_of = |index| (0..variables).filter(|&variable| values[(variable, index)].is_nan()).collect();
        let gaps: Vec<Vec<usize>> = (0..observations).map(gaps_of).collect();
        values.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = 0.0);
        Self {
            values,
            gap_count: gaps.iter().map(Vec::len).sum(),
            gaps,
            weights: vec![1.0; observations],
            unseen: DMatrix::zeros(variables, variables),
            ridge,
        }
    }

    fn sweep(&mut self, sweep: usize, parameters: Parameters) -> f64 {
        let observations = self.weights.len() as f64;
        let centre = &self.values * nalgebra::DVector::from_column_slice(&self.weights) / observations;
        // Weighting an observation only scales its own equations, so the weighted deviations serve both steps.
        let roots: Vec<f64> = self.weights.iter().map(|weight| weight.sqrt()).collect();
        let mut deviations = self.values.clone();
        for (index, root) in roots.iter().enumerate() {
            let deviation = column_mut(&mut deviations, index);
            deviation.iter_mut().zip(centre.as_slice()).for_each(|(value, centre)| *value = (*value - centre) * root);
        }
        let mut covariance = (row_products(&deviations) + &self.unseen) / observations;
        (0..centre.len()).for_each(|variable| covariance[(variable, variable)] += self.ridge);
        let precision = invert_positive(covariance);

        let last = sweep + 1 == parameters.sweeps;
        let distances = self.solve_gaps(&mut deviations, &precision, if last { 4 } else { 2 });
        let mut moved = 0.0;
        for (index, gaps) in self.gaps.iter().enumerate() {
            for &gap in gaps {
                let imputed = centre[gap] + deviations[(gap, index)] / roots[index];
                moved += (imputed - std::mem::replace(&mut self.values[(gap, index)], imputed)).powi(2);
            }
        }
        self.reweigh(&distances);
        if !parameters.joint_gaps || sweep == 0 {
            self.unseen = self.separate_gaps(&precision);
        } else if sweep % 2 == 1 && !last {
            self.unseen = self.joint_gaps(&precision);
        }
        (moved / self.gap_count as f64).sqrt()
    }

    /// Moves the gaps towards their conditional means. Returns each observation's squared Mahalanobis distance, times
    /// its weight.
    fn solve_gaps(&self, deviations: &mut DMatrix<f64>, precision: &DMatrix<f64>, steps: usize) -> Vec<f64> {
        let (mut distances, mut among) = (Vec::new(), GapPrecision::default());
        for (chunk, all_gaps) in self.gaps.chunks(OBSERVATIONS_AT_ONCE).enumerate() {
            let first = chunk * OBSERVATIONS_AT_ONCE;
            let gradients = product(precision, &deviations.columns(first, all_gaps.len()));
            for (index, gaps) in all_gaps.iter().enumerate() {
                let (deviation, gradient) = (column_mut(deviations, first + index), column(&gradients, index));
                among.gather(precision, gaps);
                let (moves, gain) = among.descend(gaps.iter().map(|&gap| gradient[gap]).collect(), steps);
                distances.push(dot(deviation, gradient) - gain);
                gaps.iter().zip(moves).for_each(|(&gap, change)| deviation[gap] += change);
            }
        }
        distances
    }

    fn reweigh(&mut self, weighted_distances: &[f64]) {
        let distances: Vec<f64> =
            weighted_distances.iter().zip(&self.weights).map(|(sum, weight)| sum / weight).collect();
        // The ridge shrinks all distances, so they are rescaled to average 1 for each measured value.
        let unit = (distances.iter().sum::<f64>() / (self.values.len() - self.gap_count) as f64).max(1e-300);
        let weight = |(gaps, distance): (&Vec<usize>, &f64)| {
            (FREEDOM + (self.values.nrows() - gaps.len()) as f64) / (FREEDOM + distance / unit)
        };
        let weights: Vec<f64> = self.gaps.iter().zip(&distances).map(weight).collect();
        let average = mean(&weights);
        self.weights = weights.iter().map(|weight| weight / average).collect();
    }

    fn separate_gaps(&self, precision: &DMatrix<f64>) -> DMatrix<f64> {
        let mut unseen = DMatrix::zeros(precision.nrows(), precision.nrows());
        for &gap in self.gaps.iter().flatten() {
            unseen[(gap, gap)] += (1.0 / precision[(gap, gap)] - self.ridge).max(0.0);
        }
        unseen
    }

    fn joint_gaps(&self, precision: &DMatrix<f64>) -> DMatrix<f64> {
        let mut patterns = BTreeMap::<&[usize], f64>::new();
        self.gaps.iter().for_each(|gaps| *patterns.entry(gaps).or_default() += 1.0);
        let mut unseen = DMatrix::zeros(precision.nrows(), precision.nrows());
        for (gaps, count) in patterns {
            let among = gaps.iter().flat_map(|&gap| gaps.iter().map(move |&other| column(precision, gap)[other]));
            let conditional = invert_positive(DMatrix::from_iterator(gaps.len(), gaps.len(), among));
            for (index, &gap) in gaps.iter().enumerate() {
                let target = column_mut(&mut unseen, gap);
                gaps.iter().zip(column(&conditional, index)).for_each(|(&other, value)| target[other] += count * value);
                target[gap] -= count * self.ridge;
            }
        }
        unseen
    }
}
