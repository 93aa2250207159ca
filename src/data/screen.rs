//! The drug screen.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::BitSet;

/// Which end of the response scale is the sensitive one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    Low,
    High,
}

impl Direction {
    /// The factor that makes a larger response mean a more sensitive sample.
    pub fn sign(self) -> f64 {
        match self {
            Self::Low => -1.0,
            Self::High => 1.0,
        }
    }

    /// What a shift of the response by `effect` means.
    pub fn describe(self, effect: f64) -> &'static str {
        if effect * self.sign() > 0.0 { "more sensitive" } else { "more resistant" }
    }
}

/// Measured responses. Every drug has at least one, and so has every sample, unless there are no drugs at all.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Screen {
    /// The header of the sample column in the response file, or "sample".
    pub sample_header: String,
    /// Distinct names, as the response file spells them.
    pub samples: Vec<String>,
    /// Distinct names.
    pub drugs: Vec<String>,
    /// Samples × drugs, in the file's own units and sign. NaN is a gap; all else is finite.
    #[serde(with = "super::raw::matrix")]
    pub values: DMatrix<f64>,
    pub sensitive: Direction,
    /// What the values are, for axis labels: "ln IC50", "AUC" or just "response".
    pub unit: String,
}

impl Screen {
    pub fn response(&self, drug: usize) -> &[f64] {
        &self.values.as_slice()[drug * self.samples.len()..][..self.samples.len()]
    }

    pub fn measured(&self, drug: usize) -> BitSet {
        BitSet::of(self.response(drug), |value| !value.is_nan())
    }

    /// Says what is plotted, in which units, and which end is sensitive: "Erlotinib, AUC (lower is more sensitive)".
    pub fn axis_label(&self, what: &str) -> String {
        let end = if self.sensitive == Direction::Low { "lower" } else { "higher" };
        format!("{what}, {} ({end} is more sensitive)", self.unit)
    }

    pub fn gaps(&self) -> usize {
        self.values.iter().filter(|value| value.is_nan()).count()
    }
}
