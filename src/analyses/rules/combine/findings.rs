//! What a search found: the recommended rule, the evidence for it, and the other rules.

use serde::{Deserialize, Serialize};

use super::Checked;
use crate::analyses::Findings;
use crate::analyses::rules::editor::{editor_link, pane_link};
use crate::analyses::rules::performance::{Assessed, SIGNIFICANT, add_frontier};
use crate::analyses::rules::searching::Posed;
use crate::analyses::rules::view::{RuleView, score, table_cells, table_columns};
use crate::analyses::rules::{ingredients, view};
use crate::data::Screen;
use crate::export::{Column, Table};
use crate::jobs::{Stored, Task, Workspace};
use crate::moca::search::Partner;
use crate::moca::{FeatureSettings, Fit, Found, Kinship, Problem};
use crate::order::Order;
use crate::settings::Link;
use crate::stats::fdr::evidence;
use crate::text::{self, count, number};
use crate::{Error, Result, row};

#[derive(Clone, Serialize, Deserialize)]
pub struct DescribeRules {
    pub(super) posed: Posed,
    pub(super) screen: Stored<Screen>,
    pub(super) features: FeatureSettings,
    pub(super) remark: String,
    pub(super) fit: Stored<Fit>,
    /// None in the preview.
    pub(super) checked: Option<Checked>,
}

impl Task for DescribeRules {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let mut findings = self.posed.with(workspace, |problem| self.describe(workspace, problem))?;
        findings.headline += &self.remark;
        Ok(findings)
    }
}

impl DescribeRules {
    fn describe(&self, workspace: &Workspace, problem: Problem) -> Result<Findings> {
        let (Problem { library, outcome, plan, .. }, fit) = (problem, workspace.get(self.fit)?);
        let no_rule = || {
            let advice = "Lower the floor (--floor), or loosen the limits and the required features.";
            Error::new(format!("No rule for {} meets the settings. {advice}", outcome.drug))
        };
        let Some(checked) = &self.checked else {
            let best = fit.rules.iter().reduce(|best, found| if found.score > best.score { found } else { best });
            let mut findings = Findings::new(format!(
                "The rule that best fits {} is {}. Such fits flatter: the tests on held-out samples and on shuffled \
                 responses are still running.",
                outcome.drug,
                best.ok_or_else(no_rule)?.rule.text(library)
            ));
            findings.text(outcome.definition());
            findings.table(workspace, "rules", "Rules", rules_table(problem, &fit, None));
            return Ok(findings);
        };
        let (validation, trade_offs) = (workspace.get(checked.validation)?, workspace.get(checked.trade_offs)?);
        let (null, within_tissue) =
            (workspace.get_optional(checked.nulls[0])?, workspace.get_optional(checked.nulls[1])?);
        let assessed =
            Assessed::new(&fit, &validation, [null.as_deref(), within_tissue.as_deref()]).ok_or_else(no_rule)?;
        let formula = assessed.rule.rule.formula(library);
        let mut findings = Findings::new(headline(problem, &assessed));
        let scored = fit.scored
            + validation.scored
            + trade_offs.1
            + assessed.nulls.iter().flatten().map(|null| null.scored).sum::<u64>();
        findings.facts(facts(&assessed, scored));
        findings.text(format!(
            "{} The search covered {}.",
            outcome.definition(),
            text::counted(library.features.len(), "feature")
        ));
        if !plan.anchors.is_empty() {
            findings
                .text(format!("Every rule is anchored on {}.", text::list(&plan.anchors, 8).replace(" and ", " or ")));
        }
        if plan.settings.is_guided() && problem.kinship.is_none() {
            let most = count(Kinship::MOST_SAMPLES);
            findings.text(format!("With more than {most} samples, rules are fitted to the responders alone."));
        }
        plan.warning.iter().chain(&tissue_warning(&assessed)).for_each(|warning| findings.warning(warning));

        let screen = workspace.get(self.screen)?;
        let view = RuleView::new(library, outcome, &screen, &formula)?;
        view.add_samples_picture(&mut findings, view::WIDE);
        let text = formula.to_string();
        findings.links([
            ("Check this rule against general sensitivity and tissue", pane_link(&outcome.drug, &text)),
            ("Edit this rule", editor_link(&outcome.drug, &text)),
            ("Change the cut-offs", Link::to("cutoffs").with("drug", &outcome.drug)),
        ]);
        assessed.add_figures(&mut findings, problem, &fit);
        let frontier = add_frontier(&mut findings, problem, &trade_offs.0);
        view.add_response_picture(&mut findings);
        findings.table(workspace, "rules", "Rules", rules_table(problem, &fit, Some(&assessed)));
        findings.table(workspace, "rule_terms", "The recommended rule, term by term", view.steps()?);
        findings.table(workspace, "rule_sizes", "Held-out accuracy by size", assessed.sizes_table(problem, &fit));
        findings.table(workspace, "rule_frontier", "Rules on the frontier", frontier);
        if let Some(partners) = &*workspace.get(checked.partners)? {
            let title = "Partners that cut the target's p-value a hundredfold";
            findings.table(workspace, "partners", title, partners_table(problem, partners));
        }
        ingredients::add(&mut findings, workspace, problem, &fit, &assessed);
        view.add_frozen_file(&mut findings, workspace, &self.features)?;
        Ok(findings)
    }
}

