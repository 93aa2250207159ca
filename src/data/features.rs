//! Genomic features of the samples.

use serde::{Deserialize, Serialize};

use super::BitSet;

/// What was measured. The false discovery rate is controlled within each assay.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Assay {
    Mutation,
    Expression,
    CopyNumber,
    Methylation,
    Other,
}

impl Assay {
    pub fn label(self) -> &'static str {
        match self {
            Self::Mutation => "mutation",
            Self::Expression => "expression",
            Self::CopyNumber => "copy number",
            Self::Methylation => "methylation",
            Self::Other => "other",
        }
    }
}

/// Which values a feature takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// 1 for a carrier, else 0.
    Binary,
    /// Whole numbers around a normal state of 0, such as copy-number calls from -2 to 2.
    Calls,
    Continuous,
}

/// Features of one assay and kind from one file. A large file is several of these, so that no worker needs it whole.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FeatureSet {
    pub assay: Assay,
    pub kind: Kind,
    /// As the file spells them; distinct within the assay.
    pub names: Vec<String>,
    pub samples: usize,
    /// One feature after another. NaN is not assayed; all else is finite.
    #[serde(with = "super::raw")]
    pub values: Vec<f32>,
    /// For mutations whose sites are known, those of each feature. Otherwise empty.
    pub sites: Vec<Sites>,
}

/// The protein changes seen in one gene, as the file spells them, each with the samples that carry it.
pub type Sites = Vec<(String, Vec<u32>)>;

impl FeatureSet {
    pub fn feature(&self, index: usize) -> &[f32] {
        &self.values[index * self.samples..][..self.samples]
    }

    pub fn assayed(&self, index: usize) -> BitSet {
        BitSet::of(self.feature(index), |value| !value.is_nan())
    }

    /// The samples whose value is known and not 0.
    pub fn carriers(&self, index: usize) -> BitSet {
        BitSet::of(self.feature(index), |value| value.abs() > 0.0)
    }

    /// The gene that a feature measures.
    pub fn gene(&self, index: usize) -> &str {
        super::names::gene(&self.names[index])
    }
}
