//! What the user is told about elastic nets.

use serde::{Deserialize, Serialize};

use super::{ElasticNet, Net};
use crate::analyses::glds::effect_colour;
use crate::analyses::markers::marker_link;
use crate::analyses::{Analysis, Findings};
use crate::charts::colours::BLUE;
use crate::charts::{Axis, Bar, Picture, Plot, Point};
use crate::data::Screen;
use crate::export::{Cell, Column, Table};
use crate::glds::feature_matrix::{Feature, FeatureMatrix};
use crate::jobs::{Stored, Task, Workspace};
use crate::settings::Link;
use crate::stats::summary::{correlation, mean, standard_deviation};
use crate::text::{count, counted, list, number};
use crate::{Result, fail, row};

const WEIGHTS_DRAWN: usize = 15;

impl Net {
    fn errors<'a>(&'a self, predictions: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
        self.measured.iter().zip(predictions).map(|(measured, predicted)| (measured - predicted).powi(2))
    }

    fn r_squared(&self, predictions: &[f64]) -> f64 {
        let total = standard_deviation(&self.measured).powi(2) * (self.measured.len() - 1) as f64;
        1.0 - self.errors(predictions).sum::<f64>() / total
    }

    /// Whether the features lower the held-out error by more than two standard errors.
    fn helps(&self) -> bool {
        let gains: Vec<f64> =
            self.errors(&self.baseline).zip(self.errors(&self.predicted)).map(|(a, b)| a - b).collect();
        !self.weights.is_empty() && mean(&gains) > 2.0 * standard_deviation(&gains) / (gains.len() as f64).sqrt()
    }
}

#[derive(Serialize, Deserialize)]
pub struct DescribeNets {
    pub screen: Stored<Screen>,
    pub features: Stored<FeatureMatrix>,
    /// The first is the one to draw.
    pub nets: Vec<Stored<(usize, Result<Net, String>)>>,
}

impl Task for DescribeNets {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let (screen, matrix) = (workspace.get(self.screen)?, workspace.get(self.features)?);
        let (nets, features) = (workspace.get_all(&self.nets)?, &matrix.features);
        let fitted = || nets.iter().filter_map(|net| Some((&screen.drugs[net.0], net.1.as_ref().ok()?)));
        let name = &screen.drugs[nets[0].0];
        let mut findings = match &nets[0].1 {
            Ok(net) => describe(&screen, features, name, net),
            Err(why) if nets.len() == 1 => fail!("{name} cannot be modelled: {why}. Choose another drug (--drug)."),
            Err(why) => Findings::new(format!("{name} cannot be modelled: {why}.")),
        };
        if nets.len() > 1 {
            let helped = count(fitted().filter(|(_, net)| net.helps()).count());
            findings.headline +=
                &format!(" Features clearly help for {helped} of {}.", counted(fitted().count(), "drug"));
        }
        let weights = fitted().flat_map(|(drug, net)| net.weights.iter().map(move |weight| (drug, weight)));
        let rows = weights.map(|(drug, &(feature, weight, scaled))| {
            let Feature { name, assay, .. } = &features[feature];
            row![drug, name, assay.label(), screen.sensitive.describe(weight), weight, scaled]
                .link(marker_link(drug, name, *assay))
        });
        let mut columns =
            Column::all(&[("drug", "Drug"), ("feature", "Feature"), ("assay", "Kind"), ("direction", "Direction")]);
        columns.push(Column::new("weight", "Weight").help("In the response's units, for one unit of the feature"));
        columns.push(Column::new("weight_per_sd", "Per SD").help("For one standard deviation of the feature"));
        findings.table(workspace, "elastic_net_weights", "Weights", Table::new(columns, rows));

