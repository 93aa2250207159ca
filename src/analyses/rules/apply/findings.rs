//! A frozen rule's calls, and their accuracy where responses are known.

use serde::{Deserialize, Serialize};

use crate::analyses::Findings;
use crate::analyses::rules::prepare::Responses;
use crate::analyses::rules::view::{answer, called_against_rest, response_axis, score, table_cells, table_columns};
use crate::data::{Annotations, BitSet, Screen};
use crate::export::{Column, Table};
use crate::jobs::{Stored, Task, Workspace};
use crate::moca::frozen::{FrozenRule, prevalence};
use crate::moca::{Origin, Outcome, Truth};
use crate::text::{self, count, counted, number, percent};
use crate::{Result, fail, row};

#[derive(Serialize, Deserialize)]
pub struct DescribeCalls {
    pub(super) frozen: FrozenRule,
    pub(super) found: Vec<Stored<Vec<Option<Truth>>>>,
    pub(super) screen: Stored<Screen>,
    pub(super) annotations: Stored<Annotations>,
    pub(super) response: Option<(Responses, usize)>,
    pub(super) same_samples: bool,
}

impl Task for DescribeCalls {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let (frozen, screen) = (&self.frozen, workspace.get(self.screen)?);
        let truths = self.truths(workspace, screen.samples.len())?;
        let (calls, cohort) = (frozen.evaluate(&truths)?, self.cohort(&truths)?);
        let outcome = self
            .response
            .as_ref()
            .map(|(responses, drug)| responses.outcome(workspace, &cohort, *drug))
            .transpose()?
            .transpose()?;
        let mut findings = Findings::new(format!(
            "{} calls {} of {} {} to {}.",
            frozen.rule,
            count(calls.yes.count()),
            counted(calls.decided().count(), "sample"),
            frozen.responders.seek.adjective(),
            frozen.drug
        ));
        findings.text(format!("A sample is called if it {}.", frozen.words));
        self.add_warnings(&mut findings, &truths, screen.samples.len() - calls.decided().count());
        match &outcome {
            Some(outcome) => {
                add_accuracy(&mut findings, workspace, &screen, outcome, (&calls, &cohort), self.same_samples)
            }
            None if screen.drugs.is_empty() => {}
            None => findings.text(format!(
                "These samples have no response to {}. If it goes by another name, give that (--second-drug).",
                frozen.drug
            )),
        }

        let columns =
            [("sample", "Sample"), ("called", "Called"), ("response", "Response"), ("responder", "Responder")];
        let columns =
            columns.into_iter().chain(frozen.features.iter().map(|own| (own.label.as_str(), own.label.as_str())));
        let rows = screen.samples.iter().enumerate().map(|(sample, name)| {
            let known = outcome
                .as_ref()
                .zip(cohort.binary_search(&sample).ok())
                .filter(|(own, place)| own.measured.contains(*place));
            let responder = known.map(|(own, place)| answer(Some(own.responders.contains(place))));
            let mut row = row![name, answer(calls.of(sample)), known.map(|(own, place)| own.values[place]), responder];
            row.cells.extend(truths.iter().map(|truth| truth.of(sample).map(usize::from).into()));
            row
        });
        findings.table(workspace, "calls", "Calls", Table::new(columns.map(Column::from), rows));
        findings.file("The frozen rule", workspace.put_file("rule.json", frozen.to_json()));
        Ok(findings)
    }
}

impl DescribeCalls {
    /// A feature that these samples lack is undecided in them all.
    fn truths(&self, workspace: &Workspace, samples: usize) -> Result<Vec<Truth>> {
        let (found, annotations) = (workspace.get_all(&self.found)?, workspace.get(self.annotations)?);
        let truths = self.frozen.features.iter().enumerate().map(|(place, feature)| {
            let of_tissue = || feature.in_tissues(annotations.tissue.as_ref()?);
            let truth = found.iter().find_map(|block| block[place].clone()).or_else(of_tissue);
            truth.unwrap_or(Truth { yes: BitSet::empty(samples), no: BitSet::empty(samples) })
        });
        Ok(truths.collect())
    }