fn headline(Problem { library, outcome, plan, .. }: Problem, assessed: &Assessed) -> String {
    let (drug, formula) = (&outcome.drug, assessed.rule.rule.formula(library));
    let (held_out, simplest) = (assessed.validation.nested.accuracy(), assessed.validation.simplest().accuracy());
    let p = assessed.p_search(assessed.rule)[0];
    let shuffled = p.map_or(String::new(), |p| format!(", and p = {} against shuffled responses", chance(p)));
    let rival = match (assessed.rule.rule.size() > plan.needs.len().max(1), plan.needs.is_empty()) {
        (true, true) => format!(" (the best single feature has {})", score(simplest.value)),
        (true, false) => format!(" ({} without the added features)", score(simplest.value)),
        (false, _) => String::new(),
    };
    let evidence = format!("balanced accuracy is {}{rival}{shuffled}.", score(held_out.value));
    let reading = format!("a sample is called {} if it {}", outcome.adjective(), library.words(&formula));
    match (assessed.holds(), p.map(|p| p < SIGNIFICANT)) {
        (true, Some(true) | None) => {
            format!("For {drug}, the recommended rule is {formula}: {reading}. Held-out {evidence}")
        }
        (false, Some(false) | None) => {
            format!("No rule for {drug} beats chance. The best guess is {formula}, but held-out {evidence}")
        }
        (true, Some(false)) => format!(
            "The evidence for a rule for {drug} is weak. The best guess, {formula}, fits no better than rules for \
             shuffled responses, though the search does beat chance on new samples. Held-out {evidence}"
        ),
        (false, Some(true)) => format!(
            "The evidence for a rule for {drug} is weak. The best guess, {formula}, fits better than rules for shuffled \
             responses, but the search does not clearly beat chance on new samples. Held-out {evidence}"
        ),
    }
}

fn facts(assessed: &Assessed, scored: u64) -> Vec<(&'static str, String)> {
    let (nested, [p, p_within]) = (&assessed.validation.nested, assessed.p_search(assessed.rule));
    let (low, high) = nested.accuracy().interval();
    let held_out = format!("{} ({} to {})", score(nested.accuracy().value), score(low.max(0.0)), score(high.min(1.0)));
    let mut facts = vec![
        ("Held-out balanced accuracy", held_out),
        ("Sensitivity, specificity", [nested.sensitivity(), nested.specificity()].map(text::percent).join(", ")),
    ];
    let tissue = assessed.validation.tissue_alone.as_ref();
    facts.extend(tissue.map(|tissue| ("Tissue alone", score(tissue.accuracy().value))));
    facts.extend(p.map(|p| ("p (search)", chance(p))));
    facts.extend(p_within.map(|p| ("p (in tissue)", chance(p))));
    facts.extend(assessed.nulls[0].map(|null| ("Permutations", count(null.permutations()))));
    facts.push(("Rules scored", text::large_count(scored)));
    facts
}

