//! The figures of a comparison.

use serde::{Deserialize, Serialize};

use super::Correction;
use super::listed::Listed;
use crate::Result;
use crate::analyses::markers::{Detail, Scan};
use crate::charts::recipes::{self, strength};
use crate::charts::{Axis, Picture, Plot, Point, Shape};
use crate::data::Screen;
use crate::jobs::{Task, Workspace};
use crate::stats::fdr::p_value;
use crate::text::number;

/// A larger scan's QQ plot is of an even sample of its tests.
const MOST_SORTED: usize = 2_000_000;

/// Expected and observed −log10 p.
pub type Curve = Vec<(f64, f64)>;

#[derive(Serialize, Deserialize)]
pub struct Quantiles(pub Scan);

impl Task for Quantiles {
    type Output = Curve;

    fn run(self, workspace: &Workspace) -> Result<Curve> {
        let stride = (self.0.pairs.drugs * self.0.pairs.features() / MOST_SORTED) | 1;
        let mut p = Vec::new();
        for &shard in &self.0.shards {
            p.extend(workspace.get(shard)?.evidence.iter().step_by(stride).map(|&evidence| p_value(evidence)));
        }
        Ok(recipes::qq_points(p).into_iter().map(|point| (point.x, point.y)).collect())
    }
}

pub fn qq<'a>(corrections: &[Correction], curves: impl Iterator<Item = &'a Curve>) -> Picture {
    let layer = |plot: Plot, (correction, curve): (&Correction, &Curve)| {
        plot.points(correction.title(), correction.colour(), curve.iter().map(|&(x, y)| Point::at(x, y)))
    };
    corrections.iter().zip(curves).fold(recipes::qq_plot(), layer).draw()
}

/// A row for each pair, and in it a mark for each model.
pub struct Rows<'a> {
    pub screen: &'a Screen,
    pub corrections: &'a [Correction],
    pub listed: Vec<&'a Listed>,
}

impl Rows<'_> {
    pub fn p_values(&self) -> Picture {
        let models: Vec<usize> = (0..self.corrections.len()).collect();
        let shape = |effect: f64| if effect * self.screen.sensitive.sign() > 0.0 { Shape::Up } else { Shape::Down };
        let mark = |plot: Plot, &model: &usize| {
            let points = self.marks(model).map(|(row, detail, point)| Point {
                x: strength(detail.association.p),
                y: row + 0.6 * ((model as f64 + 0.5) / models.len() as f64 - 0.5),
                shape: shape(detail.association.effect),
                ..point
            });
            plot.points(self.corrections[model].title(), self.corrections[model].colour(), points)
        };
        models.iter().fold(self.plot("−log10 p").vertical_guide(0.0), mark).draw()
    }

    /// Before correction and after that of model `focus`.
    pub fn effects(&self, focus: usize) -> Picture {
        let mark = |plot: Plot, (model, offset): (usize, f64)| {
            let (title, colour) = (self.corrections[model].title(), self.corrections[model].colour());
            let intervals = self.marks(model).filter_map(|(row, detail, _)| {
                detail.association.interval.map(|(low, high)| [(low, row + offset), (high, row + offset)])
            });
            let points = self.marks(model).map(|(row, detail, point)| Point {
                x: detail.association.effect,
                y: row + offset,
                ..point
            });
            plot.segments(colour, intervals).points(title, colour, points)
        };
        let plot = self.plot(&self.screen.axis_label("Effect")).vertical_guide(0.0);
        [(0, -0.18), (focus, 0.18)].into_iter().fold(plot, mark).draw()
    }

    fn plot(&self, x_label: &str) -> Plot {
        let names = self.listed.iter().map(|pair| format!("{} · {}", pair.drug, pair.feature));
        Plot::new(Axis::new(x_label), Axis::categories(names))
    }

    fn marks(&self, model: usize) -> impl Iterator<Item = (f64, Detail, Point)> {
        self.listed.iter().enumerate().filter_map(move |(row, pair)| {
            let detail = pair.details[model]?;
            let hover = format!(
                "{} and {}, corrected for {}: {}, p = {}, q = {}",
                pair.drug,
                pair.feature,
                self.corrections[model].object(),
                self.screen.sensitive.describe(detail.association.effect),
                number(detail.association.p),
                number(detail.q)
            );
            Some((row as f64, detail, Point { link: Some(pair.link()), ..Point::default().hover(hover) }))
        })
    }
}
