//! Filling the gaps in a screen, and scoring that by cross-validation.

mod gap_precision;
pub mod lasso_pca;
pub mod student_em;
pub mod tuning;
pub mod validation;

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use crate::settings::{Choice, Field};
use crate::stats::ranks::{alphabetical_order, alphabetical_ranks};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    #[default]
    Auto,
    LassoPca,
    LassoPcaExact,
}

impl Choice for Method {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Auto, "auto", "Automatic"),
        (Self::LassoPca, "lasso-pca", "The paper's lasso, with a firmer penalty"),
        (Self::LassoPcaExact, "lasso-pca-exact", "The paper's lasso, step for step"),
    ];
}

impl Method {
    pub fn field(&mut self) -> Field<'_> {
        let help = "How gaps are filled: auto is fast and the more accurate, lasso-pca is the GLDS paper's with a firmer penalty, and lasso-pca-exact follows its R code.";
        Field::new("method", "Completion method", help, self)
    }
}

/// A method with all that it has to be told.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Recipe {
    Auto(student_em::Parameters),
    LassoPca(lasso_pca::PathEnd),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Completed {
    /// Samples × drugs. Measured values are as they were.
    #[serde(with = "crate::data::raw::matrix")]
    pub values: DMatrix<f64>,
    /// How far each sweep moved the imputed values.
    pub trace: Vec<f64>,
}

impl Recipe {
    /// `measured` is samples × drugs, with NaN for gaps, and `names` are those of both. `report` is told the share done.
    pub fn complete(self, measured: &DMatrix<f64>, names: [&[String]; 2], report: &dyn Fn(f64)) -> Completed {
        let (values, trace) = match self {
            Self::Auto(parameters) => student_em::complete(measured, parameters, report),
            // Its visits and folds follow the order of the matrix, which must not be the file's.
            Self::LassoPca(end) => {
                let [rows, columns] = names.map(|names| alphabetical_order(names.iter()));
                let (sorted, trace) =
                    lasso_pca::complete(&measured.select_columns(&columns).select_rows(&rows), end, report);
                let [rows, columns] = names.map(|names| alphabetical_ranks(names.iter()));
                (
                    measured.map_with_location(|row, column, _| sorted[(rows[row] as usize, columns[column] as usize)]),
                    trace,
                )
            }
        };
        Completed { values, trace }
    }
}