    /// The samples that have each kind of data that the rule uses and the cohort holds, as in the search.
    fn cohort(&self, truths: &[Truth]) -> Result<Vec<usize>> {
        let of_origin = |origin| {
            let own = self.frozen.features.iter().zip(truths).filter(|(feature, _)| feature.origin == origin);
            own.map(|(_, truth)| truth.decided()).reduce(|a, b| a.union(&b)).filter(|known| known.count() > 0)
        };
        let Some(known) = Origin::ALL.into_iter().filter_map(of_origin).reduce(|a, b| a.intersection(&b)) else {
            fail!("These samples have none of the features of {}. Check what each file was read as.", self.frozen.rule);
        };
        Ok(known.members().collect())
    }

    fn add_warnings(&self, findings: &mut Findings, truths: &[Truth], undecided: usize) {
        if self.same_samples {
            findings.warning(
                "These are the samples that the rule was frozen on, so this is no test of it. Add a second cohort under \
                 Data (--second-features, --second-response).",
            );
        }
        for (feature, truth) in self.frozen.features.iter().zip(truths) {
            let (label, then, now) = (&feature.label, feature.prevalence, prevalence(truth));
            if now.is_nan() {
                findings.warning(format!("These samples have no {} data that gives {label}.", feature.origin.label()));
            } else if feature.cutoffs.is_some() && !(then / 2.5..=then * 2.5).contains(&now) {
                findings.warning(format!(
                    "{label} held for {} of the samples when it was frozen, and holds for {} here. If these were measured \
                     on another scale, refit the cut-offs (--refit-cutoffs).",
                    percent(then),
                    percent(now)
                ));
            }
        }
        if undecided > 0 {
            findings.text(format!(
                "For lack of data, the rule cannot decide another {}.",
                text::counted(undecided, "sample")
            ));
        }
    }
}

fn add_accuracy(
    findings: &mut Findings,
    workspace: &Workspace,
    screen: &Screen,
    outcome: &Outcome,
    (calls, cohort): (&Truth, &[usize]),
    same_samples: bool,
) {
    let called = BitSet::from_fn(cohort.len(), |place| calls.yes.contains(cohort[place]));
    let table = outcome.table(&called);
    findings.text(outcome.definition());
    if table.balanced_accuracy().is_nan() {
        return findings.warning("Accuracy needs both responders and others, and these samples lack one or the other.");
    }
    let measures = table.intervals();
    let (_, balanced, (low, high)) = measures[0];
    let verdict = match (same_samples, low > 0.5) {
        (true, _) => "on the samples that it came from",
        (false, true) => "better than chance",
        (false, false) => "which is not clearly better than chance",
    };
    findings.headline += &format!(
        " Its balanced accuracy is {} (95% interval {} to {}), {verdict}.",
        score(balanced),
        score(low),
        score(high)
    );
    findings.facts([
        ("Sensitivity", percent(table.sensitivity())),
        ("Specificity", percent(table.specificity())),
        ("p (Fisher)", number(table.p())),
    ]);
    let names: Vec<&str> = cohort.iter().map(|&sample| screen.samples[sample].as_str()).collect();
    let picture =
        called_against_rest(outcome, &|place| called.contains(place), &names, &response_axis(screen, outcome));
    findings.figure("calls", "Response by call", "A sample that the rule cannot decide counts as not called.", picture);
    let columns = [("measure", "Measure"), ("value", "Value"), ("low", "95% from"), ("high", "95% to")];
    let rows = measures.map(|(name, value, (low, high))| row![name, value, low, high]);
    findings.table(workspace, "accuracy", "Accuracy", Table::new(columns.map(Column::from), rows));
    findings.table(
        workspace,
        "call_counts",
        "Calls against responders",
        Table::new(table_columns(), [table_cells(row![], table, row![])]),
    );
}
