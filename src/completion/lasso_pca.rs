//! The completion of Geeleher et al. (2016), in the order in which their R code runs it.
//!
//! Gaps start at the drug's median. Each drug in turn is regressed by the lasso on all principal components of the
//! current matrix, and its gaps take the predictions. The components are exact at every visit. The penalty is
//! cross-validated at a drug's first visit only: the components span the drug itself, so the error nearly always falls
//! to the end of the path, which is then found anew at each visit.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use crate::order::Order;
use crate::stats::elastic_net::{Fit, Penalty, Scatter, Solver, tune};
use crate::stats::matrix::{centre_columns, column, column_products, product};
use crate::stats::random::{folds, generator};
use crate::stats::spectrum::Spectrum;
use crate::stats::summary::{mean, median};
use crate::text::count;
use crate::{Result, fail};

const MOST_SWEEPS: usize = 50;
const FOLDS: usize = 20;
/// Sweeps stop when the filled values move by less than this share of the responses' spread.
const SETTLED: f64 = 1e-4;
/// A drug with fewer measurements keeps its median.
const FEWEST_MEASURED: usize = 3;
/// About how many later sweeps the first one costs, for the progress bar.
const FIRST_SWEEP: f64 = 12.0;
/// The work grows with the fourth power of the number of drugs.
const MOST_DRUGS: usize = 500;

/// Where a drug's path of penalties ends. Cross-validation cannot tell, since the components span the response.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum PathEnd {
    /// At glmnet's R² of 0.999, as in the authors' code. Such a fit hands back nearly what it was given, noise and all.
    Published,
    /// At an R² of 0.9, which keeps the minor components out of the fit and predicts hidden values better.
    Early,
}

impl PathEnd {
    fn penalty(self) -> Penalty {
        if self == Self::Published { Penalty::LASSO } else { Penalty { saturated: 0.9, ..Penalty::LASSO } }
    }
}

pub fn check_size(drugs: usize) -> Result<()> {
    if drugs > MOST_DRUGS {
        fail!(
            "lasso-pca would take hours on {} drugs, and is limited to {MOST_DRUGS}. Use --method auto.",
            count(drugs)
        );
    }
    Ok(())
}

/// The completed matrix (samples × drugs), and the root mean square change of the filled values in each sweep.
pub fn complete(measured: &DMatrix<f64>, end: PathEnd, report: &dyn Fn(f64)) -> (DMatrix<f64>, Vec<f64>) {
    let mut values = measured.clone();
    let mut drugs: Vec<Drug> = (0..measured.ncols()).map(|index| Drug::start(index, &mut values)).collect();
    drugs.retain(|drug| !drug.gaps.is_empty() && measured.nrows() - drug.gaps.len() >= FEWEST_MEASURED);
    drugs.order_by_key(|drug| drug.gaps.len());
    let (gaps, visits) = (drugs.iter().map(|drug| drug.gaps.len()).sum::<usize>(), drugs.len());
    let (mut trace, mut done) = (Vec::new(), 0.0);
    while gaps > 0 && trace.len() < MOST_SWEEPS {
        let before = values.clone();
        // A fresh decomposition for each sweep keeps rounding errors from building up.
        let mut components = Components::new(&values);
        for drug in &mut drugs {
            for (&row, value) in drug.gaps.clone().iter().zip(drug.predict(&components, end.penalty())) {
                values[(row, drug.index)] = components.means[drug.index] + value;
            }
            components.replace(drug.index, column(&values, drug.index));
            done += if trace.is_empty() { FIRST_SWEEP } else { 1.0 } / visits as f64;
            report(done / (FIRST_SWEEP + (MOST_SWEEPS - 1) as f64));
        }
        let change = (&values - before).norm() / (gaps as f64).sqrt();
        trace.push(change);
        if change <= SETTLED * components.centred.norm() / (values.len() as f64).sqrt() {
            break;
        }
    }
    (values, trace)
}

struct Drug {
    index: usize,
    gaps: Vec<usize>,
    stop: Option<Stop>,
}

/// Where on its grid of penalties a drug's lasso stops.
#[derive(Clone, Copy)]
enum Stop {
    At(usize),
    /// At the end of the path, which was at this step last time.
    End(usize),
}

