//! The `cutoffs` analysis: where responders begin, and where values count as high or low.

use serde::{Deserialize, Serialize};

use super::prepare::{Definitions, DrugChoice, Prepared, needs_screen_and_features};
use super::view::response_axis;
use super::{Analysis, COMBINE_COMMAND};
use crate::analyses::suggest::FeatureNames;
use crate::analyses::{Block, Findings, Place, Step, Study};
use crate::charts::colours::BLUE;
use crate::charts::recipes::histogram;
use crate::charts::{Axis, Picture, Plot};
use crate::data::{Assay, Kind, names};
use crate::export::{Column, Table};
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::moca::{Cutoffs, FeatureSettings, Level, Library, Origin, ResponderSettings, Scale};
use crate::order::Order;
use crate::settings::{Control, Field, Fields, Link, Source};
use crate::stats::summary::{mean, standard_deviation};
use crate::text::{count, counted, number};
use crate::{Result, row};

#[derive(Default)]
pub struct ChooseCutoffs {
    drug: DrugChoice,
    gene: String,
    definitions: Definitions,
}

impl Fields for ChooseCutoffs {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let help = "The gene whose values are drawn. The cut-offs apply to every gene. Blank is the file's first.";
        let gene =
            Field::new("cutoff-gene", "Gene to show", help, &mut self.gene).control(Control::Pick(Source::Feature));
        [self.drug.field(), gene.primary()].into_iter().chain(self.definitions.fields_around(Vec::new())).collect()
    }
}

impl Analysis for ChooseCutoffs {
    const COMMAND: &'static str = "cutoffs";
    const TITLE: &'static str = "Cut-offs";
    const SUMMARY: &'static str =
        "Shows who counts as a responder and what counts as high or low. Drag a line to move it.";
    const PLACE: Place = Place::Tab(Step::Combinations);
    const LIVE: bool = true;

