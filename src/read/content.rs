//! What was in a file, before it meets the other files.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Decimal;
use super::cell;
use super::headers::Headers;
use crate::data::GeneSet;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Content {
    /// From a long table or a mutation list, the drugs or genes.
    pub rows: Axis,
    /// From a long table or a mutation list, the samples. A table of descriptions has none.
    pub columns: Axis,
    /// The values of a response or a relatedness matrix, row by row. Features are in [`Tile`]s instead.
    #[serde(with = "crate::data::raw")]
    pub exact: Vec<f64>,
    /// Row, column and value of each further response to a pair that already has one in `exact`.
    pub repeats: Vec<(u32, u32, f64)>,
    /// The rows and columns of a whole tile. Tiles are stored row by row.
    pub tile_size: (usize, usize),
    /// Whether any cell named a mutation.
    pub has_changes: bool,
    pub gene_sets: Vec<GeneSet>,
    pub notes: Vec<String>,
}

/// One side of a matrix, or the rows of a table.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Axis {
    pub header: String,
    /// As the file spells them, repeats included.
    pub names: Vec<String>,
    pub labels: Vec<Labels>,
    /// Of the values along each name. Empty in a table of descriptions.
    pub spreads: Vec<Spread>,
}

/// A text for each name of an [`Axis`]; blank where it is unknown.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    pub header: String,
    pub texts: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub least: f32,
    pub most: f32,
    pub known: u32,
    pub whole: bool,
}

/// A rectangle of a feature matrix, small enough to pass between workers.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Tile {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
    /// Row by row.
    #[serde(with = "crate::data::raw")]
    pub values: Vec<f32>,
    /// The row and column in the whole matrix of each protein change.
    pub sites: Vec<(u32, u32, String)>,
}

impl Axis {
    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The labels with the most preferred of these headers.
    pub fn find(&self, headers: Headers) -> Option<&Labels> {
        headers.find(self.labels.iter().map(|labels| &labels.header)).map(|index| &self.labels[index])
    }

    /// These entries alone, without their spreads.
    pub fn select(&self, entries: &[usize]) -> Self {
        let pick = |texts: &[String]| entries.iter().map(|&entry| texts[entry].clone()).collect();
        let labels =
            self.labels.iter().map(|labels| Labels { header: labels.header.clone(), texts: pick(&labels.texts) });
        Self { header: self.header.clone(), names: pick(&self.names), labels: labels.collect(), spreads: Vec::new() }
    }

    /// With no names yet, and labels from these columns.
    pub(super) fn described_by(header: &[String], names: usize, labels: &[usize]) -> Self {
        let labels = labels.iter().map(|&column| Labels { header: header[column].clone(), texts: Vec::new() });
        Self { header: header[names].clone(), labels: labels.collect(), ..Self::default() }
    }
}

impl Labels {
    /// Numbers are kept with a decimal point, whatever the file has.
    pub(super) fn push(&mut self, text: &str, decimal: Decimal) {
        let respelt = text.contains([',', '−']).then(|| cell::number(text, decimal)).flatten();
        self.texts.push(match respelt {
            Some(number) => number.to_string(),
            None if cell::is_missing(text) => String::new(),
            None => text.into(),
        });
    }
}

impl Spread {
    pub const NOTHING: Self = Self { least: f32::INFINITY, most: f32::NEG_INFINITY, known: 0, whole: true };

    #[inline]
    pub(super) fn of(value: f32) -> Self {
        if value.is_nan() {
            return Self::NOTHING;
        }
        Self { least: value, most: value, known: 1, whole: value == value as i32 as f32 }
    }

    #[inline]
    pub fn join(self, other: Self) -> Self {
        Self {
            least: if other.least < self.least { other.least } else { self.least },
            most: if other.most > self.most { other.most } else { self.most },
            known: self.known + other.known,
            whole: self.whole & other.whole,
        }
    }

    pub fn overall(spreads: &[Self]) -> Self {
        spreads.iter().copied().fold(Self::NOTHING, Self::join)
    }

    /// Whether every value is a whole number in this range.
    pub fn within(self, least: f32, most: f32) -> bool {
        self.whole && self.least >= least && self.most <= most
    }

    /// More than yes, no and calls.
    pub(super) fn is_graded(self) -> bool {
        !self.within(-2.0, 2.0)
    }

    pub fn varies(self) -> bool {
        self.least < self.most
    }
}
