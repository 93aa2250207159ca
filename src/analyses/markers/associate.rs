//! The `associate` analysis: every drug against every feature, uncorrected beside corrected.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::overview::{DrawOverview, Overview};
use super::{Associations, associations};
use crate::analyses::tables::{TableSource, TableView};
use crate::analyses::{Analysis, Findings, Part, Place, Step, Study};
use crate::export::{Column, Table};
use crate::glds::{FEWEST_CONTROLS, Preset, ScanSettings, Verdict};
use crate::jobs::{Job, Stored, Task, Workspace};
use crate::settings::{Field, Fields};
use crate::text::{count, counted, list, number};
use crate::{Result, fail, row};

#[derive(Default)]
pub struct Associate(ScanSettings);

impl Fields for Associate {
    fn fields(&mut self) -> Vec<Field<'_>> {
        self.0.fields()
    }
}

const OTHER_WAY: &str = "Compare (`markerlens compare`) tests without it, and can correct by a list of genes instead.";

impl Analysis for Associate {
    const COMMAND: &'static str = "associate";
    const TITLE: &'static str = "Associations";
    const SUMMARY: &'static str =
        "Tests every feature against every drug, before and after correcting for general drug sensitivity.";
    const PLACE: Place = Place::Tab(Step::Markers);

    fn needs(study: &Study) -> Result<()> {
        study.main.need_response()?;
        study.main.need_features()?;
        if study.main.drugs.len() <= FEWEST_CONTROLS {
            let drugs = counted(study.main.drugs.len(), "drug");
            fail!(
                "General sensitivity is estimated from at least {FEWEST_CONTROLS} other drugs, and the screen has {drugs}. {OTHER_WAY}"
            );
        }
        Ok(())
    }

    fn methods(&self, study: &Study) -> Option<String> {
        crate::analyses::report::sentences::association(&self.0, &study.main)
    }

