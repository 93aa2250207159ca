//! The corrections that can be compared.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use crate::analyses::markers::{Model, Pairs, Scan, scans};
use crate::charts::colours::{AMBER, Colour, GREEN, MUTED, PURPLE, RED, SKY};
use crate::data::{Annotation, Annotations, Values, names};
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::read::limits;
use crate::settings::Choice;
use crate::stats::summary::largest;
use crate::text::{count, list};
use crate::{Result, fail};

const MOST_COVARIATES: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Correction {
    None,
    Glds,
    Signature,
    Covariates,
    GldsAndCovariates,
    Tissue,
}

impl Choice for Correction {
    const OPTIONS: &'static [(Self, &'static str, &'static str)] = &[
        (Self::Glds, "glds", "GLDS"),
        (Self::Signature, "signature", "Signature"),
        (Self::Covariates, "covariates", "Covariates"),
        (Self::GldsAndCovariates, "glds_covariates", "GLDS and covariates"),
        (Self::Tissue, "tissue", "Tissue"),
    ];
}

impl Correction {
    /// Its name in downloads.
    pub fn key(self) -> &'static str {
        if self == Self::None { "uncorrected" } else { self.name() }
    }

    pub fn title(self) -> &'static str {
        if self == Self::None { "Uncorrected" } else { self.label() }
    }

    /// What it adjusts for, in a sentence.
    pub fn object(self) -> &'static str {
        match self {
            Self::None => "nothing",
            Self::Glds => "general sensitivity",
            Self::Signature => "the gene signature",
            Self::Covariates => "the covariates",
            Self::GldsAndCovariates => "general sensitivity and the covariates",
            Self::Tissue => "tissue",
        }
    }

    pub fn requirement(self) -> &'static str {
        match self {
            Self::None | Self::Glds => "it needs more drugs",
            Self::Signature => "it needs a gene list and expression",
            Self::Covariates | Self::GldsAndCovariates => "it needs covariates (--covariate)",
            Self::Tissue => "it needs tissues",
        }
    }

    /// Neither blue nor orange, which stand for directions.
    pub fn colour(self) -> Colour {
        [MUTED, GREEN, PURPLE, SKY, RED, AMBER][self as usize]
    }

    pub async fn scan_all(job: &Job, pairs: &Pairs, models: &[(Self, Model)]) -> Result<Vec<Scan>> {
        scans(job, "Testing under each model", pairs, models.iter().map(|(_, model)| model.clone()).collect()).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct EncodeCovariates {
    pub annotations: Stored<Annotations>,
    pub names: Vec<String>,
}

pub fn find_annotation<'a>(annotations: &'a Annotations, name: &str) -> Result<&'a Annotation> {
    let known: Vec<String> = annotations.columns.iter().map(|column| column.name.clone()).collect();
    match names::find(&known, name) {
        Some(index) => Ok(&annotations.columns[index]),
        None if known.is_empty() => fail!("\"{name}\" must be a column of a sample table, and none is loaded."),
        None => fail!("The sample table has no column called \"{name}\". It has {}.", list(&known, 8)),
    }
}

impl Task for EncodeCovariates {
    /// Numbers as they are, and a column of 0s and 1s for each label but the first.
    type Output = DMatrix<f64>;

    fn run(self, workspace: &Workspace) -> Result<DMatrix<f64>> {
        let annotations = workspace.get(self.annotations)?;
        let mut columns: Vec<Vec<f64>> = Vec::new();
        for name in &self.names {
            match &find_annotation(&annotations, name)?.values {
                Values::Numbers(numbers) => {
                    limits::check_magnitude(largest(numbers)).map_err(|error| error.within(name))?;
                    columns.push(numbers.clone());
                }
                Values::Labels(factor) if (2..=MOST_COVARIATES).contains(&factor.levels.len()) => {
                    let marks = |level| {
                        factor.codes.iter().map(|code| code.map_or(f64::NAN, |code| f64::from(code == level))).collect()
                    };
                    columns.extend((1..factor.levels.len() as u32).map(marks));
                }
                Values::Labels(factor) => {
                    let labels = count(factor.levels.len());
                    fail!(
                        "A covariate needs from 2 to {MOST_COVARIATES} different labels, and \"{name}\" has {labels}."
                    )
                }
            }
            if columns.len() > MOST_COVARIATES {
                fail!("The covariates come to more than {MOST_COVARIATES} terms, counting each label. Choose fewer.");
            }
        }
        Ok(DMatrix::from_fn(columns[0].len(), columns.len(), |sample, column| columns[column][sample]))
    }
}
