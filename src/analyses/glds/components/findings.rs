//! What the user is told about the screen's components.

use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use crate::analyses::Findings;
use crate::charts::colours::{BLUE, GREY, ORANGE};
use crate::charts::recipes::{self, Strip, strength};
use crate::charts::{Axis, Bar, Picture, Plot, Point};
use crate::completion::Completed;
use crate::data::{Annotations, Factor, Screen};
use crate::export::{Cell, Column, Table};
use crate::jobs::{Stored, Task, Workspace};
use crate::order::Order;
use crate::stats::distributions::correlation_p;
use crate::stats::fdr::benjamini_hochberg;
use crate::stats::matrix::{column, dot};
use crate::stats::pca::Components;
use crate::stats::ranks::spearman;
use crate::stats::regression::Adjustment;
use crate::stats::summary::{correlation, median, standard_deviation};
use crate::text::{count, counted, number, percent};
use crate::{Result, row};

const MOST_TISSUES_DRAWN: usize = 60;
const PC1_LABEL: &str = "PC1 (higher is more sensitive)";

/// The Spearman correlations of some drugs' measured sensitivities with a first component.
struct Following {
    r: Vec<f64>,
    p: Vec<f64>,
    q: Vec<f64>,
}

impl Following {
    fn new(screen: &Screen, drugs: &[usize], components: &Components) -> Self {
        let test = |&drug: &usize| {
            let r = spearman(screen.response(drug), column(&components.scores, 0)) * screen.sensitive.sign();
            (r, correlation_p(r, screen.measured(drug).count()))
        };
        let (r, p): (Vec<f64>, Vec<f64>) = drugs.iter().map(test).unzip();
        Self { q: benjamini_hochberg(&p), r, p }
    }

    fn positive(&self, fdr: f64) -> String {
        let found = self.r.iter().zip(&self.q).filter(|&(&r, &q)| r > 0.0 && q < fdr).count();
        format!("{} of {}", count(found), count(self.r.len()))
    }
}

#[derive(Serialize, Deserialize)]
pub struct DescribeComponents {
    pub screen: Stored<Screen>,
    pub annotations: Stored<Annotations>,
    pub completed: Stored<Completed>,
    pub components: Stored<Components>,
    pub of_subset: Stored<Components>,
    pub aside: Vec<usize>,
    pub fdr: f64,
}

impl Task for DescribeComponents {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let (screen, components) = (workspace.get(self.screen)?, workspace.get(self.components)?);
        let (annotations, first) = (workspace.get(self.annotations)?, column(&components.scores, 0));
        let all = Following::new(&screen, &(0..screen.drugs.len()).collect::<Vec<_>>(), &components);
        let aside = Following::new(&screen, &self.aside, &*workspace.get(self.of_subset)?);
        let by_sample = workspace.get(self.completed)?.values.transpose();
        let medians: Vec<f64> = (0..first.len()).map(|sample| median(column(&by_sample, sample))).collect();
        let explained = percent(components.explained[0]);
        let mut findings = Findings::new(format!(
            "The first component explains {explained} of the variance, and sensitivity to {} drugs rises with it. Made \
             from {} alone, it predicts {} others.",
            all.positive(self.fdr),
            counted(screen.drugs.len() - self.aside.len(), "random drug"),
            aside.positive(self.fdr)
        ));
        let mut facts = vec![
            ("Variance in PC1", explained),
            ("Drugs that follow PC1", all.positive(self.fdr)),
            ("Drugs set aside that follow it", aside.positive(self.fdr)),
        ];
        let by_tissue = annotations.tissue.as_ref();
        let measures = [
            ("Correlation with median sensitivity", correlation(first, &medians) * screen.sensitive.sign()),
            ("Adjusted R² of tissue", by_tissue.map_or(f64::NAN, |tissue| adjusted_r_squared(tissue, first))),
        ];
        facts.extend(
            measures.into_iter().filter(|(_, value)| value.is_finite()).map(|(label, value)| (label, number(value))),
        );
        findings.facts(facts);

        let caption = "Components of the completed screen, centred and not scaled.";
        findings.figure("variance_explained", "Variance explained", caption, scree(&components.explained));
        let plot = recipes::histogram(&all.r, 40, Some((-1.0, 1.0)), "Spearman correlation with PC1", "Drugs");
        let caption = "Right of 0, samples high on PC1 are more sensitive to the drug. Only measured values count.";
        findings.figure("drugs_against_pc1", "Each drug against PC1", caption, plot.vertical_guide(0.0).draw());
        let points = (0..first.len()).map(|at| Point::at(first[at], medians[at]).hover(&screen.samples[at]));
        let plot = Plot::new(Axis::new(PC1_LABEL), Axis::new(format!("Median {} over all drugs", screen.unit)));
        let caption = "Each point is a sample. The median is a simpler measure of the same thing.";
        findings.figure("pc1_against_median", "PC1 against the median", caption, plot.points("", BLUE, points).draw());
        let caption = "These drugs had no part in the component, nor in filling its gaps. The line is at p = 0.05.";
        findings.figure("drugs_set_aside", "Drugs set aside", caption, self.aside_plot(&screen, &aside));
        if let Some(tissue) = by_tissue {
            let caption = format!("Boxes give medians and quartiles, for up to {MOST_TISSUES_DRAWN} tissues.");
            findings.figure("pc1_by_tissue", "PC1 by tissue", caption, tissue_plot(&screen, tissue, first));
        }
        findings.table(workspace, "drugs_against_pc1", "Drugs", self.drug_table(&screen, &all, &aside));
        findings.table(workspace, "components", "Samples", sample_table(&screen, by_tissue, &medians, &components));
        Ok(findings)
    }
}