        let columns = Column::all(&[
            ("drug", "Drug"),
            ("n", "Samples"),
            ("features", "Features kept"),
            ("lambda", "Lambda"),
            ("r2_baseline", "R² without features"),
            ("r2", "R² with them"),
            ("correlation", "Correlation"),
            ("features_help", "Features help"),
        ]);
        let rows = nets.iter().map(|net| {
            let mut row =
                row![&screen.drugs[net.0]].link(Link::to(ElasticNet::COMMAND).with("drug", &screen.drugs[net.0]));
            row.cells.extend(match &net.1 {
                Ok(net) => {
                    let [without, with] = [&net.baseline, &net.predicted].map(|predictions| net.r_squared(predictions));
                    let (r, helps) =
                        (correlation(&net.measured, &net.predicted), if net.helps() { "yes" } else { "not clearly" });
                    row![net.samples.len(), net.weights.len(), net.path[net.best].0, without, with, r, helps].cells
                }
                Err(why) => std::iter::repeat_n(Cell::Empty, 6).chain([format!("not fitted: {why}").into()]).collect(),
            });
            row
        });
        findings.table(workspace, "elastic_net_accuracy", "Held-out accuracy", Table::new(columns, rows));
        Ok(findings)
    }
}

fn describe(screen: &Screen, features: &[Feature], drug: &str, net: &Net) -> Findings {
    let leading: Vec<&String> = net.weights.iter().take(3).map(|weight| &features[weight.0].name).collect();
    let [without, with] = [&net.baseline, &net.predicted].map(|predictions| number(net.r_squared(predictions)));
    let mut findings = Findings::new(format!(
        "For {drug}, the elastic net keeps {} of {}{}. On held-out samples R² is {with}, against {without} for {} alone.",
        count(net.weights.len()),
        counted(net.candidates, "feature"),
        if leading.is_empty() { String::new() } else { format!(", led by {}", list(&leading, 3)) },
        if net.covariates > 0 { "general sensitivity" } else { "the mean" }
    ));
    let sizes = [("Features kept", count(net.weights.len())), ("Samples", count(net.samples.len()))];
    findings.facts([("Held-out R²", with), ("Without features", without)].into_iter().chain(sizes));
    if net.covariates == 0 {
        findings.warning(
            "There are too few unrelated drugs to estimate general sensitivity, so this model is uncorrected.",
        );
    }
    if !net.weights.is_empty() {
        if !net.helps() {
            findings.warning(
                "The features do not clearly improve the held-out predictions, so their weights may be noise.",
            );
        }
        let caption = "Blue is more sensitive and orange more resistant. Weights are shrunk, and are not tests.";
        findings.figure(
            "elastic_net_weights",
            "The heaviest features",
            caption,
            weight_plot(screen, features, drug, net),
        );
    }
    let points = (0..net.samples.len())
        .map(|at| Point::at(net.measured[at], net.predicted[at]).hover(&screen.samples[net.samples[at]]));
    let plot = Plot::new(Axis::new(screen.axis_label("Measured")), Axis::new(format!("Predicted {}", screen.unit)));
    let caption = "Each sample is predicted by a model that was fitted without it.";
    findings.figure(
        "elastic_net_held_out",
        "Held-out predictions",
        caption,
        plot.points("", BLUE, points).diagonal().draw(),
    );
    let path = net.path.iter().map(|&(lambda, error)| (libm::log10(lambda), error));
    let plot = Plot::new(Axis::new("log10 lambda"), Axis::new("Held-out mean squared error")).line("", BLUE, path);
    let plot = plot.vertical_guide(libm::log10(net.path[net.best].0.max(1e-12)));
    findings.figure(
        "elastic_net_penalty",
        "Choice of the penalty",
        "The dashed line is the penalty in use.",
        plot.draw(),
    );
    findings
}

fn weight_plot(screen: &Screen, features: &[Feature], drug: &str, net: &Net) -> Picture {
    let top = &net.weights[..net.weights.len().min(WEIGHTS_DRAWN)];
    let names = Axis::categories(top.iter().map(|weight| &features[weight.0].name));
    let bar = |plot: Plot, (row, &(feature, _, scaled)): (usize, &(usize, f64, f64))| {
        let Feature { name, assay, .. } = &features[feature];
        let (hover, link) =
            (format!("{name} ({}): {}", assay.label(), number(scaled)), marker_link(drug, name, *assay));
        let bar =
            Bar { x: (0.0, scaled), y: (row as f64 - 0.36, row as f64 + 0.36), hover: Some(hover), link: Some(link) };
        plot.bars("", effect_colour(screen.sensitive, scaled), [bar])
    };
    top.iter().enumerate().fold(Plot::new(Axis::new(screen.axis_label("Weight per SD")), names), bar).draw()
}
