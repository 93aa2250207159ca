//! What the user is told about gene set enrichment.

use serde::{Deserialize, Serialize};

use super::scores::{Observed, Prepared};
use crate::analyses::Findings;
use crate::analyses::glds::effect_colour;
use crate::charts::colours::{GREY, MUTED};
use crate::charts::{Axis, Bar, Picture, Plot};
use crate::data::{Direction, names};
use crate::export::{Column, Table};
use crate::jobs::{Stored, Task, Workspace};
use crate::order::Order;
use crate::settings::Link;
use crate::stats::enrichment::{Ranking, Significance, pooled_q};
use crate::stats::summary::extent;
use crate::text::{count, counted, number};
use crate::{Error, Result, row};

const SETS_RANKED: usize = 15;
const SETS_DRAWN: usize = 2;

#[derive(Serialize, Deserialize)]
pub struct DescribeEnrichment {
    pub prepared: Prepared,
    pub judged: Vec<Stored<Significance>>,
    pub permutations: usize,
    pub shuffled: bool,
    pub within_tissue: bool,
    pub fdr: f64,
}

/// Only the first component has a sensitive end.
fn leaning(component: usize, score: f64) -> String {
    match component {
        0 => format!("higher in {} samples", Direction::High.describe(score)),
        _ => format!("{} with PC{}", if score > 0.0 { "rises" } else { "falls" }, component + 1),
    }
}

fn link(observed: &Observed, component: usize, set: usize) -> Link {
    Link::to("gene-set").with("set-name", &observed.names[set]).with("set-component", component + 1)
}

impl Task for DescribeEnrichment {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let (observed, judged) = (workspace.get(self.prepared.observed)?, workspace.get_all(&self.judged)?);
        let q = pooled_q(&judged.iter().map(|judged| &**judged).collect::<Vec<_>>());
        let nes = |&(component, set): &(usize, usize)| judged[component].nes[set];
        let mut tests: Vec<(usize, usize)> = (0..judged.len())
            .flat_map(|component| (0..observed.names.len()).map(move |set| (component, set)))
            .collect();
        tests.order_by(|a, b| nes(b).abs().max(0.0).total_cmp(&nes(a).abs().max(0.0)));
        let significant = |set: &usize| q.iter().any(|q| q[*set] < self.fdr);
        let (found, (component, set)) = ((0..observed.names.len()).filter(significant).count(), tests[0]);
        let mut findings = Findings::new(format!(
            "{}{} of {} go with {} at FDR {}. The strongest{} is {} ({}; NES {}, q = {}).",
            if self.shuffled { "With the samples shuffled, " } else { "" },
            count(found),
            counted(observed.names.len(), "gene set"),
            if judged.len() == 1 { "PC1".into() } else { format!("one of the first {} components", judged.len()) },
            self.fdr,
            if found == 0 { ", which chance could give," } else { "" },
            observed.names[set],
            leaning(component, observed.scores[component][set]),
            number(nes(&tests[0])),
            number(q[component][set])
        ));
        findings.facts([
            ("Sets tested", count(observed.names.len())),
            ("Sets found", count(found)),
            ("Genes", count(observed.genes.len())),
            ("Samples", count(observed.samples)),
            ("Permutations", count(self.permutations)),
        ]);
        if !self.within_tissue {
            findings.warning("Tissues are not known, so a set may be found only because it marks a sensitive tissue.");
        }
        let label = if self.shuffled { "Back to the real samples" } else { "Try it on shuffled samples" };
        findings.links([(label, Link::to("gsea").with("gsea-shuffled", !self.shuffled))]);

        let top = &tests[..tests.len().min(SETS_RANKED)];
        let names = top.iter().map(|&(component, set)| format!("PC{} {}", component + 1, observed.names[set]));
        let mut plot = Plot::new(Axis::new("Normalised enrichment score"), Axis::categories(names)).size(1100, 360);
        for (row, test @ &(component, set)) in top.iter().enumerate() {
            let q = q[component][set];
            let bar = Bar {
                x: (0.0, nes(test)),
                y: (row as f64 - 0.36, row as f64 + 0.36),
                hover: Some(format!("{}: NES {}, q = {}", observed.names[set], number(nes(test)), number(q))),
                link: Some(link(&observed, component, set)),
            };
            plot = plot.bars("", if q < self.fdr { effect_colour(Direction::High, nes(test)) } else { GREY }, [bar]);
        }
        let caption =
            "Sets right of 0 rise with the component, which for PC1 means with sensitivity. Grey is not significant.";
        findings.figure("gsea_strongest", "The strongest sets", caption, plot.draw());
        for (rank, &(component, set)) in tests.iter().take(SETS_DRAWN).enumerate() {
            draw_running_sum(&mut findings, &format!("gsea_running_sum_{}", rank + 1), &observed, component, set);
        }

