//! The measured samples behind one association.

use super::Pair;
use crate::analyses::Findings;
use crate::charts::colours::{BLUE, GREY, INK, MUTED, ORANGE};
use crate::charts::recipes::{Strip, strips};
use crate::charts::{Axis, Picture, Plot, Point};
use crate::data::{Factor, FeatureSet, Kind, Screen};
use crate::export::{Column, Table};
use crate::glds::DrugGlds;
use crate::order::Order;
use crate::row;
use crate::stats::regression::Adjustment;
use crate::stats::summary::{correlation, extent, mean, standard_deviation};
use crate::text::{count, number};

pub struct Samples<'a> {
    screen: &'a Screen,
    set: &'a FeatureSet,
    pair: Pair,
    tissue: Option<&'a Factor>,
    /// Those with both a measured response and the feature. The lists below follow them.
    members: Vec<usize>,
    feature: Vec<f64>,
    response: Vec<f64>,
    /// The response less what general sensitivity predicts.
    relative: Option<Vec<f64>>,
}

impl<'a> Samples<'a> {
    pub fn new(
        screen: &'a Screen,
        set: &'a FeatureSet,
        pair: Pair,
        glds: Option<&DrugGlds>,
        tissue: Option<&'a Factor>,
    ) -> Self {
        let members: Vec<usize> =
            screen.measured(pair.drug).intersection(&set.assayed(pair.feature)).members().collect();
        let feature = members.iter().map(|&sample| set.feature(pair.feature)[sample].into()).collect();
        let response: Vec<f64> = members.iter().map(|&sample| screen.response(pair.drug)[sample]).collect();
        let relative = glds.filter(|glds| !glds.covariates.is_empty()).map(|glds| {
            Adjustment::new(vec![0; members.len()], &glds.covariates.select_rows(&members)).residuals(&response)
        });
        Self { screen, set, pair, tissue, members, feature, response, relative }
    }

    pub fn add_figures(&self, findings: &mut Findings) {
        let caption = "Each point is a sample. Imputed responses are left out.";
        findings.figure("marker_measured", "Measured response", caption, self.picture(&self.response, "Response"));
        if let Some(relative) = &self.relative {
            let (title, caption) =
                ("Relative to general sensitivity", "The response, less what unrelated drugs predict for that sample.");
            findings.figure("marker_corrected", title, caption, self.picture(relative, "Corrected"));
        }
    }

    pub fn table(&self) -> Table {
        let columns = [
            Column::new("sample", "Sample"),
            Column::new("tissue", if self.tissue.is_some() { "Tissue" } else { "" }),
            Column::new("feature", &self.set.names[self.pair.feature]),
            Column::new("response", "Response"),
            Column::new("response_corrected", "Corrected").help("Relative to general sensitivity"),
        ];
        let mut order: Vec<usize> = (0..self.members.len()).collect();
        order.order_by(|&a, &b| self.feature[b].total_cmp(&self.feature[a]));
        let rows = order.into_iter().map(|index| {
            let (sample, value) = (self.members[index], self.feature[index]);
            let tissue = self.tissue.and_then(|tissue| tissue.label(sample));
            let relative = self.relative.as_ref().map(|relative| relative[index]);
            let mut row = row![&self.screen.samples[sample], tissue, value, self.response[index], relative];
            if self.set.kind == Kind::Binary {
                row.cells[2] = (value as usize).into();
            }
            row
        });
        Table::new(columns, rows)
    }

    fn picture(&self, values: &[f64], what: &str) -> Picture {
        let (name, axis) = (&self.set.names[self.pair.feature], self.screen.axis_label(what));
        if self.set.kind == Kind::Continuous {
            let points = (0..values.len())
                .map(|index| Point::at(self.feature[index], values[index]).hover(self.label(index, values)));
            let slope =
                correlation(&self.feature, values) * standard_deviation(values) / standard_deviation(&self.feature);
            let (low, high) = extent(self.feature.iter().copied());
            let line = [low, high].map(|x| (x, mean(values) + slope * (x - mean(&self.feature))));
            let plot = Plot::new(Axis::new(format!("{name}, {}", self.set.assay.label())), Axis::new(axis));
            return plot.points("", BLUE, points).line("", INK, line).draw();
        }
        let mut levels = self.feature.clone();
        levels.order_by(|a, b| b.total_cmp(a));
        levels.dedup();
        let (overall, spread) = (mean(values), standard_deviation(values));
        let strip = |&level: &f64| {
            let members = (0..values.len()).filter(|&index| self.feature[index] == level);
            let values: Vec<_> = members.map(|index| (values[index], self.label(index, values))).collect();
            let group = match self.set.kind {
                Kind::Binary => if level == 0.0 { "Others" } else { "Carriers" }.into(),
                _ => format!("Call {level}"),
            };
            let shift = mean(&values.iter().map(|value| value.0).collect::<Vec<_>>()) - overall;
            let colour = if level == 0.0 {
                GREY
            } else if shift.abs() < 2.0 * spread / (values.len() as f64).sqrt() {
                MUTED
            } else if shift * self.screen.sensitive.sign() > 0.0 {
                BLUE
            } else {
                ORANGE
            };
            Strip { name: format!("{group} ({})", count(values.len())), colour, values }
        };
        strips(levels.iter().map(strip).collect(), &axis).size(540, 70 + 64 * levels.len().min(8) as u32).draw()
    }

    fn label(&self, index: usize, values: &[f64]) -> String {
        let sample = self.members[index];
        let tissue = self.tissue.and_then(|tissue| tissue.label(sample)).map(|tissue| format!(" ({tissue})"));
        format!("{}{}: {}", self.screen.samples[sample], tissue.unwrap_or_default(), number(values[index]))
    }
}
