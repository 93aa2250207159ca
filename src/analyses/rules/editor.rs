//! Any one rule: typed in the editor, or clicked in a table or a figure.

use serde::{Deserialize, Serialize};

use super::prepare::{Definitions, DrugChoice, Prepared, needs_screen_and_features};
use super::view::{self, RuleView, score};
use super::{ApplyRule, effects};
use crate::analyses::markers::{GeneralSensitivity, general_sensitivity};
use crate::analyses::{Analysis, Findings, Place, Step, Study, best_matches};
use crate::glds::FEWEST_CONTROLS;
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::moca::{FeatureSettings, Formula, Library, Marker, Outcome, pairwise};
use crate::settings::{Control, Field, Fields, Link};
use crate::text::{self, count, number, percent};
use crate::{Error, Result};

pub fn pane_link(drug: &str, rule: &str) -> Link {
    Link::to(RulePane::COMMAND).with("drug", drug).with("rule", rule)
}

pub fn editor_link(drug: &str, rule: &str) -> Link {
    Link { command: RuleEditor::COMMAND.into(), ..pane_link(drug, rule) }
}

#[derive(Default)]
pub struct RuleEditor {
    pub drug: DrugChoice,
    pub rule: String,
    pub definitions: Definitions,
}

impl Fields for RuleEditor {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let rule =
            "Features joined by AND, OR and NOT, or by ∩, ∪ and −, with brackets. Blank is the best single feature.";
        let rule = Field::new("rule", "Rule", rule, &mut self.rule).control(Control::Rule).primary();
        [self.drug.field()].into_iter().chain(self.definitions.fields_around(vec![rule])).collect()
    }
}

impl Analysis for RuleEditor {
    const COMMAND: &'static str = "rule";
    const TITLE: &'static str = "Editor";
    const SUMMARY: &'static str = "Scores a rule of your own, and shows its samples and its effect.";
    const PLACE: Place = Place::Tab(Step::Combinations);
    const LIVE: bool = true;

    fn needs(study: &Study) -> Result<()> {
        needs_screen_and_features(study)
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        self.show(job, study, false).await
    }

    async fn suggest(self, job: &Job, study: &Study, typed: &str) -> Result<Vec<String>> {
        let library = self.definitions.prepare(job, &study.main).await?.library;
        job.value(SuggestFeatures { library, typed: typed.into() }).await
    }
}

impl RuleEditor {
    async fn show(self, job: &Job, study: &Study, in_pane: bool) -> Result<Findings> {
        let cohort = &study.main;
        let (drug, remark) = (self.drug.index(cohort)?, self.drug.remark(cohort).into());
        let prepared = self.definitions.prepare(job, cohort).await?;
        let outcome = prepared.outcome(job, drug).await?;
        let Definitions { features, controls, .. } = self.definitions;
        let mut describe =
            DescribeRule { prepared, features, drug, outcome, rule: self.rule, remark, in_pane, glds: None };
        if cohort.drugs.len() > FEWEST_CONTROLS {
            // The first correction of a large screen takes a while.
            job.preview(&job.value(describe.clone()).await?);
            describe.glds = Some(general_sensitivity(job, cohort, &controls).await?);
        }
        job.value(describe).await
    }
}

#[derive(Default)]
pub struct RulePane(RuleEditor);

impl Fields for RulePane {
    fn fields(&mut self) -> Vec<Field<'_>> {
        self.0.fields()
    }
}

impl Analysis for RulePane {
    const COMMAND: &'static str = "rule-detail";
    const TITLE: &'static str = "Rule";
    const SUMMARY: &'static str = "Shows one rule as `rule` does, in narrow figures.";
    const PLACE: Place = Place::Detail;

    fn needs(study: &Study) -> Result<()> {
        RuleEditor::needs(study)
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        self.0.show(job, study, true).await
    }
}

/// The rule as typed or, if nothing is, the feature or absence with the best balanced accuracy.
pub fn typed_or_best(rule: &str, library: &Library, outcome: &Outcome) -> Result<Formula> {
    if !rule.is_empty() {
        return Formula::parse(rule);
    }
    let tables = pairwise::tables(library, (&outcome.responders, &outcome.measured), 1).into_iter().zip(0..);
    let leads = tables.filter_map(|(table, feature)| Some((table?.balanced_accuracy() - 0.5, feature)));
    let (lead, feature) = leads
        .reduce(|best, other| if other.0.abs() > best.0.abs() { other } else { best })
        .ok_or_else(|| Error::new(format!("No feature varies among the samples screened with {}.", outcome.drug)))?;
    let feature = Formula::Feature(library.label(&Marker::Feature(feature)));
    Ok(if lead < 0.0 { !feature } else { feature })
}

