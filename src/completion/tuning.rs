//! Choosing the ridge of the `auto` method on held-out cells.

use super::student_em::{Parameters, complete};
use super::validation::{Hiding, Split};
use crate::data::Screen;

pub const SWEEPS: usize = 5;

/// The ratio between neighbouring ridges.
const STEP: f64 = 2.5;
const LIMITS: (f64, f64) = (1e-4, 100.0);

/// The mean squared error on hidden cells. A small screen hides several sets in turn, as one would be too noisy.
pub fn held_out_error(screen: &Screen, ridge: f64) -> f64 {
    let measured = &screen.values;
    let split = Split::new(measured.shape(), Hiding::Cells, 8, 0, "tuning").by_name(screen);
    let parameters = Parameters { ridge, sweeps: SWEEPS - 1, joint_gaps: false };
    let (mut squares, mut cells) = (0.0, 0);
    for fold in 0..(40_000 / measured.len()).clamp(1, 8) {
        let predictions = split.predict(measured, fold, |training, _| complete(training, parameters, &|_| ()).0);
        for (cell, predicted) in predictions.cells.iter().zip(&predictions.imputed) {
            squares += (predicted - measured[*cell as usize]).powi(2);
            cells += 1;
        }
    }
    squares / f64::from(cells.max(1))
}

/// The ridges tried so far with their errors, from the least ridge up.
#[derive(Default)]
pub struct RidgeSearch(Vec<(f64, f64)>);

impl RidgeSearch {
    /// The ridges to try next: none once the best has a worse one on each side.
    pub fn next(&self, (samples, drugs): (usize, usize)) -> Vec<f64> {
        let Some(best) = self.best_index() else {
            // Sampling noise in the correlations grows with the square root of this ratio.
            let guess = 0.45 * (samples.min(drugs) as f64 / samples.max(drugs) as f64).sqrt();
            return [-1.5, -0.5, 0.5, 1.5].map(|steps| guess * libm::pow(STEP, steps)).into();
        };
        let beyond = |step: f64| [self.0[best].0 * step, self.0[best].0 * step * step];
        let further = match best {
            0 => beyond(1.0 / STEP).into(),
            _ if best + 1 == self.0.len() => beyond(STEP).into(),
            _ => Vec::new(),
        };
        further.into_iter().filter(|ridge| (LIMITS.0..LIMITS.1).contains(ridge)).collect()
    }

    pub fn record(&mut self, ridge: f64, error: f64) {
        self.0.insert(self.0.partition_point(|tried| tried.0 < ridge), (ridge, error));
    }

    /// The lowest point of a parabola through the best ridge and its neighbours, to two digits, so that rounding
    /// differences between platforms do not reach the result.
    pub fn best(&self) -> f64 {
        let best = self.best_index().unwrap_or_default();
        let shift = match self.0.get(best.saturating_sub(1)..best + 2) {
            Some(&[(_, below), (_, at), (_, above)]) if below + above > 2.0 * at => {
                (below - above) / (2.0 * (below + above - 2.0 * at))
            }
            _ => 0.0,
        };
        let ridge = self.0[best].0 * libm::pow(STEP, shift);
        format!("{ridge:.1e}").parse().unwrap_or(ridge)
    }

    fn best_index(&self) -> Option<usize> {
        (0..self.0.len()).min_by(|&a, &b| self.0[a].1.total_cmp(&self.0[b].1))
    }
}
