//! What the sample tables say about each sample.

use serde::{Deserialize, Serialize};

use crate::order::Order;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Annotations {
    /// Present when at least two tissues are known.
    pub tissue: Option<Factor>,
    pub columns: Vec<Annotation>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Annotation {
    pub name: String,
    pub values: Values,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Values {
    /// NaN is unknown.
    Numbers(Vec<f64>),
    Labels(Factor),
}

/// A label for each sample.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Factor {
    /// Sorted and distinct.
    pub levels: Vec<String>,
    /// For each sample, its position in `levels`, if known.
    pub codes: Vec<Option<u32>>,
}

impl Factor {
    pub fn from_labels<'a>(labels: impl IntoIterator<Item = Option<&'a str>>) -> Self {
        let labels: Vec<_> = labels.into_iter().collect();
        let mut levels: Vec<&str> = labels.iter().flatten().copied().collect();
        levels.order();
        levels.dedup();
        let code = |label| levels.partition_point(|level| *level < label) as u32;
        let codes = labels.iter().map(|label| label.map(code)).collect();
        Self { levels: levels.into_iter().map(String::from).collect(), codes }
    }

    pub fn label(&self, sample: usize) -> Option<&str> {
        self.codes[sample].map(|code| self.levels[code as usize].as_str())
    }

    /// A group number for each sample. Samples with no label form a last group of their own.
    pub fn groups(&self) -> Vec<usize> {
        self.codes.iter().map(|code| code.map_or(self.levels.len(), |code| code as usize)).collect()
    }
}
