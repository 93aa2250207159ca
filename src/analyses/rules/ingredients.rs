//! Which features a search keeps choosing, and which others would do as well.

use std::collections::BTreeMap;

use super::editor::pane_link;
use super::performance::Assessed;
use crate::analyses::Findings;
use crate::charts::recipes::ranked_bars;
use crate::export::{Column, Table};
use crate::jobs::Workspace;
use crate::moca::{Fit, Found, Library, Marker, Problem, Role, Rule, pairwise};
use crate::order::Order;
use crate::row;

/// Consensus features are counted in this many of the best rules.
const TOP_RULES: usize = 100;
const BARS: usize = 15;
/// Every feature with the same carriers is a stand-in. So are the nearest few others, if they correlate enough.
const NEAREST: usize = 5;
const LEAST_CORRELATION: f64 = 0.4;

pub fn add(findings: &mut Findings, workspace: &Workspace, problem: Problem, fit: &Fit, assessed: &Assessed) {
    findings.heading("Which features matter");
    let resampled: Vec<Option<&Rule>> = assessed.validation.resampled.iter().map(Option::as_ref).collect();
    let stability = frequencies(problem.library, &resampled);
    let mut best: Vec<&Found> = fit.rules.iter().filter(|found| !found.slot.guided).collect();
    best.order_by(|a, b| b.rank.total_cmp(&a.rank));
    let top: Vec<Option<&Rule>> = best.iter().take(TOP_RULES).map(|found| Some(&found.rule)).collect();
    let consensus = frequencies(problem.library, &top);
    let views = [
        (
            "feature_stability",
            "Chosen across resamples",
            format!("Share of {} resamples", resampled.len()),
            "How often the recommended search picks each feature when a fifth of the samples is left out. A feature \
             that is seldom picked is one of many that would do.",
            stability,
        ),
        (
            "consensus_features",
            "Consensus features",
            format!("Share of the {} best-fitting rules", top.len()),
            "The features most frequent in the best-fitting rules, by role: ∪ union, ∩ intersection, − difference.",
            consensus,
        ),
    ];
    for (stem, title, axis, caption, shares) in views.iter().filter(|view| !view.4.is_empty()) {
        let bar = |(role, label, share): &(Role, String, f64)| {
            (format!("{} {label}", ["∪", "∩", "−"][*role as usize]), *share)
        };
        findings.figure(
            stem,
            *title,
            *caption,
            ranked_bars(&Vec::from_iter(shares.iter().take(BARS).map(bar)), axis).draw(),
        );
    }
    findings.table(workspace, "stand_ins", "Features that could stand in", stand_ins(problem, &assessed.rule.rule));
    for (stem, title, _, _, shares) in views {
        let columns = [Column::new("feature", "Feature"), Column::new("role", "Role"), Column::new("share", "Share")];
        let rows = shares.into_iter().map(|(role, label, share)| row![label, role.label(), share]);
        findings.table(workspace, stem, title, Table::new(columns, rows));
    }
}

/// The share of the rules that hold each feature in each role, the commonest first.
fn frequencies(library: &Library, rules: &[Option<&Rule>]) -> Vec<(Role, String, f64)> {
    let mut counts = BTreeMap::new();
    for term in rules.iter().flatten().flat_map(|rule| rule.terms()) {
        let label = match term.marker {
            Marker::Feature(_) => library.label(&term.marker),
            // The sites differ from one resample to the next.
            Marker::Sites { .. } => format!("{} optimised sites", library.definition(&term.marker).0.name),
        };
        *counts.entry((term.role, label)).or_insert(0.0) += 1.0;
    }
    let mut shares: Vec<_> =
        counts.into_iter().map(|((role, label), count)| (role, label, count / rules.len() as f64)).collect();
    shares.order_by(|a, b| b.2.total_cmp(&a.2));
    shares
}

fn stand_ins(Problem { library, outcome, .. }: Problem, rule: &Rule) -> Table {
    let mut rows = Vec::new();
    for (place, term) in rule.terms().iter().enumerate() {
        let truth = library.truth(&term.marker);
        let tables = pairwise::tables(library, (&truth.yes, &outcome.measured.intersection(&truth.decided())), 1);
        let correlated =
            tables.into_iter().zip(0..).filter_map(|(table, feature)| Some((table?.mcc(), Marker::Feature(feature))));
        let mut near: Vec<_> =
            correlated.filter(|(r, other)| *r >= LEAST_CORRELATION && *other != term.marker).collect();
        near.order_by(|a, b| b.0.total_cmp(&a.0));
        near.truncate(NEAREST + near.partition_point(|(r, _)| *r > 1.0 - 1e-12));
        rows.extend(near.into_iter().map(|(correlation, other)| {
            let (label, mut terms) = (library.label(&other), rule.terms().to_vec());
            terms[place].marker = other;
            let changed = Rule::new(terms);
            let accuracy = outcome.table(&changed.calls(library)).balanced_accuracy();
            row![library.label(&term.marker), label, correlation, accuracy]
                .link(pane_link(&outcome.drug, &changed.text(library)))
        }));
    }
    let columns = [
        Column::new("feature", "In the rule"),
        Column::new("stand_in", "Stand-in"),
        Column::new("correlation", "Correlation").help("At 1 the carriers are the same, and the data cannot choose."),
        Column::new("balanced_accuracy", "Fitted with it")
            .help("The rule's balanced accuracy with the stand-in in place."),
    ];
    Table::new(columns, rows)
}