/// A permutation p-value, which has no more digits than its permutations.
fn chance(p: f64) -> String {
    if p < 0.0005 { number(p) } else { format!("{p:.3}") }
}

fn tissue_warning(assessed: &Assessed) -> Option<String> {
    let ([Some(p), Some(within)], Some(tissue)) = (assessed.p_search(assessed.rule), &assessed.validation.tissue_alone)
    else {
        return None;
    };
    (p < SIGNIFICANT && within >= SIGNIFICANT).then(|| {
        format!(
            "This rule cannot be told from tissue: responses shuffled within tissues give rules that fit as well \
             (p = {}). Tissue alone has a held-out balanced accuracy of {}.",
            chance(within),
            score(tissue.accuracy().value)
        )
    })
}

/// The recommended rule, and then every slot's list.
fn rules_table(Problem { library, outcome, .. }: Problem, fit: &Fit, assessed: Option<&Assessed>) -> Table {
    let held_out = "Of the search that finds a rule of this size, on samples that it did not see. For the recommended \
                    rule, the choice of size is held out too.";
    let mut columns = vec![Column::new("rule", "Rule"), Column::new("size", "Size")];
    columns.extend(table_columns());
    columns.extend([
        Column::new("p_search", "p (search)").help("How often the whole search does as well on shuffled responses."),
        Column::new("cv_balanced_accuracy", "Held out").help(held_out),
        Column::new("balanced_accuracy", "Fitted").help("Balanced accuracy on the samples searched, which flatters."),
        Column::new("p_search_within_tissue", "p (in tissue)").help("With responses shuffled only within tissues."),
        Column::new("fitted_to", "Fitted to").help("The responders themselves, or a ridge model's smoothed response."),
        Column::new("ppv", ""),
        Column::new("npv", ""),
        Column::new("mcc", ""),
        Column::new("q_published", if fit.published_fdr.is_some() { "Paper's FDR" } else { "" })
            .help("Benjamini–Hochberg over the rules tried. It passes rules found in shuffled data too."),
    ]);
    let mut listed: Vec<&Found> = fit.rules.iter().collect();
    listed.order_by_key(|found| found.slot.size);
    let mut shown: Vec<&Found> = assessed.map(|assessed| assessed.rule).into_iter().collect();
    for found in listed {
        if !shown.iter().any(|other| other.slot.size == found.slot.size && other.called == found.called) {
            shown.push(found);
        }
    }
    let rows = shown.into_iter().enumerate().map(|(place, found)| {
        let (text, table) = (found.rule.text(library), found.table);
        let [p, p_within] = assessed.map_or([None; 2], |assessed| assessed.p_search(found));
        let validation = assessed.map(|assessed| assessed.validation);
        let record = validation.and_then(|own| if place == 0 { Some(&own.nested) } else { own.of(found.slot) });
        let (held_out, fitted) = (record.map(|record| record.accuracy().value), table.balanced_accuracy());
        let q = fit.published_fdr.as_ref().map(|curve| curve.q(evidence(table.p())));
        let rest =
            row![p, held_out, fitted, p_within, found.slot.fitted_to(), table.ppv(), table.npv(), table.mcc(), q];
        table_cells(row![&text, found.slot.size], table, rest).link(pane_link(&outcome.drug, &text))
    });
    Table::new(columns, rows)
}

fn partners_table(Problem { library, outcome, .. }: Problem, partners: &[Partner]) -> Table {
    let columns =
        [Column::new("rule", "Rule"), Column::new("operation", "Operation")].into_iter().chain(table_columns());
    let rows = partners.iter().map(|partner| {
        let text = partner.rule.text(library);
        table_cells(row![&text, partner.role.label()], partner.table, row![partner.gain])
            .link(pane_link(&outcome.drug, &text))
    });
    Table::new(columns.chain([Column::new("p_cut_by", "p cut by").help("The target's own p over this rule's.")]), rows)
}
