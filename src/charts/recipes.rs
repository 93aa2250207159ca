//! Kinds of plot that several analyses draw. Each returns a [`Plot`] that can take more layers.

use super::colours::{BLUE, Colour, INK};
use super::{Axis, Bar, Plot, Point};
use crate::stats::summary::{extent, quantiles};
use crate::text;

/// `−log10 p`, finite even where p has underflowed.
pub fn strength(p: f64) -> f64 {
    if p.is_nan() { p } else { -p.max(f64::MIN_POSITIVE).log10() }
}

/// Counts in `bins` equal steps across `range`, or across the values.
pub fn histogram(values: &[f64], bins: usize, range: Option<(f64, f64)>, x_label: &str, y_label: &str) -> Plot {
    let (low, high) = range.unwrap_or_else(|| extent(values.iter().copied()));
    let step = if high > low { (high - low) / bins as f64 } else { 1.0 };
    let mut counts = vec![0usize; bins];
    for value in values.iter().filter(|value| (low..=high).contains(value)) {
        counts[(((value - low) / step) as usize).min(bins - 1)] += 1;
    }
    let bars = counts.iter().enumerate().map(|(bin, &count)| {
        let from = low + bin as f64 * step;
        let hover = format!("{} to {}: {}", text::number(from), text::number(from + step), text::count(count));
        Bar { x: (from + 0.04 * step, from + 0.96 * step), y: (0.0, count as f64), hover: Some(hover), link: None }
    });
    Plot::new(Axis::new(x_label), Axis::new(y_label)).bars("", BLUE, bars)
}

/// An empty plot of observed against expected p-values, for layers made by [`qq_points`].
pub fn qq_plot() -> Plot {
    Plot::new(Axis::new("Expected −log10 p"), Axis::new("Observed −log10 p")).diagonal()
}

/// Every one of the strongest tests, and ever fewer of the crowd behind them.
pub fn qq_points(mut p: Vec<f64>) -> Vec<Point> {
    p.retain(|p| !p.is_nan());
    p.sort_unstable_by(f64::total_cmp);
    let ranks = std::iter::successors(Some(0), |rank| Some(rank + 1 + rank / 100)).take_while(|&rank| rank < p.len());
    ranks.map(|rank| Point::at(strength((rank as f64 + 0.5) / p.len() as f64), strength(p[rank]))).collect()
}

/// One row of [`strips`]: each value with the label that it shows when pointed at.
pub struct Strip {
    pub name: String,
    pub colour: Colour,
    pub values: Vec<(f64, String)>,
}

/// A row of scattered points for each group, with its median and quartiles as a box.
pub fn strips(groups: Vec<Strip>, x_label: &str) -> Plot {
    let mut plot = Plot::new(Axis::new(x_label), Axis::categories(groups.iter().map(|group| &group.name)));
    for (row, group) in groups.into_iter().enumerate() {
        let row = row as f64;
        let values: Vec<f64> = group.values.iter().map(|value| value.0).collect();
        let [first, median, third] = quantiles(&values, [0.25, 0.5, 0.75]);
        // Steps of the golden ratio spread the points evenly, the same way every time.
        let height = |index: usize| row + 0.6 * ((index as f64 * 0.618_034 + 0.5).fract() - 0.5);
        let points =
            group.values.into_iter().enumerate().map(|(index, (x, label))| Point::at(x, height(index)).hover(label));
        let (top, bottom) = (row - 0.36, row + 0.36);
        let uprights = [first, median, third].map(|x| [(x, top), (x, bottom)]);
        let lids = [top, bottom].map(|y| [(first, y), (third, y)]);
        plot = plot.points("", group.colour, points).segments(INK, uprights.into_iter().chain(lids));
    }
    plot
}

/// A bar from 0 for each name, from the top down.
pub fn ranked_bars(values: &[(String, f64)], x_label: &str) -> Plot {
    let bars = values.iter().enumerate().map(|(row, (name, value))| Bar {
        x: (0.0, *value),
        y: (row as f64 - 0.36, row as f64 + 0.36),
        hover: Some(format!("{name}: {}", text::number(*value))),
        link: None,
    });
    let plot = Plot::new(Axis::new(x_label), Axis::categories(values.iter().map(|value| &value.0)));
    plot.size(540, 80 + 19 * values.len().max(3) as u32).bars("", BLUE, bars)
}