    async fn run(self, job: &Job, study: &Study) -> Result<Findings> {
        let associations = associations(job, &study.main, &self.0).await?;
        let draw = |&assay| DrawOverview { associations: associations.clone(), assay };
        let overviews = job.shards("Drawing", associations.uncorrected.curves.keys().map(draw)).await?;
        let components = self.0.controls(study.main.drugs.len()).components;
        job.value(DescribeAssociations { associations, overviews, components, preset: self.0.preset }).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct DescribeAssociations {
    associations: Associations,
    overviews: Vec<Stored<Overview>>,
    components: usize,
    preset: Preset,
}

impl Task for DescribeAssociations {
    type Output = Findings;

    fn run(self, workspace: &Workspace) -> Result<Findings> {
        let mut overviews = workspace.get_all(&self.overviews)?;
        overviews.retain(|overview| overview.tests > 0);
        let total = |of: &dyn Fn(&Overview) -> usize| overviews.iter().map(|overview| of(overview)).sum::<usize>();
        let Some((first, others)) = overviews.split_first() else {
            let fewest = self.associations.pairs().test.fewest_carriers;
            fail!(
                "Nothing could be tested: no feature has {fewest} carriers and {fewest} other samples among those with \
                 a response that varies. Check under Data that the files' samples match."
            );
        };
        let mut findings = Findings::new(self.headline(workspace, &overviews)?);
        let mut facts = vec![
            ("Tests", total(&|overview| overview.tests)),
            ("Hits uncorrected", total(&|overview| overview.uncorrected_hits)),
            ("Hits corrected", total(&Overview::corrected_hits)),
            ("Revealed", total(&|overview| overview.count(Verdict::Revealed))),
            ("Confounded", total(&|overview| overview.count(Verdict::Confounded))),
        ];
        if self.associations.within_tissue.is_some() {
            facts.push(("Hold within tissues", total(&|overview| overview.holding_within_tissues)));
        }
        findings.facts(facts.into_iter().map(|(label, value)| (label, count(value))));
        self.add_caveats(workspace, &mut findings)?;

        add_figures(&mut findings, first);
        let present = |verdict: &&Verdict| total(&|overview| overview.count(**verdict)) > 0;
        let mut shortcuts: Vec<String> =
            Verdict::ALL[..4].iter().filter(present).map(|verdict| verdict.name().into()).collect();
        if !others.is_empty() {
            shortcuts.extend(overviews.iter().map(|overview| overview.assay.label().into()));
        }
        findings.parts.push(Part::Table(TableView {
            file_name: "associations.csv".into(),
            title: "Associations".into(),
            columns: self.associations.columns(),
            rows: total(&|overview| overview.tests),
            shortcuts,
            source: TableSource::Scan(workspace.put(self.associations)),
        }));
        others.iter().for_each(|overview| add_figures(&mut findings, overview));
        if !others.is_empty() {
            findings.table(workspace, "hits_by_assay", "Hits by kind of feature", by_assay(&overviews));
        }
        Ok(findings)
    }
}

impl DescribeAssociations {
    fn headline(&self, workspace: &Workspace, overviews: &[Arc<Overview>]) -> Result<String> {
        let associations = &self.associations;
        let hits: usize = overviews.iter().map(|overview| overview.corrected_hits()).sum();
        let level =
            format!("after correction for general sensitivity, at a false discovery rate of {}", associations.fdr);
        let Some((assay, pair)) = overviews.iter().find_map(|overview| Some((overview.assay, overview.strongest?)))
        else {
            return Ok(format!("No association is significant {level}."));
        };
        let (screen, names) = (workspace.get(associations.screen)?, workspace.get(associations.names)?);
        let found = associations.assess(workspace, &[pair])?.pop().flatten();
        let reading = found.and_then(|found| {
            Some(format!(" ({}, q = {})", found.direction(screen.sensitive)?, number(found.leading().q)))
        });
        Ok(format!(
            "{} {} significant {level}. The strongest{} is {} with {}{}.",
            counted(hits, "association"),
            if hits == 1 { "is" } else { "are" },
            if overviews.len() > 1 { format!(" for {}", assay.label()) } else { String::new() },
            names[pair.block][pair.feature],
            screen.drugs[pair.drug],
            reading.unwrap_or_default(),
        ))
    }

    fn add_caveats(&self, workspace: &Workspace, findings: &mut Findings) -> Result<()> {
        let screen = workspace.get(self.associations.screen)?;
        let mut used = Vec::new();
        for &batch in self.associations.corrected.model.glds.iter().flat_map(|glds| &glds.batches) {
            used.extend(workspace.get(batch)?.iter().map(|glds| glds.covariates.ncols()));
        }
        let uncorrected: Vec<&String> =
            screen.drugs.iter().zip(&used).filter(|(_, used)| **used == 0).map(|drug| drug.0).collect();
        if uncorrected.len() == used.len() {
            fail!(
                "No drug is left with {FEWEST_CONTROLS} negative controls, so general sensitivity cannot be estimated. Exclude fewer drugs. {OTHER_WAY}"
            );
        }
        if !uncorrected.is_empty() {
            let drugs = list(&uncorrected, 5);
            findings.warning(format!(
                "With fewer than {FEWEST_CONTROLS} negative controls, {drugs} could not be corrected. {OTHER_WAY}"
            ));
        }
        if let Some(fewest) = used.iter().filter(|&&used| (1..self.components).contains(&used)).min() {
            findings.warning(format!(
                "The screen is small, so general sensitivity is taken from as few as {} in place of {}.",
                counted(*fewest, "component"),
                self.components
            ));
        }
        if self.preset == Preset::Paper {
            findings.warning(
                "The paper's preset tests imputed values too, by a t-test that finds hits even in shuffled data. Use it \
                 to reproduce the paper, and the calibrated preset to find markers.",
            );
        }
        if self.associations.within_tissue.is_none() {
            findings.text("Tissue is not known, so a hit may only stand in for a cancer type. A sample table with tissues adds that check.");
        }
        Ok(())
    }
}

fn add_figures(findings: &mut Findings, overview: &Overview) {
    let assay = overview.assay.label();
    let stem = |figure: &str| format!("{figure}_{}", assay.replace(' ', "_"));
    let caption = "Each point is a drug and a feature. Where weak points would hide each other, one is drawn.";
    findings.figure(&stem("volcano"), format!("Corrected effects: {assay}"), caption, overview.volcano.clone());
    let caption = "Correction strengthens the points above the line and weakens those below it. A revealed marker shifts \
                   the response relative to the sample's general sensitivity.";
    let title = format!("Before and after correction: {assay}");
    findings.figure(&stem("before_and_after"), title, caption, overview.before_and_after.clone());
}

fn by_assay(overviews: &[Arc<Overview>]) -> Table {
    let columns = [
        ("assay", "Assay"),
        ("tests", "Tests"),
        ("robust", "Robust"),
        ("revealed", "Revealed"),
        ("confounded", "Confounded"),
        ("weakened", "Weakened"),
    ];
    let rows = overviews.iter().map(|overview| {
        let [robust, revealed, confounded, weakened, _] = overview.verdicts;
        row![overview.assay.label(), overview.tests, robust, revealed, confounded, weakened]
    });
    Table::new(columns.map(|(name, label)| Column::new(name, label)), rows)
}
