//! The choice of the penalty by cross-validation.

use nalgebra::DMatrix;

use super::{Fit, Moments, Penalty, Scatter, Solver, Subset};

/// A step that adds a smaller part to R² than this ends the path, as in glmnet.
const LEAST_GAIN: f64 = 1e-5;
const FEWEST_STEPS: usize = 5;
/// Small penalties cost the most, so the path also ends once held-out error is this many steps past its lowest point
/// and above it by this factor.
const PAST_THE_BEST: (usize, f64) = (10, 1.02);
/// Up to this many columns, a table of products for each fold is cheaper than going back to the rows.
const NARROW: usize = 500;

pub struct Tuning {
    /// The fits to all rows, from the greatest penalty down.
    pub path: Vec<Fit>,
    /// For each penalty, each row's prediction by the fit that left out its fold.
    pub predictions: Vec<Vec<f64>>,
    /// The same, by the covariates alone.
    pub baseline: Vec<f64>,
    /// For each penalty, each fold's sum of squared errors.
    errors: Vec<Vec<f64>>,
    folds: Vec<usize>,
}

/// `folds` gives each row its fold. There must be at least two folds with rows in them.
pub fn tune(data: &DMatrix<f64>, penalty: Penalty, folds: &[usize]) -> Tuning {
    let mut members = vec![Vec::new(); folds.iter().max().map_or(0, |last| last + 1)];
    folds.iter().enumerate().for_each(|(row, &fold)| members[fold].push(row));
    if data.ncols() <= NARROW {
        let whole = Scatter::of(data);
        let parts: Vec<_> = members.iter().map(|rows| whole.without(&data.select_rows(rows))).collect();
        walk(data, penalty, folds, &whole, &parts)
    } else {
        let parts: Vec<_> = members.iter().map(|rows| Subset::without(data, rows)).collect();
        walk(data, penalty, folds, &Subset::without(data, &[]), &parts)
    }
}

fn walk<M: Moments>(data: &DMatrix<f64>, penalty: Penalty, folds: &[usize], whole: &M, parts: &[M]) -> Tuning {
    let mut solver = Solver::new(whole, penalty);
    let mut solvers: Vec<_> = parts.iter().map(|part| Solver::new(part, penalty)).collect();
    let predict = |fits: Vec<Fit>| folds.iter().enumerate().map(|(row, &fold)| fits[fold].predict(data, row)).collect();
    let baseline = predict(solvers.iter().map(Solver::fit).collect());
    let (path, predictions, errors) = Default::default();
    let mut tuning = Tuning { path, predictions, baseline, errors, folds: folds.to_vec() };
    for lambda in solver.grid() {
        let predictions: Vec<f64> = predict(solvers.iter_mut().map(|solver| solver.solve(lambda)).collect());
        let mut errors = vec![0.0; parts.len()];
        for (row, &fold) in folds.iter().enumerate() {
            errors[fold] += (predictions[row] - data[(row, data.ncols() - 1)]).powi(2);
        }
        tuning.path.push(solver.solve(lambda));
        tuning.predictions.push(predictions);
        tuning.errors.push(errors);
        if tuning.is_finished(penalty.saturated) {
            break;
        }
    }
    tuning
}

impl Tuning {
    /// The mean squared held-out error at a step of the path.
    pub fn error(&self, step: usize) -> f64 {
        self.errors[step].iter().sum::<f64>() / self.folds.len() as f64
    }

    /// The step with the least held-out error: glmnet's `lambda.min`.
    pub fn best(&self) -> usize {
        self.lowest(|step| self.error(step))
    }

    /// Each row's held-out prediction at the penalty that the other folds' errors choose. The error at [`Self::best`]
    /// would flatter the model, being the least of many.
    pub fn held_out(&self) -> Vec<f64> {
        let choose = |fold: usize| self.lowest(|step| self.errors[step].iter().sum::<f64>() - self.errors[step][fold]);
        let chosen: Vec<usize> = (0..self.errors[0].len()).map(choose).collect();
        self.folds.iter().enumerate().map(|(row, &fold)| self.predictions[chosen[fold]][row]).collect()
    }

    fn lowest(&self, error: impl Fn(usize) -> f64) -> usize {
        (0..self.path.len()).min_by(|&a, &b| error(a).total_cmp(&error(b))).unwrap_or(0)
    }

    fn is_finished(&self, saturated: f64) -> bool {
        let [.., before, last] = &self.path[..] else { return false };
        let (step, best) = (self.path.len() - 1, self.best());
        let flat = last.explained > saturated || last.explained - before.explained <= LEAST_GAIN * last.explained;
        let overfitted = step >= best + PAST_THE_BEST.0 && self.error(step) > PAST_THE_BEST.1 * self.error(best);
        self.path.len() >= FEWEST_STEPS && (flat || overfitted)
    }
}