    fn needs(study: &Study) -> Result<()> {
        needs_screen_and_features(study)
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let cohort = &study.main;
        let (drug, remark) = (self.drug.index(cohort)?, self.drug.remark(cohort).into());
        let prepared = self.definitions.prepare(job, cohort).await?;
        let features = self.definitions.features;
        let drawn = |block: &Block| block.kind == Kind::Continuous && features.uses(Origin::Assay(block.assay));
        let blocks: Vec<Block> = cohort.blocks.iter().copied().filter(drawn).collect();
        let names = job.run(FeatureNames(blocks.clone())).await?;
        job.value(DescribeCutoffs { prepared, features, drug, remark, gene: self.gene, blocks, names }).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct DescribeCutoffs {
    prepared: Prepared,
    features: FeatureSettings,
    drug: usize,
    remark: String,
    gene: String,
    blocks: Vec<Block>,
    names: Stored<Vec<Vec<String>>>,
}

impl Task for DescribeCutoffs {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let (library, responses) = (workspace.get(self.prepared.library)?, &self.prepared.responses);
        let (screen, outcome) =
            (workspace.get(responses.screen)?, responses.outcome(workspace, &library.samples, self.drug)??);
        let mut findings = Findings::new(format!(
            "For {}, {} The data give {} over {}.{}",
            outcome.drug,
            outcome.definition(),
            counted(library.features.len(), "yes-or-no feature"),
            counted(library.samples.len(), "sample"),
            self.remark
        ));
        if let Err(error) = outcome.check() {
            findings.warning(error.to_string());
        }
        if let Some(threshold) = outcome.threshold.filter(|threshold| threshold.is_finite()) {
            let ResponderSettings { scale, cutoff, .. } = outcome.settings;
            let (values, axis) = match scale {
                Scale::Absolute => (&outcome.values, response_axis(&screen, &outcome)),
                _ => (&outcome.scores, format!("{} (higher is more {})", outcome.drug, outcome.adjective())),
            };
            let handle =
                (ResponderSettings::CUTOFF_FLAG, "Responders from", cutoff.or(scale.usual(1.0)).unwrap_or(threshold));
            let caption = format!("The line is at {} {}.", outcome.unit, number(threshold));
            findings.figure("cutoff_response", "Responders", caption, picture(values, scale, &axis, &[handle]));
        }
        let mut assays: Vec<Assay> = self.blocks.iter().map(|block| block.assay).collect();
        assays.order();
        assays.dedup();
        assays.into_iter().try_for_each(|assay| self.add_assay(&mut findings, workspace, &library, assay))?;
        findings.table(workspace, "feature_counts", "Features", feature_counts(&library));
        findings.links([("Find rules with these cut-offs", Link::to(COMBINE_COMMAND).with("drug", &outcome.drug))]);
        Ok(findings)
    }
}

impl DescribeCutoffs {
    fn add_assay(&self, findings: &mut Findings, workspace: &Workspace, library: &Library, assay: Assay) -> Result<()> {
        let names = workspace.get(self.names)?;
        let own = || self.blocks.iter().zip(names.iter()).filter(|(block, _)| block.assay == assay);
        let place = |names: &[String]| {
            names::find(names, &self.gene).or_else(|| names.iter().position(|name| names::gene(name) == self.gene))
        };
        let wanted = own().filter(|_| !self.gene.is_empty()).find_map(|(block, names)| Some((block, place(names)?)));
        if wanted.is_none() && !self.gene.is_empty() {
            findings.text(format!("The {} data has no {}, so its first gene is shown.", assay.label(), self.gene));
        }
        let Some((block, index)) = wanted.or(own().map(|(block, _)| (block, 0)).next()) else { return Ok(()) };
        let set = workspace.get(block.set)?;
        let values: Vec<f64> = library.samples.iter().map(|&sample| set.feature(index)[sample].into()).collect();
        let (cutoffs, [low_flag, high_flag]) = (self.features.cutoffs(assay), Cutoffs::flags(assay));
        let [low, high] = cutoffs.thresholds(&values).map(f64::from);
        let handles = [
            (low_flag, "Low from", cutoffs.low.or(cutoffs.scale.usual(-1.0)).unwrap_or(low)),
            (high_flag, "High from", cutoffs.high.or(cutoffs.scale.usual(1.0)).unwrap_or(high)),
        ];
        let title = format!("{} {}", set.names[index], assay.label());
        if !(low.is_finite() && high.is_finite()) {
            findings.text(format!("{title} does not vary, so no sample is low or high."));
            return Ok(());
        }
        let caption = format!(
            "{} are low ({} or less) and {} high ({} or more).",
            counted(values.iter().filter(|&&value| value <= low).count(), "sample"),
            number(low),
            count(values.iter().filter(|&&value| value >= high).count()),
            number(high)
        );
        let stem = format!("cutoff_{}", assay.label().replace(' ', "_"));
        findings.figure(&stem, &title, caption, picture(&values, cutoffs.scale, &title, &handles));
        Ok(())
    }
}

/// The x axis is in the scale's units, because the place where a handle is dropped becomes its flag's value.
fn picture(values: &[f64], scale: Scale, label: &str, handles: &[(&str, &str, f64)]) -> Picture {
    let plot = match scale {
        Scale::Absolute => histogram(values, 40, None, label, "Samples"),
        Scale::ZScore => {
            let (centre, spread) = (mean(values), standard_deviation(values).max(f64::MIN_POSITIVE));
            let scores: Vec<f64> = values.iter().map(|value| (value - centre) / spread).collect();
            histogram(&scores, 40, None, &format!("{label}, standard deviations"), "Samples")
        }
        // A histogram of quantiles would be flat.
        Scale::Quantile => {
            let mut sorted: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
            sorted.order_by(f64::total_cmp);
            let curve =
                sorted.iter().enumerate().map(|(rank, &value)| (rank as f64 / (sorted.len() - 1) as f64, value));
            Plot::new(Axis::new("Quantile").range(0.0, 1.0), Axis::new(label)).line("", BLUE, curve)
        }
    };
    handles
        .iter()
        .filter(|handle| handle.2.is_finite())
        .fold(plot, |plot, &(flag, label, x)| plot.handle(flag, label, x))
        .draw()
}

fn feature_counts(library: &Library) -> Table {
    let mut counts = std::collections::BTreeMap::new();
    for feature in &library.features {
        let level = match feature.level {
            Level::Present => "present",
            Level::Sites(_) => "one site",
            Level::AtLeast(_) => "high",
            Level::AtMost(_) => "low",
            Level::Call(_) => "one call",
        };
        *counts.entry((library.measurements[feature.measurement as usize].origin, level)).or_insert(0usize) += 1;
    }
    let columns = [Column::new("kind", "Kind"), Column::new("level", "Level"), Column::new("features", "Features")];
    Table::new(columns, counts.into_iter().map(|((origin, level), count)| row![origin.label(), level, count]))
}
