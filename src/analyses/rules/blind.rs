//! The `blind-test` analysis: the paper's 80/20 comparison of single and many-feature markers.

use serde::{Deserialize, Serialize};

use super::editor::pane_link;
use super::prepare::{Definitions, DrugChoice, needs_screen_and_features};
use super::searching::Posed;
use super::view::{score, table_cells, table_columns};
use crate::analyses::{Analysis, Findings, Place, Step, Study};
use crate::charts::colours::{BLUE, Colour, MUTED, PURPLE};
use crate::charts::recipes::{Strip, strips};
use crate::charts::{Axis, Picture, Plot, Point};
use crate::data::BitSet;
use crate::export::{Column, Table};
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::moca::validation::stratified_folds;
use crate::moca::{Confusion, Found, LISTED, Learner, SearchSettings};
use crate::order::Order;
use crate::settings::{Field, Fields};
use crate::stats::summary::{mean, standard_deviation};
use crate::text::{count, counted};
use crate::{Result, fail, row};

const GROUPS: [(&str, Colour); 3] = [("single", MUTED), ("many-feature", BLUE), ("model-guided", PURPLE)];

pub struct BlindTest {
    drug: DrugChoice,
    definitions: Definitions,
    search: SearchSettings,
    splits: usize,
}

impl Default for BlindTest {
    fn default() -> Self {
        Self {
            drug: DrugChoice::default(),
            definitions: Definitions::default(),
            search: SearchSettings::default(),
            splits: 20,
        }
    }
}

impl Fields for BlindTest {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let help = "The paper made one split. Its test set holds few responders, so one split says little.";
        let splits = Field::new("splits", "Splits", help, &mut self.splits).range(1.0, 1000.0);
        let own = [splits].into_iter().chain(self.search.fields()).collect();
        [self.drug.field()].into_iter().chain(self.definitions.fields_around(own)).collect()
    }
}

impl Analysis for BlindTest {
    const COMMAND: &'static str = "blind-test";
    const TITLE: &'static str = "Blind test";
    const SUMMARY: &'static str =
        "Ranks single and many-feature markers on 80% of the samples, and scores the top 25 of each on the rest.";
    const PLACE: Place = Place::Tab(Step::Combinations);