        let rankings: Vec<Ranking> = observed.correlations.iter().map(|values| Ranking::new(values)).collect();
        let by_sign: Vec<Vec<f64>> = judged.iter().map(|judged| judged.fdr_by_sign()).collect();
        let rows = tests.iter().map(|test @ &(component, set)| {
            let (members, score) = (&observed.members[set], observed.scores[component][set]);
            let edge = rankings[component].leading_edge(members, score);
            let genes = edge.iter().map(|hit| observed.genes[hit.gene].as_str()).collect::<Vec<_>>().join(";");
            let (name, p) = (format!("PC{}", component + 1), judged[component].p[set]);
            let (fdr, q) = (by_sign[component][set], q[component][set]);
            row![&observed.names[set], name, members.len(), score, nes(test), p, fdr, q, edge.len(), genes]
                .link(link(&observed, component, set))
        });
        let mut columns = Column::all(&[("gene_set", "Gene set"), ("component", "Component"), ("size", "Genes")]);
        columns.extend([
            Column::new("es", "ES").help("The peak of the running sum"),
            Column::new("nes", "NES").help("ES over its mean in shuffled samples"),
            Column::new("p", "p"),
            Column::new("fdr_gsea", "GSEA's FDR").help("As the GSEA program gives it: for one component and sign"),
            Column::new("q", "q").help("The false discovery rate over all components and both signs"),
            Column::new("leading_edge_size", "Leading edge"),
            Column::new("leading_edge", ""),
        ]);
        findings.table(workspace, "gsea", "Every set and component", Table::new(columns, rows));
        Ok(findings)
    }
}

fn draw_running_sum(findings: &mut Findings, stem: &str, observed: &Observed, component: usize, set: usize) {
    let caption = "The sum rises at each gene of the set (the ticks) and falls between them. Its peak is the score.";
    findings.figure(stem, &observed.names[set], caption, running_sum(observed, component, set));
}

fn running_sum(observed: &Observed, component: usize, set: usize) -> Picture {
    let hits = Ranking::new(&observed.correlations[component]).running_sum(&observed.members[set]);
    let steps = hits.iter().flat_map(|hit| [(hit.position as f64, hit.before), (hit.position as f64 + 1.0, hit.after)]);
    let path: Vec<(f64, f64)> =
        [(0.0, 0.0)].into_iter().chain(steps).chain([(observed.genes.len() as f64, 0.0)]).collect();
    let (low, high) = extent(path.iter().map(|step| step.1));
    let ticks = hits.iter().map(|hit| [0.05, 0.15].map(|drop| (hit.position as f64 + 0.5, low - drop * (high - low))));
    let x = Axis::new(format!("Genes, from most to least correlated with PC{}", component + 1));
    let colour = effect_colour(Direction::High, observed.scores[component][set]);
    Plot::new(x, Axis::new("Running sum")).segments(MUTED, ticks).line("", colour, path).horizontal_guide(0.0).draw()
}

#[derive(Serialize, Deserialize)]
pub struct DescribeSet {
    pub prepared: Prepared,
    pub name: String,
    pub component: usize,
}

impl Task for DescribeSet {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let (observed, component) = (workspace.get(self.prepared.observed)?, self.component);
        let set = if self.name.is_empty() { Some(0) } else { names::find(&observed.names, &self.name) };
        let set =
            set.ok_or_else(|| Error::new(format!("No gene set of a testable size is called \"{}\".", self.name)))?;
        let (members, score) = (&observed.members[set], observed.scores[component][set]);
        let ranking = Ranking::new(&observed.correlations[component]);
        let (edge, mut hits) = (ranking.leading_edge(members, score).len(), ranking.running_sum(members));
        let mut findings = Findings::new(format!(
            "{} has an enrichment score of {} ({}), with {} of its {} in the leading edge.",
            observed.names[set],
            number(score),
            leaning(component, score),
            count(edge),
            counted(members.len(), "gene")
        ));
        draw_running_sum(&mut findings, "running_sum", &observed, component, set);
        if score < 0.0 {
            hits.reverse();
        }
        let rows = hits.iter().enumerate().map(|(place, hit)| {
            let correlation = observed.correlations[component][hit.gene];
            row![&observed.genes[hit.gene], hit.position + 1, correlation, if place < edge { "yes" } else { "no" }]
        });
        let columns =
            [("gene", "Gene"), ("rank", "Rank"), ("correlation", "Correlation"), ("leading_edge", "Leading edge")];
        findings.table(workspace, "gene_set", "Its genes", Table::new(Column::all(&columns), rows));
        Ok(findings)
    }
}
