//! Hiding measured values, and scoring what a method puts in their place.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use crate::data::Screen;
use crate::stats::matrix::column;
use crate::stats::random::{folds, generator};
use crate::stats::ranks::alphabetical_ranks;
use crate::stats::summary::{correlation, mean};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hiding {
    /// Single cells at random.
    Cells,
    /// Groups of samples × groups of drugs, the way batches go missing.
    Blocks,
}

impl Hiding {
    pub const ALL: [Self; 2] = [Self::Cells, Self::Blocks];

    pub fn name(self) -> &'static str {
        match self {
            Self::Cells => "cells",
            Self::Blocks => "blocks",
        }
    }
}

/// The fold of every cell.
pub struct Split(DMatrix<u8>);

/// One fold's hidden cells, by their index in the matrix.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Predictions {
    #[serde(with = "crate::data::raw")]
    pub cells: Vec<u32>,
    #[serde(with = "crate::data::raw")]
    pub imputed: Vec<f64>,
    /// The mean of each drug's values that were not hidden.
    pub drug_means: Vec<f64>,
}

impl Split {
    pub fn new((samples, drugs): (usize, usize), hiding: Hiding, count: usize, seed: u64, purpose: &str) -> Self {
        let random = &mut generator(seed, purpose, hiding as usize);
        Self(match hiding {
            Hiding::Cells => {
                let by_drug = (0..drugs).flat_map(|_| folds(samples, count, random));
                DMatrix::from_iterator(samples, drugs, by_drug.map(|fold| fold as u8))
            }
            Hiding::Blocks => {
                let (rows, columns) = (folds(samples, count, random), folds(drugs, count, random));
                DMatrix::from_fn(samples, drugs, |sample, drug| ((rows[sample] + columns[drug]) % count) as u8)
            }
        })
    }

    /// Deals the folds out by the alphabet, so that the order of a file's rows and columns changes nothing.
    pub fn by_name(self, screen: &Screen) -> Self {
        let (rows, columns) = (alphabetical_ranks(screen.samples.iter()), alphabetical_ranks(screen.drugs.iter()));
        Self(self.0.map_with_location(|sample, drug, _| self.0[(rows[sample] as usize, columns[drug] as usize)]))
    }

    /// Completes the matrix without one fold. A drug that is then left with no value is not predicted, so `complete`
    /// is also told which drugs it has.
    pub fn predict(
        &self,
        measured: &DMatrix<f64>,
        fold: usize,
        complete: impl FnOnce(&DMatrix<f64>, &[usize]) -> DMatrix<f64>,
    ) -> Predictions {
        let training = measured.zip_map(&self.0, |value, of| if usize::from(of) == fold { f64::NAN } else { value });
        let drug_means: Vec<f64> = (0..training.ncols()).map(|drug| mean(column(&training, drug))).collect();
        let kept: Vec<usize> = (0..training.ncols()).filter(|&drug| !drug_means[drug].is_nan()).collect();
        let mut predictions = Predictions { drug_means, ..Predictions::default() };
        if kept.is_empty() {
            return predictions;
        }
        let shown = training.select_columns(&kept);
        drop(training);
        let completed = complete(&shown, &kept);
        for (position, &drug) in kept.iter().enumerate() {
            let hidden = |&sample: &usize| shown[(sample, position)].is_nan() && !measured[(sample, drug)].is_nan();
            for sample in (0..measured.nrows()).filter(hidden) {
                predictions.cells.push((drug * measured.nrows() + sample) as u32);
                predictions.imputed.push(completed[(sample, position)]);
            }
        }
        predictions
    }
}

/// Every measured cell as it was predicted while hidden. The others are NaN.
pub struct HeldOut {
    pub imputed: DMatrix<f64>,
    pub drug_mean: DMatrix<f64>,
}

#[derive(Debug, Clone, Copy)]
pub struct Accuracy {
    pub rmse: f64,
    pub correlation: f64,
    pub drug_mean_rmse: f64,
    pub drug_mean_correlation: f64,
}

impl HeldOut {
    pub fn gather<'a>((samples, drugs): (usize, usize), folds: impl Iterator<Item = &'a Predictions>) -> Self {
        let blank = DMatrix::from_element(samples, drugs, f64::NAN);
        let mut all = Self { imputed: blank.clone(), drug_mean: blank };
        for fold in folds {
            for (&cell, &imputed) in fold.cells.iter().zip(&fold.imputed) {
                all.imputed[cell as usize] = imputed;
                all.drug_mean[cell as usize] = fold.drug_means[cell as usize / samples];
            }
        }
        all
    }

    pub fn pooled(&self, measured: &DMatrix<f64>) -> Accuracy {
        Accuracy::new(measured.as_slice(), self.imputed.as_slice(), self.drug_mean.as_slice())
    }

    pub fn of_drug(&self, measured: &DMatrix<f64>, drug: usize) -> Accuracy {
        Accuracy::new(column(measured, drug), column(&self.imputed, drug), column(&self.drug_mean, drug))
    }
}

impl Accuracy {
    fn new(measured: &[f64], imputed: &[f64], drug_mean: &[f64]) -> Self {
        let rmse = |predicted: &[f64]| {
            mean(&measured.iter().zip(predicted).map(|(truth, guess)| (truth - guess).powi(2)).collect::<Vec<_>>())
                .sqrt()
        };
        Self {
            rmse: rmse(imputed),
            correlation: correlation(measured, imputed),
            drug_mean_rmse: rmse(drug_mean),
            drug_mean_correlation: correlation(measured, drug_mean),
        }
    }
}