    fn needs(study: &Study) -> Result<()> {
        needs_screen_and_features(study)
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let cohort = &study.main;
        let drug = self.drug.index(cohort)?;
        let prepared = self.definitions.prepare(job, cohort).await?;
        let posed =
            Posed::new(job, (cohort, &prepared), (drug, prepared.outcome(job, drug).await?), &self.search).await?;
        let splits = job.shards("Testing blind", (0..self.splits).map(|index| BlindSplit { posed, index })).await?;
        let (drug, remark) = (cohort.drugs[drug].clone(), self.drug.remark(cohort).into());
        job.value(DescribeBlindTest { splits, drug, remark }).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct Tested {
    rule: String,
    training: Confusion,
    test: Confusion,
}

/// The top markers of each of [`GROUPS`].
type Split = [Vec<Tested>; 3];

#[derive(Serialize, Deserialize)]
pub struct BlindSplit {
    posed: Posed,
    index: usize,
}

impl Task for BlindSplit {
    type Output = Split;

    fn run(self, workspace: &Workspace) -> Result<Split> {
        self.posed.with(workspace, |problem| {
            let (outcome, smallest) = (problem.outcome, problem.plan.needs.len().max(1));
            let folds =
                stratified_folds(outcome, &outcome.measured, problem.plan.settings.seed, ("blind test", self.index));
            let has_both = |fold: &&BitSet| (1..fold.count()).contains(&fold.count_shared(&outcome.responders));
            let Some(test) = folds.iter().find(has_both) else {
                fail!("There are too few samples to hold out both responders and others.");
            };
            let training = outcome.measured.difference(test);
            let fit = Learner::new(problem, &training).fit();
            Ok([(false, false), (false, true), (true, true)].map(|group| {
                let mut own: Vec<&Found> =
                    fit.rules.iter().filter(|found| (found.slot.guided, found.slot.size > smallest) == group).collect();
                own.order_by(|a, b| b.rank.total_cmp(&a.rank));
                let tested = own.into_iter().take(LISTED).map(|found| Tested {
                    rule: found.rule.text(problem.library),
                    training: found.table,
                    test: Confusion::of(&found.called, &outcome.responders, test),
                });
                tested.collect()
            }))
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct DescribeBlindTest {
    splits: Vec<Stored<Split>>,
    drug: String,
    remark: String,
}

impl Task for DescribeBlindTest {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let stored = workspace.get_all(&self.splits)?;
        let splits: Vec<&Split> = stored.iter().map(|split| &**split).collect();
        let by_split = |group: usize, figure: fn(&Tested) -> f64| -> Vec<f64> {
            splits.iter().map(|split| mean(&figures(&split[group], figure))).collect()
        };
        let held_out = [0, 1, 2].map(|group| by_split(group, |own| own.test.balanced_accuracy()));
        let (Some(first), false) = (splits[0][0].first(), splits[0][1].is_empty()) else {
            fail!("The search found no single or no many-feature markers to compare. Allow larger rules (--max-size).");
        };
        let wins = held_out[1].iter().zip(&held_out[0]).filter(|(many, single)| many > single).count();
        let guided = Some(mean(&held_out[2])).filter(|mean| !mean.is_nan());
        let mut findings = Findings::new(format!(
            "For {}, the top many-feature markers have a balanced accuracy of {} in training and {} on unseen samples, \
             against {} for the top single markers. They come out ahead in {} of {}.{}{}",
            self.drug,
            score(mean(&by_split(1, |own| own.training.balanced_accuracy()))),
            score(mean(&held_out[1])),
            score(mean(&held_out[0])),
            count(wins),
            counted(splits.len(), "split"),
            guided.map_or(String::new(), |guided| format!(" Model-guided rules reach {}.", score(guided))),
            self.remark
        ));
        findings.facts([
            ("Training samples", count(first.training.cells().iter().sum())),
            ("Test samples", count(first.test.cells().iter().sum())),
            ("Responders among them", count(first.test.tp + first.test.fn_)),
        ]);
        let caption = "Each point is a marker that was ranked on the training samples alone.";
        findings.figure("blind_test_markers", "The first split's test samples", caption, self.scatter(splits[0]));
        let strip = |((name, colour), means): ((&str, Colour), Vec<f64>)| {
            let values: Vec<_> = means
                .into_iter()
                .zip(1..)
                .filter(|own| !own.0.is_nan())
                .map(|(mean, split)| (mean, format!("Split {split}")))
                .collect();
            (!values.is_empty()).then(|| Strip { name: name.into(), colour, values })
        };
        let plot = strips(
            GROUPS.into_iter().zip(held_out).filter_map(strip).collect(),
            "Mean balanced accuracy on the test samples",
        );
        findings.figure(
            "blind_test_splits",
            "Every split",
            "Each point is one split; 0.5 is chance.",
            plot.vertical_guide(0.5).draw(),
        );
        findings.table(workspace, "blind_test", "Mean and standard deviation of the top markers", summary(&splits));
        findings.table(workspace, "blind_test_markers", "The markers", self.markers(&splits));
        Ok(findings)
    }
}

impl DescribeBlindTest {
    fn scatter(&self, split: &Split) -> Picture {
        let plot = Plot::new(Axis::new("Specificity").range(0.0, 1.02), Axis::new("Sensitivity").range(0.0, 1.02));
        let point = |own: &Tested| Point {
            link: Some(pane_link(&self.drug, &own.rule)),
            ..Point::at(own.test.specificity(), own.test.sensitivity()).hover(&own.rule)
        };
        GROUPS
            .into_iter()
            .zip(split)
            .fold(plot, |plot, ((name, colour), own)| plot.points(name, colour, own.iter().map(point)))
            .draw()
    }

    fn markers(&self, splits: &[&Split]) -> Table {
        let named = [
            ("split", "Split"),
            ("markers", "Markers"),
            ("rule", "Rule"),
            ("training_balanced_accuracy", "In training"),
        ];
        let columns = named.map(Column::from).into_iter().chain(table_columns());
        let rows = groups(splits).flat_map(|(split, name, own)| {
            own.iter().map(move |own| {
                let names = row![split, name, &own.rule, own.training.balanced_accuracy()];
                table_cells(names, own.test, row![]).link(pane_link(&self.drug, &own.rule))
            })
        });
        Table::new(columns, rows)
    }
}

/// Each split's number with each of its groups that has markers.
fn groups<'a>(splits: &[&'a Split]) -> impl Iterator<Item = (usize, &'static str, &'a Vec<Tested>)> {
    let all = splits
        .iter()
        .zip(1..)
        .flat_map(|(split, number)| GROUPS.iter().zip(*split).map(move |(group, own)| (number, group.0, own)));
    all.filter(|group| !group.2.is_empty())
}

fn figures(markers: &[Tested], figure: fn(&Tested) -> f64) -> Vec<f64> {
    markers.iter().map(figure).collect()
}

fn summary(splits: &[&Split]) -> Table {
    let columns = [
        ("split", "Split"),
        ("markers", "Markers"),
        ("count", "Count"),
        ("sensitivity", "Sensitivity"),
        ("sensitivity_sd", "± sd"),
        ("specificity", "Specificity"),
        ("specificity_sd", "± sd"),
    ];
    let rows = groups(splits).map(|(split, name, own)| {
        let (caught, spared) = (figures(own, |own| own.test.sensitivity()), figures(own, |own| own.test.specificity()));
        row![
            split,
            name,
            own.len(),
            mean(&caught),
            standard_deviation(&caught),
            mean(&spared),
            standard_deviation(&spared)
        ]
    });
    Table::new(columns.map(Column::from), rows)
}