impl Drug {
    fn start(index: usize, values: &mut DMatrix<f64>) -> Self {
        let gaps: Vec<usize> = (0..values.nrows()).filter(|&row| values[(row, index)].is_nan()).collect();
        let middle = median(column(values, index));
        gaps.iter().for_each(|&row| values[(row, index)] = if middle.is_nan() { 0.0 } else { middle });
        Self { index, gaps, stop: None }
    }

    /// The drug's centred values in its gaps.
    fn predict(&mut self, components: &Components, penalty: Penalty) -> Vec<f64> {
        let (loadings, whole) = components.regression_of(self.index);
        let unmeasured = product(&components.centred.select_rows(&self.gaps), &loadings);
        let stop = self.stop.unwrap_or_else(|| {
            self.cross_validate(&product(&components.centred.clone().remove_rows_at(&self.gaps), &loadings), penalty)
        });
        let measured = whole.without(&unmeasured);
        let mut solver = Solver::new(&measured, penalty);
        let grid = solver.grid();
        let (stop, fit) = match stop {
            Stop::At(step) => (stop, solver.solve(grid[step])),
            Stop::End(guess) => end_of_path(&mut solver, &grid, guess, penalty.saturated),
        };
        self.stop = Some(stop);
        (0..self.gaps.len()).map(|row| fit.predict(&unmeasured, row)).collect()
    }

    fn cross_validate(&self, data: &DMatrix<f64>, penalty: Penalty) -> Stop {
        let folds = folds(data.nrows(), FOLDS, &mut generator(0, "lasso-pca", self.index));
        let tuning = tune(data, penalty, &folds);
        let best = tuning.best();
        if tuning.path[best].explained > penalty.saturated { Stop::End(best) } else { Stop::At(best) }
    }
}

/// The first saturated fit. R² only rises along the path, so the search can start beside a guess.
fn end_of_path(solver: &mut Solver, grid: &[f64], guess: usize, saturated: f64) -> (Stop, Fit) {
    let mut step = guess.saturating_sub(1);
    let mut fit = solver.solve(grid[step]);
    while fit.explained > saturated && step > 0 {
        step -= 1;
        fit = solver.solve(grid[step]);
    }
    while fit.explained <= saturated && step + 1 < grid.len() {
        step += 1;
        fit = solver.solve(grid[step]);
    }
    (Stop::End(step), fit)
}

/// The current matrix, centred, with the eigenvectors of its scatter.
struct Components {
    means: Vec<f64>,
    centred: DMatrix<f64>,
    spectrum: Spectrum,
}

impl Components {
    fn new(values: &DMatrix<f64>) -> Self {
        let centred = centre_columns(values.clone());
        let spectrum = Spectrum::new(column_products(&centred));
        Self { means: values.row_mean().data.into(), centred, spectrum }
    }

    /// The loadings that turn a centred row into its components followed by the drug itself, and the scatter of those
    /// over all samples, which the eigenvalues give for nothing.
    fn regression_of(&self, drug: usize) -> (DMatrix<f64>, Scatter) {
        let Spectrum { values, vectors } = &self.spectrum;
        let noise = 1e-10 * values.iter().copied().fold(0.0, f64::max);
        let kept: Vec<usize> = (0..values.len()).filter(|&index| values[index] > noise).collect();
        let last = kept.len();
        let mut loadings = vectors.select_columns(&kept).insert_column(last, 0.0);
        loadings[(drug, last)] = 1.0;
        let mut products = DMatrix::zeros(last + 1, last + 1);
        products[(last, last)] = self.centred.column(drug).norm_squared();
        for (place, &index) in kept.iter().enumerate() {
            products[(place, place)] = values[index];
            products[(place, last)] = values[index] * vectors[(drug, index)];
            products[(last, place)] = products[(place, last)];
        }
        (loadings, Scatter { rows: self.centred.nrows(), sums: DVector::zeros(last + 1), products })
    }

    fn replace(&mut self, drug: usize, values: &[f64]) {
        self.means[drug] = mean(values);
        let centred = DVector::from_column_slice(values).add_scalar(-self.means[drug]);
        let shift = &centred - self.centred.column(drug);
        let mut change = self.centred.tr_mul(&shift);
        change[drug] += shift.norm_squared() / 2.0;
        self.spectrum.add_cross(drug, &change);
        self.centred.set_column(drug, &centred);
    }
}
