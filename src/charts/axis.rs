//! One axis of a plot.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use serde::{Deserialize, Serialize};

use crate::stats::summary::extent;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub(crate) label: String,
    pub(crate) range: Option<(f64, f64)>,
    pub(crate) categories: Vec<String>,
}

impl Axis {
    /// A numeric axis that fits the data.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    /// Names at 0, 1, 2 and so on: from the left, or from the top. Long or many names belong on the y axis.
    pub fn categories(names: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { categories: names.into_iter().map(|name| name.to_string()).collect(), ..Self::default() }
    }

    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub fn range(self, from: f64, to: f64) -> Self {
        Self { range: Some((from, to)), ..self }
    }

    pub(super) fn fit(&self, values: impl Iterator<Item = f64>) -> (f64, f64) {
        if !self.categories.is_empty() {
            return (-0.6, self.categories.len() as f64 - 0.4);
        }
        self.range.filter(|(from, to)| from < to).unwrap_or_else(|| {
            match extent(values.filter(|value| value.is_finite())) {
                (low, high) if high - low > 1e-9 * high.abs() => {
                    let margin = 0.04 * (high - low);
                    (if low == 0.0 { 0.0 } else { low - margin }, high + margin)
                }
                (only, _) if only.is_finite() => (only - 1.0 - 0.1 * only.abs(), only + 1.0 + 0.1 * only.abs()),
                _ => (0.0, 1.0),
            }
        })
    }

    pub(super) fn ticks(&self, (from, to): (f64, f64), most: usize) -> Vec<(f64, String)> {
        if !self.categories.is_empty() {
            return self.categories.iter().enumerate().map(|(index, name)| (index as f64, name.clone())).collect();
        }
        let places = RangedCoordf64::from(from..to).key_points(most.max(3));
        let step = if let [first, second, ..] = places[..] { second - first } else { to - from };
        let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
        let label = |place: f64| format!("{:.decimals$}", if place.abs() < step / 1e3 { 0.0 } else { place });
        places.into_iter().map(|place| (place, label(place).replace('-', "−"))).collect()
    }
}