impl DescribeComponents {
    fn aside_plot(&self, screen: &Screen, aside: &Following) -> Picture {
        let plot = Plot::new(Axis::new("Spearman correlation with PC1 of the other drugs"), Axis::new("−log10 p"));
        let points = |side: Option<bool>| {
            let members =
                (0..self.aside.len()).filter(move |&at| (aside.q[at] < self.fdr).then_some(aside.r[at] > 0.0) == side);
            members.map(|at| Point::at(aside.r[at], strength(aside.p[at])).hover(&screen.drugs[self.aside[at]]))
        };
        plot.points("More sensitive", BLUE, points(Some(true)))
            .points("More resistant", ORANGE, points(Some(false)))
            .points("Not significant", GREY, points(None))
            .horizontal_guide(strength(0.05))
            .draw()
    }

    fn drug_table(&self, screen: &Screen, all: &Following, aside: &Following) -> Table {
        let columns = [
            ("drug", "Drug"),
            ("spearman", "Spearman with PC1"),
            ("p", "p"),
            ("q", "q"),
            ("spearman_set_aside", "Spearman when set aside"),
            ("q_set_aside", "q when set aside"),
        ];
        let rows = screen.drugs.iter().enumerate().map(|(drug, name)| {
            let at = self.aside.iter().position(|&other| other == drug);
            row![name, all.r[drug], all.p[drug], all.q[drug], at.map(|at| aside.r[at]), at.map(|at| aside.q[at])]
        });
        Table::new(Column::all(&columns), rows)
    }
}

/// Over the samples whose tissue is known.
fn adjusted_r_squared(tissue: &Factor, scores: &[f64]) -> f64 {
    let known = tissue.codes.iter().zip(scores).filter_map(|(code, &score)| Some(((*code)? as usize, score)));
    let (groups, scores): (Vec<usize>, Vec<f64>) = known.unzip();
    let means = Adjustment::new(groups, &DMatrix::zeros(scores.len(), 0));
    let residuals = means.residuals(&scores);
    1.0 - dot(&residuals, &residuals) / (scores.len() - means.rank()) as f64 / standard_deviation(&scores).powi(2)
}

fn scree(explained: &[f64]) -> Picture {
    let bars = explained.iter().enumerate().map(|(index, &share)| Bar {
        x: (index as f64 - 0.4, index as f64 + 0.4),
        y: (0.0, 100.0 * share),
        hover: Some(format!("PC{}: {}%", index + 1, number(100.0 * share))),
        link: None,
    });
    let x = Axis::categories(1..=explained.len()).label("Component");
    Plot::new(x, Axis::new("Variance explained (%)")).bars("", BLUE, bars).draw()
}

fn tissue_plot(screen: &Screen, tissue: &Factor, scores: &[f64]) -> Picture {
    let mut strips: Vec<Strip> =
        tissue.levels.iter().map(|name| Strip { name: name.clone(), colour: BLUE, values: Vec::new() }).collect();
    for (sample, code) in tissue.codes.iter().enumerate() {
        code.inspect(|&code| strips[code as usize].values.push((scores[sample], screen.samples[sample].clone())));
    }
    strips.order_by_key(|strip| std::cmp::Reverse(strip.values.len()));
    strips.truncate(MOST_TISSUES_DRAWN);
    let middle = |strip: &Strip| median(&strip.values.iter().map(|value| value.0).collect::<Vec<_>>());
    strips.order_by(|a, b| middle(b).total_cmp(&middle(a)));
    recipes::strips(strips, PC1_LABEL).draw()
}

fn sample_table(screen: &Screen, tissue: Option<&Factor>, medians: &[f64], components: &Components) -> Table {
    let mut columns =
        Column::all(&[("sample", "Sample"), ("tissue", "Tissue"), ("median_response", "Median response")]);
    columns.extend((1..=components.explained.len()).map(|number| {
        Column::new(&format!("pc{number}"), &if number <= 5 { format!("PC{number}") } else { String::new() })
    }));
    let rows = screen.samples.iter().enumerate().map(|(sample, name)| {
        let mut row = row![name, tissue.and_then(|tissue| tissue.label(sample)), medians[sample]];
        row.cells.extend(components.scores.row(sample).iter().copied().map(Cell::Number));
        row
    });
    Table::new(columns, rows)
}