#[derive(Clone, Serialize, Deserialize)]
pub struct DescribeRule {
    prepared: Prepared,
    features: FeatureSettings,
    drug: usize,
    outcome: Stored<Outcome>,
    rule: String,
    remark: String,
    in_pane: bool,
    glds: Option<GeneralSensitivity>,
}

impl Task for DescribeRule {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let (library, outcome) = (workspace.get(self.prepared.library)?, workspace.get(self.outcome)?);
        let (screen, formula) =
            (workspace.get(self.prepared.responses.screen)?, typed_or_best(&self.rule, &library, &outcome)?);
        let view = RuleView::new(&library, &outcome, &screen, &formula)?;
        let (table, adjective) = (outcome.table(&view.truth.yes), outcome.adjective());
        let mut findings = Findings::new(format!(
            "A sample is called {adjective} to {} if it {}. That finds {} of the {} {adjective} samples, and wrongly \
             calls {} of the other {}.{}{}",
            outcome.drug,
            library.words(&formula),
            count(table.tp),
            count(table.tp + table.fn_),
            count(table.fp),
            count(table.fp + table.tn),
            if self.rule.is_empty() { " No rule was given, so this is the best single feature." } else { "" },
            self.remark,
        ));
        findings.facts([
            ("Sensitivity", percent(table.sensitivity())),
            ("Specificity", percent(table.specificity())),
            ("Balanced accuracy", score(table.balanced_accuracy())),
            (
                "Positive predictive value",
                if table.tp + table.fp > 0 { percent(table.ppv()) } else { "no sample is called".into() },
            ),
            ("p (Fisher)", number(table.p())),
        ]);
        findings.text(format!(
            "{} If the rule was found or tuned on these samples, every figure here flatters it.",
            outcome.definition()
        ));
        let undecided = outcome.measured.difference(&view.truth.decided()).count();
        if undecided > 0 {
            let samples = text::counted(undecided, "sample");
            findings.warning(format!("The rule cannot decide {samples} for lack of data. They count as not called."));
        }
        for label in formula.features() {
            let twins: Vec<String> =
                library.twins(&library.find(label)?).iter().map(|twin| library.label(twin)).collect();
            if !twins.is_empty() {
                findings.text(format!("{label} has the same carriers as {}.", text::list(&twins, 40)));
            }
        }
        view.add_samples_picture(&mut findings, if self.in_pane { view::NARROW } else { view::WIDE });
        findings.table(workspace, "rule_terms", "The rule, term by term", view.steps()?);
        let glds = self.glds.as_ref().map(|glds| glds.of_drug(workspace, self.drug)).transpose()?;
        effects::add(&mut findings, workspace, &view, self.drug, glds.as_ref());
        findings.table(workspace, "rule_samples", "Samples", view.samples());
        view.add_frozen_file(&mut findings, workspace, &self.features)?;
        let edit = editor_link(&outcome.drug, &formula.to_string());
        let apply = Link { command: ApplyRule::COMMAND.into(), ..edit.clone() }.with("frozen-rule", "");
        findings.links(
            self.in_pane.then_some(("Edit this rule", edit)).into_iter().chain([("Apply it to other samples", apply)]),
        );
        Ok(findings)
    }
}

#[derive(Serialize, Deserialize)]
pub struct SuggestFeatures {
    library: Stored<Library>,
    typed: String,
}

impl Task for SuggestFeatures {
    /// As a rule must spell them.
    type Output = Vec<String>;

    fn run(self, workspace: &Workspace) -> Result<Vec<String>> {
        let library = workspace.get(self.library)?;
        let labels: Vec<String> =
            (0..library.features.len() as u32).map(|own| library.label(&Marker::Feature(own))).collect();
        let matches = best_matches(labels.iter().map(String::as_str), &self.typed);
        Ok(matches.into_iter().map(|label| Formula::Feature(label).to_string()).collect())
    }
}
